#include "scenes/camera.h"

#include <math.h>

static const double default_fov_degrees = 45;
/* A fitted eye is this far to the right of +Z, and this far above the horizon. */
static const double fit_azimuth_degrees = 30, fit_elevation_degrees = 20;
/* The share of the way from the picture's center to its edge that a fitted scene reaches. */
static const double fit_fill = 0.92;

static double focal_length(double fov_degrees) {
    return tw_cos_degrees(fov_degrees / 2) / tw_sin_degrees(fov_degrees / 2);
}

static double eye_distance(const Camera *camera) {
    return tw_dvec3_length(tw_dvec3_sub(camera->eye, camera->target));
}

/* World space to a space around `origin` whose +Z is `backward` and whose +X is level. */
static tw_dmat4 look_from(tw_dvec3 origin, tw_dvec3 backward) {
    tw_dvec3 z = tw_dvec3_normalize(backward);
    tw_dvec3 x = tw_dvec3_normalize((tw_dvec3){z.z, 0, -z.x});
    /* Straight up or down, take the limit of a camera that comes from +Z. */
    if (tw_dvec3_length(x) == 0) x = (tw_dvec3){1, 0, 0};
    tw_dvec3 y = tw_dvec3_cross(z, x);
    return (tw_dmat4){{
        {x.x, x.y, x.z, -tw_dvec3_dot(x, origin)},
        {y.x, y.y, y.z, -tw_dvec3_dot(y, origin)},
        {z.x, z.y, z.z, -tw_dvec3_dot(z, origin)},
        {0, 0, 0, 1},
    }};
}

typedef struct Framing {
    tw_dmat4 to_target; /* a node's space to one around the target, with the eye on +Z */
    double across, up;  /* the distance that one unit of X or of Y needs */
} Framing;

/* How far from the target the eye must be to see the point; infinite if it is not finite. */
static double distance_to_see(const Framing *framing, tw_dvec3 point) {
    tw_dvec3 p = tw_dmat4_point(&framing->to_target, point);
    if (!isfinite(p.x + p.y + p.z)) return HUGE_VAL;
    double sideways = fmax(fabs(p.x) * framing->across, fabs(p.y) * framing->up);
    /* The second term keeps the eye off a point that lies on the line of sight. */
    return p.z + fmax(sideways, fabs(p.z) / 8);
}

/* Raises `distance` until every finite triangle is in view. */
static double distance_to_see_primitive(const Framing *framing, const ScenePrimitive *primitive,
                                        double distance) {
    double for_box = 0;
    for (unsigned corner = 0; corner < 8; corner++) {
        tw_dvec3 point = scene_box_corner(&primitive->bounds, corner);
        for_box = fmax(for_box, distance_to_see(framing, point));
    }
    if (for_box <= distance) return distance;
    for (size_t triangle = 0; triangle < primitive->triangle_count; triangle++) {
        double needed = distance;
        for (size_t i = triangle * 3; i < triangle * 3 + 3; i++) {
            tw_dvec3 point = scene_vector(primitive->positions, primitive->indices[i]);
            needed = fmax(needed, distance_to_see(framing, point));
        }
        if (isfinite(needed)) distance = needed;
    }
    return distance;
}

/* Fits the vertices themselves, since a box around a round or slanted model is mostly air. */
static tw_dvec3 fit_eye(const Scene *scene, tw_dvec3 target, double fov_degrees, double aspect) {
    double level = tw_cos_degrees(fit_elevation_degrees);
    tw_dvec3 backward = {level * tw_sin_degrees(fit_azimuth_degrees),
                         tw_sin_degrees(fit_elevation_degrees),
                         level * tw_cos_degrees(fit_azimuth_degrees)};
    tw_dmat4 around_target = look_from(target, backward);
    double up = focal_length(fov_degrees) / fit_fill;
    double distance = 0;
    for (uint32_t n = 0; n < scene->node_count; n++) {
        const SceneNode *node = &scene->nodes[n];
        Framing framing = {tw_dmat4_multiply(around_target, node->world), up / aspect, up};
        for (uint32_t p = 0; p < node->primitive_count; p++) {
            const ScenePrimitive *primitive = &scene->primitives[node->first_primitive + p];
            distance = distance_to_see_primitive(&framing, primitive, distance);
        }
    }
    if (distance == 0) distance = 1 + tw_dvec3_length(target);
    return tw_dvec3_add(target, tw_dvec3_scale(backward, distance));
}

static tw_dvec3 fit_target(const Scene *scene) {
    if (scene->view.present) return scene->view.target;
    SceneBox bounds = scene_bounds(scene);
    return scene_box_is_empty(&bounds) ? (tw_dvec3){0, 0, 0} : scene_box_center(&bounds);
}

bool camera_fit(const CameraRequest *request, const Scene *scene, double aspect, Camera *fitted,
                tw_error *error) {
    const SceneView *view = &scene->view;
    Camera camera = request->given;
    if (camera.far > 0 && camera.near >= camera.far) {
        return TW_FAIL(error, TW_ERROR_INVALID, "--near must be less than --far");
    }
    if (camera.fov_degrees == 0) {
        bool own_view = view->present && !request->has_eye && !request->has_target;
        camera.fov_degrees = own_view ? view->fov_degrees : default_fov_degrees;
    }
    if (view->flat_aspect > 0) {
        camera.orthographic = true;
        camera.fixed_aspect = view->flat_aspect;
    }
    if (!request->has_target) camera.target = fit_target(scene);
    if (!request->has_eye) {
        camera.eye = view->eye;
        if (!view->present || eye_distance(&camera) == 0) {
            camera.eye = fit_eye(scene, camera.target, camera.fov_degrees, aspect);
        }
    } else if (!request->has_target && eye_distance(&camera) == 0) {
        /* From the very center of the scene, look along -Z as a glTF camera does. */
        camera.target.z -= 1 + fabs(camera.target.z);
    }
    if (eye_distance(&camera) == 0) {
        return TW_FAIL(error, TW_ERROR_INVALID,
                       "--eye and --target are the same point, so there is no view direction");
    }
    if (!isfinite(eye_distance(&camera))) {
        return TW_FAIL(error, TW_ERROR_INVALID, "the scene is too large to fit a camera to");
    }
    *fitted = camera;
    return true;
}

/* Reversed float depth loses next to nothing to a wide range, so the margins are generous. */
static void fit_depth_range(Camera *camera, const SceneBox *bounds) {
    tw_dmat4 view = camera_view(camera);
    double nearest = HUGE_VAL, farthest = 0;
    for (unsigned corner = 0; corner < 8 && !scene_box_is_empty(bounds); corner++) {
        double depth = -tw_dmat4_point(&view, scene_box_corner(bounds, corner)).z;
        nearest = fmin(nearest, depth);
        farthest = fmax(farthest, depth);
    }
    if (farthest == 0) nearest = farthest = eye_distance(camera);
    if (camera->far == 0) camera->far = 2 * fmax(farthest, camera->near);
    if (camera->near == 0) {
        /* For an eye among the geometry: small beside the scene and beside what it looks at. */
        double least = fmin(fmin(farthest, camera->far) * 1e-5, eye_distance(camera) * 1e-2);
        camera->near = fmax(fmin(nearest, camera->far) / 2, least);
    }
}

Camera camera_for_frame(const Camera *fitted, double orbit_degrees, const SceneBox *bounds) {
    Camera camera = *fitted;
    /* Moving the eye by a difference leaves it exact when there is no turn. */
    tw_dvec3 arm = tw_dvec3_sub(camera.eye, camera.target);
    double sine = tw_sin_degrees(orbit_degrees), cosine_less_1 = tw_cos_degrees(orbit_degrees) - 1;
    camera.eye.x += arm.x * cosine_less_1 + arm.z * sine;
    camera.eye.z += arm.z * cosine_less_1 - arm.x * sine;
    fit_depth_range(&camera, bounds);
    return camera;
}

tw_dmat4 camera_view(const Camera *camera) {
    return look_from(camera->eye, tw_dvec3_sub(camera->eye, camera->target));
}

tw_dmat4 camera_projection(const Camera *camera, double aspect) {
    double focal = focal_length(camera->fov_degrees);
    if (camera->fixed_aspect > 0) aspect = camera->fixed_aspect;
    if (camera->orthographic) {
        double scale = focal / eye_distance(camera), range = camera->far - camera->near;
        return (tw_dmat4){{
            {scale / aspect, 0, 0, 0},
            {0, -scale, 0, 0},
            {0, 0, 1 / range, camera->far / range},
            {0, 0, 0, 1},
        }};
    }
    double slope = camera->near / (camera->far - camera->near);
    return (tw_dmat4){{
        {focal / aspect, 0, 0, 0},
        {0, -focal, 0, 0},
        {0, 0, slope, slope * camera->far},
        {0, 0, -1, 0},
    }};
}
