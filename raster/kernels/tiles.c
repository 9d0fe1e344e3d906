/* A tile's way in and out of a canvas: load or clear, resolve, write. */
#include "raster/kernels/resolve.h"

enum { WHOLE_TILE = (1 << TILE_BLOCKS) - 1 };

typedef uint64_t Pairs __attribute__((vector_size(16)));

/* From four rows of a texture to Morton order. */
WIDE void gather_block(uint32_t *block, const uint32_t *rows, size_t stride) {
    for (size_t half = 0; half < 2; half++) {
        Pairs upper, lower;
        memcpy(&upper, rows + half * 2 * stride, sizeof upper);
        memcpy(&lower, rows + (half * 2 + 1) * stride, sizeof lower);
        const Pairs left = {upper[0], lower[0]}, right = {upper[1], lower[1]};
        memcpy(block + half * 8, &left, sizeof left);
        memcpy(block + half * 8 + 4, &right, sizeof right);
    }
}

/* Turns the left and the right quads of some blocks into those blocks' two rows, and back. */
WIDE void exchange_pairs(vf *first, vf *second) {
    const vmask left_pairs = mask_from_bits(0x3333);
    const vf was_first = *first;
    *first = vf_select(left_pairs, was_first, VF_SWAP_IN_FOUR(*second, 2));
    *second = vf_select(left_pairs, VF_SWAP_IN_FOUR(was_first, 2), *second);
}

/* Copies a box of one sample to its place in a tile's rows of words. Where the box ends within a
   block, the pixels past it repeat the last. */
static void stage_tile(const Subresource *image, uint32_t sample, Box box,
                       uint32_t staged[MAX_TEXEL_WORDS][TILE_PIXELS]) {
    const uint32_t bytes = image->texture->element_bytes, width = box_width(box);
    for (int32_t y = box.top; y <= (box.bottom | (BLOCK_SIZE - 1)); y++) {
        uint32_t *row = staged[0] + y % TILE_SIZE * TILE_SIZE + box.left % TILE_SIZE;
        const uint8_t *texels = subresource_at(image, sample, box.left, min_int(y, box.bottom));
        if (bytes == 1 && width == TILE_SIZE) {
            EACH_PART (first) vu_store(row + first, vu_load_bytes(texels + first));
        } else if (bytes == 2 && width == TILE_SIZE) {
            EACH_PART (first) vu_store(row + first, vu_load_halves(texels + 2 * first));
        } else {
            unpack_texels(texels, bytes, width, row, TILE_PIXELS);
        }
        for (uint32_t x = width; x % BLOCK_SIZE; x++) {
            for (uint32_t w = 0; w < divide_up(bytes, 4); w++)
                row[w * TILE_PIXELS + x] = row[w * TILE_PIXELS + x - 1];
        }
    }
}

/* The canvas holds depth and stencil as floats. This is what 1 is in a texture that holds them as
   integers, and 0 for any other texture. */
WIDE float integer_scale(const Attachment *attachment, const Subresource *image) {
    const tw_format format = image->texture->format;
    return format == attachment->format ? 0.0F : format == TW_FORMAT_R16 ? UINT16_MAX : 1.0F;
}

/* A tile's rows lie far apart, so the CPU does not foresee which lines come next. Work moves down a
   tall canvas, and across any other. */
static void prefetch_later_tile(const Target *target, const Subresource *image, uint32_t sample,
                                int32_t x, int32_t y) {
    const int32_t bytes = (int32_t)image->texture->element_bytes;
    if (x * bytes % CACHE_LINE) return;
    if (box_height(target->canvas.bounds) > box_width(target->canvas.bounds)) {
        y += 2 * TILE_SIZE;
    } else {
        x += max_int(TILE_SIZE, CACHE_LINE / bytes);
    }
    if (x >= (int32_t)image->width) return;
    const ptrdiff_t row_bytes = image->row_bytes;
    for (int32_t end = min_int(y + TILE_SIZE, (int32_t)image->height); y < end; y++)
        prefetch_line(subresource_at(image, sample, x, 0) + y * row_bytes);
}

/* What gather_block does, for a whole tile and a vector at a time. */
static void gather_tile(uint32_t *first_block, size_t block_words, const uint32_t *rows,
                        size_t stride) {
    for (uint32_t y = 0; y < TILE_SIZE; y += BLOCK_SIZE) {
        _Alignas(CACHE_LINE) float quads[4][TILE_SIZE];
        EACH_PART (x) {
            UNROLLED for (uint32_t half = 0; half < 2; half++) {
                vf left = vf_load(rows + (y + 2 * half) * stride + x),
                   right = vf_load(rows + (y + 2 * half + 1) * stride + x);
                exchange_pairs(&left, &right);
                vf_store(quads[2 * half] + x, left);
                vf_store(quads[2 * half + 1] + x, right);
            }
        }
        const float *const sources[] = {quads[0], quads[1], quads[2], quads[3]};
        UNROLLED for (uint32_t column = 0; column < 4; column++) {
            EACH_PART (first)
                vf_store(first_block + morton_index(column, y / BLOCK_SIZE) * block_words + first,
                         vf_load_fours(sources + first / 4, BLOCK_SIZE * column));
        }
    }
}

/* `planes` is the sample's first plane in the tile's first block. The box lies within the tile. */
static void load_sample(const Worker *worker, const Attachment *attachment, uint32_t sample,
                        Box box, uint32_t *planes) {
    const Subresource *image = &attachment->source;
    const int32_t x = box.left & -TILE_SIZE, y = box.top & -TILE_SIZE;
    const size_t plane_words = (size_t)worker->pass->pattern->count * BLOCK_PIXELS,
                 block_words = worker->target.canvas.block_words;
    _Alignas(CACHE_LINE) uint32_t staged[MAX_TEXEL_WORDS][TILE_PIXELS];
    const uint32_t *rows = staged[0], blocks = cells_in_box(box, x, y, 2);
    size_t stride = TILE_SIZE;
    if (image->texture->element_bytes == 4 &&
        (box_width(box) | box_height(box)) % BLOCK_SIZE == 0) {
        rows = (const uint32_t *)subresource_at(image, sample, x, y);
        stride = (size_t)image->row_bytes / 4;
    } else {
        stage_tile(image, sample, box, staged);
    }
    prefetch_later_tile(&worker->target, image, sample, x, y);
    for (size_t w = 0; w < format_words(attachment->format); w++, rows += TILE_PIXELS) {
        if (blocks == WHOLE_TILE) gather_tile(planes + w * plane_words, block_words, rows, stride);
        EACH_BIT (block, blocks == WHOLE_TILE ? 0 : blocks) {
            gather_block(planes + block * block_words + w * plane_words,
                         rows + ((size_t)MORTON_Y[block] * stride + (size_t)MORTON_X[block]) *
                                    BLOCK_SIZE,
                         stride);
        }
    }
    const float scale = integer_scale(attachment, image);
    EACH_BIT (block, scale > 0 ? blocks : 0) {
        uint32_t *pixels = planes + block * block_words;
        EACH_PART (first)
            vf_store(pixels + first, vf_from_int(vi_load(pixels + first)) * (1 / scale));
    }
}

/* Brings a block's loaded depths to the canvas's form, and returns the greatest. */
WIDE float bound_depths(uint32_t *planes, uint32_t samples, uint32_t sign_flip) {
    vf farthest = vf_splat(-__builtin_inff());
    for (uint32_t i = 0; i < samples * BLOCK_PIXELS; i += LANES) {
        /* A NaN would spoil the bound, so it is loaded as 0. */
        const vf depth = (vf)((vu)without_nan(vf_load(planes + i)) ^ sign_flip);
        vf_store(planes + i, depth);
        farthest = vf_max(depth, farthest);
    }
    return vf_max_within_fours(vf_max_of_fours(farthest))[0];
}

static void load_tile(const Worker *worker, uint32_t slot, uint32_t blocks, int32_t x, int32_t y) {
    const Pass *pass = worker->pass;
    const Attachment *attachment = &pass->attachments[slot];
    const Canvas canvas = worker->target.canvas;
    const uint32_t first_block = canvas_tile(&canvas, x, y) * TILE_BLOCKS,
                   samples = pass->pattern->count, stored = attachment->source.texture->samples;
    uint32_t *const planes =
        canvas_block(&canvas, first_block) + attachment->plane * samples * BLOCK_PIXELS;
    const Box box =
        box_intersection(canvas.bounds, box_at((uint32_t)x, (uint32_t)y, TILE_SIZE, TILE_SIZE));
    for (uint32_t s = 0; s < stored; s++)
        load_sample(worker, attachment, s, box, planes + s * BLOCK_PIXELS);
    /* These loops come apart, as a wide load stalls on narrow stores that have just been made. */
    EACH_BIT (block, slot == TW_SLOT_DEPTH ? blocks : 0)
        canvas.farthest[first_block + block] =
            bound_depths(planes + block * canvas.block_words, stored, attachment->sign_flip);
    EACH_BIT (block, samples > stored ? blocks : 0) {
        for (uint32_t w = 0; w < format_words(attachment->format); w++) {
            uint32_t *plane = planes + block * canvas.block_words + w * samples * BLOCK_PIXELS;
            for (uint32_t s = 1; s < samples; s++)
                memcpy(plane + s * BLOCK_PIXELS, plane, BLOCK_PIXELS * sizeof *plane);
        }
    }
}

void KERNEL(open_tile)(Worker *worker, int32_t x, int32_t y) {
    const Pass *pass = worker->pass;
    const Canvas *canvas = &worker->target.canvas;
    const uint32_t tile = canvas_tile(canvas, x, y), samples = pass->pattern->count;
    x &= -TILE_SIZE;
    y &= -TILE_SIZE;
    canvas->opened[tile] = true;
    memset(canvas->covered + tile * TILE_BLOCKS, 0, TILE_BLOCKS * sizeof(uint16_t));
    EACH_PART (first)
        vu_store(canvas->farthest + tile * TILE_BLOCKS + first, vu_splat(pass->clear_words[0]));
    const uint32_t blocks = cells_in_box(canvas->bounds, x, y, 2);
    EACH_BIT (plane, low_bits(pass->plane_count) & ~pass->loaded_planes) {
        vu clear = vu_splat(pass->clear_words[plane]);
        for (uint32_t s = 0; s < samples; s++) {
            uint32_t *words =
                canvas_block(canvas, tile * TILE_BLOCKS) + (plane * samples + s) * BLOCK_PIXELS;
            const size_t stride = canvas->block_words;
            EACH_BIT (block, blocks) {
                EACH_PART (first) vu_store(words + block * stride + first, clear);
            }
        }
    }
    EACH_BIT (slot, pass->loaded_slots) load_tile(worker, (uint32_t)slot, blocks, x, y);
}

/* From Morton order to four rows of a tile. */
WIDE void place_block(uint32_t *rows, const uint32_t *block, uint32_t sign_flip) {
    for (size_t half = 0; half < 2; half++) {
        Pairs left, right;
        memcpy(&left, block + half * 8, sizeof left);
        memcpy(&right, block + half * 8 + 4, sizeof right);
        uint64_t flip = sign_flip * 0x100000001U;
        Pairs upper = (Pairs){left[0], right[0]} ^ flip, lower = (Pairs){left[1], right[1]} ^ flip;
        memcpy(rows + half * 2 * TILE_SIZE, &upper, sizeof upper);
        memcpy(rows + (half * 2 + 1) * TILE_SIZE, &lower, sizeof lower);
    }
}

/* It copies one sample unless it `mixes` them. */
WIDE void resolve_blocks(Worker *worker, const Attachment *attachment, Box box, Format format,
                         bool mixes, uint32_t sample) {
    const Canvas canvas = worker->target.canvas;
    const uint32_t first_block = canvas_tile(&canvas, box.left, box.top) * TILE_BLOCKS,
                   samples = worker->pass->pattern->count, sign_flip = attachment->sign_flip;
    const uint32_t offset = (attachment->plane * samples + sample) * BLOCK_PIXELS;
    EACH_BIT (block, cells_in_box(box, box.left & -TILE_SIZE, box.top & -TILE_SIZE, 2)) {
        const uint32_t *planes = canvas_block(&canvas, first_block + (uint32_t)block) + offset;
        uint32_t resolved[MAX_TEXEL_WORDS * BLOCK_PIXELS];
        if (mixes) resolve_block(format, attachment->resolve, planes, samples, resolved);
        int32_t corner = (MORTON_Y[block] * TILE_SIZE + MORTON_X[block]) * BLOCK_SIZE;
        for (uint32_t w = 0; w < words_of(format); w++) {
            place_block(worker->resolved[w] + corner,
                        mixes ? resolved + w * BLOCK_PIXELS : planes + w * samples * BLOCK_PIXELS,
                        sign_flip);
        }
    }
}

/* What place_block does, for a whole tile and a vector at a time. */
static void place_tile(uint32_t *rows, const uint32_t *first_block, size_t block_words,
                       uint32_t sign_flip) {
    for (uint32_t y = 0; y < TILE_SIZE; y += BLOCK_SIZE) {
        EACH_PART (x) {
            const float *blocks[FOURS];
            UNROLLED for (uint32_t q = 0; q < FOURS; q++) blocks[q] =
                (const float *)first_block +
                morton_index(x / BLOCK_SIZE + q, y / BLOCK_SIZE) * block_words;
            UNROLLED for (uint32_t half = 0; half < 2; half++) {
                vf upper = vf_load_fours(blocks, 8 * half),
                   lower = vf_load_fours(blocks, 8 * half + 4);
                exchange_pairs(&upper, &lower);
                vu_store(rows + (y + 2 * half) * TILE_SIZE + x, (vu)upper ^ sign_flip);
                vu_store(rows + (y + 2 * half + 1) * TILE_SIZE + x, (vu)lower ^ sign_flip);
            }
        }
    }
}

static void resolve_opened(Worker *worker, const Attachment *attachment, uint32_t sample, Box box) {
    const tw_format format = attachment->format;
    const bool mixes = sample == RESOLVED && worker->pass->pattern->count > 1 &&
                       attachment->resolve != TW_RESOLVE_FIRST_SAMPLE;
    if (sample == RESOLVED) sample = 0;
    if (!mixes && box_width(box) * box_height(box) == TILE_PIXELS) {
        const Canvas *canvas = &worker->target.canvas;
        const uint32_t *first_block =
            canvas_block(canvas, canvas_tile(canvas, box.left, box.top) * TILE_BLOCKS);
        for (uint32_t w = 0; w < format_words(format); w++) {
            place_tile(worker->resolved[w],
                       first_block +
                           ((attachment->plane + w) * worker->pass->pattern->count + sample) *
                               BLOCK_PIXELS,
                       canvas->block_words, attachment->sign_flip);
        }
    } else if (!mixes && format_words(format) == 1) {
        resolve_blocks(worker, attachment, box, FORMATS[TW_FORMAT_R32F], false, sample);
    } else if (mixes && format_is_srgb(format)) {
        /* Red and blue are treated alike, so their order does not matter. */
        resolve_blocks(worker, attachment, box, FORMATS[TW_FORMAT_RGBA8_SRGB], true, 0);
    } else if (mixes && format_is_8_bit(format)) {
        resolve_blocks(worker, attachment, box, FORMATS[TW_FORMAT_RGBA8], true, 0);
    } else {
        resolve_blocks(worker, attachment, box,
                       keeping_non_finite(FORMATS[format], worker->pass->desc.keeps_non_finite),
                       mixes, sample);
    }
}

void KERNEL(resolve_tile)(Worker *worker, const Attachment *attachment, uint32_t sample, Box box) {
    const Pass *pass = worker->pass;
    const Canvas *canvas = &worker->target.canvas;
    const bool opened = canvas->opened[canvas_tile(canvas, box.left, box.top)],
               only_clear = !opened && !attachment->source.texture;
    /* What lies outside the box is filled too, so that a tile's CRC depends on its pixels alone. */
    if (only_clear || box_width(box) * box_height(box) < TILE_PIXELS) {
        for (uint32_t w = 0; w < format_words(attachment->format); w++) {
            vu clear = vu_splat(pass->clear_words[attachment->plane + w] ^ attachment->sign_flip);
            for (uint32_t i = 0; i < TILE_PIXELS; i += LANES)
                vu_store(worker->resolved[w] + i, clear);
        }
    }
    if (!only_clear && !opened) KERNEL(open_tile)(worker, box.left, box.top);
    if (!only_clear) resolve_opened(worker, attachment, sample, box);
    uint32_t *first_word = worker->resolved[0];
    /* Negating a depth of 0 has made -0 of it, and adding 0 undoes that. */
    for (uint32_t i = 0; !only_clear && attachment->sign_flip && i < TILE_PIXELS; i += LANES)
        vf_store(first_word + i, vf_load(first_word + i) + 0);
    const float scale = integer_scale(attachment, stored_image(attachment, sample));
    for (uint32_t i = 0; scale > 0 && i < TILE_PIXELS; i += LANES)
        vi_store(first_word + i, vi_round(vf_load(first_word + i) * scale));
}

void KERNEL(write_tile)(const Worker *worker, const Attachment *attachment, uint32_t sample,
                        Box box) {
    const Subresource *image = stored_image(attachment, sample);
    const uint32_t bytes = image->texture->element_bytes, width = box_width(box);
    const ptrdiff_t row_bytes = image->row_bytes;
    uint8_t *row = subresource_at(image, sample == RESOLVED ? 0 : sample, box.left, box.top);
    const uint32_t *from =
        worker->resolved[0] + box.top % TILE_SIZE * TILE_SIZE + box.left % TILE_SIZE;
    const bool on_edge = box.left == 0 || box.top == 0 || box.right + 1 == (int32_t)image->width ||
                         box.bottom + 1 == (int32_t)image->height;
    /* Whole cache lines, which nothing reads soon, go past the caches. */
    const bool streams = width == TILE_SIZE && (bytes == 4 || (bytes > 4 && !on_edge));
    if (on_edge && bytes == 4) subresource_write_border(image, box, from, TILE_SIZE * sizeof *from);
    if (bytes < 4)
        prefetch_later_tile(&worker->target, image, sample == RESOLVED ? 0 : sample, box.left,
                            box.top);
    for (int32_t y = box.top; y <= box.bottom; y++, row += row_bytes, from += TILE_SIZE) {
        if (streams && bytes == 4) {
            EACH_PART (first) vu_stream((uint32_t *)row + first, vu_load(from + first));
        } else if (streams) {
            uint32_t packed[MAX_TEXEL_WORDS * TILE_SIZE];
            pack_texels(packed, bytes, TILE_SIZE, from, TILE_PIXELS);
            for (uint32_t i = 0; i < bytes / 4 * TILE_SIZE; i += LANES)
                vu_stream((uint32_t *)row + i, vu_load(packed + i));
        } else if (bytes == 1 && width == TILE_SIZE) {
            EACH_PART (first) vu_store_bytes(row + first, vu_load(from + first));
        } else if (bytes == 2 && width == TILE_SIZE) {
            EACH_PART (first) vu_store_halves(row + 2 * first, vu_load(from + first));
        } else {
            pack_texels(row, bytes, width, from, TILE_PIXELS);
        }
    }
    if (on_edge && bytes != 4) subresource_refresh_border(image, box);
}

WIDE vu repeated_words(const uint32_t *words, uint32_t count) {
    vu lanes;
    for (uint32_t i = 0; i < LANES; i++) lanes[i] = words[i & (count - 1)];
    return lanes;
}

void KERNEL(write_clear)(const Pass *pass, const Attachment *attachment, Box box) {
    const Subresource *image = &attachment->destination;
    const uint32_t bytes = image->texture->element_bytes;
    const size_t row_bytes = (size_t)box_width(box) * bytes,
                 whole = row_bytes / sizeof(vu) * sizeof(vu);
    uint32_t words[MAX_TEXEL_WORDS] = {0};
    for (uint32_t w = 0; w < format_words(attachment->format); w++)
        words[w] = pass->clear_words[attachment->plane + w] ^ attachment->sign_flip;
    const float scale = integer_scale(attachment, image);
    if (scale > 0) words[0] = (uint32_t)vi_round(vf_splat(tw_float_from_bits(words[0]) * scale))[0];
    /* An image that the last cache can hold is written there, and a larger one goes past it. */
    const bool streams = image->sample_bytes > 12 << 20 && bytes >= 4 && box.left % TILE_SIZE == 0;
    /* A texel's size is a power of two, so a vector holds a whole number of them. */
    if (bytes < 4)
        words[0] =
            (words[0] & (uint32_t)low_bits(8 * bytes)) * (bytes == 1 ? 0x01010101U : 0x00010001U);
    const vu texels = bytes <= 4 ? vu_splat(words[0]) : repeated_words(words, bytes / 4);
    for (int32_t y = box.top; y <= box.bottom; y++) {
        uint8_t *row = subresource_at(image, 0, box.left, y);
        for (size_t i = 0; streams && i < whole; i += sizeof(vu))
            vu_stream((uint32_t *)(row + i), texels);
        for (size_t i = 0; !streams && i < whole; i += sizeof(vu)) vu_store(row + i, texels);
        if (whole < row_bytes) memcpy(row + whole, &texels, row_bytes - whole);
    }
    subresource_refresh_border(image, box);
}

void KERNEL(finish_writes)(void) {
    stream_fence();
}

uint32_t KERNEL(count_pixels)(const uint16_t *tile_masks) {
    uint64_t masks[TILE_BLOCKS / 4];
    memcpy(masks, tile_masks, sizeof masks);
    return count_bits(masks[0]) + count_bits(masks[1]) + count_bits(masks[2]) +
           count_bits(masks[3]);
}
