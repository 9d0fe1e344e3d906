/* All that differs between the two modules. `lower` puts these in the place of LLVM's own
 * operations. */
#include <math.h>
#include <wasm_simd128.h>

#include "web/kernels/exact_fma.h"

/* Each group of kernels gets a copy. */
#define INLINED __attribute__((always_inline, weak))

FourFloats multiply_add_v4f32(FourFloats a, FourFloats b, FourFloats c);
float multiply_add_f32(float a, float b, float c);
typedef int16_t EightHalves __attribute__((vector_size(16)));
EightHalves multiply_q15(EightHalves a, EightHalves b);
v128_t truncate_v4f32(FourFloats value);

/* The relaxed forms of these two differ only for results that do not fit, which no kernel uses. */
INLINED EightHalves multiply_q15(EightHalves a, EightHalves b) {
#ifdef __wasm_relaxed_simd__
    return __builtin_wasm_relaxed_q15mulr_s_i16x8(a, b);
#else
    return __builtin_wasm_q15mulr_sat_s_i16x8(a, b);
#endif
}

INLINED v128_t truncate_v4f32(FourFloats value) {
#ifdef __wasm_relaxed_simd__
    return __builtin_wasm_relaxed_trunc_s_i32x4_f32x4(value);
#else
    return __builtin_wasm_trunc_saturate_s_i32x4_f32x4(value);
#endif
}

INLINED FourFloats multiply_add_v4f32(FourFloats a, FourFloats b, FourFloats c) {
#ifdef __wasm_relaxed_simd__
    /* The page loads this module only after probe.c has found that it is fused. */
    return __builtin_wasm_relaxed_madd_f32x4(a, b, c);
#else
    return exact_fma_of_four(a, b, c);
#endif
}

#ifdef __wasm_relaxed_simd__
INLINED float multiply_add_f32(float a, float b, float c) {
    return multiply_add_v4f32((FourFloats){a, a, a, a}, (FourFloats){b, b, b, b},
                              (FourFloats){c, c, c, c})[0];
}
#else
__attribute__((weak)) float multiply_add_f32(float a, float b, float c) {
    return exact_fma(a, b, c);
}
#endif

/* The rest of the program calls this, as does a vector of any other length. Emscripten's own
   misrounds subnormal ties. */
__attribute__((weak)) float fmaf(float a, float b, float c) {
    return multiply_add_f32(a, b, c);
}
