/* Fills the entry point's input variables, and takes its outputs. */
#include <stddef.h>

#include "spirv/translator.h"

/* Where a scalar of an interface variable belongs. */
typedef struct Cursor {
    uint32_t cell, location, component;
    const Decoration *built_in;
    uint32_t built_in_start; /* the built-in's first cell */
    bool flat, linear, centroid, is_float;
} Cursor;

typedef void Visit(Translator *t, const Cursor *at);

static void apply_decorations(Translator *t, Cursor *at, uint32_t id, uint32_t member) {
    for (const Decoration *each = t->module.decorations[id]; each; each = each->next) {
        if (each->member != member) continue;
        if (each->kind == SpvDecorationIndex && each->value)
            REFUSE("a second source for blending is");
        if (each->kind == SpvDecorationLocation) at->location = each->value;
        if (each->kind == SpvDecorationComponent) at->component = each->value;
        if (each->kind == SpvDecorationBuiltIn) {
            at->built_in = each;
            at->built_in_start = at->cell;
        }
        at->flat |= each->kind == SpvDecorationFlat;
        at->linear |= each->kind == SpvDecorationNoPerspective;
        at->centroid |= each->kind == SpvDecorationCentroid;
        t->facts.sample_shading |= each->kind == SpvDecorationSample;
    }
}

/* Each vector, and each scalar outside one, takes a location. */
// NOLINTNEXTLINE(misc-no-recursion): types have a greatest depth
static void walk(Translator *t, const Type *type, Cursor *at, Visit *visit) {
    spend(t, 1);
    if (type->kind == SpvOpTypeVector || !type->length) {
        Cursor each = *at;
        each.is_float = holds_floats(type);
        for (; each.cell < at->cell + type->scalars; each.cell++, each.component++) {
            JOB_REQUIRE(t->job,
                        each.built_in ||
                            (each.location < LOCATION_COMPONENTS / 4 && each.component < 4),
                        "there is no component %u of location %u", each.component, each.location);
            visit(t, &each);
        }
        at->cell = each.cell;
        at->location++;
        return;
    }
    for (uint32_t i = 0; i < type->length; i++) {
        Cursor each = *at;
        if (type->members) apply_decorations(t, &each, type->id, i);
        walk(t, type->members ? type->members[i] : type->element, &each, visit);
        at->cell = each.cell;
        at->location = each.location;
    }
}

static void walk_variables(Translator *t, SpvStorageClass storage, Visit *visit) {
    t->words = t->module.entry;
    for (uint32_t i = t->module.first_interface; i < length_of(t->words); i++) {
        const uint32_t id = t->words[i], *definition = module_definition(&t->module, id);
        REQUIRE_THAT(op_of(definition) == SpvOpVariable && definition < t->module.functions,
                     "it lists something that is no global variable");
        if (definition[3] != storage) continue;
        const Object *variable = object_of(t, id);
        Cursor at = {.cell = variable->place.first_cell};
        apply_decorations(t, &at, id, NO_MEMBER);
        walk(t, variable->type->element, &at, visit);
    }
}

Value draw_value(Translator *t, size_t offset) {
    return OP(LOAD_UNIFORM, VALUE_TRUE, BITS(SLOT_DRAW_VALUES), BITS((uint32_t)offset));
}

static _Noreturn void refuse_built_in(const Translator *t, uint32_t built_in) {
    JOB_REFUSE(t->job, "the built-in %s is not supported in this stage",
               spirv_built_in_name(built_in));
}

static Value vertex_input(Translator *t, SpvBuiltIn built_in) {
    switch (built_in) {
    case SpvBuiltInVertexIndex:
        return input_of(t, INPUT_VERTEX_INDEX);
    case SpvBuiltInInstanceIndex:
        return input_of(t, INPUT_INSTANCE_INDEX);
    case SpvBuiltInBaseVertex:
        return draw_value(t, offsetof(SpirvDrawValues, base_vertex));
    case SpvBuiltInBaseInstance:
        return draw_value(t, offsetof(SpirvDrawValues, base_instance));
    case SpvBuiltInDrawIndex:
        return draw_value(t, offsetof(SpirvDrawValues, draw_index));
    default:
        refuse_built_in(t, built_in);
    }
}

static Value fragment_input(Translator *t, SpvBuiltIn built_in, uint32_t k) {
    t->facts.sample_shading |=
        built_in == SpvBuiltInSampleId || built_in == SpvBuiltInSamplePosition;
    const Value place = input_of(t, INPUT_X + k % 4);
    switch (built_in) {
    case SpvBuiltInFragCoord:
        return place;
    case SpvBuiltInSamplePosition:
        return OP(FSUB, place, OP(FLOOR, place));
    case SpvBuiltInPointCoord:
        return input_of(t, INPUT_POINT_COORDINATE + k % 2);
    case SpvBuiltInClipDistance:
        return k < TW_MAX_CLIP_DISTANCES ? input_of(t, INPUT_CLIP_DISTANCE + k) : BITS(0);
    case SpvBuiltInFrontFacing:
        return OP(FLESS, REAL(0), input_of(t, INPUT_FACING));
    case SpvBuiltInPrimitiveId:
        return input_of(t, INPUT_PRIMITIVE);
    case SpvBuiltInSampleId:
        return input_of(t, INPUT_SAMPLE_INDEX);
    case SpvBuiltInSampleMask:
        return k ? BITS(0) : input_of(t, INPUT_COVERAGE);
    case SpvBuiltInHelperInvocation:
        return inverse_of(t, input_of(t, INPUT_LIVE));
    default:
        refuse_built_in(t, built_in);
    }
}

/* A subgroup is one invocation, so that no result depends on how invocations are batched. */
static Value compute_input(Translator *t, SpvBuiltIn built_in, uint32_t k) {
    const uint32_t *size = t->facts.group_size;
    Value index = BITS(0);
    switch (built_in) {
    case SpvBuiltInNumWorkgroups:
        return draw_value(t, offsetof(SpirvDrawValues, group_count) + 4 * k);
    case SpvBuiltInWorkgroupId:
        return input_of(t, INPUT_GROUP + k);
    case SpvBuiltInLocalInvocationId:
        return input_of(t, INPUT_LOCAL + k);
    case SpvBuiltInGlobalInvocationId:
        return input_of(t, INPUT_GLOBAL + k);
    case SpvBuiltInSubgroupSize:
        return BITS(1);
    case SpvBuiltInSubgroupLocalInvocationId:
        return BITS(0);
    case SpvBuiltInNumSubgroups:
        return BITS(size[0] * size[1] * size[2]);
    case SpvBuiltInSubgroupId:
    case SpvBuiltInLocalInvocationIndex:
        for (uint32_t axis = 3; axis-- > 0;) {
            if (size[axis] > 1)
                index = OP(ADD, OP(MUL, index, BITS(size[axis])), input_of(t, INPUT_LOCAL + axis));
        }
        return index;
    default:
        refuse_built_in(t, built_in);
    }
}

static Value built_in_input(Translator *t, SpvBuiltIn built_in, uint32_t k) {
    if (built_in == SpvBuiltInDeviceIndex) return BITS(0);
    if (built_in == SpvBuiltInViewIndex)
        return draw_value(t, offsetof(SpirvDrawValues, view_index));
    if (t->model == SpvExecutionModelVertex) return vertex_input(t, built_in);
    return t->model == SpvExecutionModelFragment ? fragment_input(t, built_in, k)
                                                 : compute_input(t, built_in, k % 3);
}

static void read_input(Translator *t, const Cursor *at) {
    if (at->built_in) {
        t->cells[at->cell] = built_in_input(t, at->built_in->value, at->cell - at->built_in_start);
        return;
    }
    const uint32_t input = 4 * at->location + at->component;
    JOB_REQUIRE(t->job,
                t->model == SpvExecutionModelFragment ||
                    (t->model == SpvExecutionModelVertex && input < TW_MAX_ATTRIBUTES),
                "this stage has no input at location %u", at->location);
    t->facts.flat |= tw_varyings(input, at->flat);
    t->facts.linear |= tw_varyings(input, at->linear && !at->flat);
    t->cell_inputs[at->cell] = input + 1;
    t->cells[at->cell] = at->centroid && t->model == SpvExecutionModelFragment
                             ? input_at_centroid(t, input)
                             : input_of(t, input);
}

void interface_read(Translator *t) {
    t->global_cells = t->cell_count;
    t->cell_inputs = JOB_NEW(t->job, Input, t->global_cells);
    walk_variables(t, SpvStorageClassInput, read_input);
}

/* A block declares every built-in, whether the shader writes it or not. One that stays 0 is taken
   as unwritten, unless 0 would have an effect. */
static void write_built_in(Translator *t, SpvBuiltIn built_in, uint32_t k, Value value) {
    Value *outputs = t->graph.outputs;
    StageFacts *facts = &t->facts;
    if (built_in == SpvBuiltInPosition && k < 4) {
        outputs[OUTPUT_POSITION + k] = value;
    } else if (built_in == SpvBuiltInFragDepth) {
        outputs[OUTPUT_DEPTH] = value;
    } else if (built_in == SpvBuiltInSampleMask) {
        if (k == 0) outputs[OUTPUT_SAMPLE_MASK] = value;
    } else if (built_in == SpvBuiltInPointSize) {
        outputs[OUTPUT_POSITION + TW_OUT_POINT_SIZE] = value;
        facts->writes_point_size = value != VALUE_FALSE;
    } else if (built_in == SpvBuiltInClipDistance && k < TW_MAX_CLIP_DISTANCES) {
        outputs[OUTPUT_POSITION + TW_OUT_CLIP_DISTANCE + k] = value;
        if (value != VALUE_FALSE) facts->clip_distance_count = k + 1;
    } else if (value != VALUE_FALSE) {
        refuse_built_in(t, built_in);
    }
}

static void write_output(Translator *t, const Cursor *at) {
    const Value value = t->cells[at->cell];
    if (at->built_in) {
        write_built_in(t, at->built_in->value, at->cell - at->built_in_start, value);
        return;
    }
    JOB_REQUIRE(t->job, t->model != SpvExecutionModelFragment || at->location < TW_MAX_COLORS,
                "there is no color attachment %u", at->location);
    t->graph.outputs[4 * at->location + at->component] = value;
    t->facts.written_locations |= 1U << at->location;
    t->facts.float_locations |= (uint32_t)at->is_float << at->location;
}

/* An alpha keeps its share of the samples, to the nearest one, from the first on. */
static Value samples_for_alpha(Translator *t, Value alpha) {
    const float samples = t->desc->samples ? (float)t->desc->samples : 1;
    const Value share = OP(FMIN, OP(FMAX, alpha, REAL(0)), REAL(1)),
                count = OP(TO_SIGNED, OP(FMA, share, REAL(samples), REAL(0.5F)));
    return OP(SUB, OP(SHIFT_LEFT, BITS(1), count), BITS(1));
}

static void apply_fragment_state(Translator *t) {
    const SpirvPipelineDesc *desc = t->desc;
    Value *outputs = t->graph.outputs, *samples = &outputs[OUTPUT_SAMPLE_MASK];
    *samples = OP(AND, *samples, inverse_of(t, t->cells[CELL_DISCARDED]));
    if (desc->alpha_to_coverage && t->facts.float_locations & 1)
        *samples = OP(AND, *samples, samples_for_alpha(t, outputs[3]));
    t->facts.written_locations &= ~desc->unused_locations;
    for (uint32_t location = 0; location < TW_MAX_COLORS; location++) {
        if (desc->alpha_to_one && t->facts.float_locations >> location & 1)
            outputs[4 * location + 3] = REAL(1);
    }
}

void interface_write(Translator *t) {
    t->graph.outputs[OUTPUT_SAMPLE_MASK] = VALUE_TRUE;
    walk_variables(t, SpvStorageClassOutput, write_output);
    if (t->model == SpvExecutionModelFragment) apply_fragment_state(t);
}
