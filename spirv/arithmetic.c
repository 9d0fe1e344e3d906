/* The core's instructions that compute each component alone, and those that join truth values. */
#include "spirv/translator.h"

/* An instruction that is one operation, perhaps with its operands swapped or its result inverted.
 */
typedef struct Direct {
    uint32_t operands;
    Op op;
    bool swaps, inverts;
} Direct;

#define UNARY(name) \
    { 1, .op = OP_##name }
#define BINARY(name, ...) \
    { 2, .op = OP_##name, __VA_ARGS__ }
static const Direct DIRECT[SpvOpBitCount + 1] = {
    [SpvOpConvertFToU] = UNARY(TO_UNSIGNED),
    [SpvOpConvertFToS] = UNARY(TO_SIGNED),
    [SpvOpConvertSToF] = UNARY(FROM_SIGNED),
    [SpvOpConvertUToF] = UNARY(FROM_UNSIGNED),
    [SpvOpFNegate] = UNARY(FNEG),
    [SpvOpBitReverse] = UNARY(BIT_REVERSE),
    [SpvOpBitCount] = UNARY(BIT_COUNT),
    [SpvOpIAdd] = BINARY(ADD, ),
    [SpvOpFAdd] = BINARY(FADD, ),
    [SpvOpISub] = BINARY(SUB, ),
    [SpvOpFSub] = BINARY(FSUB, ),
    [SpvOpIMul] = BINARY(MUL, ),
    [SpvOpFMul] = BINARY(FMUL, ),
    [SpvOpVectorTimesScalar] = BINARY(FMUL, ),
    [SpvOpMatrixTimesScalar] = BINARY(FMUL, ),
    [SpvOpUDiv] = BINARY(UDIV, ),
    [SpvOpSDiv] = BINARY(SDIV, ),
    [SpvOpFDiv] = BINARY(FDIV, ),
    [SpvOpLogicalEqual] = BINARY(EQUAL, ),
    [SpvOpLogicalNotEqual] = BINARY(XOR, ),
    [SpvOpLogicalOr] = BINARY(OR, ),
    [SpvOpLogicalAnd] = BINARY(AND, ),
    [SpvOpSelect] = {3, .op = OP_SELECT},
    [SpvOpIEqual] = BINARY(EQUAL, ),
    [SpvOpINotEqual] = BINARY(EQUAL, .inverts = true),
    [SpvOpUGreaterThan] = BINARY(ULESS, .swaps = true),
    [SpvOpSGreaterThan] = BINARY(SLESS, .swaps = true),
    [SpvOpUGreaterThanEqual] = BINARY(ULESS, .inverts = true),
    [SpvOpSGreaterThanEqual] = BINARY(SLESS, .inverts = true),
    [SpvOpULessThan] = BINARY(ULESS, ),
    [SpvOpSLessThan] = BINARY(SLESS, ),
    [SpvOpULessThanEqual] = BINARY(ULESS, .swaps = true, .inverts = true),
    [SpvOpSLessThanEqual] = BINARY(SLESS, .swaps = true, .inverts = true),
    [SpvOpFOrdEqual] = BINARY(FEQUAL, ),
    [SpvOpFUnordNotEqual] = BINARY(FEQUAL, .inverts = true),
    [SpvOpFOrdLessThan] = BINARY(FLESS, ),
    [SpvOpFUnordLessThan] = BINARY(FLESS_EQUAL, .swaps = true, .inverts = true),
    [SpvOpFOrdGreaterThan] = BINARY(FLESS, .swaps = true),
    [SpvOpFUnordGreaterThan] = BINARY(FLESS_EQUAL, .inverts = true),
    [SpvOpFOrdLessThanEqual] = BINARY(FLESS_EQUAL, ),
    [SpvOpFUnordLessThanEqual] = BINARY(FLESS, .swaps = true, .inverts = true),
    [SpvOpFOrdGreaterThanEqual] = BINARY(FLESS_EQUAL, .swaps = true),
    [SpvOpFUnordGreaterThanEqual] = BINARY(FLESS, .inverts = true),
    [SpvOpShiftRightLogical] = BINARY(SHIFT_RIGHT, ),
    [SpvOpShiftRightArithmetic] = BINARY(SHIFT_SIGNED, ),
    [SpvOpShiftLeftLogical] = BINARY(SHIFT_LEFT, ),
    [SpvOpBitwiseOr] = BINARY(OR, ),
    [SpvOpBitwiseXor] = BINARY(XOR, ),
    [SpvOpBitwiseAnd] = BINARY(AND, ),
};

/* The operands' components at one place. A scalar operand serves for every place. */
typedef struct Components {
    Value a, b, c, d;
} Components;

static Value component(Translator *t, uint32_t index, uint32_t place) {
    if (index >= length_of(t->words)) return VALUE_FALSE;
    const Object *object = operand(t, index);
    return scalar_of(t, object, object->type->scalars == 1 ? 0 : place);
}

static Components components_at(Translator *t, uint32_t place) {
    return (Components){component(t, 3, place), component(t, 4, place), component(t, 5, place),
                        component(t, 6, place)};
}

static Value apply_direct(Translator *t, Direct direct, Components in) {
    const Value operands[] = {direct.swaps ? in.b : in.a, direct.swaps ? in.a : in.b, in.c};
    const Value value = graph_add(&t->graph, direct.op, 0, operands, direct.operands);
    return direct.inverts ? inverse_of(t, value) : value;
}

static Value ones_of(Translator *t, Value count) {
    return OP(SELECT, OP(ULESS, count, BITS(32)), OP(SUB, OP(SHIFT_LEFT, BITS(1), count), BITS(1)),
              VALUE_TRUE);
}

static Value signed_field(Translator *t, Value base, Value offset, Value count) {
    const Value above = OP(SUB, BITS(32), count),
                at_top = OP(SHIFT_LEFT, base, OP(SUB, above, offset));
    return OP(SELECT, OP(EQUAL, count, BITS(0)), BITS(0), OP(SHIFT_SIGNED, at_top, above));
}

static Value signed_remainder(Translator *t, Value a, Value b) {
    return OP(SUB, a, OP(MUL, OP(SDIV, a, b), b));
}

static Value signed_modulo(Translator *t, Value a, Value b) {
    const Value left = signed_remainder(t, a, b),
                wrong_sign =
                    OP(AND, OP(SLESS, OP(XOR, left, b), BITS(0)), OP(ULESS, BITS(0), left));
    return OP(ADD, left, OP(AND, b, wrong_sign));
}

static Value float_remainder(Translator *t, Value a, Value b) {
    const Value quotient = OP(FDIV, a, b);
    return OP(FSUB, a, OP(FMUL, b, OP(COPY_SIGN, OP(FLOOR, OP(FABS, quotient)), quotient)));
}

static Value quantized(Translator *t, Value a) {
    const Value is_subnormal = OP(FLESS, OP(FABS, a), REAL(0x1p-14F));
    return OP(SELECT, is_subnormal, OP(COPY_SIGN, REAL(0), a), OP(FROM_HALF, OP(TO_HALF, a)));
}

static Value derivative(Translator *t, Value a, uint32_t kind) {
    REQUIRE_THAT(t->model == SpvExecutionModelFragment, "only a fragment shader has derivatives");
    return graph_add(&t->graph, OP_DERIVATIVE, kind, &a, 1);
}

static Value width(Translator *t, Value a, uint32_t fine) {
    return OP(FADD, OP(FABS, derivative(t, a, fine)),
              OP(FABS, derivative(t, a, fine | DERIVATIVE_DOWN)));
}

static Value apply(Translator *t, SpvOp op, Components in) {
    const Value a = in.a, b = in.b;
    if (op <= SpvOpBitCount && DIRECT[op].operands) return apply_direct(t, DIRECT[op], in);
    switch (op) {
    case SpvOpBitcast:
        return holds_floats(operand(t, 3)->type) ? OP(ONE_NAN, a) : a;
    case SpvOpQuantizeToF16:
        return quantized(t, a);
    case SpvOpSNegate:
        return OP(SUB, BITS(0), a);
    case SpvOpNot:
    case SpvOpLogicalNot:
        return inverse_of(t, a);
    case SpvOpUMod:
        return OP(SUB, a, OP(MUL, OP(UDIV, a, b), b));
    case SpvOpSRem:
        return signed_remainder(t, a, b);
    case SpvOpSMod:
        return signed_modulo(t, a, b);
    case SpvOpFRem:
        return float_remainder(t, a, b);
    case SpvOpFMod:
        return OP(FSUB, a, OP(FMUL, b, OP(FLOOR, OP(FDIV, a, b))));
    case SpvOpIsNan:
        return inverse_of(t, OP(FEQUAL, a, a));
    case SpvOpIsInf:
        return OP(FEQUAL, OP(FABS, a), REAL(__builtin_inff()));
    case SpvOpFOrdNotEqual:
        return OP(OR, OP(FLESS, a, b), OP(FLESS, b, a));
    case SpvOpFUnordEqual:
        return inverse_of(t, OP(OR, OP(FLESS, a, b), OP(FLESS, b, a)));
    case SpvOpBitFieldInsert:
        return OP(
            XOR, a,
            OP(AND, OP(XOR, a, OP(SHIFT_LEFT, b, in.c)), OP(SHIFT_LEFT, ones_of(t, in.d), in.c)));
    case SpvOpBitFieldUExtract:
        return OP(AND, OP(SHIFT_RIGHT, a, b), ones_of(t, in.c));
    case SpvOpBitFieldSExtract:
        return signed_field(t, a, b, in.c);
    case SpvOpDPdx:
    case SpvOpDPdxFine:
        return derivative(t, a, DERIVATIVE_FINE);
    case SpvOpDPdy:
    case SpvOpDPdyFine:
        return derivative(t, a, DERIVATIVE_FINE | DERIVATIVE_DOWN);
    case SpvOpFwidth:
    case SpvOpFwidthFine:
        return width(t, a, DERIVATIVE_FINE);
    case SpvOpDPdxCoarse:
        return derivative(t, a, 0);
    case SpvOpDPdyCoarse:
        return derivative(t, a, DERIVATIVE_DOWN);
    case SpvOpFwidthCoarse:
        return width(t, a, 0);
    default:
        REFUSE("it is");
    }
}

/* The result is a structure of the low halves, and then the carries or the high halves. */
static void apply_extended(Translator *t, SpvOp op, Object *result) {
    const uint32_t count = result->type->scalars / 2;
    for (uint32_t i = 0; i < count; i++) {
        const Value a = part(t, 3, i), b = part(t, 4, i);
        Value *low = &result->values[i], *high = &result->values[count + i];
        if (op == SpvOpIAddCarry || op == SpvOpISubBorrow) {
            *low = op == SpvOpIAddCarry ? OP(ADD, a, b) : OP(SUB, a, b);
            *high = OP(AND, op == SpvOpIAddCarry ? OP(ULESS, *low, a) : OP(ULESS, a, b), BITS(1));
        } else {
            *low = OP(MUL, a, b);
            *high = op == SpvOpUMulExtended ? OP(UMUL_HIGH, a, b) : OP(SMUL_HIGH, a, b);
        }
    }
}

static Value join_truths(Translator *t, SpvOp op) {
    const Object *truths = operand(t, 3);
    Value joined = op == SpvOpAll ? VALUE_TRUE : VALUE_FALSE;
    for (uint32_t i = 0; i < truths->type->scalars; i++)
        joined = graph_add(&t->graph, op == SpvOpAll ? OP_AND : OP_OR, 0,
                           (Value[]){joined, truths->values[i]}, 2);
    return joined;
}

bool translate_arithmetic(Translator *t, Object *result) {
    const SpvOp op = op_of(t->words);
    if (op < SpvOpConvertFToU || op > SpvOpFwidthCoarse) return false;
    if (op >= SpvOpIAddCarry && op <= SpvOpSMulExtended) {
        apply_extended(t, op, result);
        return true;
    }
    if (result->type->kind == SpvOpTypePointer) REFUSE("a variable pointer is");
    for (uint32_t i = 0; i < result->type->scalars; i++)
        result->values[i] = op == SpvOpAny || op == SpvOpAll ? join_truths(t, op)
                                                             : apply(t, op, components_at(t, i));
    return true;
}
