#include "viewer/navigation.h"

#include <math.h>

static const double orbit_degrees_a_height = 200, steepest_degrees = 89.5;
static const double zoom_a_notch = 0.88, zoom_range = 1e4;

double navigation_distance(const Camera *camera) {
    return tw_dvec3_length(tw_dvec3_sub(camera->eye, camera->target));
}

void navigation_take_over(Camera *camera) {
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

/* The right axis gives the azimuth, since it is level even for an eye straight above. */
Bearing navigation_bearing(const Camera *camera) {
    const tw_dvec3 right = camera_axis(camera, 0), back = camera_axis(camera, 2);
    return (Bearing){atan2(-right.z, right.x) * 180 / TW_PI,
                     atan2(back.y, hypot(back.x, back.z)) * 180 / TW_PI};
}

/* The arm from the target to the eye, turned about the vertical and then raised. */
static tw_dvec3 turned_arm(const Camera *camera, double turn_degrees, double raise_degrees) {
    const Bearing bearing = navigation_bearing(camera);
    double azimuth = bearing.azimuth_degrees + turn_degrees;
    double elevation = bearing.elevation_degrees + raise_degrees;
    elevation = fmax(-steepest_degrees, fmin(elevation, steepest_degrees));
    double level = tw_cos_degrees(elevation);
    tw_dvec3 direction = {level * tw_sin_degrees(azimuth), tw_sin_degrees(elevation),
                          level * tw_cos_degrees(azimuth)};
    return tw_dvec3_scale(direction, navigation_distance(camera));
}

void navigation_orbit(Camera *camera, double across, double down) {
    navigation_take_over(camera);
    tw_dvec3 arm =
        turned_arm(camera, -across * orbit_degrees_a_height, down * orbit_degrees_a_height);
    camera->eye = tw_dvec3_add(camera->target, arm);
}

void navigation_turn(Camera *camera, double degrees) {
    navigation_take_over(camera);
    const SceneBox nothing = scene_box_empty();
    camera->eye = camera_for_frame(camera, degrees, &nothing).eye;
}

void navigation_look(Camera *camera, double across, double down) {
    navigation_take_over(camera);
    double degrees = 1.5 * camera->fov_degrees;
    camera->target =
        tw_dvec3_sub(camera->eye, turned_arm(camera, -across * degrees, down * degrees));
}

static void slide(Camera *camera, tw_dvec3 offset) {
    camera->eye = tw_dvec3_add(camera->eye, offset);
    camera->target = tw_dvec3_add(camera->target, offset);
}

/* From the line of sight to what is seen at a place and a depth. */
static tw_dvec3 offset_of(const Camera *camera, ViewPlace place, double depth) {
    double height = 2 * depth / camera_focal_length(camera);
    if (camera->orthographic) {
        height = camera->half_height > 0
                     ? 2 * camera->half_height
                     : 2 * navigation_distance(camera) / camera_focal_length(camera);
    }
    return tw_dvec3_sub(tw_dvec3_scale(camera_axis(camera, 0), place.across * height),
                        tw_dvec3_scale(camera_axis(camera, 1), place.down * height));
}

void navigation_pan(Camera *camera, double across, double down) {
    navigation_take_over(camera);
    slide(camera, offset_of(camera, (ViewPlace){-across, -down}, navigation_distance(camera)));
}

void navigation_zoom(Camera *camera, double notches, ViewPlace toward, double reach) {
    navigation_take_over(camera);
    const double before = navigation_distance(camera);
    const double distance =
        fmax(reach / zoom_range, fmin(before * pow(zoom_a_notch, notches), reach * zoom_range));
    const tw_dvec3 back = camera_axis(camera, 2), offset = offset_of(camera, toward, before);
    camera->target = tw_dvec3_add(camera->target, tw_dvec3_scale(offset, 1 - distance / before));
    camera->eye = tw_dvec3_add(camera->target, tw_dvec3_scale(back, distance));
}

void navigation_focus(Camera *camera, ViewPlace place, double depth) {
    const tw_dvec3 back = camera_axis(camera, 2);
    const tw_dvec3 point = tw_dvec3_add(tw_dvec3_sub(camera->eye, tw_dvec3_scale(back, depth)),
                                        offset_of(camera, place, depth));
    navigation_take_over(camera);
    /* In a parallel projection the distance is the picture's scale, which is to stay. */
    const double distance = camera->orthographic ? navigation_distance(camera) : depth;
    camera->target = point;
    camera->eye = tw_dvec3_add(point, tw_dvec3_scale(back, distance));
}

void navigation_fly(Camera *camera, tw_dvec3 step) {
    navigation_take_over(camera);
    tw_dvec3 offset = tw_dvec3_sub(tw_dvec3_scale(camera_axis(camera, 0), step.x),
                                   tw_dvec3_scale(camera_axis(camera, 2), step.z));
    offset.y += step.y;
    slide(camera, offset);
}
