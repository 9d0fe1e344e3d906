/* Mesa's llvmpipe as a second decoder of ETC2, EAC and BC blocks. */
#ifndef TESTS_IMAGES_LLVMPIPE_H
#define TESTS_IMAGES_LLVMPIPE_H

#include "tests/images/fixtures.h"

/* A test calls this before it decodes. */
void start_llvmpipe(void);

ReferenceDecoder decode_with_llvmpipe;

#endif
