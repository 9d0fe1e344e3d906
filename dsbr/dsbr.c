#include "dsbr/dsbr.h"

#include "raster/binner.h"
#include "raster/events.h"

enum { ROUND_UNITS = 4096, VERTICES_PER_PARAMETER_LINE = 16 };

typedef struct Dsbr {
    Binner binner;
    Grid bins;
    Canvas screen_canvas;
} Dsbr;

static void render_bin(const Dsbr *dsbr, Worker *worker, const BinBatch *batch, uint32_t bin,
                       Canvas canvas) {
    const Pass *pass = worker->pass;
    const Box box = grid_cell(&dsbr->bins, bin);
    worker->target = (Target){
        .canvas = canvas,
        .region = box,
        .hierarchical_z = pass_setting(pass, TW_SETTING_HTILE) ? HIZ_HTILE : HIZ_OFF,
        /* The setting is the index of its word, in "64|32". */
        .warp_quads = (pass_setting(pass, TW_SETTING_WAVE_LANES) ? 32 : 64) / 4,
        .counts_rop_blocks = true,
        .drop_hidden = pass_setting(pass, TW_SETTING_DEFERRED_SHADING) ? dsbr_drop_hidden : NULL,
        .bin_batch = batch->number,
        .bin = bin + 1,
    };
    const Packet *packet;
    uint64_t lanes;
    for (uint32_t cursor = batch->first;
         binner_next_packet(&dsbr->binner, batch, box, &cursor, &packet, &lanes);) {
        fragments_rasterize(worker, packet, lanes);
    }
    fragments_drain(worker);
}

static void render_bin_on_screen(void *backend, Worker *worker, const BinBatch *batch, uint32_t bin,
                                 uint32_t part) {
    const Dsbr *dsbr = backend;
    (void)part;
    render_bin(dsbr, worker, batch, bin, dsbr->screen_canvas);
}

/* When the whole pass is ready, a bin goes through its batches in the thread's own canvas, which
   stays in the host's cache. */
static void render_bin_on_chip(void *backend, Worker *worker, uint32_t bin, Canvas canvas) {
    const Dsbr *dsbr = backend;
    for (uint32_t i = 0; i < dsbr->binner.batch_count; i++)
        render_bin(dsbr, worker, &dsbr->binner.batches[i], bin, canvas);
}

static BinBatchLoad batch_limits(const Pass *pass) {
    return (BinBatchLoad){{
        [LOAD_PRIMITIVES] = pass_setting(pass, TW_SETTING_BATCH_PRIMITIVES),
        [LOAD_BYTES] = (uint64_t)pass_setting(pass, TW_SETTING_BATCH_BUFFER_KIB) * 1024,
        [LOAD_PARAMETERS] = (uint64_t)pass_setting(pass, TW_SETTING_BATCH_PARAMETER_LINES) *
                            VERTICES_PER_PARAMETER_LINE,
        [LOAD_CONTEXT_STATES] = pass_setting(pass, TW_SETTING_BATCH_CONTEXT_STATES),
        [LOAD_PERSISTENT_STATES] = pass_setting(pass, TW_SETTING_BATCH_PERSISTENT_STATES),
        [LOAD_VERTEX_GROUPS] = pass_setting(pass, TW_SETTING_BATCH_VERTEX_GROUPS),
    }};
}

void dsbr_run(Pass *pass) {
    Dsbr dsbr = {
        .binner = {.geometry = {.pass = pass,
                                .culls_before_varyings =
                                    pass_setting(pass, TW_SETTING_PRIMITIVE_SHADER)},
                   .limits = batch_limits(pass),
                   .ping_pong = pass_setting(pass, TW_SETTING_BIN_ORDER),
                   .round_units = ROUND_UNITS},
        .bins = dsbr_bins(pass),
    };
    const uint32_t width = dsbr.bins.cell_width, height = dsbr.bins.cell_height;
    if (!workers_reserve(pass, canvas_bytes(pass, width, height),
                         dsbr_hidden_table_bytes(pass, width, height)))
        return;
    bool ready = binner_next(&dsbr.binner);
    if (ready && binner_has_whole_pass(&dsbr.binner)) {
        canvas_run_cells(pass, &dsbr.bins, render_bin_on_chip, &dsbr);
        return;
    }
    if (!canvas_begin_screen(pass, &dsbr.screen_canvas)) return;
    for (; ready; ready = binner_next(&dsbr.binner)) {
        binner_visit_cells(&dsbr.binner, &dsbr.bins, 1, render_bin_on_screen, &dsbr);
    }
    canvas_store_all(pass, &dsbr.screen_canvas);
}
