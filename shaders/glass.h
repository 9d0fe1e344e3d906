/* What shows through glass, and how it is laid over the pixel. */
#ifndef SHADERS_GLASS_H
#define SHADERS_GLASS_H

#include "shaders/extended.h"

/* Where to read the material's backdrop, in pixels of the picture, and how blurred. */
typedef struct Blur {
    const float *x, *y;
    tw_lanes level, spread;
} Blur;

/* Gives the sum of four lookups, which hide the texels of a coarse level. */
static void sum_backdrop(const tw_fragment_batch *batch, const Blur *blur, tw_lanes *sum) {
    static const float taps[4][2] = {
        {-0.375F, -0.125F}, {0.125F, -0.375F}, {0.375F, 0.125F}, {-0.125F, 0.375F}};
    const DrawUniforms *uniforms = batch->uniforms;
    const float *x = blur->x, *y = blur->y;
    const float pixel_width = uniforms->frame->pixel_size[0],
                pixel_height = uniforms->frame->pixel_size[1];
    tw_lanes u, v, texel[4];
    for (int k = 0; k < 4; k++) apply_factor(batch, sum[k], false, 0);
    for (int tap = 0; tap < 4; tap++) {
        TW_EACH_LANE (i, batch) {
            u[i] = tw_fma(taps[tap][0], blur->spread[i], x[i]) * pixel_width;
            v[i] = tw_fma(taps[tap][1], blur->spread[i], y[i]) * pixel_height;
        }
        batch->sample(batch, &(tw_coordinates){u, v, .level = blur->level},
                      &(tw_lookup){(uint32_t)uniforms->surface->backdrop, TW_RGBA, texel}, 1);
        for (int k = 0; k < 4; k++) {
            TW_EACH_LANE (i, batch) sum[k][i] += texel[k][i];
        }
    }
}

/* The analyzer takes the loops that filled these functions' lanes to have had fewer than theirs. */
// NOLINTBEGIN(clang-analyzer-core.CallAndMessage,clang-analyzer-core.UndefinedBinaryOperatorResult)

/* Thin glass shows the pixel behind it. As it gets rough, a small, blurred picture of the solid
   scene takes that pixel's place. */
static void look_through_sheet(const tw_fragment_batch *batch, const float *roughness,
                               tw_lanes *behind) {
    const DrawUniforms *uniforms = batch->uniforms;
    const float levels = uniforms->frame->backdrop_levels;
    copy_lanes(batch, behind, batch->stored[TW_SLOT_COLOR], 4);
    if (uniforms->surface->backdrop == ABSENT) return;
    Blur blur;
    blur.x = batch->x;
    blur.y = batch->y;
    count_part(batch->meter, PART_GLASS_BLUR, 1);
    TW_EACH_LANE (i, batch) {
        blur.level[i] = tw_max(tw_fma(roughness[i], levels + BACKDROP_SHRINK, -BACKDROP_SHRINK), 0);
        const float growth = 1 + blur.level[i] / 4;
        blur.spread[i] = (1 << BACKDROP_SHRINK) * (growth * growth) * (growth * growth);
    }
    tw_lanes sum[4];
    sum_backdrop(batch, &blur, sum);
    for (int k = 0; k < 4; k++) {
        TW_EACH_LANE (i, batch)
            behind[k][i] =
                tw_mix(behind[k][i], sum[k][i] / 4, tw_saturate(roughness[i] * 5 - 0.25F));
    }
}

/* A volume shows its backdrop at the point where the refracted ray has gone as far as the volume is
   thick. What it absorbs on that way is taken from `filter`. */
static void look_through_volume(const tw_fragment_batch *batch, SurfaceLanes *lanes,
                                const float *roughness, tw_lanes *filter, tw_lanes *behind) {
    const DrawUniforms *uniforms = batch->uniforms;
    const FrameUniforms *frame = uniforms->frame;
    const ShaderExtensions factors = uniforms->surface->extensions;
    const ViewRays view = frame->views[batch->view];
    const float *scale = batch->varying[factors.scale], ratio = factors.inverse_ior,
                per_unit = 1 / frame->unit, levels = frame->refraction_levels;
    float *thickness = lanes->extension->thickness[THICKNESS];
    if (!frame_needs_positions(frame)) find_positions(batch, frame, batch->z, lanes->position);
    apply_factor(batch, thickness, has_map(uniforms->surface, MAP_THICKNESS), factors.thickness);
    tw_lanes x, y;
    Blur blur;
    blur.x = x;
    blur.y = y;
    count_part(batch->meter, PART_VOLUME, 1);
    TW_EACH_LANE (i, batch) {
        const tw_vec3 normal = tw_vec3_load(lanes->normal, i),
                      to_eye = tw_vec3_load(lanes->to_eye, i);
        const float n_v = tw_vec3_dot(normal, to_eye), length = thickness[i] * scale[i];
        const float inner_cosine = tw_sqrt(tw_fma(n_v * n_v, ratio * ratio, 1 - ratio * ratio));
        const tw_vec3 ray =
            tw_vec3_fma(normal, tw_fma(n_v, ratio, -inner_cosine), tw_vec3_scale(to_eye, -ratio));
        const tw_vec3 end = tw_vec3_fma(ray, length * per_unit, tw_vec3_load(lanes->position, i));
        const float inverse_w =
            1 / tw_max(transform_row(view.project[2], end.x, end.y, end.z), 1e-6F);
        x[i] = transform_row(view.project[0], end.x, end.y, end.z) * inverse_w;
        y[i] = transform_row(view.project[1], end.x, end.y, end.z) * inverse_w;
        blur.level[i] = roughness[i] * levels;
        blur.spread[i] = tw_exp2(blur.level[i]) - 1;
        tw_vec3_store(filter, i,
                      tw_vec3_multiply(tw_vec3_load(filter, i),
                                       (tw_vec3){tw_exp2(factors.absorption[0] * length),
                                                 tw_exp2(factors.absorption[1] * length),
                                                 tw_exp2(factors.absorption[2] * length)}));
    }
    sum_backdrop(batch, &blur, behind);
    for (int k = 0; k < 4; k++) apply_factor(batch, behind[k], true, 0.25F);
}

// NOLINTEND(clang-analyzer-core.CallAndMessage,clang-analyzer-core.UndefinedBinaryOperatorResult)

/* Adds the filtered light from behind to the glass's own, and blends the sum with the pixel. */
static void lay_glass_over_pixel(const tw_fragment_batch *batch, tw_lanes *filters,
                                 tw_lanes *behind, tw_lanes *color) {
    tw_lanes *below = batch->stored[TW_SLOT_COLOR];
    count_part(batch->meter, PART_GLASS_OVER, 1);
    TW_EACH_LANE (i, batch) {
        const tw_vec3 filter = tw_vec3_load(filters, i);
        /* In premultiplied form, so that glass over a transparent background stays transparent. */
        tw_vec3 seen = tw_vec3_fma(tw_vec3_multiply(tw_vec3_load(behind, i), filter), behind[3][i],
                                   tw_vec3_load(color, i));
        float opacity = 1 - (1 - behind[3][i]) * (filter.x + filter.y + filter.z) / 3,
              coverage = tw_saturate(color[3][i]);
        opacity = tw_max(opacity, tw_saturate(tw_max(seen.x, tw_max(seen.y, seen.z))));
        float total = tw_mix(below[3][i], opacity, coverage);
        seen = tw_vec3_fma(tw_vec3_load(below, i), below[3][i] * (1 - coverage),
                           tw_vec3_scale(seen, coverage));
        tw_vec3_store(color, i, tw_vec3_scale(seen, 1 / tw_max(total, 1e-6F)));
        color[3][i] = total;
    }
}

#endif
