/* Cameras, and how one is fitted to a scene. */
#ifndef SCENES_CAMERA_H
#define SCENES_CAMERA_H

#include "scenes/scene.h"

typedef struct Camera {
    tw_dvec3 eye, target;
    double fov_degrees; /* vertical */
    double near, far;
    double least_near;    /* a fitted near plane comes no closer, if this is not 0 */
    bool orthographic;    /* it then shows what the field of view would at the target */
    double fixed_aspect;  /* if not 0, it takes the place of the picture's */
    double half_height;   /* if not 0, what an orthographic view shows instead */
    double node_distance; /* to the target, for a camera that follows a node */
    tw_dvec3 up;          /* zero stands for +Y */
    bool follows_size, follows_near, follows_far; /* of the lens of the scene's own camera */
} Camera;

/* What the user fixed. A zero fov, near or far is left to the fit. */
typedef struct CameraRequest {
    bool has_eye, has_target;
    Camera given;
    bool animated; /* a fitted camera then holds the scene in view through its animation */
    /* The direction of a fitted eye from the target. The azimuth turns from +Z toward +X, and the
       elevation is from -90 to 90. */
    bool has_azimuth, has_elevation;
    double azimuth_degrees, elevation_degrees;
    double zoom; /* magnifies the picture by narrowing the field of view; 0 is 1 */
    /* A longer lens by default. Unless the eye orbits, the scene also fills the picture as seen
       from that one side, together with the ground beneath it if that is drawn. */
    bool showcase, orbits, with_ground;
} CameraRequest;

/* Fills in the eye, target and field of view from the scene's own camera or view, or so that the
   scene fills the picture. The scene is left in the pose that it had. `aspect` is width over
   height. */
TW_MUST_CHECK bool camera_fit(const CameraRequest *request, Scene *scene, double aspect,
                              Camera *fitted, tw_error *error);

/* Moves a camera that was fitted to the scene's own to where that is in the current pose, and gives
   it the lens of the moment. It leaves any other camera alone. */
void camera_follow(Camera *fitted, const Scene *scene);

/* A frame's camera: the fitted one turned about the vertical through its target, with a near and a
   far plane that the user left out set to enclose `bounds`. */
Camera camera_for_frame(const Camera *fitted, double orbit_degrees, const SceneBox *bounds);

/* The cotangent of half the field of view. */
double camera_focal_length(const Camera *camera);

/* World to view space, where the eye is at the origin and looks along -Z. */
tw_dmat4 camera_view(const Camera *camera);

/* View to Vulkan's clip space: Y points down. Depth is reversed, 1 at the near plane and 0 at the
   far one, which spreads a float's precision evenly. */
tw_dmat4 camera_projection(const Camera *camera, double aspect);

#endif
