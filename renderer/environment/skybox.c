/* A panorama as a texture to be seen directly, which the prefiltered map is too coarse for. */
#include <math.h>
#include <stdlib.h>

#include "images/picture.h"
#include "renderer/environment/environment.h"

enum { STUDIO_WIDTH = 512, FRACTION_BITS = 9, EXPONENT_BIAS = 15 };

static const double BRIGHTEST = 65408, LEAST_SCALE = 0x1p-16;

/* As TW_FORMAT_RGB9_E5, which keeps all eight bits of a Radiance pixel. */
static uint32_t encode(tw_dvec3 radiance) {
    const double channels[3] = {fmin(radiance.x, BRIGHTEST), fmin(radiance.y, BRIGHTEST),
                                fmin(radiance.z, BRIGHTEST)};
    int exponent;
    (void)frexp(fmax(fmax(channels[0], channels[1]), fmax(channels[2], LEAST_SCALE)), &exponent);
    const double scale = ldexp(1, FRACTION_BITS - exponent);
    uint32_t texel = (uint32_t)(exponent + EXPONENT_BIAS) << 3 * FRACTION_BITS;
    for (int k = 0; k < 3; k++)
        texel |= (uint32_t)fmin(channels[k] * scale + 0.5, (1 << FRACTION_BITS) - 1)
                 << FRACTION_BITS * k;
    return texel;
}

static tw_dvec3 decode(uint32_t texel) {
    const uint32_t mask = (1 << FRACTION_BITS) - 1;
    return tw_dvec3_scale(
        (tw_dvec3){texel & mask, texel >> FRACTION_BITS & mask, texel >> 2 * FRACTION_BITS & mask},
        ldexp(1, (int)(texel >> 3 * FRACTION_BITS) - EXPONENT_BIAS - FRACTION_BITS));
}

static bool fill_first_level(const Panorama *panorama, uint32_t *texels) {
    tw_dvec3 *horizon = panorama_horizon(panorama->width);
    for (uint32_t y = 0; horizon && y < panorama->height; y++) {
        const double degrees = 180 * (y + 0.5) / panorama->height, ring = tw_sin_degrees(degrees),
                     up = tw_cos_degrees(degrees);
        for (uint32_t x = 0; x < panorama->width; x++)
            *texels++ = encode(panorama->radiance(
                panorama, x, y, (tw_dvec3){horizon[x].x * ring, up, horizon[x].z * ring}));
    }
    const bool done = horizon != NULL;
    free(horizon);
    return done;
}

static void halve(const uint32_t *from, size_t width, size_t height, uint32_t *to) {
    for (size_t y = 0; y + 1 < height; y += 2) {
        for (size_t x = 0; x + 1 < width; x += 2) {
            tw_dvec3 sum = {0, 0, 0};
            for (size_t k = 0; k < 4; k++)
                sum = tw_dvec3_add(sum, decode(from[(y + k / 2) * width + x + k % 2]));
            *to++ = encode(tw_dvec3_scale(sum, 0.25));
        }
    }
}

static tw_texture *create_texture(const Panorama *panorama, tw_error *error) {
    size_t width = panorama->width, height = panorama->height;
    uint32_t *texels = calloc(width * height * 4 / 3 + 1, sizeof *texels), *level = texels;
    tw_texture *texture = NULL;
    if (texels && fill_first_level(panorama, texels)) {
        tw_texture_desc desc = {panorama->width, panorama->height, TW_FORMAT_RGB9_E5,
                                .levels = {texels}, .level_count = 1};
        for (; width > 1 && height > 1; width /= 2, height /= 2) {
            halve(level, width, height, level + width * height);
            desc.levels[desc.level_count++] = level += width * height;
        }
        texture = tw_texture_create(&desc, error);
        tw_texture_set_label(texture, "skybox");
    } else {
        (void)TW_OUT_OF_MEMORY(error);
    }
    free(texels);
    return texture;
}

tw_texture *environment_create_skybox(const char *path, tw_error *error) {
    tw_pixels picture = {0};
    Panorama panorama = environment_studio_panorama(STUDIO_WIDTH, STUDIO_WIDTH / 2);
    if (path && !panorama_read(path, &picture, &panorama, error)) return NULL;
    tw_texture *texture = create_texture(&panorama, error);
    picture_free(&picture);
    return texture;
}
