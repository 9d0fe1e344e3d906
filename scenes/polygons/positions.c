#include "scenes/polygons/positions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

/* A model is moved if its distance from the origin is this many times its size. The floats' step is
   then about a quarter of a pixel in a picture 4096 wide. */
#define FAR_IN_SIZES 1024.0
/* Map coordinates begin about here, where the step is a millimeter. People zoom in on such models,
   so they are moved even if that gains only a few bits. */
#define MAP_DISTANCE 1e4
#define MAP_FAR_IN_SIZES 8.0

bool positions_add(Positions *positions, const ScannedNumber xyz[3]) {
    float(*point)[3] = ARRAY_APPEND(positions->points, positions->count);
    if (!point) return false;
    float remainder[3];
    bool exact = true;
    for (int i = 0; i < 3; i++) {
        (*point)[i] = xyz[i].stepwise;
        remainder[i] = (float)(xyz[i].value - xyz[i].stepwise);
        exact &= !(fabsf(remainder[i]) > 0);
    }
    while (!exact && positions->remainder_count < positions->count) {
        float(*row)[3] = ARRAY_APPEND(positions->remainders, positions->remainder_count);
        if (!row) return false;
        memset(row, 0, sizeof *row);
    }
    if (!exact) memcpy(positions->remainders[positions->count - 1], remainder, sizeof remainder);
    return true;
}

static tw_dvec3 exact_point(const Positions *positions, size_t index) {
    const tw_dvec3 point = scene_vector(positions->points[index], 0);
    if (index >= positions->remainder_count) return point;
    return tw_dvec3_add(point, scene_vector(positions->remainders[index], 0));
}

static double longest_part(tw_dvec3 vector) {
    return fmax(fmax(fabs(vector.x), fabs(vector.y)), fabs(vector.z));
}

/* Zero for a model that can stay where it is. */
static tw_dvec3 choose_center(const Positions *positions) {
    SceneBox box = scene_box_empty();
    for (size_t i = 0; positions->remainder_count > 0 && i < positions->count; i++) {
        const tw_dvec3 point = exact_point(positions, i);
        if (isfinite(point.x + point.y + point.z)) scene_box_include(&box, point);
    }
    if (scene_box_is_empty(&box)) return (tw_dvec3){0};
    const tw_dvec3 center = scene_box_center(&box);
    const double distance = longest_part(center),
                 size = longest_part(tw_dvec3_sub(box.high, box.low));
    const bool far = distance > size * (distance > MAP_DISTANCE ? MAP_FAR_IN_SIZES : FAR_IN_SIZES);
    return far && size > 0 ? center : (tw_dvec3){0};
}

tw_dmat4 positions_recenter(Positions *positions) {
    const tw_dvec3 center = choose_center(positions);
    for (size_t i = 0, count = longest_part(center) > 0 ? positions->count : 0; i < count; i++) {
        const tw_dvec3 moved = tw_dvec3_sub(exact_point(positions, i), center);
        const float point[3] = {(float)moved.x, (float)moved.y, (float)moved.z};
        memcpy(positions->points[i], point, sizeof point);
    }
    free(positions->remainders);
    positions->remainders = NULL;
    positions->remainder_count = 0;
    return tw_dmat4_translation(center);
}

void positions_free(Positions *positions) {
    free(positions->points);
    free(positions->remainders);
    *positions = (Positions){0};
}
