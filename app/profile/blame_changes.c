/* Sets the blame of two frames side by side. */
#include <math.h>
#include <stdlib.h>

#include "app/profile/blame.h"
#include "base/table.h"

enum {
    NAME,
    MATERIAL,
    TIME,
    BYTES = TIME + 3,
    TRIANGLES = BYTES + 3,
    FRAGMENTS,
    OPERATIONS,
    COUNT
};

#define COLUMNS(heading) \
    { \
        {"name", heading, COLUMN_TEXT, UNIT_COUNT}, \
            {"material", "Material", COLUMN_TEXT, UNIT_COUNT}, \
            {"ms_before", "ms before", COLUMN_SUM, UNIT_MILLISECONDS}, \
            {"ms_after", "after", COLUMN_SUM, UNIT_MILLISECONDS}, \
            {"ms_change", "change", COLUMN_CHANGE, UNIT_MILLISECONDS}, \
            {"dram_bytes_before", "MiB before", COLUMN_SUM, UNIT_BYTES}, \
            {"dram_bytes_after", "after", COLUMN_SUM, UNIT_BYTES}, \
            {"dram_bytes_change", "change", COLUMN_CHANGE, UNIT_BYTES}, \
            {"triangles_in_change", NULL, COLUMN_CHANGE, UNIT_COUNT}, \
            {"fragments_shaded_change", NULL, COLUMN_CHANGE, UNIT_COUNT}, \
            {"operations_issued_change", NULL, COLUMN_CHANGE, UNIT_COUNT}, \
    }

static const SheetColumn columns[BLAME_KIND_COUNT][COUNT] = {
    COLUMNS("Pass"), COLUMNS("Draw"), COLUMNS("Material"), COLUMNS("Texture"), COLUMNS("Shader"),
};

static double number_in(const Sheet *sheet, const SheetCell *row, BlameColumn column) {
    return sheet->columns[column].kind && !isnan(row[column].number) ? row[column].number : 0;
}

/* `side` is 0 for the frame before, and 1 for the one after. */
static bool add_side(Sheet *changes, Table *rows, const Sheet *sheet, uint32_t side) {
    for (uint32_t i = 0; i < sheet->row_count; i++) {
        const SheetCell *from = sheet_row(sheet, i);
        const char *name = from[BLAME_NAME].text, *material = from[BLAME_MATERIAL].text;
        uint64_t *number =
            table_at(rows, table_key_of_text(name, material ? table_key_of_text(material, 0) : 0));
        if (!number || (!*number && !sheet_add_row(changes))) return false;
        SheetCell *row =
            sheet_row(changes, *number ? (uint32_t)*number - 1 : changes->row_count - 1);
        for (uint32_t k = TIME; !*number && k < COUNT; k++) row[k].number = 0;
        if (!*number) *number = changes->row_count;
        row[NAME].text = name;
        row[MATERIAL].text = material;
        row[TIME + side].number += number_in(sheet, from, BLAME_MILLISECONDS);
        row[BYTES + side].number += number_in(sheet, from, BLAME_BYTES);
        for (uint32_t k = 0; k < COUNT - TRIANGLES; k++)
            row[TRIANGLES + k].number +=
                (side ? 1 : -1) * number_in(sheet, from, BLAME_TRIANGLES + k);
    }
    return true;
}

bool blame_compare(Blame *changes, const Blame *before, const Blame *after, tw_error *error) {
    static const uint32_t keys[] = {TIME + 2, BYTES + 2};
    bool done = true;
    for (BlameKind kind = 0; done && kind < BLAME_KIND_COUNT; kind++) {
        const Sheet *first = &before->sheets[kind];
        Sheet *sheet = &changes->sheets[kind];
        *sheet = (Sheet){first->name, first->title, columns[kind], .column_count = COUNT};
        Table rows = {0};
        done = add_side(sheet, &rows, first, 0) && add_side(sheet, &rows, &after->sheets[kind], 1);
        free(rows.entries);
        for (uint32_t i = 0; i < sheet->row_count; i++) {
            SheetCell *row = sheet_row(sheet, i);
            for (uint32_t k = TIME; k <= BYTES; k += BYTES - TIME)
                row[k + 2].number = row[k + 1].number - row[k].number;
        }
        sheet_rank(sheet, keys, 2);
    }
    return done || TW_OUT_OF_MEMORY(error);
}
