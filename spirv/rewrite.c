/* What a node becomes as it is added: a constant, a node that exists, or a cheaper one. No rule
   changes the bits of any result but a NaN, except that a lookup times zero is zero. */
#include "spirv/graph.h"

static Value constant(Graph *graph, uint32_t bits) {
    return bits ? graph_append(graph, (Node){OP_CONSTANT, .detail = bits}) : VALUE_FALSE;
}

static bool fold(Graph *graph, Op op, const Value *operands, uint32_t count, Value *result) {
    uint32_t given[MOST_FORMULA_OPERANDS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!graph_constant_of(graph, operands[i], &given[i])) return false;
    }
    const uint32_t bits = op_apply(op, given, count);
    *result = constant(graph, op < OP_COPY ? op_apply(OP_ONE_NAN, &bits, 1) : bits);
    return true;
}

static bool is_sampled(const Graph *graph, Value value) {
    const Node *node = &graph->nodes[value];
    return node->op == OP_RESULT && graph->nodes[node->operands[0]].detail == CALL_SAMPLE;
}

/* Returns whether the result is a node that exists. */
static bool is_identity(const Graph *graph, Op op, const Value *operands, Value *result) {
    const Value a = operands[0], b = operands[1];
    uint32_t bits;
    const bool b_is_constant = graph_constant_of(graph, b, &bits);
    *result = a;
    switch (op) {
    case OP_SELECT:
        *result = a == VALUE_FALSE ? operands[2] : b;
        return a <= VALUE_TRUE || b == operands[2];
    case OP_JOIN:
        /* Only the lanes of its masks are ever used. */
        *result = a == VALUE_FALSE ? operands[3] : b;
        return a == VALUE_FALSE || operands[2] == VALUE_FALSE || b == operands[3];
    case OP_TAKEN:
    case OP_AND:
        if (b == VALUE_FALSE || (a == VALUE_TRUE && op == OP_AND)) *result = b;
        return a == VALUE_FALSE || b <= VALUE_TRUE || *result == b;
    case OP_NOT_TAKEN:
        if (b == VALUE_TRUE) *result = VALUE_FALSE;
        return a == VALUE_FALSE || b <= VALUE_TRUE;
    case OP_OR:
    case OP_ADD:
        if (a == VALUE_FALSE) *result = b;
        return a == VALUE_FALSE || b == VALUE_FALSE;
    case OP_SUB:
    case OP_FSUB:
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
        return b == VALUE_FALSE;
    case OP_FNEG:
        if (graph->nodes[a].op == OP_FNEG) *result = graph->nodes[a].operands[0];
        return *result != a;
    case OP_MUL:
        return b_is_constant && bits == 1;
    case OP_FMUL:
        /* Vulkan allows it, and it spares a filter the taps that have no weight. */
        if (b == VALUE_FALSE && is_sampled(graph, a)) *result = b;
        return *result != a || (b_is_constant && bits == tw_bits_of(1));
    case OP_FDIV:
        return b_is_constant && bits == tw_bits_of(1);
    case OP_ONE_NAN:
        return !graph->nodes[a].nan_varies;
    default:
        return false;
    }
}

/* If the value is a sum with a constant, it adds that to `sum` and returns the other term. */
static Value without_constant(const Graph *graph, Value value, uint32_t *sum) {
    const Node *node = &graph->nodes[value];
    uint32_t bits;
    if (node->op != OP_ADD || !graph_constant_of(graph, node->operands[1], &bits)) return value;
    *sum += bits;
    return node->operands[0];
}

/* Constants come last, and uniforms before them. */
static int rank_of(const Graph *graph, Value value) {
    return graph->nodes[value].uniform + (graph->nodes[value].op == OP_CONSTANT);
}

static bool is_negation(const Graph *graph, Value value) {
    return graph->nodes[value].op == OP_FNEG && !graph->nodes[value].uniform;
}

static Value negated(Graph *graph, Value value) {
    uint32_t bits;
    if (graph_constant_of(graph, value, &bits)) return constant(graph, bits ^ 0x80000000U);
    if (graph->nodes[value].op == OP_FNEG) return graph->nodes[value].operands[0];
    return graph_append(graph, (Node){OP_FNEG, 0, 1, .operands = &value});
}

/* A negation is free where it can cancel, turn a sum into a difference, or move to a uniform. */
static void absorb_negations(Graph *graph, Op *op, Value *operands) {
    const bool first = is_negation(graph, operands[0]), second = is_negation(graph, operands[1]);
    if (*op == OP_FADD && first && !second) swap_operands(operands);
    if ((*op == OP_FADD && first) || ((*op == OP_FADD || *op == OP_FSUB) && second)) {
        *op = *op == OP_FADD ? OP_FSUB : OP_FADD;
        operands[1] = negated(graph, operands[1]);
    } else if ((*op == OP_FMUL || *op == OP_FMA || *op == OP_FDIV) && first &&
               (second || graph->nodes[operands[1]].uniform)) {
        for (int i = 0; i < 2; i++) operands[i] = negated(graph, operands[i]);
    }
}

/* Rewrites a formula as a cheaper or more usual one. */
static void normalize(Graph *graph, Op *op, Value *operands, uint32_t *count) {
    if (op_commutes(*op) && rank_of(graph, operands[0]) > rank_of(graph, operands[1]))
        swap_operands(operands);
    absorb_negations(graph, op, operands);
    uint32_t bits;
    if (*count < 2 || !graph_constant_of(graph, operands[1], &bits)) return;
    const uint32_t exponent = bits >> 23 & 255;
    if (*op == OP_ADD) {
        operands[0] = without_constant(graph, operands[0], &bits);
        operands[1] = constant(graph, bits);
    } else if (*op == OP_FMA && bits == tw_bits_of(1)) {
        *op = OP_FADD;
        operands[1] = operands[--*count];
    } else if (*op == OP_FDIV && !(bits << 9) && exponent > 0 && exponent < 254) {
        *op = OP_FMUL;
        operands[1] = constant(graph, tw_bits_of(1 / tw_float_from_bits(bits)));
    } else if (*op == OP_UDIV && bits && !(bits & (bits - 1))) {
        *op = OP_SHIFT_RIGHT;
        operands[1] = constant(graph, (uint32_t)__builtin_ctz(bits));
    }
}

static Value add_pick(Graph *graph, const Value *given, uint32_t count) {
    uint32_t index;
    if (graph_constant_of(graph, given[0], &index))
        return index < count - 1 ? given[1 + index] : VALUE_FALSE;
    return graph_append(graph, (Node){OP_PICK, count - 1, count, .operands = (Value *)given});
}

static Value add_select(Graph *graph, Value mask, Value chosen, Value otherwise) {
    for (const Node *earlier; (earlier = &graph->nodes[otherwise])->op == OP_SELECT;) {
        const Value earlier_mask = earlier->operands[0], *before = earlier->operands;
        if (graph_masks_are_sides(graph, earlier_mask, mask)) {
            /* A write on each side of a branch is one write under the mask before it. */
            Value sides[] = {earlier_mask, before[1], mask, chosen};
            if (chosen != before[1])
                chosen = graph_append(graph, (Node){OP_JOIN, 0, 4, .operands = sides});
            mask = graph_wider_mask(graph, mask);
            if (mask == VALUE_TRUE) return chosen;
        } else if (!graph_mask_within(graph, earlier_mask, mask)) {
            break;
        }
        /* Under one mask, a second write makes the first unseen. */
        otherwise = before[2];
    }
    if (chosen == otherwise) return chosen;
    return graph_append(graph,
                        (Node){OP_SELECT, 0, 3, .operands = (Value[]){mask, chosen, otherwise}});
}

Value graph_add(Graph *graph, Op op, uint32_t detail, const Value *given, uint32_t count) {
    if (op == OP_CONSTANT) return constant(graph, detail);
    if (op == OP_PICK) return add_pick(graph, given, count);
    Value operands[TEXTURE_OPERANDS] = {0}, result;
    for (uint32_t i = 0; i < count; i++) operands[i] = given[i];
    if (op < OP_FORMULA_COUNT) {
        normalize(graph, &op, operands, &count);
        if (is_identity(graph, op, operands, &result) || fold(graph, op, operands, count, &result))
            return result;
    }
    const Node *nodes = graph->nodes;
    if (op == OP_DERIVATIVE && nodes[operands[0]].uniform) return VALUE_FALSE;
    if (op >= OP_LOAD_UNIFORM && op <= OP_STORE) {
        operands[2] = without_constant(graph, operands[2], &detail);
        if (nodes[operands[2]].op == OP_CONSTANT) {
            detail += nodes[operands[2]].detail;
            operands[2] = VALUE_FALSE;
        }
    }
    if (op == OP_LOAD_UNIFORM && nodes[operands[1]].uniform && nodes[operands[2]].uniform)
        operands[0] = VALUE_TRUE;
    if (op == OP_SELECT) return add_select(graph, operands[0], operands[1], operands[2]);
    return graph_append(graph, (Node){op, detail, count, .operands = operands});
}
