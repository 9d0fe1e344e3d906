/* Loading a texel, or a pair of neighbors, for each lane. Words past a texel's own are not set. */
#ifndef RASTER_KERNELS_TEXEL_READS_H
#define RASTER_KERNELS_TEXEL_READS_H

#include "raster/kernels/texturing.h"

/* `bytes` is 1, 2 or 4, and each lane reads so many at `scale` times its offset. */
WIDE vu gather_narrow(const uint8_t *storage, const int32_t *offsets, ptrdiff_t scale,
                      size_t bytes) {
    vu words;
    _Pragma("GCC unroll 16") for (int lane = 0; lane < LANES; lane++) {
        uint32_t word = 0;
        memcpy(&word, storage + offsets[lane] * scale, bytes);
        words[lane] = word;
    }
    return words;
}

WIDE void gather_two_words(const uint8_t *storage, const int32_t *word_offsets, vu *first,
                           vu *second) {
    vu low, high;
    vu_load_pairs((const uint32_t *)storage, word_offsets, &low, &high);
    *first = (low & 0xFFFF) | high << 16;
    *second = low >> 16 | (high & 0xFFFF0000U);
}

WIDE void gather_four_words(const uint8_t *storage, const int32_t *offsets, size_t scale,
                            vu *words) {
    vf fields[4];
    vf_gather_strided(storage, (const uint32_t *)offsets, scale, fields);
    UNROLLED for (int w = 0; w < 4; w++) words[w] = (vu)fields[w];
}

/* Each lane's texel at its offset, and the one to the right of that. */
WIDE void gather_pair(const uint8_t *storage, const int32_t *offsets, uint32_t bytes,
                      vu pair[2][MAX_TEXEL_WORDS]) {
    if (bytes == 4) {
        gather_two_words(storage, offsets, &pair[0][0], &pair[1][0]);
    } else if (bytes == 8) {
        gather_four_words(storage, offsets, 8, pair[0]);
        pair[1][0] = pair[0][2];
        pair[1][1] = pair[0][3];
    } else if (bytes == 16) {
        gather_four_words(storage, offsets, 16, pair[0]);
        gather_four_words(storage + 16, offsets, 16, pair[1]);
    } else {
        pair[0][0] = bytes == 1 ? gather_narrow(storage, offsets, 1, 2)
                                : gather_narrow(storage, offsets, 2, 4);
        pair[1][0] = pair[0][0] >> 8 * bytes;
    }
}

/* Texels that exist. A slice is the layer times the number of samples, plus the sample. */
typedef struct Texels {
    vi x, y, slice, level;
} Texels;

/* Half a texel of slack makes the multiplication an exact division. */
WIDE vi divide_texels(vi texels, int32_t side) {
    return vi_truncate((vf_from_int(texels) + 0.5F) * (1 / (float)side));
}

WIDE vi slice_starts(const tw_texture *texture, vi slice, vi level) {
    const vi start = vi_lookup(texture->level_start, level);
    return texture->layers * texture->samples == 1
               ? start
               : start + slice * vi_lookup(texture->sample_stride, level);
}

/* In an uncompressed texture's storage. */
WIDE vi texel_offsets(const tw_texture *texture, Texels at) {
    return slice_starts(texture, at.slice, at.level) +
           at.y * ROW_STRIDE(level_sizes(texture->width, at.level)) + at.x;
}

WIDE void read_compressed(BlockCache *cache, const tw_texture *texture, Texels at,
                          uint32_t texel_words, vu words[MAX_TEXEL_WORDS]) {
    const tw_compression compression = texture->compression;
    const int32_t block_width = compression.block_width, block_height = compression.block_height;
    const vi column = divide_texels(at.x, block_width), row = divide_texels(at.y, block_height),
             columns = divide_texels(level_sizes(texture->width, at.level) - 1, block_width) + 1;
    uint32_t blocks[LANES], entries[LANES], texels[LANES], read[2][LANES];
    vi_store(blocks, slice_starts(texture, at.slice, at.level) + row * columns + column);
    /* Neighboring blocks, levels, layers and textures fall in different entries. */
    vu_store(entries, ((vu)(column + row * 21 + at.level * 389 + at.slice * 701) +
                       ((uint32_t)((uintptr_t)texture >> 4) * 0x9E3779B1U >> 16)) %
                          BLOCK_CACHE_ENTRIES);
    vi_store(texels, (at.y - row * block_height) * block_width + at.x - column * block_width);
    const uint8_t *storage = texture->storage;
    const size_t block_bytes = texture->element_bytes;
    /* Two textures may decode one block in different ways. */
    const uint64_t format_tag = (uint64_t)texture->format << 58 | (uint64_t)compression.codec << 53;
    for (size_t i = 0; i < LANES; i++) {
        const uint8_t *source = storage + blocks[i] * block_bytes;
        uint32_t *decoded = cache->words[entries[i]];
        if (__builtin_expect(cache->tags[entries[i]] != ((uintptr_t)source ^ format_tag), 0)) {
            cache->tags[entries[i]] = (uintptr_t)source ^ format_tag;
            codec_decode_block(compression, texture->format, source, decoded);
        }
        read[0][i] = decoded[texels[i] * texel_words];
        if (texel_words == 2) read[1][i] = decoded[texels[i] * 2 + 1];
    }
    words[0] = vu_load(read[0]);
    if (texel_words == 2) words[1] = vu_load(read[1]);
}

WIDE void gather_texels(const uint8_t *storage, uint32_t bytes, vi offset,
                        vu words[MAX_TEXEL_WORDS]) {
    int32_t offsets[LANES];
    vi_store(offsets, bytes == 8 ? offset * 2 : offset);
    if (bytes == 16) {
        gather_four_words(storage, offsets, 16, words);
    } else if (bytes == 8) {
        gather_two_words(storage, offsets, &words[0], &words[1]);
    } else {
        words[0] = bytes == 4   ? gather_narrow(storage, offsets, 4, 4)
                   : bytes == 2 ? gather_narrow(storage, offsets, 2, 2)
                                : gather_narrow(storage, offsets, 1, 1);
    }
}

/* `bytes` are those of the texture's format. */
WIDE void read_texels(Worker *worker, const tw_texture *texture, uint32_t bytes, Texels at,
                      vu words[MAX_TEXEL_WORDS]) {
    if (texture->compression.codec) {
        read_compressed(&worker->block_cache, texture, at, bytes == 8 ? 2 : 1, words);
        return;
    }
    gather_texels(texture->storage, bytes, texel_offsets(texture, at), words);
}

WIDE vmask lies_within(vi value, vi size) {
    return vu_sign_clear((vu)value) & vi_less(value, size);
}

#endif
