#include "renderer/draw_order.h"

#include <math.h>
#include <stdlib.h>

#include "scenes/bounds.h"

typedef struct BlendedItem {
    double depth;
    DrawItem item;
} BlendedItem;

/* Appends the blended items or the others, in node order. */
static void append_items(DrawOrder *order, const Scene *scene, bool blended) {
    for (uint32_t n = 0; n < scene->node_count; n++) {
        const SceneNode *node = &scene->nodes[n];
        for (uint32_t p = 0; p < scene_drawn_primitives(node); p++) {
            uint32_t primitive = node->first_primitive + p;
            const SceneMaterial *material =
                &scene->materials[scene->primitives[primitive].material];
            if (scene_material_is_sorted(material) == blended)
                order->items[order->count++] = (DrawItem){n, primitive};
        }
    }
}

static void list_items(DrawOrder *order, const Scene *scene) {
    order->revision = scene->revision;
    order->count = 0;
    append_items(order, scene, false);
    order->solid_count = order->count;
    append_items(order, scene, true);
}

bool draw_order_init(DrawOrder *order, const Scene *scene, tw_error *error) {
    *order = (DrawOrder){0};
    size_t most = 0;
    for (uint32_t n = 0; n < scene->node_count; n++) most += scene->nodes[n].primitive_count;
    if (most > UINT32_MAX) {
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "the scene has more than 2^32 - 1 draws");
    }
    /* One more than is needed, so that NULL always means failure. */
    order->items = calloc(most + 1, sizeof *order->items);
    order->sort_space = calloc(most + 1, sizeof *order->sort_space);
    if (!order->items || !order->sort_space) {
        draw_order_free(order);
        return TW_OUT_OF_MEMORY(error);
    }
    order->most = (uint32_t)most;
    list_items(order, scene);
    return true;
}

void draw_order_free(DrawOrder *order) {
    free(order->items);
    free(order->sort_space);
    *order = (DrawOrder){0};
}

/* No two items tie, so the result depends neither on the sort nor on the last frame's order. */
static bool drawn_after(const BlendedItem *a, const BlendedItem *b) {
    if (a->depth != b->depth) return a->depth < b->depth;
    if (a->item.node != b->item.node) return a->item.node > b->item.node;
    return a->item.primitive > b->item.primitive;
}

/* Restores a heap that has the item drawn last on top. */
static void sift_down(BlendedItem *heap, size_t count, size_t hole) {
    BlendedItem sinking = heap[hole];
    for (size_t child = 2 * hole + 1; child < count; child = 2 * hole + 1) {
        if (child + 1 < count && drawn_after(&heap[child + 1], &heap[child])) child++;
        if (!drawn_after(&heap[child], &sinking)) break;
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = sinking;
}

static tw_dvec3 posed_center(const Scene *scene, DrawItem item) {
    const SceneNode *node = &scene->nodes[item.node];
    const ScenePrimitive *primitive = &scene->primitives[item.primitive];
    if (!bounds_is_deformed(node, primitive)) {
        return tw_dmat4_point(&node->world, scene_box_center(&primitive->bounds));
    }
    SceneBox box = bounds_of_primitive(scene, node, primitive);
    return scene_box_center(&box);
}

/* A heapsort, because qsort may allocate. */
void draw_order_sort(DrawOrder *order, const Scene *scene, const Camera *camera) {
    if (order->revision != scene->revision) list_items(order, scene);
    DrawItem *items = order->items + order->solid_count;
    size_t count = order->count - order->solid_count;
    BlendedItem *heap = order->sort_space;
    tw_dmat4 view = camera_view(camera);
    for (size_t i = 0; i < count; i++) {
        double depth = -tw_dmat4_point(&view, posed_center(scene, items[i])).z;
        heap[i] = (BlendedItem){isnan(depth) ? 0 : depth, items[i]};
    }
    for (size_t i = count / 2; i-- > 0;) sift_down(heap, count, i);
    while (count-- > 0) {
        items[count] = heap[0].item;
        heap[0] = heap[count];
        sift_down(heap, count, 0);
    }
}
