#include "renderer/view.h"

#include <math.h>

/* The eyes are this share of the distance to the target apart, and converge there. */
static const double EYE_SEPARATION = 1.0 / 30;

static void store_matrix(float *floats, int size, const tw_dmat4 *matrix, double divisor) {
    for (int i = 0; i < size * size; i++)
        floats[i] = (float)(matrix->m[i / size][i % size] / divisor);
}

/* Clip space to that of a rectangle within the picture. */
static tw_dmat4 crop(const RenderOptions *options, tw_rect rect) {
    tw_dmat4 matrix = tw_dmat4_scaling(
        (tw_dvec3){(double)options->width / rect.width, (double)options->height / rect.height, 1});
    matrix.m[0][3] = ((double)options->width - 2 * rect.x - rect.width) / rect.width;
    matrix.m[1][3] = ((double)options->height - 2 * rect.y - rect.height) / rect.height;
    return matrix;
}

static ViewRays rays_for(tw_dmat4 to_clip, tw_rect viewport, double unit) {
    tw_dmat4 from_pixels =
        tw_dmat4_scaling((tw_dvec3){2.0 / viewport.width, 2.0 / viewport.height, 1});
    from_pixels.m[0][3] = -1 - 2.0 * viewport.x / viewport.width;
    from_pixels.m[1][3] = -1 - 2.0 * viewport.y / viewport.height;
    tw_dmat4 lit_to_clip =
        tw_dmat4_multiply(to_clip, tw_dmat4_scaling((tw_dvec3){unit, unit, unit}));
    tw_dmat4 unproject = tw_dmat4_multiply(tw_dmat4_inverse(lit_to_clip), from_pixels);
    ViewRays rays;
    store_matrix(rays.unproject[0], 4, &unproject, unproject.m[3][3]);
    const tw_dmat4 project = tw_dmat4_multiply(tw_dmat4_inverse(from_pixels), lit_to_clip);
    for (int i = 0; i < 12; i++)
        rays.project[i / 4][i % 4] = (float)project.m[i < 8 ? i / 4 : 3][i % 4];

    /* A pixel's points are P + depth * E, in homogeneous coordinates, where E is the eye. W does
       not depend on the pixel, so the direction from P to E is linear in x and y. */
    double(*m)[4] = unproject.m;
    tw_dvec3 eye = {m[0][2], m[1][2], m[2][2]}, parts[4];
    for (int k = 0; k < 4; k++) {
        parts[k] = tw_dvec3_sub(tw_dvec3_scale(eye, m[3][k]),
                                tw_dvec3_scale((tw_dvec3){m[0][k], m[1][k], m[2][k]}, m[3][2]));
    }
    double scale = 1 / tw_dvec3_length(parts[3]);
    rays.to_eye_per_x = vector_to_floats(tw_dvec3_scale(parts[0], scale));
    rays.to_eye_per_y = vector_to_floats(tw_dvec3_scale(parts[1], scale));
    rays.to_eye = vector_to_floats(tw_dvec3_scale(parts[3], scale));
    return rays;
}

View view_prepare(const Camera *camera, const RenderOptions *options, tw_rect rect,
                  FrameUniforms *uniforms) {
    View view = {.eye = camera->eye,
                 .unit = tw_dvec3_length(tw_dvec3_sub(camera->target, camera->eye))};
    tw_dmat4 turn = camera_view(camera);
    for (int row = 0; row < 3; row++) turn.m[row][3] = 0;
    tw_dmat4 projection = tw_dmat4_multiply(
        crop(options, rect), camera_projection(camera, render_options_aspect(options)));
    /* Any multiple is the same projection. This one keeps w near 1, far from a float's limits. */
    for (int i = 0; i < 16 && !camera->orthographic; i++) projection.m[i / 4][i % 4] /= view.unit;
    view.to_clip = tw_dmat4_multiply(projection, turn);
    uniforms->eye = vector_to_floats(view.eye);
    uniforms->forward = vector_to_floats((tw_dvec3){-turn.m[2][0], -turn.m[2][1], -turn.m[2][2]});
    uniforms->unit = (float)view.unit;
    uniforms->clip_unit = camera->orthographic ? 1 : uniforms->unit;
    uniforms->corner[0] = (float)rect.x;
    uniforms->corner[1] = (float)rect.y;
    uniforms->pixel_size[0] = 1.0F / (float)rect.width;
    uniforms->pixel_size[1] = 1.0F / (float)rect.height;
    if (!options->stereo) {
        uniforms->views[0] =
            rays_for(view.to_clip, (tw_rect){0, 0, rect.width, rect.height}, view.unit);
        return view;
    }
    for (; view.eye_count < SHADER_VIEWS; view.eye_count++) {
        /* A shear that moves the eye sideways and leaves the target's plane in place. */
        double slope = (view.eye_count ? -0.5 : 0.5) * EYE_SEPARATION;
        tw_dmat4 shear = tw_dmat4_translation((tw_dvec3){slope * view.unit, 0, 0});
        shear.m[0][2] = slope;
        tw_dmat4 change =
            tw_dmat4_multiply(tw_dmat4_multiply(projection, shear), tw_dmat4_inverse(projection));
        tw_view *eye = &view.eyes[view.eye_count];
        eye->viewport = (tw_rect){view.eye_count * (rect.width - rect.width / 2), 0, rect.width / 2,
                                  rect.height};
        store_matrix(eye->transform[0], 4, &change, 1);
        uniforms->views[view.eye_count] =
            rays_for(tw_dmat4_multiply(change, view.to_clip), eye->viewport, view.unit);
    }
    return view;
}

/* The eye is subtracted in doubles, so a scene far from the origin keeps its precision. */
static tw_dmat4 around_eye(const View *view, const tw_dmat4 *world) {
    tw_dmat4 moved = *world;
    moved.m[0][3] -= view->eye.x;
    moved.m[1][3] -= view->eye.y;
    moved.m[2][3] -= view->eye.z;
    return moved;
}

Instance view_instance(const View *view, const tw_dmat4 *world, bool tessellated) {
    tw_dmat4 to_clip = tw_dmat4_multiply(view->to_clip, around_eye(view, world)),
             normals = tw_dmat4_for_normals(world);
    double largest = 0x1p-1000;
    for (int i = 0; i < 9; i++)
        largest = fabs(world->m[i / 3][i % 3]) > largest ? fabs(world->m[i / 3][i % 3]) : largest;
    Instance instance = {.scale = (float)largest,
                         .handedness = tw_dmat4_determinant(world) < 0 ? -1.0F : 1.0F};
    store_matrix((float *)instance.to_clip, 4, &to_clip, 1);
    store_matrix((float *)instance.normals, 3, &normals, 1);
    store_matrix((float *)instance.tangents, 3, world, largest);
    if (tessellated) {
        tw_dmat4 to_mesh = tw_dmat4_inverse(around_eye(view, world));
        instance.eye = vector_to_floats(tw_dmat4_point(&to_mesh, (tw_dvec3){0, 0, 0}));
    }
    return instance;
}

tw_dmat4 view_to_lighting(const View *view, const tw_dmat4 *world) {
    tw_dmat4 matrix = around_eye(view, world);
    for (int i = 0; i < 12; i++) matrix.m[i / 4][i % 4] /= view->unit;
    return matrix;
}

void instance_place(Instance *instance, const tw_dmat4 *matrix) {
    for (int i = 0; i < 12; i++) instance->placement[i / 4][i % 4] = (float)matrix->m[i / 4][i % 4];
}

void view_place_for_rays(const View *view, const tw_dmat4 *world, const SceneBox *bounds,
                         Instance *instance) {
    const tw_dmat4 matrix = view_to_lighting(view, world);
    instance_place(instance, &matrix);
    /* Rounding goes with the largest term of the transform, however near the result is. */
    const double reach[4] = {fmax(-bounds->low.x, bounds->high.x),
                             fmax(-bounds->low.y, bounds->high.y),
                             fmax(-bounds->low.z, bounds->high.z), 1};
    double largest = 0;
    for (int i = 0; i < 12; i++)
        largest = fmax(largest, fabs(matrix.m[i / 4][i % 4]) * reach[i % 4]);
    instance->clearance = (float)(largest * 0x1p-20);
}

void view_joints(const View *view, const Scene *scene, const SceneSkin *skin, JointMatrix *joints) {
    for (uint32_t j = 0; j < skin->joint_count; j++) {
        tw_dmat4 matrix = tw_dmat4_multiply(around_eye(view, &scene->nodes[skin->joints[j]].world),
                                            skin->inverse_binds[j]);
        for (int i = 0; i < 16; i++)
            joints[j].columns[i / 4][i % 4] = (float)matrix.m[i % 4][i / 4];
    }
}
