/* The camera, the clock and the replay. */
#include <math.h>
#include <string.h>

#include "images/picture.h"
#include "tests/viewer/user.h"
#include "viewer/keys.h"
#include "viewer/navigation.h"
#include "viewer/preview.h"

static const SDL_Point from = {200, 180}, to = {260, 160};

static double distance(tw_dvec3 a, tw_dvec3 b) {
    return tw_dvec3_length(tw_dvec3_sub(a, b));
}

START_TEST(picture_is_what_render_draws) {
    User *user = user_open("builtin:atrium --msaa 4");
    const ShellOutput output = shell("tilewright render --size 400x356 --msaa 4 --stats -");
    ck_assert_uint_eq(user_picture_hash(user), shell_hash(&output));
    user_close(user);
}
END_TEST

START_TEST(orbit_keeps_the_target_and_reset_returns) {
    User *user = user_open("builtin:lights");
    const Camera *camera = &user->viewer.request.camera, home = *camera;
    const uint64_t first = user_picture_hash(user);
    user_drag(user, SDL_BUTTON_LEFT, from, to);
    ck_assert_double_eq(distance(camera->target, home.target), 0);
    ck_assert_double_eq_tol(navigation_distance(camera), navigation_distance(&home), 1e-9);
    ck_assert_double_lt(camera->eye.y, home.eye.y);
    ck_assert(!user->viewer.request.pin.present);
    ck_assert_uint_ne(user_picture_hash(user), first);
    user_check_command(user);

    user_drag(user, SDL_BUTTON_LEFT, from, (SDL_Point){200, 5000});
    ck_assert_double_gt(hypot(camera->eye.x - home.target.x, camera->eye.z - home.target.z), 0);
    user_click(user, "Reset");
    ck_assert_uint_eq(user_picture_hash(user), first);
    user_close(user);
}
END_TEST

START_TEST(pan_keeps_the_target_under_the_pointer) {
    User *user = user_open("builtin:lights");
    const Camera *camera = &user->viewer.request.camera, home = *camera;
    if (_i) user_click(user, "tool/Pan");
    user_drag(user, _i ? SDL_BUTTON_LEFT : SDL_BUTTON_MIDDLE, from, to);
    const tw_dmat4 view = camera_view(camera);
    const tw_dvec3 seen = tw_dmat4_point(&view, home.target);
    const double focal = 356 / 2.0 / tan(camera->fov_degrees * TW_PI / 360);
    ck_assert_double_eq_tol(seen.x / -seen.z * focal, to.x - from.x, 1e-6);
    ck_assert_double_eq_tol(seen.y / seen.z * focal, to.y - from.y, 1e-6);
    user_close(user);
}
END_TEST

START_TEST(wheel_zooms_over_the_picture_alone) {
    User *user = user_open("builtin:lights");
    const Camera *camera = &user->viewer.request.camera, home = *camera;
    user_move(user, 600, 250);
    user_wheel(user, -1);
    ck_assert_double_eq(distance(camera->eye, home.eye), 0);
    ck_assert_int_gt(user->viewer.scrolls[TAB_SCENE].offset, 0);
    user_move(user, from.x, from.y);
    user_wheel(user, 2);
    ck_assert_double_lt(navigation_distance(camera), navigation_distance(&home));
    user_wheel(user, 5000);
    ck_assert_double_gt(navigation_distance(camera), 0);
    user_check_command(user);
    user_close(user);
}
END_TEST

START_TEST(flying_moves_the_eye_and_looking_does_not) {
    User *user = user_open("builtin:lights");
    const Camera *camera = &user->viewer.request.camera, home = *camera;
    user_drag(user, SDL_BUTTON_RIGHT, from, to);
    ck_assert_double_eq(distance(camera->eye, home.eye), 0);
    ck_assert_double_gt(camera->target.y, home.target.y);
    const Camera looked = *camera;
    user_key(user, SDLK_w);
    ck_assert_double_lt(distance(camera->eye, looked.target), navigation_distance(&looked));
    ck_assert_double_eq_tol(navigation_distance(camera), navigation_distance(&looked), 1e-9);
    ck_assert_uint_eq(user->viewer.flying, 0);
    user_check_command(user);
    user_close(user);
}
END_TEST

START_TEST(animation_steps_plays_and_pauses) {
    User *user = user_open("builtin:game --backend bifrost --fps 4");
    const Request *request = &user->viewer.request;
    const uint64_t first = user_picture_hash(user);
    user_click(user, "Forward");
    user_key(user, SDLK_RIGHT);
    ck_assert_double_eq(request->seconds, 0.5);
    ck_assert_uint_ne(user_picture_hash(user), first);
    const tw_counters *counters = &user->viewer.snapshot->panes[0].frame.result.counters;
    ck_assert_uint_gt(counters->value[TW_COUNTER_TILES_ELIMINATED], 0);
    user_click(user, "Play");
    user_click(user, "Play");
    ck_assert_double_gt(request->seconds, 0.5);
    user_check_command(user);
    user_click(user, "time");
    ck_assert_double_eq_tol(request->seconds, 10, 0.1);
    user_close(user);
}
END_TEST

START_TEST(still_view_draws_no_frames) {
    User *user = user_open("builtin:chart");
    const uint32_t serial = user->viewer.request.serial;
    user_move(user, from.x, from.y);
    user_click(user, "Counters");
    user_move(user, from.x, from.y);
    ck_assert_uint_eq(user->viewer.request.serial, serial);
    ck_assert_double_eq(user->viewer.ui.wake_at, 0);
    user_close(user);
}
END_TEST

START_TEST(replay_scrubs_and_leaves_the_frame_as_it_was) {
    User *user = user_open("builtin:lights --backend bifrost");
    const Viewer *viewer = &user->viewer;
    const uint64_t live = user_picture_hash(user);
    const uint64_t shaded =
        viewer->snapshot->panes[0].frame.result.counters.value[TW_COUNTER_FRAGMENTS_SHADED];
    const Rect top = {0, 0, 64, 16};
    const uint64_t live_top = user_hash(user, top);
    user_click(user, "mode/Replay");
    ck_assert(viewer->replay_playing);
    user_click(user, "position");
    ck_assert(!viewer->replay_playing);
    ck_assert_double_eq_tol(viewer->request.replay_share, 0.5, 0.02);
    ck_assert_double_eq_tol(
        (double)viewer->snapshot->panes[0].frame.result.counters.value[TW_COUNTER_FRAGMENTS_SHADED],
        (double)shaded / 2, (double)shaded / 20);
    ck_assert_uint_ne(user_picture_hash(user), live);
    ck_assert_uint_eq(user_hash(user, top), live_top);
    user_click(user, "mode/Live");
    user_move(user, from.x, from.y); /* on a slow machine the button's tip has come up */
    ck_assert_uint_eq(user_picture_hash(user), live);
    user_close(user);
}
END_TEST

/* Where a point shows in the picture of 400 by 356 pixels. */
static SDL_FPoint project(const Camera *camera, tw_dvec3 point) {
    const tw_dmat4 view = camera_view(camera);
    const tw_dvec3 seen = tw_dmat4_point(&view, point);
    const double scale = 178 / tan(camera->fov_degrees * TW_PI / 360) /
                         (camera->orthographic ? navigation_distance(camera) : -seen.z);
    return (SDL_FPoint){(float)(200 + seen.x * scale), (float)(178 - seen.y * scale)};
}

/* A small square floats before a large one, whose middle is at the origin. */
static User *open_squares(bool orthographic) {
    static const char text[] = "o far\nv -2 -1 0\nv 2 -1 0\nv 2 1 0\nv -2 1 0\nf 1 2 3 4\n"
                               "o near\nv .8 .3 1\nv 1.2 .3 1\nv 1.2 .7 1\nv .8 .7 1\nf 5 6 7 8\n";
    write_scratch("squares.obj", text, sizeof text - 1);
    return user_open(orthographic ? "squares.obj --ortho" : "squares.obj");
}

static const tw_dvec3 small_square = {1, 0.5, 1};

START_TEST(zoom_keeps_what_is_under_the_pointer) {
    User *user = open_squares(_i);
    const Camera *camera = &user->viewer.request.camera, home = *camera;
    const SDL_FPoint before = project(camera, small_square);
    user_move(user, (int32_t)lroundf(before.x), (int32_t)lroundf(before.y));
    user_wheel(user, 4);
    const SDL_FPoint after = project(camera, small_square);
    ck_assert_double_lt(navigation_distance(camera), 0.7 * navigation_distance(&home));
    ck_assert_float_lt(hypotf(after.x - before.x, after.y - before.y), 1);
    user_close(user);
}
END_TEST

static void double_click(User *user, SDL_FPoint at) {
    user_push_click((int32_t)at.x, (int32_t)at.y, 1);
    user_push_click((int32_t)at.x, (int32_t)at.y, 2);
    user_settle(user);
}

START_TEST(double_click_focuses_on_the_surface_and_pins_nothing) {
    User *user = open_squares(_i);
    const Viewer *viewer = &user->viewer;
    const Camera *camera = &viewer->request.camera, home = *camera;
    double_click(user, (SDL_FPoint){2, 2});
    ck_assert_double_eq(distance(camera->eye, home.eye), 0);
    double_click(user, project(camera, small_square));
    ck_assert_double_lt(distance(camera->target, small_square), 0.02);
    ck_assert_str_eq(viewer->snapshot->scene->player.scene.nodes[viewer->tree.marked].name, "near");
    ck_assert(!viewer->request.pin.present && viewer->tab == TAB_SCENE);
    user_check_command(user);
    user_close(user);
}
END_TEST

START_TEST(standard_views_look_along_an_axis_and_hold_the_model) {
    static const struct {
        const char *control;
        tw_dvec3 back;
    } views[] = {{"view/Front", {0, 0, 1}}, {"view/Back", {0, 0, -1}},   {"view/Left", {-1, 0, 0}},
                 {"view/Right", {1, 0, 0}}, {"view/Bottom", {0, -1, 0}}, {"view/Top", {0, 1, 0}}};
    User *user = open_squares(false);
    const Camera *camera = &user->viewer.request.camera;
    if (_i) user_key(user, SDLK_5);
    ck_assert_int_eq(camera->orthographic, _i);
    for (size_t i = 0; i < SDL_arraysize(views); i++) {
        user_click(user, views[i].control);
        const tw_dvec3 back = tw_dvec3_normalize(tw_dvec3_sub(camera->eye, camera->target));
        ck_assert_msg(distance(back, views[i].back) < 1e-12, "%s", views[i].control);
        for (int corner = 0; corner < 4; corner++) {
            const SDL_FPoint seen =
                project(camera, (tw_dvec3){corner & 1 ? 2 : -2, corner & 2 ? 1 : -1, 0});
            ck_assert(seen.x > 0 && seen.x < 400 && seen.y > 0 && seen.y < 356);
        }
    }
    user_check_command(user);
    /* From straight above, +X is to the right, and a drag does not spin the picture. */
    ck_assert_float_gt(project(camera, small_square).x, 200);
    user_drag(user, SDL_BUTTON_LEFT, from, (SDL_Point){from.x, from.y - 20});
    ck_assert_float_gt(project(camera, small_square).x, 200);
    user_close(user);
}
END_TEST

START_TEST(a_preview_shows_no_figures_and_is_never_saved) {
    User *user = user_open("builtin:lights --overlay overdraw");
    const Viewer *viewer = &user->viewer;
    user_click(user, "Scene");
    user_click(user, "moving/small");
    user_click(user, "Counters");
    const char *counter = tw_counter_describe(TW_COUNTER_TILE_TRIANGLES).name;
    ck_assert_int_gt(ui_find(&viewer->ui, counter).width, 0);
    const uint32_t timed = viewer->history.count;
    SDL_Event button = {
        .button = {SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT, .x = from.x, .y = from.y}};
    user_send(user, button);
    user_move(user, to.x, to.y);
    ck_assert_int_le(viewer->snapshot->panes[0].painted.width, 200);
    ck_assert_int_eq(ui_find(&viewer->ui, counter).width, 0);
    ck_assert_uint_eq(viewer->history.count, timed);
    user_key(user, SDLK_t);
    user_move(user, to.x + 1, to.y);
    user_key(user, SDLK_p);
    user_move(user, to.x, to.y);
    ck_assert(snapshot_is_preview(viewer->snapshot));
    user_move(user, to.x + 1, to.y);
    button.type = SDL_MOUSEBUTTONUP;
    user_send(user, button);
    ck_assert_int_eq(viewer->snapshot->panes[0].painted.width, 400);
    ck_assert_int_gt(ui_find(&viewer->ui, counter).width, 0);
    ck_assert_str_eq(shell("wc -l < tilewright-001.csv").text, "576\n"); /* 25 by 23 tiles */
    tw_pixels saved;
    ck_assert(picture_read("tilewright-001.png", &saved, NULL));
    /* An enlarged preview would repeat each of its rows. */
    uint32_t repeated = 0;
    for (uint32_t y = 1; y < saved.height; y++)
        repeated +=
            !memcmp(picture_row(&saved, y), picture_row(&saved, y - 1), 4 * (size_t)saved.width);
    ck_assert_uint_lt(repeated, saved.height / 3);
    picture_free(&saved);
    user_close(user);
}
END_TEST

START_TEST(only_a_slow_scene_gets_a_preview) {
    User *user = user_open("builtin:chart");
    Viewer *viewer = &user->viewer;
    viewer->preview.mode = PREVIEW_AUTO;
    static const struct {
        double milliseconds;
        uint32_t shrink;
    } cases[] = {{30, 0}, {40, 2}, {100, 3}, {5000, 4}};
    for (size_t i = 0; i < SDL_arraysize(cases); i++) {
        viewer->preview.full_milliseconds = cases[i].milliseconds;
        preview_camera_moved(viewer);
        ck_assert_uint_eq(viewer->request.shrink, cases[i].shrink);
    }
    user_settle(user);
    ck_assert(!snapshot_is_preview(viewer->snapshot));
    user_close(user);
}
END_TEST

/* Each lists the letters on the keys where a US keyboard has A to Z. */
static SDL_Scancode place_in(const char *letters, SDL_Keycode key) {
    const char *found = key < 128 ? strchr(letters, key) : NULL;
    return found ? (SDL_Scancode)(SDL_SCANCODE_A + (found - letters)) : SDL_SCANCODE_UNKNOWN;
}

static SDL_Scancode russian(SDL_Keycode key) {
    return place_in("", key);
}

static SDL_Scancode dvorak(SDL_Keycode key) {
    return key == 'v' ? SDL_SCANCODE_PERIOD : place_in("axje.uidchtnmbrl'poygk,qf;", key);
}

static SDL_Scancode colemak(SDL_Keycode key) {
    return place_in("abcsftdhuneimky;qprglvwxjz", key);
}

START_TEST(every_action_has_a_key_in_any_layout) {
    ck_assert_int_eq(keys_meant((SDL_Keysym){SDL_SCANCODE_P, .sym = 0x437}, russian), SDLK_p);
    ck_assert_int_eq(keys_meant((SDL_Keysym){SDL_SCANCODE_Q, '/', KMOD_LCTRL, 0}, russian), SDLK_q);
    ck_assert_int_eq(keys_meant((SDL_Keysym){SDL_SCANCODE_R, .sym = 'p'}, dvorak), SDLK_p);
    ck_assert_int_eq(keys_meant((SDL_Keysym){SDL_SCANCODE_R, .sym = 'p'}, colemak), SDLK_r);
    ck_assert_int_eq(keys_meant((SDL_Keysym){SDL_SCANCODE_1, .sym = '&'}, dvorak), SDLK_1);
    User *user = user_open("builtin:chart");
    user_press(user, (SDL_Keysym){SDL_SCANCODE_G, .sym = 0x43F});
    ck_assert(overlays_have(&user->viewer.request.overlays, OVERLAY_TILE_GRID));
    user_close(user);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, zoom_keeps_what_is_under_the_pointer, 0, 2);
    tcase_add_loop_test(tests, double_click_focuses_on_the_surface_and_pins_nothing, 0, 2);
    tcase_add_loop_test(tests, standard_views_look_along_an_axis_and_hold_the_model, 0, 2);
    tcase_add_test(tests, a_preview_shows_no_figures_and_is_never_saved);
    tcase_add_test(tests, only_a_slow_scene_gets_a_preview);
    tcase_add_test(tests, every_action_has_a_key_in_any_layout);
    tcase_add_test(tests, picture_is_what_render_draws);
    tcase_add_test(tests, orbit_keeps_the_target_and_reset_returns);
    tcase_add_loop_test(tests, pan_keeps_the_target_under_the_pointer, 0, 2);
    tcase_add_test(tests, wheel_zooms_over_the_picture_alone);
    tcase_add_test(tests, flying_moves_the_eye_and_looking_does_not);
    tcase_add_test(tests, animation_steps_plays_and_pauses);
    tcase_add_test(tests, still_view_draws_no_frames);
    tcase_add_test(tests, replay_scrubs_and_leaves_the_frame_as_it_was);
}
