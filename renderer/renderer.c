/* Makes what the options call for: images, pipelines and each frame's memory. */
#include <math.h>
#include <stdlib.h>

#include "renderer/state.h"

/* Room for 7680x4320 at 16 samples, which takes 4 GiB of color and depth. */
enum { RENDER_MAX_SAMPLES = 1 << 29 };

static const tw_description lightings[] = {
    [LIGHTING_AUTO] = {"auto", "studio, unless the scene's light is baked or it has none to catch",
                       0},
    [LIGHTING_SUN] = {"sun", "One directional light and a constant ambient", 0},
    [LIGHTING_STUDIO] = {"studio", "An environment, the file's lights and tone mapping", 0},
};
const NameTable lighting_names = {"lighting", sizeof lightings / sizeof *lightings,
                                  names_describe_row, lightings};

static tw_description describe_shader(const void *rows, uint32_t index) {
    (void)rows;
    return shader_describe((ShaderKind)index);
}

const NameTable shader_names = {"shader", SHADER_COUNT, describe_shader, NULL};

bool render_options_check(const RenderOptions *options, const GpuOptions *gpu, tw_error *error) {
    const char *problem = NULL;
    if (options->deferred && options->samples > 1) {
        problem =
            "--shading deferred cannot be used with --msaa: pixel local storage has one sample";
    } else if (options->deferred && options->shader == SHADER_XRAY) {
        problem = "--shading deferred cannot be used with --shader xray, which keeps no surface";
    } else if (options->deferred && gpu->settings.value[TW_SETTING_PIXEL_FORMAT]) {
        problem = "--shading deferred needs pixel-format=rgba8";
    } else if (options->user_shader && (options->deferred || options->shader != SHADER_PBR)) {
        problem = "a shader from a file needs --shading forward, and runs after pbr";
    } else if (options->glsl_shader && (options->deferred || options->shader != SHADER_PBR)) {
        problem = "a GLSL shader gives the final color, so it needs --shading forward";
    } else if (options->glsl_shader && (options->light_count || options->shadows ||
                                        options->occlusion_rays || options->environment)) {
        problem = "a GLSL shader does its own lighting, so it cannot be used with --lights, "
                  "--shadows, --ao or --environment";
    } else if (options->environment &&
               (options->lighting == LIGHTING_SUN || options->shader != SHADER_PBR)) {
        problem = "--environment needs --shader pbr and --lighting studio";
    } else if (options->skybox && (options->lighting == LIGHTING_SUN ||
                                   options->shader != SHADER_PBR || options->glsl_shader)) {
        problem = "--skybox needs --shader pbr and --lighting studio";
    } else if (options->stereo && options->width < 2) {
        problem = "--stereo needs a width of at least 2";
    } else if ((uint64_t)options->width * options->height * options->samples > RENDER_MAX_SAMPLES) {
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                       "--size %ux%u with --msaa %u passes the limit of %d samples", options->width,
                       options->height, options->samples, RENDER_MAX_SAMPLES);
    }
    return !problem || TW_FAIL(error, TW_ERROR_INVALID, "%s", problem);
}

bool render_options_background_is_default(const RenderOptions *options) {
    static const uint8_t black[4] = {0, 0, 0, 255};
    return !options->own_background && memcmp(options->background, black, sizeof black) == 0;
}

double render_options_aspect(const RenderOptions *options) {
    uint32_t width = options->stereo ? options->width / 2 : options->width;
    return (double)width / options->height;
}

uint32_t renderer_latency(const GpuOptions *gpu) {
    /* With one image, the next frame would draw over this one before it is taken. */
    return gpu->backend == TW_BACKEND_BIFROST && gpu->settings.value[TW_SETTING_FRAME_PIPELINE] &&
           gpu->settings.value[TW_SETTING_SWAP_IMAGES] > 1;
}

static void free_frame(FrameData *frame) {
    void *arrays[] = {frame->instances, frame->joints, frame->lamps, frame->lights,
                      frame->occlusion};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++) free(arrays[k]);
    for (int k = 0; k < AUXILIARY_COUNT; k++) tw_texture_destroy(frame->auxiliary[k]);
    for (int purpose = 0; purpose < PURPOSE_COUNT; purpose++) {
        free(frame->uniforms[purpose]);
        free(frame->draws[purpose]);
    }
}

static void free_configuration(Configuration *current) {
    for (uint32_t i = 0; i < MAX_SWAP_IMAGES; i++) tw_texture_destroy(current->images[i]);
    for (uint32_t i = 0; i < SCENE_MAX_LAYERS; i++)
        tw_texture_destroy(current->layer_images[i].texture);
    for (int i = 0; i < 2; i++) free_frame(&current->frames[i]);
    for (int purpose = 0; purpose < PURPOSE_COUNT; purpose++) free(current->draw_states[purpose]);
    light_rig_free(&current->lights);
    ground_free(&current->ground);
    glsl_draws_destroy(current->glsl);
    tw_texture_destroy(current->backdrop);
    tw_texture_destroy(current->refracted);

    *current = (Configuration){0};
}

static tw_texture *create_image(const RenderOptions *options, tw_format format, tw_error *error) {
    return tw_texture_create(
        &(tw_texture_desc){.width = options->width, .height = options->height, .format = format},
        error);
}

static bool allocate_frame(const Renderer *renderer, FrameData *frame, tw_error *error) {
    const RenderOptions *options = &renderer->options;
    const Configuration *current = &renderer->current;
    const size_t items = (size_t)renderer->order.most + 1;
    frame->instances = calloc(items, sizeof *frame->instances);
    frame->joints =
        calloc(renderer->first_joints[renderer->scene->skin_count] + 1, sizeof *frame->joints);
    frame->lamps = calloc((size_t)current->lights.lamp_count + 1, sizeof *frame->lamps);
    frame->lights = calloc(light_rig_floats(&current->lights) + 1, sizeof(float));
    const size_t tiles = (size_t)tiles_across(options->width) * tiles_across(options->height);
    frame->occlusion = calloc(renderer->scene->occluder_count ? 4 * tiles : 1, sizeof(float));
    bool done =
        frame->instances && frame->joints && frame->lamps && frame->lights && frame->occlusion;
    for (int purpose = 0; purpose < PURPOSE_COUNT; purpose++) {
        if (!current->draw_states[purpose]) continue;
        frame->uniforms[purpose] = calloc(items, sizeof(DrawUniforms));
        frame->draws[purpose] =
            calloc(purpose == FOR_GROUND ? items * GROUND_GROUPS
                                         : items + (size_t)OTHER_DRAWS * SCENE_MAX_LAYERS,
                   sizeof(tw_draw));
        done = done && frame->uniforms[purpose] && frame->draws[purpose];
    }
    if (!done) return TW_OUT_OF_MEMORY(error);
    for (int k = 0; options->auxiliary && k < AUXILIARY_COUNT; k++) {
        frame->auxiliary[k] =
            create_image(options, k == AUXILIARY_DEPTH ? TW_FORMAT_R32F : TW_FORMAT_RGBA8, error);
        if (!frame->auxiliary[k]) return false;
    }
    return true;
}

/* Two to the power of `stops`, by square roots, since libm's exp2 varies. */
static double exposure_factor(double stops) {
    double clamped = fmax(-64, fmin(stops, 64)), whole = floor(clamped), rest = clamped - whole;
    double factor = ldexp(1, (int)whole), root = 2;
    for (int bit = 0; bit < 24; bit++) {
        root = sqrt(root);
        rest *= 2;
        if (rest >= 1) factor *= root;
        rest -= floor(rest);
    }
    return factor;
}

static void choose_lighting(Renderer *renderer) {
    static const uint8_t studio_gray[4] = {0x3A, 0x3C, 0x41, 255};
    const RenderOptions *options = &renderer->options;
    Configuration *current = &renderer->current;
    const bool studio = lighting_is_studio(renderer->scene, options);

    /* Added lights need a dimmer room to show in. */
    const float room = options->light_count ? 0.15F : current->lights.lamp_count ? 0.6F : 1;
    /* An environment casts no shadows, so part of its light moves to a key light that does. */
    const bool keyed = studio && options->shadows && !current->lights.lamp_count;
    const float ambience = keyed ? room * 0.75F : room;
    /* The first is normalize(1, 2, 1.5). */
    const tw_vec3 to_sun = {0.371390676F, 0.742781353F, 0.557086015F},
                  to_key = {-0.568F, 0.8F, 0.193329F};
    const SceneBox *box = &current->lights.box;
    current->occlusion_radius = options->occlusion_radius > 0
                                    ? options->occlusion_radius
                                    : tw_dvec3_length(tw_dvec3_sub(box->high, box->low)) / 12;
    current->uniforms = (FrameUniforms){
        .sun = keyed    ? 2 * room
               : studio ? 0
                        : 3,
        .to_sun = keyed ? to_key : to_sun,
        .shadows = options->shadows,
        .occlusion_rays = options->occlusion_rays,
        .environment_strength = ambience,
        .exposure = (float)exposure_factor(options->exposure),
        .tone_mapped = studio,
        .lamp_count = current->lights.lamp_count,
        .lights.count = current->lights.count,
        .model = options->shader,
        .half_precision = renderer->gpu.settings.value[TW_SETTING_FP16],
        .color_outputs = pixel_format_of(&renderer->gpu.settings).attachments,
        .user_shader = options->user_shader,
    };
    for (int h = 0; h < HARMONICS; h++)
        current->uniforms.irradiance[h] = tw_vec3_scale(renderer->assets.irradiance[h], ambience);
    bool gray = studio && render_options_background_is_default(options);
    for (int k = 0; k < 4; k++) {
        double value = (gray ? studio_gray : options->background)[k] / 255.0;
        current->background[k] = (float)(k < 3 ? tw_srgb_to_linear(value) : value);
    }
}

/* A layer's image is widened to whole tiles, so that its tiles are the picture's. */
static void span_in_tiles(double from, double to, uint32_t size, uint32_t *start,
                          uint32_t *length) {
    uint32_t first = (uint32_t)(from * (size - 1)) / 16 * 16,
             end = (uint32_t)(to * (size - 1)) / 16 * 16 + 16;
    *start = first;
    *length = (end < size ? end : size) - first;
}

static bool create_layers(Renderer *renderer, tw_error *error) {
    const Scene *scene = renderer->scene;
    const RenderOptions *options = &renderer->options;
    Configuration *current = &renderer->current;
    const tw_format format = pixel_format_of(&renderer->gpu.settings).format;
    const bool layered = scene->layer_count && !options->stereo;
    current->layer_count = layered ? scene->layer_count : 1;
    for (uint32_t i = 0; i < current->layer_count; i++) {
        const SceneLayer part =
            layered ? scene->layers[i] : (SceneLayer){0, scene->node_count, 0, 0, 1, 1};
        LayerImage *layer = &current->layer_images[i];
        *layer = (LayerImage){.first_node = part.first_node,
                              .end_node = part.first_node + part.node_count};
        tw_rect *rect = &layer->rect;
        span_in_tiles(part.left, part.right, options->width, &rect->x, &rect->width);
        span_in_tiles(part.top, part.bottom, options->height, &rect->y, &rect->height);
        if (!layered && format == TW_FORMAT_RGBA8_SRGB) continue;
        layer->texture = tw_texture_create(
            &(tw_texture_desc){.width = rect->width, .height = rect->height, .format = format},
            error);
        if (!layer->texture) return false;
        tw_texture_set_label(layer->texture, layered ? "layer" : "scene");
        layer->place =
            (CopyUniforms){(float)rect->x, (float)rect->y, (float)rect->width, (float)rect->height};
        layer->binding = (tw_binding){layer->texture,
                                      {TW_WRAP_CLAMP, TW_WRAP_CLAMP, TW_FILTER_NEAREST,
                                       TW_FILTER_NEAREST, .mip = TW_MIP_NONE}};
        current->layers[i] = (tw_layer){layer->texture, (int32_t)rect->x, (int32_t)rect->y};
        current->copies[i] = (tw_draw){.pipeline = &current->copy,
                                       .mesh = renderer->full_screen,
                                       .uniforms = &layer->place,
                                       .textures = &layer->binding,
                                       .texture_count = 1,
                                       .scissor = *rect};
    }
    current->copy.blend = layered ? TW_BLEND_OVER : TW_BLEND_NONE;
    return true;
}

static void prepare_pipelines(Renderer *renderer) {
    const ShaderSet *shaders = shader_set(tw_context_isa(renderer->context));
    Configuration *current = &renderer->current;
    /* From the far plane, this test passes wherever the G-buffer has a surface. */
    const tw_pipeline on_surfaces = {.shader.position = shaders->screen_position,
                                     .depth_test = TW_COMPARE_GREATER,
                                     .depth_read_only = true};
    current->light_step = current->color_step = current->copy = current->skybox = on_surfaces;
    current->light_step.shader.fragment = shaders->deferred_light;
    current->light_step.reads =
        1 << GBUFFER_BASE | 1 << GBUFFER_NORMAL | 1 << GBUFFER_LIGHT | 1 << TW_SLOT_DEPTH;
    current->light_step.writes = current->color_step.reads = 1 << GBUFFER_LIGHT;
    current->color_step.shader.fragment = shaders->deferred_color;
    current->copy.shader.fragment = shaders->copy_texture;
    current->copy.depth_test = TW_COMPARE_ALWAYS;
    current->skybox.shader.fragment = shaders->skybox;
    current->skybox.depth_test = TW_COMPARE_LESS_EQUAL;
}

/* A scene in layers is a flat screen, with nothing around it. */
static bool prepare_surroundings(Renderer *renderer, tw_error *error) {
    Configuration *current = &renderer->current;
    if (renderer->scene->layer_count) return true;
    if (renderer->options.skybox)
        current->panorama = (tw_binding){renderer->assets.skybox, {.wrap_v = TW_WRAP_CLAMP}};
    current->ground.on_transparent = !renderer->options.skybox && current->background[3] == 0;
    return !renderer->options.ground_shadow ||
           ground_init(&current->ground, shader_set(tw_context_isa(renderer->context)), error);
}

bool renderer_configure(Renderer *renderer, const RenderOptions *options, const GpuOptions *gpu,
                        tw_error *error) {
    Configuration *current = &renderer->current;
    tw_context_finish(renderer->context);
    free_configuration(current);
    renderer->options = *options;
    renderer->gpu = *gpu;
    renderer->submitted = 0;
    if (!render_options_check(options, gpu, error) ||
        !runner_configure(renderer->runner, gpu, error) ||
        !assets_upload(&renderer->assets, renderer->context, options, gpu, error) ||
        !shadows_configure(renderer, error)) {
        shadows_free(&renderer->shadows); /* the textures that it reads may be gone */
        return false;
    }
    if (!light_rig_init(&current->lights, renderer->scene, options, error)) return false;
    choose_lighting(renderer);
    if (!prepare_surroundings(renderer, error) || !renderer_prepare_purposes(renderer, error) ||
        !allocate_frame(renderer, &current->frames[0], error) ||
        !allocate_frame(renderer, &current->frames[1], error)) {
        return false;
    }
    prepare_pipelines(renderer);
    current->image_count =
        gpu->backend == TW_BACKEND_BIFROST ? gpu->settings.value[TW_SETTING_SWAP_IMAGES] : 1;
    for (uint32_t i = 0; i < current->image_count; i++) {
        current->images[i] = create_image(options, TW_FORMAT_RGBA8_SRGB, error);
        if (!current->images[i]) return false;
        tw_texture_set_label(current->images[i], "picture");
    }
    return create_layers(renderer, error);
}

static bool number_objects(Renderer *renderer, tw_error *error) {
    const Scene *scene = renderer->scene;
    size_t count = 1;
    for (uint32_t n = 0; n < scene->node_count; n++) count += scene->nodes[n].primitive_count;
    renderer->objects = calloc(count, sizeof *renderer->objects);
    renderer->first_objects =
        calloc((size_t)scene->node_count + 1, sizeof *renderer->first_objects);
    renderer->first_joints = calloc((size_t)scene->skin_count + 1, sizeof *renderer->first_joints);
    if (!renderer->objects || !renderer->first_objects || !renderer->first_joints)
        return TW_OUT_OF_MEMORY(error);
    for (uint32_t s = 0; s < scene->skin_count; s++)
        renderer->first_joints[s + 1] = renderer->first_joints[s] + scene->skins[s].joint_count;
    for (uint32_t n = 0, next = 1; n < scene->node_count; n++) {
        renderer->first_objects[n] = next;
        for (uint32_t p = 0; p < scene->nodes[n].primitive_count; p++) {
            renderer->objects[next++] =
                (DrawItem){.node = n, .primitive = scene->nodes[n].first_primitive + p};
        }
    }
    return true;
}

DrawName renderer_name(const Renderer *renderer, uint32_t object) {
    const Scene *scene = renderer->scene;
    const DrawItem item = renderer->objects[object];
    const uint32_t material = scene->primitives[item.primitive].material;
    const SceneNode *node = &scene->nodes[item.node];
    return (DrawName){node->name, scene->materials[material].name, item.node, material,
                      .part = node->primitive_count > 1 ? item.primitive - node->first_primitive + 1
                                                        : 0};
}

static tw_description describe_draws_shader(const Renderer *renderer, const tw_draw *draw) {
    const ShaderSet *shaders = shader_set(tw_context_isa(renderer->context));
    const struct {
        void (*fragment)(const tw_fragment_batch *batch);
        const char *name, *help;
    } named[] = {
        {shaders->glass, "glass", "pbr, which also reads the pixel behind it"},
        {shaders->extended, "extended pbr", "pbr with glTF's material extensions"},
        {shaders->extended_glass, "extended glass", "That, and what shows through it"},
        {shaders->deferred_extended, "extended G-buffer", "Stores the final color of extended pbr"},
        {shaders->deferred_surface, "G-buffer", "Stores a surface and its ambient light"},
        {shaders->deferred_light, "deferred lights", "Adds the lights to the G-buffer"},
        {shaders->deferred_color, "final color", "Exposes the G-buffer's light"},
        {shaders->skybox, "skybox", "Shows the environment behind the scene"},
        {shaders->ground_shadow, "ground shadow", "Darkens the ground beneath the scene"},
        {shaders->copy_texture, "composition", "Copies a layer into the picture"}};
    for (size_t i = 0; i < sizeof named / sizeof *named; i++) {
        if (draw->pipeline->shader.fragment == named[i].fragment)
            return (tw_description){named[i].name, .help = named[i].help};
    }
    const DrawUniforms *uniforms = draw->uniforms;
    if (uniforms->glsl)
        return (tw_description){basename(renderer->options.glsl_shader->path),
                                .help = "Your GLSL, after the built-in vertex shaders"};
    if (uniforms->frame->user_shader)
        return (tw_description){"your shader", .help = "Your C function, after pbr"};
    return shader_describe(uniforms->surface->model);
}

static DrawName name_draw(const void *self, const tw_draw *draw, uint32_t instance) {
    const Renderer *renderer = self;
    DrawName name = {.full_screen = true};
    if (draw->pipeline != &renderer->current.ground.pipeline && draw->mesh != renderer->full_screen)
        name = renderer_name(renderer,
                             ((const DrawUniforms *)draw->uniforms)->instances[instance].object);
    const tw_description shader = describe_draws_shader(renderer, draw);
    name.shader = shader.name;
    name.shader_details = shader.help;
    return name;
}

PassRunner *renderer_aim(Renderer *renderer, const Camera *camera) {
    renderer->camera = *camera;
    return renderer->runner;
}

Renderer *renderer_create(tw_context *context, const Scene *scene, const RenderOptions *options,
                          const GpuOptions *gpu, tw_error *error) {
    static const float corners[] = {-1, -1, 3, -1, -1, 3};
    Renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        (void)TW_OUT_OF_MEMORY(error);
        return NULL;
    }
    renderer->context = context;
    renderer->scene = renderer->assets.scene = scene;
    renderer->full_screen = tw_mesh_create(
        &(tw_mesh_desc){.vertex_count = 3, .attributes = {{.data = corners, .floats = 2}}}, error);
    renderer->runner =
        runner_create(context, (FrameSource){renderer, renderer_play, name_draw}, error);
    if (renderer->full_screen && renderer->runner &&
        draw_order_init(&renderer->order, scene, error) && number_objects(renderer, error) &&
        renderer_configure(renderer, options, gpu, error)) {
        return renderer;
    }
    renderer_destroy(renderer);
    return NULL;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) return;
    tw_context_finish(renderer->context);
    runner_destroy(renderer->runner);
    free_configuration(&renderer->current);
    shadows_free(&renderer->shadows);
    assets_free(&renderer->assets);
    draw_order_free(&renderer->order);
    tw_mesh_destroy(renderer->full_screen);
    free(renderer->first_joints);
    free(renderer->objects);
    free(renderer->first_objects);
    free(renderer);
}
