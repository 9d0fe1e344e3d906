/* Drives the build's Vulkan driver through the loader and Khronos's validation layers. A validation
   error fails the test, and so does a call that fails. A test looks like this:

       start();
       const Image target = begin_picture(4, 2);
       use_pipeline((Pipeline){0});
       draw_rect((Rect){1, 0, 2, 1}, 0.5F, RED);
       end_rendering();
       EXPECT_PICTURE(&target, ".rr.", "....");

   Everything is recorded into `vk.commands`, and is destroyed when the test ends. Images always
   have the general layout. DRIVER_MANIFEST may name another driver, to check the tests themselves.
 */
#ifndef TESTS_VULKAN_HARNESS_H
#define TESTS_VULKAN_HARNESS_H

#include <setjmp.h>
#include <vulkan/vulkan.h>

#include "base/integers.h"
#include "tests/core/harness.h"

#define LENGTH_OF(array) ((uint32_t)(sizeof(array) / sizeof *(array)))
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define GENERAL VK_IMAGE_LAYOUT_GENERAL

/* A shader's text. clang-format leaves it alone if it initializes a variable. */
#define GLSL(...) \
    "#extension GL_ARB_shader_draw_parameters : enable\n" \
    "#extension GL_EXT_multiview : enable\n" #__VA_ARGS__

/* harness/session.c */

typedef struct Session {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkSurfaceKHR surface; /* headless */
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkPipelineLayout layout; /* these two are from the last use_pipeline */
    VkDescriptorSet set;
    const VkAllocationCallbacks *allocator; /* of the device, and so of all its objects */
    jmp_buf *escape; /* if it is set, a call that fails jumps there, and leaves `failure` */
    VkResult failure;
} Session;

extern _Thread_local Session vk;

#define OK(call) expect_success(call, #call, __FILE__, __LINE__)
void expect_success(VkResult result, const char *call, const char *file, int line);

/* A command of a device extension. */
#define EXT(name) ((PFN_##name)vkGetDeviceProcAddr(vk.device, #name))

/* A program's add_tests calls it first. */
void prepare_tests(TCase *tests);

/* The device has every extension and feature that the driver lists, and recording has begun. */
void start(void);
void start_on(tw_backend backend); /* for add_backend_test */

/* The parts of `start`, and of the end of a test. */
void open_instance(bool validated);
void open_device(void);
void close_device(void);
void stop(void);

/* The driver reads its variables once in a process, and writes its files when that ends. This runs
   `body` in a process of its own, with more variables ("NAME=VALUE NAME=VALUE"), and expects it to
   end well. The test must not have started. */
void run_apart(const char *variables, void (*body)(void));

/* Zeroed memory that such a process shares with the test. */
void *share_memory(size_t bytes);

/* From now on, standard error goes to a file, whose text `errors_so_far` returns. */
void capture_errors(void);
const char *errors_so_far(void);

/* Orders everything before it against everything after it, the host included. */
void barrier(void);

/* Ends `vk.commands` and returns it, for the test to submit. A new one takes its place. */
VkCommandBuffer take_commands(void);
void submit(VkCommandBuffer recorded);

/* Submits what was recorded, and waits for it. */
void finish(void);

/* CREATE(Fence, .flags = 0) fills in a VkFenceCreateInfo, and the fence lasts for the test. */
#define CREATE(Type, ...) create_##Type((Vk##Type##CreateInfo){__VA_ARGS__})
#define CREATED_TYPES(X) \
    X(Buffer, BUFFER) \
    X(BufferView, BUFFER_VIEW) \
    X(CommandPool, COMMAND_POOL) \
    X(DescriptorPool, DESCRIPTOR_POOL) \
    X(DescriptorSetLayout, DESCRIPTOR_SET_LAYOUT) \
    X(DescriptorUpdateTemplate, DESCRIPTOR_UPDATE_TEMPLATE) \
    X(Event, EVENT) \
    X(Fence, FENCE) \
    X(Framebuffer, FRAMEBUFFER) \
    X(Image, IMAGE) \
    X(ImageView, IMAGE_VIEW) \
    X(PipelineCache, PIPELINE_CACHE) \
    X(PipelineLayout, PIPELINE_LAYOUT) \
    X(QueryPool, QUERY_POOL) \
    X(RenderPass, RENDER_PASS) \
    X(Sampler, SAMPLER) \
    X(Semaphore, SEMAPHORE) \
    X(ShaderModule, SHADER_MODULE)
#define DECLARE_CREATE(Type, TAG) Vk##Type create_##Type(Vk##Type##CreateInfo info);
CREATED_TYPES(DECLARE_CREATE)

/* Destroys an object at the test's end: one of those, or a pipeline, memory or a swapchain. */
void keep(VkObjectType type, void *handle);

/* harness/resources.c */

/* Texels of R8G8B8A8_UNORM. In a picture each is its first letter, and zero is a dot. */
#define RED 0xFF0000FFU
#define GREEN 0xFF00FF00U
#define BLUE 0xFFFF0000U
#define YELLOW 0xFF00FFFFU
#define WHITE 0xFFFFFFFFU

typedef struct Buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    union { /* it stays mapped */
        uint8_t *bytes;
        uint32_t *words;
        float *floats;
    };
} Buffer;

VkDeviceMemory make_memory(VkDeviceSize bytes);

/* It can be used for anything. Without `data` it holds zeros. */
Buffer make_buffer(const void *data, size_t bytes);
#define BUFFER_OF(type, ...) make_buffer((type[]){__VA_ARGS__}, sizeof(type[]){__VA_ARGS__})

typedef struct ImageDesc {
    uint32_t width, height;
    VkFormat format;                         /* default R8G8B8A8_UNORM */
    uint32_t layers, levels, samples, depth; /* default 1; a depth makes it 3D */
    VkImageCreateFlags flags;
    VkImageTiling tiling;
    VkDeviceMemory memory; /* default its own */
} ImageDesc;

/* It can be used for all that its format allows. */
typedef struct Image {
    ImageDesc desc;
    VkImage handle;
    VkImageView view; /* of all of it, and an array if it has several layers */
    VkImageAspectFlags aspects;
    VkImageUsageFlags usage;
} Image;

/* IMAGE(4, 2), or IMAGE(4, 2, .samples = 4) */
#define IMAGE(across, ...) make_image((ImageDesc){.width = (across), .height = __VA_ARGS__})
Image make_image(ImageDesc desc);
VkImageAspectFlags aspects_of(VkFormat format);
Image make_filled_image(ImageDesc desc, const void *texels, size_t bytes); /* its first level */
#define MAKE_PICTURE(...) make_picture((const char *[]){__VA_ARGS__, NULL})
Image make_picture(const char *const *rows);
VkImageView make_view(const Image *image, VkImageSubresourceRange range);

/* Moves an image into the general layout, and lets its contents go. */
void discard_image(const Image *image);

/* Finishes, and returns a level's texels, with one layer after another. */
Buffer read_level(const Image *image, VkImageAspectFlags aspect, uint32_t level);
Buffer read_image(const Image *image);

/* Finishes, and compares. The rows of a picture's layers follow each other. */
#define EXPECT_PICTURE(image, ...) \
    expect_picture(image, (const char *[]){__VA_ARGS__, NULL}, __FILE__, __LINE__)
void expect_picture(const Image *image, const char *const *rows, const char *file, int line);

/* These compare the start of an array, and do not finish. */
#define EXPECT_WORDS(found, ...) EXPECT_ARRAY(uint32_t, found, __VA_ARGS__)
#define EXPECT_FLOATS(found, ...) EXPECT_ARRAY(float, found, __VA_ARGS__)
#define EXPECT_ARRAY(type, found, ...) \
    expect_words(found, (type[]){__VA_ARGS__}, sizeof(type[]){__VA_ARGS__} / 4, __FILE__, __LINE__)
void expect_words(const void *found, const void *wanted, size_t count, const char *file, int line);

/* harness/swapchain.c */

enum { SWAP_IMAGES = 3 };

typedef struct Swapchain {
    VkSwapchainKHR handle;
    Image images[SWAP_IMAGES]; /* B8G8R8A8_UNORM, and not yet in any layout */
} Swapchain;

Swapchain make_swapchain(uint32_t width, uint32_t height);
uint32_t acquire_image(const Swapchain *swapchain);
void change_layout(const Image *image, VkImageLayout from, VkImageLayout to);

/* Submits what was recorded, and presents an image that has the general layout. */
void present_image(const Swapchain *swapchain, uint32_t index);

/* harness/rendering.c */

enum { MOST_COLORS = 4 };

/* By default it is cleared to zeros and stored. */
typedef struct Attached {
    const Image *image;
    VkClearValue clear;
    bool loads, ignores_contents, discards;
    const Image *resolved;            /* only in dynamic rendering */
    bool may_alias, starts_undefined; /* only in a Pass */
} Attached;

typedef struct Rendering {
    Attached colors[MOST_COLORS], depth; /* the second is the stencil too, if it has one */
    VkRect2D area;                       /* default the whole first image */
    uint32_t view_mask;
    VkRenderingFlags flags;
} Rendering;

void begin_rendering(Rendering rendering);

/* Makes an image of the default format, and begins to draw on it alone. */
Image begin_picture(uint32_t width, uint32_t height);

/* Attachments by their numbers in Pass, each a digit: "01". A dash is one that is unused. */
typedef struct Subpass {
    const char *colors, *inputs, *resolves, *depth;
    uint32_t view_mask;
} Subpass;

/* Each subpass depends on the one before it, and on itself for subpass_barrier. */
typedef struct Pass {
    Attached attachments[6];
    Subpass subpasses[4];
    VkSubpassContents contents;
} Pass;

void begin_pass(Pass pass);
void next_subpass(void);
void subpass_barrier(void);

/* Ends either kind, with a barrier. */
void end_rendering(void);

/* What the rendering that has begun needs of a pipeline, or of a secondary command buffer. */
typedef struct Destination {
    VkExtent2D size;
    uint32_t samples, color_count, view_mask, subpass;
    VkFormat colors[MOST_COLORS], depth, stencil;
    VkRenderPass pass; /* NULL in dynamic rendering */
} Destination;

extern _Thread_local Destination destination;

/* harness/pipelines.c */

typedef struct Binding {
    bool is_used;
    VkDescriptorType type;
    VkDescriptorBufferInfo buffer;
    VkDescriptorImageInfo image;
    VkBufferView texels;
} Binding;

Binding uniform_buffer(Buffer buffer);
Binding storage_buffer(Buffer buffer);
Binding storage_image(VkImageView view);
Binding input_attachment(VkImageView view);
Binding sampled_image(VkImageView view, VkSampler sampler); /* NULL is nearest and repeating */

/* For a test that binds its own sets. */
VkPipelineLayout make_layout(const VkDescriptorSetLayout *sets, uint32_t count);
VkDescriptorSet make_set(VkDescriptorSetLayout layout);
void write_descriptor(VkDescriptorSet set, uint32_t binding, uint32_t element, Binding value);

#define NO_INPUT \
    (VkPipelineVertexInputStateCreateInfo) { \
        TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO) \
    }
#define DYNAMIC(name) (1U << VK_DYNAMIC_STATE_##name)

typedef enum Topology { TRIANGLES, STRIP, FAN, LINES, LINE_STRIP, POINTS } Topology;

/* The default shaders draw `Vertex`es in their colors, which pass through location 0. The structs
   need no sType, and in them a line width, a number of samples or a write mask of 0 is the usual
   one. */
typedef struct Pipeline {
    const char *vertex, *fragment, *compute;
    VkShaderModule module; /* in the place of `compute` */
    const VkSpecializationInfo *specialization;
    VkPipelineCreateFlags flags;
    Binding bindings[8];                               /* of set 0, for every stage */
    VkPipelineLayout layout;                           /* in their place */
    const VkPipelineVertexInputStateCreateInfo *input; /* default Vertex, in binding 0 */
    Topology topology;
    bool restarts, writes_no_color;
    VkPipelineRasterizationStateCreateInfo raster;
    VkPipelineMultisampleStateCreateInfo multisample;
    VkPipelineDepthStencilStateCreateInfo depth;
    VkPipelineColorBlendStateCreateInfo blending;
    VkPipelineColorBlendAttachmentState targets[MOST_COLORS];
    uint32_t dynamic; /* a bit for each VkDynamicState */
} Pipeline;

uint64_t hash_of(uint64_t hash, const void *bytes, size_t count);

/* `stage` is vert, frag or comp. A program compiles each text once for all its tests. */
VkShaderModuleCreateInfo compile_shader(const char *stage, const char *text);

/* Makes it for the rendering that has begun, and binds it with its descriptors. */
VkPipeline use_pipeline(Pipeline pipeline);

/* Every stage has 128 bytes of push constants. */
void push(const void *data, uint32_t bytes);

/* Runs a compute pipeline's groups, and finishes. */
void compute(Pipeline pipeline, uint32_t groups);

/* In pixels. A shader gets it in clip space: `vec3` at location 0, and `vec4` at location 1. */
typedef struct Vertex {
    float x, y, z;
    uint32_t color;
} Vertex;

typedef struct Rect {
    float x, y, width, height;
} Rect;

void bind_vertices(const Vertex *vertices, uint32_t count);
void draw_vertices(const Vertex *vertices, uint32_t count);

/* Its two triangles are clockwise on the screen, which by default is their back. */
void draw_rect(Rect rect, float z, uint32_t color);
void draw_everywhere(float z, uint32_t color);

#endif
