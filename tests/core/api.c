/* Misuse of the API is refused with the rule that it breaks, and a context survives it. */
#include <fenv.h>
#include <math.h>

#include "tests/core/harness.h"

#define TEXTURE_BREAKS(rule, ...) \
    expect_rule(tw_texture_create(&(tw_texture_desc){__VA_ARGS__}, &error), &error, rule)
#define MESH_BREAKS(rule, ...) \
    expect_rule(tw_mesh_create(&(tw_mesh_desc){__VA_ARGS__}, &error), &error, rule)

START_TEST(objects_name_their_rules) {
    static const float data[64] = {0};
    static const uint32_t indices[] = {0, 1, 3};
    tw_error error;
    expect_rule(tw_context_create(&(tw_context_desc){.threads = 257}, &error), &error,
                "256 threads");
    expect_rule(tw_context_create(&(tw_context_desc){.isa = 9}, &error), &error, "instruction set");
    TEXTURE_BREAKS("not 0x4", .height = 4);
    TEXTURE_BREAKS("1 to 16384", .width = 16385, .height = 4);
    TEXTURE_BREAKS("no such format", 4, 4, .format = 99);
    TEXTURE_BREAKS("at most 3 levels", 4, 4, .level_count = 4);
    TEXTURE_BREAKS("level 1 has no data", 4, 4, .levels = {data}, .level_count = 2);
    TEXTURE_BREAKS("mipmaps are generated from one", 4, 4, .format = TW_FORMAT_R32F,
                   .generate_mipmaps = true);
    TEXTURE_BREAKS("block size", 4, 4, .compression = {TW_CODEC_ASTC, 7, 7});
    TEXTURE_BREAKS("needs its blocks", 4, 4, .compression = {TW_CODEC_ASTC, 4, 4});
    MESH_BREAKS("topology", .topology = 3);
    MESH_BREAKS("attribute 0 has no data", .vertex_count = 3, .attributes = {{.floats = 1}});
    MESH_BREAKS("at most 64 floats", .attributes = {{data, 40, 0}, {data, 25, 0}});
    MESH_BREAKS("indices are missing", .index_count = 3);
    MESH_BREAKS("whole number of primitives", .vertex_count = 4);
    MESH_BREAKS("index 3 is past", .vertex_count = 3, .indices = indices, .index_count = 3);
    ck_assert_ptr_null(tw_texture_create(&(tw_texture_desc){0}, NULL));

    Rig *rig = rig_create((RigDesc){0});
    tw_pixels pixels = {(void *)data, 16, 4, 4, TW_FORMAT_NONE};
    expect_rule(tw_texture_write(rig->target, 61, 0, &pixels, &error), &error,
                "inside the texture");
    expect_rule(tw_texture_write(rig->target, 0, UINT32_MAX, &pixels, &error), &error, "inside");
    pixels.row_bytes = 15;
    expect_rule(tw_texture_write(rig->target, 0, 0, &pixels, &error), &error, "at least 16 bytes");
    rig_destroy(rig);
}
END_TEST

/* Makes changes to copies of a valid pass, its draw and its pipeline. */
#define PASS_BREAKS(rule, ...) \
    do { \
        tw_settings settings = rig->settings; \
        tw_pipeline pipeline = rig->pipelines[0]; \
        tw_binding binding = {.texture = small}; \
        tw_draw draw = {&pipeline, rig->meshes[0], .textures = &binding, .texture_count = 1}; \
        tw_pass_desc pass = rig->pass; \
        pass.draws = &draw; \
        pass.settings = &settings; \
        __VA_ARGS__; \
        expect_rule(tw_pass_run(rig->context, &pass, &error), &error, rule); \
    } while (0)

static uint32_t amplify_to_nothing(const tw_amplification *triangle) {
    (void)triangle;
    return 0;
}

START_TEST(passes_name_their_rules) {
    tw_error error;
    Rig *rig = rig_create((RigDesc){.backend = TESTED_BACKEND});
    tw_texture *small = rig_texture(rig, (tw_texture_desc){.width = 4, .height = 4});
    tw_texture *floats = rig_texture(rig, (tw_texture_desc){64, 64, .format = TW_FORMAT_R32F});
    tw_texture *blocks =
        rig_texture(rig, (tw_texture_desc){4, 4, .compression = {TW_CODEC_ETC2_RGB, 4, 4},
                                           .levels = {&(uint64_t){0}}, .level_count = 1});
    tw_mesh *points = tw_mesh_create(&(tw_mesh_desc){.topology = TW_POINTS}, NULL);
    rig_rectangle(rig, color_pipeline(), (Area){0, 0, 64, 64}, 0.5, (Color){1, 1, 1, 1});
    PASS_BREAKS("no such backend", pass.backend = TW_BACKEND_COUNT);
    PASS_BREAKS("samples, not 2", pass.samples = 2);
    PASS_BREAKS("raster-engines takes 1..8", settings.value[TW_SETTING_RASTER_ENGINES] = 9);
    PASS_BREAKS("is 4x4, but the pass is 64x64", pass.colors[1].texture = small);
    PASS_BREAKS("attached twice", pass.colors[1].texture = rig->target);
    PASS_BREAKS("must be its texture's", pass.colors[0].format = TW_FORMAT_R32F);
    PASS_BREAKS("must be R32F", pass.depth.texture = small);
    PASS_BREAKS("loaded needs a texture", pass.depth.load = TW_LOAD_KEEP);
    PASS_BREAKS("pixels a side", pass.colors[0].texture = NULL, pass.width = 0);
    PASS_BREAKS("needs one sample", pass.locals[0] = TW_FORMAT_RGBA8, pass.samples = 4);
    PASS_BREAKS("at most 16 bytes",
                pass.locals[0] = pass.locals[1] = pass.locals[2] = TW_FORMAT_RGBA16F);
    PASS_BREAKS("must be given", pass.draws = NULL);
    PASS_BREAKS("row of tile counters", pass.tile_counter_columns = 3);
    PASS_BREAKS("layer 0 has no texture", pass.composition.layer_count = 1);
    PASS_BREAKS("draw 0: a draw needs a pipeline and a mesh", draw.mesh = NULL);
    PASS_BREAKS("viewport must lie inside", draw.viewport = (tw_rect){UINT32_MAX, 0, 8, 8});
    PASS_BREAKS("16 views", draw.view_count = 1);
    PASS_BREAKS("clusters of triangles", draw.instance_count = UINT32_MAX);
    PASS_BREAKS("binding 0 has no texture", binding.texture = NULL);
    PASS_BREAKS("sample its own attachment", binding.texture = rig->target);
    PASS_BREAKS("wrap or filter", binding.sampler.mip = 3);
    PASS_BREAKS("position shader", pipeline.shader.position = NULL);
    PASS_BREAKS("varying shader", pipeline.shader.varyings = NULL);
    PASS_BREAKS("128 varyings", pipeline.varying_count = 129);
    PASS_BREAKS("both flat and linear", pipeline.flat_varyings = pipeline.linear_varyings = 2);
    PASS_BREAKS("8 clip distances", pipeline.clip_distance_count = 9);
    PASS_BREAKS("after early tests", pipeline.writes_depth = pipeline.early_tests = true);
    PASS_BREAKS("alpha shader", pipeline.alpha_mode = TW_ALPHA_TEST, pipeline.shader.alpha = NULL);
    PASS_BREAKS("tessellation level is at most 64", pipeline.tessellation_level = 65);
    PASS_BREAKS("no such cull", pipeline.blend = 4);
    PASS_BREAKS("stroke width", pipeline.stroke_width = NAN);
    PASS_BREAKS("slot that the pass lacks", pipeline.writes = 2);
    PASS_BREAKS("cannot write depth", pipeline.writes = 1 << TW_SLOT_DEPTH);
    PASS_BREAKS("needs depth_read_only", pipeline.reads = 1 << TW_SLOT_DEPTH);
    PASS_BREAKS("load or store", pass.colors[0].store = 2);
    PASS_BREAKS("neither test nor write", pass.depth.absent = true);
    PASS_BREAKS("absent has no texture", pass.depth.absent = true, pass.depth.texture = floats);
    PASS_BREAKS("way to clip depth", pipeline.depth_clip = 3);
    PASS_BREAKS("polygon or line mode", pipeline.polygon_mode = 3);
    PASS_BREAKS("polygon or line mode", pipeline.line_mode = 3);
    PASS_BREAKS("resolve mode", pass.colors[0].resolve = 3);
    PASS_BREAKS("no such format", pass.locals[0] = 99);
    PASS_BREAKS("must be uncompressed", pass.colors[1].texture = blocks);
    PASS_BREAKS("needs stencil enabled", pass.stencil.texture = floats);
    PASS_BREAKS("attachment 0 and no other",
                pass.locals[0] = pass.colors[1].format = TW_FORMAT_RGBA8);
    PASS_BREAKS("both color and pixel local", pass.locals[0] = TW_FORMAT_RGBA8,
                pipeline.writes = 1 | 1 << TW_SLOT_LOCAL);
    PASS_BREAKS("sample its own attachment", binding.texture = pass.depth.texture = floats);
    PASS_BREAKS("compose its own",
                pass.composition = (tw_composition){&(tw_layer){rig->target, 0, 0}, 1, 0});
    PASS_BREAKS("of the corner",
                pass.composition = (tw_composition){&(tw_layer){small, INT32_MIN, 0}, 1, 0});
    PASS_BREAKS("anisotropy is at most 16", binding.sampler.anisotropy = 17);
    PASS_BREAKS("needs a tessellation level",
                pipeline.shader.tessellation = pipeline.shader.position);
    PASS_BREAKS("a limit from 1 to 64", pipeline.shader.amplify = amplify_to_nothing);
    PASS_BREAKS("only triangles", pipeline.tessellation_level = 2, draw.mesh = points);
    tw_mesh_destroy(points);
    ck_assert_uint_eq(rig_count_pixels(rig, 0), 64 * 64);
    rig_run(rig);
    ck_assert_uint_eq(rig_count_pixels(rig, UINT32_MAX), 64 * 64);
    rig_destroy(rig);
}
END_TEST

START_TEST(empty_passes_and_meshes_only_clear) {
    Rig *rig = rig_create((RigDesc){TESTED_BACKEND, .threads = 2});
    for (uint32_t draws = 0; draws < 2; draws++) {
        rig->pass.colors[0].clear[draws] = 1;
        rig_run(rig);
        ck_assert_uint_eq(rig_count_pixels(rig, RGBA(255, 255 * draws, 0, 0)), 64 * 64);
        rig_triangles(rig, color_pipeline(), NULL, 0);
    }
    rig_destroy(rig);
}
END_TEST

START_TEST(the_callers_rounding_mode_neither_reaches_a_pixel_nor_changes) {
    static uint32_t texels[33 * 33];
    uint64_t hashes[2][2];
    for (int upward = 0; upward < 2; upward++) {
        TestRandom random = {1};
        Rig *rig = rig_create((RigDesc){TESTED_BACKEND, .format = TW_FORMAT_R32F});
        rig_random_triangles(rig, color_pipeline(), 50, 30, &random);
        for (int i = 0; i < 33 * 33; i++) texels[i] = random_bits(&random);
        fesetround(upward ? FE_UPWARD : FE_TONEAREST);
        rig_run(rig);
        tw_texture *texture =
            rig_texture(rig, (tw_texture_desc){33, 33, .levels = {texels}, .level_count = 1,
                                               .generate_mipmaps = true});
        ck_assert_int_eq(fegetround(), upward ? FE_UPWARD : FE_TONEAREST);
        fesetround(FE_TONEAREST);
        hashes[upward][0] = rig_hash(rig);
        hashes[upward][1] = pixels_hash(tw_texture_pixels(texture, 1));
        rig_destroy(rig);
    }
    ck_assert_mem_eq(hashes[0], hashes[1], sizeof hashes[0]);
}
END_TEST

START_TEST(written_rows_are_tightly_packed_by_default) {
    uint32_t texels[] = {1, 2, 3, 4, 5, 6};
    Rig *rig = rig_create((RigDesc){0});
    ck_assert(
        tw_texture_write(rig->target, 62, 61, &(tw_pixels){texels, .width = 2, .height = 3}, NULL));
    for (uint32_t i = 0; i < 6; i++)
        ck_assert_uint_eq(rig_pixel(rig, 62 + i % 2, 61 + i / 2), texels[i]);
    ck_assert_uint_eq(rig_count_pixels(rig, 0), 64 * 64 - 6);
    rig_destroy(rig);
}
END_TEST

static void count_job(void *user, uint32_t index) {
    ((uint32_t *)user)[index]++;
}

START_TEST(a_context_runs_each_job_once) {
    enum { RUNS = 300 };
    uint32_t counts[RUNS] = {0};
    Rig *rig = rig_create((RigDesc){.threads = 5});
    for (uint32_t jobs = 0; jobs <= RUNS; jobs++)
        tw_context_run(rig->context, jobs, count_job, counts);
    for (uint32_t i = 0; i < RUNS; i++) ck_assert_uint_eq(counts[i], RUNS - i);
    rig_destroy(rig);
}
END_TEST

START_TEST(a_pass_refuses_the_settings_of_scenes) {
    Rig *rig = rig_create((RigDesc){0});
    int refused = 0;
    for (tw_setting setting = 0; setting < TW_SETTING_COUNT; setting++) {
        if (tw_setting_scope_of(setting) != TW_FOR_SCENES) continue;
        rig->settings = tw_settings_default();
        rig->settings.value[setting] ^= 1;
        tw_error error;
        expect_rule(tw_pass_run(rig->context, &rig->pass, &error), &error,
                    tw_setting_describe(setting).name);
        refused++;
    }
    ck_assert_int_eq(refused, 9);
    rig_destroy(rig);
}
END_TEST

START_TEST(added_counters_work_out_their_ratios_again) {
    tw_counters total = {0}, part = {0};
    part.value[TW_COUNTER_FRAGMENTS_SHADED] = 16;
    part.value[TW_COUNTER_WARP_LANES] = 32;
    part.value[TW_COUNTER_WARP_OCCUPANCY] = 50;
    part.value[TW_COUNTER_ENGINE1_QUADS] = 4;
    part.value[TW_COUNTER_ENGINE_IMBALANCE] = 7;
    tw_counters_add(&total, &part, TW_BACKEND_VEGA, NULL);
    ck_assert_uint_eq(total.value[TW_COUNTER_ENGINE_IMBALANCE], 0);
    part.value[TW_COUNTER_WARP_LANES] = 96;
    tw_counters_add(&total, &part, TW_BACKEND_PASCAL, NULL);
    tw_counters_add(&total, NULL, TW_BACKEND_PASCAL, NULL);
    tw_counters_add(NULL, &part, TW_BACKEND_PASCAL, NULL);
    ck_assert_uint_eq(total.value[TW_COUNTER_FRAGMENTS_SHADED], 32);
    ck_assert_uint_eq(total.value[TW_COUNTER_WARP_OCCUPANCY], 25);
    ck_assert_uint_eq(total.value[TW_COUNTER_ENGINE_IMBALANCE], 300); /* one engine of four works */
}
END_TEST

START_TEST(counters_tell_whether_they_need_the_memory_model) {
    ck_assert(tw_counter_needs_memory_model(TW_COUNTER_DRAM_BYTES));
    ck_assert(tw_counter_needs_memory_model(TW_COUNTER_COMPRESSION_MODE));
    ck_assert_int_eq(tw_counter_kind_of(TW_COUNTER_COMPRESSION_MODE), TW_TILE_MAP);
    ck_assert(!tw_counter_needs_memory_model(TW_COUNTER_WARPS));
    ck_assert(!tw_counter_needs_memory_model(TW_COUNTER_COUNT));
}
END_TEST

START_TEST(camera_matrices_put_the_corners_of_the_view_at_those_of_clip_space) {
    /* From +X, the eye has -Z on its right. This point is 2 away, 4 right and 2 up. */
    const tw_dmat4 view =
        tw_dmat4_look_at((tw_dvec3){5, 0, 0}, (tw_dvec3){0, 0, 0}, (tw_dvec3){0, 1, 0});
    const tw_dmat4 projections[] = {
        tw_dmat4_perspective(90, 2, 2, 9), tw_dmat4_perspective(90, 2, 9, 2),
        tw_dmat4_orthographic(2, 2, 2, 9), tw_dmat4_orthographic(2, 2, 9, 2)};
    for (int i = 0; i < 4; i++) {
        const tw_dmat4 matrix = tw_dmat4_multiply(projections[i], view);
        const tw_dvec3 clip =
            tw_dvec3_scale(tw_dmat4_point(&matrix, (tw_dvec3){3, 2, -4}), i < 2 ? 0.5 : 1);
        ck_assert_double_lt(tw_dvec3_length(tw_dvec3_sub(clip, (tw_dvec3){1, -1, i % 2})), 1e-12);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, camera_matrices_put_the_corners_of_the_view_at_those_of_clip_space);
    tcase_add_test(tests, added_counters_work_out_their_ratios_again);
    tcase_add_test(tests, counters_tell_whether_they_need_the_memory_model);
    tcase_add_test(tests, a_pass_refuses_the_settings_of_scenes);
    tcase_add_test(tests, objects_name_their_rules);
    add_backend_test(tests, passes_name_their_rules);
    add_backend_test(tests, empty_passes_and_meshes_only_clear);
    add_backend_test(tests, the_callers_rounding_mode_neither_reaches_a_pixel_nor_changes);
    tcase_add_test(tests, written_rows_are_tightly_packed_by_default);
    tcase_add_test(tests, a_context_runs_each_job_once);
}
