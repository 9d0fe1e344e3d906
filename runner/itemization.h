/* What a frame keeps beyond its passes' results, when it is watched with `itemizes`. */
#ifndef RUNNER_ITEMIZATION_H
#define RUNNER_ITEMIZATION_H

#include "base/pool.h"
#include "base/table.h"
#include "runner/runner.h"

/* All zero is empty. */
typedef struct Itemization {
    CommandList list;
    TextureBytes *textures;
    uint32_t texture_count;
    Table texture_numbers; /* from 1 */
    Pool pool;
    bool out_of_memory;
} Itemization;

void itemization_free(Itemization *items);

/* Lists the command as it is. If it has a result, then that and the command's draws are made to
   point to a cost for each draw. */
TW_MUST_CHECK bool itemization_add(Itemization *items, ListedCommand *listed, PassResult *result,
                                   tw_error *error);

void itemization_charge_texture(Itemization *items, const tw_texture *texture, uint64_t bytes);

#endif
