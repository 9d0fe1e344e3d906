/* A kernel runs one instruction over a batch. Kernels are compiled for each instruction set. */
#ifndef SPIRV_KERNEL_H
#define SPIRV_KERNEL_H

#include "spirv/graph.h"

/* Up to TW_BATCH_LANES lanes, or one whole workgroup, as a program sees them. */
typedef struct Invocation {
    const SpirvDraw *draw;
    const uint32_t *uniforms;
    const void *const *inputs; /* arrays of lanes, in the order of the program's */
    void *const *outputs;      /* NULL for one that is dropped. None is also an input */
    uint32_t lanes;            /* a multiple of 16 */
    const tw_texture_unit *const *textures; /* one for each TW_BATCH_LANES lanes */
    SpirvBuffer shared;                     /* the first lane's workgroup's */
    const uint32_t *shared_starts;          /* each lane's, in bytes from that; NULL if all are 0 */
    void *scratch; /* program_scratch_bytes; with NULL they come from the stack */
    tw_meter *meter;
    uint32_t first_metered,
        metered_lanes; /* where the lanes lie in the meter's batch, and its size */
} Invocation;

/* What a running program holds. */
typedef struct Machine {
    uint32_t *const *arrays;
    uint32_t *scalars;
    size_t lanes;
    uint32_t *locals; /* an array of lanes for each word */
    size_t stride;    /* from one of those to the next */
    const Invocation *invocation;
    uint64_t *loop_turns; /* so far; only counted under a SpirvLoopLimit */
} Machine;

/* An operand's number is an index in `scalars`, or with this bit in `arrays`. Scalar 0 is 0. */
#define IN_LANES 0x80000000U

typedef struct Instruction Instruction;

/* Returns the next instruction. */
typedef const Instruction *(*Kernel)(const Instruction *instruction, const Machine *machine);

/* Loads from one address, and lookups at one place, are parts of one instruction. Their numbers
   follow its operands. */
typedef struct LoadPart {
    uint32_t result, offset;
} LoadPart;

typedef struct TexturePart {
    uint32_t binding, results[4]; /* 0 for those that nothing needs */
} TexturePart;

enum { MOST_LOAD_PARTS = 16, MOST_TEXTURE_PARTS = 8 };

struct Instruction {
    Kernel run; /* NULL ends the program */
    const uint32_t *operands;
    uint32_t result;
    uint32_t detail; /* a node's, or the signed length of a jump */
    uint32_t part_count;
    uint32_t tally; /* the one of the program's that starts here, or 0 */
};

/* A shape has a bit for each of the first operands that is a scalar. The result is NULL if a fused
   operation has no kernel of that shape. */
typedef Kernel (*KernelFinder)(Op op, uint32_t shape);

Kernel find_kernel_avx512(Op op, uint32_t shape);
Kernel find_kernel_avx2(Op op, uint32_t shape);
Kernel find_kernel_neon(Op op, uint32_t shape);
Kernel find_kernel_portable(Op op, uint32_t shape);

#ifdef TW_TARGET
#define JOINED(name, target) name##_##target
#define JOINED_TO(name, target) JOINED(name, target)
#define TARGETED(name) JOINED_TO(name, TW_TARGET)

/* Each file's part of the finder. */
Kernel TARGETED(find_lane_kernel)(Op op, uint32_t shape);
Kernel TARGETED(find_memory_kernel)(Op op);
const Instruction *TARGETED(run_texture)(const Instruction *instruction, const Machine *machine);

/* Returns the old value. */
uint32_t TARGETED(run_atomic)(uint32_t atomic, uint32_t *word, uint32_t value, uint32_t comparator);
#endif

static inline uint32_t *array_of(const Machine *machine, uint32_t number) {
    return machine->arrays[(size_t)number - IN_LANES];
}

static inline uint32_t *storage_of(const Machine *machine, uint32_t number) {
    return number & IN_LANES ? array_of(machine, number) : &machine->scalars[number];
}

static inline uint32_t lane_of(const Machine *machine, uint32_t number, size_t lane) {
    return number & IN_LANES ? array_of(machine, number)[lane] : machine->scalars[number];
}

/* The lanes that a result has. */
static inline size_t width_of(const Machine *machine, uint32_t number) {
    return number & IN_LANES ? machine->lanes : 1;
}

static inline void fill_lanes(uint32_t *out, uint32_t bits, size_t lanes) {
    TW_EACH_OF (i, lanes & ~15U) out[i] = bits;
}

/* A line at a time, since memcpy of a short length can become a slow string instruction. */
static inline void copy_lanes(uint32_t *out, const void *from, size_t lanes) {
    for (size_t i = 0; i < lanes; i += 16) {
        uint32_t line[16];
        memcpy(line, (const uint32_t *)from + i, sizeof line);
        memcpy(out + i, line, sizeof line);
    }
}

/* An operand as an array. A scalar is spread over `room` for that. */
static inline const uint32_t *lanes_of(const Machine *machine, uint32_t number, uint32_t *room) {
    if (number & IN_LANES) return array_of(machine, number);
    fill_lanes(room, machine->scalars[number], machine->lanes);
    return room;
}

/* Room for any batch's lanes. */
typedef uint32_t Lanes[TW_MAX_GROUP_INVOCATIONS] __attribute__((aligned(64)));

#endif
