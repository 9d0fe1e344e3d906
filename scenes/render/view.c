#include "scenes/render/view.h"

#include <math.h>

/* The eyes are this share of the distance to the target apart, and converge there. */
static const double EYE_SEPARATION = 1.0 / 30;

static tw_vec3 to_floats(tw_dvec3 vector) {
    return (tw_vec3){(float)vector.x, (float)vector.y, (float)vector.z};
}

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

    /* A pixel's points are P + depth * E, in homogeneous coordinates, where E is the eye. W does
       not depend on the pixel, so the direction from P to E is linear in x and y. */
    double(*m)[4] = unproject.m;
    tw_dvec3 eye = {m[0][2], m[1][2], m[2][2]}, parts[4];
    for (int k = 0; k < 4; k++) {
        parts[k] = tw_dvec3_sub(tw_dvec3_scale(eye, m[3][k]),
                                tw_dvec3_scale((tw_dvec3){m[0][k], m[1][k], m[2][k]}, m[3][2]));
    }
    double scale = 1 / tw_dvec3_length(parts[3]);
    rays.to_eye_per_x = to_floats(tw_dvec3_scale(parts[0], scale));
    rays.to_eye_per_y = to_floats(tw_dvec3_scale(parts[1], scale));
    rays.to_eye = to_floats(tw_dvec3_scale(parts[3], scale));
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

Instance view_instance(const View *view, const tw_dmat4 *world, bool tessellated) {
    /* The eye is subtracted in doubles, so a scene far from the origin keeps its precision. */
    tw_dmat4 around_eye = *world;
    around_eye.m[0][3] -= view->eye.x;
    around_eye.m[1][3] -= view->eye.y;
    around_eye.m[2][3] -= view->eye.z;
    tw_dmat4 to_clip = tw_dmat4_multiply(view->to_clip, around_eye),
             normals = tw_dmat4_for_normals(world);
    double largest = 0x1p-1000;
    for (int i = 0; i < 9; i++)
        largest = fabs(world->m[i / 3][i % 3]) > largest ? fabs(world->m[i / 3][i % 3]) : largest;
    Instance instance = {.handedness = tw_dmat4_determinant(world) < 0 ? -1.0F : 1.0F};
    store_matrix((float *)instance.to_clip, 4, &to_clip, 1);
    store_matrix((float *)instance.normals, 3, &normals, 1);
    store_matrix((float *)instance.tangents, 3, world, largest);
    if (tessellated) {
        tw_dmat4 to_mesh = tw_dmat4_inverse(around_eye);
        instance.eye = to_floats(tw_dmat4_point(&to_mesh, (tw_dvec3){0, 0, 0}));
    }
    return instance;
}

static size_t padded_light_count(const LightField *field) {
    return ((size_t)field->count + 15) / 16 * 16;
}

size_t light_field_floats(const LightField *field) {
    return 6 * padded_light_count(field);
}

LightField light_field_over(const Scene *scene, uint32_t count) {
    LightField field = {scene->view.has_stage ? scene->view.stage : scene_bounds(scene), count, 1};
    if (scene_box_is_empty(&field.box) || !count) return (LightField){.radius = 1};
    /* The radius at which about three lights reach a point, whatever the box's shape. */
    tw_dvec3 size = tw_dvec3_sub(field.box.high, field.box.low);
    double radius = tw_dvec3_length(size) / 2;
    for (; radius > 0; radius *= 0.95) {
        double share = fmin(1.6 * radius / size.x, 1) * fmin(1.6 * radius / size.y, 1) *
                       fmin(1.6 * radius / size.z, 1);
        if (share * count <= 3 || radius < 1e-3 * tw_dvec3_length(size)) break;
    }
    if (radius > 0) field.radius = radius;
    return field;
}

/* Adding an irrational step again and again fills 0 to 1 evenly. */
static double even_fraction(uint32_t index, double step) {
    double sum = 0.5 + index * step;
    return sum - floor(sum);
}

PointLights light_field_place(const LightField *field, const View *view, float *floats) {
    static const double steps[3] = {0.8191725133961644, 0.5497004779019703, 0.6710436067037892};
    const size_t stride = padded_light_count(field);
    const tw_dvec3 corner = tw_dvec3_sub(field->box.low, view->eye),
                   size = tw_dvec3_sub(field->box.high, field->box.low);
    const double starts[3] = {corner.x, corner.y, corner.z}, sizes[3] = {size.x, size.y, size.z};
    PointLights lights = {.count = field->count, .radius = (float)(field->radius / view->unit)};
    for (size_t k = 0; k < 3; k++) {
        float *positions = floats + k * stride, *colors = floats + (3 + k) * stride;
        for (uint32_t i = 0; i < stride; i++) {
            positions[i] =
                (float)((starts[k] + sizes[k] * even_fraction(i, steps[k])) / view->unit);
            /* Fully saturated hues. */
            double hue = even_fraction(i, 0.6180339887498949) + (double)k / 3;
            colors[i] = 5 * tw_saturate((float)(fabs((hue - floor(hue)) * 6 - 3) - 1));
        }
        lights.position[k] = positions;
        lights.color[k] = colors;
    }
    return lights;
}

/* Takes clip-space x, y and 1 to an occluder's own coordinates and depth, all over w. */
static tw_dmat4 occluder_lookup(const View *view, const SceneOccluder *occluder) {
    const tw_dvec3 normal = tw_dvec3_cross(occluder->sides[0], occluder->sides[1]);
    const tw_dvec3 columns[4] = {occluder->sides[0], occluder->sides[1], normal,
                                 tw_dvec3_sub(occluder->corner, view->eye)};
    tw_dmat4 place = tw_dmat4_identity();
    for (int k = 0; k < 4; k++) {
        place.m[0][k] = columns[k].x;
        place.m[1][k] = columns[k].y;
        place.m[2][k] = columns[k].z;
    }
    return tw_dmat4_inverse(tw_dmat4_multiply(view->to_clip, place));
}

/* The reversed depth at which a line of sight meets the occluder, or 0 if it does not. */
static double occluder_depth(const tw_dmat4 *lookup, double x, double y) {
    const double(*m)[4] = lookup->m;
    double depth = -(m[2][0] * x + m[2][1] * y + m[2][3]) / m[2][2], point[4];
    for (int k = 0; k < 4; k++) point[k] = m[k][0] * x + m[k][1] * y + m[k][2] * depth + m[k][3];
    bool inside = point[0] >= 0 && point[0] <= point[3] && point[1] >= 0 && point[1] <= point[3];
    return inside && depth > 0 && depth < 1 ? depth : 0;
}

void view_occlusion(const View *view, const Scene *scene, uint32_t width, uint32_t height,
                    float *depths) {
    const uint32_t columns = (width + 7) / 8, rows = (height + 7) / 8;
    memset(depths, 0, (size_t)columns * rows * sizeof *depths);
    for (uint32_t i = 0; i < scene->occluder_count; i++) {
        const tw_dmat4 lookup = occluder_lookup(view, &scene->occluders[i]);
        for (uint32_t cell = 0; cell < columns * rows; cell++) {
            /* An occluder is convex, so it covers a cell if it covers the corners, here taken a
               pixel further out than any snapped edge can stray. */
            double farthest = 1;
            for (uint32_t corner = 0; corner < 4 && farthest > 0; corner++) {
                uint32_t column = cell % columns, row = cell / columns;
                double x = column * 8.0 + (corner & 1 ? 9 : -1),
                       y = row * 8.0 + (corner & 2 ? 9 : -1);
                double depth = occluder_depth(&lookup, 2 * x / width - 1, 2 * y / height - 1);
                farthest = depth < farthest ? depth : farthest;
            }
            depths[cell] = tw_max((float)(farthest * 0.999), depths[cell]);
        }
    }
}
