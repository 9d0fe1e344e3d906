/* From the levels that a KTX 2 file stores to texels or blocks that the sampler reads. */
#include <isa-l/igzip_lib.h>

#include <stdlib.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "images/basis/etc1s.h"
#include "images/basis/uastc.h"
#include "images/levels.h"
#include "raster/codecs/astc.h"

/* Neither scheme writes more than the level needs, whatever its stream holds. */
static bool inflate_zstandard(ImageBytes stored, uint8_t *level, size_t size, tw_error *error) {
    const size_t count = ZSTD_decompress(level, size, stored.data, stored.size);
    if (ZSTD_getErrorCode(count) == ZSTD_error_memory_allocation) return TW_OUT_OF_MEMORY(error);
    return count == size ||
           TW_FAIL(error, TW_ERROR_INVALID, "its Zstandard data is truncated or damaged (%s)",
                   ZSTD_isError(count) ? ZSTD_getErrorName(count) : "a level is too short");
}

static bool inflate_zlib(ImageBytes stored, uint8_t *level, size_t size, tw_error *error) {
    struct inflate_state state;
    isal_inflate_init(&state);
    state.crc_flag = ISAL_ZLIB;
    state.next_in = (uint8_t *)stored.data;
    state.avail_in = (uint32_t)stored.size;
    state.next_out = level;
    state.avail_out = (uint32_t)size;
    return (isal_inflate(&state) == ISAL_DECOMP_OK && state.block_state == ISAL_BLOCK_FINISH &&
            !state.avail_out) ||
           TW_FAIL(error, TW_ERROR_INVALID, "its zlib data is truncated or damaged");
}

static bool expand_level(Container *container, uint32_t level, uint8_t *bytes, tw_error *error) {
    const ImageBytes stored = container->levels[level];
    const size_t size = image_level_bytes(&container->desc, level);
    if (container->scheme == SCHEME_NONE) {
        if (!container_check_level(&container->desc, level, stored.size, error)) return false;
        memcpy(bytes, stored.data, size);
    } else if (container->scheme == SCHEME_ZSTANDARD
                   ? !inflate_zstandard(stored, bytes, size, error)
                   : !inflate_zlib(stored, bytes, size, error)) {
        return false;
    }
    if (!container->uastc)
        return container_set_level(&container->desc, level, (ImageBytes){bytes, size}, 0, size,
                                   error);
    uastc_transcode(bytes, size / ASTC_BLOCK_BYTES);
    return true;
}

bool container_expand(Container *container, void **storage, tw_error *error) {
    if (container->scheme == SCHEME_NONE && !container->uastc) return true;
    tw_texture_desc *desc = &container->desc;
    uint8_t *bytes = *storage = malloc(image_total_bytes(desc));
    if (!bytes) return TW_OUT_OF_MEMORY(error);
    image_place_levels(desc, bytes);
    if (container->scheme == SCHEME_BASIS_LZ) return etc1s_transcode(container, bytes, error);
    for (uint32_t level = 0; level < desc->level_count; level++) {
        if (!expand_level(container, level, bytes, error)) return false;
        bytes += image_level_bytes(desc, level);
    }
    return true;
}
