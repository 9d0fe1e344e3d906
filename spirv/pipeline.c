/* Joins the stages, slices them, and says what the core must provide for them. */
#include "spirv/pipeline.h"

#include "base/float_mode.h"
#include "spirv/cost.h"
#include "spirv/translator.h"

/* The registers and local words of one lane. A draw keeps them on the stack of the thread that
   shades, at about a kilobyte each. */
enum { MOST_DRAW_WORDS = 4096, MOST_DISPATCH_WORDS = 32768 };

typedef struct Linker {
    Job job;
    const SpirvPipelineDesc *desc;
    SpirvPipeline *pipeline;
    TextureList textures;
    BufferList buffers;
} Linker;

static KernelFinder kernels_for(tw_isa isa) {
#if defined(__x86_64__)
    if (isa == TW_ISA_AVX512) return find_kernel_avx512;
    if (isa == TW_ISA_AVX2) return find_kernel_avx2;
#elif defined(__aarch64__)
    if (isa == TW_ISA_NEON) return find_kernel_neon;
#endif
    (void)isa;
    return find_kernel_portable;
}

static Translator *translate_stage(Linker *linker, const SpirvSource *source,
                                   SpvExecutionModel model) {
    Translator *stage = JOB_NEW(&linker->job, Translator, 1);
    *stage = (Translator){&linker->job,
                          linker->desc,
                          source,
                          model,
                          .textures = &linker->textures,
                          .buffers = &linker->buffers};
    translate(stage);
    graph_simplify(&stage->graph);
    graph_price(&stage->graph);
    graph_fuse(&stage->graph);
    return stage;
}

/* The values that a slice gives, and where each goes. */
typedef struct Outputs {
    Value values[OUTPUT_COUNT];
    uint32_t places[OUTPUT_COUNT], count;
} Outputs;

static void add_output(Outputs *outputs, uint32_t place, Value value) {
    outputs->values[outputs->count] = value;
    outputs->places[outputs->count++] = place;
}

static bool reads_changing_memory(const Graph *graph, const Outputs *outputs) {
    const bool *needed = graph_find_needed(graph, outputs->values, outputs->count, false);
    for (Value value = 0; value < graph->count; value++) {
        const Node *node = &graph->nodes[value];
        if (needed[value] && (node->op == OP_LOAD || node_has_effect(node) ||
                              (node->op == OP_TEXTURE && node->detail == CALL_FETCH)))
            return true;
    }
    return false;
}

static const Program *add_slice(Linker *linker, SliceKind kind, const Graph *graph,
                                const Outputs *outputs) {
    /* Vulkan lets a vertex run twice, but only whole. So varyings that could see the shader's own
     * stores repeat them. */
    const bool effects =
        kind == SLICE_VARYINGS ? reads_changing_memory(graph, outputs) : kind != SLICE_COVERAGE;
    const Program *program = program_schedule(graph, outputs->values, outputs->count, effects,
                                              kernels_for(linker->desc->isa));
    const uint32_t most = linker->desc->compute.words ? MOST_DISPATCH_WORDS : MOST_DRAW_WORDS;
    if (program->register_count + program->local_words > most)
        JOB_REFUSE(&linker->job, "an invocation keeps over %u words at once", most);
    uint32_t *places = JOB_KEEP(&linker->job, uint32_t, outputs->count),
             *words = &linker->pipeline->interface.uniform_words;
    memcpy(places, outputs->places, outputs->count * sizeof *places);
    linker->pipeline->slices[kind] = (Slice){program, *words, places};
    *words += program->uniform_count;
    return program;
}

static bool has_effects(const Graph *graph) {
    bool found = false;
    for (Value value = 0; value < graph->count; value++)
        found |= node_has_effect(&graph->nodes[value]);
    return found;
}

/* Whether the program reads an input from `first` up to `end`. */
static bool reads(const Program *program, uint32_t first, uint32_t end) {
    bool found = false;
    for (uint32_t i = 0; program && i < program->input_count; i++)
        found |= program->inputs[i] >= first && program->inputs[i] < end;
    return found;
}

static bool fragments_read(const SpirvPipeline *pipeline, uint32_t first, uint32_t count) {
    return reads(pipeline->slices[SLICE_COVERAGE].program, first, first + count) ||
           reads(pipeline->slices[SLICE_MAIN].program, first, first + count);
}

/* Where a discard can be decided alone, the backends keep their early tests and deferred shading.
 */
static void slice_fragment(Linker *linker, const Graph *graph, const StageFacts *facts) {
    tw_pipeline *state = &linker->pipeline->interface.pipeline;
    state->has_side_effects = has_effects(graph);
    state->writes_depth = facts->writes_depth;
    state->early_tests = facts->early_tests;
    state->sample_shading = facts->sample_shading || linker->desc->sample_shading;
    state->writes = facts->written_locations ? facts->written_locations : TW_WRITES_NOTHING;
    Outputs outputs = {0}, coverage = {0};
    for (uint32_t output = 0; output < 4 * TW_MAX_COLORS; output++) {
        if (state->writes >> output / 4 & 1) add_output(&outputs, output, graph->outputs[output]);
    }
    if (state->writes_depth) add_output(&outputs, OUTPUT_DEPTH, graph->outputs[OUTPUT_DEPTH]);
    const Value samples = graph->outputs[OUTPUT_SAMPLE_MASK];
    state->discards = samples != VALUE_TRUE;
    if (state->discards && !state->has_side_effects && !state->writes_depth &&
        !state->early_tests) {
        add_output(&coverage, OUTPUT_SAMPLE_MASK, samples);
        state->discards = reads(add_slice(linker, SLICE_COVERAGE, graph, &coverage),
                                INPUT_ATTACHMENT, INPUT_COUNT);
        state->alpha_mode = state->discards ? TW_ALPHA_IGNORED : TW_ALPHA_SAMPLE_MASK;
        state->shader.alpha = state->discards ? NULL : shade_coverage;
    }
    if (state->discards) add_output(&outputs, OUTPUT_SAMPLE_MASK, samples);
    if (!outputs.count && !state->has_side_effects) return;
    add_slice(linker, SLICE_MAIN, graph, &outputs);
    state->shader.fragment = shade_fragments;
}

static void request_fragment_inputs(const Linker *linker, const StageFacts *facts) {
    SpirvPipeline *pipeline = linker->pipeline;
    tw_pipeline *state = &pipeline->interface.pipeline;
    state->needs_z = fragments_read(pipeline, INPUT_Z, 2);
    state->needs_ids = fragments_read(pipeline, INPUT_PRIMITIVE, 3);
    state->point_coordinates = fragments_read(pipeline, INPUT_POINT_COORDINATE, 2);
    for (uint32_t i = 0; i < SPIRV_MAX_INPUT_ATTACHMENTS; i++) {
        if (!fragments_read(pipeline, INPUT_ATTACHMENT + 4 * i, 4)) continue;
        pipeline->interface.input_attachments |= 1U << i;
        pipeline->interface.input_textures[i] = facts->input_textures[i];
    }
    pipeline->interface.fetched_inputs = facts->fetched_inputs;
    pipeline->multisampled_inputs = facts->multisampled_inputs;
    state->needs_ids |= facts->multisampled_inputs != 0;
}

/* Only the components that the fragment shader reads become varyings. */
static void link_varyings(Linker *linker, const Graph *vertex, const StageFacts *facts) {
    SpirvPipeline *pipeline = linker->pipeline;
    tw_pipeline *state = &pipeline->interface.pipeline;
    Outputs outputs = {0};
    for (uint32_t k = 0; state->point_coordinates && k < 2; k++)
        add_output(&outputs, k, VALUE_FALSE);
    state->alpha_varyings = tw_varyings(0, outputs.count);
    for (uint32_t input = 0; input < INPUT_VERTEX_INDEX; input++) {
        if (!fragments_read(pipeline, input, 1)) continue;
        const uint32_t varying = outputs.count;
        if (varying == TW_MAX_VARYINGS)
            JOB_REFUSE(&linker->job, "the stages pass over %d floats", TW_MAX_VARYINGS);
        pipeline->varyings[input] = (uint8_t)varying;
        pipeline->interface.varying_components[varying] = (uint8_t)input;
        state->alpha_varyings |=
            tw_varyings(varying, reads(pipeline->slices[SLICE_COVERAGE].program, input, input + 1));
        if (input >= INPUT_CLIP_DISTANCE) {
            add_output(&outputs, varying,
                       vertex->outputs[OUTPUT_POSITION + TW_OUT_CLIP_DISTANCE + input -
                                       INPUT_CLIP_DISTANCE]);
            continue;
        }
        state->flat_varyings |= (facts->flat >> input & 1) << varying;
        state->linear_varyings |= (facts->linear >> input & 1) << varying;
        add_output(&outputs, varying, vertex->outputs[input]);
    }
    state->varying_count = outputs.count;
    if (!outputs.count || linker->desc->fragment_only) return;
    add_slice(linker, SLICE_VARYINGS, vertex, &outputs);
    state->shader.varyings = shade_varyings;
}

static void slice_position(Linker *linker, const Translator *stage) {
    tw_pipeline *state = &linker->pipeline->interface.pipeline;
    state->position_has_side_effects = has_effects(&stage->graph);
    state->writes_point_size = stage->facts.writes_point_size;
    state->clip_distance_count = stage->facts.clip_distance_count;
    Outputs outputs = {0};
    for (uint32_t k = 0; k < TW_OUT_CLIP_DISTANCE + state->clip_distance_count; k++) {
        if (k != TW_OUT_POINT_SIZE || state->writes_point_size)
            add_output(&outputs, k, stage->graph.outputs[OUTPUT_POSITION + k]);
    }
    add_slice(linker, SLICE_POSITION, &stage->graph, &outputs);
    state->shader.position = shade_positions;
}

static void take_given_attributes(Linker *linker) {
    SpirvInterface *interface = &linker->pipeline->interface;
    for (uint32_t location = 0; location < SPIRV_LOCATIONS; location++) {
        const uint8_t given = linker->desc->attribute_floats[location];
        JOB_REQUIRE(&linker->job, given <= 4, "a vertex location has at most 4 floats");
        JOB_REQUIRE(&linker->job, interface->attribute_floats[location] <= given,
                    "the vertex shader reads %u floats at location %u, which is given %u",
                    interface->attribute_floats[location], location, given);
        interface->attribute_floats[location] = given;
        interface->locations |= (uint32_t)(given != 0) << location;
    }
}

static void number_attributes(Linker *linker) {
    SpirvPipeline *pipeline = linker->pipeline;
    SpirvInterface *interface = &pipeline->interface;
    for (uint32_t input = 0; input < TW_MAX_ATTRIBUTES; input++) {
        const bool for_position = reads(pipeline->slices[SLICE_POSITION].program, input, input + 1);
        if (!for_position && !reads(pipeline->slices[SLICE_VARYINGS].program, input, input + 1))
            continue;
        interface->locations |= 1U << input / 4;
        interface->position_locations |= (uint32_t)for_position << input / 4;
        interface->attribute_floats[input / 4] = (uint8_t)(input % 4 + 1);
    }
    if (linker->desc->attribute_floats) take_given_attributes(linker);
    for (uint32_t input = 0, next = 0; input < TW_MAX_ATTRIBUTES; input++) {
        if (input % 4 < interface->attribute_floats[input / 4])
            pipeline->attributes[input] = (uint8_t)next++;
    }
}

static void link_graphics(Linker *linker) {
    const bool has_vertex = !linker->desc->fragment_only;
    const Translator *vertex =
        has_vertex ? translate_stage(linker, &linker->desc->vertex, SpvExecutionModelVertex)
                   : JOB_NEW(&linker->job, Translator, 1);
    if (has_vertex) slice_position(linker, vertex);
    if (linker->desc->fragment.words) {
        const Translator *fragment =
            translate_stage(linker, &linker->desc->fragment, SpvExecutionModelFragment);
        slice_fragment(linker, &fragment->graph, &fragment->facts);
        request_fragment_inputs(linker, &fragment->facts);
        link_varyings(linker, &vertex->graph, &fragment->facts);
    } else {
        linker->pipeline->interface.pipeline.writes = TW_WRITES_NOTHING;
    }
    number_attributes(linker);
}

static void link_compute(Linker *linker) {
    const Translator *stage =
        translate_stage(linker, &linker->desc->compute, SpvExecutionModelGLCompute);
    tw_dispatch_desc *dispatch = &linker->pipeline->interface.dispatch;
    const Program *program = add_slice(linker, SLICE_MAIN, &stage->graph, &(Outputs){0});
    const uint32_t *size = stage->facts.group_size;
    /* Without a barrier, a large workgroup runs in parts whose registers fit the cache. */
    linker->pipeline->lanes_in_step =
        stage->facts.has_barrier && size[0] * size[1] * size[2] > TW_BATCH_LANES
            ? TW_MAX_GROUP_INVOCATIONS
            : TW_BATCH_LANES;
    dispatch->scratch_bytes = program_scratch_bytes(program, linker->pipeline->lanes_in_step);
    dispatch->shader = shade_workgroups;
    dispatch->shared_bytes = stage->facts.shared_bytes;
    memcpy(dispatch->group_size, stage->facts.group_size, sizeof dispatch->group_size);
}

/* The linker belongs to the caller, so that its members keep their values after a jump back here.
 */
static __attribute__((noinline)) bool link_stages(Linker *linker) {
    if (setjmp(linker->job.failure)) return false;
    SpirvPipeline *pipeline = linker->pipeline = JOB_KEEP(&linker->job, SpirvPipeline, 1);
    pipeline->desc = keep_description(&linker->job, linker->desc);
    /* The list is full, so it moves before anything is added to it. */
    linker->textures = (TextureList){(SpirvTexture *)pipeline->desc.textures,
                                     pipeline->desc.texture_count, pipeline->desc.texture_count};
    pipeline->interface.buffer_uses = linker->buffers.entries =
        JOB_KEEP(&linker->job, SpirvBufferUse, linker->desc->binding_count);
    (linker->desc->compute.words ? link_compute : link_graphics)(linker);
    const uint32_t count = pipeline->interface.texture_count = linker->textures.count;
    SpirvTexture *textures = JOB_KEEP(&linker->job, SpirvTexture, count);
    for (uint32_t i = 0; i < count; i++) textures[i] = linker->textures.entries[i];
    pipeline->interface.textures = textures;
    pipeline->interface.buffer_use_count = linker->buffers.count;
    pipeline->bytes = linker->job.kept_bytes;
    pipeline->pool = linker->job.kept;
    return true;
}

SpirvPipeline *spirv_pipeline_create(const SpirvPipelineDesc *desc, tw_error *error) {
    Linker linker = {.job.error = error, .desc = desc};
    /* Constants must fold as the kernels would compute them, whatever rounding the caller has set.
     */
    const fenv_t callers = float_mode_reset();
    const bool linked = link_stages(&linker);
    fesetenv(&callers);
    pool_free(&linker.job.scratch);
    if (!linked) pool_free(&linker.job.kept);
    return linked ? linker.pipeline : NULL;
}

void spirv_pipeline_destroy(SpirvPipeline *pipeline) {
    Pool pool = pipeline ? pipeline->pool : (Pool){0};
    pool_free(&pool);
}

const SpirvInterface *spirv_pipeline_interface(const SpirvPipeline *pipeline) {
    return &pipeline->interface;
}
