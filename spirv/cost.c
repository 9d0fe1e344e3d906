#include "spirv/cost.h"

enum { VECTOR_WORDS = 4 };

/* A path is the mask of the lanes that control flow has brought to some place. */
typedef enum Meaning { MEANS_NUMBER, MEANS_TRUTH, MEANS_PATH } Meaning;

static Meaning meaning_of(const Node *node, const uint8_t *meanings) {
    const Meaning first = node->operand_count ? meanings[node->operands[0]] : MEANS_NUMBER;
    switch (node->op) {
    case OP_TAKEN:
    case OP_NOT_TAKEN:
        return MEANS_PATH;
    case OP_CARRY:
    case OP_AFTER_LOOP:
    case OP_COPY:
        return first;
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return first < meanings[node->operands[1]] ? first : meanings[node->operands[1]];
    default:
        return node->op >= OP_EQUAL && node->op <= OP_FLESS_EQUAL ? MEANS_TRUTH : MEANS_NUMBER;
    }
}

static bool is_special(Op op) {
    return op == OP_SQRT || op == OP_SIN || op == OP_COS || op == OP_ATAN2 || op == OP_EXP2 ||
           op == OP_LOG2 || op == OP_UDIV || op == OP_SDIV;
}

static bool takes_arithmetic(const Graph *graph, Value value, const uint8_t *meanings) {
    const Node *node = &graph->nodes[value];
    uint32_t bits;
    switch (node->op) {
    case OP_FNEG:
    case OP_FABS:
    case OP_COPY:
    case OP_JOIN:
    case OP_ONE_NAN:
    case OP_TAKEN:
    case OP_NOT_TAKEN:
        return false;
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return meanings[value] == MEANS_NUMBER;
    case OP_SELECT:
        return meanings[node->operands[0]] != MEANS_PATH;
    case OP_FDIV:
        return !graph_constant_of(graph, node->operands[0], &bits) || bits != tw_bits_of(1);
    default:
        return node->op == OP_DERIVATIVE || (node->op < OP_FORMULA_COUNT && !is_special(node->op));
    }
}

/* Makes one of a sum's products free, if nothing else reads it. */
static void absorb_product(Graph *graph, const uint32_t *readers, const Node *sum) {
    for (uint32_t i = 0; i < 2; i++) {
        Node *term = &graph->nodes[sum->operands[i]];
        const bool is_product = term->op == OP_FMUL || term->op == OP_FDIV || term->op == OP_MUL;
        if (!is_product || readers[sum->operands[i]] != 1 || term->loop != sum->loop ||
            !(term->arithmetic || term->halves))
            continue;
        term->arithmetic = term->halves = 0;
        return;
    }
}

void graph_price(Graph *graph) {
    const uint32_t *readers = graph_count_readers(graph);
    uint8_t *meanings = JOB_NEW(graph->job, uint8_t, graph->count);
    for (Value value = 0; value < graph->count; value++) {
        Node *node = &graph->nodes[value];
        meanings[value] = (uint8_t)(value <= VALUE_TRUE ? MEANS_PATH : meaning_of(node, meanings));
        if (node->uniform || !takes_arithmetic(graph, value, meanings)) continue;
        *(node->relaxed ? &node->halves : &node->arithmetic) = 1;
        if (readers[value] && (node->op == OP_FADD || node->op == OP_FSUB || node->op == OP_ADD))
            absorb_product(graph, readers, node);
    }
}

Pricer pricer_for(const Graph *graph) {
    return (Pricer){graph, .has_reciprocal = JOB_NEW(graph->job, bool, graph->count)};
}

/* Whether two accesses go to words of one vector. */
static bool access_together(const Node *first, const Node *next) {
    if (!first || first->op != next->op || first->op == OP_ATOMIC) return false;
    if (next->op == OP_PICK) return first->operands[0] == next->operands[0];
    if (next->op == OP_LOAD_LOCAL || next->op == OP_STORE_LOCAL)
        return first->operands[LOCAL_VARIABLE] == next->operands[LOCAL_VARIABLE] &&
               first->operands[LOCAL_OFFSET] == next->operands[LOCAL_OFFSET];
    return !memcmp(first->operands, next->operands, 3 * sizeof(Value)) &&
           next->detail - first->detail - 1 < VECTOR_WORDS * sizeof(uint32_t) - 1;
}

static bool needs_reciprocal(Pricer *pricer, Value divisor) {
    const Node *node = &pricer->graph->nodes[divisor];
    const bool needs = !node->uniform && node->op != OP_SQRT && !pricer->has_reciprocal[divisor];
    pricer->has_reciprocal[divisor] = true;
    return needs;
}

void pricer_add(Pricer *pricer, Value value, tw_operations *sum) {
    const Node *node = &pricer->graph->nodes[value];
    const Op op = node->op;
    sum->count[TW_OPERATION_ARITHMETIC] += node->arithmetic;
    sum->count[TW_OPERATION_HALF] += node->halves;
    sum->count[TW_OPERATION_SPECIAL] +=
        is_special(op) || (op == OP_FDIV && needs_reciprocal(pricer, node->operands[1]));
    if (op == OP_TEXTURE && !call_measures(node->detail))
        sum->count[node_has_effect(node) ? TW_OPERATION_LOAD_STORE : TW_OPERATION_TEXTURE]++;
    if (op != OP_PICK && (op < OP_LOAD_UNIFORM || op > OP_STORE_LOCAL)) return;
    if (access_together(pricer->access, node) && pricer->words++ < VECTOR_WORDS) return;
    pricer->access = node;
    pricer->words = 1;
    sum->count[TW_OPERATION_LOAD_STORE]++;
}
