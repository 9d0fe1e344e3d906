/* The operations on lanes. Each is defined here once, for the kernels and for folding constants.

   A value is 32 bits. An expression sees its operands as `a` to `d`, as the floats `x`, `y`
   and `z`, and as the signed `i` and `j`. A truth value is all ones or all zeros. Each is defined
   for every input, so that no result depends on the CPU. */
#ifndef SPIRV_OPERATIONS_H
#define SPIRV_OPERATIONS_H

#include "tilewright/settings.h"
#include "tilewright/shader.h"

/* clang-format off */
/* X(name, operands, weight, expression). A light operation costs no more than its loads and its
   store. These give floats, whose NaNs have bits that vary by CPU. */
#define FLOAT_OPERATIONS(X) \
    X(FADD, 2, LIGHT, x + y) \
    X(FSUB, 2, LIGHT, x - y) \
    X(FMUL, 2, LIGHT, x * y) \
    X(FDIV, 2, HEAVY, x / y) \
    X(FMA, 3, LIGHT, tw_fma(x, y, z)) \
    X(FNEG, 1, LIGHT, -x) \
    X(FABS, 1, LIGHT, tw_abs(x)) \
    X(FMIN, 2, LIGHT, number_or_other(x, y, y < x)) \
    X(FMAX, 2, LIGHT, number_or_other(x, y, y > x)) \
    X(SQRT, 1, HEAVY, tw_sqrt(x)) \
    X(FLOOR, 1, LIGHT, __builtin_floorf(x)) \
    X(ROUND, 1, LIGHT, __builtin_rintf(x)) \
    X(SIN, 1, HEAVY, shifted_sine(x, 0)) \
    X(COS, 1, HEAVY, shifted_sine(x, 0.5F)) \
    X(ATAN2, 2, HEAVY, arc_tangent(x, y)) \
    X(EXP2, 1, HEAVY, power_of_two(x)) \
    X(LOG2, 1, HEAVY, binary_logarithm(x)) \
    X(COPY_SIGN, 2, LIGHT, y != y ? y : __builtin_copysignf(x, y))

#define BIT_OPERATIONS(X) \
    X(COPY, 1, LIGHT, a) \
    X(SELECT, 3, LIGHT, (a & b) | (~a & c)) \
    /* `b` in the lanes of the mask `a`, and `d` in those of `c`, which has none of them. */ \
    X(JOIN, 4, LIGHT, (a & b) | (c & d)) \
    X(ONE_NAN, 1, LIGHT, x != x ? 0x7FC00000U : a) \
    X(ADD, 2, LIGHT, a + b) \
    X(SUB, 2, LIGHT, a - b) \
    X(MUL, 2, LIGHT, a * b) \
    X(UMUL_HIGH, 2, HEAVY, (uint32_t)((uint64_t)a * b >> 32)) \
    X(SMUL_HIGH, 2, HEAVY, (uint32_t)((int64_t)i * j >> 32)) \
    X(UDIV, 2, HEAVY, a / (b | !b)) \
    X(SDIV, 2, HEAVY, (uint32_t)(int32_t)((double)i / (b == 0 || (j == -1 && i == INT32_MIN) ? 1 : j))) \
    X(UMIN, 2, LIGHT, a < b ? a : b) \
    X(UMAX, 2, LIGHT, a > b ? a : b) \
    X(SMIN, 2, LIGHT, i < j ? a : b) \
    X(SMAX, 2, LIGHT, i > j ? a : b) \
    X(AND, 2, LIGHT, a & b) \
    X(OR, 2, LIGHT, a | b) \
    X(XOR, 2, LIGHT, a ^ b) \
    /* The lanes of the mask `a` that take a branch on `b`, and those that do not. */ \
    X(TAKEN, 2, LIGHT, a & b) \
    X(NOT_TAKEN, 2, LIGHT, a & ~b) \
    X(SHIFT_LEFT, 2, LIGHT, a << b % 32) \
    X(SHIFT_RIGHT, 2, LIGHT, a >> b % 32) \
    X(SHIFT_SIGNED, 2, LIGHT, (uint32_t)(i >> b % 32)) \
    X(BIT_COUNT, 1, HEAVY, (uint32_t)__builtin_popcount(a)) \
    X(BIT_REVERSE, 1, HEAVY, reversed_bits(a)) \
    X(HIGHEST_BIT, 1, HEAVY, a ? 31 - (uint32_t)__builtin_clz(a) : UINT32_MAX) \
    X(EQUAL, 2, LIGHT, -(uint32_t)(a == b)) \
    X(ULESS, 2, LIGHT, -(uint32_t)(a < b)) \
    X(SLESS, 2, LIGHT, -(uint32_t)(i < j)) \
    X(FEQUAL, 2, LIGHT, -(uint32_t)(x == y)) \
    X(FLESS, 2, LIGHT, -(uint32_t)(x < y)) \
    X(FLESS_EQUAL, 2, LIGHT, -(uint32_t)(x <= y)) \
    X(FROM_SIGNED, 1, LIGHT, tw_bits_of((float)i)) \
    X(FROM_UNSIGNED, 1, LIGHT, tw_bits_of((float)a)) \
    X(TO_SIGNED, 1, LIGHT, (uint32_t)(int32_t)tw_min(tw_max(x, -0x1p31F), 0x1.FFFFFEp30F)) \
    X(TO_UNSIGNED, 1, HEAVY, (uint32_t)tw_min(tw_max(x, 0), 0x1.FFFFFEp31F)) \
    X(TO_HALF, 1, HEAVY, half_from_float(x)) \
    X(FROM_HALF, 1, HEAVY, float_from_half(a))

/* X(name, outer, position, inner, shapes): one pass over the lanes in place of two, with the same
   bits. The inner operation gives the outer one's operand at that position. The operands are the
   inner one's, and then the rest of the outer one's. kernels.c lists the shapes. */
#define FUSED_OPERATIONS(X) \
    X(FMUL_ADD, FADD, 0, FMUL, SHAPES_CHAIN) \
    X(FMUL_SUB, FSUB, 0, FMUL, SHAPES_CHAIN) \
    X(FMUL_SUB_FROM, FSUB, 1, FMUL, SHAPES_CHAIN) \
    X(FMUL_MUL, FMUL, 0, FMUL, SHAPES_CHAIN) \
    X(FADD_ADD, FADD, 0, FADD, SHAPES_CHAIN) \
    X(FADD_MUL, FMUL, 0, FADD, SHAPES_CHAIN) \
    X(FSUB_MUL, FMUL, 0, FSUB, SHAPES_3) \
    X(CLAMP, FMIN, 0, FMAX, SHAPES_BOUNDED) \
    X(FRACT, FSUB, 1, FLOOR, SHAPES_1) \
    X(SELECT_LESS, SELECT, 0, FLESS, SHAPES_CHOICE) \
    X(DOT2, FMA, 2, FMUL, SHAPES_DOT2) \
    X(DOT3, FMA, 2, DOT2, SHAPES_DOT3) \
    X(DOT4, FMA, 2, DOT3, SHAPES_DOT4) \
    X(DOT3_ADD, FADD, 0, DOT3, SHAPES_AFFINE) \
    X(MUL_ADD, ADD, 0, MUL, SHAPES_CHAIN)

#define OPERATION_NAME(name, ...) OP_##name,
typedef enum Op {
    FLOAT_OPERATIONS(OPERATION_NAME)
    BIT_OPERATIONS(OPERATION_NAME)
    FUSED_OPERATIONS(OPERATION_NAME)
    /* The rest are no formulas. Their operands are in brackets, and `detail` is a node's own. */
    OP_CONSTANT,      /* the detail is its bits */
    OP_INPUT,         /* the detail is an Input */
    OP_DERIVATIVE,    /* [value]; the detail is a Derivative */
    OP_PICK,          /* [index, candidates...]; the detail counts them, and any other index gives 0 */
    OP_BUFFER_BYTES,  /* [slot] */
    /* The detail of these three is added to the offset. */
    OP_LOAD_UNIFORM,  /* [mask, slot, offset], from memory that no shader changes */
    OP_LOAD,          /* [mask, slot, offset] */
    OP_STORE,         /* [mask, slot, offset, value] */
    OP_ATOMIC,        /* [mask, slot, offset, value, comparator]; the detail is an Atomic */
    OP_LOAD_LOCAL,    /* their operands are LocalOperands; the detail is the greatest offset */
    OP_STORE_LOCAL,
    OP_TEXTURE,       /* its operands are TextureOperands; the detail is a TextureCall */
    OP_RESULT,        /* [texture call]; the detail is the channel */
    OP_CARRY,         /* [before the loop, after each turn]; the detail is a CarryKind */
    OP_LOOP,          /* [mask]: leaves the loop once no lane is in it */
    OP_REPEAT,        /* [loop] */
    OP_AFTER_LOOP,    /* [carry] */
    /* These are found only in programs. */
    OP_BROADCAST,     /* [scalar] to every lane */
    OP_SKIP,          /* [mask]: jumps ahead if no lane is in it */
    OP_FORMULA_COUNT = OP_CONSTANT
} Op;
/* clang-format on */

enum { MOST_FORMULA_OPERANDS = 8 };

/* Whether its first two operands may change places. */
static inline bool op_commutes(Op op) {
    return op == OP_FADD || op == OP_FMUL || op == OP_FMA || op == OP_ADD || op == OP_MUL;
}

/* A formula's result for one lane. */
uint32_t op_apply(Op op, const uint32_t *operands, uint32_t count);

#endif
