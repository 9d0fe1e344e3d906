/* What can be done to a graph only once its loops are whole. */
#include "spirv/graph.h"

enum { MOST_SCALAR_ROUNDS = 32, MOST_REBUILDS = 8, LOOKUP_HORIZON = 4096 };

/* A carry is taken to be scalar until what it carries shows otherwise. */
static void find_scalars(Graph *graph) {
    for (Value value = 0; value < graph->count; value++) graph->nodes[value].scalar = true;
    bool changed = true;
    for (int round = 0; changed; round++) {
        changed = false;
        for (Node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
            const bool gives_up = node->op == OP_CARRY && round >= MOST_SCALAR_ROUNDS;
            if (!node->scalar || (!gives_up && graph_finds_scalar(graph, node))) continue;
            node->scalar = false;
            changed = true;
        }
    }
}

static Value settled_carry(const Graph *graph, Value value) {
    const Node *node = &graph->nodes[value];
    return value - (node->op == OP_CARRY && node->detail == CARRY_TURNING_LANES && !node->scalar);
}

/* A carry for the turning lanes that is not scalar gives way to the one for every lane. */
static void settle_carries(Graph *graph) {
    find_scalars(graph);
    for (Node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
        for (uint32_t i = 0; i < node->operand_count; i++)
            node->operands[i] = settled_carry(graph, node->operands[i]);
    }
}

/* A carry that only ever gets its own value, or its first, is that first value. */
static bool is_invariant(const Graph *graph, Value carry) {
    const Value *operands = graph->nodes[carry].operands;
    return operands[1] == carry || operands[1] == operands[0];
}

typedef struct Rebuilder {
    const Graph *old;
    Graph *graph;
    bool *pending; /* needed, and not yet added */
    Value *renamed, *operands;
} Rebuilder;

static void add_again(const Rebuilder *rebuilder, Value value) {
    const Node *node = &rebuilder->old->nodes[value];
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const Node *operand = &rebuilder->old->nodes[node->operands[i]];
        rebuilder->operands[i] = operand->op == OP_CONSTANT
                                     ? graph_bits(rebuilder->graph, operand->detail)
                                     : rebuilder->renamed[node->operands[i]];
    }
    rebuilder->graph->relaxed = node->relaxed;
    rebuilder->renamed[value] = graph_add(rebuilder->graph, node->op, node->detail,
                                          rebuilder->operands, node->operand_count);
    rebuilder->pending[value] = false;
}

static void add_call(const Rebuilder *rebuilder, Value call) {
    const Graph *old = rebuilder->old;
    add_again(rebuilder, call);
    for (Value value = call + 1; value < old->count && old->nodes[value].op == OP_RESULT; value++) {
        if (rebuilder->pending[value]) add_again(rebuilder, value);
    }
}

/* Later lookups at the same place move up to this one, so that one call can serve them all. */
static void add_calls(const Rebuilder *rebuilder, Value first) {
    const Graph *old = rebuilder->old;
    add_call(rebuilder, first);
    for (Value value = first + 1; value < old->count && value < first + LOOKUP_HORIZON; value++) {
        if (node_has_effect(&old->nodes[value])) break;
        if (rebuilder->pending[value] &&
            graph_samples_together(old, &old->nodes[first], &old->nodes[value]))
            add_call(rebuilder, value);
    }
}

static void close_loop(const Rebuilder *rebuilder, const Loop *loop) {
    const Graph *old = rebuilder->old;
    for (Value carry = graph_first_carry(old, loop); carry < loop->test; carry++) {
        if (rebuilder->pending[carry] && !is_invariant(old, carry))
            graph_carry_on(rebuilder->graph, rebuilder->renamed[carry],
                           rebuilder->renamed[old->nodes[carry].operands[1]]);
    }
    graph_close_loop(rebuilder->graph);
}

static uint32_t most_operands(const Graph *graph) {
    uint32_t most = 0;
    for (const Node *node = graph->nodes; node < graph->nodes + graph->count; node++)
        most = node->operand_count > most ? node->operand_count : most;
    return most;
}

/* Returns whether it dropped a carry. */
static bool rebuild(Graph *graph) {
    const Graph old = *graph;
    Value *renamed = JOB_NEW(old.job, Value, old.count);
    const Rebuilder rebuilder = {&old, graph,
                                 graph_find_needed(&old, old.outputs, OUTPUT_COUNT, true), renamed,
                                 JOB_NEW(old.job, Value, most_operands(&old))};
    const Loop *opened = NULL;
    bool dropped = false;
    graph_init(graph, old.job);
    graph->local_words = old.local_words;
    for (Value value = 0; value < old.count; value++) {
        const Node *node = &old.nodes[value];
        if (!rebuilder.pending[value]) continue;
        const Value first = node->operand_count ? renamed[node->operands[0]] : VALUE_FALSE;
        if ((node->op == OP_CARRY || node->op == OP_LOOP) && node->loop != opened) {
            opened = node->loop;
            graph_open_loop(graph);
        }
        if (node->op == OP_CARRY) {
            dropped |= is_invariant(&old, value);
            renamed[value] =
                is_invariant(&old, value) ? first : graph_carry(graph, CARRY_EVERY_LANE, first);
        } else if (node->op == OP_LOOP) {
            graph_test_loop(graph, first);
        } else if (node->op == OP_REPEAT) {
            close_loop(&rebuilder, node->loop);
        } else if (node->op == OP_AFTER_LOOP && is_invariant(&old, node->operands[0])) {
            renamed[value] = first;
        } else if (node->op == OP_TEXTURE) {
            add_calls(&rebuilder, value);
        } else {
            add_again(&rebuilder, value);
        }
    }
    for (int i = 0; i < OUTPUT_COUNT; i++) graph->outputs[i] = renamed[old.outputs[i]];
    return dropped;
}

void graph_simplify(Graph *graph) {
    settle_carries(graph);
    /* Each round can show that a loop one level further out leaves a carry alone. */
    for (int round = 0; round < MOST_REBUILDS && rebuild(graph); round++) continue;
    find_scalars(graph);
}
