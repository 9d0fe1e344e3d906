#include "raster/kernels.h"

#if defined(__x86_64__)
#include <cpuid.h>

/* Clang 14 has no name for this in __builtin_cpu_supports. */
static bool has_f16c(void) {
    unsigned a, b, c, d;
    return __get_cpuid(1, &a, &b, &c, &d) && c & bit_F16C;
}
#endif

const Kernels *kernels_for(tw_isa isa) {
#if defined(__x86_64__)
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi2") && has_f16c();
    bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    if (isa == TW_ISA_AVX512 && avx512) return &kernels_avx512;
    if (isa == TW_ISA_AVX2 && avx2) return &kernels_avx2;
#elif defined(__aarch64__)
    if (isa == TW_ISA_NEON) return &kernels_neon;
#endif
    return isa == TW_ISA_PORTABLE ? &kernels_portable : NULL;
}
