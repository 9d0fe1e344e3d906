#include "raster/geometry.h"
#include "raster/events.h"

enum { UNITS_PER_JOB = 4, SUMMARIES_PER_CHUNK = 15 };

typedef struct SummaryChunk {
    struct SummaryChunk *next;
    uint32_t count;
    PacketSummary summaries[SUMMARIES_PER_CHUNK];
} SummaryChunk;

typedef struct JobOutput {
    _Alignas(CACHE_LINE) const Geometry *geometry;
    SummaryChunk *first, *last;
    uint32_t count;
} JobOutput;

typedef struct GeometryRound {
    const Geometry *geometry;
    uint32_t end_unit;
    JobOutput *outputs;
} GeometryRound;

/* The first draw for which `precedes` is false; the extra one at the end stops the search. */
static const Draw *find_draw(const Pass *pass, bool (*precedes)(const Draw *, uint32_t),
                             uint32_t key) {
    uint32_t low = 0, high = pass->draw_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (precedes(&pass->draws[middle], key)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &pass->draws[low];
}

static bool precedes_step(const Draw *draw, uint32_t step) {
    return draw->step < step;
}

static bool precedes_unit(const Draw *draw, uint32_t unit) {
    return draw[1].first_unit <= unit;
}

void geometry_select_steps(Geometry *geometry, uint32_t first, uint32_t end) {
    geometry->next_unit = find_draw(geometry->pass, precedes_step, first)->first_unit;
    geometry->end_unit = find_draw(geometry->pass, precedes_step, end)->first_unit;
}

/* A cluster's triangles lie just before its attributes, of which positions are usually the first.
 */
static void prefetch_positions(const tw_mesh *mesh, const Cluster *cluster) {
    prefetch_range(cluster->triangles, cluster_words(cluster->vertex_count, cluster->triangle_count,
                                                     min_uint(mesh->attribute_count, 3)) *
                                           sizeof(uint32_t));
}

void unit_run(Unit *unit, uint32_t number) {
    const Draw *draw = unit->draw = find_draw(unit->worker->pass, precedes_unit, number);
    const tw_mesh *mesh = draw->desc->mesh;
    unit->sequence = (uint64_t)number << 26; /* leaves six bits above for the observer's lane */
    if (!mesh) {
        unit_cut_from_buffers(unit, number - draw->first_unit);
        return;
    }
    uint32_t slice = (number - draw->first_unit) % draw->slices;
    uint32_t which = (number - draw->first_unit) / draw->slices;
    const Cluster *cluster = &mesh->clusters[which % mesh->cluster_count];
    unit->instance = which / mesh->cluster_count;
    if (pipeline_amplifies(draw->pipeline)) {
        uint32_t first = slice * draw->slice_triangles;
        uint32_t end = min_uint(first + draw->slice_triangles, cluster->triangle_count);
        if (first >= end) return;
        ANNOUNCE(unit->worker->pass, cluster_read, draw, cluster, first, end);
        unit_amplify(unit, cluster, first, end);
    } else {
        ANNOUNCE(unit->worker->pass, cluster_read, draw, cluster, 0, cluster->triangle_count);
        if (cluster + 1 < mesh->clusters + mesh->cluster_count)
            prefetch_positions(mesh, cluster + 1);
        unit->consume(unit, cluster);
    }
}

static void collect(Unit *unit, Packet *packet, PacketSummary summary) {
    JobOutput *output = unit->owner;
    const Geometry *geometry = output->geometry;
    if (geometry->route) geometry->route(geometry->backend, unit->worker, packet);
    if (geometry->keeps_packets) return;
    if (!output->last || output->last->count == SUMMARIES_PER_CHUNK) {
        SummaryChunk *chunk = pass_allocate(geometry->pass, unit->worker->thread, sizeof *chunk);
        if (!chunk) return;
        chunk->next = NULL;
        chunk->count = 0;
        *(output->last ? &output->last->next : &output->first) = chunk;
        output->last = chunk;
    }
    output->last->summaries[output->last->count++] = summary;
    output->count++;
}

static void make_packets(Unit *unit, const Cluster *cluster) {
    unit_make_packets(unit, cluster, ((JobOutput *)unit->owner)->geometry, collect);
}

static void run_job(void *data, uint32_t index, uint32_t thread) {
    const GeometryRound *round = data;
    const Geometry *geometry = round->geometry;
    /* The other work goes first, so that these short jobs fill the gaps at its end. */
    if (index < geometry->alongside.count) {
        geometry->alongside.run(geometry->alongside.data, index, thread);
        return;
    }
    index -= geometry->alongside.count;
    JobOutput output = {.geometry = geometry};
    Unit unit = {
        .worker = pass_worker(geometry->pass, thread), .consume = make_packets, .owner = &output};
    uint32_t first = geometry->next_unit + index * UNITS_PER_JOB;
    uint32_t end = min_uint(first + UNITS_PER_JOB, round->end_unit);
    for (uint32_t number = first; number < end && !pass_is_stopped(geometry->pass); number++) {
        unit_run(&unit, number);
    }
    if (round->outputs) round->outputs[index] = output;
}

static void append_outputs(Geometry *geometry, const JobOutput *outputs, uint32_t job_count) {
    Pass *pass = geometry->pass;
    size_t total = geometry->packet_count;
    for (uint32_t job = 0; job < job_count; job++) total += outputs[job].count;
    if (!pass_reserve(pass, &pass->packet_space, total * sizeof(PacketSummary),
                      geometry->packet_count * sizeof(PacketSummary))) {
        return;
    }
    geometry->packets = pass->packet_space.data;
    for (uint32_t job = 0; job < job_count; job++) {
        for (const SummaryChunk *chunk = outputs[job].first; chunk; chunk = chunk->next) {
            memcpy(geometry->packets + geometry->packet_count, chunk->summaries,
                   chunk->count * sizeof(PacketSummary));
            geometry->packet_count += chunk->count;
        }
    }
}

void geometry_run_round(Geometry *geometry, uint32_t units) {
    Pass *pass = geometry->pass;
    units = min_uint(units, geometry->end_unit - geometry->next_unit);
    uint32_t job_count = divide_up(units, UNITS_PER_JOB);
    GeometryRound round = {geometry, geometry->next_unit + units, NULL};
    if (!geometry->keeps_packets) {
        if (!pass_reserve(pass, &pass->round_space, job_count * sizeof(JobOutput), 0)) return;
        round.outputs = pass->round_space.data;
    }
    pass->arena.round++;
    pass_run_jobs(pass, (Jobs){run_job, &round, geometry->alongside.count + job_count});
    geometry->alongside = (Jobs){0};
    geometry->next_unit = round.end_unit;
    if (round.outputs) append_outputs(geometry, round.outputs, job_count);
}

void geometry_retire(Geometry *geometry, uint32_t count) {
    geometry->packet_count -= count;
    uint32_t oldest_round = UINT32_MAX;
    if (geometry->packet_count) {
        memmove(geometry->packets, geometry->packets + count,
                geometry->packet_count * sizeof(PacketSummary));
        oldest_round = geometry->packets[0].round;
    }
    arena_release_before(&geometry->pass->arena, oldest_round);
}
