/* The built-in shaders and their uniforms. They use only tilewright/shader.h, as a user's would,
   and are compiled once for each instruction set. Lighting happens in a space that has the world's
   axes, the eye at its origin and a scale near 1, whatever the scene's. */
#ifndef SHADERS_SHADERS_H
#define SHADERS_SHADERS_H

#include "tilewright/settings.h"
#include "tilewright/surface.h"

typedef enum ShaderKind {
    SHADER_PBR,
    SHADER_LIT,
    SHADER_UNLIT,
    SHADER_XRAY,
    SHADER_COUNT
} ShaderKind;

tw_description shader_describe(ShaderKind kind);

enum { ABSENT = -1, SHADER_UV_SETS = 2, SHADER_VIEWS = 2 };

typedef enum MapKind {
    MAP_BASE_COLOR,
    MAP_METALLIC_ROUGHNESS,
    MAP_NORMAL,
    MAP_OCCLUSION,
    MAP_EMISSIVE,
    MAP_TRANSMISSION,
    MAP_COUNT
} MapKind;

/* Where each part of a vertex starts among the attributes or the varyings, or ABSENT. */
typedef struct VertexLayout {
    int32_t uv[SHADER_UV_SETS], normal, tangent, color;
    uint32_t floats;
} VertexLayout;

typedef struct Relief {
    float level, detail_distance;
    tw_pixels heights; /* no data if there is no displacement */
    float height_scale, spike_height;
} Relief;

/* A material as it applies to one mesh, whose first three attributes are its position. */
typedef struct Surface {
    ShaderKind model;
    float base_color[4], emissive[3];
    float metallic, roughness, normal_scale, occlusion_strength;
    float alpha_bias; /* added to what the alpha shader gives */
    bool blended;     /* otherwise alpha is written as 1 */
    bool occlusion_in_metallic_roughness;
    int32_t bindings[MAP_COUNT]; /* or ABSENT */
    uint32_t uv_sets[MAP_COUNT];
    VertexLayout attributes, varyings;
    uint32_t extra_varyings; /* after the others; they only take up room */
    Relief relief;
} Surface;

typedef struct Instance {
    float to_clip[4][4];
    float normals[3][3], tangents[3][3];
    float handedness;
    uint32_t object;
    tw_vec3 eye; /* in the mesh's own space; set only for tessellation */
} Instance;

/* From a pixel's position to the space of lighting. */
typedef struct ViewRays {
    tw_vec3 to_eye, to_eye_per_x, to_eye_per_y; /* not normalized */
    float unproject[4][4];                      /* from x, y, depth and 1 */
} ViewRays;

/* A light is exactly zero from its radius on. Each array is padded to a multiple of 16. */
typedef struct PointLights {
    uint32_t count;
    const float *position[3], *color[3];
    float radius;
} PointLights;

typedef struct FrameUniforms {
    ViewRays views[SHADER_VIEWS];
    PointLights lights;
    ShaderKind model; /* of the surfaces in the G-buffer that are lit at all */
    bool half_precision;
    uint32_t color_outputs;
} FrameUniforms;

typedef struct DrawUniforms {
    const FrameUniforms *frame;
    const Surface *surface;
    const Instance *instances;
} DrawUniforms;

/* The G-buffer and the light accumulator, 16 bytes of pixel local storage. */
enum {
    GBUFFER_BASE = TW_SLOT_LOCAL, /* base color and metallic */
    GBUFFER_NORMAL,               /* octahedral */
    GBUFFER_LIGHT,                /* light so far, and roughness; negative if unlit */
};
#define GBUFFER_FORMATS \
    { TW_FORMAT_RGBA8_SRGB, TW_FORMAT_RG16F, TW_FORMAT_RGBA16F }

/* For `copy_texture`: the size of binding 0, and where its corner lies in the pass. */
typedef struct CopyUniforms {
    float x, y, width, height;
} CopyUniforms;

/* X(name): each takes a batch. `screen_position` passes on x and y, at the far plane of reversed
   depth. The three `deferred_` ones are the steps of deferred shading. */
#define VERTEX_SHADERS(X) X(mesh_levels) X(mesh_position) X(mesh_varyings) X(screen_position)
#define FRAGMENT_SHADERS(X) \
    X(mesh_alpha) \
    X(forward) X(xray) X(deferred_surface) X(deferred_light) X(deferred_color) X(copy_texture)

#define VERTEX_SHADER_POINTER(name) void (*(name))(const tw_vertex_batch *batch);
#define FRAGMENT_SHADER_POINTER(name) void (*(name))(const tw_fragment_batch *batch);

typedef struct ShaderSet {
    VERTEX_SHADERS(VERTEX_SHADER_POINTER)
    FRAGMENT_SHADERS(FRAGMENT_SHADER_POINTER)
} ShaderSet;

/* For an instruction set that is available. */
const ShaderSet *shader_set(tw_isa isa);

enum { SPIKE_TRIANGLES = 3 };

/* The amplification step: raises a pyramid on a triangle. */
uint32_t shader_raise_spike(const tw_amplification *triangle);

#endif
