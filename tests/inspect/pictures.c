/* Maps, legends, the magnifier and replays, against the counters and the renderer. */
#include <stdlib.h>
#include <string.h>

#include "app/inspect/pane.h"
#include "app/inspect/probe.h"
#include "images/picture.h"
#include "tests/support.h"

enum { WIDTH = 101, HEIGHT = 59 };

typedef struct Bench {
    RunRequest request;
    Player player;
    Host host;
    Pane pane;
    Camera camera;
    InspectedPass frame;
    Bitmap target;
} Bench;

static const Theme plain_look = {.scale = 1};

static void open_bench(Bench *bench, tw_backend backend, uint32_t samples) {
    *bench = (Bench){.request = {"builtin:foliage",
                                 .render = {WIDTH, HEIGHT, samples, .shader = SHADER_UNLIT},
                                 .gpu = {backend, .settings = tw_settings_default()}}};
    tw_error error;
    ck_assert_msg(
        player_open(&bench->player, &bench->request, NULL, &error) &&
            host_open(&bench->host, &bench->request, &error) &&
            pane_configure(&bench->pane, &bench->host, &bench->player, &bench->request, &error),
        "%s", error.message);
    bench->camera = camera_for_frame(&bench->player.fitted, 0, &bench->player.bounds);
    const PaneWatch everything = {&(OverlaySet){0}, .count_tiles = true,
                                  .observed = {true, true, true, .column = 3, .row = 2}};
    ck_assert(pane_play(&bench->pane, &bench->camera, everything, NULL) &&
              pane_take(&bench->pane, &(FrameResult){0}, &bench->frame, NULL) &&
              bitmap_resize(&bench->target, WIDTH, HEIGHT, NULL));
}

static void close_bench(Bench *bench) {
    bitmap_free(&bench->target);
    pane_free(&bench->pane);
    host_close(&bench->host);
    player_close(&bench->player);
}

static bool same_color(Rgba a, Rgba b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

static uint64_t differences(const Bitmap *bitmap, const tw_pixels *picture) {
    const tw_pixels pixels = bitmap_pixels(bitmap);
    return picture_compare(&pixels, picture, 0).pixels;
}

START_TEST(the_observation_agrees_with_the_counters) {
    Bench bench;
    open_bench(&bench, (tw_backend)(_i / 2), _i % 2 ? 4 : 1);
    uint64_t overdraw = 0;
    for (size_t b = 0; b < observation_block_count(&bench.pane.observation); b++) {
        for (int i = 0; i < OBSERVED_BLOCK_PIXELS; i++)
            overdraw += bench.pane.observation.shading[b].shaded[i];
    }
    ck_assert_uint_eq(overdraw, bench.frame.result.counters.value[TW_COUNTER_FRAGMENTS_SHADED]);
    uint32_t by_triangle = 0, by_pixel = 0;
    const Probe *probe = &bench.pane.observation.probe;
    for (ProbeGroup draw = {0}; probe_next_draw(probe, &draw);) {
        for (ProbeGroup triangle = {0}; probe_next_triangle(&draw, &triangle);)
            by_triangle +=
                triangle.fragments[TW_FATE_WRITTEN] + triangle.fragments[TW_FATE_BLENDED];
    }
    for (uint32_t i = 0; i < 256; i++) {
        for (PixelFragment fragment = {0};
             probe_next_fragment(probe, 48 + i % 16, 32 + i / 16, &fragment);)
            by_pixel += fate_is_shaded(fragment.source->event.fate);
    }
    ck_assert_uint_gt(by_pixel, 0);
    ck_assert_uint_eq(by_pixel, by_triangle);
    ck_assert_uint_eq(by_pixel, inspected_tile(&bench.frame, 48, 32)[TW_COUNTER_FRAGMENTS_SHADED]);
    close_bench(&bench);
}
END_TEST

START_TEST(only_an_overlay_changes_the_picture) {
    Bench bench;
    open_bench(&bench, (tw_backend)_i, 1);
    const Theme threaded = {.scale = 1, .context = bench.host.context};
    for (Overlay overlay = 0; overlay < OVERLAY_COUNT; overlay++) {
        OverlaySet set = {0};
        overlays_switch(&set, overlay, true);
        paint_frame(&bench.target, &threaded, &set, paint_range(&set, &bench.frame, 1),
                    &bench.frame);
        const bool changed = differences(&bench.target, &bench.frame.result.pixels);
        /* A first, small frame has one bin and nothing to eliminate. */
        const bool idle = overlay == OVERLAY_ELIMINATED || overlay >= OVERLAY_CACHE_TILES;
        if (idle && overlay_applies(overlay, (tw_backend)_i)) continue;
        ck_assert_msg(changed == overlay_applies(overlay, (tw_backend)_i), "%s",
                      overlay_describe(overlay).name);
    }
    close_bench(&bench);
}
END_TEST

START_TEST(a_tile_has_its_color_in_the_legend) {
    Rgba gray[16][35], painted[16][35];
    memset(gray, 128, sizeof gray);
    tw_tile_counters tiles[2][3] = {0};
    tiles[0][1].value[TW_COUNTER_QUADS_SHADED] = 40;
    tiles[0][2].value[TW_COUNTER_QUADS_SHADED] = 77;
    tiles[1][0].value[TW_COUNTER_QUADS_SHADED] = 150;
    const tw_pixels picture = {gray, sizeof *gray, 35, 16, TW_FORMAT_NONE};
    const InspectedPass frames[] = {{.result = {.pixels = picture, .tiles = tiles[0]}},
                                    {.result = {.pixels = picture, .tiles = tiles[1]}}};
    OverlaySet set = {.colormap = (Colormap)_i};
    ck_assert(overlays_parse(&set, "overdraw,quads_shaded", NULL));
    ck_assert_str_eq(overlay_unit(set.map).text, "quads per tile");
    ck_assert_double_eq(paint_range(&set, frames, 1).high, 80);
    ck_assert_double_eq(paint_range(&set, frames, 2).high, 160);
    set.range_locked = true;
    set.range = (OverlayRange){20, 60};
    const OverlayRange range = paint_range(&set, frames, 2);
    paint_frame(&(Bitmap){painted[0], 35, 16, 35}, &plain_look, &set, range, frames);

    Theme theme = {fonts_open(NULL), 1, NULL};
    Bitmap sheet = {0};
    ck_assert(theme.fonts && bitmap_resize(&sheet, 640, 360, NULL));
    const Rect place = legend_place(&theme, bitmap_rect(&sheet));
    legend_draw(&sheet, &theme, place, &set, range);
    const Rgba *bar = bitmap_row(&sheet, place.y + 18);
    static const uint8_t levels[] = {0, 128, 255};
    int32_t x = 0;
    for (int tile = 0; tile < 3; tile++) {
        const Rgba color = painted[15][16 * tile + 2];
        ck_assert(same_color(color, paint_key_color(colormap_color(set.colormap, levels[tile]))));
        while (x < sheet.width &&
               abs(bar[x].r - color.r) + abs(bar[x].g - color.g) + abs(bar[x].b - color.b) > 3)
            x++;
        ck_assert(rect_contains(place, x, place.y));
    }
    bitmap_free(&sheet);
    fonts_close(theme.fonts);
}
END_TEST

START_TEST(structures_mark_their_tiles) {
    Rgba black[16][48] = {0}, painted[16][48];
    const Bitmap target = {painted[0], 48, 16, 48};
    const tw_tile_counters tiles[3] = {
        {{[TW_COUNTER_BIN] = 1, [TW_COUNTER_TILES_ELIMINATED] = 1}},
        {{[TW_COUNTER_BIN] = 1, [TW_COUNTER_TILES_ELIMINATED] = 1, [TW_COUNTER_TILES_WRITTEN] = 1}},
        {{[TW_COUNTER_BIN] = 2, [TW_COUNTER_TILES_NOT_COMPOSED] = 1}},
    };
    const InspectedPass frame = {
        .result = {.backend = (tw_backend)_i,
                   .pixels = {black, sizeof *black, 48, 16, TW_FORMAT_NONE},
                   .tiles = tiles}};
    OverlaySet set = {0};
    ck_assert(overlays_parse(&set, "bins,cache_tiles,eliminated", NULL));
    paint_frame(&target, &plain_look, &set, (OverlayRange){0}, &frame);
    for (int x = 0; x < 48; x++) {
        const bool hatched = _i == TW_BACKEND_BIFROST && x / 16 != 1;
        const bool border =
            (_i == TW_BACKEND_VEGA || _i == TW_BACKEND_PASCAL) && (x == 31 || x == 32);
        ck_assert((painted[8][x].a > 0) == (hatched || border));
    }
}
END_TEST

START_TEST(the_magnifier_puts_samples_where_vulkan_does) {
    static const float standard[4][2] = {
        {0.375F, 0.125F}, {0.875F, 0.375F}, {0.125F, 0.625F}, {0.625F, 0.875F}};
    float position[2];
    ck_assert(!tw_sample_position(4, 4, position) && !tw_sample_position(3, 0, position));
    ProbeEvent event = {.event = {TW_FATE_WRITTEN, .samples = {1, 0, 1}, .pixels = 1,
                                  .corners = {{-9, -9}, {-9, -8}, {-8, -9}}}};
    const Probe probe = {.samples = 4, .events = &event, .count = 1};
    Rgba black[16] = {0};
    Bitmap glass = {0};
    ck_assert(bitmap_resize(&glass, 256, 256, NULL));
    magnifier_draw(&glass, &plain_look, bitmap_rect(&glass), &probe,
                   &(tw_pixels){black, 16, 4, 4, TW_FORMAT_NONE}, (MagnifierView){.span = 4});
    for (uint32_t s = 0; s < 4; s++) {
        ck_assert(tw_sample_position(4, s, position));
        ck_assert(position[0] == standard[s][0] && position[1] == standard[s][1]);
        const Rgba color =
            bitmap_row(&glass, (int32_t)(position[1] * 64))[(int32_t)(position[0] * 64)];
        ck_assert(same_color(color, fate_color(TW_FATE_WRITTEN)) == (s % 2 == 0));
    }
    bitmap_free(&glass);
}
END_TEST

START_TEST(a_replay_follows_the_stopped_backend) {
    Bench bench;
    open_bench(&bench, (tw_backend)_i, 1);
    const uint64_t shaded = bench.frame.result.counters.value[TW_COUNTER_FRAGMENTS_SHADED];
    paint_frame(&bench.target, &plain_look, &(OverlaySet){0}, (OverlayRange){0}, &bench.frame);
    ck_assert(pane_record_replay(&bench.pane, &bench.camera, (ShownImage){0}, NULL));
    const Replay replay = bench.pane.replay;
    ck_assert_uint_eq(replay.length, shaded);
    const tw_pixels finished = bitmap_pixels(&replay.finished);
    ck_assert_uint_eq(differences(&bench.target, &finished), 0);

    const uint32_t position = replay_step_at(&replay, replay.length / 2)->end;
    PassResult stopped;
    ck_assert(pane_stop_at(&bench.pane, &bench.camera, (ShownImage){0}, position, &stopped, NULL));
    ck_assert_uint_eq(stopped.counters.value[TW_COUNTER_FRAGMENTS_SHADED], position);
    const Bitmap partial = bitmap_of_pixels(&stopped.pixels);
    int wrong = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const Rgba color = bitmap_row(&partial, i / WIDTH)[i % WIDTH];
        if (replay.last[i] <= position) wrong += !same_color(color, replay.finished.pixels[i]);
    }
    ck_assert_int_eq(wrong, 0);
    replay_paint(&bench.target, &replay, position, NULL);
    ck_assert_uint_gt(differences(&bench.target, &finished), 0);
    replay_paint(&bench.target, &replay, replay.length, NULL);
    ck_assert_uint_eq(differences(&bench.target, &finished), 0);

    close_bench(&bench);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_observation_agrees_with_the_counters, 0, 2 * TW_BACKEND_COUNT);
    tcase_add_loop_test(tests, only_an_overlay_changes_the_picture, 0, TW_BACKEND_COUNT);
    tcase_add_loop_test(tests, a_tile_has_its_color_in_the_legend, 0, COLORMAP_COUNT);
    tcase_add_loop_test(tests, structures_mark_their_tiles, 0, TW_BACKEND_COUNT);
    tcase_add_test(tests, the_magnifier_puts_samples_where_vulkan_does);
    tcase_add_loop_test(tests, a_replay_follows_the_stopped_backend, 0, TW_BACKEND_COUNT);
}
