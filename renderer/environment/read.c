#include "images/picture.h"
#include "images/radiance.h"
#include "renderer/environment/environment.h"

static tw_dvec3 pixel_radiance(const Panorama *panorama, uint32_t x, uint32_t y,
                               tw_dvec3 direction) {
    (void)direction;
    const float *rgb = panorama->rgb + ((size_t)y * panorama->width + x) * 3;
    return (tw_dvec3){rgb[0], rgb[1], rgb[2]};
}

bool panorama_read(const char *path, tw_pixels *picture, Panorama *panorama, tw_error *error) {
    if (!radiance_read(path, picture, error)) return false;
    *panorama = (Panorama){picture->width, picture->height, pixel_radiance, picture->data};
    return true;
}

bool environment_read(const char *path, Environment *environment, tw_error *error) {
    tw_pixels picture;
    Panorama panorama;
    if (!panorama_read(path, &picture, &panorama, error)) return false;
    const bool done = environment_prefilter(&panorama, environment) || TW_OUT_OF_MEMORY(error);
    picture_free(&picture);
    if (!done) tw_error_prefix(error, "%s", path);
    return done;
}
