/* A photographer's studio: gray walls and five soft boxes. */
#include <math.h>

#include "renderer/environment/environment.h"

typedef struct Softbox {
    tw_dvec3 direction;
    double half_width, half_height; /* at a distance of 1 */
    tw_dvec3 radiance;
} Softbox;

static const Softbox softboxes[] = {
    {{-0.55, 0.7, 0.8}, 0.36, 0.28, {8.4, 8.0, 7.5}}, /* key */
    {{1, 0.25, 0.25}, 0.22, 0.42, {1.3, 1.4, 1.6}},   /* fill */
    {{0.25, 0.55, -1}, 0.5, 0.1, {6.0, 6.0, 6.3}},    /* rim */
    {{-1, 0.15, -0.45}, 0.09, 0.45, {5.5, 5.5, 5.5}}, /* strip */
    {{0.1, 1, 0.05}, 0.3, 0.3, {1.2, 1.2, 1.2}},      /* overhead */
};

static double ease(double from, double to, double value) {
    double share = fmax(0, fmin((value - from) / (to - from), 1));
    return share * share * (3 - 2 * share);
}

static tw_dvec3 studio_radiance(const Panorama *panorama, uint32_t x, uint32_t y,
                                tw_dvec3 direction) {
    (void)panorama, (void)x, (void)y;
    double gray = 0.17 + 0.12 * ease(-0.4, -1, direction.y) + 0.2 * ease(-0.06, 0.1, direction.y) -
                  0.1 * ease(0.2, 0.9, direction.y);
    tw_dvec3 radiance = {gray, gray, gray};
    for (const Softbox *box = softboxes; box < softboxes + sizeof softboxes / sizeof *softboxes;
         box++) {
        tw_dvec3 axis = tw_dvec3_normalize(box->direction),
                 right = tw_dvec3_normalize((tw_dvec3){axis.z, 0, -axis.x});
        double distance = tw_dvec3_dot(direction, axis);
        if (distance <= 0.1) continue;
        double across = fabs(tw_dvec3_dot(direction, right)) / distance;
        double up = fabs(tw_dvec3_dot(direction, tw_dvec3_cross(axis, right))) / distance;
        double share =
            ease(0.03, -0.03, across - box->half_width) * ease(0.03, -0.03, up - box->half_height);
        radiance = tw_dvec3_add(radiance, tw_dvec3_scale(box->radiance, share));
    }
    return radiance;
}

Panorama environment_studio_panorama(uint32_t width, uint32_t height) {
    return (Panorama){width, height, .radiance = studio_radiance};
}
