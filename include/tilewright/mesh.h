/* A mesh is a vertex buffer and an index buffer in one immutable object. */
#ifndef TILEWRIGHT_MESH_H
#define TILEWRIGHT_MESH_H

#include "tilewright/shader.h"

enum { TW_MESH_ATTRIBUTES = 16 };

typedef struct tw_mesh tw_mesh;

typedef enum tw_topology { TW_TRIANGLES, TW_LINES, TW_POINTS } tw_topology;

typedef struct tw_attribute {
    const float *data;
    uint32_t floats; /* a vertex */
    uint32_t stride; /* floats from one vertex to the next; default: tightly packed */
} tw_attribute;

typedef struct tw_mesh_desc {
    tw_topology topology;
    uint32_t vertex_count;
    /* Shaders see their floats as one list, in this order. The first with no floats ends it. */
    tw_attribute attributes[TW_MESH_ATTRIBUTES];
    const uint32_t *indices; /* a list of whole primitives; NULL takes the vertices in order */
    uint32_t index_count;
} tw_mesh_desc;

/* Copies the data. Meshes belong to no context, and any thread may create one. */
TW_API tw_mesh *tw_mesh_create(const tw_mesh_desc *desc, tw_error *error);
TW_API void tw_mesh_destroy(tw_mesh *mesh);

/* Copies up to `capacity` floats: the attributes of each corner of each primitive, in order.
   Returns how many there are. */
TW_API size_t tw_mesh_read(const tw_mesh *mesh, float *floats, size_t capacity);

#endif
