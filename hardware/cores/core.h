/* One shader core, clock by clock, running many waves of one program.

   A core is a few schedulers. Each has slots for waves, a register file, a vector pipe and a
   special-function pipe; they share the load and texture pipes, and any scalar units. In its turn a
   scheduler stays with the wave that issued last if it can go on, and otherwise takes the oldest
   that can. A wave issues in order, once its operands are ready and its pipe is free.

   Nothing here knows a GPU by name: every difference is a value in the preset. */
#ifndef HARDWARE_CORES_CORE_H
#define HARDWARE_CORES_CORE_H

#include "hardware/cores/program.h"
#include "tilewright/gpu.h"

/* A run's cost is its clocks times its resident waves, so that product has a limit too. */
enum { CORE_MAX_CLOCKS = 2000000, CORE_MAX_WAVE_CLOCKS = 48000000, CORE_MAX_TIMELINE = 20000 };

/* What a wave does in a clock. The states before CORE_FIRST_STALL are work. */
typedef enum CoreState {
    CORE_RUNS_VECTOR,
    CORE_RUNS_SCALAR,
    CORE_RUNS_SPECIAL,
    CORE_RUNS_MATRIX,
    CORE_RUNS_LOAD, /* or a store */
    CORE_RUNS_SAMPLE,
    CORE_STALL_MEMORY,
    CORE_STALL_SPILL,      /* for a register to come back from scratch memory */
    CORE_STALL_COUNTER,    /* its data is back, but another access on the same counter is not */
    CORE_STALL_DEPENDENCY, /* for a result of arithmetic */
    CORE_STALL_REGISTERS,  /* its allocation was refused */
    CORE_STALL_PIPE,       /* the pipe that it needs is taken */
    CORE_STALL_SCHEDULER,  /* it could issue, but was not picked */
    CORE_STATE_COUNT,
    CORE_SLOT_EMPTY = CORE_STATE_COUNT,
    CORE_FIRST_STALL = CORE_STALL_MEMORY,
} CoreState;

typedef enum CorePipe {
    CORE_PIPE_VECTOR, /* matrices run here too */
    CORE_PIPE_SCALAR,
    CORE_PIPE_SPECIAL,
    CORE_PIPE_LOAD,
    CORE_PIPE_TEXTURE,
    CORE_PIPE_COUNT,
    CORE_NO_PIPE = CORE_PIPE_COUNT,
} CorePipe;

/* The kinds of arithmetic that have a rate of their own. */
typedef enum CoreMath {
    CORE_MATH_FP32,
    CORE_MATH_FP16,
    CORE_MATH_MATRIX,
    CORE_MATH_COUNT
} CoreMath;

/* Registers are counted for one lane, and waves for one scheduler. */
typedef struct CoreOccupancy {
    uint32_t waves;
    uint32_t first_registers, most_registers; /* as granted, so rounded up */
    uint32_t register_limit;                  /* from this one on, they live in scratch memory */
    uint32_t block;                           /* the step in which registers are granted */
    bool dynamic;
} CoreOccupancy;

CoreOccupancy core_occupancy(const tw_gpu *gpu, const CoreProgram *program);

typedef struct CoreRun {
    CoreOccupancy occupancy;
    uint32_t waves, clocks;
    uint64_t instructions, dual_issues, wave_switches, spill_accesses;
    uint64_t register_writes, bypassed_writes; /* of vector results; each is one or the other */
    uint64_t operations[CORE_MATH_COUNT];      /* a multiply-add is two */
    uint64_t wave_clocks[CORE_STATE_COUNT];    /* every clock of every wave is in one state */
    double pipe_use[CORE_PIPE_COUNT];          /* from 0 to 1 */

    /* The first scheduler's slots: a CoreState at [slot * timeline_clocks + clock]. */
    uint8_t *timeline;
    uint32_t timeline_clocks;
} CoreRun;

/* Fails if the run would pass either limit. Free `run` either way. */
TW_MUST_CHECK bool core_simulate(const tw_gpu *gpu, const CoreProgram *program, CoreRun *run,
                                 tw_error *error);
void core_run_free(CoreRun *run);

#endif
