/* Frames with one planted hog each, beside the same frames put right by hand. */
#include <stb_dxt.h>
#include <stdlib.h>

#include "advice/rules/streamed.h"
#include "tests/advice/frames.h"

static const Look badge = {0.1F, 0.1F, 0.1F, .depth = 0.05F};

/* A pass on the picture that starts with a small draw, which is not at fault. */
static tw_pass_desc *add_main_pass(TestFrame *frame, tw_pass_desc desc) {
    if (!desc.colors[0].texture) desc.colors[0].texture = frame->picture;
    tw_pass_desc *pass = add_pass(frame, desc);
    add_draw(frame, pass, pipeline_with(shade_gradient), badge);
    return pass;
}

static void cover(TestFrame *frame, tw_pass_desc *pass) {
    add_draw(frame, pass, pipeline_with(shade_noise), (Look){.depth = 0.5F});
}

static void load_under_a_draw(TestFrame *frame, bool fixed) {
    cover(frame, add_main_pass(frame, (tw_pass_desc){.colors[0].load =
                                                         fixed ? TW_LOAD_CLEAR : TW_LOAD_KEEP}));
}

static void load_after_a_transfer_clear(TestFrame *frame, bool fixed) {
    if (!fixed)
        add_command(frame, (GpuCommand){COMMAND_CLEAR, .transfer = {.to.texture = frame->picture,
                                                                    .color = {0, 0, 1, 1}}});
    const tw_color_attachment color = {.load = fixed ? TW_LOAD_CLEAR : TW_LOAD_KEEP,
                                       .clear = {0, 0, fixed, fixed}};
    add_draw(frame, add_main_pass(frame, (tw_pass_desc){.colors = {color}}),
             pipeline_with(shade_noise), (Look){.size = 0.9F, .depth = 0.5F});
}

static void load_after_an_empty_pass(TestFrame *frame, bool fixed) {
    const tw_depth_attachment cleared = {make_target(frame, TW_FORMAT_R32F, 1), .has_clear = true,
                                         .clear = 0.75F};
    tw_depth_attachment depth = {cleared.texture, .load = TW_LOAD_KEEP};
    if (fixed) depth = cleared;
    if (!fixed) add_pass(frame, (tw_pass_desc){.depth = cleared});
    depth.store = TW_STORE_DISCARD;
    tw_pass_desc *pass = add_main_pass(frame, (tw_pass_desc){.depth = depth});
    add_draw(frame, pass, pipeline_with(shade_noise), (Look){.size = 0.9F, .depth = 0.5F});
    add_draw(frame, pass, pipeline_with(shade_gradient), (Look){0.9F, 0.9F, 0.1F, .depth = 0.9F});
}

static void store_depth(TestFrame *frame, bool fixed) {
    const tw_depth_attachment depth = {make_target(frame, TW_FORMAT_R32F, 1),
                                       .store = fixed ? TW_STORE_DISCARD : TW_STORE_KEEP};
    cover(frame, add_main_pass(frame, (tw_pass_desc){.depth = depth}));
}

static void resolve_by_command(TestFrame *frame, bool fixed) {
    const tw_color_attachment color = {make_target(frame, TW_FORMAT_RGBA8_SRGB, 4),
                                       .store = fixed ? TW_STORE_DISCARD : TW_STORE_KEEP,
                                       .resolve = TW_RESOLVE_AVERAGE,
                                       .resolved.texture = fixed ? frame->picture : NULL};
    cover(frame, add_main_pass(frame, (tw_pass_desc){.colors = {color}}));
    if (!fixed)
        add_command(frame,
                    (GpuCommand){COMMAND_RESOLVE, .transfer = {.from.texture = color.texture,
                                                               .to.texture = frame->picture,
                                                               .resolve = TW_RESOLVE_AVERAGE}});
}

static void light(const tw_fragment_batch *batch, tw_lanes (*gbuffer)[4], tw_lanes *out) {
    for (int k = 0; k < 4; k++) {
        TW_EACH_LANE (i, batch) out[k][i] = gbuffer[0][k][i] * gbuffer[1][k][i];
    }
    tw_count_operations(batch->meter, &(tw_operations){{4}}, NULL);
}

static void light_from_pixel(const tw_fragment_batch *batch) {
    light(batch, batch->stored, batch->out[2]);
}

/* One texture is fetched and the other sampled, as programs do both. */
static void light_from_textures(const tw_fragment_batch *batch) {
    const float offset = ((const Look *)batch->uniforms)->texel_offset;
    int32_t x[TW_BATCH_LANES], y[TW_BATCH_LANES];
    tw_lanes gbuffer[2][4], u, v;
    TW_EACH_LANE (i, batch) {
        x[i] = (int32_t)batch->x[i];
        y[i] = (int32_t)batch->y[i];
        u[i] = (batch->x[i] + offset) / WIDTH;
        v[i] = batch->y[i] / HEIGHT;
    }
    tw_fetch(batch->textures, &(tw_texel_address){.x = x, .y = y},
             &(tw_lookup){0, TW_RGBA, gbuffer[0]});
    tw_sample(batch->textures, &(tw_coordinates){.u = u, .v = v},
              &(tw_lookup){1, TW_RGBA, gbuffer[1]}, 1);
    light(batch, gbuffer, batch->out[0]);
}

static void shade_deferred(TestFrame *frame, bool fixed, float texel_offset) {
    const tw_store store = fixed ? TW_STORE_DISCARD : TW_STORE_KEEP;
    tw_texture *first = make_target(frame, TW_FORMAT_RGBA8, 1),
               *second = make_target(frame, TW_FORMAT_RG16F, 1);
    tw_pass_desc *pass =
        add_pass(frame, (tw_pass_desc){.colors = {{first, .store = store},
                                                  {second, .store = store},
                                                  {.texture = fixed ? frame->picture : NULL}}});
    tw_pipeline pipeline = pipeline_with(shade_noise);
    pipeline.writes = 3;
    add_draw(frame, pass, pipeline, (Look){.depth = 0.5F});
    pipeline = pipeline_with(fixed ? light_from_pixel : light_from_textures);
    if (fixed) {
        pipeline.reads = 3;
        pipeline.writes = 4;
        pipeline.depth_test = TW_COMPARE_ALWAYS;
        pipeline.depth_read_only = true;
        add_draw(frame, pass, pipeline, (Look){0})->begins_step = true;
        return;
    }
    pass = add_pass(frame, (tw_pass_desc){.colors = {{.texture = frame->picture}}});
    bind_textures(
        frame, add_draw(frame, pass, pipeline, (Look){.texel_offset = texel_offset}),
        (tw_binding[]){{.texture = first},
                       {second, {.magnify = TW_FILTER_NEAREST, .minify = TW_FILTER_NEAREST}}},
        2);
}

static void gbuffer_in_two_passes(TestFrame *frame, bool fixed) {
    shade_deferred(frame, fixed, 0);
}

/* The same smooth picture in each level, whose bits mean something else in a format of 10 bits. */
static tw_texture *make_texture(TestFrame *frame, tw_texture_desc desc) {
    for (uint32_t level = 0; level < desc.level_count; level++) {
        const uint32_t side = desc.width >> level, blocks = (side + 3) / 4;
        uint32_t *texels = temporary_memory(&frame->made, sizeof *texels * 16 * blocks * blocks);
        for (uint32_t i = 0; i < 16 * blocks * blocks; i++) {
            const bool in_blocks = desc.compression.codec;
            const uint32_t x = in_blocks ? i / 16 % blocks * 4 + i % 4 : i % side,
                           y = in_blocks ? i / 16 / blocks * 4 + i / 4 % 4 : i / side;
            texels[i] = 0xFF000000 | (y * 255 / side & 255) << 10 >> 2 | (x * 255 / side & 255);
        }
        for (uint32_t i = 0; desc.compression.codec && i < blocks * blocks; i++) {
            uint8_t block[8];
            stb_compress_dxt_block(block, (uint8_t *)(texels + 16 * i), false, STB_DXT_NORMAL);
            memcpy(texels + 2 * i, block, sizeof block);
        }
        desc.levels[level] = texels;
    }
    tw_texture *texture = temporary_texture(&frame->made, &desc);
    tw_texture_set_label(texture, "wall");
    return texture;
}

static void draw_texture(TestFrame *frame, tw_texture_desc desc, tw_sampler sampler) {
    bind_textures(frame,
                  add_draw(frame, add_main_pass(frame, (tw_pass_desc){0}),
                           pipeline_with(shade_texture), (Look){.depth = 0.5F}),
                  &(tw_binding){make_texture(frame, desc), sampler}, 1);
}

static const tw_compression bc1 = {TW_CODEC_BC1_RGB, 4, 4};

static void uncompressed_texture(TestFrame *frame, bool fixed) {
    draw_texture(frame,
                 (tw_texture_desc){256, 256, TW_FORMAT_RGBA8, fixed ? bc1 : (tw_compression){0},
                                   .level_count = 9},
                 (tw_sampler){0});
}

static void texture_without_levels(TestFrame *frame, bool fixed) {
    draw_texture(frame,
                 (tw_texture_desc){1024, 1024, TW_FORMAT_RGB10_A2, .level_count = fixed ? 11 : 1},
                 (tw_sampler){0});
}

static void compressed_texture_without_levels(TestFrame *frame, bool fixed) {
    draw_texture(frame,
                 (tw_texture_desc){1024, 1024, TW_FORMAT_RGBA8, bc1, .level_count = fixed ? 11 : 1},
                 (tw_sampler){0});
}

static void sampler_without_levels(TestFrame *frame, bool fixed) {
    draw_texture(frame, (tw_texture_desc){1024, 1024, TW_FORMAT_RGB10_A2, .level_count = 11},
                 (tw_sampler){.has_greatest_level = !fixed});
}

enum { LAYERS = 6 };

static void draw_layers(TestFrame *frame, tw_pipeline pipeline, bool nearest_first, bool reversed,
                        float transparency) {
    tw_pass_desc *pass = add_pass(
        frame, (tw_pass_desc){.colors = {{.texture = frame->picture}}, .depth.reversed = reversed});
    for (int i = 0; i < LAYERS; i++) {
        const int layer = nearest_first ? i : LAYERS - 1 - i;
        const float depth = 0.1F * (float)(layer + 1);
        add_draw(frame, pass, pipeline,
                 (Look){.depth = reversed ? 1 - depth : depth,
                        .transparency = transparency,
                        .operations = layer ? 4000 : 10});
    }
}

static void back_to_front(TestFrame *frame, bool fixed) {
    draw_layers(frame, pipeline_with(shade_noise), fixed, false, 0);
}

static void back_to_front_with_reversed_depth(TestFrame *frame, bool fixed) {
    draw_layers(frame, pipeline_with(shade_noise), fixed, true, 0);
}

/* As in a user interface, only their order says which is on top. */
static tw_pipeline painted(void) {
    tw_pipeline pipeline = pipeline_with(shade_noise);
    pipeline.depth_test = TW_COMPARE_ALWAYS;
    return pipeline;
}

static void blend_opaque_layers(TestFrame *frame, bool fixed) {
    tw_pipeline pipeline = painted();
    pipeline.targets[0] =
        (tw_target){!fixed,
                    {TW_FACTOR_SOURCE_ALPHA, .destination = TW_FACTOR_ONE_MINUS_SOURCE_ALPHA},
                    .alpha.source = TW_FACTOR_ONE};
    draw_layers(frame, pipeline, false, false, 0);
}

static void test_alpha_of_opaque_layers(TestFrame *frame, bool fixed) {
    tw_pipeline pipeline = painted();
    pipeline.alpha_mode = fixed ? TW_ALPHA_IGNORED : TW_ALPHA_TEST;
    draw_layers(frame, pipeline, false, false, 0);
}

static void discard_nothing(TestFrame *frame, bool fixed) {
    tw_pipeline pipeline = painted();
    pipeline.discards = !fixed;
    draw_layers(frame, pipeline, false, false, 0);
}

static tw_draw *add_gradient(TestFrame *frame, Look look) {
    look.depth = 0.5F;
    return add_draw(frame, add_main_pass(frame, (tw_pass_desc){0}), pipeline_with(shade_gradient),
                    look);
}

static void dense_mesh(TestFrame *frame, bool fixed) {
    tw_draw *draw = add_gradient(frame, (Look){0.25F, 0.25F, .size = 0.25F});
    (fixed ? use_packed : use_as_mesh)(frame, draw, make_grid(frame, fixed ? 24 : 200, 5));
}

/* The fix is a shorter list of indices into the same buffers. */
static void dense_buffers(TestFrame *frame, bool fixed) {
    Grid grid = make_grid(frame, 192, 5);
    const Grid coarse = make_grid(frame, 32, 5);
    for (uint32_t i = 0; fixed && i < coarse.index_count; i++)
        grid.indices[i] = (uint16_t)(6 * (coarse.indices[i] / 33 * 193 + coarse.indices[i] % 33));
    if (fixed) grid.index_count = coarse.index_count;
    use_packed(frame, add_gradient(frame, (Look){0.25F, 0.25F, .size = 0.25F}), grid);
}

static void fat_buffer(TestFrame *frame, bool fixed) {
    (fixed ? use_packed : use_interleaved)(frame, add_gradient(frame, (Look){0}),
                                           make_grid(frame, 64, 32));
}

/* The fix packs the mesh's own vertices, among which those that its clusters share are repeated. */
static void fat_mesh(TestFrame *frame, bool fixed) {
    tw_draw *draw = add_gradient(frame, (Look){0});
    Grid grid = make_grid(frame, 64, 24);
    use_as_mesh(frame, draw, grid);
    if (!fixed) return;
    MeshContents contents;
    ck_assert(temporary_contents(&frame->made, draw->mesh, &contents));
    grid.vertices = contents.vertices;
    grid.vertex_count = contents.vertex_count;
    for (uint32_t i = 0; i < grid.index_count; i++) grid.indices[i] = (uint16_t)contents.indices[i];
    use_packed(frame, draw, grid);
}

#define HOG(build, kind, tolerance, changes_picture) \
    { #build, build, tolerance, ADVICE_##kind, changes_picture }

static const Hog hogs[] = {
    HOG(load_under_a_draw, NEEDLESS_LOAD, 0, false),
    HOG(load_after_a_transfer_clear, NEEDLESS_LOAD, 0, false),
    HOG(load_after_an_empty_pass, NEEDLESS_LOAD, 0, false),
    HOG(store_depth, NEEDLESS_STORE, 0, false),
    HOG(resolve_by_command, RESOLVE_THROUGH_MEMORY, 0, false),
    HOG(gbuffer_in_two_passes, GBUFFER_THROUGH_MEMORY, 0, false),
    HOG(uncompressed_texture, UNCOMPRESSED_TEXTURES, 0, true),
    /* Levels that are made in another way compress differently once they are drawn. */
    HOG(texture_without_levels, UNMIPMAPPED_TEXTURES, 0.01, true),
    HOG(compressed_texture_without_levels, UNMIPMAPPED_TEXTURES, 0.01, true),
    HOG(sampler_without_levels, UNMIPMAPPED_TEXTURES, 0, true),
    HOG(back_to_front, BACK_TO_FRONT, 0, false),
    HOG(back_to_front_with_reversed_depth, BACK_TO_FRONT, 0, false),
    HOG(blend_opaque_layers, NEEDLESS_BLENDING, 0, false),
    HOG(test_alpha_of_opaque_layers, NEEDLESS_DISCARD, 0, false),
    HOG(discard_nothing, NEEDLESS_DISCARD, 0, false),
    /* A coarser grid is not quite the mesh that clustering makes. */
    HOG(dense_mesh, TINY_TRIANGLES, 0.05, true),
    HOG(dense_buffers, TINY_TRIANGLES, 0.05, true),
    HOG(fat_buffer, FAT_VERTICES, 0, true),
    HOG(fat_mesh, FAT_VERTICES, 0, true),
};

START_TEST(a_hog_is_named_with_the_saving_of_its_fix) {
    check_hog(&hogs[_i]);
}
END_TEST

static void expect_no_item(TestFrame *frame, AdviceKind kind) {
    frame_play(frame);
    AdviceList advice = frame_advise(frame);
    ck_assert_msg(!find_item(&advice, kind), "%s", advice_kind_name(kind));
    advice_free(&advice);
    frame_end(frame);
}

START_TEST(a_pass_that_reads_its_neighbors_is_not_merged) {
    TestFrame frame;
    frame_begin(&frame, "mali-g71");
    shade_deferred(&frame, false, 1);
    expect_no_item(&frame, ADVICE_GBUFFER_THROUGH_MEMORY);
}
END_TEST

START_TEST(blending_and_alpha_tests_that_act_are_left_alone) {
    TestFrame frame;
    frame_begin(&frame, "mali-g71");
    tw_pipeline pipeline = painted();
    pipeline.blend = _i ? TW_BLEND_NONE : TW_BLEND_OVER;
    pipeline.alpha_mode = _i ? TW_ALPHA_TEST : TW_ALPHA_IGNORED;
    draw_layers(&frame, pipeline, false, false, 0.75F);
    /* This hides them, so that the picture alone cannot tell. */
    add_draw(&frame, &frame.commands[frame.list.count - 1].command.pass, painted(), (Look){0});
    expect_no_item(&frame, _i ? ADVICE_NEEDLESS_DISCARD : ADVICE_NEEDLESS_BLENDING);
}
END_TEST

START_TEST(a_magnified_texture_needs_no_levels) {
    TestFrame frame;
    frame_begin(&frame, "mali-g71");
    draw_texture(&frame, (tw_texture_desc){128, 128, TW_FORMAT_RGBA8, .level_count = 1},
                 (tw_sampler){0});
    frame_play(&frame);
    AdviceList advice = frame_advise(&frame);
    frame_end(&frame);
    ck_assert_uint_eq(advice.count, 1);
    ck_assert_int_eq(advice.items->kind, ADVICE_UNCOMPRESSED_TEXTURES);
    ck_assert_uint_eq(advice.items->texture_count, 1);
    ck_assert_str_eq(advice.items->textures[0], "wall");
    advice_free(&advice);
}
END_TEST

/* The first instance is large enough for its triangles, and each of the others is half the last. */
START_TEST(each_instance_gets_its_own_level_of_detail) {
    TestFrame frame;
    frame_begin(&frame, "mali-g71");
    tw_draw *draw = add_gradient(&frame, (Look){.size = 0.5F, .shrink = 0.5F});
    (_i ? use_packed : use_as_mesh)(&frame, draw, make_grid(&frame, 48, 5));
    draw->instance_count = 5;
    frame_play(&frame);
    AdviceList advice = frame_advise(&frame);
    const AdviceItem *item = find_item(&advice, ADVICE_TINY_TRIANGLES);
    ck_assert_ptr_nonnull(item);
    const char *count = strstr(item->change, "23040 triangles down to ");
    ck_assert_ptr_nonnull(count);
    const long left = strtol(strrchr(count, ' '), NULL, 10);
    ck_assert_msg(left > 4608 && left < 2 * 4608, "%s", item->change);
    advice_free(&advice);
    frame_end(&frame);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_hog_is_named_with_the_saving_of_its_fix, 0,
                        sizeof hogs / sizeof *hogs);
    tcase_add_test(tests, a_pass_that_reads_its_neighbors_is_not_merged);
    tcase_add_loop_test(tests, blending_and_alpha_tests_that_act_are_left_alone, 0, 2);
    tcase_add_test(tests, a_magnified_texture_needs_no_levels);
    tcase_add_loop_test(tests, each_instance_gets_its_own_level_of_detail, 0, 2);
}
