#include "renderer/assets.h"

#include <pthread.h>
#include <stdlib.h>

#include "images/compress.h"
#include "renderer/extensions.h"
#include "renderer/lights.h"
#include "renderer/packing.h"
#include "scenes/load_options.h"

/* A map in alpha counts too, so that it can share a texture with the color that it comes with. */
static bool is_color(const SceneMaterial *material, SceneMapKind map) {
    return map == SCENE_MAP_BASE_COLOR || map == SCENE_MAP_EMISSIVE ||
           map == SCENE_MAP_SPECULAR_COLOR || map == SCENE_MAP_SPECULAR ||
           map == SCENE_MAP_SHEEN_COLOR || map == SCENE_MAP_SHEEN_ROUGHNESS ||
           (map == SCENE_MAP_METALLIC_ROUGHNESS && material->specular_glossiness);
}

bool material_samples(const SceneMaterial *material, ShaderKind shader, uint32_t extensions,
                      SceneMapKind map) {
    ShaderKind model = material_model(material, shader);
    if (material->maps[map].image == SCENE_NONE || model == SHADER_XRAY ||
        scene_map_extension(map) & ~extensions)
        return false;
    return model == SHADER_PBR || map == SCENE_MAP_BASE_COLOR;
}

const tw_texture *assets_texture(const Assets *assets, const SceneMaterial *material,
                                 SceneMapKind map) {
    const ImageTextures *textures = &assets->textures[material->maps[map].image];
    return is_color(material, map) ? textures->srgb : textures->linear;
}

static int32_t describe_attribute(tw_mesh_desc *desc, uint32_t *floats, const float *data,
                                  uint32_t count) {
    if (!data) return ABSENT;
    tw_attribute *next = desc->attributes;
    while (next->floats) next++;
    *next = (tw_attribute){.data = data, .floats = count};
    *floats += count;
    return (int32_t)(*floats - count);
}

/* Morph targets and the influences after the fourth are looked up by the vertex's number, so any
   number of them fits. */
static bool needs_numbers(const ScenePrimitive *primitive) {
    return primitive->target_count || primitive->extra_influences;
}

static VertexLayout describe_mesh(const ScenePrimitive *primitive, const float *numbers,
                                  tw_mesh_desc *desc) {
    *desc = (tw_mesh_desc){.topology = primitive->topology,
                           .vertex_count = primitive->vertex_count,
                           .indices = primitive->indices,
                           .index_count = primitive->triangle_count * (3 - primitive->topology)};
    VertexLayout layout = {0};
    describe_attribute(desc, &layout.floats, primitive->positions, 3);
    layout.normal = describe_attribute(desc, &layout.floats, primitive->normals, 3);
    for (int set = 0; set < SCENE_UV_SETS; set++) {
        layout.uv[set] = describe_attribute(desc, &layout.floats, primitive->uvs[set], 2);
    }
    layout.tangent = describe_attribute(desc, &layout.floats, primitive->tangents, 4);
    layout.color = describe_attribute(desc, &layout.floats, primitive->colors, 4);
    layout.joints = describe_attribute(desc, &layout.floats, primitive->joints, 4);
    describe_attribute(desc, &layout.floats, primitive->weights, 4);
    for (tw_attribute *array = desc->attributes; primitive->extra_influences && array->floats;
         array++) {
        if (array->data == primitive->joints || array->data == primitive->weights)
            array->stride = scene_influences(primitive);
    }
    layout.number =
        describe_attribute(desc, &layout.floats, needs_numbers(primitive) ? numbers : NULL, 1);
    return layout;
}

tw_mesh *primitive_create_mesh(const ScenePrimitive *primitive, tw_error *error) {
    float *numbers = NULL;
    if (needs_numbers(primitive)) {
        numbers = calloc((size_t)primitive->vertex_count + 1, sizeof *numbers);
        if (!numbers) {
            (void)TW_OUT_OF_MEMORY(error);
            return NULL;
        }
        for (uint32_t v = 0; v < primitive->vertex_count; v++) memcpy(&numbers[v], &v, sizeof v);
    }
    tw_mesh_desc desc;
    describe_mesh(primitive, numbers, &desc);
    tw_mesh *mesh = tw_mesh_create(&desc, error);
    free(numbers);
    return mesh;
}

VertexLayout primitive_layout(const ScenePrimitive *primitive) {
    tw_mesh_desc desc;
    static const float any_numbers = 0;
    return describe_mesh(primitive, &any_numbers, &desc);
}

void assets_describe_vertices(const Assets *assets, uint32_t index, ShaderMaterial *surface) {
    const ScenePrimitive *primitive = &assets->scene->primitives[index];
    surface->attributes = primitive_layout(primitive);
    surface->targets = assets->targets[index];
    surface->target_count = primitive->target_count;
    for (uint32_t t = 0; t < primitive->target_count; t++) {
        for (uint32_t part = 0; part < DEFORMED_COUNT; part++)
            surface->morphed |= (uint32_t)(surface->targets[t].deltas[part] != NULL) << part;
    }
    if (primitive->extra_influences)
        surface->influences = (ExtraInfluences){
            primitive->joints + SCENE_INFLUENCES, primitive->weights + SCENE_INFLUENCES,
            primitive->extra_influences, scene_influences(primitive)};
}

/* Relief needs a mesh to tessellate, and no array holds the vertices' numbers, so those stay baked.
 */
static void describe_buffers(const Scene *scene, uint32_t index, PrimitiveBuffers *out) {
    static const tw_format formats[] = {TW_FORMAT_R32F, TW_FORMAT_RG32F, TW_FORMAT_RGB32F,
                                        TW_FORMAT_RGBA32F};
    const ScenePrimitive *primitive = &scene->primitives[index];
    const SceneRelief *relief = &scene->materials[primitive->material].relief;
    if (needs_numbers(primitive) || relief->tessellation || relief->spike_height != 0 ||
        relief->height_scale != 0)
        return;
    tw_mesh_desc mesh;
    describe_mesh(primitive, NULL, &mesh);
    uint32_t count = 0;
    for (const tw_attribute *array = mesh.attributes; array->floats; array++, count++) {
        const uint32_t stride = array->floats * (uint32_t)sizeof(float);
        out->buffers[count] =
            (tw_vertex_buffer){array->data, (size_t)mesh.vertex_count * stride, .stride = stride};
        out->attributes[count] = (tw_vertex_attribute){
            formats[array->floats - 1], count,
            .varyings_only = array->data != primitive->positions &&
                             array->data != primitive->joints && array->data != primitive->weights};
    }
    out->vertices = (tw_vertices){.topology = mesh.topology,
                                  .count = mesh.index_count,
                                  .buffers = out->buffers,
                                  .buffer_count = count,
                                  .attributes = out->attributes,
                                  .attribute_count = count,
                                  .indices = mesh.indices};
}

static bool choose_vertex_fetch(Assets *assets, bool from_buffers, tw_error *error) {
    const uint32_t count = assets->scene->primitive_count;
    free(assets->buffers);
    assets->buffers = from_buffers ? calloc(count + 1, sizeof *assets->buffers) : NULL;
    for (uint32_t i = 0; assets->buffers && i < count; i++)
        describe_buffers(assets->scene, i, &assets->buffers[i]);
    return assets->buffers || !from_buffers || TW_OUT_OF_MEMORY(error);
}

typedef struct ImageNeeds {
    bool linear, srgb;
    bool waiting; /* decoded, until the rest of its pack is */
    DecodedImage decoded;
} ImageNeeds;

typedef struct Upload {
    Assets *assets;
    const RenderOptions *options;
    bool may_pack;
    ImageNeeds *needs; /* by image */
    Pack *packs;       /* likewise */
    uint32_t *order;   /* of the images, with those of a pack together so that few wait */
    pthread_mutex_t lock;
    uint32_t textures_done, texture_total;
    uint32_t failed_job; /* the lowest, so that the message does not depend on the threads */
    tw_error error;
} Upload;

static void report_progress(Upload *upload) {
    pthread_mutex_lock(&upload->lock);
    const RenderOptions *options = upload->options;
    if (options->progress)
        options->progress(options->progress_user, ++upload->textures_done, upload->texture_total);
    pthread_mutex_unlock(&upload->lock);
}

static tw_texture *compress(const tw_texture *plain, bool srgb, uint32_t setting, tw_error *error) {
    static const uint8_t block_sides[] = {0, 4, 5, 6, 8, 10, 12};
    CompressionRequest request = {.level_count = tw_texture_level_count(plain),
                                  .block_width = block_sides[setting],
                                  .block_height = block_sides[setting],
                                  .srgb = srgb};
    for (uint32_t level = 0; level < request.level_count; level++)
        request.levels[level] = tw_texture_pixels(plain, level);
    DecodedImage blocks;
    bool cached;
    if (!image_compress(&request, &blocks, &cached, error)) return NULL;
    tw_texture *texture = tw_texture_create(&blocks.desc, error);
    decoded_image_free(&blocks);
    return texture;
}

static bool make_texture(Upload *upload, tw_texture_desc desc, bool srgb, tw_texture **texture,
                         tw_error *error) {
    desc.format = srgb ? TW_FORMAT_RGBA8_SRGB : TW_FORMAT_RGBA8;
    desc.generate_mipmaps = !desc.compression.codec && desc.level_count == 1;
    *texture = tw_texture_create(&desc, error);
    uint32_t setting = upload->assets->compression;
    if (*texture && setting && !desc.compression.codec) {
        tw_texture *plain = *texture;
        *texture = compress(plain, srgb, setting, error);
        tw_texture_destroy(plain);
    }
    if (*texture && setting) report_progress(upload);
    return *texture != NULL;
}

static bool make_textures(Upload *upload, int32_t image, tw_error *error) {
    ImageNeeds *needs = &upload->needs[image];
    ImageTextures *textures = &upload->assets->textures[image];
    const bool encoded = !upload->assets->scene->images[image].linear_colors;
    bool done = textures->rides ||
                ((!needs->linear ||
                  make_texture(upload, needs->decoded.desc, false, &textures->linear, error)) &&
                 (!needs->srgb ||
                  make_texture(upload, needs->decoded.desc, encoded, &textures->srgb, error)));
    tw_texture_set_label(textures->linear, upload->assets->scene->images[image].name);
    tw_texture_set_label(textures->srgb, upload->assets->scene->images[image].name);
    decoded_image_free(&needs->decoded);
    return done;
}

static bool is_needed(const Upload *upload, int32_t image) {
    return upload->needs[image].linear || upload->needs[image].srgb;
}

/* Whichever thread decodes the last image of a pack makes its textures. */
static bool upload_image(Upload *upload, int32_t image, tw_error *error) {
    if (!is_needed(upload, image)) {
        image_release(&upload->assets->scene->images[image]);
        return true;
    }
    if (!image_decode(&upload->assets->scene->images[image], &upload->needs[image].decoded, error))
        return false;
    const Pack *pack = &upload->packs[image];
    const uint32_t members = pack->shape && upload->may_pack ? pack->shape->carrier_count + 1 : 0;
    bool packed = members > 0, last = true;
    for (uint32_t i = 0; i < members; i++) packed &= is_needed(upload, pack->images[i]);
    if (!packed) return make_textures(upload, image, error);
    DecodedImage *decoded[PACK_MOST_CARRIERS + 1];
    pthread_mutex_lock(&upload->lock);
    upload->needs[image].waiting = true;
    for (uint32_t i = 0; i < members; i++) {
        last &= upload->needs[pack->images[i]].waiting;
        decoded[i] = &upload->needs[pack->images[i]].decoded;
    }
    pthread_mutex_unlock(&upload->lock);
    if (!last) return true;
    upload->assets->textures[pack->images[members - 1]].rides = pack_merge(pack, decoded);
    bool done = true;
    for (uint32_t i = 0; done && i < members; i++)
        done = make_textures(upload, pack->images[i], error);
    return done;
}

static void order_images(Upload *upload) {
    uint32_t *next = upload->order;
    for (uint32_t image = 0; image < upload->assets->scene->image_count; image++) {
        const Pack *pack = &upload->packs[image];
        if (!pack->shape) *next++ = image;
        if (!pack->shape || pack->images[0] != (int32_t)image) continue;
        for (uint32_t i = 0; i <= pack->shape->carrier_count; i++)
            *next++ = (uint32_t)pack->images[i];
    }
}

static bool upload_mesh(Assets *assets, uint32_t index, tw_error *error) {
    const ScenePrimitive *primitive = &assets->scene->primitives[index];
    if (assets->meshes[index]) return true;
    if (primitive->target_count && !assets->targets[index]) {
        assets->targets[index] = calloc(primitive->target_count, sizeof(MorphTarget));
        if (!assets->targets[index]) return TW_OUT_OF_MEMORY(error);
    }
    for (uint32_t t = 0; t < primitive->target_count; t++) {
        const SceneMorphTarget *target = &primitive->targets[t];
        MorphTarget *deltas = &assets->targets[index][t];
        *deltas =
            (MorphTarget){{target->positions, target->normals, target->tangents, target->colors}};
        for (int set = 0; set < SCENE_UV_SETS; set++)
            deltas->deltas[DEFORMED_UV + set] = target->uvs[set];
    }
    assets->meshes[index] = primitive_create_mesh(primitive, error);
    return assets->meshes[index] != NULL;
}

static bool use_environment(Assets *assets, const Environment *environment, tw_error *error) {
    tw_texture_desc desc = {.width = ENVIRONMENT_SIZE,
                            .height = ENVIRONMENT_SIZE,
                            .format = TW_FORMAT_RGBA8,
                            .level_count = ENVIRONMENT_LEVELS};
    const uint32_t *texels = environment->texels;
    for (uint32_t level = 0; level < ENVIRONMENT_LEVELS; level++) {
        desc.levels[level] = texels;
        texels += ENVIRONMENT_SIZE * ENVIRONMENT_SIZE >> 2 * level;
    }
    memcpy(assets->irradiance, environment->irradiance, sizeof assets->irradiance);
    assets->environment = tw_texture_create(&desc, error);
    tw_texture_set_label(assets->environment, "environment");
    return assets->environment != NULL;
}

static bool upload_environment(Assets *assets, const char *path, tw_error *error) {
    const char *current = assets->environment_path;
    if (assets->environment && (path && current ? strcmp(path, current) == 0 : path == current))
        return true;
    tw_texture_destroy(assets->environment);
    tw_texture_destroy(assets->skybox);
    assets->environment = assets->skybox = NULL;
    free(assets->environment_path);
    assets->environment_path = path ? strdup(path) : NULL;
    if (!path) return use_environment(assets, &environment_studio, error);
    Environment *own = assets->environment_path ? malloc(sizeof *own) : NULL;
    if (!own) return TW_OUT_OF_MEMORY(error);
    bool done = environment_read(path, own, error) && use_environment(assets, own, error);
    free(own);
    return done;
}

static void run_job(void *user, uint32_t job) {
    Upload *upload = user;
    const uint32_t images = upload->assets->scene->image_count;
    tw_error error;
    if (load_goes_on(upload->options->cancelled, &error) &&
        (job < images ? upload_image(upload, (int32_t)upload->order[job], &error)
                      : upload_mesh(upload->assets, job - images, &error)))
        return;
    pthread_mutex_lock(&upload->lock);
    if (job < upload->failed_job) {
        upload->failed_job = job;
        upload->error = error;
    }
    pthread_mutex_unlock(&upload->lock);
}

static void find_needs(Upload *upload) {
    const Scene *scene = upload->assets->scene;
    for (uint32_t i = 0; i < scene->material_count; i++) {
        const SceneMaterial *material = &scene->materials[i];
        const uint32_t extensions =
            upload->assets->core_maps_only ? 0 : extensions_in_use(material, upload->options);
        for (SceneMapKind map = 0; map < SCENE_MAP_COUNT; map++) {
            if (!material_samples(material, upload->options->shader, extensions, map) ||
                assets_texture(upload->assets, material, map) ||
                upload->assets->textures[material->maps[map].image].rides)
                continue;
            ImageNeeds *needs = &upload->needs[material->maps[map].image];
            bool *need = is_color(material, map) ? &needs->srgb : &needs->linear;
            upload->texture_total += !*need;
            *need = true;
        }
    }
}

static bool is_packed(const Assets *assets) {
    bool packed = false;
    for (uint32_t i = 0; i < assets->scene->image_count; i++) packed |= assets->textures[i].rides;
    return packed;
}

static void drop_textures(Assets *assets) {
    assets->generation++;
    for (uint32_t i = 0; assets->textures && i < assets->scene->image_count; i++) {
        tw_texture_destroy(assets->textures[i].linear);
        tw_texture_destroy(assets->textures[i].srgb);
        assets->textures[i] = (ImageTextures){0};
    }
}

static bool upload_scene(Assets *assets, tw_context *context, const RenderOptions *options,
                         uint32_t compression, bool may_pack, tw_error *error) {
    const Scene *scene = assets->scene;
    if (!assets->meshes) assets->meshes = calloc(scene->primitive_count + 1, sizeof(tw_mesh *));
    if (!assets->textures)
        assets->textures = calloc(scene->image_count + 1, sizeof *assets->textures);
    if (!assets->targets)
        assets->targets = calloc(scene->primitive_count + 1, sizeof(MorphTarget *));
    if (!assets->meshes || !assets->textures || !assets->targets) return TW_OUT_OF_MEMORY(error);
    if (compression != assets->compression || (!may_pack && is_packed(assets)))
        drop_textures(assets);
    assets->compression = compression;

    Upload upload = {.assets = assets,
                     .options = options,
                     .may_pack = may_pack,
                     .needs = calloc(scene->image_count + 1, sizeof(ImageNeeds)),
                     .packs = calloc(scene->image_count + 1, sizeof(Pack)),
                     .order = calloc(scene->image_count + 1, sizeof(uint32_t)),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .failed_job = UINT32_MAX};
    if (upload.needs && upload.packs && upload.order) {
        find_needs(&upload);
        packs_find(scene, upload.packs);
        order_images(&upload);
        tw_context_run(context, scene->image_count + scene->primitive_count, run_job, &upload);
        for (uint32_t i = 0; i < scene->image_count; i++)
            decoded_image_free(&upload.needs[i].decoded);
    } else {
        upload.failed_job = 0;
        (void)TW_OUT_OF_MEMORY(&upload.error);
    }
    if (upload.failed_job != UINT32_MAX) drop_textures(assets); /* a pack may be half made */
    free(upload.needs);
    free(upload.packs);
    free(upload.order);
    pthread_mutex_destroy(&upload.lock);
    return upload.failed_job == UINT32_MAX ||
           TW_FAIL(error, upload.error.status, "%s", upload.error.message);
}

static bool upload_sheen_albedo(Assets *assets, const RenderOptions *options, tw_error *error) {
    for (uint32_t i = 0; !assets->sheen_albedo && i < assets->scene->material_count; i++) {
        if (!(extensions_in_use(&assets->scene->materials[i], options) & EXTENSION_SHEEN)) continue;
        assets->sheen_albedo = extensions_create_sheen_albedo(error);
        if (!assets->sheen_albedo) return false;
    }
    return true;
}

bool assets_upload(Assets *assets, tw_context *context, const RenderOptions *options,
                   const GpuOptions *gpu, tw_error *error) {
    if (lighting_is_studio(assets->scene, options) &&
        !upload_environment(assets, options->environment, error))
        return false;
    if (!upload_sheen_albedo(assets, options, error)) return false;
    if (options->skybox && !assets->skybox) {
        assets->skybox = environment_create_skybox(options->environment, error);
        if (!assets->skybox) return false;
    }
    const uint32_t compression = gpu->settings.value[TW_SETTING_TEXTURE_COMPRESSION];
    /* Packing saves the host's time. A modeled GPU, and GLSL, must read the textures that the model
     * has. */
    const bool may_pack = !gpu->name && !compression && !options->glsl_shader;
    return choose_vertex_fetch(assets, gpu->settings.value[TW_SETTING_VERTEX_FETCH], error) &&
           upload_scene(assets, context, options, compression, may_pack, error);
}

bool assets_upload_unpacked(Assets *assets, tw_context *context, tw_error *error) {
    assets->core_maps_only = true;
    return upload_scene(assets, context, &(RenderOptions){.shader = SHADER_PBR}, 0, false, error);
}

void assets_free(Assets *assets) {
    drop_textures(assets);
    for (uint32_t i = 0; assets->meshes && i < assets->scene->primitive_count; i++)
        tw_mesh_destroy(assets->meshes[i]);
    for (uint32_t i = 0; assets->targets && i < assets->scene->primitive_count; i++)
        free(assets->targets[i]);
    tw_texture_destroy(assets->environment);
    tw_texture_destroy(assets->skybox);
    tw_texture_destroy(assets->sheen_albedo);
    free(assets->environment_path);
    free(assets->targets);
    free(assets->meshes);
    free(assets->buffers);
    free(assets->textures);
}
