#include "images/picture.h"
#include "images/radiance.h"
#include "renderer/environment/environment.h"

static tw_dvec3 pixel_radiance(const Panorama *panorama, uint32_t x, uint32_t y,
                               tw_dvec3 direction) {
    (void)direction;
    const float *rgb = panorama->rgb + ((size_t)y * panorama->width + x) * 3;
    return (tw_dvec3){rgb[0], rgb[1], rgb[2]};
}

bool environment_read(const char *path, Environment *environment, tw_error *error) {
    tw_pixels picture;
    if (!radiance_read(path, &picture, error)) return false;
    const Panorama panorama = {picture.width, picture.height, pixel_radiance, picture.data};
    const bool done = environment_prefilter(&panorama, environment) || TW_OUT_OF_MEMORY(error);
    picture_free(&picture);
    if (!done) tw_error_prefix(error, "%s", path);
    return done;
}
