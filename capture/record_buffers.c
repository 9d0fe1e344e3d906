/* Buffers are only addresses to the core. The recorder keeps a copy of every byte that the frame
   has used, and stores those that are new or differ. Ranges that overlap become one buffer at the
   end. */
#include <stdlib.h>

#include "base/array.h"
#include "base/integers.h"
#include "capture/recording.h"

enum { PAGE_BYTES = 4096 };

typedef struct Page {
    uint8_t bytes[PAGE_BYTES];
    bool known[PAGE_BYTES];
} Page;

/* From 1. It is 0 for an empty range, or after a failure. */
static uint32_t range_number(Recorder *recorder, MemoryRange range) {
    if (!range.data || !range.bytes) return 0;
    const uint64_t name[] = {(uintptr_t)range.data, range.bytes};
    uint64_t *number =
        recorder_entry(recorder, &recorder->range_numbers, key_of(0, name, sizeof name));
    if (!number || *number) return number ? (uint32_t)*number : 0;
    RecordedRange *added = ARRAY_APPEND(recorder->ranges, recorder->range_count);
    if (!coder_has_memory(&recorder->records, added)) return 0;
    *added = (RecordedRange){.address = (uintptr_t)range.data, .bytes = range.bytes};
    return (uint32_t)(*number = recorder->range_count);
}

MemoryRange record_range(Coder *coder, MemoryRange given) {
    const uint64_t number = code_number(coder, range_number(coder->owner, given), MOST_OBJECTS);
    return number ? given : (MemoryRange){0};
}

static Page *page_at(Recorder *recorder, uintptr_t address) {
    uint64_t *entry = recorder_entry(recorder, &recorder->pages, address / PAGE_BYTES + 1);
    if (!entry) return NULL;
    if (!*entry) *entry = (uintptr_t)pool_allocate(&recorder->pool, sizeof(Page));
    Page *page = (Page *)(uintptr_t)*entry; // NOLINT(performance-no-int-to-ptr): it was a pointer
    return coder_has_memory(&recorder->records, page) ? page : NULL;
}

/* Brings the copy of some bytes up to date. They lie in one page, and all or none are known. */
static void follow(Recorder *recorder, BytePatch patch, const uint8_t *now, uint8_t *copy,
                   Moment moment) {
    if (patch.is_change) {
        if (!memcmp(now, copy, patch.bytes)) return;
        recorder->ranges[patch.range - 1].changes = true;
        for (; patch.bytes && *now == *copy; now++, copy++, patch.offset++) patch.bytes--;
        while (patch.bytes && now[patch.bytes - 1] == copy[patch.bytes - 1]) patch.bytes--;
    }
    memcpy(copy, now, patch.bytes);
    if (moment == AFTER_COMMAND) return;
    code_number(&recorder->records, RECORD_BYTES, RECORD_KIND_COUNT);
    code_byte_patch(&recorder->records, &patch);
    code_bytes(&recorder->records, copy, patch.bytes);
}

void record_bytes(Recorder *recorder, MemoryRange range, size_t first, size_t end, uint32_t use,
                  Moment moment) {
    const uint32_t number = range_number(recorder, range);
    const uint64_t name[] = {number, first, end};
    if (!number) return;
    recorder->ranges[number - 1].uses |= use;
    if (!recorder_first_visit(recorder, key_of(RECORD_BYTES, name, sizeof name))) return;
    while (first < end) {
        const uint8_t *now = (const uint8_t *)range.data + first;
        Page *page = page_at(recorder, (uintptr_t)now);
        if (!page) return;
        const size_t start = (uintptr_t)now % PAGE_BYTES,
                     most = end - first < PAGE_BYTES - start ? end - first : PAGE_BYTES - start;
        bool *known = page->known + start;
        const bool *other = memchr(known, !*known, most);
        const size_t bytes = other ? (size_t)(other - known) : most;
        follow(recorder, (BytePatch){number, first, bytes, *known}, now, page->bytes + start,
               moment);
        memset(known, true, bytes);
        first += bytes;
    }
}

static int compare_addresses(const void *a, const void *b, void *ranges) {
    const uintptr_t one = ((const RecordedRange *)ranges)[*(const uint32_t *)a].address,
                    other = ((const RecordedRange *)ranges)[*(const uint32_t *)b].address;
    return (one > other) - (one < other);
}

/* Each range gets the first range of its buffer, and an offset that keeps its alignment. */
static void merge_ranges(const Recorder *recorder, uint32_t *order, StoredRange *ranges) {
    for (uint32_t i = 0; i < recorder->range_count; i++) order[i] = i;
    qsort_r(order, recorder->range_count, sizeof *order, compare_addresses, recorder->ranges);
    uintptr_t start = 0, end = 0;
    for (uint32_t i = 0, leader = 0; i < recorder->range_count; i++) {
        const RecordedRange *range = &recorder->ranges[order[i]];
        if (range->address >= end) {
            leader = order[i];
            start = range->address - range->address % BUFFER_ALIGNMENT;
        }
        if (range->address + range->bytes > end) end = range->address + range->bytes;
        ranges[order[i]] = (StoredRange){leader, range->address - start, range->bytes};
    }
}

BufferTables record_buffer_tables(Recorder *recorder) {
    const uint32_t count = recorder->range_count;
    Coder *coder = &recorder->records;
    BufferTables tables = {pool_allocate(&recorder->pool, count * sizeof(StoredBuffer)),
                           pool_allocate(&recorder->pool, count * sizeof(StoredRange)), 0, count};
    uint32_t *numbers = pool_allocate(&recorder->pool, count * sizeof *numbers);
    if (!coder_has_memory(coder, tables.buffers) || !coder_has_memory(coder, tables.ranges) ||
        !coder_has_memory(coder, numbers))
        return (BufferTables){0};
    if (count) merge_ranges(recorder, numbers, tables.ranges);
    /* Buffers are numbered as the frame first uses them, whatever their addresses were. */
    memset(numbers, 0, count * sizeof *numbers);
    for (uint32_t i = 0; i < count; i++) {
        StoredRange *range = &tables.ranges[i];
        if (!numbers[range->buffer]) numbers[range->buffer] = ++tables.buffer_count;
        range->buffer = numbers[range->buffer] - 1;
        StoredBuffer *buffer = &tables.buffers[range->buffer];
        if (range->offset + range->bytes > buffer->bytes)
            buffer->bytes = range->offset + range->bytes;
        buffer->uses |= recorder->ranges[i].uses;
        buffer->changes |= recorder->ranges[i].changes;
    }
    return tables;
}
