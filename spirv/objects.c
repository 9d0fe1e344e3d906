/* Ids, the objects that they name, and cells. */
#include "spirv/translator.h"

enum { MOST_WORK = 1 << 23 };

void spend(Translator *t, uint64_t work) {
    t->work += work;
    if (t->work > MOST_WORK) JOB_REFUSE(t->job, "the shader is too large once inlined");
}

Id *id_at(const Translator *t, uint32_t id) {
    module_definition(&t->module, id);
    return &t->ids[id];
}

const Type *type_of(const Translator *t, uint32_t id) {
    const Type *type = id_at(t, id)->type;
    REQUIRE_THAT(type, "it names something else where a type belongs");
    return type;
}

Object *new_object(Translator *t, const Type *type) {
    spend(t, 8 + type->scalars);
    Object *object =
        job_allocate(t->job, &t->job->scratch, sizeof(Object) + type->scalars * sizeof(Value));
    *object = (Object){type, .values = (Value *)(object + 1)};
    return object;
}

Object *copy_object(Translator *t, const Object *object) {
    Object *copy = new_object(t, object->type);
    copy->place = object->place;
    memcpy(copy->values, object->values, object->type->scalars * sizeof(Value));
    return copy;
}

const Object *object_of(Translator *t, uint32_t number) {
    const Id *id = id_at(t, number);
    const Decoration *binding =
        id->object ? NULL : module_decoration(&t->module, number, NO_MEMBER, SpvDecorationBinding);
    JOB_REQUIRE(t->job, !binding, "the shader uses binding %u of a set that lacks it",
                binding->value);
    REQUIRE_THAT(id->object, "an operand has no value here");
    if (!id->loop_end || t->block < id->loop_end) return id->object;
    if (id->object->place.space == SPACE_TEXEL) REFUSE("a texel pointer that outlasts its loop is");
    Object *kept = copy_object(t, id->object);
    for (uint32_t i = 0; i < kept->type->scalars; i++) {
        if (!t->graph.nodes[kept->values[i]].uniform) kept->values[i] = read_cell(t, id->cell + i);
    }
    return kept;
}

const Object *operand(Translator *t, uint32_t index) {
    return object_of(t, word_at(t, index));
}

Value scalar_of(const Translator *t, const Object *object, uint32_t index) {
    REQUIRE_THAT(index < object->type->scalars, "an operand has too few components");
    return object->values[index];
}

Value part(Translator *t, uint32_t index, uint32_t scalar) {
    return scalar_of(t, operand(t, index), scalar);
}

uint32_t constant_of(const Translator *t, Value value) {
    uint32_t bits;
    REQUIRE_THAT(graph_constant_of(&t->graph, value, &bits), "an operand must be a constant");
    return bits;
}

uint32_t add_cells(Translator *t, uint32_t count) {
    spend(t, count);
    const uint32_t first = t->cell_count;
    t->cell_count += count;
    if (t->cell_count > t->cell_room) {
        const Value *old = t->cells;
        t->cell_room = 2 * t->cell_count;
        t->cells = JOB_NEW(t->job, Value, t->cell_room);
        if (old) memcpy(t->cells, old, first * sizeof(Value));
    }
    for (uint32_t cell = first; cell < t->cell_count; cell++) t->cells[cell] = VALUE_FALSE;
    return first;
}

/* A write whose mask covers all the current lanes is seen as it was written. This is what lets
   constants and uniforms fold inside a branch. One on the branch's other side is not seen at all.
 */
Value read_cell(const Translator *t, uint32_t cell) {
    REQUIRE_THAT(cell < t->cell_count, "a variable is used outside its function");
    for (Value value = t->cells[cell];;) {
        const Node *node = &t->graph.nodes[value];
        if (node->op != OP_SELECT) return value;
        if (graph_mask_within(&t->graph, t->mask, node->operands[0])) return node->operands[1];
        if (!graph_masks_apart(&t->graph, t->mask, node->operands[0])) return value;
        value = node->operands[2];
    }
}

void write_cell(Translator *t, uint32_t cell, Value mask, Value value) {
    REQUIRE_THAT(cell < t->cell_count, "a variable is used outside its function");
    t->cells[cell] = OP(SELECT, mask, value, t->cells[cell]);
}

Value storing_lanes(Translator *t) {
    return OP(TAKEN, t->mask,
              OP(AND, input_of(t, INPUT_LIVE), inverse_of(t, t->cells[CELL_DISCARDED])));
}
