#include <math.h>
#include <string.h>

#include "app/profile/reports.h"
#include "app/report/json.h"
#include "app/report/text.h"
#include "base/values.h"

const char *const profile_notes[PROFILE_NOTE_COUNT][2] = {
    {"Counted", "exact for Tilewright's pipeline under the preset's limits; no chip was measured."},
    {"Modeled", "from simulated caches and coders, some of whose sizes are assumed."},
    {"Lower bound",
     "in each pass, the busiest unit's work at its peak rate. Latency is left out, so a real "
     "frame takes longer."},
};

FrameCaption profile_caption(const Profile *profile) {
    const Options *first = &profile->cells->options;
    bool same_size = true, same_frames = true;
    for (const ProfileCell *cell = profile->cells; cell < profile->cells + profile_size(profile);
         cell++) {
        same_size &= cell->options.run.render.width == first->run.render.width &&
                     cell->options.run.render.height == first->run.render.height;
        same_frames &= cell->options.run.frames == first->run.frames;
    }
    char size[32] = "", frame[48] = "the last frame";
    if (same_size)
        snprintf(size, sizeof size, "%ux%u, ", first->run.render.width, first->run.render.height);
    if (same_frames && first->run.frames > 1) {
        snprintf(frame, sizeof frame, "the last of %u frames", first->run.frames);
    } else if (same_frames) {
        snprintf(frame, sizeof frame, "one frame from empty caches");
    }
    FrameCaption caption;
    snprintf(caption.text, sizeof caption.text, "%s%s", size, frame);
    return caption;
}

enum { LABEL_WIDTH = 36, LEAST_COLUMN = 12 };

static int letters_in(const char *text) {
    int count = 0;
    for (; *text; text++) count += (*text & 0xC0) != 0x80;
    return count;
}

static void write_text_cell(FILE *stream, const ProfileTable *table, uint32_t column,
                            const char *text) {
    int width = letters_in(table->headings[column]);
    if (width < LEAST_COLUMN) width = LEAST_COLUMN;
    const int room = width - letters_in(text);
    fprintf(stream, "  %*s", room > 0 ? room : 0, "");
    text_write(stream, TEXT_PLAIN, text);
    if (column + 1 == table->count) fputc('\n', stream);
}

static void write_text_table(FILE *stream, const Profile *profile, const ProfileTable *table) {
    fputc('\n', stream);
    if (profile->sweep) {
        text_write(stream, TEXT_PLAIN, cell_gpu(table->cells)->name);
        fputc('\n', stream);
    }
    fprintf(stream, "%*s", LABEL_WIDTH, profile->sweep ? profile->sweep : "");
    for (uint32_t i = 0; i < table->count; i++)
        write_text_cell(stream, table, i, table->headings[i]);
    for (ProfileRow row = {0}; profile_table_next(table, &row);) {
        const FigureGroupInfo group = figure_group_describe(row.figures[0]->group);
        if (row.begins_group) fprintf(stream, "%s (%s)\n", group.title, group.basis);
        const char *unit = row.is_pass ? "" : figure_unit_shown(row.figures[0]->unit);
        const int length = fprintf(stream, "%*s%s%s%s", row.is_pass ? 4 : 2, "", row.label,
                                   *unit ? ", " : "", unit);
        fprintf(stream, "%*s", length < LABEL_WIDTH ? LABEL_WIDTH - length : 0, "");
        for (uint32_t i = 0; i < table->count; i++)
            write_text_cell(stream, table, i, figure_format(row.figures[i]).text);
    }
}

void profile_write_text(FILE *stream, const Profile *profile) {
    text_write(stream, TEXT_PLAIN, profile->options->run.scene);
    fprintf(stream, ": %s\n", profile_caption(profile).text);
    for (uint32_t i = 0; i < profile_table_count(profile); i++) {
        const ProfileTable table = profile_table(profile, i);
        write_text_table(stream, profile, &table);
    }
    fputc('\n', stream);
    for (int i = 0; i < PROFILE_NOTE_COUNT; i++) {
        fprintf(stream, "%s: %s\n", profile_notes[i][0], profile_notes[i][1]);
    }
}

static json_t *describe_run(const Profile *profile, uint32_t index) {
    const ProfileCell *cell = &profile->cells[index];
    const RunRequest *run = &cell->options.run;
    json_t *passes = json_array(), *figures = json_object();
    for (const PassBound *pass = cell->bounds.passes;
         pass < cell->bounds.passes + cell->bounds.count; pass++) {
        passes = json_push(passes, json_pack("{so ss? ss so}", "name", json_text(pass->label),
                                             "bottleneck", bottleneck_name(pass->time.bottleneck),
                                             "basis", figure_group_describe(FIGURES_TIME).basis,
                                             "least_ms", json_figure(pass->figure.value)));
    }
    for (uint32_t i = 0; i < cell->measured.count; i++)
        figures = json_put(figures, cell->measured.figures[i].name,
                           json_figure(cell->measured.figures[i].value));
    const char *value =
        profile->sweep ? profile->values.words[index % profile->values.count] : NULL;
    return json_pack(
        "{so so ss so si si si ss? so so}", "gpu", json_text(cell_gpu(cell)->name), "title",
        json_text(cell_gpu(cell)->title), "backend", tw_backend_describe(run->gpu.backend).name,
        "value", json_text(value), "width", (int)run->render.width, "height",
        (int)run->render.height, "frames", (int)run_request_frames(run), "bottleneck",
        bottleneck_name(cell->measured.bottleneck), "passes", passes, "figures", figures);
}

bool profile_write_json(FILE *stream, const Profile *profile, tw_error *error) {
    json_t *figures = json_object(), *runs = json_array();
    const FrameFigures *first = &profile->cells->measured;
    for (const Figure *figure = first->figures; figure < first->figures + first->count; figure++) {
        figures = json_put(figures, figure->name,
                           json_pack("{ss ss}", "unit", figure_unit_name(figure->unit), "basis",
                                     figure_group_describe(figure->group).basis));
    }
    for (uint32_t i = 0; i < profile_size(profile); i++)
        runs = json_push(runs, describe_run(profile, i));
    const bool written =
        json_write(stream,
                   json_pack("{so so so so}", "scene", json_text(profile->options->run.scene),
                             "sweep", json_text(profile->sweep), "figures", figures, "runs", runs),
                   JSON_INDENT(2) | JSON_REAL_PRECISION(6), error);
    fputc('\n', stream);
    return written;
}

static void begin_csv_row(FILE *stream, const Profile *profile, uint32_t index, const char *figure,
                          const char *unit, FigureGroup group) {
    text_write(stream, TEXT_CSV, profile->options->run.scene);
    fputc(',', stream);
    text_write(stream, TEXT_CSV, cell_gpu(&profile->cells[index])->name);
    if (profile->sweep) {
        const char *value = profile->values.words[index % profile->values.count];
        double number;
        fputc(',', stream);
        text_write(stream, value_number(value, &number) ? TEXT_PLAIN : TEXT_CSV, value);
    }
    fprintf(stream, ",%s,%s,%s,", figure, figure_group_describe(group).basis, unit);
}

static void write_csv_figure(FILE *stream, const Profile *profile, uint32_t index,
                             const Figure *figure) {
    begin_csv_row(stream, profile, index, figure->name, figure_unit_name(figure->unit),
                  figure->group);
    const bool whole = figure->unit == UNIT_COUNT || figure->unit == UNIT_BYTES;
    if (isfinite(figure->value)) fprintf(stream, whole ? "%.0f" : "%.6g", figure->value);
    fputc('\n', stream);
}

void profile_write_csv(FILE *stream, const Profile *profile) {
    fprintf(stream, "scene,gpu,%s%sfigure,basis,unit,value\n", profile->sweep ? profile->sweep : "",
            profile->sweep ? "," : "");
    for (uint32_t i = 0; i < profile_size(profile); i++) {
        const ProfileCell *cell = &profile->cells[i];
        for (uint32_t k = 0; k < cell->measured.count; k++)
            write_csv_figure(stream, profile, i, &cell->measured.figures[k]);
        begin_csv_row(stream, profile, i, "bottleneck", "", FIGURES_TIME);
        fputc('\n', stream);
        for (uint32_t pass = 0; pass < cell->bounds.count; pass++) {
            write_csv_figure(stream, profile, i, &cell->bounds.passes[pass].figure);
            char name[FIGURE_NAME_SIZE];
            snprintf(name, sizeof name, "pass%u_bottleneck", pass + 1);
            begin_csv_row(stream, profile, i, name, "", FIGURES_TIME);
            fputc('\n', stream);
        }
    }
}
