/* Writes a node: chooses its rotation, and rounds its children's boxes outward. */
#include "rays/build.h"

enum { MOST_ORIENTED_TRIANGLES = 512, ROTATIONS_TRIED = 4 };

/* Rotating the ray costs time here, so the boxes' area must fall to this share. */
static const float WORTHWHILE_AREA = 0.75F;

typedef struct ChildBoxes {
    Bounds3 boxes[BVH_MAX_WIDTH], all;
    float area;
    uint32_t rotation;
} ChildBoxes;

static const Split *child_split(const BvhBuild *build, const NodePlan *plan, uint32_t child) {
    return (const Split *)build->scratch->splits.data + plan->splits[child];
}

static const Corners3 *item_corners(const BvhBuild *build, uint32_t item) {
    return &build->corners[((const BvhItem *)build->scratch->items.data)[item].number];
}

static Bounds3 bound_rotated(const BvhBuild *build, const Split *split, uint32_t rotation) {
    Bounds3 bounds = bounds_empty();
    for (uint32_t i = 0; i < split->count; i++) {
        Corners3 corners = *item_corners(build, split->first + i);
        for (int c = 0; c < 3; c++) {
            ROTATE(float, corners.at[c], rotation);
            bounds_include(&bounds, corners.at[c]);
        }
    }
    /* This covers the rounding of the rotation itself. */
    bounds_widen(&bounds, bounds_reach(&split->bounds) * BOX_MARGIN);
    return bounds;
}

/* It gives up once the area reaches the limit. */
static ChildBoxes bound_children(const BvhBuild *build, const NodePlan *plan, uint32_t rotation,
                                 float limit) {
    ChildBoxes children = {.all = bounds_empty(), .rotation = rotation};
    for (uint32_t child = 0; child < plan->count && !(rotation && children.area >= limit);
         child++) {
        const Split *split = child_split(build, plan, child);
        children.boxes[child] = rotation ? bound_rotated(build, split, rotation) : split->bounds;
        children.area += bounds_area(&children.boxes[child]);
        bounds_merge(&children.all, &children.boxes[child]);
    }
    return children;
}

static tw_vec3 longest_edge(const Corners3 *corners) {
    tw_vec3 longest = {0, 0, 0};
    for (int c = 0; c < 3; c++) {
        const float *from = corners->at[c], *to = corners->at[(c + 1) % 3];
        const tw_vec3 edge = {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
        if (tw_vec3_dot(edge, edge) > tw_vec3_dot(longest, longest)) longest = edge;
    }
    return longest;
}

/* The yaw that leaves the least of the direction in X, then the pitch that puts it on Y or Z. */
static uint32_t rotation_along(tw_vec3 direction) {
    uint32_t best = 0;
    for (int pitching = 0; pitching < 2; pitching++) {
        const uint32_t first = best, step = pitching ? 1 : ROTATION_PITCHES;
        float least = INFINITY;
        for (uint32_t i = 0; i < (pitching ? ROTATION_PITCHES : ROTATION_YAWS); i++) {
            float turned[3] = {direction.x, direction.y, direction.z};
            ROTATE(float, turned, first + i * step);
            const float stray = tw_abs(pitching ? turned[1] * turned[2] : turned[0]);
            if (stray < least) best = first + i * step;
            least = tw_min(stray, least);
        }
    }
    return best;
}

/* Tries the rotations that suit a triangle from each of the largest children. */
static void orient(const BvhBuild *build, const NodePlan *plan, ChildBoxes *best) {
    uint32_t triangles = 0, tried[ROTATIONS_TRIED];
    for (uint32_t child = 0; child < plan->count; child++)
        triangles += child_split(build, plan, child)->count;
    if (triangles > MOST_ORIENTED_TRIANGLES) return;
    float limit = best->area * WORTHWHILE_AREA;
    for (uint32_t child = 0; child < plan->count && child < ROTATIONS_TRIED; child++) {
        const Split *split = child_split(build, plan, child);
        tried[child] =
            rotation_along(longest_edge(item_corners(build, split->first + split->count / 2)));
        bool known = tried[child] == 0;
        for (uint32_t earlier = 0; earlier < child; earlier++)
            known |= tried[earlier] == tried[child];
        if (known) continue;
        const ChildBoxes candidate = bound_children(build, plan, tried[child], limit);
        if (candidate.area >= limit) continue;
        *best = candidate;
        limit = candidate.area;
    }
}

/* Sets the origin just outside the boxes' low corner, and gives where it lies on the rotated
   axes. */
static void place_origin(const ChildBoxes *children, Node8 *node, double rotated[3]) {
    Bounds3 outer = children->all;
    bounds_widen(&outer, bounds_reach(&outer) * 4 * BOX_MARGIN);
    for (int k = 0; k < 3; k++) {
        double axis[3] = {k == 0, k == 1, k == 2};
        ROTATE(double, axis, children->rotation);
        rotated[k] = node->origin[k] =
            (float)(axis[0] * outer.low[0] + axis[1] * outer.low[1] + axis[2] * outer.low[2]);
    }
    ROTATE(double, rotated, children->rotation);
}

static void quantize(const ChildBoxes *children, uint32_t count, Node8 *node) {
    double origin[3], size = 0;
    place_origin(children, node, origin);
    for (int k = 0; k < 3; k++) size = fmax(size, children->all.high[k] - origin[k]);
    const double margin = size * BOX_MARGIN + 0x1p-100;
    for (int k = 0; k < 3; k++) {
        int exponent;
        frexp((children->all.high[k] - origin[k] + margin) / (PLANE_STEPS - 1), &exponent);
        node->step_exponents[k] = (uint8_t)(exponent + 127);
        const double per_step = ldexp(1, -exponent);
        for (uint32_t child = 0; child < count; child++) {
            const Bounds3 *box = &children->boxes[child];
            const double low = floor((box->low[k] - origin[k] - margin) * per_step),
                         high = ceil((box->high[k] - origin[k] + margin) * per_step);
            node->planes[k][child] = (uint32_t)fmax(low, 0) | (uint32_t)high << 16;
        }
    }
}

static void link_children(const NodePlan *plan, Node8 *node) {
    for (uint32_t child = plan->count; child-- > 0;) {
        const BvhLink link = plan->links[child];
        *(link > LINK_INDEX ? &node->first_item : &node->first_node) = link & LINK_INDEX;
    }
    for (uint32_t child = 0; child < plan->count && child < sizeof node->children; child++) {
        const uint32_t link = plan->links[child], items = link >> LINK_COUNT_SHIFT;
        const uint32_t offset = (link & LINK_INDEX) - (items ? node->first_item : node->first_node);
        node->children[child] = (uint8_t)(offset | items << 5);
    }
    node->first_node |= (plan->count - 1) << LINK_COUNT_SHIFT;
}

static void encode_four(ChildBoxes *children, const NodePlan *plan, Node4 *node) {
    node->count = plan->count;
    for (uint32_t child = 0; child < plan->count; child++) {
        Bounds3 *box = &children->boxes[child];
        bounds_widen(box, bounds_reach(box) * BOX_MARGIN);
        node->children[child] = plan->links[child];
        for (int k = 0; k < 3; k++) {
            node->planes[0][k][child] = box->low[k];
            node->planes[1][k][child] = box->high[k];
        }
    }
}

void bvh_encode(const BvhBuild *build, const NodePlan *plan, BvhNode *node) {
    ChildBoxes children = bound_children(build, plan, 0, INFINITY);
    memset(node, 0, sizeof *node);
    if (build->bvh->width == 4) {
        encode_four(&children, plan, &node->four);
        return;
    }
    if (build->corners && build->settings->value[TW_SETTING_ORIENTED_BOXES])
        orient(build, plan, &children);
    node->eight.rotation = (uint8_t)children.rotation;
    quantize(&children, plan->count, &node->eight);
    link_children(plan, &node->eight);
}
