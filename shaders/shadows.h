/* Ray-traced shadows and ambient occlusion. */
#ifndef SHADERS_SHADOWS_H
#define SHADERS_SHADOWS_H

#include "shaders/lighting.h"

/* Where a batch's rays leave their surface. Positions are interpolated, not recovered from depth,
   so they lie on the triangle to within the rounding that RAY_CLEARANCE bounds. */
typedef struct RayOrigins {
    tw_lanes origin[3]; /* just off the triangle */
    tw_lanes lift;      /* how much higher a ray must start to be clear of it; mostly 0 */
    tw_lanes facet[3];  /* the triangle's own normal */
    tw_lanes smooth[3]; /* the vertices' normal */
    tw_lanes bulge;     /* up to the curved surface that those normals stand for */
} RayOrigins;

static void find_facets(const tw_fragment_batch *batch, tw_lanes *centered, tw_lanes *facets) {
    for (size_t i = 0; i < batch->lanes; i += 4) {
        const tw_vec3 corner = tw_vec3_load(centered, i);
        const tw_vec3 facet = tw_vec3_cross(tw_vec3_sub(tw_vec3_load(centered, i + 2), corner),
                                            tw_vec3_sub(tw_vec3_load(centered, i + 1), corner));
        for (size_t k = 0; k < 4; k++) tw_vec3_store(facets, i + k, facet);
    }
}

static void find_ray_origins(const tw_fragment_batch *batch, const ShaderMaterial *surface,
                             RayOrigins *origins) {
    tw_lanes *rays = batch->varying + surface->varyings.rays,
             *normals = batch->varying + surface->varyings.normal;
    const float *facing = batch->facing;
    count_unknown(batch->meter); /* neither aiming rays nor tracing them has a figure */
    find_facets(batch, batch->centered + surface->varyings.rays, origins->facet);
    TW_EACH_LANE (i, batch) {
        const tw_vec3 position = tw_vec3_load(rays, i), normal = tw_vec3_load(normals, i);
        const tw_vec3 smooth = tw_vec3_scale(tw_vec3_normalize(normal), facing[i]);
        tw_vec3 facet = tw_vec3_normalize(tw_vec3_load(origins->facet, i));
        facet = tw_vec3_scale(facet, tw_vec3_dot(facet, smooth) < 0 ? -1.0F : 1.0F);
        /* The clearance grows with the triangle. On a huge one, such as a ground plane, it is more
           than half a pixel wide, and a step of that size along the normal would move shadows.
           There the step shrinks, and each ray gains the height along its own direction. The
           clearance has a margin of eight over the rounding, which such a ray does without. */
        const float clearance = rays[RAY_CLEARANCE][i];
        const float unseen =
            0x1p-11F * (tw_abs(position.x) + tw_abs(position.y) + tw_abs(position.z));
        const float excess = tw_max(clearance / tw_max(unseen, 0x1p-24F), 1);
        const float step = clearance / (excess * excess);
        origins->lift[i] = tw_max(clearance / 8 - step, clearance / excess - step);
        /* Where rounding is as wide as a pixel, a quad's differences give no direction. */
        const bool found = (tw_vec3_dot(facet, facet) > 0.5F) & (excess < 8);
        facet = (tw_vec3){found ? facet.x : smooth.x, found ? facet.y : smooth.y,
                          found ? facet.z : smooth.z};
        tw_vec3_store(origins->facet, i, facet);
        tw_vec3_store(origins->smooth, i, smooth);
        tw_vec3_store(origins->origin, i, tw_vec3_fma(facet, step, position));
        /* The mean distance below the corners' tangent planes, as in Hanika's cure for the shadow
           terminator. Normals far apart, like a smoothed cube's, stand for no curve. */
        const float depth = (rays[RAY_PLANE][i] - tw_vec3_dot(position, normal)) * facing[i];
        origins->bulge[i] =
            tw_max(depth, 0) * tw_saturate(tw_fma(tw_vec3_dot(normal, normal), 5, -2));
    }
}

/* The analyzer takes the loop that filled the origins to have had fewer lanes than later ones. */
// NOLINTBEGIN(clang-analyzer-core.uninitialized.Assign,clang-analyzer-core.UndefinedBinaryOperatorResult)

/* Moves a ray's start along its unit direction until it has gained the lane's lift. A grazing ray
   would go too far, so it gains the rest along the normal. */
TW_INLINE tw_vec3 lift_start(RayOrigins *origins, size_t i, tw_vec3 start, tw_vec3 direction) {
    const tw_vec3 facet = tw_vec3_load(origins->facet, i);
    const float rise = tw_vec3_dot(direction, facet), lift = origins->lift[i];
    const float distance = lift / tw_max(rise, 0x1p-4F);
    return tw_vec3_fma(facet, lift - distance * rise, tw_vec3_fma(direction, distance, start));
}

/* Adds the one light of the set, which shines from `place` as a Lamp does. Only the lanes that it
   would brighten cost a ray. */
static void add_shadowed_light(ShaderKind model, const tw_fragment_batch *batch,
                               const LightSet *set, tw_vec3 place, float nearness,
                               RayOrigins *origins, SurfaceLanes *lanes, tw_lanes *color) {
    tw_lanes light[3], origin[3], direction[3], reach, visibility;
    for (int k = 0; k < 3; k++) apply_factor(batch, light[k], false, 0);
    add_lights(model, batch, set, lanes, light);
    const float full_reach = nearness > 0 ? 0.999F : __builtin_inff();
    TW_EACH_LANE (i, batch) {
        tw_vec3 start = tw_vec3_load(origins->origin, i);
        const tw_vec3 to_light = tw_vec3_normalize(tw_vec3_fma(start, -nearness, place));
        const float incidence = tw_vec3_dot(to_light, tw_vec3_load(origins->facet, i));
        /* Only a facet that turns from the light would shadow itself. */
        start = tw_vec3_fma(tw_vec3_load(origins->smooth, i),
                            origins->bulge[i] * tw_saturate(tw_fma(incidence, -8, 1)), start);
        start = lift_start(origins, i, start, to_light);
        tw_vec3_store(origin, i, start);
        tw_vec3_store(direction, i, tw_vec3_fma(start, -nearness, place));
        reach[i] = light[0][i] + light[1][i] + light[2][i] > 0 ? full_reach : 0;
    }
    batch->trace(batch, &(tw_rays){origin, direction, reach, visibility, NULL});
    for (int k = 0; k < 3; k++) {
        TW_EACH_LANE (i, batch) color[k][i] += light[k][i] * visibility[i];
    }
}

// NOLINTEND(clang-analyzer-core.uninitialized.Assign,clang-analyzer-core.UndefinedBinaryOperatorResult)

/* The sun and the lamps. It needs `to_eye` for `pbr`, and `position` for lamps. */
static void add_shadowed_lights(ShaderKind model, const tw_fragment_batch *batch,
                                const FrameUniforms *frame, RayOrigins *origins,
                                SurfaceLanes *lanes, tw_lanes *color) {
    const bool half = frame->half_precision;
    if (frame->sun > 0)
        add_shadowed_light(
            model, batch,
            &(LightSet){.sun = frame->sun, .to_sun = frame->to_sun, .half_precision = half},
            frame->to_sun, 0, origins, lanes, color);
    for (const Lamp *lamp = frame->lamps; lamp < frame->lamps + frame->lamp_count; lamp++)
        add_shadowed_light(model, batch,
                           &(LightSet){.lamps = lamp, .lamp_count = 1, .half_precision = half},
                           lamp->position, lamp->nearness, origins, lanes, color);
}

TW_INLINE float fraction_of(uint32_t bits) {
    return (float)(int32_t)(bits >> 8) * 0x1p-24F;
}

/* A parabola's likeness of the sine of a full turn times `bits` / 2^32. */
TW_INLINE float rough_sine(uint32_t bits) {
    const float angle = tw_fma(fraction_of(bits), 2, -1);
    return 4 * angle * (1 - tw_abs(angle));
}

/* A point on the unit sphere for ray `index` of `count`. A pixel's points form a spiral, which two
   linear hashes of the pixel shift and turn; they spread the error finer than white noise does. */
TW_INLINE tw_vec3 sphere_point(float x, float y, uint32_t index, float per_count) {
    const uint32_t column = (uint32_t)(int32_t)x, row = (uint32_t)(int32_t)y;
    const uint32_t turn = column * 0x8E44FD07U + row * 0x4F2A4AD5U + index * 0x9E3779B9U;
    const float shift = fraction_of(column * 0xC13FA9A9U + row * 0x91E10DA5U);
    const float height = tw_fma(((float)index + shift) * per_count, -2, 1);
    const float sine = rough_sine(turn), cosine = rough_sine(turn + (1U << 30));
    const float radius = tw_sqrt(tw_max(1 - height * height, 0) / (sine * sine + cosine * cosine));
    return (tw_vec3){cosine * radius, height, sine * radius};
}

/* The share of the ambient light that nothing within the radius stops, weighted by the cosine. */
static void find_openness(const tw_fragment_batch *batch, const FrameUniforms *frame,
                          RayOrigins *origins, float *openness) {
    tw_lanes origin[3], direction[3], reach, visibility;
    const float *x = batch->x, *y = batch->y, per_count = 1 / (float)frame->occlusion_rays;
    apply_factor(batch, reach, false, frame->occlusion_radius);
    apply_factor(batch, openness, false, 0);
    for (uint32_t ray = 0; ray < frame->occlusion_rays; ray++) {
        TW_EACH_LANE (i, batch) {
            const tw_vec3 facet = tw_vec3_load(origins->facet, i);
            const tw_vec3 toward = tw_vec3_normalize(tw_vec3_add(
                tw_vec3_load(origins->smooth, i), sphere_point(x[i], y[i], ray, per_count)));
            /* One that would enter its own triangle is mirrored off it. */
            const tw_vec3 outward =
                tw_vec3_fma(facet, tw_max(-2 * tw_vec3_dot(toward, facet), 0), toward);
            tw_vec3_store(direction, i, outward);
            tw_vec3_store(origin, i,
                          lift_start(origins, i, tw_vec3_load(origins->origin, i), outward));
        }
        batch->trace(batch, &(tw_rays){origin, direction, reach, visibility, NULL});
        TW_EACH_LANE (i, batch) openness[i] += visibility[i];
    }
    const float count = (float)frame->occlusion_rays;
    TW_EACH_LANE (i, batch) openness[i] /= count;
}

#endif
