/* Buffers, shared memory, images and specialization, and the modules that are refused. */
#include <stdio.h>

#include "tests/spirv/compiled.h"

#define RESULTS "layout(binding = 0) buffer R { float results[]; };\n"

static void expect_results(Shading *shading, const Rig *rig, SpirvSource source,
                           const float *wanted, uint32_t count) {
    float results[32] = {0};
    shading->buffers[0] = (SpirvBuffer){results, 4 * count};
    run_compute(shading, rig, source, 1);
    for (uint32_t i = 0; i < 32; i++)
        EXPECT(results[i] == (i < count ? wanted[i] : 0), "result %u is %g", i, results[i]);
}

START_TEST(buffers_follow_their_layout_and_end_at_their_size) {
    float counting[64];
    for (int i = 0; i < 64; i++) counting[i] = (float)i;
    SpirvSource source = compile_glsl(
        "comp", (Form)_i,
        RESULTS
        "layout(constant_id = 7) const int N = 1; const int M = N + 1;\n"
        "layout(binding = 1) uniform U { float spaced[2]; mat2 columns; layout(row_major) mat2x3 "
        "rows; } u[2];\n"
        "void main() { int one = int(gl_GlobalInvocationID.x) + 1; mat2x3 copy = u[0].rows; float "
        "sized[M];\n"
        "results[0] = u[0].spaced[one]; results[1] = u[0].columns[one].y; results[2] = "
        "u[0].rows[one].z;\n"
        "results[3] = copy[0][one]; results[4] = u[one].spaced[0]; results[5] = "
        "u[one].columns[0].x + 1;\n"
        "results[6] = results.length() + sized.length(); results[7] = 9; results[-one] = 9; }");
    source.specialization = &(SpirvConstant){7, 99};
    source.specialization_count = 1;
    Rig *rig = rig_create((RigDesc){0});
    expect_results(&(Shading){.buffers = {[2] = {counting, sizeof counting}, {counting + 50, 8}}},
                   rig, source, (float[]){4, 13, 25, 20, 50, 1, 107}, 7);
    rig_destroy(rig);
}
END_TEST

START_TEST(workgroups_share_memory_and_count_atomically) {
    uint32_t totals[3] = {0};
    Rig *rig = rig_create((RigDesc){.threads = 2});
    run_compute(
        &(Shading){.buffers = {{totals, sizeof totals}}}, rig,
        compile_glsl(
            "comp", (Form)_i,
            "layout(local_size_x = 4, local_size_y = 2) in; shared uint sums[8];\n"
            "layout(binding = 0) buffer B { uint sum, greatest, count; };\n"
            "void main() { uint i = gl_LocalInvocationIndex; sums[i] = i + 8 * gl_WorkGroupID.x;\n"
            "for (uint apart = 4; apart > 0; apart /= 2) { barrier(); if (i < apart) sums[i] += "
            "sums[i + apart]; }\n"
            "if (i == 0) { atomicAdd(sum, sums[0]); atomicMax(greatest, gl_NumWorkGroups.x - "
            "gl_WorkGroupID.x); }\n"
            "for (uint seen = 0, found; (found = atomicCompSwap(count, seen, seen + 1)) != seen;) "
            "seen = found; }"),
        101);
    ck_assert_uint_eq(totals[0], 808 * 807 / 2);
    ck_assert_uint_eq(totals[1], 101);
    ck_assert_uint_eq(totals[2], 808);
    rig_destroy(rig);
}
END_TEST

START_TEST(padding_lanes_do_not_wait_for_an_atomic) {
    uint32_t words[3] = {0, UINT32_MAX, 0};
    Rig *rig = rig_create((RigDesc){0});
    run_compute(&(Shading){.buffers = {{words, sizeof words}}}, rig,
                compile_glsl("comp", (Form)_i,
                             "layout(binding = 0) buffer B { uint next, bits; float kept; };\n"
                             "void main() { while (atomicAdd(next, 1) < 5) {} float f = 0;\n"
                             "if (next > 0) f = uintBitsToFloat(bits); kept = f; }"),
                3);
    ck_assert_uint_eq(words[0], 5 + 3);
    ck_assert_uint_eq(words[2], UINT32_MAX); /* a NaN that is only moved keeps its bits */
    rig_destroy(rig);
}
END_TEST

START_TEST(images_are_sampled_fetched_measured_and_written) {
    static const float fine[] = {1, 2, 3, 4, 5, 6, 7, 8}, coarse[] = {20, 40}, other[] = {0.5F};
    Rig *rig = rig_create((RigDesc){0});
    const tw_texture *layered = rig_texture(rig, (tw_texture_desc){2, 2, TW_FORMAT_R32F,
                                                                   .levels = {fine, coarse}, 2,
                                                                   .layers = 2}),
                     *single = rig_texture(
                         rig, (tw_texture_desc){1, 1, TW_FORMAT_R32F, .levels = {other}, 1}),
                     *stored =
                         rig_texture(rig, (tw_texture_desc){2, 2, .format = TW_FORMAT_R32_UINT});
    Shading shading = {
        .images = {[2] = layered, [4] = single, layered, [8] = single, [10] = stored},
        .samplers = {[7] = {.magnify = TW_FILTER_NEAREST}, [8] = {.compare = TW_COMPARE_LESS}}};
    const SpirvSource source = compile_glsl(
        "comp", (Form)_i,
        RESULTS
        "layout(binding = 1) uniform sampler2DArray layered; layout(binding = 2) uniform texture2D "
        "plain[2];\n"
        "layout(binding = 3) uniform sampler filters[2]; layout(binding = 4) uniform "
        "sampler2DShadow shadow;\n"
        "layout(binding = 5, r32ui) uniform uimage2D stored;\n"
        "float at_level(sampler2DArray s, float level) { return textureLod(s, vec3(0.5, 0.5, 1), "
        "level).x; }\n"
        "void main() { int one = int(gl_GlobalInvocationID.x) + 1;\n"
        "results[0] = at_level(layered, 0); results[1] = at_level(layered, one);\n"
        "results[2] = texelFetchOffset(layered, ivec3(0, 1, 1), 0, ivec2(1, 0)).x;\n"
        "results[3] = dot(textureGather(layered, vec3(0.5, 0.5, 0)), vec4(1000, 100, 10, 1));\n"
        "results[4] = dot(textureSize(layered, one), vec3(100, 10, 1)) + 1000 * "
        "textureQueryLevels(layered);\n"
        "results[5] = textureLod(sampler2D(plain[one], filters[one]), vec2(0.6, 0.1), 0).x;\n"
        "results[6] = textureProjLod(shadow, vec4(0, 0, 0.9, 2), 0) - textureLod(shadow, "
        "vec3(0.9), 0);\n"
        "results[7] = textureGrad(layered, vec3(0), vec2(1, 0), vec2(0)).x;\n"
        "imageStore(stored, ivec2(1, 0), uvec4(5)); results[8] = imageAtomicAdd(stored, ivec2(1, "
        "0), 2);\n"
        "results[9] = imageLoad(stored, ivec2(1, 0)).x; }");
    expect_results(&shading, rig, source, (float[]){6.5F, 40, 8, 3421, 2112, 2, 1, 20, 5, 7}, 10);
    rig_destroy(rig);
}
END_TEST

START_TEST(a_large_workgroup_meets_at_its_barriers_and_reads_textures) {
    enum { SIDE = 32, LANES = SIDE * SIDE, GROUPS = 3 };
    static float texels[LANES], results[GROUPS * LANES];
    for (int i = 0; i < LANES; i++) texels[i] = (float)i;
    static const char *const bodies[] = {
        "kept[i] = texelFetch(s, at, 0).x; barrier(); results[n] = kept[1023 - i] + "
        "gl_NumSubgroups - 1024 + gl_SubgroupID - i; }",
        "results[n] = subgroupElect() ? texelFetch(s, 31 - at, 0).x * gl_SubgroupSize : -1; }"};
    char text[1024];
    (void)snprintf(text, sizeof text,
                   "#extension GL_KHR_shader_subgroup_basic : require\n" RESULTS
                   "layout(local_size_x = 32, local_size_y = 32) in; shared float kept[1024];\n"
                   "layout(binding = 1) uniform sampler2D s; void main() { ivec2 at = "
                   "ivec2(gl_LocalInvocationID); uint i = gl_LocalInvocationIndex, n = i + 1024 * "
                   "gl_WorkGroupID.x;\n%s",
                   bodies[_i]);
    Rig *rig = rig_create((RigDesc){.threads = 2});
    const tw_texture *counting =
        rig_texture(rig, (tw_texture_desc){SIDE, SIDE, TW_FORMAT_R32F, .levels = {texels}, 1});
    run_compute(&(Shading){.buffers = {{results, sizeof results}}, .images = {[2] = counting}}, rig,
                compile_glsl("comp", FORM_PLAIN, text), GROUPS);
    for (int i = 0; i < GROUPS * LANES; i++)
        EXPECT(results[i] == texels[LANES - 1 - i % LANES], "result %d is %g", i, results[i]);
    rig_destroy(rig);
}
END_TEST

START_TEST(each_invocation_indexes_its_own_large_array) {
    float wanted[32];
    for (int i = 0; i < 32; i++)
        wanted[i] = (float)(3 * (4000 + i) + i + (i % 2 ? 7 : 0) + (i % 6 + 1) * 10);
    Rig *rig = rig_create((RigDesc){0});
    expect_results(
        &(Shading){0}, rig,
        compile_glsl(
            "comp", (Form)_i,
            RESULTS "layout(local_size_x = 32) in; const float TENS[] = {10, 20, 30, 40, 50, 60};\n"
                    "void add(inout vec2 pair) { pair.y += 7; }\n"
                    "void main() { uint i = gl_LocalInvocationIndex; vec2 own[5000];\n"
                    "for (int k = 0; k < 5000; k++) own[k] = vec2(3 * k, i);\n"
                    "if (i % 2 == 1) add(own[4000 + i]);\n"
                    "results[i] = own[4000 + i].x + own[4000 + i].y + TENS[i % 6]; }"),
        wanted, 32);
    rig_destroy(rig);
}
END_TEST

START_TEST(vectors_are_loaded_by_each_lane_up_to_their_buffers_end) {
    float counting[64], wanted[32];
    for (int i = 0; i < 64; i++) counting[i] = (float)i;
    const SpirvSource source = compile_glsl(
        "comp", FORM_PLAIN,
        RESULTS "layout(local_size_x = 32) in; layout(binding = 1) buffer B { vec4 rows[]; };\n"
                "void main() { uint i = gl_LocalInvocationIndex; if (i % 3 > 0)\n"
                "results[i] = dot(rows[i * 7 % 16], vec4(1, 2, 3, 4)); }");
    const int words = _i ? 62 : 64;
    for (int i = 0; i < 32; i++) {
        wanted[i] = 0;
        for (int k = 0, word = i * 7 % 16 * 4; i % 3 && k < 4 && word < words; k++, word++)
            wanted[i] += (float)(word * (k + 1));
    }
    Rig *rig = rig_create((RigDesc){0});
    expect_results(&(Shading){.buffers = {[2] = {counting, 4 * (uint32_t)words}}}, rig, source,
                   wanted, 32);
    rig_destroy(rig);
}
END_TEST

START_TEST(gathers_take_an_offset_for_each_lane_or_each_texel) {
    float texels[16];
    for (int i = 0; i < 16; i++) texels[i] = (float)i;
    Rig *rig = rig_create((RigDesc){0});
    const tw_texture *counting =
        rig_texture(rig, (tw_texture_desc){4, 4, TW_FORMAT_R32F, .levels = {texels}, 1});
    expect_results(
        &(Shading){.images = {[2] = counting}}, rig,
        compile_glsl("comp", (Form)_i,
                     RESULTS
                     "layout(local_size_x = 4) in; layout(binding = 1) uniform sampler2D s;\n"
                     "const ivec2 APART[] = {{0, 0}, {1, 0}, {-1, 1}, {-8, 7}};\n"
                     "void main() { int i = int(gl_LocalInvocationIndex);\n"
                     "results[i] = textureGatherOffset(s, vec2(0.5), ivec2(i - 1, -1)).w;\n"
                     "results[4 + i] = textureGatherOffsets(s, vec2(0.5), APART)[i]; }"),
        (float[]){0, 1, 2, 3, 5, 6, 8, 1}, 8);
    rig_destroy(rig);
}
END_TEST

START_TEST(lookups_at_one_place_keep_their_own_textures) {
    static const float texels[3][2] = {{1, 3}, {10, 30}, {100, 300}};
    Rig *rig = rig_create((RigDesc){0});
    Shading shading = {0};
    for (int i = 0; i < 3; i++)
        shading.images[2 + i] =
            rig_texture(rig, (tw_texture_desc){2, 1, TW_FORMAT_R32F, .levels = {texels[i]}, 1});
    expect_results(
        &shading, rig,
        compile_glsl("comp", (Form)_i,
                     RESULTS
                     "layout(local_size_x = 3) in; layout(binding = 1) uniform sampler2D s[2];\n"
                     "layout(binding = 2) uniform sampler2D t;\n"
                     "void main() { uint i = gl_LocalInvocationIndex; vec2 at = vec2(i + 1) / 4;\n"
                     "float sum = texture(s[0], at).x * 2; sum += texture(t, at).x;\n"
                     "results[i] = sum - texture(s[1], at).x; }"),
        (float[]){92, 184, 276}, 3);
    rig_destroy(rig);
}
END_TEST

static void expect_refusal(SpirvSource source, tw_status status, const char *words) {
    tw_error error;
    const SpirvPipelineDesc desc = with_layout((SpirvPipelineDesc){.compute = source});
    ck_assert_ptr_null(spirv_pipeline_create(&desc, &error));
    ck_assert_msg(error.status == status && strstr(error.message, words), "%s", error.message);
}

START_TEST(a_refusal_names_its_cause) {
    expect_refusal(
        compile_glsl("comp", FORM_PLAIN, RESULTS "void main() { double d = results[0]; }"),
        TW_ERROR_UNSUPPORTED, "OpTypeFloat");
    expect_refusal(
        compile_glsl(
            "comp", FORM_PLAIN,
            "#extension GL_KHR_shader_subgroup_vote : require\nvoid main() { subgroupAll(true); }"),
        TW_ERROR_UNSUPPORTED, "OpGroupNonUniformAll");
    expect_refusal(compile_glsl("comp", FORM_PLAIN,
                                "layout(local_size_x = 512, local_size_y = 3) in; void main() {}"),
                   TW_ERROR_UNSUPPORTED, "at most 1024");
    expect_refusal(compile_glsl("comp", FORM_PLAIN,
                                "layout(binding = 9) buffer B { int n; }; void main() { n = 1; }"),
                   TW_ERROR_INVALID, "binding 9");
    SpirvSource source = compile_glsl("vert", FORM_PLAIN, "void main() {}");
    expect_refusal(source, TW_ERROR_INVALID, "no entry point \"main\"");
    source.word_count--;
    expect_refusal(source, TW_ERROR_INVALID, "cut short");
}
END_TEST

/* At this version the entry point lists every global, and structs are copied and selected whole. */
START_TEST(a_module_may_be_of_version_1_5_and_no_later) {
    Rig *rig = rig_create((RigDesc){0});
    const SpirvSource source = compile_glsl(
        "comp", FORM_NEWEST,
        RESULTS "struct S { float a[2]; }; layout(binding = 1) uniform U { S spaced[2]; };\n"
                "void main() { S first = spaced[0], second = spaced[1];\n"
                "S chosen = first.a[0] > 5 ? first : second;\n"
                "results[0] = chosen.a[0]; results[1] = chosen.a[1]; }");
    ck_assert_uint_eq(source.words[1], 0x10500);
    float spaced[16] = {[0] = 1, [4] = 2, [8] = 3, [12] = 4};
    Shading shading = {.buffers[2] = {spaced, sizeof spaced}};
    expect_results(&shading, rig, source, (float[]){3, 4}, 2);
    ((uint32_t *)source.words)[1] = 0x10600;
    expect_refusal(source, TW_ERROR_UNSUPPORTED, "1.6");
    rig_destroy(rig);
}
END_TEST

START_TEST(a_damaged_module_is_translated_or_refused) {
    const SpirvSource whole =
        compile_glsl("comp", (Form)_i,
                     RESULTS "layout(binding = 1) uniform sampler2D s; layout(binding = 2) uniform "
                             "U { mat3 m; int n; }; shared vec2 near[4];\n"
                             "float f(vec3 v) { for (int i = 0; i < n; i++) { if (v[i] > 1) return "
                             "v.x; v = inverse(m) * v; } return 2; }\n"
                             "void main() { float a[3]; switch (n) { case 1: a[n] = "
                             "f(textureLod(s, near[n], 0).xyz); default: a[0]++; }\n"
                             "results[gl_LocalInvocationIndex] = a[n - 1] + length(near[0]); }");
    TestRandom random = {(uint64_t)_i};
    uint32_t words[2048], refusals = 0;
    ck_assert_uint_le(whole.word_count, 2048);
    for (int trial = 0; trial < 10000; trial++) {
        memcpy(words, whole.words, whole.word_count * sizeof *words);
        for (int change = 0; change <= trial % 3; change++) {
            uint32_t *word = &words[random_below(&random, (uint32_t)whole.word_count)];
            const uint32_t other = random_below(&random, trial % 2 ? whole.words[3] : 256);
            *word = trial % 7 ? (*word & 0xFFFF0000) | other : random_bits(&random);
        }
        tw_error error = {0};
        const SpirvPipelineDesc desc =
            with_layout((SpirvPipelineDesc){.compute = {words, .word_count = whole.word_count}});
        SpirvPipeline *pipeline = spirv_pipeline_create(&desc, &error);
        EXPECT(pipeline || error.message[0], "trial %d gives no cause", trial);
        refusals += !pipeline;
        spirv_pipeline_destroy(pipeline);
    }
    ck_assert(refusals > 5000 && refusals < 10000);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, buffers_follow_their_layout_and_end_at_their_size, 0, FORM_COUNT);
    tcase_add_loop_test(tests, workgroups_share_memory_and_count_atomically, 0, FORM_COUNT);
    tcase_add_loop_test(tests, padding_lanes_do_not_wait_for_an_atomic, 0, FORM_COUNT);
    tcase_add_loop_test(tests, images_are_sampled_fetched_measured_and_written, 0, FORM_COUNT);
    tcase_add_loop_test(tests, a_large_workgroup_meets_at_its_barriers_and_reads_textures, 0, 2);
    tcase_add_loop_test(tests, each_invocation_indexes_its_own_large_array, 0, FORM_COUNT);
    tcase_add_loop_test(tests, vectors_are_loaded_by_each_lane_up_to_their_buffers_end, 0, 2);
    tcase_add_loop_test(tests, gathers_take_an_offset_for_each_lane_or_each_texel, 0, FORM_COUNT);
    tcase_add_loop_test(tests, lookups_at_one_place_keep_their_own_textures, 0, FORM_COUNT);
    tcase_add_test(tests, a_refusal_names_its_cause);
    tcase_add_test(tests, a_module_may_be_of_version_1_5_and_no_later);
    tcase_add_loop_test(tests, a_damaged_module_is_translated_or_refused, 0, FORM_COUNT);
}
