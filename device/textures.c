/* The API's side of textures and views: their rules. raster/ lays them out. */
#include <stdio.h>
#include <stdlib.h>

#include "base/float_mode.h"
#include "device/validate.h"
#include "raster/codecs/codecs.h"
#include "raster/sample_pattern.h"
#include "raster/texture.h"

tw_format_info tw_format_describe(tw_format format) {
    if (!UP_TO(format, TW_FORMAT_COUNT - 1)) return (tw_format_info){0};
    return (tw_format_info){format_bytes(format), format_channels(format),
                            format_is_integer(format)};
}

static bool validate_mipmap_source(tw_format format, tw_compression compression, tw_shape shape,
                                   uint32_t given_levels, tw_error *error) {
    REQUIRE(given_levels <= 1 && format_is_8_bit(format) && !compression.codec &&
                shape <= TW_SHAPE_CUBE,
            "mipmaps are generated from one uncompressed 8-bit level, RGBA or BGRA, and not in 3D");
    return true;
}

static bool validate_format(tw_format format, tw_compression compression, tw_error *error) {
    if (!validate_texel_format(format, error)) return false;
    if (!compression.codec) return true;
    REQUIRE(codec_block_bytes(compression),
            "the codec has no such block size: all but ASTC need 4x4");
    REQUIRE(codec_decodes_to(compression.codec, format),
            "a compressed texture needs a format that its codec decodes to");
    return true;
}

static bool validate_shape(const tw_texture_desc *desc, tw_error *error) {
    REQUIRE(UP_TO(desc->shape, TW_SHAPE_BUFFER), "there is no such shape");
    if (desc->shape == TW_SHAPE_BUFFER) {
        REQUIRE(desc->width - 1 < TW_MAX_BUFFER_TEXELS && desc->height == 1 && desc->layers == 1 &&
                    desc->level_count <= 1 && !desc->levels[0] && !desc->compression.codec,
                "a buffer is one row of 1 to %d uncompressed texels, with no levels to copy",
                TW_MAX_BUFFER_TEXELS);
    } else {
        REQUIRE(desc->width - 1 < TW_MAX_SIZE && desc->height - 1 < TW_MAX_SIZE,
                "a texture is 1 to %d texels a side, not %ux%u", TW_MAX_SIZE, desc->width,
                desc->height);
    }
    REQUIRE(desc->layers <= TW_MAX_LAYERS, "a texture has at most %d layers", TW_MAX_LAYERS);
    REQUIRE(desc->shape != TW_SHAPE_1D || desc->height == 1, "a 1D texture is one texel high");
    REQUIRE(desc->shape != TW_SHAPE_CUBE ||
                (desc->width == desc->height && desc->layers % CUBE_FACES == 0),
            "a cube has six square faces");
    REQUIRE(sample_pattern(desc->samples), "a texture has 1, 4, 8 or 16 samples, not %u",
            desc->samples);
    REQUIRE(desc->samples == 1 ||
                (desc->shape == TW_SHAPE_2D && desc->level_count <= 1 && !desc->levels[0] &&
                 !desc->generate_mipmaps && !desc->compression.codec),
            "a texture with several samples is 2D and uncompressed, with one level and no data");
    return true;
}

/* Also fills in the defaults, and finds the size. */
static bool validate_texture(tw_texture_desc *desc, size_t *bytes, tw_error *error) {
    if (!desc->format) desc->format = TW_FORMAT_RGBA8_SRGB;
    if (!desc->height && (desc->shape == TW_SHAPE_1D || desc->shape == TW_SHAPE_BUFFER))
        desc->height = 1;
    if (!desc->layers) desc->layers = desc->shape == TW_SHAPE_CUBE ? CUBE_FACES : 1;
    if (!desc->samples) desc->samples = 1;
    if (!validate_shape(desc, error) || !validate_format(desc->format, desc->compression, error))
        return false;
    const uint32_t full_chain = full_level_count(
        desc->width, desc->height | (desc->shape == TW_SHAPE_3D ? desc->layers : 1));
    REQUIRE(desc->level_count <= full_chain, "a %ux%u texture%s has at most %u levels", desc->width,
            desc->height, desc->shape == TW_SHAPE_3D ? " of this depth" : "", full_chain);
    for (uint32_t level = 1; level < desc->level_count; level++) {
        REQUIRE(!desc->levels[level] == !desc->levels[0], "level %u has no data, though others do",
                desc->levels[0] ? level : 0);
    }
    if (desc->generate_mipmaps && !validate_mipmap_source(desc->format, desc->compression,
                                                          desc->shape, desc->level_count, error))
        return false;
    REQUIRE(!desc->compression.codec || desc->level_count,
            "a compressed texture needs its blocks, or at least a level count");
    tw_texture layout;
    *bytes = texture_lay_out(&layout, desc);
    return *bytes || TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                             "a texture holds at most 8 GiB, and at most 2^31 texels");
}

size_t tw_texture_bytes(const tw_texture_desc *desc, tw_error *error) {
    tw_texture_desc complete = desc ? *desc : (tw_texture_desc){0};
    size_t bytes;
    return validate_texture(&complete, &bytes, error) ? bytes : 0;
}

tw_placement tw_texture_placement(const tw_texture_desc *desc, uint32_t level, uint32_t layer) {
    tw_texture_desc complete = desc ? *desc : (tw_texture_desc){0};
    size_t bytes;
    if (!validate_texture(&complete, &bytes, NULL)) return (tw_placement){0};
    tw_texture layout;
    texture_lay_out(&layout, &complete);
    return layer < tw_texture_extent(&layout, level).layers
               ? texture_placement(&layout, level, layer)
               : (tw_placement){0};
}

static bool validate_memory(const tw_texture_desc *desc, tw_error *error) {
    const uint32_t alignment = desc->shape == TW_SHAPE_BUFFER
                                   ? min_uint(format_bytes(desc->format), 4)
                                   : TW_TEXTURE_ALIGNMENT;
    REQUIRE(desc->memory || desc->shape != TW_SHAPE_BUFFER, "a buffer needs the caller's memory");
    REQUIRE((uintptr_t)desc->memory % alignment == 0, "its memory must be aligned to %u bytes",
            alignment);
    return true;
}

tw_texture *tw_texture_create(const tw_texture_desc *desc, tw_error *error) {
    tw_texture_desc complete = desc ? *desc : (tw_texture_desc){0};
    size_t bytes;
    if (!validate_texture(&complete, &bytes, error) || !validate_memory(&complete, error))
        return NULL;
    fenv_t callers = float_mode_reset();
    tw_texture *texture = texture_build(&complete);
    fesetenv(&callers);
    if (!texture) (void)TW_OUT_OF_MEMORY(error);
    return texture;
}

/* Also fills in the defaults. */
static bool validate_view(const tw_texture *texture, tw_texture_view_desc *desc, tw_error *error) {
    REQUIRE(texture, "the texture is missing");
    const tw_extent extent = tw_texture_extent(texture, desc->first_level);
    REQUIRE(desc->first_layer < extent.layers, "the texture has no layer %u in level %u",
            desc->first_layer, desc->first_level);
    const uint32_t levels = texture->level_count - desc->first_level,
                   layers = extent.layers - desc->first_layer;
    if (!desc->format) desc->format = texture->format;
    if (!desc->level_count) desc->level_count = levels;
    if (!desc->layer_count) desc->layer_count = layers;
    REQUIRE(desc->level_count <= levels && desc->layer_count <= layers,
            "a view must lie inside its texture");
    if (!validate_format(desc->format, texture->compression, error)) return false;
    REQUIRE(texture->compression.codec || format_bytes(desc->format) == texture->element_bytes,
            "a view's texels have the size of its texture's");
    REQUIRE(desc->shape == texture->shape ||
                (desc->shape == TW_SHAPE_CUBE && texture->shape == TW_SHAPE_2D) ||
                (desc->shape == TW_SHAPE_2D && texture->shape != TW_SHAPE_BUFFER &&
                 (texture->shape != TW_SHAPE_3D || desc->level_count == 1)),
            "a view has its texture's shape, or is a cube of 2D layers, or is 2D and then has one "
            "level of a 3D texture");
    REQUIRE(desc->shape != TW_SHAPE_CUBE || (extent.width == extent.height && extent.samples == 1 &&
                                             desc->layer_count % CUBE_FACES == 0),
            "a cube has six square faces");
    REQUIRE(desc->shape != TW_SHAPE_3D || desc->layer_count == extent.layers,
            "a 3D view has all of its texture's depth");
    for (int k = 0; k < 4; k++)
        REQUIRE(UP_TO(desc->swizzle[k], TW_SWIZZLE_A), "there is no such swizzle");
    return true;
}

tw_texture *tw_texture_view(tw_texture *texture, const tw_texture_view_desc *desc,
                            tw_error *error) {
    tw_texture_view_desc complete = desc ? *desc : (tw_texture_view_desc){0};
    if (!validate_view(texture, &complete, error)) return NULL;
    tw_texture *view = malloc(sizeof *view);
    if (view) *view = texture_view(texture, &complete);
    if (!view) (void)TW_OUT_OF_MEMORY(error);
    return view;
}

void tw_texture_destroy(tw_texture *texture) {
    if (texture) texture_free(texture);
}

void tw_texture_set_label(tw_texture *texture, const char *label) {
    if (texture) snprintf(texture->base->label, sizeof texture->label, "%s", label ? label : "");
}

const char *tw_texture_label(const tw_texture *texture) {
    return texture ? texture->base->label : "";
}

uint32_t tw_texture_level_count(const tw_texture *texture) {
    return texture ? texture->level_count : 0;
}

tw_format tw_texture_format(const tw_texture *texture) {
    return texture ? texture->format : TW_FORMAT_NONE;
}

tw_extent tw_texture_extent(const tw_texture *texture, uint32_t level) {
    return level < tw_texture_level_count(texture) ? texture_extent(texture, level)
                                                   : (tw_extent){0};
}

tw_pixels tw_texture_layer_pixels(const tw_texture *texture, uint32_t level, uint32_t layer) {
    if (layer >= tw_texture_extent(texture, level).layers || texture->compression.codec)
        return (tw_pixels){0};
    const Subresource image = texture_subresource(texture, level, layer);
    return (tw_pixels){image.first, (size_t)image.row_bytes, image.width, image.height,
                       texture->format};
}

tw_pixels tw_texture_pixels(const tw_texture *texture, uint32_t level) {
    return tw_texture_layer_pixels(texture, level, 0);
}

void tw_texture_written(tw_texture *texture) {
    if (texture) texture_written(texture);
}

bool tw_texture_write(tw_texture *texture, uint32_t x, uint32_t y, const tw_pixels *source,
                      tw_error *error) {
    REQUIRE(texture && source && source->data, "writing needs a texture and pixels");
    REQUIRE(!texture->compression.codec && texture->level_count == 1 &&
                texture->layers * texture->samples == 1 && texture->shape != TW_SHAPE_BUFFER,
            "only an uncompressed texture with one level can be written, and one layer and sample");
    const Subresource image = texture_subresource(texture, 0, 0);
    REQUIRE((uintptr_t)source->data - (uintptr_t)image.first >=
                (size_t)image.row_bytes * image.height,
            "a texture cannot be written from its own pixels");
    REQUIRE(source->width && source->height && (uint64_t)x + source->width <= texture->width &&
                (uint64_t)y + source->height <= texture->height,
            "the pixels written must lie inside the texture");
    const size_t packed = (size_t)source->width * texture->element_bytes,
                 row_bytes = source->row_bytes ? source->row_bytes : packed;
    REQUIRE(row_bytes >= packed, "the rows written lie at least %zu bytes apart", packed);
    subresource_copy_in(&image, 0, box_at(x, y, source->width, source->height), source->data,
                        row_bytes);
    return true;
}

bool tw_texture_generate_mipmaps(tw_texture *texture, tw_error *error) {
    REQUIRE(texture, "the texture is missing");
    if (!validate_mipmap_source(texture->format, texture->compression, texture->shape, 1, error))
        return false;
    fenv_t callers = float_mode_reset();
    texture_generate_mipmaps(texture);
    fesetenv(&callers);
    return true;
}
