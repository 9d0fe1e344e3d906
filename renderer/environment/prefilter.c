/* The panorama is gathered into an octahedral map, and each level is that map under the GGX lobe of
   its roughness. Every texel is summed, so a small bright sun leaves no noise. */
#include <math.h>
#include <stdlib.h>

#include "renderer/environment/environment.h"

enum { PATCH = 8, COARSEST_SOURCE = 32 };

/* Light that arrives through one texel. Directions and power are sums over its solid angle. */
typedef struct Beam {
    tw_dvec3 direction, power;
    double solid_angle;
} Beam;

static void merge(Beam *into, Beam beam) {
    into->direction = tw_dvec3_add(into->direction, beam.direction);
    into->power = tw_dvec3_add(into->power, beam.power);
    into->solid_angle += beam.solid_angle;
}

static double unfold(double value, double below) {
    return value < 0 ? value - below : value + below;
}

static uint32_t texel_along(double coordinate) {
    uint32_t texel = (uint32_t)((coordinate + 1) * (ENVIRONMENT_SIZE / 2.0));
    return texel < ENVIRONMENT_SIZE ? texel : ENVIRONMENT_SIZE - 1;
}

static size_t texel_toward(tw_dvec3 direction) {
    tw_dvec3 point =
        tw_dvec3_scale(direction, 1 / (fabs(direction.x) + fabs(direction.y) + fabs(direction.z)));
    double below = point.y < 0 ? -point.y : 0;
    return (size_t)texel_along(unfold(point.z, below)) * ENVIRONMENT_SIZE +
           texel_along(unfold(point.x, below));
}

/* The outermost texels look along the map's very edge, so that the two sides of a fold agree. */
static tw_dvec3 direction_of(uint32_t column, uint32_t row, uint32_t size) {
    double x = column == 0 ? -1 : column == size - 1 ? 1 : (2 * column + 1.0) / size - 1;
    double z = row == 0 ? -1 : row == size - 1 ? 1 : (2 * row + 1.0) / size - 1;
    double up = 1 - fabs(x) - fabs(z), below = up < 0 ? up : 0;
    return tw_dvec3_normalize((tw_dvec3){unfold(x, below), up, unfold(z, below)});
}

tw_dvec3 *panorama_horizon(uint32_t columns) {
    tw_dvec3 *around = calloc(columns, sizeof *around);
    for (uint32_t x = 0; around && x < columns; x++) {
        double degrees = 360 * (x + 0.5) / columns - 180;
        around[x] = (tw_dvec3){tw_sin_degrees(degrees), 0, -tw_cos_degrees(degrees)};
    }
    return around;
}

static bool gather(const Panorama *panorama, Beam *beams) {
    /* Enough samples that no texel is left empty. */
    const uint32_t across = (6 * ENVIRONMENT_SIZE - 1) / panorama->width + 1,
                   down = (3 * ENVIRONMENT_SIZE - 1) / panorama->height + 1;
    const uint32_t columns = panorama->width * across, rows = panorama->height * down;
    tw_dvec3 *around = panorama_horizon(columns);
    if (!around) return false;
    for (uint32_t y = 0; y < rows; y++) {
        const double ring = tw_sin_degrees(180 * (y + 0.5) / rows),
                     up = tw_cos_degrees(180 * (y + 0.5) / rows);
        const double angle = ring * 2 * TW_PI * TW_PI / columns / rows;
        for (uint32_t x = 0; x < columns; x++) {
            tw_dvec3 direction = {around[x].x * ring, up, around[x].z * ring};
            tw_dvec3 radiance = panorama->radiance(panorama, x / across, y / down, direction);
            merge(&beams[texel_toward(direction)],
                  (Beam){tw_dvec3_scale(direction, angle), tw_dvec3_scale(radiance, angle), angle});
        }
    }
    free(around);
    return true;
}

/* In place. */
static void halve(Beam *beams, size_t size) {
    for (size_t i = 0; i < size * size / 4; i++) {
        const Beam *corner = &beams[i / (size / 2) * 2 * size + i % (size / 2) * 2];
        Beam sum = corner[0];
        merge(&sum, corner[1]);
        merge(&sum, corner[size]);
        merge(&sum, corner[size + 1]);
        beams[i] = sum;
    }
}

static uint32_t encode(Beam beam) {
    double roots[3] = {beam.power.x, beam.power.y, beam.power.z}, largest = 0;
    for (int k = 0; k < 3; k++) {
        roots[k] = sqrt(fmin(roots[k] / beam.solid_angle / ENVIRONMENT_RANGE, 1));
        largest = fmax(largest, roots[k]);
    }
    /* The scale takes half of the range, so that both factors change smoothly between texels. */
    uint32_t scale = (uint32_t)fmax(ceil(sqrt(largest) * 255), 1), texel = scale << 24;
    for (int k = 0; k < 3; k++) texel |= (uint32_t)(roots[k] * 255 * 255 / scale + 0.5) << 8 * k;
    return texel;
}

static Beam blur(const Beam *beams, const tw_dvec3 *directions, size_t size, tw_dvec3 normal,
                 double alpha) {
    /* Patches beyond about six lobe widths are skipped; a patch reaches 20 / size radians. */
    const double reach = 6 * alpha + 20.0 / (double)size,
                 least_cosine = reach < 2 ? 1 - reach * reach / 2 : -1;
    Beam sum = {0};
    for (size_t top = 0; top < size; top += PATCH) {
        for (size_t left = 0; left < size; left += PATCH) {
            if (tw_dvec3_dot(directions[(top + PATCH / 2) * size + left + PATCH / 2], normal) <
                least_cosine)
                continue;
            for (size_t i = 0; i < (size_t)PATCH * PATCH; i++) {
                size_t index = (top + i / PATCH) * size + left + i % PATCH;
                double cosine = tw_dvec3_dot(directions[index], normal),
                       spread = (1 + cosine) / 2 * (alpha * alpha - 1) + 1;
                double weight = cosine > 0 ? cosine / (spread * spread) : 0;
                sum.power = tw_dvec3_add(sum.power, tw_dvec3_scale(beams[index].power, weight));
                sum.solid_angle += beams[index].solid_angle * weight;
            }
        }
    }
    return sum;
}

/* The clamped cosine's first three Legendre terms, 1/4 + P1/2 + 5 P2/16, as a polynomial in n. */
static void find_irradiance(const Beam *beams, size_t count, tw_vec3 *irradiance) {
    tw_dvec3 sums[HARMONICS] = {0};
    for (size_t i = 0; i < count; i++) {
        const tw_dvec3 d = tw_dvec3_normalize(beams[i].direction);
        const double k = 15.0 / 32, level = (d.x * d.x + d.z * d.z) / 2;
        const double terms[HARMONICS] = {3.0 / 32 + k * level,
                                         d.x / 2,
                                         d.y / 2,
                                         d.z / 2,
                                         2 * k * d.x * d.y,
                                         2 * k * d.y * d.z,
                                         2 * k * d.z * d.x,
                                         k * (d.x * d.x - d.z * d.z) / 2,
                                         k * (d.y * d.y - level)};
        for (int h = 0; h < HARMONICS; h++)
            sums[h] = tw_dvec3_add(sums[h], tw_dvec3_scale(beams[i].power, terms[h] / TW_PI));
    }
    for (int h = 0; h < HARMONICS; h++)
        irradiance[h] = (tw_vec3){(float)sums[h].x, (float)sums[h].y, (float)sums[h].z};
}

static void fill_levels(Beam *beams, tw_dvec3 *directions, Environment *environment) {
    uint32_t *texel = environment->texels;
    size_t source = ENVIRONMENT_SIZE;
    for (size_t i = 0; i < source * source; i++) *texel++ = encode(beams[i]);
    for (uint32_t level = 1; level < ENVIRONMENT_LEVELS; level++) {
        if (source > COARSEST_SOURCE) {
            halve(beams, source);
            source /= 2;
        }
        for (size_t i = 0; i < source * source; i++)
            directions[i] = tw_dvec3_normalize(beams[i].direction);
        const uint32_t size = ENVIRONMENT_SIZE >> level;
        const double roughness = (double)level / (ENVIRONMENT_LEVELS - 1);
        for (uint32_t i = 0; i < size * size; i++) {
            *texel++ = encode(blur(beams, directions, source,
                                   direction_of(i % size, i / size, size), roughness * roughness));
        }
    }
    find_irradiance(beams, source * source, environment->irradiance);
}

bool environment_prefilter(const Panorama *panorama, Environment *environment) {
    const size_t count = (size_t)ENVIRONMENT_SIZE * ENVIRONMENT_SIZE;
    Beam *beams = calloc(count, sizeof *beams);
    tw_dvec3 *directions = calloc(count / 4, sizeof *directions);
    bool done = beams && directions && gather(panorama, beams);
    if (done) fill_levels(beams, directions, environment);
    free(beams);
    free(directions);
    return done;
}
