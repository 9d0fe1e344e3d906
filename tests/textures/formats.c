/* Every format, by every way in and out, against the reference. */
#include <math.h>

#include "tests/textures/reference.h"

enum { COUNT = 250, SIDE = 10 };

typedef struct Colors {
    float lanes[4][COUNT];
} Colors;

static void fetch_row(const tw_compute_batch *batch) {
    Colors *colors = (Colors *)batch->uniforms;
    tw_lanes texels[4];
    tw_fetch(batch->textures, &(tw_texel_address){.x = batch->global[0]},
             &(tw_lookup){0, TW_RGBA, texels});
    for (int k = 0; k < 4; k++) memcpy(colors->lanes[k], texels[k], sizeof colors->lanes[k]);
}

static void store_row(const tw_compute_batch *batch) {
    tw_lanes texels[4] = {0};
    for (int k = 0; k < 4; k++)
        memcpy(texels[k], ((const Colors *)batch->uniforms)->lanes[k], COUNT * sizeof(float));
    tw_store_texels(batch->textures, &(tw_texel_address){.x = batch->global[0]}, 0, texels);
}

static void run_row(const Rig *rig, void (*shader)(const tw_compute_batch *),
                    const tw_texture *texture, const Colors *colors) {
    MUST(tw_dispatch, rig->context,
         &(tw_dispatch_desc){shader,
                             {COUNT},
                             .uniforms = colors,
                             .textures = &(tw_binding){.texture = texture},
                             .texture_count = 1});
}

static void expect_decoded(tw_format format, const uint8_t *texels, const Colors *colors) {
    for (uint32_t i = 0; i < COUNT; i++) {
        const Texel exact = reference_decode(format, texels + i * reference_bytes(format));
        for (int k = 0; k < 4; k++) {
            const double found = value_of(format, colors->lanes[k][i]), wanted = exact.channels[k];
            EXPECT(fabs(found - wanted) <= reference_error(format, k, wanted),
                   "format %d, texel %u, channel %d is %g, not %g", format, i, k, found, wanted);
        }
    }
}

static void keep_attributes(const tw_vertex_batch *batch) {
    Colors *colors = (Colors *)batch->uniforms;
    for (int k = 0; k < 4; k++) {
        memset(batch->out[k], 0, sizeof(tw_lanes));
        for (uint32_t i = 0; i < batch->count; i++)
            memcpy(&colors->lanes[k][batch->vertex_index[i]], &batch->attribute[k][i], 4);
    }
}

START_TEST(fetches_and_attributes_decode_as_defined) {
    const tw_format format = (tw_format)_i;
    const uint32_t bytes = reference_bytes(format);
    ck_assert_uint_eq(tw_format_describe(format).bytes, bytes);
    _Alignas(4) uint8_t texels[COUNT * 16], odd[COUNT * 16 + 1];
    random_texels(&(TestRandom){format}, format, texels, COUNT);
    memcpy(odd + 1, texels, sizeof texels);
    EACH_ISA(isa) {
        Rig *rig = rig_create((RigDesc){.isa = isa});
        Colors colors;
        const tw_texture_desc shapes[] = {
            {COUNT, 1, format, .levels = {texels}, .level_count = 1},
            {COUNT, .format = format, .shape = TW_SHAPE_BUFFER, .memory = texels}};
        for (int i = 0; bytes != 12 && i < 2; i++) {
            memset(&colors, 0xFF, sizeof colors);
            run_row(rig, fetch_row, rig_texture(rig, shapes[i]), &colors);
            expect_decoded(format, texels, &colors);
        }
        const tw_vertices vertices = {
            TW_POINTS,
            .count = COUNT,
            .buffers = &(tw_vertex_buffer){.data = odd + 1, .bytes = COUNT * bytes},
            .buffer_count = 1,
            .attributes = &(tw_vertex_attribute){format, .floats = 4},
            .attribute_count = 1};
        const tw_pipeline keep = {.shader.position = keep_attributes,
                                  .position_has_side_effects = true};
        tw_pass_desc pass = rig->pass;
        pass.draws = &(tw_draw){&keep, .uniforms = &colors, .vertices = &vertices};
        pass.draw_count = 1;
        memset(&colors, 0xFF, sizeof colors);
        MUST(tw_pass_run, rig->context, &pass);
        expect_decoded(format, texels, &colors);
        rig_destroy(rig);
    }
}
END_TEST

/* Values of every size, many of them out of range. */
static Colors random_colors(tw_format format) {
    TestRandom random = {format};
    Colors colors;
    for (uint32_t i = 0; i < 4 * COUNT; i++) {
        const int size = (int)random_below(&random, 40) - 21;
        const double value = ldexp(random_between(&random, -0.5, 1.2), i % 8 < 4 ? 0 : size);
        colors.lanes[i % 4][i / 4] =
            reference_is_integer(format)
                ? tw_float_from_bits((uint32_t)((int32_t)random_bits(&random) >> (size + 21) % 32))
                : (float)value;
    }
    return colors;
}

static void expect_nearest(tw_format format, const uint8_t *texel, const Colors *colors,
                           uint32_t i) {
    const Texel found = reference_decode(format, texel);
    double wanted[4] = {0}, greatest = 0;
    for (int k = 0; k < 4 && reference_has_channel(format, k); k++) {
        wanted[k] = reference_clamp(format, k, value_of(format, colors->lanes[k][i]));
        greatest = fmax(greatest, wanted[k]);
    }
    for (int k = 0; k < 4 && reference_has_channel(format, k); k++) {
        EXPECT(fabs(found.channels[k] - wanted[k]) <=
                   0.505 * reference_step(format, k, wanted[k], greatest),
               "format %d, texel %u, channel %d is %g for %g", format, i, k, found.channels[k],
               wanted[k]);
    }
}

static void paint_colors(const tw_fragment_batch *batch) {
    const Colors *colors = batch->uniforms;
    for (uint32_t i = 0; i < batch->lanes; i++) {
        for (int k = 0; k < 4; k++)
            memcpy(&batch->out[0][k][i], &colors->lanes[k][(uint32_t)batch->x[i] % COUNT], 4);
    }
}

START_TEST(stores_attachments_and_clears_round_to_the_nearest) {
    const tw_format format = (tw_format)_i;
    const uint32_t bytes = reference_bytes(format);
    if (bytes == 12) return;
    const Colors colors = random_colors(format);
    EACH_ISA(isa) {
        Rig *rig = rig_create((RigDesc){(tw_backend)(((uint32_t)format + isa) % TW_BACKEND_COUNT),
                                        isa, .width = COUNT, .height = 40, .format = format});
        tw_texture *stored = rig_texture(rig, (tw_texture_desc){COUNT, 1, .format = format});
        run_row(rig, store_row, stored, &colors);
        const uint8_t *texels = tw_texture_pixels(stored, 0).data;
        for (uint32_t i = 0; i < COUNT; i++) expect_nearest(format, texels + i * bytes, &colors, i);

        tw_pipeline paint = color_pipeline();
        paint.shader.fragment = paint_colors;
        rig_rectangle(rig, paint, (Area){0, 0, COUNT, 39}, 0.5, (Color){0})->uniforms = &colors;
        for (int k = 0; k < 4; k++) memcpy(&rig->pass.colors[0].clear[k], &colors.lanes[k][7], 4);
        rig_run(rig);
        const tw_pixels drawn = tw_texture_pixels(rig->target, 0);
        for (size_t y = 0; y < 39; y++)
            EXPECT(!memcmp((uint8_t *)drawn.data + y * drawn.row_bytes, texels, COUNT * bytes),
                   "format %d draws row %zu unlike a store", format, y);
        ck_assert_mem_eq((uint8_t *)drawn.data + 39 * drawn.row_bytes, texels + 7 * bytes, bytes);
        MUST(tw_clear, rig->context, &(tw_region){.texture = rig->target},
             rig->pass.colors[0].clear);
        ck_assert_mem_eq((uint8_t *)drawn.data + (COUNT - 1) * bytes, texels + 7 * bytes, bytes);
        rig_destroy(rig);
    }
}
END_TEST

/* Blending is off for integers, a logic operation for sRGB and floats, and a mask holds for all. */
START_TEST(each_format_blends_combines_and_masks_as_defined) {
    const tw_format format = (tw_format)_i;
    const uint32_t bytes = reference_bytes(format);
    if (bytes == 12 || format == TW_FORMAT_RGB9_E5) return;
    const bool integers = reference_is_integer(format);
    uint8_t old[SIDE * SIDE * 16], source[16], found[SIDE * SIDE * 16];
    random_texels(&(TestRandom){format}, format, old, SIDE * SIDE);
    random_texels(&(TestRandom){~format}, format, source, 1);
    Colors colors;
    for (uint32_t i = 0; i < 4 * COUNT; i++)
        colors.lanes[i % 4][i / 4] =
            lane_of(format, reference_decode(format, source).channels[i % 4]);
    Rig *rig = rig_create((RigDesc){(tw_backend)(format % TW_BACKEND_COUNT), .width = SIDE,
                                    .height = SIDE, .format = format});
    const tw_region all = {.texture = rig->target};
    const tw_equation greater = {.op = TW_BLEND_OP_MAX};
    tw_pipeline paint = color_pipeline();
    paint.shader.fragment = paint_colors;
    paint.targets[0] = (tw_target){true, greater, greater, TW_CHANNEL_G};
    rig_rectangle(rig, paint, (Area){0, 0, SIDE, SIDE}, 0.5, (Color){0})->uniforms = &colors;
    rig->pass.colors[0].load = TW_LOAD_KEEP;
    for (int logic = 0; logic < 2; logic++) {
        rig->pipelines[0].logic_op = logic ? TW_LOGIC_XOR : TW_LOGIC_NONE;
        MUST(tw_upload, rig->context, &all, old, NULL);
        rig_run(rig);
        MUST(tw_download, rig->context, &all, found, NULL);
        const bool combines = logic && reference_takes_logic_ops(format);
        for (uint32_t i = 0; i < SIDE * SIDE * 4; i++) {
            const uint8_t *before = old + i / 4 * bytes;
            const int k = (int)(i % 4);
            uint8_t mixed[16];
            for (uint32_t b = 0; b < bytes; b++) mixed[b] = source[b] ^ (combines ? before[b] : 0);
            const double below = reference_decode(format, before).channels[k],
                         above = reference_decode(format, mixed).channels[k];
            const double wanted = k == 1              ? below
                                  : logic || integers ? above
                                                      : fmax(above, below),
                         value = reference_decode(format, found + i / 4 * bytes).channels[k];
            EXPECT(value == wanted, "format %d, logic %d, channel %d is %g, not %g", format, logic,
                   k, value, wanted);
        }
    }
    rig_destroy(rig);
}
END_TEST

START_TEST(signed_blending_has_factors_up_to_two_and_takes_nan_for_zero) {
    Colors colors = {0};
    for (uint32_t i = 0; i < COUNT; i++) {
        colors.lanes[0][i] = NAN;
        colors.lanes[3][i] = -1;
    }
    Rig *rig = rig_create((RigDesc){.format = TW_FORMAT_RGBA8_SNORM});
    tw_pipeline paint = color_pipeline();
    paint.shader.fragment = paint_colors;
    paint.targets[0] = (tw_target){
        true, .color = {.source = TW_FACTOR_ONE, .destination = TW_FACTOR_ONE_MINUS_SOURCE_ALPHA}};
    rig_rectangle(rig, paint, (Area){0, 0, 64, 64}, 0.5, (Color){0})->uniforms = &colors;
    rig->pass.colors[0].clear[0] = rig->pass.colors[0].clear[1] = 0.25F;
    rig_run(rig);
    ck_assert_uint_eq(rig_pixel(rig, 5, 5) & 0xFFFF, 64 << 8 | 64);
    rig_destroy(rig);
}
END_TEST

static void expect_non_finite(tw_format format, const Colors *found) {
    const bool has_sign = format != TW_FORMAT_RG11_B10F;
    for (int k = 0; k < 4 && reference_has_channel(format, k); k++) {
        const float *values = found->lanes[k];
        ck_assert_uint_eq(tw_bits_of(values[0]), 0x7FC00000);
        ck_assert_uint_eq(tw_bits_of(values[1]), tw_bits_of(INFINITY));
        ck_assert_uint_eq(tw_bits_of(values[2]), has_sign ? tw_bits_of(-INFINITY) : 0);
        ck_assert_uint_eq(tw_bits_of(values[3]), has_sign ? 0x80000000U : 0);
        ck_assert(isfinite(values[4]) && values[4] > 64000);
    }
}

START_TEST(floats_keep_infinities_and_nan_through_stores_blits_and_passes_that_ask) {
    static const tw_format formats[] = {TW_FORMAT_R16F, TW_FORMAT_RGBA16F, TW_FORMAT_RG11_B10F,
                                        TW_FORMAT_RG32F};
    static const float values[] = {-NAN, INFINITY, -INFINITY, -0.0F, 1e30F};
    const tw_format format = formats[_i];
    Colors colors, found;
    for (uint32_t i = 0; i < 4 * COUNT; i++) colors.lanes[i % 4][i / 4] = values[i / 4 % 5];
    EACH_ISA(isa) {
        Rig *rig = rig_create(
            (RigDesc){TESTED_BACKEND, isa, .width = COUNT, .height = 1, .format = format});
        tw_texture *stored = rig_texture(rig, (tw_texture_desc){COUNT, 1, .format = format});
        run_row(rig, store_row, stored, &colors);
        run_row(rig, fetch_row, stored, &found);
        expect_non_finite(format, &found);

        MUST(tw_blit, rig->context,
             &(tw_blit_desc){
                 .from.texture = stored, .to.texture = rig->target, .filter = TW_FILTER_NEAREST});
        run_row(rig, fetch_row, rig->target, &found);
        ck_assert(isnan(found.lanes[0][0]) && found.lanes[0][1] == INFINITY);

        tw_pipeline paint = color_pipeline();
        paint.shader.fragment = paint_colors;
        rig_rectangle(rig, paint, (Area){0, 0, 5, 1}, 0.5, (Color){0})->uniforms = &colors;
        rig->pass.colors[0].clear[0] = NAN;
        rig_run(rig);
        run_row(rig, fetch_row, rig->target, &found);
        ck_assert(found.lanes[0][0] == 0 && found.lanes[0][5] == 0);
        rig->pass.keeps_non_finite = true;
        rig_run(rig);
        run_row(rig, fetch_row, rig->target, &found);
        expect_non_finite(format, &found);
        ck_assert(isnan(found.lanes[0][5]));
        rig_destroy(rig);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(
        tests, floats_keep_infinities_and_nan_through_stores_blits_and_passes_that_ask, 0, 4);
    tcase_add_test(tests, signed_blending_has_factors_up_to_two_and_takes_nan_for_zero);
    tcase_add_loop_test(tests, fetches_and_attributes_decode_as_defined, 1, TW_FORMAT_COUNT);
    tcase_add_loop_test(tests, stores_attachments_and_clears_round_to_the_nearest, 1,
                        TW_FORMAT_COUNT);
    tcase_add_loop_test(tests, each_format_blends_combines_and_masks_as_defined, 1,
                        TW_FORMAT_COUNT);
}
