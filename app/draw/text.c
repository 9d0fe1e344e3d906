#include "app/draw/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "app/draw/fonts.h"

enum { ELLIPSIS = 0x2026, REPLACEMENT = 0xFFFD };

static const float capital_height = 0.73F, line_height = 1.4F; /* in ems */

static uint32_t next_character(const char **text) {
    const uint8_t *bytes = (const uint8_t *)(*text)++;
    if (*bytes < 0x80) return *bytes < ' ' ? ' ' : *bytes;
    if (*bytes < 0xC0 || *bytes >= 0xF8) return REPLACEMENT;
    const int following = 1 + (*bytes >= 0xE0) + (*bytes >= 0xF0);
    uint32_t character = *bytes & (0x3FU >> following);
    for (int i = 1; i <= following; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return REPLACEMENT;
        character = character << 6 | (bytes[i] & 0x3F);
    }
    *text += following;
    return character < ' ' ? ' ' : character;
}

/* The start of a text that fits a width. */
typedef struct Fit {
    const char *end;
    float width;
} Fit;

static Fit fit(Fonts *fonts, TextStyle style, const char *text, float room) {
    Fit fitted = {text, 0};
    while (*text) {
        float width = fitted.width + fonts_glyph(fonts, style, next_character(&text), 0)->advance;
        if (width > room) break;
        fitted = (Fit){text, width};
    }
    return fitted;
}

int32_t text_width(Fonts *fonts, TextStyle style, const char *text) {
    return (int32_t)ceilf(fit(fonts, style, text, INFINITY).width);
}

static float draw_glyph(const Bitmap *target, Fonts *fonts, TextStyle style, uint32_t character,
                        float pen, int32_t baseline) {
    const float pixel = floorf(pen);
    const Glyph *glyph =
        fonts_glyph(fonts, style, character, (uint32_t)((pen - pixel) * GLYPH_PHASES));
    Rect box = glyph->box;
    box.x += (int32_t)pixel;
    box.y += baseline;
    const Rect seen = rect_intersect(box, bitmap_rect(target));
    for (int32_t y = seen.y; y < seen.y + seen.height; y++) {
        Rgba *row = bitmap_row(target, y);
        for (int32_t x = seen.x; x < seen.x + seen.width; x++) {
            uint8_t coverage = glyph->coverage[(y - box.y) * box.width + x - box.x];
            if (!coverage) continue;
            uint8_t alpha = channel_mix(0, style.color.a, coverage);
            row[x] = rgba_over(row[x], rgba_with_alpha(style.color, alpha));
        }
    }
    return glyph->advance;
}

static void draw_run(const Bitmap *target, Fonts *fonts, Rect box, TextStyle style,
                     const char *text, Fit run, bool elided) {
    float pen = (float)box.x + floorf(((float)box.width - run.width) * (float)style.align / 2);
    const int32_t baseline =
        box.y + (int32_t)(((float)box.height + style.size * capital_height) / 2 + 0.5F);
    while (text < run.end)
        pen += draw_glyph(target, fonts, style, next_character(&text), pen, baseline);
    if (elided) draw_glyph(target, fonts, style, ELLIPSIS, pen, baseline);
}

int32_t text_draw(const Bitmap *target, Fonts *fonts, Rect box, TextStyle style, const char *text) {
    Fit run = fit(fonts, style, text, (float)box.width);
    const bool elided = *run.end;
    if (elided) {
        const float dots = fonts_glyph(fonts, style, ELLIPSIS, 0)->advance;
        if (dots > (float)box.width) return 0;
        run = fit(fonts, style, text, (float)box.width - dots);
        run.width += dots;
    }
    if (target) draw_run(target, fonts, box, style, text, run, elided);
    return (int32_t)ceilf(run.width);
}

int32_t text_printf(const Bitmap *target, Fonts *fonts, Rect box, TextStyle style,
                    const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return text_draw(target, fonts, box, style, text);
}

int32_t text_wrap(const Bitmap *target, Fonts *fonts, Rect box, TextStyle style, const char *text) {
    Rect line = {box.x, box.y, box.width, (int32_t)(style.size * line_height) + 1};
    for (; *text; line.y += line.height) {
        Fit run = fit(fonts, style, text, (float)box.width);
        if (!*run.end || run.end == text || line.y + 2 * line.height > box.y + box.height) {
            text_draw(target, fonts, line, style, text);
            return line.y + line.height - box.y;
        }
        const char *space = memrchr(text, ' ', (size_t)(run.end - text) + 1);
        if (space) {
            for (const char *dropped = space; dropped < run.end;)
                run.width -= fonts_glyph(fonts, style, next_character(&dropped), 0)->advance;
            run.end = space;
        }
        if (target) draw_run(target, fonts, line, style, text, run, false);
        text = run.end + strspn(run.end, " ");
    }
    return line.y - box.y;
}
