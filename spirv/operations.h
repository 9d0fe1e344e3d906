/* The operations on lanes. Each is defined here once, for the kernels and for folding constants.

   A value is 32 bits. An expression sees its operands as `a`, `b` and `c`, as the floats `x`, `y`
   and `z`, and as the signed `i` and `j`. A truth value is all ones or all zeros. Each is defined
   for every input, so that no result depends on the CPU. */
#ifndef SPIRV_OPERATIONS_H
#define SPIRV_OPERATIONS_H

#include "tilewright/settings.h"
#include "tilewright/shader.h"

/* clang-format off */
/* X(name, operands, expression). These give floats, whose NaNs have bits that vary by CPU. */
#define FLOAT_OPERATIONS(X) \
    X(FADD, 2, x + y) \
    X(FSUB, 2, x - y) \
    X(FMUL, 2, x * y) \
    X(FDIV, 2, x / y) \
    X(FMA, 3, tw_fma(x, y, z)) \
    X(FNEG, 1, -x) \
    X(FABS, 1, tw_abs(x)) \
    X(FMIN, 2, y < x || x != x ? y : x) \
    X(FMAX, 2, y > x || x != x ? y : x) \
    X(SQRT, 1, tw_sqrt(x)) \
    X(FLOOR, 1, __builtin_copysignf(tw_floor(x), x)) \
    X(ROUND, 1, round_to_even(x)) \
    X(SIN, 1, tw_sin(x)) \
    X(COS, 1, tw_cos(x)) \
    X(ATAN2, 2, arc_tangent(x, y)) \
    X(EXP2, 1, power_of_two(x)) \
    X(LOG2, 1, binary_logarithm(x)) \
    X(COPY_SIGN, 2, y != y ? y : __builtin_copysignf(x, y))

#define BIT_OPERATIONS(X) \
    X(COPY, 1, a) \
    X(SELECT, 3, (a & b) | (~a & c)) \
    X(ONE_NAN, 1, x != x ? 0x7FC00000U : a) \
    X(ADD, 2, a + b) \
    X(SUB, 2, a - b) \
    X(MUL, 2, a * b) \
    X(UMUL_HIGH, 2, (uint32_t)((uint64_t)a * b >> 32)) \
    X(SMUL_HIGH, 2, (uint32_t)((int64_t)i * j >> 32)) \
    X(UDIV, 2, a / (b | !b)) \
    X(SDIV, 2, (uint32_t)(int32_t)((double)i / (b == 0 || (j == -1 && i == INT32_MIN) ? 1 : j))) \
    X(UMIN, 2, a < b ? a : b) \
    X(UMAX, 2, a > b ? a : b) \
    X(SMIN, 2, i < j ? a : b) \
    X(SMAX, 2, i > j ? a : b) \
    X(AND, 2, a & b) \
    X(OR, 2, a | b) \
    X(XOR, 2, a ^ b) \
    /* The lanes of the mask `a` that take a branch on `b`, and those that do not. */ \
    X(TAKEN, 2, a & b) \
    X(NOT_TAKEN, 2, a & ~b) \
    X(SHIFT_LEFT, 2, a << b % 32) \
    X(SHIFT_RIGHT, 2, a >> b % 32) \
    X(SHIFT_SIGNED, 2, (uint32_t)(i >> b % 32)) \
    X(BIT_COUNT, 1, (uint32_t)__builtin_popcount(a)) \
    X(BIT_REVERSE, 1, reversed_bits(a)) \
    X(HIGHEST_BIT, 1, a ? 31 - (uint32_t)__builtin_clz(a) : UINT32_MAX) \
    X(EQUAL, 2, -(uint32_t)(a == b)) \
    X(ULESS, 2, -(uint32_t)(a < b)) \
    X(SLESS, 2, -(uint32_t)(i < j)) \
    X(FEQUAL, 2, -(uint32_t)(x == y)) \
    X(FLESS, 2, -(uint32_t)(x < y)) \
    X(FLESS_EQUAL, 2, -(uint32_t)(x <= y)) \
    X(FROM_SIGNED, 1, tw_bits_of((float)i)) \
    X(FROM_UNSIGNED, 1, tw_bits_of((float)a)) \
    X(TO_SIGNED, 1, (uint32_t)(int32_t)tw_min(tw_max(x, -0x1p31F), 0x1.FFFFFEp30F)) \
    X(TO_UNSIGNED, 1, (uint32_t)tw_min(tw_max(x, 0), 0x1.FFFFFEp31F)) \
    X(TO_HALF, 1, half_from_float(x)) \
    X(FROM_HALF, 1, float_from_half(a))

#define OPERATION_NAME(name, operands, expression) OP_##name,
typedef enum Op {
    FLOAT_OPERATIONS(OPERATION_NAME)
    BIT_OPERATIONS(OPERATION_NAME)
    /* The rest have no kernel. Their operands are in brackets, and `detail` is a node's own. */
    OP_CONSTANT,      /* the detail is its bits */
    OP_INPUT,         /* the detail is an Input */
    OP_BROADCAST,     /* [uniform] as an array of lanes */
    OP_DERIVATIVE,    /* [value]; the detail is a Derivative */
    OP_BUFFER_BYTES,  /* [slot] */
    OP_LOAD_UNIFORM,  /* [mask, slot, offset], from memory that no shader changes */
    OP_LOAD,          /* [mask, slot, offset] */
    OP_STORE,         /* [mask, slot, offset, value] */
    OP_ATOMIC,        /* [mask, slot, offset, value, comparator]; the detail is an Atomic */
    OP_TEXTURE,       /* its operands are TextureOperands; the detail is a TextureCall */
    OP_RESULT,        /* [texture call]; the detail is the channel */
    OP_CARRY,         /* [before the loop, after each turn] */
    OP_LOOP,          /* [mask]: leaves the loop once no lane is in it */
    OP_REPEAT,        /* [loop] */
    OP_AFTER_LOOP,    /* [carry] */
    OP_SKIP,          /* [mask]: only in a program, which jumps ahead if no lane is in it */
    OP_KERNEL_COUNT = OP_CONSTANT
} Op;
/* clang-format on */

/* Kernels work through a batch in groups of this many lanes. */
enum { GROUP_LANES = 16 };

/* A uniform operand is one group, and does not step. */
typedef struct Operand {
    const uint32_t *lanes;
    size_t step;
} Operand;

typedef void (*Kernel)(uint32_t *out, Operand first, const Operand *second, const Operand *third,
                       size_t lanes);

extern const Kernel spirv_kernels_avx512[], spirv_kernels_avx2[], spirv_kernels_neon[],
    spirv_kernels_portable[];

#endif
