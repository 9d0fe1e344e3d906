#include "hardware/cores/core.h"

#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "hardware/cores/lower.h"

enum { MAX_SCHEDULERS = 8, MAX_SLOTS = 64, DEFAULT_ROUNDS = 4 };
enum { WAIT_SCOREBOARD, WAIT_COMBINED, WAIT_STORES_APART, WAIT_SPLIT };

/* A result on its way. Times are clocks. */
typedef struct Pending {
    uint32_t arrives;
    uint32_t usable; /* later, if a counter holds it behind an earlier access */
    CoreState stall;
} Pending;

typedef struct Wave {
    uint32_t slot, next, registers;
    uint32_t stalled_until[CORE_STALL_DEPENDENCY + 1]; /* the next step, by CoreState */
    uint32_t ready;                                    /* the latest of those */
    uint32_t running_until;
    CoreState running;
    uint32_t drained[CORE_ACCESS_COUNT]; /* when each wait counter reaches zero */
    Pending accesses[CORE_ACCESS_COUNT]; /* the last of each kind to arrive */
    Pending results[CORE_REGISTER_END];
} Wave;

typedef struct Scheduler {
    Wave *waves[MAX_SLOTS]; /* the resident ones, oldest first, and then the free slots */
    uint32_t resident, free_registers;
    Wave *latest; /* the first to issue in the last turn that any did */
    uint32_t *pipe_free[CORE_PIPE_COUNT];
} Scheduler;

typedef struct Core {
    const uint32_t *value;
    const CoreStep *steps;
    uint32_t step_count, now, launched, finished;
    Scheduler schedulers[MAX_SCHEDULERS];
    uint32_t pipe_count[CORE_PIPE_COUNT], pipe_free[CORE_PIPE_COUNT][MAX_SCHEDULERS];
    uint64_t pipe_clocks[CORE_PIPE_COUNT];
    CoreRun *run;
} Core;

static bool is_memory(CorePipe pipe) {
    return pipe == CORE_PIPE_LOAD || pipe == CORE_PIPE_TEXTURE;
}

static uint32_t counter_of(const uint32_t *value, CoreAccess access) {
    const uint32_t scheme = value[TW_GPU_WAIT_COUNTERS];
    if (access == CORE_STORES && scheme == WAIT_COMBINED) return CORE_LOADS;
    if (access == CORE_SAMPLES && (scheme == WAIT_COMBINED || scheme == WAIT_STORES_APART)) {
        return CORE_LOADS;
    }
    return access;
}

static void wait_for(Wave *wave, const Pending *pending) {
    uint32_t *until = wave->stalled_until;
    until[pending->stall] = max_uint(until[pending->stall], pending->arrives);
    if (pending->usable > pending->arrives) {
        until[CORE_STALL_COUNTER] = max_uint(until[CORE_STALL_COUNTER], pending->usable);
    }
    wave->ready = max_uint(wave->ready, pending->usable);
}

/* Finds what the wave's next step waits for. After the last, that is everything. */
static void look_ahead(const Core *core, Wave *wave) {
    const bool ending = wave->next == core->step_count;
    const CoreStep *step = &core->steps[wave->next];
    for (CoreAccess access = 0; access < CORE_ACCESS_COUNT; access++) {
        if (!ending && !(step->awaited >> access & 1)) continue;
        Pending last = wave->accesses[access];
        last.usable = wave->drained[counter_of(core->value, access)];
        wait_for(wave, &last);
    }
    if (ending) {
        for (int i = CORE_V0; i < CORE_REGISTER_END; i++) wait_for(wave, &wave->results[i]);
        wave->ready = max_uint(wave->ready, wave->running_until);
        return;
    }
    for (int i = 0; i < CORE_MAX_SOURCES; i++) wait_for(wave, &wave->results[step->sources[i]]);
    /* Data from memory must land before its register is written again. */
    const Pending *overwritten = &wave->results[step->result];
    if (overwritten->stall != CORE_STALL_DEPENDENCY) wait_for(wave, overwritten);
}

/* Whether `wave`, or a new one if it is NULL, may hold this many. Some wave must remain able to
   reach the program's largest allocation, or all could wait for each other forever. */
static bool can_hold(const Core *core, const Scheduler *scheduler, const Wave *wave,
                     uint32_t registers) {
    const uint32_t available = scheduler->free_registers + (wave ? wave->registers : 0);
    if (registers > available) return false;
    uint32_t largest = registers;
    for (uint32_t i = 0; i < scheduler->resident; i++) {
        if (scheduler->waves[i] != wave)
            largest = max_uint(largest, scheduler->waves[i]->registers);
    }
    return available - registers + largest >= core->run->occupancy.most_registers;
}

static void hold(Scheduler *scheduler, Wave *wave, uint32_t registers) {
    scheduler->free_registers = scheduler->free_registers + wave->registers - registers;
    wave->registers = registers;
}

static void retire_waves(Core *core, Scheduler *scheduler) {
    for (uint32_t i = scheduler->resident; i-- > 0;) {
        Wave *wave = scheduler->waves[i];
        if (wave->next < core->step_count || wave->ready > core->now) continue;
        hold(scheduler, wave, 0);
        if (scheduler->latest == wave) scheduler->latest = NULL;
        scheduler->resident--;
        for (uint32_t k = i; k < scheduler->resident; k++) {
            scheduler->waves[k] = scheduler->waves[k + 1];
        }
        scheduler->waves[scheduler->resident] = wave;
        core->finished++;
    }
}

/* Every time that the slot's last wave left behind is in the past, so nothing needs clearing. */
static bool launch_wave(Core *core, Scheduler *scheduler) {
    const CoreOccupancy *occupancy = &core->run->occupancy;
    if (core->launched == core->run->waves || scheduler->resident == occupancy->waves ||
        !can_hold(core, scheduler, NULL, occupancy->first_registers)) {
        return false;
    }
    Wave *wave = scheduler->waves[scheduler->resident++];
    wave->next = 0;
    hold(scheduler, wave, occupancy->first_registers);
    core->launched++;
    return true;
}

/* CORE_STALL_SCHEDULER means that nothing is in its way. */
static CoreState obstacle(const Core *core, const Scheduler *scheduler, const Wave *wave) {
    if (core->now < wave->ready) {
        CoreState stall = CORE_FIRST_STALL;
        while (stall < CORE_STALL_DEPENDENCY && core->now >= wave->stalled_until[stall]) stall++;
        return stall;
    }
    const CoreStep *step = &core->steps[wave->next];
    if (step->registers && !can_hold(core, scheduler, wave, step->registers)) {
        return CORE_STALL_REGISTERS;
    }
    /* Memory accesses queue for their pipe, and the wave goes on. */
    const bool needs_pipe = step->pipe != CORE_NO_PIPE && !is_memory(step->pipe);
    return needs_pipe && *scheduler->pipe_free[step->pipe] > core->now ? CORE_STALL_PIPE
                                                                       : CORE_STALL_SCHEDULER;
}

static void count_step(CoreRun *run, const CoreStep *step) {
    run->instructions++;
    run->operations[step->math] += step->operations;
    run->spill_accesses += step->stall == CORE_STALL_SPILL;
    if (step->pipe != CORE_PIPE_VECTOR) return;
    run->bypassed_writes += step->bypasses;
    run->register_writes += !step->bypasses;
}

/* Issues the wave's next step, which enters its pipe at `start`. */
static void issue(Core *core, Scheduler *scheduler, Wave *wave, uint32_t start) {
    const CoreStep *step = &core->steps[wave->next++];
    Pending result = {start + step->latency, start + step->latency, step->stall};
    if (is_memory(step->pipe)) {
        uint32_t *drained = &wave->drained[counter_of(core->value, step->access)];
        *drained = max_uint(*drained, result.arrives);
        if (core->value[TW_GPU_WAIT_COUNTERS] != WAIT_SCOREBOARD) result.usable = *drained;
        Pending *last = &wave->accesses[step->access];
        if (result.arrives > last->arrives) *last = result;
    }
    if (step->result) wave->results[step->result] = result;
    if (step->registers) hold(scheduler, wave, step->registers);
    const uint32_t clocks = step->pipe == CORE_PIPE_VECTOR ? step->busy : 1;
    const uint32_t until = core->now + max_uint(clocks, core->value[TW_GPU_ISSUE_INTERVAL]);
    if (until >= wave->running_until) {
        wave->running = step->state;
        wave->running_until = until;
    }
    count_step(core->run, step);
    look_ahead(core, wave);
}

/* Issues what the wave can in this turn. `taken` has a bit for each pipe that the turn has used. */
static bool issue_from(Core *core, Scheduler *scheduler, Wave *wave, uint32_t *taken) {
    uint32_t issued = 0;
    for (uint32_t i = 0; i < core->value[TW_GPU_ISSUE_WIDTH]; i++) {
        const CoreStep *step = &core->steps[wave->next];
        if (wave->next == core->step_count ||
            obstacle(core, scheduler, wave) != CORE_STALL_SCHEDULER || *taken >> step->pipe & 1) {
            break;
        }
        uint32_t start = core->now;
        if (step->pipe != CORE_NO_PIPE) {
            start = max_uint(start, *scheduler->pipe_free[step->pipe]);
            *scheduler->pipe_free[step->pipe] = start + step->busy;
            core->pipe_clocks[step->pipe] += step->busy;
        }
        *taken |= 1U << step->pipe;
        issue(core, scheduler, wave, start);
        issued++;
        for (uint32_t k = 1; k < core->value[TW_GPU_FMA_PER_LANE] && step->pairs; k++) {
            if (wave->next == core->step_count || !step[k].pairs || wave->ready > core->now) break;
            issue(core, scheduler, wave, start);
            issued++;
        }
    }
    core->run->dual_issues += issued > 1;
    return issued > 0;
}

static void take_turn(Core *core, Scheduler *scheduler) {
    Wave *const favored = scheduler->latest;
    uint32_t taken = 0, issued = favored && issue_from(core, scheduler, favored, &taken);
    for (uint32_t i = 0; i < scheduler->resident && issued < core->value[TW_GPU_ISSUE_WAVES]; i++) {
        Wave *wave = scheduler->waves[i];
        if (wave == favored || !issue_from(core, scheduler, wave, &taken)) continue;
        if (issued++) continue;
        core->run->wave_switches += favored != NULL;
        scheduler->latest = wave;
    }
}

static void record_states(Core *core, const Scheduler *scheduler) {
    CoreRun *run = core->run;
    const bool drawn = scheduler == core->schedulers && core->now < run->timeline_clocks;
    for (uint32_t i = 0; i < scheduler->resident; i++) {
        const Wave *wave = scheduler->waves[i];
        const CoreState state =
            core->now < wave->running_until ? wave->running : obstacle(core, scheduler, wave);
        run->wave_clocks[state]++;
        if (drawn) run->timeline[wave->slot * run->timeline_clocks + core->now] = (uint8_t)state;
    }
}

/* The clocks that the busiest pipe alone needs. */
static uint64_t least_clocks(const Core *core) {
    uint64_t busy[CORE_PIPE_COUNT + 1] = {0}, least = 0;
    for (const CoreStep *step = core->steps; step < core->steps + core->step_count; step++) {
        busy[step->pipe] += step->busy;
    }
    busy[CORE_PIPE_VECTOR] /= core->value[TW_GPU_FMA_PER_LANE];
    for (int pipe = 0; pipe < CORE_PIPE_COUNT; pipe++) {
        const uint64_t clocks = busy[pipe] * core->run->waves / core->pipe_count[pipe];
        if (clocks > least) least = clocks;
    }
    return least;
}

static uint32_t most_clocks(const Core *core) {
    const uint32_t slots = core->value[TW_GPU_SCHEDULERS] * core->run->occupancy.waves;
    const uint32_t resident = min_uint(slots, core->run->waves);
    return CORE_MAX_WAVE_CLOCKS / max_uint(resident, CORE_MAX_WAVE_CLOCKS / CORE_MAX_CLOCKS);
}

static bool run_to_end(Core *core, tw_error *error) {
    const uint32_t count = core->value[TW_GPU_SCHEDULERS];
    const uint32_t interval = core->value[TW_GPU_ISSUE_INTERVAL];
    const uint32_t limit = most_clocks(core);
    const bool can_finish = least_clocks(core) <= limit;
    for (; can_finish && core->now <= limit; core->now++) {
        for (uint32_t i = 0; i < count; i++) retire_waves(core, &core->schedulers[i]);
        if (core->finished == core->run->waves) return true;
        for (bool more = true; more;) {
            more = false;
            for (uint32_t i = 0; i < count; i++) more |= launch_wave(core, &core->schedulers[i]);
        }
        for (uint32_t i = 0; i < count; i++) {
            if (core->now % interval == i % interval) take_turn(core, &core->schedulers[i]);
            record_states(core, &core->schedulers[i]);
        }
    }
    return TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                   "it runs for more than %u clocks; use fewer waves or shorter loops", limit);
}

static void wire_schedulers(Core *core, Wave *waves) {
    const uint32_t count = core->value[TW_GPU_SCHEDULERS], slots = core->run->occupancy.waves;
    core->pipe_count[CORE_PIPE_VECTOR] = core->pipe_count[CORE_PIPE_SPECIAL] = count;
    core->pipe_count[CORE_PIPE_SCALAR] = max_uint(core->value[TW_GPU_SCALAR_UNITS], 1);
    core->pipe_count[CORE_PIPE_LOAD] = core->pipe_count[CORE_PIPE_TEXTURE] = 1;
    for (uint32_t i = 0; i < count; i++) {
        Scheduler *scheduler = &core->schedulers[i];
        scheduler->free_registers = core->value[TW_GPU_REGISTERS];
        for (int pipe = 0; pipe < CORE_PIPE_COUNT; pipe++) {
            scheduler->pipe_free[pipe] = &core->pipe_free[pipe][i % core->pipe_count[pipe]];
        }
        for (uint32_t slot = 0; slot < slots; slot++) {
            scheduler->waves[slot] = &waves[i * slots + slot];
            scheduler->waves[slot]->slot = slot;
        }
    }
}

bool core_simulate(const tw_gpu *gpu, const CoreProgram *program, CoreRun *run, tw_error *error) {
    const uint32_t schedulers = gpu->value[TW_GPU_SCHEDULERS];
    *run = (CoreRun){.occupancy = core_occupancy(gpu, program),
                     .waves = program->waves,
                     .timeline_clocks = program->timeline_clocks};
    if (!run->waves) run->waves = DEFAULT_ROUNDS * schedulers * gpu->value[TW_GPU_WAVE_SLOTS];
    const size_t timeline_size = (size_t)run->occupancy.waves * run->timeline_clocks;
    Core core = {.value = gpu->value, .run = run};
    CoreStep *steps = core_lower(gpu, program, &core.step_count);
    Wave *waves = calloc((size_t)schedulers * run->occupancy.waves, sizeof *waves);
    run->timeline = malloc(timeline_size);
    bool done = (steps && waves && run->timeline) || TW_OUT_OF_MEMORY(error);
    if (done) {
        memset(run->timeline, CORE_SLOT_EMPTY, timeline_size);
        core.steps = steps;
        wire_schedulers(&core, waves);
        done = run_to_end(&core, error);
        run->clocks = core.now;
        for (int pipe = 0; done && pipe < CORE_PIPE_COUNT; pipe++) {
            run->pipe_use[pipe] = (double)core.pipe_clocks[pipe] / core.pipe_count[pipe] / core.now;
        }
    }
    free(steps);
    free(waves);
    return done;
}

void core_run_free(CoreRun *run) {
    free(run->timeline);
    run->timeline = NULL;
}
