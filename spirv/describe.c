/* From a pipeline or a draw back to what it was made from, which a capture stores. */
#include <stdio.h>

#include "base/integers.h"
#include "spirv/pipeline.h"

static const void *keep(Job *job, const void *given, size_t bytes) {
    return given ? memcpy(JOB_KEEP(job, uint8_t, bytes), given, bytes) : NULL;
}

static const char *keep_text(Job *job, const char *text) {
    return keep(job, text, text ? strlen(text) + 1 : 0);
}

static SpirvSource keep_source(Job *job, SpirvSource source) {
    source.words = keep(job, source.words, source.word_count * sizeof *source.words);
    source.specialization = keep(job, source.specialization,
                                 source.specialization_count * sizeof *source.specialization);
    source.entry = keep_text(job, source.entry);
    source.label = keep_text(job, source.label);
    return source;
}

SpirvPipelineDesc keep_description(Job *job, const SpirvPipelineDesc *desc) {
    SpirvPipelineDesc kept = *desc;
    kept.vertex = keep_source(job, desc->vertex);
    kept.fragment = keep_source(job, desc->fragment);
    kept.compute = keep_source(job, desc->compute);
    kept.bindings = keep(job, desc->bindings, desc->binding_count * sizeof *desc->bindings);
    kept.attribute_floats = keep(job, desc->attribute_floats, SPIRV_LOCATIONS);
    kept.textures = keep(job, desc->textures, desc->texture_count * sizeof *desc->textures);
    return kept;
}

const SpirvPipelineDesc *spirv_pipeline_desc(const SpirvPipeline *pipeline) {
    return &pipeline->desc;
}

size_t spirv_pipeline_bytes(const SpirvPipeline *pipeline) {
    return pipeline->bytes;
}

void spirv_pipeline_set_label(SpirvPipeline *pipeline, const char *label) {
    snprintf(pipeline->label, sizeof pipeline->label, "%s", label ? label : "");
}

const char *spirv_pipeline_label(const SpirvPipeline *pipeline) {
    return pipeline->label;
}

uint32_t spirv_draw_writes(const SpirvDraw *draw) {
    uint32_t slots = 0;
    EACH_BIT (location, draw->pipeline->interface.pipeline.writes & low_bits(TW_MAX_COLORS)) {
        if (draw->color_slots[location] != SPIRV_NO_SLOT)
            slots |= 1U << draw->color_slots[location];
    }
    return slots ? slots : TW_WRITES_NOTHING;
}

uint32_t spirv_draw_reads(const SpirvDraw *draw) {
    uint32_t slots = 0;
    EACH_BIT (input, draw->pipeline->interface.input_attachments) {
        if (draw->input_slots[input] != SPIRV_NO_SLOT) slots |= 1U << draw->input_slots[input];
    }
    return slots;
}

void spirv_dispatch_use(tw_dispatch_desc *dispatch, const SpirvDraw *call) {
    const SpirvInterface *interface = &call->pipeline->interface;
    dispatch->shader = interface->dispatch.shader;
    memcpy(dispatch->group_size, interface->dispatch.group_size, sizeof dispatch->group_size);
    dispatch->shared_bytes = interface->dispatch.shared_bytes;
    dispatch->scratch_bytes = interface->dispatch.scratch_bytes;
    dispatch->uniforms = call;
    dispatch->textures = call->textures;
    dispatch->texture_count = interface->texture_count;
}

const SpirvDraw *spirv_of_draw(const tw_draw *draw) {
    const tw_shader *shader = &draw->pipeline->shader;
    const SpirvDraw *own = shader->position == shade_positions ? draw->uniforms : NULL;
    return own && !memcmp(shader, &own->pipeline->interface.pipeline.shader, sizeof *shader) ? own
                                                                                             : NULL;
}

const SpirvDraw *spirv_of_dispatch(const tw_dispatch_desc *dispatch) {
    return dispatch->shader == shade_workgroups ? dispatch->uniforms : NULL;
}
