#include "hardware/coders/patch.h"

#include <stdbool.h>
#include <string.h>

enum { WORD_BITS = 32, WIDTHS_BITS = 16, PART_WORDS = PATCH_PART * PATCH_PART };

/* A set of widths has 4 bits for each channel. */
static const uint32_t full_widths = 0x8888, high_bits = 0x80808080, low_bits = 0x01010101;

void bits_put(uint8_t *bytes, uint32_t position, uint32_t value, uint32_t count) {
    uint64_t rest = (value & (((uint64_t)1 << count) - 1)) << position % 8;
    for (bytes += position / 8; rest; rest >>= 8) *bytes++ |= (uint8_t)rest;
}

uint32_t bits_get(const uint8_t *bytes, uint32_t position, uint32_t count) {
    uint64_t bits = 0;
    for (uint32_t end = (position + count + 7) / 8; end > position / 8; end--) {
        bits = bits << 8 | bytes[end - 1];
    }
    return (uint32_t)(bits >> position % 8 & (((uint64_t)1 << count) - 1));
}

/* Arithmetic on the four channels at once, each modulo 256. */
static uint32_t channels_subtract(uint32_t a, uint32_t b) {
    return ((a | high_bits) - (b & ~high_bits)) ^ ((a ^ ~b) & high_bits);
}

static uint32_t channels_add(uint32_t a, uint32_t b) {
    return ((a & ~high_bits) + (b & ~high_bits)) ^ ((a ^ b) & high_bits);
}

/* 0, -1, 1, -2, ... become 0, 1, 2, 3, ... */
static uint32_t fold_signs(uint32_t channels) {
    return (channels << 1 & ~low_bits) ^ (channels >> 7 & low_bits) * 255;
}

static uint32_t unfold_signs(uint32_t channels) {
    return (channels >> 1 & ~high_bits) ^ (channels & low_bits) * 255;
}

static uint32_t widths_to_hold(uint32_t channels) {
    uint32_t widths = 0;
    for (uint32_t c = 0; c < 4; c++) {
        widths |= (uint32_t)(31 - __builtin_clz((channels >> 8 * c & 255) << 1 | 1)) << 4 * c;
    }
    return widths;
}

static uint32_t width_of(uint32_t widths, uint32_t channel) {
    return widths >> 4 * channel & 15;
}

static uint32_t widths_sum(uint32_t widths) {
    return width_of(widths, 0) + width_of(widths, 1) + width_of(widths, 2) + width_of(widths, 3);
}

typedef struct BitWriter {
    uint8_t *bytes;
    uint32_t position;
} BitWriter;

typedef struct BitReader {
    const uint8_t *bytes;
    uint32_t position;
} BitReader;

static void put(BitWriter *writer, uint32_t value, uint32_t count) {
    bits_put(writer->bytes, writer->position, value, count);
    writer->position += count;
}

static uint32_t get(BitReader *reader, uint32_t count) {
    reader->position += count;
    return bits_get(reader->bytes, reader->position - count, count);
}

static void put_channels(BitWriter *writer, uint32_t channels, uint32_t widths) {
    for (uint32_t c = 0; c < 4; c++) put(writer, channels >> 8 * c, width_of(widths, c));
}

static uint32_t get_channels(BitReader *reader, uint32_t widths) {
    uint32_t channels = 0;
    for (uint32_t c = 0; c < 4; c++) channels |= get(reader, width_of(widths, c)) << 8 * c;
    return channels;
}

typedef struct Offsets {
    uint32_t minimum, widths;
} Offsets;

/* Four words abreast, so that the compiler keeps each bound in one vector. */
static Offsets find_offsets(Patch patch) {
    enum { ABREAST = 4 * PATCH_PART };
    uint8_t low[ABREAST], high[ABREAST] = {0};
    memset(low, 255, sizeof low);
    for (uint32_t y = 0; y < patch.height; y++) {
        for (uint32_t x = 0; x < patch.width; x += PATCH_PART) {
            const uint8_t *bytes = (const uint8_t *)&patch.words[y * patch.stride + x];
#pragma GCC unroll 1
            for (uint32_t i = 0; i < ABREAST; i++) {
                low[i] = bytes[i] < low[i] ? bytes[i] : low[i];
                high[i] = bytes[i] > high[i] ? bytes[i] : high[i];
            }
        }
    }
    for (uint32_t i = 4; i < ABREAST; i++) {
        low[i % 4] = low[i] < low[i % 4] ? low[i] : low[i % 4];
        high[i % 4] = high[i] > high[i % 4] ? high[i] : high[i % 4];
    }
    uint32_t minimum, maximum;
    memcpy(&minimum, low, sizeof minimum);
    memcpy(&maximum, high, sizeof maximum);
    return (Offsets){minimum, widths_to_hold(maximum - minimum)};
}

static bool starts_patch_row(Patch patch, uint32_t part) {
    return part % (patch.width / PATCH_PART) == 0;
}

/* The word that a part's row is predicted from; the patch's first word predicts itself. */
static uint32_t before_row(Patch patch, const uint32_t *row, bool starts_row) {
    if (!starts_row) return row[-1];
    return row == patch.words ? *row : *(row - patch.stride);
}

/* Returns their widths. */
static uint32_t find_deltas(Patch patch, uint32_t part, uint32_t deltas[PART_WORDS]) {
    const uint32_t *row = patch_part(patch, part).words;
    const bool starts_row = starts_patch_row(patch, part);
    uint32_t any = 0;
    for (uint32_t y = 0; y < PATCH_PART; y++) {
        const uint32_t *words = row + y * patch.stride;
        uint32_t before = before_row(patch, words, starts_row);
        for (uint32_t x = 0; x < PATCH_PART; before = words[x++]) {
            any |= deltas[y * PATCH_PART + x] = fold_signs(channels_subtract(words[x], before));
        }
    }
    return widths_to_hold(any);
}

uint32_t patch_bits(Patch patch, PatchCoding coding) {
    if (coding == PATCH_RAW) return 8 * patch_raw_bytes(patch);
    if (coding == PATCH_OFFSETS) {
        return WORD_BITS + WIDTHS_BITS +
               patch.width * patch.height * widths_sum(find_offsets(patch).widths);
    }
    uint32_t bits = WORD_BITS, deltas[PART_WORDS];
    for (uint32_t part = 0; part < patch_part_count(patch); part++) {
        const uint32_t widths = find_deltas(patch, part, deltas);
        bits += WIDTHS_BITS + (part ? PART_WORDS : PART_WORDS - 1U) * widths_sum(widths);
    }
    return bits;
}

static void write_deltas(Patch patch, BitWriter *writer) {
    put(writer, patch.words[0], WORD_BITS);
    for (uint32_t part = 0; part < patch_part_count(patch); part++) {
        uint32_t deltas[PART_WORDS];
        const uint32_t widths = find_deltas(patch, part, deltas);
        put(writer, widths, WIDTHS_BITS);
        for (uint32_t i = part == 0; i < PART_WORDS; i++) put_channels(writer, deltas[i], widths);
    }
}

static void read_deltas(Patch patch, BitReader *reader) {
    patch.words[0] = get(reader, WORD_BITS);
    for (uint32_t part = 0; part < patch_part_count(patch); part++) {
        const uint32_t widths = get(reader, WIDTHS_BITS);
        for (uint32_t i = part == 0; i < PART_WORDS; i++) {
            const uint32_t x = i % PATCH_PART;
            uint32_t *row = patch_part(patch, part).words + i / PATCH_PART * patch.stride;
            uint32_t before =
                x ? row[x - 1] : before_row(patch, row, starts_patch_row(patch, part));
            row[x] = channels_add(before, unfold_signs(get_channels(reader, widths)));
        }
    }
}

void patch_write(Patch patch, PatchCoding coding, uint8_t *bytes) {
    BitWriter writer = {0};
    writer.bytes = bytes;
    if (coding == PATCH_DELTAS) {
        write_deltas(patch, &writer);
        return;
    }
    Offsets offsets = {0, full_widths};
    if (coding == PATCH_OFFSETS) {
        offsets = find_offsets(patch);
        put(&writer, offsets.minimum, WORD_BITS);
        put(&writer, offsets.widths, WIDTHS_BITS);
    }
    for (uint32_t y = 0; y < patch.height; y++) {
        for (uint32_t x = 0; x < patch.width; x++) {
            put_channels(&writer, patch.words[y * patch.stride + x] - offsets.minimum,
                         offsets.widths);
        }
    }
}

void patch_read(Patch patch, PatchCoding coding, const uint8_t *bytes) {
    BitReader reader = {bytes, 0};
    if (coding == PATCH_DELTAS) {
        read_deltas(patch, &reader);
        return;
    }
    Offsets offsets = {0, full_widths};
    if (coding == PATCH_OFFSETS) {
        offsets.minimum = get(&reader, WORD_BITS);
        offsets.widths = get(&reader, WIDTHS_BITS);
    }
    for (uint32_t y = 0; y < patch.height; y++) {
        for (uint32_t x = 0; x < patch.width; x++) {
            patch.words[y * patch.stride + x] =
                offsets.minimum + get_channels(&reader, offsets.widths);
        }
    }
}
