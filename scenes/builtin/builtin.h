/* Scenes generated in code. */
#ifndef SCENES_BUILTIN_BUILTIN_H
#define SCENES_BUILTIN_BUILTIN_H

#include "scenes/scene.h"

#define BUILTIN_PREFIX "builtin:"

typedef struct builtin_scene {
    const char *name; /* with the prefix */
    const char *help;
    bool (*build)(scene *scene); /* false when memory runs out */
} builtin_scene;

extern const builtin_scene builtin_scenes[];
extern const uint32_t builtin_scene_count;

/* Builds the named scene into an empty one, which the caller finishes or frees. */
TW_MUST_CHECK bool builtin_load(scene *scene, const char *name, tw_error *error);

#endif
