/* What a frame's camera means for one image: transforms, stereo, lights and occlusion. */
#ifndef RENDERER_VIEW_H
#define RENDERER_VIEW_H

#include "renderer/renderer.h"
#include "tilewright/pass.h"

typedef struct View {
    tw_dvec3 eye;
    double unit;      /* a world length that is 1 where shaders work */
    tw_dmat4 to_clip; /* from world space with the eye at its origin */
    tw_view eyes[SHADER_VIEWS];
    uint32_t eye_count; /* 0 unless it is stereo */
} View;

/* For the part `rect` of the picture. Also fills in what the uniforms say of the view. */
View view_prepare(const Camera *camera, const RenderOptions *options, tw_rect rect,
                  FrameUniforms *uniforms);

Instance view_instance(const View *view, const tw_dmat4 *world, bool tessellated);

/* From a node's own space to the one that lights and rays are in. */
tw_dmat4 view_to_lighting(const View *view, const tw_dmat4 *world);

/* Sets its `placement`. */
void instance_place(Instance *instance, const tw_dmat4 *matrix);

/* Fills in what an instance needs for rays. `bounds` are its mesh's. */
void view_place_for_rays(const View *view, const tw_dmat4 *world, const SceneBox *bounds,
                         Instance *instance);

/* A skin's joints, each to world space with the eye at its origin. */
void view_joints(const View *view, const Scene *scene, const SceneSkin *skin, JointMatrix *joints);

static inline tw_vec3 vector_to_floats(tw_dvec3 vector) {
    return (tw_vec3){(float)vector.x, (float)vector.y, (float)vector.z};
}

/* For each 8x8 pixels, the reversed depth beyond which the scene's occluders hide everything. */
void view_occlusion(const View *view, const Scene *scene, uint32_t width, uint32_t height,
                    float *depths);

#endif
