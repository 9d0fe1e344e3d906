/* wide_primitives.c and wide_formats.c are compiled once for each instruction set. */
#ifndef TESTS_CORE_WIDE_CHECKS_H
#define TESTS_CORE_WIDE_CHECKS_H

#include "tests/support.h"

#define DECLARE_CHECKS(isa) \
    void add_primitive_tests_##isa(TCase *tests); \
    void add_format_tests_##isa(TCase *tests);

DECLARE_CHECKS(portable)
DECLARE_CHECKS(avx2)
DECLARE_CHECKS(avx512)
DECLARE_CHECKS(neon)

#endif
