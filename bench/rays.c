/* Times a frame's sun-shadow rays in Tilewright's accelerator and in Embree, in one run. Both get
   the same rays in the same order on the same threads, and take every triangle as opaque. */
#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "app/options/program.h"
#include "app/run/host.h"
#include "base/clock.h"

static const tw_vec3 TO_SUN = {0.371390676F, 0.742781353F, 0.557086015F};

/* A shader's batch, and what the two tracers make of it. */
typedef struct RayBatch {
    tw_lanes origin[3], reach, visibility[2];
    uint32_t count;
} RayBatch;

typedef struct Contest {
    tw_lanes direction[3];
    RayBatch *batches;
    uint32_t batch_count, capacity;
    double unit;
    tw_context *context;
    tw_ray_mesh *mesh;
    tw_accelerator *accelerator;
    RTCDevice device;
    RTCScene embree;
} Contest;

/* A surface shader has no pointer of its own. It runs on the one thread that draws. */
static Contest *recording;

// NOLINTNEXTLINE(readability-non-const-parameter): the type of every surface shader
static void record_batch(const tw_fragment_batch *batch, const tw_surface *surface,
                         tw_lanes *color) {
    (void)color;
    recording->unit = surface->ray_unit;
    if (recording->batch_count++ >= recording->capacity) return;
    RayBatch *kept = &recording->batches[recording->batch_count - 1];
    *kept = (RayBatch){.count = batch->count};
    memcpy(kept->origin, surface->ray_origin, sizeof kept->origin);
    for (uint32_t i = 0; i < batch->count; i++) {
        const bool lit = tw_vec3_dot(tw_vec3_load(surface->normal, i), TO_SUN) > 0;
        kept->reach[i] = lit && batch->live[i / 4] >> i % 4 & 1 ? INFINITY : 0;
    }
}

static bool draw(Renderer *renderer, const Camera *camera, tw_error *error) {
    PassRunner *runner = renderer_aim(renderer, camera);
    if (!runner_play(runner, NULL, error)) return false;
    runner_take(runner, &(FrameResult){0});
    return true;
}

/* Draws twice: to count the batches, then to keep them. */
static bool record_rays(Contest *contest, const Player *player, const Camera *camera,
                        tw_error *error) {
    RenderOptions options = player->request->render;
    options.shader = SHADER_PBR;
    options.lighting = LIGHTING_SUN;
    options.shadows = true;
    options.user_shader = record_batch;
    recording = contest;
    tw_context *context = tw_context_create(&(tw_context_desc){.threads = 1}, error);
    Renderer *renderer =
        context ? renderer_create(context, &player->scene, &options, &player->request->gpu, error)
                : NULL;
    bool done = renderer && draw(renderer, camera, error);
    contest->capacity = contest->batch_count;
    contest->batch_count = 0;
    contest->batches = aligned_alloc(64, ((size_t)contest->capacity + 1) * sizeof(RayBatch));
    done = done && (contest->batches || TW_OUT_OF_MEMORY(error)) && draw(renderer, camera, error);
    renderer_destroy(renderer);
    tw_context_destroy(context);
    recording = NULL;
    for (size_t i = 0; i < TW_BATCH_LANES; i++) tw_vec3_store(contest->direction, i, TO_SUN);
    return done;
}

/* Counts the corners of the scene's lit triangles, and unless `out` is NULL writes them in the
   rays' space. */
static uint32_t list_corners(const Scene *scene, tw_dvec3 eye, double unit, tw_vec3 *out) {
    uint32_t count = 0;
    for (const SceneNode *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
        for (uint32_t p = 0; p < scene_drawn_primitives(node); p++) {
            const ScenePrimitive *primitive = &scene->primitives[node->first_primitive + p];
            if (primitive->topology != TW_TRIANGLES || scene->materials[primitive->material].unlit)
                continue;
            for (uint32_t i = 0; out && i < primitive->triangle_count * 3; i++) {
                tw_dvec3 at = tw_dmat4_point(
                    &node->world, scene_vector(primitive->positions, primitive->indices[i]));
                at = tw_dvec3_scale(tw_dvec3_sub(at, eye), 1 / unit);
                out[count + i] = (tw_vec3){(float)at.x, (float)at.y, (float)at.z};
            }
            count += primitive->triangle_count * 3;
        }
    }
    return count;
}

static double cpu_seconds(void) {
    return (double)clock_nanoseconds(CLOCK_PROCESS_CPUTIME_ID) / 1e9;
}

/* Embree gets its best hierarchy and its faster triangle test, which is not watertight. */
static bool build_both(Contest *contest, const Player *player, tw_dvec3 eye, double seconds[2],
                       tw_error *error) {
    const uint32_t corners = list_corners(&player->scene, eye, contest->unit, NULL);
    contest->device = rtcNewDevice(NULL);
    if (!contest->device) return TW_FAIL(error, TW_ERROR_SYSTEM, "Embree cannot start");
    RTCGeometry geometry = rtcNewGeometry(contest->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    tw_vec3 *positions = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0,
                                                 RTC_FORMAT_FLOAT3, sizeof(tw_vec3), corners);
    uint32_t *indices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0,
                                                RTC_FORMAT_UINT3, sizeof(uint32_t[3]), corners / 3);
    contest->embree = rtcNewScene(contest->device);
    rtcAttachGeometry(contest->embree, geometry);
    rtcReleaseGeometry(geometry);
    if (!positions || !indices) return TW_FAIL(error, TW_ERROR_SYSTEM, "Embree got no triangles");
    list_corners(&player->scene, eye, contest->unit, positions);
    for (uint32_t i = 0; i < corners; i++) indices[i] = i;
    rtcCommitGeometry(geometry);
    rtcSetSceneBuildQuality(contest->embree, RTC_BUILD_QUALITY_HIGH);

    const tw_settings *settings = &player->request->gpu.settings;
    const tw_ray_part part = {corners, corners / 3, .positions = {&positions->x, 3, 0}};
    const double start = cpu_seconds();
    if (!(contest->mesh = tw_ray_mesh_create(error)) ||
        !(contest->accelerator = tw_accelerator_create(error)) ||
        !tw_ray_mesh_build(contest->mesh, contest->context,
                           &(tw_ray_mesh_desc){settings, &part, 1, false}, error) ||
        !tw_accelerator_build(
            contest->accelerator, contest->context,
            &(tw_accelerator_desc){settings, &(tw_ray_instance){contest->mesh, tw_dmat4_identity()},
                                   1},
            error))
        return false;
    seconds[0] = cpu_seconds() - start;
    rtcCommitScene(contest->embree);
    seconds[1] = cpu_seconds() - start - seconds[0];
    return rtcGetDeviceError(contest->device) == RTC_ERROR_NONE ||
           TW_FAIL(error, TW_ERROR_SYSTEM, "Embree cannot build the scene");
}

static void trace_tilewright(void *user, uint32_t index) {
    Contest *contest = user;
    RayBatch *batch = &contest->batches[index];
    const tw_rays rays = {batch->origin, contest->direction, batch->reach, batch->visibility[0],
                          NULL};
    tw_counters counters = {0};
    tw_accelerator_trace(contest->accelerator, contest->context, &rays, batch->count, &counters);
}

static void trace_embree(void *user, uint32_t index) {
    const Contest *contest = user;
    RayBatch *batch = &contest->batches[index];
    for (uint32_t i = 0; i < batch->count; i++) {
        batch->visibility[1][i] = 1;
        if (batch->reach[i] == 0) continue;
        struct RTCRay ray = {batch->origin[0][i], batch->origin[1][i], batch->origin[2][i],
                             .dir_x = TO_SUN.x,   .dir_y = TO_SUN.y,   .dir_z = TO_SUN.z,
                             .tfar = INFINITY,    .mask = UINT32_MAX};
#if RTC_VERSION_MAJOR >= 4
        rtcOccluded1(contest->embree, &ray, NULL);
#else
        struct RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcOccluded1(contest->embree, &context, &ray);
#endif
        if (ray.tfar < 0) batch->visibility[1][i] = 0;
    }
}

/* The two take turns, and each keeps its best round. */
static void race(Contest *contest, uint32_t rounds, const double build_seconds[2]) {
    double best[2] = {INFINITY, INFINITY};
    for (uint32_t turn = 0; turn < 2 * rounds; turn++) {
        const double start = cpu_seconds();
        tw_context_run(contest->context, contest->batch_count,
                       turn % 2 ? trace_embree : trace_tilewright, contest);
        best[turn % 2] = fmin(best[turn % 2], cpu_seconds() - start);
    }
    double rays = 0, stopped = 0, disputed = 0;
    for (uint32_t b = 0; b < contest->batch_count; b++) {
        const RayBatch *batch = &contest->batches[b];
        for (uint32_t i = 0; i < batch->count; i++) {
            rays += batch->reach[i] > 0;
            stopped += batch->visibility[0][i] == 0;
            disputed += batch->visibility[0][i] != batch->visibility[1][i];
        }
    }
    printf("%.0f rays, %.0f stopped, %.0f on which the two differ; %u threads, %s\n", rays, stopped,
           disputed, tw_context_threads(contest->context),
           tw_isa_describe(tw_context_isa(contest->context)).name);
    for (int k = 0; k < 2; k++)
        printf("%-14s %6.1f million rays a CPU second; built in %.0f CPU ms\n",
               k ? "Embree " RTC_VERSION_STRING : "Tilewright", rays / best[k] * 1e-6,
               build_seconds[k] * 1e3);
    printf("ratio %.2f\n", best[1] / best[0]);
}

static ExitStatus bench(const Options *options, tw_error *error) {
    Contest contest = {0};
    Player player;
    RunRequest request = options->run;
    request.needs_model = true;
    bool done = player_open(&player, &request, &console_warnings, error);
    if (done) {
        const Camera camera = camera_for_frame(&player.fitted, 0, &player.bounds);
        double build_seconds[2];
        done = record_rays(&contest, &player, &camera, error) &&
               (contest.batch_count || TW_FAIL(error, TW_ERROR_INVALID, "nothing is in view")) &&
               (contest.context = tw_context_create(&options->run.host, error)) &&
               build_both(&contest, &player, camera.eye, build_seconds, error);
        if (done) race(&contest, options->run.frames ? options->run.frames : 5, build_seconds);
    }
    if (contest.embree) rtcReleaseScene(contest.embree);
    if (contest.device) rtcReleaseDevice(contest.device);
    tw_accelerator_destroy(contest.accelerator);
    tw_ray_mesh_destroy(contest.mesh);
    tw_context_destroy(contest.context);
    free(contest.batches);
    player_close(&player);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}

int main(int argc, char **argv) {
    static const Command command = {"bench",
                                    "[SCENE] [OPTIONS]",
                                    "Time a frame's sun-shadow rays, --frames times",
                                    {OPTIONS_DRAWING, 1},
                                    0,
                                    bench};
    static const Program program = {"tilewright-rays", "The ray accelerator beside Embree",
                                    &command, 1};
    return program_main(&program, argc, argv);
}
