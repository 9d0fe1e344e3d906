#include "app/profile/culprits.h"
#include "app/profile/reports.h"
#include "app/report/json.h"
#include "app/report/text.h"

const char *const profile_notes[PROFILE_NOTE_COUNT][2] = {
    {"Counted", "exact for Tilewright's pipeline under the preset's limits; no chip was measured."},
    {"Modeled", "from simulated caches, coders and shader cores, some of whose sizes are assumed."},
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

static void write_text_cell(FILE *stream, const ProfileTable *table, uint32_t column,
                            const char *text) {
    int width = text_letters(table->headings[column]);
    if (width < LEAST_COLUMN) width = LEAST_COLUMN;
    const int room = width - text_letters(text);
    fprintf(stream, "  %*s", room > 0 ? room : 0, "");
    text_write(stream, TEXT_PLAIN, text);
}

static void end_text_line(FILE *stream, const ProfileTable *table, const char *change) {
    if (table->shows_change && *change) fprintf(stream, "%*s", LEAST_COLUMN, change);
    fputc('\n', stream);
}

static void write_text_table(FILE *stream, const Profile *profile, const ProfileTable *table) {
    fputc('\n', stream);
    if (profile->sweep) {
        text_write(stream, TEXT_PLAIN, cell_gpu(table->cells)->name);
        fputc('\n', stream);
    }
    fprintf(stream, "%*s", LABEL_WIDTH, profile_has_culprits(profile) ? "" : profile->sweep);
    for (uint32_t i = 0; i < table->count; i++)
        write_text_cell(stream, table, i, table->headings[i]);
    end_text_line(stream, table, "change");
    for (ProfileRow row = {0}; profile_table_next(table, &row);) {
        const FigureGroupInfo group = figure_group_describe(row.figures[0]->group);
        if (row.begins_group) fprintf(stream, "%s (%s)\n", group.title, group.basis);
        const char *unit = row.is_pass ? "" : figure_unit_shown(row.figures[0]->unit);
        const int length = fprintf(stream, "%*s%s%s%s", row.is_pass ? 4 : 2, "", row.label,
                                   *unit ? ", " : "", unit);
        fprintf(stream, "%*s", length < LABEL_WIDTH ? LABEL_WIDTH - length : 0, "");
        for (uint32_t i = 0; i < table->count; i++)
            write_text_cell(stream, table, i, figure_format(row.figures[i]).text);
        end_text_line(stream, table, table->shows_change ? profile_row_change(&row).text : "");
    }
}

static void write_chosen_sheets(FILE *stream, const Profile *profile) {
    for (uint32_t i = 0; i < profile_size(profile); i++) {
        const Sheet *sheet = profile_chosen_sheet(profile, i);
        if (!sheet) continue;
        fputc('\n', stream);
        text_write(stream, TEXT_PLAIN, cell_gpu(&profile->cells[i])->name);
        if (!profile_has_culprits(profile)) {
            fprintf(stream, " with %s=", profile->sweep);
            text_write(stream, TEXT_PLAIN, profile->values.words[i % profile->values.count]);
        }
        fputc('\n', stream);
        sheet_write_text(stream, sheet, UINT32_MAX);
    }
}

void profile_write_text(FILE *stream, const Profile *profile) {
    text_write(stream, TEXT_PLAIN, profile->options->run.scene);
    if (profile->changes) {
        fputs(" (before) and ", stream);
        text_write(stream, TEXT_PLAIN, profile->values.words[1]);
        fputs(" (after)", stream);
    }
    fprintf(stream, ": %s\n", profile_caption(profile).text);
    if (profile->options->profile.has_blame_kind) {
        write_chosen_sheets(stream, profile);
        return;
    }
    for (uint32_t i = 0; i < profile_table_count(profile); i++) {
        const ProfileTable table = profile_table(profile, i);
        write_text_table(stream, profile, &table);
    }
    culprits_write_text(stream, profile);
    fputc('\n', stream);
    for (int i = 0; i < PROFILE_NOTE_COUNT; i++) {
        fprintf(stream, "%s: %s\n", profile_notes[i][0], profile_notes[i][1]);
    }
}

static json_t *describe_run(const Profile *profile, uint32_t index) {
    const ProfileCell *cell = &profile->cells[index];
    const RunRequest *run = &cell->options.run;
    json_t *figures = json_object();
    for (uint32_t i = 0; i < cell->measured.count; i++)
        figures = json_put(figures, cell->measured.figures[i].name,
                           json_figure(cell->measured.figures[i].value));
    const char *value =
        profile->sweep ? profile->values.words[index % profile->values.count] : NULL;
    json_t *head = json_pack(
        "{so so ss so si si si ss? so}", "gpu", json_text(cell_gpu(cell)->name), "title",
        json_text(cell_gpu(cell)->title), "backend", tw_backend_describe(run->gpu.backend).name,
        "value", json_text(value), "width", (int)run->render.width, "height",
        (int)run->render.height, "frames", (int)run_request_frames(run), "bottleneck",
        bottleneck_name(cell->measured.bottleneck), "figures", figures);
    return culprits_put_json(head, cell);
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
                   json_pack("{so so so so so}", "scene", json_text(profile->options->run.scene),
                             "sweep", json_text(profile->sweep), "figures", figures, "runs", runs,
                             "changes", culprits_json_changes(profile)),
                   JSON_INDENT(2) | JSON_REAL_PRECISION(6), error);
    fputc('\n', stream);
    return written;
}
