/* Opens a scene by the name that users give it. */
#ifndef SCENES_LOAD_H
#define SCENES_LOAD_H

#include "scenes/load_options.h"

/* `name` is a file's path or "builtin:NAME". NULL options are the defaults. On failure the scene is
   left empty, and the message begins with the name. */
TW_MUST_CHECK bool scene_load(Scene *scene, const char *name, const LoadOptions *options,
                              const Warnings *warnings, tw_error *error);

/* Whether its extension is that of a model or an image that scene_load reads. */
bool scene_load_accepts(const char *path);

#endif
