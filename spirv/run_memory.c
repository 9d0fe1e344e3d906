/* Loads, stores and atomics. Each is checked against its buffer's size. A lane outside the mask or
   the buffer reads 0, whatever the other lanes do, so no result depends on a lane's neighbors. */
#include "spirv/program.h"

static SpirvBuffer buffer_at(const Invocation *invocation, uint32_t slot, size_t lane) {
    const SpirvDraw *draw = invocation->draw;
    if (slot < draw->buffer_count) return draw->buffers[slot];
    if (slot == SLOT_PUSH_CONSTANTS) return draw->push_constants;
    if (slot == SLOT_DRAW_VALUES) return (SpirvBuffer){(void *)&draw->values, sizeof draw->values};
    if (slot == SLOT_SHARED && invocation->shared)
        return (SpirvBuffer){invocation->shared[lane], invocation->shared_bytes};
    return (SpirvBuffer){0};
}

static uint32_t *word_at(SpirvBuffer buffer, uint32_t offset) {
    return offset / 4 < buffer.bytes / 4 ? (uint32_t *)buffer.data + offset / 4 : NULL;
}

/* Other threads may be writing the word, as a shader's own races allow. */
static uint32_t load(const uint32_t *word) {
    return word ? __atomic_load_n(word, __ATOMIC_RELAXED) : 0;
}

uint32_t run_atomic(uint32_t atomic, uint32_t *word, uint32_t value, uint32_t comparator) {
    if (!word) return 0;
    if (atomic == OP_ADD) return __atomic_fetch_add(word, value, __ATOMIC_SEQ_CST);
    if (atomic == ATOMIC_EXCHANGE) return __atomic_exchange_n(word, value, __ATOMIC_SEQ_CST);
    if (atomic == ATOMIC_COMPARE_EXCHANGE) {
        __atomic_compare_exchange_n(word, &comparator, value, false, __ATOMIC_SEQ_CST,
                                    __ATOMIC_SEQ_CST);
        return comparator;
    }
    uint32_t old[GROUP_LANES] = {load(word)}, given[GROUP_LANES] = {value}, joined[GROUP_LANES];
    do {
        spirv_kernels_portable[atomic](joined, (Operand){old, 0}, &(Operand){given, 0}, NULL,
                                       GROUP_LANES);
    } while (!__atomic_compare_exchange_n(word, old, joined[0], false, __ATOMIC_SEQ_CST,
                                          __ATOMIC_SEQ_CST));
    return old[0];
}

/* In a loop over an array, the lanes in the mask mostly want one word. Returns whether they did. */
static bool load_once(uint32_t *result, Operand mask, Operand offsets, SpirvBuffer buffer,
                      size_t lanes) {
    const size_t first = first_lane_in(mask, lanes);
    const uint32_t offset = operand_lane(offsets, first % lanes),
                   value = load(word_at(buffer, offset));
    uint32_t differences = 0;
    for (size_t group = 0; group < lanes; group += GROUP_LANES) {
        TW_EACH_OF (i, GROUP_LANES) {
            differences |= (offsets.lanes[i] ^ offset) & mask.lanes[i];
            result[group + i] = value & mask.lanes[i];
        }
        if (differences) return false;
        mask.lanes += mask.step;
        offsets.lanes += offsets.step;
    }
    return true;
}

void run_memory_instruction(const Instruction *instruction, const Operand *operands,
                            const Invocation *invocation) {
    const uint32_t *numbers = instruction->operands;
    const size_t lanes = invocation->lanes;
    const Op op = instruction->op;
    uint32_t *result = (uint32_t *)operands[instruction->result].lanes;
    if (op == OP_BUFFER_BYTES) {
        for (size_t i = 0; i < lanes; i++)
            result[i] = buffer_at(invocation, operand_lane(operands[numbers[0]], i), i).bytes;
        return;
    }
    const Operand mask = operands[numbers[0]], slots = operands[numbers[1]],
                  offsets = operands[numbers[2]];
    const bool one_buffer = !slots.step && slots.lanes[0] != SLOT_SHARED, loads = op <= OP_LOAD;
    SpirvBuffer buffer = buffer_at(invocation, slots.lanes[0], 0);
    if (loads && one_buffer && load_once(result, mask, offsets, buffer, lanes)) return;
    for (size_t i = 0; i < lanes; i++) {
        if (!one_buffer) buffer = buffer_at(invocation, operand_lane(slots, i), i);
        uint32_t *word = operand_lane(mask, i) ? word_at(buffer, operand_lane(offsets, i)) : NULL;
        if (loads) {
            result[i] = load(word);
        } else if (op == OP_ATOMIC) {
            result[i] = run_atomic(instruction->detail, word, operand_lane(operands[numbers[3]], i),
                                   operand_lane(operands[numbers[4]], i));
        } else if (word) {
            __atomic_store_n(word, operand_lane(operands[numbers[3]], i), __ATOMIC_RELAXED);
        }
    }
}
