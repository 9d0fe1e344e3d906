/* What the two halves of a vertex shader are given. */
#include "raster/geometry.h"

/* A shader that reads past the attributes gets zeros. */
static const tw_lanes zeros;

/* Converts the attributes that are `varyings_only`, or the others, into the scratch. */
static void fetch_attributes(const Unit *unit, tw_vertex_batch *batch, bool varyings_only) {
    const tw_vertices *vertices = unit->draw->desc->vertices;
    tw_lanes *arrays = unit->worker->geometry.attributes;
    for (uint32_t i = 0, first = 0; i < vertices->attribute_count; i++) {
        const tw_vertex_attribute *attribute = &vertices->attributes[i];
        const uint32_t end = first + attribute_floats(attribute);
        if (attribute->varyings_only == varyings_only) {
            unit->worker->pass->kernels->fetch_attribute(vertices, attribute, batch,
                                                         arrays + first);
            for (uint32_t k = first; k < end; k++) batch->attribute[k] = arrays[k];
        }
        first = end;
    }
}

void unit_vertex_batch(const Unit *unit, const Cluster *cluster, tw_vertex_batch *batch) {
    const Draw *draw = unit->draw;
    GeometryScratch *scratch = &unit->worker->geometry;
    const bool fetches = draw->desc->vertices;
    scratch->textures = draw_texture_unit(unit->worker, draw, cluster->vertex_count);
    scratch->textures.may_store = draw->pipeline->position_has_side_effects;
    batch->count = cluster->vertex_count;
    batch->lanes = padded_lanes(cluster->vertex_count);
    batch->uniforms = draw->desc->uniforms;
    batch->instance = unit->instance;
    batch->meter = NULL;
    batch->textures = &scratch->textures.calls;
    batch->vertex_index = fetches ? scratch->fetch.ids[0] : (const uint32_t *)zeros;
    batch->instance_index = fetches ? scratch->fetch.ids[1] : (const uint32_t *)zeros;
    for (uint32_t k = 0; k < TW_MAX_ATTRIBUTES; k++) batch->attribute[k] = zeros;
    for (uint32_t k = 0; !fetches && k < draw->attribute_count; k++)
        batch->attribute[k] = cluster_attribute(cluster, k);
    if (!fetches) return;
    fetch_attributes(unit, batch, false);
    ANNOUNCE(unit->worker->pass, attributes_read, draw, batch, false);
}

/* Moves the vertices that the scratch marks as used to the batch's first lanes. */
static void keep_used(const Unit *unit, tw_vertex_batch *batch) {
    GeometryScratch *scratch = &unit->worker->geometry;
    const void *from[TW_MAX_ATTRIBUTES + 2];
    void *to[TW_MAX_ATTRIBUTES + 2];
    uint32_t arrays = 0;
    for (; unit->draw->desc->vertices && arrays < 2; arrays++)
        from[arrays] = to[arrays] = scratch->fetch.ids[arrays];
    for (uint32_t k = 0; k < unit->draw->attribute_count; k++) {
        if (batch->attribute[k] == zeros) continue;
        from[arrays] = batch->attribute[k];
        batch->attribute[k] = to[arrays++] = scratch->attributes[k];
    }
    batch->count =
        unit->worker->pass->kernels->keep_used(scratch->used, batch->count, from, to, arrays);
    batch->lanes = padded_lanes(batch->count);
}

void unit_prepare_varyings(const Unit *unit, tw_vertex_batch *batch, bool only_used) {
    const Draw *draw = unit->draw;
    Worker *worker = unit->worker;
    if (only_used) keep_used(unit, batch);
    worker->geometry.textures = draw_texture_unit(worker, draw, batch->count);
    if (!draw->desc->vertices || !draw->pipeline->shader.varyings) return;
    fetch_attributes(unit, batch, true);
    ANNOUNCE(worker->pass, attributes_read, draw, batch, true);
}
