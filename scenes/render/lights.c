#include "scenes/render/lights.h"

#include <math.h>

/* Exporters disagree on light units by factors of thousands. Lights that would be brighter than
   this on the scene are dimmed together. */
static const double BRIGHTEST_LAMPS = 8;

bool lighting_is_studio(const Scene *scene, const RenderOptions *options) {
    if (options->shader != SHADER_PBR || options->lighting == LIGHTING_SUN) return false;
    if (options->lighting == LIGHTING_STUDIO || options->environment) return true;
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

/* The brightest light's strength at a typical distance from it. */
static double lamp_brightness(const Scene *scene, const SceneBox *box) {
    const double size = tw_dvec3_length(tw_dvec3_sub(box->high, box->low));
    double brightest = 0;
    for (const SceneLight *light = scene->lights; light < scene->lights + scene->light_count;
         light++) {
        tw_dvec3 place = tw_dmat4_point(&scene->nodes[light->node].world, (tw_dvec3){0, 0, 0});
        double distance =
            fmax(tw_dvec3_length(tw_dvec3_sub(place, scene_box_center(box))), size / 2);
        double strength = fmaxf(light->color[0], fmaxf(light->color[1], light->color[2]));
        brightest =
            fmax(brightest,
                 light->kind == SCENE_DIRECTIONAL ? strength : strength / (distance * distance));
    }
    return brightest;
}

LightRig light_rig_for(const Scene *scene, const RenderOptions *options) {
    LightRig rig = {.box = scene->view.has_stage ? scene->view.stage : scene_bounds(scene),
                    .count = options->light_count};
    if (scene_box_is_empty(&rig.box)) return (LightRig){.radius = 1};
    rig.radius = radius_for(tw_dvec3_sub(rig.box.high, rig.box.low), rig.count);
    if (lighting_is_studio(scene, options)) {
        rig.lamp_count = scene->light_count;
        rig.lamp_scale = BRIGHTEST_LAMPS / fmax(lamp_brightness(scene, &rig.box), BRIGHTEST_LAMPS);
    }
    return rig;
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
    for (uint32_t i = 0; i < rig->lamp_count; i++) {
        const SceneLight *light = &scene->lights[i];
        const tw_dmat4 *world = &scene->nodes[light->node].world;
        const tw_dvec3 backward =
            tw_dvec3_normalize(tw_dmat4_direction(world, (tw_dvec3){0, 0, 1}));
        double scale = rig->lamp_scale;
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
