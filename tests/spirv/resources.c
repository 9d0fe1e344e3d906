/* Buffers, shared memory, images and specialization, and the modules that are refused. */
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
    expect_refusal(
        compile_glsl("comp", FORM_PLAIN, "layout(local_size_x = 512) in; void main() {}"),
        TW_ERROR_UNSUPPORTED, "at most 256");
    expect_refusal(compile_glsl("comp", FORM_PLAIN,
                                "layout(binding = 9) buffer B { int n; }; void main() { n = 1; }"),
                   TW_ERROR_INVALID, "binding 9");
    SpirvSource source = compile_glsl("vert", FORM_PLAIN, "void main() {}");
    expect_refusal(source, TW_ERROR_INVALID, "no entry point \"main\"");
    source.word_count--;
    expect_refusal(source, TW_ERROR_INVALID, "cut short");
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
    tcase_add_test(tests, a_refusal_names_its_cause);
    tcase_add_loop_test(tests, a_damaged_module_is_translated_or_refused, 0, FORM_COUNT);
}
