/* How a fragment's color meets the attachment's. */
#include <math.h>

#include "tests/vulkan/harness.h"

#define SOURCE RGBA(200, 40, 120, 180)
#define BELOW RGBA(30, 220, 90, 100)

static const float constant[4] = {0.25F, 0.5F, 0.75F, 0.125F};

static double channel(uint32_t color, int k) {
    return (color >> 8 * k & 255) / 255.0;
}

/* The specification's table. After zero and one, each factor is followed by its complement. */
static double factor_of(VkBlendFactor factor, int k) {
    if (factor == VK_BLEND_FACTOR_SRC_ALPHA_SATURATE)
        return k == 3 ? 1 : fmin(channel(SOURCE, 3), 1 - channel(BELOW, 3));
    const double plain[] = {
        0,           channel(SOURCE, k), channel(BELOW, k), channel(SOURCE, 3), channel(BELOW, 3),
        constant[k], constant[3]};
    return factor % 2 ? 1 - plain[factor / 2] : plain[factor / 2];
}

static uint32_t blended(const VkPipelineColorBlendAttachmentState *state) {
    uint32_t color = 0;
    for (int k = 0; k < 4; k++) {
        const double s = channel(SOURCE, k), d = channel(BELOW, k),
                     a = s *
                         factor_of(k < 3 ? state->srcColorBlendFactor : state->srcAlphaBlendFactor,
                                   k),
                     b = d *
                         factor_of(k < 3 ? state->dstColorBlendFactor : state->dstAlphaBlendFactor,
                                   k),
                     results[] = {a + b, a - b, b - a, fmin(s, d), fmax(s, d)},
                     result = results[k < 3 ? state->colorBlendOp : state->alphaBlendOp];
        color |= (uint32_t)lround(255 * fmin(fmax(result, 0), 1)) << 8 * k;
    }
    return color;
}

static Image begin_over(uint32_t width, uint32_t color) {
    const Image target = begin_picture(width, 1);
    use_pipeline((Pipeline){0});
    draw_everywhere(0, color);
    return target;
}

START_TEST(factors_and_operations_follow_their_equations) {
    enum { COUNT = 75, FACTORS = VK_BLEND_FACTOR_SRC_ALPHA_SATURATE + 1 };
    VkPipelineColorBlendAttachmentState states[COUNT];
    TestRandom random = {1};
    start();
    const Image target = begin_over(COUNT, BELOW);
    for (uint32_t i = 0; i < COUNT; i++) {
        states[i] = (VkPipelineColorBlendAttachmentState){true,
                                                          i % FACTORS,
                                                          random_below(&random, FACTORS),
                                                          i / FACTORS,
                                                          random_below(&random, FACTORS),
                                                          i % FACTORS,
                                                          .alphaBlendOp = random_below(&random, 5)};
        Pipeline pipeline = {.targets = {states[i]}, .dynamic = i % 2 * DYNAMIC(BLEND_CONSTANTS)};
        if (!pipeline.dynamic) memcpy(pipeline.blending.blendConstants, constant, sizeof constant);
        use_pipeline(pipeline);
        if (pipeline.dynamic) vkCmdSetBlendConstants(vk.commands, constant);
        draw_rect((Rect){(float)i, 0, 1, 1}, 0, SOURCE);
    }
    end_rendering();
    const uint32_t *pixels = read_image(&target).words;
    for (uint32_t i = 0; i < COUNT; i++)
        EXPECT(pixels_near(pixels[i], blended(&states[i]), 1), "state %u gives %08x, not %08x", i,
               pixels[i], blended(&states[i]));
}
END_TEST

/* An operation's number is its truth table: bit 0 for both set, up to bit 3 for neither. */
START_TEST(a_logic_operation_takes_the_place_of_blending) {
    start();
    const Image target = begin_over(16, BELOW);
    for (VkLogicOp op = 0; op < 16; op++) {
        use_pipeline((Pipeline){.blending = {.logicOpEnable = true, .logicOp = op},
                                .targets = {{.blendEnable = true}}});
        draw_rect((Rect){(float)op, 0, 1, 1}, 0, SOURCE);
    }
    end_rendering();
    const uint32_t *pixels = read_image(&target).words, s = SOURCE, d = BELOW;
    for (uint32_t op = 0; op < 16; op++)
        ck_assert_uint_eq(pixels[op], (op & 1 ? s & d : 0) | (op & 2 ? s & ~d : 0) |
                                          (op & 4 ? ~s & d : 0) | (op & 8 ? ~s & ~d : 0));
}
END_TEST

START_TEST(a_float_attachment_ignores_a_logic_operation_and_does_not_blend) {
    start();
    const Image target = IMAGE(1, 1, .format = VK_FORMAT_R32G32_SFLOAT);
    begin_rendering((Rendering){.colors = {{&target, .clear.color = {{5, 5}}}}});
    use_pipeline((Pipeline){.blending = {.logicOpEnable = true, .logicOp = VK_LOGIC_OP_INVERT},
                            .targets = {{true, .dstColorBlendFactor = VK_BLEND_FACTOR_ONE}}});
    draw_everywhere(0, RED);
    end_rendering();
    EXPECT_FLOATS(read_image(&target).floats, 1, 0);
}
END_TEST

START_TEST(each_attachment_has_its_own_state_and_format) {
    const char *fragment = GLSL(
        layout(location = 0) out vec4 masked;
        layout(location = 1) out vec4 dropped;
        layout(location = 2) out vec4 summed;
        layout(location = 3) out ivec2 whole;
        void main() { masked = dropped = vec4(1); summed = vec4(300.5); whole = ivec2(-7, 9); });
    start_on(TESTED_BACKEND);
    const Image masked = IMAGE(1, 1), summed = IMAGE(1, 1, .format = VK_FORMAT_R32_SFLOAT),
                whole = IMAGE(1, 1, .format = VK_FORMAT_R16G16_SINT);
    begin_rendering(
        (Rendering){.colors = {{.image = &masked}, {0}, {.image = &summed}, {.image = &whole}}});
    use_pipeline((Pipeline){
        .fragment = fragment,
        .targets = {
            {.colorWriteMask = VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_A_BIT},
            [2] = {true, VK_BLEND_FACTOR_ONE, .dstColorBlendFactor = VK_BLEND_FACTOR_ONE}}});
    draw_everywhere(0, 0);
    draw_everywhere(0, 0);
    end_rendering();
    EXPECT_PICTURE(&masked, "g");
    EXPECT_FLOATS(read_image(&summed).floats, 601);
    EXPECT_WORDS(read_image(&whole).words, 0x0009FFF9);
}
END_TEST

START_TEST(srgb_is_blended_in_linear_light) {
    start();
    const Image target = IMAGE(1, 1, .format = VK_FORMAT_B8G8R8A8_SRGB);
    begin_rendering((Rendering){.colors = {{&target, .clear.color = {{0, 0, 1, 1}}}}});
    use_pipeline((Pipeline){
        .targets = {{true, VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                     .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE}}});
    draw_everywhere(0, RGBA(255, 0, 0, 51));
    end_rendering();
    const uint32_t wanted =
        RGBA(lround(255 * exact_srgb(0.8)), 0, lround(255 * exact_srgb(0.2)), 51);
    ck_assert(pixels_near(*read_image(&target).words, wanted, 1));
}
END_TEST

/* One minus a source of -1 is 2. */
START_TEST(a_signed_attachments_factors_are_not_clamped) {
    const char *fragment =
        GLSL(
        layout(location = 0) out vec4 color;
        void main() { color = vec4(-1); });
    start();
    const Image target = IMAGE(1, 1, .format = VK_FORMAT_R8_SNORM);
    begin_rendering((Rendering){.colors = {{&target, .clear.color = {{20 / 127.0F}}}}});
    use_pipeline((Pipeline){
        .fragment = fragment,
        .targets = {{true, .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR}}});
    draw_everywhere(0, 0);
    end_rendering();
    EXPECT_WORDS(read_image(&target).words, 40);
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    tcase_add_test(tests, factors_and_operations_follow_their_equations);
    tcase_add_test(tests, a_logic_operation_takes_the_place_of_blending);
    tcase_add_test(tests, a_float_attachment_ignores_a_logic_operation_and_does_not_blend);
    add_backend_test(tests, each_attachment_has_its_own_state_and_format);
    tcase_add_test(tests, srgb_is_blended_in_linear_light);
    tcase_add_test(tests, a_signed_attachments_factors_are_not_clamped);
}
