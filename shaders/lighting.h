/* Direct light, for forward and deferred shading alike. */
#ifndef SHADERS_LIGHTING_H
#define SHADERS_LIGHTING_H

#include "shaders/extended.h"

/* Adds what a lane reflects of a light. A material with extensions takes several loops for that, so
   there the light is only noted, and finish_light adds it. */
TW_INLINE void receive_light(Shading shading, SurfaceLanes *lanes, size_t i, tw_vec3 to_light,
                             tw_vec3 arriving, tw_lanes *color) {
    if (shading.extended) {
        tw_vec3_store(lanes->extension->to_light, i, to_light);
        tw_vec3_store(lanes->extension->arriving, i, arriving);
    } else {
        add_light(shading, color, i,
                  tw_vec3_multiply(reflect(shading, lanes, i, to_light), arriving));
    }
}

TW_INLINE void finish_light(Shading shading, SurfaceLanes *lanes, size_t first, size_t count,
                            tw_lanes *color) {
    if (shading.extended) SHADER(add_extended_light)(lanes, first, count, color);
}

TW_INLINE void count_lights(Shading shading, tw_meter *meter, const SurfaceLanes *lanes,
                            uint32_t lights, const uint32_t *mask) {
    if (!shading.extended) {
        count_reflections(shading, meter, lights, mask);
    } else if (meter) {
        SHADER(count_extended_lights)(meter, lanes->extension->used, lights, mask);
    }
}

/* A batch is lit in groups of this many lanes, each with its own list of lights. */
enum { LIGHT_GROUP = 64, STRIP = 16 };

typedef struct Bounds {
    float low[3], high[3];
} Bounds;

TW_INLINE Bounds bound_positions(tw_lanes *positions, size_t first, size_t end) {
    Bounds bounds;
    for (int k = 0; k < 3; k++) {
        float low[STRIP], high[STRIP];
        for (size_t j = 0; j < STRIP; j++) high[j] = -(low[j] = __builtin_inff());
        for (size_t i = first; i < end; i += STRIP) {
            TW_EACH_OF (j, STRIP) {
                low[j] = tw_min(positions[k][i + j], low[j]);
                high[j] = tw_max(positions[k][i + j], high[j]);
            }
        }
        bounds.low[k] = low[0];
        bounds.high[k] = high[0];
        for (size_t j = 1; j < STRIP; j++) {
            bounds.low[k] = tw_min(low[j], bounds.low[k]);
            bounds.high[k] = tw_max(high[j], bounds.high[k]);
        }
    }
    return bounds;
}

TW_INLINE float gap(const Bounds *bounds, int axis, float position) {
    return tw_max(tw_max(bounds->low[axis] - position, position - bounds->high[axis]), 0);
}

/* A bit for each of 16 lights that may reach the bounds. Leaving out the rest changes no bit. */
TW_INLINE uint32_t lights_in_reach(const PointLights *lights, size_t first, const Bounds *bounds) {
    static const uint32_t bit[STRIP] = {1,   2,   4,    8,    16,   32,   64,    128,
                                        256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    const float *x = lights->position[0] + first, *y = lights->position[1] + first,
                *z = lights->position[2] + first;
    const float limit = lights->radius * lights->radius * 1.001F;
    uint32_t reached = 0;
    TW_EACH_OF (j, STRIP) {
        tw_vec3 offset = {gap(bounds, 0, x[j]), gap(bounds, 1, y[j]), gap(bounds, 2, z[j])};
        reached |= bit[j] & -(uint32_t)(tw_vec3_dot(offset, offset) < limit);
    }
    return lights->count - first < STRIP ? reached & (bit[lights->count - first] - 1) : reached;
}

/* The group that starts at lane `first` has evaluated this many lights. */
static __attribute__((cold)) void count_point_lights(Shading shading,
                                                     const tw_fragment_batch *batch,
                                                     const SurfaceLanes *lanes, size_t first,
                                                     uint32_t evaluated) {
    uint32_t in_group[TW_BATCH_LANES] = {0};
    memset(in_group + first, 255, LIGHT_GROUP * sizeof *in_group);
    count_use(batch->meter, (PartUse){PART_POINT_LIGHT, evaluated, .mask = in_group});
    count_lights(shading, batch->meter, lanes, evaluated, in_group);
}

TW_INLINE void add_point_lights(Shading shading, const tw_fragment_batch *batch,
                                const PointLights *lights, SurfaceLanes *lanes, tw_lanes *color) {
    tw_lanes *positions = lanes->position;
    const float inverse_radius2 = 1 / (lights->radius * lights->radius);
    /* Even a light that adds nothing rounds the color, so culling it must not leave that out. */
    if (shading.half_precision) {
        TW_EACH_LANE (i, batch) add_light(shading, color, i, (tw_vec3){0, 0, 0});
    }
    /* A group's lanes share the tests of the lights. Each is charged as if its group were full, so
       that the cost does not depend on where batches end. */
    count_part(batch->meter, PART_LIGHT_TEST, (lights->count + LIGHT_GROUP - 1) / LIGHT_GROUP);
    for (size_t first = 0; first < batch->lanes; first += LIGHT_GROUP) {
        const size_t count =
            (batch->lanes - first < LIGHT_GROUP ? batch->lanes - first : LIGHT_GROUP) & ~(size_t)15;
        const Bounds bounds = bound_positions(positions, first, first + count);
        uint32_t evaluated = 0;
        for (size_t strip = 0; strip < lights->count; strip += STRIP) {
            for (uint32_t rest = lights_in_reach(lights, strip, &bounds); rest; rest &= rest - 1) {
                const size_t light = strip + (size_t)__builtin_ctz(rest);
                const tw_vec3 place = {lights->position[0][light], lights->position[1][light],
                                       lights->position[2][light]};
                const tw_vec3 tint = {lights->color[0][light], lights->color[1][light],
                                      lights->color[2][light]};
                evaluated++;
                TW_EACH_OF (j, count) {
                    const size_t i = first + j;
                    tw_vec3 offset = tw_vec3_sub(place, tw_vec3_load(positions, i));
                    float window = tw_max(1 - tw_vec3_dot(offset, offset) * inverse_radius2, 0);
                    receive_light(shading, lanes, i, tw_vec3_normalize(offset),
                                  tw_vec3_scale(tint, window * window), color);
                }
                finish_light(shading, lanes, first, count, color);
            }
        }
        if (batch->meter) count_point_lights(shading, batch, lanes, first, evaluated);
    }
}

TW_INLINE void add_lamp(Shading shading, const tw_fragment_batch *batch, Lamp lamp,
                        SurfaceLanes *lanes, tw_lanes *color) {
    TW_EACH_LANE (i, batch) {
        tw_vec3 offset =
            tw_vec3_fma(tw_vec3_load(lanes->position, i), -lamp.nearness, lamp.position);
        tw_vec3 to_light = tw_vec3_normalize(offset);
        float distance2 = tw_max(tw_vec3_dot(offset, offset), 1e-12F),
              reach = distance2 * lamp.inverse_range2;
        float beam = tw_saturate(tw_vec3_dot(lamp.cone_axis, to_light) + lamp.cone_offset);
        tw_vec3 arriving =
            tw_vec3_scale(lamp.color, tw_saturate(1 - reach * reach) * beam * beam / distance2);
        receive_light(shading, lanes, i, to_light, arriving, color);
    }
    finish_light(shading, lanes, 0, batch->lanes, color);
}

/* On a GPU the reflection would be a branch, which only the lanes that face the sun take. */
static __attribute__((cold)) void count_sunlit(const tw_fragment_batch *batch, const float *n_l) {
    uint32_t lit[TW_BATCH_LANES];
    TW_EACH_LANE (i, batch) lit[i] = n_l[i] > 0;
    count_use(batch->meter, (PartUse){PART_PBR_REFLECTION, 1, .mask = lit});
    count_use(batch->meter, (PartUse){PART_PBR_HORIZON, 1, .mask = lit});
}

/* A lane that faces away is left exactly as it is, so a batch of them can be skipped. */
TW_INLINE void add_sun(Shading shading, const tw_fragment_batch *batch, tw_vec3 to_sun, float sun,
                       SurfaceLanes *lanes, tw_lanes *color) {
    tw_lanes n_l, n_v, v_h2, dividend, divisor, grazing;
    uint32_t any_lit = 0;
    TW_EACH_LANE (i, batch) {
        const Angles angles = find_angles(shading, lanes, i, to_sun);
        n_l[i] = angles.n_l;
        n_v[i] = angles.n_v;
        v_h2[i] = angles.v_h2;
        any_lit |= angles.n_l > 0;
    }
    count_part(batch->meter, PART_INCIDENCE, 1);
    count_part(batch->meter, PART_ARITHMETIC, 1); /* the comparison with zero */
    if (!any_lit) return;
    if (batch->meter) count_sunlit(batch, n_l);
    TW_EACH_LANE (i, batch) {
        const Lobe lobe =
            find_lobe(shading, lanes->finish[ROUGHNESS][i], (Angles){n_l[i], n_v[i], v_h2[i]});
        dividend[i] = lobe.dividend;
        divisor[i] = lobe.divisor;
        grazing[i] = lobe.grazing;
    }
    TW_EACH_LANE (i, batch) {
        const tw_vec3 before = tw_vec3_load(color, i);
        const tw_vec3 after = tw_vec3_add(
            before, tw_vec3_scale(tint_lobe(shading, lanes, i, n_l[i],
                                            (Lobe){dividend[i], divisor[i], grazing[i]}),
                                  sun));
        const bool lit = n_l[i] > 0;
        tw_vec3_store(color, i,
                      (tw_vec3){lit ? after.x : before.x, lit ? after.y : before.y,
                                lit ? after.z : before.z});
    }
}

typedef struct LightSet {
    float sun;
    tw_vec3 to_sun;
    const Lamp *lamps;
    uint32_t lamp_count;
    PointLights points;
    bool half_precision;
} LightSet;

/* The frame's lights that cast no shadows. */
TW_INLINE LightSet unshadowed_lights(const FrameUniforms *frame) {
    return (LightSet){frame->shadows ? 0 : frame->sun,        frame->to_sun, frame->lamps,
                      frame->shadows ? 0 : frame->lamp_count, frame->lights, frame->half_precision};
}

TW_INLINE void add_lights_with(Shading shading, const tw_fragment_batch *batch, const LightSet *set,
                               SurfaceLanes *lanes, tw_lanes *color) {
    const float sun = set->sun;
    const tw_vec3 to_sun = set->to_sun;
    if (sun > 0 && shading.model == SHADER_PBR && !shading.half_precision && !shading.extended) {
        add_sun(shading, batch, to_sun, sun, lanes, color);
    } else if (sun > 0) {
        TW_EACH_LANE (i, batch)
            receive_light(shading, lanes, i, to_sun, (tw_vec3){sun, sun, sun}, color);
        finish_light(shading, lanes, 0, batch->lanes, color);
        count_lights(shading, batch->meter, lanes, 1, NULL);
    }
    for (uint32_t k = 0; k < set->lamp_count; k++) {
        add_lamp(shading, batch, set->lamps[k], lanes, color);
        count_part(batch->meter, PART_LAMP, 1);
        count_lights(shading, batch->meter, lanes, 1, NULL);
    }
    if (set->points.count) add_point_lights(shading, batch, &set->points, lanes, color);
}

/* Fills what lighting needs of `to_eye` and `position`. */
TW_INLINE void locate_surface(ShaderKind model, const tw_fragment_batch *batch,
                              const FrameUniforms *frame, const float *z, SurfaceLanes *lanes) {
    if (model == SHADER_PBR || frame->user_shader) find_eye_directions(batch, frame, lanes->to_eye);
    if (frame_needs_positions(frame)) find_positions(batch, frame, z, lanes->position);
}

/* Adds the sun, the lamps and the point lights, in that order. */
static void add_lights(ShaderKind model, const tw_fragment_batch *batch, const LightSet *set,
                       SurfaceLanes *lanes, tw_lanes *color) {
    if (lanes->extension) {
        add_lights_with((Shading){SHADER_PBR, .extended = true}, batch, set, lanes, color);
    } else if (model == SHADER_PBR && !set->half_precision) {
        add_lights_with((Shading){SHADER_PBR, .half_precision = false}, batch, set, lanes, color);
    } else if (model == SHADER_PBR) {
        add_lights_with((Shading){SHADER_PBR, .half_precision = true}, batch, set, lanes, color);
    } else if (model == SHADER_LIT && !set->half_precision) {
        add_lights_with((Shading){SHADER_LIT, .half_precision = false}, batch, set, lanes, color);
    } else if (model == SHADER_LIT) {
        add_lights_with((Shading){SHADER_LIT, .half_precision = true}, batch, set, lanes, color);
    } else if (set->half_precision) {
        TW_EACH_LANE (i, batch)
            add_light((Shading){SHADER_UNLIT, .half_precision = true}, color, i,
                      (tw_vec3){0, 0, 0});
    }
}

#endif
