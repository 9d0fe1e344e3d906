/* Each reader of users' input, as a function that libFuzzer and the replay test can call. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include <stddef.h>
#include <stdint.h>

#include "tilewright/error.h"

/* The same input twice: in a block of exactly its size, and in a file. */
typedef struct FuzzInput {
    const uint8_t *bytes;
    size_t size;
    const char *path;
} FuzzInput;

/* Returns whether the input was accepted, and aborts if what was made of it breaks a rule. */
typedef bool FuzzReader(const FuzzInput *input, tw_error *error);

typedef struct FuzzTarget {
    const char *name; /* also of its folder in seeds/ */
    const char *extension;
    FuzzReader *read;
} FuzzTarget;

extern const FuzzTarget fuzz_targets[];
extern const int fuzz_target_count;

/* Gives the bytes to the target, through a file in `folder`. A refusal must have a message. */
bool fuzz_run(const FuzzTarget *target, const char *folder, const uint8_t *bytes, size_t size,
              tw_error *error);

/* Aborts with the rule, unless it holds. */
void fuzz_require(bool holds, const char *rule);

FuzzReader fuzz_gltf, fuzz_model, fuzz_mtl, fuzz_wire, fuzz_texture, fuzz_hdr; /* scenes.c */
FuzzReader fuzz_fbx, fuzz_collada, fuzz_3mf;                                   /* importers.c */
FuzzReader fuzz_capture;                                                       /* capture.c */
FuzzReader fuzz_suite, fuzz_results, fuzz_preset, fuzz_lesson, fuzz_formula, fuzz_core, fuzz_queues,
    fuzz_options; /* texts.c */

#endif
