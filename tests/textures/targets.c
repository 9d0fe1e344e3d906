/* Drawing into levels, layers, samples and areas, and into narrow depth and stencil. */
#include <math.h>
#include <stdlib.h>

#include "tests/textures/reference.h"

enum { WIDTH = 70, HEIGHT = 50 };

static Rig *scattered(tw_backend backend, uint32_t samples) {
    Rig *rig = rig_create(
        (RigDesc){backend, .threads = 2, .width = WIDTH, .height = HEIGHT, .samples = samples});
    for (uint64_t seed = 0; seed < 2; seed++)
        rig_random_triangles(rig, color_pipeline(), 20, 25, &(TestRandom){seed});
    return rig;
}

START_TEST(a_pass_draws_into_one_level_and_layer_and_no_other) {
    Rig *rig = scattered(TESTED_BACKEND, 1);
    rig_run(rig);
    const uint64_t picture = rig_hash(rig);
    for (int deep = 0; deep < 2; deep++) {
        tw_texture *texture = rig_texture(
            rig, (tw_texture_desc){2 * WIDTH + 1, 2 * HEIGHT, .level_count = 3, .layers = 8,
                                   .shape = deep ? TW_SHAPE_3D : TW_SHAPE_2D});
        const uint64_t empty = pixels_hash(tw_texture_layer_pixels(texture, 1, 0));
        rig->pass.colors[0] = (tw_color_attachment){texture, .level = 1, .layer = 2};
        rig_run(rig);
        rig->pass.colors[0] = (tw_color_attachment){
            .texture = rig_view(rig, texture, (tw_texture_view_desc){.first_level = 1, 1, 1}),
            .layer = 2};
        rig_run(rig);
        for (uint32_t layer = 0; layer < 4; layer++) {
            ck_assert_uint_eq(pixels_hash(tw_texture_layer_pixels(texture, 1, layer)),
                              layer >= 2 ? picture : empty);
        }
    }
    rig_destroy(rig);
}
END_TEST

START_TEST(stored_samples_carry_a_picture_from_pass_to_pass) {
    static const uint32_t counts[] = {4, 8, 16};
    for (int i = 0; i < 3; i++) {
        Rig *rig = scattered(TESTED_BACKEND, counts[i]);
        rig_run(rig);
        const uint64_t picture = rig_hash(rig);
        const tw_region target = {.texture = rig->target};
        tw_texture_desc samples = {WIDTH, HEIGHT, .samples = counts[i]};
        tw_pass_desc pass = rig->pass;
        pass.samples = 0;
        pass.colors[0].texture = rig_texture(rig, samples);
        samples.format = TW_FORMAT_R32F;
        pass.depth.texture = rig_texture(rig, samples);
        pass.draw_count = 1;
        MUST(tw_pass_submit, rig->context, &pass);
        tw_pass_desc second = pass;
        second.draws++;
        second.colors[0].load = second.depth.load = TW_LOAD_KEEP;
        second.colors[0].resolved.texture = rig->target;
        MUST(tw_clear, rig->context, &target, (const float[4]){1, 0, 1, 1});
        MUST(tw_pass_run, rig->context, &second);
        ck_assert_uint_eq(rig_hash(rig), picture);
        MUST(tw_clear, rig->context, &target, (const float[4]){1, 0, 1, 1});
        MUST(tw_resolve_samples, rig->context, &(tw_region){.texture = pass.colors[0].texture},
             &target, TW_RESOLVE_STRAIGHT_ALPHA);
        ck_assert_uint_eq(rig_hash(rig), picture);
        rig_destroy(rig);
    }
}
END_TEST

/* Gives a bit for each of the pixel's four samples that is red. */
static void gather_samples(const tw_fragment_batch *batch) {
    int32_t x[TW_BATCH_LANES], y[TW_BATCH_LANES], sample[TW_BATCH_LANES];
    tw_lanes texel[4];
    memset(batch->out[0][0], 0, sizeof(tw_lanes));
    for (int32_t s = 0; s < 4; s++) {
        TW_EACH_LANE (i, batch) {
            x[i] = (int32_t)batch->x[i];
            y[i] = (int32_t)batch->y[i];
            sample[i] = s;
        }
        tw_fetch(batch->textures, &(tw_texel_address){x, y, .sample = sample},
                 &(tw_lookup){0, TW_RED, texel});
        TW_EACH_LANE (i, batch) batch->out[0][0][i] += texel[0][i] * (float)(1 << s);
    }
}

START_TEST(a_shader_fetches_each_stored_sample) {
    Rig *rig = rig_create((RigDesc){TESTED_BACKEND, .format = TW_FORMAT_R32F});
    tw_texture *samples = rig_texture(rig, (tw_texture_desc){64, 64, TW_FORMAT_R8, .samples = 4});
    rig->pass.colors[0].texture = samples;
    rig_rectangle(rig, color_pipeline(), (Area){0, 0, 20.5, 30.25}, 0.5, (Color){1, 0, 0, 1});
    rig_run(rig);
    rig_clear(rig);
    rig->pass.colors[0].texture = rig->target;
    tw_pipeline reader = color_pipeline();
    reader.shader.fragment = gather_samples;
    rig_bind(rig, rig_rectangle(rig, reader, (Area){0, 0, 64, 64}, 0.5, (Color){0}), samples,
             (tw_sampler){0});
    rig_run(rig);
    /* Samples 0 and 2 lie in a pixel's left half, and sample 0 alone in its top quarter. */
    ck_assert_float_eq(texture_float(rig->target, 19, 9), 15);
    ck_assert_float_eq(texture_float(rig->target, 20, 9), 1 + 4);
    ck_assert_float_eq(texture_float(rig->target, 9, 30), 1);
    ck_assert_float_eq(texture_float(rig->target, 21, 9), 0);
    rig_destroy(rig);
}
END_TEST

START_TEST(nothing_changes_outside_the_render_area) {
    Rig *rig = scattered(TESTED_BACKEND, 4);
    rig_run(rig);
    const tw_rect area = {13, 18, 41, 19};
    tw_texture *larger = rig_texture(rig, (tw_texture_desc){WIDTH + 9, .height = HEIGHT + 30});
    MUST(tw_clear, rig->context, &(tw_region){.texture = larger}, (const float[4]){0, 1, 0, 1});
    rig->pass.colors[0].texture = larger;
    rig->pass.area = area;
    rig_run(rig);
    for (uint32_t y = 0; y < HEIGHT + 30; y++) {
        for (uint32_t x = 0; x < WIDTH + 9; x++) {
            const bool inside = x - area.x < area.width && y - area.y < area.height;
            EXPECT(texture_word(larger, x, y) ==
                       (inside ? rig_pixel(rig, x, y) : RGBA(0, 255, 0, 255)),
                   "%u,%u is wrong", x, y);
        }
    }
    ck_assert_uint_le(RIG_COUNTER(rig, PIXELS_COVERED), area.width * area.height);
    rig_destroy(rig);
}
END_TEST

static uint32_t narrow_texel(const tw_texture *texture, uint32_t x, uint32_t y) {
    const tw_pixels pixels = tw_texture_pixels(texture, 0);
    const uint32_t bytes = tw_format_describe(pixels.format).bytes;
    uint32_t value = 0;
    memcpy(&value, (uint8_t *)pixels.data + y * pixels.row_bytes + x * bytes, bytes);
    return value;
}

START_TEST(sixteen_bit_depth_is_rounded_before_it_is_tested) {
    Rig *rig = rig_create((RigDesc){.backend = TESTED_BACKEND});
    const double step = 1.0 / 65535, depth = 30000 * step;
    tw_pipeline or_equal = color_pipeline(), biased = color_pipeline();
    or_equal.depth_test = TW_COMPARE_LESS_EQUAL;
    or_equal.stencil_front = (tw_stencil_face){.on_pass = TW_STENCIL_INCREMENT};
    biased.depth_bias.constant = -3;
    rig->pass.depth.texture = rig_texture(rig, (tw_texture_desc){64, 64, .format = TW_FORMAT_R16});
    rig->pass.stencil = (tw_stencil_attachment){
        true, rig_texture(rig, (tw_texture_desc){64, 64, .format = TW_FORMAT_R8_UINT}),
        .clear = 200};
    rig_rectangle(rig, color_pipeline(), (Area){0, 0, 64, 48}, depth, (Color){1, 0, 0, 1});
    rig_run(rig);
    rig_clear(rig);
    rig->pass.colors[0].load = rig->pass.depth.load = rig->pass.stencil.load = TW_LOAD_KEEP;
    const Color green = {0, 1, 0, 1};
    rig_rectangle(rig, color_pipeline(), (Area){0, 0, 16, 48}, depth - 0.4 * step, green);
    rig_rectangle(rig, or_equal, (Area){16, 0, 32, 48}, depth + 0.4 * step, green);
    or_equal.stencil_front = (tw_stencil_face){0}; /* which lets hierarchical Z act */
    rig_rectangle(rig, or_equal, (Area){32, 0, 48, 48}, depth + 0.4 * step, green);
    rig_rectangle(rig, biased, (Area){48, 0, 64, 48}, depth, green);
    rig_run(rig);
    ck_assert_uint_eq(rig_count_pixels(rig, RGBA(255, 0, 0, 255)), 16 * 48);
    ck_assert_uint_eq(rig_pixel(rig, 5, 5), RGBA(255, 0, 0, 255));
    ck_assert_uint_eq(narrow_texel(rig->pass.depth.texture, 20, 5), 30000);
    ck_assert_uint_eq(narrow_texel(rig->pass.depth.texture, 50, 5), 29997);
    ck_assert_uint_eq(narrow_texel(rig->pass.depth.texture, 50, 50), 65535);
    ck_assert_uint_eq(narrow_texel(rig->pass.stencil.texture, 20, 5), 201);
    ck_assert_uint_eq(narrow_texel(rig->pass.stencil.texture, 5, 5), 200);
    rig_destroy(rig);
}
END_TEST

START_TEST(a_pass_may_sample_what_it_does_not_store) {
    Rig *rig = rig_create((RigDesc){TESTED_BACKEND, .format = TW_FORMAT_R32F});
    tw_texture *depth = rig_texture(rig, (tw_texture_desc){64, 64, .format = TW_FORMAT_R32F});
    MUST(tw_clear, rig->context, &(tw_region){.texture = depth}, (const float[4]){0.75F});
    rig->pass.depth = (tw_depth_attachment){depth, TW_LOAD_KEEP, .store = TW_STORE_DISCARD};
    rig_bind(rig, rig_rectangle(rig, texture_pipeline(), (Area){0, 0, 64, 64}, 0.5, (Color){0}),
             depth, (tw_sampler){0});
    rig_run(rig);
    ck_assert_float_eq(texture_float(rig->target, 9, 9), 0.75F);
    ck_assert_float_eq(texture_float(depth, 9, 9), 0.75F);
    rig_destroy(rig);
}
END_TEST

/* Its uniforms are the counters of the pass before, which are added up when that is complete. */
static void color_from_texture(const tw_vertex_batch *batch) {
    const tw_counters *before = batch->uniforms;
    EXPECT(before->value[TW_COUNTER_TRIANGLES_IN] == 2, "the pass before is not complete");
    tw_sample(batch->textures,
              &(tw_coordinates){.u = batch->attribute[4 + VARYING_UV],
                                .v = batch->attribute[5 + VARYING_UV]},
              &(tw_lookup){0, TW_RGBA, batch->out + VARYING_COLOR}, 1);
}

/* On Bifrost the first pass's tiles would otherwise be rendered beside the second's vertices. */
START_TEST(a_vertex_shader_samples_what_the_pass_before_drew) {
    Rig *rig = rig_create((RigDesc){.backend = TESTED_BACKEND});
    tw_counters counters = {0};
    tw_pipeline reader = color_pipeline();
    reader.shader.varyings = color_from_texture;
    reader.varying_count = 4;
    tw_draw *second = rig_rectangle(rig, reader, (Area){0, 0, 64, 64}, 0.5, (Color){0});
    const tw_pass_desc first = {
        TESTED_BACKEND,
        .colors = {{.texture = rig_texture(rig, (tw_texture_desc){64, .height = 64})}},
        .draws =
            rig_rectangle(rig, color_pipeline(), (Area){0, 0, 64, 64}, 0.5, (Color){0, 0, 1, 1}),
        .draw_count = 1, .counters = &counters};
    rig_bind(rig, second, first.colors[0].texture, (tw_sampler){0});
    second->uniforms = &counters;
    MUST(tw_pass_submit, rig->context, &first);
    tw_pass_desc pass = rig->pass;
    pass.draw_count = 1;
    MUST(tw_pass_run, rig->context, &pass);
    ck_assert_uint_eq(rig_count_pixels(rig, RGBA(0, 0, 255, 255)), 64 * 64);
    rig_destroy(rig);
}
END_TEST

static void keep_first_attribute(const tw_vertex_batch *batch) {
    *(float *)batch->uniforms = batch->attribute[0][0];
    for (int k = 0; k < 4; k++) memset(batch->out[k], 0, sizeof(tw_lanes));
}

START_TEST(a_vertex_buffer_holds_what_the_pass_before_drew) {
    Rig *rig = rig_create((RigDesc){.backend = TESTED_BACKEND, .threads = 1});
    tw_texture *drawn = rig_texture(rig, (tw_texture_desc){512, 512, .format = TW_FORMAT_R32F});
    const tw_pixels pixels = tw_texture_pixels(drawn, 0);
    const tw_pass_desc first = {TESTED_BACKEND, .colors = {{drawn, .clear = {5}}}};
    const tw_vertices vertices = {
        .count = 3,
        .buffers =
            &(tw_vertex_buffer){(char *)pixels.data + 511 * pixels.row_bytes + 2000, .bytes = 12},
        .buffer_count = 1,
        .attributes = &(tw_vertex_attribute){.format = TW_FORMAT_R32F},
        .attribute_count = 1};
    float seen = 0;
    tw_pass_desc second = rig->pass;
    second.draws = &(tw_draw){&(tw_pipeline){.shader.position = keep_first_attribute},
                              .uniforms = &seen, .vertices = &vertices};
    second.draw_count = 1;
    MUST(tw_pass_submit, rig->context, &first);
    MUST(tw_pass_run, rig->context, &second);
    ck_assert_float_eq(seen, 5);
    rig_destroy(rig);
}
END_TEST

static void sample_the_middle(const tw_compute_batch *batch) {
    tw_lanes half, out[4];
    TW_EACH_LANE (i, batch) half[i] = 0.5F;
    tw_sample(batch->textures, &(tw_coordinates){.u = half, .v = half},
              &(tw_lookup){0, TW_RGBA, out}, 1);
    for (int k = 0; k < 4; k++) ((uint32_t *)batch->uniforms)[k] = tw_bits_of(out[k][0]);
}

START_TEST(swizzles_add_up_and_a_filtered_nan_has_fixed_bits) {
    Rig *rig = rig_create((RigDesc){0});
    const float texels[] = {INFINITY, 2, -INFINITY, 4};
    tw_texture *view =
        rig_texture(rig, (tw_texture_desc){2, 1, TW_FORMAT_RG32F, .levels = {texels}, 1});
    view = rig_view(rig, view, (tw_texture_view_desc){.swizzle = {TW_SWIZZLE_G, TW_SWIZZLE_R}});
    view = rig_view(rig, view,
                    (tw_texture_view_desc){.swizzle = {[2] = TW_SWIZZLE_R, TW_SWIZZLE_ZERO}});
    uint32_t found[4] = {0};
    const uint32_t wanted[] = {tw_bits_of(3), 0x7FC00000, tw_bits_of(3), 0};
    MUST(tw_dispatch, rig->context,
         &(tw_dispatch_desc){sample_the_middle,
                             {1, 1, 1},
                             {1, 1, 1},
                             .uniforms = found,
                             .textures = &(tw_binding){.texture = view},
                             1});
    for (int k = 0; k < 4; k++) ck_assert_uint_eq(found[k], wanted[k]);
    rig_destroy(rig);
}
END_TEST

START_TEST(a_texture_lies_in_the_callers_memory) {
    Rig *rig = scattered(TESTED_BACKEND, 1);
    rig_run(rig);
    tw_texture_desc desc = {WIDTH, .height = HEIGHT};
    const size_t bytes = tw_texture_bytes(&desc, NULL), guard = TW_TEXTURE_ALIGNMENT;
    uint8_t *memory = aligned_alloc(guard, (bytes / guard + 3) * guard);
    ck_assert_ptr_nonnull(memory);
    memset(memory, 0xA5, bytes + 2 * guard);
    desc.memory = memory + guard;
    tw_texture *first = rig->pass.colors[0].texture = tw_texture_create(&desc, NULL);
    rig_run(rig);
    tw_texture_destroy(first);
    tw_texture *second = tw_texture_create(&desc, NULL);
    ck_assert_uint_eq(pixels_hash(tw_texture_pixels(second, 0)), rig_hash(rig));
    for (size_t i = 0; i < guard; i++)
        ck_assert(memory[i] == 0xA5 && memory[guard + bytes + i] == 0xA5);
    tw_texture_destroy(second);
    free(memory);
    rig_destroy(rig);
}
END_TEST

START_TEST(placements_say_where_each_level_and_layer_lies) {
    static _Alignas(TW_TEXTURE_ALIGNMENT) uint8_t memory[1 << 15];
    tw_texture_desc desc = {
        19, 7, TW_FORMAT_RG16F, .level_count = 3, .layers = 4, .memory = memory};
    Rig *rig = rig_create((RigDesc){0});
    for (int round = 0; round < 2; round++) {
        desc.shape = round ? TW_SHAPE_3D : TW_SHAPE_2D;
        ck_assert_uint_le(tw_texture_bytes(&desc, NULL), sizeof memory);
        const tw_texture *texture = rig_texture(rig, desc);
        for (uint32_t i = 0; i < 4 * 5; i++) {
            const uint32_t level = i / 5, layer = i % 5;
            const tw_placement placement = tw_texture_placement(&desc, level, layer);
            const tw_pixels pixels = tw_texture_layer_pixels(texture, level, layer);
            ck_assert_ptr_eq(pixels.data, placement.row_bytes ? memory + placement.offset : NULL);
            ck_assert_uint_eq(pixels.row_bytes, placement.row_bytes);
            if (pixels.data)
                ck_assert_uint_eq(placement.offset, tw_texture_placement(&desc, level, 0).offset +
                                                        layer * placement.layer_bytes);
        }
    }
    desc.format = TW_FORMAT_RGBA8;
    desc.compression = (tw_compression){TW_CODEC_BC1_RGB, 4, 4};
    const tw_placement blocks = tw_texture_placement(&desc, 0, 1);
    ck_assert(blocks.row_bytes == 5 * 8 && blocks.layer_bytes == 2 * 5 * 8 &&
              blocks.offset == 2 * 5 * 8);
    ck_assert_uint_eq(tw_texture_placement(NULL, 0, 0).row_bytes, 0);
    rig_destroy(rig);
}
END_TEST

/* Bifrost writes each tile by itself. The others fill rows, past the cache if the image is large.
 */
START_TEST(untouched_tiles_get_the_clear_at_any_size) {
    uint64_t hashes[2];
    for (uint32_t i = 0; i < 2; i++) {
        Rig *rig = rig_create((RigDesc){i ? TW_BACKEND_BIFROST : TW_BACKEND_VEGA, .threads = 3,
                                        .width = _i ? 2003 : 203, .height = _i ? 1701 : 171});
        rig->pass.colors[0].clear[1] = rig->pass.colors[0].clear[3] = 0.5F;
        rig_random_triangles(rig, color_pipeline(), 12, 30, &(TestRandom){3});
        rig_run(rig);
        rig->pass.area = (tw_rect){21, 5, 150, 140};
        rig->pass.colors[0].clear[0] = 1;
        rig_run(rig);
        hashes[i] = rig_hash(rig);
        rig_destroy(rig);
    }
    ck_assert_uint_eq(hashes[0], hashes[1]);
}
END_TEST

START_TEST(a_download_of_several_samples_gives_the_first) {
    Rig *rig = scattered(TW_BACKEND_VEGA, 4);
    rig->pass.colors[0].resolve = TW_RESOLVE_FIRST_SAMPLE;
    rig_run(rig);
    tw_texture *samples = rig->pass.colors[0].texture =
        rig_texture(rig, (tw_texture_desc){WIDTH, HEIGHT, TW_FORMAT_RGBA8_SRGB, .samples = 4});
    rig_run(rig);
    static uint32_t found[HEIGHT][WIDTH];
    ck_assert(tw_download(rig->context, &(tw_region){.texture = samples}, found, NULL, NULL));
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++)
        EXPECT(found[i / WIDTH][i % WIDTH] == rig_pixel(rig, i % WIDTH, i / WIDTH), "pixel %u", i);
    rig_destroy(rig);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, placements_say_where_each_level_and_layer_lies);
    add_backend_test(tests, a_pass_draws_into_one_level_and_layer_and_no_other);
    add_backend_test(tests, stored_samples_carry_a_picture_from_pass_to_pass);
    add_backend_test(tests, a_shader_fetches_each_stored_sample);
    tcase_add_loop_test(tests, untouched_tiles_get_the_clear_at_any_size, 0, 2);
    tcase_add_test(tests, a_download_of_several_samples_gives_the_first);
    add_backend_test(tests, nothing_changes_outside_the_render_area);
    add_backend_test(tests, sixteen_bit_depth_is_rounded_before_it_is_tested);
    add_backend_test(tests, a_pass_may_sample_what_it_does_not_store);
    add_backend_test(tests, a_vertex_shader_samples_what_the_pass_before_drew);
    add_backend_test(tests, a_vertex_buffer_holds_what_the_pass_before_drew);
    tcase_add_test(tests, swizzles_add_up_and_a_filtered_nan_has_fixed_bits);
    add_backend_test(tests, a_texture_lies_in_the_callers_memory);
}
