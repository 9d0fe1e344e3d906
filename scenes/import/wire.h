/* The helper's reply: any warnings and named files, then an error or a scene. Each function both
   writes and reads, so the two sides cannot disagree. Reading trusts nothing: it checks every
   size, index and number, and never allocates an array that the reply does not hold. */
#ifndef SCENES_IMPORT_WIRE_H
#define SCENES_IMPORT_WIRE_H

#include <stdio.h>

#include "scenes/allowance.h"

typedef struct Wire {
    FILE *output; /* NULL for reading */
    const uint8_t *input;
    size_t remaining;
    tw_status failure; /* once it is set, nothing more is transferred */
} Wire;

typedef enum WireKind {
    WIRE_WARNING,
    WIRE_ERROR,
    WIRE_SCENE,
    WIRE_MISSING_FILE, /* its name and the cause */
    WIRE_NAMED_FILE,   /* what the file is to the scene; wire_path follows */
    WIRE_KIND_COUNT
} WireKind;

typedef struct WireMessage {
    WireKind kind;
    tw_error content;
} WireMessage;

bool wire_message(Wire *wire, WireMessage *message);

bool wire_path(Wire *wire, char path[PATH_MAX]);

/* Primitives go without tangents and may lack normals; their weights need not add up to 1. A node
   that moves has a channel for each part of its transform that is not the identity. */
bool wire_scene(Wire *wire, Scene *scene);

#endif
