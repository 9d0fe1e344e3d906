/* How one primitive is drawn under the current options. */
#ifndef SCENES_RENDER_RECIPE_H
#define SCENES_RENDER_RECIPE_H

#include "scenes/render/assets.h"
#include "tilewright/pass.h"

typedef struct Recipe {
    Surface surface;
    tw_binding bindings[MAP_COUNT + 2];
    uint32_t binding_count;
    tw_pipeline pipelines[2]; /* under a transform that keeps handedness, and one that mirrors */
} Recipe;

/* What all of a pass's recipes have in common. */
typedef struct RecipeBook {
    const Assets *assets;
    const RenderOptions *options;
    const ShaderSet *shaders;
    const tw_texture *environment, *backdrop; /* or NULL */
    bool needs_positions;
    bool auxiliary;
} RecipeBook;

void recipe_prepare(Recipe *recipe, const RecipeBook *book, uint32_t index);

/* Whether the material is glass that blurs what is behind it. */
bool material_needs_backdrop(const SceneMaterial *material, ShaderKind shader);

typedef struct PixelFormat {
    tw_format format;
    uint32_t attachments;
} PixelFormat;

/* What the scene is drawn into. */
PixelFormat pixel_format_of(const RenderOptions *options);

#endif
