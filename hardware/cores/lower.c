#include "hardware/cores/lower.h"

#include <stdlib.h>

#include "base/integers.h"

enum { DYNAMIC_BLOCKS = 8, MATRIX_SIDE = 16, MOST_STEPS_AN_INSTRUCTION = CORE_MAX_SOURCES + 2 };

static uint32_t granted(const CoreOccupancy *occupancy, uint32_t asked) {
    return divide_up(min_uint(asked, occupancy->register_limit), occupancy->block) *
           occupancy->block;
}

CoreOccupancy core_occupancy(const tw_gpu *gpu, const CoreProgram *program) {
    const uint32_t *value = gpu->value, file = value[TW_GPU_REGISTERS];
    CoreOccupancy occupancy = {.register_limit = value[TW_GPU_REGISTER_LIMIT],
                               .block = value[TW_GPU_REGISTER_GRANULE],
                               .dynamic = program->allocates && value[TW_GPU_DYNAMIC_REGISTERS]};
    if (occupancy.dynamic) {
        occupancy.block = value[TW_GPU_DYNAMIC_REGISTERS];
        occupancy.register_limit =
            min_uint(occupancy.register_limit, DYNAMIC_BLOCKS * occupancy.block);
    }
    /* One wave must always fit. */
    occupancy.register_limit = min_uint(occupancy.register_limit, file - file % occupancy.block);
    occupancy.most_registers = granted(&occupancy, program->most_registers);
    occupancy.first_registers = occupancy.dynamic ? granted(&occupancy, program->first_registers)
                                                  : occupancy.most_registers;
    /* There is always room for one wave to reach its largest. */
    const uint32_t others = (file - occupancy.most_registers) / occupancy.first_registers;
    occupancy.waves = min_uint(1 + others, value[TW_GPU_WAVE_SLOTS]);
    return occupancy;
}

/* What would take `instructions` turns of the vector pipe, back to back. */
static CoreStep vector_step(const uint32_t *value, uint32_t instructions) {
    const uint32_t clocks = divide_up(value[TW_GPU_WARP_LANES] * value[TW_GPU_SCHEDULERS],
                                      value[TW_GPU_LANES_PER_CORE]);
    return (CoreStep){.pipe = CORE_PIPE_VECTOR,
                      .state = CORE_RUNS_VECTOR,
                      .stall = CORE_STALL_DEPENDENCY,
                      .busy = clocks * instructions,
                      .latency = clocks * (instructions - 1) + value[TW_GPU_VECTOR_LATENCY]};
}

static CoreStep arithmetic_step(const uint32_t *value, const CoreInstruction *instruction) {
    const bool halves = instruction->type == CORE_F16, whole = instruction->type == CORE_I32;
    const uint32_t scalar_latency =
        value[whole ? TW_GPU_SCALAR_LATENCY : TW_GPU_SCALAR_FLOAT_LATENCY];
    CoreStep step = vector_step(value, halves && !value[TW_GPU_PACKED_FP16] ? 2 : 1);
    if (instruction->result < CORE_S0) {
        step.math = halves ? CORE_MATH_FP16 : CORE_MATH_FP32;
        step.operations = whole ? 0 : instruction->flops * value[TW_GPU_WARP_LANES] << halves;
        step.pairs = instruction->type == CORE_F32;
    } else if (value[TW_GPU_SCALAR_UNITS] && scalar_latency) {
        step.pipe = CORE_PIPE_SCALAR;
        step.state = CORE_RUNS_SCALAR;
        step.busy = 1;
        step.latency = scalar_latency;
    }
    return step;
}

static CoreStep special_step(const uint32_t *value) {
    CoreStep step = vector_step(value, 1);
    if (!value[TW_GPU_SPECIAL_PIPE]) step.pipe = CORE_PIPE_SPECIAL;
    step.state = CORE_RUNS_SPECIAL;
    step.busy = divide_up(value[TW_GPU_WARP_LANES], value[TW_GPU_SPECIAL_LANES]);
    step.latency = max_uint(value[TW_GPU_SPECIAL_LATENCY], step.busy);
    return step;
}

static CoreStep matrix_step(const uint32_t *value, const CoreInstruction *instruction) {
    static const tw_gpu_key keys[] = {[CORE_F16] = TW_GPU_MATRIX_FP16_CLOCKS,
                                      [CORE_FP8] = TW_GPU_MATRIX_FP8_CLOCKS,
                                      [CORE_INT8] = TW_GPU_MATRIX_INT8_CLOCKS,
                                      [CORE_INT4] = TW_GPU_MATRIX_INT4_CLOCKS};
    const uint32_t cubes = instruction->type == CORE_INT4 ? 2 : 1;
    const uint32_t products = MATRIX_SIDE * MATRIX_SIDE * MATRIX_SIDE * cubes
                              << instruction->sparse;
    uint32_t clocks = value[keys[instruction->type]];
    if (!clocks) clocks = value[TW_GPU_MATRIX_FP16_CLOCKS] * cubes;
    if (instruction->sparse && !value[TW_GPU_MATRIX_SPARSITY]) clocks *= 2;
    CoreStep step = vector_step(
        value, divide_up(products, value[TW_GPU_WARP_LANES] << value[TW_GPU_PACKED_FP16]));
    if (clocks) {
        step.state = CORE_RUNS_MATRIX;
        step.busy = clocks;
        step.latency = clocks - 1 + value[TW_GPU_VECTOR_LATENCY];
    }
    step.math = CORE_MATH_MATRIX;
    step.operations = 2 * products;
    return step;
}

static CoreStep memory_step(const uint32_t *value, CoreAccess access, bool misses) {
    const bool samples = access == CORE_SAMPLES;
    const tw_gpu_key latency = samples                ? TW_GPU_SAMPLE_LATENCY
                               : access == CORE_LOCAL ? TW_GPU_LOCAL_LATENCY
                                                      : TW_GPU_LOAD_LATENCY;
    const uint32_t busy = divide_up(value[TW_GPU_WARP_LANES],
                                    value[samples ? TW_GPU_TEXELS_PER_CORE : TW_GPU_LOAD_LANES]);
    return (CoreStep){.pipe = samples ? CORE_PIPE_TEXTURE : CORE_PIPE_LOAD,
                      .state = samples ? CORE_RUNS_SAMPLE : CORE_RUNS_LOAD,
                      .stall = CORE_STALL_MEMORY,
                      .busy = busy,
                      .latency = max_uint(value[latency], busy) +
                                 (misses ? value[TW_GPU_MISS_LATENCY] : 0),
                      .access = access};
}

/* A wait or an allocation. */
static CoreStep control_step(uint32_t awaited) {
    return (CoreStep){.pipe = CORE_NO_PIPE, .state = CORE_RUNS_SCALAR, .awaited = awaited};
}

static CoreStep step_for(const uint32_t *value, const CoreInstruction *instruction) {
    switch (instruction->opcode) {
    case CORE_OP_ARITHMETIC:
        return arithmetic_step(value, instruction);
    case CORE_OP_SPECIAL:
        return special_step(value);
    case CORE_OP_MATRIX:
        return matrix_step(value, instruction);
    case CORE_OP_LOAD:
        return memory_step(value, instruction->local ? CORE_LOCAL : CORE_LOADS,
                           instruction->misses);
    case CORE_OP_STORE:
        return memory_step(value, instruction->local ? CORE_LOCAL : CORE_STORES,
                           instruction->misses);
    case CORE_OP_SAMPLE:
        return memory_step(value, CORE_SAMPLES, instruction->misses);
    case CORE_OP_WAIT:
        return control_step(instruction->awaited);
    default: /* registers cannot be given up while data is on its way to them */
        return control_step(1 << CORE_LOADS | 1 << CORE_SAMPLES | 1 << CORE_LOCAL);
    }
}

static bool is_spilled(const CoreOccupancy *occupancy, uint32_t operand) {
    return operand >= CORE_V0 + occupancy->register_limit && operand < CORE_S0;
}

static CoreStep spill_step(const uint32_t *value, CoreAccess access, uint16_t operand) {
    CoreStep step = memory_step(value, access, false);
    step.stall = CORE_STALL_SPILL;
    *(access == CORE_LOADS ? &step.result : &step.sources[0]) = operand;
    return step;
}

static bool reads(const CoreStep *step, uint16_t operand) {
    for (int i = 0; i < CORE_MAX_SOURCES; i++) {
        if (step->sources[i] == operand) return true;
    }
    return false;
}

/* Walks backward, knowing which registers are read again after the next step. */
static void mark_bypasses(CoreStep *steps, uint32_t count) {
    bool live[CORE_REGISTER_END] = {0};
    for (uint32_t i = count; i > 1; i--) {
        const CoreStep *next = &steps[i - 1];
        CoreStep *step = &steps[i - 2];
        live[next->result] = false;
        step->bypasses = step->pipe == CORE_PIPE_VECTOR && next->pipe == CORE_PIPE_VECTOR &&
                         reads(next, step->result) && !live[step->result];
        for (int k = 0; k < CORE_MAX_SOURCES; k++) live[next->sources[k]] = true;
    }
}

CoreStep *core_lower(const tw_gpu *gpu, const CoreProgram *program, uint32_t *count) {
    const CoreOccupancy occupancy = core_occupancy(gpu, program);
    CoreStep *steps = calloc((size_t)program->count * MOST_STEPS_AN_INSTRUCTION, sizeof *steps);
    if (!steps) return NULL;
    *count = 0;
    for (uint32_t i = 0; i < program->count; i++) {
        const CoreInstruction *instruction = &program->instructions[i];
        CoreStep step = step_for(gpu->value, instruction);
        if (instruction->opcode == CORE_OP_ALLOCATE) {
            if (!occupancy.dynamic) continue;
            step.registers = granted(&occupancy, instruction->registers);
        }
        step.result = instruction->result;
        for (int k = 0; k < CORE_MAX_SOURCES; k++) {
            const uint16_t source = instruction->sources[k];
            if (is_spilled(&occupancy, source) && !reads(&step, source)) {
                steps[(*count)++] = spill_step(gpu->value, CORE_LOADS, source);
            }
            step.sources[k] = source;
        }
        steps[(*count)++] = step;
        if (is_spilled(&occupancy, step.result)) {
            steps[(*count)++] = spill_step(gpu->value, CORE_STORES, step.result);
        }
    }
    if (gpu->value[TW_GPU_REGISTER_BYPASS]) mark_bypasses(steps, *count);
    return steps;
}
