#include "app/profile/blame.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/table.h"
#include "device/describe.h"

/* These follow the columns that have names in BlameColumn, and the streams' bytes follow them. */
#define FURTHER_COUNTERS(X) \
    X(TRIANGLES_VISIBLE, "triangles_visible") \
    X(POSITIONS_SHADED, "positions_shaded") \
    X(QUADS_RASTERIZED, "quads_rasterized") \
    X(QUADS_SHADED, "quads_shaded") \
    X(SHADER_ARITHMETIC, "shader_arithmetic") \
    X(SHADER_HALF, "shader_half") \
    X(SHADER_SPECIAL, "shader_special") \
    X(SHADER_TEXTURE, "shader_texture") \
    X(SHADER_LOAD_STORE, "shader_load_store") \
    X(SHADER_HELPER, "shader_helper") \
    X(SHADER_DIVERGED, "shader_diverged") \
    X(VERTEX_OPERATIONS, "vertex_operations") \
    X(SHADER_UNKNOWN, "shader_unknown")

#define COUNTER_ID(id, name) TW_COUNTER_##id,
static const tw_counter further_counters[] = {FURTHER_COUNTERS(COUNTER_ID)};

enum {
    FIRST_STREAM = BLAME_FIRST_COUNTER + sizeof further_counters / sizeof *further_counters,
    COLUMN_COUNT = FIRST_STREAM + TW_STREAM_COUNT
};

#define COUNTER_COLUMN(id, name) {name, NULL, COLUMN_SUM, UNIT_COUNT},
#define STREAM_COLUMN(id, name, help) {name "_bytes", NULL, COLUMN_SUM, UNIT_BYTES},
#define WORK_COLUMNS \
    [BLAME_MILLISECONDS] = {"least_ms", "ms", COLUMN_SUM, UNIT_MILLISECONDS}, \
    [BLAME_SHARE] = {NULL, "%", COLUMN_SUM, UNIT_PERCENT}, \
    [BLAME_BYTES] = {"dram_bytes", "MiB", COLUMN_SUM, UNIT_BYTES}, \
    [BLAME_TRIANGLES] = {"triangles_in", "Triangles", COLUMN_SUM, UNIT_COUNT}, \
    [BLAME_FRAGMENTS] = {"fragments_shaded", "Fragments", COLUMN_SUM, UNIT_COUNT}, \
    [BLAME_OPERATIONS] = {"operations_issued", "Operations", COLUMN_SUM, UNIT_COUNT}, \
    [BLAME_LOOKUPS] = {"bilinear_lookups", "Lookups", COLUMN_SUM, UNIT_COUNT}, \
    FURTHER_COUNTERS(COUNTER_COLUMN) TW_STREAMS(STREAM_COLUMN)
#define PLACE_COLUMNS(heading) \
    [BLAME_PLACE] = {NULL, heading, COLUMN_TEXT, UNIT_COUNT}, \
    [BLAME_NAME] = {"name", "Name", COLUMN_TEXT, UNIT_COUNT}, \
    [BLAME_PASS] = {"pass", NULL, COLUMN_NUMBER, UNIT_COUNT}
#define DRAW_COUNT_COLUMN [BLAME_DRAW_COUNT] = {"draws", "Draws", COLUMN_SUM, UNIT_COUNT}
#define GROUP_COLUMNS(heading) \
    [BLAME_NAME] = {"name", heading, COLUMN_TEXT, UNIT_COUNT}, DRAW_COUNT_COLUMN, WORK_COLUMNS

static const SheetColumn columns[BLAME_KIND_COUNT][COLUMN_COUNT] = {
    [BLAME_PASSES] = {PLACE_COLUMNS("Pass"),
                      [BLAME_BOTTLENECK] = {"bottleneck", "Bottleneck", COLUMN_TEXT, UNIT_COUNT},
                      DRAW_COUNT_COLUMN, WORK_COLUMNS},
    [BLAME_DRAWS] =
        {PLACE_COLUMNS("Draw"), [BLAME_DRAW] = {"draw", NULL, COLUMN_NUMBER, UNIT_COUNT},
         [BLAME_MATERIAL] = {"material", "Material", COLUMN_TEXT, UNIT_COUNT},
         [BLAME_SHADER] = {"shader", NULL, COLUMN_TEXT, UNIT_COUNT}, WORK_COLUMNS},
    [BLAME_MATERIALS] = {GROUP_COLUMNS("Material")},
    [BLAME_TEXTURES] = {[BLAME_NAME] = {"name", "Texture", COLUMN_TEXT, UNIT_COUNT},
                        [BLAME_FORMAT] = {"format", "Format", COLUMN_TEXT, UNIT_COUNT},
                        [BLAME_MILLISECONDS] = {"least_ms_dram", "DRAM ms", COLUMN_SUM,
                                                UNIT_MILLISECONDS},
                        [BLAME_SHARE] = {NULL, "%", COLUMN_SUM, UNIT_PERCENT},
                        [BLAME_BYTES] = {"dram_bytes", "MiB", COLUMN_SUM, UNIT_BYTES}},
    [BLAME_SHADERS] = {GROUP_COLUMNS("Shader")},
};

typedef struct Assigner {
    Blame *blame;
    tw_gpu gpu;
    bool modeled;
    const PassRunner *runner;
    Table groups[BLAME_KIND_COUNT]; /* from a key to its row, from 1 */
    bool out_of_memory;
} Assigner;

/* The figures of a row. */
typedef struct Work {
    double values[COLUMN_COUNT];
} Work;

static Work work_of(const Assigner *assigner, const tw_cost *cost, double seconds) {
    const uint64_t *counted = cost->counters.value;
    Work work = {{[BLAME_MILLISECONDS] = seconds * 1e3,
                  [BLAME_BYTES] = (double)cost_bytes(cost),
                  [BLAME_TRIANGLES] = (double)counted[TW_COUNTER_TRIANGLES_IN],
                  [BLAME_FRAGMENTS] = (double)counted[TW_COUNTER_FRAGMENTS_SHADED],
                  [BLAME_OPERATIONS] = (double)cost_operations(cost),
                  [BLAME_LOOKUPS] = (double)cost->bilinear_lookups}};
    for (uint32_t i = BLAME_FIRST_COUNTER; i < FIRST_STREAM; i++)
        work.values[i] = (double)counted[further_counters[i - BLAME_FIRST_COUNTER]];
    for (uint32_t i = 0; i < TW_STREAM_COUNT; i++)
        work.values[FIRST_STREAM + i] = (double)cost->dram_bytes[i];
    for (uint32_t i = BLAME_MILLISECONDS; !assigner->modeled && i < COLUMN_COUNT; i++) {
        if (i != BLAME_TRIANGLES && i != BLAME_FRAGMENTS) work.values[i] = NAN;
    }
    return work;
}

static void add_work(const Sheet *sheet, SheetCell *row, const Work *work) {
    for (uint32_t i = BLAME_DRAW_COUNT; row && i < COLUMN_COUNT; i++) {
        if (sheet->columns[i].kind)
            row[i].number = work->values[i] + (isnan(row[i].number) ? 0 : row[i].number);
    }
}

static const char *keep(Assigner *assigner, const char *text) {
    const char *kept = text ? pool_print(&assigner->blame->pool, "%s", text) : NULL;
    assigner->out_of_memory |= text && !kept;
    return kept;
}

/* NULL when memory runs out. */
static SheetCell *add_row(Assigner *assigner, BlameKind kind, const char *name, const Work *work) {
    Sheet *sheet = &assigner->blame->sheets[kind];
    SheetCell *row = sheet_add_row(sheet);
    assigner->out_of_memory |= !row;
    if (row) row[BLAME_NAME].text = keep(assigner, name);
    add_work(sheet, row, work);
    return row;
}

/* Things that have one name but different numbers get a row each. */
static void add_to_group(Assigner *assigner, BlameKind kind, const char *name, uint32_t number,
                         const Work *work) {
    const Sheet *sheet = &assigner->blame->sheets[kind];
    uint64_t *row = table_at(&assigner->groups[kind], table_key_of_text(name, number));
    assigner->out_of_memory |= !row;
    if (row && *row) add_work(sheet, sheet_row(sheet, (uint32_t)*row - 1), work);
    if (row && !*row && add_row(assigner, kind, name, work)) *row = sheet->row_count;
}

static void add_draw(Assigner *assigner, const tw_draw *draw, DrawPlace place, const Work *work) {
    const DrawName name = runner_name(assigner->runner, draw, 0);
    const ObjectNames names = object_names(&name);
    const char *shader = name.shader ? name.shader : "(no name)";
    char title[sizeof names.node + 32];
    snprintf(title, sizeof title, draw->instance_count > 1 ? "%s (%u instances)" : "%s", names.node,
             draw->instance_count);
    SheetCell *row = add_row(assigner, BLAME_DRAWS, title, work);
    if (!row) return;
    row[BLAME_PLACE].text = keep(assigner, describe_place(place).text);
    row[BLAME_PASS].number = place.pass + 1;
    row[BLAME_DRAW].number = place.draw + 1;
    row[BLAME_MATERIAL].text = name.full_screen ? NULL : keep(assigner, names.material);
    row[BLAME_SHADER].text = keep(assigner, shader);
    add_to_group(assigner, BLAME_MATERIALS,
                 name.full_screen ? "(full-screen steps)" : names.material, name.material_number,
                 work);
    add_to_group(assigner, BLAME_SHADERS, shader, 0, work);
}

/* What is left of a pass once its draws have their shares. That is all of any other command. */
static void add_remainder(Assigner *assigner, const PassResult *pass, const char *place,
                          uint32_t number, const Work *rest) {
    const bool is_dispatch = pass->kind == COMMAND_DISPATCH;
    if (pass->kind == COMMAND_PASS && !(rest->values[BLAME_BYTES] > 0)) return;
    char title[PASS_LABEL_SIZE + 32];
    snprintf(title, sizeof title, "(%s) %s",
             pass->kind == COMMAND_PASS ? "load and store" : command_kind_name(pass->kind),
             pass->label);
    SheetCell *row = add_row(assigner, BLAME_DRAWS, title, rest);
    if (!row) return;
    row[BLAME_PLACE].text = place;
    row[BLAME_PASS].number = number;
    const char *others = "(loads, stores and transfers)";
    add_to_group(assigner, BLAME_MATERIALS, is_dispatch ? "(dispatches)" : others, 0, rest);
    add_to_group(assigner, BLAME_SHADERS, is_dispatch ? title : others, 0, rest);
}

static void add_pass(Assigner *assigner, const GpuCommand *command, const PassResult *pass,
                     uint32_t index) {
    const PassTime time = pass_time_of(&assigner->gpu, pass);
    const tw_cost all = cost_of_pass(&pass->counters, &pass->traffic);
    const uint32_t draw_count = command->kind == COMMAND_PASS ? command->pass.draw_count : 0;
    Work rest = work_of(assigner, &all, time.bound.seconds);
    rest.values[BLAME_DRAW_COUNT] = draw_count;
    SheetCell *row = add_row(assigner, BLAME_PASSES, pass->label, &rest);
    if (!row) return;
    row[BLAME_PLACE].text = pool_print(&assigner->blame->pool, "%u", index + 1);
    assigner->out_of_memory |= !row[BLAME_PLACE].text;
    row[BLAME_PASS].number = index + 1;
    if (assigner->modeled) row[BLAME_BOTTLENECK].text = bottleneck_name(time.bottleneck);
    for (uint32_t i = 0; i < draw_count; i++) {
        const tw_cost *cost = &pass->draws[i].cost;
        Work work = work_of(assigner, cost, pass_time_share(&time, &assigner->gpu, cost));
        work.values[BLAME_DRAW_COUNT] = 1;
        add_draw(assigner, &command->pass.draws[i], (DrawPlace){index, i}, &work);
        for (uint32_t k = 0; k < COLUMN_COUNT; k++) rest.values[k] -= work.values[k];
    }
    /* The draws' shares of the time may add up to all of it but for rounding. */
    if (rest.values[BLAME_MILLISECONDS] < 1e-9) rest.values[BLAME_MILLISECONDS] = 0;
    add_remainder(assigner, pass, row[BLAME_PLACE].text, index + 1, &rest);
}

static SheetCell *add_bytes(Assigner *assigner, const char *name, uint64_t bytes) {
    const Work work = {
        {[BLAME_BYTES] = (double)bytes,
         [BLAME_MILLISECONDS] = (double)bytes / tw_gpu_peaks_of(&assigner->gpu).bytes * 1e3}};
    return bytes ? add_row(assigner, BLAME_TEXTURES, name, &work) : NULL;
}

static void add_textures(Assigner *assigner, const FrameResult *frame) {
    const tw_cost all = cost_of_pass(&frame->whole.counters, &frame->whole.traffic);
    uint64_t rest = cost_bytes(&all), geometry = 0;
    for (uint32_t i = 0; i < frame->texture_count; i++) {
        const TextureBytes *each = &frame->textures[i];
        const tw_texture_desc desc = texture_describe(each->texture);
        SheetCell *row = add_bytes(assigner, name_texture(each->texture).text, each->bytes);
        if (row) row[BLAME_FORMAT].text = keep(assigner, describe_texture(&desc).text);
        rest -= each->bytes;
    }
    for (tw_stream stream = 0; stream <= TW_STREAM_TILE_LISTS; stream++)
        geometry += all.dram_bytes[stream];
    add_bytes(assigner, "(geometry)", geometry);
    add_bytes(assigner, "(metadata and transient attachments)", rest - geometry);
}

static void rank(Sheet *sheet, BlameKind kind, bool modeled) {
    static const uint32_t keys[] = {BLAME_MILLISECONDS, BLAME_BYTES, BLAME_FRAGMENTS,
                                    BLAME_TRIANGLES};
    const uint32_t shared = modeled ? BLAME_MILLISECONDS : BLAME_FRAGMENTS;
    const double total = sheet->row_count ? sheet_sum(sheet, shared, 0) : 0;
    for (uint32_t i = 0; i < sheet->row_count; i++) {
        SheetCell *row = sheet_row(sheet, i);
        row[BLAME_SHARE].number = total > 0 ? 100 * row[shared].number / total : 0;
    }
    sheet_rank(sheet, keys, kind == BLAME_TEXTURES ? 2 : 4);
}

bool blame_frame(Blame *blame, const GpuOptions *gpu, const FrameResult *frame,
                 const PassRunner *runner, tw_error *error) {
    static const char *const names[BLAME_KIND_COUNT][2] = {{"passes", "Passes"},
                                                           {"draws", "Draws"},
                                                           {"materials", "Materials"},
                                                           {"textures", "Textures"},
                                                           {"shaders", "Shaders"}};
    blame_free(blame);
    for (BlameKind kind = 0; kind < BLAME_KIND_COUNT; kind++)
        blame->sheets[kind] =
            (Sheet){names[kind][0], names[kind][1], columns[kind], .column_count = COLUMN_COUNT};
    Assigner assigner = {blame, gpu_as_run(gpu), frame->whole.modeled, .runner = runner};
    for (uint32_t i = 0, pass = 0; i < frame->list.count; i++) {
        if (!command_is_counted(&frame->list.commands[i])) continue;
        add_pass(&assigner, &frame->list.commands[i].command, &frame->passes[pass], pass);
        pass++;
    }
    if (assigner.modeled) add_textures(&assigner, frame);
    for (BlameKind kind = 0; kind < BLAME_KIND_COUNT; kind++) {
        rank(&blame->sheets[kind], kind, assigner.modeled);
        free(assigner.groups[kind].entries);
    }
    return !assigner.out_of_memory || TW_OUT_OF_MEMORY(error);
}

void blame_free(Blame *blame) {
    for (BlameKind kind = 0; kind < BLAME_KIND_COUNT; kind++) free(blame->sheets[kind].cells);
    pool_free(&blame->pool);
    *blame = (Blame){0};
}
