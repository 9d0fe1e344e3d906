/* An ordinary Vulkan program that knows nothing of Tilewright. It presents to a headless surface,
   so it needs no display. Two habits make it easy to test: it animates by the frame's number and
   not by a clock, and it labels its passes and draws.

   Usage: sunset FOLDER_OF_SHADERS */
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

enum { WIDTH = 320, HEIGHT = 180, FRAMES = 60, MOST_IMAGES = 8, MOST_SHADER_WORDS = 4096 };
static const VkFormat format = VK_FORMAT_B8G8R8A8_SRGB;
static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

/* Each is one triangle over the screen, blended over those before it by NAME.frag. */
static const char *const layers[] = {"sky", "sun", "hills", "vignette"};
enum { LAYER_COUNT = sizeof layers / sizeof *layers };

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define CHECK(call) require((call) == VK_SUCCESS, #call)
#define EXTENSION(app, name) ((PFN_##name)vkGetInstanceProcAddr((app)->instance, #name))

typedef struct App {
    VkInstance instance;
    VkSurfaceKHR surface;
    VkDevice device;
    VkQueue queue;
    VkSwapchainKHR swapchain;
    uint32_t image_count;
    VkImage images[MOST_IMAGES];
    VkImageView views[MOST_IMAGES];
    VkPipelineLayout layout;
    VkPipeline pipelines[LAYER_COUNT];
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkSemaphore acquired, drawn;
} App;

static void require(int holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "sunset: failed: %s\n", what);
    exit(EXIT_FAILURE);
}

static void open_device(App *app) {
    const char *const of_instance[] = {"VK_KHR_surface", "VK_EXT_headless_surface",
                                       "VK_EXT_debug_utils"};
    const char *const of_device[] = {"VK_KHR_swapchain", "VK_KHR_create_renderpass2",
                                     "VK_KHR_depth_stencil_resolve", "VK_KHR_dynamic_rendering"};
    const VkApplicationInfo about = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo instance = {TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &about,
                                           .enabledExtensionCount = 3,
                                           .ppEnabledExtensionNames = of_instance};
    CHECK(vkCreateInstance(&instance, NULL, &app->instance));
    const VkHeadlessSurfaceCreateInfoEXT surface = {TYPE(HEADLESS_SURFACE_CREATE_INFO_EXT)};
    CHECK(EXTENSION(app, vkCreateHeadlessSurfaceEXT)(app->instance, &surface, NULL, &app->surface));

    VkPhysicalDevice gpu;
    uint32_t count = 1;
    require(vkEnumeratePhysicalDevices(app->instance, &count, &gpu) >= 0 && count, "finding a GPU");
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkPhysicalDeviceDynamicRenderingFeatures features = {
        TYPE(PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES), .dynamicRendering = VK_TRUE};
    const VkDeviceCreateInfo device = {
        TYPE(DEVICE_CREATE_INFO),   .pNext = &features,
        .queueCreateInfoCount = 1,  .pQueueCreateInfos = &queue,
        .enabledExtensionCount = 4, .ppEnabledExtensionNames = of_device};
    CHECK(vkCreateDevice(gpu, &device, NULL, &app->device));
    vkGetDeviceQueue(app->device, 0, 0, &app->queue);
}

static void make_swapchain(App *app) {
    const VkSwapchainCreateInfoKHR swapchain = {TYPE(SWAPCHAIN_CREATE_INFO_KHR),
                                                .surface = app->surface,
                                                .minImageCount = 2,
                                                .imageFormat = format,
                                                .imageExtent = {WIDTH, HEIGHT},
                                                .imageArrayLayers = 1,
                                                .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                                .preTransform =
                                                    VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                                                .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                                .presentMode = VK_PRESENT_MODE_FIFO_KHR};
    CHECK(vkCreateSwapchainKHR(app->device, &swapchain, NULL, &app->swapchain));
    CHECK(vkGetSwapchainImagesKHR(app->device, app->swapchain, &app->image_count, NULL));
    require(app->image_count <= MOST_IMAGES, "keeping the swapchain's images");
    CHECK(vkGetSwapchainImagesKHR(app->device, app->swapchain, &app->image_count, app->images));
    for (uint32_t i = 0; i < app->image_count; i++) {
        const VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = app->images[i],
                                            .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                                            .subresourceRange = whole_image};
        CHECK(vkCreateImageView(app->device, &view, NULL, &app->views[i]));
    }
}

static VkPipelineShaderStageCreateInfo load_stage(const App *app, const char *folder,
                                                  const char *name, VkShaderStageFlagBits stage) {
    char path[4096];
    uint32_t words[MOST_SHADER_WORDS];
    snprintf(path, sizeof path, "%s/%s.spv", folder, name);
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

static VkPipeline make_pipeline(const App *app, const char *folder, const char *name) {
    const VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(app, folder, "screen", VK_SHADER_STAGE_VERTEX_BIT),
        load_stage(app, folder, name, VK_SHADER_STAGE_FRAGMENT_BIT)};
    const VkPipelineRenderingCreateInfo target = {TYPE(PIPELINE_RENDERING_CREATE_INFO),
                                                  .colorAttachmentCount = 1,
                                                  .pColorAttachmentFormats = &format};
    const VkPipelineVertexInputStateCreateInfo input = {
        TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport viewport = {0, 0, WIDTH, HEIGHT, 0, 1};
    const VkRect2D scissor = {{0, 0}, {WIDTH, HEIGHT}};
    const VkPipelineViewportStateCreateInfo view = {TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO),
                                                    .viewportCount = 1, .pViewports = &viewport,
                                                    .scissorCount = 1, .pScissors = &scissor};
    const VkPipelineRasterizationStateCreateInfo raster = {
        TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {
        TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState over = {
        .blendEnable = VK_TRUE,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blend = {TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO),
                                                       .attachmentCount = 1, .pAttachments = &over};
    const VkGraphicsPipelineCreateInfo info = {TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
                                               .pNext = &target,
                                               .stageCount = 2,
                                               .pStages = stages,
                                               .pVertexInputState = &input,
                                               .pInputAssemblyState = &assembly,
                                               .pViewportState = &view,
                                               .pRasterizationState = &raster,
                                               .pMultisampleState = &samples,
                                               .pColorBlendState = &blend,
                                               .layout = app->layout};
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(app->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    for (int i = 0; i < 2; i++) vkDestroyShaderModule(app->device, stages[i].module, NULL);
    return pipeline;
}

static void prepare_drawing(App *app, const char *folder) {
    const VkPushConstantRange frame = {VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(uint32_t)};
    const VkPipelineLayoutCreateInfo layout = {TYPE(PIPELINE_LAYOUT_CREATE_INFO),
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &frame};
    CHECK(vkCreatePipelineLayout(app->device, &layout, NULL, &app->layout));
    for (int i = 0; i < LAYER_COUNT; i++) app->pipelines[i] = make_pipeline(app, folder, layers[i]);
    const VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO),
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    CHECK(vkCreateCommandPool(app->device, &pool, NULL, &app->pool));
    const VkCommandBufferAllocateInfo buffer = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                                .commandPool = app->pool, .commandBufferCount = 1};
    CHECK(vkAllocateCommandBuffers(app->device, &buffer, &app->commands));
    const VkSemaphoreCreateInfo semaphore = {TYPE(SEMAPHORE_CREATE_INFO)};
    CHECK(vkCreateSemaphore(app->device, &semaphore, NULL, &app->acquired));
    CHECK(vkCreateSemaphore(app->device, &semaphore, NULL, &app->drawn));
}

/* Reports call passes and draws by these names. */
static void label(const App *app, const char *name) {
    const VkDebugUtilsLabelEXT text = {TYPE(DEBUG_UTILS_LABEL_EXT), .pLabelName = name};
    EXTENSION(app, vkCmdInsertDebugUtilsLabelEXT)(app->commands, &text);
}

static void change_layout(const App *app, VkImage image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier = {TYPE(IMAGE_MEMORY_BARRIER),
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                           VK_ACCESS_MEMORY_WRITE_BIT,
                                          .oldLayout = from,
                                          .newLayout = to,
                                          .image = image,
                                          .subresourceRange = whole_image};
    vkCmdPipelineBarrier(app->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static void record_frame(const App *app, uint32_t image, uint32_t frame) {
    const VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO)};
    CHECK(vkBeginCommandBuffer(app->commands, &begin));
    const VkImageLayout drawing = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    change_layout(app, app->images[image], VK_IMAGE_LAYOUT_UNDEFINED, drawing);
    /* The sky covers every pixel, so loading the image would show the same picture. A phone would
       read all of it from memory for nothing, which the suite's budget catches. */
    const VkRenderingAttachmentInfo color = {
        TYPE(RENDERING_ATTACHMENT_INFO), .imageView = app->views[image], .imageLayout = drawing,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
    const VkRenderingInfo pass = {TYPE(RENDERING_INFO), .renderArea.extent = {WIDTH, HEIGHT},
                                  .layerCount = 1, .colorAttachmentCount = 1,
                                  .pColorAttachments = &color};
    label(app, "Landscape");
    EXTENSION(app, vkCmdBeginRenderingKHR)(app->commands, &pass);
    vkCmdPushConstants(app->commands, app->layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof frame,
                       &frame);
    for (int i = 0; i < LAYER_COUNT; i++) {
        label(app, layers[i]);
        vkCmdBindPipeline(app->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, app->pipelines[i]);
        vkCmdDraw(app->commands, 3, 1, 0, 0);
    }
    EXTENSION(app, vkCmdEndRenderingKHR)(app->commands);
    change_layout(app, app->images[image], drawing, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    CHECK(vkEndCommandBuffer(app->commands));
}

static void draw_frame(const App *app, uint32_t frame) {
    uint32_t image;
    CHECK(vkAcquireNextImageKHR(app->device, app->swapchain, UINT64_MAX, app->acquired,
                                VK_NULL_HANDLE, &image));
    record_frame(app, image, frame);
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo work = {TYPE(SUBMIT_INFO),
                               .waitSemaphoreCount = 1,
                               .pWaitSemaphores = &app->acquired,
                               .pWaitDstStageMask = &stage,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &app->commands,
                               .signalSemaphoreCount = 1,
                               .pSignalSemaphores = &app->drawn};
    CHECK(vkQueueSubmit(app->queue, 1, &work, VK_NULL_HANDLE));
    const VkPresentInfoKHR present = {TYPE(PRESENT_INFO_KHR),         .waitSemaphoreCount = 1,
                                      .pWaitSemaphores = &app->drawn, .swapchainCount = 1,
                                      .pSwapchains = &app->swapchain, .pImageIndices = &image};
    CHECK(vkQueuePresentKHR(app->queue, &present));
    CHECK(vkQueueWaitIdle(app->queue));
}

static void close_app(const App *app) {
    vkDestroySemaphore(app->device, app->drawn, NULL);
    vkDestroySemaphore(app->device, app->acquired, NULL);
    vkDestroyCommandPool(app->device, app->pool, NULL);
    for (int i = 0; i < LAYER_COUNT; i++) vkDestroyPipeline(app->device, app->pipelines[i], NULL);
    vkDestroyPipelineLayout(app->device, app->layout, NULL);
    for (uint32_t i = 0; i < app->image_count; i++)
        vkDestroyImageView(app->device, app->views[i], NULL);
    vkDestroySwapchainKHR(app->device, app->swapchain, NULL);
    vkDestroyDevice(app->device, NULL);
    vkDestroySurfaceKHR(app->instance, app->surface, NULL);
    vkDestroyInstance(app->instance, NULL);
}

int main(int argc, char **argv) {
    require(argc == 2, "usage: sunset FOLDER_OF_SHADERS");
    App app = {0};
    open_device(&app);
    make_swapchain(&app);
    prepare_drawing(&app, argv[1]);
    for (uint32_t frame = 0; frame < FRAMES; frame++) draw_frame(&app, frame);
    close_app(&app);
    return EXIT_SUCCESS;
}
