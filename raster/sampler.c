#include "raster/sampler.h"

#include "raster/codecs/codecs.h"

static Addressing addressing_for(const tw_texture *texture, const tw_sampler *state) {
    Addressing addressing = {
        {(uint8_t)state->wrap_u, (uint8_t)state->wrap_v, (uint8_t)state->wrap_w},
        (uint8_t)state->magnify,
        (uint8_t)state->minify,
        (uint8_t)(state->unnormalized ? TW_MIP_NONE : state->mip),
        state->unnormalized && texture->shape != TW_SHAPE_CUBE,
    };
    if (texture->shape != TW_SHAPE_3D) addressing.wrap[2] = TW_WRAP_CLAMP;
    if (texture->shape == TW_SHAPE_1D) addressing.wrap[1] = TW_WRAP_CLAMP;
    if (texture->shape == TW_SHAPE_CUBE) addressing.wrap[0] = addressing.wrap[1] = WRAP_SEAMLESS;
    if (format_is_integer(texture->format)) {
        addressing.magnify = addressing.minify = TW_FILTER_NEAREST;
        if (addressing.mip == TW_MIP_LINEAR) addressing.mip = TW_MIP_NEAREST;
    }
    /* Vulkan has no other way than a low greatest level to say that there are no mipmaps. */
    if (state->has_greatest_level &&
        state->greatest_level <= (addressing.mip == TW_MIP_NEAREST ? 0.5F : 0)) {
        addressing.mip = TW_MIP_NONE;
        if (state->greatest_level <= 0) addressing.minify = addressing.magnify;
    }
    return addressing;
}

/* Whether its bias or its range of levels can change a lookup. */
static bool moves_levels(const Sampler *sampler) {
    const tw_sampler *state = sampler->state;
    return state->bias != 0 || state->least_level > 0 ||
           (state->has_greatest_level &&
            state->greatest_level < (float)last_level_read(sampler->texture, sampler->addressing));
}

static Locator locator_for(const Sampler *sampler, bool bordered) {
    const tw_texture *texture = sampler->texture;
    const tw_sampler *state = sampler->state;
    const Addressing *addressing = &sampler->addressing;
    if (texture->samples > 1 || texture->shape == TW_SHAPE_BUFFER) return LOCATE_NOTHING;
    if (texture->shape != TW_SHAPE_2D || texture->layers > 1 || bordered) return LOCATE_GENERAL;
    if (!last_level_read(texture, *addressing) && addressing->magnify == addressing->minify)
        return LOCATE_ONE_LEVEL;
    if (state->unnormalized || moves_levels(sampler)) return LOCATE_GENERAL;
    if (addressing->magnify || addressing->minify || addressing->mip || sampler->by_texel ||
        addressing->wrap[0] != addressing->wrap[1] || addressing->wrap[0] == TW_WRAP_MIRROR)
        return LOCATE_PLAIN;
    return addressing->wrap[0] == TW_WRAP_REPEAT ? LOCATE_REPEATING : LOCATE_CLAMPED;
}

/* Offsets follow from the size alone where the levels are laid out as a whole 2D texture's are. */
static uint64_t footprint_key(const Sampler *sampler) {
    const tw_texture *texture = sampler->texture;
    const Addressing *addressing = &sampler->addressing;
    if (sampler->locator > LOCATE_PLAIN || sampler->swizzles || texture->base->layers > 1 ||
        texture->first_level)
        return 0;
    const uint32_t flags = (uint32_t)(sampler->by_texel | addressing->unnormalized << 1);
    const uint32_t facts[] = {texture->level_count,
                              addressing->wrap[0],
                              addressing->wrap[1],
                              addressing->magnify,
                              addressing->minify,
                              addressing->mip,
                              flags,
                              sampler->anisotropic ? sampler->state->anisotropy - 1 : 0};
    uint64_t key = texture->width << 16 | texture->height;
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++) key = key << 4 | facts[i];
    return key;
}

static bool reads_windows(const Sampler *sampler) {
    enum { LARGEST_WINDOW = 8 };
    const tw_texture *texture = sampler->texture;
    const uint8_t *wrap = sampler->addressing.wrap;
    return sampler->locator == LOCATE_ONE_LEVEL && sampler->in_integers &&
           format_is_8_bit(texture->format) && !sampler->by_texel && !sampler->anisotropic &&
           !sampler->moved_channels && !sampler->addressing.unnormalized && wrap[0] == wrap[1] &&
           wrap[0] != TW_WRAP_MIRROR && min_uint(texture->width, texture->height) >= LARGEST_WINDOW;
}

Sampler sampler_prepare(const tw_binding *binding, const tw_texture *decoded) {
    const tw_texture *texture = decoded ? decoded : binding->texture;
    const tw_codec codec = binding->texture->compression.codec;
    const tw_sampler *state = &binding->sampler;
    Sampler sampler = {texture, state, .addressing = addressing_for(texture, state),
                       .is_compressed = codec};
    bool bordered = false;
    for (int axis = 0; axis < 3; axis++)
        bordered |= sampler.addressing.wrap[axis] == TW_WRAP_BORDER;
    for (uint32_t k = 0; bordered && k < 4; k++)
        sampler.border[k] = k < codec_channels(codec) ? state->border[k] : (float)(k == 3);
    for (uint32_t k = 0; k < 4; k++) {
        const tw_swizzle from = texture->swizzle[k];
        if (from == TW_SWIZZLE_ZERO || from == TW_SWIZZLE_ONE) {
            sampler.constant_channels |= 1U << k;
        } else if (from != TW_SWIZZLE_SAME && from != TW_SWIZZLE_R + k) {
            sampler.moved_channels |= 1U << k;
        }
    }
    sampler.swizzles = sampler.moved_channels | sampler.constant_channels;
    sampler.by_texel = bordered || texture->compression.codec || texture->shape == TW_SHAPE_CUBE ||
                       texture->base->borderless;
    const bool narrow = texture->format == TW_FORMAT_R8 || texture->format == TW_FORMAT_RG8;
    sampler.in_integers = (format_is_8_bit(texture->format) || (narrow && !sampler.by_texel)) &&
                          !bordered && !state->compare;
    sampler.anisotropic = state->anisotropy >= 2 && texture->shape != TW_SHAPE_3D &&
                          !state->unnormalized && !format_is_integer(texture->format);
    sampler.locator = locator_for(&sampler, bordered);
    sampler.reads_windows = reads_windows(&sampler);
    sampler.footprint_key = footprint_key(&sampler);
    return sampler;
}
