#include "tests/vulkan/deferred.h"

enum { SHADOW_SIDE = 128, CELLS = 24, SPHERES = 9, LIGHTS = 8, TILE_SIDE = 8 };

/* Instance 0 is the floor, and the others are spheres. The light looks straight down. */
#define PLACE_VERTEX \
    "layout(location = 0) in vec3 position;" \
    "layout(push_constant) uniform Frame { float time, aspect; };" \
    "vec3 world, normal;" \
    "void place() {" \
    "    const vec2 turn = (position.xy + 1) * vec2(3.14159, 1.5708);" \
    "    const float around = time + 0.7 * gl_InstanceIndex;" \
    "    normal = vec3(cos(turn.x) * sin(turn.y), cos(turn.y), sin(turn.x) * sin(turn.y));" \
    "    world = 0.5 * normal + vec3(2 * cos(around), 0.8, 2 * sin(around));" \
    "    if (gl_InstanceIndex > 0) return;" \
    "    world = 4 * position.xzy;" \
    "    normal = vec3(0, 1, 0);" \
    "}"

static const char shadow_vertex[] =
    PLACE_VERTEX "void main() { place(); gl_Position = vec4(world.xz / 4, world.y / 2, 1); }";

static const char surface_vertex[] =
    PLACE_VERTEX "layout(location = 0) out vec3 at; layout(location = 1) out vec3 facing;"
                 "void main() {"
                 "    place(); at = world; facing = normal;"
                 "    const vec2 seen = mat2(0.8, -0.6, 0.6, 0.8) * (world.yz - vec2(4.5, -6));"
                 "    gl_Position = vec4(2 * world.x / aspect, -2 * seen.x, 1, seen.y);"
                 "}";

static const char surface_fragment[] = GLSL(
    layout(binding = 0) uniform sampler2D tiles;
    layout(location = 0) in vec3 at;
    layout(location = 1) in vec3 facing;
    layout(location = 0) out vec4 albedo;
    layout(location = 1) out vec4 normal;
    layout(location = 2) out vec4 position;
    void main() {
        albedo = texture(tiles, at.xz / 6);
        normal = vec4(normalize(facing) * 0.5 + 0.5, 1);
        position = vec4(at, 1);
    });

static const char light_compute[] = GLSL(
    layout(local_size_x = 8) in;
    layout(push_constant) uniform Frame { float time; };
    layout(binding = 0) buffer Lights { vec4 lights[8]; };
    void main() {
        const float around = 0.8 * gl_LocalInvocationIndex - time;
        lights[gl_LocalInvocationIndex] = vec4(3 * cos(around), 0.6, 3 * sin(around), around);
    });

static const char light_fragment[] = GLSL(
    layout(input_attachment_index = 0, binding = 0) uniform subpassInput albedo;
    layout(input_attachment_index = 1, binding = 1) uniform subpassInput normal;
    layout(input_attachment_index = 2, binding = 2) uniform subpassInput position;
    layout(binding = 3) uniform sampler2D heights;
    layout(binding = 4) readonly buffer Lights { vec4 lights[8]; };
    layout(location = 0) out vec4 color;
    void main() {
        const vec3 at = subpassLoad(position).xyz;
        const vec3 facing = subpassLoad(normal).xyz * 2 - 1;
        const bool is_lit = texture(heights, at.xz / 8 + 0.5).r < at.y / 2 + 0.05;
        vec3 light = vec3(0.1 + (is_lit ? 0.4 * max(facing.y, 0) : 0));
        for (int i = 0; i < 8; i++) {
            const vec3 to = lights[i].xyz - at;
            light += (0.4 + 0.4 * cos(lights[i].w + vec3(0, 2, 4))) *
                     max(dot(facing, normalize(to)), 0) / (0.5 + dot(to, to));
        }
        color = vec4(subpassLoad(albedo).rgb * light, 1);
    });

static const char glow_fragment[] = GLSL(
    layout(binding = 0) uniform sampler2D sharp;
    layout(binding = 1) uniform sampler2D halved;
    layout(location = 0) out vec4 color;
    void main() {
        const vec2 at = gl_FragCoord.xy / textureSize(sharp, 0);
        color = sqrt(texture(sharp, at) + 0.3 * texture(halved, at));
    });

typedef struct Renderer {
    DeferredProgram program;
    Image tiles, shadow, albedo, normal, position, depth, lit, halved;
    Buffer lights;
    VkSampler linear;
    float constants[2];
} Renderer;

#define LABEL(renderer, call, text) \
    if ((renderer)->program.has_labels) EXT(vkCmd##call##DebugUtilsLabelEXT) \
    (vk.commands, &(VkDebugUtilsLabelEXT){TYPE(DEBUG_UTILS_LABEL_EXT), .pLabelName = (text)})

static void end_label(const Renderer *renderer) {
    if (renderer->program.has_labels) EXT(vkCmdEndDebugUtilsLabelEXT)(vk.commands);
}

static void name(const Renderer *renderer, VkObjectType type, void *object, const char *text) {
    const VkDebugUtilsObjectNameInfoEXT info = {
        TYPE(DEBUG_UTILS_OBJECT_NAME_INFO_EXT), .objectType = type,
        .objectHandle = (uintptr_t)object, .pObjectName = text};
    if (renderer->program.has_labels) OK(EXT(vkSetDebugUtilsObjectNameEXT)(vk.device, &info));
}

static void use(const Renderer *renderer, const char *text, Pipeline pipeline) {
    name(renderer, VK_OBJECT_TYPE_PIPELINE, use_pipeline(pipeline), text);
    push(renderer->constants, sizeof renderer->constants);
}

/* A grid over the whole target, which the shaders see from -1 to 1. */
static uint32_t bind_grid(void) {
    static Vertex grid[6 * CELLS * CELLS];
    for (uint32_t i = 0; i < LENGTH_OF(grid); i++) {
        const uint32_t x = i / 6 % CELLS + (0x16 >> i % 6 & 1),
                       y = i / 6 / CELLS + (0x34 >> i % 6 & 1);
        grid[i] = (Vertex){.x = (float)(x * destination.size.width) / CELLS,
                           .y = (float)(y * destination.size.height) / CELLS};
    }
    bind_vertices(grid, LENGTH_OF(grid));
    return LENGTH_OF(grid);
}

static const VkPipelineDepthStencilStateCreateInfo nearest = {
    .depthTestEnable = true, .depthWriteEnable = true, .depthCompareOp = VK_COMPARE_OP_GREATER};

static void draw_shadows(const Renderer *renderer) {
    LABEL(renderer, Begin, "Shadows");
    begin_rendering((Rendering){.depth.image = &renderer->shadow});
    use(renderer, "shadow casters", (Pipeline){shadow_vertex, "void main() {}", .depth = nearest});
    vkCmdDraw(vk.commands, bind_grid(), SPHERES, 0, 1);
    end_rendering();
    end_label(renderer);
}

static void draw_scene(const Renderer *renderer) {
    use(renderer, "move lights",
        (Pipeline){.compute = light_compute, .bindings = {storage_buffer(renderer->lights)}});
    vkCmdDispatch(vk.commands, 1, 1, 1);
    barrier();
    LABEL(renderer, Begin, "Scene");
    begin_pass((Pass){.attachments = {{&renderer->albedo, .discards = true},
                                      {&renderer->normal, .discards = true},
                                      {&renderer->position, .discards = true},
                                      {&renderer->depth, .discards = true},
                                      {.image = &renderer->lit}},
                      .subpasses = {{"012", .depth = "3"}, {"4", .inputs = "012"}}});
    use(renderer, "G-buffer",
        (Pipeline){surface_vertex, surface_fragment, .depth = nearest,
                   .bindings = {sampled_image(renderer->tiles.view, renderer->linear)}});
    const uint32_t count = bind_grid();
    LABEL(renderer, Insert, "floor");
    vkCmdDraw(vk.commands, count, 1, 0, 0);
    LABEL(renderer, Begin, "spheres");
    vkCmdDraw(vk.commands, count, SPHERES, 0, 1);
    end_label(renderer);
    next_subpass();
    use(renderer, "lighting",
        (Pipeline){.fragment = light_fragment,
                   .bindings = {input_attachment(renderer->albedo.view),
                                input_attachment(renderer->normal.view),
                                input_attachment(renderer->position.view),
                                sampled_image(renderer->shadow.view, NULL),
                                storage_buffer(renderer->lights)}});
    draw_everywhere(0, 0);
    end_rendering();
    end_label(renderer);
}

static void draw_glow(const Renderer *renderer, const Image *screen) {
    const VkImageSubresourceLayers all = {VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1};
    const int32_t width = (int32_t)screen->desc.width, height = (int32_t)screen->desc.height;
    const VkImageBlit blit = {
        all, {{0}, {width, height, 1}}, all, {{0}, {width / 2, height / 2, 1}}};
    vkCmdBlitImage(vk.commands, renderer->lit.handle, GENERAL, renderer->halved.handle, GENERAL, 1,
                   &blit, VK_FILTER_LINEAR);
    barrier();
    discard_image(screen);
    begin_rendering((Rendering){.colors = {{.image = screen}}});
    use(renderer, "glow",
        (Pipeline){.fragment = glow_fragment,
                   .bindings = {sampled_image(renderer->lit.view, NULL),
                                sampled_image(renderer->halved.view, renderer->linear)}});
    draw_everywhere(0, 0);
    end_rendering();
}

static Image named(const Renderer *renderer, const char *text, Image image) {
    name(renderer, VK_OBJECT_TYPE_IMAGE, image.handle, text);
    return image;
}

static void make_resources(Renderer *made) {
    const uint32_t width = made->program.width, height = made->program.height;
    const VkFormat halves = VK_FORMAT_R16G16B16A16_SFLOAT, depth = VK_FORMAT_D32_SFLOAT;
    uint32_t texels[TILE_SIDE * TILE_SIDE];
    for (uint32_t i = 0; i < LENGTH_OF(texels); i++)
        texels[i] = (i + i / TILE_SIDE) % 2 ? WHITE : 0xFF5070C0;
    made->tiles = named(made, "tiles",
                        make_filled_image((ImageDesc){.width = TILE_SIDE, .height = TILE_SIDE},
                                          texels, sizeof texels));
    made->shadow = named(made, "shadow map", IMAGE(SHADOW_SIDE, SHADOW_SIDE, .format = depth));
    made->albedo = named(made, "albedo", IMAGE(width, height));
    made->normal = named(made, "normals", IMAGE(width, height));
    made->position = named(made, "positions", IMAGE(width, height, .format = halves));
    made->depth = named(made, "depth", IMAGE(width, height, .format = depth));
    made->lit = named(made, "lit scene", IMAGE(width, height, .format = halves));
    made->halved = named(made, "halved scene", IMAGE(width / 2, height / 2, .format = halves));
    made->lights = make_buffer(NULL, LIGHTS * sizeof(float[4]));
    made->linear = CREATE(Sampler, .magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR);
}

void run_deferred_program(DeferredProgram program) {
    start();
    Renderer renderer = {program, .constants[1] = (float)program.width / (float)program.height};
    make_resources(&renderer);
    const Swapchain swapchain = make_swapchain(program.width, program.height);
    for (uint32_t frame = 0; frame < program.frames; frame++) {
        const uint32_t index = acquire_image(&swapchain);
        renderer.constants[0] = 0.2F * (float)frame;
        draw_shadows(&renderer);
        draw_scene(&renderer);
        draw_glow(&renderer, &swapchain.images[index]);
        present_image(&swapchain, index);
    }
}
