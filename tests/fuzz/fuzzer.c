/* libFuzzer's entry points. scripts/fuzz runs it as

       TILEWRIGHT_FUZZ_TARGET=NAME fuzzer [FLAGS] CORPUS SEEDS

   in a folder of its own, where it keeps the input. With no name it lists the targets. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/glb_mutator.h"
#include "tests/fuzz/spirv_mutator.h"
#include "tests/fuzz/targets.h"

#define ENTRY __attribute__((visibility("default")))
ENTRY int LLVMFuzzerInitialize(const int *count, char **const *arguments);
ENTRY int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
ENTRY size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);

static const FuzzTarget *target;

int LLVMFuzzerInitialize(const int *count, char **const *arguments) {
    (void)count;
    (void)arguments;
    const char *name = getenv("TILEWRIGHT_FUZZ_TARGET");
    for (int i = 0; i < fuzz_target_count; i++) {
        if (name && strcmp(name, fuzz_targets[i].name) == 0) target = &fuzz_targets[i];
    }
    if (target) return 0;
    if (name) fprintf(stderr, "There is no target '%s'. These are:\n", name);
    for (int i = 0; i < fuzz_target_count; i++) puts(fuzz_targets[i].name);
    exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    tw_error error;
    fuzz_run(target, ".", bytes, size, &error);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    if (seed % 2 && spirv_mutate(bytes, size, seed)) return size;
    const size_t changed = seed % 8 ? glb_mutate(bytes, size, room, seed) : 0;
    return changed ? changed : LLVMFuzzerMutate(bytes, size, room);
}
