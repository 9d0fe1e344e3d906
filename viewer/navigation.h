/* Moving a camera by hand. Drags are in picture heights, with +Y down. */
#ifndef VIEWER_NAVIGATION_H
#define VIEWER_NAVIGATION_H

#include "scenes/camera.h"

/* The direction from the target to the eye, as --azimuth and --elevation give it. */
typedef struct Bearing {
    double azimuth_degrees, elevation_degrees;
} Bearing;

Bearing navigation_bearing(const Camera *camera);

/* A place in the picture, in picture heights from its center. */
typedef struct ViewPlace {
    double across, down;
} ViewPlace;

/* From shares of the width and the height. */
static inline ViewPlace navigation_place(double across, double down, double aspect) {
    return (ViewPlace){(across - 0.5) * aspect, down - 0.5};
}

/* Frees a scene's own camera from its node, and levels it. Every move does so first. */
void navigation_take_over(Camera *camera);

/* Turns the eye around the target, so that the scene follows the pointer. */
void navigation_orbit(Camera *camera, double across, double down);

/* Turns the eye about the vertical through the target, as --orbit does. */
void navigation_turn(Camera *camera, double degrees);

/* Turns the target around the eye. */
void navigation_look(Camera *camera, double across, double down);

/* Slides both, so that a point as far away as the target stays under the pointer. */
void navigation_pan(Camera *camera, double across, double down);

/* Moves in by wheel notches, so that whatever is seen at a place stays there. `reach` is the
   scene's own scale, which bounds how near and how far it goes. */
void navigation_zoom(Camera *camera, double notches, ViewPlace toward, double reach);

/* Slides the camera until what is seen at a place and a depth is its target. */
void navigation_focus(Camera *camera, ViewPlace place, double depth);

/* Moves both: x to the camera's right, y up the world's vertical, and z forward. */
void navigation_fly(Camera *camera, tw_dvec3 step);

double navigation_distance(const Camera *camera); /* from the eye to the target */

/* Whether it is a scene's own camera that nobody has moved yet. */
static inline bool navigation_follows_node(const Camera *camera) {
    return camera->node_distance > 0;
}

#endif
