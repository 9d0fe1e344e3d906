/* Runs a program over one batch, an instruction at a time. So every lane has finished one
   instruction before any starts the next, and a barrier needs no code. */
#include <alloca.h>

#include "spirv/program.h"

enum { LINE_BYTES = 64 };

static void differentiate(uint32_t *out, const uint32_t *values, Derivative kind, size_t lanes) {
    const size_t step = kind & DERIVATIVE_DOWN ? 2 : 1,
                 other = kind & DERIVATIVE_FINE ? 3 - step : 0;
    for (size_t quad = 0; quad < lanes; quad += 4) {
        for (size_t i = 0; i < 4; i++) {
            const uint32_t *from = values + quad + (i & other);
            out[quad + i] =
                tw_bits_of(tw_float_from_bits(from[step]) - tw_float_from_bits(from[0]));
        }
    }
}

static void execute(const Program *program, const Operand *operands, const Invocation *invocation) {
    const size_t lanes = invocation->lanes;
    for (uint32_t next = 0; next < program->instruction_count;) {
        const Instruction *instruction = &program->instructions[next++];
        const uint32_t *numbers = instruction->operands;
        uint32_t *result = (uint32_t *)operands[instruction->result].lanes;
        if (instruction->op < OP_KERNEL_COUNT) {
            program->kernels[instruction->op](result, operands[numbers[0]], &operands[numbers[1]],
                                              &operands[numbers[2]], lanes);
        } else if (instruction->op == OP_SKIP) {
            if (first_lane_in(operands[numbers[0]], lanes) == lanes) next = instruction->detail;
        } else if (instruction->op == OP_REPEAT) {
            next = instruction->detail;
        } else if (instruction->op == OP_DERIVATIVE) {
            differentiate(result, operands[numbers[0]].lanes, instruction->detail, lanes);
        } else if (instruction->op == OP_TEXTURE) {
            run_texture_instruction(instruction, operands, invocation);
        } else {
            run_memory_instruction(instruction, operands, invocation);
        }
    }
}

/* A prologue's outputs are one lane each, and lie together in the invocation's first array. */
static void run(const Program *program, const Invocation *invocation, bool is_prologue) {
    const size_t scalar_count = program->constant_count + program->uniform_count,
                 first_register = scalar_count + program->input_count;
    /* A small batch's registers lie close together. The extra group keeps those of a full one from
       sharing cache sets. */
    const size_t stride = invocation->lanes + GROUP_LANES,
                 words = scalar_count * GROUP_LANES + program->register_count * stride;
    Operand *operands = alloca((first_register + program->register_count) * sizeof *operands);
    uint8_t *room = alloca(words * sizeof(uint32_t) + LINE_BYTES);
    uint32_t *space = (uint32_t *)(room + LINE_BYTES - (uintptr_t)room % LINE_BYTES);
    for (size_t i = 0; i < scalar_count; i++, space += GROUP_LANES) {
        const uint32_t bits = i < program->constant_count
                                  ? program->constants[i]
                                  : invocation->uniforms[i - program->constant_count];
        TW_EACH_OF (lane, GROUP_LANES) space[lane] = bits;
        operands[i] = (Operand){space, 0};
    }
    for (size_t i = 0; i < program->input_count; i++)
        operands[scalar_count + i] = (Operand){invocation->inputs[i], GROUP_LANES};
    for (size_t i = 0; i < program->register_count; i++)
        operands[first_register + i] = (Operand){space + i * stride, GROUP_LANES};
    execute(program, operands, invocation);
    for (size_t i = 0; i < program->output_count; i++) {
        const Operand output = operands[program->outputs[i]];
        if (is_prologue) {
            ((uint32_t *)invocation->outputs[0])[i] = output.lanes[0];
        } else {
            program->kernels[OP_COPY](invocation->outputs[i], output, NULL, NULL,
                                      invocation->lanes);
        }
    }
}

void program_run(const Program *program, const Invocation *invocation) {
    run(program, invocation, false);
}

void program_find_uniforms(const Program *program, const SpirvDraw *draw, uint32_t *uniforms) {
    void *const results = uniforms;
    const Invocation once = {draw, uniforms, (const void *[]){NULL}, &results,
                             .lanes = GROUP_LANES};
    if (program->prologue) run(program->prologue, &once, true);
}
