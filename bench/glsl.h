/* The sun rig in GLSL, specialized for one material with its factors as constants. The same text
   serves OpenGL and Vulkan. */
#ifndef BENCH_GLSL_H
#define BENCH_GLSL_H

#include "app/run/request.h"

/* Locations that the programs and their callers agree on. A map's binding is its SceneMapKind. */
typedef enum GlslAttribute {
    ATTRIBUTE_POSITION,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_TANGENT,
    ATTRIBUTE_COLOR,
    ATTRIBUTE_UV0,
    ATTRIBUTE_UV1,
    ATTRIBUTE_COUNT
} GlslAttribute;
enum { UNIFORM_TO_CLIP, UNIFORM_TO_WORLD, UNIFORM_FOR_NORMALS, UNIFORM_HANDEDNESS }; /* OpenGL's */
enum { SET_MAPS, SET_TRANSFORMS, SET_COUNT };                                        /* Vulkan's */

/* In floats. */
static inline uint32_t glsl_attribute_width(GlslAttribute attribute) {
    return attribute >= ATTRIBUTE_UV0 ? 2 : attribute >= ATTRIBUTE_TANGENT ? 4 : 3;
}

/* A draw's uniforms, laid out as their block is. Matrices are stored by columns. */
typedef struct GlslTransforms {
    float to_clip[16];
    float to_world[16]; /* with the eye at the origin */
    float for_normals[16];
    float handedness;
} GlslTransforms;

typedef enum GlslStage { GLSL_VERTEX, GLSL_FRAGMENT, GLSL_STAGE_COUNT } GlslStage;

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
    char *definitions;    /* programs with the same ones are the same */
    ShaderKind shader;    /* what it really computes, and so which uniforms it has */
    uint32_t maps;        /* a bit for each SceneMapKind that it samples */
    uint32_t attributes;  /* a bit for each GlslAttribute that it reads */
    bool needs_fragments; /* whether its fragment shader does anything */
} GlslProgram;

/* Free the program even on failure. */
TW_MUST_CHECK bool glsl_program_init(GlslProgram *program, const GlslVariant *variant,
                                     tw_error *error);
void glsl_program_free(GlslProgram *program);

/* The caller frees the text. It is NULL if memory runs out. */
char *glsl_source(const GlslProgram *program, GlslStage stage);

#endif
