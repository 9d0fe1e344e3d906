/* A small immediate-mode interface. A pass draws every control and answers the pointer in one go;
   all that lasts from pass to pass is here. A control is known by its name. */
#ifndef VIEWER_UI_UI_H
#define VIEWER_UI_UI_H

#include "app/inspect/theme.h"

#define COLOR_CONTROL rgba_hex(0x242935, 255)
#define COLOR_HOVER rgba_hex(0x303746, 255)
#define COLOR_CHOSEN rgba_hex(0x414A5E, 255)
#define COLOR_FAINT rgba_hex(0x626B7D, 255)
#define COLOR_TROUBLE rgba_hex(0xFF7A70, 255)

/* At a scale of 1. */
enum { UI_TEXT = 13, UI_SMALL_TEXT = 12, UI_MARGIN = 16, UI_GAP = 8, UI_ROW = 30, UI_LINE = 22 };
enum { UI_WHEEL_STEP = 2 * UI_ROW }; /* what a notch of the wheel scrolls */
enum { UI_CONTROL = 26, UI_RADIUS = 5 };

enum { UI_MAX_CONTROLS = 256, UI_MAX_CHOICES = 32 };

typedef struct UiName {
    char text[64];
} UiName;

/* In the canvas's pixels. A pass sees at most one press or release. */
typedef struct Pointer {
    int32_t x, y;
    int32_t moved_x, moved_y; /* since the last pass */
    double wheel;
    uint8_t button; /* SDL's number of the one that is down, or was just released */
    bool inside, pressed, released;
    bool doubled; /* the last press was the second of a double-click */
} Pointer;

typedef struct Touch {
    bool hovered, held, clicked;
} Touch;

typedef struct UiControl {
    UiName name;
    Rect rect; /* the part that shows, on the canvas */
} UiControl;

/* Its owner describes the rows that show, anew in every pass, so it can have any number. */
typedef struct UiMenu {
    UiName owner; /* empty while it is closed */
    Rect anchor;
    UiName words[UI_MAX_CHOICES];
    const char *helps[UI_MAX_CHOICES];
    uint32_t first, shown; /* the rows in `words` */
    uint32_t count, current;
    double scrolled; /* `first`, with what a fine wheel has added */
    bool picked;     /* `current` waits for the owner's next pass */
} UiMenu;

/* A number that is being typed. */
typedef struct UiEntry {
    UiName owner;
    char text[16];
    bool finished;
} UiEntry;

typedef struct UiScroll {
    int32_t offset, length;
} UiScroll;

typedef struct Ui {
    Theme theme;
    Pointer pointer;
    double now;     /* milliseconds */
    double wake_at; /* when the next pass is due with no input, or 0 */
    bool blocked;   /* something lies over the controls that are being drawn */

    Bitmap canvas;
    Bitmap target; /* the canvas or a scrolling part of it; rectangles are relative to this */
    Rect area;     /* where the target lies on the canvas */
    Rect column;   /* rows are taken from its top */

    UiName hovered, held, tip_owner;
    double tip_since;
    char tip[256];
    Rect tip_anchor;
    UiMenu menu;
    UiEntry entry;
    UiControl controls[UI_MAX_CONTROLS]; /* of the last pass */
    uint32_t control_count;
} Ui;

static inline int32_t ui_pixels(const Ui *ui, float length) {
    return theme_pixels(&ui->theme, length);
}

static inline TextStyle ui_style(const Ui *ui, float size, Rgba color, TextAlign align) {
    TextStyle style = theme_text(&ui->theme, size, FONT_REGULAR, color);
    style.align = align;
    return style;
}

static inline int32_t ui_text(Ui *ui, Rect box, TextStyle style, const char *text) {
    return text_draw(&ui->target, ui->theme.fonts, box, style, text);
}

/* These cut a piece off a rectangle and return it. */
Rect cut_left(Rect *rect, int32_t width);
Rect cut_right(Rect *rect, int32_t width);
Rect cut_top(Rect *rect, int32_t height);
Rect cut_bottom(Rect *rect, int32_t height);
Rect rect_centered(Rect within, int32_t width, int32_t height);

UiName ui_name(const char *format, ...) TW_PRINTF(1, 2);
bool ui_name_is(const UiName *name, const char *text);

void ui_begin(Ui *ui, const Bitmap *canvas, double now);
void ui_end(Ui *ui); /* draws the open menu and the tooltip */
void ui_wake_at(Ui *ui, double time);

/* Of two controls under the pointer, the first to ask gets it. `help` may be NULL. */
Touch ui_touch(Ui *ui, const char *name, Rect rect, const char *help);

/* Where a control showed in the last pass. All zero if it did not. */
Rect ui_find(const Ui *ui, const char *name);

Rect ui_row(Ui *ui, float height);
bool ui_shows(const Ui *ui, Rect rect);

/* Rows taken between these two scroll within `area`. */
void ui_scroll_begin(Ui *ui, UiScroll *scroll, Rect area);
void ui_scroll_end(Ui *ui, UiScroll *scroll);

/* Scrolls so that the next line of a list shows, from the next pass on. */
void ui_scroll_reveal(Ui *ui, UiScroll *scroll);

/* Takes the next line of a list if it lies outside the target, and returns whether it did. */
bool ui_skip_line(Ui *ui);

/* Dims the canvas and draws a card in its middle, whose controls then get the pointer. */
Rect ui_dialog(Ui *ui, int32_t width, int32_t height);

/* Makes the open menu's window of rows follow the wheel and fit the canvas. */
void ui_menu_scroll(Ui *ui);

#endif
