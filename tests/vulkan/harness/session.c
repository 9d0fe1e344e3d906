#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/vulkan/harness.h"

enum { MOST_KEPT = 4096, MOST_EXTENSIONS = 256 };

_Thread_local Session vk;

static VkDebugUtilsMessengerEXT messenger;
static _Thread_local struct {
    VkObjectType type;
    void *handle;
} kept[MOST_KEPT];
static _Thread_local uint32_t kept_count;

void expect_success(VkResult result, const char *call, const char *file, int line) {
    if (result == VK_SUCCESS) return;
    vk.failure = result;
    if (vk.escape) longjmp(*vk.escape, 1);
    ck_abort_msg("%s:%d: %s gives %d", file, line, call, result);
}

static VkBool32 fail_test(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                          VkDebugUtilsMessageTypeFlagsEXT type,
                          const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    (void)severity;
    (void)type;
    (void)user;
    ck_abort_msg("%.1500s", data->pMessage);
    return VK_FALSE;
}

#define INSTANCE_EXT(name) ((PFN_##name)vkGetInstanceProcAddr(vk.instance, #name))

void open_instance(bool validated) {
    const char *manifest = getenv("DRIVER_MANIFEST");
    ck_assert(manifest && !setenv("VK_DRIVER_FILES", manifest, true) &&
              !setenv("VK_ICD_FILENAMES", manifest, true) &&
              !setenv("VK_LOADER_LAYERS_DISABLE", "~implicit~", true));
    /* That cache is a file in the user's home. */
    const VkValidationFeaturesEXT features = {
        TYPE(VALIDATION_FEATURES_EXT), .disabledValidationFeatureCount = 1,
        .pDisabledValidationFeatures = &(VkValidationFeatureDisableEXT){
            VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT}};
    const char *extensions[] = {"VK_EXT_debug_utils", "VK_KHR_surface", "VK_EXT_headless_surface"};
    VkInstanceCreateInfo info = {
        TYPE(INSTANCE_CREATE_INFO),
        .pNext = validated ? &features : NULL,
        .pApplicationInfo =
            &(VkApplicationInfo){TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_1},
        .enabledLayerCount = validated,
        .ppEnabledLayerNames = (const char *[]){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = LENGTH_OF(extensions),
        .ppEnabledExtensionNames = extensions};
    /* Another driver may have no headless surfaces. */
    if (vkCreateInstance(&info, NULL, &vk.instance) != VK_SUCCESS) {
        info.enabledExtensionCount--;
        OK(vkCreateInstance(&info, NULL, &vk.instance));
    }
    const VkDebugUtilsMessengerCreateInfoEXT listening = {
        TYPE(DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT),
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = fail_test};
    OK(INSTANCE_EXT(vkCreateDebugUtilsMessengerEXT)(vk.instance, &listening, NULL, &messenger));
    OK(vkEnumeratePhysicalDevices(vk.instance, &(uint32_t){1}, &vk.physical));
    if (info.enabledExtensionCount == LENGTH_OF(extensions))
        OK(INSTANCE_EXT(vkCreateHeadlessSurfaceEXT)(
            vk.instance, &(VkHeadlessSurfaceCreateInfoEXT){TYPE(HEADLESS_SURFACE_CREATE_INFO_EXT)},
            NULL, &vk.surface));
}

/* Adds a struct to the chain that `features` starts. */
#define ASK_FOR(type, tag) \
    VkPhysicalDevice##type tag = {TYPE(PHYSICAL_DEVICE_##tag), .pNext = features.pNext}; \
    features.pNext = &(tag)

static void create_device(void) {
    VkExtensionProperties listed[MOST_EXTENSIONS];
    const char *names[MOST_EXTENSIONS];
    uint32_t count = MOST_EXTENSIONS;
    OK(vkEnumerateDeviceExtensionProperties(vk.physical, NULL, &count, listed));
    for (uint32_t i = 0; i < count; i++) names[i] = listed[i].extensionName;
    VkPhysicalDeviceFeatures2 features = {TYPE(PHYSICAL_DEVICE_FEATURES_2)};
    ASK_FOR(MultiviewFeatures, MULTIVIEW_FEATURES);
    ASK_FOR(ShaderDrawParametersFeatures, SHADER_DRAW_PARAMETERS_FEATURES);
    ASK_FOR(DynamicRenderingFeatures, DYNAMIC_RENDERING_FEATURES);
    ASK_FOR(ImagelessFramebufferFeatures, IMAGELESS_FRAMEBUFFER_FEATURES);
    ASK_FOR(Synchronization2Features, SYNCHRONIZATION_2_FEATURES);
    ASK_FOR(TimelineSemaphoreFeatures, TIMELINE_SEMAPHORE_FEATURES);
    ASK_FOR(HostQueryResetFeatures, HOST_QUERY_RESET_FEATURES);
    ASK_FOR(ScalarBlockLayoutFeatures, SCALAR_BLOCK_LAYOUT_FEATURES);
    ASK_FOR(DepthClipEnableFeaturesEXT, DEPTH_CLIP_ENABLE_FEATURES_EXT);
    ASK_FOR(BorderColorSwizzleFeaturesEXT, BORDER_COLOR_SWIZZLE_FEATURES_EXT);
    ASK_FOR(CustomBorderColorFeaturesEXT, CUSTOM_BORDER_COLOR_FEATURES_EXT);
    ASK_FOR(LineRasterizationFeaturesEXT, LINE_RASTERIZATION_FEATURES_EXT);
    ASK_FOR(ProvokingVertexFeaturesEXT, PROVOKING_VERTEX_FEATURES_EXT);
    ASK_FOR(VertexAttributeDivisorFeaturesEXT, VERTEX_ATTRIBUTE_DIVISOR_FEATURES_EXT);
    vkGetPhysicalDeviceFeatures2(vk.physical, &features);
    const VkDeviceCreateInfo info = {
        TYPE(DEVICE_CREATE_INFO),
        .pNext = &features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos =
            &(VkDeviceQueueCreateInfo){TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                       .pQueuePriorities = &(float){1}},
        .enabledExtensionCount = count,
        .ppEnabledExtensionNames = names};
    VkDevice device;
    OK(vkCreateDevice(vk.physical, &info, vk.allocator, &device));
    vk.device = device;
}

static void begin_commands(void) {
    const VkCommandBufferAllocateInfo info = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                              .commandPool = vk.pool, .commandBufferCount = 1};
    OK(vkAllocateCommandBuffers(vk.device, &info, &vk.commands));
    OK(vkBeginCommandBuffer(vk.commands,
                            &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
}

void open_device(void) {
    create_device();
    vkGetDeviceQueue(vk.device, 0, 0, &vk.queue);
    vk.pool = CREATE(CommandPool, .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT);
    begin_commands();
}

void start(void) {
    open_instance(true);
    open_device();
}

void start_on(tw_backend backend) {
    ck_assert(!setenv("TILEWRIGHT_BACKEND", tw_backend_describe(backend).name, true));
    start();
}

void keep(VkObjectType type, void *handle) {
    EXPECT(kept_count < MOST_KEPT, "the test makes too many objects");
    kept[kept_count].type = type;
    kept[kept_count++].handle = handle;
}

#define DEFINE_CREATE(Type, TAG) \
    Vk##Type create_##Type(Vk##Type##CreateInfo info) { \
        Vk##Type made; \
        info.sType = VK_STRUCTURE_TYPE_##TAG##_CREATE_INFO; \
        OK(vkCreate##Type(vk.device, &info, NULL, &made)); \
        keep(VK_OBJECT_TYPE_##TAG, made); \
        return made; \
    }
CREATED_TYPES(DEFINE_CREATE)

#define DESTROY(Type, TAG) \
    if (type == VK_OBJECT_TYPE_##TAG) vkDestroy##Type(vk.device, handle, NULL);

static void destroy(VkObjectType type, void *handle) {
    CREATED_TYPES(DESTROY)
    DESTROY(Pipeline, PIPELINE)
    DESTROY(SwapchainKHR, SWAPCHAIN_KHR)
    if (type == VK_OBJECT_TYPE_DEVICE_MEMORY) vkFreeMemory(vk.device, handle, NULL);
}

void close_device(void) {
    if (!vk.device) return;
    vkDeviceWaitIdle(vk.device);
    for (; kept_count; kept_count--)
        destroy(kept[kept_count - 1].type, kept[kept_count - 1].handle);
    vkDestroyDevice(vk.device, vk.allocator);
    vk.device = NULL;
}

void stop(void) {
    if (!vk.instance) return;
    close_device();
    INSTANCE_EXT(vkDestroyDebugUtilsMessengerEXT)(vk.instance, messenger, NULL);
    vkDestroySurfaceKHR(vk.instance, vk.surface, NULL);
    vkDestroyInstance(vk.instance, NULL);
    vk.instance = NULL;
}

void prepare_tests(TCase *tests) {
    /* Loading the layer takes longer than most tests do, so their processes inherit it. */
    (void)dlopen("libVkLayer_khronos_validation.so", RTLD_LAZY | RTLD_LOCAL);
    tcase_add_checked_fixture(tests, NULL, stop);
}

void run_apart(const char *variables, void (*body)(void)) {
    const pid_t child = fork();
    if (!child) {
        static char copy[4096];
        snprintf(copy, sizeof copy, "%s", variables);
        for (char *each = strtok(copy, " "); each; each = strtok(NULL, " ")) putenv(each);
        body();
        stop();
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    /* Check keeps the child's own message, if it left one, as long as the test leaves none. */
    if (waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 1)
        _exit(1);
    EXPECT(child > 0 && !status, "with %s, the process ends with status %#x", variables, status);
}

void *share_memory(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) abort();
    return memory;
}

void capture_errors(void) {
    ck_assert(freopen(scratch_path("errors").text, "w", stderr) &&
              !setvbuf(stderr, NULL, _IONBF, 0));
}

const char *errors_so_far(void) {
    static char text[4096];
    FILE *file = fopen(scratch_path("errors").text, "r");
    ck_assert_ptr_nonnull(file);
    text[fread(text, 1, sizeof text - 1, file)] = 0;
    fclose(file);
    return text;
}

void barrier(void) {
    const VkMemoryBarrier all = {TYPE(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                 .dstAccessMask =
                                     VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(vk.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &all, 0, NULL, 0, NULL);
}

VkCommandBuffer take_commands(void) {
    VkCommandBuffer recorded = vk.commands;
    OK(vkEndCommandBuffer(recorded));
    begin_commands();
    return recorded;
}

void submit(VkCommandBuffer recorded) {
    const VkSubmitInfo info = {TYPE(SUBMIT_INFO), .commandBufferCount = 1,
                               .pCommandBuffers = &recorded};
    OK(vkQueueSubmit(vk.queue, 1, &info, NULL));
}

void finish(void) {
    barrier();
    submit(take_commands());
    OK(vkQueueWaitIdle(vk.queue));
}
