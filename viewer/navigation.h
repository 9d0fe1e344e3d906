/* Moving a camera by hand. Drags are in picture heights, with +Y down. */
#ifndef VIEWER_NAVIGATION_H
#define VIEWER_NAVIGATION_H

#include "scenes/camera.h"

/* Turns the eye around the target, so that the scene follows the pointer. */
void navigation_orbit(Camera *camera, double across, double down);

/* Turns the eye about the vertical through the target, as --orbit does. */
void navigation_turn(Camera *camera, double degrees);

/* Turns the target around the eye. */
void navigation_look(Camera *camera, double across, double down);

/* Slides both, so that a point as far away as the target stays under the pointer. */
void navigation_pan(Camera *camera, double across, double down);

/* Moves the eye toward the target by wheel notches. `reach` is the scene's own scale, which bounds
   how near and how far it goes. */
void navigation_zoom(Camera *camera, double notches, double reach);

/* Moves both: x to the camera's right, y up the world's vertical, and z forward. */
void navigation_fly(Camera *camera, tw_dvec3 step);

double navigation_distance(const Camera *camera); /* from the eye to the target */

/* Whether it is a scene's own camera that nobody has moved yet. */
static inline bool navigation_follows_node(const Camera *camera) {
    return camera->node_distance > 0;
}

#endif
