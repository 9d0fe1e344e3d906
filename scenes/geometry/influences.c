#include <math.h>

#include "scenes/geometry/geometry.h"

static bool counts(float weight) {
    return isfinite(weight) && weight > 0;
}

static uint32_t most_influences(const ScenePrimitive *primitive) {
    const size_t width = scene_influences(primitive);
    uint32_t most = SCENE_INFLUENCES;
    for (size_t vertex = 0; primitive->extra_influences && vertex < primitive->vertex_count;
         vertex++) {
        uint32_t count = 0;
        for (size_t i = 0; i < width; i++) count += counts(primitive->weights[vertex * width + i]);
        most = count > most ? count : most;
    }
    return most;
}

/* A vertex's influences never move to a later place, so this works within the arrays. */
void geometry_finish_influences(ScenePrimitive *primitive) {
    const size_t given = scene_influences(primitive), width = most_influences(primitive);
    float *joints = primitive->joints, *weights = primitive->weights;
    primitive->extra_influences = (uint32_t)width - SCENE_INFLUENCES;
    primitive->joint_count = 0;
    for (size_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        const size_t first = vertex * width;
        size_t next = first;
        double sum = 0;
        for (size_t i = vertex * given; i < (vertex + 1) * given; i++) {
            if (!counts(weights[i])) continue;
            sum += weights[i];
            joints[next] = joints[i];
            weights[next++] = weights[i];
        }
        for (; next < first + width; next++) joints[next] = weights[next] = 0;
        if (sum == 0) sum = weights[first] = 1;
        for (size_t i = first; i < first + width; i++) {
            weights[i] = (float)(weights[i] / sum);
            const uint32_t joint = (uint32_t)joints[i];
            if (joint >= primitive->joint_count) primitive->joint_count = joint + 1;
        }
    }
}
