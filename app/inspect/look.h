/* What the inspector's pictures are drawn with. */
#ifndef APP_INSPECT_LOOK_H
#define APP_INSPECT_LOOK_H

#include "app/draw/colors.h"
#include "app/draw/shapes.h"
#include "app/draw/text.h"
#include "tilewright/context.h"

typedef struct Look {
    Fonts *fonts;
    float scale;         /* of text and margins: 1 at 1280x720, 2 on a HiDPI display */
    tw_context *context; /* whose threads paint the maps; NULL for the calling thread alone */
} Look;

static inline int32_t look_pixels(const Look *look, float length) {
    return (int32_t)(length * look->scale + 0.5F);
}

static inline TextStyle look_text(const Look *look, float size, FontFace face, Rgba color) {
    return (TextStyle){.size = size * look->scale, .color = color, .face = face};
}

/* The rounded, nearly opaque ground of a legend or a caption. */
static inline void look_card(const Bitmap *target, const Look *look, Rect rect) {
    draw_rounded(target, rect, 8 * look->scale, rgba_with_alpha(COLOR_PANEL, 240));
    draw_rounded_outline(target, rect, 8 * look->scale, look->scale, COLOR_BORDER);
}

#endif
