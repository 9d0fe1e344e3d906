/* Each public function with missing, foreign or impossible arguments. tests/core/api.c has the
   common rules of objects and passes. */
#include <math.h>
#include <pthread.h>

#include "tests/core/harness.h"
#include "tilewright/gpu.h"
#include "tilewright/model.h"

static tw_error error;

/* The call's last argument is left off. It must fail without a place for the error, too. */
#define BREAKS(rule, function, ...) \
    do { \
        error = (tw_error){0}; \
        expect_rule(function(__VA_ARGS__, &error), &error, rule); \
        ck_assert(!function(__VA_ARGS__, NULL)); \
    } while (0)

static const float CORNERS[3][3] = {{-1, -1, 1}, {3, -1, 1}, {-1, 3, 1}};
static const tw_ray_part TRIANGLE = {3, 1, .positions = {CORNERS[0], 3, 0}};

static Rig *create_white_rig(tw_backend backend) {
    Rig *rig = rig_create((RigDesc){backend, .threads = 2});
    rig_rectangle(rig, color_pipeline(), (Area){0, 0, 64, 64}, 0.5, (Color){1, 1, 1, 1});
    return rig;
}

static void expect_usable_and_destroy(Rig *rig) {
    rig_run(rig);
    ck_assert_uint_eq(rig_count_pixels(rig, UINT32_MAX), 64 * 64);
    rig_destroy(rig);
}

START_TEST(objects_need_their_arguments) {
    static uint32_t texels[16];
    const tw_pixels pixels = {texels, 16, 4, 4, TW_FORMAT_NONE};
    Rig *rig = create_white_rig(TW_BACKEND_VEGA);
    tw_texture *levels = rig_texture(rig, (tw_texture_desc){4, 4, .generate_mipmaps = true});
    tw_texture *floats = rig_texture(rig, (tw_texture_desc){4, 4, .format = TW_FORMAT_R32F});
    tw_texture *blocks =
        rig_texture(rig, (tw_texture_desc){4, 4, .compression = {TW_CODEC_ETC2_RGB, 4, 4},
                                           .levels = {texels}, .level_count = 1});
    BREAKS("a mesh needs a description", tw_mesh_create, NULL);
    BREAKS("1 to 16384 texels a side", tw_texture_create, NULL);
    BREAKS("no such block size", tw_texture_create,
           &(tw_texture_desc){4, 4, .compression = {99, 4, 4}});
    BREAKS("needs a texture and pixels", tw_texture_write, NULL, 0, 0, &pixels);
    BREAKS("needs a texture and pixels", tw_texture_write, floats, 0, 0, NULL);
    BREAKS("needs a texture and pixels", tw_texture_write, floats, 0, 0, &(tw_pixels){0});
    BREAKS("with one level", tw_texture_write, levels, 0, 0, &pixels);
    BREAKS("only an uncompressed", tw_texture_write, blocks, 0, 0, &pixels);
    tw_pixels own = tw_texture_pixels(floats, 0);
    own.width = 3;
    BREAKS("from its own pixels", tw_texture_write, floats, 1, 0, &own);
    BREAKS("the texture is missing", tw_texture_generate_mipmaps, NULL);
    BREAKS("uncompressed 8-bit", tw_texture_generate_mipmaps, floats);
    BREAKS("uncompressed 8-bit", tw_texture_generate_mipmaps, blocks);
    ck_assert(!tw_texture_pixels(blocks, 0).data && !tw_texture_pixels(floats, 1).data);
    expect_usable_and_destroy(rig);
}
END_TEST

START_TEST(passes_and_stream_output_need_their_arguments) {
    Rig *rig = create_white_rig(TESTED_BACKEND);
    tw_mesh *streamed = NULL;
    BREAKS("the context is missing", tw_pass_run, NULL, &rig->pass);
    BREAKS("the context is missing", tw_pass_submit, NULL, &rig->pass);
    BREAKS("the context is missing", tw_stream_out, NULL, rig->draws, &streamed, NULL);
    BREAKS("the pass is missing", tw_pass_run, rig->context, NULL);
    /* A refusal still completes the pass before it. */
    ck_assert(tw_pass_submit(rig->context, &rig->pass, NULL));
    BREAKS("the pass is missing", tw_pass_submit, rig->context, NULL);
    ck_assert_uint_eq(rig_count_pixels(rig, UINT32_MAX), 64 * 64);
    BREAKS("needs a draw and a place", tw_stream_out, rig->context, NULL, &streamed, NULL);
    BREAKS("needs a draw and a place", tw_stream_out, rig->context, rig->draws, NULL, NULL);
    BREAKS("a pipeline and a mesh", tw_stream_out, rig->context, &(tw_draw){0}, &streamed, NULL);
    BREAKS("into its own mesh", tw_stream_out, rig->context, rig->draws, rig->meshes, NULL);
    tw_pipeline pipeline = color_pipeline();
    tw_draw draw = {&pipeline, rig->meshes[0], .instance_count = UINT32_MAX};
    BREAKS("clusters of triangles", tw_stream_out, rig->context, &draw, &streamed, NULL);
    pipeline.writes = 1 << TW_SLOT_COUNT;
    BREAKS("does not exist", tw_stream_out, rig->context, &draw, &streamed, NULL);
    pipeline.varying_count = 61;
    BREAKS("at most 60 varyings", tw_stream_out, rig->context, &draw, &streamed, NULL);
    ck_assert_ptr_null(streamed);
    expect_usable_and_destroy(rig);
}
END_TEST

typedef struct Intruder {
    Rig *rig;
    bool ran;
    uint32_t jobs;
    tw_error error;
} Intruder;

static void count_job(void *user, uint32_t index) {
    ((Intruder *)user)->jobs += 1 + index;
}

static void *intrude(void *user) {
    Intruder *intruder = user;
    tw_context *context = intruder->rig->context;
    tw_context_finish(context);
    tw_context_run(context, 3, count_job, intruder);
    intruder->ran = tw_pass_run(context, &intruder->rig->pass, &intruder->error);
    return NULL;
}

static void intrude_from_a_job(void *user, uint32_t index) {
    if (index == 1) intrude(user);
}

static void intrude_from_another_thread(void *user, const tw_fragment_event *event) {
    (void)event;
    pthread_t thread;
    if (!((Intruder *)user)->jobs && pthread_create(&thread, NULL, intrude, user) == 0)
        pthread_join(thread, NULL);
}

START_TEST(a_context_in_use_refuses_a_pass) {
    Rig *rig = create_white_rig(TESTED_BACKEND);
    Intruder intruders[2] = {{.rig = rig}, {.rig = rig}};
    tw_context_run(rig->context, 4, intrude_from_a_job, &intruders[0]);
    rig->pass.in_order = true;
    rig->pass.observer = (tw_observer){intrude_from_another_thread, .user = &intruders[1]};
    expect_usable_and_destroy(rig);
    for (int i = 0; i < 2; i++) {
        expect_rule(intruders[i].ran, &intruders[i].error, "one call at a time");
        ck_assert_uint_eq(intruders[i].jobs, 1 + 2 + 3);
    }
}
END_TEST

#define PART_BREAKS(rule, ...) \
    do { \
        tw_ray_part part = TRIANGLE; \
        __VA_ARGS__; \
        BREAKS(rule, tw_ray_mesh_build, mesh, NULL, &(tw_ray_mesh_desc){NULL, &part, 1, false}); \
    } while (0)

START_TEST(rays_name_their_rules) {
    Rig *rig = create_white_rig(TW_BACKEND_VEGA);
    tw_texture *floats = rig_texture(rig, (tw_texture_desc){4, 4, .format = TW_FORMAT_R32F});
    tw_ray_mesh *mesh = tw_ray_mesh_create(NULL);
    tw_accelerator *top = tw_accelerator_create(NULL);
    tw_settings bad = tw_settings_default();
    bad.value[TW_SETTING_RASTER_ENGINES] = 9;
    const tw_ray_mesh_desc parts = {.parts = &TRIANGLE, .part_count = 1};
    BREAKS("the ray mesh is missing", tw_ray_mesh_build, NULL, NULL, &parts);
    BREAKS("needs a description", tw_ray_mesh_build, mesh, NULL, NULL);
    BREAKS("parts are missing", tw_ray_mesh_build, mesh, NULL,
           &(tw_ray_mesh_desc){.part_count = 1});
    BREAKS("raster-engines", tw_ray_mesh_build, mesh, NULL, &(tw_ray_mesh_desc){.settings = &bad});
    PART_BREAKS("no such alpha mode", part.material.alpha_mode = 3);
    PART_BREAKS("transmission is from 0 to 1", part.material.transmission = NAN);
    PART_BREAKS("8 bits a channel", part.material.texture.texture = floats);
    PART_BREAKS("no such wrap", part.material.texture.sampler.wrap_u = 4);
    PART_BREAKS("with no border",
                part.material.texture = (tw_binding){rig->target, {.wrap_u = TW_WRAP_BORDER}});
    PART_BREAKS("need data", part.positions.data = NULL);
    PART_BREAKS("3, 2 and 1 floats", part.uvs = part.positions);
    PART_BREAKS("index 5 is past", part.triangle_count = 2);
    PART_BREAKS("a ray mesh has at most", part.triangle_count = UINT32_MAX);

    tw_ray_instance instance = {NULL, tw_dmat4_identity()};
    const tw_accelerator_desc instances = {NULL, &instance, 1};
    BREAKS("the accelerator is missing", tw_accelerator_build, NULL, NULL, &instances);
    BREAKS("needs a description", tw_accelerator_build, top, NULL, NULL);
    BREAKS("instance 0 has no mesh", tw_accelerator_build, top, NULL, &instances);
    BREAKS("instances are missing", tw_accelerator_build, top, NULL,
           &(tw_accelerator_desc){.instance_count = 1});
    BREAKS("an accelerator has at most", tw_accelerator_build, top, NULL,
           &(tw_accelerator_desc){NULL, &instance, UINT32_MAX});

    /* What one context built, another may trace, until its mesh is built again. */
    instance.mesh = mesh;
    rig->draws[0].accelerator = top;
    tw_context *other = tw_context_create(NULL, NULL);
    ck_assert(tw_ray_mesh_build(mesh, other, &parts, NULL) &&
              tw_accelerator_build(top, other, &instances, NULL));
    tw_context_destroy(other);
    rig_run(rig);
    ck_assert(tw_ray_mesh_build(mesh, NULL, &parts, NULL));
    BREAKS("draw 0: an accelerator must be built again", tw_pass_run, rig->context, &rig->pass);
    ck_assert(tw_accelerator_build(top, NULL, &instances, NULL));
    expect_usable_and_destroy(rig);
    tw_accelerator_destroy(top);
    tw_ray_mesh_destroy(mesh);
}
END_TEST

START_TEST(settings_and_presets_name_their_rules) {
    tw_settings settings = tw_settings_default();
    BREAKS("needs settings and text", tw_settings_parse, NULL, TW_SETTING_PLS, "on");
    BREAKS("needs settings and text", tw_settings_parse, &settings, TW_SETTING_PLS, NULL);
    BREAKS("no such setting", tw_settings_parse, &settings, TW_SETTING_COUNT, "on");
    BREAKS("takes 1..8, not '-1'", tw_settings_parse, &settings, TW_SETTING_RASTER_ENGINES, "-1");
    BREAKS("the settings are missing", tw_settings_check, NULL);
    tw_gpu gpu;
    BREAKS("needs a GPU and a name", tw_gpu_load, NULL, "vega64");
    BREAKS("needs a GPU and a name", tw_gpu_load, &gpu, NULL);
    BREAKS("nearest is 'vega64'", tw_gpu_load, &gpu, "vgea64");
    ck_assert(tw_gpu_load(&gpu, "vega64", NULL));
    BREAKS("a GPU, a name and a value", tw_gpu_set, NULL, "cores", "1");
    BREAKS("a GPU, a name and a value", tw_gpu_set, &gpu, NULL, "1");
    BREAKS("a GPU, a name and a value", tw_gpu_set, &gpu, "cores", NULL);
    BREAKS("cores takes 1..128", tw_gpu_set, &gpu, "cores", "129");
    BREAKS("the GPU is missing", tw_memory_create, NULL);
    BREAKS("cores takes 1..128, not '0'", tw_memory_create, &(tw_gpu){0});
}
END_TEST

#define RENDER_BREAKS(rule, ...) \
    BREAKS(rule, tw_model_render, model, &(tw_render_desc){__VA_ARGS__}, &picture)

START_TEST(models_and_pngs_name_their_rules) {
    BREAKS("a model needs a path", tw_model_load, NULL);
    tw_model *model = tw_model_load(&(tw_model_desc){.path = "builtin:layers"}, NULL);
    tw_pixels picture;
    BREAKS("needs a model", tw_model_render, NULL, &(tw_render_desc){0}, &picture);
    BREAKS("a description", tw_model_render, model, NULL, &picture);
    BREAKS("a picture", tw_model_render, model, &(tw_render_desc){0}, NULL);
    tw_settings bad = tw_settings_default();
    bad.value[TW_SETTING_SWAP_IMAGES] = 99;
    RENDER_BREAKS("swap-images takes", .settings = &bad);
    RENDER_BREAKS("samples, not 3", 8, 8, .samples = 3);
    RENDER_BREAKS("over TW_MAX_SIZE", .height = UINT32_MAX);
    RENDER_BREAKS("1024", 8, 8, .occlusion_rays = UINT32_MAX);
    RENDER_BREAKS("no such backend", .backend = TW_BACKEND_COUNT);
    RENDER_BREAKS("must be finite", .target = &(tw_dvec3){0, NAN, 0});
    RENDER_BREAKS("below 180", .fov_degrees = 180);
    RENDER_BREAKS("loaded as animated", .seconds = 1);
    RENDER_BREAKS("target", .eye = &(tw_dvec3){1, 1, 1}, .target = &(tw_dvec3){1, 1, 1});
    ck_assert(tw_model_render(model, &(tw_render_desc){.width = 8, .height = 8}, &picture, NULL));

    const TestPath path = scratch_path("picture.png");
    tw_pixels narrow = picture, read = picture;
    narrow.row_bytes = 31;
    BREAKS("needs a path", tw_png_write, NULL, &picture);
    BREAKS("whole rows", tw_png_write, path.text, NULL);
    BREAKS("whole rows", tw_png_write, path.text, &narrow);
    BREAKS("a path and a picture", tw_png_read, path.text, NULL);
    BREAKS("a path and a picture", tw_png_read, NULL, &read);
    tw_png_free(&read);
    /* A test that forgot to check for failure must not find two empty pictures equal. */
    ck_assert_uint_gt(tw_pixels_compare(&read, &read, 255).pixels, 0);
    ck_assert_uint_eq(tw_pixels_compare(NULL, &picture, 255).pixels, 64);
    ck_assert_uint_eq(tw_pixels_compare(&picture, &narrow, 255).pixels, 64);
    tw_model_destroy(model);
}
END_TEST

START_TEST(calls_with_no_error_take_nothing_as_nothing) {
    tw_context_destroy(NULL);
    tw_texture_destroy(NULL);
    tw_mesh_destroy(NULL);
    tw_ray_mesh_destroy(NULL);
    tw_accelerator_destroy(NULL);
    tw_memory_destroy(NULL);
    tw_model_destroy(NULL);
    tw_png_free(NULL);
    tw_context_finish(NULL);
    tw_context_run(NULL, 1, NULL, NULL);
    ck_assert(!tw_context_isa(NULL) && !tw_context_threads(NULL));
    ck_assert(tw_context_shared_seconds(NULL) == 0 && tw_gpu_peaks_of(NULL).flops == 0);
    ck_assert(!tw_texture_level_count(NULL) && !tw_texture_pixels(NULL, 0).data);
    ck_assert(!tw_mesh_read(NULL, NULL, 9) && !tw_memory_take_traffic(NULL).raw_bytes);
    ck_assert(!tw_ray_mesh_bytes(NULL) && !tw_accelerator_bytes(NULL));
    float position[2];
    ck_assert(!tw_sample_position(4, 0, NULL) && !tw_sample_position(4, 4, position) &&
              !tw_sample_position(3, 0, position));

    ck_assert(!tw_backend_describe(TW_BACKEND_COUNT).name && !tw_isa_describe(TW_ISA_COUNT).name);
    ck_assert(!tw_setting_describe(TW_SETTING_COUNT).name && !tw_isa_available(TW_ISA_COUNT));
    ck_assert(!tw_counter_describe(TW_COUNTER_COUNT).name && !tw_counter_kind_of(TW_COUNTER_COUNT));
    ck_assert(!tw_stream_describe(TW_STREAM_COUNT).name && !tw_evidence_name(TW_EVIDENCE_COUNT));
    ck_assert(!tw_gpu_key_describe(TW_GPU_KEY_COUNT).name && !tw_gpu_builtin(UINT32_MAX));
    ck_assert(!tw_counter_is_modeled(TW_COUNTER_COUNT));
    const tw_gpu gpu = {0};
    ck_assert(!tw_settings_format(NULL, TW_SETTING_PLS).value[0] &&
              !tw_settings_format(&gpu.settings, TW_SETTING_COUNT).value[0]);
    ck_assert(!tw_gpu_format(NULL, TW_GPU_CORES).value[0] &&
              !tw_gpu_format(&gpu, TW_GPU_KEY_COUNT).value[0]);

    static tw_lanes origin[3], direction[3] = {{1}}, reach = {1}, visibility;
    tw_accelerator_trace(NULL, NULL, NULL, 1, NULL);
    tw_accelerator_trace(NULL, NULL, &(tw_rays){0}, 1, NULL);
    tw_accelerator_trace(NULL, NULL, &(tw_rays){origin, direction, reach, visibility, NULL},
                         UINT32_MAX, NULL);
    ck_assert(visibility[0] == 1);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, objects_need_their_arguments);
    add_backend_test(tests, passes_and_stream_output_need_their_arguments);
    add_backend_test(tests, a_context_in_use_refuses_a_pass);
    tcase_add_test(tests, rays_name_their_rules);
    tcase_add_test(tests, settings_and_presets_name_their_rules);
    tcase_add_test(tests, models_and_pngs_name_their_rules);
    tcase_add_test(tests, calls_with_no_error_take_nothing_as_nothing);
}
