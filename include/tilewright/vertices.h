/* Vertices that a draw fetches from the caller's own buffers, as they are when its pass runs.
   A tw_mesh is the baked form of the same, which draws a little faster. */
#ifndef TILEWRIGHT_VERTICES_H
#define TILEWRIGHT_VERTICES_H

#include "tilewright/mesh.h"

enum { TW_MAX_VERTEX_BUFFERS = 16, TW_MAX_VERTEX_ATTRIBUTES = 32 };

/* Lines and triangles may form strips, and triangles fans. */
typedef enum tw_assembly { TW_LIST, TW_STRIP, TW_FAN } tw_assembly;

/* What moves on to a buffer's next element. With the last, every vertex reads the first. */
typedef enum tw_rate { TW_EACH_VERTEX, TW_EACH_INSTANCE, TW_EACH_DRAW } tw_rate;

typedef struct tw_vertex_buffer {
    const void *data;
    size_t bytes;    /* an attribute that reaches past them reads zero bits */
    uint32_t stride; /* bytes from one element to the next; default: to its last attribute's end */
    tw_rate rate;
    uint32_t divisor; /* the instances that share an element; default 1 */
} tw_vertex_buffer;

typedef struct tw_vertex_attribute {
    tw_format format;
    uint32_t buffer, offset; /* the second in bytes, within an element; it needs no alignment */
    uint32_t floats;         /* that shaders see, up to 4; default: the format's channels */
    /* The position shader then reads zeros for it, and a backend that culls before it shades
       varyings fetches it for the survivors alone. */
    bool varyings_only;
} tw_vertex_attribute;

typedef struct tw_vertices {
    tw_topology topology;
    tw_assembly assembly;
    uint32_t count; /* of indices, or without them of vertices. A partial primitive is dropped */
    const tw_vertex_buffer *buffers;
    uint32_t buffer_count;
    const tw_vertex_attribute *attributes; /* shaders see their floats as one list, in this order */
    uint32_t attribute_count;
    const void *indices;  /* aligned to their size; NULL counts from 0 */
    uint32_t index_bytes; /* 2 or 4; default 4 */
    bool restart;         /* an index with every bit set ends the strip, fan or primitive */
    int32_t first_vertex; /* added to every index */
    uint32_t first_instance;
    /* Lets a batch hold several small instances, which is much faster. Its shaders must then read
       `instance_index`, as `instance` is only the batch's first. */
    bool packs_instances;
} tw_vertices;

#endif
