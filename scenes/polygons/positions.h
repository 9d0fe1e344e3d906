/* A file's positions. Those of a survey are millions of meters from the origin, where floats are
   half a meter apart. Such a model is moved to the origin, and its node moves it back in doubles.
 */
#ifndef SCENES_POLYGONS_POSITIONS_H
#define SCENES_POLYGONS_POSITIONS_H

#include "scenes/polygons/scanner.h"
#include "scenes/scene.h"

/* All zero is empty. */
typedef struct Positions {
    float (*points)[3];
    float (*remainders)[3];        /* what each float lacks of the file's number */
    size_t count, remainder_count; /* the rest have no remainder */
} Positions;

/* Each coordinate's `stepwise` is the float to keep. Returns false when memory runs out. */
TW_MUST_CHECK bool positions_add(Positions *positions, const ScannedNumber xyz[3]);

/* Moves the points if floats are too coarse for them, and gives the transform that undoes that.
   It frees the remainders. */
tw_dmat4 positions_recenter(Positions *positions);

void positions_free(Positions *positions);

#endif
