/* Checks a scene's pictures against the committed hashes in hashes.txt. */
#ifndef TESTS_CORE_HASH_TABLE_H
#define TESTS_CORE_HASH_TABLE_H

#include "renderer/renderer.h"

typedef struct Variant {
    const char *name;
    RenderOptions options; /* the size defaults to a small one; backend and settings are ignored */
    struct {
        tw_setting setting;
        const char *value; /* or NULL */
    } set;
    bool posed; /* at a moment of the animation; such variants come last */
} Variant;

typedef struct HashedScene {
    const char *name; /* in the table */
    const char *path;
    CameraRequest camera;
    const Variant *variants;
    uint32_t variant_count;
    void (*build)(Scene *scene); /* for a scene that has no path */
} HashedScene;

/* Draws each variant on every backend, on 1, 2 and 5 threads and with every instruction set. */
void check_hashes(const HashedScene *hashed);

#endif
