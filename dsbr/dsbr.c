#include "dsbr/dsbr.h"

#include "raster/cells.h"

enum { ROUND_UNITS = 4096, VERTICES_PER_PARAMETER_LINE = 16 };

static void render_bin(void *backend, Worker *worker, const CellVisit *visit) {
    const Pass *pass = worker->pass;
    (void)backend;
    worker->target = (Target){
        .canvas = *visit->canvas,
        .region = visit->box,
        .hierarchical_z = pass_setting(pass, TW_SETTING_HTILE) ? HIZ_HTILE : HIZ_OFF,
        /* The setting is the index of its word, in "64|32". */
        .warp_quads = (pass_setting(pass, TW_SETTING_WAVE_LANES) ? 32 : 64) / 4,
        .counts_rop_blocks = true,
        .drop_hidden = pass_setting(pass, TW_SETTING_DEFERRED_SHADING) ? dsbr_drop_hidden : NULL,
        .bin_batch = visit->batch->number,
        .bin = visit->cell + 1,
    };
    const Packet *packet;
    uint64_t lanes;
    for (PacketReader reader = packet_reader(visit); packet_reader_next(&reader, &packet, &lanes);)
        fragments_rasterize(worker, packet, lanes);
    fragments_drain(worker);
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
    Binner binner = {
        .geometry = {.pass = pass,
                     .culls_before_varyings = pass_setting(pass, TW_SETTING_PRIMITIVE_SHADER)},
        .limits = batch_limits(pass),
        .ping_pong = pass_setting(pass, TW_SETTING_BIN_ORDER),
        .round_units = ROUND_UNITS};
    const Grid bins = dsbr_bins(pass);
    cells_run(&binner, &(CellWork){.cells = bins,
                                   .parts = 1,
                                   .backend_bytes = dsbr_hidden_table_bytes(pass, bins.cell_width,
                                                                            bins.cell_height),
                                   .draw = render_bin});
}
