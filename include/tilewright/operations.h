/* How a shader says what it does, so that a GPU's model can turn that into time. Translated SPIR-V
   does so by itself. A C shader that says nothing has an unknown cost. */
#ifndef TILEWRIGHT_OPERATIONS_H
#define TILEWRIGHT_OPERATIONS_H

#include <stdbool.h>
#include <stdint.h>

/* Arithmetic and special functions count once for each scalar, and the others once for each vector
   of up to four words. */
typedef enum tw_operation {
    TW_OPERATION_ARITHMETIC, /* such as an add, a comparison, or a multiply and an add together */
    TW_OPERATION_HALF,       /* the same, where 16 bits are enough */
    TW_OPERATION_SPECIAL,    /* such as a reciprocal, a root, a sine or a logarithm */
    TW_OPERATION_TEXTURE,
    TW_OPERATION_LOAD_STORE,
    TW_OPERATION_COUNT
} tw_operation;

enum { TW_MAX_OPERATION_KINDS = 8 };

typedef struct tw_operations {
    uint32_t count[TW_MAX_OPERATION_KINDS]; /* by tw_operation */
} tw_operations;

/* What a batch's `meter` points to. That is NULL unless a GPU is modeled. */
typedef struct tw_meter tw_meter;
struct tw_meter {
    void (*count)(tw_meter *meter, const tw_operations *each, const uint32_t *mask);
    uint32_t reports; /* the calls of tw_count_operations for this batch so far */
    bool incomplete;  /* set it if some of the shader's work goes unreported */
};

/* Says that each lane has done these operations, or only each whose word of `mask` is not 0. */
static inline void tw_count_operations(tw_meter *meter, const tw_operations *each,
                                       const uint32_t *mask) {
    if (__builtin_expect(!meter, 1)) return;
    meter->reports++;
    meter->count(meter, each, mask);
}

#endif
