/* The extended instructions of GLSL.std.450, as formulas over the operations. */
#include <spirv/unified1/GLSL.std.450.h>

#include "spirv/translator.h"

enum { FIRST_OPERAND = 5 };

static _Noreturn void refuse(const Translator *t) {
    JOB_REFUSE(t->job, "GLSL.std.450 %s is not supported", spirv_glsl_name(t->words[4]));
}

static Value clamped(Translator *t, Value x, Value least, Value most) {
    return OP(FMIN, OP(FMAX, x, least), most);
}

static Value truncated(Translator *t, Value x) {
    return OP(COPY_SIGN, OP(FLOOR, OP(FABS, x)), x);
}

static Value exponential(Translator *t, Value x) {
    return OP(EXP2, OP(FMUL, x, REAL(1.44269504F)));
}

static Value logarithm(Translator *t, Value x) {
    return OP(FMUL, OP(LOG2, x), REAL(0.693147181F));
}

/* Squaring is faster than a logarithm, and no less exact, for a small whole exponent. */
static Value power(Translator *t, Value x, Value y) {
    uint32_t bits;
    const float exponent = graph_constant_of(&t->graph, y, &bits) ? tw_float_from_bits(bits) : 0;
    if (!(exponent >= 1 && exponent <= 256) || exponent != (float)(uint32_t)exponent)
        return OP(EXP2, OP(FMUL, OP(LOG2, x), y));
    Value product = REAL(1);
    for (uint32_t left = (uint32_t)exponent; left; left /= 2, x = OP(FMUL, x, x)) {
        if (left % 2) product = OP(FMUL, x, product);
    }
    return product;
}

/* sqrt(1 - x * x), in the form that keeps its precision near 1. */
static Value other_leg(Translator *t, Value x) {
    return OP(SQRT, OP(FMUL, OP(FSUB, REAL(1), x), OP(FADD, REAL(1), x)));
}

static Value hyperbolic(Translator *t, Value x, float sign) {
    return OP(FMUL, OP(FMA, exponential(t, OP(FNEG, x)), REAL(sign), exponential(t, x)),
              REAL(0.5F));
}

static Value hyperbolic_tangent(Translator *t, Value x) {
    const Value decayed = exponential(t, OP(FMUL, OP(FABS, x), REAL(-2)));
    return OP(COPY_SIGN, OP(FDIV, OP(FSUB, REAL(1), decayed), OP(FADD, REAL(1), decayed)), x);
}

static Value inverse_hyperbolic(Translator *t, Value x, float under_root) {
    return logarithm(t, OP(FADD, x, OP(SQRT, OP(FMA, x, x, REAL(under_root)))));
}

static Value smooth_step(Translator *t, Value from, Value to, Value x) {
    const Value share =
        clamped(t, OP(FDIV, OP(FSUB, x, from), OP(FSUB, to, from)), REAL(0), REAL(1));
    return OP(FMUL, OP(FMUL, share, share), OP(FMA, share, REAL(-2), REAL(3)));
}

/* It takes three steps, as the floats span more powers of two than two factors can cross. */
static Value scaled_by_power(Translator *t, Value x, Value exponent) {
    for (int i = 0; i < 3; i++) {
        const Value step = OP(SMIN, OP(SMAX, exponent, BITS((uint32_t)-126)), BITS(127));
        x = OP(FMUL, x, OP(SHIFT_LEFT, OP(ADD, step, BITS(127)), BITS(23)));
        exponent = OP(SUB, exponent, step);
    }
    return x;
}

static Value apply(Translator *t, enum GLSLstd450 function, Value x, Value y, Value z) {
    switch (function) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven:
        return OP(ROUND, x);
    case GLSLstd450Trunc:
        return truncated(t, x);
    case GLSLstd450FAbs:
        return OP(FABS, x);
    case GLSLstd450SAbs:
        return OP(SMAX, x, OP(SUB, BITS(0), x));
    case GLSLstd450FSign:
        return OP(AND, OP(FLESS, REAL(0), OP(FABS, x)), OP(COPY_SIGN, REAL(1), x));
    case GLSLstd450SSign:
        return OP(SMIN, OP(SMAX, x, VALUE_TRUE), BITS(1));
    case GLSLstd450Floor:
        return OP(FLOOR, x);
    case GLSLstd450Ceil:
        return OP(FNEG, OP(FLOOR, OP(FNEG, x)));
    case GLSLstd450Fract:
        return OP(FSUB, x, OP(FLOOR, x));
    case GLSLstd450Radians:
        return OP(FMUL, x, REAL(0.0174532925F));
    case GLSLstd450Degrees:
        return OP(FMUL, x, REAL(57.2957795F));
    case GLSLstd450Sin:
        return OP(SIN, x);
    case GLSLstd450Cos:
        return OP(COS, x);
    case GLSLstd450Tan:
        return OP(FDIV, OP(SIN, x), OP(COS, x));
    case GLSLstd450Asin:
        return OP(ATAN2, x, other_leg(t, x));
    case GLSLstd450Acos:
        return OP(ATAN2, other_leg(t, x), x);
    case GLSLstd450Atan:
        return OP(ATAN2, x, REAL(1));
    case GLSLstd450Atan2:
        return OP(ATAN2, x, y);
    case GLSLstd450Sinh:
        return hyperbolic(t, x, -1);
    case GLSLstd450Cosh:
        return hyperbolic(t, x, 1);
    case GLSLstd450Tanh:
        return hyperbolic_tangent(t, x);
    case GLSLstd450Asinh:
        return OP(COPY_SIGN, inverse_hyperbolic(t, OP(FABS, x), 1), x);
    case GLSLstd450Acosh:
        return inverse_hyperbolic(t, x, -1);
    case GLSLstd450Atanh:
        return OP(FMUL, logarithm(t, OP(FDIV, OP(FADD, REAL(1), x), OP(FSUB, REAL(1), x))),
                  REAL(0.5F));
    case GLSLstd450Pow:
        return power(t, x, y);
    case GLSLstd450Exp:
        return exponential(t, x);
    case GLSLstd450Log:
        return logarithm(t, x);
    case GLSLstd450Exp2:
        return OP(EXP2, x);
    case GLSLstd450Log2:
        return OP(LOG2, x);
    case GLSLstd450Sqrt:
        return OP(SQRT, x);
    case GLSLstd450InverseSqrt:
        return OP(FDIV, REAL(1), OP(SQRT, x));
    case GLSLstd450FMin:
    case GLSLstd450NMin:
        return OP(FMIN, x, y);
    case GLSLstd450FMax:
    case GLSLstd450NMax:
        return OP(FMAX, x, y);
    case GLSLstd450UMin:
        return OP(UMIN, x, y);
    case GLSLstd450SMin:
        return OP(SMIN, x, y);
    case GLSLstd450UMax:
        return OP(UMAX, x, y);
    case GLSLstd450SMax:
        return OP(SMAX, x, y);
    case GLSLstd450FClamp:
    case GLSLstd450NClamp:
        return clamped(t, x, y, z);
    case GLSLstd450UClamp:
        return OP(UMIN, OP(UMAX, x, y), z);
    case GLSLstd450SClamp:
        return OP(SMIN, OP(SMAX, x, y), z);
    case GLSLstd450FMix:
        return OP(FMA, y, z, OP(FMUL, x, OP(FSUB, REAL(1), z)));
    case GLSLstd450Step:
        return OP(SELECT, OP(FLESS, y, x), REAL(0), REAL(1));
    case GLSLstd450SmoothStep:
        return smooth_step(t, x, y, z);
    case GLSLstd450Fma:
        return OP(FMA, x, y, z);
    case GLSLstd450Ldexp:
        return scaled_by_power(t, x, y);
    case GLSLstd450FindILsb:
        return OP(HIGHEST_BIT, OP(AND, x, OP(SUB, BITS(0), x)));
    case GLSLstd450FindSMsb:
        return OP(HIGHEST_BIT, OP(XOR, x, OP(SHIFT_SIGNED, x, BITS(31))));
    case GLSLstd450FindUMsb:
        return OP(HIGHEST_BIT, x);
    default:
        refuse(t);
    }
}

static Value argument(Translator *t, uint32_t index, uint32_t component) {
    return FIRST_OPERAND + index < length_of(t->words) ? part(t, FIRST_OPERAND + index, component)
                                                       : VALUE_FALSE;
}

static Value dot_of(Translator *t, uint32_t first, uint32_t second) {
    const Object *a = operand(t, FIRST_OPERAND + first), *b = operand(t, FIRST_OPERAND + second);
    REQUIRE_THAT(a->type->scalars == b->type->scalars, "its sizes do not match");
    return dot_product(t, a->values, 1, b->values, 1, a->type->scalars);
}

static Value distance(Translator *t) {
    Object *apart = copy_object(t, operand(t, FIRST_OPERAND));
    for (uint32_t i = 0; i < apart->type->scalars; i++)
        apart->values[i] = OP(FSUB, apart->values[i], argument(t, 1, i));
    return OP(SQRT, dot_product(t, apart->values, 1, apart->values, 1, apart->type->scalars));
}

static Value refracted(Translator *t, Value incident, Value normal) {
    const Value ratio = argument(t, 2, 0), cosine = dot_of(t, 1, 0),
                k = OP(
                    FSUB, REAL(1),
                    OP(FMUL, OP(FMUL, ratio, ratio), OP(FSUB, REAL(1), OP(FMUL, cosine, cosine)))),
                bent = OP(FSUB, OP(FMUL, ratio, incident),
                          OP(FMUL, OP(FMA, ratio, cosine, OP(SQRT, k)), normal));
    return OP(SELECT, OP(FLESS, k, REAL(0)), REAL(0), bent);
}

/* One component of a function of whole vectors. The graph shares what the components have in
 * common. */
static Value apply_to_vectors(Translator *t, enum GLSLstd450 function, uint32_t i) {
    const Value x = argument(t, 0, i);
    const uint32_t j = (i + 1) % 3, k = (i + 2) % 3;
    switch (function) {
    case GLSLstd450Length:
        return OP(SQRT, dot_of(t, 0, 0));
    case GLSLstd450Distance:
        return distance(t);
    case GLSLstd450Cross:
        return OP(FSUB, OP(FMUL, argument(t, 0, j), argument(t, 1, k)),
                  OP(FMUL, argument(t, 1, j), argument(t, 0, k)));
    case GLSLstd450Normalize:
        return OP(FMUL, x, OP(FDIV, REAL(1), OP(SQRT, dot_of(t, 0, 0))));
    case GLSLstd450FaceForward:
        return OP(SELECT, OP(FLESS, dot_of(t, 2, 1), REAL(0)), x, OP(FNEG, x));
    case GLSLstd450Reflect:
        return OP(FMA, OP(FMUL, dot_of(t, 1, 0), REAL(-2)), argument(t, 1, i), x);
    default:
        return refracted(t, x, argument(t, 1, i));
    }
}

typedef struct Packing {
    uint32_t bits;
    bool is_signed, is_half;
} Packing;

static Packing packing_of(enum GLSLstd450 function) {
    switch (function) {
    case GLSLstd450PackSnorm4x8:
    case GLSLstd450UnpackSnorm4x8:
        return (Packing){8, .is_signed = true};
    case GLSLstd450PackUnorm4x8:
    case GLSLstd450UnpackUnorm4x8:
        return (Packing){.bits = 8};
    case GLSLstd450PackSnorm2x16:
    case GLSLstd450UnpackSnorm2x16:
        return (Packing){16, .is_signed = true};
    case GLSLstd450PackUnorm2x16:
    case GLSLstd450UnpackUnorm2x16:
        return (Packing){.bits = 16};
    case GLSLstd450PackHalf2x16:
    case GLSLstd450UnpackHalf2x16:
        return (Packing){16, .is_half = true};
    default:
        return (Packing){0};
    }
}

static Value packing_scale(Translator *t, Packing packing) {
    return REAL((float)((1U << (packing.bits - packing.is_signed)) - 1));
}

static Value packed(Translator *t, Packing packing) {
    Value word = VALUE_FALSE;
    for (uint32_t i = 0; i < 32 / packing.bits; i++) {
        const Value x = argument(t, 0, i),
                    inside = clamped(t, x, REAL(packing.is_signed ? -1.0F : 0.0F), REAL(1)),
                    field =
                        packing.is_half
                            ? OP(TO_HALF, x)
                            : OP(TO_SIGNED, OP(ROUND, OP(FMUL, inside, packing_scale(t, packing))));
        word = OP(
            OR, word,
            OP(SHIFT_LEFT, OP(AND, field, BITS((1U << packing.bits) - 1)), BITS(i * packing.bits)));
    }
    return word;
}

static Value unpacked(Translator *t, Packing packing, uint32_t i) {
    const Value at_top = OP(SHIFT_LEFT, argument(t, 0, 0), BITS(32 - (i + 1) * packing.bits)),
                down = BITS(32 - packing.bits),
                field = packing.is_signed ? OP(SHIFT_SIGNED, at_top, down)
                                          : OP(SHIFT_RIGHT, at_top, down);
    if (packing.is_half) return OP(FROM_HALF, field);
    return OP(FMAX, OP(FDIV, OP(FROM_SIGNED, field), packing_scale(t, packing)), REAL(-1));
}

/* Modf and Frexp, whose second result goes through a pointer or follows the first in a structure.
 */
static void split(Translator *t, enum GLSLstd450 function, Object *result) {
    const Object *given = operand(t, FIRST_OPERAND);
    const uint32_t count = given->type->scalars;
    const bool stores = function == GLSLstd450Modf || function == GLSLstd450Frexp;
    REQUIRE_THAT(result->type->scalars == (stores ? count : 2 * count), "its sizes do not match");
    Object *stored = copy_object(t, given);
    Value *first = result->values, *second = stores ? stored->values : first + count;
    for (uint32_t i = 0; i < count; i++) {
        const Value x = given->values[i];
        if (function <= GLSLstd450ModfStruct) {
            second[i] = truncated(t, x);
            first[i] = OP(COPY_SIGN, OP(FSUB, x, second[i]), x);
            continue;
        }
        /* A subnormal counts as zero. */
        const Value bits = OP(ONE_NAN, x),
                    exponent = OP(AND, OP(SHIFT_RIGHT, bits, BITS(23)), BITS(255)),
                    is_normal = OP(ULESS, BITS(0), exponent);
        second[i] = OP(AND, is_normal, OP(SUB, exponent, BITS(126)));
        first[i] = OP(AND, is_normal, OP(OR, OP(AND, bits, BITS(0x807FFFFF)), REAL(0.5F)));
    }
    if (stores) store_through(t, operand(t, FIRST_OPERAND + 1), stored);
}

static Value component_of(Translator *t, enum GLSLstd450 function, uint32_t i) {
    const Packing packing = packing_of(function);
    if (packing.bits)
        return function <= GLSLstd450PackHalf2x16 ? packed(t, packing) : unpacked(t, packing, i);
    if (function == GLSLstd450Determinant) return determinant(t, operand(t, FIRST_OPERAND));
    if (function >= GLSLstd450Length && function <= GLSLstd450Refract)
        return apply_to_vectors(t, function, i);
    return apply(t, function, argument(t, 0, i), argument(t, 1, i), argument(t, 2, i));
}

void translate_glsl(Translator *t, Object *result) {
    const enum GLSLstd450 function = word_at(t, 4);
    if (function == GLSLstd450MatrixInverse) {
        invert_matrix(t, operand(t, FIRST_OPERAND), result);
    } else if (function >= GLSLstd450InterpolateAtCentroid &&
               function <= GLSLstd450InterpolateAtOffset) {
        translate_interpolation(t, function, result);
    } else if (function == GLSLstd450Modf || function == GLSLstd450ModfStruct ||
               function == GLSLstd450Frexp || function == GLSLstd450FrexpStruct) {
        split(t, function, result);
    } else {
        REQUIRE_THAT(result->type->scalars <= 4, "its result is no scalar or vector");
        for (uint32_t i = 0; i < result->type->scalars; i++)
            result->values[i] = component_of(t, function, i);
    }
}
