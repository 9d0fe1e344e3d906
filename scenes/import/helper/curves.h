/* Numbers that change with time, as FBX and Collada store them. A scene cannot play them as they
   are, since a node's transform is a formula of many, with Euler angles and pivots. So the formula
   is sampled at each key, and 120 times a second between keys that lie far apart. */
#ifndef SCENES_IMPORT_HELPER_CURVES_H
#define SCENES_IMPORT_HELPER_CURVES_H

#include "scenes/import/helper/importer.h"

/* How a curve goes from a key to the next. */
typedef enum KeyKind {
    KEY_LINEAR,
    KEY_BEZIER,
    KEY_HOLD,      /* keeps its value until the next key */
    KEY_HOLD_NEXT, /* takes the next key's value at once */
    /* Linear, but an entry of a matrix. A blend of two matrices would shrink what it turns, so it
       asks for no samples between its keys. */
    KEY_MATRIX
} KeyKind;

/* A control point of a Bezier curve, as an offset from its key. */
typedef struct Handle {
    double seconds, value;
} Handle;

typedef struct Key {
    double time, value;
    Handle in, out;
    KeyKind kind;
} Key;

typedef struct Curve {
    Key *keys;
    size_t count;
} Curve;

/* A number that has `value` unless it has a curve. */
typedef struct Varying {
    double value;
    Curve curve;
} Varying;

/* Keys are of use only if their times are in order, and all their numbers within reason. */
bool curve_is_sound(Curve curve);

/* Outside its keys a curve keeps the value of the nearest one. */
double varying_at(const Varying *number, double time);

/* Adds the times within the importer's clip that some numbers need, if they have curves. */
void timeline_add(Importer *importer, Timeline *timeline, const Varying *numbers, size_t count);

/* Puts the times in order, each once. Nothing can be added afterward. */
void timeline_finish(Timeline *timeline);

/* A track of rows of `count` numbers. */
Track track_sample(Importer *importer, const Varying *numbers, size_t count);

#endif
