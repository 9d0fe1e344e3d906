/* A function's blocks, in an order in which each construct is a range that ends at its merge block.
 */
#ifndef SPIRV_BLOCKS_H
#define SPIRV_BLOCKS_H

#include "spirv/translator.h"

typedef struct Block {
    const uint32_t *label, *last; /* its first and last instructions */
    const uint32_t *header;       /* its merge instruction, or NULL */
    uint32_t merge;               /* a header's merge block */
    uint32_t loop_end;            /* the merge block of the innermost loop that it lies in, or 0 */
    bool reconverges; /* every lane that enters this header reaches its merge block, or is discarded
                       */
} Block;

typedef struct Function {
    const uint32_t *words;
    Block *blocks;
    uint32_t block_count;
} Function;

/* It is found once, however often the function is called. */
const Function *function_of(Translator *t, uint32_t id);

/* The labels that a block's last instruction may branch to. A switch has its default first. */
uint32_t block_target_count(const Block *block);
uint32_t block_target_label(const Translator *t, const Block *block, uint32_t index);

/* A label's place in the order. */
uint32_t block_number(const Translator *t, const Function *function, uint32_t label);

static inline bool block_is_loop(const Block *block) {
    return block->header && op_of(block->header) == SpvOpLoopMerge;
}

#define EACH_INSTRUCTION(words, block) \
    for (const uint32_t *(words) = (block)->label; (words) <= (block)->last; \
         (words) += length_of(words))

#endif
