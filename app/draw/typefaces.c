/* The fonts that are installed, as fontconfig ranks them. */
#include "app/draw/typefaces.h"

#include <fontconfig/fontconfig.h>
#include <stdlib.h>

#include "base/file.h"

enum { MAX_FILES = 16 };

typedef struct FontFile {
    const FcPattern *pattern;
    uint8_t *bytes; /* NULL if it is of no use */
    stbtt_fontinfo info;
} FontFile;

struct Typefaces {
    FcConfig *config;
    FcFontSet *choices[FONT_FACE_COUNT]; /* best first; later ones have other characters */
    FontFile files[MAX_FILES];
    uint32_t file_count;
};

static const stbtt_fontinfo *load_font(Typefaces *typefaces, const FcPattern *pattern) {
    FontFile *file = typefaces->files;
    while (file < typefaces->files + typefaces->file_count && file->pattern != pattern) file++;
    if (file == typefaces->files + MAX_FILES) return NULL;
    if (!file->pattern) {
        typefaces->file_count++;
        file->pattern = pattern;
        FcChar8 *path;
        int index = 0;
        size_t size;
        FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
        if (FcPatternGetString(pattern, FC_FILE, 0, &path) != FcResultMatch ||
            !file_read((const char *)path, &file->bytes, &size, NULL)) {
            return NULL;
        }
        int offset = stbtt_GetFontOffsetForIndex(file->bytes, index & 0xFFFF);
        if (offset < 0 || !stbtt_InitFont(&file->info, file->bytes, offset)) {
            free(file->bytes);
            file->bytes = NULL;
        }
    }
    return file->bytes ? &file->info : NULL;
}

const stbtt_fontinfo *typefaces_find(Typefaces *typefaces, FontFace face, uint32_t character) {
    const FcFontSet *choices = typefaces->choices[face];
    for (int i = 0; choices && i < choices->nfont; i++) {
        FcCharSet *characters;
        if (FcPatternGetCharSet(choices->fonts[i], FC_CHARSET, 0, &characters) != FcResultMatch ||
            !FcCharSetHasChar(characters, character)) {
            continue;
        }
        const stbtt_fontinfo *font = load_font(typefaces, choices->fonts[i]);
        if (font) return font;
    }
    return NULL;
}

static FcFontSet *find_fonts(FcConfig *config, const char *name) {
    FcPattern *pattern = FcNameParse((const FcChar8 *)name);
    if (!pattern) return NULL;
    FcConfigSubstitute(config, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result;
    FcFontSet *set = FcFontSort(config, pattern, FcTrue, NULL, &result);
    FcPatternDestroy(pattern);
    return set;
}

Typefaces *typefaces_open(void) {
    static const char *const names[FONT_FACE_COUNT] = {
        [FONT_REGULAR] = "Inter,sans\\-serif:regular",
        [FONT_BOLD] = "Inter,sans\\-serif:semibold",
        [FONT_MONO] = "DejaVu Sans Mono,monospace",
    };
    Typefaces *typefaces = calloc(1, sizeof *typefaces);
    if (!typefaces) return NULL;
    typefaces->config = FcInitLoadConfigAndFonts();
    for (int face = 0; typefaces->config && face < FONT_FACE_COUNT; face++)
        typefaces->choices[face] = find_fonts(typefaces->config, names[face]);
    return typefaces;
}

void typefaces_close(Typefaces *typefaces) {
    if (!typefaces) return;
    for (uint32_t i = 0; i < typefaces->file_count; i++) free(typefaces->files[i].bytes);
    for (int face = 0; face < FONT_FACE_COUNT; face++) {
        if (typefaces->choices[face]) FcFontSetDestroy(typefaces->choices[face]);
    }
    if (typefaces->config) FcConfigDestroy(typefaces->config);
    free(typefaces);
}
