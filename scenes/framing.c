#include "scenes/framing.h"

#include <math.h>

#include "scenes/bounds.h"

/* A fitted eye is this far to the right of +Z, and this far above the horizon. */
static const double azimuth_degrees = 30, elevation_degrees = 20;
/* The share of the way from the picture's center to its edge that a fitted scene reaches. The rest
   is also room for what happens between the poses that are tried. */
static const double fill = 0.92;

enum { MIN_STEPS = 8, MAX_STEPS = 120, VERTEX_BUDGET = 1000000 };

typedef struct Framing {
    tw_dvec3 target;
    double level, rise; /* the cosine and the sine of the elevation */
    bool orthographic;
    double across, up; /* the distance that one unit of X or of Y needs */
    double distance;   /* enough for the points so far */
} Framing;

/* The number of parts into which the animation is cut; 0 if the scene stays as it is. */
static uint32_t animation_steps(const CameraRequest *request, const Scene *scene) {
    if (!request->animated || scene->duration == 0) return 0;
    uint64_t vertices = 1 + (uint64_t)scene->node_count;
    for (uint32_t i = 0; i < scene->primitive_count; i++) {
        vertices += scene->primitives[i].vertex_count;
    }
    uint64_t steps = VERTEX_BUDGET / vertices;
    return steps < MIN_STEPS ? MIN_STEPS : steps > MAX_STEPS ? MAX_STEPS : (uint32_t)steps;
}

static void for_each_pose(const CameraRequest *request, Scene *scene,
                          void (*measure)(void *user, const Scene *scene), void *user) {
    uint32_t steps = animation_steps(request, scene);
    if (steps == 0) {
        measure(user, scene);
        return;
    }
    double seconds = scene->seconds;
    for (uint32_t step = 0; step <= steps; step++) {
        scene_pose(scene, scene->duration * step / steps);
        measure(user, scene);
    }
    scene_pose(scene, seconds);
}

static void include_pose(void *bounds, const Scene *scene) {
    SceneBox box = bounds_tight(scene);
    scene_box_merge(bounds, &box);
}

tw_dvec3 framing_target(const CameraRequest *request, Scene *scene) {
    SceneBox bounds = scene_box_empty();
    for_each_pose(request, scene, include_pose, &bounds);
    return scene_box_is_empty(&bounds) ? (tw_dvec3){0, 0, 0} : scene_box_center(&bounds);
}

static double greater(double a, double b) {
    return a > b ? a : b;
}

/* The framing's distance, or more if the point needs it from any side. So an orbit never crops the
   scene, and a frame does not depend on which other frames are drawn. */
static double distance_to_see(const Framing *framing, tw_dvec3 point) {
    const tw_dvec3 arm = tw_dvec3_sub(point, framing->target);
    const double radius = sqrt(arm.x * arm.x + arm.z * arm.z), level = framing->level,
                 rise = framing->rise;
    const double nearness = framing->orthographic ? 0 : 1;
    double needed = nearness * arm.y * rise +
                    radius * sqrt(nearness * level * level + framing->across * framing->across);
    for (int side = -1; side <= 1; side += 2) {
        double toward = arm.y * rise + side * radius * level;
        needed = greater(needed, nearness * toward +
                                     fabs(arm.y * level - side * radius * rise) * framing->up);
        /* This keeps the eye off a point that lies on the line of sight. */
        needed = greater(needed, toward + fabs(toward) / 8);
    }
    return greater(needed, framing->distance);
}

static void see_point(void *user, tw_dvec3 point) {
    Framing *framing = user;
    framing->distance = distance_to_see(framing, point);
}

/* Fits the vertices themselves, since a box around a round or slanted model is mostly air. */
static void see_pose(void *user, const Scene *scene) {
    const Framing *framing = user;
    for (uint32_t n = 0; n < scene->node_count; n++) {
        const SceneNode *node = &scene->nodes[n];
        for (uint32_t p = 0; p < scene_drawn_primitives(node); p++) {
            const ScenePrimitive *primitive = &scene->primitives[node->first_primitive + p];
            SceneBox box = bounds_of_primitive(scene, node, primitive);
            bool seen = true;
            for (unsigned corner = 0; seen && corner < 8 && !scene_box_is_empty(&box); corner++) {
                seen =
                    distance_to_see(framing, scene_box_corner(&box, corner)) <= framing->distance;
            }
            if (!seen) bounds_visit(scene, node, primitive, see_point, user);
        }
    }
}

tw_dvec3 framing_eye(const CameraRequest *request, Scene *scene, const Camera *camera,
                     double aspect) {
    Framing framing = {.target = camera->target, .orthographic = camera->orthographic};
    framing.up = camera_focal_length(camera) / fill;
    framing.across = framing.up / aspect;
    framing.level = tw_cos_degrees(elevation_degrees);
    framing.rise = tw_sin_degrees(elevation_degrees);
    for_each_pose(request, scene, see_pose, &framing);
    if (framing.distance == 0) framing.distance = 1 + tw_dvec3_length(camera->target);
    tw_dvec3 toward_eye = {framing.level * tw_sin_degrees(azimuth_degrees), framing.rise,
                           framing.level * tw_cos_degrees(azimuth_degrees)};
    return tw_dvec3_add(camera->target, tw_dvec3_scale(toward_eye, framing.distance));
}
