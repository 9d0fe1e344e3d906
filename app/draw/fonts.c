#include "app/draw/fonts.h"

#include <stdlib.h>
#include <string.h>

#include "app/draw/typefaces.h"

enum { CACHE_SLOTS = 1 << 13, SIZE_STEPS = 4, MAX_SIZE = 1024 };

struct Fonts {
    Typefaces *typefaces;
    uint32_t glyph_count;
    Glyph cache[CACHE_SLOTS];
};

Fonts *fonts_open(tw_error *error) {
    Fonts *fonts = calloc(1, sizeof *fonts);
    if (fonts) fonts->typefaces = typefaces_open();
    if (!fonts || !fonts->typefaces) {
        free(fonts);
        (void)TW_OUT_OF_MEMORY(error);
        return NULL;
    }
    if (typefaces_find(fonts->typefaces, FONT_REGULAR, '0')) return fonts;
    tw_error_set(error, TW_ERROR_SYSTEM, "no font is installed for the labels; try fonts-inter");
    fonts_close(fonts);
    return NULL;
}

static void empty_cache(Fonts *fonts) {
    for (int i = 0; i < CACHE_SLOTS; i++) free(fonts->cache[i].coverage);
    memset(fonts->cache, 0, sizeof fonts->cache);
    fonts->glyph_count = 0;
}

void fonts_close(Fonts *fonts) {
    if (!fonts) return;
    empty_cache(fonts);
    typefaces_close(fonts->typefaces);
    free(fonts);
}

static float advance_of(const stbtt_fontinfo *font, int character, float scale) {
    int advance;
    stbtt_GetCodepointHMetrics(font, character, &advance, NULL);
    return (float)advance * scale;
}

static void rasterize(Glyph *glyph, const stbtt_fontinfo *font, int character, float size,
                      float shift) {
    const float scale = stbtt_ScaleForMappingEmToPixels(font, size);
    const bool digit = character >= '0' && character <= '9';
    glyph->advance = advance_of(font, digit ? '0' : character, scale);
    shift += (glyph->advance - advance_of(font, character, scale)) / 2;
    int left, top, right, bottom;
    stbtt_GetCodepointBitmapBoxSubpixel(font, character, scale, scale, shift, 0, &left, &top,
                                        &right, &bottom);
    const Rect box = {left, top, right - left, bottom - top};
    if (box.width <= 0 || box.height <= 0) return;
    const size_t count = (size_t)box.width * (size_t)box.height;
    uint8_t *coverage = calloc(count, 1);
    if (!coverage) return;
    stbtt_MakeCodepointBitmapSubpixel(font, coverage, box.width, box.height, box.width, scale,
                                      scale, shift, 0, character);
    /* Blending encoded values thins light text on a dark ground; this gives the weight back. */
    for (size_t i = 0; i < count; i++)
        coverage[i] = (uint8_t)(coverage[i] + coverage[i] * (255 - coverage[i]) / 512);
    glyph->box = box;
    glyph->coverage = coverage;
}

const Glyph *fonts_glyph(Fonts *fonts, TextStyle style, uint32_t character, uint32_t phase) {
    const uint32_t steps =
        style.size >= 1 && style.size <= MAX_SIZE ? (uint32_t)(style.size * SIZE_STEPS) : 1;
    const uint64_t key = (uint64_t)character << 32 | steps << 8 | style.face << 4 | phase;
    if (fonts->glyph_count > CACHE_SLOTS / 2) empty_cache(fonts);
    uint64_t slot = key * 0x9E3779B97F4A7C15U >> 48;
    while (fonts->cache[slot % CACHE_SLOTS].key && fonts->cache[slot % CACHE_SLOTS].key != key)
        slot++;
    Glyph *glyph = &fonts->cache[slot % CACHE_SLOTS];
    if (glyph->key) return glyph;
    glyph->key = key;
    fonts->glyph_count++;
    /* For a character that no font has, the usual one draws its empty box. */
    const stbtt_fontinfo *font = typefaces_find(fonts->typefaces, style.face, character);
    if (!font) font = typefaces_find(fonts->typefaces, FONT_REGULAR, '0');
    rasterize(glyph, font, (int)character, (float)steps / SIZE_STEPS, (float)phase / GLYPH_PHASES);
    return glyph;
}
