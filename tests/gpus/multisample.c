/* Sample positions, centroid, alpha to coverage, supersampling and resolves. */
#include "tests/gpus/probes.h"

/* Vulkan's standard positions, in sixteenths from a pixel's center. */
static const struct {
    uint32_t count;
    int offsets[16][2];
} PATTERNS[] = {
    {1, {{0, 0}}},
    {4, {{-2, -6}, {6, -2}, {-6, 2}, {2, 6}}},
    {8, {{1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7}}},
    {16,
     {{1, 1},
      {-1, -3},
      {-3, 2},
      {4, -1},
      {-5, -2},
      {2, 5},
      {5, 3},
      {3, -5},
      {-2, 6},
      {0, -7},
      {-4, -6},
      {-6, 4},
      {-8, 0},
      {7, -4},
      {6, 7},
      {-7, -8}}},
};

static Rig *small_rig(int backend, uint32_t samples, tw_format format) {
    return rig_create((RigDesc){.backend = (tw_backend)backend,
                                .width = 16,
                                .height = 16,
                                .samples = samples,
                                .format = format});
}

static float share_at(const Rig *rig, int x, int y) {
    return x < 0 || y < 0 ? 0 : texture_float(rig->target, (uint32_t)x, (uint32_t)y);
}

/* Pixel (x, y) is covered up to x and y sixteenths, so differences between pixels find each sample.
 */
START_TEST(edges_reveal_the_sample_positions) {
    for (int p = 0; p < COUNT_OF(PATTERNS); p++) {
        Rig *rig = small_rig(_i, PATTERNS[p].count, TW_FORMAT_R32F);
        for (int y = 0; y < 16; y++) {
            for (int x = 0; x < 16; x++)
                rig_rectangle(rig, color_pipeline(),
                              (Area){x, y, x + (x + 0.5) / 16, y + (y + 0.5) / 16}, 0.5, RED);
        }
        rig_run(rig);
        ck_assert_float_eq(share_at(rig, 15, 15), 1);
        for (uint32_t s = 0; s < PATTERNS[p].count; s++) {
            int x = 8 + PATTERNS[p].offsets[s][0], y = 8 + PATTERNS[p].offsets[s][1];
            ck_assert_float_eq(share_at(rig, x, y) - share_at(rig, x - 1, y) -
                                   share_at(rig, x, y - 1) + share_at(rig, x - 1, y - 1),
                               1 / (float)PATTERNS[p].count);
        }
        rig_destroy(rig);
    }
}
END_TEST

START_TEST(centroids_keep_an_atlas_from_bleeding) {
    Rig *rig = rig_create((RigDesc){.backend = (tw_backend)_i, .samples = 4});
    tw_texture *atlas =
        rig_texture(rig, (tw_texture_desc){.width = 2,
                                           .height = 1,
                                           .levels = {(uint32_t[]){RED_PIXEL, GREEN_PIXEL}},
                                           .level_count = 1});
    const Corner a = {13, 3, 0.5, WHITE, 0, 0, 1}, b = {4, 51, 0.5, WHITE, 0, 1, 1};
    const Corner c = {49, 60, 0.5, WHITE, 0.5F, 1, 1}, d = {58, 12, 0.5, WHITE, 0.5F, 0, 1};
    rig_bind(rig, rig_triangles(rig, texture_pipeline(), (Corner[]){a, b, c, a, c, d}, 6), atlas,
             (tw_sampler){.magnify = TW_FILTER_NEAREST, .minify = TW_FILTER_NEAREST});
    for (int centroid = 0; centroid < 2; centroid++) {
        rig->pipelines[0].centroid = centroid;
        rig_run(rig);
        uint32_t green = 0;
        for (uint32_t i = 0; i < 4096; i++)
            green |= rig_pixel(rig, i % 64, i / 64) & RGBA(0, 255, 0, 0);
        ck_assert_int_eq(green == 0, centroid);
    }
    rig_destroy(rig);
}
END_TEST

START_TEST(alpha_becomes_coverage) {
    for (int p = 1; p < COUNT_OF(PATTERNS); p++) {
        const uint32_t samples = PATTERNS[p].count;
        Rig *rig = small_rig(_i, samples, TW_FORMAT_R32F);
        rig->pass.colors[0].resolve = TW_RESOLVE_AVERAGE;
        tw_pipeline pipeline = color_pipeline();
        pipeline.alpha_mode = TW_ALPHA_TO_COVERAGE;
        for (uint32_t kept = 0; kept <= samples; kept++) {
            rig_clear(rig);
            add_cover(rig, pipeline, 0.25, (Color){1, 0, 0, (float)kept / (float)samples});
            add_cover(rig, color_pipeline(), 0.5, (Color){-1, 0, 0, 1});
            rig_run(rig);
            ck_assert_float_eq(share_at(rig, 5, 9), 2 * (float)kept / (float)samples - 1);
        }
        rig_destroy(rig);
    }
}
END_TEST

static void square_offset(const tw_fragment_batch *batch) {
    TW_EACH_LANE (i, batch) batch->out[0][0][i] = (batch->x[i] - 0.5F) * (batch->x[i] - 0.5F) * 256;
}

START_TEST(supersampling_shades_at_every_sample) {
    for (int p = 0; p < COUNT_OF(PATTERNS); p++) {
        const uint32_t samples = PATTERNS[p].count;
        Rig *rig = small_rig(_i, samples, TW_FORMAT_R32F);
        tw_pipeline pipeline = color_pipeline();
        pipeline.shader.fragment = square_offset;
        add_cover(rig, pipeline, 0.5, RED);
        rig_run(rig);
        assert_counter(rig, FRAGMENTS_SHADED, 256);
        ck_assert_float_eq(share_at(rig, 0, 0), 0);
        rig->pipelines[0].sample_shading = true;
        rig_run(rig);
        assert_counter(rig, FRAGMENTS_SHADED, 256 * samples);
        assert_counter(rig, QUADS_SHADED, 64 * samples);
        assert_counter(rig, PIXELS_COVERED, 256);
        int sum = 0;
        for (uint32_t s = 0; s < samples; s++)
            sum += PATTERNS[p].offsets[s][0] * PATTERNS[p].offsets[s][0];
        ck_assert_float_eq(share_at(rig, 0, 0), (float)sum / (float)samples);
        rig_destroy(rig);
    }
}
END_TEST

START_TEST(a_half_covered_pixel_resolves_three_ways) {
    static const uint32_t expected[] = {[TW_RESOLVE_STRAIGHT_ALPHA] = RGBA(255, 255, 255, 128),
                                        [TW_RESOLVE_AVERAGE] = RGBA(188, 188, 188, 128),
                                        [TW_RESOLVE_FIRST_SAMPLE] = WHITE_PIXEL};
    Rig *rig = small_rig(_i, 4, TW_FORMAT_RGBA8_SRGB);
    rig_rectangle(rig, color_pipeline(), (Area){0, 0, 4.5, 16}, 0.5, WHITE);
    for (tw_resolve mode = 0; mode <= TW_RESOLVE_FIRST_SAMPLE; mode++) {
        rig->pass.colors[0].resolve = mode;
        rig_run(rig);
        ck_assert_uint_eq(rig_pixel(rig, 4, 7), expected[mode]);
    }
    rig_destroy(rig);
}
END_TEST

void add_tests(TCase *tests) {
    add_backend_test(tests, edges_reveal_the_sample_positions);
    add_backend_test(tests, centroids_keep_an_atlas_from_bleeding);
    add_backend_test(tests, alpha_becomes_coverage);
    add_backend_test(tests, supersampling_shades_at_every_sample);
    add_backend_test(tests, a_half_covered_pixel_resolves_three_ways);
}
