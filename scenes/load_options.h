/* What users may choose about how a scene is read. All zero is the defaults. */
#ifndef SCENES_LOAD_OPTIONS_H
#define SCENES_LOAD_OPTIONS_H

#include "base/file.h"
#include "scenes/scene.h"

/* What becomes of a texture or a material library that cannot be read or decoded. */
typedef enum MissingFiles { MISSING_FILES_WARN, MISSING_FILES_ERROR } MissingFiles;

enum { LOAD_MOST_HIDDEN = 128 };

typedef struct LoadOptions {
    SceneUp up;                 /* scene_load applies it, whatever the format */
    const char *allowed_folder; /* one more that the scene may read files under, or NULL */
    bool keep_uvs;              /* the first set, even where no map needs it */
    bool animated;              /* otherwise what cannot be animated gets no warning */
    MissingFiles missing_files;
    double allowance; /* multiplies the limits of allowance.h; 0 is 1 */
    uint32_t threads; /* that decode images; 0 is every core */
    FileSink inputs;  /* told of every file that the model names, even if loading fails */
    /* Once another thread sets this, loading fails at its next chance. It may be NULL. */
    const _Atomic bool *cancelled;
    /* These choose among a file's own. The texts are a name or an index, or NULL. */
    const char *animation, *camera, *variant;
    bool has_scene_index;
    uint32_t scene_index;
    const char *hidden[LOAD_MOST_HIDDEN]; /* nodes' names or numbers, whatever the format */
    uint32_t hidden_count;
} LoadOptions;

/* Fails if the flag, which may be NULL, is set. */
static inline bool load_goes_on(const _Atomic bool *cancelled, tw_error *error) {
    return !cancelled || !*cancelled || TW_FAIL(error, TW_ERROR_SYSTEM, "loading was cancelled");
}

#endif
