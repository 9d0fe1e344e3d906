/* The files that go beside a color image: depth, normals, object IDs and their legend. */
#ifndef APP_RUN_AUXILIARY_H
#define APP_RUN_AUXILIARY_H

#include "renderer/renderer.h"

typedef enum AuxiliaryKind {
    AUXILIARY_FILE_DEPTH,
    AUXILIARY_FILE_NORMALS,
    AUXILIARY_FILE_IDS,
    AUXILIARY_FILE_LEGEND,
    AUXILIARY_FILE_COUNT
} AuxiliaryKind;

typedef struct AuxiliaryOptions {
    const char *paths[AUXILIARY_FILE_COUNT]; /* or NULL */
    double near, far; /* the range of a depth PNG; if `far` is 0, each picture's own */
} AuxiliaryOptions;

size_t auxiliary_object_count(const Scene *scene);

/* The least and the greatest depth of what is drawn. Both start as 0, and stay so if nothing is. */
void auxiliary_depth_range(const tw_pixels *depths, double *near, double *far);

/* Makes one of the files from a frame that has its auxiliary images. The caller frees `*bytes`,
   even on failure. */
TW_MUST_CHECK bool auxiliary_encode(AuxiliaryKind kind, const AuxiliaryOptions *options,
                                    const Scene *scene, const FrameResult *frame, uint8_t **bytes,
                                    size_t *size, tw_error *error);

#endif
