/* The GPU tab: the picker, the frame's cost and the memory model's maps. */
#include <stdlib.h>
#include <string.h>

#include "tests/viewer/user.h"

static const FrameFigures *shown_reading(const User *user) {
    return &snapshot_main_pane(user->viewer.snapshot)->measured;
}

static bool shows(const User *user, const char *control) {
    return ui_find(&user->viewer.ui, control).width > 0;
}

/* The copied command must model the same frame, down to its map of bytes. */
static void check_command_models_the_same(User *user, const char *part) {
    user_key(user, SDLK_t);
    user_key(user, SDLK_c);
    char *command = SDL_GetClipboardText();
    ck_assert_msg(strstr(command, part), "%s", command);
    const ShellOutput output = shell(
        "%s --tile-stats tiles.csv && cmp tiles.csv tilewright-001.csv && rm ./*.csv", command);
    ck_assert_msg(output.status == 0 && !output.text[0], "%s: %.500s", command, output.text);
    SDL_free(command);
    user_click(user, "notice");
}

START_TEST(a_preset_brings_its_backend_and_changes_no_pixel) {
    User *user = user_open("builtin:chart");
    const Request *request = &user->viewer.request;
    const uint64_t plain = user_picture_hash(user);
    for (uint32_t i = 0; tw_gpu_builtin(i); i++) {
        tw_gpu gpu;
        ck_assert(tw_gpu_load(&gpu, tw_gpu_builtin(i), NULL));
        user_key(user, SDLK_u);
        ck_assert_str_eq(request->gpu.name, gpu.name);
        ck_assert_int_eq(request->gpu.backend, gpu.backend);
        ck_assert_mem_eq(&request->gpu.settings, &gpu.settings, sizeof gpu.settings);
        ck_assert_double_gt(figures_get(shown_reading(user), "dram_bytes"), 0);
        ck_assert_uint_eq(user_picture_hash(user), plain);
    }
    user_key(user, SDLK_u);
    const tw_settings defaults = tw_settings_default();
    ck_assert_mem_eq(&request->gpu.settings, &defaults, sizeof defaults);
    ck_assert(!request->gpu.name && !shows(user, "figure/color_bytes"));
    user_close(user);
}
END_TEST

START_TEST(the_figures_are_those_of_profile) {
    User *user = user_open("builtin:ui --gpu mali-g71");
    const FrameFigures *measured = shown_reading(user);
    const ShellOutput output = shell("tilewright profile builtin:ui --size 400x356 --gpu mali-g71 "
                                     "--format csv | grep -E ',(dram_bytes|least_ms),'");
    const UiName parts[] = {ui_name(",%.0f\n", figures_get(measured, "dram_bytes")),
                            ui_name(",%.6g\n", figures_get(measured, "least_ms"))};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        ck_assert_msg(strstr(output.text, parts[i].text), "%s: %.900s", parts[i].text, output.text);
    }
    user_resize(user, 720, 900);
    ck_assert(shows(user, "figure/color_bytes") && shows(user, "composition"));
    const Rect line = ui_find(&user->viewer.ui, "figure/least_ms");
    user_move(user, line.x + 5, line.y + 5);
    ck_assert_ptr_nonnull(strstr(user->viewer.ui.tip, "lower bound"));
    user_key(user, SDLK_r);
    ck_assert(!shows(user, "figure/color_bytes"));
    user_close(user);
}
END_TEST

START_TEST(maps_come_and_go_with_the_gpu) {
    User *user = user_open("builtin:layers:2");
    const uint64_t plain = user_picture_hash(user);
    user_click(user, "GPU");
    user_choose(user, "Preset", "gtx1080");
    ck_assert(!user->viewer.snapshot->panes[0].warm);
    static const char *const maps[][2] = {{"map/bytes", "dram_bytes"},
                                          {"map/misses", "texture_cache_misses"},
                                          {"map/mode", "compression_mode"}};
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++) {
        user_click(user, maps[i][0]);
        ck_assert_str_eq(overlay_describe(user->viewer.snapshot->request.overlays.map).name,
                         maps[i][1]);
        ck_assert_double_gt(user->viewer.snapshot->range.high, 1);
        ck_assert_uint_ne(user_picture_hash(user), plain);
    }
    ck_assert(user->viewer.snapshot->panes[0].warm);
    user_choose(user, "Preset", "none");
    ck_assert_uint_eq(user_picture_hash(user), plain);
    user_check_command(user);
    user_close(user);
}
END_TEST

START_TEST(a_map_without_a_gpu_is_refused) {
    const ShellOutput output =
        shell("SDL_VIDEODRIVER=dummy tilewright %s builtin:chart --size 64x64 "
              "--overlay l2_misses -o '%s'",
              _i ? "view" : "render", scratch_path("out.png").text);
    ck_assert_int_eq(output.status, 2);
    ck_assert_ptr_nonnull(strstr(output.text, "add --gpu"));
}
END_TEST

START_TEST(the_command_names_the_gpu_and_what_was_changed) {
    static const char preset[] = "format = 1\nlike = gtx1050\nl2-kib = 64\n";
    write_scratch("it's.ini", preset, strlen(preset));
    User *user =
        user_open("builtin:chart --gpu it's.ini --set texture-cache-kib=1 --set htile=off");
    check_command_models_the_same(user, "--gpu 'it'\\''s.ini' --set texture-cache-kib=1");
    user_choose(user, "Preset", "rx9070xt");
    ck_assert_uint_eq(user->viewer.request.gpu.settings.value[TW_SETTING_HTILE], 0);
    check_command_models_the_same(user, "--gpu rx9070xt --backend vega --set htile=off --size");
    user_choose(user, "Preset", "it's.ini");
    user_key(user, SDLK_b);
    check_command_models_the_same(user, "--backend immediate");
    user_close(user);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_preset_brings_its_backend_and_changes_no_pixel);
    tcase_add_test(tests, the_figures_are_those_of_profile);
    tcase_add_test(tests, maps_come_and_go_with_the_gpu);
    tcase_add_loop_test(tests, a_map_without_a_gpu_is_refused, 0, 2);
    tcase_add_test(tests, the_command_names_the_gpu_and_what_was_changed);
}
