/* The renderer's own state. renderer.c makes it from the options, and frame.c draws with it. */
#ifndef RENDERER_STATE_H
#define RENDERER_STATE_H

#include "renderer/draw_order.h"
#include "renderer/draw_state.h"
#include "renderer/glsl/draws.h"
#include "renderer/ground.h"
#include "renderer/lights.h"
#include "renderer/shadows.h"

enum { MAX_SWAP_IMAGES = 4, DEFERRED_STEPS = 2 };

/* The draws of a layer that are no items: the deferred steps, the skybox and the ground. */
enum { OTHER_DRAWS = DEFERRED_STEPS + 2 };

/* The ways that a frame draws its scene. The backdrop is what rough sheets of glass show, and
   volumes refract a sharper one. */
typedef enum Purpose {
    FOR_PICTURE,
    FOR_BACKDROP,
    FOR_REFRACTION,
    FOR_AUXILIARY,
    FOR_GROUND,
    PURPOSE_COUNT
} Purpose;

/* An image that part of the scene is drawn into: a layer, or the whole scene. */
typedef struct LayerImage {
    tw_rect rect;
    uint32_t first_node, end_node;
    tw_texture *texture; /* NULL if it is drawn straight into the swap chain */
    CopyUniforms place;
    tw_binding binding;
} LayerImage;

/* All that a frame's passes point to. There are two, as one frame may still be rendering while the
   next is prepared. */
typedef struct FrameData {
    Instance *instances;                   /* by draw item */
    DrawUniforms *uniforms[PURPOSE_COUNT]; /* likewise; NULL for a purpose that is not needed */
    tw_draw *draws[PURPOSE_COUNT];         /* with room for all of the purpose's passes */
    JointMatrix *joints;
    Lamp *lamps;
    tw_texture *auxiliary[AUXILIARY_COUNT];
    float *lights, *occlusion;

    FrameUniforms layer_uniforms[SCENE_MAX_LAYERS], backdrop_uniforms;
    View views[SCENE_MAX_LAYERS], backdrop_view;
    tw_view screen_views[PURPOSE_COUNT][SHADER_VIEWS];
    Instance ground;
    DrawUniforms ground_uniforms[PURPOSE_COUNT];

    tw_texture *image;
} FrameData;

/* What depends on the options. */
typedef struct Configuration {

    DrawState *draw_states[PURPOSE_COUNT]; /* by primitive */
    uint64_t revision;                     /* of the scene, when those were prepared */
    FrameUniforms uniforms;                /* all that does not depend on the camera */
    GlslDraws *glsl;                       /* or NULL */
    float background[4];
    tw_texture *backdrop, *refracted;
    tw_texture *images[MAX_SWAP_IMAGES];
    uint32_t image_count;
    LayerImage layer_images[SCENE_MAX_LAYERS];
    uint32_t layer_count;
    LightRig lights;
    double occlusion_radius;
    tw_pipeline light_step, color_step, copy, skybox;
    tw_binding panorama; /* its texture is NULL if no skybox is drawn */
    Ground ground;       /* it has no square if none is drawn */
    tw_draw copies[SCENE_MAX_LAYERS];
    tw_layer layers[SCENE_MAX_LAYERS];

    FrameData frames[2];
} Configuration;

struct Renderer {
    tw_context *context;
    const Scene *scene;
    RenderOptions options;
    GpuOptions gpu;
    PassRunner *runner;
    Camera camera;
    Assets assets;
    Shadows shadows;
    DrawOrder order;
    DrawItem *objects;
    uint32_t *first_objects; /* by node */
    size_t *first_joints;    /* by skin, and then the total */
    tw_mesh *full_screen;
    Configuration current;
    uint64_t submitted;
};

/* Makes the backdrops and the draw states, once the lighting and the ground are chosen. */
TW_MUST_CHECK bool renderer_prepare_purposes(Renderer *renderer, tw_error *error);

/* Prepares the draw states of animated materials again, if the scene has been posed since. */
void renderer_follow_materials(Renderer *renderer);

/* The `play` of its frame source. */
TW_MUST_CHECK bool renderer_play(void *self, PassRunner *runner, tw_error *error);

#endif
