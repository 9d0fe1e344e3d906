/* Which pixels a primitive covers, and what is interpolated there. */
#include "tests/vulkan/harness.h"

START_TEST(faces_are_culled_by_their_winding) {
    static const char *const wanted[2][4] = {{"rg", "r.", ".g", ".."}, {"rg", ".g", "r.", ".."}};
    start();
    for (VkFrontFace front = 0; front < 2; front++) {
        for (VkCullModeFlags mode = 0; mode < 4; mode++) {
            const Image target = begin_picture(2, 1);
            use_pipeline((Pipeline){.raster = {.cullMode = mode, .frontFace = front}});
            draw_rect((Rect){0, 0, 1, 1}, 0, RED);
            draw_rect((Rect){2, 0, -1, 1}, 0, GREEN);
            end_rendering();
            EXPECT_PICTURE(&target, wanted[front][mode]);
        }
    }
}
END_TEST

START_TEST(a_viewport_may_be_upside_down_and_a_scissor_cuts) {
    start();
    const Image target = begin_picture(4, 4);
    use_pipeline((Pipeline){.dynamic = DYNAMIC(VIEWPORT) | DYNAMIC(SCISSOR)});
    vkCmdSetViewport(vk.commands, 0, 1, &(VkViewport){1, 4, 2, -4, 0, 1});
    vkCmdSetScissor(vk.commands, 0, 1, &(VkRect2D){{0, 0}, {100, 100}});
    draw_rect((Rect){-8, 0, 20, 1}, 0, RED);
    vkCmdSetViewport(vk.commands, 0, 1, &(VkViewport){0, 0, 4, 4, 0, 1});
    vkCmdSetScissor(vk.commands, 0, 1, &(VkRect2D){{2, 1}, {2, 1}});
    draw_everywhere(0, GREEN);
    vkCmdSetScissor(vk.commands, 0, 1, &(VkRect2D){{0, 0}, {0, 4}});
    draw_everywhere(0, BLUE);
    end_rendering();
    EXPECT_PICTURE(&target, "....", "..gg", "....", ".rr.");
}
END_TEST

START_TEST(a_polygon_can_be_drawn_as_its_corners_or_its_edges) {
    const Vertex corners[] = {{0.5F, 0.5F, 0, RED}, {6.5F, 0.5F, 0, RED}, {0.5F, 6.5F, 0, RED}};
    start();
    const Image dots = begin_picture(7, 7);
    use_pipeline((Pipeline){.raster.polygonMode = VK_POLYGON_MODE_POINT});
    draw_vertices(corners, 3);
    end_rendering();
    EXPECT_PICTURE(&dots, "r.....r", ".......", ".......", ".......", ".......", ".......",
                   "r......");
    const Image edges = begin_picture(7, 7);
    use_pipeline((Pipeline){.raster.polygonMode = VK_POLYGON_MODE_LINE});
    draw_vertices(corners, 3);
    end_rendering();
    const uint32_t *pixels = read_image(&edges).words;
    for (uint32_t along = 1; along < 6; along++) {
        ck_assert_uint_eq(pixels[along] & pixels[7 * along] & pixels[6 + 6 * along], RED);
        for (uint32_t x = 1; x + along < 6; x++) ck_assert_uint_eq(pixels[7 * along + x], 0);
    }
}
END_TEST

START_TEST(a_line_is_a_rectangle_of_its_width) {
    start();
    const Image target = begin_picture(6, 5);
    use_pipeline((Pipeline){.topology = LINES, .dynamic = DYNAMIC(LINE_WIDTH)});
    vkCmdSetLineWidth(vk.commands, 3);
    draw_vertices((Vertex[]){{1, 1.5F, 0, RED}, {4, 1.5F, 0, RED}}, 2);
    vkCmdSetLineWidth(vk.commands, 1);
    draw_vertices((Vertex[]){{5.5F, 5, 0, BLUE}, {5.5F, 2, 0, BLUE}}, 2);
    end_rendering();
    EXPECT_PICTURE(&target, ".rrr..", ".rrr..", ".rrr.b", ".....b", ".....b");
}
END_TEST

/* A line lights each pixel whose diamond it leaves, so a strip's last pixel stays dark. */
START_TEST(a_bresenham_strip_follows_the_diamond_rule) {
    const VkPipelineRasterizationLineStateCreateInfoEXT mode = {
        TYPE(PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT),
        .lineRasterizationMode = VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT};
    start();
    const Image target = begin_picture(6, 4);
    use_pipeline((Pipeline){.topology = LINE_STRIP, .raster.pNext = &mode});
    draw_vertices((Vertex[]){{0.5F, 0.5F, 0, RED}, {5.5F, 1.5F, 0, RED}, {5.5F, 3.5F, 0, RED}}, 3);
    end_rendering();
    EXPECT_PICTURE(&target, "rrr...", "...rrr", ".....r", "......");
}
END_TEST

START_TEST(a_point_has_its_size_and_its_coordinates) {
    const char *vertex = GLSL(
        layout(location = 0) in vec3 position;
        void main() { gl_Position = vec4(position, 1); gl_PointSize = 2; });
    const char *fragment = GLSL(
        layout(location = 0) out vec4 color;
        void main() { color = vec4(2 * gl_PointCoord - 0.5, 0, 1); });
    start();
    const Image target = begin_picture(3, 2);
    use_pipeline((Pipeline){vertex, fragment, .topology = POINTS});
    draw_vertices(&(Vertex){2, 1, 0, 0}, 1);
    end_rendering();
    EXPECT_WORDS(read_image(&target).words, 0, RGBA(0, 0, 0, 255), RED, 0, GREEN, YELLOW);
}
END_TEST

START_TEST(a_flat_input_comes_from_the_provoking_vertex) {
    const char *fragment =
        GLSL(
        layout(location = 0) flat in vec4 passed;
        layout(location = 0) out vec4 color;
        void main() { color = passed; });
    static const char *const wanted[2][2] = {{"rg", "by"}, {"gb", "by"}};
    start();
    for (int fan = 0; fan < 2; fan++) {
        for (VkProvokingVertexModeEXT last = 0; last < 2; last++) {
            const VkPipelineRasterizationProvokingVertexStateCreateInfoEXT mode = {
                TYPE(PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT),
                .provokingVertexMode = last};
            const Image target = begin_picture(2, 1);
            use_pipeline((Pipeline){
                .fragment = fragment, .topology = fan ? FAN : STRIP, .raster.pNext = &mode});
            const Vertex
                strip[] = {{-3, 0, 0, RED}, {1, 4, 0, GREEN}, {1, -4, 0, BLUE}, {5, 0, 0, YELLOW}},
                spokes[] = {{1, 4, 0, RED}, {-3, 0, 0, GREEN}, {1, -4, 0, BLUE}, {5, 0, 0, YELLOW}};
            draw_vertices(fan ? spokes : strip, 4);
            end_rendering();
            EXPECT_PICTURE(&target, wanted[fan][last]);
        }
    }
}
END_TEST

/* The left edge has w = 1 and the right w = 3, so a share s of the way has s / (3 - 2s). */
START_TEST(varyings_are_interpolated_with_and_without_perspective) {
    const char *vertex = GLSL(
        layout(location = 0) in vec3 position;
        layout(location = 0) out float deep;
        layout(location = 1) noperspective out float level;
        void main() {
            deep = level = (position.x + 1) / 2;
            gl_Position = vec4(position, 1) * (position.x + 2);
        });
    const char *fragment =
        GLSL(
        layout(location = 0) in float deep;
        layout(location = 1) noperspective in float level;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(deep, level, gl_FragCoord.w, dFdx(level)); });
    start();
    const Image target = IMAGE(4, 1, .format = VK_FORMAT_R32G32B32A32_SFLOAT);
    begin_rendering((Rendering){.colors = {{.image = &target}}});
    use_pipeline((Pipeline){vertex, .fragment = fragment});
    draw_everywhere(0, 0);
    end_rendering();
    const float *pixel = read_image(&target).floats;
    for (int x = 0; x < 4; x++, pixel += 4) {
        const double share = (x + 0.5) / 4,
                     wanted[] = {share / (3 - 2 * share), share, 1 - share * 2 / 3, 0.25};
        for (int k = 0; k < 4; k++) ck_assert_double_eq_tol(pixel[k], wanted[k], 1e-5);
    }
}
END_TEST

START_TEST(a_clip_distance_cuts_where_it_is_negative) {
    const char *vertex = GLSL(
        layout(location = 0) in vec3 position;
        layout(location = 0) out vec4 passed;
        void main() {
            gl_Position = vec4(position, 1);
            gl_ClipDistance[0] = position.x + 0.5;
            gl_ClipDistance[1] = -position.y;
            passed = vec4(1);
        });
    start();
    const Image target = begin_picture(4, 2);
    use_pipeline((Pipeline){.vertex = vertex});
    draw_everywhere(0, 0);
    end_rendering();
    EXPECT_PICTURE(&target, ".www", "....");
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    tcase_add_test(tests, faces_are_culled_by_their_winding);
    tcase_add_test(tests, a_viewport_may_be_upside_down_and_a_scissor_cuts);
    tcase_add_test(tests, a_polygon_can_be_drawn_as_its_corners_or_its_edges);
    tcase_add_test(tests, a_line_is_a_rectangle_of_its_width);
    tcase_add_test(tests, a_bresenham_strip_follows_the_diamond_rule);
    tcase_add_test(tests, a_point_has_its_size_and_its_coordinates);
    tcase_add_test(tests, a_flat_input_comes_from_the_provoking_vertex);
    tcase_add_test(tests, varyings_are_interpolated_with_and_without_perspective);
    tcase_add_test(tests, a_clip_distance_cuts_where_it_is_negative);
}
