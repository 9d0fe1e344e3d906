/* Bin sizes, by the rules of AMD's open drivers: color and depth each give a size that fits their
   cache, and the smaller one is used. */
#include "dsbr/dsbr.h"

typedef struct BinSize {
    uint32_t width, height;
} BinSize;

typedef struct BinRule {
    uint32_t largest_key;
    BinSize size;
} BinRule;

/* Past the last row the hardware turns binning off. Tilewright keeps that row's size instead. */
static const BinRule VEGA_COLOR[] = {{1, {256, 512}}, {2, {128, 512}}, {4, {64, 512}},
                                     {8, {32, 512}},  {16, {32, 256}}, {UINT32_MAX, {32, 128}}};
static const BinRule VEGA_DEPTH[] = {
    {24, {64, 512}}, {48, {32, 512}}, {96, {32, 256}}, {UINT32_MAX, {16, 128}}};

static BinSize look_up(const BinRule *rule, uint32_t key) {
    while (key > rule->largest_key) rule++;
    return rule->size;
}

static BinSize rdna4_size(uint32_t cache_bytes, uint32_t key) {
    uint32_t bits = floor_log2(cache_bytes / max_uint(key, 1));
    return (BinSize){min_uint(max_uint(1U << (bits + 1) / 2, 128), 512),
                     min_uint(max_uint(1U << bits / 2, 128), 512)};
}

Grid dsbr_bins(const Pass *pass) {
    const uint32_t samples = pass->pattern->count;
    /* Multisampled color is stored compressed, unless every sample is shaded. */
    uint32_t color_samples = min_uint(samples, 2);
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        if (pass->draws[i].per_sample) color_samples = samples;
    }
    uint32_t color_key = pass->color_bytes * color_samples,
             depth_key = (5 + pass->desc.stencil.enabled) * samples;
    bool rdna4 = pass_setting(pass, TW_SETTING_BIN_TABLE);
    BinSize color = rdna4 ? rdna4_size(479232, color_key) : look_up(VEGA_COLOR, color_key);
    BinSize depth = rdna4 ? rdna4_size(317952, depth_key) : look_up(VEGA_DEPTH, 4 * depth_key);
    BinSize size = color.width * color.height < depth.width * depth.height ? color : depth;
    return grid_over(pass->screen, size.width, size.height);
}
