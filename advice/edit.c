#include "advice/edit.h"

#include <stdlib.h>

bool edit_open(Edit *edit, const CommandList *original, tw_error *error) {
    *edit = (Edit){.list = *original, .made.error = error};
    edit->list.count = 0;
    edit->list.commands =
        temporary_copy(&edit->made, original->commands, original->count * sizeof(ListedCommand));
    for (uint32_t i = 0; !edit->made.failed && i < original->count; i++) {
        edit->list.count++;
        if (original->commands[i].command.kind != COMMAND_PASS) continue;
        const tw_pass_desc *given = &original->commands[i].command.pass;
        edit_pass(edit, i)->draws = NULL;
        edit_pass(edit, i)->draw_count = 0;
        tw_draw *draws = edit_splice(edit, i, 0, 0, given->draws, given->draw_count);
        for (uint32_t k = 0; draws && k < given->draw_count; k++) {
            draws[k].cost = NULL;
            draws[k].losses = NULL;
            if (draws[k].samples_passed) draws[k].samples_passed = &edit->samples_passed;
        }
    }
    return !edit->made.failed;
}

void edit_close(Edit *edit) {
    for (uint32_t i = 0; i < edit->list.count; i++) edit_remove(edit, i);
    free(edit->pipelines.entries);
    free(edit->bindings.entries);
    temporaries_free(&edit->made);
}

void edit_remove(Edit *edit, uint32_t command) {
    ListedCommand *listed = &edit->list.commands[command];
    if (listed->command.kind == COMMAND_PASS) free(edit_draws(edit, command));
    listed->command = (GpuCommand){COMMAND_DOWNLOAD, .transfer = {.from = {0}}};
}

tw_draw *edit_splice(Edit *edit, uint32_t command, uint32_t first, uint32_t replaced,
                     const tw_draw *draws, uint32_t count) {
    tw_pass_desc *pass = edit_pass(edit, command);
    const size_t room = (size_t)pass->draw_count + count + 1;
    tw_draw *all =
        temporaries_need(&edit->made, realloc(edit_draws(edit, command), room * sizeof *all));
    if (!all) return NULL;
    memmove(all + first + count, all + first + replaced,
            (pass->draw_count - first - replaced) * sizeof *all);
    if (count) memcpy(all + first, draws, count * sizeof *all);
    pass->draws = all;
    pass->draw_count += count - replaced;
    return all + first;
}

/* The tables hold pointers as numbers. */
static void *as_pointer(uint64_t number) {
    return (void *)(uintptr_t)number; // NOLINT(performance-no-int-to-ptr)
}

void edit_set_pipeline(Edit *edit, tw_draw *draw, const tw_pipeline *changed) {
    uint64_t *last =
        temporaries_need(&edit->made, table_at(&edit->pipelines, (uintptr_t)draw->pipeline));
    if (!last) return;
    // NOLINTNEXTLINE(*-memory-comparison,cert-exp42-c,cert-flp37-c): at worst it is copied again
    if (!*last || memcmp(as_pointer(*last), changed, sizeof *changed) != 0)
        *last = (uintptr_t)temporary_copy(&edit->made, changed, sizeof *changed);
    if (*last) draw->pipeline = as_pointer(*last);
}

static uint64_t *last_copy_of_bindings(Edit *edit, const tw_draw *draw) {
    const uint64_t key = (uintptr_t)draw->textures ^ (uint64_t)draw->texture_count << 48;
    return temporaries_need(&edit->made, table_at(&edit->bindings, key));
}

tw_binding *edit_bindings(Edit *edit, tw_draw *draw) {
    uint64_t *last = last_copy_of_bindings(edit, draw);
    if (last && !*last)
        *last = (uintptr_t)temporary_copy(&edit->made, draw->textures,
                                          draw->texture_count * sizeof(tw_binding));
    if (!last || !*last) return NULL;
    tw_binding *copy = as_pointer(*last);
    draw->textures = copy;
    /* A copy needs no copy of its own. */
    if ((last = last_copy_of_bindings(edit, draw))) *last = (uintptr_t)copy;
    return copy;
}
