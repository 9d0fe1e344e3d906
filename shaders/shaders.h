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

enum { ABSENT = -1, SHADER_UV_SETS = 8, SHADER_VIEWS = 2 };

typedef enum MapKind {
    MAP_BASE_COLOR,
    MAP_METALLIC_ROUGHNESS,
    MAP_NORMAL,
    MAP_OCCLUSION,
    MAP_EMISSIVE,
    MAP_TRANSMISSION,
    MAP_SPECULAR,
    MAP_SPECULAR_COLOR,
    MAP_CLEARCOAT,
    MAP_CLEARCOAT_ROUGHNESS,
    MAP_CLEARCOAT_NORMAL,
    MAP_SHEEN_COLOR,
    MAP_SHEEN_ROUGHNESS,
    MAP_THICKNESS,
    MAP_IRIDESCENCE,
    MAP_FILM_THICKNESS,
    MAP_ANISOTROPY,
    MAP_COUNT
} MapKind;

/* The maps from here on belong to the extensions. */
enum { CORE_MAP_COUNT = MAP_SPECULAR };

/* The varyings that rays start from: the position in the space of lighting, its dot product with
   the normal, and how far rounding may have put it from the triangle that rays see. */
enum { RAY_PLANE = 3, RAY_CLEARANCE, RAY_VARYINGS };

/* Where each part of a vertex starts among the attributes or the varyings, or ABSENT. */
typedef struct VertexLayout {
    int32_t uv[SHADER_UV_SETS], normal, tangent, color;
    int32_t joints; /* four, then their four weights */
    int32_t number; /* as an attribute, the bits of the vertex's index; as a varying, the object */
    int32_t rays, position; /* only as varyings; the second is in world space */
    uint32_t floats;
} VertexLayout;

/* For a layout's `uv`, where only the first set may be there. */
#define ONLY_FIRST_UV_SET(first) \
    { first, ABSENT, ABSENT, ABSENT, ABSENT, ABSENT, ABSENT, ABSENT }
_Static_assert(SHADER_UV_SETS == 8, "ONLY_FIRST_UV_SET lists every set");

static inline VertexLayout vertex_layout_empty(void) {
    return (VertexLayout){
        ONLY_FIRST_UV_SET(ABSENT), ABSENT, ABSENT, ABSENT, ABSENT, ABSENT, ABSENT, ABSENT, 0};
}

typedef struct Relief {
    float level, detail_distance;
    tw_pixels heights; /* no data if there is no displacement */
    float height_scale, spike_height;
} Relief;

typedef struct SurfaceMap {
    int32_t binding; /* or ABSENT */
    uint32_t uv_set;
    bool transformed;
    float transform[2][3];
    uint32_t group; /* if it is the first with its coordinates, a bit for each map that has them */
} SurfaceMap;

typedef enum Deformed {
    DEFORMED_POSITION,
    DEFORMED_NORMAL,
    DEFORMED_TANGENT,
    DEFORMED_COLOR, /* this and the UV sets are only morphed */
    DEFORMED_UV,
    DEFORMED_COUNT = DEFORMED_UV + SHADER_UV_SETS
} Deformed;

/* For each vertex, the xyz, rgba or uv to add; NULL where a target changes nothing. */
typedef struct MorphTarget {
    const float *deltas[DEFORMED_COUNT];
} MorphTarget;

/* The joints and weights that a vertex has after its first four, which are attributes. */
typedef struct ExtraInfluences {
    const float *joints, *weights; /* of vertex 0 */
    uint32_t count, stride;
} ExtraInfluences;

typedef enum Extension {
    EXTENSION_SPECULAR = 1 << 0, /* or an index of refraction */
    EXTENSION_CLEARCOAT = 1 << 1,
    EXTENSION_SHEEN = 1 << 2,
    EXTENSION_VOLUME = 1 << 3,
    EXTENSION_IRIDESCENCE = 1 << 4,
    EXTENSION_ANISOTROPY = 1 << 5,
} Extension;

/* glTF's material extensions. Only the `extended` shaders read them. */
typedef struct ShaderExtensions {
    uint32_t used;         /* Extension bits */
    uint32_t leading_maps; /* as the material's, whose groups hold only core maps */
    float specular, f0[3]; /* the second is before the first scales it, and may be over 1 */
    float inverse_ior;
    float blur; /* the share of the roughness by which what shows through is blurred */
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    float sheen[4];       /* color and roughness */
    int32_t sheen_albedo; /* a binding */
    float thickness;      /* in the mesh's own units */
    float absorption[3];  /* log2 of the share of light that passes one world unit */
    int32_t scale; /* a volume's varying: the world length of a mesh's unit along the normal */
    float iridescence, film_ior,
        film_thickness[2]; /* the last in nanometers, for texels of 0 and 1 */
    float anisotropy, anisotropy_direction[2];
} ShaderExtensions;

/* A material as it applies to one mesh, whose first three attributes are its position. */
typedef struct ShaderMaterial {
    ShaderKind model;
    float base_color[4], emissive[3];
    float metallic, roughness, normal_scale, occlusion_strength, transmission;
    float specular[3]; /* with specular_glossiness, where `roughness` holds the glossiness */
    float alpha_bias;  /* added to what the alpha shader gives */
    bool blended;      /* otherwise alpha is written as 1 */
    bool masked;       /* it has an alpha test */
    bool specular_glossiness, occlusion_in_metallic_roughness;
    bool finish_in_alphas; /* metallic in the base color map's, and roughness in the normal map's */
    bool occlusion_in_emissive; /* in its alpha */
    SurfaceMap maps[MAP_COUNT];
    uint32_t leading_maps;         /* a bit for each with a group */
    int32_t environment, backdrop; /* bindings, or ABSENT */
    VertexLayout attributes, varyings;
    uint32_t extra_varyings; /* after the others; they only take up room */
    Relief relief;
    const MorphTarget *targets;
    uint32_t target_count;
    uint32_t morphed; /* a bit for each Deformed that some target changes */
    ExtraInfluences influences;
    ShaderExtensions extensions;
} ShaderMaterial;

typedef struct JointMatrix {
    float columns[4][4]; /* the fourth row is unused */
} JointMatrix;

typedef struct Instance {
    float to_clip[4][4];
    float normals[3][3], tangents[3][3];
    float placement[3][4]; /* to the space of lighting for rays, or to the world's for `position` */
    float clearance;       /* set only for rays */
    float scale;           /* what `tangents` has been divided by */
    float handedness;
    uint32_t object;
    tw_vec3 eye;                /* in the mesh's own space; set only for tessellation */
    const JointMatrix *joints;  /* or NULL */
    const float *morph_weights; /* or NULL */
} Instance;

/* From a pixel's position to the space of lighting. */
typedef struct ViewRays {
    tw_vec3 to_eye, to_eye_per_x, to_eye_per_y; /* not normalized */
    float unproject[4][4];                      /* from x, y, depth and 1 */
    float project[3][4];                        /* and back, to x and y times w, and w */
} ViewRays;

/* A light is exactly zero from its radius on. Each array is padded to a multiple of 16. */
typedef struct PointLights {
    uint32_t count;
    const float *position[3], *color[3];
    float radius;
} PointLights;

/* A scene's own light. A directional one has `nearness` 0 and its direction for a position. */
typedef struct Lamp {
    tw_vec3 position, color;
    float nearness, inverse_range2;
    tw_vec3 cone_axis; /* the beam is saturate(cone_axis . to_light + cone_offset) squared */
    float cone_offset;
} Lamp;

/* The environment's texture is an octahedral map, blurred for roughness level / (levels - 1). A
   texel stands for (rgb * a)^2 times the range. */
enum { ENVIRONMENT_SIZE = 256, ENVIRONMENT_LEVELS = 6, ENVIRONMENT_RANGE = 256, HARMONICS = 9 };

/* The backdrop of rough glass is the picture halved this many times. */
enum { BACKDROP_SHRINK = 2 };

typedef struct FrameUniforms {
    ViewRays views[SHADER_VIEWS];
    tw_vec3 eye, forward; /* in world space */
    float unit;           /* the world length that is 1 here */
    float clip_unit;      /* the distance along the view that a clip w of 1 stands for */
    float seconds;
    float corner[2];         /* of the image that is drawn, in the picture */
    float pixel_size[2];     /* as a share of the picture */
    float backdrop_levels;   /* the level of the backdrop that the roughest glass shows */
    float refraction_levels; /* likewise, of the backdrop of volumes */
    float sun;               /* its strength */
    tw_vec3 to_sun;
    bool shadows; /* of the sun and the lamps */
    uint32_t occlusion_rays;
    float occlusion_radius;
    /* What a white diffuse surface gives off in the environment, as factors of 1, x, y, z, xy, yz,
       zx, xx - zz and yy of its normal. */
    tw_vec3 irradiance[HARMONICS];
    float environment_strength, exposure;
    float skybox_level; /* at which a texel of the panorama is as large as a pixel */
    bool tone_mapped;
    const Lamp *lamps;
    uint32_t lamp_count;
    PointLights lights;
    ShaderKind model; /* of the surfaces in the G-buffer that are lit at all */
    bool half_precision;
    uint32_t color_outputs;
    tw_surface_shader user_shader;
} FrameUniforms;

static inline bool frame_needs_positions(const FrameUniforms *frame) {
    return frame->lights.count || frame->lamp_count || frame->user_shader;
}

typedef struct DrawUniforms {
    const FrameUniforms *frame;
    const ShaderMaterial *surface;
    const Instance *instances;
    const struct GlslDraw *glsl; /* the renderer's, under a user's GLSL shader */
} DrawUniforms;

/* What the `auxiliary` shader writes: R32F, RGBA8 and RGBA8. */
enum { AUXILIARY_DEPTH, AUXILIARY_NORMAL, AUXILIARY_OBJECT, AUXILIARY_COUNT };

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
    X(forward) \
    X(glass) \
    X(xray) \
    X(auxiliary) \
    X(deferred_surface) \
    X(deferred_light) \
    X(deferred_color) \
    X(copy_texture) X(extended) X(extended_glass) X(deferred_extended) X(skybox) X(ground_shadow)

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
