/* A loaded model's meshes, materials and textures, to draw in passes of your own.

   They show one still pose: the rest pose, or second 0 of a model loaded as animated. Skins and
   morph targets are already applied to the vertices, so every part is drawn the same way. */
#ifndef TILEWRIGHT_MODEL_DATA_H
#define TILEWRIGHT_MODEL_DATA_H

#include "tilewright/mesh.h"
#include "tilewright/model.h"

enum { TW_UV_SETS = 8, TW_NO_ATTRIBUTE = -1 };

/* The channels are glTF's. Those that hold a color are sRGB, and sampling makes them linear. */
typedef enum tw_map_kind {
    TW_MAP_BASE_COLOR,          /* color and alpha */
    TW_MAP_METALLIC_ROUGHNESS,  /* roughness in green, and metallic in blue */
    TW_MAP_NORMAL,              /* in tangent space, with 0 to 1 standing for -1 to 1 */
    TW_MAP_OCCLUSION,           /* red */
    TW_MAP_EMISSIVE,            /* color */
    TW_MAP_TRANSMISSION,        /* red */
    TW_MAP_SPECULAR_GLOSSINESS, /* color, and glossiness in alpha */
    TW_MAP_COUNT
} tw_map_kind;

/* Where a map is sampled. */
typedef struct tw_map {
    bool present; /* otherwise its texture is one texel that changes nothing: white, or flat */
    uint32_t uv_set;
    float transform[2][3]; /* the rows give u and v from the set's u, v and 1 */
} tw_map;

typedef enum tw_material_alpha {
    TW_MATERIAL_OPAQUE, /* alpha is to be taken as 1, whatever the map and the factor hold */
    TW_MATERIAL_MASK,
    TW_MATERIAL_BLEND
} tw_material_alpha;

/* glTF's material, whatever the file's format. Colors are linear. */
typedef struct tw_material {
    const char *name; /* never NULL */
    float base_color[4], emissive[3];
    float metallic, roughness, normal_scale, occlusion_strength, transmission;
    tw_material_alpha alpha_mode;
    float alpha_cutoff;
    bool double_sided;
    bool unlit; /* it then has no map but the base color's */
    /* The older workflow, in which the base color is the diffuse one. `metallic` is then 0 and
       `roughness` is 1 - glossiness, which only approximate it. */
    bool specular_glossiness;
    float specular[3], glossiness;
    tw_binding textures[TW_MAP_COUNT]; /* ready for tw_draw.textures, with mip levels */
    tw_map maps[TW_MAP_COUNT];
} tw_material;

/* Where each attribute starts in tw_vertex_batch.attribute, or TW_NO_ATTRIBUTE. */
typedef struct tw_vertex_layout {
    int32_t position;       /* xyz; always 0 */
    int32_t normal;         /* xyz; triangles have it, and points that came with one */
    int32_t tangent;        /* xyz and the bitangent's sign, for triangles with a normal map */
    int32_t uv[TW_UV_SETS]; /* the sets that the maps use; also see tw_model_desc.keep_uvs */
    int32_t color;          /* linear rgba, which multiplies the base color */
    uint32_t floats;        /* of a whole vertex, as tw_mesh_read gives it */
} tw_vertex_layout;

/* In world space, along its axes. It may be loose, and is all zero around nothing. */
typedef struct tw_bounds {
    tw_dvec3 low, high;
} tw_bounds;

/* One draw: a primitive of a node. Parts may share a mesh or a material. */
typedef struct tw_model_part {
    const char *name; /* the node's; never NULL */
    const tw_mesh *mesh;
    tw_topology topology;
    tw_vertex_layout layout;
    const tw_material *material; /* one of the model's; never NULL */
    tw_dmat4 world;              /* from the mesh's space; tw_dmat4_for_normals turns its normals */
    bool mirrored; /* by `world`: set tw_pipeline.clockwise_front, and negate the bitangent */
    tw_bounds bounds;
} tw_model_part;

typedef struct tw_model_data {
    /* The solid parts come first, and then those that blend or transmit, each in the order of the
       nodes. The second kind should be drawn from far to near, which depends on your camera. */
    const tw_model_part *parts;
    uint32_t part_count, solid_count;
    const tw_material *materials;
    uint32_t material_count;
    tw_bounds bounds;
} tw_model_data;

/* The first call makes the textures and the meshes, and later ones return the same pointer.
   All of it belongs to the model and stays unchanged until that is destroyed, so any thread and
   any context may read it. A built-in scene whose shape is made by tessellation is refused. */
TW_API const tw_model_data *tw_model_get_data(tw_model *model, tw_error *error);

#endif
