#include "raster/decoded_copy.h"

#include <stdlib.h>
#include <string.h>

#include "raster/codecs/codecs.h"

/* One lookup in blocks takes about as long as decoding this many texels. Waiting until the lookups
   have cost as much as the copy would means that no texture costs over twice its least. */
enum { TEXELS_PER_LOOKUP = 8 };

/* The copies of all textures together stay under this, and the others go on reading blocks. */
static const size_t MOST_COPIED_BYTES = (size_t)1 << 30;
static atomic_size_t copied_bytes;

typedef struct LevelDecoding {
    const tw_texture *from, *to;
    uint32_t level, block_rows;
} LevelDecoding;

static void decode_block_row(void *data, uint32_t index, uint32_t thread) {
    const LevelDecoding *job = data;
    const uint32_t layer = index / job->block_rows, row = index % job->block_rows;
    const Subresource blocks = texture_subresource(job->from, job->level, layer),
                      texels = texture_subresource(job->to, job->level, layer);
    const tw_compression compression = job->from->compression;
    const uint32_t width = compression.block_width, height = compression.block_height;
    const Box whole = box_at(0, 0, texels.width, texels.height);
    (void)thread;
    for (uint32_t column = 0; column < blocks.width; column++) {
        uint32_t words[CODEC_MAX_BLOCK_TEXELS];
        codec_decode_block(compression, job->from->format,
                           subresource_at(&blocks, 0, (int32_t)column, (int32_t)row), words);
        subresource_copy_in(
            &texels, 0,
            box_intersection(whole, box_at(column * width, row * height, width, height)), words,
            (size_t)width * job->to->element_bytes);
    }
}

/* NULL if there is no room for it. */
static tw_texture *decode(Pass *host, const tw_texture *texture) {
    tw_texture layout;
    const size_t bytes =
        texture_lay_out(&layout, &(tw_texture_desc){.width = texture->width,
                                                    .height = texture->height,
                                                    .format = texture->format,
                                                    .level_count = texture->level_count,
                                                    .shape = texture->shape,
                                                    .layers = texture->layers,
                                                    .samples = 1});
    const bool fits = atomic_fetch_add(&copied_bytes, bytes) + bytes <= MOST_COPIED_BYTES;
    tw_texture *copy = bytes && fits ? malloc(sizeof *copy) : NULL;
    layout.storage = copy ? allocate_aligned(bytes) : NULL;
    if (!layout.storage) {
        atomic_fetch_sub(&copied_bytes, bytes);
        free(copy);
        return NULL;
    }
    *copy = layout;
    copy->base = copy;
    copy->bytes = bytes;
    copy->owns_storage = true;
    memcpy(copy->swizzle, texture->swizzle, sizeof copy->swizzle);
    for (uint32_t level = 0; level < texture->level_count; level++) {
        const tw_extent extent = texture_extent(texture, level);
        LevelDecoding job = {texture, copy, level,
                             divide_up(extent.height, element_height(texture))};
        pass_run_jobs(host, (Jobs){decode_block_row, &job, job.block_rows * extent.layers});
    }
    return copy;
}

void decoded_copy_free(DecodedCopy *copy) {
    if (!copy->texture) return;
    atomic_fetch_sub(&copied_bytes, copy->texture->bytes);
    texture_free(copy->texture);
    copy->texture = NULL;
}

/* NULL while the blocks are to be read. */
static const tw_texture *find_copy(Pass *host, tw_texture *texture) {
    DecodedCopy *copy = &texture->decoded;
    /* Contexts on other threads may share the texture. None waits for another. */
    if (atomic_exchange(&copy->busy, true)) return NULL;
    const uint32_t version = texture_observe_version(texture->base);
    if (version != copy->version) {
        decoded_copy_free(copy);
        copy->version = version;
        copy->lookups = 0;
    }
    if (!copy->texture && copy->lookups * TEXELS_PER_LOOKUP >
                              (uint64_t)texture->width * texture->height * texture->layers) {
        copy->texture = decode(host, texture);
        copy->lookups = 0;
    }
    const tw_texture *found = copy->texture;
    copy->busy = false;
    return found;
}

Sampler sampler_prepare_for(Pass *host, const tw_binding *binding, const Listener *listener) {
    const bool has_blocks = binding->texture->compression.codec;
    return sampler_prepare(
        binding, has_blocks && !listener ? find_copy(host, (tw_texture *)binding->texture) : NULL);
}
