#include "device/clear_shader.h"

#include "base/integers.h"

void clear_shade_positions(const tw_vertex_batch *batch) {
    /* Two comparisons and two selections. */
    static const tw_operations each = {{[TW_OPERATION_ARITHMETIC] = 4}};
    TW_EACH_LANE (i, batch) {
        batch->out[0][i] = batch->vertex_index[i] == 1 ? 3 : -1;
        batch->out[1][i] = batch->vertex_index[i] == 2 ? 3 : -1;
        batch->out[2][i] = 0;
        batch->out[3][i] = 1;
    }
    tw_count_operations(batch->meter, &each, NULL);
}

void clear_shade_fragments(const tw_fragment_batch *batch) {
    static const tw_operations none;
    const ClearColors *clear = batch->uniforms;
    EACH_BIT (slot, clear->slots) {
        for (int k = 0; k < 4; k++) {
            const float value = clear->colors[slot][k];
            TW_EACH_LANE (i, batch) batch->out[slot][k][i] = value;
        }
    }
    tw_count_operations(batch->meter, &none, NULL);
}
