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
    bool varies = op < OP_COPY || op == OP_INPUT || op == OP_DERIVATIVE || op == OP_CARRY;
    const bool passes_on = op == OP_COPY || op == OP_SELECT || op == OP_AFTER_LOOP;
    for (uint32_t i = 0; passes_on && i < node->operand_count; i++)
        varies |= graph->nodes[node->operands[i]].nan_varies;
    return varies;
}

static Value append(Graph *graph, Node node) {
    if (graph->count == graph->capacity) grow(graph);
    Value *entry = may_be_shared(&node) ? table_entry(graph, &node) : NULL;
    /* What a finished loop computed is stale, or was never computed at all. */
    const Loop *loop = entry ? graph->nodes[*entry].loop : NULL;
    if (entry && *entry && !(loop && loop->repeat)) return *entry;
    if (graph->operand_room < node.operand_count || !graph->operands) {
        graph->operands = JOB_NEW(graph->job, Value, OPERAND_BLOCK);
        graph->operand_room = OPERAND_BLOCK;
    }
    node.uniform = node.op < OP_KERNEL_COUNT || node.op == OP_CONSTANT ||
                   node.op == OP_BUFFER_BYTES || node.op == OP_LOAD_UNIFORM;
    for (uint32_t i = 0; i < node.operand_count; i++) {
        graph->operands[i] = node.operands[i];
        node.uniform &= graph->nodes[node.operands[i]].uniform;
    }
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
    uint32_t groups[4][GROUP_LANES] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!graph_constant_of(graph, operands[i], groups[i])) return false;
    }
    spirv_kernels_portable[op](groups[3], (Operand){groups[0], 0}, &(Operand){groups[1], 0},
                               &(Operand){groups[2], 0}, GROUP_LANES);
    if (op < OP_COPY)
        spirv_kernels_portable[OP_ONE_NAN](groups[3], (Operand){groups[3], 0}, NULL, NULL,
                                           GROUP_LANES);
    *result = constant(graph, groups[3][0]);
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
        return b_is_constant && bits == tw_bits_of(1);
    case OP_ONE_NAN:
        return !graph->nodes[a].nan_varies;
    default:
        return false;
    }
}

Value graph_add(Graph *graph, Op op, uint32_t detail, const Value *given, uint32_t count) {
    Value operands[TEXTURE_OPERANDS] = {0}, result;
    for (uint32_t i = 0; i < count; i++) operands[i] = given[i];
    const Node *nodes = graph->nodes;
    if (op == OP_CONSTANT) return constant(graph, detail);
    if (op < OP_KERNEL_COUNT &&
        (is_identity(graph, op, operands, &result) || fold(graph, op, operands, count, &result)))
        return result;
    if (op == OP_DERIVATIVE && nodes[operands[0]].uniform) return VALUE_FALSE;
    if (op == OP_BROADCAST && !nodes[operands[0]].uniform) return operands[0];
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

Value graph_carry(Graph *graph, Value before) {
    return graph_add(graph, OP_CARRY, 0, (Value[]){before, graph->count}, 2);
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

typedef struct Search {
    bool *needed;
    Value *stack;
    uint32_t depth;
} Search;

static void need(Search *search, Value value) {
    if (!search->needed[value]) search->stack[search->depth++] = value;
    search->needed[value] = true;
}

bool *graph_find_needed(const Graph *graph, const Value *roots, uint32_t count, bool effects) {
    Search search = {JOB_NEW(graph->job, bool, graph->count),
                     JOB_NEW(graph->job, Value, graph->count), 0};
    for (uint32_t i = 0; i < count; i++) need(&search, roots[i]);
    for (Value value = 0; effects && value < graph->count; value++) {
        if (node_has_effect(&graph->nodes[value])) need(&search, value);
    }
    while (search.depth) {
        const Node *node = &graph->nodes[search.stack[--search.depth]];
        for (uint32_t i = 0; i < node->operand_count; i++) need(&search, node->operands[i]);
        for (const Loop *loop = node->loop; loop; loop = loop->outer) need(&search, loop->repeat);
    }
    return search.needed;
}

/* A carry that only ever gets its own value, or its first, is that first value. */
static bool is_invariant(const Graph *graph, Value carry) {
    const Value *operands = graph->nodes[carry].operands;
    return operands[1] == carry || operands[1] == operands[0];
}

static Value first_carry(const Graph *graph, const Loop *loop) {
    Value value = loop->test;
    while (graph->nodes[value - 1].op == OP_CARRY && graph->nodes[value - 1].loop == loop) value--;
    return value;
}

/* Returns whether it dropped a carry. */
static bool rebuild(Graph *graph) {
    const Graph old = *graph;
    const bool *needed = graph_find_needed(&old, old.outputs, OUTPUT_COUNT, true);
    Value *renamed = JOB_NEW(old.job, Value, old.count);
    const Loop *opened = NULL;
    bool dropped = false;
    graph_init(graph, old.job);
    for (Value value = 0; value < old.count; value++) {
        const Node *node = &old.nodes[value];
        if (!needed[value]) continue;
        Value operands[TEXTURE_OPERANDS] = {0};
        for (uint32_t i = 0; i < node->operand_count; i++) operands[i] = renamed[node->operands[i]];
        for (uint32_t i = TEXTURE_PLACE; node->op == OP_TEXTURE && i < TEXTURE_OPERANDS; i++) {
            /* What the core needs as an array may have become a uniform. */
            if (node->operands[i]) operands[i] = graph_add(graph, OP_BROADCAST, 0, &operands[i], 1);
        }
        if ((node->op == OP_CARRY || node->op == OP_LOOP) && node->loop != opened) {
            opened = node->loop;
            graph_open_loop(graph);
        }
        if (node->op == OP_CARRY) {
            dropped |= is_invariant(&old, value);
            renamed[value] =
                is_invariant(&old, value) ? operands[0] : graph_carry(graph, operands[0]);
        } else if (node->op == OP_LOOP) {
            graph_test_loop(graph, operands[0]);
        } else if (node->op == OP_REPEAT) {
            for (Value carry = first_carry(&old, node->loop); carry < node->loop->test; carry++) {
                if (needed[carry] && !is_invariant(&old, carry))
                    graph_carry_on(graph, renamed[carry], renamed[old.nodes[carry].operands[1]]);
            }
            graph_close_loop(graph);
        } else if (node->op == OP_AFTER_LOOP && is_invariant(&old, node->operands[0])) {
            renamed[value] = operands[0];
        } else {
            renamed[value] =
                graph_add(graph, node->op, node->detail, operands, node->operand_count);
        }
    }
    for (int i = 0; i < OUTPUT_COUNT; i++) graph->outputs[i] = renamed[old.outputs[i]];
    return dropped;
}

void graph_simplify(Graph *graph) {
    /* Each round can show that a loop one level further out leaves a carry alone. */
    for (int round = 0; round < 8 && rebuild(graph); round++) continue;
}
