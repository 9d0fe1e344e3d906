/* Turns a scene into passes and draws, frame after frame. It is the frame source of its runner. */
#ifndef RENDERER_RENDERER_H
#define RENDERER_RENDERER_H

#include "base/names.h"
#include "runner/runner.h"
#include "scenes/camera.h"
#include "shaders/shaders.h"

typedef struct Renderer Renderer;

typedef enum SampleShading {
    SAMPLE_SHADING_OFF,
    SAMPLE_SHADING_MASKED,
    SAMPLE_SHADING_ALL
} SampleShading;

typedef enum Lighting {
    LIGHTING_AUTO,   /* `sun` if the scene's light is baked, and otherwise `studio` */
    LIGHTING_SUN,    /* the fixed rig: no tone mapping, no environment, none of the file's lights */
    LIGHTING_STUDIO, /* an environment, the file's lights and tone mapping */
} Lighting;

extern const NameTable shader_names, lighting_names;

enum { RENDER_MAX_LIGHTS = 16384, RENDER_MAX_OCCLUSION_RAYS = 1024 };

/* The first leaves each map its own sampler. The next two read only a texture's first level. */
typedef enum TextureFilter {
    TEXTURE_FILTER_OWN,
    TEXTURE_FILTER_NEAREST,
    TEXTURE_FILTER_BILINEAR,
    TEXTURE_FILTER_TRILINEAR,
    TEXTURE_FILTER_COUNT
} TextureFilter;

/* What a scene looks like, whatever GPU draws it. */
typedef struct RenderOptions {
    uint32_t width, height;
    uint32_t samples; /* 0 is 1 */
    SampleShading sample_shading;
    ShaderKind shader;
    bool deferred;
    bool stereo; /* side by side, the left eye first */
    uint32_t light_count;
    uint8_t background[4]; /* sRGB, straight alpha */
    bool own_background;   /* otherwise `studio` puts its gray in place of opaque black */
    Lighting lighting;
    const char *environment;       /* a Radiance .hdr file in place of the studio's, or NULL */
    bool skybox;                   /* the environment is drawn behind the scene */
    bool ground_shadow;            /* a soft one, beneath the scene */
    double exposure;               /* in stops */
    uint32_t anisotropy;           /* texture taps at most; 0 or 1 is plain filtering */
    TextureFilter texture_filter;  /* of the materials' maps */
    tw_surface_shader user_shader; /* runs after `pbr`, or NULL */
    const struct GlslShader *glsl_shader; /* runs in place of `pbr`, or NULL */
    bool auxiliary;                       /* also draw the depth, normal and object images */
    bool shadows;                         /* ray traced, from the sun and the scene's lamps */
    uint32_t occlusion_rays;              /* of ambient occlusion, for each fragment */
    double occlusion_radius;              /* in world units; 0 fits it to the scene */

    /* Told of each texture compressed, one call at a time, from any thread. It may be NULL. */
    void (*progress)(void *user, uint32_t done, uint32_t total);
    void *progress_user;
    const _Atomic bool *cancelled; /* as in LoadOptions, for uploading the scene */
} RenderOptions;

/* Refuses options that do not go together. */
TW_MUST_CHECK bool render_options_check(const RenderOptions *options, const GpuOptions *gpu,
                                        tw_error *error);

/* Whether the background is left to the lighting. */
bool render_options_background_is_default(const RenderOptions *options);

/* Width over height of what one eye sees. */
double render_options_aspect(const RenderOptions *options);

/* How many frames are submitted before the first is complete, less one: 1 in Bifrost's frame
   pipeline and otherwise 0. */
uint32_t renderer_latency(const GpuOptions *gpu);

/* Decodes and uploads the scene's images and meshes on all of the context's threads. The context
   and the scene must outlive the renderer. */
Renderer *renderer_create(tw_context *context, const Scene *scene, const RenderOptions *options,
                          const GpuOptions *gpu, tw_error *error);
void renderer_destroy(Renderer *renderer);

/* Changes the options, uploading only what is new. No frame may be waiting to be taken. After a
   failure the renderer must be configured again before it draws. */
TW_MUST_CHECK bool renderer_configure(Renderer *renderer, const RenderOptions *options,
                                      const GpuOptions *gpu, tw_error *error);

/* Its runner, whose next frames show the scene in its pose of the moment from this camera. A frame
   has one pass, or one for each of the scene's layers and then one that composes them. At most
   latency + 1 frames may wait to be taken. */
PassRunner *renderer_aim(Renderer *renderer, const Camera *camera);

/* Objects are the primitives of the nodes, numbered from 1 in node order; 0 is none. */
DrawName renderer_name(const Renderer *renderer, uint32_t object);

#endif
