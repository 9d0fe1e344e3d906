/* Passes: load and store, formats, stencil, scissor, viewports, and textures in and out. */
#include "raster/codecs/codecs.h"
#include "tests/gpus/probes.h"

START_TEST(load_and_store_actions) {
    for (uint32_t samples = 1; samples <= 16; samples *= 4) {
        Rig *rig = rig_create(
            (RigDesc){.backend = (tw_backend)_i, .width = 37, .height = 21, .samples = samples});
        tw_color_attachment *color = &rig->pass.colors[0];
        tw_texture *depth = rig->pass.depth.texture = rig_texture(
            rig, (tw_texture_desc){.width = 37, .height = 21, .format = TW_FORMAT_R32F});
        color->clear[2] = color->clear[3] = 1;
        rig_rectangle(rig, color_pipeline(), (Area){0, 0, 10, 21}, 0.25, RED);
        rig_run(rig);
        ck_assert_uint_eq(rig_count_pixels(rig, BLUE_PIXEL), 27 * 21);
        ck_assert_float_eq(texture_float(depth, 9, 20), 0.25F);
        ck_assert_float_eq(texture_float(depth, 36, 20), 1);

        rig_clear(rig);
        color->load = rig->pass.depth.load = TW_LOAD_KEEP;
        rig->pass.depth.store = TW_STORE_DISCARD;
        rig_rectangle(rig, color_pipeline(), (Area){0, 0, 15, 21}, 0.5, GREEN);
        rig_run(rig);
        ck_assert_uint_eq(rig_count_pixels(rig, RED_PIXEL), 10 * 21);
        ck_assert_uint_eq(rig_count_pixels(rig, GREEN_PIXEL), 5 * 21);
        ck_assert_uint_eq(rig_count_pixels(rig, BLUE_PIXEL), 22 * 21);
        ck_assert_float_eq(texture_float(depth, 12, 0), 1);

        const uint64_t picture = rig_hash(rig);
        color->load = TW_LOAD_CLEAR;
        color->store = TW_STORE_DISCARD;
        rig_run(rig);
        ck_assert_uint_eq(rig_hash(rig), picture);
        rig_destroy(rig);
    }
}
END_TEST

static void write_every_color(const tw_fragment_batch *batch) {
    for (int slot = 0; slot < TW_MAX_COLORS; slot++) {
        for (int k = 0; k < 4; k++)
            TW_EACH_LANE (i, batch) batch->out[slot][k][i] = batch->varying[k][i];
    }
}

START_TEST(each_format_rounds_in_its_own_way_in_any_slot) {
    static const struct {
        tw_format format;
        uint32_t words[2];
    } formats[] = {
        {TW_FORMAT_RGBA8_SRGB, {RGBA(137, 231, 255, 191)}},
        {TW_FORMAT_RGBA16F, {0x3A663400, 0x3A004000}},
        {TW_FORMAT_RGBA8, {RGBA(64, 204, 255, 191)}},
        {TW_FORMAT_RGB10_A2, {256 | 818 << 10 | 1023 << 20 | 2U << 30}},
        {TW_FORMAT_RG16F, {0x3A663400}},
        {TW_FORMAT_R32F, {0x3E800000}},
    };
    Rig *rig = rig_create((RigDesc){.backend = (tw_backend)_i, .width = 20, .height = 20});
    tw_pipeline pipeline = color_pipeline();
    pipeline.shader.fragment = write_every_color;
    pipeline.writes = (1 << TW_MAX_COLORS) - 1;
    add_cover(rig, pipeline, 0.5, (Color){0.25F, 0.8F, 2, 0.75F});
    for (int first = 0; first < COUNT_OF(formats); first++) {
        rig->pass.samples = first % 2 ? 4 : 1;
        for (int slot = 0; slot < TW_MAX_COLORS; slot++) {
            rig->pass.colors[slot].texture = rig_texture(
                rig, (tw_texture_desc){
                         .width = 20, .height = 20, .format = formats[(first + slot) % 6].format});
        }
        rig_run(rig);
        for (int slot = 0; slot < TW_MAX_COLORS; slot++) {
            const uint32_t *expected = formats[(first + slot) % 6].words,
                           words = expected[1] ? 2 : 1;
            for (uint32_t w = 0; w < words; w++)
                ck_assert_uint_eq(texture_word(rig->pass.colors[slot].texture, 19 * words + w, 19),
                                  expected[w]);
        }
    }
    rig_destroy(rig);
}
END_TEST

static Rig *stencil_rig(int backend) {
    Rig *rig = rig_create((RigDesc){.backend = (tw_backend)backend, .width = 16, .height = 16});
    rig->pass.stencil.enabled = true;
    rig->pass.stencil.texture =
        rig_texture(rig, (tw_texture_desc){.width = 16, .height = 16, .format = TW_FORMAT_R32F});
    return rig;
}

START_TEST(stencil_operations) {
    static const uint8_t from_0[] = {0, 0, 9, 255, 1, 0, 1, 255},
                         from_255[] = {255, 0, 9, 0, 255, 254, 0, 254};
    Rig *rig = stencil_rig(_i);
    add_cover(rig, color_pipeline(), 0.25, RED);
    add_cover(rig, color_pipeline(), 0.5, GREEN);
    tw_pipeline *pipeline = &rig->pipelines[1];
    for (uint32_t i = 0; i < 8 * 3 * 2; i++) {
        const tw_stencil_op op = i % 8;
        const uint32_t outcome = i / 8 % 3;
        rig->pass.stencil.clear = i < 24 ? 0 : 255;
        pipeline->depth_test = outcome == 2 ? TW_COMPARE_GREATER : TW_COMPARE_LESS;
        pipeline->stencil_front =
            (tw_stencil_face){.compare = outcome ? TW_COMPARE_ALWAYS : TW_COMPARE_NEVER,
                              .on_fail = outcome == 0 ? op : 0,
                              .on_depth_fail = outcome == 1 ? op : 0,
                              .on_pass = outcome == 2 ? op : 0,
                              .reference = 9};
        rig_run(rig);
        ck_assert_float_eq(texture_float(rig->pass.stencil.texture, 7, 9),
                           (i < 24 ? from_0 : from_255)[op]);
        ck_assert_uint_eq(rig_pixel(rig, 7, 9), outcome == 2 ? GREEN_PIXEL : RED_PIXEL);
    }
    rig_destroy(rig);
}
END_TEST

START_TEST(stencil_masks_faces_and_loading) {
    Rig *rig = stencil_rig(_i);
    rig->pass.stencil.clear = 0x50;
    tw_pipeline mark = color_pipeline(), fill = color_pipeline();
    mark.shader.fragment = NULL;
    mark.clockwise_front = true;
    mark.stencil_front.on_pass = TW_STENCIL_ZERO;
    mark.stencil_back =
        (tw_stencil_face){.on_pass = TW_STENCIL_REPLACE, .reference = 0xA3, .protected_bits = 0xF0};
    rig_rectangle(rig, mark, (Area){2, 2, 7, 9}, 0.5, RED);
    rig_run(rig);
    ck_assert_float_eq(texture_float(rig->pass.stencil.texture, 2, 2), 0x53);
    rig_clear(rig);
    rig->pass.stencil.load = TW_LOAD_KEEP;
    fill.stencil_front =
        (tw_stencil_face){.compare = TW_COMPARE_EQUAL, .reference = 0x03, .ignored_bits = 0xF0};
    add_cover(rig, fill, 0.5, GREEN);
    rig_run(rig);
    ck_assert_uint_eq(rig_count_pixels(rig, GREEN_PIXEL), 5 * 7);
    rig_destroy(rig);
}
END_TEST

START_TEST(a_viewport_scales_and_a_scissor_cuts) {
    Rig *rig = rig_create((RigDesc){.backend = (tw_backend)_i, .samples = 4});
    tw_draw *draw = rig_rectangle(rig, color_pipeline(), (Area){32, -64, 128, 32}, 0.5, RED);
    draw->viewport = (tw_rect){5, 7, 30, 22};
    rig_run(rig);
    ck_assert_uint_eq(rig_count_pixels(rig, RED_PIXEL), 15 * 11);
    ck_assert_uint_eq(rig_pixel(rig, 20, 7), RED_PIXEL);
    ck_assert_uint_eq(rig_pixel(rig, 34, 17), RED_PIXEL);
    draw->scissor = (tw_rect){23, 0, 1000, 10};
    rig_run(rig);
    ck_assert_uint_eq(rig_count_pixels(rig, RED_PIXEL), 12 * 3);
    assert_counter(rig, PIXELS_COVERED, 12 * 3);
    rig_destroy(rig);
}
END_TEST

/* Half a texel off, each pixel mixes two texels, and the first column wraps around to the last. */
START_TEST(a_rendered_texture_can_be_sampled) {
    Rig *source = rig_create((RigDesc){.backend = (tw_backend)_i, .samples = 4});
    source->pass.colors[0].clear[3] = 1;
    rig_rectangle(source, color_pipeline(), (Area){32, 0, 64, 64}, 0.5, RED);
    rig_run(source);
    Rig *rig = rig_create((RigDesc){.backend = (tw_backend)_i});
    rig_bind(rig, rig_rectangle(rig, texture_pipeline(), (Area){0.5, 0, 64.5, 64}, 0.5, WHITE),
             source->target, (tw_sampler){0});
    rig_run(rig);
    ck_assert_uint_eq(rig_count_pixels(rig, RED_PIXEL), 31 * 64);
    ck_assert(pixels_near(rig_pixel(rig, 0, 40), RGBA(188, 0, 0, 255), 1));
    ck_assert_uint_eq(rig_pixel(rig, 32, 40), rig_pixel(rig, 0, 40));
    rig_destroy(rig);
    rig_destroy(source);
}
END_TEST

static void keep_the_brighter(const tw_fragment_batch *batch) {
    for (int k = 0; k < 4; k++)
        TW_EACH_LANE (i, batch)
            batch->out[0][k][i] = tw_max(batch->varying[k][i], batch->stored[0][k][i]);
}

START_TEST(a_shader_can_blend_by_itself) {
    Rig *rig =
        rig_create((RigDesc){.backend = (tw_backend)_i, .samples = 4, .format = TW_FORMAT_RGBA8});
    tw_pipeline pipeline = color_pipeline();
    pipeline.shader.fragment = keep_the_brighter;
    pipeline.reads = 1 << TW_SLOT_COLOR;
    pipeline.depth_test = TW_COMPARE_ALWAYS;
    rig_rectangle(rig, color_pipeline(), (Area){0, 0, 8.5, 64}, 0.5, RED);
    add_cover(rig, pipeline, 0.5, (Color){0.2F, 0.4F, 0, 1});
    add_cover(rig, pipeline, 0.5, (Color){0, 0.2F, 0.8F, 1});
    rig_run(rig);
    ck_assert_uint_eq(rig_count_pixels(rig, RGBA(255, 102, 204, 255)), 8 * 64);
    ck_assert_uint_eq(rig_count_pixels(rig, RGBA(153, 102, 204, 255)), 64);
    ck_assert_uint_eq(rig_count_pixels(rig, RGBA(51, 102, 204, 255)), 55 * 64);
    rig_destroy(rig);
}
END_TEST

enum {
    TEXTURE_WIDTH = 93,
    TEXTURE_HEIGHT = 70,
    LEVELS = 4,
    ETC_CODECS = 5,
    ERROR_COLOR = 0xFF00FF
};

/* Fills a level with random legal blocks, and with their texels. */
static void make_level(TestRandom *random, const tw_texture_desc *desc, uint32_t level,
                       uint8_t *blocks, uint32_t *texels) {
    const tw_compression codec = desc->compression;
    const uint32_t width = desc->width >> level, height = desc->height >> level,
                   bytes = codec_block_bytes(codec);
    for (uint32_t top = 0; top < height; top += codec.block_height) {
        for (uint32_t left = 0; left < width; left += codec.block_width, blocks += bytes) {
            uint32_t block[CODEC_MAX_BLOCK_TEXELS];
            do {
                for (uint32_t i = 0; i < bytes; i++) blocks[i] = (uint8_t)random_bits(random);
                codec_decode_block(codec, desc->format, blocks, block);
            } while ((block[0] & 0xFFFFFF) == ERROR_COLOR);
            for (uint32_t i = 0; i < (uint32_t)codec.block_width * codec.block_height; i++) {
                uint32_t x = left + i % codec.block_width, y = top + i / codec.block_width;
                if (x < width && y < height) texels[y * width + x] = block[i];
            }
        }
    }
}

START_TEST(a_compressed_texture_samples_like_its_texels) {
    static uint8_t blocks[LEVELS][16 * 24 * 18];
    static uint32_t texels[LEVELS][TEXTURE_WIDTH * TEXTURE_HEIGHT];
    const uint32_t which = (uint32_t)_i;
    TestRandom random = {which};
    tw_texture_desc plain = {.width = TEXTURE_WIDTH,
                             .height = TEXTURE_HEIGHT,
                             .level_count = LEVELS,
                             .format = which % 2 ? TW_FORMAT_RGBA8 : TW_FORMAT_RGBA8_SRGB},
                    compressed = plain;
    compressed.compression = which < ETC_CODECS ? (tw_compression){TW_CODEC_ETC2_RGB + which, 4, 4}
                                                : codec_astc(which - ETC_CODECS);
    for (uint32_t level = 0; level < LEVELS; level++) {
        make_level(&random, &compressed, level, blocks[level], texels[level]);
        compressed.levels[level] = blocks[level];
        plain.levels[level] = texels[level];
    }
    Rig *rig =
        rig_create((RigDesc){.backend = which % TW_BACKEND_COUNT, .format = TW_FORMAT_RGBA16F});
    const tw_texture *textures[] = {rig_texture(rig, plain), rig_texture(rig, compressed)};
    ck_assert_ptr_null(tw_texture_pixels(textures[1], 0).data);
    const Corner floor[] = {{0, 64, 0.5, WHITE, -0.2F, -0.1F, 1},
                            {128, 64, 0.5, WHITE, 1.3F, 0, 1},
                            {0, -20, 0.5, WHITE, -1, 9, 9}};
    tw_draw *draw = rig_triangles(rig, texture_pipeline(), floor, 3);
    for (uint32_t mode = 0; mode < 6; mode++) {
        uint64_t pictures[2];
        for (int i = 0; i < 2; i++) {
            rig_bind(rig, draw, textures[i],
                     (tw_sampler){.wrap_u = mode % 3,
                                  .wrap_v = (mode + 1) % 3,
                                  .magnify = mode / 3,
                                  .minify = mode / 3,
                                  .mip = mode % 2});
            rig_run(rig);
            pictures[i] = texture_hash(rig->target, 2);
        }
        ck_assert_uint_gt(RIG_COUNTER(rig, PIXELS_COVERED), 3000);
        ck_assert_uint_eq(pictures[1], pictures[0]);
    }
    rig_destroy(rig);
}
END_TEST

void add_tests(TCase *tests) {
    add_backend_test(tests, load_and_store_actions);
    add_backend_test(tests, each_format_rounds_in_its_own_way_in_any_slot);
    add_backend_test(tests, stencil_operations);
    add_backend_test(tests, stencil_masks_faces_and_loading);
    add_backend_test(tests, a_viewport_scales_and_a_scissor_cuts);
    add_backend_test(tests, a_rendered_texture_can_be_sampled);
    add_backend_test(tests, a_shader_can_blend_by_itself);
    tcase_add_loop_test(tests, a_compressed_texture_samples_like_its_texels, 0,
                        ETC_CODECS + CODEC_ASTC_SIZES);
}
