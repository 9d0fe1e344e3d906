/* The order in which a scene's primitives are drawn, which is part of the picture. */
#ifndef SCENES_DRAW_ORDER_H
#define SCENES_DRAW_ORDER_H

#include "scenes/camera.h"

typedef struct draw_item {
    uint32_t node, primitive;
} draw_item;

typedef struct draw_order {
    draw_item *items;
    uint32_t count;
    uint32_t solid_count; /* opaque and masked items, which come first, in node order */
    struct blended_item *sort_space;
} draw_order;

TW_MUST_CHECK bool draw_order_init(draw_order *order, const scene *scene, tw_error *error);
void draw_order_free(draw_order *order);

/* Sorts the blended items far to near by the view depth of their box's center, ties in node order.
   It allocates nothing. */
void draw_order_sort(draw_order *order, const scene *scene, const camera *camera);

#endif
