/* Runs a program while a GPU is modeled, and tells the meter which lanes did what. */
#include <alloca.h>

#include "spirv/program.h"

/* `turning` has the lanes of each loop's current turn, from the outermost in. */
static void report(const Tally *tally, const Machine *machine, uint32_t *turning, uint32_t *mask) {
    const Invocation *invocation = machine->invocation;
    const size_t lanes = machine->lanes;
    uint32_t *innermost = tally->loop_depth ? turning + (tally->loop_depth - 1) * lanes : NULL;
    if (tally->begins_turn && innermost) {
        /* The loop's body may write the next turn's mask over this one's. */
        for (size_t i = 0; i < lanes; i++) innermost[i] = lane_of(machine, tally->guard, i);
        return;
    }
    if (!tally->guard && !innermost && lanes == invocation->metered_lanes) {
        tw_count_operations(invocation->meter, &tally->each, NULL);
        return;
    }
    for (size_t i = 0; i < lanes; i++) {
        mask[invocation->first_metered + i] =
            (tally->guard ? lane_of(machine, tally->guard, i) : UINT32_MAX) &
            (innermost ? innermost[i] : UINT32_MAX);
    }
    tw_count_operations(invocation->meter, &tally->each, mask);
}

void program_execute_metered(const Program *program, const Machine *machine) {
    uint32_t *turning = alloca((program->loop_depth * machine->lanes + 1) * sizeof *turning);
    Lanes mask;
    memset(mask, 0, machine->invocation->metered_lanes * sizeof *mask);
    /* A shader that does nothing has a known cost too. */
    tw_count_operations(machine->invocation->meter, &(tw_operations){0}, NULL);
    for (const Instruction *next = program->instructions; next->run;) {
        if (next->tally) report(&program->tallies[next->tally], machine, turning, mask);
        next = next->run(next, machine);
    }
}
