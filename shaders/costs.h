/* What each part of the built-in shaders costs a lane. A shader reports a part where it runs it,
   outside its loops over lanes. tests/shading/costs.c holds these figures to the counts of the same
   formulas in GLSL, so change a formula and its twin in that folder together. */
#ifndef SHADERS_COSTS_H
#define SHADERS_COSTS_H

#include "tilewright/shader.h"

/* X(name, arithmetic, special functions, texture lookups, loads) */
#define SHADER_PARTS(X) \
    X(ARITHMETIC, 1, 0, 0, 0) /* such as a factor on one channel */ \
    X(LOOKUP, 0, 0, 1, 0) \
    X(UV_TRANSFORM, 4, 0, 0, 0) \
    X(VERTEX_NORMAL, 13, 1, 0, 0) \
    X(NORMAL_MAP, 32, 1, 0, 0) \
    X(SPECULAR_GLOSSINESS, 48, 3, 0, 0) \
    X(EYE_DIRECTION, 13, 1, 0, 0) \
    X(POSITION_FROM_DEPTH, 15, 1, 0, 0) \
    X(ENVIRONMENT, 102, 1, 1, 0) \
    X(OCCLUSION, 5, 0, 0, 0) \
    X(INCIDENCE, 4, 0, 0, 0) /* the cosine between the normal and a light */ \
    X(LIT_REFLECTION, 7, 0, 0, 0) \
    X(PBR_REFLECTION, 55, 4, 0, 0) /* after INCIDENCE */ \
    X(PBR_HORIZON, 2, 0, 0, 0)     /* the part of that which never has half precision */ \
    X(LIGHT_TEST, 19, 0, 0, 1) \
    X(POINT_LIGHT, 22, 1, 0, 2) /* a light's direction and strength, without its reflection */ \
    X(LAMP, 35, 2, 0, 3) \
    X(TONE_MAP, 26, 2, 0, 0) \
    X(GLASS, 31, 0, 0, 0) \
    X(GLASS_OVER, 33, 1, 0, 0) /* laying it over the pixel */ \
    X(GLASS_BLUR, 49, 0, 4, 0) \
    X(FRESNEL, 13, 0, 0, 0) /* of any material with extensions */ \
    X(IRIDESCENCE, 268, 33, 0, 0) \
    X(ANISOTROPY, 30, 1, 0, 0) \
    X(ANISOTROPY_MAP, 6, 0, 0, 0) \
    X(SHEEN, 10, 1, 1, 0) \
    X(SHEEN_MASKING, 25, 6, 0, 0) \
    X(CLEARCOAT, 11, 0, 0, 0) \
    X(EXTENDED_REFLECTION, 34, 0, 0, 0) /* of one light, without its lobes */ \
    X(ISOTROPIC_LOBE, 43, 4, 0, 0) \
    X(ANISOTROPIC_LOBE, 70, 5, 0, 0) \
    X(SHEEN_LOBE, 37, 9, 0, 0) \
    X(CLEARCOAT_LOBE, 35, 3, 0, 0) \
    X(EXTENDED_ENVIRONMENT, 111, 1, 1, 0) \
    X(BENT_NORMAL, 30, 2, 0, 0) \
    X(CLEARCOAT_ENVIRONMENT, 29, 1, 1, 0) \
    X(EXTENDED_GLASS, 36, 0, 0, 0) \
    X(VOLUME, 66, 6, 4, 0) \
    X(VOLUME_SCALE, 20, 1, 0, 0) \
    X(XRAY, 16, 0, 0, 0) \
    X(PACK_NORMAL, 14, 1, 0, 0) \
    X(UNPACK_NORMAL, 23, 1, 0, 0) \
    X(COPY, 4, 0, 1, 0) \
    X(SKYBOX, 41, 3, 1, 0) \
    X(GROUND_SHADOW, 10, 0, 1, 0) \
    X(CLIP_POSITION, 16, 0, 0, 0) \
    X(WORLD_POSITION, 12, 0, 0, 0) \
    X(DIRECTION, 16, 1, 0, 0) /* a normal or a tangent, turned to world space */ \
    X(MORPH_TARGET, 4, 0, 0, 1) \
    X(MORPH_COLOR, 5, 0, 0, 1) \
    X(MORPH_UV, 3, 0, 0, 1) \
    X(INFLUENCE_POSITION, 15, 0, 0, 6) /* each after the first four */ \
    X(INFLUENCE_DIRECTION, 12, 0, 0, 5) \
    X(SKIN_POSITION, 65, 0, 0, 16) \
    X(SKIN_NORMAL, 94, 1, 0, 12) \
    X(SKIN_TANGENT, 45, 0, 0, 12) \
    X(TESSELLATION_LEVEL, 7, 1, 0, 0) \
    X(DISPLACEMENT, 68, 1, 0, 4) \
    X(SPIKE, 67, 4, 0, 0)

#define PART_NAME(name, ...) PART_##name,
typedef enum ShaderPart { SHADER_PARTS(PART_NAME) PART_COUNT } ShaderPart;

/* A part that some lanes run a number of times. */
typedef struct PartUse {
    ShaderPart part;
    uint32_t times;
    bool half_precision;
    const uint32_t *mask; /* as for tw_count_operations */
} PartUse;

/* The meter must not be NULL. */
__attribute__((cold)) void count_use(tw_meter *meter, PartUse use);

/* A shader that reports a part 0 times has still reported, and so has a known cost. */
TW_INLINE void count_part(tw_meter *meter, ShaderPart part, uint32_t times) {
    if (meter) count_use(meter, (PartUse){part, .times = times});
}

/* For work that has no figure. */
TW_INLINE void count_unknown(tw_meter *meter) {
    if (meter) meter->incomplete = true;
}

#endif
