/* Products of vectors and matrices. Each sum runs from its first term to its last, with fused
   multiply-adds, so that one expression gives the same bits in every shader. */
#include "spirv/translator.h"

Value dot_product(Translator *t, const Value *a, uint32_t a_step, const Value *b, uint32_t b_step,
                  uint32_t count) {
    Value sum = count ? OP(FMUL, a[0], b[0]) : VALUE_FALSE;
    for (uint32_t i = 1; i < count; i++) sum = OP(FMA, a[i * a_step], b[i * b_step], sum);
    return sum;
}

typedef struct Matrix {
    const Value *values;
    uint32_t rows, columns;
} Matrix;

/* A vector is one column, or one row if it is `lying`. */
static Matrix matrix_of(const Object *object, bool lying) {
    const Type *type = object->type;
    if (type->kind == SpvOpTypeMatrix)
        return (Matrix){object->values, type->element->scalars, type->length};
    return (Matrix){object->values, lying ? 1 : type->scalars, lying ? type->scalars : 1};
}

static void multiply(Translator *t, Matrix a, Matrix b, Object *result) {
    REQUIRE_THAT(a.columns == b.rows && result->type->scalars == (uint64_t)a.rows * b.columns,
                 "its sizes do not match");
    for (uint32_t column = 0; column < b.columns; column++) {
        for (uint32_t row = 0; row < a.rows; row++)
            result->values[column * a.rows + row] =
                dot_product(t, a.values + row, a.rows, b.values + column * b.rows, 1, b.rows);
    }
}

static void transpose(Translator *t, Matrix a, Object *result) {
    REQUIRE_THAT(result->type->scalars == a.rows * a.columns, "its sizes do not match");
    for (uint32_t i = 0; i < result->type->scalars; i++)
        result->values[i] = a.values[i % a.columns * a.rows + i / a.columns];
}

bool translate_matrix(Translator *t, Object *result) {
    const SpvOp op = op_of(t->words);
    if (op == SpvOpTranspose) {
        transpose(t, matrix_of(operand(t, 3), false), result);
        return true;
    }
    if (op < SpvOpVectorTimesMatrix || op > SpvOpDot) return false;
    const bool outer = op == SpvOpOuterProduct;
    multiply(t, matrix_of(operand(t, 3), !outer), matrix_of(operand(t, 4), outer), result);
    return true;
}

/* The determinant of the rows and columns whose bits are set. The graph shares the smaller ones. */
// NOLINTNEXTLINE(misc-no-recursion): each call has one column fewer, of four at most
static Value minor_of(Translator *t, Matrix a, uint32_t rows, uint32_t columns) {
    const Value *column = a.values + (uint32_t)__builtin_ctz(columns) * a.rows;
    const uint32_t others = columns & (columns - 1);
    Value sum = VALUE_FALSE;
    for (uint32_t row = 0, terms = 0; row < a.rows; row++) {
        if (!(rows >> row & 1)) continue;
        if (!others) return column[row];
        /* Nothing is fused here, so that equal products cancel exactly. */
        const Value term = OP(FMUL, column[row], minor_of(t, a, rows & ~(1U << row), others));
        sum = terms == 0 ? term : terms % 2 ? OP(FSUB, sum, term) : OP(FADD, sum, term);
        terms++;
    }
    return sum;
}

Value determinant(Translator *t, const Object *matrix) {
    const Matrix a = matrix_of(matrix, false);
    REQUIRE_THAT(matrix->type->kind == SpvOpTypeMatrix && a.rows == a.columns,
                 "it needs a square matrix");
    return minor_of(t, a, (1U << a.rows) - 1, (1U << a.rows) - 1);
}

void invert_matrix(Translator *t, const Object *matrix, Object *result) {
    const Value scale = OP(FDIV, REAL(1), determinant(t, matrix));
    const Matrix a = matrix_of(matrix, false);
    const uint32_t all = (1U << a.rows) - 1;
    REQUIRE_THAT(result->type->scalars == a.rows * a.rows, "its sizes do not match");
    for (uint32_t i = 0; i < result->type->scalars; i++) {
        const uint32_t column = i / a.rows, row = i % a.rows;
        result->values[i] = OP(FMUL, minor_of(t, a, all ^ 1U << column, all ^ 1U << row),
                               (row + column) % 2 ? OP(FNEG, scale) : scale);
    }
}
