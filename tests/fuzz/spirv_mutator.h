/* Changes one word of a SPIR-V module that lies anywhere in the input, and keeps its instructions'
   lengths. A change of bytes seldom gives another id or opcode that the translator accepts. */
#ifndef TESTS_FUZZ_SPIRV_MUTATOR_H
#define TESTS_FUZZ_SPIRV_MUTATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* False if the input has no module. */
bool spirv_mutate(uint8_t *bytes, size_t size, unsigned seed);

#endif
