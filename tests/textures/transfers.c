/* Uploads, copies and blits, and what every kind of write does to borders and signatures. */
#include <math.h>

#include "tests/textures/reference.h"

enum { WIDTH = 37, HEIGHT = 21, LAYERS = 3, TEXELS = WIDTH * HEIGHT * LAYERS };

static tw_region random_region(TestRandom *random, tw_texture *texture) {
    tw_region region = {texture, .x = random_below(random, WIDTH)};
    region.y = random_below(random, HEIGHT);
    region.layer = random_below(random, LAYERS);
    region.width = 1 + random_below(random, WIDTH - region.x);
    region.height = 1 + random_below(random, HEIGHT - region.y);
    region.layers = 1 + random_below(random, LAYERS - region.layer);
    return region;
}

static size_t index_of(uint32_t x, uint32_t y, uint32_t layer) {
    return ((size_t)layer * HEIGHT + y) * WIDTH + x;
}

START_TEST(copies_move_the_bits_of_a_box_and_no_others) {
    static uint8_t source[TEXELS * 16], expected[TEXELS * 16], found[TEXELS * 16];
    for (uint64_t seed = 0; seed < 100; seed++) {
        TestRandom random = {seed};
        Rig *rig = rig_create((RigDesc){0});
        const tw_format format = random_format(&random);
        const size_t bytes = reference_bytes(format);
        random_texels(&random, format, source, TEXELS);
        random_texels(&random, format, expected, TEXELS);
        tw_texture_desc desc = {WIDTH, HEIGHT, format, .levels = {source}, 1, .layers = LAYERS};
        const tw_region from = random_region(&random, rig_texture(rig, desc));
        desc.levels[0] = expected;
        desc.shape = TW_SHAPE_3D;
        tw_region to = from;
        to.texture = rig_texture(rig, desc);
        to.x = random_below(&random, WIDTH - from.width + 1);
        to.layer = random_below(&random, LAYERS - from.layers + 1);
        const tw_pitch pitch = {WIDTH * bytes, WIDTH * HEIGHT * bytes};
        if (seed % 2) {
            MUST(tw_copy, rig->context, &from, &to);
        } else {
            MUST(tw_upload, rig->context, &to,
                 source + index_of(from.x, from.y, from.layer) * bytes, &pitch);
        }
        for (uint32_t row = 0; row < from.height * from.layers; row++) {
            const uint32_t y = from.y + row % from.height, layer = row / from.height;
            memcpy(expected + index_of(to.x, y, to.layer + layer) * bytes,
                   source + index_of(from.x, y, from.layer + layer) * bytes, from.width * bytes);
        }
        MUST(tw_download, rig->context, &(tw_region){.texture = to.texture}, found, NULL);
        EXPECT(!memcmp(found, expected, TEXELS * bytes), "seed %d", (int)seed);
        rig_destroy(rig);
    }
}
END_TEST

START_TEST(blocks_are_copied_from_texels_of_their_size) {
    Rig *rig = rig_create((RigDesc){.width = 10, .height = 6});
    /* A BC1 block of one color is that color in 5:6:5, and indices of zero. */
    const uint32_t blocks[6][2] = {{0xF800}, {0x07E0}, {0x001F}, {0xFFFF}, {0}, {0xFFE0}};
    tw_texture *words = rig_texture(
        rig, (tw_texture_desc){3, 2, TW_FORMAT_RG32_UINT, .levels = {blocks}, .level_count = 1});
    const tw_region compressed = {
        rig_texture(rig, (tw_texture_desc){20, 12, .compression = {TW_CODEC_BC1_RGB, 4, 4},
                                           .level_count = 2}),
        .level = 1};
    MUST(tw_copy, rig->context, &(tw_region){.texture = words}, &compressed);
    MUST(tw_blit, rig->context, &(tw_blit_desc){compressed, .to.texture = rig->target});
    ck_assert_uint_eq(rig_count_pixels(rig, RGBA(255, 0, 0, 255)), 16);
    ck_assert_uint_eq(rig_count_pixels(rig, RGBA(0, 0, 255, 255)), 8);
    ck_assert_uint_eq(rig_pixel(rig, 9, 5), RGBA(255, 255, 0, 255));
    uint32_t back[6][2];
    MUST(tw_download, rig->context, &compressed, back, NULL);
    ck_assert_mem_eq(back, blocks, sizeof back);
    rig_destroy(rig);
}
END_TEST

/* The source's channels are its texels' own centers, so a linear filter gives back the place that
   it was asked for. */
START_TEST(a_blit_reads_where_vulkan_says) {
    static float centers[TEXELS][4], found[TEXELS][4];
    const double sizes[3] = {WIDTH, HEIGHT, LAYERS};
    for (uint32_t i = 0; i < TEXELS; i++) {
        const uint32_t at[3] = {i % WIDTH, i / WIDTH % HEIGHT, i / WIDTH / HEIGHT};
        for (int k = 0; k < 3; k++) centers[i][k] = (float)at[k] + 0.5F;
    }
    for (uint64_t seed = 0; seed < 100; seed++) {
        TestRandom random = {seed};
        Rig *rig = rig_create((RigDesc){.threads = 2});
        tw_texture_desc desc = {WIDTH,
                                HEIGHT,
                                TW_FORMAT_RGBA32F,
                                .levels = {centers},
                                1,
                                .shape = TW_SHAPE_3D,
                                .layers = LAYERS};
        tw_blit_desc blit = {random_region(&random, rig_texture(rig, desc)), .filter = seed % 2};
        blit.to = random_region(&random, rig_texture(rig, desc));
        for (int k = 0; k < 3; k++) blit.flip[k] = random_below(&random, 2);
        MUST(tw_blit, rig->context, &blit);
        MUST(tw_download, rig->context, &blit.to, found, NULL);
        const uint32_t first[3] = {blit.from.x, blit.from.y, blit.from.layer},
                       span[3] = {blit.from.width, blit.from.height, blit.from.layers},
                       count[3] = {blit.to.width, blit.to.height, blit.to.layers};
        for (uint32_t i = 0; i < count[0] * count[1] * count[2]; i++) {
            const uint32_t at[3] = {i % count[0], i / count[0] % count[1], i / count[0] / count[1]};
            for (int k = 0; k < 3; k++) {
                const double share = (at[k] + 0.5) / count[k],
                             place = first[k] + span[k] * (blit.flip[k] ? 1 - share : share),
                             wanted = fmin(fmax(place, 0.5), sizes[k] - 0.5);
                EXPECT(fabs(found[i][k] - wanted) <= (blit.filter ? 0.5001 : 0.0003) &&
                           (!blit.filter || fmodf(found[i][k], 1) == 0.5F),
                       "seed %d reads %g for %g", (int)seed, found[i][k], wanted);
            }
        }
        rig_destroy(rig);
    }
}
END_TEST

START_TEST(a_blit_converts_in_linear_light) {
    Rig *rig = rig_create((RigDesc){.width = 1, .height = 1, .format = TW_FORMAT_BGRA8_SRGB});
    const uint32_t texels[2] = {RGBA(255, 0, 0, 255), RGBA(0, 0, 0, 255)};
    tw_texture *source = rig_texture(rig, (tw_texture_desc){2, 1, .levels = {texels}, 1});
    MUST(tw_blit, rig->context, &(tw_blit_desc){.from.texture = source, .to.texture = rig->target});
    ck_assert(pixels_near(rig_pixel(rig, 0, 0), RGBA(0, 0, 188, 255), 1));
    rig_destroy(rig);
}
END_TEST

typedef enum Writer {
    BY_UPLOAD,
    BY_COPY,
    BY_BLIT,
    BY_CLEAR,
    BY_RESOLVE,
    BY_RESOLVING_PASS,
    BY_VIEW,
    BY_AREA,
    BY_COMPUTE,
    BY_FRAGMENT,
    BY_VERTEX,
    BY_HAND,
    WRITER_COUNT
} Writer;

static void store_white(const tw_texture_unit *textures) {
    tw_lanes white[4];
    for (uint32_t i = 0; i < 4 * TW_BATCH_LANES; i++) white[i % 4][i / 4] = 1;
    tw_store_texels(textures, &(tw_texel_address){0}, 0, white);
}

static void store_from_compute(const tw_compute_batch *batch) {
    store_white(batch->textures);
}

static void store_from_fragment(const tw_fragment_batch *batch) {
    store_white(batch->textures);
}

static void store_from_vertex(const tw_vertex_batch *batch) {
    color_pipeline().shader.position(batch);
    store_white(batch->textures);
}

static void store_by_drawing(Writer writer, const tw_texture *texture, bool declares) {
    Rig *rig = rig_create((RigDesc){0});
    tw_pipeline pipeline = color_pipeline();
    pipeline.writes = TW_WRITES_NOTHING;
    if (writer == BY_VERTEX) {
        pipeline.shader.position = store_from_vertex;
        pipeline.position_has_side_effects = declares;
    } else {
        pipeline.shader.fragment = store_from_fragment;
        pipeline.has_side_effects = declares;
        pipeline.writes = declares ? TW_WRITES_NOTHING : 0;
    }
    rig_bind(rig, rig_rectangle(rig, pipeline, (Area){0, 0, 4, 4}, 0.5, (Color){0}), texture,
             (tw_sampler){0});
    rig_run(rig);
    rig_destroy(rig);
}

/* Makes the target's top left texel white, at least. */
static void whiten_corner(Rig *rig, Writer writer) {
    static const float white[4] = {1, 1, 1, 1};
    const uint32_t texel = UINT32_MAX;
    const bool resolves = writer == BY_RESOLVE || writer == BY_RESOLVING_PASS;
    const tw_region corner = {rig->target, .width = 1, .height = 1},
                    source = {
                        rig_texture(rig, (tw_texture_desc){64, 64, .samples = resolves ? 4 : 1}),
                        .width = 1, .height = 1};
    MUST(tw_clear, rig->context, &source, white);
    tw_pass_desc pass = {TW_BACKEND_BIFROST, .colors = {{rig->target, .clear = {1, 1, 1, 1}}}};
    if (writer == BY_UPLOAD) MUST(tw_upload, rig->context, &corner, &texel, NULL);
    if (writer == BY_COPY) MUST(tw_copy, rig->context, &source, &corner);
    if (writer == BY_BLIT) MUST(tw_blit, rig->context, &(tw_blit_desc){source, .to = corner});
    if (writer == BY_CLEAR) MUST(tw_clear, rig->context, &corner, white);
    if (writer == BY_RESOLVE) MUST(tw_resolve_samples, rig->context, &source, &corner, 0);
    if (writer == BY_RESOLVING_PASS) {
        pass.colors[0] = (tw_color_attachment){source.texture, .load = TW_LOAD_KEEP,
                                               .resolved.texture = rig->target};
    }
    if (writer == BY_VIEW) {
        pass.backend = TW_BACKEND_VEGA;
        pass.colors[0].texture =
            rig_view(rig, rig->target, (tw_texture_view_desc){.format = TW_FORMAT_RG16});
    }
    if (writer == BY_AREA) pass.area = (tw_rect){0, 0, 1, 1};
    if (writer >= BY_RESOLVING_PASS && writer <= BY_AREA) MUST(tw_pass_run, rig->context, &pass);
    if (writer == BY_COMPUTE) {
        MUST(tw_dispatch, rig->context,
             &(tw_dispatch_desc){store_from_compute,
                                 .textures = &(tw_binding){.texture = rig->target}, 1});
    }
    if (writer == BY_FRAGMENT || writer == BY_VERTEX) {
        store_by_drawing(writer, rig->target, false);
        ck_assert_uint_eq(rig_pixel(rig, 0, 0), 0);
        store_by_drawing(writer, rig->target, true);
    }
    if (writer == BY_HAND) {
        *(uint32_t *)tw_texture_pixels(rig->target, 0).data = texel;
        tw_texture_written(rig->target);
    }
}

/* The last texel's corner is a quarter of the first texel, which it reads from the border. */
static void sample_far_corner(const tw_compute_batch *batch) {
    tw_lanes corner, color[4];
    TW_EACH_LANE (i, batch) corner[i] = 0.9999999F;
    tw_sample(batch->textures, &(tw_coordinates){.u = corner, .v = corner},
              &(tw_lookup){0, TW_ALPHA, color}, 1);
    *(float *)batch->uniforms = color[3][0];
}

START_TEST(every_write_renews_borders_and_drops_signatures) {
    Rig *rig = rig_create((RigDesc){.backend = TW_BACKEND_BIFROST});
    rig_run(rig);
    rig_run(rig);
    ck_assert_uint_eq(RIG_COUNTER(rig, TILES_ELIMINATED), 16);
    whiten_corner(rig, (Writer)_i);
    ck_assert_uint_eq(rig_pixel(rig, 0, 0), UINT32_MAX);
    float alpha = 0;
    MUST(tw_dispatch, rig->context,
         &(tw_dispatch_desc){sample_far_corner, .uniforms = &alpha,
                             .textures = &(tw_binding){.texture = rig->target}, 1});
    ck_assert_float_eq_tol(alpha, _i == BY_VIEW ? 1 : 0.25F, 0.001F);
    rig_run(rig);
    ck_assert_uint_eq(RIG_COUNTER(rig, TILES_WRITTEN), 16);
    ck_assert_uint_eq(rig_pixel(rig, 0, 0), 0);
    rig_destroy(rig);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, copies_move_the_bits_of_a_box_and_no_others);
    tcase_add_test(tests, blocks_are_copied_from_texels_of_their_size);
    tcase_add_test(tests, a_blit_reads_where_vulkan_says);
    tcase_add_test(tests, a_blit_converts_in_linear_light);
    tcase_add_loop_test(tests, every_write_renews_borders_and_drops_signatures, 0, WRITER_COUNT);
}
