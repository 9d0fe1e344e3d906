/* What a frame's camera means for one image: transforms, stereo, lights and occlusion. */
#ifndef SCENES_RENDER_VIEW_H
#define SCENES_RENDER_VIEW_H

#include "scenes/renderer.h"
#include "tilewright/pass.h"

typedef struct View {
    tw_dvec3 eye;
    double unit;      /* a world length that is 1 where shaders work */
    tw_dmat4 to_clip; /* from world space with the eye at its origin */
    tw_view eyes[SHADER_VIEWS];
    uint32_t eye_count; /* 0 unless it is stereo */
} View;

/* For the part `rect` of the picture. Also fills the uniforms' rays. */
View view_prepare(const Camera *camera, const RenderOptions *options, tw_rect rect,
                  FrameUniforms *uniforms);

Instance view_instance(const View *view, const tw_dmat4 *world, bool tessellated);

/* Point lights, spread evenly through a box in the same way on every run. */
typedef struct LightField {
    SceneBox box;
    uint32_t count;
    double radius;
} LightField;

LightField light_field_over(const Scene *scene, uint32_t count);

size_t light_field_floats(const LightField *field);

/* The lights as shaders see them, in arrays that live in `floats`. */
PointLights light_field_place(const LightField *field, const View *view, float *floats);

/* For each 8x8 pixels, the reversed depth beyond which the scene's occluders hide everything. */
void view_occlusion(const View *view, const Scene *scene, uint32_t width, uint32_t height,
                    float *depths);

#endif
