/* The panel's controls, the overlays and the inspector. */
#include <string.h>

#include "app/inspect/probe.h"
#include "tests/viewer/user.h"

START_TEST(pipeline_controls_reach_the_renderer) {
    User *user = user_open("builtin:lights --exposure 1 --set htile=off");
    const RenderOptions *render = &user->viewer.request.render;
    user_click(user, "Look");
    user_click(user, "MSAA/4");
    user_click(user, "Pipeline");
    user_click(user, "backend/pascal");
    user_choose(user, "Shader", "lit");
    user_click(user, "Point lights/more");
    user_click(user, "tiled-caching");
    user_click(user, "raster-engines/less");
    user_choose(user, "raster-pattern", "stripes");
    user_click(user, "cache-tile-kib/less");
    user_type(user, "fragment-budget", "50000");
    const GpuOptions *gpu = &user->viewer.request.gpu;
    ck_assert_int_eq(gpu->backend, TW_BACKEND_PASCAL);
    ck_assert_uint_eq(render->samples, 4);
    ck_assert_int_eq(render->shader, SHADER_LIT);
    ck_assert_uint_eq(render->light_count, 1);
    ck_assert_uint_eq(gpu->settings.value[TW_SETTING_TILED_CACHING], 0);
    ck_assert_uint_eq(gpu->settings.value[TW_SETTING_RASTER_PATTERN], 1);
    ck_assert_uint_eq(gpu->settings.value[TW_SETTING_CACHE_TILE_KIB], 256);
    ck_assert_uint_eq(gpu->settings.value[TW_SETTING_FRAGMENT_BUDGET], 50000);
    const tw_counters *counters = &user->viewer.snapshot->panes[0].frame.result.counters;
    ck_assert_uint_gt(counters->value[TW_COUNTER_ENGINE2_TRIANGLES], 0);
    ck_assert_uint_eq(counters->value[TW_COUNTER_ENGINE3_TRIANGLES], 0);
    user_check_command(user);
    user_close(user);
}
END_TEST

START_TEST(refused_choices_say_why_and_change_nothing) {
    User *user = user_open("builtin:lights --msaa 4 --backend bifrost");
    const Viewer *viewer = &user->viewer;
    user_click(user, "Pipeline");
    user_choose(user, "Shading", "deferred");
    ck_assert(!viewer->request.render.deferred);
    ck_assert_ptr_nonnull(strstr(viewer->notice.text.message, "--msaa"));
    user_type(user, "swap-images", "9");
    ck_assert_uint_eq(viewer->request.gpu.settings.value[TW_SETTING_SWAP_IMAGES], 2);
    ck_assert_ptr_nonnull(strstr(viewer->notice.text.message, "1..4"));
    user_close(user);
}
END_TEST

START_TEST(every_overlay_has_a_control_that_changes_the_picture) {
    User *user = user_open(
        ui_name("builtin:lights --backend %s", tw_backend_describe((tw_backend)_i).name).text);
    const uint64_t plain = user_picture_hash(user);
    user_click(user, "Overlays");
    for (Overlay overlay = 0; overlay < OVERLAY_COUNT; overlay++) {
        if (!overlay_applies(overlay, (tw_backend)_i) || overlay_needs_gpu(overlay)) continue;
        const char *name = overlay_describe(overlay).name;
        user_click(user, name);
        ck_assert_msg(overlays_have(&user->viewer.snapshot->request.overlays, overlay), "%s", name);
        ck_assert_msg(user_picture_hash(user) != plain, "%s", name);
        user_click(user, name);
        ck_assert_msg(user_picture_hash(user) == plain, "%s", name);
    }
    user_close(user);
}
END_TEST

START_TEST(locked_range_outlasts_the_view) {
    User *user = user_open("builtin:lights --overlay tile_triangles");
    const double high = user->viewer.snapshot->range.high;
    user_click(user, "Lock range");
    user_move(user, 100, 100);
    user_wheel(user, 20);
    ck_assert_double_eq(user->viewer.snapshot->range.high, high);
    user_click(user, "Lock range");
    ck_assert_double_lt(user->viewer.snapshot->range.high, high);
    user_close(user);
}
END_TEST

START_TEST(side_by_side_shares_a_picture_and_tiles_add_up) {
    User *user = user_open("builtin:lights");
    user_click(user, "Pipeline");
    user_click(user, "Side by side");
    const Snapshot *snapshot = user->viewer.snapshot;
    ck_assert_uint_eq(snapshot->pane_count, TW_BACKEND_COUNT);
    for (uint32_t i = 0; i < snapshot->pane_count; i++) {
        const PaneSnapshot *pane = &snapshot->panes[i];
        ck_assert_int_eq(pane->frame.result.backend, i);
        ck_assert_mem_eq(pane->painted.pixels, snapshot->panes[0].painted.pixels,
                         (size_t)pane->painted.width * (size_t)pane->painted.height * 4);
        for (tw_counter counter = 0; counter < TW_COUNTER_COUNT; counter++) {
            if (tw_counter_kind_of(counter) != TW_PER_TILE) continue;
            uint64_t sum = 0;
            for (size_t t = 0; t < pane->tile_count; t++) sum += pane->tiles[t].value[counter];
            ck_assert_uint_eq(sum, pane->frame.result.counters.value[counter]);
        }
    }
    user_click(user, "beside/vega");
    user_click(user, "beside/immediate");
    snapshot = user->viewer.snapshot;
    ck_assert_uint_eq(snapshot->pane_count, 2);
    ck_assert_int_eq(snapshot->panes[1].frame.result.backend, TW_BACKEND_PASCAL);
    user_click(user, "beside/bifrost");
    ck_assert_uint_eq(user->viewer.snapshot->pane_count, 1);
    ck_assert_int_eq(user->viewer.request.gpu.backend, TW_BACKEND_PASCAL);
    user_check_command(user);
    user_close(user);
}
END_TEST

START_TEST(click_pins_a_tile_and_lists_its_history) {
    User *user = user_open("builtin:layers:5");
    const Viewer *viewer = &user->viewer;
    const uint64_t plain = user_picture_hash(user);
    user_resize(user, 720, 800);
    user_click_at(user, 203, 371);
    const Probe *probe = &viewer->snapshot->panes[0].observation.probe;
    ck_assert_uint_eq(viewer->tab, TAB_INSPECT);
    ck_assert_uint_eq(probe->column, 203 / 16);
    ck_assert_uint_eq(probe->row, 371 / 16);
    uint32_t fragments = 0;
    for (PixelFragment fragment = {0}; probe_next_fragment(probe, 203, 371, &fragment);) {
        ck_assert_int_gt(ui_find(&viewer->ui, ui_name("fragment/%u", fragments++).text).width, 0);
    }
    ck_assert_uint_ge(fragments, 5);

    const Rect square = ui_find(&viewer->ui, "magnifier");
    const uint64_t magnified = user_hash(user, square);
    user_click(user, "draw/0");
    user_click(user, "triangle/0");
    ck_assert_uint_ne(user_hash(user, square), magnified);
    user_click(user, "span/16 px");
    user_click_at(user, square.x + 1, square.y + square.height - 1);
    ck_assert_uint_eq(viewer->snapshot->request.pin.x, 192);
    ck_assert_uint_eq(viewer->snapshot->request.pin.y, 383);
    user_click(user, "Unpin");
    user_resize(user, 720, 400);
    ck_assert_uint_eq(user_picture_hash(user), plain);
    user_close(user);
}
END_TEST

START_TEST(hover_shows_a_card_and_then_a_tip) {
    User *user = user_open("builtin:lights --overlay quads_shaded");
    const uint64_t mapped = user_picture_hash(user);
    user_move(user, 50, 200);
    ck_assert_uint_ne(user_picture_hash(user), mapped);
    user_click(user, "Overlays");
    const Rect line = ui_find(&user->viewer.ui, "overdraw");
    ck_assert_uint_eq(user_picture_hash(user), mapped);
    user_move(user, line.x + 5, line.y + 1);
    ck_assert_str_eq(user->viewer.ui.tip, overlay_describe(OVERLAY_OVERDRAW).help);
    const Rect all = bitmap_rect(&user->viewer.window.canvas);
    const uint64_t before = user_hash(user, all);
    user->viewer.ui.tip_since -= 1000;
    user_settle(user);
    ck_assert_uint_ne(user_hash(user, all), before);
    user_close(user);
}
END_TEST

START_TEST(help_covers_the_controls_until_it_is_clicked) {
    User *user = user_open("builtin:chart");
    const uint64_t plain = user_picture_hash(user);
    user_click(user, "Help");
    ck_assert_uint_ne(user_picture_hash(user), plain);
    user_click(user, "Counters");
    ck_assert_uint_eq(user->viewer.tab, TAB_SCENE);
    ck_assert_uint_eq(user_picture_hash(user), plain);
    user_close(user);
}
END_TEST

START_TEST(the_pass_control_steps_through_a_frame) {
    User *user = user_open("builtin:ui --pass 1");
    user_click(user, "Pass/more");
    ck_assert_str_eq(user->viewer.snapshot->panes[0].frame.result.label, "layer 2");
    user_type(user, "Pass", "0");
    user_check_command(user);
    ck_assert_str_eq(user->viewer.snapshot->panes[0].frame.result.label, "frame");
    user_close(user);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_pass_control_steps_through_a_frame);
    tcase_add_test(tests, pipeline_controls_reach_the_renderer);
    tcase_add_test(tests, refused_choices_say_why_and_change_nothing);
    tcase_add_loop_test(tests, every_overlay_has_a_control_that_changes_the_picture, 0,
                        TW_BACKEND_COUNT);
    tcase_add_test(tests, locked_range_outlasts_the_view);
    tcase_add_test(tests, side_by_side_shares_a_picture_and_tiles_add_up);
    tcase_add_test(tests, click_pins_a_tile_and_lists_its_history);
    tcase_add_test(tests, hover_shows_a_card_and_then_a_tip);
    tcase_add_test(tests, help_covers_the_controls_until_it_is_clicked);
}
