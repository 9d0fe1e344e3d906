/* Loads, stores and atomics. Each is checked against its buffer's size. A lane outside the mask or
   the buffer reads 0, whatever the other lanes do, so no result depends on a lane's neighbors. */
#include "spirv/kernel.h"

enum { MASK, SLOT, OFFSET, VALUE, COMPARATOR, LOAD_OPERANDS = VALUE };

static SpirvBuffer buffer_at(const Invocation *invocation, uint32_t slot, size_t lane) {
    const SpirvDraw *draw = invocation->draw;
    if (slot < draw->buffer_count) return draw->buffers[slot];
    if (slot == SLOT_PUSH_CONSTANTS) return draw->push_constants;
    if (slot == SLOT_DRAW_VALUES) return (SpirvBuffer){(void *)&draw->values, sizeof draw->values};
    if (slot != SLOT_SHARED) return (SpirvBuffer){0};
    SpirvBuffer shared = invocation->shared;
    if (invocation->shared_starts)
        shared.data = (uint8_t *)shared.data + invocation->shared_starts[lane];
    return shared;
}

/* NULL if it lies outside its buffer. */
static uint32_t *word_at(const Instruction *instruction, const Machine *machine, size_t lane,
                         uint32_t added) {
    const uint32_t *numbers = instruction->operands;
    const SpirvBuffer buffer =
        buffer_at(machine->invocation, lane_of(machine, numbers[SLOT], lane), lane);
    const uint32_t index = (lane_of(machine, numbers[OFFSET], lane) + added) / 4;
    return index < buffer.bytes / 4 ? (uint32_t *)buffer.data + index : NULL;
}

static uint32_t *masked_word_at(const Instruction *instruction, const Machine *machine, size_t lane,
                                uint32_t added) {
    return lane_of(machine, instruction->operands[MASK], lane)
               ? word_at(instruction, machine, lane, added)
               : NULL;
}

/* Other threads may be writing the word, as a shader's own races allow. */
static uint32_t load(const uint32_t *word) {
    return word ? __atomic_load_n(word, __ATOMIC_RELAXED) : 0;
}

/* The words that a batch reaches, if all lie in one buffer and so need no more checks. */
typedef struct Reach {
    uint32_t *words; /* NULL if no lane is in the mask */
    const uint32_t *mask;
    bool one_word;
    Lanes indices; /* a lane outside the mask has that of one inside */
    Lanes mask_room;
} Reach;

/* Returns false if the lanes must be checked one by one. */
static bool find_reach(const Instruction *instruction, const Machine *machine, uint32_t most_added,
                       Reach *reach) {
    const uint32_t *numbers = instruction->operands;
    if (numbers[SLOT] & IN_LANES) return false;
    const uint32_t slot = machine->scalars[numbers[SLOT]];
    const SpirvBuffer buffer = buffer_at(machine->invocation, slot, 0);
    const uint32_t *mask = reach->mask = lanes_of(machine, numbers[MASK], reach->mask_room),
                   *offsets = lanes_of(machine, numbers[OFFSET], reach->indices),
                   *starts = slot == SLOT_SHARED ? machine->invocation->shared_starts : NULL;
    uint32_t least = UINT32_MAX, greatest = 0, bits = most_added;
    TW_EACH_LANE (i, machine) {
        /* A damaged module can branch on a number, whose mask is neither all ones nor zeros. */
        const uint32_t inside = mask[i] ? UINT32_MAX : 0, low = offsets[i] | ~inside,
                       high = offsets[i] & inside;
        least = low < least ? low : least;
        greatest = high > greatest ? high : greatest;
        bits |= high;
    }
    reach->words = least > greatest ? NULL : buffer.data;
    if (least > greatest) return true;
    if (bits % 4 || (uint64_t)greatest + most_added + 4 > buffer.bytes) return false;
    reach->one_word = least == greatest && !starts;
    TW_EACH_LANE (i, machine) reach->indices[i] = (mask[i] ? offsets[i] : least) / 4;
    if (starts)
        TW_EACH_LANE (i, machine) reach->indices[i] += starts[i] / 4;
    return true;
}

static void load_part(uint32_t *restrict out, const Reach *reach, uint32_t added, size_t lanes) {
    if (!reach->words) {
        fill_lanes(out, 0, lanes);
        return;
    }
    const uint32_t *words = reach->words + added / 4, *mask = reach->mask;
    if (reach->one_word) {
        const uint32_t value = load(words + reach->indices[0]);
        TW_EACH_OF (i, lanes & ~15U) out[i] = value & mask[i];
        return;
    }
    for (size_t i = 0; i < lanes; i++)
        out[i] = __atomic_load_n(words + reach->indices[i], __ATOMIC_RELAXED) & mask[i];
}

typedef uint32_t Four __attribute__((vector_size(16), aligned(4), may_alias));

/* Loads four words in a row for each lane, as one vector, and transposes them. A race can only tear
   the vector between its words. */
__attribute__((no_sanitize("thread"))) static void
load_four_parts(const Machine *machine, const Reach *reach, const LoadPart *parts) {
    const uint32_t *words = reach->words + parts[0].offset / 4;
    Four *out[4];
    for (int k = 0; k < 4; k++) out[k] = (Four *)array_of(machine, parts[k].result);
    const Four *masks = (const Four *)reach->mask;
    for (size_t i = 0, end = machine->lanes / 4; i < end; i++) {
        const uint32_t *indices = reach->indices + 4 * i;
        const Four a = *(const Four *)(words + indices[0]), b = *(const Four *)(words + indices[1]),
                   c = *(const Four *)(words + indices[2]), d = *(const Four *)(words + indices[3]),
                   low_ab = __builtin_shufflevector(a, b, 0, 4, 1, 5),
                   low_cd = __builtin_shufflevector(c, d, 0, 4, 1, 5),
                   high_ab = __builtin_shufflevector(a, b, 2, 6, 3, 7),
                   high_cd = __builtin_shufflevector(c, d, 2, 6, 3, 7), mask = masks[i];
        out[0][i] = __builtin_shufflevector(low_ab, low_cd, 0, 1, 4, 5) & mask;
        out[1][i] = __builtin_shufflevector(low_ab, low_cd, 2, 3, 6, 7) & mask;
        out[2][i] = __builtin_shufflevector(high_ab, high_cd, 0, 1, 4, 5) & mask;
        out[3][i] = __builtin_shufflevector(high_ab, high_cd, 2, 3, 6, 7) & mask;
    }
}

static bool are_four_in_a_row(const LoadPart *parts, const LoadPart *end) {
    bool in_a_row = end - parts >= 4;
    for (uint32_t k = 1; in_a_row && k < 4; k++)
        in_a_row = parts[k].offset == parts[0].offset + 4 * k;
    return in_a_row;
}

static void load_lanes(const Instruction *instruction, const Machine *machine,
                       const LoadPart *parts, const LoadPart *end) {
    uint32_t most_added = 0, bits = 0;
    for (const LoadPart *part = parts; part < end; part++) {
        most_added = part->offset > most_added ? part->offset : most_added;
        bits |= part->offset;
    }
    Reach reach;
    const bool inside = bits % 4 == 0 && find_reach(instruction, machine, most_added, &reach);
    for (const LoadPart *part = parts; part < end; part++) {
        uint32_t *out = array_of(machine, part->result);
        if (!inside) {
            for (size_t i = 0; i < machine->lanes; i++)
                out[i] = load(masked_word_at(instruction, machine, i, part->offset));
        } else if (reach.words && !reach.one_word && are_four_in_a_row(part, end)) {
            load_four_parts(machine, &reach, part);
            part += 3;
        } else {
            load_part(out, &reach, part->offset, machine->lanes);
        }
    }
}

/* A scalar is loaded whatever the mask is. */
static const Instruction *run_load(const Instruction *instruction, const Machine *machine) {
    const LoadPart *parts = (const LoadPart *)(instruction->operands + LOAD_OPERANDS),
                   *end = parts + instruction->part_count;
    if (parts->result & IN_LANES) {
        load_lanes(instruction, machine, parts, end);
        return instruction + 1;
    }
    for (const LoadPart *part = parts; part < end; part++)
        machine->scalars[part->result] = load(word_at(instruction, machine, 0, part->offset));
    return instruction + 1;
}

static const Instruction *run_store(const Instruction *instruction, const Machine *machine) {
    Lanes room;
    const uint32_t *values = lanes_of(machine, instruction->operands[VALUE], room);
    const size_t lanes = machine->lanes & ~15U;
    Reach reach;
    if (!find_reach(instruction, machine, instruction->detail, &reach)) {
        for (size_t i = 0; i < lanes; i++) {
            uint32_t *word = masked_word_at(instruction, machine, i, instruction->detail);
            if (word) __atomic_store_n(word, values[i], __ATOMIC_RELAXED);
        }
    } else if (reach.words) {
        uint32_t *words = reach.words + instruction->detail / 4;
        for (size_t i = 0; i < lanes; i++) {
            if (reach.mask[i])
                __atomic_store_n(words + reach.indices[i], values[i], __ATOMIC_RELAXED);
        }
    }
    return instruction + 1;
}

uint32_t TARGETED(run_atomic)(uint32_t atomic, uint32_t *word, uint32_t value,
                              uint32_t comparator) {
    if (!word) return 0;
    if (atomic == OP_ADD) return __atomic_fetch_add(word, value, __ATOMIC_SEQ_CST);
    if (atomic == ATOMIC_EXCHANGE) return __atomic_exchange_n(word, value, __ATOMIC_SEQ_CST);
    if (atomic == ATOMIC_COMPARE_EXCHANGE) {
        __atomic_compare_exchange_n(word, &comparator, value, false, __ATOMIC_SEQ_CST,
                                    __ATOMIC_SEQ_CST);
        return comparator;
    }
    uint32_t old = load(word);
    while (!__atomic_compare_exchange_n(word, &old, op_apply(atomic, (uint32_t[]){old, value}, 2),
                                        false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        continue;
    return old;
}

static const Instruction *run_atomics(const Instruction *instruction, const Machine *machine) {
    const uint32_t *numbers = instruction->operands;
    uint32_t *out = array_of(machine, instruction->result);
    for (size_t i = 0; i < machine->lanes; i++)
        out[i] = TARGETED(run_atomic)(
            instruction->detail, masked_word_at(instruction, machine, i, 0),
            lane_of(machine, numbers[VALUE], i), lane_of(machine, numbers[COMPARATOR], i));
    return instruction + 1;
}

static const Instruction *measure_buffers(const Instruction *instruction, const Machine *machine) {
    uint32_t *out = storage_of(machine, instruction->result);
    for (size_t i = 0; i < width_of(machine, instruction->result); i++)
        out[i] =
            buffer_at(machine->invocation, lane_of(machine, instruction->operands[0], i), i).bytes;
    return instruction + 1;
}

Kernel TARGETED(find_memory_kernel)(Op op) {
    return op == OP_BUFFER_BYTES ? measure_buffers
           : op == OP_STORE      ? run_store
           : op == OP_ATOMIC     ? run_atomics
                                 : run_load;
}
