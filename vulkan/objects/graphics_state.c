/* A graphics pipeline's fixed state. Vulkan lets the pointer to any state that the pipeline cannot
   use be garbage, so each is only followed where it applies. */
#include "vulkan/objects/pipelines.h"
#include "vulkan/objects/render_passes.h"

/* A bit for each place that the pipeline's subpass attaches, and its fragments can reach. */
static uint32_t places_of(const VkGraphicsPipelineCreateInfo *info) {
    const VkPipelineRenderingCreateInfo *formats = CHAINED(info, PIPELINE_RENDERING_CREATE_INFO);
    uint32_t places = 0;
    if (info->pRasterizationState->rasterizerDiscardEnable) return 0;
    if (info->renderPass) {
        const Subpass *subpass = &info->renderPass->subpasses[info->subpass];
        for (uint32_t place = 0; place < PLACE_COUNT; place++)
            places |= (uint32_t)(subpass->drawn[place] != NO_ATTACHMENT) << place;
    } else if (formats) {
        for (uint32_t i = 0; i < formats->colorAttachmentCount; i++)
            places |= formats->pColorAttachmentFormats[i] ? 1U << i : 0;
        places |= (formats->depthAttachmentFormat ? 1U << PLACE_DEPTH : 0) |
                  (formats->stencilAttachmentFormat ? 1U << PLACE_STENCIL : 0);
    }
    return places;
}

static uint32_t colors_of(const VkGraphicsPipelineCreateInfo *info) {
    const uint32_t colors = places_of(info) & (uint32_t)low_bits(TW_MAX_COLORS);
    return colors && info->pColorBlendState
               ? colors & (uint32_t)low_bits(info->pColorBlendState->attachmentCount)
               : 0;
}

void graphics_describe_shaders(const VkGraphicsPipelineCreateInfo *info, SpirvPipelineDesc *desc) {
    if (info->pRasterizationState->rasterizerDiscardEnable) {
        desc->fragment = (SpirvSource){0};
        return;
    }
    desc->unused_locations = (uint32_t)low_bits(TW_MAX_COLORS);
    EACH_BIT (i, colors_of(info)) {
        if (info->pColorBlendState->pAttachments[i].colorWriteMask)
            desc->unused_locations ^= 1U << i;
    }
    const VkPipelineMultisampleStateCreateInfo *state = info->pMultisampleState;
    if (!state) return;
    desc->samples = state->rasterizationSamples;
    desc->alpha_to_coverage = state->alphaToCoverageEnable;
    desc->alpha_to_one = state->alphaToOneEnable;
    desc->sample_shading =
        state->sampleShadingEnable && state->minSampleShading * (float)desc->samples > 1;
}

/* Returns the binding's place in the pipeline's own list. */
static uint32_t add_binding(VertexInput *input, const VkPipelineVertexInputStateCreateInfo *state,
                            uint32_t binding) {
    uint32_t index = 0;
    while (index < input->assembly.buffer_count && input->bindings[index] != binding) index++;
    if (index < input->assembly.buffer_count) return index;
    input->assembly.buffer_count++;
    input->bindings[index] = (uint8_t)binding;
    tw_vertex_buffer *buffer = &input->buffers[index];
    for (uint32_t i = 0; i < state->vertexBindingDescriptionCount; i++) {
        const VkVertexInputBindingDescription *given = &state->pVertexBindingDescriptions[i];
        if (given->binding != binding) continue;
        buffer->stride = given->stride;
        buffer->rate = !given->stride                                    ? TW_EACH_DRAW
                       : given->inputRate == VK_VERTEX_INPUT_RATE_VERTEX ? TW_EACH_VERTEX
                                                                         : TW_EACH_INSTANCE;
    }
    const VkPipelineVertexInputDivisorStateCreateInfoEXT *divisors =
        CHAINED(state, PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT);
    for (uint32_t i = 0; divisors && i < divisors->vertexBindingDivisorCount; i++) {
        if (divisors->pVertexBindingDivisors[i].binding != binding ||
            buffer->rate != TW_EACH_INSTANCE)
            continue;
        buffer->divisor = divisors->pVertexBindingDivisors[i].divisor;
        if (buffer->divisor) continue;
        buffer->rate = TW_EACH_DRAW;
        input->undivided |= 1U << index;
    }
    return index;
}

static void add_vertex_input(const VkGraphicsPipelineCreateInfo *info, VkPipeline pipeline) {
    const VkPipelineVertexInputStateCreateInfo *state = info->pVertexInputState;
    const VkPrimitiveTopology topology = info->pInputAssemblyState->topology;
    const SpirvInterface *interface = pipeline->interface;
    VertexInput *input = &pipeline->input;
    input->assembly =
        (tw_vertices){.topology = topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST   ? TW_POINTS
                                  : topology <= VK_PRIMITIVE_TOPOLOGY_LINE_STRIP ? TW_LINES
                                                                                 : TW_TRIANGLES,
                      .assembly = topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN ? TW_FAN
                                  : topology == VK_PRIMITIVE_TOPOLOGY_LINE_STRIP ||
                                          topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP
                                      ? TW_STRIP
                                      : TW_LIST,
                      .attributes = input->attributes,
                      .restart = info->pInputAssemblyState->primitiveRestartEnable,
                      .packs_instances = true};
    EACH_BIT (location, interface->locations) {
        /* An input that the program does not describe lies past the end of any buffer. */
        VkVertexInputAttributeDescription given = {.format = VK_FORMAT_R32_SFLOAT,
                                                   .offset = 1 << 30};
        for (uint32_t i = 0; i < state->vertexAttributeDescriptionCount; i++) {
            if (state->pVertexAttributeDescriptions[i].location == location)
                given = state->pVertexAttributeDescriptions[i];
        }
        input->attributes[input->assembly.attribute_count++] = (tw_vertex_attribute){
            format_from(given.format).planes[PLANE_MAIN],
            add_binding(input, state, given.binding % TW_MAX_VERTEX_BUFFERS), given.offset,
            interface->attribute_floats[location],
            .varyings_only = !(interface->position_locations >> location & 1)};
    }
}

static void add_rasterization(const VkGraphicsPipelineCreateInfo *info, VkPipeline pipeline) {
    const VkPipelineRasterizationStateCreateInfo *given = info->pRasterizationState;
    const VkPipelineRasterizationProvokingVertexStateCreateInfoEXT *provoking =
        CHAINED(given, PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT);
    const VkPipelineRasterizationLineStateCreateInfoEXT *lines =
        CHAINED(given, PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT);
    tw_pipeline *state = &pipeline->state;
    state->cull = given->cullMode == VK_CULL_MODE_BACK_BIT    ? TW_CULL_BACK
                  : given->cullMode == VK_CULL_MODE_FRONT_BIT ? TW_CULL_FRONT
                                                              : TW_CULL_NONE;
    state->clockwise_front = given->frontFace == VK_FRONT_FACE_CLOCKWISE;
    state->depth_clamp = given->depthClampEnable;
    const VkPipelineRasterizationDepthClipStateCreateInfoEXT *clip =
        CHAINED(given, PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT);
    if (clip) state->depth_clip = clip->depthClipEnable ? TW_CLIP_ALWAYS : TW_CLIP_NEVER;
    state->polygon_mode = (tw_polygon_mode)given->polygonMode;
    state->line_mode =
        lines && lines->lineRasterizationMode == VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT
            ? TW_LINE_BRESENHAM
            : TW_LINE_RECTANGLE;
    state->last_provokes =
        provoking && provoking->provokingVertexMode == VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT;
    pipeline->rasterizes =
        !given->rasterizerDiscardEnable && (given->cullMode != VK_CULL_MODE_FRONT_AND_BACK ||
                                            pipeline->input.assembly.topology != TW_TRIANGLES);
    pipeline->biases_depth = given->depthBiasEnable;
    pipeline->fixed.depth_bias = (tw_depth_bias){
        given->depthBiasConstantFactor, given->depthBiasSlopeFactor, given->depthBiasClamp};
    pipeline->fixed.line_width = given->lineWidth;
    if (given->rasterizerDiscardEnable) return;
    const VkPipelineMultisampleStateCreateInfo *multisample = info->pMultisampleState;
    if (multisample) pipeline->samples = multisample->rasterizationSamples;
    if (multisample && multisample->pSampleMask)
        state->masked_samples = ~*multisample->pSampleMask & (uint32_t)low_bits(pipeline->samples);
    if (!(pipeline->dynamic >> VK_DYNAMIC_STATE_VIEWPORT & 1))
        pipeline->fixed.viewport = *info->pViewportState->pViewports;
    if (!(pipeline->dynamic >> VK_DYNAMIC_STATE_SCISSOR & 1))
        pipeline->fixed.scissor = *info->pViewportState->pScissors;
}

static tw_stencil_face stencil_face(const VkStencilOpState *given, DynamicState *fixed, int face) {
    static const tw_stencil_op ops[] = {TW_STENCIL_KEEP,           TW_STENCIL_ZERO,
                                        TW_STENCIL_REPLACE,        TW_STENCIL_INCREMENT,
                                        TW_STENCIL_DECREMENT,      TW_STENCIL_INVERT,
                                        TW_STENCIL_INCREMENT_WRAP, TW_STENCIL_DECREMENT_WRAP};
    fixed->compare_masks[face] = given->compareMask;
    fixed->write_masks[face] = given->writeMask;
    fixed->references[face] = given->reference;
    return (tw_stencil_face){compare_from(given->compareOp), ops[given->failOp],
                             ops[given->depthFailOp], .on_pass = ops[given->passOp]};
}

static void add_depth_and_stencil(const VkGraphicsPipelineCreateInfo *info, VkPipeline pipeline) {
    const VkPipelineDepthStencilStateCreateInfo *given = info->pDepthStencilState;
    const uint32_t places = given ? places_of(info) : 0;
    tw_pipeline *state = &pipeline->state;
    pipeline->tests_depth = places >> PLACE_DEPTH & 1 && given->depthTestEnable;
    pipeline->tests_stencil = places >> PLACE_STENCIL & 1 && given->stencilTestEnable;
    state->depth_test =
        pipeline->tests_depth ? compare_from(given->depthCompareOp) : TW_COMPARE_ALWAYS;
    state->depth_read_only = !pipeline->tests_depth || !given->depthWriteEnable;
    if (!pipeline->tests_stencil) return;
    state->stencil_front = stencil_face(&given->front, &pipeline->fixed, 0);
    state->stencil_back = stencil_face(&given->back, &pipeline->fixed, 1);
}

static void add_blending(const VkGraphicsPipelineCreateInfo *info, VkPipeline pipeline) {
    const VkPipelineColorBlendStateCreateInfo *given = info->pColorBlendState;
    if (!colors_of(info)) return;
    EACH_BIT (i, colors_of(info)) {
        const VkPipelineColorBlendAttachmentState *each = &given->pAttachments[i];
        tw_target *target = &pipeline->state.targets[i];
        if (each->blendEnable)
            *target = (tw_target){
                true,
                {(tw_factor)each->srcColorBlendFactor, (tw_factor)each->dstColorBlendFactor,
                 (tw_blend_op)each->colorBlendOp},
                .alpha = {(tw_factor)each->srcAlphaBlendFactor,
                          (tw_factor)each->dstAlphaBlendFactor, (tw_blend_op)each->alphaBlendOp}};
        target->protected_channels = ~each->colorWriteMask & TW_CHANNEL_ALL;
    }
    if (given->logicOpEnable) pipeline->state.logic_op = (tw_logic_op)given->logicOp + 1;
    memcpy(pipeline->fixed.blend_constant, given->blendConstants, sizeof given->blendConstants);
}

void graphics_add_state(const VkGraphicsPipelineCreateInfo *info, VkPipeline pipeline) {
    const VkPipelineDynamicStateCreateInfo *dynamic = info->pDynamicState;
    for (uint32_t i = 0; dynamic && i < dynamic->dynamicStateCount; i++) {
        if (dynamic->pDynamicStates[i] <= VK_DYNAMIC_STATE_STENCIL_REFERENCE)
            pipeline->dynamic |= 1U << dynamic->pDynamicStates[i];
    }
    pipeline->state = pipeline->interface->pipeline;
    add_vertex_input(info, pipeline);
    add_rasterization(info, pipeline);
    add_depth_and_stencil(info, pipeline);
    add_blending(info, pipeline);
}
