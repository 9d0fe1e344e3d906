/* Stream output. Units run on all threads into the arena, and are then copied out in order. */
#include "raster/geometry.h"

typedef struct StreamedCluster {
    struct StreamedCluster *next;
    uint32_t vertex_count, triangle_count;
    uint32_t words[]; /* attributes as a cluster holds them, then triangles */
} StreamedCluster;

static uint32_t streamed_floats(const Draw *draw) {
    return 4 + draw->pipeline->varying_count;
}

static void stream_cluster(Unit *unit, const Cluster *cluster) {
    Worker *worker = unit->worker;
    const tw_shader *shader = &unit->draw->pipeline->shader;
    const uint32_t floats = streamed_floats(unit->draw);
    tw_vertex_batch batch;
    unit_vertex_batch(unit, cluster, &batch);
    batch.out = worker->geometry.varyings;
    shader->position(&batch);
    unit_prepare_varyings(unit, &batch, false);
    batch.out += 4;
    if (shader->varyings) shader->varyings(&batch);
    worker->counters[TW_COUNTER_TRIANGLES_IN + unit->draw->topology] += cluster->triangle_count;
    worker->counters[TW_COUNTER_POSITIONS_SHADED] += batch.count;
    worker->counters[TW_COUNTER_VARYINGS_SHADED] += shader->varyings ? batch.count : 0;

    size_t words = cluster_words(cluster->vertex_count, cluster->triangle_count, floats);
    StreamedCluster *streamed =
        pass_allocate(worker->pass, worker->thread, sizeof *streamed + words * sizeof(uint32_t));
    if (!streamed) return;
    *streamed = (StreamedCluster){NULL, cluster->vertex_count, cluster->triangle_count};
    for (uint32_t k = 0; k < floats; k++) {
        memcpy(streamed->words + k * batch.lanes, worker->geometry.varyings[k],
               batch.lanes * sizeof(float));
    }
    memcpy(streamed->words + floats * batch.lanes, cluster->triangles,
           cluster->triangle_count * sizeof(uint32_t));
    *(StreamedCluster **)unit->owner = streamed;
    unit->owner = &streamed->next;
}

static void stream_unit(void *data, uint32_t number, uint32_t thread) {
    Pass *pass = data;
    StreamedCluster **list = (StreamedCluster **)pass->round_space.data + number;
    *list = NULL;
    unit_run(&(Unit){.worker = pass_worker(pass, thread), .consume = stream_cluster, .owner = list},
             number);
}

void stream_out(Pass *pass, tw_mesh *mesh) {
    const uint32_t units = pass->draws[pass->draw_count].first_unit,
                   floats = streamed_floats(pass->draws);
    if (!pass_reserve(pass, &pass->round_space, units * sizeof(StreamedCluster *), 0)) return;
    pass_run_jobs(pass, (Jobs){stream_unit, pass, units});
    StreamedCluster *const *lists = pass->round_space.data;
    uint32_t clusters = 0;
    size_t words = 0;
    for (uint32_t unit = 0; unit < units; unit++) {
        for (const StreamedCluster *each = lists[unit]; each; each = each->next, clusters++) {
            words += cluster_words(each->vertex_count, each->triangle_count, floats);
        }
    }
    if (pass->out_of_memory || !mesh_reset(mesh, clusters, words)) {
        pass->out_of_memory = true;
        return;
    }
    mesh->topology = pass->draws->topology;
    mesh->attribute_count = floats;
    for (uint32_t unit = 0; unit < units; unit++) {
        for (const StreamedCluster *each = lists[unit]; each; each = each->next) {
            size_t attribute_words = (size_t)padded_lanes(each->vertex_count) * floats;
            memcpy(mesh_append(mesh, each->vertex_count, each->words + attribute_words,
                               each->triangle_count),
                   each->words, attribute_words * sizeof(float));
        }
    }
}
