/* The pages without a scene: a table with its charts, drawings, listings and commands. */
#include <math.h>
#include <string.h>

#include "viewer/lesson/tour.h"

enum { HEADING_LINES = 3, LEAST_TEXT = 8 };

static int32_t widest_label(Ui *ui, const Step *step, TextStyle style) {
    int32_t width = 0;
    for (uint32_t row = 0; row < step->row_count; row++)
        width = SDL_max(width, text_width(ui->theme.fonts, style, step->rows[row]->label));
    return width + (int32_t)style.size;
}

static int32_t widest_word(Ui *ui, TextStyle style, const char *text) {
    int32_t width = 0;
    for (size_t length; *text; text += length + strspn(text + length, " ")) {
        length = strcspn(text, " ");
        const UiName word = ui_name("%.*s", (int)length, text);
        width = SDL_max(width, text_width(ui->theme.fonts, style, word.text));
    }
    return width;
}

/* Its heading gets a line for each third of its text. */
static int32_t column_need(Ui *ui, const Step *step, const Column *column, TextStyle style) {
    int32_t width = text_width(ui->theme.fonts, style, column->heading) / HEADING_LINES;
    width = SDL_max(width, widest_word(ui, style, column->heading));
    if (column->modeled) width = SDL_max(width, widest_word(ui, style, "modeled"));
    for (uint32_t row = 0; row < step->row_count; row++)
        width = SDL_max(width, text_width(ui->theme.fonts, style, column->cells[row].text));
    return width + (int32_t)(style.size * 1.5F);
}

static int32_t table_need(Ui *ui, const Step *step, TextStyle style) {
    int32_t width = widest_label(ui, step, style);
    for (uint32_t i = 0; i < step->column_count; i++)
        width += column_need(ui, step, &step->columns[i], style);
    return width;
}

static void draw_heading(Ui *ui, Rect box, TextStyle style, const Column *column) {
    style = (TextStyle){roundf(style.size * 0.85F), COLOR_ACCENT, FONT_REGULAR, TEXT_RIGHT};
    const Rect basis = cut_bottom(&box, (int32_t)(style.size * 1.7F));
    if (column->modeled) ui_text(ui, basis, style, "modeled");
    style.color = COLOR_MUTED;
    cut_left(&box, (int32_t)style.size);
    box.y += box.height - text_wrap(NULL, ui->theme.fonts, box, style, column->heading);
    text_wrap(&ui->target, ui->theme.fonts, box, style, column->heading);
}

static void draw_table(Ui *ui, const Step *step, TextStyle style) {
    const int32_t height = (int32_t)(style.size * 1.9F);
    const int32_t spare = SDL_max(ui->column.width - table_need(ui, step, style), 0);
    Rect headings = cut_top(&ui->column, (int32_t)(style.size * (1.2F * HEADING_LINES + 1.6F)));
    Rect body = cut_top(&ui->column, height * (int32_t)step->row_count);
    Rect cells = cut_left(&body, widest_label(ui, step, style));
    for (uint32_t row = 0; row < step->row_count; row++) {
        draw_rect(&ui->target, (Rect){cells.x, cells.y, headings.width, 1}, COLOR_BORDER);
        ui_text(ui, cut_top(&cells, height), style, step->rows[row]->label);
    }
    cut_left(&headings, cells.width);
    for (const Column *c = step->columns; c < step->columns + step->column_count; c++) {
        const int32_t width = column_need(ui, step, c, style) + spare / (int32_t)step->column_count;
        draw_heading(ui, cut_left(&headings, width), style, c);
        cells = cut_left(&body, width);
        for (uint32_t row = 0; row < step->row_count; row++) {
            ui_text(ui, cut_top(&cells, height),
                    (TextStyle){style.size, style.color, .align = TEXT_RIGHT}, c->cells[row].text);
        }
    }
}

static double bar_length(const Column *column, uint32_t row) {
    const double value = column->cells[row].value;
    return isfinite(value) && value > 0 ? value : 0;
}

static void draw_key(Ui *ui, Rect line, TextStyle style, const StepChart *chart) {
    const int32_t em = (int32_t)style.size;
    style.face = FONT_BOLD;
    cut_left(&line, ui_text(ui, line, style, chart->title) + em);
    style = (TextStyle){style.size, .color = COLOR_MUTED};
    for (uint32_t i = 0; chart->column_count > 1 && i < chart->column_count; i++) {
        draw_rounded(&ui->target, rect_centered(cut_left(&line, 3 * em / 2), em, em), 3,
                     category_color(i + 1));
        cut_left(&line, ui_text(ui, line, style, chart->columns[i]->heading) + em);
    }
}

static void draw_chart(Ui *ui, const Step *step, const StepChart *chart, TextStyle style) {
    const int32_t height = (int32_t)(style.size * 1.7F), labels = widest_label(ui, step, style);
    double longest = 0;
    for (uint32_t row = 0; row < step->row_count; row++) {
        double sum = 0;
        for (uint32_t i = 0; i < chart->column_count; i++)
            sum += bar_length(chart->columns[i], row);
        longest = fmax(longest, sum);
    }
    cut_top(&ui->column, height);
    draw_key(ui, cut_top(&ui->column, height * 3 / 2), style, chart);
    for (uint32_t row = 0; row < step->row_count; row++) {
        Rect line = cut_top(&ui->column, height);
        ui_text(ui, cut_left(&line, labels), style, step->rows[row]->label);
        line = rect_centered(line, line.width, height * 2 / 3);
        const double room = line.width;
        for (uint32_t i = 0; longest > 0 && i < chart->column_count; i++) {
            const double share = bar_length(chart->columns[i], row) / longest;
            draw_rect(&ui->target, cut_left(&line, (int32_t)(share * room)), category_color(i + 1));
        }
    }
}

static void draw_figures(Ui *ui, const Step *step, float size) {
    TextStyle style = {size, .color = COLOR_TEXT};
    while (style.size > LEAST_TEXT && table_need(ui, step, style) > ui->column.width) style.size--;
    draw_table(ui, step, style);
    style.size = roundf(style.size * 0.85F);
    const Rect below = ui->column;
    const int32_t gap = (int32_t)(2 * size), count = (int32_t)step->chart_count;
    for (int32_t i = 0; i < count; i++) {
        const int32_t stride = (below.width + gap) / count;
        ui->column = (Rect){below.x + i * stride, below.y, stride - gap, 0};
        draw_chart(ui, step, &step->charts[i], style);
    }
}

static void draw_fitted(Ui *ui, const Bitmap *drawing) {
    if (!drawing->pixels) return;
    const int32_t width = SDL_min(ui->column.width, drawing->width);
    const Rect row = cut_top(&ui->column, drawing->height * width / drawing->width);
    draw_bitmap(&ui->target, rect_centered(row, width, row.height), drawing);
}

static void write_command(Ui *ui, float size, const char *command) {
    const TextStyle style = {roundf(size * 0.85F), COLOR_ACCENT, .face = FONT_MONO};
    const Rect box = {ui->column.x, ui->column.y, ui->column.width, INT16_MAX};
    cut_top(&ui->column, text_wrap(&ui->target, ui->theme.fonts, box, style, command));
    cut_top(&ui->column, (int32_t)size);
}

/* Commands are wrapped and set apart. A listing keeps its indents, in letters small enough to fit.
 */
static void write_lines(Ui *ui, float size, const char *text, bool are_commands) {
    enum { LISTING_EMS = 62 };
    const TextStyle style = {fminf(size, roundf((float)ui->column.width / LISTING_EMS)), COLOR_TEXT,
                             .face = FONT_MONO};
    while (*text) {
        const size_t length = strcspn(text, "\n");
        char line[1024];
        snprintf(line, sizeof line, "%.*s", (int)length, text);
        if (are_commands) {
            write_command(ui, size, line);
        } else {
            ui_text(ui, cut_top(&ui->column, (int32_t)(style.size * 1.5F)), style, line);
        }
        text += length + (text[length] != 0);
    }
}

static void write_ending(Ui *ui, const Lesson *lesson, float size) {
    const TextStyle heading = {roundf(size * 1.3F), COLOR_TEXT, .face = FONT_BOLD};
    tour_write(ui, heading, "Repeat it");
    write_command(ui, size, lesson->command);
    if (lesson->try_count) tour_write(ui, heading, "Try");
    for (const Try *try = lesson->tries; try < lesson->tries + lesson->try_count; try++) {
        tour_write(ui, (TextStyle){size, .color = COLOR_TEXT}, try->text);
        write_command(ui, size, try->command);
    }
}

void board_draw(Viewer *viewer, Rect area) {
    Ui *ui = &viewer->ui;
    Tour *tour = viewer->tour;
    const Slide *slide = tour_slide(tour);
    const float size = tour_text_size(viewer);
    draw_rect(&ui->target, area, COLOR_BACKDROP);
    ui_scroll_begin(ui, &tour->board_scroll, area);
    if (slide->kind == SLIDE_TIMELINE || slide->kind == SLIDE_ILLUSTRATION)
        draw_fitted(ui, &tour->drawing);
    cut_left(&ui->column, (int32_t)size);
    cut_right(&ui->column, (int32_t)size);
    if (slide->kind == SLIDE_TABLE) draw_figures(ui, slide->step, roundf(size * 1.15F));
    if (slide->kind == SLIDE_LISTING) write_lines(ui, size, slide->paragraph->listing, false);
    if (slide->kind == SLIDE_QUESTION) write_lines(ui, size, slide->step->commands, true);
    if (slide->kind == SLIDE_ENDING) write_ending(ui, tour->lesson, size);
    ui_scroll_end(ui, &tour->board_scroll);
}
