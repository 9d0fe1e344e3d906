/* A drawing of boxes, arrows and grids, which a lesson describes shape by shape. */
#ifndef APP_LESSON_DIAGRAM_H
#define APP_LESSON_DIAGRAM_H

#include "app/draw/text.h"

enum { DIAGRAM_WIDTH = 800, DIAGRAM_MAX_SHAPES = 64, SHAPE_MAX_NUMBERS = 6 };

typedef struct Shape {
    uint32_t kind, color;
    float at[SHAPE_MAX_NUMBERS];
    const char *text; /* or empty */
} Shape;

typedef struct Diagram {
    uint32_t height, count;
    Shape shapes[DIAGRAM_MAX_SHAPES];
} Diagram;

/* `words` is `KIND NUMBER... [COLOR]`, and is overwritten. The text must outlive the diagram. */
TW_MUST_CHECK bool diagram_add(Diagram *diagram, char *words, const char *text, tw_error *error);

/* Into a bitmap that is all zero or was resized. */
TW_MUST_CHECK bool diagram_draw(const Diagram *diagram, Fonts *fonts, Bitmap *picture,
                                tw_error *error);

#endif
