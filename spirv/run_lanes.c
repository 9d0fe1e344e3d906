/* The kernels that jump, look across lanes, or index a lane's own values. */
#include "spirv/kernel.h"

static const Instruction *jump(const Instruction *instruction, const Machine *machine) {
    (void)machine;
    return instruction + (int32_t)instruction->detail;
}

static const Instruction *repeat(const Instruction *instruction, const Machine *machine) {
    static const Instruction end;
    const SpirvDraw *draw = machine->invocation->draw;
    SpirvLoopLimit *limit = draw->loop_limit;
    if (!limit || (!limit->stopped && ++*machine->loop_turns <= limit->most_turns))
        return jump(instruction, machine);
    if (!limit->stopped) limit->stopped = draw->pipeline;
    return &end;
}

static const Instruction *skip_by_scalar(const Instruction *instruction, const Machine *machine) {
    return machine->scalars[instruction->operands[0]] ? instruction + 1
                                                      : jump(instruction, machine);
}

static const Instruction *skip_by_mask(const Instruction *instruction, const Machine *machine) {
    const uint32_t *mask = array_of(machine, instruction->operands[0]);
    uint32_t any = mask[0];
    if (!any)
        TW_EACH_LANE (i, machine) any |= mask[i];
    return any ? instruction + 1 : jump(instruction, machine);
}

static const Instruction *broadcast(const Instruction *instruction, const Machine *machine) {
    fill_lanes(array_of(machine, instruction->result), machine->scalars[instruction->operands[0]],
               machine->lanes);
    return instruction + 1;
}

TW_INLINE void differentiate(uint32_t *restrict out, const uint32_t *restrict values,
                             Derivative kind, size_t lanes) {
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

static const Instruction *run_derivative(const Instruction *instruction, const Machine *machine) {
    uint32_t *out = storage_of(machine, instruction->result);
    const uint32_t *values = storage_of(machine, instruction->operands[0]);
    const size_t lanes = machine->lanes & ~(size_t)15;
    /* A kind that is a constant makes a loop that vectorizes. */
    if (!(instruction->result & IN_LANES)) {
        *out = 0;
    } else if (instruction->detail == DERIVATIVE_FINE) {
        differentiate(out, values, DERIVATIVE_FINE, lanes);
    } else if (instruction->detail == (DERIVATIVE_FINE | DERIVATIVE_DOWN)) {
        differentiate(out, values, DERIVATIVE_FINE | DERIVATIVE_DOWN, lanes);
    } else {
        differentiate(out, values, instruction->detail, lanes);
    }
    return instruction + 1;
}

static uint32_t candidate(const Instruction *instruction, uint32_t index) {
    return index < instruction->detail ? instruction->operands[1 + index] : 0;
}

static const Instruction *pick_for_all(const Instruction *instruction, const Machine *machine) {
    const uint32_t chosen = candidate(instruction, machine->scalars[instruction->operands[0]]);
    uint32_t *out = storage_of(machine, instruction->result);
    if (chosen & IN_LANES) {
        copy_lanes(out, array_of(machine, chosen), machine->lanes);
    } else if (instruction->result & IN_LANES) {
        fill_lanes(out, machine->scalars[chosen], machine->lanes);
    } else {
        *out = machine->scalars[chosen];
    }
    return instruction + 1;
}

static const Instruction *pick_for_each(const Instruction *instruction, const Machine *machine) {
    const uint32_t *indices = array_of(machine, instruction->operands[0]);
    uint32_t *restrict out = array_of(machine, instruction->result);
    for (size_t i = 0; i < machine->lanes; i++)
        out[i] = lane_of(machine, candidate(instruction, indices[i]), i);
    return instruction + 1;
}

/* The array of lanes for a local word. An offset that is too great stays inside its variable. */
static uint32_t *local_word(const Instruction *instruction, const Machine *machine,
                            uint32_t offset) {
    const uint32_t first = machine->scalars[instruction->operands[LOCAL_FIRST]];
    return machine->locals +
           (first + (offset < instruction->detail ? offset : instruction->detail)) *
               machine->stride;
}

static const Instruction *load_local(const Instruction *instruction, const Machine *machine) {
    const uint32_t *offsets = storage_of(machine, instruction->operands[LOCAL_OFFSET]);
    uint32_t *restrict out = array_of(machine, instruction->result);
    if (instruction->operands[LOCAL_OFFSET] & IN_LANES) {
        for (size_t i = 0; i < machine->lanes; i++)
            out[i] = local_word(instruction, machine, offsets[i])[i];
    } else {
        copy_lanes(out, local_word(instruction, machine, *offsets), machine->lanes);
    }
    return instruction + 1;
}

static const Instruction *store_local(const Instruction *instruction, const Machine *machine) {
    const uint32_t *numbers = instruction->operands;
    Lanes room[2];
    const uint32_t *offsets = storage_of(machine, numbers[LOCAL_OFFSET]),
                   *mask = lanes_of(machine, numbers[LOCAL_MASK], room[0]),
                   *values = lanes_of(machine, numbers[LOCAL_VALUE], room[1]);
    if (numbers[LOCAL_OFFSET] & IN_LANES) {
        for (size_t i = 0, lanes = machine->lanes & ~15U; i < lanes; i++) {
            uint32_t *word = local_word(instruction, machine, offsets[i]) + i;
            *word = (values[i] & mask[i]) | (*word & ~mask[i]);
        }
    } else {
        uint32_t *words = local_word(instruction, machine, *offsets);
        TW_EACH_LANE (i, machine) words[i] = (values[i] & mask[i]) | (words[i] & ~mask[i]);
    }
    return instruction + 1;
}

Kernel TARGETED(find_lane_kernel)(Op op, uint32_t shape) {
    switch (op) {
    case OP_SKIP:
        return shape & 1 ? skip_by_scalar : skip_by_mask;
    case OP_REPEAT:
        return repeat;
    case OP_BROADCAST:
        return broadcast;
    case OP_DERIVATIVE:
        return run_derivative;
    case OP_PICK:
        return shape & 1 ? pick_for_all : pick_for_each;
    case OP_LOAD_LOCAL:
        return load_local;
    case OP_STORE_LOCAL:
        return store_local;
    default:
        return NULL;
    }
}
