#include "advice/rules/texture_copies.h"

#include <stb_dxt.h>

#include "raster/texture.h"
#include "tilewright/transfer.h"

enum { BLOCK_SIDE = 4, BLOCK_TEXELS = BLOCK_SIDE * BLOCK_SIDE };
/* Smaller ones are mostly tables, whose values must stay exact. */
enum { LEAST_SIDE = 32 };

static bool is_picture(const tw_texture *texture) {
    return (texture->shape == TW_SHAPE_2D || texture->shape == TW_SHAPE_CUBE) &&
           texture->samples == 1 && min_uint(texture->width, texture->height) >= LEAST_SIDE &&
           !format_is_integer(texture->format);
}

bool texture_can_be_compressed(const tw_texture *texture) {
    return is_picture(texture) && !texture->compression.codec &&
           (format_is_8_bit(texture->format) || texture->format == TW_FORMAT_R8 ||
            texture->format == TW_FORMAT_RG8);
}

bool texture_can_have_mipmaps(const tw_texture *texture) {
    return is_picture(texture) &&
           (!texture->compression.codec ||
            (format_is_8_bit(texture->format) && element_width(texture) == BLOCK_SIDE &&
             element_height(texture) == BLOCK_SIDE));
}

static tw_texture_desc describe_like(const tw_texture *texture, uint32_t level_count) {
    return (tw_texture_desc){.width = texture->width,
                             .height = texture->height,
                             .format = texture->format,
                             .level_count = level_count,
                             .shape = texture->shape,
                             .layers = texture->layers};
}

static tw_texture *swizzled_like(Temporaries *made, tw_texture *copy, const tw_texture *original) {
    tw_texture_view_desc view = {.shape = original->shape};
    memcpy(view.swizzle, original->swizzle, sizeof view.swizzle);
    return copy ? temporary_view(made, copy, &view) : NULL;
}

/* One level and layer, of which each job compresses a row of blocks. */
typedef struct Encoding {
    Subresource from, to;
} Encoding;

static void encode_row(void *user, uint32_t row) {
    const Subresource *from = &((const Encoding *)user)->from, *to = &((const Encoding *)user)->to;
    const uint32_t bytes = from->texture->element_bytes;
    const tw_codec codec = to->texture->compression.codec;
    const bool is_bgra = format_is_bgra(from->texture->format);
    for (uint32_t column = 0; column < to->width; column++) {
        uint8_t texels[BLOCK_TEXELS * 4];
        for (uint32_t i = 0; i < BLOCK_TEXELS; i++) {
            const uint32_t x = min_uint(column * BLOCK_SIDE + i % BLOCK_SIDE, from->width - 1),
                           y = min_uint(row * BLOCK_SIDE + i / BLOCK_SIDE, from->height - 1);
            const uint8_t *texel = subresource_at(from, 0, (int32_t)x, (int32_t)y);
            if (bytes < 4) memcpy(texels + i * bytes, texel, bytes);
            if (bytes == 4) memcpy(texels + i * 4, texel, 4);
            if (!is_bgra) continue;
            texels[i * 4] = texel[2];
            texels[i * 4 + 2] = texel[0];
        }
        uint8_t *block = subresource_at(to, 0, (int32_t)column, (int32_t)row);
        if (codec == TW_CODEC_BC4) {
            stb_compress_bc4_block(block, texels);
        } else if (codec == TW_CODEC_BC5) {
            stb_compress_bc5_block(block, texels);
        } else {
            stb_compress_dxt_block(block, texels, codec == TW_CODEC_BC3, STB_DXT_NORMAL);
        }
    }
}

static tw_texture *encode(Temporaries *made, tw_context *context, const tw_texture *texture,
                          tw_codec codec) {
    tw_texture_desc desc = describe_like(texture, texture->level_count);
    desc.format = format_is_srgb(texture->format) ? TW_FORMAT_RGBA8_SRGB : TW_FORMAT_RGBA8;
    desc.compression = (tw_compression){codec, BLOCK_SIDE, BLOCK_SIDE};
    tw_texture *copy = temporary_texture(made, &desc);
    for (uint32_t level = 0; copy && level < desc.level_count; level++) {
        for (uint32_t layer = 0; layer < desc.layers; layer++) {
            Encoding encoding = {texture_subresource(texture, level, layer),
                                 texture_subresource(copy, level, layer)};
            tw_context_run(context, encoding.to.height, encode_row, &encoding);
        }
    }
    return copy;
}

static bool is_opaque(const tw_texture *texture) {
    uint8_t alpha = UINT8_MAX;
    for (uint32_t layer = 0; layer < texture->layers; layer++) {
        const Subresource image = texture_subresource(texture, 0, layer);
        for (int32_t y = 0; y < (int32_t)image.height; y++) {
            const uint8_t *row = subresource_at(&image, 0, 0, y);
            for (size_t x = 0; x < image.width; x++) alpha &= row[4 * x + 3];
        }
    }
    return alpha == UINT8_MAX;
}

tw_texture *texture_compressed_copy(Temporaries *made, tw_context *context,
                                    const tw_texture *texture) {
    const tw_codec codec = texture->format == TW_FORMAT_R8    ? TW_CODEC_BC4
                           : texture->format == TW_FORMAT_RG8 ? TW_CODEC_BC5
                           : is_opaque(texture)               ? TW_CODEC_BC1_RGB
                                                              : TW_CODEC_BC3;
    return swizzled_like(made, encode(made, context, texture, codec), texture);
}

/* Each level is a blit of the one before, as a Vulkan program would make it. */
static tw_texture *with_levels(Temporaries *made, tw_context *context, const tw_texture *texture) {
    const tw_texture_desc desc =
        describe_like(texture, full_level_count(texture->width, texture->height));
    tw_texture *copy = temporary_texture(made, &desc), unswizzled = *texture;
    memset(unswizzled.swizzle, 0, sizeof unswizzled.swizzle);
    for (uint32_t level = 0; copy && level < desc.level_count; level++) {
        const tw_blit_desc blit = {
            .from = {level ? copy : &unswizzled, .level = level ? level - 1 : 0},
            .to = {copy, .level = level},
            .filter = level ? TW_FILTER_LINEAR : TW_FILTER_NEAREST};
        if (!temporaries_check(made, tw_blit(context, &blit, made->error))) return NULL;
    }
    return copy;
}

tw_texture *texture_mipmapped_copy(Temporaries *made, tw_context *context,
                                   const tw_texture *texture) {
    if (!texture->compression.codec)
        return swizzled_like(made, with_levels(made, context, texture), texture);
    Temporaries decoded = {.error = made->error};
    const tw_texture *levels = with_levels(&decoded, context, texture);
    const tw_codec codec = texture->element_bytes == 8 ? TW_CODEC_BC1_RGB : TW_CODEC_BC3;
    tw_texture *copy =
        temporaries_check(made, levels) ? encode(made, context, levels, codec) : NULL;
    temporaries_free(&decoded);
    return swizzled_like(made, copy, texture);
}
