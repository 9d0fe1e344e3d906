/* A map is thirteen sixteenths its own color, and the rest the picture's brightness, so the scene
   shows through. Both fit in a byte together, so whole pixels are added as 32-bit words. */
#include "app/inspect/paint.h"

#include <string.h>

#include "app/inspect/structures.h"

enum { TILE = COUNTED_TILE, LEVELS = 256, USUAL_OVERDRAW = 16, USUAL_LANES = 4 * USUAL_OVERDRAW };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "red is a word's low byte");

static uint32_t tint_of(Rgba color) {
    return color.r * 13U / 16 | color.g * 13U / 16 << 8 | color.b * 13U / 16 << 16 | 0xFF000000;
}

static inline uint32_t tinted(uint32_t pixel, uint32_t tint) {
    const uint32_t sum = (pixel & 0xFF) + (pixel >> 7 & 0x1FE) + (pixel >> 16 & 0xFF);
    const uint32_t gray = (sum + sum + sum) >> 6;
    return tint + (gray | gray << 8 | gray << 16);
}

Rgba paint_key_color(Rgba color) {
    const uint32_t word = tinted(0x808080, tint_of(color));
    memcpy(&color, &word, sizeof color);
    return color;
}

static inline void tint_span(Rgba *to, const Rgba *from, const uint32_t tints[TILE], size_t count) {
    uint32_t words[TILE] = {0};
    memcpy(words, from, count * sizeof *from);
    for (int i = 0; i < TILE; i++) words[i] = tinted(words[i], tints[i]);
    memcpy(to, words, count * sizeof *to);
}

static bool has_data(Overlay map, const InspectedPass *frame) {
    if (!overlay_applies(map, frame->result.backend)) return false;
    if (overlay_kind(map) != OVERLAY_KIND_PIXEL_HEAT) return frame->result.tiles;
    return inspected_observation(frame) && frame->observation->request.shading;
}

/* Whether a zero means that there is nothing to show, rather than a count of none. */
static bool zero_is_blank(Overlay map) {
    return map >= OVERLAY_OVERDRAW || tw_counter_kind_of((tw_counter)map) == TW_TILE_MAP;
}

static float shading_value(Overlay map, uint32_t shaded, uint32_t lanes) {
    return map == OVERLAY_OVERDRAW || !shaded ? (float)shaded : 25 * (float)lanes / (float)shaded;
}

bool paint_value_at(const OverlaySet *set, const InspectedPass *frame, uint32_t x, uint32_t y,
                    double *value) {
    const tw_pixels *picture = &frame->result.pixels;
    if (!set->has_map || !has_data(set->map, frame) || x >= picture->width || y >= picture->height)
        return false;
    if (overlay_kind(set->map) == OVERLAY_KIND_PIXEL_HEAT) {
        const ShadingBlock *block =
            &frame->observation->shading[observation_block(frame->observation, x, y)];
        const uint32_t place = place_in_block(x, y);
        *value = (double)shading_value(set->map, block->shaded[place], block->quad_lanes[place]);
    } else {
        *value = (double)inspected_tile(frame, x, y)[set->map];
    }
    return *value > 0 || !zero_is_blank(set->map);
}

/* The counts fit signed words, for which every x86 has a vector maximum. */
static uint32_t most_shaded(const Observation *observation) {
    int16_t most[OBSERVED_BLOCK_PIXELS] = {0}, overall = 0;
    for (size_t b = 0, count = observation_block_count(observation); b < count; b++) {
        const uint16_t *shaded = observation->shading[b].shaded;
        NOT_UNROLLED for (int i = 0; i < OBSERVED_BLOCK_PIXELS; i++) most[i] =
            (int16_t)((int16_t)shaded[i] > most[i] ? shaded[i] : most[i]);
    }
    for (int i = 0; i < OBSERVED_BLOCK_PIXELS; i++) {
        if (most[i] > overall) overall = most[i];
    }
    return (uint32_t)overall;
}

static uint32_t largest_value(Overlay map, const InspectedPass *frame) {
    const tw_pixels *picture = &frame->result.pixels;
    if (map == OVERLAY_OVERDRAW) return most_shaded(frame->observation);
    uint32_t most = 0;
    for (uint32_t i = 0; i < tiles_across(picture->width) * tiles_across(picture->height); i++) {
        if (frame->result.tiles[i].value[map] > most) most = frame->result.tiles[i].value[map];
    }
    return most;
}

/* The next number up whose quarters are round. */
static double round_limit(uint32_t value) {
    static const uint32_t limits[] = {4, 8, 12, 16, 20, 24, 32};
    if (value <= 4) return value ? value : 1;
    for (double power = 1;; power *= 10) {
        if (power > 1 && value <= 6 * power && value > 4 * power) return 6 * power;
        for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
            if (value <= limits[i] * power) return limits[i] * power;
        }
    }
}

OverlayRange paint_range(const OverlaySet *set, const InspectedPass *frames, uint32_t count) {
    const Overlay map = overlays_keyed(set);
    const bool labels = overlay_kind(map) == OVERLAY_KIND_TILE_LABELS;
    if (set->range_locked && !labels) return set->range;
    if (map == OVERLAY_QUAD_EFFICIENCY) return (OverlayRange){25, 100};
    if (map == (Overlay)TW_COUNTER_COMPRESSION_MODE) return (OverlayRange){1, TW_BLOCK_MODE_COUNT};
    uint32_t most = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t value = has_data(map, &frames[i]) ? largest_value(map, &frames[i]) : 0;
        if (value > most) most = value;
    }
    return labels ? (OverlayRange){1, most} : (OverlayRange){0, round_limit(most)};
}

typedef struct Painting {
    Bitmap target, picture;
    const OverlaySet *set;
    const InspectedPass *frame;
    OverlayKind kind; /* of the map, if it is drawn */
    bool muted;       /* a structure's colors carry meaning, so the picture gives up its own */
    float low, levels_per_unit;
    uint32_t heat[LEVELS], blank;
    uint32_t usual[USUAL_OVERDRAW * USUAL_LANES]; /* by times shaded, then by live lanes */
} Painting;

static inline uint32_t heat_tint(const Painting *painting, float value) {
    const float level = (value - painting->low) * painting->levels_per_unit + 0.5F;
    return painting->heat[level > 0 ? (level < LEVELS ? (int)level : LEVELS - 1) : 0];
}

static uint32_t tile_tint(const Painting *painting, int32_t x, int32_t y) {
    const Overlay map = painting->set->map;
    const uint32_t value = inspected_tile(painting->frame, (uint32_t)x, (uint32_t)y)[map];
    if (!value && zero_is_blank(map)) return painting->blank;
    return painting->kind == OVERLAY_KIND_TILE_LABELS ? tint_of(category_color(value))
                                                      : heat_tint(painting, (float)value);
}

static uint32_t shading_tint(const Painting *painting, uint32_t shaded, uint32_t lanes) {
    return shaded ? heat_tint(painting, shading_value(painting->set->map, shaded, lanes))
                  : painting->blank;
}

/* It fills whole blocks, so up to three tints past `count`. */
static void find_pixel_tints(const Painting *painting, uint32_t x, uint32_t y, int32_t count,
                             uint32_t *tints) {
    const Observation *observation = painting->frame->observation;
    const ShadingBlock *block = &observation->shading[observation_block(observation, x, y)];
    const uint32_t first = place_in_block(0, y);
    for (const uint32_t *end = tints + count; tints < end; tints += OBSERVED_BLOCK, block++) {
        const uint16_t *shaded = block->shaded + first, *lanes = block->quad_lanes + first;
        /* The row's four counts are read as one word. Its keys cannot carry into each other. */
        uint64_t counts, lane_sums;
        memcpy(&counts, shaded, sizeof counts);
        memcpy(&lane_sums, lanes, sizeof lane_sums);
        if (counts & ~((USUAL_OVERDRAW - 1) * UINT64_C(0x0001000100010001))) {
            for (int i = 0; i < OBSERVED_BLOCK; i++)
                tints[i] = shading_tint(painting, shaded[i], lanes[i]);
            continue;
        }
        const uint64_t keys = counts * USUAL_LANES + lane_sums;
        for (int i = 0; i < OBSERVED_BLOCK; i++)
            tints[i] = painting->usual[(uint16_t)(keys >> 16 * i)];
    }
}

enum { STRIP = 128 * TILE }; /* pixels of a row whose tints are held at a time */

static void paint_strip(const Painting *painting, Rect strip) {
    const bool per_pixel = painting->kind == OVERLAY_KIND_PIXEL_HEAT;
    uint32_t tints[STRIP] = {0};
    for (int32_t x = 0; !per_pixel && x < strip.width; x += TILE) {
        const uint32_t tint = tile_tint(painting, strip.x + x, strip.y);
        for (int i = 0; i < TILE; i++) tints[x + i] = tint;
    }
    for (int32_t y = strip.y; y < strip.y + strip.height; y++) {
        if (per_pixel)
            find_pixel_tints(painting, (uint32_t)strip.x, (uint32_t)y, strip.width, tints);
        Rgba *to = bitmap_row(&painting->target, y) + strip.x;
        const Rgba *from = bitmap_row(&painting->picture, y) + strip.x;
        int32_t x = 0;
        for (; x + TILE <= strip.width; x += TILE) tint_span(to + x, from + x, tints + x, TILE);
        if (x < strip.width) tint_span(to + x, from + x, tints + x, (size_t)(strip.width - x));
    }
}

static inline Rgba dim_gray(Rgba color, uint8_t divisor) {
    const uint8_t gray = rgba_luma(color) / divisor;
    return (Rgba){gray, gray, gray, 255};
}

static inline void mute_span(Rgba *pixels, int32_t count, uint8_t divisor) {
    for (int32_t x = 0; x < count; x++) pixels[x] = dim_gray(pixels[x], divisor);
}

static void mute(const Bitmap *band) {
    for (int32_t y = 0; y < band->height; y++) mute_span(bitmap_row(band, y), band->width, 2);
}

/* The chosen draw keeps its colors and gets an outline. Where it is hidden is tinted. */
static void highlight_row(Rgba *row, uint32_t y, const Observation *observation) {
    const int32_t width = (int32_t)observation->width;
    const uint8_t *here = observation->presence + (size_t)y * observation->width,
                  *above = y ? here - width : here,
                  *below = y + 1 < observation->height ? here + width : here;
    for (int32_t left = 0; left < width; left += TILE) {
        const int32_t end = left + TILE < width ? left + TILE : width;
        uint8_t nearby = here[left ? left - 1 : 0] | here[end < width ? end : left];
        for (int32_t x = left; x < end; x++) nearby |= here[x] | above[x] | below[x];
        if (nearby == PRESENCE_NONE) {
            mute_span(row + left, end - left, 3);
            continue;
        }
        for (int32_t x = left; x < end; x++) {
            if (here[x] == PRESENCE_SEEN) continue;
            const bool borders = above[x] == PRESENCE_SEEN || below[x] == PRESENCE_SEEN ||
                                 (x && here[x - 1] == PRESENCE_SEEN) ||
                                 (x + 1 < width && here[x + 1] == PRESENCE_SEEN);
            const uint32_t tint = here[x] == PRESENCE_HIDDEN ? 56 : 0;
            row[x] =
                rgba_over(dim_gray(row[x], 3), rgba_with_alpha(COLOR_ACCENT, borders ? 255 : tint));
        }
    }
}

static void paint_band(void *user, uint32_t row) {
    const Painting *painting = user;
    const Rect rect = rect_intersect((Rect){0, (int32_t)row * TILE, painting->target.width, TILE},
                                     bitmap_rect(&painting->target));
    const Bitmap band = bitmap_view(&painting->target, rect);
    if (painting->kind) {
        for (int32_t x = 0; x < rect.width; x += STRIP)
            paint_strip(painting, rect_intersect(rect, (Rect){x, rect.y, STRIP, TILE}));
    } else {
        const Bitmap plain = bitmap_view(&painting->picture, rect);
        draw_bitmap(&band, bitmap_rect(&band), &plain);
        if (painting->muted) mute(&band);
    }
    const Observation *observation = inspected_observation(painting->frame);
    for (int32_t y = 0; observation && observation->request.highlight && y < band.height; y++)
        highlight_row(bitmap_row(&band, y), (uint32_t)(rect.y + y), observation);
    structures_draw(&band, row, painting->set, painting->frame);
}

void paint_frame(const Bitmap *target, const Theme *theme, const OverlaySet *set,
                 OverlayRange range, const InspectedPass *frame) {
    const Bitmap picture = bitmap_of_pixels(&frame->result.pixels);
    const double span = range.high - range.low;
    Painting painting = {
        .target = bitmap_view(target, bitmap_rect(&picture)),
        .picture = picture,
        .set = set,
        .frame = frame,
        .kind =
            set->has_map && has_data(set->map, frame) ? overlay_kind(set->map) : OVERLAY_KIND_NONE,
        .muted = !set->has_map && has_data(overlays_keyed(set), frame),
        .low = (float)range.low,
        .levels_per_unit = span > 0 ? (float)((LEVELS - 1) / span) : 0,
        .blank = tint_of(COLOR_BACKDROP),
    };
    for (int level = 0; painting.kind && level < LEVELS; level++)
        painting.heat[level] = tint_of(colormap_color(set->colormap, (uint8_t)level));
    for (uint32_t shaded = 0; painting.kind == OVERLAY_KIND_PIXEL_HEAT && shaded < USUAL_OVERDRAW;
         shaded++) {
        for (uint32_t lanes = shaded; lanes <= 4 * shaded; lanes++)
            painting.usual[shaded * USUAL_LANES + lanes] = shading_tint(&painting, shaded, lanes);
    }
    const uint32_t rows = tiles_across((uint32_t)painting.target.height);
    if (theme->context) {
        tw_context_run(theme->context, rows, paint_band, &painting);
    } else {
        for (uint32_t row = 0; row < rows; row++) paint_band(&painting, row);
    }
}
