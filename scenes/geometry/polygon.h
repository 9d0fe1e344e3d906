/* Cuts polygons into triangles, for the formats whose faces have any number of corners. */
#ifndef SCENES_GEOMETRY_POLYGON_H
#define SCENES_GEOMETRY_POLYGON_H

#include <stdint.h>

#include "tilewright/error.h"

/* The work on a concave polygon can grow as the square of its corners. */
enum { POLYGON_MAX_CORNERS = 32768 };

/* `vertices` are `count` valid indices of xyz `positions`, at least 3, in order around the outline.
   It writes `count - 2` triangles with the polygon's winding, each as three corners from 0 to
   `count - 1`. They fill exactly the outline, which may be concave, and may touch itself, as it
   does where a slit leads to a hole. An outline that crosses itself has no inside, and is only
   covered. It fails past the limit, or when memory runs out. */
TW_MUST_CHECK bool geometry_triangulate(const float *positions, const uint32_t *vertices,
                                        uint32_t count, uint32_t *triangles, tw_error *error);

#endif
