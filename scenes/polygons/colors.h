/* The colors of vertices and faces, which these formats give in sRGB. */
#ifndef SCENES_POLYGONS_COLORS_H
#define SCENES_POLYGONS_COLORS_H

#include <stdbool.h>
#include <stddef.h>

/* Turns rows of red, green, blue and a fourth float into linear colors with an alpha of 1. Files
   have colors up to 1, 255 or 65535 in properties of every type, so the greatest value tells which
   of those is white. It is never 1 if they are `whole` numbers. A row with a NaN is no color. It
   becomes the gray of a surface without a material, and gets an alpha of 0. */
void colors_make_linear(float *rgba, size_t count, bool whole);

/* Exporters write a set of colors that is all black or all white to mean none. This finds out
   whether a set of linear colors is such a one. All zero is the empty set. */
typedef struct ColorSurvey {
    bool not_black, not_white;
} ColorSurvey;

static inline void colors_survey(ColorSurvey *survey, const float rgba[4]) {
    if (rgba[3] == 0) return;
    survey->not_black |= rgba[0] != 0 || rgba[1] != 0 || rgba[2] != 0;
    survey->not_white |= rgba[0] != 1 || rgba[1] != 1 || rgba[2] != 1;
}

static inline bool colors_are_meant(ColorSurvey survey) {
    return survey.not_black && survey.not_white;
}

/* The same for a whole array. */
bool colors_any_meant(const float *rgba, size_t count);

#endif
