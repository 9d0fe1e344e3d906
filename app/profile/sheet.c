#include "app/profile/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/report/page.h"
#include "app/report/text.h"
#include "base/array.h"

enum { MOST_COLUMNS = 48, WIDEST_TEXT = 64, WIDEST_LATER_TEXT = 40 };

SheetCell *sheet_add_row(Sheet *sheet) {
    if (!array_make_room(&sheet->cells, sheet->row_count, sheet->column_count * sizeof(SheetCell)))
        return NULL;
    SheetCell *row = sheet_row(sheet, sheet->row_count++);
    for (uint32_t i = 0; i < sheet->column_count; i++)
        row[i] = sheet->columns[i].kind ? (SheetCell){.number = NAN} : (SheetCell){0};
    return row;
}

typedef struct Ranking {
    const Sheet *sheet;
    const uint32_t *columns;
    uint32_t count;
} Ranking;

static int compare_cells(const SheetColumn *column, SheetCell a, SheetCell b) {
    if (column->kind) return (a.number > b.number) - (a.number < b.number);
    return strverscmp(a.text ? a.text : "", b.text ? b.text : "");
}

static int compare_rows(const void *a, const void *b, void *user) {
    const Ranking *ranking = user;
    const SheetCell *first = a, *second = b;
    for (const uint32_t *key = ranking->columns; key < ranking->columns + ranking->count; key++) {
        const double one = fmax(fabs(first[*key].number), 0),
                     other = fmax(fabs(second[*key].number), 0);
        if (one != other) return one > other ? -1 : 1;
    }
    int order = 0;
    for (uint32_t i = 0; !order && i < ranking->sheet->column_count; i++)
        order = compare_cells(&ranking->sheet->columns[i], first[i], second[i]);
    return order;
}

void sheet_rank(Sheet *sheet, const uint32_t *columns, uint32_t count) {
    if (sheet->row_count)
        qsort_r(sheet->cells, sheet->row_count, sheet->column_count * sizeof(SheetCell),
                compare_rows, &(Ranking){sheet, columns, count});
}

double sheet_sum(const Sheet *sheet, uint32_t column, uint32_t first) {
    double sum = 0;
    for (uint32_t row = first; row < sheet->row_count; row++) {
        const double number = sheet_row(sheet, row)[column].number;
        sum += isnan(number) ? 0 : number;
    }
    return sum;
}

Numeral sheet_format(const SheetColumn *column, double number) {
    if (isnan(number)) return (Numeral){""};
    const Numeral plain = figure_format(&(Figure){.unit = column->unit, .value = fabs(number)});
    const bool is_zero = !strpbrk(plain.text, "123456789");
    Numeral made;
    snprintf(made.text, sizeof made.text, "%s%.40s",
             is_zero                         ? ""
             : number < 0                    ? "-"
             : column->kind == COLUMN_CHANGE ? "+"
                                             : "",
             plain.text);
    return made;
}

/* What people see of a sheet: a line of headings, some of its rows, and lines of sums. */
typedef struct View {
    const Sheet *sheet;
    uint32_t rows, lines;
    uint32_t columns[MOST_COLUMNS], column_count;
} View;

static bool has_entries(const Sheet *sheet, uint32_t column) {
    for (uint32_t row = 0; row < sheet->row_count; row++) {
        const SheetCell cell = sheet_row(sheet, row)[column];
        if (sheet->columns[column].kind ? !isnan(cell.number) : cell.text != NULL) return true;
    }
    return false;
}

static View view_of(const Sheet *sheet, uint32_t most_rows) {
    /* A line for the rest would take as much room as a single row does. */
    const bool is_cut = sheet->row_count && sheet->row_count - 1 > most_rows;
    View view = {sheet, .rows = is_cut ? most_rows : sheet->row_count};
    bool has_sums = false;
    for (uint32_t i = 0; i < sheet->column_count && view.column_count < MOST_COLUMNS; i++) {
        if (!sheet->columns[i].heading || !has_entries(sheet, i)) continue;
        view.columns[view.column_count++] = i;
        has_sums |= sheet->columns[i].kind == COLUMN_SUM || sheet->columns[i].kind == COLUMN_CHANGE;
    }
    view.lines = 1 + view.rows + is_cut + (has_sums && sheet->row_count > 1);
    return view;
}

static const char *text_at(const View *view, uint32_t line, uint32_t place, Numeral *room) {
    const Sheet *sheet = view->sheet;
    const uint32_t index = view->columns[place];
    const SheetColumn *column = &sheet->columns[index];
    *room = (Numeral){""};
    if (!line) return column->heading;
    if (line <= view->rows) {
        const SheetCell cell = sheet_row(sheet, line - 1)[index];
        if (!column->kind) return cell.text ? cell.text : "";
        *room = sheet_format(column, cell.number);
        return room->text;
    }
    const uint32_t first = line == view->rows + 1 && view->rows < sheet->row_count ? view->rows : 0;
    if (column->kind == COLUMN_SUM || column->kind == COLUMN_CHANGE)
        *room = sheet_format(column, sheet_sum(sheet, index, first));
    if (!place && first)
        snprintf(room->text, sizeof room->text, "%.20s more",
                 numeral_whole(sheet->row_count - first).text);
    return !place && !first ? "Total" : room->text;
}

/* Writes text that has at most `width` letters. A longer one keeps its two ends. */
static void write_within(FILE *stream, const char *text, int width) {
    const int letters = text_letters(text);
    if (letters <= width) {
        text_write(stream, TEXT_PLAIN, text);
        return;
    }
    char start[4 * WIDEST_TEXT];
    snprintf(start, sizeof start, "%.*s", (int)(text_after(text, width / 2) - text), text);
    text_write(stream, TEXT_PLAIN, start);
    fputs("...", stream);
    text_write(stream, TEXT_PLAIN, text_after(text, letters - (width - width / 2 - 3)));
}

void sheet_write_text(FILE *stream, const Sheet *sheet, uint32_t most_rows) {
    const View view = view_of(sheet, most_rows);
    int widths[MOST_COLUMNS] = {0};
    Numeral room;
    for (uint32_t line = 0; line < view.lines; line++) {
        for (uint32_t i = 0; i < view.column_count; i++) {
            const int letters = text_letters(text_at(&view, line, i, &room));
            const int most = i ? WIDEST_LATER_TEXT : WIDEST_TEXT;
            if (letters > widths[i]) widths[i] = letters < most ? letters : most;
        }
    }
    for (uint32_t line = 0; view.column_count && line < view.lines; line++) {
        int waiting = 0; /* the spaces that come only if something follows them */
        for (uint32_t i = 0; i < view.column_count; i++) {
            const char *text = text_at(&view, line, i, &room);
            const int spare = text_letters(text) < widths[i] ? widths[i] - text_letters(text) : 0;
            const bool is_number = sheet->columns[view.columns[i]].kind;
            waiting += 2 + (is_number ? spare : 0);
            if (*text) fprintf(stream, "%*s", waiting, "");
            write_within(stream, text, widths[i]);
            waiting = (*text ? 0 : waiting) + (is_number ? 0 : spare);
        }
        fputc('\n', stream);
    }
}

void sheet_write_markup(FILE *page, const Sheet *sheet, uint32_t most_rows) {
    static const char *const tags[2][2] = {{"th", "th class=number"}, {"td", "td class=number"}};
    const View view = view_of(sheet, most_rows);
    fputs("<div class=sheet><table>\n", page);
    for (uint32_t line = 0; line < view.lines; line++) {
        fputs(line > view.rows ? "<tr class=sum>" : "<tr>", page);
        for (uint32_t i = 0; i < view.column_count; i++) {
            const SheetColumn *column = &sheet->columns[view.columns[i]];
            Numeral room;
            const char *text = text_at(&view, line, i, &room);
            char tag[64];
            snprintf(tag, sizeof tag, "%s", tags[line > 0][column->kind != COLUMN_TEXT]);
            if (column->unit == UNIT_PERCENT && line && line <= view.rows && *text)
                snprintf(tag, sizeof tag, "td class=\"number share\" style=\"--share:%.0f%%\"",
                         sheet_row(sheet, line - 1)[view.columns[i]].number);
            page_element(page, tag, "%s", text);
        }
    }
    fputs("</table></div>\n", page);
}

json_t *sheet_json(const Sheet *sheet) {
    json_t *rows = json_array();
    for (uint32_t row = 0; row < sheet->row_count; row++) {
        json_t *object = json_object();
        for (uint32_t i = 0; i < sheet->column_count; i++) {
            const SheetColumn *column = &sheet->columns[i];
            const SheetCell cell = sheet_row(sheet, row)[i];
            if (column->name)
                object = json_put(object, column->name,
                                  column->kind ? json_figure(cell.number) : json_text(cell.text));
        }
        rows = json_push(rows, object);
    }
    return rows;
}

void sheet_write_csv_cell(FILE *stream, const SheetColumn *column, SheetCell cell) {
    const bool whole = column->unit == UNIT_COUNT || column->unit == UNIT_BYTES;
    if (!column->kind && cell.text) text_write(stream, TEXT_CSV, cell.text);
    if (column->kind && isfinite(cell.number))
        fprintf(stream, whole ? "%.0f" : "%.6g", cell.number);
}

void sheet_write_csv_names(FILE *stream, const Sheet *sheet) {
    for (uint32_t i = 0; i < sheet->column_count; i++) {
        if (sheet->columns[i].name) fprintf(stream, ",%s", sheet->columns[i].name);
    }
    fputc('\n', stream);
}

void sheet_write_csv_row(FILE *stream, const Sheet *sheet, uint32_t row) {
    for (uint32_t i = 0; i < sheet->column_count; i++) {
        if (!sheet->columns[i].name) continue;
        fputc(',', stream);
        sheet_write_csv_cell(stream, &sheet->columns[i], sheet_row(sheet, row)[i]);
    }
    fputc('\n', stream);
}
