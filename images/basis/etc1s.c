#include "images/basis/etc1s.h"

#include <stdlib.h>

#include "images/basis/huffman.h"
#include "images/levels.h"

enum { GLOBAL_HEADER_SIZE = 20, IMAGE_ENTRY_SIZE = 20, FLAG_P_FRAME = 2 };
enum { MOST_ENTRIES = 1 << 16, MOST_HISTORY = 1 << 13, MOST_COLUMNS = TW_MAX_SIZE / 4 };
enum { PREDICTION_RUN = 256, LONG_SELECTOR_RUN = 63, SHORTEST_RUN = 3 };

/* Where a block's endpoint comes from. */
typedef enum Prediction { FROM_LEFT, FROM_ABOVE, FROM_ABOVE_LEFT, FROM_DELTA } Prediction;

/* The two halves of an ETC1 block, as they are stored. */
typedef struct BlockHalf {
    uint8_t bytes[4];
} BlockHalf;

typedef struct Codebooks {
    uint32_t endpoint_count, selector_count, history_size;
    bool gray; /* the first slice is to be read from its red channel alone */
    BlockHalf endpoints[MOST_ENTRIES], selectors[MOST_ENTRIES];
    HuffmanTable predictions, endpoint_deltas, selector_symbols, selector_runs;
    HuffmanTable color_deltas[3], other_deltas; /* only for reading the codebooks */
} Codebooks;

typedef struct SliceReader {
    const Codebooks *books;
    BitStream stream;
    uint32_t prediction, prediction_run, selector_run;
    uint32_t history_next;
    uint16_t history[MOST_HISTORY];        /* of recent selectors */
    uint8_t predictions[MOST_COLUMNS / 2]; /* for this row of groups of 2x2 blocks */
    uint16_t endpoints[2][MOST_COLUMNS];   /* for the even and the odd row */
} SliceReader;

static bool fail_damaged(const char *what, tw_error *error) {
    return TW_FAIL(error, TW_ERROR_INVALID, "truncated or damaged: BasisLZ's %s cannot be decoded",
                   what);
}

static bool read_endpoints(BitStream stream, Codebooks *books) {
    for (int i = 0; i < 3; i++) huffman_read(&stream, &books->color_deltas[i]);
    huffman_read(&stream, &books->other_deltas);
    const uint32_t coded_channels = stream_take(&stream, 1) ? 1 : 3;
    uint32_t color[3] = {16, 16, 16}, intensity = 0;
    for (uint32_t i = 0; i < books->endpoint_count; i++) {
        intensity = (intensity + huffman_take(&stream, &books->other_deltas)) & 7;
        for (uint32_t c = 0; c < coded_channels; c++) {
            const HuffmanTable *deltas = &books->color_deltas[(color[c] > 9) + (color[c] > 21)];
            color[c] = (color[c] + huffman_take(&stream, deltas)) & 31;
        }
        if (coded_channels == 1 || books->gray) {
            const uint8_t level = (uint8_t)(color[0] << 3);
            books->endpoints[i] = (BlockHalf){{level, level, level}};
        } else {
            for (int c = 0; c < 3; c++) books->endpoints[i].bytes[c] = (uint8_t)(color[c] << 3);
        }
        /* This is ETC1's differential mode, with no difference between the halves. */
        books->endpoints[i].bytes[3] = (uint8_t)(intensity << 5 | intensity << 2 | 2);
    }
    return stream_is_sound(&stream);
}

/* A selector runs from the darkest to the brightest, row after row. ETC1 has a plane of signs and
   one of sizes, column after column. */
static BlockHalf etc1_indices(const uint32_t rows[4]) {
    uint32_t darker = 0, larger = 0;
    for (int y = 0; y < 4; y++) {
        for (int x = 0; x < 4; x++) {
            const uint32_t selector = rows[y] >> 2 * x & 3;
            darker |= (uint32_t)(selector < 2) << (x * 4 + y);
            larger |= (uint32_t)(selector == 0 || selector == 3) << (x * 4 + y);
        }
    }
    return (BlockHalf){
        {(uint8_t)(darker >> 8), (uint8_t)darker, (uint8_t)(larger >> 8), (uint8_t)larger}};
}

static bool read_selectors(BitStream stream, Codebooks *books) {
    if (stream_take(&stream, 2)) return false;
    const bool coded = !stream_take(&stream, 1);
    if (coded) huffman_read(&stream, &books->other_deltas);
    uint32_t rows[4] = {0};
    for (uint32_t i = 0; i < books->selector_count; i++) {
        for (int y = 0; y < 4; y++) {
            rows[y] = coded && i ? rows[y] ^ huffman_take(&stream, &books->other_deltas)
                                 : stream_take(&stream, 8);
        }
        books->selectors[i] = etc1_indices(rows);
    }
    return stream_is_sound(&stream);
}

static bool read_tables(BitStream stream, Codebooks *books) {
    huffman_read(&stream, &books->predictions);
    huffman_read(&stream, &books->endpoint_deltas);
    huffman_read(&stream, &books->selector_symbols);
    huffman_read(&stream, &books->selector_runs);
    books->history_size = stream_take(&stream, 13);
    return stream_is_sound(&stream);
}

static bool read_codebooks(const Container *container, Codebooks *books, tw_error *error) {
    static const struct {
        const char *name;
        bool (*read)(BitStream stream, Codebooks *books);
    } parts[] = {
        {"endpoints", read_endpoints}, {"selectors", read_selectors}, {"tables", read_tables}};
    static const char name[] = "BasisLZ's global data";
    const ImageBytes global = container->global_data;
    uint64_t offset = GLOBAL_HEADER_SIZE + IMAGE_ENTRY_SIZE * container->desc.level_count;
    ImageBytes part;
    if (!container_slice(global, 0, offset, name, &part, error)) return false;
    books->endpoint_count = (uint32_t)container_number(global.data, 2, false);
    books->selector_count = (uint32_t)container_number(global.data + 2, 2, false);
    books->gray = container->gray;
    for (int i = 0; i < 3; i++, offset += part.size) {
        const uint64_t size = container_number(global.data + 4 + 4 * i, 4, false);
        if (!container_slice(global, offset, size, name, &part, error)) return false;
        if (!parts[i].read((BitStream){.bytes = part}, books))
            return fail_damaged(parts[i].name, error);
    }
    return true;
}

/* Two bits for each block of a group. */
static uint8_t take_predictions(SliceReader *reader) {
    if (reader->prediction_run) {
        reader->prediction_run--;
    } else {
        const uint32_t symbol = huffman_take(&reader->stream, &reader->books->predictions);
        if (symbol == PREDICTION_RUN) {
            reader->prediction_run = stream_take_number(&reader->stream, 4) + SHORTEST_RUN - 1;
        } else {
            reader->prediction = symbol;
        }
    }
    return (uint8_t)reader->prediction;
}

/* `previous` is that of the block before, even across rows. A neighbor that does not exist gives a
   place outside the codebook. */
static uint32_t take_endpoint(SliceReader *reader, uint32_t x, uint32_t y, uint32_t previous) {
    if (x % 2 == 0 && y % 2 == 0) reader->predictions[x / 2] = take_predictions(reader);
    const uint16_t *above = reader->endpoints[(y + 1) % 2];
    switch ((Prediction)(reader->predictions[x / 2] >> (y % 2 * 4 + x % 2 * 2) & 3)) {
    case FROM_LEFT:
        return x ? previous : MOST_ENTRIES;
    case FROM_ABOVE:
        return y ? above[x] : MOST_ENTRIES;
    case FROM_ABOVE_LEFT:
        return x && y ? above[x - 1] : MOST_ENTRIES;
    case FROM_DELTA:
        break;
    }
    const uint32_t count = reader->books->endpoint_count;
    const uint32_t sum = previous + huffman_take(&reader->stream, &reader->books->endpoint_deltas);
    return sum < count ? sum : sum - count;
}

/* A symbol is a place in the codebook, then one in the history, and last a run of the history's
   first entry. New selectors go round the history's back half, and a used one moves halfway to the
   front. */
static uint32_t take_selector(SliceReader *reader) {
    const Codebooks *books = reader->books;
    const uint32_t count = books->selector_count, size = books->history_size;
    uint32_t symbol = count;
    if (reader->selector_run) {
        reader->selector_run--;
    } else if ((symbol = huffman_take(&reader->stream, &books->selector_symbols)) == count + size) {
        uint32_t run = huffman_take(&reader->stream, &books->selector_runs);
        if (run == LONG_SELECTOR_RUN) run = stream_take_number(&reader->stream, 7);
        reader->selector_run = run + SHORTEST_RUN - 1;
        symbol = count;
    }
    if (symbol < count) {
        reader->history[reader->history_next++] = (uint16_t)symbol;
        if (reader->history_next >= size) reader->history_next = size / 2;
        return symbol;
    }
    const uint32_t place = symbol - count;
    if (place >= size) return MOST_ENTRIES;
    const uint16_t selector = reader->history[place];
    reader->history[place] = reader->history[place / 2];
    reader->history[place / 2] = selector;
    return selector;
}

/* `slice` is 0 for color and 1 for alpha. */
static bool read_slice(const Container *container, const Codebooks *books, uint32_t level,
                       uint32_t slice, BlockHalf *blocks, tw_error *error) {
    const uint8_t *entry =
        container->global_data.data + GLOBAL_HEADER_SIZE + IMAGE_ENTRY_SIZE * level;
    if (entry[0] & FLAG_P_FRAME)
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "BasisLZ video is not supported");
    SliceReader reader = {books, .history_next = books->history_size / 2};
    if (!container_slice(container->levels[level],
                         container_number(entry + 4 + 8 * slice, 4, false),
                         container_number(entry + 8 + 8 * slice, 4, false), "a BasisLZ slice",
                         &reader.stream.bytes, error))
        return false;
    const uint32_t columns = (image_level_side(container->desc.width, level) + 3) / 4;
    const uint32_t rows = (image_level_side(container->desc.height, level) + 3) / 4;
    uint32_t endpoint = 0;
    for (uint32_t y = 0; y < rows; y++) {
        for (uint32_t x = 0; x < columns; x++) {
            endpoint = take_endpoint(&reader, x, y, endpoint);
            const uint32_t selector = take_selector(&reader);
            if (endpoint >= books->endpoint_count || selector >= books->selector_count)
                return fail_damaged("blocks", error);
            reader.endpoints[y % 2][x] = (uint16_t)endpoint;
            *blocks++ = books->endpoints[endpoint];
            *blocks++ = books->selectors[selector];
        }
        if (!stream_is_sound(&reader.stream)) return fail_damaged("blocks", error);
    }
    return true;
}

/* The second slice's red channel becomes the alpha. */
static bool merge_slices(const Container *container, const Codebooks *books, uint32_t level,
                         uint32_t *texels, tw_error *error) {
    tw_texture_desc slice = {.width = image_level_side(container->desc.width, level),
                             .height = image_level_side(container->desc.height, level),
                             .compression = {TW_CODEC_ETC2_RGB, 4, 4}};
    const size_t count = (size_t)slice.width * slice.height;
    BlockHalf *blocks = malloc(image_level_bytes(&slice, 0));
    uint32_t *alphas = malloc(count * sizeof *alphas);
    bool done = (blocks && alphas) || TW_OUT_OF_MEMORY(error);
    slice.levels[0] = blocks;
    for (uint32_t i = 0; done && i < 2; i++) {
        done = read_slice(container, books, level, i, blocks, error);
        if (done) image_unpack_level(&slice, 0, i ? alphas : texels);
    }
    for (size_t i = 0; done && i < count; i++) texels[i] = (texels[i] & 0xFFFFFF) | alphas[i] << 24;
    free(alphas);
    free(blocks);
    return done;
}

bool etc1s_transcode(const Container *container, uint8_t *levels, tw_error *error) {
    const tw_texture_desc *desc = &container->desc;
    Codebooks *books = malloc(sizeof *books);
    bool done = books ? read_codebooks(container, books, error) : TW_OUT_OF_MEMORY(error);
    for (uint32_t level = 0; done && level < desc->level_count; level++) {
        done = desc->compression.codec
                   ? read_slice(container, books, level, 0, (void *)levels, error)
                   : merge_slices(container, books, level, (void *)levels, error);
        levels += image_level_bytes(desc, level);
    }
    free(books);
    return done;
}
