/* Each fills an empty scene, and returns false when memory runs out. */
#ifndef SCENES_BUILTIN_BUILDERS_H
#define SCENES_BUILTIN_BUILDERS_H

#include "scenes/scene.h"

bool atrium_build(Scene *scene);

#endif
