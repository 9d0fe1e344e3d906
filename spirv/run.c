/* Runs a program over one batch, an instruction at a time. So every lane has finished one
   instruction before any starts the next, and a barrier needs no code. */
#include <alloca.h>

#include "base/integers.h"
#include "spirv/program.h"

enum { LINE_BYTES = 64 };

/* Up to a whole batch, registers lie as an array of tw_lanes does, so a lookup can fill them. */
static size_t register_stride(uint32_t lanes) {
    return (size_t)divide_up(lanes, TW_BATCH_LANES) * (sizeof(tw_lanes) / sizeof(uint32_t));
}

size_t program_scratch_bytes(const Program *program, uint32_t lanes) {
    return LINE_BYTES + sizeof(uint32_t) * register_stride(lanes) *
                            (program->register_count + program->local_words);
}

static void execute(const Program *program, const Machine *machine) {
    memcpy(machine->scalars, program->constants, program->constant_count * sizeof(uint32_t));
    if (machine->invocation->meter) {
        program_execute_metered(program, machine);
        return;
    }
    for (const Instruction *next = program->instructions; next->run;)
        next = next->run(next, machine);
}

void program_run(const Program *program, const Invocation *invocation) {
    const size_t stride = register_stride(invocation->lanes),
                 array_count = program->input_count + program->register_count;
    uint8_t *room = invocation->scratch ? invocation->scratch
                                        : alloca(program_scratch_bytes(program, invocation->lanes));
    uint32_t *space = (uint32_t *)(room + LINE_BYTES - (uintptr_t)room % LINE_BYTES);
    uint32_t **arrays = alloca((array_count + 1) * sizeof *arrays);
    memcpy(arrays, invocation->inputs, program->input_count * sizeof *arrays);
    for (size_t i = program->input_count; i < array_count; i++, space += stride) arrays[i] = space;
    /* A register that ends with an output lies in that output's array all along. */
    for (uint32_t i = 0; i < program->output_count; i++) {
        if (program->outputs[i] >= (IN_LANES | program->input_count) && invocation->outputs[i])
            arrays[program->outputs[i] - IN_LANES] = invocation->outputs[i];
    }
    const Machine machine = {arrays,
                             alloca(program->scalar_count * sizeof(uint32_t)),
                             invocation->lanes,
                             space,
                             stride,
                             invocation,
                             &(uint64_t){0}};
    if (program->local_words) memset(space, 0, program->local_words * stride * sizeof *space);
    if (program->uniform_count)
        memcpy(machine.scalars + program->constant_count, invocation->uniforms,
               program->uniform_count * sizeof(uint32_t));
    execute(program, &machine);
    for (uint32_t i = 0; i < program->output_count; i++) {
        if (!invocation->outputs[i] ||
            storage_of(&machine, program->outputs[i]) == invocation->outputs[i])
            continue;
        const Instruction move = {.operands = &program->outputs[i],
                                  .result = IN_LANES | (uint32_t)array_count};
        arrays[array_count] = invocation->outputs[i];
        (program->outputs[i] & IN_LANES ? program->copy : program->broadcast)(&move, &machine);
    }
}

void program_find_uniforms(const Program *program, const SpirvDraw *draw, uint32_t *uniforms) {
    const Program *prologue = program->prologue;
    if (!prologue) return;
    const Machine machine = {.scalars = alloca(prologue->scalar_count * sizeof(uint32_t)),
                             .invocation = &(Invocation){.draw = draw},
                             .loop_turns = &(uint64_t){0}};
    execute(prologue, &machine);
    for (uint32_t i = 0; i < prologue->output_count; i++)
        uniforms[i] = machine.scalars[prologue->outputs[i]];
}

uint32_t op_apply(Op op, const uint32_t *operands, uint32_t count) {
    static const uint32_t numbers[MOST_FORMULA_OPERANDS] = {1, 2, 3, 4, 5, 6, 7, 8};
    uint32_t scalars[1 + MOST_FORMULA_OPERANDS] = {0};
    memcpy(scalars + 1, operands, count * sizeof *operands);
    find_kernel_portable(op, (1U << count) - 1)(&(Instruction){.operands = numbers},
                                                &(Machine){.scalars = scalars});
    return scalars[0];
}
