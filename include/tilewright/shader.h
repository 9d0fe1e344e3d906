/* What shaders are written against.

   A shader is a function over a batch: plain arrays of floats, one element a vertex or a fragment.
   Write it as short TW_EACH_LANE loops, which the compiler vectorizes. It runs on many threads at
   once, and a lane's result must depend on that lane alone (or on its quad, for derivatives).
   Compile with -ffp-contract=off and use only the math here to get the same bits everywhere. */
#ifndef TILEWRIGHT_SHADER_H
#define TILEWRIGHT_SHADER_H

#include "tilewright/operations.h"
#include "tilewright/sampling.h"

enum {
    TW_MAX_ATTRIBUTES = 64, /* floats a vertex */
    TW_MAX_VARYINGS = 128,  /* floats a vertex */
    TW_MAX_CLIP_DISTANCES = 8,
    TW_MAX_COLORS = 8,
    TW_MAX_LOCALS = 4,
    TW_MAX_TESSELLATION = 64,
    TW_MAX_AMPLIFICATION = 64,
};

/* What a pixel holds, as a shader addresses it. */
enum {
    TW_SLOT_COLOR = 0,                             /* + the attachment's index */
    TW_SLOT_LOCAL = TW_MAX_COLORS,                 /* + the pixel-local variable's index */
    TW_SLOT_DEPTH = TW_SLOT_LOCAL + TW_MAX_LOCALS, /* written only with writes_depth */
    TW_SLOT_COUNT
};

/* What a position shader may write after clip x, y, z and w, if its pipeline says so. */
enum {
    TW_OUT_POINT_SIZE = 4, /* in pixels; it is kept from 1 to 256 */
    TW_OUT_CLIP_DISTANCE,  /* + its index. Whatever lies where one is negative is cut off, and a
                              primitive with one that is not finite is dropped */
    TW_OUT_COUNT = TW_OUT_CLIP_DISTANCE + TW_MAX_CLIP_DISTANCES
};

/* A bit for each varying. */
__extension__ typedef unsigned __int128 tw_varying_set;

/* Varyings `first` to `first + count - 1`. */
static inline tw_varying_set tw_varyings(uint32_t first, uint32_t count) {
    return count ? ~(tw_varying_set)0 >> (TW_MAX_VARYINGS - count) << first : 0;
}

typedef struct tw_vertex_batch {
    uint32_t count; /* vertices */
    uint32_t lanes; /* count rounded up to 16; the rest is padding */
    const void *uniforms;
    uint32_t instance;
    const float *attribute[TW_MAX_ATTRIBUTES]; /* float by float */
    tw_lanes *out;                             /* clip x, y, z and w, or the varyings */
    const tw_texture_unit *textures;
    /* For vertices from buffers, with first_vertex and first_instance added; zeros for a mesh. */
    const uint32_t *vertex_index, *instance_index;
    tw_meter *meter; /* for tw_count_operations, as in every kind of batch */
} tw_vertex_batch;

/* One triangle on its way through the amplification step. Vertices are the mesh's attributes. */
typedef struct tw_amplification {
    const void *uniforms;
    uint32_t instance;
    const float *corners[3];
    float (*out)[3][TW_MAX_ATTRIBUTES]; /* [triangle][corner], room for the pipeline's limit */
    tw_meter *meter;
} tw_amplification;

#define TW_NO_HIT UINT32_MAX

typedef struct tw_ray_hit {
    float distance;              /* in lengths of the direction */
    uint32_t instance, triangle; /* the second counts through the mesh's parts; or TW_NO_HIT */
    float second, third;         /* the shares of those corners */
} tw_ray_hit;

/* A ray for each lane: origin + t * direction, for t above 0 and up to its reach. A lane that is
   not live, has no reach or is not finite costs nothing and meets nothing. Arrays of floats have
   room for a multiple of 16 lanes. */
typedef struct tw_rays {
    tw_lanes *origin, *direction; /* [3] */
    const float *reach;           /* NULL sets no limit */
    float *visibility;            /* gets the share of light that passes, unless it is NULL */
    /* If not NULL it gets each ray's first surface, which costs more. Visibility is then 0 or 1. */
    tw_ray_hit *nearest;
} tw_rays;

/* Whole 2x2 quads of one draw: top left, top right, bottom left, bottom right. Lanes outside their
   triangle extrapolate it, and what they compute is dropped. */
typedef struct tw_fragment_batch {
    uint32_t count; /* lanes of real quads */
    uint32_t lanes; /* count rounded up to 16; the rest repeats the last quad */
    const void *uniforms;
    uint32_t view;         /* which of the draw's views */
    const uint32_t *live;  /* for each quad, a bit for each lane whose result is kept */
    const float *x, *y;    /* where the varyings were evaluated, in pixels */
    const float *z;        /* the depth there, if the pipeline has needs_z */
    const float *facing;   /* 1 on a front face, -1 on a back face */
    tw_lanes *varying;     /* read only */
    tw_lanes *centered;    /* the pipeline's derivative_varyings, at pixel centers */
    tw_lanes (*stored)[4]; /* [slot][channel]: what the pixel holds, for the slots it reads */
    tw_lanes (*out)[4];    /* [slot][channel]: results, for the slots it writes */
    /* The same as tw_sample on `textures`. */
    void (*sample)(const struct tw_fragment_batch *batch, const tw_coordinates *at,
                   const tw_lookup *lookups, uint32_t count);
    /* Traces rays through the draw's accelerator. */
    void (*trace)(const struct tw_fragment_batch *batch, const tw_rays *rays);
    void *internal;
    const float *inverse_w; /* 1 over clip w there, if the pipeline has needs_z */
    /* With needs_ids: the primitive's number in its instance, the sample being shaded (0 unless
       each is), and a bit for each of the lane's samples that the primitive covers, before any
       test. */
    const uint32_t *primitive, *sample_index, *coverage;
    /* A result, for a shader that discards: a bit for each sample to keep, so 0 drops the lane. */
    uint32_t *sample_mask;
    const tw_texture_unit *textures;
    tw_meter *meter;
} tw_fragment_batch;

/* The stages, in the order they run. Only `position` is required. */
typedef struct tw_shader {
    /* Writes to out[0] the tessellation level that each vertex of a patch wants. An edge takes the
       greater of its ends, so patches that share it agree. */
    void (*tessellation)(const tw_vertex_batch *batch);
    /* Replaces a triangle with others, like a geometry shader, and returns how many. */
    uint32_t (*amplify)(const tw_amplification *triangle);
    /* Also sees, and may displace, the vertices that the two stages above make. */
    void (*position)(const tw_vertex_batch *batch);
    void (*varyings)(const tw_vertex_batch *batch); /* NULL if there are none */
    /* Writes out[0][3] or sample_mask alone, as the alpha mode says; without one it is not called.
     */
    void (*alpha)(const tw_fragment_batch *batch);
    void (*fragment)(const tw_fragment_batch *batch); /* NULL draws depth and stencil only */
} tw_shader;

/* Coordinates from two consecutive varyings, which the pipeline lists in derivative_varyings. */
TW_INLINE tw_coordinates tw_coordinates_from(const tw_fragment_batch *batch, uint32_t first) {
    tw_coordinates at;
    memset(&at, 0, sizeof at);
    at.u = batch->varying[first];
    at.v = batch->varying[first + 1];
    at.level_u = batch->centered[first];
    at.level_v = batch->centered[first + 1];
    return at;
}

TW_INLINE float tw_fma(float a, float b, float c) {
    return __builtin_fmaf(a, b, c);
}

TW_INLINE float tw_sqrt(float value) {
    return __builtin_sqrtf(value);
}

/* 1 / sqrt(value) within 0.1%, for a positive value, without the CPU's slow divider. The first
   guess is the float's own bits, which makes it the same on every CPU. */
TW_INLINE float tw_rough_inverse_sqrt(float value) {
    const float guess = tw_float_from_bits(0x5F375A86U - (tw_bits_of(value) >> 1));
    return guess * tw_fma(value * -0.500445F * guess, guess, 1.501335F);
}

TW_INLINE float tw_rough_sqrt(float value) {
    return value * tw_rough_inverse_sqrt(value);
}

TW_INLINE float tw_abs(float value) {
    return __builtin_fabsf(value);
}

/* GCC makes one instruction of a minimum or a maximum only if it knows neither operand. Given a
   constant, it also computes what follows twice, and selects. So constants are hidden from it, by
   adding a zero whose value only the library knows. */
extern __attribute__((visibility("default"))) const float tw_negative_zero;
#define TW_HIDE_CONSTANT(value) (__builtin_constant_p(value) ? (value) + tw_negative_zero : (value))

/* Both give `b` if `a` is a NaN. */
TW_INLINE float tw_min(float a, float b) {
    const float limit = TW_HIDE_CONSTANT(b);
    return a < limit ? a : limit;
}

TW_INLINE float tw_max(float a, float b) {
    const float limit = TW_HIDE_CONSTANT(b);
    return a > limit ? a : limit;
}

TW_INLINE float tw_saturate(float value) {
    return tw_min(tw_max(value, 0), 1);
}

TW_INLINE float tw_mix(float from, float to, float share) {
    return tw_fma(to - from, share, from);
}

/* The nearest half-precision value, ties to even, saturating at 65504. */
TW_INLINE float tw_round_to_half(float value) {
    /* Adding a power of two 13 bits above the value drops the bits that a half lacks. */
    float magnitude = tw_min(tw_abs(value), 65504), shifter = tw_max(magnitude, 0x1p-14F);
    shifter = tw_float_from_bits((tw_bits_of(shifter) & 0x7F800000U) + (13U << 23));
    float rounded = (magnitude + shifter) - shifter;
    return value < 0 ? -rounded : rounded;
}

/* Unlike libm's, the functions from here to tw_pow vectorize and give the same bits everywhere. */

/* Exact, except that a zero comes out positive. */
TW_INLINE float tw_floor(float value) {
    /* A float of 2^23 or more has no fraction, so adding that much rounds to a whole number. */
    float shifter = __builtin_copysignf(tw_abs(value) < 0x1p23F ? 0x1p23F : 0, value);
    float nearest = (value + shifter) - shifter;
    return nearest - (nearest > value ? 1.0F : 0.0F);
}

/* sin(radians + phase * pi), for a phase of 0 or 0.5. */
TW_INLINE float tw_shifted_sin(float radians, float phase) {
    float half_turns = tw_floor(tw_fma(radians, 0.318309886F, phase + 0.5F));
    float x = tw_fma(half_turns - phase, -3.14159274F, radians);
    x = tw_fma(half_turns - phase, 8.74227766e-8F, x);
    x *= tw_fma(tw_floor(half_turns * 0.5F), 4, 1 - 2 * half_turns);
    float x2 = x * x, series = tw_fma(x2, -1.0F / 39916800.0F, 1.0F / 362880);
    series = tw_fma(tw_fma(tw_fma(series, x2, -1.0F / 5040), x2, 1.0F / 120), x2, -1.0F / 6);
    return tw_min(tw_max(tw_fma(series * x2, x, x), -1), 1);
}

/* Both are within 3e-7 up to 100,000 radians, and never outside -1 to 1. */
TW_INLINE float tw_sin(float radians) {
    return tw_shifted_sin(radians, 0);
}

TW_INLINE float tw_cos(float radians) {
    return tw_shifted_sin(radians, 0.5F);
}

/* Within 3e-7 of itself, and exact for whole numbers. The power is clamped to -126 to 127. */
TW_INLINE float tw_exp2(float power) {
    float clamped = tw_min(tw_max(power, -126), 127), whole = tw_floor(clamped + 0.5F);
    float x = (clamped - whole) * 0.693147181F, series = tw_fma(x, 1.0F / 720, 1.0F / 120);
    series = tw_fma(tw_fma(tw_fma(series, x, 1.0F / 24), x, 1.0F / 6), x, 0.5F);
    float scale = tw_float_from_bits((uint32_t)((int32_t)whole + 127) << 23);
    return tw_fma(tw_fma(series, x, 1), x, 1) * scale;
}

/* Within 3e-7 of itself, and exact for powers of two. The value is clamped to 2^-126 to 2^127. */
TW_INLINE float tw_log2(float value) {
    uint32_t bits = tw_bits_of(tw_min(tw_max(value, 0x1p-126F), 0x1p127F));
    /* The exponent that leaves a factor between sqrt(1/2) and sqrt(2). */
    int32_t exponent = (int32_t)((bits + 0x004AFB0DU) >> 23) - 127;
    float near_one = tw_float_from_bits(bits - ((uint32_t)exponent << 23));
    float x = (near_one - 1) / (near_one + 1), x2 = x * x;
    float series = tw_fma(tw_fma(tw_fma(x2, 1.0F / 9, 1.0F / 7), x2, 0.2F), x2, 1.0F / 3);
    return tw_fma(tw_fma(series * x2, x, x), 2.88539008F, (float)exponent);
}

/* Within 3e-7 * (1 + |log2(result)|) of itself. It is 0 unless the base is positive. */
TW_INLINE float tw_pow(float base, float power) {
    return tw_exp2(tw_log2(base) * power) * (base > 0 ? 1.0F : 0.0F);
}

typedef struct tw_vec3 {
    float x, y, z;
} tw_vec3;

/* Lane `i` of three consecutive arrays. */
TW_INLINE tw_vec3 tw_vec3_load(tw_lanes *arrays, size_t i) {
    return (tw_vec3){arrays[0][i], arrays[1][i], arrays[2][i]};
}

TW_INLINE void tw_vec3_store(tw_lanes *arrays, size_t i, tw_vec3 value) {
    arrays[0][i] = value.x;
    arrays[1][i] = value.y;
    arrays[2][i] = value.z;
}

TW_INLINE tw_vec3 tw_vec3_add(tw_vec3 a, tw_vec3 b) {
    return (tw_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

TW_INLINE tw_vec3 tw_vec3_sub(tw_vec3 a, tw_vec3 b) {
    return (tw_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

TW_INLINE tw_vec3 tw_vec3_multiply(tw_vec3 a, tw_vec3 b) {
    return (tw_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

TW_INLINE tw_vec3 tw_vec3_scale(tw_vec3 a, float factor) {
    return (tw_vec3){a.x * factor, a.y * factor, a.z * factor};
}

/* a * factor + b */
TW_INLINE tw_vec3 tw_vec3_fma(tw_vec3 a, float factor, tw_vec3 b) {
    return (tw_vec3){tw_fma(a.x, factor, b.x), tw_fma(a.y, factor, b.y), tw_fma(a.z, factor, b.z)};
}

TW_INLINE float tw_vec3_dot(tw_vec3 a, tw_vec3 b) {
    return tw_fma(a.z, b.z, tw_fma(a.y, b.y, a.x * b.x));
}

TW_INLINE tw_vec3 tw_vec3_cross(tw_vec3 a, tw_vec3 b) {
    return (tw_vec3){tw_fma(a.y, b.z, -(a.z * b.y)), tw_fma(a.z, b.x, -(a.x * b.z)),
                     tw_fma(a.x, b.y, -(a.y * b.x))};
}

/* The zero vector stays zero. */
TW_INLINE tw_vec3 tw_vec3_normalize(tw_vec3 a) {
    return tw_vec3_scale(a, 1 / tw_sqrt(tw_max(tw_vec3_dot(a, a), 1e-36F)));
}

#endif
