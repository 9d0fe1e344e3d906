/* Instructions that only move scalars from object to object. */
#include "spirv/translator.h"

/* The number of scalars before the part that the words from `first` on name. */
static uint32_t find_part(const Translator *t, const Type *type, uint32_t first) {
    uint32_t sum = 0, before;
    for (uint32_t at = first; at < length_of(t->words); at++) {
        type = type_part(t, type, t->words[at], &before);
        sum += before;
    }
    return sum;
}

static void put(const Translator *t, Object *result, uint32_t first, const Object *from) {
    REQUIRE_THAT(first + from->type->scalars <= result->type->scalars,
                 "an operand has too many components");
    memcpy(result->values + first, from->values, from->type->scalars * sizeof(Value));
}

static void construct(Translator *t, Object *result) {
    for (uint32_t at = 3, filled = 0; at < length_of(t->words); at++) {
        const Object *each = operand(t, at);
        put(t, result, filled, each);
        filled += each->type->scalars;
    }
}

static Value shuffled(Translator *t, uint32_t component) {
    const uint32_t in_first = operand(t, 3)->type->scalars;
    if (component == UINT32_MAX) return VALUE_FALSE;
    return component < in_first ? part(t, 3, component) : part(t, 4, component - in_first);
}

static Value extracted(Translator *t) {
    const Object *vector = operand(t, 3);
    Value value = VALUE_FALSE;
    for (uint32_t i = 0; i < vector->type->scalars; i++)
        value = OP(SELECT, OP(EQUAL, part(t, 4, 0), BITS(i)), vector->values[i], value);
    return value;
}

bool translate_composite(Translator *t, Object *result) {
    const uint32_t count = result->type->scalars;
    switch (op_of(t->words)) {
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct:
        construct(t, result);
        return true;
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case SpvOpImage:
        put(t, result, 0, operand(t, 3));
        result->place = operand(t, 3)->place;
        return true;
    case SpvOpCompositeExtract: {
        const Object *whole = operand(t, 3);
        const uint32_t first = find_part(t, whole->type, 4);
        for (uint32_t i = 0; i < count; i++) result->values[i] = scalar_of(t, whole, first + i);
        return true;
    }
    case SpvOpCompositeInsert:
        put(t, result, 0, operand(t, 4));
        put(t, result, find_part(t, result->type, 5), operand(t, 3));
        return true;
    case SpvOpVectorShuffle:
        for (uint32_t i = 0; i < count; i++) result->values[i] = shuffled(t, word_at(t, 5 + i));
        return true;
    case SpvOpVectorExtractDynamic:
        for (uint32_t i = 0; i < count; i++) result->values[i] = extracted(t);
        return true;
    case SpvOpVectorInsertDynamic:
        for (uint32_t i = 0; i < count; i++)
            result->values[i] =
                OP(SELECT, OP(EQUAL, part(t, 5, 0), BITS(i)), part(t, 4, 0), part(t, 3, i));
        return true;
    default:
        return false;
    }
}
