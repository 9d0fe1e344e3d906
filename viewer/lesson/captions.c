/* The column of text, its page buttons, and the caption over the picture. */
#include <math.h>
#include <string.h>

#include "viewer/lesson/tour.h"
#include "viewer/screen.h"

enum { LEAST_COLUMN = 260, EMS_ACROSS = 24, CAPTION_LINES = 2, UPRIGHT_TEXT = 14 };

static const float column_share = 0.3F, leading = 1.45F;

static int32_t column_width(const Viewer *viewer) {
    const int32_t share = (int32_t)((float)viewer->window.canvas.width * column_share);
    return SDL_max(share, ui_pixels(&viewer->ui, LEAST_COLUMN));
}

float tour_text_size(const Viewer *viewer) {
    if (screen_is_upright(viewer)) return roundf(UPRIGHT_TEXT * viewer->ui.theme.scale);
    return roundf(
        fmaxf((float)column_width(viewer) / EMS_ACROSS, UI_SMALL_TEXT * viewer->ui.theme.scale));
}

static int32_t caption_height(const Viewer *viewer) {
    return (int32_t)(tour_text_size(viewer) * leading * CAPTION_LINES) +
           ui_pixels(&viewer->ui, UI_GAP);
}

/* Above an open panel there is room for the page buttons alone. */
static Rect cut_column(const Viewer *viewer, Rect *area) {
    if (!screen_is_upright(viewer)) return cut_left(area, column_width(viewer));
    const bool has_room = viewer->panel_hidden || tour_shows_board(viewer->tour);
    return cut_top(area, has_room ? area->height * 9 / 20 : caption_height(viewer));
}

void tour_cut_room(const Viewer *viewer, Rect *area) {
    cut_column(viewer, area);
    cut_top(area, caption_height(viewer));
}

/* Draws a word that may change style on the way, or with no target only measures it. `*mark` is the
   brace or backquote in force. */
static int32_t write_word(Ui *ui, const Bitmap *target, Rect box, TextStyle style, const char *word,
                          const char *end, char *mark) {
    int32_t width = 0;
    while (word < end) {
        if (strchr("{}`", *word)) {
            *mark = (char)(*mark ? 0 : *word);
            word++;
            continue;
        }
        const char *stop = SDL_min(word + strcspn(word, "{}`"), end);
        char piece[256];
        snprintf(piece, sizeof piece, "%.*s", (int)(stop - word), word);
        TextStyle marked = style;
        if (*mark == '{') marked.color = COLOR_ACCENT;
        if (*mark == '`') marked = (TextStyle){style.size * 0.9F, style.color, .face = FONT_MONO};
        const Rect rest = {box.x + width, box.y, box.width - width, box.height};
        if (target) text_draw(target, ui->theme.fonts, rest, marked, piece);
        width += text_width(ui->theme.fonts, marked, piece);
        word = stop;
    }
    return width;
}

/* A number stays with its unit. */
static const char *end_of_word(const char *text) {
    for (bool in_number = false; *text && (in_number || *text != ' '); text++) {
        if (*text == '{' || *text == '}') in_number = *text == '{';
    }
    return text;
}

void tour_write(Ui *ui, TextStyle style, const char *marked) {
    const int32_t height = (int32_t)(style.size * leading), space = (int32_t)(style.size * 0.33F);
    Rect line = cut_top(&ui->column, height);
    char mark = 0;
    for (const char *word = marked; *word; word += strspn(word, " ")) {
        const char *end = end_of_word(word);
        char trial = mark;
        if (write_word(ui, NULL, line, style, word, end, &trial) >= line.width &&
            line.x > ui->column.x) {
            line = cut_top(&ui->column, height);
        }
        cut_left(&line, write_word(ui, &ui->target, line, style, word, end, &mark) + space);
        word = end;
    }
    cut_top(&ui->column, height / 2);
}

static void write_paragraph(Ui *ui, float size, const Paragraph *paragraph) {
    const Rect column = ui->column;
    TextStyle style = {size, .color = paragraph->holds ? COLOR_TEXT : COLOR_TROUBLE};
    const Rect line = {column.x, column.y, column.width, (int32_t)(size * leading)};
    if (paragraph->kind == PARAGRAPH_ITEM) ui_text(ui, line, style, "\xE2\x80\xA2");
    if (paragraph->kind != PARAGRAPH_TEXT) cut_left(&ui->column, (int32_t)size);
    if (paragraph->kind == PARAGRAPH_TERM) {
        style.size = roundf(size * 0.9F);
        ui_text(ui, cut_top(&ui->column, line.height),
                (TextStyle){style.size, COLOR_TEXT, .face = FONT_BOLD}, paragraph->name);
    }
    tour_write(ui, style, paragraph->marked);
    ui->column.x = column.x;
    ui->column.width = column.width;
}

static void write_text(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    const Lesson *lesson = viewer->tour->lesson;
    const Slide *slide = tour_slide(viewer->tour);
    const Step *step = slide->step;
    const float size = tour_text_size(viewer);
    const TextStyle heading = {roundf(size * 1.3F), COLOR_TEXT, .face = FONT_BOLD};
    if (step && step->kind == STEP_EXERCISE)
        tour_write(ui, (TextStyle){size, .color = COLOR_MUTED},
                   slide->ends_step ? "Exercise, with its answer" : "Exercise");
    tour_write(ui, heading, step ? step->title : lesson->title);
    if (!step)
        tour_write(ui, (TextStyle){roundf(size * 1.15F), .color = COLOR_TEXT}, lesson->question);
    if (!viewer->tour->current) {
        tour_write(ui, (TextStyle){roundf(size * 0.85F), .color = COLOR_MUTED},
                   "Page Down and Page Up turn the pages, as do the mouse's side buttons. Drag a "
                   "scene to move the camera, and press H for the other keys.");
    }
    for (uint32_t i = 0; step && i < step->paragraph_count; i++) {
        const Paragraph *paragraph = &step->paragraphs[i];
        if (paragraph->kind < PARAGRAPH_DIAGRAM &&
            (slide->ends_step || !paragraph->follows_figures))
            write_paragraph(ui, size, paragraph);
    }
}

/* Returns by how many pages the user wants to move. */
static int draw_buttons(Viewer *viewer, Rect area) {
    Ui *ui = &viewer->ui;
    const Tour *tour = viewer->tour;
    const int32_t button = ui_pixels(ui, 44);
    Rect row =
        rect_centered(area, area.width - 2 * ui_pixels(ui, UI_MARGIN), ui_pixels(ui, UI_ROW));
    const bool next = ui_icon_button(ui, cut_right(&row, button), ICON_FORWARD, "Next page",
                                     "Next page (Page Down)");
    ui_text(ui, cut_right(&row, ui_pixels(ui, 60)), ui_style(ui, UI_TEXT, COLOR_TEXT, TEXT_CENTER),
            ui_name("%u / %u", tour->current + 1, tour->count).text);
    const bool previous = ui_icon_button(ui, cut_right(&row, button), ICON_BACK, "Previous page",
                                         "Previous page (Page Up)");
    cut_right(&row, ui_pixels(ui, UI_GAP));
    ui_text(ui, row, ui_style(ui, UI_TEXT, COLOR_MUTED, TEXT_LEFT), tour->lesson->title);
    return next - previous;
}

/* NULL if it has none. */
static const char *caption_of(const Slide *slide) {
    if (slide->kind == SLIDE_QUESTION && !slide->ends_step)
        return "Work it out before you turn the page.";
    return slide->paragraph ? slide->paragraph->plain
           : slide->picture ? slide->picture->label
                            : NULL;
}

static void draw_caption(Viewer *viewer, Rect area) {
    Ui *ui = &viewer->ui;
    const char *caption = caption_of(tour_slide(viewer->tour));
    draw_rect(&ui->target, area, COLOR_BACKDROP);
    if (!caption) return;
    const TextStyle style = {tour_text_size(viewer), .color = COLOR_TEXT};
    Rect box = rect_centered(area, area.width - 2 * ui_pixels(ui, UI_MARGIN), area.height);
    const int32_t height = text_wrap(NULL, ui->theme.fonts, box, style, caption);
    box.y += (area.height - height) / 2;
    text_wrap(&ui->target, ui->theme.fonts, box, style, caption);
}

void tour_draw(Viewer *viewer, Rect area) {
    Ui *ui = &viewer->ui;
    Tour *tour = viewer->tour;
    Rect column = cut_column(viewer, &area);
    draw_rect(&ui->target, column, COLOR_PANEL);
    draw_rect(&ui->target, cut_right(&column, ui_pixels(ui, 1)), COLOR_BORDER);
    const int turn = draw_buttons(viewer, cut_top(&column, caption_height(viewer)));
    ui_scroll_begin(ui, &tour->text_scroll, column);
    write_text(viewer);
    ui_scroll_end(ui, &tour->text_scroll);
    draw_caption(viewer, cut_top(&area, caption_height(viewer)));
    if (tour_shows_board(tour)) board_draw(viewer, area);
    if (turn) tour_show(viewer, tour->current + (uint32_t)turn);
}
