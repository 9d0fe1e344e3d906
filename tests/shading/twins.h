/* Runs a built-in shader and its twin in GLSL on one batch of made-up inputs. */
#ifndef TESTS_SHADING_TWINS_H
#define TESTS_SHADING_TWINS_H

#include "shaders/shaders.h"

/* X(name). In GLSL each is a constant that is true or false. The last six are in the order of
   Extension, and each brings all of its maps. */
/* clang-format off */
#define FEATURES(X) \
    X(UNLIT) X(LIT) X(BASE_MAP) X(FINISH_MAP) X(NORMAL_MAP) X(OCCLUSION_MAP) X(EMISSIVE_MAP) \
    X(TRANSFORMED) X(COLORS) X(BLENDED) X(GLOSSY) X(ENVIRONMENT) X(BACKDROP) X(SUN) X(LAMPS) \
    X(POINTS) X(HALF) X(TONE_MAPPED) X(MORPHED) X(SKINNED) X(DISPLACED) X(PLACED) \
    X(MORPHED_UVS) X(MORPHED_COLORS) X(INFLUENCED) \
    X(EXTENDED) X(CLEARCOAT) X(SHEEN) X(VOLUME) X(IRIDESCENCE) X(ANISOTROPY)

#define FEATURE_NUMBER(name) FEATURE_##name,
#define FEATURE_BIT(name) WITH_##name = 1 << FEATURE_##name,
enum { FEATURES(FEATURE_NUMBER) };
enum { FEATURES(FEATURE_BIT) };
/* clang-format on */

enum { TWIN_LANES = 64, TWIN_LIGHTS = 4, HEIGHTS_SIDE = 4, TWIN_RESULTS = 16 };

/* Each map's binding is its kind, and these follow. */
enum { BINDING_ENVIRONMENT = MAP_COUNT, BINDING_BACKDROP, BINDING_SHEEN_ALBEDO, TWIN_BINDINGS };

/* Where each input starts, at four floats for each location of the GLSL. */
enum {
    AT_UV = 0,
    AT_COLOR = 4,
    AT_NORMAL = 8,
    AT_TANGENT = 12,
    AT_STORED = 16,
    AT_JOINTS = 24,
    AT_POSITION = 32,
    AT_NUMBER = 36,
    TWIN_INPUTS = 40
};

/* What both of them read. It points into itself. */
typedef struct TwinInputs {
    tw_lanes lanes[TWIN_INPUTS], x, y, z, facing;
    FrameUniforms frame;
    ShaderMaterial surface;
    Instance instance;
    DrawUniforms draw;
    CopyUniforms copy;
    Lamp lamps[TWIN_LIGHTS];
    float points[TWIN_LIGHTS][8], point_arrays[6][16];
    JointMatrix joints[2];
    float deltas[4 * TWIN_LANES], morph_weight;
    float influences[2][TWIN_LANES]; /* a fifth joint, and its weight */
    MorphTarget target;
    uint32_t features, heights[HEIGHTS_SIDE * HEIGHTS_SIDE];
} TwinInputs;

void twin_inputs_fill(TwinInputs *inputs, uint32_t features);

/* The source of the twin, with the uniforms as constants. The caller frees it. */
char *twin_source(const TwinInputs *inputs, const char *file, const char *function);

#endif
