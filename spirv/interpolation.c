/* A fragment shader's inputs at other places in its pixel than the one that is shaded.

   An input over clip w is linear on the screen, and so is 1 over w. Their differences across the
   quad therefore give both at any place. */
#include <spirv/unified1/GLSL.std.450.h>

#include "spirv/translator.h"

enum { MOST_SAMPLES = 16 };

/* From the place that is shaded, in pixels. */
typedef struct Shift {
    Value by[2];
} Shift;

static uint32_t sample_count(const Translator *t) {
    return t->desc->samples ? t->desc->samples : 1;
}

static Value shifted_linearly(Translator *t, Value value, Shift shift) {
    Value sum = value;
    for (uint32_t axis = 0; axis < 2; axis++) {
        const Value slope = graph_add(&t->graph, OP_DERIVATIVE,
                                      DERIVATIVE_FINE | (axis ? DERIVATIVE_DOWN : 0), &value, 1);
        sum = OP(FMA, slope, shift.by[axis], sum);
    }
    return sum;
}

static Value input_at(Translator *t, Input input, Shift shift) {
    const Value here = input_of(t, input), inverse_w = input_of(t, INPUT_INVERSE_W);
    if (t->facts.flat >> input & 1) return here;
    const Value there = t->facts.linear >> input & 1
                            ? shifted_linearly(t, here, shift)
                            : OP(FDIV, shifted_linearly(t, OP(FMUL, here, inverse_w), shift),
                                 shifted_linearly(t, inverse_w, shift)),
                stays = OP(AND, OP(FEQUAL, shift.by[0], REAL(0)), OP(FEQUAL, shift.by[1], REAL(0)));
    return OP(SELECT, stays, here, there);
}

/* To a place that is given from the pixel's center. */
static Shift shift_to(Translator *t, Value across, Value down) {
    Shift shift = {{across, down}};
    for (uint32_t axis = 0; axis < 2; axis++) {
        const Value shaded = input_of(t, INPUT_X + axis),
                    center = OP(FADD, OP(FLOOR, shaded), REAL(0.5F));
        shift.by[axis] = OP(FADD, OP(FSUB, center, shaded), shift.by[axis]);
    }
    return shift;
}

/* A sample that does not exist lies at the center. */
static Shift shift_to_sample(Translator *t, Value sample) {
    Value operands[2][1 + MOST_SAMPLES] = {{sample}, {sample}};
    uint32_t count = 1;
    for (float at[2]; count <= MOST_SAMPLES && tw_sample_position(sample_count(t), count - 1, at);
         count++) {
        for (int axis = 0; axis < 2; axis++) operands[axis][count] = REAL(at[axis] - 0.5F);
    }
    const Value across = graph_add(&t->graph, OP_PICK, 0, operands[0], count);
    return shift_to(t, across, graph_add(&t->graph, OP_PICK, 0, operands[1], count));
}

/* By Vulkan's rule, a pixel whose samples are all covered has its centroid at its center. Any other
   has it at the first that is. */
static Shift shift_to_centroid(Translator *t) {
    const Value covered = input_of(t, INPUT_COVERAGE),
                first = OP(HIGHEST_BIT, OP(AND, covered, OP(SUB, BITS(0), covered)));
    return shift_to_sample(t, OP(OR, first, OP(EQUAL, covered, BITS((1U << sample_count(t)) - 1))));
}

Value input_at_centroid(Translator *t, Input input) {
    return sample_count(t) == 1 ? input_of(t, input) : input_at(t, input, shift_to_centroid(t));
}

/* The cells that the pointer can reach hold the moved inputs for the length of one load. */
void translate_interpolation(Translator *t, uint32_t function, Object *result) {
    const Object *pointer = operand(t, 5);
    const uint32_t first = pointer->place.first_cell,
                   count = pointer->place.reach + result->type->scalars;
    REQUIRE_THAT(t->model == SpvExecutionModelFragment && pointer->place.space == SPACE_CELLS &&
                     first + count <= t->global_cells,
                 "it needs a fragment shader's input");
    const Shift shift = function == GLSLstd450InterpolateAtCentroid ? shift_to_centroid(t)
                        : function == GLSLstd450InterpolateAtSample
                            ? shift_to_sample(t, part(t, 6, 0))
                            : shift_to(t, part(t, 6, 0), part(t, 6, 1));
    spend(t, count);
    const Value *kept =
        memcpy(JOB_NEW(t->job, Value, count), t->cells + first, count * sizeof(Value));
    for (uint32_t cell = first; cell < first + count; cell++) {
        if (t->cell_inputs[cell]) t->cells[cell] = input_at(t, t->cell_inputs[cell] - 1, shift);
    }
    load_through(t, pointer, result);
    memcpy(t->cells + first, kept, count * sizeof(Value));
}
