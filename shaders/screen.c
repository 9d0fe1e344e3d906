#include "shaders/target.h"

void SHADER(copy_texture)(const tw_fragment_batch *batch) {
    const CopyUniforms place = *(const CopyUniforms *)batch->uniforms;
    const float *x = batch->x, *y = batch->y;
    tw_lanes u, v;
    count_part(batch->meter, PART_COPY, 1);
    TW_EACH_LANE (i, batch) {
        u[i] = (x[i] - place.x) / place.width;
        v[i] = (y[i] - place.y) / place.height;
    }
    batch->sample(batch, &(tw_coordinates){.u = u, .v = v},
                  &(tw_lookup){0, TW_RGBA, batch->out[TW_SLOT_COLOR]}, 1);
}
