#include "advice/rules/streamed.h"

#include <stdlib.h>

#include "raster/pass.h"

bool temporary_contents(Temporaries *made, const tw_mesh *mesh, MeshContents *contents) {
    MeshContents found;
    if (temporaries_check(made, mesh_describe(mesh, &found, made->error))) {
        *contents = found;
        contents->vertices = temporary_copy(
            made, found.vertices, (size_t)found.vertex_count * found.floats * sizeof(float));
        contents->indices =
            temporary_copy(made, found.indices, found.index_count * sizeof(uint32_t));
    }
    free(found.vertices);
    free(found.indices);
    return !made->failed;
}

bool stream_draw(Temporaries *made, const Survey *survey, const tw_draw *draw, bool with_varyings,
                 MeshContents *streamed) {
    const tw_pipeline *given = draw->pipeline;
    const tw_pipeline pipeline = {
        .shader = {.position = given->shader.position,
                   .varyings = with_varyings ? given->shader.varyings : NULL},
        .varying_count = with_varyings ? given->varying_count : 0,
        .last_provokes = given->last_provokes};
    const tw_draw alone = {&pipeline,
                           draw->mesh,
                           draw->uniforms,
                           draw->textures,
                           draw->texture_count,
                           draw->instance_count,
                           .vertices = draw->vertices};
    tw_mesh *buffer = NULL;
    const bool done = temporaries_check(made, tw_stream_out(survey->request->context, &alone,
                                                            &buffer, NULL, made->error)) &&
                      temporary_contents(made, buffer, streamed);
    tw_mesh_destroy(buffer);
    return done;
}

bool draw_has_plain_vertices(const tw_draw *draw) {
    return !pipeline_amplifies(draw->pipeline) && !draw->pipeline->position_has_side_effects &&
           !draw->pipeline->has_side_effects;
}

tw_vertices vertices_as_list(const tw_vertices *vertices, tw_topology topology,
                             const uint32_t *indices, uint32_t count) {
    tw_vertices list = *vertices;
    list.topology = topology;
    list.assembly = TW_LIST;
    list.indices = indices;
    list.count = count;
    list.index_bytes = sizeof *indices;
    list.restart = false;
    list.first_vertex = 0;
    return list;
}

bool vertices_keep_indices(Temporaries *made, tw_vertices *list) {
    const uint32_t *indices = list->indices;
    uint32_t greatest = 0;
    for (uint32_t i = 0; i < list->count; i++) greatest = max_uint(greatest, indices[i]);
    if (greatest >= UINT16_MAX) {
        list->indices = temporary_copy(made, indices, list->count * sizeof *indices);
        return list->indices;
    }
    uint16_t *narrow = temporary_memory(made, list->count * sizeof *narrow);
    for (uint32_t i = 0; narrow && i < list->count; i++) narrow[i] = (uint16_t)indices[i];
    list->indices = narrow;
    list->index_bytes = sizeof *narrow;
    return narrow;
}
