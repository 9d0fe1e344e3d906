/* A module of its own, which a browser without relaxed SIMD rejects. The operands come from the
   page, so that no compiler can fold them. */
#include <wasm_simd128.h>

__attribute__((export_name("multiplyAdd"))) float multiply_add(float a, float b, float c);

float multiply_add(float a, float b, float c) {
    return wasm_f32x4_extract_lane(
        wasm_f32x4_relaxed_madd(wasm_f32x4_splat(a), wasm_f32x4_splat(b), wasm_f32x4_splat(c)), 0);
}
