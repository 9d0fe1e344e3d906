/* What the parts of the wire format share. A function that takes a value returns what was written
   or read. After a failure that is 0 or NULL, or memory that is still to be freed. */
#ifndef SCENES_IMPORT_WIRE_VALUES_H
#define SCENES_IMPORT_WIRE_VALUES_H

#include "scenes/import/wire.h"

enum { WIRE_TEXT_SIZE = 1024 };

/* Both fail the wire unless all is well. The first is also false if it failed earlier. */
static inline bool wire_require(Wire *wire, bool condition) {
    if (!condition && !wire->failure) wire->failure = TW_ERROR_INVALID;
    return !wire->failure;
}

static inline bool wire_allocated(Wire *wire, const void *memory) {
    if (!memory) wire->failure = TW_ERROR_MEMORY;
    return memory != NULL;
}

void wire_bytes(Wire *wire, void *bytes, size_t size);
uint32_t wire_word(Wire *wire, uint32_t value, uint64_t limit); /* it is below the limit */
int32_t wire_index(Wire *wire, int32_t index, uint32_t count);  /* or SCENE_NONE */
void wire_factors(Wire *wire, float *values, size_t count, float low, float high); /* clamped */
void wire_matrix(Wire *wire, tw_dmat4 *matrix);                                    /* finite */

/* An array may be NULL. In the second, numbers that are not finite become 0. */
void *wire_array(Wire *wire, void *bytes, size_t size);
float *wire_finite_array(Wire *wire, float *values, size_t count);

/* Only an array's count. A reader gets zeroed elements, each of which must take a word or more. */
void *wire_elements(Wire *wire, void *elements, uint32_t *count, size_t size);

/* One line, with nothing in it that a terminal would obey. */
void wire_text(Wire *wire, const char *written, char line[WIRE_TEXT_SIZE]);

/* A count, and then each element, which a reader's function adds to the scene. */
void wire_each(Wire *wire, Scene *scene, uint32_t count,
               void (*transfer_one)(Wire *, Scene *, uint32_t));

/* wire_motion.c: a primitive's influences and morph targets, and a node's weights for those. */
void wire_deformers(Wire *wire, ScenePrimitive *primitive);
void wire_morph_weights(Wire *wire, const Scene *scene, SceneNode *node);

/* The skins, the clips and the one that is played. They come after the nodes. */
void wire_motion(Wire *wire, Scene *scene);

#endif
