/* What is drawn around a scene: the environment behind it, and its shadow on the ground. */
#include "shaders/ambient.h"
#include "shaders/reflection.h"

/* The angle of a point from the x axis in half turns, from -1 to 1. The series is that of
   Abramowitz and Stegun's 4.4.47, which is within 1e-5 radians. */
TW_INLINE float half_turns_of(float x, float y) {
    const float across = tw_abs(x), up = tw_abs(y);
    const float ratio = tw_min(across, up) / tw_max(tw_max(across, up), 1e-30F),
                square = ratio * ratio;
    float series = tw_fma(tw_fma(square, 0.0208351F, -0.0851330F), square, 0.1801410F);
    series = tw_fma(tw_fma(series, square, -0.3302995F), square, 0.9998660F);
    const float octant = series * ratio * INVERSE_PI,
                quadrant = up > across ? 0.5F - octant : octant;
    const float half = x < 0 ? 1 - quadrant : quadrant;
    return y < 0 ? -half : half;
}

/* Binding 0 is the panorama. */
void SHADER(skybox)(const tw_fragment_batch *batch) {
    const FrameUniforms *frame = batch->uniforms;
    tw_lanes to_eye[3], u, v, level, *color = batch->out[TW_SLOT_COLOR];
    find_eye_directions(batch, frame, to_eye);
    count_part(batch->meter, PART_SKYBOX, 1);
    TW_EACH_LANE (i, batch) {
        const tw_vec3 back = tw_vec3_load(to_eye, i);
        u[i] = tw_fma(half_turns_of(back.z, -back.x), 0.5F, 0.5F);
        v[i] = half_turns_of(-back.y, tw_sqrt(tw_fma(back.x, back.x, back.z * back.z)));
    }
    /* The level is given, since u leaps from 1 to 0 where the panorama's ends meet. */
    apply_factor(batch, level, false, frame->skybox_level);
    batch->sample(batch, &(tw_coordinates){u, v, .level = level}, &(tw_lookup){0, TW_RGB, color},
                  1);
    expose(batch, frame, color);
    apply_factor(batch, color[3], false, 1);
}

/* Binding 0 holds the shadow's opacity. It fades out toward the picture's edges, so that the
   picture shows no border on a page of the background's color. */
void SHADER(ground_shadow)(const tw_fragment_batch *batch) {
    const FrameUniforms *frame = ((const DrawUniforms *)batch->uniforms)->frame;
    const float *x = batch->x, *y = batch->y, margin = 0.08F;
    const float pixel_width = frame->pixel_size[0], pixel_height = frame->pixel_size[1];
    tw_lanes *color = batch->out[TW_SLOT_COLOR];
    const tw_coordinates at = tw_coordinates_from(batch, 0);
    batch->sample(batch, &at, &(tw_lookup){0, TW_RED, color}, 1);
    count_part(batch->meter, PART_GROUND_SHADOW, 1);
    TW_EACH_LANE (i, batch) {
        const float outward = tw_max(tw_abs(tw_fma(x[i], pixel_width, -0.5F)),
                                     tw_abs(tw_fma(y[i], pixel_height, -0.5F)));
        const float inside = tw_saturate(tw_fma(outward, -1 / margin, 0.5F / margin));
        color[3][i] = color[0][i] * (inside * inside * tw_fma(inside, -2, 3));
        tw_vec3_store(color, i, (tw_vec3){0, 0, 0});
    }
}
