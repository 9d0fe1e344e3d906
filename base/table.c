#include "base/table.h"

#include <isa-l/crc64.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 64 };

static TableEntry *entry_for(const Table *table, uint64_t key) {
    for (uint32_t index = (uint32_t)(key * 0x9E3779B97F4A7C15U >> 32);; index++) {
        TableEntry *entry = &table->entries[index & (table->capacity - 1)];
        if (entry->key == key || !entry->key) return entry;
    }
}

uint64_t *table_at(Table *table, uint64_t key) {
    if (table->count >= table->capacity / 2) {
        Table larger = {NULL, table->capacity ? table->capacity * 2 : FIRST_CAPACITY, table->count};
        larger.entries = larger.capacity ? calloc(larger.capacity, sizeof(TableEntry)) : NULL;
        if (!larger.entries) return NULL;
        for (uint32_t i = 0; i < table->capacity; i++) {
            if (table->entries[i].key)
                *entry_for(&larger, table->entries[i].key) = table->entries[i];
        }
        free(table->entries);
        *table = larger;
    }
    TableEntry *entry = entry_for(table, key);
    table->count += !entry->key;
    entry->key = key;
    return &entry->value;
}

const uint64_t *table_find(const Table *table, uint64_t key) {
    const TableEntry *entry = table->count ? entry_for(table, key) : NULL;
    return entry && entry->key ? &entry->value : NULL;
}

void table_clear(Table *table) {
    if (table->count) memset(table->entries, 0, table->capacity * sizeof(TableEntry));
    table->count = 0;
}

uint64_t table_key_of_text(const char *text, uint64_t number) {
    const uint64_t key =
        crc64_ecma_refl(crc64_ecma_refl(0, (const uint8_t *)&number, sizeof number),
                        (const uint8_t *)text, strlen(text));
    return key ? key : 1;
}
