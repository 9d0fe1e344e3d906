/* From an object back to a description that would make it again. */
#ifndef DEVICE_DESCRIBE_H
#define DEVICE_DESCRIBE_H

#include "tilewright/mesh.h"

/* The texture that a view was made of. Any other texture is its own. */
tw_texture *texture_base(const tw_texture *texture);

/* Of a texture that is no view. It has no levels to copy, and no memory unless it is a buffer. */
tw_texture_desc texture_describe(const tw_texture *base);

/* What tw_texture_view needs to make this texture of its base, with nothing left to a default. */
tw_texture_view_desc texture_describe_view(const tw_texture *texture);

/* Its texels' size in all levels and layers, tightly packed. */
uint64_t texture_packed_bytes(const tw_texture *texture);

/* A mesh as one indexed list, from which tw_mesh_create makes the same clusters again. */
typedef struct MeshContents {
    tw_topology topology;
    uint32_t vertex_count, index_count;
    uint32_t floats; /* of each vertex */
    float *vertices;
    uint32_t *indices;
} MeshContents;

/* Without the two arrays. */
MeshContents mesh_measure(const tw_mesh *mesh);

/* The caller frees both arrays, even if this fails. */
TW_MUST_CHECK bool mesh_describe(const tw_mesh *mesh, MeshContents *contents, tw_error *error);

#endif
