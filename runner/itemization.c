#include "runner/itemization.h"

#include <stdlib.h>

#include "base/array.h"

void itemization_free(Itemization *items) {
    free(items->list.commands);
    free(items->textures);
    free(items->texture_numbers.entries);
    pool_free(&items->pool);
    *items = (Itemization){0};
}

bool itemization_add(Itemization *items, ListedCommand *listed, PassResult *result,
                     tw_error *error) {
    ListedCommand *kept = ARRAY_APPEND(items->list.commands, items->list.count);
    if (!kept) return TW_OUT_OF_MEMORY(error);
    *kept = *listed;
    kept->info.label = pool_print(&items->pool, "%s", listed->info.label ? listed->info.label : "");
    if (!kept->info.label) return TW_OUT_OF_MEMORY(error);
    if (!result || listed->command.kind != COMMAND_PASS) return true;
    tw_pass_desc *pass = &listed->command.pass;
    tw_draw *draws = pool_allocate(&items->pool, pass->draw_count * sizeof *draws);
    DrawResult *results = pool_allocate(&items->pool, pass->draw_count * sizeof *results);
    if (!draws || !results) return TW_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        draws[i] = pass->draws[i];
        draws[i].cost = &results[i].cost;
        draws[i].losses = &results[i].losses;
    }
    pass->draws = draws;
    result->draws = results;
    return true;
}

void itemization_charge_texture(Itemization *items, const tw_texture *texture, uint64_t bytes) {
    uint64_t *number = table_at(&items->texture_numbers, (uintptr_t)texture);
    TextureBytes *added =
        number && !*number ? ARRAY_APPEND(items->textures, items->texture_count) : NULL;
    if (added) {
        *added = (TextureBytes){texture, 0};
        *number = items->texture_count;
    }
    if (number && *number) items->textures[*number - 1].bytes += bytes;
    items->out_of_memory |= !number || !*number;
}
