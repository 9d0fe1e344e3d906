/* A table of names and figures, which every format of a report can show. */
#ifndef APP_PROFILE_SHEET_H
#define APP_PROFILE_SHEET_H

#include "app/profile/frame_figures.h"
#include "app/report/json.h"
#include "base/pool.h"

typedef enum ColumnKind {
    COLUMN_TEXT,
    COLUMN_SUM,    /* a number that adds up over the rows */
    COLUMN_CHANGE, /* likewise, and people see its sign */
    COLUMN_NUMBER,
} ColumnKind;

typedef struct SheetColumn {
    const char *name;    /* in JSON and CSV; NULL shows it only to people */
    const char *heading; /* for people; NULL leaves it to JSON and CSV */
    ColumnKind kind;
    FigureUnit unit;
} SheetColumn;

/* An empty one has NULL text, or a number that is not one. */
typedef union SheetCell {
    const char *text;
    double number;
} SheetCell;

/* Free `cells`. The texts belong to whoever made it. */
typedef struct Sheet {
    const char *name, *title; /* for programs and for people, such as "draws" and "Draws" */
    const SheetColumn *columns;
    uint32_t column_count, row_count;
    SheetCell *cells; /* row by row */
} Sheet;

static inline SheetCell *sheet_row(const Sheet *sheet, uint32_t row) {
    return sheet->cells + (size_t)row * sheet->column_count;
}

/* Appends a row of empty cells. NULL when memory runs out. */
SheetCell *sheet_add_row(Sheet *sheet);

/* Puts the rows in falling order of one column's magnitude, then of the next one's, and so on. Rows
   that are equal in all of them go by their names. */
void sheet_rank(Sheet *sheet, const uint32_t *columns, uint32_t count);

/* Of the rows from `first` on. */
double sheet_sum(const Sheet *sheet, uint32_t column, uint32_t first);

/* A number as people are shown it. */
Numeral sheet_format(const SheetColumn *column, double number);

/* People get at most `most_rows`, then one for the sum of the rest, and the total. They are not
   shown a column that is empty in every row. */
void sheet_write_text(FILE *stream, const Sheet *sheet, uint32_t most_rows);
void sheet_write_markup(FILE *page, const Sheet *sheet, uint32_t most_rows);

/* An array with an object for each row. */
json_t *sheet_json(const Sheet *sheet);

/* One field, and the fields of a whole line, each of which has a comma before it. */
void sheet_write_csv_cell(FILE *stream, const SheetColumn *column, SheetCell cell);
void sheet_write_csv_names(FILE *stream, const Sheet *sheet);
void sheet_write_csv_row(FILE *stream, const Sheet *sheet, uint32_t row);

#endif
