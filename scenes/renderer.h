/* Turns a scene into passes and draws, frame after frame. */
#ifndef SCENES_RENDERER_H
#define SCENES_RENDERER_H

#include "scenes/camera.h"
#include "shaders/shaders.h"
#include "tilewright/context.h"

typedef struct Renderer Renderer;

typedef struct RenderOptions {
    tw_backend backend;
    tw_settings settings;
    uint32_t width, height;
    ShaderKind shader;
    uint8_t background[4]; /* sRGB, straight alpha */
} RenderOptions;

typedef struct RenderedFrame {
    tw_pixels pixels; /* sRGB RGBA8; valid until the next frame is drawn */
    tw_counters counters;
} RenderedFrame;

/* Decodes and uploads the scene's images and meshes on all of the context's threads. The context
   and the scene must outlive the renderer. */
Renderer *renderer_create(tw_context *context, const Scene *scene, const RenderOptions *options,
                          tw_error *error);
void renderer_destroy(Renderer *renderer);

/* Draws the scene in its current pose. */
TW_MUST_CHECK bool renderer_draw(Renderer *renderer, const Camera *camera, RenderedFrame *frame,
                                 tw_error *error);

#endif
