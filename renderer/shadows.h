/* A scene as the ray accelerator sees it, in the space of lighting. */
#ifndef RENDERER_SHADOWS_H
#define RENDERER_SHADOWS_H

#include "renderer/renderer.h"
#include "tilewright/rays.h"

struct FrameData;

/* Primitives that nodes place rigidly, as one mesh. */
typedef struct RigidCaster {
    uint32_t node; /* the first that has them */
    tw_ray_mesh *mesh;
    tw_error error; /* of its build */
} RigidCaster;

typedef struct Shadows {
    tw_accelerator *accelerator; /* NULL if the options need no rays */
    RigidCaster *casters;
    uint32_t caster_count;
    int32_t *node_casters; /* by node; or SCENE_NONE */
    size_t rigid_bytes;
    tw_ray_instance *instances;
    /* What is skinned, morphed, tessellated or amplified, or lets a changing share of light
     * through, is streamed out and built for each frame. */
    tw_ray_mesh *posed;
    tw_ray_part *posed_parts;
    tw_mesh *streamed;
    float *floats;
    size_t float_capacity;
    uint32_t built_with[3]; /* the settings and textures that the rigid meshes depend on */
} Shadows;

bool shadows_are_traced(const RenderOptions *options);

/* Builds the rigid meshes, unless they are there already. The assets must be uploaded. */
TW_MUST_CHECK bool shadows_configure(Renderer *renderer, tw_error *error);
void shadows_free(Shadows *shadows);

/* Completes the frame before, and builds the accelerator for this one, whose items are placed. */
TW_MUST_CHECK bool shadows_pose(Renderer *renderer, struct FrameData *frame, tw_counters *counters,
                                tw_error *error);

#endif
