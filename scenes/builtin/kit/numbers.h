/* Interpolation, colors and noise. Noise is a pure function of integers, so no result depends on
   the order of calls. */
#ifndef SCENES_BUILTIN_KIT_NUMBERS_H
#define SCENES_BUILTIN_KIT_NUMBERS_H

#include <math.h>
#include <stdint.h>

#include "tilewright/math.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef tw_dvec3 Color; /* red, green and blue in x, y and z */

static inline tw_dvec3 vec(double x, double y, double z) {
    return (tw_dvec3){x, y, z};
}

static inline void vec_store(float *triple, tw_dvec3 value) {
    triple[0] = (float)value.x;
    triple[1] = (float)value.y;
    triple[2] = (float)value.z;
}

/* origin + direction * distance */
static inline tw_dvec3 vec_along(tw_dvec3 origin, tw_dvec3 direction, double distance) {
    return tw_dvec3_add(origin, tw_dvec3_scale(direction, distance));
}

static inline tw_dvec3 vec_mix(tw_dvec3 from, tw_dvec3 to, double amount) {
    return vec_along(from, tw_dvec3_sub(to, from), amount);
}

static inline tw_dvec3 vec_product(tw_dvec3 a, tw_dvec3 b) {
    return vec(a.x * b.x, a.y * b.y, a.z * b.z);
}

/* On a horizontal circle, counter-clockwise from +Z as seen from above. */
static inline tw_dvec3 vec_around(double degrees, double radius, double y) {
    return vec(radius * tw_sin_degrees(degrees), y, radius * tw_cos_degrees(degrees));
}

/* On a circle that faces +Z, counter-clockwise from +X. */
static inline tw_dvec3 vec_polar(double degrees, double radius) {
    return vec(radius * tw_cos_degrees(degrees), radius * tw_sin_degrees(degrees), 0);
}

/* Unlike fmin and fmax, these leave no choice between the two zeros. */
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline double saturate(double value) {
    return lesser(greater(value, 0), 1);
}

static inline double mix(double from, double to, double amount) {
    return from + (to - from) * amount;
}

/* Eases from 0 at `from` to 1 at `to`, which may be the smaller. */
static inline double ease(double from, double to, double value) {
    double t = saturate((value - from) / (to - from));
    return t * t * (3 - 2 * t);
}

/* floor() without the library call that baseline x86-64 needs; for values that fit an int. */
static inline int whole(double value) {
    int truncated = (int)value;
    return truncated - (value < truncated);
}

static inline double fraction(double value) {
    return value - whole(value);
}

static inline double radius_of(double x, double y) {
    return sqrt(x * x + y * y);
}

static inline Color color_gray(double level) {
    return vec(level, level, level);
}

/* 0xRRGGBB as it is written, for painting textures. */
static inline Color color_encoded(uint32_t hex) {
    return vec((hex >> 16) / 255.0, (hex >> 8 & 255) / 255.0, (hex & 255) / 255.0);
}

/* 0xRRGGBB in linear light, for materials and vertices. */
static inline Color color_linear(uint32_t hex) {
    Color encoded = color_encoded(hex);
    return vec(tw_srgb_to_linear(encoded.x), tw_srgb_to_linear(encoded.y),
               tw_srgb_to_linear(encoded.z));
}

/* Fully saturated, and red at whole numbers of turns. */
static inline Color color_hue(double turns) {
    return vec(saturate(fabs(6 * fraction(turns) - 3) - 1),
               saturate(fabs(6 * fraction(turns + 2.0 / 3) - 3) - 1),
               saturate(fabs(6 * fraction(turns + 1.0 / 3) - 3) - 1));
}

/* Steps of the golden ratio keep each hue far from the few before it. */
static inline Color color_distinct(uint32_t index) {
    return color_hue(0.6180339887498949 * index);
}

/* From 0 up to 1, unrelated between any two triples. */
static inline double noise_hash(int x, int y, int seed) {
    uint32_t bits =
        (uint32_t)x * 0x9E3779B1U + (uint32_t)y * 0x85EBCA77U + (uint32_t)seed * 0xC2B2AE3DU;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    bits = (bits ^ bits >> 13) * 0x297A2D39U;
    return (bits ^ bits >> 16) * 0x1p-32;
}

/* The same from -1 up to 1. */
static inline double noise_signed(int x, int y, int seed) {
    return 2 * noise_hash(x, y, seed) - 1;
}

/* Smooth, from -1 to 1, and repeating every 1 in u and v; `cells` is a power of two. */
static inline double noise_smooth(double u, double v, int cells, int seed) {
    int x = whole(u * cells), y = whole(v * cells), wrap = cells - 1;
    double across = u * cells - x, down = v * cells - y;
    across *= across * (3 - 2 * across);
    down *= down * (3 - 2 * down);
    int left = x & wrap, right = (x + 1) & wrap, top = y & wrap, bottom = (y + 1) & wrap;
    double upper = mix(noise_hash(left, top, seed), noise_hash(right, top, seed), across);
    double lower = mix(noise_hash(left, bottom, seed), noise_hash(right, bottom, seed), across);
    return 2 * mix(upper, lower, down) - 1;
}

/* Layers of smooth noise, each twice as fine and half as strong as the one before. */
static inline double noise_layers(double u, double v, int cells, int layers, int seed) {
    double sum = 0, strength = 0.5;
    for (int layer = 0; layer < layers; layer++) {
        sum += strength * noise_smooth(u, v, cells << layer, seed + layer);
        strength /= 2;
    }
    return sum;
}

#endif
