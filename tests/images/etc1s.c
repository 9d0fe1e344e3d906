/* BasisLZ files that are written by making each of the format's choices at random. The writer keeps
   track of the texels that its choices stand for. */
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "tests/images/fixtures.h"
#include "tests/images/writing.h"

enum { WIDTH = 70, HEIGHT = 57, LEVELS = 2, COLUMNS = 18, ROWS = 15 };
enum { ENDPOINTS = 40, SELECTORS = 50, HISTORY = 8 };
enum { CHANNEL_RGB = 0, CHANNEL_RRR = 3, CHANNEL_GGG = 4, CHANNEL_AAA = 15 };

/* A Huffman code in which the symbols from `first` to before `end` have the same length. */
typedef struct Code {
    uint32_t first, end, length;
} Code;

/* The three for colors differ, so that the wrong one cannot pass. */
static const Code color_codes[] = {{0, 32, 5}, {0, 32, 6}, {0, 32, 16}}, intensity_code = {0, 8, 3};
static const Code row_code = {0, 256, 8}, prediction_code = {0, 257, 13};
static const Code delta_code = {4, ENDPOINTS, 6}, selector_code = {0, SELECTORS + HISTORY + 1, 12};
static const Code run_code = {12, 64, 7};

typedef struct Writer {
    TestRandom random;
    uint32_t colors[ENDPOINTS][3], intensities[ENDPOINTS], selectors[SELECTORS];
    uint32_t texels[LEVELS][2][WIDTH * HEIGHT]; /* of each slice, without alpha */
} Writer;

static void put_symbol(File *file, Code code, uint32_t symbol) {
    for (uint32_t bit = code.length; bit--;) put_bits(file, (symbol - code.first) >> bit, 1);
}

static void put_table(File *file, Code code) {
    const Code lengths = {0, 21, 5};
    put_bits(file, code.end, 14);
    put_bits(file, lengths.end, 5);
    for (uint32_t i = 0; i < lengths.end; i++) put_bits(file, lengths.length, 3);
    if (code.first) {
        put_symbol(file, lengths, code.first < 11 ? 17 : 18);
        put_bits(file, code.first - (code.first < 11 ? 3 : 11), code.first < 11 ? 3 : 7);
    }
    for (uint32_t done = code.first, run; done < code.end; done += run) {
        run = done == code.first || code.end - done < 3
                  ? 1
                  : min_uint(code.end - done, done < 5 ? 4 : 134);
        put_symbol(file, lengths, run == 1 ? code.length : run < 7 ? 19 : 20);
        if (run > 1) put_bits(file, run - (run < 7 ? 3 : 7), run < 7 ? 2 : 7);
    }
}

static void put_number(File *file, uint32_t number, uint32_t width) {
    do {
        put_bits(file, number, width);
        number >>= width;
        put_bits(file, number != 0, 1);
    } while (number);
}

static File write_endpoints(Writer *writer, bool gray) {
    File file = {0};
    for (int i = 0; i < 3; i++) put_table(&file, color_codes[i]);
    put_table(&file, intensity_code);
    put_bits(&file, gray, 1);
    for (int i = 0; i < ENDPOINTS; i++) {
        writer->intensities[i] = random_below(&writer->random, 8);
        put_symbol(&file, intensity_code,
                   (writer->intensities[i] - (i ? writer->intensities[i - 1] : 0)) % 8);
        uint32_t *color = writer->colors[i];
        for (int c = 0; c < (gray ? 1 : 3); c++) {
            const uint32_t before = i ? writer->colors[i - 1][c] : 16;
            color[c] = random_below(&writer->random, 32);
            put_symbol(&file,
                       color_codes[before < 10   ? 0
                                   : before < 22 ? 1
                                                 : 2],
                       (color[c] - before) % 32);
        }
        if (gray) color[1] = color[2] = color[0];
    }
    return file;
}

static File write_selectors(Writer *writer, bool raw) {
    File file = {0};
    put_bits(&file, raw ? 4 : 0, 3);
    if (!raw) put_table(&file, row_code);
    for (int i = 0; i < SELECTORS; i++) {
        const uint32_t selector = writer->selectors[i] = random_bits(&writer->random);
        if (raw || i == 0) put_bits(&file, selector, 32);
        for (int shift = 0; !raw && i && shift < 32; shift += 8)
            put_symbol(&file, row_code, (selector ^ writer->selectors[i - 1]) >> shift & 255);
    }
    return file;
}

typedef struct Slice {
    TestRandom *random;
    File file;
    uint32_t prediction, prediction_run, predictions[COLUMNS / 2];
    uint32_t endpoint, endpoints[ROWS][COLUMNS];
    uint32_t selector_run, history[HISTORY], history_next;
} Slice;

/* Groups in the first row and column, where some neighbors are lacking, use only deltas. A run of
   that symbol is safe anywhere. */
static uint32_t choose_predictions(Slice *slice, bool at_edge) {
    enum { ALL_DELTAS = 255, RUN = 256 };
    if (slice->prediction_run) {
        slice->prediction_run--;
    } else if (slice->prediction == ALL_DELTAS && random_below(slice->random, 10) == 0) {
        const uint32_t run = 3 + random_below(slice->random, 20);
        put_symbol(&slice->file, prediction_code, RUN);
        put_number(&slice->file, run - 3, 4);
        slice->prediction_run = run - 1;
    } else {
        slice->prediction = at_edge ? ALL_DELTAS : random_below(slice->random, 256);
        put_symbol(&slice->file, prediction_code, slice->prediction);
    }
    return slice->prediction;
}

static uint32_t choose_endpoint(Slice *slice, uint32_t x, uint32_t y) {
    if (x % 2 == 0 && y % 2 == 0) slice->predictions[x / 2] = choose_predictions(slice, !x || !y);
    const uint32_t prediction = slice->predictions[x / 2] >> 2 * (y % 2 * 2 + x % 2) & 3;
    if (prediction == 3) {
        const uint32_t delta =
            delta_code.first + random_below(slice->random, ENDPOINTS - delta_code.first);
        put_symbol(&slice->file, delta_code, delta);
        slice->endpoint = (slice->endpoint + delta) % ENDPOINTS;
    } else {
        slice->endpoint = slice->endpoints[y - (prediction != 0)][x - (prediction != 1)];
    }
    return slice->endpoints[y][x] = slice->endpoint;
}

static uint32_t choose_selector(Slice *slice) {
    const uint32_t choice = random_below(slice->random, 60);
    if (!slice->selector_run && choice == 0) {
        const uint32_t extra = run_code.first + random_below(slice->random, 130);
        put_symbol(&slice->file, selector_code, SELECTORS + HISTORY);
        put_symbol(&slice->file, run_code, min_uint(extra, 63));
        if (extra >= 63) put_number(&slice->file, extra, 7);
        slice->selector_run = extra + 3;
    }
    if (slice->selector_run) {
        slice->selector_run--;
        return slice->history[0];
    }
    if (choice % 2) {
        const uint32_t selector = random_below(slice->random, SELECTORS);
        put_symbol(&slice->file, selector_code, selector);
        return slice->history[HISTORY / 2 + slice->history_next++ % (HISTORY / 2)] = selector;
    }
    const uint32_t place = random_below(slice->random, HISTORY), selector = slice->history[place];
    put_symbol(&slice->file, selector_code, SELECTORS + place);
    slice->history[place] = slice->history[place / 2];
    return slice->history[place / 2] = selector;
}

static uint32_t texel_of(const Writer *writer, uint32_t endpoint, uint32_t selector) {
    static const int sizes[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                    {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    const int *size = sizes[writer->intensities[endpoint]];
    const int modifiers[] = {-size[1], -size[0], size[0], size[1]};
    uint32_t texel = 0;
    for (int c = 0; c < 3; c++) {
        const uint32_t color = writer->colors[endpoint][c];
        const int value = (int)(color << 3 | color >> 2) + modifiers[selector];
        texel |= (uint32_t)min_int(max_int(value, 0), 255) << 8 * c;
    }
    return texel;
}

static File write_slice(Writer *writer, uint32_t width, uint32_t height, uint32_t *texels) {
    Slice slice = {.random = &writer->random};
    for (uint32_t top = 0; top < height; top += 4) {
        for (uint32_t left = 0; left < width; left += 4) {
            const uint32_t endpoint = choose_endpoint(&slice, left / 4, top / 4);
            const uint32_t selectors = writer->selectors[choose_selector(&slice)];
            for (uint32_t i = 0; i < 16; i++) {
                const uint32_t x = left + i % 4, y = top + i / 4;
                if (x < width && y < height)
                    texels[y * width + x] = texel_of(writer, endpoint, selectors >> 2 * i & 3);
            }
        }
    }
    return slice.file;
}

static File write_file(Writer *writer, uint32_t first_channel, uint32_t second_channel) {
    const uint32_t style = random_bits(&writer->random);
    File parts[3] = {write_endpoints(writer, style % 4 == 0)}, global = {0}, levels[LEVELS] = {0};
    parts[1] = write_selectors(writer, style & 4);
    const Code codes[] = {prediction_code, delta_code, selector_code, run_code};
    for (int i = 0; i < COUNT(codes); i++) put_table(&parts[2], codes[i]);
    put_bits(&parts[2], HISTORY, 13);
    PUT_WORDS(&global, ENDPOINTS | SELECTORS << 16, (uint32_t)parts[0].size,
              (uint32_t)parts[1].size, (uint32_t)parts[2].size, 0);
    for (int level = 0; level < LEVELS; level++) {
        PUT_WORDS(&global, 0);
        for (int i = 0; i < 2; i++) {
            File slice = {0};
            if (i == 0 || second_channel)
                slice =
                    write_slice(writer, WIDTH >> level, HEIGHT >> level, writer->texels[level][i]);
            PUT_WORDS(&global, (uint32_t)levels[level].size, (uint32_t)slice.size);
            put(&levels[level], slice.bytes, slice.size);
        }
    }
    for (int i = 0; i < 3; i++) put(&global, parts[i].bytes, parts[i].size);
    return write_ktx2(&(Ktx2Recipe){WIDTH, HEIGHT, LEVELS, MODEL_ETC1S, .scheme = SCHEME_BASIS_LZ,
                                    .channels = {first_channel, second_channel},
                                    .global_data = &global},
                      levels);
}

static const uint32_t layouts[][2] = {
    {CHANNEL_RGB, 0}, {CHANNEL_RGB, CHANNEL_AAA}, {CHANNEL_RRR, 0}, {CHANNEL_RRR, CHANNEL_GGG}};

static uint32_t combine(const uint32_t layout[2], uint32_t first, uint32_t second) {
    if (layout[1] == CHANNEL_GGG) return 0xFF000000 | (second & 255) << 8 | (first & 255);
    return (layout[0] == CHANNEL_RRR ? (first & 255) * 0x010101 : first) |
           (layout[1] ? second : 255) << 24;
}

START_TEST(random_streams_give_the_texels_that_they_stand_for) {
    Writer writer = {.random = {(uint64_t)_i}};
    for (int round = 0; round < 40; round++) {
        const File file = write_file(&writer, layouts[_i][0], layouts[_i][1]);
        DecodedImage image = decode_file(&file);
        ck_assert_int_eq(image.desc.compression.codec,
                         layouts[_i][1] ? TW_CODEC_NONE : TW_CODEC_ETC2_RGB);
        ck_assert_uint_eq(image.desc.level_count, LEVELS);
        for (uint32_t level = 0; level < LEVELS; level++) {
            uint32_t *found = unpack(&image.desc, level);
            for (size_t i = 0; i < unpacked_words(&image.desc, level); i++) {
                if (found[i] !=
                    combine(layouts[_i], writer.texels[level][0][i], writer.texels[level][1][i]))
                    ck_abort_msg("round %d, level %u, texel %zu", round, level, i);
            }
            free(found);
        }
        decoded_image_free(&image);
    }
}
END_TEST

/* Where the global data begins in a file of one slice, and the first level's entry in it. */
enum { GLOBAL = 80 + 24 * LEVELS + 44, ENTRY = GLOBAL + 20 };

static const struct {
    uint32_t offset, word;
    const char *cause;
} edits[] = {
    {72, 19, "global data"},
    {GLOBAL, 0, "blocks cannot be decoded"},
    {GLOBAL, UINT32_MAX, "endpoints cannot be decoded"},
    {GLOBAL, 0xFFFF0000 | ENDPOINTS, "selectors cannot be decoded"},
    {GLOBAL + 4, UINT32_MAX, "global data"},
    {GLOBAL + 12, 9, "tables cannot be decoded"},
    {ENTRY, 2, "video"},
    {ENTRY + 4, UINT32_MAX, "slice"},
    {ENTRY + 8, 20, "blocks cannot be decoded"},
    {20, 16384, "blocks cannot be decoded"},
};

START_TEST(damage_is_named) {
    File file = write_file(&(Writer){.random = {1}}, CHANNEL_RGB, 0);
    memcpy(file.bytes + edits[_i].offset, &edits[_i].word, 4);
    expect_refusal(file.bytes, file.size, edits[_i].cause);
}
END_TEST

START_TEST(any_damage_is_safe) {
    const File file = write_file(&(Writer){.random = {1}}, CHANNEL_RGB, CHANNEL_AAA);
    expect_damage_is_safe(&file);
    for (size_t size = 12; size < file.size; size++) expect_refusal(file.bytes, size, "truncated");
}
END_TEST

void add_etc1s_tests(TCase *tests) {
    tcase_add_loop_test(tests, random_streams_give_the_texels_that_they_stand_for, 0,
                        COUNT(layouts));
    tcase_add_loop_test(tests, damage_is_named, 0, COUNT(edits));
    tcase_add_test(tests, any_damage_is_safe);
}
