/* The observer gives each covered sample one fate, agrees with the counters and changes nothing. */
#include <stdlib.h>

#include "tests/core/harness.h"

enum { WIDTH = 70, HEIGHT = 45, DRAWS = 8, TRIANGLES_A_DRAW = 8 };

typedef struct Tally {
    const Rig *rig;
    uint64_t triangles[HEIGHT][WIDTH][16]; /* a bit for each that met a fate at the sample */
    _Atomic uint64_t repeats, events[TW_FATE_COUNT], quads[TW_FATE_COUNT], fragments[TW_FATE_COUNT];
} Tally;

static void tally_event(void *user, const tw_fragment_event *event) {
    Tally *tally = user;
    const uint64_t triangle =
        UINT64_C(1) << ((event->draw - tally->rig->draws) * TRIANGLES_A_DRAW + event->triangle);
    for (uint32_t i = 0; i < 16 * 16; i++) {
        uint32_t s = i / 16, bit = i % 16;
        if (!(event->samples[s] >> bit & 1)) continue;
        Place place = event_pixel(event, bit);
        EXPECT(place.x < WIDTH && place.y < HEIGHT, "pixel %u,%u is off the screen", place.x,
               place.y);
        uint64_t *seen = &tally->triangles[place.y][place.x][s];
        if (*seen & triangle) tally->repeats++;
        *seen |= triangle;
    }
    const bool per_sample = event->draw->pipeline->sample_shading;
    for (uint32_t s = 0; s < (per_sample ? 16 : 1); s++) {
        uint32_t pixels = per_sample ? event->samples[s] : event->pixels;
        tally->fragments[event->fate] += (uint32_t)__builtin_popcount(pixels);
        for (int q = 0; q < 4; q++) tally->quads[event->fate] += (pixels >> 4 * q & 15) != 0;
    }
    tally->events[event->fate]++;
}

static Tally *run_observed(Rig *rig, uint32_t (*wanted)(void *, const tw_draw *, const tw_rect *)) {
    Tally *tally = calloc(1, sizeof *tally);
    ck_assert_ptr_nonnull(tally);
    tally->rig = rig;
    rig->pass.observer =
        (tw_observer){.fragments = tally_event, .user = tally, .wanted_fates = wanted};
    rig_run(rig);
    return tally;
}

/* With `plain`, the same triangles meet no test and hide nothing. */
static Rig *create_scene(RigDesc desc, uint64_t seed, bool plain) {
    desc.width = WIDTH;
    desc.height = HEIGHT;
    Rig *rig = rig_create(desc);
    TestRandom random = {seed};
    for (uint32_t draw = 0; draw < DRAWS; draw++) {
        tw_pipeline pipeline = color_pipeline();
        uint32_t kind = random_below(&random, 7);
        if (plain) pipeline.depth_test = TW_COMPARE_ALWAYS;
        if (plain || kind == 0) pipeline.blend = TW_BLEND_OVER;
        if (!plain && kind == 1) pipeline.alpha_mode = TW_ALPHA_TEST;
        if (!plain && kind == 2) pipeline.alpha_mode = TW_ALPHA_TO_COVERAGE;
        pipeline.sample_shading = random_below(&random, 4) == 0 && seed % 2;
        rig_random_triangles(rig, pipeline, TRIANGLES_A_DRAW, 60, &random);
    }
    return rig;
}

static void compare_with_counters(const Rig *rig, const Tally *tally, bool one_sample) {
    ck_assert_uint_eq(tally->fragments[TW_FATE_WRITTEN] + tally->fragments[TW_FATE_BLENDED],
                      RIG_COUNTER(rig, FRAGMENTS_SHADED));
    ck_assert_uint_eq(tally->quads[TW_FATE_WRITTEN] + tally->quads[TW_FATE_BLENDED],
                      RIG_COUNTER(rig, QUADS_SHADED));
    ck_assert_uint_le(tally->events[TW_FATE_HIERARCHICAL_Z], RIG_COUNTER(rig, BLOCKS_REJECTED));
    ck_assert_uint_ge(tally->quads[TW_FATE_EARLY_Z], RIG_COUNTER(rig, QUADS_EARLY_Z_KILLED));
    if (!one_sample) return; /* otherwise a pixel's samples can meet different fates */
    ck_assert_uint_eq(tally->quads[TW_FATE_FORWARD_KILLED], RIG_COUNTER(rig, QUADS_FORWARD_KILLED));
    ck_assert_uint_eq(tally->fragments[TW_FATE_DEFERRED_AWAY],
                      RIG_COUNTER(rig, FRAGMENTS_DEFERRED_AWAY));
}

START_TEST(each_covered_sample_meets_one_fate) {
    static const uint32_t fates_only_on[TW_FATE_COUNT] = {[TW_FATE_HIERARCHICAL_Z] =
                                                              TW_ON_VEGA | TW_ON_SORT_LAST,
                                                          [TW_FATE_FORWARD_KILLED] = TW_ON_BIFROST,
                                                          [TW_FATE_DEFERRED_AWAY] = TW_ON_VEGA};
    static const uint32_t sample_counts[] = {1, 4, 1, 8, 16};
    uint32_t fates_met = 0;
    for (uint32_t seed = 0; seed < 20; seed++) {
        const uint32_t samples = sample_counts[seed % 5];
        Rig *plain = create_scene((RigDesc){TW_BACKEND_IMMEDIATE, .samples = samples}, seed, true);
        Rig *rig = create_scene(
            (RigDesc){TESTED_BACKEND, .threads = 1 + seed % 3, .samples = samples}, seed, false);
        rig_set(rig, TW_SETTING_TRANSACTION_ELIMINATION, "off");
        rig_run(rig);
        const tw_counters unobserved = rig->counters;
        const uint64_t hash = rig_hash(rig);
        Tally *covered = run_observed(plain, NULL), *tally = run_observed(rig, NULL);
        ck_assert_uint_eq(rig_hash(rig), hash);
        assert_same_counters(&rig->counters, &unobserved, "observed");
        ck_assert_uint_eq(tally->repeats, 0);
        ck_assert(memcmp(tally->triangles, covered->triangles, sizeof tally->triangles) == 0);
        compare_with_counters(rig, tally, samples == 1);
        for (int fate = 0; fate < TW_FATE_COUNT; fate++)
            fates_met |= (uint32_t)(tally->events[fate] > 0) << fate;
        free(covered);
        free(tally);
        rig_destroy(plain);
        rig_destroy(rig);
    }
    for (int fate = 0; fate < TW_FATE_COUNT; fate++) {
        bool expected = !fates_only_on[fate] || fates_only_on[fate] >> _i & 1;
        ck_assert_msg((fates_met >> fate & 1) == expected, "fate %d", fate);
    }
}
END_TEST

/* Wants every fate of one draw in the top left tile, and otherwise only what is shaded. */
static uint32_t want_one_draw(void *user, const tw_draw *draw, const tw_rect *area) {
    const Tally *tally = user;
    const bool chosen = (!draw || draw == &tally->rig->draws[DRAWS - 1]) && !area->x && !area->y;
    return chosen ? TW_FATES_ALL : TW_FATES_SHADED;
}

START_TEST(wanted_fates_all_come_and_others_are_spared) {
    const uint64_t last_draw = UINT64_MAX << (DRAWS - 1) * TRIANGLES_A_DRAW;
    uint64_t spared = 0;
    for (uint32_t seed = 0; seed < 8; seed++) {
        Rig *rig = create_scene(
            (RigDesc){TESTED_BACKEND, .threads = 2, .samples = seed % 2 ? 4 : 1}, seed, false);
        rig_set(rig, TW_SETTING_TRANSACTION_ELIMINATION, "off");
        Tally *all = run_observed(rig, NULL);
        const tw_counters counters = rig->counters;
        Tally *some = run_observed(rig, want_one_draw);
        assert_same_counters(&rig->counters, &counters, "with wanted fates");
        ck_assert_uint_eq(some->fragments[TW_FATE_WRITTEN], all->fragments[TW_FATE_WRITTEN]);
        ck_assert_uint_eq(some->fragments[TW_FATE_BLENDED], all->fragments[TW_FATE_BLENDED]);
        uint64_t missed = 0;
        for (uint32_t i = 0; i < 16 * 16 * 4; i++) {
            const uint32_t y = i / 64, x = i / 4 % 16, s = i % 4;
            missed |= (all->triangles[y][x][s] ^ some->triangles[y][x][s]) & last_draw;
        }
        ck_assert_uint_eq(missed, 0);
        spared += all->events[TW_FATE_EARLY_Z] - some->events[TW_FATE_EARLY_Z];
        free(all);
        free(some);
        rig_destroy(rig);
    }
    ck_assert_uint_gt(spared, 0);
}
END_TEST

void add_tests(TCase *tests) {
    add_backend_test(tests, each_covered_sample_meets_one_fate);
    add_backend_test(tests, wanted_fates_all_come_and_others_are_spared);
}
