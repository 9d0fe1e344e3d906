/* Bifrost signs every tile, and without carry-less multiplication ISA-L takes a byte at a time. The
   linker puts this in its place, which takes eight, from tables that ISA-L's own code fills. */
#include <isa-l/crc64.h>
#include <string.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's --wrap fixes the name
uint64_t __wrap_crc64_ecma_refl(uint64_t crc, const uint8_t *bytes, uint64_t size);

/* What a byte adds to the remainder, by its place in a word. */
static uint64_t tables[8][256];

static __attribute__((constructor)) void fill_tables(void) {
    for (int place = 0; place < 8; place++) {
        for (int value = 0; value < 256; value++) {
            uint8_t word[8] = {0};
            word[place] = (uint8_t)value;
            tables[place][value] = ~crc64_ecma_refl_base(UINT64_MAX, word, sizeof word);
        }
    }
}

uint64_t __wrap_crc64_ecma_refl(uint64_t crc, const uint8_t *bytes, uint64_t size) {
    uint64_t remainder = ~crc, word;
    for (; size >= sizeof word; bytes += sizeof word, size -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        word ^= remainder;
        remainder = 0;
        for (int place = 0; place < 8; place++) remainder ^= tables[place][word >> 8 * place & 255];
    }
    return crc64_ecma_refl_base(~remainder, bytes, size);
}
