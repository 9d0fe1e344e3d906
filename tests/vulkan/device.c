/* What the driver says of itself, and that it holds. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/vulkan/harness.h"

static void *load_driver(void) {
    const char *manifest = getenv("DRIVER_MANIFEST");
    char path[1024];
    ck_assert_ptr_nonnull(manifest);
    snprintf(path, sizeof path, "%.*s/libvulkan_tilewright.so",
             (int)(strrchr(manifest, '/') - manifest), manifest);
    void *driver = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    ck_assert_msg(driver, "%s", dlerror());
    return driver;
}

/* Some loaders make surfaces for a driver and others do not, so this goes around the loader. */
START_TEST(the_driver_makes_its_own_surfaces_and_exports_no_command) {
    static const char *const names[] = {"vkCreateXcbSurfaceKHR",     "vkCreateXlibSurfaceKHR",
                                        "vkCreateWaylandSurfaceKHR", "vkCreateHeadlessSurfaceEXT",
                                        "vkDestroySurfaceKHR",       "vkCreateDevice"};
    void *driver = load_driver();
    const PFN_vkGetInstanceProcAddr find =
        (PFN_vkGetInstanceProcAddr)dlsym(driver, "vk_icdGetInstanceProcAddr");
    VkInstance instance;
    OK(((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(
        &(VkInstanceCreateInfo){TYPE(INSTANCE_CREATE_INFO)}, NULL, &instance));
    for (uint32_t i = 0; i < LENGTH_OF(names); i++)
        ck_assert_msg(find(instance, names[i]) && !find(NULL, names[i]) && !dlsym(driver, names[i]),
                      "%s", names[i]);
    ck_assert(!find(instance, "vkCmdTraceRaysKHR"));
    ((PFN_vkDestroyInstance)find(instance, "vkDestroyInstance"))(instance, NULL);
}
END_TEST

static VkResult try_device(const void *next, const char *extension) {
    const VkDeviceCreateInfo info = {
        TYPE(DEVICE_CREATE_INFO),
        .pNext = next,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos =
            &(VkDeviceQueueCreateInfo){TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                       .pQueuePriorities = &(float){1}},
        .enabledExtensionCount = extension != NULL,
        .ppEnabledExtensionNames = &extension};
    return vkCreateDevice(vk.physical, &info, NULL, &vk.device);
}

START_TEST(a_device_has_only_what_is_listed_and_asked_for) {
    VkPhysicalDeviceFeatures2 features = {TYPE(PHYSICAL_DEVICE_FEATURES_2),
                                          .features.geometryShader = true};
    const VkPhysicalDeviceMultiviewFeatures views = {TYPE(PHYSICAL_DEVICE_MULTIVIEW_FEATURES),
                                                     .multiviewTessellationShader = true};
    open_instance(false);
    ck_assert_int_eq(try_device(&features, NULL), VK_ERROR_FEATURE_NOT_PRESENT);
    ck_assert_int_eq(try_device(&views, NULL), VK_ERROR_FEATURE_NOT_PRESENT);
    ck_assert_int_eq(try_device(NULL, "VK_KHR_ray_query"), VK_ERROR_EXTENSION_NOT_PRESENT);
    OK(try_device(NULL, "VK_KHR_external_semaphore")); /* GTK enables it without asking. */
    OK(try_device(NULL, "VK_KHR_timeline_semaphore"));
    ck_assert(EXT(vkWaitSemaphoresKHR) && EXT(vkTrimCommandPool));
    ck_assert(!EXT(vkCmdBeginRenderingKHR) && !EXT(vkWaitSemaphores));
}
END_TEST

START_TEST(a_bad_variable_is_named) {
    ck_assert(!setenv("TILEWRIGHT_BACKEND", "voodoo", true));
    open_instance(false);
    capture_errors();
    ck_assert_int_eq(try_device(NULL, NULL), VK_ERROR_INITIALIZATION_FAILED);
    ck_assert_ptr_nonnull(strstr(errors_so_far(), "TILEWRIGHT_BACKEND"));
}
END_TEST

START_TEST(a_pipeline_cache_gives_its_whole_header_or_nothing) {
    start();
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(vk.physical, &properties);
    ck_assert_str_eq(properties.deviceName, "Tilewright");
    VkPipelineCache cache = CREATE(PipelineCache, .flags = 0);
    uint32_t words[9];
    size_t room = 31;
    ck_assert_int_eq(vkGetPipelineCacheData(vk.device, cache, &room, words), VK_INCOMPLETE);
    ck_assert_uint_eq(room, 0);
    room = sizeof words;
    OK(vkGetPipelineCacheData(vk.device, cache, &room, words));
    ck_assert_uint_eq(room, 32);
    EXPECT_WORDS(words, 32, 1, properties.vendorID, properties.deviceID);
    ck_assert_mem_eq(words + 4, properties.pipelineCacheUUID, VK_UUID_SIZE);
}
END_TEST

/* It has as many levels and layers as it may, at a size that fills no block. */
static void make_as_promised(VkFormat format, VkImageType type,
                             const VkImageFormatProperties *limits, VkImageTiling tiling,
                             VkSampleCountFlagBits samples) {
    const bool flat = type != VK_IMAGE_TYPE_3D;
    VkImage image = CREATE(Image, .imageType = type, .format = format,
                           .extent = {5, type == VK_IMAGE_TYPE_1D ? 1 : 3, flat ? 1 : 7},
                           .mipLevels = samples == 1 && limits->maxMipLevels > 1 ? 3 : 1,
                           .arrayLayers = limits->maxArrayLayers, .samples = samples,
                           .tiling = tiling, .usage = VK_IMAGE_USAGE_SAMPLED_BIT);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(vk.device, image, &needs);
    OK(vkBindImageMemory(vk.device, image, make_memory(needs.size), 0));
    CREATE(ImageView, .image = image, .viewType = (VkImageViewType)type, .format = format,
           .subresourceRange = {aspects_of(format), 0, VK_REMAINING_MIP_LEVELS, 0, 1});
}

START_TEST(every_kind_of_image_that_is_offered_can_be_made) {
    open_instance(true);
    uint32_t made = 0;
    for (uint32_t kind = 0; kind < 6; kind++) {
        open_device();
        for (VkFormat format = 1; format <= VK_FORMAT_ASTC_12x12_SRGB_BLOCK; format++) {
            VkImageFormatProperties limits;
            if (vkGetPhysicalDeviceImageFormatProperties(vk.physical, format, kind % 3, kind / 3,
                                                         VK_IMAGE_USAGE_SAMPLED_BIT, 0, &limits))
                continue;
            EACH_BIT (bit, limits.sampleCounts)
                make_as_promised(format, kind % 3, &limits, kind / 3, 1U << bit);
            made++;
        }
        close_device();
    }
    ck_assert_uint_gt(made, 300);
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    tcase_add_test(tests, the_driver_makes_its_own_surfaces_and_exports_no_command);
    tcase_add_test(tests, a_device_has_only_what_is_listed_and_asked_for);
    tcase_add_test(tests, a_bad_variable_is_named);
    tcase_add_test(tests, a_pipeline_cache_gives_its_whole_header_or_nothing);
    tcase_add_test(tests, every_kind_of_image_that_is_offered_can_be_made);
}
