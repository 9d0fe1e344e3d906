/* The linker sends the allocator's calls here, to be counted or refused. */
#include <errno.h>
#include <stdatomic.h>

#include "scenes/load.h"
#include "scenes/renderer.h"
#include "tests/core/harness.h"

static atomic_uint allocations, refused_allocation; /* from 1; 0 refuses none */

#define WRAP(result, name, parameters, arguments, failure) \
    result real_##name parameters __asm__("__real_" #name); \
    result wrapped_##name parameters __asm__("__wrap_" #name); \
    result wrapped_##name parameters { \
        return ++allocations == refused_allocation ? (failure) : real_##name arguments; \
    }

WRAP(void *, malloc, (size_t size), (size), NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), NULL)
WRAP(void *, realloc, (void *old, size_t size), (old, size), NULL)
WRAP(void *, aligned_alloc, (size_t align, size_t size), (align, size), NULL)
WRAP(int, posix_memalign, (void **out, size_t align, size_t size), (out, align, size), ENOMEM)

static void check_steady_frames(tw_context *context, Scene *scene, const RenderOptions *options) {
    enum { WARM_UP_FRAMES = 2, FRAMES = 12 };
    tw_error error;
    Camera fitted;
    ck_assert(
        camera_fit(&(CameraRequest){0}, scene, render_options_aspect(options), &fitted, NULL));
    const uint32_t at_start = allocations;
    Renderer *renderer = renderer_create(context, scene, options, &error);
    EXPECT(renderer, "%s", error.message);
    ck_assert_uint_gt(allocations, at_start);
    const int latency = (int)render_options_latency(options);
    for (int index = 0; index < FRAMES; index++) {
        const uint32_t before = allocations;
        scene_pose(scene, index / 30.0);
        SceneBox bounds = scene_bounds(scene);
        Camera camera = camera_for_frame(&fitted, index * 3, &bounds);
        EXPECT(renderer_submit(renderer, &camera, &error), "%s", error.message);
        if (index >= latency) renderer_take(renderer, &(RenderedFrame){0});
        EXPECT(index < WARM_UP_FRAMES || allocations == before, "frame %d allocates", index);
    }
    if (latency) renderer_take(renderer, &(RenderedFrame){0});
    renderer_destroy(renderer);
}

START_TEST(a_steady_frame_allocates_nothing) {
    static const char *const names[] = {"builtin:atrium", "builtin:game"};
    for (int i = 0; i < 2; i++) {
        Scene scene = {0};
        ck_assert(scene_load(&scene, names[i], NULL, NULL, NULL));
        for (uint32_t run = 0; run < 2 * TW_BACKEND_COUNT; run++) {
            const bool deferred = run % 2;
            tw_context *context = tw_context_create(&(tw_context_desc){.threads = 3}, NULL);
            ck_assert_ptr_nonnull(context);
            check_steady_frames(context, &scene,
                                &(RenderOptions){.backend = run / 2,
                                                 .settings = tw_settings_default(),
                                                 .width = 160,
                                                 .height = 90,
                                                 .samples = deferred ? 1 : 4,
                                                 .deferred = deferred,
                                                 .light_count = deferred ? 8 : 0});
            tw_context_destroy(context);
        }
        scene_free(&scene);
    }
}
END_TEST

/* The first scene moves rigidly, and the second is tessellated anew for each frame. */
START_TEST(a_steady_frame_with_rays_allocates_nothing) {
    Scene scene = {0};
    ck_assert(scene_load(&scene, _i ? "builtin:terrain" : "builtin:atrium", NULL, NULL, NULL));
    tw_context *context = tw_context_create(&(tw_context_desc){.threads = 1}, NULL);
    ck_assert_ptr_nonnull(context);
    check_steady_frames(context, &scene,
                        &(RenderOptions){.backend = _i ? TW_BACKEND_VEGA : TW_BACKEND_BIFROST,
                                         .settings = tw_settings_default(),
                                         .width = 64,
                                         .height = 36,
                                         .shadows = true});
    tw_context_destroy(context);
    scene_free(&scene);
}
END_TEST

static Rig *create_busy_rig(tw_backend backend, bool in_memory) {
    Rig *rig = rig_create((RigDesc){backend, .threads = 2});
    TestRandom random = {1};
    for (int i = 0; i < 2; i++)
        rig_random_triangles(rig, color_pipeline(), 2000, 8, &random)->begins_step = in_memory;
    if (in_memory) rig_set(rig, TW_SETTING_PLS, "off");
    return rig;
}

START_TEST(a_pass_reports_each_refused_allocation_and_recovers) {
    for (int in_memory = 0; in_memory < 2; in_memory++) {
        Rig *rig = create_busy_rig(TESTED_BACKEND, in_memory);
        allocations = 0;
        rig_run(rig);
        const uint32_t needed = allocations;
        const uint64_t hash = rig_hash(rig);
        rig_destroy(rig);
        uint32_t failures = 0;
        for (uint32_t refused = 1; refused <= needed; refused++) {
            rig = create_busy_rig(TESTED_BACKEND, in_memory);
            tw_error error;
            refused_allocation = allocations + refused;
            bool done = tw_pass_run(rig->context, &rig->pass, &error);
            refused_allocation = 0;
            ck_assert(done ? rig_hash(rig) == hash : error.status == TW_ERROR_MEMORY);
            failures += !done;
            rig_run(rig);
            ck_assert_uint_eq(rig_hash(rig), hash);
            rig_destroy(rig);
        }
        ck_assert_uint_gt(failures, 3);
    }
}
END_TEST

START_TEST(objects_report_each_refused_allocation) {
    static const float corners[3] = {0};
    for (uint32_t refused = 1, made = 0; made < 3; refused++) {
        tw_error error = {0};
        refused_allocation = allocations + refused;
        tw_context *context = tw_context_create(&(tw_context_desc){.threads = 2}, &error);
        tw_texture *texture =
            tw_texture_create(&(tw_texture_desc){.width = 4, .height = 4}, &error);
        tw_mesh *mesh = tw_mesh_create(
            &(tw_mesh_desc){.vertex_count = 3, .attributes = {{corners, 1, 0}}}, &error);
        const bool was_refused = allocations >= refused_allocation;
        refused_allocation = 0;
        made = (uint32_t)((context != NULL) + (texture != NULL) + (mesh != NULL));
        ck_assert_uint_eq(made, 3 - was_refused);
        ck_assert_int_eq(error.status, was_refused ? TW_ERROR_MEMORY : TW_OK);
        tw_mesh_destroy(mesh);
        tw_texture_destroy(texture);
        tw_context_destroy(context);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_steady_frame_allocates_nothing);
    tcase_add_loop_test(tests, a_steady_frame_with_rays_allocates_nothing, 0, 2);
    add_backend_test(tests, a_pass_reports_each_refused_allocation_and_recovers);
    tcase_add_test(tests, objects_report_each_refused_allocation);
}
