/* Changing a model's bytes at random nearly always breaks its JSON. This changes its values. */
#ifndef TESTS_FUZZ_GLB_MUTATOR_H
#define TESTS_FUZZ_GLB_MUTATOR_H

#include <stddef.h>
#include <stdint.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

/* Changes a GLB file in place and returns its new size, or 0 if it is none or does not fit. */
size_t glb_mutate(uint8_t *bytes, size_t size, size_t room, unsigned seed);

#endif
