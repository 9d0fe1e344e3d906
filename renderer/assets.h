/* A scene's meshes and textures as API objects. */
#ifndef RENDERER_ASSETS_H
#define RENDERER_ASSETS_H

#include "renderer/environment/environment.h"
#include "renderer/renderer.h"
#include "tilewright/mesh.h"

/* An image may be sampled both as color and as data. */
typedef struct ImageTextures {
    tw_texture *linear, *srgb;
    bool rides; /* it has neither, and is in other textures' alpha; see packing.h */
} ImageTextures;

typedef struct Assets {
    const Scene *scene;
    tw_mesh **meshes;        /* by primitive */
    ImageTextures *textures; /* by image */
    uint32_t compression;    /* the setting that the textures were made with */
    uint32_t generation;     /* it changes whenever textures are destroyed */
    MorphTarget **targets;   /* by primitive */
    tw_texture *environment;
    tw_vec3 irradiance[HARMONICS];
    char *environment_path; /* what those two came from; NULL for the studio */
} Assets;

/* Uploads what the options need and is not there yet. */
TW_MUST_CHECK bool assets_upload(Assets *assets, tw_context *context, const RenderOptions *options,
                                 const GpuOptions *gpu, tw_error *error);

/* Uploads the meshes, and each map that `pbr` samples as the texture that the scene has. */
TW_MUST_CHECK bool assets_upload_unpacked(Assets *assets, tw_context *context, tw_error *error);

void assets_free(Assets *assets);

/* The model that a material is shaded with. */
static inline ShaderKind material_model(const SceneMaterial *material, ShaderKind shader) {
    return material->unlit && shader != SHADER_XRAY ? SHADER_UNLIT : shader;
}

bool material_samples(const SceneMaterial *material, ShaderKind shader, SceneMapKind map);

/* The texture of a map that the material samples. */
const tw_texture *assets_texture(const Assets *assets, const SceneMaterial *material,
                                 SceneMapKind map);

tw_mesh *primitive_create_mesh(const ScenePrimitive *primitive, tw_error *error);

/* How a primitive's mesh lists its attributes. */
VertexLayout primitive_layout(const ScenePrimitive *primitive);

#endif
