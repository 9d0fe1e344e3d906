/* A cluster's way from attributes to packets. */
#include "raster/events.h"
#include "raster/geometry.h"

/* The post-transform vertices that packets share are one allocation, which they index with 16 bits.
   Clipping can make more than that holds, and the cluster is then stored in parts. */
enum {
    MOST_STORED_VEC4S = (ARENA_LARGEST - CACHE_LINE) / 16,
    SPARE_VERTICES = 17,
    PART_TRIANGLES = 64
};
_Static_assert(MOST_STORED_VEC4S <= UINT16_MAX, "corners have 16 bits");
_Static_assert((CLUSTER_VERTICES + PART_TRIANGLES * MAX_CLIPPED_CORNERS + SPARE_VERTICES) *
                       (1 + TW_MAX_VARYINGS / 4) <=
                   MOST_STORED_VEC4S,
               "a part must always fit");

/* Fills `survivors` for one view. Returns the number of triangles that were clipped. */
static uint32_t find_survivors(Worker *worker, const Draw *draw, const Cluster *cluster) {
    GeometryScratch *scratch = &worker->geometry;
    const Kernels *kernels = worker->pass->kernels;
    uint32_t clipped = 0;
    scratch->derived_count = scratch->survivors.count = 0;
    if (box_is_empty(draw->scissor)) return 0;
    if (draw->desc->view_count)
        kernels->transform(scratch, &draw->desc->views[draw->view], cluster->vertex_count);
    Outcodes codes = kernels->project(scratch, draw, cluster->vertex_count);
    if (draw->covers_boxes) {
        kernels->cull_points(scratch, cluster, draw);
        return 0;
    }
    if (draw->drawn_as != TW_TRIANGLES) {
        assemble_strokes(worker, cluster, draw);
    } else if (codes.all & (OUTSIDE_VIEW | OUTSIDE_NEAR_FAR)) {
        return 0;
    } else if (codes.any & NEEDS_CLIPPER) {
        clipped = assemble_clipped(scratch, cluster, draw);
    } else {
        kernels->assemble(scratch, cluster);
    }
    /* Some of the cluster is in view, so its other attributes will be needed after culling. */
    if (cluster->attributes && draw->attribute_count > 3)
        prefetch_range(cluster_attribute(cluster, 3),
                       (draw->attribute_count - 3) * cluster->stride * sizeof(float));
    kernels->cull(worker, draw);
    return clipped;
}

/* Adds the survivors' vertices to `used`, and tags each with how many of its corners are new. */
static void mark_used(GeometryScratch *scratch, const Draw *draw) {
    TriangleList *list = &scratch->survivors;
    uint8_t *used = scratch->used;
    const uint32_t distinct_corners = draw->covers_boxes ? 1 : 3;
    memset(used + CLUSTER_VERTICES, 0, scratch->derived_count);
    for (uint32_t i = 0, count = list->count; i < count; i++) {
        uint32_t a = list->corners[0][i], b = list->corners[1][i], c = list->corners[2][i];
        uint32_t seen = (uint32_t)used[a] + used[b] + used[c];
        used[a] = used[b] = used[c] = 1;
        list->tags[i] = tag_with_new_vertices(list->tags[i], min_uint(3 - seen, distinct_corners));
    }
    for (uint32_t i = 0; i < scratch->derived_count; i++) {
        for (int k = 0; k < 3; k++)
            used[scratch->derived[i].sources[k]] |= used[CLUSTER_VERTICES + i];
    }
}

static void derive_varyings(const GeometryScratch *scratch, const Draw *draw,
                            const DerivedVertex *derived, const float *vertices, float *record) {
    const tw_pipeline *pipeline = draw->pipeline;
    const float *sources[3];
    float screen_weights[3];
    for (int k = 0; k < 3; k++) {
        sources[k] = vertices + scratch->stored_at[derived->sources[k]] * 4U + VERTEX_VARYINGS;
        /* A corner's share on the screen is its share in space, times its w over the vertex's. */
        screen_weights[k] =
            derived->weights[k] * scratch->clip[3][derived->sources[k]] * record[VERTEX_INVERSE_W];
    }
    float *varyings = record + VERTEX_VARYINGS;
    memcpy(varyings, sources[0], (draw->vertex_vec4s - 1) * 4 * sizeof(float));
    const float *provoking =
        sources[pipeline->last_provokes ? topology_corners(draw->topology) - 1 : 0];
    for (uint32_t i = 0; i < pipeline->varying_count; i++) {
        if (pipeline->flat_varyings >> i & 1) {
            memcpy(&varyings[i], &provoking[i], sizeof(float));
            continue;
        }
        const float *weights =
            pipeline->linear_varyings >> i & 1 ? screen_weights : derived->weights;
        /* As differences, so that a varying that is constant stays exactly so. */
        for (int k = 1; k < 3; k++) varyings[i] += (sources[k][i] - sources[0][i]) * weights[k];
    }
    if (!pipeline->point_coordinates || draw->drawn_as != TW_POINTS) return;
    varyings[0] = derived->point_corner & 1 ? 1 : 0;
    varyings[1] = derived->point_corner & 2 ? 1 : 0;
}

/* Writes the post-transform vertices: those in `kept`, whose varyings are shaded, then the
   derived. */
static const float *store_vertices(Unit *unit, const Geometry *geometry, const Draw *draw,
                                   const uint8_t *kept, uint32_t vertex_count,
                                   const tw_vertex_batch *shaded) {
    Worker *worker = unit->worker;
    GeometryScratch *scratch = &worker->geometry;
    /* One spare, since a vertex that is not kept is written and then overwritten. */
    size_t records = max_uint(shaded->lanes, shaded->count + scratch->derived_count) + 1;
    float *vertices =
        pass_allocate(worker->pass, worker->thread, records * draw_vertex_bytes(draw) + CACHE_LINE);
    if (!vertices) return NULL;
    /* Vertices of the usual sizes then lie in one cache line each. */
    vertices += -(uintptr_t)vertices % CACHE_LINE / sizeof(float);
    worker->pass->kernels->store_varyings(scratch, draw, shaded->lanes, vertices);
    const uint32_t vec4s = draw->vertex_vec4s;
    size_t at = 0;
    for (uint32_t v = 0; v < vertex_count; v++) {
        scratch->stored_at[v] = (uint16_t)at;
        memcpy(vertices + at * 4, scratch->screen[v], sizeof scratch->screen[v]);
        at += kept ? kept[v] * vec4s : vec4s;
    }
    for (uint32_t i = 0, v = CLUSTER_VERTICES; i < scratch->derived_count; i++, v++) {
        if (!scratch->used[v]) continue;
        scratch->stored_at[v] = (uint16_t)at;
        memcpy(vertices + at * 4, scratch->screen[v], sizeof scratch->screen[v]);
        derive_varyings(scratch, draw, &scratch->derived[i], vertices, vertices + at * 4);
        at += vec4s;
    }
    if (geometry->keeps_packets) {
        size_t bytes = at * 4 * sizeof(float);
        worker_count_for(worker, unit->draw, TW_COUNTER_GEOMETRY_BYTES_STORED, bytes);
        ANNOUNCE(worker->pass, vertices_stored, draw, vertices, (uint32_t)at / vec4s);
        if (pipeline_amplifies(draw->pipeline))
            worker_count_for(worker, unit->draw, TW_COUNTER_AMPLIFIED_BYTES_STORED, bytes);
    }
    return vertices;
}

/* Returns the number of vertices that the packet is the first to use. */
static uint32_t fill_packet(Packet *packet, const GeometryScratch *scratch, uint32_t first) {
    const TriangleList *list = &scratch->survivors;
    const uint32_t count = packet->count, stride = packet->stride;
    uint32_t *corners = packet->words + FIELD_CORNERS * stride,
             *tags = packet->words + FIELD_TAG * stride;
    for (uint32_t i = 0; i < stride; i += 16) {
        memcpy(packet->words + FIELD_LOW * stride + i, list->low + first + i,
               16 * sizeof(uint32_t));
        memcpy(packet->words + FIELD_HIGH * stride + i, list->high + first + i,
               16 * sizeof(uint32_t));
    }
    memset(corners + stride - 16, 0, 16 * sizeof(uint32_t));
    memset(tags + stride - 16, 0, 16 * sizeof(uint32_t));
    const uint16_t *stored_at = scratch->stored_at;
    uint32_t new_vertices = 0;
    for (uint32_t i = 0, from = first; i < count; i++, from++) {
        corners[i] = stored_at[list->corners[0][from]] | (uint32_t)stored_at[list->corners[1][from]]
                                                             << 16;
        tags[i] = stored_at[list->corners[2][from]] | list->tags[from];
        new_vertices += tag_new_vertices(list->tags[from]);
    }
    return new_vertices;
}

static void emit_packets(Unit *unit, const Draw *draw, const Cluster *cluster,
                         const float *vertices,
                         void (*emit)(Unit *unit, Packet *packet, PacketSummary summary)) {
    Worker *worker = unit->worker;
    const TriangleList *list = &worker->geometry.survivors;
    for (uint32_t first = 0; first < list->count; first += PACKET_LANES) {
        uint32_t count = min_uint(list->count - first, PACKET_LANES), stride = padded_lanes(count);
        Packet *packet = pass_allocate(worker->pass, worker->thread,
                                       sizeof *packet + FIELD_COUNT * stride * sizeof(uint32_t));
        if (!packet) return;
        *packet = (Packet){.draw = draw,
                           .vertices = vertices,
                           .sequence = unit->sequence++,
                           .first_triangle = cluster->first_triangle,
                           .instance = unit->instance,
                           .count = (uint16_t)count,
                           .stride = (uint16_t)stride};
        uint32_t new_vertices = fill_packet(packet, &worker->geometry, first);
        packet->extent = worker->pass->kernels->extent_of_lanes(packet, low_bits(count));
        emit(unit, packet,
             (PacketSummary){packet, draw, packet->extent, worker->pass->arena.round,
                             (uint8_t)count, (uint8_t)new_vertices, first == 0});
    }
}

/* The pieces of a clipped triangle count as one. */
static uint32_t count_visible(const GeometryScratch *scratch) {
    const TriangleList *list = &scratch->survivors;
    uint32_t count = list->count;
    for (uint32_t i = 1; scratch->derived_count && i < list->count; i++) {
        count -= tag_source(list->tags[i]) == tag_source(list->tags[i - 1]);
    }
    return count;
}

static void shade_varyings(Unit *unit, tw_vertex_batch *batch, const uint8_t *kept) {
    unit_prepare_varyings(unit, batch, kept != NULL);
    if (!unit->draw->pipeline->shader.varyings) return;
    batch->out = unit->worker->geometry.varyings;
    run_vertex_shader(unit->worker->pass, unit->draw, unit->draw->pipeline->shader.varyings, batch);
    ANNOUNCE(unit->worker->pass, varyings_shaded, unit->draw, kept);
    worker_count_for(unit->worker, unit->draw, TW_COUNTER_VARYINGS_SHADED, batch->count);
}

static void find_survivors_again(Worker *worker, const Draw *draw, const Cluster *cluster) {
    find_survivors(worker, draw, cluster);
    memset(worker->geometry.used, 0, CLUSTER_VERTICES);
    mark_used(&worker->geometry, draw);
}

/* A cluster's vertices once their varyings are known, and where its packets go. */
typedef struct Shaded {
    const Geometry *geometry;
    const tw_vertex_batch *batch;
    const uint8_t *kept; /* those that are in the batch, or NULL for all */
    void (*emit)(Unit *unit, Packet *packet, PacketSummary summary);
} Shaded;

static void emit_survivors(Unit *unit, const Draw *draw, const Cluster *cluster,
                           const Shaded *shaded) {
    if (!unit->worker->geometry.survivors.count) return;
    const float *vertices = store_vertices(unit, shaded->geometry, draw, shaded->kept,
                                           cluster->vertex_count, shaded->batch);
    if (vertices) emit_packets(unit, draw, cluster, vertices, shaded->emit);
}

void unit_make_packets(Unit *unit, const Cluster *cluster, const Geometry *geometry,
                       void (*emit)(Unit *unit, Packet *packet, PacketSummary summary)) {
    Worker *worker = unit->worker;
    GeometryScratch *scratch = &worker->geometry;
    const tw_draw *desc = unit->draw->desc;
    const uint32_t views = max_uint(desc->view_count, 1);

    tw_vertex_batch batch;
    unit_vertex_batch(unit, cluster, &batch);
    batch.out = desc->view_count ? scratch->position : scratch->clip;
    run_vertex_shader(worker->pass, unit->draw, desc->pipeline->shader.position, &batch);
    worker_count_for(worker, unit->draw, TW_COUNTER_TRIANGLES_IN + unit->draw->topology,
                     cluster->triangle_count);
    worker_count_for(worker, unit->draw, TW_COUNTER_POSITIONS_SHADED, batch.count);
    if (!geometry->culls_before_varyings) shade_varyings(unit, &batch, NULL);

    /* Varyings are shaded once, for the vertices that any view needs. */
    uint32_t survivors = 0;
    memset(scratch->used, 0, CLUSTER_VERTICES);
    for (uint32_t view = 0; view < views; view++) {
        worker_count_for(worker, unit->draw, TW_COUNTER_TRIANGLES_CLIPPED,
                         find_survivors(worker, unit->draw + view, cluster));
        mark_used(scratch, unit->draw);
        survivors += scratch->survivors.count;
    }
    if (!survivors) return;
    uint8_t kept[CLUSTER_VERTICES];
    memcpy(kept, scratch->used, sizeof kept);
    if (geometry->culls_before_varyings) shade_varyings(unit, &batch, kept);

    const Shaded shaded = {geometry, &batch, geometry->culls_before_varyings ? kept : NULL, emit};
    for (const Draw *draw = unit->draw; draw < unit->draw + views; draw++) {
        if (views > 1) find_survivors_again(worker, draw, cluster); /* the scratch holds one view */
        if (unit->draw->topology == TW_TRIANGLES)
            worker_count_for(worker, unit->draw, TW_COUNTER_TRIANGLES_VISIBLE,
                             count_visible(scratch));
        if ((CLUSTER_VERTICES + scratch->derived_count + SPARE_VERTICES) * draw->vertex_vec4s <=
            MOST_STORED_VEC4S) {
            emit_survivors(unit, draw, cluster, &shaded);
            continue;
        }
        for (uint32_t first = 0; first < cluster->triangle_count; first += PART_TRIANGLES) {
            Cluster part = *cluster;
            part.triangles += first;
            part.first_triangle += first;
            part.triangle_count = min_uint(cluster->triangle_count - first, PART_TRIANGLES);
            find_survivors_again(worker, draw, &part);
            emit_survivors(unit, draw, &part, &shaded);
        }
    }
}
