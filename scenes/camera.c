#include "scenes/camera.h"

#include <math.h>

#include "scenes/framing.h"

static const double default_fov_degrees = 45, showcase_fov_degrees = 30;

double camera_focal_length(const Camera *camera) {
    return tw_cos_degrees(camera->fov_degrees / 2) / tw_sin_degrees(camera->fov_degrees / 2);
}

static double eye_distance(const Camera *camera) {
    return tw_dvec3_length(tw_dvec3_sub(camera->eye, camera->target));
}

/* A node's scale does not change what its camera sees. */
static void place_at_node(Camera *camera, const Scene *scene, double distance) {
    const tw_dmat4 *world = &scene->nodes[scene->camera.node].world;
    tw_dvec3 forward = tw_dvec3_normalize(tw_dmat4_direction(world, (tw_dvec3){0, 0, -1}));
    if (tw_dvec3_length(forward) == 0) forward.z = -1;
    camera->eye = tw_dmat4_point(world, (tw_dvec3){0, 0, 0});
    camera->target = tw_dvec3_add(camera->eye, tw_dvec3_scale(forward, distance));
    camera->up = tw_dvec3_normalize(tw_dmat4_direction(world, (tw_dvec3){0, 1, 0}));
}

/* A plane of the file's that would cross one of the user's is left to the fit. */
static void take_lens(Camera *camera, const SceneCamera *own) {
    if (camera->follows_size) {
        if (own->fov_degrees > 0) camera->fov_degrees = own->fov_degrees;
        camera->half_height = own->half_height;
    }
    if (camera->follows_near)
        camera->near = camera->follows_far || own->near < camera->far ? own->near : 0;
    if (camera->follows_far) camera->far = own->far > camera->near ? own->far : 0;
}

void camera_follow(Camera *fitted, const Scene *scene) {
    if (!scene->camera.present) return;
    place_at_node(fitted, scene, fitted->node_distance);
    if (scene->camera.animated) take_lens(fitted, &scene->camera);
}

/* Its target is level with the scene's center, so that an orbit goes around the scene. */
static void adopt_scene_camera(Camera *camera, tw_dvec3 center, const Scene *scene) {
    const SceneCamera *own = &scene->camera;
    camera->follows_size = camera->fov_degrees == 0;
    camera->follows_near = camera->near == 0;
    camera->follows_far = camera->far == 0;
    take_lens(camera, own);
    camera->orthographic |= own->half_height > 0;
    place_at_node(camera, scene, 1);
    tw_dmat4 view = camera_view(camera);
    double depth = -tw_dmat4_point(&view, center).z, size = tw_dvec3_length(camera->eye);
    camera->node_distance = depth > size * 1e-6 ? depth : 1 + size;
    camera_follow(camera, scene);
}

static void fit_position(Camera *camera, const CameraRequest *request, Scene *scene,
                         double aspect) {
    const SceneView *view = &scene->view;
    if (!request->has_target) {
        camera->target = view->present ? view->target : framing_target(request, scene);
    }
    if (!request->has_eye) {
        camera->eye = view->eye;
        if (!view->present || eye_distance(camera) == 0) {
            framing_place_eye(request, scene, aspect, camera);
        } else {
            framing_turn_eye(request, camera);
        }
    } else if (!request->has_target && eye_distance(camera) == 0) {
        /* From the very center of the scene, look along -Z as a glTF camera does. */
        camera->target.z -= 1 + fabs(camera->target.z);
    }
    if (request->has_elevation && camera->eye.x == camera->target.x &&
        camera->eye.z == camera->target.z)
        camera->up = framing_up_at_pole(request);
}

/* It finds the angle by bisection, since libm's arc tangent varies. */
static void zoom_lens(Camera *camera, double zoom) {
    const double wanted = camera_focal_length(camera) * zoom;
    double narrow = 0, wide = 180;
    for (int step = 0; step < 64; step++) {
        camera->fov_degrees = (narrow + wide) / 2;
        *(camera_focal_length(camera) > wanted ? &narrow : &wide) = camera->fov_degrees;
    }
}

bool camera_fit(const CameraRequest *request, Scene *scene, double aspect, Camera *fitted,
                tw_error *error) {
    const SceneView *view = &scene->view;
    Camera camera = request->given;
    if (camera.far > 0 && camera.near >= camera.far) {
        return TW_FAIL(error, TW_ERROR_INVALID, "--near must be less than --far");
    }
    if (scene->camera.present) {
        if (request->has_eye || request->has_target) {
            return TW_FAIL(error, TW_ERROR_INVALID,
                           "--camera cannot be used with --eye or --target");
        }
        if (request->has_azimuth || request->has_elevation || request->zoom > 0) {
            return TW_FAIL(error, TW_ERROR_INVALID,
                           "--camera cannot be used with --azimuth, --elevation or --zoom");
        }
        adopt_scene_camera(&camera, framing_target(request, scene), scene);
    }
    if (camera.fov_degrees == 0) {
        bool own_view = view->present && !request->has_eye && !request->has_target;
        camera.fov_degrees = own_view            ? view->fov_degrees
                             : request->showcase ? showcase_fov_degrees
                                                 : default_fov_degrees;
    }
    if (view->flat_aspect > 0) {
        camera.orthographic = true;
        camera.fixed_aspect = view->flat_aspect;
    }
    if (!scene->camera.present) fit_position(&camera, request, scene, aspect);
    if (request->zoom > 0 && request->zoom != 1) zoom_lens(&camera, request->zoom);
    if (eye_distance(&camera) == 0) {
        return TW_FAIL(error, TW_ERROR_INVALID,
                       "--eye and --target are the same point, so there is no view direction");
    }
    if (!isfinite(eye_distance(&camera))) {
        return TW_FAIL(error, TW_ERROR_INVALID, "the scene is too large to fit a camera to");
    }
    /* A scene's own view has nothing right at the eye, so the near plane can stay farther out.
       HTILE keeps depth in only 14 bits, and culls more with the narrower range. */
    if (view->present && !request->has_eye) camera.least_near = eye_distance(&camera) * 1e-2;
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
        /* An eye among the geometry has no nearest point in front of it, so the near plane is a
           small share of both the scene's depth and the distance to the target. */
        double least = fmin(fmin(farthest, camera->far) * 1e-5, eye_distance(camera) * 1e-2);
        least = fmax(least,
                     fmin(camera->least_near, fmin(eye_distance(camera) * 1e-2, camera->far / 2)));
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
    camera.up.x += fitted->up.x * cosine_less_1 + fitted->up.z * sine;
    camera.up.z += fitted->up.z * cosine_less_1 - fitted->up.x * sine;
    fit_depth_range(&camera, bounds);
    return camera;
}

tw_dmat4 camera_view(const Camera *camera) {
    return tw_dmat4_look_at(camera->eye, camera->target, camera->up);
}

tw_dmat4 camera_projection(const Camera *camera, double aspect) {
    if (camera->fixed_aspect > 0) aspect = camera->fixed_aspect;
    /* Scenes have reversed depth, so the far plane comes first. */
    if (!camera->orthographic)
        return tw_dmat4_perspective(camera->fov_degrees, aspect, camera->far, camera->near);
    if (camera->half_height > 0)
        return tw_dmat4_orthographic(camera->half_height, aspect, camera->far, camera->near);
    /* Going through a half height would round twice, and could move a pixel. */
    const double scale = camera_focal_length(camera) / eye_distance(camera);
    tw_dmat4 projection = tw_dmat4_orthographic(1, aspect, camera->far, camera->near);
    projection.m[0][0] = scale / aspect;
    projection.m[1][1] = -scale;
    return projection;
}
