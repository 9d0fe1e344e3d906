/* A shader as a list of nodes, each of which gives 32 bits for each lane.

   There are no branches: a mask says which lanes are on a path, and selects join the paths. A loop
   is its carries, OP_LOOP, its body, OP_REPEAT, and then what is taken out of it. Nodes are folded
   and shared as they are added. One that is uniform is computed once a draw, and any other that is
   scalar once a batch. */
#ifndef SPIRV_GRAPH_H
#define SPIRV_GRAPH_H

#include "spirv/job.h"
#include "spirv/operations.h"
#include "spirv/spirv.h"

/* A node's number. The first two are these constants, and the first also stands for no operand. */
typedef uint32_t Value;
enum { VALUE_FALSE, VALUE_TRUE };

enum { LOCATION_COMPONENTS = TW_MAX_VARYINGS };

/* Those below the first name are 4 * location + component. */
typedef enum Input {
    INPUT_CLIP_DISTANCE = LOCATION_COMPONENTS,
    INPUT_VERTEX_INDEX = INPUT_CLIP_DISTANCE + TW_MAX_CLIP_DISTANCES,
    INPUT_INSTANCE_INDEX,
    INPUT_X,
    INPUT_Y,
    INPUT_Z,
    INPUT_INVERSE_W,
    INPUT_FACING,
    INPUT_POINT_COORDINATE,
    INPUT_PRIMITIVE = INPUT_POINT_COORDINATE + 2,
    INPUT_SAMPLE_INDEX,
    INPUT_COVERAGE,
    INPUT_LIVE, /* a mask of the lanes that are neither helpers nor padding */
    INPUT_GROUP,
    INPUT_LOCAL = INPUT_GROUP + 3,
    INPUT_GLOBAL = INPUT_LOCAL + 3,
    INPUT_ATTACHMENT = INPUT_GLOBAL + 3, /* + 4 * its index + the channel */
    INPUT_COUNT = INPUT_ATTACHMENT + 4 * SPIRV_MAX_INPUT_ATTACHMENTS
} Input;

typedef enum Output {
    OUTPUT_POSITION = LOCATION_COMPONENTS, /* + a TW_OUT_ number */
    OUTPUT_DEPTH = OUTPUT_POSITION + TW_OUT_COUNT,
    OUTPUT_SAMPLE_MASK,
    OUTPUT_COUNT
} Output;

/* Memory that has no descriptor. */
enum { SLOT_PUSH_CONSTANTS = INT32_MAX - 2, SLOT_DRAW_VALUES, SLOT_SHARED };

/* A coarse one is taken along the quad's first row or column. */
typedef enum Derivative { DERIVATIVE_DOWN = 1, DERIVATIVE_FINE = 2 } Derivative;

/* Any other atomic is the Op that joins the old value with the given one. */
enum { ATOMIC_EXCHANGE = OP_FORMULA_COUNT, ATOMIC_COMPARE_EXCHANGE };

typedef enum TextureCall {
    CALL_SAMPLE,
    CALL_GATHER,
    CALL_FIND_LEVEL,
    CALL_FETCH,
    CALL_SIZE, /* width, height, layers and samples */
    CALL_LEVELS,
    CALL_STORE, /* from here on they have effects */
    CALL_ATOMIC /* + the atomic */
} TextureCall;

static inline bool call_measures(uint32_t call) {
    return call == CALL_SIZE || call == CALL_LEVELS;
}

/* A store's color, or an atomic's value and comparator, lie in place of the gradients. */
typedef enum TextureOperand {
    TEXTURE_MASK,
    TEXTURE_GIVEN, /* a constant with a bit for each from the place on that is present */
    TEXTURE_BINDING,
    TEXTURE_CHANNEL,
    TEXTURE_OFFSET,
    TEXTURE_PLACE = TEXTURE_OFFSET + 3,
    TEXTURE_LAYER = TEXTURE_PLACE + 3,
    TEXTURE_LEVEL,
    TEXTURE_BIAS,
    TEXTURE_REFERENCE,
    TEXTURE_SAMPLE,
    TEXTURE_ACROSS,
    TEXTURE_DOWN = TEXTURE_ACROSS + 3,
    TEXTURE_OPERANDS = TEXTURE_DOWN + 3
} TextureOperand;

/* Each lane has local words of its own, for the variables that it stores to by a variable index. */
typedef enum LocalOperand {
    LOCAL_MASK,
    LOCAL_VARIABLE, /* a constant that only this variable has */
    LOCAL_FIRST,    /* a constant: the word that the offset counts from */
    LOCAL_OFFSET,
    LOCAL_VALUE /* of a store */
} LocalOperand;

/* The second kind follows a carry of the first, and is equal to it in the lanes that are still in
   the loop. It stays only if it turns out to be scalar, as most loops' counters are. */
typedef enum CarryKind { CARRY_EVERY_LANE, CARRY_TURNING_LANES } CarryKind;

typedef struct Node {
    Op op;
    uint32_t detail, operand_count;
    Value *operands;
    struct Loop *loop; /* the innermost that it lies in, or NULL */
    bool uniform;
    bool scalar; /* a batch's lanes agree. In a loop it is a guess until the graph is simplified */
    bool nan_varies;            /* it may hold a NaN whose bits depend on the CPU */
    bool relaxed;               /* half precision would do, though it is computed in full */
    uint8_t arithmetic, halves; /* see cost.h */
} Node;

typedef struct Loop {
    struct Loop *outer;
    Value test, repeat; /* the second is set once it is closed */
} Loop;

typedef struct Graph {
    Job *job;
    Node *nodes;
    uint32_t count, capacity;
    Value *table;    /* of the nodes that may be shared, with twice the capacity, a power of two */
    Value *operands; /* room for the next nodes' */
    uint32_t operand_room;
    Loop *loop;
    bool relaxed; /* of the nodes that are added next */
    uint32_t local_words;
    Value outputs[OUTPUT_COUNT];
} Graph;

void graph_init(Graph *graph, Job *job);

/* The first adds a node as it is, unless an equal one exists. The second rewrites it first. */
Value graph_append(Graph *graph, Node node);
Value graph_add(Graph *graph, Op op, uint32_t detail, const Value *given, uint32_t count);

/* Returns whether it is a constant, and if so its bits. */
bool graph_constant_of(const Graph *graph, Value value, uint32_t *bits);

static inline Value graph_bits(Graph *graph, uint32_t bits) {
    return graph_add(graph, OP_CONSTANT, bits, NULL, 0);
}

static inline bool node_has_effect(const Node *node) {
    return node->op == OP_STORE || node->op == OP_ATOMIC ||
           (node->op == OP_TEXTURE && node->detail >= CALL_STORE);
}

static inline void swap_operands(Value *two) {
    const Value first = two[0];
    two[0] = two[1];
    two[1] = first;
}

static inline bool node_is_branch_mask(const Node *node) {
    return node->op == OP_TAKEN || node->op == OP_NOT_TAKEN;
}

/* Whether it is scalar, given which of its operands are. */
bool graph_finds_scalar(const Graph *graph, const Node *node);

/* Whether two lookups can be one call of the core: they differ only in their textures. */
bool graph_samples_together(const Graph *graph, const Node *a, const Node *b);

/* The mask that a branch's mask was split from; all lanes if it is no branch's. */
static inline Value graph_wider_mask(const Graph *graph, Value mask) {
    const Node *node = &graph->nodes[mask];
    return node_is_branch_mask(node) ? node->operands[0] : VALUE_TRUE;
}

/* Whether every lane of `narrow` is known to be in `wide`. */
bool graph_mask_within(const Graph *graph, Value narrow, Value wide);

/* Whether they are the two sides of one branch, and whether they are known to share no lane. */
bool graph_masks_are_sides(const Graph *graph, Value one, Value other);
bool graph_masks_apart(const Graph *graph, Value one, Value other);

/* The node in whose register a value lies. What is taken out of a loop stays where it was carried,
   and a branch that all lanes reach has its condition for a mask. */
Value graph_holder_of(const Graph *graph, Value value);

/* A loop is opened, gets its carries and its test, then its body, and is closed. Each carry is told
   its next value before that. */
void graph_open_loop(Graph *graph);
Value graph_carry(Graph *graph, CarryKind kind, Value before);
void graph_test_loop(Graph *graph, Value mask);
void graph_carry_on(Graph *graph, Value carry, Value next);
void graph_close_loop(Graph *graph);

/* A loop's carries run from this up to its test. */
Value graph_first_carry(const Graph *graph, const Loop *loop);

/* A flag for each node that the roots need. With `effects`, so are those that have any. */
bool *graph_find_needed(const Graph *graph, const Value *roots, uint32_t count, bool effects);

/* For each node, how many outputs and needed nodes read it. */
uint32_t *graph_count_readers(const Graph *graph);

/* Builds it again without what is unused, and without the carries that their loops leave alone,
   which lets more fold. */
void graph_simplify(Graph *graph);

/* Joins each formula that has one reader with it, where a fused operation does both. It is the last
   change to a graph. */
void graph_fuse(Graph *graph);

#endif
