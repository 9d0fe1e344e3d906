#ifndef CAPTURE_TABLE_KEYS_H
#define CAPTURE_TABLE_KEYS_H

#include <isa-l/crc64.h>

#include "base/table.h"

/* A key for a Table, from a tag that keeps kinds of key apart and from some bytes. */
static inline uint64_t key_of(uint64_t tag, const void *bytes, size_t size) {
    /* A CRC is linear, so a small tag could cancel a small difference in the first bytes. */
    const uint64_t key = crc64_ecma_refl(tag * 0x9E3779B97F4A7C15U, bytes, size);
    return key ? key : 1;
}

#endif
