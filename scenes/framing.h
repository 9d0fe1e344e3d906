/* Where to look and where to stand so that a scene fills the picture. With `request->animated`
   these pose the scene through its animation, and then as it was. */
#ifndef SCENES_FRAMING_H
#define SCENES_FRAMING_H

#include "scenes/camera.h"

tw_dvec3 framing_target(const CameraRequest *request, Scene *scene);

/* `camera` has its target, field of view and projection. */
tw_dvec3 framing_eye(const CameraRequest *request, Scene *scene, const Camera *camera,
                     double aspect);

#endif
