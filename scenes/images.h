/* Finding out, as a model loads, which of its image files decode. */
#ifndef SCENES_IMAGES_H
#define SCENES_IMAGES_H

#include "scenes/load_options.h"

enum { IMAGES_MOST_SOURCES = 3 }; /* of one texture: its first image, and the fallbacks */

/* Decodes the files that the maps use, on several threads, and keeps each result for the first
   image_decode. A map whose image fails moves to that image's fallback, or else is lost as if the
   file were missing. Files that no map then uses are removed from the scene. */
TW_MUST_CHECK bool scene_decode_images(Scene *scene, const char *path, const LoadOptions *options,
                                       const Warnings *warnings, tw_error *error);

#endif
