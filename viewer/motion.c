#include "viewer/motion.h"

#include <math.h>

#include "viewer/navigation.h"
#include "viewer/preview.h"

static const double turntable_degrees_a_second = 15, longest_tick_seconds = 0.1;
static const double replay_seconds[] = {60, 15, 4}, replay_steps = 500;

static const char *const speed_words[] = {"60 s", "15 s", "4 s"};

static tw_description describe_speed(const void *rows, uint32_t index) {
    (void)rows;
    return (tw_description){speed_words[index], "How long the whole replay takes", 0};
}

const NameTable replay_speeds = {"speed", 3, describe_speed, NULL};

/* By their place on the keyboard, whatever its layout. */
static const struct {
    SDL_Scancode key;
    tw_dvec3 direction;
} flight_keys[] = {
    {SDL_SCANCODE_W, {0, 0, 1}}, {SDL_SCANCODE_S, {0, 0, -1}}, {SDL_SCANCODE_A, {-1, 0, 0}},
    {SDL_SCANCODE_D, {1, 0, 0}}, {SDL_SCANCODE_Q, {0, -1, 0}}, {SDL_SCANCODE_E, {0, 1, 0}},
};

enum { FLIGHT_KEY_COUNT = sizeof flight_keys / sizeof *flight_keys };

/* Its bit in `flying`, or 0. */
static uint32_t flight_bit(SDL_Scancode key) {
    for (uint32_t i = 0; i < FLIGHT_KEY_COUNT; i++) {
        if (flight_keys[i].key == key) return 1U << i;
    }
    return 0;
}

bool motion_has_key(SDL_Scancode key) {
    return flight_bit(key);
}

bool motion_take_key(Viewer *viewer, SDL_Scancode key, bool down) {
    const uint32_t bit = flight_bit(key);
    viewer->flying = down ? viewer->flying | bit : viewer->flying & ~bit;
    return bit;
}

bool motion_is_under_way(const Viewer *viewer) {
    bool running =
        viewer->request.replaying ? viewer->replay_playing : viewer->playing || viewer->turning;
    const bool flying = viewer->flying && !snapshot_shows_capture(viewer->snapshot);
    return viewer_has_picture(viewer) && !viewer->clock_stopped && (running || flying);
}

double motion_stride(const Viewer *viewer) {
    return navigation_distance(&viewer->request.camera) / 2;
}

void motion_set_time(Viewer *viewer, double seconds) {
    viewer->request.animated = true;
    viewer->request.seconds = seconds;
    viewer_change(viewer, CHANGE_VIEW);
}

void motion_set_replay(Viewer *viewer, double share) {
    viewer->request.replay_share = fmax(0, fmin(share, 1));
    viewer_change(viewer, CHANGE_PAINT);
}

void motion_step(Viewer *viewer, int direction) {
    const Request *request = &viewer->request;
    viewer->playing = viewer->replay_playing = false;
    if (request->replaying) {
        motion_set_replay(viewer, request->replay_share + direction / replay_steps);
    } else {
        const double rate = viewer->options->run.frames_per_second;
        const double seconds = (round(request->seconds * rate) + direction) / rate;
        motion_set_time(viewer, fmax(seconds, fmin(request->seconds, 0)));
    }
}

static void fly(Viewer *viewer, double seconds) {
    tw_dvec3 direction = {0};
    for (uint32_t i = 0; i < FLIGHT_KEY_COUNT; i++) {
        if (viewer->flying >> i & 1) direction = tw_dvec3_add(direction, flight_keys[i].direction);
    }
    double speed = motion_stride(viewer) * (SDL_GetModState() & KMOD_SHIFT ? 4 : 1);
    navigation_fly(&viewer->request.camera, tw_dvec3_scale(direction, speed * seconds));
    preview_camera_moved(viewer);
}

static void turn(Viewer *viewer, double seconds) {
    const Options *options = viewer->options;
    double asked = options->run.orbit_degrees * options->run.frames_per_second;
    navigation_turn(&viewer->request.camera,
                    (asked != 0 ? asked : turntable_degrees_a_second) * seconds);
    viewer_change(viewer, CHANGE_VIEW);
}

void motion_advance(Viewer *viewer) {
    const Request *request = &viewer->request;
    const double now = clock_milliseconds(), frame = window_frame_milliseconds(&viewer->window);
    if (!motion_is_under_way(viewer)) {
        viewer->moved_at = 0;
        return;
    }
    const double elapsed = viewer->moved_at > 0 ? now - viewer->moved_at : frame;
    if (elapsed < frame - 1) return;
    viewer->moved_at = now;
    const double seconds = fmin(elapsed / 1e3, longest_tick_seconds);
    if (viewer->flying && !snapshot_shows_capture(viewer->snapshot)) fly(viewer, seconds);
    if (!request->replaying) {
        if (viewer->playing) motion_set_time(viewer, request->seconds + seconds);
        if (viewer->turning) turn(viewer, seconds);
    } else if (viewer->replay_playing) {
        motion_set_replay(viewer,
                          request->replay_share + seconds / replay_seconds[viewer->replay_speed]);
        viewer->replay_playing = request->replay_share < 1;
    }
}
