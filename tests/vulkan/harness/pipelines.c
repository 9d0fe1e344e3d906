#include "tests/spirv/compiled.h"
#include "tests/vulkan/harness.h"

enum { PUSHED_BYTES = 128, MOST_SHADERS = 256, MOST_WORDS = 1 << 20 };

static const char default_vertex[] = GLSL(
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec4 color;
    layout(location = 0) out vec4 passed;
    void main() {
        gl_Position = vec4(position, 1);
        gl_PointSize = 1;
        passed = color;
    });

static const char default_fragment[] =
    GLSL(
    layout(location = 0) in vec4 passed;
    layout(location = 0) out vec4 color;
    void main() { color = passed; });

/* Compiling is most of a test's time, so the processes of a program's tests share this. */
static struct {
    struct {
        uint64_t hash;
        size_t first, count;
    } shaders[MOST_SHADERS];
    size_t shader_count, word_count;
    uint32_t words[MOST_WORDS];
} * compiled;

static __attribute__((constructor)) void share_compiled_shaders(void) {
    compiled = share_memory(sizeof *compiled);
}

uint64_t hash_of(uint64_t hash, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3U;
    return hash;
}

VkShaderModuleCreateInfo compile_shader(const char *stage, const char *text) {
    const uint64_t hash = hash_of((uint8_t)*stage, text, strlen(text));
    size_t index = 0;
    while (index < compiled->shader_count && compiled->shaders[index].hash != hash) index++;
    if (index == compiled->shader_count) {
        const SpirvSource source = compile_glsl(stage, FORM_PLAIN, text);
        ck_assert(index < MOST_SHADERS && compiled->word_count + source.word_count <= MOST_WORDS);
        memcpy(compiled->words + compiled->word_count, source.words, source.word_count * 4);
        compiled->shaders[index].hash = hash;
        compiled->shaders[index].first = compiled->word_count;
        compiled->shaders[index].count = source.word_count;
        compiled->word_count += source.word_count;
        compiled->shader_count++;
    }
    return (VkShaderModuleCreateInfo){.codeSize = compiled->shaders[index].count * 4,
                                      .pCode = compiled->words + compiled->shaders[index].first};
}

Binding uniform_buffer(Buffer buffer) {
    return (Binding){true, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                     .buffer = {buffer.handle, 0, VK_WHOLE_SIZE}};
}

Binding storage_buffer(Buffer buffer) {
    return (Binding){true, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                     .buffer = {buffer.handle, 0, VK_WHOLE_SIZE}};
}

Binding storage_image(VkImageView view) {
    return (Binding){true, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, .image = {NULL, view, GENERAL}};
}

Binding input_attachment(VkImageView view) {
    return (Binding){true, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, .image = {NULL, view, GENERAL}};
}

Binding sampled_image(VkImageView view, VkSampler sampler) {
    if (!sampler) sampler = CREATE(Sampler, .maxLod = VK_LOD_CLAMP_NONE);
    return (Binding){true, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                     .image = {sampler, view, GENERAL}};
}

VkPipelineLayout make_layout(const VkDescriptorSetLayout *sets, uint32_t count) {
    const VkPushConstantRange pushed = {VK_SHADER_STAGE_ALL, 0, PUSHED_BYTES};
    return CREATE(PipelineLayout, .setLayoutCount = count, .pSetLayouts = sets,
                  .pushConstantRangeCount = 1, .pPushConstantRanges = &pushed);
}

VkDescriptorSet make_set(VkDescriptorSetLayout layout) {
    VkDescriptorPoolSize sizes[VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT + 1];
    for (uint32_t i = 0; i < LENGTH_OF(sizes); i++) sizes[i] = (VkDescriptorPoolSize){i, 64};
    const VkDescriptorSetAllocateInfo info = {
        TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
        .descriptorPool = CREATE(DescriptorPool, .maxSets = 1, .poolSizeCount = LENGTH_OF(sizes),
                                 .pPoolSizes = sizes),
        .descriptorSetCount = 1, .pSetLayouts = &layout};
    VkDescriptorSet set;
    OK(vkAllocateDescriptorSets(vk.device, &info, &set));
    return set;
}

void write_descriptor(VkDescriptorSet set, uint32_t binding, uint32_t element, Binding value) {
    const VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET),
                                        .dstSet = set,
                                        .dstBinding = binding,
                                        .dstArrayElement = element,
                                        .descriptorCount = 1,
                                        .descriptorType = value.type,
                                        .pImageInfo = &value.image,
                                        .pBufferInfo = &value.buffer,
                                        .pTexelBufferView = &value.texels};
    vkUpdateDescriptorSets(vk.device, 1, &write, 0, NULL);
}

static void bind_descriptors(const Pipeline *pipeline, VkPipelineBindPoint point) {
    VkDescriptorSetLayoutBinding bindings[LENGTH_OF(pipeline->bindings)];
    uint32_t count = 0;
    for (; count < LENGTH_OF(bindings) && pipeline->bindings[count].is_used; count++) {
        const VkDescriptorType type = pipeline->bindings[count].type;
        bindings[count] = (VkDescriptorSetLayoutBinding){
            count, type, 1,
            .stageFlags = type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT ? VK_SHADER_STAGE_FRAGMENT_BIT
                                                                      : VK_SHADER_STAGE_ALL};
    }
    VkDescriptorSetLayout layout =
        CREATE(DescriptorSetLayout, .bindingCount = count, .pBindings = bindings);
    vk.layout = make_layout(&layout, 1);
    vk.set = make_set(layout);
    for (uint32_t i = 0; i < count; i++) write_descriptor(vk.set, i, 0, pipeline->bindings[i]);
    vkCmdBindDescriptorSets(vk.commands, point, vk.layout, 0, 1, &vk.set, 0, NULL);
}

static VkPipelineShaderStageCreateInfo stage_of(const Pipeline *pipeline, const char *name,
                                                VkShaderStageFlagBits stage, const char *text) {
    VkShaderModule module =
        pipeline->module ? pipeline->module : create_ShaderModule(compile_shader(name, text));
    return (VkPipelineShaderStageCreateInfo){TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
                                             .stage = stage, .module = module, .pName = "main",
                                             .pSpecializationInfo = pipeline->specialization};
}

static void fill_in_defaults(Pipeline *pipeline) {
    static const VkVertexInputBindingDescription binding = {.stride = sizeof(Vertex)};
    static const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0},
        {1, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(Vertex, color)}};
    static const VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        NULL,
        0,
        1,
        &binding,
        2,
        attributes};
    if (!pipeline->input) pipeline->input = &input;
    if (!pipeline->vertex) pipeline->vertex = default_vertex;
    if (!pipeline->fragment) pipeline->fragment = default_fragment;
    pipeline->raster.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO;
    if (pipeline->raster.lineWidth == 0) pipeline->raster.lineWidth = 1;
    pipeline->multisample.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO;
    if (!pipeline->multisample.rasterizationSamples)
        pipeline->multisample.rasterizationSamples = destination.samples;
    pipeline->depth.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO;
    pipeline->blending.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO;
    pipeline->blending.attachmentCount = destination.color_count;
    pipeline->blending.pAttachments = pipeline->targets;
    for (uint32_t i = 0; i < MOST_COLORS && !pipeline->writes_no_color; i++) {
        if (!pipeline->targets[i].colorWriteMask) pipeline->targets[i].colorWriteMask = 0xF;
    }
}

static VkResult create_graphics(Pipeline *pipeline, VkPipeline *out) {
    static const VkPrimitiveTopology topologies[] = {
        VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
        VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN,  VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
        VK_PRIMITIVE_TOPOLOGY_LINE_STRIP,    VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
    fill_in_defaults(pipeline);
    const VkPipelineShaderStageCreateInfo stages[] = {
        stage_of(pipeline, "vert", VK_SHADER_STAGE_VERTEX_BIT, pipeline->vertex),
        stage_of(pipeline, "frag", VK_SHADER_STAGE_FRAGMENT_BIT, pipeline->fragment)};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = topologies[pipeline->topology],
        .primitiveRestartEnable = pipeline->restarts};
    const VkExtent2D size = destination.size;
    const VkPipelineViewportStateCreateInfo viewport = {
        TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1,
        .pViewports = &(VkViewport){0, 0, (float)size.width, (float)size.height, 0, 1},
        .scissorCount = 1, .pScissors = &(VkRect2D){.extent = size}};
    VkDynamicState states[32];
    VkPipelineDynamicStateCreateInfo dynamic = {TYPE(PIPELINE_DYNAMIC_STATE_CREATE_INFO),
                                                .pDynamicStates = states};
    EACH_BIT (state, pipeline->dynamic) states[dynamic.dynamicStateCount++] = (VkDynamicState)state;
    const VkPipelineRenderingCreateInfo formats = {TYPE(PIPELINE_RENDERING_CREATE_INFO),
                                                   .viewMask = destination.view_mask,
                                                   .colorAttachmentCount = destination.color_count,
                                                   .pColorAttachmentFormats = destination.colors,
                                                   .depthAttachmentFormat = destination.depth,
                                                   .stencilAttachmentFormat = destination.stencil};
    const VkGraphicsPipelineCreateInfo info = {TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
                                               .pNext = destination.pass ? NULL : &formats,
                                               .flags = pipeline->flags,
                                               .stageCount = 2,
                                               .pStages = stages,
                                               .pVertexInputState = pipeline->input,
                                               .pInputAssemblyState = &assembly,
                                               .pViewportState = &viewport,
                                               .pRasterizationState = &pipeline->raster,
                                               .pMultisampleState = &pipeline->multisample,
                                               .pDepthStencilState = &pipeline->depth,
                                               .pColorBlendState = &pipeline->blending,
                                               .pDynamicState = &dynamic,
                                               .layout = vk.layout,
                                               .renderPass = destination.pass,
                                               .subpass = destination.subpass};
    return vkCreateGraphicsPipelines(vk.device, NULL, 1, &info, NULL, out);
}

static VkResult create_compute(const Pipeline *pipeline, VkPipeline *out) {
    const VkComputePipelineCreateInfo info = {
        TYPE(COMPUTE_PIPELINE_CREATE_INFO), .flags = pipeline->flags,
        .stage = stage_of(pipeline, "comp", VK_SHADER_STAGE_COMPUTE_BIT, pipeline->compute),
        .layout = vk.layout};
    return vkCreateComputePipelines(vk.device, NULL, 1, &info, NULL, out);
}

VkPipeline use_pipeline(Pipeline pipeline) {
    const bool computes = pipeline.compute || pipeline.module;
    const VkPipelineBindPoint point =
        computes ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
    vk.layout = pipeline.layout;
    if (!vk.layout) bind_descriptors(&pipeline, point);
    VkPipeline made;
    OK(computes ? create_compute(&pipeline, &made) : create_graphics(&pipeline, &made));
    keep(VK_OBJECT_TYPE_PIPELINE, made);
    vkCmdBindPipeline(vk.commands, point, made);
    return made;
}

void push(const void *data, uint32_t bytes) {
    vkCmdPushConstants(vk.commands, vk.layout, VK_SHADER_STAGE_ALL, 0, bytes, data);
}

void compute(Pipeline pipeline, uint32_t groups) {
    use_pipeline(pipeline);
    vkCmdDispatch(vk.commands, groups, 1, 1);
    finish();
}

void bind_vertices(const Vertex *vertices, uint32_t count) {
    const Buffer buffer = make_buffer(vertices, count * sizeof *vertices);
    for (Vertex *each = (Vertex *)buffer.words; count--; each++) {
        each->x = 2 * each->x / (float)destination.size.width - 1;
        each->y = 2 * each->y / (float)destination.size.height - 1;
    }
    vkCmdBindVertexBuffers(vk.commands, 0, 1, &buffer.handle, &(VkDeviceSize){0});
}

void draw_vertices(const Vertex *vertices, uint32_t count) {
    bind_vertices(vertices, count);
    vkCmdDraw(vk.commands, count, 1, 0, 0);
}

void draw_rect(Rect rect, float z, uint32_t color) {
    const float right = rect.x + rect.width, bottom = rect.y + rect.height;
    const Vertex a = {rect.x, rect.y, z, color}, b = {right, rect.y, z, color},
                 c = {right, bottom, z, color}, d = {rect.x, bottom, z, color};
    draw_vertices((Vertex[]){a, b, c, a, c, d}, 6);
}

void draw_everywhere(float z, uint32_t color) {
    draw_rect((Rect){0, 0, (float)destination.size.width, (float)destination.size.height}, z,
              color);
}
