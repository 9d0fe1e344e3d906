/* A scene as plain data. Loaders and built-in scenes make one; the renderer and the benchmark's
   peer draw it. Whoever makes a scene validates it, so that no reader checks an index again. */
#ifndef SCENES_SCENE_H
#define SCENES_SCENE_H

#include "base/warnings.h"
#include "images/image.h"
#include "scenes/extensions.h"
#include "tilewright/math.h"
#include "tilewright/mesh.h"

enum { SCENE_NONE = -1, SCENE_UV_SETS = 8, SCENE_INFLUENCES = 4 };

typedef enum SceneMapKind {
    SCENE_MAP_BASE_COLOR,
    SCENE_MAP_METALLIC_ROUGHNESS,
    SCENE_MAP_NORMAL,
    SCENE_MAP_OCCLUSION,
    SCENE_MAP_EMISSIVE,
    SCENE_MAP_TRANSMISSION,
    SCENE_MAP_SPECULAR,
    SCENE_MAP_SPECULAR_COLOR,
    SCENE_MAP_CLEARCOAT,
    SCENE_MAP_CLEARCOAT_ROUGHNESS,
    SCENE_MAP_CLEARCOAT_NORMAL,
    SCENE_MAP_SHEEN_COLOR,
    SCENE_MAP_SHEEN_ROUGHNESS,
    SCENE_MAP_THICKNESS,
    SCENE_MAP_IRIDESCENCE,
    SCENE_MAP_FILM_THICKNESS,
    SCENE_MAP_ANISOTROPY,
    SCENE_MAP_COUNT
} SceneMapKind;

/* The maps from here on belong to a SceneExtension. */
enum { SCENE_CORE_MAP_COUNT = SCENE_MAP_SPECULAR };

typedef struct SceneMap {
    int32_t image; /* or SCENE_NONE */
    uint32_t uv_set;
    tw_sampler sampler;
    float transform[2][3]; /* u and v from the set's u, v and 1; the identity by default */
    bool animated;         /* the transform changes with time */
} SceneMap;

/* A model's samplers set only these fields. */
static inline bool scene_same_sampler(const tw_sampler *a, const tw_sampler *b) {
    return a->wrap_u == b->wrap_u && a->wrap_v == b->wrap_v && a->magnify == b->magnify &&
           a->minify == b->minify && a->mip == b->mip && a->anisotropy == b->anisotropy;
}

typedef enum SceneAlphaMode { SCENE_OPAQUE, SCENE_MASK, SCENE_BLEND } SceneAlphaMode;

/* Geometry that the pipeline makes from a material's triangles. */
typedef struct SceneRelief {
    uint32_t tessellation;  /* the greatest level; 0 for none */
    double detail_distance; /* the level halves each time the eye's distance doubles past this */
    /* Raw texels whose red and green are the high and low byte of a height from 0 to 1, by which
       vertices move along their normal. It is addressed by UV set 0, clamped. */
    int32_t height_image;
    float height_scale;
    float spike_height; /* if not 0, each triangle is amplified into a pyramid this tall */
} SceneRelief;

/* What an animation changes in a material. */
typedef struct SceneMaterialMotion {
    bool any;          /* of its factors, or of its maps' transforms */
    bool fades;        /* its alpha factor is below 1 at some time */
    bool transmission; /* that factor is among them */
} SceneMaterialMotion;

/* glTF's metallic-roughness material; colors are linear. */
typedef struct SceneMaterial {
    char *name;
    float base_color[4], emissive[3];
    float metallic, roughness, normal_scale, occlusion_strength, alpha_cutoff;
    float transmission; /* the share of the diffuse light that passes through instead */
    /* The older workflow: the base color is the diffuse one, `metallic` is unused, `roughness`
       holds the glossiness, and the metallic-roughness map holds sRGB specular color and
       glossiness. */
    bool specular_glossiness;
    float specular[3];
    SceneAlphaMode alpha_mode;
    bool double_sided, unlit;
    SceneMap maps[SCENE_MAP_COUNT];
    SceneRelief relief;
    SceneMaterialMotion motion;
    SceneExtensions extensions;
} SceneMaterial;

/* Whether it shows what is behind it, and so is drawn after the solid ones, far to near. */
static inline bool scene_material_is_sorted(const SceneMaterial *material) {
    return material->alpha_mode == SCENE_BLEND || material->transmission > 0;
}

/* Whether it is glass now, or may be at another time. */
static inline bool scene_material_may_transmit(const SceneMaterial *material) {
    return material->transmission > 0 || material->motion.transmission;
}

/* The SceneExtension bits of those that change how it looks, or may at another time. */
uint32_t scene_material_extensions(const SceneMaterial *material);

/* The extension that a map belongs to, or 0. */
uint32_t scene_map_extension(SceneMapKind kind);

/* The UV set that its tangents follow, or SCENE_NONE if it needs none. */
int32_t scene_material_tangent_set(const SceneMaterial *material);

/* Empty when low > high. */
typedef struct SceneBox {
    tw_dvec3 low, high;
} SceneBox;

/* What a morph target adds to each vertex at a weight of 1. An array is NULL if it adds nothing, or
   if the primitive lacks that attribute. */
typedef struct SceneMorphTarget {
    float *positions, *normals, *tangents; /* xyz */
    float *colors, *uvs[SCENE_UV_SETS];
    SceneBox bounds; /* of the offsets and zero; scene_finish sets it */
} SceneMorphTarget;

/* Indexed triangles, counter-clockwise from the front, or lines or points. Arrays are tightly
   packed. */
typedef struct ScenePrimitive {
    tw_topology topology;
    uint32_t vertex_count, triangle_count; /* or the count of lines or of points */
    uint32_t *indices;
    float *positions;          /* xyz */
    float *normals;            /* xyz, always present */
    float *tangents;           /* xyzw, present if the material has a tangent set */
    float *uvs[SCENE_UV_SETS]; /* present if a map of the material uses the set */
    float *colors;             /* linear rgba, or NULL */
    /* NULL, or scene_influences of each for a vertex. Joints are whole, and weights add up to 1. */
    float *joints, *weights;
    uint32_t extra_influences; /* beyond SCENE_INFLUENCES */
    bool lit_points; /* they came with normals; other points, and all lines, are drawn unlit */
    SceneMorphTarget *targets;
    uint32_t target_count;
    uint32_t material;
    SceneBox bounds; /* of the triangles whose corners are finite; scene_finish sets it */
    /* Optional: room for a box for each joint up to the last in use, which scene_finish fills with
       the vertices that the joint moves. Without it a skinned primitive's bounds are looser. */
    SceneBox *joint_bounds;
    uint32_t joint_count;
} ScenePrimitive;

static inline uint32_t scene_corners(tw_topology topology) {
    return topology == TW_TRIANGLES ? 3 : topology == TW_LINES ? 2 : 1;
}

static inline uint32_t scene_influences(const ScenePrimitive *primitive) {
    return SCENE_INFLUENCES + primitive->extra_influences;
}

/* Nodes are stored in pre-order, so a parent comes before its children. */
typedef struct SceneNode {
    char *name;
    int32_t parent; /* or SCENE_NONE */
    /* The index that users know it by: the file's in glTF, and otherwise its place here. A node
       that the loader made up, such as an instance, may have SCENE_NONE. */
    int32_t number;
    bool hidden, hidden_by_user; /* the first by the file or its animation */
    /* It or an ancestor is hidden, so its primitives and lights are left out. It is set with
       `world`. */
    bool omitted;
    uint32_t first_primitive, primitive_count;
    /* With a skin, each primitive that has joints goes straight to world space by them; its joints
       are below the skin's count, and `world` gives only its winding. */
    int32_t skin;         /* or SCENE_NONE */
    float *morph_weights; /* at least as many as any of its primitives has targets; NULL is zeros */
    tw_dmat4 local;
    tw_dmat4 world; /* scene_finish and scene_pose set it */
} SceneNode;

static inline uint32_t scene_drawn_primitives(const SceneNode *node) {
    return node->omitted ? 0 : node->primitive_count;
}

typedef struct SceneSkin {
    uint32_t joint_count;
    uint32_t *joints; /* nodes */
    tw_dmat4 *inverse_binds;
} SceneSkin;

typedef enum SceneLightKind { SCENE_DIRECTIONAL, SCENE_POINT, SCENE_SPOT } SceneLightKind;

/* KHR_lights_punctual: it sits at its node's origin and shines along the node's -Z. */
typedef struct SceneLight {
    SceneLightKind kind;
    uint32_t node;
    float color[3]; /* times the intensity */
    float range;    /* 0 is unlimited */
    float cos_inner, cos_outer;
    uint32_t number; /* among the file's lights, which several nodes may share */
} SceneLight;

/* The file's camera that the user chose. It looks along its node's -Z, with +Y up. */
typedef struct SceneCamera {
    bool present, animated; /* the second if its lens changes with time */
    uint32_t node;
    double fov_degrees, half_height; /* the second if it is orthographic; the other is 0 */
    double near, far;                /* 0 leaves it to the fit */
} SceneCamera;

/* The camera that a built-in scene is meant to be seen from. */
typedef struct SceneView {
    bool present;
    tw_dvec3 eye, target;
    double fov_degrees;
    bool has_stage;
    SceneBox stage; /* the part worth lighting, where a sky makes the bounds far larger */
    /* If not 0 the view is orthographic, and a picture of this aspect is stretched to fit. */
    double flat_aspect;
} SceneView;

/* A run of nodes that is drawn into an image of its own. Layers are then composed in order. */
typedef struct SceneLayer {
    uint32_t first_node, node_count;
    double left, top, right, bottom; /* where it lies, as shares of the picture */
} SceneLayer;

/* A solid parallelogram in world space that the scene vouches for: it hides what is behind it. */
typedef struct SceneOccluder {
    tw_dvec3 corner, sides[2];
} SceneOccluder;

enum { SCENE_MAX_LAYERS = 8, SCENE_MAX_OCCLUDERS = 8 };

/* The axis of a model that is turned to point along +Y. */
typedef enum SceneUp {
    SCENE_UP_UNSTATED,
    SCENE_UP_X,
    SCENE_UP_Y,
    SCENE_UP_Z,
    SCENE_UP_MINUS_X,
    SCENE_UP_MINUS_Y,
    SCENE_UP_MINUS_Z,
} SceneUp;

typedef enum SceneChoiceKind {
    SCENE_ANIMATIONS,
    SCENE_CAMERAS,
    SCENE_VARIANTS,
    SCENE_CHOICE_KINDS
} SceneChoiceKind;

/* Something of the file that LoadOptions can choose, whether or not they did. */
typedef struct SceneChoice {
    char *name; /* empty if it has none */
    uint32_t index;
    double seconds; /* an animation's length, or 0 if the file does not state it */
} SceneChoice;

typedef struct SceneChoices {
    SceneChoice *items;
    uint32_t count;
} SceneChoices;

typedef struct Scene {
    SceneUp up; /* a rotation above the root nodes */
    StoredImage *images;
    SceneMaterial *materials;
    ScenePrimitive *primitives;
    SceneNode *nodes;
    uint32_t image_count, material_count, primitive_count, node_count;
    SceneSkin *skins;
    SceneLight *lights;
    uint32_t skin_count, light_count;
    bool light_is_baked; /* against the `sun` rig, which is then its default lighting */
    SceneView view;
    SceneCamera camera;
    bool honors_choices; /* its loader took the scene, animation and camera that the user chose */
    SceneChoices choices[SCENE_CHOICE_KINDS];
    SceneLayer layers[SCENE_MAX_LAYERS]; /* if there are any, they hold every node */
    SceneOccluder occluders[SCENE_MAX_OCCLUDERS];
    uint32_t layer_count, occluder_count;
    double seconds;         /* of the current pose */
    uint32_t omitted_count; /* of nodes, in that pose */
    /* It changes whenever a node is hidden or shown, or a material may have changed. */
    uint64_t revision;
    bool animates_materials, animates_lights, animates_visibility;
    /* Sets all that is animated, such as nodes' `local` matrices and morph weights, from the time
       alone. NULL if nothing is. */
    void (*animate)(struct Scene *scene, double seconds);
    void *animation_data;               /* freed with the scene */
    void (*free_animation)(void *data); /* NULL if `free` will do */
    double duration;                    /* of the longest loop, or 0 if that is not known */
} Scene;

/* These append an element and return it, or NULL when memory runs out. The pointer lasts until the
   next element of its kind. The scene frees every array and name that its elements point to. */
StoredImage *scene_add_image(Scene *scene, const char *name);
SceneMaterial *scene_add_material(Scene *scene, const char *name); /* glTF's defaults */
ScenePrimitive *scene_add_primitive(Scene *scene);
SceneSkin *scene_add_skin(Scene *scene);
SceneLight *scene_add_light(Scene *scene);
SceneNode *scene_add_node(Scene *scene, const char *name, int32_t parent); /* identity */
SceneChoice *scene_add_choice(Scene *scene, SceneChoiceKind kind, const char *name, uint32_t index);

/* What scene_add_material adds, without a name. */
SceneMaterial scene_default_material(void);

/* For a map that the file names but that cannot be had. Where a map confines an effect to parts of
   a surface, the factor beside it is full, and alone would turn the whole surface white, clear or
   into a mirror. So the effect goes with its map. */
void scene_material_lose_map(SceneMaterial *material, SceneMapKind kind);

/* Computes bounds and the rest pose. Returns the number of triangles that have a corner that is
   not finite; they are never drawn. */
uint64_t scene_finish(Scene *scene);

/* Moves the nodes to where they are at a time. */
void scene_pose(Scene *scene, double seconds);

/* Hides a node with all below it, or takes that back. What the file hides stays hidden. */
void scene_hide(Scene *scene, uint32_t node, bool hidden);

/* How many floats a primitive holds for each vertex, those of its morph targets included. */
uint64_t scene_vertex_floats(const ScenePrimitive *primitive);

/* Frees a primitive's arrays, for one that is to be replaced. */
void scene_free_primitive(ScenePrimitive *primitive);

/* Frees what the scene holds and leaves it empty. */
void scene_free(Scene *scene);

SceneBox scene_box_empty(void);
void scene_box_include(SceneBox *box, tw_dvec3 point);
void scene_box_merge(SceneBox *box, const SceneBox *other);
tw_dvec3 scene_box_center(const SceneBox *box);
tw_dvec3 scene_box_corner(const SceneBox *box, unsigned corner); /* 0 to 7 */

static inline bool scene_box_is_empty(const SceneBox *box) {
    return box->low.x > box->high.x;
}

/* The world-space box around the primitives that are drawn in the current pose. It is cheap enough
   for every frame, and so may be loose. */
SceneBox scene_bounds(const Scene *scene);

/* Element `index` of an array of xyz triples. */
static inline tw_dvec3 scene_vector(const float *triples, uint32_t index) {
    const float *triple = triples + (size_t)index * 3;
    return (tw_dvec3){triple[0], triple[1], triple[2]};
}

#endif
