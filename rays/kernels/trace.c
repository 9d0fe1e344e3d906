/* Traversal. A vector of rays shares one stack, whose entries say which of the rays reached them.
   Where many did, a vector tests them against one box at a time; where few did, it tests one ray
   against all of the node's boxes.

   Children are visited in the order they are stored, and a ray takes part only where its own tests
   lead. So each ray makes exactly the tests that it would make alone, and neither its result nor
   its counts depend on its neighbors or on the vector's width. */
#include <float.h>

#include "rays/kernels/intersect.h"
#include "rays/opacity.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses): `bit` is a name being declared
#define EACH_SET_BIT(bit, bits) \
    for (uint32_t bit##_rest = (bits), bit; \
         bit##_rest && ((bit) = (uint32_t)__builtin_ctz(bit##_rest), true); \
         bit##_rest &= bit##_rest - 1)

enum { FEW_RAYS = LANES > 4 ? 3 : 2, STACK_ENTRIES = BVH_MAX_DEPTH * (BVH_MAX_WIDTH - 1) + 1 };

/* Of each lane's ray. */
typedef struct Tally {
    vu nodes, boxes, nodes_past_four, triangles, triangle_pairs, instances;
} Tally;

typedef struct Tracer {
    vf reach, visibility;
    Tally tally;
    uint32_t going;      /* a bit for each ray that nothing has stopped */
    tw_ray_hit *nearest; /* by lane, if they are wanted */
    DecodedBlock block;
} Tracer;

typedef struct Visit {
    BvhLink link;
    uint32_t rays;
} Visit;

WIDE void tally(vu *counts, uint32_t rays, uint32_t amount) {
    *counts += vu_select(mask_from_bits(rays), vu_splat(amount), vu_splat(0));
}

WIDE WideBoxes load_boxes(const BvhNode *node, bool eight, uint32_t first) {
    WideBoxes boxes;
    EACH_AXIS (k) {
        if (eight) {
            const vi planes = vi_load((const uint8_t *)node + offsetof(Node8, planes) +
                                      sizeof(uint32_t) * ((size_t)k * 8 + first));
            boxes.low[k] = vf_from_int(planes & 0xFFFF);
            boxes.high[k] = vf_from_int(planes >> 16);
        } else {
            const float *low[QUADS];
            for (int q = 0; q < QUADS; q++) low[q] = (const float *)node + k * 4;
            boxes.low[k] = vf_load_quads(low, 0);
            boxes.high[k] = vf_load_quads(low, 12);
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
        const WideBoxes boxes = load_boxes(node, eight, first);
        met |= test_boxes(&slabs, &boxes, ray_value(&tracer->reach, (int)lane)) << first;
    }
    return met & ((1U << count) - 1);
}

/* Pushes the children that any of the rays meet, the first on top. Returns the stack's new end. */
WIDE Visit *visit_node(Tracer *tracer, const WideRays *rays, uint32_t present, const BvhNode *node,
                       bool eight, Visit *end) {
    const uint32_t count =
        eight ? (node->eight.first_node >> LINK_COUNT_SHIFT) + 1 : node->four.count;
    tally(&tracer->tally.nodes, present, 1);
    tally(&tracer->tally.boxes, present, count);
    tally(&tracer->tally.nodes_past_four, present, count > 4);
    uint32_t meeting[BVH_MAX_WIDTH] = {0}, met = 0;
    if (count_bits(present) <= FEW_RAYS) {
        EACH_SET_BIT (lane, present) {
            const uint32_t own = children_met(tracer, rays, lane, node, eight, count);
            TW_EACH_OF (child, BVH_MAX_WIDTH)
                meeting[child] |= (own >> (uint32_t)child & 1) << lane;
            met |= own;
        }
    } else {
        const Slabs slabs = slabs_for(rays, OWN_LANES, eight ? &node->eight : NULL);
        float low[3][16], high[3][16];
        for (uint32_t first = 0; first < (eight ? 8U : 4U); first += LANES) {
            const WideBoxes boxes = load_boxes(node, eight, first);
            EACH_AXIS (k) {
                vf_store(low[k] + first, boxes.low[k]);
                vf_store(high[k] + first, boxes.high[k]);
            }
        }
#pragma GCC unroll 1
        for (uint32_t child = 0; child < count; child++) {
            WideBoxes box;
            EACH_AXIS (k) {
                box.low[k] = vf_splat(low[k][child]);
                box.high[k] = vf_splat(high[k][child]);
            }
            meeting[child] = test_boxes(&slabs, &box, tracer->reach) & present;
            met |= (uint32_t)(meeting[child] != 0) << child;
        }
    }
    while (met) {
        const uint32_t child = floor_log2(met);
        *end++ = (Visit){child_link(node, eight, child), meeting[child]};
        met ^= 1U << child;
    }
    return end;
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
    const float opacity = tag & TAG_SEE_THROUGH ? ray_opacity(instance->mesh, hit.triangle,
                                                              hit.second, hit.third, &tracer->block)
                                                : 1;
    if (!tracer->nearest) {
        tracer->visibility[lane] *= 1 - opacity;
        if (tracer->visibility[lane] == 0) tracer->going &= ~(1U << lane);
    } else if (opacity > 0 && is_nearer(&hit, &tracer->nearest[lane])) {
        tracer->nearest[lane] = hit;
        tracer->reach[lane] = hit.distance;
        tracer->visibility[lane] = 0;
    }
}

WIDE uint32_t tag_of(const float *rows, uint32_t count, uint32_t triangle) {
    uint32_t tag;
    memcpy(&tag, rows + TAG_ROW * count + triangle, sizeof tag);
    return tag;
}

WIDE void visit_leaf(Tracer *tracer, const WideRays *rays, Visit visit,
                     const RayInstance *instance) {
    const uint32_t count = visit.link >> LINK_COUNT_SHIFT;
    const float *rows = (const float *)instance->mesh->leaves.data +
                        (size_t)(visit.link & LINK_INDEX) * TRIANGLE_WORDS;
    tally(&tracer->tally.triangles, visit.rays, count);
    tally(&tracer->tally.triangle_pairs, visit.rays, (count + 1) / 2);
    vf corners[3][3];
    WideHits hits;
    if (count_bits(visit.rays) < count) {
        const uint32_t all = (1U << count) - 1;
        EACH_SET_BIT (lane, visit.rays) {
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
                                            visit.rays & tracer->going, &hits);
        if (!met) continue;
        const uint32_t tag = tag_of(rows, count, t);
        if (tag & TAG_SEE_THROUGH || tracer->nearest) {
            EACH_SET_BIT (lane, met) take_hit(tracer, instance, lane, tag, &hits, lane);
        } else {
            tracer->going &= ~met;
        }
    }
}

/* Visits nodes until a leaf is next, and returns it. It has no rays if the walk is over. */
WIDE Visit next_leaf(Tracer *tracer, const WideRays *rays, const Bvh *bvh, const Visit *stack,
                     Visit **end) {
    while (*end != stack) {
        Visit visit = *--*end;
        visit.rays &= tracer->going;
        if (!visit.rays) continue;
        if (visit.link > LINK_INDEX) return visit;
        const BvhNode *node = (const BvhNode *)bvh->nodes.data + visit.link;
        *end = bvh->width == 8 ? visit_node(tracer, rays, visit.rays, node, true, *end)
                               : visit_node(tracer, rays, visit.rays, node, false, *end);
    }
    return (Visit){0, 0};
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
    Visit stack[STACK_ENTRIES], *end = stack + 1, leaf;
    stack[0] = (Visit){0, present};
    while (present & tracer->going &&
           (leaf = next_leaf(tracer, &rays, &instance->mesh->bvh, stack, &end)).rays)
        visit_leaf(tracer, &rays, leaf, instance);
}

static void walk(Tracer *tracer, WideRays *rays, const tw_accelerator *accelerator) {
    invert_direction(rays->direction, rays->inverse);
    const RayInstance *instances = accelerator->instances.data;
    Visit stack[STACK_ENTRIES], *end = stack + 1, leaf;
    stack[0] = (Visit){0, tracer->going};
    while ((leaf = next_leaf(tracer, rays, &accelerator->bvh, stack, &end)).rays)
        walk_instance(tracer, rays, leaf.rays, &instances[leaf.link & LINK_INDEX]);
}

/* The counters from TW_COUNTER_RAYS on, for each lane. */
enum { RAY_COUNTERS = TW_COUNTER_RAY_CLOCKS_RDNA3 - TW_COUNTER_RAYS + 1 };
typedef uint32_t RayCounts[RAY_COUNTERS][TW_BATCH_LANES];

/* A unit takes whole clocks over a node or a leaf, and one to enter an instance. */
WIDE void store_counts(const Tally *sums, uint32_t traced, RayCounts counts, uint32_t first) {
    const vu steps = sums->nodes + sums->instances;
    const vu values[RAY_COUNTERS] = {
        vu_select(mask_from_bits(traced), vu_splat(1), vu_splat(0)),
        sums->nodes,
        sums->boxes,
        sums->triangles,
        sums->nodes * (uint32_t)sizeof(BvhNode) + sums->triangles * (TRIANGLE_WORDS * 4) +
            sums->instances * INSTANCE_BYTES,
        steps + sums->triangle_pairs,
        steps + sums->nodes_past_four + sums->triangles,
    };
    for (int c = 0; c < RAY_COUNTERS; c++) vu_store(counts[c] + first, values[c]);
}

/* `live` has four bits for each quad, or is NULL. */
static void trace_lanes(const tw_accelerator *accelerator, const tw_rays *query, uint32_t count,
                        const uint32_t *live, RayCounts counts) {
    Tracer tracer;
    tracer.block.source = NULL;
    for (uint32_t i = 0; query->nearest && i < count; i++)
        query->nearest[i] = (tw_ray_hit){FLT_MAX, TW_NO_HIT, TW_NO_HIT, 0, 0};
    for (uint32_t first = 0; first < count; first += LANES) {
        WideRays rays;
        uint32_t traced = accelerator ? lanes_below(first, count) : 0;
        for (uint32_t q = 0; live && q < QUADS; q++)
            traced &= ~((~live[first / 4 + q] & 15) << 4 * q);
        EACH_AXIS (k) {
            rays.origin[k] = vf_load(query->origin[k] + first);
            rays.direction[k] = vf_load(query->direction[k] + first);
        }
        const vf reach = vf_load(query->reach + first), length = wide_length(rays.direction);
        traced &= mask_bits(vf_less(vf_splat(0), reach) & vf_less(vf_splat(0), length) &
                            vf_less(length + wide_length(rays.origin), vf_splat(FLT_MAX)));
        tracer.reach = vf_min(reach, vf_splat(FLT_MAX));
        tracer.visibility = vf_splat(1);
        tracer.tally = (Tally){0};
        tracer.going = traced;
        tracer.nearest = query->nearest ? query->nearest + first : NULL;
        if (traced && accelerator->bvh.node_count) walk(&tracer, &rays, accelerator);
        if (query->visibility)
            vf_store(query->visibility + first, vf_select(mask_from_bits(traced & ~tracer.going),
                                                          vf_splat(0), tracer.visibility));
        store_counts(&tracer.tally, traced, counts, first);
    }
}

static void add_counts(RayCounts counts, uint32_t count, uint64_t *counters) {
    for (int c = 0; c < RAY_COUNTERS; c++) {
        uint64_t sum = 0;
        for (uint32_t i = 0; i < count; i++) sum += counts[c][i];
        counters[TW_COUNTER_RAYS + c] += sum;
    }
}

void KERNEL(trace_alone)(const tw_accelerator *accelerator, const tw_rays *rays, uint32_t count,
                         tw_counters *counters) {
    RayCounts counts;
    trace_lanes(accelerator, rays, count, NULL, counts);
    if (counters) add_counts(counts, count, counters->value);
}

void KERNEL(trace)(const tw_fragment_batch *batch, const tw_rays *rays) {
    const Worker *worker = batch->internal;
    const ShadingScratch *scratch = &worker->shading;
    RayCounts counts;
    trace_lanes(scratch->draw->desc->accelerator, rays, batch->lanes, batch->live, counts);
    add_counts(counts, batch->count, worker->counters);
    for (uint32_t i = 0; worker->tiles && i < batch->count; i++) {
        uint32_t *tile = worker_tile(worker, quad_source(scratch, i / 4)->fragments->position);
        for (int c = 0; c < RAY_COUNTERS; c++) tile[TW_COUNTER_RAYS + c] += counts[c][i];
    }
}
