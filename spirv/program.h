/* A slice of a graph, ready to run: instructions over numbered operands. */
#ifndef SPIRV_PROGRAM_H
#define SPIRV_PROGRAM_H

#include "spirv/kernel.h"

/* The cost of instructions that the same lanes run, one after another. */
typedef struct Tally {
    tw_operations each;
    uint32_t guard;      /* the operand that masks those lanes, or 0 */
    uint32_t loop_depth; /* inside a loop, only the lanes that take this turn run them */
    bool begins_turn;    /* it has no cost, and its guard is the mask of that turn */
} Tally;

/* The scalars are the constants, what the prologue computed for the draw, and then what the program
   computes. The arrays are the inputs, and then the registers. */
typedef struct Program {
    const Instruction *instructions;
    const uint32_t *constants;
    uint32_t constant_count, uniform_count, scalar_count;
    uint32_t input_count, register_count, local_words;
    const Input *inputs;
    const uint32_t *outputs;
    uint32_t output_count;
    const Tally *tallies;
    uint32_t loop_depth;            /* the greatest */
    Kernel copy, broadcast;         /* for the outputs */
    const struct Program *prologue; /* its outputs are the uniforms; NULL if there are none */
} Program;

/* The part of the graph that gives these values, with or without all that has effects. */
const Program *program_schedule(const Graph *graph, const Value *outputs, uint32_t count,
                                bool effects, KernelFinder find_kernel);

/* The memory for its registers and local words. */
size_t program_scratch_bytes(const Program *program, uint32_t lanes);

void program_run(const Program *program, const Invocation *invocation);

/* The part of program_run that executes the instructions, if the invocation has a meter. */
void program_execute_metered(const Program *program, const Machine *machine);

/* Runs the prologue. */
void program_find_uniforms(const Program *program, const SpirvDraw *draw, uint32_t *uniforms);

#endif
