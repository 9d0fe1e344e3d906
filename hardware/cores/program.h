/* A short shader as the core model sees it: what each instruction reads and writes, and which kind
   of unit it needs. No value is ever computed. */
#ifndef HARDWARE_CORES_PROGRAM_H
#define HARDWARE_CORES_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>

/* Registers share one numbering: 0 is none, then the vector registers, then the scalar ones. */
enum {
    CORE_VECTOR_REGISTERS = 512,
    CORE_SCALAR_REGISTERS = 128,
    CORE_NO_REGISTER = 0,
    CORE_V0 = 1,
    CORE_S0 = CORE_V0 + CORE_VECTOR_REGISTERS,
    CORE_REGISTER_END = CORE_S0 + CORE_SCALAR_REGISTERS,
};

enum { CORE_MAX_SOURCES = 3, CORE_MAX_INSTRUCTIONS = 16384, CORE_MAX_WAVES = 4096 };

typedef enum CoreOpcode {
    CORE_OP_ARITHMETIC, /* scalar if its result is */
    CORE_OP_SPECIAL,
    CORE_OP_MATRIX,
    CORE_OP_LOAD,
    CORE_OP_STORE,
    CORE_OP_SAMPLE,
    CORE_OP_WAIT,
    CORE_OP_ALLOCATE,
} CoreOpcode;

typedef enum CoreType {
    CORE_F32,
    CORE_F16, /* outside matrices, two halves packed in a register */
    CORE_I32,
    CORE_FP8,
    CORE_INT8,
    CORE_INT4,
} CoreType;

typedef enum CoreAccess {
    CORE_LOADS,
    CORE_STORES,
    CORE_SAMPLES,
    CORE_LOCAL, /* loads and stores of the core's own memory (LDS) */
    CORE_ACCESS_COUNT
} CoreAccess;

typedef struct CoreInstruction {
    CoreOpcode opcode;
    CoreType type;
    uint16_t result, sources[CORE_MAX_SOURCES];
    uint16_t registers; /* that an allocation asks for */
    uint8_t awaited;    /* a wait's CoreAccess bits */
    uint8_t flops;      /* of arithmetic, for each value in a lane */
    bool sparse, misses, local;
} CoreInstruction;

typedef struct CoreProgram {
    CoreInstruction *instructions; /* with the loops unrolled */
    uint32_t count;
    uint32_t first_registers, most_registers; /* vector registers at launch, and at any time */
    bool allocates;
    uint32_t waves;           /* 0 is four for each of the core's slots */
    uint32_t timeline_clocks; /* how many to record, from the start */
} CoreProgram;

#endif
