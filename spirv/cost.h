/* What a shader costs a GPU, counted in the operations of tilewright/operations.h. The rules give
   what a good compiler would make of the graph, whatever kernels run it here:

   - Every formula on a scalar is one operation, and it is half precision where the module says
     RelaxedPrecision. A derivative is one too.
   - A multiply whose only use is an add is one operation with it.
   - Negation, absolute value and moves are free. So are the logic of truth values and the joining
     of a variable's values after a branch, which a GPU does by masking its lanes.
   - A root, sine, cosine, arc tangent, power of two, logarithm or integer division is one special
     function. Division of floats is a reciprocal and a multiply. The reciprocal is counted once for
     each divisor, and is free if that is a root or is uniform.
   - A lookup is one texture operation. A load or a store is one for up to four words.
   - A loop's counter is stepped in every turn, even in the one that leaves the loop.
   - What is the same for a whole draw is not counted, nor is reading inputs or writing outputs. */
#ifndef SPIRV_COST_H
#define SPIRV_COST_H

#include "spirv/graph.h"

/* Gives each formula its `arithmetic` and `halves`. It comes before graph_fuse, which sums them. */
void graph_price(Graph *graph);

/* The rest of a node's cost depends on which nodes come before it in its slice. */
typedef struct Pricer {
    const Graph *graph;
    bool *has_reciprocal;
    const Node *access; /* the last load or store that was counted */
    uint32_t words;     /* that it has moved so far */
} Pricer;

Pricer pricer_for(const Graph *graph);
void pricer_add(Pricer *pricer, Value value, tw_operations *sum);

#endif
