/* The shaders that the core calls. Each points a program at its batch's arrays. */
#include "spirv/pipeline.h"

void spirv_draw_prepare(const SpirvDraw *draw) {
    for (const Slice *slice = draw->pipeline->slices; slice < draw->pipeline->slices + SLICE_COUNT;
         slice++) {
        if (slice->program)
            program_find_uniforms(slice->program, draw, draw->uniforms + slice->first_uniform);
    }
}

typedef struct Arrays {
    const void *inputs[INPUT_COUNT];
    void *outputs[OUTPUT_COUNT];
    Lanes live;
} Arrays;

static const void *first_lanes(Arrays *arrays, uint32_t count, uint32_t lanes) {
    memset(arrays->live, 255, count * sizeof(uint32_t));
    memset(arrays->live + count, 0, (lanes - count) * sizeof(uint32_t));
    return arrays->live;
}

static Invocation invocation_for(const SpirvDraw *draw, const Slice *slice, Arrays *arrays,
                                 uint32_t lanes, const tw_texture_unit *const *textures,
                                 tw_meter *meter) {
    return (Invocation){draw,           draw->uniforms + slice->first_uniform,
                        arrays->inputs, arrays->outputs,
                        lanes,          .textures = textures,
                        .meter = meter, .metered_lanes = lanes};
}

static void shade_vertices(const tw_vertex_batch *batch, SliceKind kind) {
    const SpirvDraw *draw = batch->uniforms;
    const Slice *slice = &draw->pipeline->slices[kind];
    const Program *program = slice->program;
    Arrays arrays;
    for (uint32_t i = 0; i < program->input_count; i++) {
        const Input input = program->inputs[i];
        if (input == INPUT_LIVE) {
            arrays.inputs[i] = first_lanes(&arrays, batch->count, batch->lanes);
        } else if (input >= INPUT_VERTEX_INDEX) {
            arrays.inputs[i] =
                input == INPUT_VERTEX_INDEX ? batch->vertex_index : batch->instance_index;
        } else {
            arrays.inputs[i] = batch->attribute[draw->pipeline->attributes[input]];
        }
    }
    for (uint32_t i = 0; i < program->output_count; i++)
        arrays.outputs[i] = batch->out[slice->outputs[i]];
    const Invocation invocation =
        invocation_for(draw, slice, &arrays, batch->lanes, &batch->textures, batch->meter);
    program_run(program, &invocation);
}

void shade_positions(const tw_vertex_batch *batch) {
    shade_vertices(batch, SLICE_POSITION);
}

void shade_varyings(const tw_vertex_batch *batch) {
    shade_vertices(batch, SLICE_VARYINGS);
}

/* The input attachments that no slot holds. */
typedef struct Attachments {
    tw_lanes texels[SPIRV_MAX_INPUT_ATTACHMENTS][4];
    uint32_t fetched; /* a bit for each */
} Attachments;

static void fetch_attachment(const tw_fragment_batch *batch, uint32_t index, tw_lanes *out) {
    const SpirvDraw *draw = batch->uniforms;
    int32_t x[TW_BATCH_LANES], y[TW_BATCH_LANES], layer[TW_BATCH_LANES];
    TW_EACH_LANE (i, batch) {
        x[i] = (int32_t)batch->x[i];
        y[i] = (int32_t)batch->y[i];
        layer[i] = (int32_t)draw->values.view_index;
    }
    tw_texel_address address = {x, y, .layer = layer};
    if (draw->pipeline->multisampled_inputs >> index & 1)
        address.sample = (const int32_t *)batch->sample_index;
    tw_fetch(batch->textures, &address,
             &(tw_lookup){draw->pipeline->interface.input_textures[index], TW_RGBA, out});
}

static const float *attachment_input(const tw_fragment_batch *batch, uint32_t index,
                                     uint32_t channel, Attachments *attachments) {
    const uint32_t slot = ((const SpirvDraw *)batch->uniforms)->input_slots[index];
    tw_lanes *texels = attachments->texels[index];
    if (slot != SPIRV_NO_SLOT) {
        texels = batch->stored[slot];
    } else if (!(attachments->fetched >> index & 1)) {
        fetch_attachment(batch, index, texels);
        attachments->fetched |= 1U << index;
    }
    return texels[channel];
}

static const void *fragment_input(const SpirvPipeline *pipeline, const tw_fragment_batch *batch,
                                  Input input, Arrays *arrays) {
    if (input < INPUT_VERTEX_INDEX) return batch->varying[pipeline->varyings[input]];
    switch (input) {
    case INPUT_X:
        return batch->x;
    case INPUT_Y:
        return batch->y;
    case INPUT_Z:
        return batch->z;
    case INPUT_INVERSE_W:
        return batch->inverse_w;
    case INPUT_FACING:
        return batch->facing;
    case INPUT_PRIMITIVE:
        return batch->primitive;
    case INPUT_SAMPLE_INDEX:
        return batch->sample_index;
    case INPUT_COVERAGE:
        return batch->coverage;
    case INPUT_LIVE:
        for (uint32_t i = 0; i < batch->lanes; i++)
            arrays->live[i] = i < batch->count ? -(batch->live[i / 4] >> i % 4 & 1) : 0;
        return arrays->live;
    default:
        return batch->varying[input - INPUT_POINT_COORDINATE];
    }
}

static void *fragment_output(const tw_fragment_batch *batch, Output output) {
    if (output == OUTPUT_SAMPLE_MASK) return batch->sample_mask;
    if (output == OUTPUT_DEPTH) return batch->out[TW_SLOT_DEPTH][0];
    const uint32_t slot = ((const SpirvDraw *)batch->uniforms)->color_slots[output / 4];
    return slot == SPIRV_NO_SLOT ? NULL : batch->out[slot][output % 4];
}

static void shade_quads(const tw_fragment_batch *batch, SliceKind kind) {
    const SpirvDraw *draw = batch->uniforms;
    const Slice *slice = &draw->pipeline->slices[kind];
    const Program *program = slice->program;
    Arrays arrays;
    Attachments attachments;
    attachments.fetched = 0;
    for (uint32_t i = 0; i < program->input_count; i++) {
        const uint32_t input = program->inputs[i], place = input - INPUT_ATTACHMENT;
        arrays.inputs[i] = input >= INPUT_ATTACHMENT
                               ? attachment_input(batch, place / 4, place % 4, &attachments)
                               : fragment_input(draw->pipeline, batch, input, &arrays);
    }
    for (uint32_t i = 0; i < program->output_count; i++)
        arrays.outputs[i] = fragment_output(batch, slice->outputs[i]);
    const Invocation invocation =
        invocation_for(draw, slice, &arrays, batch->lanes, &batch->textures, batch->meter);
    program_run(program, &invocation);
}

void shade_coverage(const tw_fragment_batch *batch) {
    shade_quads(batch, SLICE_COVERAGE);
}

void shade_fragments(const tw_fragment_batch *batch) {
    shade_quads(batch, SLICE_MAIN);
}

static void shade_invocations(const tw_compute_batch *batch, uint32_t first, uint32_t lanes) {
    const SpirvDraw *draw = batch->uniforms;
    const Slice *slice = &draw->pipeline->slices[SLICE_MAIN];
    const uint32_t count = batch->count - first < lanes ? batch->count - first : lanes;
    Arrays arrays;
    for (uint32_t i = 0; i < slice->program->input_count; i++) {
        const Input input = slice->program->inputs[i];
        if (input == INPUT_LIVE) {
            arrays.inputs[i] = first_lanes(&arrays, count, lanes);
        } else {
            arrays.inputs[i] =
                first + (input < INPUT_LOCAL    ? batch->group[input - INPUT_GROUP]
                         : input < INPUT_GLOBAL ? batch->local[input - INPUT_LOCAL]
                                                : batch->global[input - INPUT_GLOBAL]);
        }
    }
    Invocation invocation = invocation_for(
        draw, slice, &arrays, lanes, batch->texture_units + first / TW_BATCH_LANES, batch->meter);
    invocation.first_metered = first;
    invocation.metered_lanes = batch->lanes;
    invocation.scratch = batch->scratch;
    invocation.shared =
        (SpirvBuffer){batch->shared[0], draw->pipeline->interface.dispatch.shared_bytes};
    /* Only a batch of up to TW_BATCH_LANES has several workgroups. */
    uint32_t starts[TW_BATCH_LANES];
    if (batch->shared[batch->lanes - 1] != batch->shared[0]) {
        TW_EACH_LANE (i, batch)
            starts[i] = (uint32_t)((uint8_t *)batch->shared[i] - (uint8_t *)batch->shared[0]);
        invocation.shared_starts = starts;
    }
    program_run(slice->program, &invocation);
}

void shade_workgroups(const tw_compute_batch *batch) {
    const uint32_t most = ((const SpirvDraw *)batch->uniforms)->pipeline->lanes_in_step;
    for (uint32_t first = 0; first < batch->lanes; first += most)
        shade_invocations(batch, first, batch->lanes - first < most ? batch->lanes - first : most);
}
