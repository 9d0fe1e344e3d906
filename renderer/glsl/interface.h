/* What a user's GLSL fragment shader may declare, as docs/shaders.md describes it. Inputs are known
   by their locations, and uniforms and samplers by their names. */
#ifndef RENDERER_GLSL_INTERFACE_H
#define RENDERER_GLSL_INTERFACE_H

#include "renderer/glsl/shader.h"
#include "shaders/shaders.h"

/* The maps that have a sampler. Each one's slot is its MapKind. */
enum { GLSL_MAP_COUNT = MAP_EMISSIVE + 1 };

typedef enum GlslLocation {
    GLSL_POSITION,
    GLSL_NORMAL,
    GLSL_UV, /* of the base color map */
    GLSL_COLOR,
    GLSL_TANGENT, /* + a later MapKind gives that map's coordinates */
    GLSL_LOCATION_COUNT = GLSL_TANGENT + GLSL_MAP_COUNT
} GlslLocation;

/* The map whose coordinates a location holds, or ABSENT. */
static inline int32_t glsl_map_at(GlslLocation location) {
    if (location == GLSL_UV) return MAP_BASE_COLOR;
    return location > GLSL_TANGENT ? (int32_t)location - GLSL_TANGENT : ABSENT;
}

/* X(name, floats) */
#define GLSL_UNIFORMS(X) \
    X(eye, 3) \
    X(sun_direction, 3) \
    X(time, 1) \
    X(resolution, 2) \
    X(base_color_factor, 4) \
    X(metallic_factor, 1) \
    X(roughness_factor, 1) \
    X(emissive_factor, 3) \
    X(normal_scale, 1) \
    X(occlusion_strength, 1)

/* The one buffer behind all of a shader's uniform blocks, in slot 0. */
#define GLSL_UNIFORM_MEMBER(name, floats) float name[floats];
typedef struct GlslUniforms {
    GLSL_UNIFORMS(GLSL_UNIFORM_MEMBER)
} GlslUniforms;

/* Checks what the module declares, and rewrites its offsets and bindings to those above. */
TW_MUST_CHECK bool glsl_interface_bind(GlslShader *shader, tw_error *error);

#endif
