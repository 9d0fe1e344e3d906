/* Access chains, loads, stores and atomics. An index that lies outside a variable never reaches
   another variable, and one outside a buffer is caught when the program runs. */
#include "spirv/translator.h"

typedef struct Pointer {
    const Type *type; /* what it points to */
    Place place;
    Value offset; /* in cells, local words or bytes */
    Value index;  /* of its descriptor */
} Pointer;

static Pointer pointer_from(const Translator *t, const Object *object) {
    REQUIRE_THAT(object->type->kind == SpvOpTypePointer, "it needs a pointer");
    return (Pointer){object->type->element, object->place, object->values[PLACE_OFFSET],
                     object->values[PLACE_RESOURCE]};
}

static uint32_t layout_of(const Translator *t, const Type *type, uint32_t member,
                          SpvDecoration kind) {
    const Decoration *found = module_decoration(&t->module, type->id, member, kind);
    REQUIRE_THAT(found || kind == SpvDecorationMatrixStride,
                 "a buffer's type lacks an offset or a stride");
    return found ? found->value : 0;
}

static uint32_t common_divisor(uint32_t a, uint32_t b) {
    while (b) {
        const uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static void step_in_cells(Translator *t, Pointer *pointer, Value index) {
    const Type *type = pointer->type;
    uint32_t known, before;
    if (type->members || graph_constant_of(&t->graph, index, &known)) {
        known = constant_of(t, index);
        pointer->type =
            type_part(t, type, type->members || known < type->length ? known : 0, &before);
        pointer->place.first_cell += before;
        return;
    }
    pointer->type = type_part(t, type, type->length - 1, &before);
    pointer->place.reach += before;
    pointer->place.step = common_divisor(pointer->place.step, pointer->type->scalars);
    pointer->offset = OP(ADD, pointer->offset, OP(MUL, index, BITS(pointer->type->scalars)));
}

static void step_to_member(Translator *t, Pointer *pointer, uint32_t member) {
    const Type *type = pointer->type;
    Place *place = &pointer->place;
    uint32_t before;
    pointer->type = type_part(t, type, member, &before);
    pointer->offset =
        OP(ADD, pointer->offset,
           BITS(place->space == SPACE_SHARED ? 4 * before
                                             : layout_of(t, type, member, SpvDecorationOffset)));
    place->matrix_stride = layout_of(t, type, member, SpvDecorationMatrixStride);
    place->row_major = module_decoration(&t->module, type->id, member, SpvDecorationRowMajor);
    place->component_stride = 4;
}

static void step_to_element(Translator *t, Pointer *pointer, Value index) {
    const Type *type = pointer->type;
    Place *place = &pointer->place;
    REQUIRE_THAT(type->length || type->kind == SpvOpTypeRuntimeArray,
                 "an index lies outside its type");
    uint32_t stride = place->component_stride;
    if (place->space == SPACE_SHARED) {
        stride = 4 * type->element->scalars;
    } else if (type->kind == SpvOpTypeMatrix) {
        stride = place->row_major ? 4 : place->matrix_stride;
        place->component_stride = place->row_major ? place->matrix_stride : 4;
    } else if (type->kind != SpvOpTypeVector) {
        stride = layout_of(t, type, NO_MEMBER, SpvDecorationArrayStride);
    }
    pointer->type = type->element;
    pointer->offset = OP(ADD, pointer->offset, OP(MUL, index, BITS(stride)));
}

static Pointer step_into(Translator *t, Pointer pointer, Value index) {
    spend(t, 1);
    if (pointer.place.awaits_index) {
        REQUIRE_THAT(pointer.type->element, "it needs an array");
        pointer.place.awaits_index = false;
        pointer.type = pointer.type->element;
        pointer.index = OP(UMIN, index, BITS(pointer.place.resource.count - 1));
    } else if (pointer.place.space <= SPACE_LOCAL) {
        step_in_cells(t, &pointer, index);
    } else if (pointer.type->members) {
        step_to_member(t, &pointer, constant_of(t, index));
    } else {
        step_to_element(t, &pointer, index);
    }
    return pointer;
}

static void note_buffer_use(Translator *t, const Place *place) {
    const Descriptors slots = place->resource;
    if (slots.first_slot >= SLOT_PUSH_CONSTANTS) return;
    SpirvBufferUse *use = t->buffers->entries, *end = use + t->buffers->count;
    while (use < end && (use->first_slot != slots.first_slot || use->count != slots.count)) use++;
    REQUIRE_THAT(use < end || t->buffers->count++ < t->desc->binding_count, "it has no buffer");
    *use = (SpirvBufferUse){slots.first_slot, slots.count,
                            use->is_storage || place->space == SPACE_STORAGE};
}

static Value slot_of(Translator *t, const Pointer *pointer) {
    note_buffer_use(t, &pointer->place);
    return OP(ADD, BITS(pointer->place.resource.first_slot), pointer->index);
}

typedef enum Direction { LOADING, STORING } Direction;

/* Up to these numbers of choices and of cells, selects cost less than indexing does. */
enum { MOST_SELECTED_CHOICES = 4, MOST_SELECTED_CELLS = 8 };

static void pick_cells(Translator *t, const Pointer *pointer, Value *values) {
    const Place *place = &pointer->place;
    spend(t, (uint64_t)place->reach * pointer->type->scalars);
    Value *operands = JOB_NEW(t->job, Value, place->reach + 2);
    operands[0] = pointer->offset;
    for (uint32_t i = 0; i < pointer->type->scalars; i++) {
        for (uint32_t at = 0; at <= place->reach; at += place->step)
            operands[1 + at] = read_cell(t, place->first_cell + at + i);
        values[i] = graph_add(&t->graph, OP_PICK, 0, operands, place->reach + 2);
    }
}

static void move_local_words(Translator *t, const Pointer *pointer, Value *values,
                             Direction direction) {
    const Place *place = &pointer->place;
    REQUIRE_THAT(place->first_cell + place->reach + pointer->type->scalars <= t->graph.local_words,
                 "it reaches past its variable");
    spend(t, pointer->type->scalars);
    for (uint32_t i = 0; i < pointer->type->scalars; i++) {
        const Value operands[] = {direction == STORING ? t->mask : VALUE_TRUE,
                                  BITS(place->variable), BITS(place->first_cell + i),
                                  pointer->offset, values[i]};
        if (direction == STORING) {
            graph_add(&t->graph, OP_STORE_LOCAL, place->reach, operands, LOCAL_VALUE + 1);
        } else {
            values[i] = graph_add(&t->graph, OP_LOAD_LOCAL, place->reach, operands, LOCAL_VALUE);
        }
    }
}

/* A variable index becomes a select for each place that it could choose. */
static void select_cells(Translator *t, const Pointer *pointer, Value *values,
                         Direction direction) {
    const Place *place = &pointer->place;
    for (uint32_t at = 0; at <= place->reach; at += place->step ? place->step : 1) {
        const Value chosen = OP(EQUAL, pointer->offset, BITS(at));
        spend(t, 1 + pointer->type->scalars);
        for (uint32_t i = 0; i < pointer->type->scalars; i++) {
            const uint32_t cell = place->first_cell + at + i;
            if (direction == STORING) {
                write_cell(t, cell, OP(TAKEN, t->mask, chosen), values[i]);
            } else {
                values[i] = OP(SELECT, chosen, read_cell(t, cell), values[i]);
            }
        }
    }
}

static void move_cells(Translator *t, const Pointer *pointer, Value *values, Direction direction) {
    const Place *place = &pointer->place;
    const uint64_t choices = place->step ? place->reach / place->step + 1 : 1;
    if (direction == LOADING && choices > MOST_SELECTED_CHOICES) {
        pick_cells(t, pointer, values);
    } else if (direction == STORING && place->variable && choices > 1 &&
               choices * pointer->type->scalars > MOST_SELECTED_CELLS) {
        t->in_local_words[place->variable] = t->starts_again = true;
    } else {
        select_cells(t, pointer, values, direction);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): types have a greatest depth
static void move_memory(Translator *t, const Pointer *pointer, Value *values, Direction direction) {
    const Type *type = pointer->type;
    for (uint32_t i = 0; i < type->length; i++) {
        const Pointer each = step_into(t, *pointer, BITS(i));
        move_memory(t, &each, values, direction);
        values += each.type->scalars;
    }
    if (type->length || !type->scalars) return;
    const Value slot = slot_of(t, pointer);
    if (direction == STORING) {
        REQUIRE_THAT(pointer->place.space == SPACE_STORAGE || pointer->place.space == SPACE_SHARED,
                     "it cannot write there");
        OP(STORE, storing_lanes(t), slot, pointer->offset,
           type->kind == SpvOpTypeFloat ? OP(ONE_NAN, *values) : *values);
    } else if (pointer->place.space == SPACE_UNIFORM) {
        *values = OP(LOAD_UNIFORM, t->mask, slot, pointer->offset);
    } else {
        *values = OP(LOAD, t->mask, slot, pointer->offset);
    }
}

static void move(Translator *t, const Pointer *pointer, const Object *object, Direction direction) {
    REQUIRE_THAT(object->type->scalars == pointer->type->scalars, "its sizes do not match");
    if (pointer->place.space == SPACE_CELLS) {
        move_cells(t, pointer, object->values, direction);
    } else if (pointer->place.space == SPACE_LOCAL) {
        move_local_words(t, pointer, object->values, direction);
    } else {
        move_memory(t, pointer, object->values, direction);
    }
}

void store_through(Translator *t, const Object *pointer, const Object *value) {
    const Pointer to = pointer_from(t, pointer);
    move(t, &to, value, STORING);
}

void load_through(Translator *t, const Object *pointer, Object *result) {
    const Pointer from = pointer_from(t, pointer);
    if (from.place.space != SPACE_HANDLE) {
        move(t, &from, result, LOADING);
        return;
    }
    if (from.place.awaits_index || result->type->scalars != PLACE_SCALARS)
        REFUSE("loading several images or samplers at once is");
    result->place = from.place;
    result->values[PLACE_RESOURCE] = result->values[PLACE_SAMPLER] = from.index;
}

static void follow_chain(Translator *t, Object *result) {
    Pointer pointer = pointer_from(t, operand(t, 3));
    for (uint32_t at = 4; at < length_of(t->words); at++)
        pointer = step_into(t, pointer, part(t, at, 0));
    REQUIRE_THAT(pointer_from(t, result).type->scalars == pointer.type->scalars,
                 "its type is not where it leads");
    result->place = pointer.place;
    result->values[PLACE_OFFSET] = pointer.offset;
    result->values[PLACE_RESOURCE] = pointer.index;
}

static Value array_length(Translator *t) {
    const Pointer array = step_into(t, pointer_from(t, operand(t, 3)), BITS(word_at(t, 4)));
    const Value bytes = OP(UMAX, OP(BUFFER_BYTES, slot_of(t, &array)), array.offset);
    return OP(UDIV, OP(SUB, bytes, array.offset),
              BITS(layout_of(t, array.type, NO_MEMBER, SpvDecorationArrayStride)));
}

static Value change_atomically(Translator *t, const Object *through, uint32_t atomic, Value value,
                               Value comparator) {
    const Pointer pointer = pointer_from(t, through);
    const Space space = pointer.place.space;
    if (space == SPACE_TEXEL) return texel_atomic(t, &pointer.place, atomic, value, comparator);
    REQUIRE_THAT(space == SPACE_STORAGE || space == SPACE_SHARED, "it cannot write there");
    return graph_add(
        &t->graph, OP_ATOMIC, atomic,
        (Value[]){storing_lanes(t), slot_of(t, &pointer), pointer.offset, value, comparator}, 5);
}

static Value atomic_result(Translator *t, SpvOp op) {
    static const uint8_t joins[] = {[SpvOpAtomicExchange] = ATOMIC_EXCHANGE,
                                    [SpvOpAtomicIAdd] = OP_ADD,
                                    [SpvOpAtomicISub] = OP_SUB,
                                    [SpvOpAtomicSMin] = OP_SMIN,
                                    [SpvOpAtomicUMin] = OP_UMIN,
                                    [SpvOpAtomicSMax] = OP_SMAX,
                                    [SpvOpAtomicUMax] = OP_UMAX,
                                    [SpvOpAtomicAnd] = OP_AND,
                                    [SpvOpAtomicOr] = OP_OR,
                                    [SpvOpAtomicXor] = OP_XOR};
    const Object *pointer = operand(t, 3);
    switch (op) {
    case SpvOpAtomicLoad:
        return change_atomically(t, pointer, OP_ADD, BITS(0), 0);
    case SpvOpAtomicIIncrement:
        return change_atomically(t, pointer, OP_ADD, BITS(1), 0);
    case SpvOpAtomicIDecrement:
        return change_atomically(t, pointer, OP_ADD, BITS(UINT32_MAX), 0);
    case SpvOpAtomicCompareExchange:
    case SpvOpAtomicCompareExchangeWeak:
        return change_atomically(t, pointer, ATOMIC_COMPARE_EXCHANGE, part(t, 7, 0), part(t, 8, 0));
    default:
        return change_atomically(t, pointer, joins[op], part(t, 6, 0), 0);
    }
}

bool translate_pointer(Translator *t, Object *result) {
    const SpvOp op = op_of(t->words);
    switch (op) {
    case SpvOpLoad:
        load_through(t, operand(t, 3), result);
        return true;
    case SpvOpStore:
        store_through(t, operand(t, 1), operand(t, 2));
        return true;
    case SpvOpCopyMemory: {
        Object *copied = new_object(t, pointer_from(t, operand(t, 2)).type);
        load_through(t, operand(t, 2), copied);
        store_through(t, operand(t, 1), copied);
        return true;
    }
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        follow_chain(t, result);
        return true;
    case SpvOpAtomicStore:
        change_atomically(t, operand(t, 1), ATOMIC_EXCHANGE, part(t, 4, 0), 0);
        return true;
    default:
        break;
    }
    if (op != SpvOpArrayLength && (op < SpvOpAtomicLoad || op > SpvOpAtomicXor)) return false;
    REQUIRE_THAT(result->type->scalars == 1, "its type is no scalar");
    result->values[0] = op == SpvOpArrayLength ? array_length(t) : atomic_result(t, op);
    return true;
}
