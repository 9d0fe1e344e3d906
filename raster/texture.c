#include "raster/texture.h"

#include <stdlib.h>
#include <string.h>

#include "raster/allocate.h"
#include "raster/codecs/codecs.h"
#include "raster/decoded_copy.h"
#include "tilewright/lanes.h"

static bool has_margins(const tw_texture *texture) {
    return !texture->compression.codec && texture->shape != TW_SHAPE_BUFFER;
}

static uint32_t row_elements(const tw_texture *texture, uint32_t level) {
    const uint32_t columns = divide_up(level_size(texture->width, level), element_width(texture));
    return has_margins(texture) ? ROW_STRIDE(columns) : columns;
}

tw_placement texture_placement(const tw_texture *texture, uint32_t level, uint32_t layer) {
    const size_t bytes = texture->element_bytes,
                 layer_bytes = (size_t)texture->sample_stride[level] * texture->samples * bytes;
    return (tw_placement){(size_t)texture->level_start[level] * bytes + layer * layer_bytes,
                          row_elements(texture, level) * bytes, layer_bytes};
}

Subresource texture_subresource(const tw_texture *texture, uint32_t level, uint32_t layer) {
    const tw_placement placement = texture_placement(texture, level, layer);
    return (Subresource){
        .texture = texture,
        .level = texture->first_level + level,
        .layer = texture->first_layer + layer,
        .width = divide_up(level_size(texture->width, level), element_width(texture)),
        .height = divide_up(level_size(texture->height, level), element_height(texture)),
        .first = texture->storage + placement.offset,
        .row_bytes = (ptrdiff_t)placement.row_bytes,
        .sample_bytes = (ptrdiff_t)texture->sample_stride[level] * texture->element_bytes,
    };
}

bool texture_includes(const tw_texture *texture, const Subresource *image) {
    return image->texture && image->texture->base == texture->base &&
           image->level - texture->first_level < texture->level_count &&
           image->layer - texture->first_layer < texture->layers;
}

size_t texture_lay_out(tw_texture *texture, const tw_texture_desc *desc) {
    *texture = (tw_texture){
        .width = desc->width,
        .height = desc->height,
        .level_count = desc->generate_mipmaps ? full_level_count(desc->width, desc->height)
                                              : max_uint(desc->level_count, 1),
        .layers = desc->layers,
        .samples = desc->samples,
        .shape = desc->shape,
        .format = desc->format,
        .compression = desc->compression,
        .element_bytes = desc->compression.codec ? codec_block_bytes(desc->compression)
                                                 : format_bytes(desc->format),
        .base = texture,
        .borderless = desc->borderless,
    };
    const uint32_t margin = has_margins(texture), border = margin && !desc->borderless;
    uint64_t end = border * 16; /* the first row's left border needs room before it */
    for (uint32_t level = 0; level < texture->level_count; level++) {
        const tw_extent extent = texture_extent(texture, level);
        const uint64_t row = row_elements(texture, level), start = end + border * row,
                       stride =
                           row * (divide_up(extent.height, element_height(texture)) + 2 * margin);
        end += stride * extent.layers * extent.samples;
        /* The kernels count in words, or in texels where those are smaller. */
        if (end * divide_up(texture->element_bytes, 4) > INT32_MAX) return 0;
        texture->level_start[level] = (int32_t)start;
        texture->sample_stride[level] = (int32_t)stride;
    }
    return end * texture->element_bytes <= PTRDIFF_MAX ? (size_t)end * texture->element_bytes : 0;
}

static void fill_level(const tw_texture *texture, uint32_t level, const uint8_t *rows) {
    for (uint32_t layer = 0; layer < texture_extent(texture, level).layers; layer++) {
        const Subresource image = texture_subresource(texture, level, layer);
        const size_t row_bytes = (size_t)image.width * texture->element_bytes;
        subresource_copy_in(&image, 0, box_at(0, 0, image.width, image.height),
                            rows + layer * row_bytes * image.height, row_bytes);
    }
}

tw_texture *texture_build(const tw_texture_desc *desc) {
    tw_texture *texture = malloc(sizeof *texture);
    if (!texture) return NULL;
    const size_t bytes = texture_lay_out(texture, desc);
    const uint32_t given_levels = desc->levels[0] ? desc->level_count : 0;
    texture->identity = new_identity(texture);
    texture->bytes = bytes;
    texture->owns_storage = !desc->memory;
    texture->storage = desc->memory ? desc->memory : allocate_aligned(bytes);
    if (!texture->storage) {
        free(texture);
        return NULL;
    }
    if (!given_levels && !desc->memory) memset(texture->storage, 0, bytes);
    for (uint32_t level = 0; level < given_levels; level++)
        fill_level(texture, level, desc->levels[level]);
    if (desc->generate_mipmaps) texture_generate_mipmaps(texture);
    return texture;
}

tw_texture texture_view(const tw_texture *parent, const tw_texture_view_desc *desc) {
    tw_texture view = {
        .width = level_size(parent->width, desc->first_level),
        .height = level_size(parent->height, desc->first_level),
        .level_count = desc->level_count,
        .layers = desc->layer_count,
        .samples = parent->samples,
        .shape = desc->shape,
        .format = desc->format,
        .compression = parent->compression,
        .element_bytes = parent->element_bytes,
        .storage = parent->storage,
        .base = parent->base,
        .first_level = parent->first_level + desc->first_level,
        .first_layer = parent->first_layer + desc->first_layer,
    };
    for (uint32_t k = 0; k < 4; k++) {
        tw_swizzle from = desc->swizzle[k] ? desc->swizzle[k] : TW_SWIZZLE_R + k;
        if (from >= TW_SWIZZLE_R && parent->swizzle[from - TW_SWIZZLE_R])
            from = parent->swizzle[from - TW_SWIZZLE_R];
        view.swizzle[k] = from == TW_SWIZZLE_R + k ? TW_SWIZZLE_SAME : from;
    }
    for (uint32_t level = 0; level < view.level_count; level++) {
        const int32_t stride = view.sample_stride[level] =
            parent->sample_stride[desc->first_level + level];
        view.level_start[level] = parent->level_start[desc->first_level + level] +
                                  stride * (int32_t)(desc->first_layer * parent->samples);
    }
    return view;
}

void texture_free(tw_texture *texture) {
    decoded_copy_free(&texture->decoded);
    if (texture->owns_storage) free_aligned(texture->storage);
    free(texture->signatures);
    free(texture);
}

void subresource_copy_in(const Subresource *image, uint32_t sample, Box box, const void *rows,
                         size_t row_bytes) {
    for (int32_t y = box.top; y <= box.bottom; y++) {
        memcpy(subresource_at(image, sample, box.left, y),
               (const uint8_t *)rows + (size_t)(y - box.top) * row_bytes,
               (size_t)box_width(box) * image->texture->element_bytes);
    }
    subresource_refresh_border(image, box);
    texture_note_write(image->texture);
}

/* Writes the border's copies of one changed row as row `to`. `texels` starts at the change's left.
 */
TW_INLINE void wrap_row(const Subresource *image, Box changed, const uint8_t *texels, size_t bytes,
                        int32_t to) {
    const int32_t width = (int32_t)image->width;
    if (to < changed.top || to > changed.bottom)
        memcpy(subresource_at(image, 0, changed.left, to), texels, box_width(changed) * bytes);
    if (changed.left == 0) memcpy(subresource_at(image, 0, width, to), texels, bytes);
    if (changed.right == width - 1)
        memcpy(subresource_at(image, 0, -1, to), texels + (box_width(changed) - 1) * bytes, bytes);
}

TW_INLINE void wrap_rows(const uint8_t *texels, size_t bytes, const Subresource *image, Box changed,
                         ptrdiff_t row_bytes) {
    const int32_t height = (int32_t)image->height;
    if (changed.left == 0 || changed.right + 1 == (int32_t)image->width) {
        for (int32_t y = changed.top; y <= changed.bottom; y++)
            wrap_row(image, changed, texels + (y - changed.top) * row_bytes, bytes, y);
    }
    if (changed.top == 0) wrap_row(image, changed, texels, bytes, height);
    if (changed.bottom == height - 1)
        wrap_row(image, changed, texels + (changed.bottom - changed.top) * row_bytes, bytes, -1);
}

void subresource_write_border(const Subresource *image, Box changed, const void *texels,
                              ptrdiff_t row_bytes) {
    /* Several samples are never filtered, so nothing reads their borders. */
    const tw_texture *texture = image->texture;
    if (!has_margins(texture) || texture->base->borderless || texture->samples > 1) return;
    if (texture->element_bytes == 4) {
        wrap_rows(texels, 4, image, changed, row_bytes);
    } else {
        wrap_rows(texels, texture->element_bytes, image, changed, row_bytes);
    }
}

void subresource_refresh_border(const Subresource *image, Box changed) {
    subresource_write_border(image, changed, subresource_at(image, 0, changed.left, changed.top),
                             image->row_bytes);
}

void texture_written(const tw_texture *texture) {
    texture_note_write(texture);
    for (uint32_t level = 0; level < texture->level_count; level++) {
        for (uint32_t layer = 0; layer < texture_extent(texture, level).layers; layer++) {
            const Subresource image = texture_subresource(texture, level, layer);
            subresource_refresh_border(&image, box_at(0, 0, image.width, image.height));
        }
    }
}

/* Calls a function with the size of a texel as a constant, so that its loop is vectorized. */
#define WITH_CONSTANT_SIZE(function, texels, bytes, ...) \
    ((bytes) == 1   ? function(texels, 1, __VA_ARGS__) \
     : (bytes) == 2 ? function(texels, 2, __VA_ARGS__) \
     : (bytes) == 4 ? function(texels, 4, __VA_ARGS__) \
     : (bytes) == 8 ? function(texels, 8, __VA_ARGS__) \
                    : function(texels, 16, __VA_ARGS__))

TW_INLINE void unpack(const uint8_t *restrict texels, size_t bytes, size_t count,
                      uint32_t *restrict planes, size_t plane_words) {
    TW_EACH_OF (i, count) {
        uint16_t half;
        if (bytes == 2) memcpy(&half, texels + i * 2, 2);
        if (bytes < 4) planes[i] = bytes == 2 ? half : texels[i];
        for (size_t w = 0; w < bytes / 4; w++)
            memcpy(planes + w * plane_words + i, texels + i * bytes + w * 4, 4);
    }
}

TW_INLINE void pack(uint8_t *restrict texels, size_t bytes, size_t count,
                    const uint32_t *restrict planes, size_t plane_words) {
    TW_EACH_OF (i, count) {
        const uint16_t half = (uint16_t)planes[i];
        if (bytes == 1) texels[i] = (uint8_t)half;
        if (bytes == 2) memcpy(texels + i * 2, &half, 2);
        for (size_t w = 0; w < bytes / 4; w++)
            memcpy(texels + i * bytes + w * 4, planes + w * plane_words + i, 4);
    }
}

void unpack_texels(const void *texels, uint32_t texel_bytes, size_t count, uint32_t *planes,
                   size_t plane_words) {
    WITH_CONSTANT_SIZE(unpack, texels, texel_bytes, count, planes, plane_words);
}

void pack_texels(void *texels, uint32_t texel_bytes, size_t count, const uint32_t *planes,
                 size_t plane_words) {
    WITH_CONSTANT_SIZE(pack, texels, texel_bytes, count, planes, plane_words);
}
