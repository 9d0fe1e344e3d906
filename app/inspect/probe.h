/* Questions to an observed tile: what was drawn in it, and what happened at one of its pixels. */
#ifndef APP_INSPECT_PROBE_H
#define APP_INSPECT_PROBE_H

#include "app/inspect/observation.h"
#include "app/inspect/theme.h"
#include "app/run/descriptions.h"

const char *fate_name(tw_fate fate); /* such as "early Z" */
Rgba fate_color(tw_fate fate);

bool probe_same_triangle(const ProbeEvent *a, const ProbeEvent *b);

/* A bit for each sample of the picture's pixel (x, y) that the event holds. */
uint32_t probe_samples_at(const ProbeEvent *source, uint32_t x, uint32_t y);

/* A run of the probe's events: one object's, or one triangle's. */
typedef struct ProbeGroup {
    const ProbeEvent *first;
    uint32_t event_count;
    uint32_t triangles;
    uint32_t fragments[TW_FATE_COUNT]; /* pixels with a sample that met each fate */
} ProbeGroup;

/* These step through the tile in submission order. Start from an all-zero group:
   for (ProbeGroup draw = {0}; probe_next_draw(probe, &draw);) */
bool probe_next_draw(const Probe *probe, ProbeGroup *draw);
bool probe_next_triangle(const ProbeGroup *draw, ProbeGroup *triangle);

/* The samples of one triangle at one pixel that met the same fate. */
typedef struct PixelFragment {
    const ProbeEvent *source;
    uint32_t samples; /* a bit for each */
    float depth;      /* at the pixel's center; 1 is the near plane and 0 the far one */
} PixelFragment;

/* Steps through the history of the picture's pixel (x, y) likewise. */
bool probe_next_fragment(const Probe *probe, uint32_t x, uint32_t y, PixelFragment *fragment);

typedef struct MagnifierView {
    uint32_t x, y;            /* the pixel to mark, which stays in view */
    uint32_t span;            /* pixels a side: 4, 8 or 16 */
    const ProbeEvent *chosen; /* the triangle to show; NULL for the last one shaded at the pixel */
} MagnifierView;

/* The pixels of the picture that the magnifier shows. */
Rect magnifier_window(const Probe *probe, MagnifierView view);

/* Fills a square with enlarged pixels, their quads and sample positions, and one triangle: its
   edges, its samples in the colors of their fates, and its helper lanes hatched. */
void magnifier_draw(const Bitmap *target, const Theme *theme, Rect square, const Probe *probe,
                    const tw_pixels *picture, MagnifierView view);

/* One line that names the fates which those colors stand for. */
void magnifier_draw_key(const Bitmap *target, const Theme *theme, Rect line, const Probe *probe,
                        MagnifierView view);

#endif
