/* The card that lists the mouse and the keys. */
#include "viewer/actions.h"
#include "viewer/keys.h"
#include "viewer/screen.h"

enum { HELP_WIDTH = 660, HELP_LINE = 20 };

static const char *const gestures[][2] = {
    {"Drag", "Orbit, pan or look, by the tool"},
    {"Middle drag", "Pan; so does Shift and drag"},
    {"Right drag", "Look around"},
    {"Wheel", "Zoom toward the pointer, or fly"},
    {"Double-click", "Orbit around that point"},
    {"Hover", "A tile's numbers, over a map"},
    {"Click", "Pin a tile and a pixel"},
    {"1 2, 3 4", "Front, back; right, left"},
    {"7 8, 9", "Top, bottom; fit"},
    {"5", "Orthographic or perspective"},
    {"Ctrl O", "Open a file; or drop one here"},
    {"Escape", "Close, cancel a load, or unpin"},
    {"Ctrl Q", "Quit"},
};

static void draw_entry(Ui *ui, float key_width, const char *key, const char *meaning) {
    Rect row = ui_row(ui, HELP_LINE);
    ui_text(ui, cut_left(&row, ui_pixels(ui, key_width)),
            ui_style(ui, UI_TEXT, COLOR_ACCENT, TEXT_LEFT), key);
    ui_text(ui, row, ui_style(ui, UI_TEXT, COLOR_TEXT, TEXT_LEFT), meaning);
}

/* A label lasts only until the next is asked for. */
static void draw_flight_keys(Ui *ui, const SDL_Scancode *places, size_t count,
                             const char *meaning) {
    UiName labels = {0};
    for (size_t i = 0; i < count; i++)
        labels = ui_name("%s%s ", labels.text, keys_label_at(places[i]));
    draw_entry(ui, 96, labels.text, meaning);
}

void help_draw(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    const Rect all = bitmap_rect(&ui->canvas);
    const int32_t pad = ui_pixels(ui, 24);
    const Rect card = ui_dialog(ui, ui_pixels(ui, HELP_WIDTH),
                                ui_pixels(ui, 58) + ACTION_COUNT * ui_pixels(ui, HELP_LINE));
    Rect columns = {card.x + pad, card.y + ui_pixels(ui, 4), card.width - 2 * pad, 0};
    ui->column = cut_left(&columns, columns.width * 53 / 100);
    ui_heading(ui, "Moving and pointing");
    for (size_t i = 0; i < sizeof gestures / sizeof *gestures; i++) {
        draw_entry(ui, 96, gestures[i][0], gestures[i][1]);
    }
    static const SDL_Scancode flight[] = {SDL_SCANCODE_W, SDL_SCANCODE_A, SDL_SCANCODE_S,
                                          SDL_SCANCODE_D, SDL_SCANCODE_Q, SDL_SCANCODE_E};
    draw_flight_keys(ui, flight, 4, "Fly; Shift is faster");
    draw_flight_keys(ui, flight + 4, 2, "Sink and rise");
    cut_left(&columns, pad);
    ui->column = columns;
    ui_heading(ui, "Keys");
    for (int i = 0; i < ACTION_COUNT; i++) {
        draw_entry(ui, 64, keys_label(actions[i].key), actions[i].help);
    }
    if (ui_touch(ui, "help card", all, NULL).clicked) viewer->help_shown = false;
}
