/* What a scene from a file may demand. Each limit lies above what ordinary models need, and grows
   with the size of the files, so that a small one cannot ask for all memory or for hours.
   docs/limits.md lists these. */
#ifndef SCENES_ALLOWANCE_H
#define SCENES_ALLOWANCE_H

#include "scenes/load_options.h"

enum { LIMIT_LIGHTS = 16384, ALLOWANCE_MOST_FACTOR = 256, MIB_SHIFT = 20 };

typedef enum LoadResource {
    RESOURCE_READER_MIB,   /* the files and the geometry that a reader holds */
    RESOURCE_POLYGONS_MIB, /* an estimate for making primitives of an OBJ or PLY file */
    RESOURCE_IMAGE_MIB,
    RESOURCE_DRACO_MIB, /* for one mesh */
    RESOURCE_NODES,
    RESOURCE_PRIMITIVES,
    RESOURCE_TRIANGLES,
    RESOURCE_JOINTS,
    RESOURCE_MORPHED_VERTICES,
    RESOURCE_EXTRA_INFLUENCES,
    RESOURCE_IMPORTER_MIB,
    RESOURCE_IMPORTER_SECONDS, /* of CPU time */
    RESOURCE_COUNT
} LoadResource;

/* For `input_bytes` while some files are still unread: the limit is then the highest that any input
   could give. */
#define ALLOWANCE_ANY_INPUT UINT64_MAX

/* The end of every message about these limits. */
#define ALLOWANCE_HINT "--allowance N multiplies such limits"

uint64_t allowance_of(LoadResource resource, uint64_t input_bytes, const LoadOptions *options);

TW_MUST_CHECK bool allowance_check(LoadResource resource, uint64_t amount, uint64_t input_bytes,
                                   const LoadOptions *options, tw_error *error);

/* Refuses a scene that would cost more to draw than the size of its files allows. It decodes no
   image. */
TW_MUST_CHECK bool allowance_check_scene(const Scene *scene, uint64_t input_bytes,
                                         const LoadOptions *options, tw_error *error);

#endif
