/* The sun rig in GLSL, specialized for one material with its factors as constants. */
#ifndef BENCH_GLSL_H
#define BENCH_GLSL_H

#include "bench/gl.h"

/* Locations that the programs and their callers agree on. A map's unit is its SceneMapKind. */
enum {
    ATTRIBUTE_POSITION,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_TANGENT,
    ATTRIBUTE_COLOR,
    ATTRIBUTE_UV, /* one for each set */
};
enum { UNIFORM_TO_CLIP, UNIFORM_TO_WORLD, UNIFORM_FOR_NORMALS, UNIFORM_HANDEDNESS };

typedef enum GlslPass {
    GLSL_FORWARD,
    GLSL_DEPTH,       /* the prepass */
    GLSL_AFTER_DEPTH, /* needs no alpha test, since depth must be equal */
    GLSL_PASS_COUNT
} GlslPass;

typedef struct GlslVariant {
    const SceneMaterial *material;
    ShaderKind shader;
    GlslPass pass;
    bool vertex_colors, multisampled;
} GlslVariant;

typedef struct GlslProgram {
    GLuint name;
    ShaderKind shader; /* what it really computes, and so which uniforms it has */
    uint32_t maps;     /* a bit for each SceneMapKind that it samples */
} GlslProgram;

/* Variants with the same text share a program. All zero is empty. */
typedef struct GlslCache {
    struct GlslEntry *entries;
} GlslCache;

TW_MUST_CHECK bool glsl_program(GlslCache *cache, const GlslVariant *variant, GlslProgram *program,
                                tw_error *error);
void glsl_cache_free(GlslCache *cache);

#endif
