/* Scenes generated in code. */
#ifndef SCENES_BUILTIN_BUILTIN_H
#define SCENES_BUILTIN_BUILTIN_H

#include "scenes/scene.h"

#define BUILTIN_PREFIX "builtin:"

typedef struct BuiltinScene {
    const char *name; /* with the prefix */
    const char *help;
    bool (*build)(Scene *scene); /* false when memory runs out */
} BuiltinScene;

extern const BuiltinScene builtin_scenes[];
extern const uint32_t builtin_scene_count;

/* Builds the named scene into an empty one, which the caller finishes or frees. */
TW_MUST_CHECK bool builtin_load(Scene *scene, const char *name, tw_error *error);

#endif
