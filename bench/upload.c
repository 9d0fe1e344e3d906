#include "bench/upload.h"

#include <stdlib.h>
#include <string.h>

#include "images/image.h"

/* An image may be sampled both as linear values and as sRGB. */
enum { TEXTURES_PER_IMAGE = 2 };

static bool upload_mesh(Api *api, const Scene *scene, uint32_t index, tw_error *error) {
    const ScenePrimitive *primitive = &scene->primitives[index];
    if (primitive->topology != TW_TRIANGLES)
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "the peer draws no lines or points");
    const float *const arrays[ATTRIBUTE_COUNT] = {
        [ATTRIBUTE_POSITION] = primitive->positions, [ATTRIBUTE_NORMAL] = primitive->normals,
        [ATTRIBUTE_TANGENT] = primitive->tangents,   [ATTRIBUTE_COLOR] = primitive->colors,
        [ATTRIBUTE_UV0] = primitive->uvs[0],         [ATTRIBUTE_UV1] = primitive->uvs[1],
    };
    ApiMesh mesh = {
        .indices = {primitive->indices, sizeof(uint32_t[3]) * primitive->triangle_count}};
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        const size_t stride = sizeof(float) * glsl_attribute_width((GlslAttribute)i);
        if (arrays[i]) mesh.attributes[i] = (ApiBytes){arrays[i], stride * primitive->vertex_count};
    }
    return api_add_mesh(api, index, &mesh, error);
}

static bool upload_image(Api *api, uint32_t index, const StoredImage *image, bool srgb,
                         tw_error *error) {
    DecodedImage decoded;
    if (!image_decode(image, &decoded, error)) return false;
    const tw_texture_desc *desc = &decoded.desc;
    ApiTexture texture = {desc, desc->level_count, srgb && !image->linear_colors};
    if (desc->level_count == 1)
        texture.level_count = 32 - (uint32_t)__builtin_clz(desc->width | desc->height);
    const bool done = desc->compression.codec == TW_CODEC_NONE
                          ? api_add_texture(api, index, &texture, error)
                          : TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                                    "%s: the peer takes no compressed textures", image->name);
    decoded_image_free(&decoded);
    return done;
}

/* `sampled` has a bit for each SceneMapKind. */
static bool upload_material(Upload *upload, Api *api, const Scene *scene, uint32_t index,
                            uint32_t sampled, tw_error *error) {
    if (!sampled || upload->has_material[index]) return true;
    upload->has_material[index] = true;
    ApiMap maps[SCENE_CORE_MAP_COUNT] = {0};
    for (int kind = 0; kind < SCENE_CORE_MAP_COUNT; kind++) {
        if (!(sampled >> kind & 1)) continue;
        const SceneMap *map = &scene->materials[index].maps[kind];
        const bool srgb = kind == SCENE_MAP_BASE_COLOR || kind == SCENE_MAP_EMISSIVE;
        const uint32_t texture = (uint32_t)map->image * TEXTURES_PER_IMAGE + srgb;
        if (!upload->has_texture[texture] &&
            !upload_image(api, texture, &scene->images[map->image], srgb, error))
            return false;
        upload->has_texture[texture] = true;
        maps[kind] = (ApiMap){texture, &map->sampler};
    }
    return api_add_material(api, index, maps, error);
}

/* Finds the variant's program, and compiles it if it is new. */
static bool upload_program(Upload *upload, Api *api, const GlslVariant *variant, uint32_t *index,
                           tw_error *error) {
    const uint32_t last = upload->program_count++;
    GlslProgram *program = &upload->programs[last];
    if (!glsl_program_init(program, variant, error)) return false;
    for (*index = 0; *index < last; ++*index) {
        if (strcmp(upload->programs[*index].definitions, program->definitions) == 0) {
            glsl_program_free(program);
            upload->program_count--;
            return true;
        }
    }
    return api_add_program(api, last, program, error);
}

ApiDesc upload_count_objects(const Scene *scene) {
    return (ApiDesc){
        .meshes = scene->primitive_count,
        .textures = (size_t)scene->image_count * TEXTURES_PER_IMAGE,
        .materials = scene->material_count,
        .programs = (size_t)scene->primitive_count * GLSL_PASS_COUNT,
    };
}

bool upload_scene(Upload *upload, Api *api, const Scene *scene, const RenderOptions *render,
                  bool for_prepass, tw_error *error) {
    const ApiDesc counts = upload_count_objects(scene);
    *upload = (Upload){
        .programs = calloc(counts.programs + 1, sizeof *upload->programs),
        .primitive_programs = calloc(counts.meshes + 1, sizeof *upload->primitive_programs),
        .has_texture = calloc(counts.textures + 1, sizeof *upload->has_texture),
        .has_material = calloc(counts.materials + 1, sizeof *upload->has_material),
    };
    if (!upload->programs || !upload->primitive_programs || !upload->has_texture ||
        !upload->has_material)
        return TW_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < scene->primitive_count; i++) {
        const ScenePrimitive *mesh = &scene->primitives[i];
        if (!mesh->triangle_count) continue;
        for (int set = ATTRIBUTE_UV1 - ATTRIBUTE_UV0 + 1; set < SCENE_UV_SETS; set++) {
            if (mesh->uvs[set])
                return TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                               "the peer reads only the first two UV sets");
        }
        uint32_t *programs = upload->primitive_programs[i];
        for (int pass = 0; pass < (for_prepass ? GLSL_PASS_COUNT : 1); pass++) {
            const GlslVariant variant = {&scene->materials[mesh->material], render->shader,
                                         (GlslPass)pass, mesh->colors != NULL, render->samples > 1};
            if (!upload_program(upload, api, &variant, &programs[pass], error)) return false;
        }
        const uint32_t sampled = upload->programs[programs[GLSL_FORWARD]].maps;
        if (!upload_mesh(api, scene, i, error) ||
            !upload_material(upload, api, scene, mesh->material, sampled, error))
            return false;
    }
    return true;
}

void upload_free(Upload *upload) {
    for (uint32_t i = 0; i < upload->program_count; i++) glsl_program_free(&upload->programs[i]);
    free(upload->programs);
    free(upload->primitive_programs);
    free(upload->has_texture);
    free(upload->has_material);
    *upload = (Upload){0};
}
