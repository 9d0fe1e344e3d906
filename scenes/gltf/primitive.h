/* One primitive on its way into the scene. */
#ifndef SCENES_GLTF_PRIMITIVE_H
#define SCENES_GLTF_PRIMITIVE_H

#include "scenes/gltf/topology.h"

typedef struct GltfPrimitive {
    GltfElement attributes;
    GltfTopology topology;
    GltfSelection selection;
    const GltfUvSources *uv_sources;
    struct DracoMesh *draco;      /* or NULL */
    GltfElement draco_attributes; /* those that it holds */
} GltfPrimitive;

/* mesh.c: `owner` is the attributes or a morph target. Leaves `*array` NULL if it lacks the name.
   A `width` of 2 also takes three numbers, as some exporters write UVs, and drops the third. */
TW_MUST_CHECK bool gltf_read_attribute(const GltfPrimitive *source, const GltfElement *owner,
                                       const char *name, uint32_t min_width, uint32_t width,
                                       float **array);

/* skin.c */
TW_MUST_CHECK bool gltf_read_influences(const GltfPrimitive *source, ScenePrimitive *primitive);

/* draco.c, which only a build with Draco has. Opening a compressed primitive sets `draco` and the
   topology; close it whatever the result. */
TW_MUST_CHECK bool gltf_open_draco(const GltfElement *element, GltfPrimitive *source);
void gltf_close_draco(GltfPrimitive *source);

/* Points the accessor at the attribute's floats, which the caller frees. NULL with the error set.
 */
float *gltf_unpack_draco(const GltfPrimitive *source, const char *name, GltfAccessor *accessor);

#endif
