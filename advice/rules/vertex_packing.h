/* Copies vertices into as few bytes as will do: one buffer for what the position needs, and one for
   the rest. */
#ifndef ADVICE_RULES_VERTEX_PACKING_H
#define ADVICE_RULES_VERTEX_PACKING_H

#include "advice/temporaries.h"
#include "tilewright/vertices.h"

/* The earliest stage that reads an attribute. A greater value comes earlier. */
typedef enum AttributeNeed {
    NEEDED_BY_NOTHING,
    NEEDED_BY_VARYINGS,
    NEEDED_BY_POSITION
} AttributeNeed;

/* The vertices that some draws use, and what those need of them. */
typedef struct VertexDemand {
    uint32_t first, end;
    AttributeNeed needs[TW_MAX_VERTEX_ATTRIBUTES];
} VertexDemand;

/* The buffers and attributes of a tw_vertices, with every stride given. Its last buffer is empty.
 */
typedef struct VertexLayoutCopy {
    tw_vertex_buffer buffers[TW_MAX_VERTEX_BUFFERS];
    tw_vertex_attribute attributes[TW_MAX_VERTEX_ATTRIBUTES];
    uint32_t buffer_count, attribute_count;
} VertexLayoutCopy;

enum { MOST_PACKED_BUFFERS = TW_MAX_VERTEX_BUFFERS - 3 }; /* three more are added */

VertexLayoutCopy layout_copy(const tw_vertices *vertices);
void layout_use(const VertexLayoutCopy *layout, tw_vertices *vertices);

/* The attribute then reads zeros, and costs nothing. */
void layout_drop(VertexLayoutCopy *layout, uint32_t attribute);

/* NULL if it lies past the end of its buffer. */
const uint8_t *layout_attribute_at(const VertexLayoutCopy *layout, uint32_t attribute,
                                   uint32_t vertex);

/* Sizes are those of one vertex, in bytes. */
typedef struct VertexPacking {
    VertexLayoutCopy layout;
    uint32_t given_bytes, needed_bytes, packed_bytes; /* the second is before any is narrowed */
    bool narrows;                                     /* some floats now have 16 bits */
    bool separates; /* the position's attributes lay among the others */
} VertexPacking;

/* Chooses the layout, whose new buffers are still empty. Attributes of instances stay as they are.
 */
VertexPacking packing_plan(const VertexLayoutCopy *given, const VertexDemand *demand);

bool packing_fill(VertexPacking *packing, const VertexLayoutCopy *given, const VertexDemand *demand,
                  Temporaries *made);

#endif
