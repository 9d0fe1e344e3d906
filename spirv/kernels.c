/* The formulas' kernels: a loop for each operation and shape, which the compiler vectorizes. */
#include "spirv/functions.h"
#include "spirv/kernel.h"

#define DEFINE_FORMULA(name, operands, weight, expression) \
    enum { OPERANDS_##name = (operands) }; \
    TW_INLINE uint32_t apply_##name(const uint32_t *given) { \
        const uint32_t a = given[0], b = given[(operands) > 1], c = given[(operands) > 2 ? 2 : 0], \
                       d = given[(operands)-1]; \
        const float x = tw_float_from_bits(a), y = tw_float_from_bits(b), \
                    z = tw_float_from_bits(c); \
        const int32_t i = (int32_t)a, j = (int32_t)b; \
        (void)d, (void)x, (void)y, (void)z, (void)i, (void)j; \
        return (expression); \
    }
#define DEFINE_FLOAT_FORMULA(name, operands, weight, expression) \
    DEFINE_FORMULA(name, operands, weight, tw_bits_of(expression))
#define DEFINE_FUSED_FORMULA(name, outer, position, inner, shapes) \
    enum { OPERANDS_##name = OPERANDS_##inner + OPERANDS_##outer - 1 }; \
    TW_INLINE uint32_t apply_##name(const uint32_t *given) { \
        const uint32_t value = apply_##inner(given), first = given[OPERANDS_##inner], \
                       last = given[OPERANDS_##name - 1]; \
        return apply_##outer((const uint32_t[]){(position) == 0 ? value : first, \
                                                (position) == 0   ? first \
                                                : (position) == 1 ? value \
                                                                  : last, \
                                                (position) == 2 ? value : last}); \
    }

FLOAT_OPERATIONS(DEFINE_FLOAT_FORMULA)
BIT_OPERATIONS(DEFINE_FORMULA)
FUSED_OPERATIONS(DEFINE_FUSED_FORMULA)

/* The shapes that have a loop. Where operands commute, the scalar is the second. */
/* clang-format off */
#define SHAPES_1(X, ...) X(0, __VA_ARGS__)
#define SHAPES_2(X, ...) X(0, __VA_ARGS__) X(1, __VA_ARGS__) X(2, __VA_ARGS__)
#define SHAPES_3(X, ...) \
    SHAPES_2(X, __VA_ARGS__) X(3, __VA_ARGS__) X(4, __VA_ARGS__) X(5, __VA_ARGS__) X(6, __VA_ARGS__)
#define SHAPES_4(X, ...) \
    SHAPES_3(X, __VA_ARGS__) X(7, __VA_ARGS__) X(8, __VA_ARGS__) X(9, __VA_ARGS__) \
    X(10, __VA_ARGS__) X(11, __VA_ARGS__) X(12, __VA_ARGS__) X(13, __VA_ARGS__) X(14, __VA_ARGS__)
#define SHAPES_CHAIN(X, ...) X(0, __VA_ARGS__) X(2, __VA_ARGS__) X(4, __VA_ARGS__) X(6, __VA_ARGS__)
#define SHAPES_BOUNDED(X, ...) X(6, __VA_ARGS__)
#define SHAPES_CHOICE(X, ...) \
    SHAPES_2(X, __VA_ARGS__) X(5, __VA_ARGS__) X(6, __VA_ARGS__) X(9, __VA_ARGS__) \
    X(10, __VA_ARGS__) X(12, __VA_ARGS__) X(13, __VA_ARGS__) X(14, __VA_ARGS__)
#define SHAPES_DOT2(X, ...) X(0, __VA_ARGS__) X(2, __VA_ARGS__) X(8, __VA_ARGS__) X(10, __VA_ARGS__)
#define SHAPES_DOT3(X, ...) X(0, __VA_ARGS__) X(0x2A, __VA_ARGS__)
#define SHAPES_DOT4(X, ...) X(0, __VA_ARGS__) X(0xAA, __VA_ARGS__)
#define SHAPES_AFFINE(X, ...) X(0, __VA_ARGS__) X(0x6A, __VA_ARGS__)
/* clang-format on */

/* Unrolling saves more than the jumps: they would fill the history from which the CPU predicts the
   next kernel. */
#define LOOP_HEAVY TW_INDEPENDENT
#if defined(TW_TARGET_PORTABLE)
#define LOOP_LIGHT TW_INDEPENDENT
#elif defined(__clang__)
#define LOOP_LIGHT \
    _Pragma("clang loop vectorize(assume_safety) interleave(disable) unroll_count(8)")
#else
#define LOOP_LIGHT _Pragma("GCC ivdep") _Pragma("GCC unroll 8")
#endif

/* An operand of a loop. */
typedef struct Source {
    const uint32_t *lanes;
    uint32_t scalar;
} Source;

TW_INLINE Source source_of(const Instruction *instruction, const Machine *machine, uint32_t index,
                           uint32_t count, uint32_t shape) {
    if (index >= count) return (Source){0};
    const uint32_t number = instruction->operands[index];
    return shape >> index & 1 ? (Source){.scalar = machine->scalars[number]}
                              : (Source){.lanes = array_of(machine, number)};
}

#define EACH_OPERAND(X, ...) \
    X(0, __VA_ARGS__), X(1, __VA_ARGS__), X(2, __VA_ARGS__), X(3, __VA_ARGS__), X(4, __VA_ARGS__), \
        X(5, __VA_ARGS__), X(6, __VA_ARGS__), X(7, __VA_ARGS__)
#define SOURCE(index, count, shape) source_of(instruction, machine, index, count, shape)
#define SCALAR(index, count) SOURCE(index, count, UINT32_MAX).scalar
#define LANE(index, count, shape) \
    ((index) >= (count) || (shape) >> (index)&1 ? from[index].scalar : from[index].lanes[i])

#define DEFINE_LOOP(shape, name, weight) \
    static const Instruction *run_##name##_##shape(const Instruction *instruction, \
                                                   const Machine *machine) { \
        const Source from[] = {EACH_OPERAND(SOURCE, OPERANDS_##name, shape)}; \
        uint32_t *out = array_of(machine, instruction->result); \
        const size_t lanes = machine->lanes & ~(size_t)15; \
        LOOP_##weight for (size_t i = 0; i < lanes; i++) { \
            out[i] = apply_##name((const uint32_t[]){EACH_OPERAND(LANE, OPERANDS_##name, shape)}); \
        } \
        return instruction + 1; \
    }

#define DEFINE_KERNELS(name, operands, weight, expression) \
    SHAPES_##operands(DEFINE_LOOP, name, weight) static const Instruction *run_##name( \
        const Instruction *instruction, const Machine *machine) { \
        machine->scalars[instruction->result] = \
            apply_##name((const uint32_t[]){EACH_OPERAND(SCALAR, operands)}); \
        return instruction + 1; \
    }
#define DEFINE_FUSED_KERNELS(name, outer, position, inner, shapes) shapes(DEFINE_LOOP, name, LIGHT)

FLOAT_OPERATIONS(DEFINE_KERNELS)
BIT_OPERATIONS(DEFINE_KERNELS)
FUSED_OPERATIONS(DEFINE_FUSED_KERNELS)

#define CASE_OF(op, shape) ((uint32_t)(op) << MOST_FORMULA_OPERANDS | (shape))
#define LOOP_CASE(shape, name) \
    case CASE_OF(OP_##name, shape): \
        return run_##name##_##shape;
#define CASES(name, operands, weight, expression) \
    case CASE_OF(OP_##name, (1U << (operands)) - 1): \
        return run_##name; \
        SHAPES_##operands(LOOP_CASE, name)
#define FUSED_CASES(name, outer, position, inner, shapes) shapes(LOOP_CASE, name)

Kernel TARGETED(find_kernel)(Op op, uint32_t shape) {
    if (op == OP_TEXTURE) return TARGETED(run_texture);
    if (op >= OP_BUFFER_BYTES && op <= OP_ATOMIC) return TARGETED(find_memory_kernel)(op);
    if (op >= OP_FORMULA_COUNT) return TARGETED(find_lane_kernel)(op, shape);
    switch (CASE_OF(op, shape)) {
        FLOAT_OPERATIONS(CASES)
        BIT_OPERATIONS(CASES)
        FUSED_OPERATIONS(FUSED_CASES)
    default:
        return NULL;
    }
}
