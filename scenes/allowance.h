/* What a scene from a file may demand. Most of it is earned by the size of its files, so that a
   small file cannot ask for gigabytes or hours. docs/limits.md lists these. */
#ifndef SCENES_ALLOWANCE_H
#define SCENES_ALLOWANCE_H

#include "scenes/scene.h"

enum {
    LIMIT_NODES = 1000000,
    LIMIT_DRAWN_PRIMITIVES = 1000000,
    LIMIT_DRAWN_TRIANGLES = 250000000,
    LIMIT_LIGHTS = 16384,
    MIB_SHIFT = 20,
};

/* For files of this many bytes: the geometry and files that a reader may hold, and what the
   decoders of pictures and of Draco meshes may make. */
uint64_t allowance_of_decoded_bytes(uint64_t input_bytes);
uint64_t allowance_of_unpacked_bytes(uint64_t input_bytes);

/* Refuses a scene that would cost more to draw than its files have earned. It decodes no image. */
TW_MUST_CHECK bool allowance_check_scene(const Scene *scene, uint64_t input_bytes, tw_error *error);

#endif
