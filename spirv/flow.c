/* Control flow. Blocks are translated in order, each under the mask of the lanes that branch to it.
   A discarded lane goes on as a helper, so derivatives still hold, but it takes no further turn of
   a loop. */
#include "spirv/blocks.h"

enum { DEEPEST_NESTING = 128 };

/* One call of a function. */
typedef struct Frame {
    const Function *function;
    Value *arriving;     /* for each block, the lanes that have branched to it */
    Value *reconverged;  /* for a merge block, the header's mask if that is known to be the same */
    uint32_t *phi_cells; /* for each block, the first of them */
    uint32_t result_cell, result_scalars;
    uint32_t loop; /* the innermost header, or the number of blocks */
    Value region;  /* the lanes in that loop's turn, or else in the call */
} Frame;

static void nest(Translator *t) {
    if (++t->depth > DEEPEST_NESTING)
        JOB_REFUSE(t->job, "calls and loops nest over %d deep, or a function calls itself",
                   DEEPEST_NESTING);
}

static void add_function_cells(Translator *t, const Frame *frame) {
    for (uint32_t i = 0; i < frame->function->block_count; i++) {
        const Block *block = &frame->function->blocks[i];
        frame->phi_cells[i] = t->cell_count;
        EACH_INSTRUCTION(words, block) {
            t->words = words;
            if (op_of(words) == SpvOpPhi) add_cells(t, type_of(t, words[1])->scalars);
        }
        EACH_INSTRUCTION(words, block) {
            t->words = words;
            spend(t, 1);
            uint32_t type;
            Id *id = &t->ids[module_result(&t->module, words, &type)];
            if (!type) continue;
            const Type *held = type_of(t, type);
            if (op_of(words) == SpvOpVariable && held->element) {
                id->cell = add_cells(t, t->in_local_words[words[2]] ? 0 : held->element->scalars);
            } else if (block->loop_end && id->last_block >= block->loop_end) {
                id->cell = add_cells(t, held->scalars);
                id->loop_end = block->loop_end;
            }
        }
    }
}

static void write_phis(Translator *t, const Frame *frame, uint32_t target, Value lanes) {
    const uint32_t from = frame->function->blocks[t->block].label[1];
    uint32_t cell = frame->phi_cells[target];
    EACH_INSTRUCTION(words, &frame->function->blocks[target]) {
        spend(t, 1);
        if (op_of(words) != SpvOpPhi) continue;
        const uint32_t scalars = type_of(t, words[1])->scalars;
        for (uint32_t at = 3; at + 1 < length_of(words); at += 2) {
            const Object *incoming = words[at + 1] == from ? object_of(t, words[at]) : NULL;
            for (uint32_t i = 0; incoming && i < scalars; i++)
                write_cell(t, cell + i, lanes, scalar_of(t, incoming, i));
        }
        cell += scalars;
    }
}

static void branch(Translator *t, const Frame *frame, uint32_t index, Value lanes) {
    const Function *function = frame->function;
    const uint32_t target =
        block_number(t, function, block_target_label(t, &function->blocks[t->block], index));
    REQUIRE_THAT(target > t->block || target == frame->loop,
                 "it goes back to a block that is not its loop's header");
    if (lanes == VALUE_FALSE) return;
    /* Only the lanes that take another turn read the header's phis again, so these need no select.
     */
    write_phis(t, frame, target, target == frame->loop ? VALUE_TRUE : lanes);
    frame->arriving[target] = OP(OR, frame->arriving[target], lanes);
}

static void end_block(Translator *t, const Frame *frame, const Block *block) {
    const SpvOp op = op_of(t->words);
    if (op == SpvOpBranch) {
        branch(t, frame, 0, t->mask);
    } else if (op == SpvOpBranchConditional) {
        branch(t, frame, 0, OP(TAKEN, t->mask, part(t, 1, 0)));
        branch(t, frame, 1, OP(NOT_TAKEN, t->mask, part(t, 1, 0)));
    } else if (op == SpvOpSwitch) {
        Value listed = VALUE_FALSE;
        for (uint32_t i = 1; i < block_target_count(block); i++) {
            const Value matches = OP(EQUAL, part(t, 1, 0), BITS(t->words[1 + 2 * i]));
            branch(t, frame, i, OP(TAKEN, t->mask, matches));
            listed = OP(OR, listed, matches);
        }
        branch(t, frame, 0, OP(NOT_TAKEN, t->mask, listed));
    } else if (op == SpvOpKill || op == SpvOpTerminateInvocation) {
        REQUIRE_THAT(t->model == SpvExecutionModelFragment, "only a fragment shader can discard");
        t->cells[CELL_DISCARDED] = OP(OR, t->cells[CELL_DISCARDED], t->mask);
    } else if (op == SpvOpReturnValue) {
        for (uint32_t i = 0; i < frame->result_scalars; i++)
            write_cell(t, frame->result_cell + i, t->mask, part(t, 1, i));
    }
}

/* Its cells are cleared once they are read, so that a loop around it has nothing to carry. */
static void read_phi(Translator *t, uint32_t *cell) {
    Object *phi = new_object(t, type_of(t, t->words[1]));
    if (phi->type->kind == SpvOpTypePointer) REFUSE("a variable pointer is");
    for (uint32_t i = 0; i < phi->type->scalars; i++, ++*cell) {
        phi->values[i] = read_cell(t, *cell);
        t->cells[*cell] = VALUE_FALSE;
    }
    t->ids[t->words[2]].object = phi;
}

static void keep_for_after_loop(Translator *t) {
    uint32_t type;
    const Id *id = &t->ids[module_result(&t->module, t->words, &type)];
    for (uint32_t i = 0; id->loop_end && id->object && i < id->object->type->scalars; i++)
        write_cell(t, id->cell + i, t->mask, id->object->values[i]);
}

// NOLINTBEGIN(misc-no-recursion): nest() limits the depth
static void translate_block(Translator *t, const Frame *frame, uint32_t number, Value mask) {
    const Block *block = &frame->function->blocks[number];
    uint32_t phi_cell = frame->phi_cells[number];
    t->block = number;
    t->mask = mask;
    EACH_INSTRUCTION(words, block) {
        t->words = words;
        if (words == block->last) {
            end_block(t, frame, block);
        } else if (op_of(words) == SpvOpPhi) {
            read_phi(t, &phi_cell);
        } else {
            translate_instruction(t);
        }
        t->words = words;
        keep_for_after_loop(t);
    }
}

/* Something that a loop may change: a cell, or the lanes that have left it for a later block. */
typedef struct Carried {
    uint32_t index;
    bool is_cell;
    Value before, carry;
    Value turning_carry; /* for the lanes that stay in the loop, or 0 */
    Value at_header;
} Carried;

static Value *carried_value(const Translator *t, const Frame *frame, const Carried *carried) {
    return carried->is_cell ? &t->cells[carried->index] : &frame->arriving[carried->index];
}

/* The current mask holds the lanes that enter the loop. */
static void open_carry(Translator *t, const Frame *frame, Carried *carried) {
    carried->before = *carried_value(t, frame, carried);
    carried->carry = graph_carry(&t->graph, CARRY_EVERY_LANE, carried->before);
    if (!carried->is_cell || carried->index == CELL_DISCARDED) return;
    const Value seen = read_cell(t, carried->index);
    if (t->graph.nodes[seen].scalar)
        carried->turning_carry = graph_carry(&t->graph, CARRY_TURNING_LANES, seen);
}

/* The current mask holds the lanes that take another turn. */
static void close_carry(Translator *t, const Frame *frame, const Carried *carried) {
    const Value next = *carried_value(t, frame, carried);
    if (next == carried->at_header) return;
    graph_carry_on(&t->graph, carried->carry, next);
    if (carried->turning_carry)
        graph_carry_on(&t->graph, carried->turning_carry, read_cell(t, carried->index));
}

static bool has_atomic_after(const Graph *graph, Value first) {
    for (const Node *node = graph->nodes + first; node < graph->nodes + graph->count; node++) {
        if (node->op == OP_ATOMIC || (node->op == OP_TEXTURE && node->detail >= CALL_ATOMIC))
            return true;
    }
    return false;
}

static void translate_range(Translator *t, Frame *frame, uint32_t first, uint32_t end);

static void translate_loop(Translator *t, Frame *frame, uint32_t header, Value mask) {
    const uint32_t end = frame->function->blocks[header].merge, outer = frame->loop,
                   cells = t->cell_count, count = cells + frame->function->block_count - end;
    spend(t, count);
    nest(t);
    Carried *carried = JOB_NEW(t->job, Carried, count);
    Graph *graph = &t->graph;
    mask = OP(NOT_TAKEN, mask, t->cells[CELL_DISCARDED]);
    /* Padding and helpers get no results from atomics, and might wait for one for ever. Helpers
     * stay in all other loops, where derivatives need them. */
    const Value live = input_of(t, INPUT_LIVE);
    if (t->model != SpvExecutionModelFragment) mask = OP(TAKEN, mask, live);
    t->mask = mask;
    graph_open_loop(graph);
    for (uint32_t i = 0; i < count; i++) {
        carried[i] = (Carried){i < cells ? i : end + i - cells, .is_cell = i < cells};
        open_carry(t, frame, &carried[i]);
    }
    const Value turning = graph_carry(graph, CARRY_EVERY_LANE, mask), outer_region = frame->region;
    graph_test_loop(graph, turning);
    for (Carried *each = carried; each < carried + count; each++)
        *carried_value(t, frame, each) = each->at_header =
            each->turning_carry ? OP(SELECT, turning, each->turning_carry, each->carry)
                                : each->carry;
    frame->loop = header;
    frame->region = turning;
    translate_block(t, frame, header, turning);
    translate_range(t, frame, header + 1, end);
    frame->loop = outer;
    frame->region = outer_region;
    t->mask = OP(NOT_TAKEN, frame->arriving[header], t->cells[CELL_DISCARDED]);
    if (has_atomic_after(graph, turning)) t->mask = OP(TAKEN, t->mask, live);
    graph_carry_on(graph, turning, t->mask);
    frame->arriving[header] = VALUE_FALSE;
    for (uint32_t i = 0; i < count; i++) close_carry(t, frame, &carried[i]);
    graph_close_loop(graph);
    for (const Carried *each = carried; each < carried + count; each++) {
        Value *value = carried_value(t, frame, each);
        *value = *value == each->at_header ? each->before : OP(AFTER_LOOP, each->carry);
    }
    t->depth--;
}

static void translate_range(Translator *t, Frame *frame, uint32_t first, uint32_t end) {
    for (uint32_t number = first; number < end;) {
        const Block *block = &frame->function->blocks[number];
        const bool reached = frame->arriving[number] != VALUE_FALSE;
        Value mask =
            frame->reconverged[number] ? frame->reconverged[number] : frame->arriving[number];
        /* Where paths join, the graph must still know what their lanes are a part of. */
        if (mask != frame->region && !frame->reconverged[number] &&
            !node_is_branch_mask(&t->graph.nodes[mask]))
            mask = OP(TAKEN, frame->region, mask);
        frame->arriving[number] = VALUE_FALSE;
        if (reached && block->reconverges && !frame->reconverged[block->merge])
            frame->reconverged[block->merge] = mask;
        if (reached && block_is_loop(block)) translate_loop(t, frame, number, mask);
        if (reached && !block_is_loop(block)) translate_block(t, frame, number, mask);
        number = block_is_loop(block) ? block->merge : number + 1;
    }
}

static void pass_arguments(Translator *t, const Function *function, uint32_t at) {
    for (const uint32_t *words = function->words; words < function->blocks[0].label;
         words += length_of(words)) {
        if (op_of(words) == SpvOpFunctionParameter) t->ids[words[2]].object = operand(t, at++);
    }
}

void translate_call(Translator *t, uint32_t id, uint32_t first_argument, Object *result) {
    const Function *function = function_of(t, id);
    const uint32_t *call = t->words, block = t->block, count = function->block_count,
                   scalars = result ? result->type->scalars : 0;
    const Value mask = t->mask;
    pass_arguments(t, function, first_argument);
    nest(t);
    spend(t, count);
    Frame frame = {function,
                   JOB_NEW(t->job, Value, count),
                   JOB_NEW(t->job, Value, count),
                   JOB_NEW(t->job, uint32_t, count),
                   add_cells(t, scalars),
                   scalars,
                   count,
                   mask};
    add_function_cells(t, &frame);
    frame.arriving[0] = mask;
    translate_range(t, &frame, 0, count);
    t->words = call;
    t->block = block;
    t->mask = mask;
    for (uint32_t i = 0; i < scalars; i++) result->values[i] = read_cell(t, frame.result_cell + i);
    t->cell_count = frame.result_cell;
    t->depth--;
}
// NOLINTEND(misc-no-recursion)
