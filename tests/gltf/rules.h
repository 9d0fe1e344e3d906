/* What scenes/scene.h promises to those who draw a scene. */
#ifndef TESTS_GLTF_RULES_H
#define TESTS_GLTF_RULES_H

#include "scenes/scene.h"

/* The first rule that the scene breaks, or NULL. */
const char *scene_broken_rule(const Scene *scene);

#endif
