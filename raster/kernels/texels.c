/* Single texels, with no filter: fetches and stores by shaders, and the rows of transfers. */
#include "raster/decoded_copy.h"
#include "raster/kernels/resolve.h"
#include "raster/kernels/texel_reads.h"

WIDE vi load_or_zero(const int32_t *values, uint32_t i) {
    return values ? vi_load(values + i) : vi_splat(0);
}

/* Returns the lanes that name a texel of the texture. The others are given its first. */
WIDE vmask find_texels(const tw_texture *texture, const tw_texel_address *address, uint32_t i,
                       Texels *at) {
    const vi zero = vi_splat(0), x = load_or_zero(address->x, i), y = load_or_zero(address->y, i),
             layer = load_or_zero(address->layer, i), sample = load_or_zero(address->sample, i);
    vi level = load_or_zero(address->level, i);
    vmask exists = lies_within(level, vi_splat((int32_t)texture->level_count));
    level = vi_select(exists, level, zero);
    exists &= lies_within(x, level_sizes(texture->width, level)) &
              lies_within(y, level_sizes(texture->height, level)) &
              lies_within(layer, level_sizes(texture->layers,
                                             texture->shape == TW_SHAPE_3D ? level : zero)) &
              lies_within(sample, vi_splat((int32_t)texture->samples));
    *at = (Texels){vi_select(exists, x, zero), vi_select(exists, y, zero),
                   vi_select(exists, layer, zero) * (int32_t)texture->samples +
                       vi_select(exists, sample, zero),
                   level};
    return exists;
}

/* Gives the texels as footprints with all their weight in one place. */
static void announce_fetch(const TextureUnit *unit, const tw_texture *texture,
                           const tw_texel_address *address, const tw_lookup *lookup) {
    Footprints *found = &unit->worker->footprints;
    for (uint32_t i = 0; i < unit->lanes; i += LANES) {
        Texels at;
        find_texels(texture, address, i, &at);
        vi_store(found->x[0] + i, at.x);
        vi_store(found->y[0] + i, at.y);
        vi_store(found->slice[0] + i, at.slice);
        vi_store(found->level[0] + i, at.level);
        vu_store(found->weights[0][0] + i, vu_splat(WEIGHT_ONE));
        vu_store(found->weights[0][1] + i, vu_splat(0));
        vi_store(found->far_weight + i, vi_splat(0));
    }
    announce_texels(unit, lookup, 1);
}

WIDE void fetch_lanes(const TextureUnit *unit, const tw_texture *texture, Format format,
                      const tw_texel_address *address, const tw_lookup *lookup) {
    for (uint32_t i = 0; i < unit->lanes; i += LANES) {
        Texels at;
        vu words[MAX_TEXEL_WORDS] = {0};
        vf color[4];
        const vmask exists = find_texels(texture, address, i, &at);
        read_texels(unit->worker, texture, format.bytes, at, words);
        decode(format, words, color);
        UNROLLED for (uint32_t c = 0; c < 4; c++) {
            if (lookup->channels >> c & 1)
                vf_store(lookup->out[c] + i, vf_select(exists, color[c], vf_splat(0)));
        }
    }
}

void KERNEL(fetch)(const tw_texture_unit *textures, const tw_texel_address *address,
                   const tw_lookup *lookup) {
    const TextureUnit *unit = unit_of(textures);
    const Sampler *sampler = sampler_at(unit, lookup->binding);
    if (!sampler) {
        clear_lookup(lookup);
        return;
    }
    const tw_texture *texture = sampler->texture;
    if (unit->announces && texture->shape != TW_SHAPE_BUFFER)
        announce_fetch(unit, texture, address, lookup);
    if (texture->compression.codec) decoded_copy_count_lookups(texture, unit->lanes);
    tw_lanes stored[4];
    const tw_lookup unswizzled = {lookup->binding,
                                  channels_before_swizzle(texture, lookup->channels),
                                  sampler->swizzles ? stored : lookup->out};
    if (format_as_rgba(texture->format) == TW_FORMAT_RGBA8) {
        fetch_lanes(unit, texture, with_order_of(TW_FORMAT_RGBA8, texture->format), address,
                    &unswizzled);
    } else {
        fetch_lanes(unit, texture, FORMATS[texture->format], address, &unswizzled);
    }
    EACH_BIT (c, sampler->swizzles ? lookup->channels & TW_RGBA : 0)
        swizzle_channel(texture, c, stored, lookup->out[c], unit->lanes);
}

WIDE void encode_lanes(Format format, tw_lanes *color, uint32_t count,
                       uint32_t planes[MAX_TEXEL_WORDS][TW_BATCH_LANES]) {
    for (uint32_t i = 0; i < count; i += LANES) {
        vf channels[4];
        vu words[MAX_TEXEL_WORDS];
        UNROLLED for (int k = 0; k < 4; k++) channels[k] =
            k < format.channels ? vf_load(color[k] + i) : vf_splat(0);
        encode(format, channels, words);
        for (uint32_t w = 0; w < words_of(format); w++) vu_store(planes[w] + i, words[w]);
    }
}

void KERNEL(encode_texels)(tw_format format, tw_lanes *color, uint32_t count, void *texels) {
    _Alignas(CACHE_LINE) uint32_t planes[MAX_TEXEL_WORDS][TW_BATCH_LANES];
    if (format_as_rgba(format) == TW_FORMAT_RGBA8) {
        encode_lanes(with_order_of(TW_FORMAT_RGBA8, format), color, count, planes);
    } else {
        encode_lanes(keeping_non_finite(FORMATS[format], true), color, count, planes);
    }
    pack_texels(texels, format_bytes(format), count, planes[0], TW_BATCH_LANES);
}

void KERNEL(encode_color)(tw_format format, bool keeps_non_finite, const float *color,
                          uint32_t *words) {
    vf channels[4];
    vu encoded[MAX_TEXEL_WORDS];
    for (int k = 0; k < 4; k++) channels[k] = (vf)vu_splat(tw_bits_of(color[k]));
    encode(keeping_non_finite(FORMATS[format], keeps_non_finite), channels, encoded);
    for (uint32_t w = 0; w < format_words(format); w++) words[w] = encoded[w][0];
}

static void renew_border(const tw_texture *texture, int32_t x, int32_t y, int32_t layer,
                         int32_t level) {
    const Subresource image = texture_subresource(texture, (uint32_t)level, (uint32_t)layer);
    subresource_refresh_border(&image, box_from_ends(x, y, x, y));
}

void KERNEL(store_texels)(const tw_texture_unit *textures, const tw_texel_address *address,
                          uint32_t binding, tw_lanes *color) {
    const TextureUnit *unit = unit_of(textures);
    const Sampler *sampler = sampler_at(unit, binding);
    if (!sampler || !unit->may_store || sampler->is_compressed) return;
    const tw_texture *texture = sampler->texture;
    const size_t bytes = texture->element_bytes;
    _Alignas(CACHE_LINE) uint8_t encoded[TW_BATCH_LANES * MAX_TEXEL_WORDS * 4];
    KERNEL(encode_texels)(texture->format, color, unit->count, encoded);
    texture_note_write(texture);
    for (uint32_t i = 0; i < unit->count; i += LANES) {
        Texels at;
        uint32_t live = 0;
        for (uint32_t q = 0; q < FOURS && i + 4 * q < unit->count; q++)
            live |= unit_live_lanes(unit, i / 4 + q) << 4 * q;
        live &= mask_bits(find_texels(texture, address, i, &at));
        int32_t offsets[LANES];
        vi_store(offsets, texel_offsets(texture, at));
        EACH_BIT (lane, live) {
            uint8_t *texel = texture->storage + (size_t)offsets[lane] * bytes;
            const uint8_t *value = encoded + (i + lane) * bytes;
            /* The usual size, as a constant, is one move in place of a call. */
            if (bytes == 4) {
                memcpy(texel, value, 4);
            } else {
                memcpy(texel, value, bytes);
            }
        }
        if (sampler->locator == LOCATE_NOTHING) continue;
        const vmask inner = lies_within(at.x - 1, level_sizes(texture->width, at.level) - 2) &
                            lies_within(at.y - 1, level_sizes(texture->height, at.level) - 2);
        EACH_BIT (lane, live & ~mask_bits(inner))
            renew_border(texture, at.x[lane], at.y[lane], at.slice[lane], at.level[lane]);
    }
}

void KERNEL(resolve_texels)(const Subresource *image, tw_resolve mode, uint32_t position,
                            uint32_t count, void *texels) {
    const tw_texture *texture = image->texture;
    const uint32_t bytes = texture->element_bytes, samples = texture->samples;
    uint32_t planes[MAX_TEXEL_WORDS * MAX_SAMPLES * BLOCK_PIXELS] = {0},
                                                    resolved[MAX_TEXEL_WORDS * BLOCK_PIXELS];
    for (uint32_t first = 0; first < count; first += BLOCK_PIXELS) {
        const uint32_t part = min_uint(count - first, BLOCK_PIXELS);
        for (uint32_t s = 0; s < samples; s++) {
            unpack_texels(subresource_at(image, s, (int32_t)(position_x(position) + first),
                                         (int32_t)position_y(position)),
                          bytes, part, planes + s * BLOCK_PIXELS, samples * BLOCK_PIXELS);
        }
        resolve_block(keeping_non_finite(FORMATS[texture->format], true), mode, planes, samples,
                      resolved);
        pack_texels((uint8_t *)texels + first * bytes, bytes, part, resolved, BLOCK_PIXELS);
    }
}
