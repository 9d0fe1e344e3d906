#include "spirv/graph.h"

enum { MOST_NODES = 1 << 20, OPERAND_BLOCK = 1 << 12 };

bool graph_constant_of(const Graph *graph, Value value, uint32_t *bits) {
    *bits = graph->nodes[value].detail;
    return graph->nodes[value].op == OP_CONSTANT;
}

bool graph_mask_within(const Graph *graph, Value narrow, Value wide) {
    while (narrow > wide && narrow != VALUE_TRUE) narrow = graph_wider_mask(graph, narrow);
    return narrow == wide || narrow == VALUE_FALSE;
}

static bool may_be_shared(const Node *node) {
    return node->op <= OP_LOAD_UNIFORM;
}

/* The entry that holds an equal node, or else the empty one where this belongs. */
static Value *table_entry(const Graph *graph, const Node *node) {
    uint32_t hash = node->op * 0x9E3779B1U + node->detail;
    for (uint32_t i = 0; i < node->operand_count; i++)
        hash = hash * 0x85EBCA6BU + node->operands[i];
    for (hash = (hash ^ hash >> 15) * 0x9E3779B1U >> 8;; hash++) {
        Value *entry = &graph->table[hash & (2 * graph->capacity - 1)];
        const Node *other = &graph->nodes[*entry];
        if (!*entry || (other->op == node->op && other->detail == node->detail &&
                        (!node->operand_count || !memcmp(other->operands, node->operands,
                                                         node->operand_count * sizeof(Value)))))
            return entry;
    }
}

static void grow(Graph *graph) {
    if (graph->capacity >= MOST_NODES)
        JOB_REFUSE(graph->job, "the shader is too large once inlined");
    const Node *old = graph->nodes;
    graph->capacity = old ? 4 * graph->capacity : 256;
    graph->nodes = JOB_NEW(graph->job, Node, graph->capacity);
    graph->table = JOB_NEW(graph->job, Value, 2 * graph->capacity);
    for (Value value = 0; old && value < graph->count; value++) {
        graph->nodes[value] = old[value];
        if (may_be_shared(&old[value])) *table_entry(graph, &old[value]) = value;
    }
}

/* Arithmetic and interpolation make such NaNs. What a loop will carry is not known yet. */
static bool nan_may_vary(const Graph *graph, const Node *node) {
    const Op op = node->op;
    bool varies = op < OP_COPY || op == OP_INPUT || op == OP_DERIVATIVE || op == OP_CARRY ||
                  op == OP_LOAD_LOCAL;
    const bool passes_on = op == OP_COPY || op == OP_SELECT || op == OP_PICK || op == OP_AFTER_LOOP;
    for (uint32_t i = 0; passes_on && i < node->operand_count; i++)
        varies |= graph->nodes[node->operands[i]].nan_varies;
    return varies;
}

bool graph_finds_scalar(const Graph *graph, const Node *node) {
    const Op op = node->op;
    const bool loads = op == OP_LOAD_UNIFORM || op == OP_LOAD;
    uint32_t slot;
    if (op == OP_INPUT || op == OP_ATOMIC || op == OP_LOAD_LOCAL ||
        (op == OP_TEXTURE && !call_measures(node->detail)) ||
        (loads && graph_constant_of(graph, node->operands[1], &slot) && slot == SLOT_SHARED))
        return false;
    /* A load from one address needs no mask. */
    for (uint32_t i = loads || op == OP_TEXTURE; i < node->operand_count; i++) {
        if (node->operands[i] < graph->count && !graph->nodes[node->operands[i]].scalar)
            return false;
    }
    return true;
}

bool graph_samples_together(const Graph *graph, const Node *a, const Node *b) {
    bool same = a->op == OP_TEXTURE && b->op == OP_TEXTURE && a->detail == CALL_SAMPLE &&
                b->detail == CALL_SAMPLE && a->loop == b->loop;
    for (uint32_t i = 0; same && i < TEXTURE_OPERANDS; i++) {
        const bool chooses = i >= TEXTURE_BINDING && i < TEXTURE_PLACE;
        same = i == TEXTURE_BINDING ? graph->nodes[b->operands[i]].op == OP_CONSTANT
                                    : a->operands[i] == b->operands[i];
        same &= !chooses || graph->nodes[a->operands[i]].scalar;
    }
    return same;
}

static Value append(Graph *graph, Node node) {
    if (graph->count == graph->capacity) grow(graph);
    Value *entry = may_be_shared(&node) ? table_entry(graph, &node) : NULL;
    /* What a finished loop computed is stale, or was never computed at all. */
    const Loop *loop = entry ? graph->nodes[*entry].loop : NULL;
    if (entry && *entry && !(loop && loop->repeat)) return *entry;
    if (graph->operand_room < node.operand_count || !graph->operands) {
        graph->operand_room = OPERAND_BLOCK + node.operand_count;
        graph->operands = JOB_NEW(graph->job, Value, graph->operand_room);
    }
    node.uniform = node.op < OP_FORMULA_COUNT || node.op == OP_CONSTANT || node.op == OP_PICK ||
                   node.op == OP_BUFFER_BYTES || node.op == OP_LOAD_UNIFORM;
    for (uint32_t i = 0; i < node.operand_count; i++) {
        graph->operands[i] = node.operands[i];
        node.uniform &= graph->nodes[node.operands[i]].uniform;
    }
    node.scalar = graph_finds_scalar(graph, &node);
    node.nan_varies = nan_may_vary(graph, &node);
    node.operands = graph->operands;
    node.loop = node.uniform ? NULL : graph->loop;
    graph->operands += node.operand_count;
    graph->operand_room -= node.operand_count;
    graph->nodes[graph->count] = node;
    if (entry) *entry = graph->count;
    return graph->count++;
}

void graph_init(Graph *graph, Job *job) {
    *graph = (Graph){.job = job};
    append(graph, (Node){OP_CONSTANT, .detail = 0});
    append(graph, (Node){OP_CONSTANT, .detail = UINT32_MAX});
}

static Value constant(Graph *graph, uint32_t bits) {
    return bits ? append(graph, (Node){OP_CONSTANT, .detail = bits}) : VALUE_FALSE;
}

static bool fold(Graph *graph, Op op, const Value *operands, uint32_t count, Value *result) {
    uint32_t given[MOST_FORMULA_OPERANDS];
    for (uint32_t i = 0; i < count; i++) {
        if (!graph_constant_of(graph, operands[i], &given[i])) return false;
    }
    const uint32_t bits = op_apply(op, given, count);
    *result = constant(graph, op < OP_COPY ? op_apply(OP_ONE_NAN, &bits, 1) : bits);
    return true;
}

/* Identities that hold bit for bit. Returns whether one applies. */
static bool is_identity(const Graph *graph, Op op, const Value *operands, Value *result) {
    const Value a = operands[0], b = operands[1];
    uint32_t bits;
    const bool b_is_constant = graph_constant_of(graph, b, &bits);
    *result = a;
    switch (op) {
    case OP_SELECT:
        *result = a == VALUE_FALSE ? operands[2] : b;
        return a <= VALUE_TRUE || b == operands[2];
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
    case OP_MUL:
        return b_is_constant && bits == 1;
    case OP_FMUL:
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

/* Rewrites a formula as a cheaper or more usual one with the same bits. */
static void normalize(Graph *graph, Op *op, Value *operands, uint32_t *count) {
    if (op_commutes(*op) && rank_of(graph, operands[0]) > rank_of(graph, operands[1])) {
        const Value first = operands[0];
        operands[0] = operands[1];
        operands[1] = first;
    }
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
    return append(graph, (Node){OP_PICK, count - 1, count, .operands = (Value *)given});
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
    /* Under one mask, a second write makes the first unseen. */
    while (op == OP_SELECT && nodes[operands[2]].op == OP_SELECT &&
           graph_mask_within(graph, nodes[operands[2]].operands[0], operands[0]))
        operands[2] = nodes[operands[2]].operands[2];
    return append(graph, (Node){op, detail, count, .operands = operands});
}

void graph_open_loop(Graph *graph) {
    Loop *loop = JOB_NEW(graph->job, Loop, 1);
    loop->outer = graph->loop;
    graph->loop = loop;
}

Value graph_carry(Graph *graph, CarryKind kind, Value before) {
    return graph_add(graph, OP_CARRY, kind, (Value[]){before, graph->count}, 2);
}

void graph_test_loop(Graph *graph, Value mask) {
    graph->loop->test = graph_add(graph, OP_LOOP, 0, &mask, 1);
}

void graph_carry_on(Graph *graph, Value carry, Value next) {
    /* The carries are written one after another, so none may be read for that. */
    if (next != carry && graph->nodes[next].op == OP_CARRY &&
        graph->nodes[next].loop == graph->loop)
        next = graph_add(graph, OP_COPY, 0, &next, 1);
    graph->nodes[carry].operands[1] = next;
}

void graph_close_loop(Graph *graph) {
    Loop *loop = graph->loop;
    loop->repeat = graph_add(graph, OP_REPEAT, 0, &loop->test, 1);
    graph->loop = loop->outer;
}

Value graph_first_carry(const Graph *graph, const Loop *loop) {
    Value value = loop->test;
    while (graph->nodes[value - 1].op == OP_CARRY && graph->nodes[value - 1].loop == loop) value--;
    return value;
}

typedef struct Search {
    bool *needed, *read_variables;
    Value *stack;
    uint32_t depth;
} Search;

static void need(Search *search, Value value) {
    if (!search->needed[value]) search->stack[search->depth++] = value;
    search->needed[value] = true;
}

/* A variable's stores are needed once a load from it is. */
static void need_local_stores(const Graph *graph, Search *search, Value variable) {
    if (search->read_variables[variable]) return;
    search->read_variables[variable] = true;
    for (Value value = variable; value < graph->count; value++) {
        const Node *node = &graph->nodes[value];
        if (node->op == OP_STORE_LOCAL && node->operands[LOCAL_VARIABLE] == variable)
            need(search, value);
    }
}

bool *graph_find_needed(const Graph *graph, const Value *roots, uint32_t count, bool effects) {
    Search search = {JOB_NEW(graph->job, bool, graph->count),
                     JOB_NEW(graph->job, bool, graph->count),
                     JOB_NEW(graph->job, Value, graph->count), 0};
    for (uint32_t i = 0; i < count; i++) need(&search, roots[i]);
    for (Value value = 0; effects && value < graph->count; value++) {
        if (node_has_effect(&graph->nodes[value])) need(&search, value);
    }
    while (search.depth) {
        const Node *node = &graph->nodes[search.stack[--search.depth]];
        for (uint32_t i = 0; i < node->operand_count; i++) need(&search, node->operands[i]);
        if (node->op == OP_LOAD_LOCAL)
            need_local_stores(graph, &search, node->operands[LOCAL_VARIABLE]);
        for (const Loop *loop = node->loop; loop; loop = loop->outer) need(&search, loop->repeat);
    }
    return search.needed;
}
