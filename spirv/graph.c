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

bool graph_masks_are_sides(const Graph *graph, Value one, Value other) {
    const Node *a = &graph->nodes[one], *b = &graph->nodes[other];
    return node_is_branch_mask(a) && node_is_branch_mask(b) && a->op != b->op &&
           !memcmp(a->operands, b->operands, 2 * sizeof(Value));
}

bool graph_masks_apart(const Graph *graph, Value one, Value other) {
    while (one != other && !graph_masks_are_sides(graph, one, other)) {
        Value *later = one > other ? &one : &other;
        if (*later == VALUE_TRUE) return true; /* the other has no lanes */
        *later = graph_wider_mask(graph, *later);
    }
    return one != other;
}

Value graph_holder_of(const Graph *graph, Value value) {
    for (;;) {
        const Node *node = &graph->nodes[value];
        const bool is_condition = node->op == OP_TAKEN && node->operands[0] == VALUE_TRUE;
        if (node->uniform || (node->op != OP_AFTER_LOOP && !is_condition)) return value;
        value = node->operands[is_condition];
    }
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
    const bool passes_on =
        op == OP_COPY || op == OP_SELECT || op == OP_JOIN || op == OP_PICK || op == OP_AFTER_LOOP;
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

Value graph_append(Graph *graph, Node node) {
    if (graph->count == graph->capacity) grow(graph);
    Value *entry = may_be_shared(&node) ? table_entry(graph, &node) : NULL;
    /* What a finished loop computed is stale, or was never computed at all. */
    const Loop *loop = entry ? graph->nodes[*entry].loop : NULL;
    if (entry && *entry && !(loop && loop->repeat)) {
        graph->nodes[*entry].relaxed &= graph->relaxed;
        return *entry;
    }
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
    node.relaxed = graph->relaxed;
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
    graph_append(graph, (Node){OP_CONSTANT, .detail = 0});
    graph_append(graph, (Node){OP_CONSTANT, .detail = UINT32_MAX});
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
    const Node *holder = &graph->nodes[graph_holder_of(graph, next)];
    if (next != carry && holder->op == OP_CARRY && holder->loop == graph->loop)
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

uint32_t *graph_count_readers(const Graph *graph) {
    const bool *needed = graph_find_needed(graph, graph->outputs, OUTPUT_COUNT, true);
    uint32_t *readers = JOB_NEW(graph->job, uint32_t, graph->count);
    for (int i = 0; i < OUTPUT_COUNT; i++) readers[graph->outputs[i]]++;
    for (Value value = 0; value < graph->count; value++) {
        const Node *node = &graph->nodes[value];
        for (uint32_t i = 0; needed[value] && i < node->operand_count; i++)
            readers[node->operands[i]]++;
    }
    return readers;
}
