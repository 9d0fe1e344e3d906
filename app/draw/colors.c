#include "app/draw/colors.h"

enum { SPANS = 10 };

/* Van der Walt and Smith's color maps (CC0) at every tenth of their length. */
static const uint32_t stops[COLORMAP_COUNT][SPANS + 1] = {
    [COLORMAP_VIRIDIS] = {0x440154, 0x482576, 0x414487, 0x35608D, 0x2A788E, 0x21908C, 0x22A884,
                          0x43BF71, 0x7AD151, 0xBBDF27, 0xFDE725},
    [COLORMAP_MAGMA] = {0x000004, 0x140E36, 0x3B0F70, 0x641A80, 0x8C2981, 0xB63679, 0xDE4968,
                        0xF7705C, 0xFE9F6D, 0xFECF92, 0xFCFDBF},
};

Rgba colormap_color(Colormap colormap, uint8_t level) {
    uint32_t span = level == 255 ? SPANS - 1 : level * SPANS / 255U;
    const uint32_t *ends = &stops[colormap][span];
    return rgba_over(rgba_hex(ends[0], 255),
                     rgba_hex(ends[1], (uint8_t)(level * SPANS - span * 255)));
}

Rgba category_color(uint32_t label) {
    static const uint32_t colors[CATEGORY_COLORS] = {0x4C9BF5, 0xFF9A3C, 0x4CC96F, 0xF0566A,
                                                     0xA97CF2, 0xF2D94E, 0x3FD2D0, 0xF78AD0,
                                                     0xA87B55, 0xB5E07A, 0xC9D1E0};
    return rgba_hex(colors[(label - 1) % CATEGORY_COLORS], 255);
}
