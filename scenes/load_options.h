/* What users may choose about how a scene is read. All zero is the defaults. */
#ifndef SCENES_LOAD_OPTIONS_H
#define SCENES_LOAD_OPTIONS_H

#include "scenes/scene.h"

typedef struct LoadOptions {
    SceneUp up;                 /* scene_load applies it, whatever the format */
    const char *allowed_folder; /* one more that the scene may read files under, or NULL */
    bool keep_uvs;              /* the first set, even where no map needs it */
    /* These choose among a glTF file's own. The texts are a name or an index, or NULL. */
    const char *animation, *camera;
    bool has_scene_index;
    uint32_t scene_index;
} LoadOptions;

#endif
