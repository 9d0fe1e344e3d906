/* Light from all around, prefiltered into the form that the shaders read. */
#ifndef RENDERER_ENVIRONMENT_ENVIRONMENT_H
#define RENDERER_ENVIRONMENT_ENVIRONMENT_H

#include "shaders/shaders.h"
#include "tilewright/math.h"

enum {
    ENVIRONMENT_TEXELS = (4 * ENVIRONMENT_SIZE * ENVIRONMENT_SIZE -
                          (ENVIRONMENT_SIZE * ENVIRONMENT_SIZE >> 2 * (ENVIRONMENT_LEVELS - 1))) /
                         3
};

typedef struct Environment {
    tw_vec3 irradiance[HARMONICS];
    uint32_t texels[ENVIRONMENT_TEXELS]; /* the levels, one after another */
} Environment;

/* Radiance by longitude and latitude. The middle column faces -Z and the top row +Y. */
typedef struct Panorama {
    uint32_t width, height;
    tw_dvec3 (*radiance)(const struct Panorama *panorama, uint32_t x, uint32_t y,
                         tw_dvec3 direction);
    const float *rgb;
} Panorama;

/* The direction of each column's middle on the horizon, for free; NULL when memory runs out. */
tw_dvec3 *panorama_horizon(uint32_t columns);

Panorama environment_studio_panorama(uint32_t width, uint32_t height);

/* From a Radiance file. Its `rgb` are the picture's pixels, which the caller frees. */
TW_MUST_CHECK bool panorama_read(const char *path, tw_pixels *picture, Panorama *panorama,
                                 tw_error *error);

/* The panorama of a Radiance file, or of the studio if the path is NULL, with mip levels. */
tw_texture *environment_create_skybox(const char *path, tw_error *error);

/* False when memory runs out. */
TW_MUST_CHECK bool environment_prefilter(const Panorama *panorama, Environment *environment);

/* Prefiltered when the program is built. */
extern const Environment environment_studio;

/* From a Radiance file. The message begins with the path. */
TW_MUST_CHECK bool environment_read(const char *path, Environment *environment, tw_error *error);

#endif
