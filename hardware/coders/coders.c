/* Each coder is two functions: one chooses a block's key, and one says how a key lays the block out
   in pieces. Measuring, encoding and decoding all follow that one layout. */
#include "hardware/coders/coders.h"

#include <stdbool.h>
#include <string.h>

#include "base/integers.h"
#include "hardware/coders/patch.h"

enum {
    SECTOR = 32,   /* the least that a desktop GPU's memory moves */
    BUS_BEAT = 16, /* and that Mali's does */
    PART_BYTES = 4 * PATCH_PART * PATCH_PART,
    MOST_PIECES = CODER_MAX_BYTES / PART_BYTES,
    KEY_CLEARED = 0, /* in the first byte, for the coders that have fast clears */
};

typedef struct Block {
    Patch whole;
    Patch corners; /* Pascal's 8:1 keeps one word of each 2x2 */
    uint32_t words[CODER_MAX_WORDS], corner_words[PATCH_PART * PATCH_PART];
} Block;

typedef struct Piece {
    Patch patch;
    PatchCoding coding;
    uint32_t offset;
} Piece;

typedef struct PieceLayout {
    Piece pieces[MOST_PIECES];
    uint32_t count, bytes;
} PieceLayout;

/* A piece that would save nothing is raw. */
static void add_piece(PieceLayout *layout, Patch patch, PatchCoding coding, uint32_t bytes) {
    const bool raw = bytes == patch_raw_bytes(patch);
    layout->pieces[layout->count++] = (Piece){patch, raw ? PATCH_RAW : coding, layout->bytes};
    layout->bytes += bytes;
}

/* None */

static void none_choose(Block *block, uint8_t *key) {
    (void)block;
    key[0] = 0;
}

static void none_lay_out(const Block *block, const uint8_t *key, PieceLayout *layout) {
    (void)key;
    add_piece(layout, block->whole, PATCH_RAW, patch_raw_bytes(block->whole));
}

/* Pascal: after KEY_CLEARED, each key doubles the size. */

enum { PASCAL_8_TO_1 = 1, PASCAL_4_TO_1, PASCAL_2_TO_1, PASCAL_RAW };

static uint32_t pascal_bytes(uint32_t key) {
    return (uint32_t)SECTOR << key >> 1;
}

static uint32_t *corner_of(Block *block, uint32_t x, uint32_t y) {
    return &block->corner_words[y / 2 * PATCH_PART + x / 2];
}

static bool gather_constant_quads(Block *block) {
    for (uint32_t y = 0; y < 8; y++) {
        for (uint32_t x = 0; x < 8; x++) {
            const uint32_t word = block->words[y * 8 + x];
            if (word != block->words[(y & ~1U) * 8 + (x & ~1U)]) return false;
            *corner_of(block, x, y) = word;
        }
    }
    return true;
}

static void spread_constant_quads(Block *block) {
    for (uint32_t i = 0; i < 8 * 8; i++) block->words[i] = *corner_of(block, i % 8, i / 8);
}

static void pascal_choose(Block *block, uint8_t *key) {
    key[0] = PASCAL_8_TO_1;
    if (gather_constant_quads(block) && patch_bits(block->corners, PATCH_OFFSETS) <= 8 * SECTOR) {
        return;
    }
    const uint32_t bits = patch_bits(block->whole, PATCH_OFFSETS);
    for (key[0]++; key[0] < PASCAL_RAW && bits > 8 * pascal_bytes(key[0]);) key[0]++;
}

static void pascal_lay_out(const Block *block, const uint8_t *key, PieceLayout *layout) {
    add_piece(layout, key[0] == PASCAL_8_TO_1 ? block->corners : block->whole, PATCH_OFFSETS,
              pascal_bytes(key[0]));
}

/* DCC: the key is the size in sectors. */

static uint32_t delta_sectors(Patch patch) {
    return min_uint(divide_up(patch_bits(patch, PATCH_DELTAS), 8 * SECTOR),
                    patch_raw_bytes(patch) / SECTOR);
}

static void dcc_choose(Block *block, uint8_t *key) {
    key[0] = (uint8_t)delta_sectors(block->whole);
}

static void dcc_lay_out(const Block *block, const uint8_t *key, PieceLayout *layout) {
    add_piece(layout, block->whole, PATCH_DELTAS, key[0] * (uint32_t)SECTOR);
}

/* DCC for textures: no piece may exceed 64 bytes, so a block that does splits into halves, and a
   half into its two parts. A key of 1 or 2 is the whole block's sectors. Any other holds a code for
   each half: its sectors, or SPLIT and a bit for each part that needs a second sector. */

enum { MOST_SECTORS = PART_BYTES / SECTOR, SPLIT = 4, HALF_CODE_BITS = 3 };

static Patch half_of(const Block *block, uint32_t half) {
    return patch_within(block->whole, 0, half * PATCH_PART, block->whole.width, PATCH_PART);
}

static void texture_choose(Block *block, uint8_t *key) {
    dcc_choose(block, key);
    if (key[0] <= MOST_SECTORS) return;
    key[0] = 0;
    for (uint32_t half = 0; half < 2; half++) {
        const Patch patch = half_of(block, half);
        uint32_t code = delta_sectors(patch);
        if (code > MOST_SECTORS) {
            code = SPLIT | (delta_sectors(patch_part(patch, 0)) - 1) |
                   (delta_sectors(patch_part(patch, 1)) - 1) << 1;
        }
        bits_put(key, half * HALF_CODE_BITS, code, HALF_CODE_BITS);
    }
}

static void texture_lay_out(const Block *block, const uint8_t *key, PieceLayout *layout) {
    if (key[0] <= MOST_SECTORS) {
        dcc_lay_out(block, key, layout);
        return;
    }
    for (uint32_t half = 0; half < 2; half++) {
        const Patch patch = half_of(block, half);
        const uint32_t code = bits_get(key, half * HALF_CODE_BITS, HALF_CODE_BITS);
        if (code < SPLIT) add_piece(layout, patch, PATCH_DELTAS, code * SECTOR);
        for (uint32_t part = 0; code >= SPLIT && part < 2; part++) {
            add_piece(layout, patch_part(patch, part), PATCH_DELTAS,
                      (1 + (code >> part & 1)) * SECTOR);
        }
    }
}

/* AFBC: the header has 32 bits for the body's address, left zero here, and then each part's size in
   bytes, less one. So any part can be found and decoded alone. */

enum { AFBC_ADDRESS_BITS = 32, AFBC_SIZE_BITS = 6 };

static void afbc_choose(Block *block, uint8_t *key) {
    for (uint32_t part = 0; part < MOST_PIECES; part++) {
        const uint32_t bytes = patch_bits(patch_part(block->whole, part), PATCH_OFFSETS) / 8;
        bits_put(key, AFBC_ADDRESS_BITS + part * AFBC_SIZE_BITS, min_uint(bytes, PART_BYTES) - 1,
                 AFBC_SIZE_BITS);
    }
}

static void afbc_lay_out(const Block *block, const uint8_t *key, PieceLayout *layout) {
    for (uint32_t part = 0; part < MOST_PIECES; part++) {
        add_piece(layout, patch_part(block->whole, part), PATCH_OFFSETS,
                  1 + bits_get(key, AFBC_ADDRESS_BITS + part * AFBC_SIZE_BITS, AFBC_SIZE_BITS));
    }
    layout->bytes = (uint32_t)round_up(layout->bytes, BUS_BEAT);
}

typedef struct CoderRow {
    CoderShape shape;
    bool fast_clears;
    void (*choose)(Block *block, uint8_t *key); /* the key starts as zeros */
    void (*lay_out)(const Block *block, const uint8_t *key, PieceLayout *layout);
} CoderRow;

static const CoderRow coders[CODER_COUNT] = {
    [CODER_NONE] = {{8, 8, 0}, false, none_choose, none_lay_out},
    [CODER_PASCAL] = {{8, 8, 4}, true, pascal_choose, pascal_lay_out},
    [CODER_DCC] = {{8, 8, 8}, true, dcc_choose, dcc_lay_out},
    [CODER_DCC_TEXTURE] = {{8, 8, 8}, true, texture_choose, texture_lay_out},
    [CODER_RDNA4] = {{16, 8, 8}, true, dcc_choose, dcc_lay_out},
    [CODER_AFBC] = {{16, 16, 8 * CODER_MAX_KEY_BYTES}, false, afbc_choose, afbc_lay_out},
};

CoderShape coder_shape(Coder coder) {
    return coders[coder].shape;
}

tw_block_mode coded_block_mode(uint32_t coded, uint32_t raw) {
    if (!coded) return TW_BLOCK_CLEARED;
    if (coded >= raw) return TW_BLOCK_RAW;
    return TW_BLOCK_SMALLER + min_uint(floor_log2(raw / coded), TW_BLOCK_8_TO_1 - TW_BLOCK_SMALLER);
}

const char *block_mode_name(tw_block_mode mode) {
    static const char *const names[TW_BLOCK_MODE_COUNT] = {"raw", "under 2:1", "2:1",
                                                           "4:1", "8:1",       "cleared"};
    return names[mode];
}

static void shape_block(Block *block, CoderShape shape) {
    block->whole = (Patch){block->words, shape.width, shape.width, shape.height};
    block->corners = (Patch){block->corner_words, PATCH_PART, PATCH_PART, PATCH_PART};
}

static void gather(Block *block, const CoderInput *input) {
    const Patch whole = block->whole;
    for (uint32_t y = 0; y < whole.height; y++) {
        const uint32_t *from =
            input->words + (y < input->height ? y : input->height - 1) * input->stride;
        uint32_t *to = block->words + y * whole.stride;
        for (uint32_t x = 0; x < whole.width; x += PATCH_PART) {
            if (x + PATCH_PART <= input->width) {
                memcpy(to + x, from + x, PATCH_PART * sizeof *to);
                continue;
            }
            for (uint32_t i = x; i < x + PATCH_PART; i++) {
                to[i] = from[i < input->width ? i : input->width - 1];
            }
        }
    }
}

static bool is_filled_with(const Block *block, uint32_t word) {
    return block->words[0] == word &&
           memcmp(block->words, block->words + 1, patch_raw_bytes(block->whole) - sizeof word) == 0;
}

static CodedSize plan(const CoderRow *coder, const CoderInput *input, Block *block, uint8_t *key,
                      PieceLayout *layout) {
    shape_block(block, coder->shape);
    gather(block, input);
    memset(key, 0, CODER_MAX_KEY_BYTES);
    layout->count = layout->bytes = 0;
    if (coder->fast_clears && input->clear && is_filled_with(block, *input->clear)) {
        return (CodedSize){0, KEY_CLEARED};
    }
    coder->choose(block, key);
    coder->lay_out(block, key, layout);
    return (CodedSize){layout->bytes, key[0]};
}

CodedSize coder_measure(Coder coder, const CoderInput *input) {
    Block block;
    PieceLayout layout;
    uint8_t key[CODER_MAX_KEY_BYTES];
    return plan(&coders[coder], input, &block, key, &layout);
}

CodedPiece coder_texture_piece(uint8_t key, uint32_t part) {
    Block block;
    PieceLayout layout;
    layout.count = layout.bytes = 0;
    shape_block(&block, coders[CODER_DCC_TEXTURE].shape);
    texture_lay_out(&block, (uint8_t[CODER_MAX_KEY_BYTES]){key}, &layout);
    CodedPiece piece = {0};
    for (uint32_t i = 0; i < layout.count && piece.first_part + piece.parts <= part; i++) {
        const uint32_t start = layout.pieces[i].offset,
                       end = i + 1 < layout.count ? layout.pieces[i + 1].offset : layout.bytes;
        piece = (CodedPiece){start, end - start, piece.first_part + piece.parts,
                             patch_raw_bytes(layout.pieces[i].patch) / PART_BYTES};
    }
    return piece;
}

void coder_encode(Coder coder, const CoderInput *input, CodedBlock *block) {
    Block source;
    PieceLayout layout;
    block->size = plan(&coders[coder], input, &source, block->key, &layout);
    memset(block->body, 0, block->size.bytes);
    for (const Piece *piece = layout.pieces; piece < layout.pieces + layout.count; piece++) {
        patch_write(piece->patch, piece->coding, block->body + piece->offset);
    }
}

void coder_decode(Coder coder, const CodedBlock *block, uint32_t clear, uint32_t *words) {
    const CoderRow *row = &coders[coder];
    if (row->fast_clears && block->key[0] == KEY_CLEARED) {
        for (uint32_t i = 0; i < row->shape.width * row->shape.height; i++) words[i] = clear;
        return;
    }
    Block decoded = {0};
    PieceLayout layout = {0};
    shape_block(&decoded, row->shape);
    row->lay_out(&decoded, block->key, &layout);
    for (const Piece *piece = layout.pieces; piece < layout.pieces + layout.count; piece++) {
        patch_read(piece->patch, piece->coding, block->body + piece->offset);
        if (piece->patch.words == decoded.corner_words) spread_constant_quads(&decoded);
    }
    memcpy(words, decoded.words, patch_raw_bytes(decoded.whole));
}
