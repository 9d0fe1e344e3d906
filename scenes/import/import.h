/* FBX, Collada and 3MF. They are read in a helper program, mostly by assimp, so that a crash, a
   hang or a runaway allocation ends as an error, and so that nobody else pays for loading its
   libraries. */
#ifndef SCENES_IMPORT_IMPORT_H
#define SCENES_IMPORT_IMPORT_H

#include "scenes/load_options.h"

typedef enum ImportFormat { IMPORT_FBX, IMPORT_COLLADA, IMPORT_3MF, IMPORT_NONE } ImportFormat;

/* By the path's extension, in either case. */
ImportFormat import_format(const char *path);
const char *import_extension(ImportFormat format); /* with its dot */

/* Fills an empty scene, which the caller finishes or frees. The caller adds the path to errors. */
TW_MUST_CHECK bool import_load(Scene *scene, const char *path, const LoadOptions *options,
                               const Warnings *warnings, tw_error *error);

/* Its second half, for the bytes that the helper wrote. */
TW_MUST_CHECK bool import_read_reply(Scene *scene, const uint8_t *bytes, size_t size,
                                     const char *path, const LoadOptions *options,
                                     const Warnings *warnings, tw_error *error);

/* For a file that the glTF reader refused: if neither its extension nor its first bytes are glTF's,
   the error becomes a list of the formats. */
void import_explain_unknown(const char *path, tw_error *error);

#endif
