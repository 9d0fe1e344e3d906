/* The glyphs behind text.h. */
#ifndef APP_DRAW_FONTS_H
#define APP_DRAW_FONTS_H

#include "app/draw/text.h"

/* Glyphs are placed to a third of a pixel, which keeps small text evenly spaced. */
enum { GLYPH_PHASES = 3 };

typedef struct Glyph {
    uint64_t key;
    float advance;
    Rect box;          /* from the pen's pixel on the baseline */
    uint8_t *coverage; /* NULL if it is blank */
} Glyph;

/* Valid until the next call. */
const Glyph *fonts_glyph(Fonts *fonts, TextStyle style, uint32_t character, uint32_t phase);

#endif
