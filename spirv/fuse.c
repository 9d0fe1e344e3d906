/* Joins pairs of formulas, so that the first one's lanes never go through memory. */
#include "spirv/kernel.h"

typedef struct Fusion {
    Op fused, outer;
    uint32_t position;
    Op inner;
} Fusion;

#define FUSION(name, outer, position, inner, shapes) {OP_##name, OP_##outer, position, OP_##inner},
static const Fusion FUSIONS[] = {FUSED_OPERATIONS(FUSION)};

static bool try_fusion(Graph *graph, const uint32_t *readers, Node *node, const Fusion *fusion) {
    if (node->op != fusion->outer) return false;
    const Value value = node->operands[fusion->position];
    const Node *inner = &graph->nodes[value];
    if (inner->op != fusion->inner || readers[value] != 1 || inner->scalar ||
        inner->loop != node->loop)
        return false;
    Value operands[MOST_FORMULA_OPERANDS];
    uint32_t count = inner->operand_count, shape = 0;
    memcpy(operands, inner->operands, count * sizeof(Value));
    for (uint32_t i = 0; i < node->operand_count; i++) {
        if (i != fusion->position) operands[count++] = node->operands[i];
    }
    for (uint32_t i = 0; i < count; i++) shape |= (uint32_t)graph->nodes[operands[i]].scalar << i;
    if (!find_kernel_portable(fusion->fused, shape)) return false;
    node->op = fusion->fused;
    node->arithmetic += inner->arithmetic;
    node->halves += inner->halves;
    node->operand_count = count;
    node->operands = memcpy(JOB_NEW(graph->job, Value, count), operands, count * sizeof(Value));
    return true;
}

static bool try_fusions(Graph *graph, const uint32_t *readers, Node *node) {
    for (size_t i = 0; i < sizeof FUSIONS / sizeof *FUSIONS; i++) {
        if (try_fusion(graph, readers, node, &FUSIONS[i])) return true;
    }
    return false;
}

void graph_fuse(Graph *graph) {
    const uint32_t *readers = graph_count_readers(graph);
    for (Value value = 0; value < graph->count; value++) {
        Node *node = &graph->nodes[value];
        if (!readers[value] || node->scalar || node->op >= OP_FORMULA_COUNT) continue;
        const bool commutes = op_commutes(node->op);
        if (commutes && graph->nodes[node->operands[0]].scalar) swap_operands(node->operands);
        if (try_fusions(graph, readers, node) || !commutes ||
            graph->nodes[node->operands[1]].scalar)
            continue;
        swap_operands(node->operands);
        try_fusions(graph, readers, node);
    }
}
