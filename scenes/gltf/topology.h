/* From a primitive's mode and indices to a list of triangles, lines or points. */
#ifndef SCENES_GLTF_TOPOLOGY_H
#define SCENES_GLTF_TOPOLOGY_H

#include "scenes/gltf/accessor.h"

typedef enum GltfMode {
    GLTF_POINTS,
    GLTF_LINES,
    GLTF_LINE_LOOP,
    GLTF_LINE_STRIP,
    GLTF_TRIANGLES,
    GLTF_TRIANGLE_STRIP,
    GLTF_TRIANGLE_FAN,
} GltfMode;

typedef struct GltfTopology {
    GltfElement primitive;
    GltfMode mode;
    GltfAccessor indices;
    uint32_t vertex_count;   /* in each attribute's accessor */
    uint32_t triangle_count; /* 0 if there is nothing to draw, which has been warned of */
} GltfTopology;

TW_MUST_CHECK bool gltf_open_topology(const GltfElement *primitive, uint32_t vertex_count,
                                      GltfTopology *topology);

/* Fills the primitive's indices and counts, and says which vertices it needs. Whatever the result,
   the selection must be released before the next is made. */
TW_MUST_CHECK bool gltf_read_triangles(GltfTopology *topology, ScenePrimitive *primitive,
                                       GltfSelection *selection);
void gltf_release_selection(GltfReader *reader, GltfSelection *selection);

#endif
