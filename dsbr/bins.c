/* Bin sizes, by the rules of AMD's open drivers: color and depth each give a size that fits their
   cache, and the smaller one is used. The rules are in Mesa's
   src/gallium/drivers/radeonsi/si_state_binning.c, and in GPUOpen-Drivers/pal under
   src/core/hw/gfxip/: gfx9/ at 9a1f99f0 for Vega, and gfx12/ at c5e80007 for RDNA4. */
#include "dsbr/dsbr.h"

/* The drivers' cost of a sample is 5 for depth, and 1 more for stencil. Vega's table is looked up
   with four times that. */
enum { DEPTH_COST = 5, STENCIL_COST = 1, VEGA_DEPTH_SCALE = 4 };

/* RDNA4 has no table. A bin has as many pixels as these budgets hold, rounded down to a power of
   two. They are what PAL's formula comes to for the RX 9070 XT. */
enum { RDNA4_COLOR_BUDGET = 479232, RDNA4_DEPTH_BUDGET = 317952 };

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

static BinSize rdna4_size(uint32_t budget, uint32_t key) {
    uint32_t bits = floor_log2(budget / max_uint(key, 1));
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
             depth_key = ((pass->desc.depth.absent ? 0U : DEPTH_COST) +
                          (pass->desc.stencil.enabled ? STENCIL_COST : 0U)) *
                         samples;
    bool rdna4 = pass_setting(pass, TW_SETTING_BIN_TABLE);
    BinSize color =
        rdna4 ? rdna4_size(RDNA4_COLOR_BUDGET, color_key) : look_up(VEGA_COLOR, color_key);
    BinSize depth = rdna4 ? rdna4_size(RDNA4_DEPTH_BUDGET, depth_key)
                          : look_up(VEGA_DEPTH, VEGA_DEPTH_SCALE * depth_key);
    BinSize size = color.width * color.height < depth.width * depth.height ? color : depth;
    return grid_over(pass->screen, size.width, size.height);
}
