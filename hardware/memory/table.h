/* Two containers that grow. All zero is empty. */
#ifndef HARDWARE_MEMORY_TABLE_H
#define HARDWARE_MEMORY_TABLE_H

#include <stddef.h>
#include <stdint.h>

typedef struct TableSlot {
    uint64_t key, value;
} TableSlot;

/* A hash table. Nothing depends on its order, so a host pointer may be a key. */
typedef struct Table {
    TableSlot *slots;
    uint32_t capacity, count;
} Table;

/* The value of a key that is not 0; a new one starts as 0. NULL when memory runs out. */
uint64_t *table_at(Table *table, uint64_t key);
void table_clear(Table *table);

typedef struct Array {
    void *items;
    uint32_t capacity, count;
} Array;

/* Appends an item of zeros. NULL when memory runs out. */
void *array_append(Array *array, size_t item_bytes);

#endif
