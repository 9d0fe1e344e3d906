/* A browser lends no font files, so the site brings three. */
#include "app/draw/typefaces.h"

#include <stdlib.h>

#include "base/file.h"

struct Typefaces {
    uint8_t *bytes[FONT_FACE_COUNT];
    stbtt_fontinfo fonts[FONT_FACE_COUNT];
    bool usable[FONT_FACE_COUNT];
};

Typefaces *typefaces_open(void) {
    static const char *const paths[FONT_FACE_COUNT] = {
        [FONT_REGULAR] = "/fonts/Inter-Regular.otf",
        [FONT_BOLD] = "/fonts/Inter-SemiBold.otf",
        [FONT_MONO] = "/fonts/DejaVuSansMono.ttf",
    };
    Typefaces *typefaces = calloc(1, sizeof *typefaces);
    for (int face = 0; typefaces && face < FONT_FACE_COUNT; face++) {
        size_t size;
        typefaces->usable[face] =
            file_read(paths[face], &typefaces->bytes[face], &size, NULL) &&
            stbtt_InitFont(&typefaces->fonts[face], typefaces->bytes[face], 0);
    }
    return typefaces;
}

void typefaces_close(Typefaces *typefaces) {
    for (int face = 0; typefaces && face < FONT_FACE_COUNT; face++) free(typefaces->bytes[face]);
    free(typefaces);
}

const stbtt_fontinfo *typefaces_find(Typefaces *typefaces, FontFace face, uint32_t character) {
    for (uint32_t i = 0; i < FONT_FACE_COUNT; i++) {
        const uint32_t tried = (face + i) % FONT_FACE_COUNT;
        const stbtt_fontinfo *font = &typefaces->fonts[tried];
        if (typefaces->usable[tried] && stbtt_FindGlyphIndex(font, (int)character)) return font;
    }
    return NULL;
}
