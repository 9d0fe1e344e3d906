/* A frame's lights, as shaders see them. */
#ifndef RENDERER_LIGHTS_H
#define RENDERER_LIGHTS_H

#include "renderer/view.h"

/* Whether the options and the scene call for an environment and tone mapping. */
bool lighting_is_studio(const Scene *scene, const RenderOptions *options);

typedef struct LightRig {
    /* Point lights, spread evenly through a box in the same way on every run. */
    SceneBox box;
    uint32_t count;
    double radius;
    const SceneLight **lamps; /* the scene's own lights that shine on it, if they are used */
    uint32_t lamp_count;
} LightRig;

/* The rig must be freed even if this fails. */
TW_MUST_CHECK bool light_rig_init(LightRig *rig, const Scene *scene, const RenderOptions *options,
                                  tw_error *error);
void light_rig_free(LightRig *rig);

size_t light_rig_floats(const LightRig *rig);

/* The results live in `floats` and in `lamps`. */
PointLights light_rig_place(const LightRig *rig, const View *view, float *floats);
void light_rig_place_lamps(const LightRig *rig, const Scene *scene, const View *view, Lamp *lamps);

#endif
