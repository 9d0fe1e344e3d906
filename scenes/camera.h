/* Perspective cameras with +Y up, and how one is fitted to a scene. */
#ifndef SCENES_CAMERA_H
#define SCENES_CAMERA_H

#include "scenes/scene.h"

typedef struct camera {
    tw_dvec3 eye, target;
    double fov_degrees; /* vertical */
    double near, far;
} camera;

/* What the user fixed. A zero fov, near or far is left to the fit. */
typedef struct camera_request {
    bool has_eye, has_target;
    camera given;
} camera_request;

/* Fills in the eye, target and field of view from the scene's own view, or so that the scene in
   its current pose fills the picture. `aspect` is width over height. */
TW_MUST_CHECK bool camera_fit(const camera_request *request, const scene *scene, double aspect,
                              camera *fitted, tw_error *error);

/* A frame's camera: the fitted one turned about the vertical through its target, with a near and a
   far plane that the user left out set to enclose `bounds`. */
camera camera_for_frame(const camera *fitted, double orbit_degrees, const scene_box *bounds);

/* World to view space, where the eye is at the origin and looks along -Z. */
tw_dmat4 camera_view(const camera *camera);

/* View to Vulkan's clip space: Y points down. Depth is reversed, 1 at the near plane and 0 at the
   far one, which spreads a float's precision evenly. */
tw_dmat4 camera_projection(const camera *camera, double aspect);

#endif
