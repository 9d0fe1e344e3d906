#include "bench/vulkan/shader.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <stdlib.h>

bool shader_compiler_open(tw_error *error) {
    return glslang_initialize_process() ||
           TW_FAIL(error, TW_ERROR_SYSTEM, "glslang does not start");
}

void shader_compiler_close(void) {
    glslang_finalize_process();
}

static bool generate(glslang_program_t *linked, glslang_shader_t *shader,
                     const glslang_input_t *input, tw_error *error) {
    if (!glslang_shader_preprocess(shader, input) || !glslang_shader_parse(shader, input))
        return TW_FAIL(error, TW_ERROR_SYSTEM, "a shader does not compile: %s",
                       glslang_shader_get_info_log(shader));
    glslang_program_add_shader(linked, shader);
    if (!glslang_program_link(linked, (int)input->messages))
        return TW_FAIL(error, TW_ERROR_SYSTEM, "a shader does not link: %s",
                       glslang_program_get_info_log(linked));
    glslang_program_SPIRV_generate(linked, input->stage);
    return true;
}

static bool create_module(VkShaderModule *module, const Device *device, glslang_program_t *linked,
                          tw_error *error) {
    const VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = glslang_program_SPIRV_get_size(linked) * sizeof(uint32_t),
        .pCode = glslang_program_SPIRV_get_ptr(linked),
    };
    return VK_TRY(error, vkCreateShaderModule, device->handle, &info, NULL, module);
}

bool shader_compile(VkShaderModule *module, const Device *device, const GlslProgram *program,
                    GlslStage stage, tw_error *error) {
    char *source = glsl_source(program, stage);
    if (!source) return TW_OUT_OF_MEMORY(error);
    const glslang_input_t input = {
        .language = GLSLANG_SOURCE_GLSL,
        .stage = stage == GLSL_VERTEX ? GLSLANG_STAGE_VERTEX : GLSLANG_STAGE_FRAGMENT,
        .client = GLSLANG_CLIENT_VULKAN,
        .client_version = GLSLANG_TARGET_VULKAN_1_1,
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = GLSLANG_TARGET_SPV_1_3,
        .code = source,
        .default_version = 450,
        .messages = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT,
        .resource = glslang_default_resource(),
    };
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_program_t *linked = glslang_program_create();
    const bool done =
        generate(linked, shader, &input, error) && create_module(module, device, linked, error);
    glslang_program_delete(linked);
    glslang_shader_delete(shader);
    free(source);
    return done;
}
