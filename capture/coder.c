#include "capture/coder.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"

enum { MOST_TEXT_BYTES = 4096, MOST_LABEL_BYTES = 95, BYTES_OF_AN_ALLOCATION = 32 };

bool coder_within(Coder *coder, uint64_t amount, uint64_t limit, const char *what) {
    return amount <= limit ? !coder_failed(coder)
                           : CODER_FAIL(coder, TW_ERROR_UNSUPPORTED,
                                        "it has at least %" PRIu64 " %s, and the limit is %" PRIu64
                                        "; --allowance N multiplies such limits",
                                        amount, what, limit);
}

bool coder_spend(Coder *coder, uint64_t bytes) {
    if (__builtin_add_overflow(coder->memory_used, bytes, &coder->memory_used))
        coder->memory_used = UINT64_MAX;
    return coder_within(coder, coder->memory_used, coder->memory_limit, "bytes in memory");
}

void *coder_allocate(Coder *coder, uint64_t bytes) {
    if (!coder_spend(coder, bytes) || !coder_spend(coder, BYTES_OF_AN_ALLOCATION)) return NULL;
    void *memory = bytes <= PTRDIFF_MAX ? pool_allocate(coder->pool, (size_t)bytes) : NULL;
    return coder_has_memory(coder, memory) ? memory : NULL;
}

static bool make_room(Coder *coder, size_t bytes) {
    if (coder->bytes && bytes <= coder->size - coder->position) return true;
    const size_t room = coder->position + coder->position / 2 + bytes + 64;
    uint8_t *larger = realloc(coder->bytes, room);
    if (!coder_has_memory(coder, larger)) return false;
    coder->bytes = larger;
    coder->size = room;
    return true;
}

static bool has_left(Coder *coder, size_t bytes) {
    return CODER_REQUIRE(coder, bytes <= coder->size - coder->position, "it ends too early");
}

const void *code_bytes(Coder *coder, const void *given, size_t bytes) {
    if (coder_failed(coder) || !(coder->reads ? has_left(coder, bytes) : make_room(coder, bytes)))
        return NULL;
    uint8_t *place = coder->bytes + coder->position;
    coder->position += bytes;
    if (!coder->reads && given) memcpy(place, given, bytes);
    return coder->reads ? place : given;
}

const void *code_copy(Coder *coder, const void *given, size_t bytes) {
    const void *found = code_bytes(coder, given, bytes);
    if (!coder->reads || !found) return found;
    void *copy = coder_allocate(coder, bytes + 1); /* text ends in the extra zero */
    return copy ? memcpy(copy, found, bytes) : NULL;
}

uint64_t code_number(Coder *coder, uint64_t given, uint64_t most) {
    uint64_t value = 0;
    for (uint32_t shift = 0;; shift += 7) {
        if (!CODER_REQUIRE(coder, shift < 64, "a number has no end")) return 0;
        const uint64_t rest = coder->reads ? 0 : given >> shift;
        const uint8_t written = (uint8_t)((rest & 127) | (rest > 127 ? 128 : 0)),
                      *group = code_bytes(coder, &written, 1);
        if (!group) return 0;
        value |= (uint64_t)(*group & 127) << shift;
        if (*group < 128) break;
    }
    return CODER_REQUIRE(coder, value <= most, "a number is %" PRIu64 " where the most is %" PRIu64,
                         value, most)
               ? value
               : 0;
}

uint32_t code_count(Coder *coder, uint64_t given, uint32_t most) {
    const uint32_t count = (uint32_t)code_number(coder, given, most);
    return !coder->reads || has_left(coder, count) ? count : 0;
}

void *code_array(Coder *coder, const void *given, uint32_t *count, uint32_t most,
                 size_t element_bytes) {
    const uint32_t length = code_count(coder, *count, most);
    if (!coder->reads) return (void *)given;
    void *array = coder_allocate(coder, (uint64_t)length * element_bytes);
    *count = array ? length : 0;
    return array;
}

void code_floats(Coder *coder, float *values, size_t count) {
    const void *found = code_bytes(coder, values, count * sizeof *values);
    if (coder->reads && found) memcpy(values, found, count * sizeof *values);
}

static char *code_characters(Coder *coder, const char *given, size_t length, uint32_t most) {
    length = code_count(coder, length, most);
    return length ? (char *)code_copy(coder, given, length) : NULL;
}

const char *code_text(Coder *coder, const char *given) {
    return code_characters(coder, given, given ? strlen(given) : 0, MOST_TEXT_BYTES);
}

const char *code_label(Coder *coder, const char *given) {
    char *label = code_characters(coder, given, given ? strnlen(given, MOST_LABEL_BYTES) : 0,
                                  MOST_LABEL_BYTES);
    if (!coder->reads || !label) return label;
    text_scrub(label, ' ', "");
    return *label ? label : NULL;
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "floats, SPIR-V and texels are stored as they lie in memory");
