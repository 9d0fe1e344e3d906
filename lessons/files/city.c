/* The Vulkan program whose frames the lesson load-store studies. It draws one picture of a city,
   with the load and store operations that its argument chooses, and needs no window.

   Usage: city VERTEX.spv FRAGMENT.spv careless|cleared|careful|split|broken */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define LOAD VK_ATTACHMENT_LOAD_OP_LOAD
#define CLEAR VK_ATTACHMENT_LOAD_OP_CLEAR
#define UNDEFINED VK_ATTACHMENT_LOAD_OP_DONT_CARE
#define STORE VK_ATTACHMENT_STORE_OP_STORE
#define DISCARD VK_ATTACHMENT_STORE_OP_DONT_CARE

enum { NEAR_TOWERS = 36, TOWERS = 81 };

/* Color is always stored. A pass draws the towers from the end of the pass before up to `end`. */
typedef struct Pass {
    VkAttachmentLoadOp color_load, depth_load;
    VkAttachmentStoreOp depth_store;
    uint32_t end;
} Pass;

typedef struct Frame {
    const char *name;
    Pass passes[2];
} Frame;

static const Frame frames[] = {
    {"careless", {{LOAD, LOAD, STORE, TOWERS}}},
    {"cleared", {{CLEAR, CLEAR, STORE, TOWERS}}},
    {"careful", {{CLEAR, CLEAR, DISCARD, TOWERS}}},
    {"split", {{CLEAR, CLEAR, STORE, NEAR_TOWERS}, {LOAD, LOAD, DISCARD, TOWERS}}},
    {"broken", {{CLEAR, CLEAR, DISCARD, NEAR_TOWERS}, {LOAD, UNDEFINED, DISCARD, TOWERS}}},
};

enum { WIDTH = 640, HEIGHT = 360, TOWER_VERTICES = 18, MOST_SHADER_WORDS = 4096 };
static const VkFormat color_format = VK_FORMAT_R8G8B8A8_SRGB, depth_format = VK_FORMAT_D32_SFLOAT;
static const VkClearValue sky = {.color = {{0.01F, 0.012F, 0.02F, 1}}},
                          farthest = {.depthStencil = {1, 0}};

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define CHECK(call) require((call) == VK_SUCCESS, #call)
#define EXTENSION(app, name) ((PFN_##name)vkGetDeviceProcAddr((app)->device, #name))

typedef struct Image {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkImageSubresourceRange range;
} Image;

typedef struct App {
    VkInstance instance;
    VkDevice device;
    Image color, depth;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkCommandPool pool;
    VkCommandBuffer commands;
} App;

static void require(int holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "city: failed: %s\n", what);
    exit(EXIT_FAILURE);
}

static void wait_for_writes(const App *app) {
    const VkMemoryBarrier barrier = {
        TYPE(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(app->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}

static void record_pass(const App *app, const Pass *pass, uint32_t first) {
    const VkRenderingAttachmentInfo color = {TYPE(RENDERING_ATTACHMENT_INFO),
                                             .imageView = app->color.view,
                                             .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .loadOp = pass->color_load,
                                             .storeOp = STORE,
                                             .clearValue = sky};
    const VkRenderingAttachmentInfo depth = {
        TYPE(RENDERING_ATTACHMENT_INFO),        .imageView = app->depth.view,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = pass->depth_load,
        .storeOp = pass->depth_store,           .clearValue = farthest};
    const VkRenderingInfo info = {TYPE(RENDERING_INFO),
                                  .renderArea.extent = {WIDTH, HEIGHT},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &color,
                                  .pDepthAttachment = &depth};
    wait_for_writes(app);
    EXTENSION(app, vkCmdBeginRenderingKHR)(app->commands, &info);
    vkCmdBindPipeline(app->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, app->pipeline);
    vkCmdDraw(app->commands, TOWER_VERTICES, pass->end - first, 0, first);
    EXTENSION(app, vkCmdEndRenderingKHR)(app->commands);
}

static void record_frame(const App *app, const Frame *frame) {
    if (frame->passes[0].color_load == LOAD) {
        vkCmdClearColorImage(app->commands, app->color.image, VK_IMAGE_LAYOUT_GENERAL, &sky.color,
                             1, &app->color.range);
        vkCmdClearDepthStencilImage(app->commands, app->depth.image, VK_IMAGE_LAYOUT_GENERAL,
                                    &farthest.depthStencil, 1, &app->depth.range);
    }
    record_pass(app, &frame->passes[0], 0);
    if (frame->passes[1].end) record_pass(app, &frame->passes[1], frame->passes[0].end);
}

/* The rest is the setting up that every Vulkan program needs. */

static void open_device(App *app) {
    const char *const extensions[] = {"VK_KHR_create_renderpass2", "VK_KHR_depth_stencil_resolve",
                                      "VK_KHR_dynamic_rendering"};
    const VkApplicationInfo about = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo instance = {TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &about};
    CHECK(vkCreateInstance(&instance, NULL, &app->instance));
    VkPhysicalDevice gpu;
    uint32_t count = 1;
    require(vkEnumeratePhysicalDevices(app->instance, &count, &gpu) >= 0 && count, "finding a GPU");
    const VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkPhysicalDeviceDynamicRenderingFeatures features = {
        TYPE(PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES), .dynamicRendering = VK_TRUE};
    const VkDeviceCreateInfo device = {
        TYPE(DEVICE_CREATE_INFO),   .pNext = &features,
        .queueCreateInfoCount = 1,  .pQueueCreateInfos = &queue,
        .enabledExtensionCount = 3, .ppEnabledExtensionNames = extensions};
    CHECK(vkCreateDevice(gpu, &device, NULL, &app->device));
}

static void begin_commands(App *app) {
    const VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO)};
    CHECK(vkCreateCommandPool(app->device, &pool, NULL, &app->pool));
    const VkCommandBufferAllocateInfo buffer = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                                .commandPool = app->pool, .commandBufferCount = 1};
    CHECK(vkAllocateCommandBuffers(app->device, &buffer, &app->commands));
    const VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO)};
    CHECK(vkBeginCommandBuffer(app->commands, &begin));
}

static Image make_image(const App *app, VkFormat format) {
    const int is_color = format == color_format;
    Image made = {
        .range = {is_color ? VK_IMAGE_ASPECT_COLOR_BIT : VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1}};
    const VkImageCreateInfo image = {TYPE(IMAGE_CREATE_INFO),
                                     .imageType = VK_IMAGE_TYPE_2D,
                                     .format = format,
                                     .extent = {WIDTH, HEIGHT, 1},
                                     .mipLevels = 1,
                                     .arrayLayers = 1,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .usage =
                                         VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                         (is_color ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                                   : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)};
    CHECK(vkCreateImage(app->device, &image, NULL, &made.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(app->device, made.image, &needs);
    const VkMemoryAllocateInfo memory = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size,
                                         .memoryTypeIndex =
                                             (uint32_t)__builtin_ctz(needs.memoryTypeBits)};
    CHECK(vkAllocateMemory(app->device, &memory, NULL, &made.memory));
    CHECK(vkBindImageMemory(app->device, made.image, made.memory, 0));
    const VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = made.image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                                        .subresourceRange = made.range};
    CHECK(vkCreateImageView(app->device, &view, NULL, &made.view));
    const VkImageMemoryBarrier barrier = {
        TYPE(IMAGE_MEMORY_BARRIER), .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = made.image, .subresourceRange = made.range};
    vkCmdPipelineBarrier(app->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    return made;
}

static VkPipelineShaderStageCreateInfo load_stage(const App *app, const char *path,
                                                  VkShaderStageFlagBits stage) {
    uint32_t words[MOST_SHADER_WORDS];
    FILE *file = fopen(path, "rb");
    require(file != NULL, path);
    const VkShaderModuleCreateInfo module = {TYPE(SHADER_MODULE_CREATE_INFO),
                                             .codeSize = fread(words, 1, sizeof words, file),
                                             .pCode = words};
    require(feof(file), path);
    fclose(file);
    VkPipelineShaderStageCreateInfo made = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = stage,
                                            .pName = "main"};
    CHECK(vkCreateShaderModule(app->device, &module, NULL, &made.module));
    return made;
}

static void make_pipeline(App *app, const char *vertex, const char *fragment) {
    const VkPipelineLayoutCreateInfo layout = {TYPE(PIPELINE_LAYOUT_CREATE_INFO)};
    CHECK(vkCreatePipelineLayout(app->device, &layout, NULL, &app->layout));
    const VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(app, vertex, VK_SHADER_STAGE_VERTEX_BIT),
        load_stage(app, fragment, VK_SHADER_STAGE_FRAGMENT_BIT)};
    const VkGraphicsPipelineCreateInfo info = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
        .pNext = &(VkPipelineRenderingCreateInfo){TYPE(PIPELINE_RENDERING_CREATE_INFO),
                                                  .colorAttachmentCount = 1,
                                                  .pColorAttachmentFormats = &color_format,
                                                  .depthAttachmentFormat = depth_format},
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1,
                .pViewports = &(VkViewport){0, 0, WIDTH, HEIGHT, 0, 1}, .scissorCount = 1,
                .pScissors = &(VkRect2D){{0, 0}, {WIDTH, HEIGHT}}},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO), .depthTestEnable = VK_TRUE,
                .depthWriteEnable = VK_TRUE, .depthCompareOp = VK_COMPARE_OP_LESS},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1,
                .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}},
        .layout = app->layout};
    CHECK(vkCreateGraphicsPipelines(app->device, VK_NULL_HANDLE, 1, &info, NULL, &app->pipeline));
    for (int i = 0; i < 2; i++) vkDestroyShaderModule(app->device, stages[i].module, NULL);
}

static void run_commands(const App *app) {
    VkQueue queue;
    vkGetDeviceQueue(app->device, 0, 0, &queue);
    CHECK(vkEndCommandBuffer(app->commands));
    const VkSubmitInfo work = {TYPE(SUBMIT_INFO), .commandBufferCount = 1,
                               .pCommandBuffers = &app->commands};
    CHECK(vkQueueSubmit(queue, 1, &work, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
}

static void destroy_image(const App *app, const Image *image) {
    vkDestroyImageView(app->device, image->view, NULL);
    vkDestroyImage(app->device, image->image, NULL);
    vkFreeMemory(app->device, image->memory, NULL);
}

static void close_app(const App *app) {
    vkDestroyCommandPool(app->device, app->pool, NULL);
    vkDestroyPipeline(app->device, app->pipeline, NULL);
    vkDestroyPipelineLayout(app->device, app->layout, NULL);
    destroy_image(app, &app->color);
    destroy_image(app, &app->depth);
    vkDestroyDevice(app->device, NULL);
    vkDestroyInstance(app->instance, NULL);
}

int main(int argc, char **argv) {
    const Frame *frame = NULL;
    for (size_t i = 0; argc == 4 && i < sizeof frames / sizeof *frames; i++) {
        if (strcmp(argv[3], frames[i].name) == 0) frame = &frames[i];
    }
    require(frame != NULL, "usage: city VERTEX.spv FRAGMENT.spv FRAME");
    App app = {0};
    open_device(&app);
    begin_commands(&app);
    app.color = make_image(&app, color_format);
    app.depth = make_image(&app, depth_format);
    make_pipeline(&app, argv[1], argv[2]);
    record_frame(&app, frame);
    run_commands(&app);
    close_app(&app);
    return EXIT_SUCCESS;
}
