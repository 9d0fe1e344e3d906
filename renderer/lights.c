#include "renderer/lights.h"

#include <math.h>
#include <stdlib.h>

#include "scenes/bounds.h"

/* Exporters disagree on light units by factors of thousands. A light counts in full up to this
   strength on the scene, and each doubling beyond it adds only the gain. */
static const double LINEAR_STRENGTH = 8, GAIN_PER_DOUBLING = 0.5;

bool lighting_is_studio(const Scene *scene, const RenderOptions *options) {
    if (options->shader != SHADER_PBR || options->glsl_shader || options->lighting == LIGHTING_SUN)
        return false;
    if (options->lighting == LIGHTING_STUDIO || options->environment || options->skybox)
        return true;
    bool any_lit = false;
    for (uint32_t i = 0; i < scene->primitive_count; i++)
        any_lit |= !scene->materials[scene->primitives[i].material].unlit;
    return any_lit && !scene->light_is_baked;
}

static size_t padded_light_count(const LightRig *rig) {
    return ((size_t)rig->count + 15) / 16 * 16;
}

size_t light_rig_floats(const LightRig *rig) {
    return 6 * padded_light_count(rig);
}

/* The radius at which about three lights reach a point, whatever the box's shape. */
static double radius_for(tw_dvec3 size, uint32_t count) {
    const double diagonal = tw_dvec3_length(size);
    double radius = diagonal / 2;
    while (radius > 1e-3 * diagonal && count * fmin(1.6 * radius / size.x, 1) *
                                               fmin(1.6 * radius / size.y, 1) *
                                               fmin(1.6 * radius / size.z, 1) >
                                           3) {
        radius *= 0.95;
    }
    return radius > 0 ? radius : 1;
}

/* The factor that compresses a strength. Its logarithm is made of straight pieces between the
   powers of two, since libm's log2 varies. */
static double compression_of(double strength) {
    if (strength <= LINEAR_STRENGTH) return 1;
    int exponent;
    const double fraction = frexp(strength / LINEAR_STRENGTH, &exponent);
    return (LINEAR_STRENGTH + GAIN_PER_DOUBLING * (exponent - 2 + 2 * fraction)) / strength;
}

static double distance_to_box(tw_dvec3 point, const SceneBox *box) {
    const tw_dvec3 below = tw_dvec3_sub(box->low, point), above = tw_dvec3_sub(point, box->high);
    return tw_dvec3_length((tw_dvec3){fmax(fmax(below.x, above.x), 0),
                                      fmax(fmax(below.y, above.y), 0),
                                      fmax(fmax(below.z, above.z), 0)});
}

/* Whether the cone passes by the sphere around the box. */
static bool spot_misses(const SceneLight *light, const tw_dmat4 *world, const SceneBox *box) {
    const tw_dvec3 toward = tw_dvec3_sub(scene_box_center(box),
                                         tw_dmat4_point(world, (tw_dvec3){0, 0, 0})),
                   axis = tw_dvec3_normalize(tw_dmat4_direction(world, (tw_dvec3){0, 0, -1}));
    const double distance = tw_dvec3_length(toward),
                 radius = tw_dvec3_length(tw_dvec3_sub(box->high, box->low)) / 2;
    if (distance <= radius) return false;
    /* This is the cosine of the cone's angle plus the angle that the sphere subtends. */
    const double sine = radius / distance, outer = light->cos_outer;
    return tw_dvec3_dot(toward, axis) / distance <
           outer * sqrt(1 - sine * sine) - sqrt(1 - outer * outer) * sine;
}

static double strength_of(const SceneLight *light) {
    return fmaxf(light->color[0], fmaxf(light->color[1], light->color[2]));
}

static tw_dvec3 place_of(const Scene *scene, const SceneLight *light) {
    return tw_dmat4_point(&scene->nodes[light->node].world, (tw_dvec3){0, 0, 0});
}

static bool may_shine(const Scene *scene, const SceneLight *light, const SceneBox *box) {
    const SceneNode *node = &scene->nodes[light->node];
    if ((node->omitted && !scene->animates_visibility) ||
        (strength_of(light) <= 0 && !scene->animates_lights))
        return false;
    if (scene->animate || light->kind == SCENE_DIRECTIONAL) return true;
    return !(light->range > 0 && distance_to_box(place_of(scene, light), box) >= light->range) &&
           !(light->kind == SCENE_SPOT && spot_misses(light, &node->world, box));
}

static double judging_distance(const Scene *scene, const SceneLight *light, const SceneBox *box) {
    if (light->kind == SCENE_DIRECTIONAL) return 1;
    return fmax(tw_dvec3_length(tw_dvec3_sub(place_of(scene, light), scene_box_center(box))),
                tw_dvec3_length(tw_dvec3_sub(box->high, box->low)) / 2);
}

/* What a light's color is multiplied by. It depends on no other light, so that one cannot put out
   another. */
static double lamp_scale(const Scene *scene, const SceneLight *light, const SceneBox *box) {
    if (scene->nodes[light->node].omitted || scene_box_is_empty(box)) return 0;
    const double distance = judging_distance(scene, light, box);
    return distance > 0 ? compression_of(strength_of(light) / (distance * distance)) : 1;
}

static SceneBox box_to_light(const Scene *scene) {
    if (scene->view.has_stage) return scene->view.stage;
    return scene->animates_visibility ? bounds_with_hidden(scene) : scene_bounds(scene);
}

bool light_rig_init(LightRig *rig, const Scene *scene, const RenderOptions *options,
                    tw_error *error) {
    const SceneBox box = box_to_light(scene);
    *rig = (LightRig){.radius = 1};
    if (scene_box_is_empty(&box)) return true;
    *rig = (LightRig){.box = box,
                      .count = options->light_count,
                      .radius = radius_for(tw_dvec3_sub(box.high, box.low), options->light_count)};
    if (!lighting_is_studio(scene, options) || !scene->light_count) return true;
    rig->lamps = calloc(scene->light_count, sizeof(const SceneLight *));
    if (!rig->lamps) return TW_OUT_OF_MEMORY(error);
    for (const SceneLight *light = scene->lights; light < scene->lights + scene->light_count;
         light++) {
        if (may_shine(scene, light, &box)) rig->lamps[rig->lamp_count++] = light;
    }
    return true;
}

void light_rig_free(LightRig *rig) {
    free((void *)rig->lamps);
}

/* Adding an irrational step again and again fills 0 to 1 evenly. */
static double even_fraction(uint32_t index, double step) {
    double sum = 0.5 + index * step;
    return sum - floor(sum);
}

PointLights light_rig_place(const LightRig *rig, const View *view, float *floats) {
    static const double steps[3] = {0.8191725133961644, 0.5497004779019703, 0.6710436067037892};
    const size_t stride = padded_light_count(rig);
    const tw_dvec3 corner = tw_dvec3_sub(rig->box.low, view->eye),
                   size = tw_dvec3_sub(rig->box.high, rig->box.low);
    const double starts[3] = {corner.x, corner.y, corner.z}, sizes[3] = {size.x, size.y, size.z};
    PointLights lights = {.count = rig->count, .radius = (float)(rig->radius / view->unit)};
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

void light_rig_place_lamps(const LightRig *rig, const Scene *scene, const View *view, Lamp *lamps) {
    /* Each pose is judged by itself, so that a frame does not depend on where its sequence began.
     */
    const SceneBox box = scene->animate && rig->lamp_count ? box_to_light(scene) : rig->box;
    for (uint32_t i = 0; i < rig->lamp_count; i++) {
        const SceneLight *light = rig->lamps[i];
        const tw_dmat4 *world = &scene->nodes[light->node].world;
        const tw_dvec3 backward =
            tw_dvec3_normalize(tw_dmat4_direction(world, (tw_dvec3){0, 0, 1}));
        double scale = lamp_scale(scene, light, &box);
        Lamp lamp = {.position = vector_to_floats(backward), .cone_offset = 1};
        if (light->kind != SCENE_DIRECTIONAL) {
            tw_dvec3 offset = tw_dvec3_sub(tw_dmat4_point(world, (tw_dvec3){0, 0, 0}), view->eye);
            lamp.position = vector_to_floats(tw_dvec3_scale(offset, 1 / view->unit));
            lamp.nearness = 1;
            if (light->range > 0)
                lamp.inverse_range2 =
                    (float)(view->unit / light->range * (view->unit / light->range));
            scale /= view->unit * view->unit;
        }
        if (light->kind == SCENE_SPOT) {
            double steepness = 1 / fmax(light->cos_inner - light->cos_outer, 0.001);
            lamp.cone_axis = vector_to_floats(tw_dvec3_scale(backward, steepness));
            lamp.cone_offset = (float)(-light->cos_outer * steepness);
        }
        lamp.color = vector_to_floats(
            tw_dvec3_scale((tw_dvec3){light->color[0], light->color[1], light->color[2]}, scale));
        lamps[i] = lamp;
    }
}
