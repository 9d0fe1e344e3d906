#include "hardware/coders/coders.h"

#include <stdbool.h>
#include <string.h>

#include "tests/support.h"

enum { SIDE = 16 };

typedef struct Surface {
    uint32_t words[SIDE * SIDE];
} Surface;

static const uint32_t clear_value = 0xFF203040;

static CoderInput input_of(const Surface *surface) {
    return (CoderInput){surface->words, SIDE, SIDE, SIDE, &clear_value};
}

/* Also checks that the decoder needs nothing beyond the key's bits and the stated bytes. */
static CodedSize round_trip(Coder coder, const CoderInput *input) {
    const CoderShape shape = coder_shape(coder);
    CodedBlock block, stored;
    coder_encode(coder, input, &block);
    const CodedSize measured = coder_measure(coder, input);
    bool same = measured.bytes == block.size.bytes && measured.key == block.size.key &&
                measured.bytes <= 4 * shape.width * shape.height &&
                (shape.key_bits >= 8 || block.key[0] >> shape.key_bits == 0);
    memset(&stored, 0xA5, sizeof stored);
    memcpy(stored.key, block.key, (shape.key_bits + 7) / 8);
    memcpy(stored.body, block.body, block.size.bytes);
    uint32_t words[CODER_MAX_WORDS];
    coder_decode(coder, &stored, clear_value, words);
    for (uint32_t y = 0; y < shape.height; y++) {
        for (uint32_t x = 0; x < shape.width; x++) {
            same &= words[y * shape.width + x] ==
                    input->words[(y < input->height ? y : input->height - 1) * input->stride +
                                 (x < input->width ? x : input->width - 1)];
        }
    }
    ck_assert_msg(same, "coder %d fails on a block of %u bytes", coder, measured.bytes);
    return measured;
}

static uint32_t bytes_of(Coder coder, const Surface *surface) {
    const CoderInput input = input_of(surface);
    return round_trip(coder, &input).bytes;
}

/* Cells of `side` words alternate between two values. */
static Surface checker(uint32_t even, uint32_t odd, uint32_t side) {
    Surface surface;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        surface.words[i] = (i % SIDE / side + i / SIDE / side) % 2 ? odd : even;
    }
    return surface;
}

/* Noise of a random strength in each channel, over a part of the surface. */
static Surface random_surface(TestRandom *random) {
    const uint32_t base = random_below(random, 4) ? random_bits(random) : clear_value;
    const uint32_t cell = 1 + random_below(random, 2), strength = 1 + random_below(random, 12);
    const uint32_t left = random_below(random, 2) ? 0 : random_below(random, SIDE);
    const uint32_t top = random_below(random, 2) ? 0 : random_below(random, SIDE);
    uint32_t mask = 0;
    for (uint32_t c = 0; c < 4; c++) {
        mask |= (((1U << random_below(random, strength)) - 1) & 255) << 8 * c;
    }
    if (strength == 12) mask = ~0U;
    Surface surface;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        const uint32_t x = i % SIDE, y = i / SIDE, first = (y - y % cell) * SIDE + x - x % cell;
        const uint32_t noise = x >= left && y >= top ? random_bits(random) & mask : 0;
        surface.words[i] = first < i ? surface.words[first] : base + noise;
    }
    return surface;
}

START_TEST(random_blocks_round_trip_in_every_mode) {
    const uint32_t all = (1 << TW_BLOCK_MODE_COUNT) - 1;
    const uint32_t modes[CODER_COUNT] = {
        [CODER_NONE] = 1 << TW_BLOCK_RAW,
        [CODER_PASCAL] = all & ~(1U << TW_BLOCK_SMALLER),
        [CODER_DCC] = all,
        [CODER_DCC_TEXTURE] = all,
        [CODER_RDNA4] = all,
        [CODER_AFBC] = all & ~(1U << TW_BLOCK_CLEARED),
    };
    TestRandom random = {8};
    uint32_t seen = 0;
    for (int i = 0; i < 3000; i++) {
        const Surface surface = random_surface(&random);
        CoderInput input = input_of(&surface);
        if (i % 4 == 0) input.width = 1 + random_below(&random, SIDE);
        if (i % 6 == 0) input.height = 1 + random_below(&random, SIDE);
        const CoderShape shape = coder_shape((Coder)_i);
        seen |= 1U << coded_block_mode(round_trip((Coder)_i, &input).bytes,
                                       4 * shape.width * shape.height);
    }
    ck_assert_uint_eq(seen, modes[_i]);
}
END_TEST

START_TEST(only_the_clear_value_is_free) {
    /* AFBC: 16 parts of a minimum and the widths, 6 bytes each. */
    static const uint32_t cleared[CODER_COUNT] = {256, 0, 0, 0, 0, 96};
    static const uint32_t solid[CODER_COUNT] = {256, 32, 32, 32, 32, 96};
    Surface surface = checker(clear_value, clear_value, 1);
    ck_assert_uint_eq(bytes_of((Coder)_i, &surface), cleared[_i]);
    CoderInput never_cleared = input_of(&surface);
    never_cleared.clear = NULL;
    ck_assert_uint_eq(round_trip((Coder)_i, &never_cleared).bytes, solid[_i]);
    const CoderShape shape = coder_shape((Coder)_i);
    surface.words[(shape.height - 1) * SIDE + shape.width - 1]++;
    ck_assert_uint_gt(bytes_of((Coder)_i, &surface), 0);
}
END_TEST

/* A block takes 48 bits and then S bits a word, where S is the sum of the channels' widths. */
START_TEST(pascal_takes_the_best_ratio_that_fits) {
    static const struct {
        uint32_t difference, cell, bytes;
    } cases[] = {
        {0x001FFF, 2, 32},  /* S = 13: 48 + 16 * 13 = 256 bits */
        {0x003FFF, 2, 128}, /* S = 14: 272 bits are too many for 8:1; 48 + 64 * 14 = 944 */
        {0x000001, 1, 64},  /* without constant 2x2 blocks there is no 8:1 */
        {0x070303, 1, 64},  /* S = 7: 496 bits */
        {0x070703, 1, 128}, /* S = 8: 560 */
        {0x1F1F1F, 1, 128}, /* S = 15: 1008 */
        {0x1F1F20, 1, 256}, /* S = 16: 1072 */
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const Surface surface =
            checker(0xFF100000, 0xFF100000 + cases[i].difference, cases[i].cell);
        ck_assert_uint_eq(bytes_of(CODER_PASCAL, &surface), cases[i].bytes);
    }
}
END_TEST

/* A piece of n words takes 32 bits, 16 for each 4x4 part, and S for each word but the first. */
START_TEST(deltas_follow_a_ramp) {
    /* Steps of +1 take 2 bits, however far they climb. With S = 2, 32 + 64 + 126 = 222 bits. */
    Surface ramp;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) ramp.words[i] = (250 + i % SIDE + i / SIDE) & 255;
    ck_assert_uint_eq(bytes_of(CODER_DCC, &ramp), 32);
    ck_assert_uint_eq(bytes_of(CODER_DCC_TEXTURE, &ramp), 32);
    ck_assert_uint_eq(bytes_of(CODER_RDNA4, &ramp), 64); /* 32 + 128 + 254 = 414 bits */
}
END_TEST

START_TEST(independent_pieces_cost_more) {
    /* S = 9. Whole: 96 + 567 = 663 bits. A half: 64 + 279 = 343. 16x8: 160 + 1143 = 1303. */
    Surface surface = checker(0, 0x030303, 1);
    ck_assert_uint_eq(bytes_of(CODER_DCC, &surface), 96);
    ck_assert_uint_eq(bytes_of(CODER_DCC_TEXTURE, &surface), 128);
    ck_assert_uint_eq(bytes_of(CODER_RDNA4, &surface), 192);
    /* S = 18. Whole: 1230 bits. A half: 622, over the cap. A part: 48 + 270 = 318, so raw. */
    surface = checker(0, 0x1F1F1F, 1);
    ck_assert_uint_eq(bytes_of(CODER_DCC, &surface), 160);
    ck_assert_uint_eq(bytes_of(CODER_DCC_TEXTURE, &surface), 256);
}
END_TEST

/* A part takes 6 + 2 * S bytes, or 64 raw. */
START_TEST(afbc_codes_each_part_alone) {
    Surface surface = checker(0, ~0U, 4);
    ck_assert_uint_eq(bytes_of(CODER_AFBC, &surface), 16 * 6);
    surface.words[0] = ~0U;
    ck_assert_uint_eq(bytes_of(CODER_AFBC, &surface), 160); /* 15 * 6 + 64, in 16-byte beats */
    surface = checker(0, 0x0F0F0F, 1);
    ck_assert_uint_eq(bytes_of(CODER_AFBC, &surface), 16 * 30);
}
END_TEST

START_TEST(a_texture_unit_needs_only_the_piece_of_its_part) {
    TestRandom random = {3};
    uint32_t sizes_seen = 0;
    for (uint32_t i = 0; i < 400; i++) {
        const Surface surface = random_surface(&random);
        const CoderInput input = {surface.words, SIDE, SIDE, SIDE, NULL};
        CodedBlock block;
        coder_encode(CODER_DCC_TEXTURE, &input, &block);
        const uint32_t part = i % 4;
        const CodedPiece piece = coder_texture_piece(block.size.key, part);
        ck_assert(piece.bytes <= 64 && part - piece.first_part < piece.parts);
        sizes_seen |= piece.parts;
        memset(block.body, 0, piece.offset);
        memset(block.body + piece.offset + piece.bytes, 0, 256 - piece.offset - piece.bytes);
        uint32_t words[CODER_MAX_WORDS];
        coder_decode(CODER_DCC_TEXTURE, &block, 0, words);
        for (size_t x = part % 2 * 4, y = part / 2 * 4, end = y + 4; y < end; y++)
            ck_assert_mem_eq(&words[y * 8 + x], &surface.words[y * SIDE + x], 4 * sizeof *words);
    }
    ck_assert_uint_eq(sizes_seen, 1 | 2 | 4);
    ck_assert_uint_eq(coder_texture_piece(CODER_TEXTURE_RAW_KEY, 3).offset, 3 * 64);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_texture_unit_needs_only_the_piece_of_its_part);
    tcase_add_loop_test(tests, random_blocks_round_trip_in_every_mode, 0, CODER_COUNT);
    tcase_add_loop_test(tests, only_the_clear_value_is_free, 0, CODER_COUNT);
    tcase_add_test(tests, pascal_takes_the_best_ratio_that_fits);
    tcase_add_test(tests, deltas_follow_a_ramp);
    tcase_add_test(tests, independent_pieces_cost_more);
    tcase_add_test(tests, afbc_codes_each_part_alone);
}
