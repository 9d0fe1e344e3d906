/* Phong materials, and how they become metallic-roughness ones. */
#ifndef SCENES_PHONG_PHONG_H
#define SCENES_PHONG_PHONG_H

#include "scenes/phong/reader.h"

#define PHONG_DEFAULT_GRAY 0.6F /* linear; for a surface whose color is not given */

typedef enum PhongMapKind {
    PHONG_DIFFUSE,
    PHONG_OPACITY,
    PHONG_EMISSIVE,
    PHONG_NORMAL,
    PHONG_BUMP, /* heights or, as often, normals */
    PHONG_ROUGHNESS,
    PHONG_METALLIC,
    PHONG_MAP_COUNT
} PhongMapKind;

typedef struct PhongMap {
    const char *file;          /* NULL if there is no map */
    float offset[2], scale[2]; /* with V running up */
    tw_wrap wrap[2];
    uint32_t uv_set;
    float strength; /* of a normal map */
} PhongMap;

/* A material as these formats describe it. A negative number is one that the file does not give. */
typedef struct Phong {
    const char *name;
    float diffuse[3], specular[3], emissive[3];
    float shininess, opacity, roughness, metallic;
    PhongMap maps[PHONG_MAP_COUNT];
    bool diffuse_tints_map; /* otherwise the map stands in for the color */
    bool map_has_opacity;   /* in the diffuse map's alpha, unless there is an opacity map */
} Phong;

/* A material of which nothing is given. Its texts stay the caller's. */
Phong phong_default(const char *name);

/* Appends a two-sided material to the reader's scene, and the images that it needs. Vertex colors
   replace the diffuse color. */
TW_MUST_CHECK bool phong_add_material(ModelReader *reader, const Phong *phong,
                                      bool has_vertex_colors);

/* Whether a mesh with this material needs UVs. */
bool phong_has_maps(const SceneMaterial *material);

#endif
