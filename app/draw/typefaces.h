/* The font files behind fonts.c. In a browser they are those of web/typefaces.c. */
#ifndef APP_DRAW_TYPEFACES_H
#define APP_DRAW_TYPEFACES_H

#include <stb_truetype.h>

#include "app/draw/text.h"

typedef struct Typefaces Typefaces;

Typefaces *typefaces_open(void);            /* NULL when memory runs out */
void typefaces_close(Typefaces *typefaces); /* takes NULL too */

/* The best font for a face that has the character, or NULL. */
const stbtt_fontinfo *typefaces_find(Typefaces *typefaces, FontFace face, uint32_t character);

#endif
