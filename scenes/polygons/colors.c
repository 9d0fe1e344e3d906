#include "scenes/polygons/colors.h"

#include <math.h>

#include "scenes/geometry/weld.h"
#include "scenes/phong/phong.h"

enum { REMEMBERED = 4096 };

/* Baked light takes colors from 0 to 1 well past 1, so the first step is not there. */
static float full_value(const float *rgba, size_t count, bool whole) {
    float most = 0;
    for (size_t i = 0; i < count * 4; i++) {
        if (i % 4 < 3 && rgba[i] > most && isfinite(rgba[i])) most = rgba[i];
    }
    return most < 16 && !whole ? 1
           : most < 256        ? UINT8_MAX
           : most < 65536      ? UINT16_MAX
                               : (float)UINT32_MAX;
}

void colors_make_linear(float *rgba, size_t count, bool whole) {
    if (count == 0) return;
    const float full = full_value(rgba, count, whole);
    /* The exact transfer function is slow, and most files have only 256 different values. Each
       entry starts as a true one, since 0 gives 0. */
    struct {
        float given, linear;
    } known[REMEMBERED] = {0};
    for (float *color = rgba; color < rgba + count * 4; color += 4) {
        const bool absent = isnan(color[0] + color[1] + color[2]);
        color[3] = absent ? 0 : 1;
        for (int i = 0; i < 3; i++) {
            const float given = color[i] > full ? full : color[i] > 0 ? color[i] : 0;
            const size_t slot = geometry_hash_row(&given, 1) % REMEMBERED;
            if (known[slot].given != given) {
                known[slot].given = given;
                known[slot].linear = (float)tw_srgb_to_linear(given / full);
            }
            color[i] = absent ? PHONG_DEFAULT_GRAY : known[slot].linear;
        }
    }
}

bool colors_any_meant(const float *rgba, size_t count) {
    ColorSurvey survey = {0};
    for (size_t i = 0; i < count && !colors_are_meant(survey); i++)
        colors_survey(&survey, rgba + i * 4);
    return colors_are_meant(survey);
}
