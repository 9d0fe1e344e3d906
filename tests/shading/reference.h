/* The published formulas, in doubles and with libm. They share no code with the shaders. */
#ifndef TESTS_SHADING_REFERENCE_H
#define TESTS_SHADING_REFERENCE_H

#include "scenes/builtin/kit/numbers.h"
#include "scenes/extensions.h"

typedef struct Finish {
    Color base;
    double metallic, roughness;
} Finish;

/* glTF 2.0's appendix B, times the cosine. The directions are of length 1. */
Color reference_reflected(Finish finish, tw_dvec3 normal, tw_dvec3 to_eye, tw_dvec3 to_light);

/* Directions of length 1. The bitangent is the normal across the tangent. */
typedef struct Directions {
    tw_dvec3 normal, tangent, coat_normal, to_eye, to_light;
} Directions;

/* The same as reference_reflected, under the KHR_materials_ extensions. */
Color reference_extended(Finish finish, const SceneExtensions *own, Directions at);

/* The share of light that the clear coat takes from all beneath it. */
double reference_coat_share(const SceneExtensions *own, Directions at);

/* Khronos PBR Neutral. */
Color reference_tone_map(Color color);

/* From linear light to an sRGB code that is not yet rounded, and back. */
double reference_code(double linear);
double reference_linear(double code);

#endif
