/* The order in which a scene's primitives are drawn, which is part of the picture. */
#ifndef RENDERER_DRAW_ORDER_H
#define RENDERER_DRAW_ORDER_H

#include "scenes/camera.h"

typedef struct DrawItem {
    uint32_t node, primitive;
} DrawItem;

typedef struct DrawOrder {
    DrawItem *items;
    uint32_t count, most; /* the second if no node were hidden */
    uint64_t revision;    /* of the scene, when they were listed */
    uint32_t solid_count; /* opaque and masked items, which come first, in node order */
    struct BlendedItem *sort_space;
} DrawOrder;

TW_MUST_CHECK bool draw_order_init(DrawOrder *order, const Scene *scene, tw_error *error);
void draw_order_free(DrawOrder *order);

/* Follows what the scene has hidden or shown, and sorts the blended items far to near by the view
   depth of their box's center, ties in node order. It allocates nothing. */
void draw_order_sort(DrawOrder *order, const Scene *scene, const Camera *camera);

#endif
