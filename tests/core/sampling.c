/* Texture lookups against Vulkan's equations in doubles, and generated mipmaps. */
#include <math.h>

#include "tests/core/harness.h"

enum { SIDE = 16, LANES = SIDE * SIDE };

/* The shader ignores its varyings: each pixel looks up its own coordinates, and keeps the floats.
 */
typedef struct Probe {
    float u[LANES], v[LANES];
    float step_u[LANES], step_v[LANES]; /* across the quad, given at its first pixel */
    float (*results)[4];
} Probe;

static uint32_t pixel_of(const tw_fragment_batch *batch, uint32_t lane) {
    return (uint32_t)batch->y[lane] * SIDE + (uint32_t)batch->x[lane];
}

static void probe_fragment(const tw_fragment_batch *batch) {
    const Probe *probe = batch->uniforms;
    tw_lanes at[4];
    for (uint32_t i = 0; i < batch->lanes; i++) {
        uint32_t first = pixel_of(batch, i & ~3U);
        at[0][i] = probe->u[pixel_of(batch, i)];
        at[1][i] = probe->v[pixel_of(batch, i)];
        at[2][i] = i & 1 ? probe->step_u[first] : 0;
        at[3][i] = i & 2 ? probe->step_v[first] : 0;
    }
    batch->sample(batch, &(tw_coordinates){at[0], at[1], .level_u = at[2], .level_v = at[3]},
                  &(tw_lookup){0, TW_RGBA, batch->out[0]}, 1);
    for (uint32_t i = 0; i < batch->count * 4; i++)
        probe->results[pixel_of(batch, i / 4)][i % 4] = batch->out[0][i % 4][i / 4];
}

static void run_probe(Rig *rig, const tw_texture *texture, tw_sampler sampler, const Probe *probe) {
    tw_pipeline pipeline = color_pipeline();
    pipeline.shader.fragment = probe_fragment;
    rig_clear(rig);
    const Corner corners[] = {{.z = 0.5}, {.y = 2 * SIDE, .z = 0.5}, {.x = 2 * SIDE, .z = 0.5}};
    tw_draw *draw = rig_triangles(rig, pipeline, corners, 3);
    draw->uniforms = probe;
    rig_bind(rig, draw, texture, sampler);
    rig_run(rig);
}

static double decode_channel(uint32_t texel, int channel, bool srgb) {
    double value = (texel >> 8 * channel & 255) / 255.0;
    if (!srgb || channel == 3) return value;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static uint32_t wrap_texel(tw_wrap mode, double texel, double size) {
    if (mode == TW_WRAP_CLAMP) return (uint32_t)fmax(0, fmin(texel, size - 1));
    double period = mode == TW_WRAP_MIRROR ? 2 * size : size;
    texel -= floor(texel / period) * period;
    return (uint32_t)(texel < size ? texel : period - 1 - texel);
}

typedef struct Lookup {
    const tw_texture *texture;
    tw_format format;
    tw_sampler sampler;
    double u, v;
    int channel;
} Lookup;

static double texel_at(const Lookup *lookup, tw_pixels level, double x, double y) {
    const char *row = (const char *)level.data +
                      wrap_texel(lookup->sampler.wrap_v, y, level.height) * level.row_bytes;
    uint32_t texel = ((const uint32_t *)row)[wrap_texel(lookup->sampler.wrap_u, x, level.width)];
    if (lookup->format == TW_FORMAT_RGB10_A2)
        return (texel >> 10 * lookup->channel & 1023) / (lookup->channel < 3 ? 1023.0 : 3);
    return decode_channel(texel, lookup->channel, lookup->format == TW_FORMAT_RGBA8_SRGB);
}

static double filter_level(const Lookup *lookup, double level, tw_filter filter) {
    tw_pixels pixels = tw_texture_pixels(lookup->texture, (uint32_t)level);
    double x = lookup->u * pixels.width, y = lookup->v * pixels.height, sum = 0;
    if (filter == TW_FILTER_NEAREST) return texel_at(lookup, pixels, floor(x), floor(y));
    for (int down = 0; down < 2; down++) {
        for (int across = 0; across < 2; across++) {
            double column = floor(x - 0.5) + across, row = floor(y - 0.5) + down;
            sum += texel_at(lookup, pixels, column, row) * (1 - fabs(column + 0.5 - x)) *
                   (1 - fabs(row + 0.5 - y));
        }
    }
    return sum;
}

static double reference(const Lookup *lookup, double detail) {
    const tw_sampler *sampler = &lookup->sampler;
    tw_filter filter = detail > 0 ? sampler->minify : sampler->magnify;
    double last = sampler->mip == TW_MIP_NONE ? 0 : tw_texture_level_count(lookup->texture) - 1;
    detail = fmax(0, fmin(detail, last));
    if (sampler->mip != TW_MIP_LINEAR) return filter_level(lookup, ceil(detail - 0.5), filter);
    double share = detail - floor(detail);
    return filter_level(lookup, floor(detail), filter) * (1 - share) +
           filter_level(lookup, ceil(detail), filter) * share;
}

static tw_texture *noise_texture(Rig *rig, tw_texture_desc desc, TestRandom *random) {
    uint32_t texels[TW_MAX_LEVELS][LANES];
    for (; (desc.width | desc.height) >> desc.level_count; desc.level_count++) {
        desc.levels[desc.level_count] = texels[desc.level_count];
        for (int i = 0; i < LANES; i++) texels[desc.level_count][i] = random_bits(random);
    }
    return rig_texture(rig, desc);
}

/* Levels of detail are whole or halfway, where the sampler's rough logarithm is exact; between
   those it is tested apart. Coordinates are odd 1024ths, which lie on no texel's edge. */
static void check_sampler(Rig *rig, Lookup lookup, TestRandom *random) {
    const tw_pixels base = tw_texture_pixels(lookup.texture, 0);
    float results[LANES][4];
    double details[LANES];
    Probe probe = {.results = results};
    for (int i = 0; i < LANES; i++) {
        probe.u[i] = ((float)random_below(random, 3072) * 2 - 3071) / 1024;
        probe.v[i] = ((float)random_below(random, 3072) * 2 - 3071) / 1024;
        details[i] = (double)random_below(random, 7) - 1;
        if (details[i] == 0 || (lookup.sampler.mip == TW_MIP_LINEAR && random_below(random, 2)))
            details[i] += lookup.sampler.mip == TW_MIP_LINEAR ? 0.5 : -0.5;
        bool across = random_below(random, 2);
        probe.step_u[i] = (float)(exp2(details[i]) / base.width * (across ? 1 : 0.3));
        probe.step_v[i] = (float)(exp2(details[i]) / base.height * (across ? 0.3 : -1));
    }
    run_probe(rig, lookup.texture, lookup.sampler, &probe);
    const tw_sampler *sampler = &lookup.sampler;
    const double slack = lookup.format == TW_FORMAT_RGBA8_SRGB ? 1.5e-3 : 3e-4;
    for (int i = 0; i < LANES * 4; i++) {
        lookup.u = probe.u[i / 4];
        lookup.v = probe.v[i / 4];
        lookup.channel = i % 4;
        double expected = reference(&lookup, details[i / 4 & ~(SIDE + 1)]);
        EXPECT(fabs(results[i / 4][i % 4] - expected) <= slack,
               "%ux%u, wraps %d %d, filters %d %d %d, at %g,%g: %g, not %g", base.width,
               base.height, sampler->wrap_u, sampler->wrap_v, sampler->magnify, sampler->minify,
               sampler->mip, lookup.u, lookup.v, results[i / 4][i % 4], expected);
    }
}

START_TEST(every_sampler_matches_the_reference) {
    static const uint32_t sizes[][2] = {{16, 16}, {5, 3}, {1, 1}, {1, 13}, {31, 2}};
    TestRandom random = {(uint64_t)_i};
    EACH_ISA(isa) {
        Rig *rig = rig_create((RigDesc){.isa = isa, .width = SIDE, .height = SIDE});
        for (uint32_t mode = 0; mode < 3 * 3 * 2 * 2 * 3; mode++) {
            const uint32_t *size = sizes[random_below(&random, 5)];
            Lookup lookup = {.format = (tw_format)_i,
                             .sampler = {.wrap_u = mode % 3,
                                         .wrap_v = mode / 3 % 3,
                                         .magnify = mode / 9 % 2,
                                         .minify = mode / 18 % 2,
                                         .mip = mode / 36}};
            lookup.texture = noise_texture(
                rig, (tw_texture_desc){size[0], size[1], .format = (tw_format)_i}, &random);
            check_sampler(rig, lookup, &random);
        }
        rig_destroy(rig);
    }
}
END_TEST

/* Blocks that are not minified are read through windows, and others are gathered. */
START_TEST(a_stretched_texture_matches_the_reference) {
    enum { TEXELS = 32 };
    TestRandom random = {(uint64_t)_i};
    uint32_t texels[TEXELS * TEXELS];
    for (int i = 0; i < TEXELS * TEXELS; i++) texels[i] = random_bits(&random);
    EACH_ISA(isa) {
        Rig *rig = rig_create((RigDesc){.isa = isa, .width = SIDE, .height = SIDE});
        const tw_texture *texture =
            rig_texture(rig, (tw_texture_desc){TEXELS, TEXELS, (tw_format)_i, .levels = {texels},
                                               .level_count = 1});
        for (uint32_t round = 0; round < 300; round++) {
            Lookup lookup = {texture, (tw_format)_i,
                             .sampler = {.wrap_u = round % 3,
                                         .wrap_v = round % 3,
                                         .magnify = round % 2,
                                         .minify = round % 2}};
            float results[LANES][4];
            Probe probe = {.results = results};
            /* In 1024ths, an odd start and even steps keep every place off the texels' edges. */
            int32_t rows[2][3];
            for (int k = 0; k < 6; k++)
                rows[k / 3][k % 3] =
                    k % 3 == 2
                        ? 2 * (int32_t)random_below(&random, 512) + 1
                        : 2 * ((int32_t)random_below(&random, k % 4 ? 13 : 49) - (k % 4 ? 6 : 24));
            for (int i = 0; i < LANES; i++) {
                const int32_t x = i % SIDE, y = i / SIDE;
                probe.u[i] = (float)(rows[0][0] * x + rows[0][1] * y + rows[0][2]) / 1024;
                probe.v[i] = (float)(rows[1][0] * x + rows[1][1] * y + rows[1][2]) / 1024;
            }
            run_probe(rig, texture, lookup.sampler, &probe);
            for (int i = 0; i < LANES * 4; i++) {
                lookup.u = probe.u[i / 4];
                lookup.v = probe.v[i / 4];
                lookup.channel = i % 4;
                EXPECT(fabs(results[i / 4][i % 4] - reference(&lookup, 0)) <=
                           (_i == TW_FORMAT_RGBA8_SRGB ? 1.5e-3 : 3e-4),
                       "round %u, pixel %d", round, i / 4);
            }
        }
        rig_destroy(rig);
    }
}
END_TEST

START_TEST(the_level_of_detail_is_within_a_twentieth) {
    Rig *rig = rig_create((RigDesc){.width = SIDE, .height = SIDE});
    float levels[5][LANES], results[LANES][4];
    tw_texture_desc desc = {SIDE, SIDE, .format = TW_FORMAT_R32F, .level_count = 5};
    Probe probe = {.results = results};
    for (int i = 0; i < 5 * LANES; i++) levels[i % 5][i / 5] = (float)(i % 5);
    for (int level = 0; level < 5; level++) desc.levels[level] = levels[level];
    for (int i = 0; i < LANES; i++) probe.step_u[i] = (float)(exp2(4.0 * i / LANES) / SIDE);
    run_probe(rig, rig_texture(rig, desc), (tw_sampler){0}, &probe);
    for (int i = 0; i < LANES; i++)
        ck_assert_double_eq_tol(results[i][0], 4.0 * (i & ~(SIDE + 1)) / LANES, 0.05);
    rig_destroy(rig);
}
END_TEST

START_TEST(wild_coordinates_stay_inside_the_texture) {
    static const float wild[] = {NAN, INFINITY, -INFINITY, 3e38F, -3e38F, -1e-30F, 1, 0x1p31F};
    uint32_t texels[5 * 3];
    float results[LANES][4];
    Probe probe = {.results = results};
    for (int i = 0; i < 5 * 3; i++) texels[i] = RGBA(255, 255, 255, 255);
    for (int i = 0; i < LANES; i++) {
        probe.u[i] = probe.step_v[i * 2 % LANES] = wild[i % 8];
        probe.v[i] = probe.step_u[i] = wild[i / 8 % 8];
    }
    EACH_ISA(isa) {
        Rig *rig = rig_create((RigDesc){.isa = isa, .width = SIDE, .height = SIDE});
        tw_texture *texture =
            rig_texture(rig, (tw_texture_desc){5, 3, .levels = {texels}, .level_count = 1,
                                               .generate_mipmaps = true});
        for (uint32_t mode = 0; mode < 6; mode++) {
            tw_sampler sampler = {
                .wrap_u = mode % 3, .wrap_v = mode % 3, .magnify = mode / 3, .minify = mode / 3};
            run_probe(rig, texture, sampler, &probe);
            for (int i = 0; i < LANES * 4; i++)
                EXPECT(results[i / 4][i % 4] == 1, "mode %u, lane %d", mode, i / 4);
        }
        rig_destroy(rig);
    }
}
END_TEST

/* How much of source texel `from` lies under texel `to` of the next level. */
static double overlap(uint32_t from, double from_size, uint32_t to, double to_size) {
    double start = fmax(from / from_size, to / to_size);
    return fmax(0, fmin((from + 1) / from_size, (to + 1) / to_size) - start) * to_size;
}

static void check_level(const tw_texture *texture, tw_format format, uint32_t level) {
    tw_pixels from = tw_texture_pixels(texture, level - 1), to = tw_texture_pixels(texture, level);
    for (uint32_t i = 0; i < to.width * to.height * 4; i++) {
        uint32_t x = i / 4 % to.width, y = i / 4 / to.width;
        Lookup lookup = {.format = format, .channel = (int)i % 4};
        double mean = 0;
        for (uint32_t row = 0; row < from.height; row++) {
            for (uint32_t column = 0; column < from.width; column++) {
                mean += texel_at(&lookup, from, column, row) *
                        overlap(column, from.width, x, to.width) *
                        overlap(row, from.height, y, to.height);
            }
        }
        double found = texel_at(&lookup, to, x, y);
        if (format == TW_FORMAT_RGBA8_SRGB && lookup.channel < 3) {
            mean = exact_srgb(mean);
            found = exact_srgb(found);
        }
        EXPECT(fabs(found - mean) * 255 <= 0.65, "level %u, texel %u,%u", level, x, y);
    }
}

START_TEST(a_mip_texel_is_the_mean_of_its_area_in_linear_light) {
    TestRandom random = {(uint64_t)_i};
    Rig *rig = rig_create((RigDesc){0});
    for (int round = 0; round < 60; round++) {
        uint32_t texels[LANES], width = 1 + random_below(&random, SIDE);
        uint32_t height = 1 + random_below(&random, SIDE);
        for (int i = 0; i < LANES; i++) texels[i] = random_bits(&random);
        tw_texture *texture = rig_texture(
            rig, (tw_texture_desc){width, height, .format = (tw_format)_i, .levels = {texels},
                                   .level_count = 1, .generate_mipmaps = true});
        for (uint32_t level = 1; (width | height) >> level; level++)
            check_level(texture, (tw_format)_i, level);
    }
    rig_destroy(rig);
}
END_TEST

/* The uniforms say whether to spell out the defaults. Each pixel steps over four texels. */
static void sample_by_default(const tw_fragment_batch *batch) {
    tw_lanes u, v;
    TW_EACH_LANE (i, batch) {
        u[i] = batch->x[i] / SIDE;
        v[i] = batch->y[i] / (2 * SIDE);
    }
    const bool spelled = *(const bool *)batch->uniforms;
    batch->sample(
        batch,
        &(tw_coordinates){u, v, .level_u = spelled ? u : NULL, .level_v = spelled ? v : NULL},
        &(tw_lookup){0, TW_RGBA, batch->out[0]}, 1);
}

START_TEST(the_level_follows_from_the_coordinates_by_default) {
    static uint32_t texels[4 * SIDE * 4 * SIDE];
    TestRandom random = {5};
    for (size_t i = 0; i < sizeof texels / sizeof *texels; i++) texels[i] = random_bits(&random);
    Rig *rig = rig_create((RigDesc){.width = SIDE, .height = SIDE});
    const tw_texture *texture =
        rig_texture(rig, (tw_texture_desc){4 * SIDE, 4 * SIDE, .levels = {texels}, .level_count = 1,
                                           .generate_mipmaps = true});
    tw_pipeline pipeline = color_pipeline();
    pipeline.shader.fragment = sample_by_default;
    tw_draw *draw = rig_rectangle(rig, pipeline, (Area){0, 0, SIDE, SIDE}, 0.5, (Color){0});
    rig_bind(rig, draw, texture, (tw_sampler){.anisotropy = _i ? 4 : 0});
    draw->uniforms = &(bool){true};
    rig_run(rig);
    const uint64_t spelled = rig_hash(rig);
    draw->uniforms = &(bool){false};
    rig_run(rig);
    ck_assert_uint_eq(rig_hash(rig), spelled);
    rig_destroy(rig);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_level_follows_from_the_coordinates_by_default, 0, 2);
    tcase_add_loop_test(tests, every_sampler_matches_the_reference, TW_FORMAT_RGBA8_SRGB,
                        TW_FORMAT_RGB10_A2 + 1);
    tcase_add_loop_test(tests, a_stretched_texture_matches_the_reference, TW_FORMAT_RGBA8_SRGB,
                        TW_FORMAT_RGB10_A2 + 1);
    tcase_add_test(tests, the_level_of_detail_is_within_a_twentieth);
    tcase_add_test(tests, wild_coordinates_stay_inside_the_texture);
    tcase_add_loop_test(tests, a_mip_texel_is_the_mean_of_its_area_in_linear_light,
                        TW_FORMAT_RGBA8_SRGB, TW_FORMAT_RGBA8 + 1);
}
