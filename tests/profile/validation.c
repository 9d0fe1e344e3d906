/* Figures, and the published results that follow from arithmetic. */
#include "app/profile/validation.h"

#include <math.h>
#include <string.h>

#include "tests/support.h"

static const Claim *claim_named(const char *id) {
    uint32_t i = 0;
    while (i + 1 < claim_count && strcmp(claims[i].id, id) != 0) i++;
    ck_assert_str_eq(claims[i].id, id);
    return &claims[i];
}

static Trial try_claim(const char *id) {
    Session session = {0};
    Trial trial;
    tw_error error = {0};
    ck_assert_msg(validation_try(&session, claim_named(id), &trial, &error), "%s", error.message);
    session_close(&session);
    return trial;
}

static FrameFigures measure(Session *session, const char *line) {
    FrameFigures measured;
    tw_error error = {0};
    ck_assert_msg(validation_measure(session, &measured, &error, "%s", line), "%s", error.message);
    return measured;
}

START_TEST(a_pls_frame_writes_each_pixel_once) {
    const Trial trial = try_claim("1a");
    ck_assert_double_eq(trial.values[0], 1920 * 1080 * 4);
    ck_assert(trial.agrees);
}
END_TEST

START_TEST(the_published_g_buffer_costs_nine_times_that) {
    ck_assert_double_eq(try_claim("1b").values[0], 9 * 1920 * 1080 * 4);
    ck_assert_double_eq_tol(try_claim("2a").ours, 2 * 16 * 1920 * 1080 * 60e-9, 1e-9);
}
END_TEST

START_TEST(through_memory_it_costs_several_times_that) {
    /* The picture, and two round trips of the G-buffer and depth. */
    ck_assert_double_eq(try_claim("1c").values[0], 1920 * 1080 * (4 + 2 * 2 * (16 + 4)));
}
END_TEST

START_TEST(samples_resolved_on_the_tile_cost_next_to_nothing) {
#define CARDS "builtin:layers:2 --size 320x192 --gpu mali-g71 --set compression=off"
    Session session = {0};
    const FrameFigures one = measure(&session, CARDS), four = measure(&session, CARDS " --msaa 4");
    ck_assert_double_eq(figures_get(&four, "framebuffer_bytes"), 320 * 192 * 4);
    ck_assert_double_eq_tol(figures_get(&four, "dram_bytes") / figures_get(&one, "dram_bytes"), 1,
                            0.03);
    session_close(&session);
}
END_TEST

START_TEST(a_load_or_a_store_costs_one_image) {
    const Trial trial = try_claim(_i ? "6a" : "6b");
    /* Memory moves whole lines, so the 2220 columns round up to a multiple of at most 16. */
    ck_assert_double_ge(trial.values[0], 2220 * 1080 * 4);
    ck_assert_double_le(trial.values[0], 2224 * 1088 * 4);
    ck_assert_double_eq(trial.values[1], 0);
}
END_TEST

START_TEST(deferred_shading_halves_two_layers) {
    ck_assert_double_eq(try_claim("16").ours, 2);
}
END_TEST

START_TEST(passes_add_up_to_the_frame) {
    Session session = {0};
    const FrameFigures measured =
        measure(&session, "builtin:ui --size 160x96 --gpu mali-g71 --frames 2");
    const FrameResult *frame = &session.frame;
    ck_assert_uint_eq(frame->pass_count, session.player.scene.layer_count + 1);
    ck_assert_str_eq(frame->passes[frame->pass_count - 1].label, "composition");
    uint64_t quads = 0, bytes = 0;
    double milliseconds = 0;
    for (uint32_t i = 0; i < frame->pass_count; i++) {
        const PassResult *pass = &frame->passes[i];
        quads += pass->counters.value[TW_COUNTER_QUADS_SHADED];
        for (int k = 0; k < TW_STREAM_COUNT; k++) {
            bytes += pass->traffic.streams[k].read + pass->traffic.streams[k].written;
        }
        ck_assert_double_gt(pass_bound_of(&session.request.gpu, frame, i).time.bound.seconds, 0);
        milliseconds += pass_bound_of(&session.request.gpu, frame, i).time.bound.seconds * 1e3;
    }
    const uint64_t *counted = frame->whole.counters.value;
    ck_assert_uint_eq(quads, counted[TW_COUNTER_QUADS_SHADED]);
    ck_assert_uint_eq(bytes, counted[TW_COUNTER_DRAM_BYTES]);
    ck_assert_double_eq(figures_get(&measured, "dram_bytes"), (double)bytes);
    ck_assert_double_eq_tol(figures_get(&measured, "least_ms"), milliseconds, 1e-12);
    ck_assert_double_eq_tol(figures_get(&measured, "least_ms_dram"),
                            (double)bytes / figures_get(&measured, "peak_gb_per_second") * 1e-6,
                            1e-12);
    session_close(&session);
}
END_TEST

START_TEST(a_setting_that_is_a_rate_reaches_the_bound) {
#define STACK "builtin:trianglebin:2 --size 64x64 --gpu gtx1080 --set raster-engines="
    Session session = {0};
    const FrameFigures one = measure(&session, STACK "1"), four = measure(&session, STACK "4");
    ck_assert_double_eq_tol(
        figures_get(&one, "least_ms_raster") / figures_get(&four, "least_ms_raster"), 4, 1e-9);
    session_close(&session);
}
END_TEST

START_TEST(verdicts_follow_the_kind_of_match) {
    static const struct {
        const char *id;
        double ours;
        bool agrees;
    } cases[] = {
        {"2a", 3.81, true}, {"2a", 3.79, false}, {"2a", NAN, false}, {"4", 7.9, true},
        {"4", 8.1, false},  {"9", -1, true},     {"9", 0, false},    {"9", NAN, false},
        {"11b", 1.4, true}, {"11b", 1.6, false},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ck_assert(validation_agrees(claim_named(cases[i].id), cases[i].ours) == cases[i].agrees);
    }
}
END_TEST

START_TEST(every_claim_names_real_figures) {
    FrameFigures measured;
    figures_of_frame(&measured, &(GpuOptions){0}, &(FrameResult){0});
    ck_assert_uint_le(measured.count, FRAME_MOST_FIGURES);
    for (uint32_t i = 0; i < measured.count; i++) {
        ck_assert_ptr_eq(figures_find(&measured, measured.figures[i].name), &measured.figures[i]);
    }
    ck_assert(isnan(figures_get(&measured, "dram_bytes")));
    for (const Claim *claim = claims; claim < claims + claim_count; claim++) {
        ck_assert(claim->formula ? claim->runs[0].figure : claim->note);
        for (int i = 0; i < 2 && claim->runs[i].figure; i++) {
            ck_assert_ptr_nonnull(figures_find(&measured, claim->runs[i].figure));
        }
    }
}
END_TEST

START_TEST(figures_do_not_depend_on_earlier_runs) {
    static const char *const lines[] = {
        "builtin:game --size 96x64 --gpu mali-g71",
        "builtin:game --size 96x64 --gpu mali-g71",
        "builtin:game --size 64x64 --gpu rx9070 --frames 2 --fps 2",
        "builtin:game --size 96x64 --gpu gtx1080 --time 3",
        "builtin:game --size 96x64 --gpu gtx1080",
        "builtin:chart --size 96x64 --gpu vega64",
    };
    Session shared = {0};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        Session fresh = {0};
        const FrameFigures a = measure(&shared, lines[i]), b = measure(&fresh, lines[i]);
        for (uint32_t k = 0; k < a.count; k++) {
            const double x = a.figures[k].value, y = b.figures[k].value;
            ck_assert_msg(x == y || (isnan(x) && isnan(y)), "%s: %s", lines[i], a.figures[k].name);
        }
        session_close(&fresh);
    }
    session_close(&shared);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_pls_frame_writes_each_pixel_once);
    tcase_add_test(tests, the_published_g_buffer_costs_nine_times_that);
    tcase_add_test(tests, passes_add_up_to_the_frame);
    tcase_add_test(tests, a_setting_that_is_a_rate_reaches_the_bound);
    tcase_add_test(tests, through_memory_it_costs_several_times_that);
    tcase_add_test(tests, samples_resolved_on_the_tile_cost_next_to_nothing);
    tcase_add_loop_test(tests, a_load_or_a_store_costs_one_image, 0, 2);
    tcase_add_test(tests, deferred_shading_halves_two_layers);
    tcase_add_test(tests, verdicts_follow_the_kind_of_match);
    tcase_add_test(tests, every_claim_names_real_figures);
    tcase_add_test(tests, figures_do_not_depend_on_earlier_runs);
}
