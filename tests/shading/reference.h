/* The published formulas, in doubles and with libm. They share no code with the shaders. */
#ifndef TESTS_SHADING_REFERENCE_H
#define TESTS_SHADING_REFERENCE_H

#include "scenes/builtin/kit/numbers.h"

typedef struct Finish {
    Color base;
    double metallic, roughness;
} Finish;

/* glTF 2.0's appendix B, times the cosine. The directions are of length 1. */
Color reference_reflected(Finish finish, tw_dvec3 normal, tw_dvec3 to_eye, tw_dvec3 to_light);

/* Khronos PBR Neutral. */
Color reference_tone_map(Color color);

/* From linear light to an sRGB code that is not yet rounded, and back. */
double reference_code(double linear);
double reference_linear(double code);

#endif
