#include "app/run/player.h"

#include <string.h>

#include "app/run/builtin_files.h"
#include "base/clock.h"
#include "base/require.h"
#include "capture/file.h"
#include "scenes/bounds.h"
#include "scenes/load.h"

void player_pose(Player *player, double seconds) {
    scene_pose(&player->scene, seconds);
    if (!player->scene.animate) return;
    player->bounds = scene_bounds(&player->scene);
    camera_follow(&player->fitted, &player->scene);
}

void player_hide(Player *player, uint32_t node, bool hidden) {
    scene_hide(&player->scene, node, hidden);
    player->bounds = scene_bounds(&player->scene);
}

static void pose_frame(Player *player, int32_t index) {
    const RunRequest *request = player->request;
    if (request->load.animated)
        player_pose(player, request->start_seconds + index / request->frames_per_second);
}

static void warn_of_model_options(const RunRequest *request, const Warnings *warnings) {
    const ModelOptions *given = &request->model_options;
    for (uint32_t i = 0; i < given->count; i++)
        warnings_add(warnings, "%s has no effect on a capture, only on models", given->names[i]);
}

static bool open_capture(Player *player, const Warnings *warnings, tw_error *error) {
    const RunRequest *request = player->request;
    REQUIRE(!request->needs_model, "%s is a capture, and a model is needed here", request->scene);
    player->capture =
        capture_copies_load(request->scene, request->host.isa, request->load.allowance, error);
    if (!player->capture) {
        tw_error_prefix(error, "%s", request->scene);
        return false;
    }
    warn_of_model_options(request, warnings);
    return player_fit(player, error);
}

static bool fit_capture(const Player *player, tw_error *error) {
    RunRequest *request = player->request;
    REQUIRE(!request->render.auxiliary,
            "%s is a capture, and only a model has --depth, --normals, --ids and --id-legend",
            request->scene);
    const CaptureContents *contents = capture_copies_contents(player->capture);
    request->render =
        (RenderOptions){contents->width, contents->height, .samples = contents->list.samples};
    /* It has one image, so a frame must be taken before the next is played. */
    request->gpu.settings.value[TW_SETTING_FRAME_PIPELINE] = false;
    return true;
}

bool player_names_capture(const char *scene) {
    if (builtin_file_find(builtin_captures, scene)) return true;
    return strncmp(scene, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) != 0 && capture_file_is(scene);
}

bool player_open(Player *player, RunRequest *request, const Warnings *warnings, tw_error *error) {
    *player = (Player){.request = request};
    if (player_names_capture(request->scene)) return open_capture(player, warnings, error);
    LoadOptions load = request->load;
    load.threads = request->host.threads;
    if (!scene_load(&player->scene, request->scene, &load, warnings, error)) return false;
    player->bounds = scene_bounds(&player->scene);
    const SceneBox all =
        player->scene.omitted_count ? bounds_with_hidden(&player->scene) : player->bounds;
    if (scene_box_is_empty(&all)) {
        warnings_add(warnings, "%s: the scene has nothing to draw", request->scene);
    }
    return player_fit(player, error);
}

bool player_fit(Player *player, tw_error *error) {
    if (player->capture) return fit_capture(player, error);
    const RunRequest *request = player->request;
    player->scene.seconds = 0;
    pose_frame(player, 0);
    double aspect = render_options_aspect(&request->render);
    CameraRequest camera = request->camera;
    camera.animated = request->load.animated;
    camera.orbits = request->orbit_degrees != 0;
    camera.with_ground = request->render.ground_shadow;
    return camera_fit(&camera, &player->scene, aspect, &player->fitted, error);
}

void player_close(Player *player) {
    scene_free(&player->scene);
    capture_copies_destroy(player->capture);
    player->capture = NULL;
}

static double shared_milliseconds(const Drawer *drawer) {
    return drawer->context ? tw_context_shared_seconds(drawer->context) * 1e3 : 0;
}

bool player_play(Player *player, const Drawer *drawer, int32_t first, int32_t end, FrameSink sink,
                 tw_error *error) {
    for (int32_t index = first, submitted = first; index < end; index++) {
        PlayedFrame frame = {.index = index};
        double start = clock_milliseconds(), shared_before = shared_milliseconds(drawer);
        for (; submitted < end && submitted <= index + (int32_t)drawer->latency; submitted++) {
            pose_frame(player, submitted);
            double turn = submitted * player->request->orbit_degrees;
            Camera camera = camera_for_frame(&player->fitted, turn, &player->bounds);
            if (!drawer->submit(drawer->self, &camera, error)) return false;
        }
        if (!drawer->take(drawer->self, &frame.result, error)) return false;
        frame.milliseconds = clock_milliseconds() - start;
        if (drawer->context) {
            double shared = shared_milliseconds(drawer) - shared_before,
                   serial = frame.milliseconds - shared;
            frame.serial_fraction =
                serial > 0 ? serial / (serial + shared * tw_context_threads(drawer->context)) : 0;
        }
        if (!sink.take(sink.self, &frame, error)) return false;
    }
    return true;
}
