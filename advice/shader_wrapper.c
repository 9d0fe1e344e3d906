#include "advice/shader_wrapper.h"

static tw_vertex_batch unwrap_vertices(const tw_vertex_batch *batch) {
    const ShaderWrapper *wrapper = batch->uniforms;
    tw_vertex_batch inner = *batch;
    inner.uniforms = wrapper->uniforms;
    inner.instance += wrapper->first_instance;
    return inner;
}

static const tw_shader *wrapped_shader(const void *wrapper) {
    return &((const ShaderWrapper *)wrapper)->shader;
}

static void run_tessellation(const tw_vertex_batch *batch) {
    const tw_vertex_batch inner = unwrap_vertices(batch);
    wrapped_shader(batch->uniforms)->tessellation(&inner);
}

static void run_position(const tw_vertex_batch *batch) {
    const tw_vertex_batch inner = unwrap_vertices(batch);
    wrapped_shader(batch->uniforms)->position(&inner);
}

static void run_varyings(const tw_vertex_batch *batch) {
    const tw_vertex_batch inner = unwrap_vertices(batch);
    wrapped_shader(batch->uniforms)->varyings(&inner);
}

static uint32_t run_amplify(const tw_amplification *triangle) {
    const ShaderWrapper *wrapper = triangle->uniforms;
    tw_amplification inner = *triangle;
    inner.uniforms = wrapper->uniforms;
    inner.instance += wrapper->first_instance;
    return wrapper->shader.amplify(&inner);
}

static const WrappedBatch *batch_of(const tw_texture_unit *unit) {
    return (const WrappedBatch *)unit;
}

/* Lookups that came together go on together, since that decides their order in the caches. */
static void sample(const tw_texture_unit *unit, const tw_coordinates *at, const tw_lookup *lookups,
                   uint32_t count) {
    const WrappedBatch *wrapped = batch_of(unit);
    const ShaderHooks *hooks = wrapped->wrapper->hooks;
    for (uint32_t first = 0, i = 0; i <= count; i++) {
        if (i < count && !(hooks->sample && hooks->sample(wrapped, at, &lookups[i]))) continue;
        if (i > first) tw_sample(wrapped->batch->textures, at, lookups + first, i - first);
        first = i + 1;
    }
}

static void sample_by_batch(const tw_fragment_batch *batch, const tw_coordinates *at,
                            const tw_lookup *lookups, uint32_t count) {
    tw_sample(batch->textures, at, lookups, count);
}

static void gather(const tw_texture_unit *unit, const tw_coordinates *at, uint32_t binding,
                   uint32_t channel, tw_lanes *out) {
    const WrappedBatch *wrapped = batch_of(unit);
    if (wrapped->wrapper->hooks->gather) wrapped->wrapper->hooks->gather(wrapped, binding);
    tw_gather(wrapped->batch->textures, at, binding, channel, out);
}

static void find_level(const tw_texture_unit *unit, const tw_coordinates *at, uint32_t binding,
                       tw_lanes *out) {
    tw_find_level(batch_of(unit)->batch->textures, at, binding, out);
}

static void fetch(const tw_texture_unit *unit, const tw_texel_address *at,
                  const tw_lookup *lookup) {
    const WrappedBatch *wrapped = batch_of(unit);
    const ShaderHooks *hooks = wrapped->wrapper->hooks;
    if (!hooks->fetch || !hooks->fetch(wrapped, at, lookup))
        tw_fetch(wrapped->batch->textures, at, lookup);
}

static void store(const tw_texture_unit *unit, const tw_texel_address *at, uint32_t binding,
                  tw_lanes *color) {
    tw_store_texels(batch_of(unit)->batch->textures, at, binding, color);
}

static void run_quads(const tw_fragment_batch *batch, bool is_alpha) {
    const ShaderWrapper *wrapper = batch->uniforms;
    const WrappedBatch wrapped = {
        {sample, gather, find_level, fetch, store}, wrapper, batch, is_alpha};
    tw_fragment_batch inner = *batch;
    inner.uniforms = wrapper->uniforms;
    if (wrapper->hooks) {
        inner.textures = &wrapped.unit;
        inner.sample = sample_by_batch;
    }
    if (is_alpha) {
        wrapper->shader.alpha(&inner);
    } else if (wrapper->hooks && wrapper->hooks->fragment) {
        wrapper->hooks->fragment(&wrapped, &inner);
    } else {
        wrapper->shader.fragment(&inner);
    }
}

static void run_alpha(const tw_fragment_batch *batch) {
    run_quads(batch, true);
}

static void run_fragment(const tw_fragment_batch *batch) {
    run_quads(batch, false);
}

void shader_wrap(ShaderWrapper *wrapper, tw_draw *draw, tw_pipeline *pipeline) {
    const tw_shader own = wrapper->shader = pipeline->shader;
    wrapper->uniforms = draw->uniforms;
    draw->uniforms = wrapper;
    pipeline->shader = (tw_shader){own.tessellation ? run_tessellation : NULL,
                                   own.amplify ? run_amplify : NULL,
                                   run_position,
                                   own.varyings ? run_varyings : NULL,
                                   own.alpha ? run_alpha : NULL,
                                   own.fragment ? run_fragment : NULL};
}
