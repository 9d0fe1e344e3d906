#include "spirv/blocks.h"

uint32_t block_target_count(const Block *block) {
    const SpvOp op = op_of(block->last);
    return op == SpvOpBranch              ? 1
           : op == SpvOpBranchConditional ? 2
           : op == SpvOpSwitch            ? (length_of(block->last) - 1) / 2
                                          : 0;
}

uint32_t block_target_label(const Translator *t, const Block *block, uint32_t index) {
    const SpvOp op = op_of(block->last);
    return module_word(&t->module, block->last,
                       op == SpvOpBranch   ? 1
                       : op == SpvOpSwitch ? 2 + 2 * index
                                           : 2 + index);
}

uint32_t block_number(const Translator *t, const Function *function, uint32_t label) {
    const Id *id = id_at(t, label);
    JOB_REQUIRE(t->job, id->function == function && id->block, "id %u is no block of its function",
                label);
    return id->block - 1;
}

static Block read_block(const Translator *t, const uint32_t *label) {
    Block block = {label, .last = label};
    for (;; block.last += length_of(block.last)) {
        const SpvOp op = op_of(block.last);
        if (op == SpvOpLoopMerge || op == SpvOpSelectionMerge) block.header = block.last;
        if ((op >= SpvOpBranch && op <= SpvOpUnreachable) || op == SpvOpTerminateInvocation)
            return block;
        JOB_REQUIRE(t->job, op != SpvOpFunctionEnd && (op != SpvOpLabel || block.last == label),
                    "block %u has no end", label[1]);
    }
}

/* What follows a block in the order, furthest first: its merge block, its continue target, and then
   its targets from the last. Returns 0 after those. */
static uint32_t follower(const Translator *t, const Block *block, uint32_t index) {
    const uint32_t declared = block_is_loop(block) ? 2
                              : block->header      ? 1
                                                   : 0,
                   count = declared + block_target_count(block);
    if (index < declared) return module_word(&t->module, block->header, 1 + index);
    return index < count ? block_target_label(t, block, count - 1 - index) : 0;
}

typedef struct Visit {
    Block block;
    uint32_t next;
} Visit;

/* The order is the reverse of that in which a depth-first search finishes with the blocks. */
static void order_blocks(Translator *t, Function *function) {
    const uint32_t *first = NULL, *end = function->words;
    uint32_t labels = 0;
    for (; op_of(end) != SpvOpFunctionEnd; end += length_of(end)) {
        if (op_of(end) == SpvOpLabel && labels++ == 0) first = end;
    }
    JOB_REQUIRE(t->job, first, "a function has no body");
    Visit *stack = JOB_NEW(t->job, Visit, labels);
    function->blocks = JOB_NEW(t->job, Block, labels) + labels;
    stack[0].block = read_block(t, first);
    id_at(t, first[1])->function = function;
    for (uint32_t depth = 1; depth;) {
        Visit *top = &stack[depth - 1];
        const uint32_t label = follower(t, &top->block, top->next++);
        if (!label) {
            *--function->blocks = top->block;
            function->block_count++;
            depth--;
            continue;
        }
        const uint32_t *words = module_definition(&t->module, label);
        JOB_REQUIRE(t->job, op_of(words) == SpvOpLabel && words >= first && words < end,
                    "id %u is no block of its function", label);
        if (t->ids[label].function == function) continue;
        t->ids[label].function = function;
        stack[depth++] = (Visit){read_block(t, words), 0};
    }
    for (uint32_t i = 0; i < function->block_count; i++)
        t->ids[function->blocks[i].label[1]].block = i + 1;
}

static void study_construct(Translator *t, Function *function, uint32_t number) {
    Block *header = &function->blocks[number];
    header->merge = block_number(t, function, header->header[1]);
    JOB_REQUIRE(t->job,
                header->merge > number && (!block_is_loop(header) || !header->loop_end ||
                                           header->merge <= header->loop_end),
                "the construct of block %u is not nested in those around it", header->label[1]);
    header->reconverges = true;
    for (Block *block = header; block < function->blocks + header->merge; block++) {
        spend(t, 1 + block_target_count(block));
        if (block_is_loop(header)) block->loop_end = header->merge;
        header->reconverges &=
            op_of(block->last) != SpvOpReturn && op_of(block->last) != SpvOpReturnValue;
        for (uint32_t i = 0; i < block_target_count(block); i++) {
            const uint32_t target = block_number(t, function, block_target_label(t, block, i));
            header->reconverges &= target >= number && target <= header->merge;
        }
    }
}

/* Any word that equals an id counts as a use of it. A literal that is taken for one costs only a
   cell that nothing reads. A phi uses its operand in the block that the operand comes from. */
static void note_uses(const Translator *t, const Function *function, uint32_t number) {
    EACH_INSTRUCTION(words, &function->blocks[number]) {
        for (uint32_t i = 1; i < length_of(words); i++) {
            if (words[i] >= t->module.bound) continue;
            const bool is_incoming = op_of(words) == SpvOpPhi && i >= 3 && i % 2;
            const uint32_t from = is_incoming
                                      ? id_at(t, module_word(&t->module, words, i + 1))->block
                                      : 0,
                           user = from ? from - 1 : number;
            if (user > t->ids[words[i]].last_block) t->ids[words[i]].last_block = user;
        }
    }
}

const Function *function_of(Translator *t, uint32_t id) {
    const uint32_t *words = module_definition(&t->module, id);
    REQUIRE_THAT(op_of(words) == SpvOpFunction, "it needs a function");
    if (t->ids[id].function) return t->ids[id].function;
    Function *function = JOB_NEW(t->job, Function, 1);
    function->words = words;
    order_blocks(t, function);
    for (uint32_t i = 0; i < function->block_count; i++) {
        if (function->blocks[i].header) study_construct(t, function, i);
        note_uses(t, function, i);
    }
    return t->ids[id].function = function;
}
