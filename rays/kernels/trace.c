/* Traversal. A vector of rays shares one stack, whose entries say which of the rays reached them.
   Where many did, a vector tests them against one box at a time; where few did, it tests one ray
   against all of the node's boxes.

   Children are visited in the order they are stored, and a ray takes part only where its own tests
   lead. So each ray makes exactly the tests that it would make alone, and neither its result nor
   its counts depend on its neighbors or on the vector's width. */
#include "rays/kernels/opacity.h"
#include "rays/kernels/packing.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses): `bit` is a name being declared
#define EACH_SET_BIT(bit, bits) \
    for (uint32_t bit##_rest = (bits), bit; \
         bit##_rest && ((bit) = (uint32_t)__builtin_ctz(bit##_rest), true); \
         bit##_rest &= bit##_rest - 1)

enum { FEW_RAYS = LANES > 4 ? 3 : 2 };

/* Of each lane's ray. */
typedef struct RayTally {
    vu nodes, boxes, nodes_past_four, triangles, triangle_pairs, instances;
} RayTally;

typedef struct Tracer {
    vf reach, visibility;
    RayTally tally;
    uint32_t going;         /* a bit for each ray that nothing has stopped */
    tw_ray_hit *nearest;    /* the batch's, if they are wanted */
    const uint32_t *places; /* each ray's lane in the batch */
    TexelCache texels;
} Tracer;

/* A node on the stack. */
typedef struct NodeVisit {
    const BvhNode *node;
    uint32_t waiting;                /* a bit for each child that rays met and have yet to enter */
    uint32_t meeting[BVH_MAX_WIDTH]; /* those rays */
} NodeVisit;

/* Rays that enter a node or a leaf. */
typedef struct Entry {
    BvhLink link;
    uint32_t rays;
} Entry;

WIDE void tally(vu *counts, uint32_t rays, uint32_t amount) {
    *counts += vu_select(mask_from_bits(rays), vu_splat(amount), vu_splat(0));
}

WIDE WideBoxes load_boxes(const BvhNode *node, bool eight, uint32_t first) {
    WideBoxes boxes;
    EACH_AXIS (k) {
        if (eight) {
            const vi planes = vi_load((const uint8_t *)node + offsetof(Node8, planes) +
                                      sizeof(uint32_t) * ((size_t)k * 8 + first));
            boxes.planes[0][k] = vf_from_int(planes & 0xFFFF);
            boxes.planes[1][k] = vf_from_int(planes >> 16);
        } else {
            const float *low[FOURS];
            for (int q = 0; q < FOURS; q++) low[q] = (const float *)node + k * 4;
            boxes.planes[0][k] = vf_load_fours(low, 0);
            boxes.planes[1][k] = vf_load_fours(low, 12);
        }
    }
    return boxes;
}

WIDE BvhLink child_link(const BvhNode *node, bool eight, uint32_t child) {
    if (!eight) return node->four.children[child];
    const uint32_t code = node->eight.children[child], items = code >> 5;
    return ((items ? node->eight.first_item : node->eight.first_node & LINK_INDEX) + (code & 31)) |
           items << LINK_COUNT_SHIFT;
}

/* A bit for each child that one ray meets. */
WIDE uint32_t children_met(const Tracer *tracer, const WideRays *rays, uint32_t lane,
                           const BvhNode *node, bool eight, uint32_t count) {
    const Slabs slabs = slabs_for(rays, (int)lane, eight ? &node->eight : NULL);
    uint32_t met = 0;
    for (uint32_t first = 0; first < (eight ? 8U : 4U); first += LANES) {
        const WideBoxes boxes = sort_planes(load_boxes(node, eight, first), slabs.backward);
        met |= test_boxes(&slabs, boxes, ray_value(&tracer->reach, (int)lane)) << first;
    }
    return met & ((1U << count) - 1);
}

/* Tests the rays against one child after another. If they all run the same way, as the sun's do,
   the planes are sorted once for all of them. */
WIDE void test_many(const Tracer *tracer, const Slabs *slabs, bool alike, uint32_t present,
                    bool eight, uint32_t count, NodeVisit *visit) {
    float planes[2][3][16];
    vmask backward[3];
    EACH_AXIS (k)
        backward[k] =
            vi_less(vi_splat(0), vi_splat((int32_t)(mask_bits(slabs->backward[k]) & present)));
    for (uint32_t first = 0; first < (eight ? 8U : 4U); first += LANES) {
        WideBoxes boxes = load_boxes(visit->node, eight, first);
        if (alike) boxes = sort_planes(boxes, backward);
        EACH_AXIS (k) {
            vf_store(planes[0][k] + first, boxes.planes[0][k]);
            vf_store(planes[1][k] + first, boxes.planes[1][k]);
        }
    }
    const vf reach = tracer->reach;
    uint32_t waiting = 0;
#pragma GCC unroll 1
    for (uint32_t child = count; child-- > 0;) {
        WideBoxes box;
        EACH_AXIS (k) {
            box.planes[0][k] = vf_splat(planes[0][k][child]);
            box.planes[1][k] = vf_splat(planes[1][k][child]);
        }
        if (!alike) box = sort_planes(box, slabs->backward);
        visit->meeting[child] = test_boxes(slabs, box, reach) & present;
        waiting = 2 * waiting + (visit->meeting[child] != 0);
    }
    visit->waiting = waiting;
}

/* Finds which of the rays meet each of the node's children. */
WIDE void visit_node(Tracer *tracer, const WideRays *rays, uint32_t present, const BvhNode *node,
                     bool eight, NodeVisit *visit) {
    const uint32_t count =
        eight ? (node->eight.first_node >> LINK_COUNT_SHIFT) + 1 : node->four.count;
    tally(&tracer->tally.nodes, present, 1);
    tally(&tracer->tally.boxes, present, count);
    tally(&tracer->tally.nodes_past_four, present, count > 4);
    visit->node = node;
    if (count_bits(present) > FEW_RAYS) {
        const Slabs slabs = slabs_for(rays, OWN_LANES, eight ? &node->eight : NULL);
        bool alike = true;
        EACH_AXIS (k) {
            const uint32_t backward = mask_bits(slabs.backward[k]) & present;
            alike &= (backward == 0) | (backward == present);
        }
        if (alike) {
            test_many(tracer, &slabs, true, present, eight, count, visit);
        } else {
            test_many(tracer, &slabs, false, present, eight, count, visit);
        }
        return;
    }
    uint32_t meeting[BVH_MAX_WIDTH] = {0}, met = 0;
    EACH_SET_BIT (lane, present) {
        const uint32_t own = children_met(tracer, rays, lane, node, eight, count);
        TW_EACH_OF (child, BVH_MAX_WIDTH) meeting[child] |= (own >> (uint32_t)child & 1) << lane;
        met |= own;
    }
    memcpy(visit->meeting, meeting, sizeof meeting);
    visit->waiting = met;
}

/* Among hits at one distance the lowest instance and triangle win, whatever the hierarchy. */
static bool is_nearer(const tw_ray_hit *hit, const tw_ray_hit *than) {
    if (hit->distance != than->distance) return hit->distance < than->distance;
    if (hit->instance != than->instance) return hit->instance < than->instance;
    return hit->triangle < than->triangle;
}

/* Element `index` of the hits is the ray in `lane` meeting the triangle with this tag. */
static void take_hit(Tracer *tracer, const RayInstance *instance, uint32_t lane, uint32_t tag,
                     const WideHits *hits, uint32_t index) {
    const tw_ray_hit hit = {hits->distance[index], instance->number, tag & (TAG_SEE_THROUGH - 1),
                            hits->second[index], hits->third[index]};
    const float opacity =
        tag & TAG_SEE_THROUGH
            ? ray_opacity(instance->mesh, hit.triangle, hit.second, hit.third, &tracer->texels)
            : 1;
    if (!tracer->nearest) {
        tracer->visibility[lane] *= 1 - opacity;
        if (tracer->visibility[lane] == 0) tracer->going &= ~(1U << lane);
    } else if (opacity > 0 && is_nearer(&hit, &tracer->nearest[tracer->places[lane]])) {
        tracer->nearest[tracer->places[lane]] = hit;
        tracer->reach[lane] = hit.distance;
        tracer->visibility[lane] = 0;
    }
}

WIDE uint32_t tag_of(const float *rows, uint32_t count, uint32_t triangle) {
    uint32_t tag;
    memcpy(&tag, rows + TAG_ROW * count + triangle, sizeof tag);
    return tag;
}

WIDE void visit_leaf(Tracer *tracer, const WideRays *rays, Entry leaf,
                     const RayInstance *instance) {
    const uint32_t count = leaf.link >> LINK_COUNT_SHIFT;
    const float *rows = (const float *)instance->mesh->leaves.data +
                        (size_t)(leaf.link & LINK_INDEX) * TRIANGLE_WORDS;
    tally(&tracer->tally.triangles, leaf.rays, count);
    tally(&tracer->tally.triangle_pairs, leaf.rays, (count + 1) / 2);
    vf corners[3][3];
    WideHits hits;
    if (count_bits(leaf.rays) < count) {
        const uint32_t all = (1U << count) - 1;
        EACH_SET_BIT (lane, leaf.rays) {
            /* The lanes past the leaf are cleared, as tags would be slow denormal floats. */
            EACH_AXIS (c)
                EACH_AXIS (k)
                    corners[c][k] =
                        vf_select(mask_from_bits(all),
                                  vf_load(rows + (uint32_t)(c * 3 + k) * count), vf_splat(0));
            const vf reach = ray_value(&tracer->reach, (int)lane);
            EACH_SET_BIT (t, test_triangles(rays, (int)lane, corners, reach, all, &hits))
                take_hit(tracer, instance, lane, tag_of(rows, count, t), &hits, t);
        }
        return;
    }
#pragma GCC unroll 1
    for (uint32_t t = 0; t < count; t++) {
        EACH_AXIS (c)
            EACH_AXIS (k) corners[c][k] = vf_splat(rows[(uint32_t)(c * 3 + k) * count + t]);
        const uint32_t met = test_triangles(rays, OWN_LANES, corners, tracer->reach,
                                            leaf.rays & tracer->going, &hits);
        if (!met) continue;
        const uint32_t tag = tag_of(rows, count, t);
        if (tag & TAG_SEE_THROUGH || tracer->nearest) {
            EACH_SET_BIT (lane, met) take_hit(tracer, instance, lane, tag, &hits, lane);
        } else {
            tracer->going &= ~met;
        }
    }
}

/* Visits nodes, starting with `next` unless it has no rays, until a leaf comes, and returns it.
   That has no rays if the walk is over. `*end` is past the top of the stack. */
WIDE Entry next_leaf(Tracer *tracer, const WideRays *rays, const Bvh *bvh, Entry next,
                     const NodeVisit *stack, NodeVisit **end) {
    const bool eight = bvh->width == 8;
    for (;;) {
        if (next.rays) {
            if (next.link > LINK_INDEX) return next;
            const BvhNode *node = (const BvhNode *)bvh->nodes.data + next.link;
            if (eight) {
                visit_node(tracer, rays, next.rays, node, true, *end);
            } else {
                visit_node(tracer, rays, next.rays, node, false, *end);
            }
            if ((*end)->waiting) ++*end;
        }
        if (*end == stack) return (Entry){0, 0};
        NodeVisit *top = *end - 1;
        const uint32_t child = (uint32_t)__builtin_ctz(top->waiting);
        next = (Entry){child_link(top->node, eight, child), top->meeting[child] & tracer->going};
        top->waiting &= top->waiting - 1;
        if (!top->waiting) --*end;
    }
}

static void walk_instance(Tracer *tracer, const WideRays *outer, uint32_t present,
                          const RayInstance *instance) {
    WideRays rays;
    EACH_AXIS (k) {
        const float *row = instance->to_mesh[k];
        const vf factors[3] = {vf_splat(row[0]), vf_splat(row[1]), vf_splat(row[2])};
        rays.origin[k] = wide_dot(factors, outer->origin) + row[3];
        rays.direction[k] = wide_dot(factors, outer->direction);
    }
    invert_direction(rays.direction, rays.inverse);
    find_shear(&rays);
    tally(&tracer->tally.instances, present, 1);
    NodeVisit stack[BVH_MAX_DEPTH + 1], *end = stack;
    for (Entry next = {0, present}; present & tracer->going; next.rays = 0) {
        next = next_leaf(tracer, &rays, &instance->mesh->bvh, next, stack, &end);
        if (!next.rays) break;
        visit_leaf(tracer, &rays, next, instance);
    }
}

static void walk(Tracer *tracer, WideRays *rays, const tw_accelerator *accelerator) {
    invert_direction(rays->direction, rays->inverse);
    const RayInstance *instances = accelerator->instances.data;
    NodeVisit stack[BVH_MAX_DEPTH + 1], *end = stack;
    for (Entry next = {0, tracer->going}; tracer->going; next.rays = 0) {
        next = next_leaf(tracer, rays, &accelerator->bvh, next, stack, &end);
        if (!next.rays) break;
        walk_instance(tracer, rays, next.rays, &instances[next.link & LINK_INDEX]);
    }
}

/* The counters from TW_COUNTER_RAYS on. */
enum { RAY_COUNTERS = TW_COUNTER_RAY_CLOCKS_RDNA3 - TW_COUNTER_RAYS + 1 };

/* What each of a batch's rays has cost, in the order that they were traced. */
typedef struct RayCosts {
    uint32_t counts[RAY_COUNTERS][TW_BATCH_LANES];
    uint32_t lanes[TW_BATCH_LANES];
    uint32_t count;
} RayCosts;

/* A unit takes whole clocks over a node or a leaf, and one to enter an instance. */
WIDE void store_counts(const RayTally *sums, RayCosts *costs, uint32_t first) {
    const vu steps = sums->nodes + sums->instances;
    const vu values[RAY_COUNTERS] = {
        vu_splat(1),
        sums->nodes,
        sums->boxes,
        sums->triangles,
        sums->nodes * (uint32_t)sizeof(BvhNode) + sums->triangles * (TRIANGLE_WORDS * 4) +
            sums->instances * INSTANCE_BYTES,
        steps + sums->triangle_pairs,
        steps + sums->nodes_past_four + sums->triangles,
    };
    for (int c = 0; c < RAY_COUNTERS; c++) vu_store(costs->counts[c] + first, values[c]);
}

static void trace_lanes(const tw_accelerator *accelerator, const tw_rays *query, uint32_t count,
                        const uint32_t *live, RayCosts *costs) {
    PackedRays packed;
    pack_rays(query, count, live, &packed);
    if (!accelerator) packed.count = 0;
    costs->count = packed.count;
    uint32_t sorted[TW_BATCH_LANES];
    const uint32_t *order = sort_by_direction(&packed, sorted) ? sorted : NULL;
    Tracer tracer;
    tracer.texels.image.texture = NULL;
    tracer.texels.block = NULL;
    tracer.nearest = query->nearest;
    for (uint32_t first = 0; first < packed.count; first += LANES) {
        WideRays rays;
        EACH_AXIS (k) {
            rays.origin[k] = (vf)load_in_order(packed.origin[k], order, first);
            rays.direction[k] = (vf)load_in_order(packed.direction[k], order, first);
        }
        tracer.reach = (vf)load_in_order(packed.reach, order, first);
        vu_store(costs->lanes + first, load_in_order(packed.lanes, order, first));
        tracer.visibility = vf_splat(1);
        tracer.tally = (RayTally){0};
        tracer.going = lanes_below(first, packed.count);
        tracer.places = costs->lanes + first;
        if (accelerator->bvh.node_count) walk(&tracer, &rays, accelerator);
        const vf passed = vf_select(mask_from_bits(tracer.going), tracer.visibility, vf_splat(0));
        for (uint32_t i = 0; query->visibility && i < min_uint(LANES, packed.count - first); i++)
            query->visibility[tracer.places[i]] = passed[i];
        store_counts(&tracer.tally, costs, first);
    }
}

/* `draw` may be NULL. */
static void add_counts(const RayCosts *costs, uint64_t *counters, const Draw *draw) {
    for (int c = 0; c < RAY_COUNTERS; c++) {
        uint64_t sum = 0;
        for (uint32_t i = 0; i < costs->count; i++) sum += costs->counts[c][i];
        counters[TW_COUNTER_RAYS + c] += sum;
        if (draw) draw_count_own(draw, (tw_counter)(TW_COUNTER_RAYS + c), sum);
    }
}

void KERNEL(trace_alone)(const tw_accelerator *accelerator, const tw_rays *rays, uint32_t count,
                         tw_counters *counters) {
    RayCosts costs;
    trace_lanes(accelerator, rays, count, NULL, &costs);
    if (counters) add_counts(&costs, counters->value, NULL);
}

void KERNEL(trace)(const tw_fragment_batch *batch, const tw_rays *rays) {
    const Worker *worker = batch->internal;
    const ShadingScratch *scratch = &worker->shading;
    RayCosts costs;
    trace_lanes(scratch->draw->desc->accelerator, rays, batch->lanes, batch->live, &costs);
    add_counts(&costs, worker->counters, scratch->draw);
    for (uint32_t i = 0; worker->tiles && i < costs.count; i++) {
        uint32_t *tile =
            worker_tile(worker, quad_source(scratch, costs.lanes[i] / 4)->fragments->position);
        for (int c = 0; c < RAY_COUNTERS; c++) tile[TW_COUNTER_RAYS + c] += costs.counts[c][i];
    }
}
