#include "app/inspect/structures.h"

#include <string.h>

enum { TILE = COUNTED_TILE };

Rgba structure_color(Overlay structure, uint32_t part) {
    switch (structure) {
    case OVERLAY_CHECKERBOARD:
    case OVERLAY_TILER_BINS:
        return category_color(part + 1);
    case OVERLAY_ELIMINATED:
        return rgba_hex(0x5CF2A0, 255);
    case OVERLAY_WIREFRAME:
        return rgba_hex(0xFFFFFF, 255);
    case OVERLAY_TILE_GRID:
        return COLOR_MUTED;
    case OVERLAY_CACHE_TILES:
        return rgba_hex(0x7FE7FF, 255);
    default:
        return rgba_hex(0xFF5FA8, 255);
    }
}

/* The picture is darkened, or white would hide the lines. All bytes of a pixel go the same way, so
   a tile's row is mixed as plain bytes, which vectorizes. */
static inline void draw_edge_span(Rgba *pixels, size_t count, const EdgeBlock *blocks,
                                  uint32_t first) {
    uint32_t weights[TILE] = {0}, shades[TILE];
    uint8_t coverage[TILE] = {0}, bytes[sizeof weights] = {0};
    for (size_t x = 0; x < count; x += OBSERVED_BLOCK)
        memcpy(coverage + x, blocks[x / OBSERVED_BLOCK].coverage + first, OBSERVED_BLOCK);
    NOT_UNROLLED for (int x = 0; x < TILE; x++) {
        const uint32_t weight = coverage[x] * 3U / 4, twice = weight | weight << 8;
        weights[x] = twice | twice << 16;
        shades[x] = 0xFF000000;
    }
    memcpy(bytes, pixels, count * sizeof *pixels);
    for (size_t i = 0; i < sizeof bytes; i++) {
        const uint8_t dark = channel_mix(bytes[i], ((const uint8_t *)shades)[i], 80);
        bytes[i] = channel_mix(dark, 255, ((const uint8_t *)weights)[i]);
    }
    memcpy(pixels, bytes, count * sizeof *pixels);
}

static void draw_wireframe(const Bitmap *band, uint32_t top, const Observation *observation) {
    const size_t width = (size_t)band->width, whole = width / TILE * TILE;
    for (uint32_t y = 0; y < (uint32_t)band->height; y++) {
        const EdgeBlock *blocks = &observation->edges[observation_block(observation, 0, top + y)];
        const uint32_t first = place_in_block(0, top + y);
        Rgba *row = bitmap_row(band, (int32_t)y);
        for (size_t x = 0; x < whole; x += TILE)
            draw_edge_span(row + x, TILE, blocks + x / OBSERVED_BLOCK, first);
        if (whole < width)
            draw_edge_span(row + whole, width - whole, blocks + whole / OBSERVED_BLOCK, first);
    }
}

static void draw_grid(const Bitmap *band) {
    const Rgba color = rgba_with_alpha(structure_color(OVERLAY_TILE_GRID, 0), 110);
    draw_rect(band, (Rect){0, 0, band->width, 1}, color);
    for (int32_t y = 1; y < band->height; y++) {
        Rgba *row = bitmap_row(band, y);
        for (int32_t x = 0; x < band->width; x += TILE) row[x] = rgba_over(row[x], color);
    }
}

static void draw_hatching(const Bitmap *tile, Rgba color) {
    draw_rect(tile, bitmap_rect(tile), rgba_with_alpha(COLOR_BACKDROP, 90));
    for (int32_t y = 0; y < tile->height; y++) {
        Rgba *row = bitmap_row(tile, y);
        for (int32_t x = 7 - y % 8; x < tile->width; x += 8)
            row[x] = rgba_over(row[x], rgba_with_alpha(color, 200));
    }
}

/* Each side of a border draws its half. A tile that nothing shades has no label, and no border. */
static void draw_borders(const Bitmap *tile, const InspectedPass *frame, uint32_t x, uint32_t y,
                         Rgba color) {
    const struct {
        uint32_t x, y; /* these wrap around at the picture's edge */
        Rect line;
    } sides[] = {{x - TILE, y, {0, 0, 1, TILE}},
                 {x + TILE, y, {TILE - 1, 0, 1, TILE}},
                 {x, y - TILE, {0, 0, TILE, 1}},
                 {x, y + TILE, {0, TILE - 1, TILE, 1}}};
    const tw_pixels *picture = &frame->result.pixels;
    const uint32_t own = inspected_tile(frame, x, y)[TW_COUNTER_BIN];
    for (int i = 0; own && i < 4; i++) {
        if (sides[i].x >= picture->width || sides[i].y >= picture->height) continue;
        const uint32_t other = inspected_tile(frame, sides[i].x, sides[i].y)[TW_COUNTER_BIN];
        if (other && other != own) draw_rect(tile, sides[i].line, color);
    }
}

/* Outlines the tiles of one bin that take most from it, so that bins of all levels fit together. */
static void draw_tiler_bin(const Bitmap *tile, const InspectedPass *frame, uint32_t x, uint32_t y) {
    const uint32_t level = inspected_tile(frame, x, y)[TW_COUNTER_TILER_LEVEL];
    if (!level) return;
    const uint32_t size = (uint32_t)TILE << (level - 1);
    const Rect bin = {-(int32_t)(x % size), -(int32_t)(y % size), (int32_t)size, (int32_t)size};
    const Rgba color = structure_color(OVERLAY_TILER_BINS, level - 1);
    draw_rect(tile, rect_inset(bin, 2), rgba_with_alpha(color, 90));
    draw_outline(tile, rect_inset(bin, 1), 1, color);
}

static void draw_on_tile(const Bitmap *tile, Overlay structure, const InspectedPass *frame,
                         uint32_t x, uint32_t y) {
    const uint32_t *counts = inspected_tile(frame, x, y);
    if (structure == OVERLAY_CHECKERBOARD) {
        if (!counts[TW_COUNTER_ENGINE]) return;
        const Rgba color = structure_color(structure, counts[TW_COUNTER_ENGINE] - 1);
        draw_rect(tile, bitmap_rect(tile), rgba_with_alpha(color, 120));
    } else if (structure == OVERLAY_ELIMINATED) {
        /* With layers a tile is counted in each, and is spared only if none is written. */
        const bool skipped =
            counts[TW_COUNTER_TILES_ELIMINATED] || counts[TW_COUNTER_TILES_NOT_COMPOSED];
        if (skipped && !counts[TW_COUNTER_TILES_WRITTEN])
            draw_hatching(tile, structure_color(structure, 0));
    } else if (structure == OVERLAY_TILER_BINS) {
        draw_tiler_bin(tile, frame, x, y);
    } else {
        draw_borders(tile, frame, x, y, structure_color(structure, 0));
    }
}

void structures_draw(const Bitmap *band, uint32_t row, const OverlaySet *set,
                     const InspectedPass *frame) {
    for (Overlay structure = OVERLAY_FIRST_STRUCTURE; structure < OVERLAY_COUNT; structure++) {
        if (!overlays_have(set, structure) || !overlay_applies(structure, frame->result.backend))
            continue;
        if (structure == OVERLAY_TILE_GRID) {
            draw_grid(band);
        } else if (structure == OVERLAY_WIREFRAME) {
            const Observation *observation = inspected_observation(frame);
            if (observation && observation->request.edges)
                draw_wireframe(band, row * TILE, observation);
        } else {
            for (int32_t x = 0; frame->result.tiles && x < band->width; x += TILE) {
                const Bitmap tile = bitmap_view(band, (Rect){x, 0, TILE, TILE});
                draw_on_tile(&tile, structure, frame, (uint32_t)x, row * TILE);
            }
        }
    }
}
