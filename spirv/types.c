/* Types and constants. */
#include "spirv/translator.h"

enum { MOST_SCALARS = 1 << 20, DEEPEST_TYPE = 64 };

static void read_members(Translator *t, Type *type, uint64_t *scalars) {
    type->length = length_of(t->words) - 2;
    type->members = JOB_NEW(t->job, const Type *, type->length);
    for (uint32_t i = 0; i < type->length; i++) {
        const Type *member = type->members[i] = type_of(t, t->words[2 + i]);
        *scalars += member->scalars;
        if (member->depth >= type->depth) type->depth = member->depth + 1;
    }
}

bool translate_type(Translator *t) {
    const SpvOp op = op_of(t->words);
    if (op < SpvOpTypeVoid || op > SpvOpTypeFunction || op == SpvOpTypeOpaque) return false;
    Type *type = JOB_NEW(t->job, Type, 1);
    *type = (Type){op, word_at(t, 1), .words = t->words};
    uint64_t scalars = 0;
    if (op == SpvOpTypeBool || op == SpvOpTypeInt || op == SpvOpTypeFloat) {
        if (op != SpvOpTypeBool && word_at(t, 2) != 32) REFUSE("a width other than 32 bits is");
        scalars = 1;
    } else if (op == SpvOpTypeVector || op == SpvOpTypeMatrix) {
        type->element = type_of(t, word_at(t, 2));
        type->length = word_at(t, 3);
        REQUIRE_THAT(type->length >= 2 && type->length <= 4 &&
                         (op == SpvOpTypeMatrix
                              ? type->element->kind == SpvOpTypeVector
                              : type->element->kind <= SpvOpTypeFloat && type->element->scalars),
                     "it needs 2 to 4 scalars or columns");
    } else if (op == SpvOpTypeArray || op == SpvOpTypeRuntimeArray) {
        type->element = type_of(t, word_at(t, 2));
        type->length = op == SpvOpTypeArray ? constant_of(t, part(t, 3, 0)) : 0;
        REQUIRE_THAT(type->length || op != SpvOpTypeArray, "it has no elements");
    } else if (op == SpvOpTypeStruct) {
        read_members(t, type, &scalars);
    } else if (op != SpvOpTypeVoid && op != SpvOpTypeFunction) {
        scalars = PLACE_SCALARS;
        if (op == SpvOpTypeImage) word_at(t, 8);
        if (op == SpvOpTypePointer) type->element = type_of(t, word_at(t, 3));
        if (op == SpvOpTypeSampledImage) type->element = type_of(t, word_at(t, 2));
    }
    if (type->element) {
        scalars += (uint64_t)type->length * type->element->scalars;
        type->depth = type->element->depth + 1;
    }
    if (type->depth > DEEPEST_TYPE) REFUSE("nesting this deep is");
    /* A buffer may hold a larger type, but no object or variable can then be made of it. */
    type->scalars = scalars < MOST_SCALARS ? (uint32_t)scalars : 16 * MOST_SCALARS;
    id_at(t, type->id)->type = type;
    return true;
}

const Type *type_part(const Translator *t, const Type *type, uint32_t index, uint32_t *before) {
    REQUIRE_THAT(index < type->length, "an index lies outside its type");
    *before = type->members ? 0 : index * type->element->scalars;
    for (uint32_t i = 0; type->members && i < index; i++) *before += type->members[i]->scalars;
    return type->members ? type->members[index] : type->element;
}

static uint32_t specialized(const Translator *t, uint32_t bits) {
    const Decoration *id =
        module_decoration(&t->module, t->words[2], NO_MEMBER, SpvDecorationSpecId);
    for (uint32_t i = 0; id && i < t->source->specialization_count; i++) {
        if (t->source->specialization[i].id == id->value) return t->source->specialization[i].bits;
    }
    return bits;
}

/* Its words hold an ordinary instruction, which the graph folds as all its operands are constants.
 */
static void fold_instruction(Translator *t, Object *result) {
    const uint32_t *given = t->words, op = word_at(t, 3), length = length_of(given) - 1;
    uint32_t *words = JOB_NEW(t->job, uint32_t, length);
    memcpy(words + 3, given + 4, (length - 3) * sizeof *words);
    words[0] = length << SpvWordCountShift | (op & SpvOpCodeMask);
    words[1] = given[1];
    words[2] = given[2];
    t->words = words;
    if (!translate_composite(t, result) && !translate_arithmetic(t, result))
        REFUSE("as a constant it is");
    t->words = given;
}

bool translate_constant(Translator *t, Object *result) {
    const SpvOp op = op_of(t->words);
    Value value;
    switch (op) {
    case SpvOpUndef:
    case SpvOpConstantNull:
        return true;
    case SpvOpSpecConstantOp:
        fold_instruction(t, result);
        return true;
    case SpvOpConstant:
    case SpvOpSpecConstant:
        value = BITS(specialized(t, word_at(t, 3)));
        break;
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
        value = specialized(t, op == SpvOpConstantTrue || op == SpvOpSpecConstantTrue)
                    ? VALUE_TRUE
                    : VALUE_FALSE;
        break;
    default:
        return false;
    }
    REQUIRE_THAT(result->type->scalars == 1, "its type is no scalar");
    result->values[0] = value;
    return true;
}
