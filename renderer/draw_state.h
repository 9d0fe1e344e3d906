/* How one primitive is drawn under the current options. */
#ifndef RENDERER_DRAW_STATE_H
#define RENDERER_DRAW_STATE_H

#include "renderer/assets.h"
#include "tilewright/pass.h"

typedef struct DrawState {
    ShaderMaterial surface;
    tw_binding bindings[MAP_COUNT + 3]; /* and the environment, a backdrop and the sheen's albedo */
    uint32_t binding_count;
    tw_pipeline pipelines[2]; /* under a transform that keeps handedness, and one that mirrors */
} DrawState;

/* What all of a pass's draw states have in common. */
typedef struct DrawStateSources {
    const Assets *assets;
    const RenderOptions *options;
    const tw_settings *settings;
    const ShaderSet *shaders;
    const tw_texture *environment;          /* NULL unless the lighting is the studio's */
    const tw_texture *backdrop, *refracted; /* what rough sheets and what volumes show, or NULL */
    const struct GlslDraws *glsl;           /* or NULL */
    bool needs_positions;
    bool auxiliary, depth_only;
} DrawStateSources;

void draw_state_prepare(DrawState *state, const DrawStateSources *sources, uint32_t index);

/* Whether the material is glass that blurs what is behind it, unless it is a volume. */
bool material_needs_backdrop(const SceneMaterial *material, ShaderKind shader);

typedef struct PixelFormat {
    tw_format format;
    uint32_t attachments;
} PixelFormat;

/* What the scene is drawn into. */
PixelFormat pixel_format_of(const tw_settings *settings);

#endif
