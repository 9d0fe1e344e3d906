#include "images/container.h"

#include <inttypes.h>
#include <string.h>

#include "images/levels.h"
#include "raster/codecs/codecs.h"

static bool has_text(ImageBytes file, size_t offset, const char *text) {
    const size_t length = strlen(text);
    return file.size >= offset + length && memcmp(file.data + offset, text, length) == 0;
}

ImageKind container_kind(ImageBytes file) {
    if (has_text(file, 0, "\x89PNG\r\n\x1A\n")) return IMAGE_PNG;
    if (has_text(file, 0, "\xFF\xD8")) return IMAGE_JPEG;
    if (has_text(file, 0, "RIFF") && has_text(file, 8, "WEBP")) return IMAGE_WEBP;
    if (has_text(file, 0, "\x13\xAB\xA1\x5C")) return IMAGE_ASTC;
    if (has_text(file, 0, "\xABKTX 11\xBB\r\n\x1A\n")) return IMAGE_KTX1;
    return has_text(file, 0, "\xABKTX 20\xBB\r\n\x1A\n") ? IMAGE_KTX2 : IMAGE_OTHER;
}

bool container_slice(ImageBytes file, uint64_t offset, uint64_t size, const char *what,
                     ImageBytes *slice, tw_error *error) {
    if (offset > file.size || size > file.size - offset) {
        return TW_FAIL(error, TW_ERROR_INVALID, "truncated or damaged: %s is cut short", what);
    }
    *slice = (ImageBytes){file.data + offset, size};
    return true;
}

bool container_check_astc_block(tw_compression compression, tw_error *error) {
    return codec_block_bytes(compression) ||
           TW_FAIL(error, TW_ERROR_INVALID, "ASTC has no %dx%d blocks", compression.block_width,
                   compression.block_height);
}

bool container_set_size(tw_texture_desc *desc, uint32_t width, uint32_t height,
                        uint32_t level_count, tw_error *error) {
    if (!width || !height) {
        return TW_FAIL(error, TW_ERROR_INVALID, "the image is empty (%ux%u)", width, height);
    }
    if (width > TW_MAX_SIZE || height > TW_MAX_SIZE) {
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "the image is %ux%u; the limit is %d a side",
                       width, height, TW_MAX_SIZE);
    }
    if (!level_count || level_count > TW_MAX_LEVELS || (width | height) >> (level_count - 1) == 0) {
        return TW_FAIL(error, TW_ERROR_INVALID, "a %ux%u image cannot have %u mip levels", width,
                       height, level_count);
    }
    desc->width = width;
    desc->height = height;
    desc->level_count = level_count;
    return true;
}

bool container_check_level(const tw_texture_desc *desc, uint32_t level, uint64_t size,
                           tw_error *error) {
    const size_t expected = image_level_bytes(desc, level);
    return size == expected ||
           TW_FAIL(error, TW_ERROR_INVALID, "mip level %u has %" PRIu64 " bytes but needs %zu",
                   level, size, expected);
}

bool container_set_level(tw_texture_desc *desc, uint32_t level, ImageBytes file, uint64_t offset,
                         uint64_t size, tw_error *error) {
    if (!container_check_level(desc, level, size, error)) return false;
    ImageBytes data;
    if (!container_slice(file, offset, size, "the texture data", &data, error)) return false;
    desc->levels[level] = data.data;
    if (desc->compression.codec != TW_CODEC_ASTC) return true;
    /* No .astc or KTX 1 header tells HDR from LDR. */
    size_t block_bytes = codec_block_bytes(desc->compression);
    for (size_t at = 0; at < data.size; at += block_bytes) {
        if (codec_block_is_hdr(desc->compression, data.data + at)) {
            return container_refuse_hdr(error);
        }
    }
    return true;
}

bool container_refuse_hdr(tw_error *error) {
    return TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                   "HDR textures are not supported; convert it to an LDR format");
}

bool container_refuse_3d(tw_error *error) {
    return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "3D textures are not supported");
}
