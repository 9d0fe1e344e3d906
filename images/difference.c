#include "images/difference.h"

#include <math.h>
#include <string.h>

#include "base/integers.h"

/* Two pixels are compared in 16-bit levels, of which this many make an 8-bit one. */
enum { WIDENING = 257, OPAQUE = 255 * WIDENING };

typedef struct WidePixel {
    uint16_t rgba[4];
} WidePixel;

static WidePixel pixel_at(const tw_pixels *picture, uint32_t x, uint32_t y) {
    WidePixel pixel;
    const uint8_t *row = picture_row(picture, y);
    if (picture_is_deep(picture)) {
        memcpy(&pixel, row + x * sizeof pixel, sizeof pixel);
    } else {
        for (size_t i = 0; i < 4; i++)
            pixel.rgba[i] = (uint16_t)(row[(size_t)x * 4 + i] * WIDENING);
    }
    return pixel;
}

/* The largest difference in a channel. It adds the squares of all that count to `*squares`. */
static uint32_t compare_pixel(WidePixel p, WidePixel q, const DifferenceRules *rules,
                              uint64_t *squares) {
    const bool hidden = rules->skips_hidden_color && (!p.rgba[3] || !q.rgba[3]);
    uint32_t largest = 0;
    for (int i = hidden ? 3 : 0; i < 4; i++) {
        const uint32_t off = max_uint(p.rgba[i], q.rgba[i]) - min_uint(p.rgba[i], q.rgba[i]);
        *squares += (uint64_t)off * off;
        largest = max_uint(largest, off);
    }
    return largest;
}

static bool is_ignored(const DifferenceRules *rules, const tw_pixels *picture, uint32_t x,
                       uint32_t y) {
    return rules->ignored && rules->ignored[(size_t)y * picture->width + x];
}

PictureDifference picture_compare_with(const tw_pixels *a, const tw_pixels *b,
                                       DifferenceRules rules) {
    PictureDifference difference = {0};
    uint64_t squares = 0, compared = 0;
    bool opaque = true;
    for (uint32_t y = 0; y < a->height; y++) {
        for (uint32_t x = 0; x < a->width; x++) {
            if (is_ignored(&rules, a, x, y)) continue;
            const WidePixel p = pixel_at(a, x, y), q = pixel_at(b, x, y);
            compared++;
            opaque &= (p.rgba[3] & q.rgba[3]) == OPAQUE;
            if (memcmp(&p, &q, sizeof p) == 0) continue;
            const uint32_t off = compare_pixel(p, q, &rules, &squares);
            difference.pixels += off > rules.tolerance * WIDENING;
            if (off <= difference.largest) continue;
            difference.largest = off;
            difference.largest_x = x;
            difference.largest_y = y;
        }
    }
    const uint32_t level = picture_is_deep(a) || picture_is_deep(b) ? 1 : WIDENING;
    difference.largest /= level;
    squares /= (uint64_t)level * level;
    const double peak = (double)OPAQUE / level, values = (double)compared * (opaque ? 3 : 4);
    difference.psnr = squares ? 10 * log10(peak * peak * values / (double)squares) : HUGE_VAL;
    return difference;
}

static void mark_pixel(WidePixel p, WidePixel q, const DifferenceRules *rules, bool ignored,
                       uint8_t mark[4]) {
    uint64_t squares = 0;
    const uint32_t off = compare_pixel(p, q, rules, &squares);
    const int brightness = p.rgba[3] ? (p.rgba[0] + 2 * p.rgba[1] + p.rgba[2]) / WIDENING : 0;
    const uint8_t gray = (uint8_t)(16 + brightness / 12),
                  heat = (uint8_t)min_uint(off * 256 / DIFFERENCE_HOTTEST / WIDENING, 255);
    if (ignored) {
        memcpy(mark, (uint8_t[]){gray, gray + 40, gray + 120, 255}, 4);
    } else if (off > rules->tolerance * WIDENING) {
        memcpy(mark, (uint8_t[]){255, heat, 255 - heat, 255}, 4);
    } else {
        memcpy(mark, (uint8_t[]){gray, gray, gray, 255}, 4);
    }
}

bool picture_mark_changes(const tw_pixels *a, const tw_pixels *b, DifferenceRules rules,
                          tw_pixels *changes, tw_error *error) {
    if (!picture_create(changes, max_uint(a->width, b->width), max_uint(a->height, b->height), 4,
                        error))
        return false;
    uint8_t *mark = changes->data;
    for (uint32_t y = 0; y < changes->height; y++) {
        for (uint32_t x = 0; x < changes->width; x++, mark += 4) {
            if (x < min_uint(a->width, b->width) && y < min_uint(a->height, b->height)) {
                mark_pixel(pixel_at(a, x, y), pixel_at(b, x, y), &rules,
                           is_ignored(&rules, a, x, y), mark);
            } else {
                memcpy(mark, (uint8_t[]){255, 255, 0, 255}, 4);
            }
        }
    }
    return true;
}
