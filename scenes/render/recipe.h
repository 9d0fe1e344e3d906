/* How one primitive is drawn under the current options. */
#ifndef SCENES_RENDER_RECIPE_H
#define SCENES_RENDER_RECIPE_H

#include "scenes/render/assets.h"
#include "tilewright/pass.h"

typedef struct Recipe {
    Surface surface;
    tw_binding bindings[MAP_COUNT];
    uint32_t binding_count;
    tw_pipeline pipelines[2]; /* under a transform that keeps handedness, and one that mirrors */
} Recipe;

void recipe_prepare(Recipe *recipe, const Assets *assets, const ScenePrimitive *primitive,
                    const RenderOptions *options, const ShaderSet *shaders);

typedef struct PixelFormat {
    tw_format format;
    uint32_t attachments;
} PixelFormat;

/* What the scene is drawn into. */
PixelFormat pixel_format_of(const RenderOptions *options);

#endif
