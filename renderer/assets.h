/* A scene's meshes and textures as API objects. */
#ifndef RENDERER_ASSETS_H
#define RENDERER_ASSETS_H

#include "renderer/environment/environment.h"
#include "renderer/renderer.h"
#include "tilewright/vertices.h"

/* An image may be sampled both as color and as data. */
typedef struct ImageTextures {
    tw_texture *linear, *srgb;
    bool rides; /* it has neither, and is in other textures' alpha; see packing.h */
} ImageTextures;

enum { PRIMITIVE_ARRAYS = 6 + SCENE_UV_SETS };

/* A primitive's own arrays, for a draw that fetches from them in place of the mesh. */
typedef struct PrimitiveBuffers {
    tw_vertices vertices;
    tw_vertex_buffer buffers[PRIMITIVE_ARRAYS];
    tw_vertex_attribute attributes[PRIMITIVE_ARRAYS];
} PrimitiveBuffers;

typedef struct Assets {
    const Scene *scene;
    tw_mesh **meshes;          /* by primitive */
    PrimitiveBuffers *buffers; /* likewise, or NULL while vertex-fetch is `baked` */
    ImageTextures *textures;   /* by image */
    uint32_t compression;      /* the setting that the textures were made with */
    uint32_t generation;       /* it changes whenever textures are destroyed */
    MorphTarget **targets;     /* by primitive */
    tw_texture *sheen_albedo;  /* NULL until it is needed */
    tw_texture *environment;
    tw_vec3 irradiance[HARMONICS];
    tw_texture *skybox;     /* NULL until it is needed */
    char *environment_path; /* what those three came from; NULL for the studio */
    bool core_maps_only;    /* the maps of material extensions are left out */
} Assets;

/* Uploads what the options need and is not there yet. */
TW_MUST_CHECK bool assets_upload(Assets *assets, tw_context *context, const RenderOptions *options,
                                 const GpuOptions *gpu, tw_error *error);

/* Uploads the meshes, and each core map that `pbr` samples as the texture that the scene has. */
TW_MUST_CHECK bool assets_upload_unpacked(Assets *assets, tw_context *context, tw_error *error);

void assets_free(Assets *assets);

/* NULL if the primitive is drawn from its mesh. */
static inline const tw_vertices *assets_vertices(const Assets *assets, uint32_t primitive) {
    return assets->buffers && assets->buffers[primitive].vertices.count
               ? &assets->buffers[primitive].vertices
               : NULL;
}

/* The model that a material is shaded with. */
static inline ShaderKind material_model(const SceneMaterial *material, ShaderKind shader) {
    return material->unlit && shader != SHADER_XRAY ? SHADER_UNLIT : shader;
}

/* `extensions` are those in use. */
bool material_samples(const SceneMaterial *material, ShaderKind shader, uint32_t extensions,
                      SceneMapKind map);

/* The texture of a map that the material samples. */
const tw_texture *assets_texture(const Assets *assets, const SceneMaterial *material,
                                 SceneMapKind map);

tw_mesh *primitive_create_mesh(const ScenePrimitive *primitive, tw_error *error);

/* How a primitive's mesh lists its attributes. */
VertexLayout primitive_layout(const ScenePrimitive *primitive);

/* Tells the vertex shaders of a primitive's attributes, morph targets and influences. */
void assets_describe_vertices(const Assets *assets, uint32_t index, ShaderMaterial *surface);

#endif
