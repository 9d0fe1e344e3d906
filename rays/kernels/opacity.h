/* How much light a triangle stops where a ray meets it: the work of an any-hit shader. */
#ifndef RAYS_KERNELS_OPACITY_H
#define RAYS_KERNELS_OPACITY_H

#include <math.h>

#include "raster/kernels/kernel.h"
#include "raster/texture.h"
#include "rays/bvh.h"

/* The last texture that was read, and the last compressed block. Both start as NULL. */
typedef struct TexelCache {
    Subresource image;
    const uint8_t *block;
    uint32_t texels[CODEC_MAX_BLOCK_TEXELS];
} TexelCache;

/* The two texels around a coordinate, and the share of the second. */
typedef struct TexelPair {
    uint32_t texels[2];
    float share;
} TexelPair;

WIDE TexelPair span_at(float coordinate, uint32_t size, tw_wrap wrap, tw_filter filter) {
    if (wrap == TW_WRAP_REPEAT) coordinate -= floorf(coordinate);
    if (wrap == TW_WRAP_MIRROR)
        coordinate = 1 - tw_abs(coordinate - 2 * floorf(coordinate / 2) - 1);
    const bool linear = filter == TW_FILTER_LINEAR;
    const float place = tw_saturate(coordinate) * (float)size - (linear ? 0.5F : 0),
                whole = floorf(place);
    TexelPair span = {.share = linear ? place - whole : 0};
    for (int32_t k = 0, last = (int32_t)size - 1; k < 2; k++) {
        int32_t texel = (int32_t)whole + k;
        if (wrap == TW_WRAP_REPEAT) texel = texel < 0 ? last : texel > last ? 0 : texel;
        span.texels[k] = (uint32_t)min_int(max_int(texel, 0), last);
    }
    return span;
}

static uint32_t compressed_texel(TexelCache *cache, uint32_t x, uint32_t y) {
    const Subresource *image = &cache->image;
    const tw_texture *texture = image->texture;
    const tw_compression compression = texture->compression;
    const uint32_t width = element_width(texture), height = element_height(texture);
    const uint8_t *source = subresource_at(image, 0, (int32_t)(x / width), (int32_t)(y / height));
    if (cache->block != source)
        codec_decode_block(compression, texture->format, source, cache->texels);
    cache->block = source;
    return cache->texels[y % height * width + x % width];
}

WIDE uint32_t texel_at(TexelCache *cache, uint32_t x, uint32_t y) {
    if (cache->image.texture->compression.codec) return compressed_texel(cache, x, y);
    return *(const uint32_t *)subresource_at(&cache->image, 0, (int32_t)x, (int32_t)y);
}

WIDE float alpha_at(const tw_binding *binding, float u, float v, TexelCache *cache) {
    const tw_texture *texture = binding->texture;
    const tw_sampler *sampler = &binding->sampler;
    const TexelPair x = span_at(u, texture->width, sampler->wrap_u, sampler->magnify),
                    y = span_at(v, texture->height, sampler->wrap_v, sampler->magnify);
    if (cache->image.texture != texture) cache->image = texture_subresource(texture, 0, 0);
    float alphas[4];
    UNROLLED for (int k = 0; k < 4; k++) alphas[k] =
        (float)(texel_at(cache, x.texels[k % 2], y.texels[k / 2]) >> 24);
    const float upper = alphas[0] + (alphas[1] - alphas[0]) * x.share,
                lower = alphas[2] + (alphas[3] - alphas[2]) * x.share;
    return (upper + (lower - upper) * y.share) / 255;
}

WIDE float mix_corners(const float values[3], float second, float third) {
    return values[0] + (values[1] - values[0]) * second + (values[2] - values[0]) * third;
}

/* From 0 to 1, at the point with these shares of the second and the third corner. */
static float ray_opacity(const tw_ray_mesh *mesh, uint32_t triangle, float second, float third,
                         TexelCache *cache) {
    const RayPart *part = ray_mesh_part(mesh, triangle);
    const tw_ray_material *material = &part->material;
    const float stopped = 1 - material->transmission;
    if (!material->alpha_mode) return stopped;
    const AlphaCorners *corners = (const AlphaCorners *)mesh->alphas.data + part->first_alpha +
                                  (triangle - part->first_triangle);
    float alpha = material->alpha_factor * mix_corners(corners->alpha, second, third);
    if (material->texture.texture)
        alpha *= alpha_at(&material->texture, mix_corners(corners->u, second, third),
                          mix_corners(corners->v, second, third), cache);
    if (material->alpha_mode == TW_RAY_ALPHA_BLEND) return tw_saturate(alpha) * stopped;
    return alpha >= material->alpha_cutoff ? stopped : 0;
}

#endif
