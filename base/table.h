#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include <stddef.h>
#include <stdint.h>

typedef struct TableEntry {
    uint64_t key, value;
} TableEntry;

/* A hash table; all zero is empty. Nothing depends on its order, so a host pointer may be a key. */
typedef struct Table {
    TableEntry *entries;
    uint32_t capacity, count;
} Table;

/* The value of a key that is not 0; a new one starts as 0. NULL when memory runs out. */
uint64_t *table_at(Table *table, uint64_t key);

/* NULL if it does not have the key. */
const uint64_t *table_find(const Table *table, uint64_t key);

void table_clear(Table *table);

/* A key for a text and a number together. It is a hash of 64 bits, so others all but never share
 * it. */
uint64_t table_key_of_text(const char *text, uint64_t number);

#endif
