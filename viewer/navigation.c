#include "viewer/navigation.h"

#include <math.h>

static const double orbit_degrees_a_height = 200, steepest_degrees = 89.5;
static const double zoom_a_notch = 0.88, zoom_range = 1e4;

double navigation_distance(const Camera *camera) {
    return tw_dvec3_length(tw_dvec3_sub(camera->eye, camera->target));
}

/* Frees a scene's own camera from its node, and levels it. */
static void take_over(Camera *camera) {
    if (camera->half_height > 0) {
        tw_dvec3 forward = tw_dvec3_normalize(tw_dvec3_sub(camera->target, camera->eye));
        double distance = camera->half_height * camera_focal_length(camera);
        camera->target = tw_dvec3_add(camera->eye, tw_dvec3_scale(forward, distance));
    }
    if (navigation_follows_node(camera)) camera->near = camera->far = 0;
    camera->half_height = camera->node_distance = 0;
    camera->up = (tw_dvec3){0};
}

/* 0 is right, 1 up and 2 backward. */
static tw_dvec3 camera_axis(const Camera *camera, int axis) {
    tw_dmat4 view = camera_view(camera);
    return (tw_dvec3){view.m[axis][0], view.m[axis][1], view.m[axis][2]};
}

/* The arm from the target to the eye, turned about the vertical and then raised. */
static tw_dvec3 turned_arm(const Camera *camera, double turn_degrees, double raise_degrees) {
    tw_dvec3 back = camera_axis(camera, 2);
    double azimuth = atan2(back.x, back.z) * 180 / TW_PI + turn_degrees;
    double elevation = atan2(back.y, hypot(back.x, back.z)) * 180 / TW_PI + raise_degrees;
    elevation = fmax(-steepest_degrees, fmin(elevation, steepest_degrees));
    double level = tw_cos_degrees(elevation);
    tw_dvec3 direction = {level * tw_sin_degrees(azimuth), tw_sin_degrees(elevation),
                          level * tw_cos_degrees(azimuth)};
    return tw_dvec3_scale(direction, navigation_distance(camera));
}

void navigation_orbit(Camera *camera, double across, double down) {
    take_over(camera);
    tw_dvec3 arm =
        turned_arm(camera, -across * orbit_degrees_a_height, down * orbit_degrees_a_height);
    camera->eye = tw_dvec3_add(camera->target, arm);
}

void navigation_turn(Camera *camera, double degrees) {
    take_over(camera);
    const SceneBox nothing = scene_box_empty();
    camera->eye = camera_for_frame(camera, degrees, &nothing).eye;
}

void navigation_look(Camera *camera, double across, double down) {
    take_over(camera);
    double degrees = 1.5 * camera->fov_degrees;
    camera->target =
        tw_dvec3_sub(camera->eye, turned_arm(camera, -across * degrees, down * degrees));
}

static void slide(Camera *camera, tw_dvec3 offset) {
    camera->eye = tw_dvec3_add(camera->eye, offset);
    camera->target = tw_dvec3_add(camera->target, offset);
}

void navigation_pan(Camera *camera, double across, double down) {
    take_over(camera);
    double height = 2 * navigation_distance(camera) / camera_focal_length(camera);
    slide(camera, tw_dvec3_add(tw_dvec3_scale(camera_axis(camera, 0), -across * height),
                               tw_dvec3_scale(camera_axis(camera, 1), down * height)));
}

void navigation_zoom(Camera *camera, double notches, double reach) {
    take_over(camera);
    double distance = navigation_distance(camera) * pow(zoom_a_notch, notches);
    distance = fmax(reach / zoom_range, fmin(distance, reach * zoom_range));
    camera->eye = tw_dvec3_add(camera->target, tw_dvec3_scale(camera_axis(camera, 2), distance));
}

void navigation_fly(Camera *camera, tw_dvec3 step) {
    take_over(camera);
    tw_dvec3 offset = tw_dvec3_sub(tw_dvec3_scale(camera_axis(camera, 0), step.x),
                                   tw_dvec3_scale(camera_axis(camera, 2), step.z));
    offset.y += step.y;
    slide(camera, offset);
}
