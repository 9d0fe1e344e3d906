/* Formats, levels, layers, samples, areas and buffers cost their true bytes. */
#include <stdio.h>

#include "tests/memory/modeled.h"

enum { SIDE = 64, PIXELS = SIDE * SIDE };

static tw_traffic uncompressed_frame(Rig *rig, int family) {
    char gpu[64];
    snprintf(gpu, sizeof gpu, "%s compression=off", FAMILIES[family]);
    return first_frame(rig, gpu);
}

START_TEST(a_texel_is_written_and_read_at_its_formats_size) {
    static const tw_format formats[] = {TW_FORMAT_R8, TW_FORMAT_B5_G6_R5, TW_FORMAT_BGRA8,
                                        TW_FORMAT_RG32F, TW_FORMAT_RGBA32F};
    for (uint32_t i = 0; i < 5; i++) {
        Rig *rig = sized_rig(SIDE, SIDE);
        tw_texture *texture = rig_texture(rig, (tw_texture_desc){SIDE, SIDE, .format = formats[i]});
        rig->pass.colors[0].texture = texture;
        add_wedge(rig, color_pipeline(), 0, 0, 40, 0.5, RED);
        ck_assert_uint_eq(STREAM(uncompressed_frame(rig, _i), COLOR).written, PIXELS << i);
        rig_clear(rig);
        rig->pass.colors[0].texture = rig->target;
        add_picture(rig, texture, SIDE, SIDE);
        ck_assert_uint_eq(STREAM(uncompressed_frame(rig, _i), TEXTURE).read, PIXELS << i);
        destroy_modeled(rig);
    }
}
END_TEST

START_TEST(depth_and_stencil_are_stored_at_their_size) {
    Rig *rig = sized_rig(SIDE, SIDE);
    rig->pass.depth.texture =
        rig_texture(rig, (tw_texture_desc){SIDE, SIDE, .format = TW_FORMAT_R16});
    rig->pass.stencil = (tw_stencil_attachment){
        true,
        .texture = rig_texture(rig, (tw_texture_desc){SIDE, SIDE, .format = TW_FORMAT_R8_UINT})};
    add_wedge(rig, color_pipeline(), 0, 0, 40, 0.5, RED);
    ck_assert_uint_eq(STREAM(uncompressed_frame(rig, _i), DEPTH).written, PIXELS * (2 + 1));
    destroy_modeled(rig);
}
END_TEST

START_TEST(a_pass_writes_its_level_its_samples_or_its_area) {
    Rig *rig = sized_rig(SIDE, SIDE);
    add_wedge(rig, color_pipeline(), 0, 0, 40, 0.5, RED);
    rig->pass.colors[0] = (tw_color_attachment){
        rig_texture(rig, (tw_texture_desc){2 * SIDE, 2 * SIDE, .level_count = 3, .layers = 3}),
        .level = 1, .layer = 2};
    ck_assert_uint_eq(STREAM(first_frame(rig, FAMILIES[_i]), COLOR).written, PIXELS * 4);

    rig->pass.samples = 4;
    rig->pass.colors[0] =
        (tw_color_attachment){rig_texture(rig, (tw_texture_desc){SIDE, SIDE, .samples = 4}),
                              .resolved.texture = rig->target};
    ck_assert_uint_eq(STREAM(uncompressed_frame(rig, _i), COLOR).written, PIXELS * 4 * (4 + 1));

    rig->pass.samples = 1;
    rig->pass.colors[0] = (tw_color_attachment){.texture = rig->target};
    rig->pass.area = (tw_rect){48, 48, 16, 8};
    ck_assert_uint_eq(STREAM(uncompressed_frame(rig, _i), COLOR).written, 16 * 8 * 4);
    destroy_modeled(rig);
}
END_TEST

START_TEST(a_resolve_of_narrow_texels_writes_every_line) {
    Rig *rig = sized_rig(SIDE, SIDE);
    rig->pass.samples = 4;
    rig->pass.colors[0].texture =
        rig_texture(rig, (tw_texture_desc){SIDE, SIDE, .format = TW_FORMAT_R8});
    ck_assert_uint_eq(STREAM(uncompressed_frame(rig, _i), COLOR).written, PIXELS);
    destroy_modeled(rig);
}
END_TEST

START_TEST(narrow_texels_have_a_signature_for_each_tile) {
    Rig *rig = sized_rig(1024, 1024);
    const uint64_t wide = STREAM(uncompressed_frame(rig, 0), METADATA).written;
    rig->pass.colors[0].texture =
        rig_texture(rig, (tw_texture_desc){1024, 1024, .format = TW_FORMAT_R8});
    ck_assert_uint_eq(STREAM(uncompressed_frame(rig, 0), METADATA).written, wide);
    destroy_modeled(rig);
}
END_TEST

START_TEST(an_upload_replaces_what_a_pass_cleared) {
    static uint32_t texels[PIXELS];
    Rig *rig = sized_rig(SIDE, SIDE);
    tw_texture *texture = rig->pass.colors[0].texture =
        rig_texture(rig, (tw_texture_desc){SIDE, .height = SIDE});
    first_frame(rig, FAMILIES[_i]);
    rig->pass.colors[0].texture = rig->target;
    add_picture(rig, texture, SIDE, SIDE);
    for (int frame = 0; frame < 2; frame++) {
        ck_assert(tw_upload(rig->context, &(tw_region){.texture = texture}, texels, NULL, NULL));
        ck_assert_uint_eq(STREAM(run_modeled(rig), TEXTURE).read, sizeof texels);
    }
    destroy_modeled(rig);
}
END_TEST

static void read_two_layers(const tw_fragment_batch *batch) {
    tw_lanes layer;
    tw_coordinates at = tw_coordinates_from(batch, VARYING_UV);
    at.layer = layer;
    for (int k = 0; k < 4; k++) {
        TW_EACH_LANE (i, batch) layer[i] = (float)(k % 2);
        tw_sample(batch->textures, &at, &(tw_lookup){0, TW_RGBA, batch->out[0]}, 1);
    }
}

START_TEST(a_view_reads_its_own_level_and_layers) {
    Rig *rig = sized_rig(SIDE, SIDE);
    tw_texture *view = tw_texture_view(
        rig_texture(rig, (tw_texture_desc){2 * SIDE, 2 * SIDE, .level_count = 2, .layers = 5}),
        &(tw_texture_view_desc){.first_level = 1, .first_layer = 2}, NULL);
    add_picture(rig, view, SIDE, SIDE);
    rig->pipelines[0].shader.fragment = read_two_layers;
    ck_assert_uint_eq(STREAM(first_frame(rig, FAMILIES[_i]), TEXTURE).read, 2 * PIXELS * 4);
    tw_texture_destroy(view);
    destroy_modeled(rig);
}
END_TEST

START_TEST(buffers_are_read_at_their_size_in_every_pass) {
    enum { COUNT = 960 };
    static uint16_t indices[COUNT];
    static uint8_t places[COUNT][8], colors[COUNT][4];
    for (uint32_t i = 0; i < COUNT; i++) indices[i] = (uint16_t)i;
    const tw_vertex_buffer buffers[] = {{places, .bytes = sizeof places},
                                        {colors, .bytes = sizeof colors}};
    const tw_vertex_attribute attributes[] = {{.format = TW_FORMAT_RGBA16_SNORM},
                                              {TW_FORMAT_RGBA8, 1, .varyings_only = true}};
    Rig *rig = sized_rig(SIDE, SIDE);
    tw_draw *draw = add_cover(rig, color_pipeline(), 0.5, RED);
    draw->mesh = NULL;
    draw->vertices = &(tw_vertices){.count = COUNT, buffers, 2, attributes, 2, indices, 2};
    use_gpu(rig, FAMILIES[_i]);
    /* Every triangle is degenerate, so colors are read only where varyings come before culling. */
    const size_t colors_read = rig->pass.backend == TW_BACKEND_PASCAL ||
                                       (rig->pass.backend == TW_BACKEND_VEGA &&
                                        !rig->settings.value[TW_SETTING_PRIMITIVE_SHADER])
                                   ? sizeof colors
                                   : 0;
    for (int frame = 0; frame < 2; frame++) {
        const tw_traffic traffic = run_modeled(rig);
        ck_assert_uint_eq(STREAM(traffic, INDEX).read, sizeof indices);
        ck_assert_uint_eq(STREAM(traffic, VERTEX).read, sizeof places + colors_read);
    }
    destroy_modeled(rig);
}
END_TEST

void add_layout_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_texel_is_written_and_read_at_its_formats_size, 0, FAMILY_COUNT);
    tcase_add_loop_test(tests, depth_and_stencil_are_stored_at_their_size, 0, FAMILY_COUNT);
    tcase_add_loop_test(tests, a_pass_writes_its_level_its_samples_or_its_area, 0, FAMILY_COUNT);
    tcase_add_loop_test(tests, a_resolve_of_narrow_texels_writes_every_line, 0, FAMILY_COUNT);
    tcase_add_test(tests, narrow_texels_have_a_signature_for_each_tile);
    tcase_add_loop_test(tests, an_upload_replaces_what_a_pass_cleared, 0, FAMILY_COUNT);
    tcase_add_loop_test(tests, a_view_reads_its_own_level_and_layers, 0, FAMILY_COUNT);
    tcase_add_loop_test(tests, buffers_are_read_at_their_size_in_every_pass, 0, FAMILY_COUNT);
}
