/* What the statistics say of a program's frames: the savings that each chip's design promises. */
#include <jansson.h>
#include <stdio.h>

#include "tests/vulkan/harness.h"

enum { SIDE = 64, PIXELS = SIDE * SIDE, IMAGE_BYTES = 4 * PIXELS };

/* Without compression, the bytes are those of the texels. */
#define MALI "TILEWRIGHT_GPU=mali-g71 TILEWRIGHT_BACKEND= TILEWRIGHT_SET=compression=off"

static json_t *statistics;

static void measure(const char *variables, void (*scene)(void)) {
    const TestPath path = scratch_path("stats.json");
    char all[2 * sizeof path.text];
    snprintf(all, sizeof all, "%s TILEWRIGHT_STATS=%s", variables, path.text);
    run_apart(all, scene);
    json_decref(statistics);
    statistics = json_load_file(path.text, 0, NULL);
    ck_assert_uint_eq(json_array_size(json_object_get(statistics, "frames")), 1);
}

static json_int_t counter(const char *name) {
    json_int_t value;
    ck_assert(!json_unpack(statistics, "{s[{s{sI}}]}", "frames", "counters", name, &value));
    return value;
}

static json_int_t bytes(const char *stream, const char *way) {
    json_int_t value;
    ck_assert(!json_unpack(statistics, "{s[{s{s{sI}}}]}", "frames", "bytes", stream, way, &value));
    return value;
}

static void draw_deferred(void) {
    const char *lighting =
        GLSL(
        layout(input_attachment_index = 0, binding = 0) uniform subpassInput albedo;
        layout(input_attachment_index = 1, binding = 1) uniform subpassInput depth;
        layout(location = 0) out vec4 color;
        void main() { color = subpassLoad(albedo) * subpassLoad(depth).r; });
    start();
    const Image albedo = IMAGE(SIDE, SIDE), lit = IMAGE(SIDE, SIDE),
                depth = IMAGE(SIDE, SIDE, .format = VK_FORMAT_D32_SFLOAT);
    begin_pass((Pass){
        .attachments = {{&albedo, .discards = true}, {&depth, .discards = true}, {.image = &lit}},
        .subpasses = {{"0", .depth = "1"}, {"2", .inputs = "01"}}});
    use_pipeline((Pipeline){.depth = {.depthTestEnable = true,
                                      .depthWriteEnable = true,
                                      .depthCompareOp = VK_COMPARE_OP_GREATER}});
    draw_everywhere(0.2F, YELLOW);
    next_subpass();
    use_pipeline(
        (Pipeline){.fragment = lighting,
                   .bindings = {input_attachment(albedo.view), input_attachment(depth.view)}});
    draw_everywhere(0, 0);
    end_rendering();
    EXPECT_WORDS(read_image(&lit).words + PIXELS - 1, RGBA(51, 51, 0, 51));
}

START_TEST(input_attachments_stay_in_bifrosts_tile_memory) {
    measure(MALI, draw_deferred);
    ck_assert_int_eq(bytes("color", "written"), IMAGE_BYTES);
    ck_assert_int_eq(bytes("color", "read") + bytes("texture", "read"), 0);
    ck_assert_int_eq(bytes("depth", "read") + bytes("depth", "written"), 0);
    ck_assert_int_eq(counter("tile_spill_bytes"), 0);
    ck_assert_int_eq(counter("tiles_written"), PIXELS / 256);
    measure(MALI ",pls=off", draw_deferred);
    ck_assert_int_ge(counter("tile_spill_bytes"), 4 * (json_int_t)IMAGE_BYTES);
}
END_TEST

static Attached operations;

static void draw_with_operations(void) {
    start();
    const Image color = IMAGE(SIDE, SIDE), depth = IMAGE(SIDE, SIDE, .format = VK_FORMAT_D16_UNORM);
    Pass pass = {.attachments = {operations, operations}, .subpasses = {{"0", .depth = "1"}}};
    pass.attachments[0].image = &color;
    pass.attachments[1].image = &depth;
    begin_pass(pass);
    use_pipeline((Pipeline){.depth = {.depthTestEnable = true,
                                      .depthWriteEnable = true,
                                      .depthCompareOp = VK_COMPARE_OP_GREATER}});
    draw_rect((Rect){1, 1, SIDE - 2, SIDE - 2}, 0.5F, RED);
    end_rendering();
    finish();
}

START_TEST(only_loads_and_stores_cost_bytes_on_bifrost) {
    operations =
        (Attached){.loads = _i % 3 == 1, .ignores_contents = _i % 3 == 2, .discards = _i / 3};
    measure(MALI, draw_with_operations);
    ck_assert_int_eq(bytes("color", "read"), operations.loads ? IMAGE_BYTES : 0);
    ck_assert_int_eq(bytes("depth", "read"), operations.loads ? IMAGE_BYTES / 2 : 0);
    ck_assert_int_eq(bytes("color", "written"), operations.discards ? 0 : IMAGE_BYTES);
    ck_assert_int_eq(bytes("depth", "written"), operations.discards ? 0 : IMAGE_BYTES / 2);
}
END_TEST

static void draw_multisampled(void) {
    start();
    const Image many = IMAGE(SIDE, SIDE, .samples = 4), one = IMAGE(SIDE, SIDE);
    begin_rendering(
        (Rendering){.colors = {{&many, .discards = operations.discards, .resolved = &one}}});
    use_pipeline((Pipeline){0});
    draw_everywhere(0, RED);
    end_rendering();
    finish();
}

START_TEST(samples_that_are_only_resolved_never_reach_bifrosts_memory) {
    operations.discards = _i;
    measure(MALI, draw_multisampled);
    ck_assert_int_eq(bytes("color", "written"), (_i ? 1 : 5) * (json_int_t)IMAGE_BYTES);
    ck_assert_int_eq(bytes("color", "read"), 0);
}
END_TEST

/* Of ten triangles, three face the front. */
static void draw_mostly_culled(void) {
    start();
    begin_picture(SIDE, SIDE);
    use_pipeline((Pipeline){.raster.cullMode = VK_CULL_MODE_BACK_BIT});
    Vertex corners[30];
    for (int i = 0; i < 30; i++) {
        const int corner = i < 9 ? i % 3 : 2 - i % 3;
        corners[i] = (Vertex){corner == 2 ? 40 : 0, corner == 1 ? 40 : 0, 0, RED};
    }
    draw_vertices(corners, 30);
    end_rendering();
    finish();
}

START_TEST(a_culled_triangle_skips_the_varying_half_of_its_shader) {
    measure("TILEWRIGHT_BACKEND=bifrost", draw_mostly_culled);
    ck_assert_int_eq(counter("triangles_visible"), 3);
    ck_assert_int_eq(counter("positions_shaded"), 30);
    ck_assert_int_eq(counter("varyings_shaded"), 9);
    measure("TILEWRIGHT_BACKEND=pascal", draw_mostly_culled);
    ck_assert_int_eq(counter("varyings_shaded"), 30);
}
END_TEST

static void draw_back_to_front(void) {
    start();
    const Image color = IMAGE(SIDE, SIDE),
                depth = IMAGE(SIDE, SIDE, .format = VK_FORMAT_D32_SFLOAT);
    begin_rendering((Rendering){.colors = {{.image = &color}}, .depth.image = &depth});
    use_pipeline((Pipeline){.depth = {.depthTestEnable = true,
                                      .depthWriteEnable = true,
                                      .depthCompareOp = VK_COMPARE_OP_GREATER}});
    Vertex corners[9];
    for (int i = 0; i < 9; i++) {
        const int layer = i / 3 + 1;
        corners[i] =
            (Vertex){i % 3 == 1 ? 3 * SIDE : 0, i % 3 == 2 ? 3 * SIDE : 0, (float)layer / 4, RED};
    }
    draw_vertices(corners, 9);
    end_rendering();
    finish();
}

START_TEST(hidden_fragments_of_a_foreign_shader_are_not_shaded) {
    static const char *const backends[] = {"TILEWRIGHT_BACKEND=immediate",
                                           "TILEWRIGHT_BACKEND=vega", "TILEWRIGHT_BACKEND=bifrost"};
    measure(backends[_i], draw_back_to_front);
    ck_assert_int_eq(counter("fragments_shaded"), (_i ? 1 : 3) * (json_int_t)PIXELS);
}
END_TEST

static void clear_three_times(void) {
    start();
    const Image color = IMAGE(SIDE, SIDE);
    for (int i = 0; i < 3; i++) {
        begin_pass((Pass){.attachments = {{&color, .starts_undefined = true}},
                          .subpasses = {{.colors = "0"}}});
        end_rendering();
        finish();
    }
}

START_TEST(bifrost_does_not_write_an_unchanged_tile_again) {
    measure("TILEWRIGHT_BACKEND=bifrost", clear_three_times);
    ck_assert_int_eq(counter("tiles_written"), PIXELS / 256);
    ck_assert_int_eq(counter("tiles_eliminated"), 2 * PIXELS / 256);
}
END_TEST

static void copy_an_image(void) {
    start();
    const Image from = IMAGE(SIDE, SIDE), to = IMAGE(SIDE, SIDE);
    const VkImageSubresourceLayers all = {VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1};
    vkCmdCopyImage(vk.commands, from.handle, GENERAL, to.handle, GENERAL, 1,
                   &(VkImageCopy){all, {0}, all, {0}, {SIDE, SIDE / 2, 1}});
    finish();
}

START_TEST(a_copy_costs_the_bytes_that_it_moves) {
    measure(MALI, copy_an_image);
    ck_assert_int_eq(bytes("color", "read"), IMAGE_BYTES / 2);
    ck_assert_int_eq(bytes("color", "written"), IMAGE_BYTES / 2);
}
END_TEST

static void dispatch_lookups(void) {
    const char *shader = GLSL(
        layout(local_size_x = 64) in;
        layout(binding = 0) uniform sampler2D image;
        layout(binding = 1) buffer Results { vec4 results[]; };
        void main() {
            const ivec2 at = ivec2(gl_LocalInvocationIndex, gl_WorkGroupID.x);
            results[64 * at.y + at.x] = textureLod(image, (at + 0.5) / 64, 0);
        });
    start();
    const Image image = IMAGE(SIDE, SIDE);
    compute((Pipeline){.compute = shader,
                       .bindings = {sampled_image(image.view, NULL),
                                    storage_buffer(make_buffer(NULL, PIXELS * sizeof(float[4])))}},
            SIDE);
}

START_TEST(a_dispatch_counts_its_lookups) {
    measure(MALI, dispatch_lookups);
    ck_assert_int_eq(counter("shader_texture"), PIXELS);
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    tcase_add_test(tests, input_attachments_stay_in_bifrosts_tile_memory);
    tcase_add_loop_test(tests, only_loads_and_stores_cost_bytes_on_bifrost, 0, 6);
    tcase_add_loop_test(tests, samples_that_are_only_resolved_never_reach_bifrosts_memory, 0, 2);
    tcase_add_test(tests, a_culled_triangle_skips_the_varying_half_of_its_shader);
    tcase_add_loop_test(tests, hidden_fragments_of_a_foreign_shader_are_not_shaded, 0, 3);
    tcase_add_test(tests, bifrost_does_not_write_an_unchanged_tile_again);
    tcase_add_test(tests, a_copy_costs_the_bytes_that_it_moves);
    tcase_add_test(tests, a_dispatch_counts_its_lookups);
}
