/* Corners of SPIR-V and of its built-in values, and the modules that are refused. */
#include "tests/vulkan/harness.h"

static const float *draw_floats(Pipeline pipeline) {
    const Image target = IMAGE(4, 1, .format = VK_FORMAT_R32_SFLOAT);
    begin_rendering((Rendering){.colors = {{.image = &target}}});
    use_pipeline(pipeline);
    draw_everywhere(0, 0);
    end_rendering();
    return read_image(&target).floats;
}

START_TEST(a_fragment_shader_reads_its_clip_distances) {
    const char *vertex = GLSL(
        layout(location = 0) in vec3 position;
        void main() {
            gl_Position = vec4(position, 1);
            gl_ClipDistance[0] = 1;
            gl_ClipDistance[1] = 4 * position.x + 4;
        });
    const char *fragment = GLSL(
        in float gl_ClipDistance[2];
        layout(location = 0) out float color;
        void main() { color = gl_ClipDistance[1]; });
    start();
    EXPECT_FLOATS(draw_floats((Pipeline){vertex, .fragment = fragment}), 1, 3, 5, 7);
}
END_TEST

START_TEST(constant_coordinates_have_a_level_far_below_zero) {
    const char *fragment =
        GLSL(
        layout(binding = 0) uniform sampler2D image;
        layout(location = 0) out float color;
        void main() { color = textureQueryLod(image, vec2(0.5)).y; });
    start();
    const Binding image = sampled_image(IMAGE(8, 8, .levels = 4).view, NULL);
    ck_assert_float_le(*draw_floats((Pipeline){.fragment = fragment, .bindings = {image}}), -22);
}
END_TEST

START_TEST(ldexp_takes_exponents_of_any_size) {
    const char *shader = GLSL(
        layout(binding = 0) buffer B { float value; int exponents[3]; float results[3]; };
        void main() { for (int i = 0; i < 3; i++) results[i] = ldexp(value, exponents[i]); });
    start();
    const Buffer data = BUFFER_OF(int32_t, 0, -100000, -240, 7, 1, 1, 1);
    data.floats[0] = 0x1p120F;
    compute((Pipeline){.compute = shader, .bindings = {storage_buffer(data)}}, 1);
    EXPECT_FLOATS(data.floats + 4, 0, 0x1p-120F, 0x1p127F);
}
END_TEST

START_TEST(debug_lines_may_follow_the_last_function) {
    enum { OP_NO_LINE = 1 << 16 | 317 };
    const char *shader =
        GLSL(
        layout(binding = 0) buffer B { uint word; };
        void main() { word = 3; });
    start();
    const VkShaderModuleCreateInfo plain = compile_shader("comp", shader);
    const Buffer code = make_buffer(NULL, plain.codeSize + 4), word = make_buffer(NULL, 4);
    memcpy(code.words, plain.pCode, plain.codeSize);
    code.words[plain.codeSize / 4] = OP_NO_LINE;
    compute((Pipeline){.module = CREATE(ShaderModule, .codeSize = plain.codeSize + 4,
                                        .pCode = code.words),
                       .bindings = {storage_buffer(word)}},
            1);
    EXPECT_WORDS(word.words, 3);
}
END_TEST

/* The layers would object first, as the device lacks the feature. */
START_TEST(an_unsupported_module_is_refused_by_its_instruction_and_others_are_still_made) {
    const char *voter = "#extension GL_KHR_shader_subgroup_vote : require\n"
                        "void main() { subgroupAll(true); }";
    open_instance(false);
    open_device();
    VkComputePipelineCreateInfo infos[2];
    for (int i = 0; i < 2; i++)
        infos[i] = (VkComputePipelineCreateInfo){
            TYPE(COMPUTE_PIPELINE_CREATE_INFO),
            .stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                      .module =
                          create_ShaderModule(compile_shader("comp", i ? "void main() {}" : voter)),
                      .pName = "main"},
            .layout = make_layout(NULL, 0)};
    capture_errors();
    VkPipeline made[2];
    ck_assert_int_eq(vkCreateComputePipelines(vk.device, NULL, 2, infos, NULL, made),
                     VK_ERROR_UNKNOWN);
    ck_assert(!made[0] && made[1]);
    keep(VK_OBJECT_TYPE_PIPELINE, made[1]);
    ck_assert_ptr_nonnull(strstr(errors_so_far(), "OpGroupNonUniformAll"));
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    tcase_add_test(tests, a_fragment_shader_reads_its_clip_distances);
    tcase_add_test(tests, constant_coordinates_have_a_level_far_below_zero);
    tcase_add_test(tests, ldexp_takes_exponents_of_any_size);
    tcase_add_test(tests, debug_lines_may_follow_the_last_function);
    tcase_add_test(tests,
                   an_unsupported_module_is_refused_by_its_instruction_and_others_are_still_made);
}
