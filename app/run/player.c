#include "app/run/player.h"

#include "base/clock.h"
#include "scenes/load.h"

void player_pose(Player *player, double seconds) {
    scene_pose(&player->scene, seconds);
    if (!player->scene.animate) return;
    player->bounds = scene_bounds(&player->scene);
    camera_follow(&player->fitted, &player->scene);
}

static void pose_frame(Player *player, int32_t index) {
    const RunRequest *request = player->request;
    if (request->load.animated)
        player_pose(player, request->start_seconds + index / request->frames_per_second);
}

bool player_open(Player *player, RunRequest *request, const Warnings *warnings, tw_error *error) {
    *player = (Player){.request = request};
    if (!scene_load(&player->scene, request->scene, &request->load, warnings, error)) return false;
    player->bounds = scene_bounds(&player->scene);
    if (scene_box_is_empty(&player->bounds)) {
        warnings_add(warnings, "%s: the scene has nothing to draw", request->scene);
    }
    return player_fit(player, error);
}

bool player_fit(Player *player, tw_error *error) {
    const RunRequest *request = player->request;
    player->scene.seconds = 0;
    pose_frame(player, 0);
    double aspect = render_options_aspect(&request->render);
    CameraRequest camera = request->camera;
    camera.animated = request->load.animated;
    return camera_fit(&camera, &player->scene, aspect, &player->fitted, error);
}

void player_close(Player *player) {
    scene_free(&player->scene);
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
