/* Turns a scene into passes and draws, frame after frame. */
#ifndef SCENES_RENDERER_H
#define SCENES_RENDERER_H

#include "scenes/camera.h"
#include "shaders/shaders.h"
#include "tilewright/context.h"

typedef struct renderer renderer;

typedef struct render_options {
    tw_backend backend;
    tw_settings settings;
    uint32_t width, height;
    shader_kind shader;
    uint8_t background[4]; /* sRGB, straight alpha */
} render_options;

typedef struct rendered_frame {
    tw_pixels pixels; /* sRGB RGBA8; valid until the next frame is drawn */
    tw_counters counters;
} rendered_frame;

/* Decodes and uploads the scene's images and meshes on all of the context's threads. The context
   and the scene must outlive the renderer. */
renderer *renderer_create(tw_context *context, const scene *scene, const render_options *options,
                          tw_error *error);
void renderer_destroy(renderer *renderer);

/* Draws the scene in its current pose. */
TW_MUST_CHECK bool renderer_draw(renderer *renderer, const camera *camera, rendered_frame *frame,
                                 tw_error *error);

#endif
