/* A slice of a graph, ready to run: instructions over numbered operands. */
#ifndef SPIRV_PROGRAM_H
#define SPIRV_PROGRAM_H

#include "spirv/graph.h"

/* Registers lie on the stack of the thread that shades, at about a kilobyte each. */
enum { MOST_REGISTERS = 2048, MOST_OPERAND_NUMBERS = 8192 };

/* A texture call's results follow its operands, with 0 for those that nothing needs. */
typedef struct Instruction {
    Op op;
    uint32_t detail; /* a node's, or where a jump goes */
    uint32_t result;
    const uint32_t *operands;
} Instruction;

/* Operands are numbered: scalars, then inputs, then registers. The first scalars are the constants,
   starting with 0, and the rest are what the prologue computed for the draw. */
typedef struct Program {
    const Kernel *kernels;
    const Instruction *instructions;
    uint32_t instruction_count;
    const uint32_t *constants;
    uint32_t constant_count, uniform_count, input_count, register_count;
    const Input *inputs;
    const uint32_t *outputs;
    uint32_t output_count;
    const struct Program *prologue; /* its outputs are the uniforms; NULL if there are none */
} Program;

/* The part of the graph that gives these values, with or without all that has effects. */
const Program *program_schedule(const Graph *graph, const Value *outputs, uint32_t count,
                                bool effects, const Kernel *kernels);

/* One batch, as a program sees it. */
typedef struct Invocation {
    const SpirvDraw *draw;
    const uint32_t *uniforms;
    const void *const *inputs; /* arrays of lanes, in the order of the program's */
    void *const *outputs;
    uint32_t lanes;
    const tw_texture_unit *textures;
    void *const *shared;
    uint32_t shared_bytes;
} Invocation;

void program_run(const Program *program, const Invocation *invocation);

/* Runs the prologue. */
void program_find_uniforms(const Program *program, const SpirvDraw *draw, uint32_t *uniforms);

/* An instruction that reaches memory or a texture. `operands` are by number, and it writes those
   that are its results. */
void run_memory_instruction(const Instruction *instruction, const Operand *operands,
                            const Invocation *invocation);
void run_texture_instruction(const Instruction *instruction, const Operand *operands,
                             const Invocation *invocation);

/* Returns the old value. */
uint32_t run_atomic(uint32_t atomic, uint32_t *word, uint32_t value, uint32_t comparator);

static inline uint32_t operand_lane(Operand operand, size_t lane) {
    return operand.lanes[operand.step ? lane : 0];
}

/* The number of lanes if the mask has none. */
static inline size_t first_lane_in(Operand mask, size_t lanes) {
    if (!mask.step) return mask.lanes[0] ? 0 : lanes;
    for (size_t first = 0; first < lanes; first += GROUP_LANES) {
        uint32_t any = 0;
        TW_EACH_OF (i, GROUP_LANES) any |= mask.lanes[first + i];
        if (!any) continue;
        while (!mask.lanes[first]) first++;
        return first;
    }
    return lanes;
}

#endif
