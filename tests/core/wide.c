/* The wide operations and texel formats of every instruction set that this CPU runs. */
#include "tests/core/wide_checks.h"
#include "tilewright/settings.h"

#define ADD_CHECKS(isa, id) \
    if (tw_isa_available(id)) { \
        add_primitive_tests_##isa(tests); \
        add_format_tests_##isa(tests); \
    }

void add_tests(TCase *tests) {
    ADD_CHECKS(portable, TW_ISA_PORTABLE)
#if defined(__x86_64__)
    ADD_CHECKS(avx2, TW_ISA_AVX2)
    ADD_CHECKS(avx512, TW_ISA_AVX512)
#elif defined(__aarch64__)
    ADD_CHECKS(neon, TW_ISA_NEON)
#endif
}
