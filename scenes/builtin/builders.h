/* Each fills an empty scene, and returns false when memory runs out. */
#ifndef SCENES_BUILTIN_BUILDERS_H
#define SCENES_BUILTIN_BUILDERS_H

#include "scenes/scene.h"

bool atrium_build(Scene *scene);
bool chart_build(Scene *scene);
bool foliage_build(Scene *scene);
bool game_build(Scene *scene);
bool layers_build(Scene *scene, uint32_t count);
bool lights_build(Scene *scene);
bool occlusion_build(Scene *scene);
bool straws_build(Scene *scene);
bool terrain_build(Scene *scene);
bool trianglebin_build(Scene *scene, uint32_t count);
bool ui_build(Scene *scene);

#endif
