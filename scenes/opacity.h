/* Exporters mark many solid materials as blended. Such a mesh would write no depth, and its far
   side could show through its near one. */
#ifndef SCENES_OPACITY_H
#define SCENES_OPACITY_H

#include "scenes/scene.h"

/* Makes a blended material opaque if alpha is 1 in its factor, all over its base color map and at
   every vertex that has it, at all times. It follows scene_decode_images. */
TW_MUST_CHECK bool scene_make_needless_blends_opaque(Scene *scene, tw_error *error);

#endif
