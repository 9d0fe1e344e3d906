#include "scenes/framing.h"

#include <math.h>

#include "scenes/bounds.h"

/* By default a fitted eye is this far to the right of +Z, and this far above the horizon. */
static const double default_azimuth_degrees = 30, default_elevation_degrees = 20;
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

/* The cosine and the sine of an angle. */
typedef struct Turn {
    double cosine, sine;
} Turn;

static Turn turn_of(double degrees) {
    return (Turn){tw_cos_degrees(degrees), tw_sin_degrees(degrees)};
}

static Turn azimuth_of(const CameraRequest *request) {
    return turn_of(request->has_azimuth ? request->azimuth_degrees : default_azimuth_degrees);
}

static Turn elevation_of(const CameraRequest *request) {
    return turn_of(request->has_elevation ? request->elevation_degrees : default_elevation_degrees);
}

static tw_dvec3 direction_of(Turn azimuth, Turn elevation) {
    return (tw_dvec3){elevation.cosine * azimuth.sine, elevation.sine,
                      elevation.cosine * azimuth.cosine};
}

/* The scene as it is seen from one side. Arrays are by the picture's axis, and then by its two
   directions. Points are relative to the target, along right, up and toward the eye. */
typedef struct Outline {
    tw_dvec3 target, axes[3];
    bool orthographic, with_ground;
    double ground;      /* its height */
    double slopes[2];   /* of the planes through the eye that the scene should touch */
    double shift[2];    /* of the eye and the target, across the picture */
    double distance;    /* of the eye, or 0 while that is not known */
    double nearest;     /* of all points, toward the eye */
    double reach[2][2]; /* where the plane that touches the scene passes the target */
    double edge[2][2],
        edge_scale[2][2]; /* the outermost projection, and 1 over its point's depth */
} Outline;

static void outline_one(Outline *outline, tw_dvec3 point) {
    const tw_dvec3 arm = tw_dvec3_sub(point, outline->target);
    const double toward = tw_dvec3_dot(arm, outline->axes[2]);
    const double scale =
        outline->orthographic || outline->distance == 0 ? 1 : 1 / (outline->distance - toward);
    outline->nearest = greater(toward, outline->nearest);
    for (int axis = 0; axis < 2; axis++) {
        const double across = tw_dvec3_dot(arm, outline->axes[axis]) - outline->shift[axis];
        for (int side = 0; side < 2; side++) {
            const double outward = side ? across : -across;
            const double reach =
                outline->orthographic ? outward : outward + toward * outline->slopes[axis];
            outline->reach[axis][side] = greater(reach, outline->reach[axis][side]);
            if (outward * scale <= outline->edge[axis][side]) continue;
            outline->edge[axis][side] = outward * scale;
            outline->edge_scale[axis][side] = scale;
        }
    }
}

static void outline_point(void *user, tw_dvec3 point) {
    Outline *outline = user;
    outline_one(outline, point);
    if (outline->with_ground) outline_one(outline, (tw_dvec3){point.x, outline->ground, point.z});
}

static void outline_pose(void *user, const Scene *scene) {
    for (const SceneNode *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
        for (uint32_t p = 0; p < scene_drawn_primitives(node); p++)
            bounds_visit(scene, node, &scene->primitives[node->first_primitive + p], outline_point,
                         user);
    }
}

static void measure_outline(const CameraRequest *request, Scene *scene, Outline *outline) {
    outline->nearest = -HUGE_VAL;
    for (int i = 0; i < 4; i++)
        outline->reach[i / 2][i % 2] = outline->edge[i / 2][i % 2] = -HUGE_VAL;
    for_each_pose(request, scene, outline_pose, outline);
}

static void find_ground(void *height, const Scene *scene) {
    *(double *)height = fmin(*(double *)height, bounds_exact(scene).low.y);
}

/* False if the scene has no extent to fit. */
static bool fill_from_one_side(const CameraRequest *request, Scene *scene, double aspect,
                               Camera *camera) {
    const Turn azimuth = azimuth_of(request);
    const tw_dvec3 back = direction_of(azimuth, elevation_of(request)),
                   right = {azimuth.cosine, 0, -azimuth.sine};
    const double slope = fill / camera_focal_length(camera);
    Outline outline = {camera->target,
                       {right, tw_dvec3_cross(back, right), back},
                       camera->orthographic,
                       request->with_ground,
                       HUGE_VAL,
                       .slopes = {slope * aspect, slope}};
    if (request->with_ground) for_each_pose(request, scene, find_ground, &outline.ground);
    measure_outline(request, scene, &outline);
    if (outline.nearest == -HUGE_VAL) return false;
    /* The eye stays off a point that lies on the line of sight. */
    outline.distance = outline.nearest + fabs(outline.nearest) / 8;
    for (int axis = 0; axis < 2; axis++) {
        const double *reach = outline.reach[axis];
        if (!request->has_target) outline.shift[axis] = (reach[1] - reach[0]) / 2;
        const double half = greater(reach[0] + outline.shift[axis], reach[1] - outline.shift[axis]);
        outline.distance = greater(half / outline.slopes[axis], outline.distance);
    }
    if (!(outline.distance > 0)) return false;
    /* Along the axis that has room to spare, perspective leaves the outline off center. Each step
       centers the two points that were outermost. */
    for (int step = 0; step < 2 && !request->has_target && !camera->orthographic; step++) {
        measure_outline(request, scene, &outline);
        for (int axis = 0; axis < 2; axis++)
            outline.shift[axis] += (outline.edge[axis][1] - outline.edge[axis][0]) /
                                   (outline.edge_scale[axis][0] + outline.edge_scale[axis][1]);
    }
    for (int axis = 0; axis < 2; axis++)
        camera->target =
            tw_dvec3_add(camera->target, tw_dvec3_scale(outline.axes[axis], outline.shift[axis]));
    camera->eye = tw_dvec3_add(camera->target, tw_dvec3_scale(back, outline.distance));
    return true;
}

void framing_place_eye(const CameraRequest *request, Scene *scene, double aspect, Camera *camera) {
    if (request->showcase && !request->orbits && fill_from_one_side(request, scene, aspect, camera))
        return;
    const Turn elevation = elevation_of(request);
    Framing framing = {camera->target, elevation.cosine, elevation.sine,
                       .orthographic = camera->orthographic};
    framing.up = camera_focal_length(camera) / fill;
    framing.across = framing.up / aspect;
    for_each_pose(request, scene, see_pose, &framing);
    if (framing.distance == 0) framing.distance = 1 + tw_dvec3_length(camera->target);
    camera->eye =
        tw_dvec3_add(camera->target, tw_dvec3_scale(direction_of(azimuth_of(request), elevation),
                                                    framing.distance));
}

void framing_turn_eye(const CameraRequest *request, Camera *camera) {
    if (!request->has_azimuth && !request->has_elevation) return;
    const tw_dvec3 arm = tw_dvec3_sub(camera->eye, camera->target);
    const double distance = tw_dvec3_length(arm), level = sqrt(arm.x * arm.x + arm.z * arm.z);
    const Turn azimuth = request->has_azimuth || level == 0 ? azimuth_of(request)
                                                            : (Turn){arm.z / level, arm.x / level};
    const Turn elevation =
        request->has_elevation ? elevation_of(request) : (Turn){level / distance, arm.y / distance};
    camera->eye =
        tw_dvec3_add(camera->target, tw_dvec3_scale(direction_of(azimuth, elevation), distance));
}

tw_dvec3 framing_up_at_pole(const CameraRequest *request) {
    return direction_of(azimuth_of(request), (Turn){-elevation_of(request).sine, 0});
}
