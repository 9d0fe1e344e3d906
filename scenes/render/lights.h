/* A frame's lights, as shaders see them. */
#ifndef SCENES_RENDER_LIGHTS_H
#define SCENES_RENDER_LIGHTS_H

#include "scenes/render/view.h"

/* Whether the options and the scene call for an environment and tone mapping. */
bool lighting_is_studio(const Scene *scene, const RenderOptions *options);

typedef struct LightRig {
    /* Point lights, spread evenly through a box in the same way on every run. */
    SceneBox box;
    uint32_t count;
    double radius;
    uint32_t lamp_count; /* the scene's own lights, if they are used */
    double lamp_scale;
} LightRig;

LightRig light_rig_for(const Scene *scene, const RenderOptions *options);

size_t light_rig_floats(const LightRig *rig);

/* The results live in `floats` and in `lamps`. */
PointLights light_rig_place(const LightRig *rig, const View *view, float *floats);
void light_rig_place_lamps(const LightRig *rig, const Scene *scene, const View *view, Lamp *lamps);

#endif
