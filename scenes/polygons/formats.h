/* OBJ, PLY and STL: the formats that are a list of polygons, with no transforms or animation. */
#ifndef SCENES_POLYGONS_FORMATS_H
#define SCENES_POLYGONS_FORMATS_H

#include "scenes/phong/reader.h"

/* By the path's extension, in either case. */
bool polygons_accepts(const char *path);

/* Fills an empty scene, which the caller finishes or frees. The caller adds the path to errors. */
TW_MUST_CHECK bool polygons_load(Scene *scene, const char *path, const LoadOptions *options,
                                 const Warnings *warnings, tw_error *error);

/* Each format's reader adds primitives and nodes below the scene's one node. It may replace the
   file's bytes, or free them early and leave NULL. */
typedef bool PolygonReader(ModelReader *reader, FileBytes *file);
PolygonReader obj_read, ply_read, stl_read;

#endif
