#include <math.h>

#include "app/profile/culprits.h"
#include "app/profile/reports.h"
#include "app/report/text.h"
#include "base/values.h"

/* Two scenes that are compared are told apart by the first column alone. */
static bool has_sweep_column(const Profile *profile) {
    return profile->sweep && !profile->changes;
}

static void write_run_names(FILE *stream, const Profile *profile) {
    fputs("scene,gpu", stream);
    if (has_sweep_column(profile)) fprintf(stream, ",%s", profile->sweep);
}

static void write_run(FILE *stream, const Profile *profile, uint32_t index) {
    text_write(stream, TEXT_CSV, profile->cells[index].options.run.scene);
    fputc(',', stream);
    text_write(stream, TEXT_CSV, cell_gpu(&profile->cells[index])->name);
    if (!has_sweep_column(profile)) return;
    const char *value = profile->values.words[index % profile->values.count];
    double number;
    fputc(',', stream);
    text_write(stream, value_number(value, &number) ? TEXT_PLAIN : TEXT_CSV, value);
}

/* The lines of one cell, for figures whose names begin alike. */
typedef struct Lines {
    FILE *stream;
    const Profile *profile;
    uint32_t index;
    char prefix[32];
} Lines;

static void write_line(const Lines *lines, const SheetColumn *column, FigureGroup group,
                       SheetCell cell) {
    write_run(lines->stream, lines->profile, lines->index);
    fprintf(lines->stream, ",%s%s,%s,%s,", lines->prefix, column->name,
            figure_group_describe(group).basis, column->kind ? figure_unit_name(column->unit) : "");
    sheet_write_csv_cell(lines->stream, column, cell);
    fputc('\n', lines->stream);
}

static void write_number(const Lines *lines, const char *name, FigureGroup group, FigureUnit unit,
                         double value) {
    write_line(lines, &(SheetColumn){name, NULL, COLUMN_NUMBER, unit}, group,
               (SheetCell){.number = value});
}

static void write_word(const Lines *lines, const char *name, const char *word) {
    write_line(lines, &(SheetColumn){.name = name}, FIGURES_TIME, (SheetCell){word});
}

static FigureGroup group_of(BlameColumn column) {
    if (column == BLAME_MILLISECONDS || column == BLAME_BOTTLENECK) return FIGURES_TIME;
    return column == BLAME_BYTES || column >= BLAME_OPERATIONS ? FIGURES_TRAFFIC : FIGURES_WORK;
}

/* A pass goes by its own number, and any other row by its rank. */
static void write_blame(Lines *lines, BlameKind kind, const Sheet *sheet) {
    for (uint32_t i = 0; i < sheet->row_count; i++) {
        const SheetCell *row = sheet_row(sheet, i);
        snprintf(lines->prefix, sizeof lines->prefix, "%s%u_",
                 blame_kind_names.describe(blame_kind_names.rows, kind).name,
                 kind == BLAME_PASSES ? (uint32_t)row[BLAME_PASS].number : i + 1);
        for (BlameColumn column = 0; column < BLAME_FIRST_COUNTER; column++) {
            if (sheet->columns[column].name)
                write_line(lines, &sheet->columns[column], group_of(column), row[column]);
        }
    }
}

static void write_cell(FILE *stream, const Profile *profile, uint32_t index) {
    const ProfileCell *cell = &profile->cells[index];
    Lines lines = {stream, profile, index, ""};
    for (const Figure *figure = cell->measured.figures;
         figure < cell->measured.figures + cell->measured.count; figure++)
        write_number(&lines, figure->name, figure->group, figure->unit, figure->value);
    write_word(&lines, "bottleneck", bottleneck_name(cell->measured.bottleneck));
    for (BlameKind kind = 0; kind < BLAME_KIND_COUNT; kind++)
        write_blame(&lines, kind, &cell->blame.sheets[kind]);
    for (uint32_t i = 0; i < cell->advice.count; i++) {
        const AdviceItem *item = &cell->advice.items[i];
        snprintf(lines.prefix, sizeof lines.prefix, "advice%u_", i + 1);
        write_word(&lines, "kind", advice_kind_name(item->kind));
        write_number(&lines, "saved_ms", FIGURES_TIME, UNIT_MILLISECONDS,
                     advice_saved_milliseconds(item));
        write_number(&lines, "saved_bytes", FIGURES_TRAFFIC, UNIT_BYTES, advice_saved_bytes(item));
    }
}

static void write_sheets(FILE *stream, const Profile *profile) {
    for (uint32_t i = 0; i < profile_size(profile); i++) {
        const Sheet *sheet = profile_chosen_sheet(profile, i);
        if (!i) sheet_write_csv_names(stream, sheet);
        for (uint32_t row = 0; sheet && row < sheet->row_count; row++) {
            write_run(stream, profile, i);
            sheet_write_csv_row(stream, sheet, row);
        }
    }
}

void profile_write_csv(FILE *stream, const Profile *profile) {
    write_run_names(stream, profile);
    if (profile->options->profile.has_blame_kind) {
        write_sheets(stream, profile);
        return;
    }
    fputs(",figure,basis,unit,value\n", stream);
    for (uint32_t i = 0; i < profile_size(profile); i++) write_cell(stream, profile, i);
}
