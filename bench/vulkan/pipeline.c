#include "bench/vulkan/pipeline.h"

#include "bench/vulkan/shader.h"

/* Each attribute has a binding of its own, with its location's number. */
typedef struct VertexInput {
    VkVertexInputBindingDescription bindings[ATTRIBUTE_COUNT];
    VkVertexInputAttributeDescription attributes[ATTRIBUTE_COUNT];
} VertexInput;

bool pipelines_create(Pipelines *pipelines, const Device *device, const GlslProgram *program,
                      tw_error *error) {
    *pipelines = (Pipelines){0};
    return shader_compile(&pipelines->modules[GLSL_VERTEX], device, program, GLSL_VERTEX, error) &&
           (!program->needs_fragments || shader_compile(&pipelines->modules[GLSL_FRAGMENT], device,
                                                        program, GLSL_FRAGMENT, error));
}

void pipelines_destroy(const Pipelines *pipelines, const Device *device) {
    for (int phase = 0; phase < API_PHASE_COUNT; phase++) {
        for (int faces = 0; faces < 4; faces++)
            vkDestroyPipeline(device->handle, pipelines->by_state[phase][faces / 2][faces % 2],
                              NULL);
    }
    for (int stage = 0; stage < GLSL_STAGE_COUNT; stage++)
        vkDestroyShaderModule(device->handle, pipelines->modules[stage], NULL);
}

static VkPipelineVertexInputStateCreateInfo describe_vertices(const GlslProgram *program,
                                                              VertexInput *input) {
    static const VkFormat formats[] = {[2] = VK_FORMAT_R32G32_SFLOAT,
                                       [3] = VK_FORMAT_R32G32B32_SFLOAT,
                                       [4] = VK_FORMAT_R32G32B32A32_SFLOAT};
    uint32_t count = 0;
    for (uint32_t location = 0; location < ATTRIBUTE_COUNT; location++) {
        if (!(program->attributes >> location & 1)) continue;
        const uint32_t width = glsl_attribute_width((GlslAttribute)location);
        input->bindings[count] = (VkVertexInputBindingDescription){
            location, width * (uint32_t)sizeof(float), VK_VERTEX_INPUT_RATE_VERTEX};
        input->attributes[count++] =
            (VkVertexInputAttributeDescription){location, location, formats[width], 0};
    }
    return (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = count,
        .pVertexBindingDescriptions = input->bindings,
        .vertexAttributeDescriptionCount = count,
        .pVertexAttributeDescriptions = input->attributes,
    };
}

static VkPipelineShaderStageCreateInfo describe_stage(VkShaderStageFlagBits stage,
                                                      VkShaderModule module) {
    return (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stage,
        .module = module,
        .pName = "main",
    };
}

static VkPipelineColorBlendAttachmentState describe_blending(ApiPhase phase) {
    const VkColorComponentFlags all = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                      VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT;
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = phase == API_BLENDED,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask = phase == API_DEPTH ? 0 : all,
    };
}

VkPipeline pipelines_get(Pipelines *pipelines, const Device *device, const Target *target,
                         VkPipelineLayout layout, ApiPhase phase, const ApiDraw *draw,
                         tw_error *error) {
    VkPipeline *pipeline = &pipelines->by_state[phase][draw->double_sided][draw->mirrored];
    if (*pipeline) return *pipeline;

    const VkPipelineShaderStageCreateInfo stages[] = {
        describe_stage(VK_SHADER_STAGE_VERTEX_BIT, pipelines->modules[GLSL_VERTEX]),
        describe_stage(VK_SHADER_STAGE_FRAGMENT_BIT, pipelines->modules[GLSL_FRAGMENT]),
    };
    VertexInput input;
    const VkPipelineVertexInputStateCreateInfo vertices = describe_vertices(draw->glsl, &input);
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
    };
    const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports =
            &(VkViewport){0, 0, (float)target->extent.width, (float)target->extent.height, 0, 1},
        .scissorCount = 1,
        .pScissors = &(VkRect2D){.extent = target->extent},
    };
    const VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = draw->double_sided ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT,
        .frontFace = draw->mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .lineWidth = 1,
    };
    const VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = target->samples,
    };
    const VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = api_writes_depth(phase),
        .depthCompareOp = phase == API_AFTER_DEPTH ? VK_COMPARE_OP_EQUAL : VK_COMPARE_OP_GREATER,
    };
    const VkPipelineColorBlendAttachmentState attachment = describe_blending(phase);
    const VkPipelineColorBlendStateCreateInfo blending = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &attachment,
    };
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = draw->glsl->needs_fragments ? 2 : 1,
        .pStages = stages,
        .pVertexInputState = &vertices,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blending,
        .layout = layout,
        .renderPass = target->pass,
    };
    return VK_TRY(error, vkCreateGraphicsPipelines, device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                  pipeline)
               ? *pipeline
               : VK_NULL_HANDLE;
}
