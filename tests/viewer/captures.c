/* A capture in the viewer: it keeps its own size, and has no camera, time or shading to choose. */
#include <stdlib.h>
#include <string.h>

#include "capture/file.h"
#include "device/clear_shader.h"
#include "images/picture.h"
#include "tests/viewer/user.h"

enum { WIDE_WIDTH = 1600, WIDE_HEIGHT = 400 }; /* larger than the window, and of another shape */

static void write_wide_capture(const char *path) {
    static const tw_pipeline fill = {
        .shader = {.position = clear_shade_positions, .fragment = clear_shade_fragments},
        .writes = 1,
        .depth_test = TW_COMPARE_ALWAYS,
        .depth_read_only = true};
    tw_error error = {0};
    tw_context *context = tw_context_create(&(tw_context_desc){.threads = 1}, &error);
    tw_texture *image = tw_texture_create(
        &(tw_texture_desc){WIDE_WIDTH, WIDE_HEIGHT, .format = TW_FORMAT_RGBA8_SRGB}, &error);
    const tw_draw draw = {&fill, .uniforms = &(ClearColors){1, {{0, 1, 0, 1}}},
                          .scissor = {1000, 0, 600, 300},
                          .vertices = &(tw_vertices){TW_TRIANGLES, .count = 3}};
    const tw_pass_desc pass = {
        .colors = {{.texture = image}}, .depth.absent = true, .draws = &draw, .draw_count = 1};
    Recorder *recorder = recorder_create(&error);
    recorder_attach(recorder, context);
    ck_assert_msg(tw_pass_run(context, &pass, &error), "%s", error.message);
    recorder_mark_picture(
        recorder, &(tw_region){image, .width = WIDE_WIDTH, .height = WIDE_HEIGHT, .layers = 1},
        true);
    CaptureStream stream;
    ck_assert_msg(recorder_finish(recorder, &stream, &error) &&
                      capture_file_write(path, &stream, &error),
                  "%s", error.message);
    free(stream.bytes);
    recorder_destroy(recorder);
    tw_texture_destroy(image);
    tw_context_destroy(context);
}

static bool shows(const User *user, const char *control) {
    return ui_find(&user->viewer.ui, control).width > 0;
}

START_TEST(a_capture_is_fitted_to_the_window_and_pointed_at_in_its_own_pixels) {
    write_wide_capture(scratch_path("wide").text);
    User *user = user_open("wide --size 800x600 --pixel 1500,100");
    const Viewer *viewer = &user->viewer;
    ck_assert(viewer->request.pin.present && viewer->snapshot->panes->frame.observation);
    for (int width = 1120; width > 800; width -= 200) {
        user_resize(user, width, 640);
        const Bitmap *painted = &viewer->snapshot->panes->painted;
        ck_assert(painted->width == WIDE_WIDTH && painted->height == WIDE_HEIGHT);
        ck_assert(viewer->request.pin.present);
        const Rect area = screen_picture_area(viewer);
        const double scale = (double)WIDE_WIDTH / area.width;
        user_click_at(user, area.width * 3 / 4, area.height / 2 + 20);
        ck_assert_double_eq_tol(viewer->request.pin.x, 0.75 * WIDE_WIDTH, scale + 1);
        ck_assert_double_eq_tol(viewer->request.pin.y, 0.5 * WIDE_HEIGHT + 20 * scale, scale + 1);
    }
    user_key(user, SDLK_c);
    char *command = SDL_GetClipboardText();
    const ShellOutput output = shell("%s --strict --stats -", command);
    const tw_pixels shown = bitmap_pixels(&viewer->snapshot->panes->painted);
    uint64_t hash;
    ck_assert_msg(picture_hash(&shown, &hash, NULL) && shell_hash(&output) == hash, "%s", command);
    SDL_free(command);
    user_close(user);
}
END_TEST

START_TEST(the_controls_of_a_model_come_and_go) {
    static const char *const controls[] = {"Reset", "tool/Orbit", "time", "Turntable", "view/Top"};
    const TestPath path = scratch_path("wide");
    write_wide_capture(path.text);
    User *user = user_open("builtin:chart --size 640x480");
    const Viewer *viewer = &user->viewer;
    for (size_t i = 0; i < SDL_arraysize(controls); i++)
        ck_assert_msg(shows(user, controls[i]), "%s", controls[i]);
    user_drop(user, path.text);
    for (size_t i = 0; i < SDL_arraysize(controls); i++)
        ck_assert_msg(!shows(user, controls[i]), "%s", controls[i]);
    const uint32_t serial = viewer->request.serial;
    user_drag(user, SDL_BUTTON_LEFT, (SDL_Point){200, 240}, (SDL_Point){300, 250});
    user_wheel(user, 2);
    user_key(user, SDLK_n);
    ck_assert_uint_eq(viewer->request.serial, serial);
    ck_assert_ptr_nonnull(strstr(viewer->notice.text.message, "A capture is"));
    user_key(user, SDLK_v);
    user_key(user, SDLK_r);
    ck_assert(viewer->snapshot->pane_count == TW_BACKEND_COUNT && !viewer->notice.trouble);
    ck_assert(viewer->snapshot->request.replaying && shows(user, "position"));
    user_key(user, SDLK_r);
    user_choose(user, "Showing", "chart");
    ck_assert(shows(user, "Reset"));
    user_close(user);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_capture_is_fitted_to_the_window_and_pointed_at_in_its_own_pixels);
    tcase_add_test(tests, the_controls_of_a_model_come_and_go);
}
