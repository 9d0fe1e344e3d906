/* Transaction elimination and smart composition. */
#include "tests/gpus/probes.h"

enum { WIDTH = 70, HEIGHT = 50, TILES = 5 * 4, MARK = 0x12345678 };

static Rig *draw_once(uint32_t samples) {
    Rig *rig = rig_create((RigDesc){.backend = TW_BACKEND_BIFROST,
                                    .threads = 2,
                                    .width = WIDTH,
                                    .height = HEIGHT,
                                    .samples = samples});
    add_wedge(rig, color_pipeline(), 3, 3, 80, 0.5, RED);
    rig_run(rig);
    assert_counter(rig, TILES_ELIMINATED, 0);
    return rig;
}

/* Behind the signatures' back. */
static void plant_mark(const Rig *rig) {
    tw_pixels pixels = tw_texture_pixels(rig->target, 0);
    ((uint32_t *)((char *)pixels.data + 20 * pixels.row_bytes))[20] = MARK;
}

START_TEST(a_matching_tile_is_not_written) {
    Rig *rig = draw_once(_i ? 4 : 1);
    plant_mark(rig);
    rig_run(rig);
    assert_counter(rig, TILES_ELIMINATED, TILES);
    assert_counter(rig, TILES_WRITTEN, 0);
    ck_assert_uint_eq(rig_pixel(rig, 20, 20), MARK);
    /* One step of one channel of one pixel is a change. */
    rig_rectangle(rig, color_pipeline(), (Area){31, 31, 32, 32}, 0.25, (Color){0.99F, 0, 0, 1});
    rig_run(rig);
    assert_counter(rig, TILES_WRITTEN, 1);
    ck_assert_uint_eq(rig_pixel(rig, 31, 31), RGBA(254, 0, 0, 255));
    ck_assert_uint_eq(rig_pixel(rig, 20, 20), RED_PIXEL);
    rig_destroy(rig);
}
END_TEST

START_TEST(both_words_of_a_wide_texel_are_signed) {
    Rig *rig = rig_create((RigDesc){.backend = TW_BACKEND_BIFROST, .format = TW_FORMAT_RGBA16F});
    rig_run(rig);
    rig_rectangle(rig, color_pipeline(), (Area){63, 63, 64, 64}, 0.5, (Color){0, 0, 0, 1});
    rig_run(rig);
    assert_counter(rig, TILES_WRITTEN, 1);
    assert_counter(rig, TILES_ELIMINATED, 15);
    rig_destroy(rig);
}
END_TEST

enum { BY_WRITE = TW_BACKEND_COUNT, BY_8X, BY_TWO_ATTACHMENTS, BY_SECOND_SLOT, WRITER_COUNT };

START_TEST(every_other_writer_invalidates_signatures) {
    Rig *rig = draw_once(1);
    const uint64_t picture = rig_hash(rig);
    tw_pass_desc other = rig->pass;
    tw_settings settings = rig->settings;
    other.settings = &settings;
    other.draw_count = 0;
    if (_i < TW_BACKEND_COUNT) other.backend = (tw_backend)_i;
    if (_i == TW_BACKEND_BIFROST) settings.value[TW_SETTING_TRANSACTION_ELIMINATION] = 0;
    if (_i == BY_8X) other.samples = 8;
    if (_i == BY_TWO_ATTACHMENTS) other.colors[1].format = TW_FORMAT_RGBA8;
    if (_i == BY_SECOND_SLOT) {
        other.colors[1] = other.colors[0];
        other.colors[0].texture = NULL;
    }
    ck_assert(_i == BY_WRITE
                  ? tw_texture_write(rig->target, 20, 20,
                                     &(tw_pixels){.data = &(uint32_t){MARK}, 4, 1, 1}, NULL)
                  : tw_pass_run(rig->context, &other, NULL));
    ck_assert_uint_ne(rig_hash(rig), picture);
    rig_run(rig);
    assert_counter(rig, TILES_WRITTEN, TILES);
    ck_assert_uint_eq(rig_hash(rig), picture);
    rig_run(rig);
    assert_counter(rig, TILES_ELIMINATED, TILES);
    rig_destroy(rig);
}
END_TEST

START_TEST(an_image_with_mipmaps_has_no_signatures) {
    Rig *rig = rig_create((RigDesc){.backend = TW_BACKEND_BIFROST, .width = 2, .height = 2});
    const uint32_t texels[4] = {0};
    rig->pass.colors[0].texture = rig_texture(
        rig,
        (tw_texture_desc){.width = 2, .height = 2, .levels = {texels, texels}, .level_count = 2});
    for (int i = 0; i < 2; i++) rig_run(rig);
    assert_counter(rig, TILES_WRITTEN, 1);
    rig_destroy(rig);
}
END_TEST

START_TEST(a_shrunken_tile_has_no_signature) {
    Rig *rig = draw_once(_i ? 16 : 8);
    plant_mark(rig);
    rig_run(rig);
    assert_counter(rig, TILES_ELIMINATED, 0);
    ck_assert_uint_eq(rig_pixel(rig, 20, 20), RED_PIXEL);
    rig_destroy(rig);
}
END_TEST

/* Composes a 32x32 layer, and checks the picture against one that skips nothing. */
static void compose(Rig *rig, const tw_layer *layer, uint32_t tiles_composed) {
    rig_clear(rig);
    tw_draw *draw =
        rig_rectangle(rig, texture_pipeline(),
                      (Area){layer->x, layer->y, layer->x + 32, layer->y + 32}, 0.5, WHITE);
    rig_bind(rig, draw, layer->texture,
             (tw_sampler){.magnify = TW_FILTER_NEAREST, .minify = TW_FILTER_NEAREST});
    tw_pass_desc plain = rig->pass;
    plain.composition.layer_count = 0;
    plain.colors[0].texture = rig_texture(rig, (tw_texture_desc){.width = 64, .height = 64});
    ck_assert(tw_pass_run(rig->context, &plain, NULL));
    rig_run(rig);
    assert_counter(rig, TILES_NOT_COMPOSED, 16 - tiles_composed);
    ck_assert_uint_le(RIG_COUNTER(rig, FRAGMENTS_SHADED), 256 * tiles_composed);
    ck_assert_uint_eq(texture_hash(rig->target, 1), texture_hash(plain.colors[0].texture, 1));
}

START_TEST(only_tiles_over_a_change_are_composed) {
    Rig *source = rig_create((RigDesc){.backend = TW_BACKEND_BIFROST, .width = 32, .height = 32});
    add_cover(source, color_pipeline(), 0.5, RED);
    rig_run(source);
    Rig *rig = rig_create((RigDesc){.backend = TW_BACKEND_BIFROST});
    tw_layer layer = {source->target, 16, 16};
    rig->pass.composition = (tw_composition){&layer, 1, 0};
    compose(rig, &layer, 16);
    compose(rig, &layer, 0);
    add_specks(source, adding_pipeline(), 0, 1);
    rig_run(source);
    compose(rig, &layer, 1);
    /* Off the tile grid it spans 3x3 tiles, and each of its own tiles lies under four. */
    layer.x = layer.y = 21;
    compose(rig, &layer, 9);
    source->pipelines[1].depth_test = TW_COMPARE_NEVER;
    rig_run(source);
    compose(rig, &layer, 4);
    layer.x = layer.y = -20;
    compose(rig, &layer, 9 + 1);
    rig->pass.composition.key++;
    compose(rig, &layer, 16);
    rig->pass.colors[0].clear[1] = 1;
    compose(rig, &layer, 16);
    compose(rig, &layer, 0);
    tw_texture *view =
        tw_texture_view(source->target, &(tw_texture_view_desc){.swizzle = {TW_SWIZZLE_B}}, NULL);
    layer.texture = view;
    compose(rig, &layer, 1);
    layer.texture = source->target;
    tw_texture_destroy(view);
    /* A layer without signatures may have changed anywhere. */
    source->pass.backend = TW_BACKEND_VEGA;
    add_cover(source, color_pipeline(), 0.25, BLUE);
    rig_run(source);
    compose(rig, &layer, 16);
    source->pass.backend = TW_BACKEND_BIFROST;
    rig_run(source);
    rig_set(rig, TW_SETTING_SMART_COMPOSITION, "off");
    for (int i = 0; i < 2; i++) compose(rig, &layer, 16);
    rig_destroy(rig);
    rig_destroy(source);
}
END_TEST

START_TEST(steps_through_memory_compose_what_a_waiting_pass_draws) {
    Rig *source = rig_create((RigDesc){.backend = TW_BACKEND_BIFROST});
    add_cover(source, color_pipeline(), 0.5, RED);
    rig_run(source);
    Rig *rig = rig_create((RigDesc){.backend = TW_BACKEND_BIFROST});
    rig_set(rig, TW_SETTING_PLS, "off");
    rig->pass.composition = (tw_composition){&(tw_layer){source->target, 0, 0}, 1, 0};
    rig_bind(rig, rig_rectangle(rig, texture_pipeline(), (Area){0, 0, 64, 64}, 0.5, WHITE),
             source->target, (tw_sampler){0});
    add_wedge(rig, color_pipeline(), 0, 0, 4, 0.25, GREEN)->begins_step = true;
    for (int i = 0; i < 2; i++) rig_run(rig);
    const uint64_t skipped = RIG_COUNTER(rig, TILES_NOT_COMPOSED);

    add_cover(source, color_pipeline(), 0.25, BLUE);
    rig_set(source, TW_SETTING_TRANSACTION_ELIMINATION, "off");
    ck_assert(tw_pass_submit(rig->context, &source->pass, NULL));
    rig_run(rig);
    ck_assert_uint_eq(rig_pixel(rig, 40, 40), BLUE_PIXEL);
    ck_assert_uint_eq(skipped, 16);
    rig_destroy(rig);
    rig_destroy(source);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_matching_tile_is_not_written, 0, 2);
    tcase_add_test(tests, both_words_of_a_wide_texel_are_signed);
    tcase_add_loop_test(tests, every_other_writer_invalidates_signatures, 0, WRITER_COUNT);
    tcase_add_loop_test(tests, a_shrunken_tile_has_no_signature, 0, 2);
    tcase_add_test(tests, an_image_with_mipmaps_has_no_signatures);
    tcase_add_test(tests, only_tiles_over_a_change_are_composed);
    tcase_add_test(tests, steps_through_memory_compose_what_a_waiting_pass_draws);
}
