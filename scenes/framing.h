/* Where to look and where to stand so that a scene fills the picture. With `request->animated`
   these pose the scene through its animation, and then as it was. */
#ifndef SCENES_FRAMING_H
#define SCENES_FRAMING_H

#include "scenes/camera.h"

tw_dvec3 framing_target(const CameraRequest *request, Scene *scene);

/* Places the eye of a camera that has its target, field of view and projection. For a showcase it
   also moves a target that the user left out, so as to center the scene's outline. */
void framing_place_eye(const CameraRequest *request, Scene *scene, double aspect, Camera *camera);

/* Turns an eye that has its place about the target, to the angles that the request has. */
void framing_turn_eye(const CameraRequest *request, Camera *camera);

/* For an eye straight above or below the target, the direction that is up in the picture. */
tw_dvec3 framing_up_at_pole(const CameraRequest *request);

#endif
