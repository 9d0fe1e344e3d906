/* The controls. Those that take no rectangle fill the next row of the column. Each returns whether
   the user has just changed it. */
#ifndef VIEWER_UI_CONTROLS_H
#define VIEWER_UI_CONTROLS_H

#include "base/names.h"
#include "viewer/ui/ui.h"

typedef enum Icon {
    ICON_PLAY,
    ICON_PAUSE,
    ICON_BACK,
    ICON_FORWARD,
    ICON_PANEL,
    ICON_MINUS,
    ICON_PLUS,
    ICON_DOWN,
    ICON_RIGHT,
    ICON_CHECK,
} Icon;

/* The `describe` of a table whose rows are an array of descriptions. */
tw_description ui_describe_row(const void *rows, uint32_t index);

bool ui_button(Ui *ui, Rect rect, const char *label, const char *help);
bool ui_icon_button(Ui *ui, Rect rect, Icon icon, const char *name, const char *help);

/* Buttons in a row, named "GROUP/WORD"; those whose bits are set are lit. */
bool ui_segments(Ui *ui, Rect rect, const char *group, const NameTable *choices, uint32_t lit,
                 uint32_t *clicked);
bool ui_tabs(Ui *ui, Rect rect, const NameTable *choices, uint32_t *current);

/* `share` goes from 0 to 1. It returns true for as long as it is held. */
bool ui_slider(Ui *ui, Rect rect, const char *name, double *share);

void ui_heading(Ui *ui, const char *title);
void ui_paragraph(Ui *ui, const char *text);

/* Draws the label, and returns the place for a control beside it. */
Rect ui_labeled(Ui *ui, const char *label, const char *help);

bool ui_switch(Ui *ui, const char *label, const char *help, bool on);
bool ui_menu(Ui *ui, const char *label, const char *help, const NameTable *choices,
             const char *shown, uint32_t *picked);

/* A menu that shows one of its own rows. */
bool ui_choice(Ui *ui, const char *label, const char *help, const NameTable *choices,
               uint32_t current, uint32_t *picked);

/* A field to click and type in. Returns the finished text, which lasts until the next key, or NULL.
 */
const char *ui_entry(Ui *ui, Rect field, const char *name, const char *shown);

typedef struct NumberChange {
    int step;          /* -1 or 1 from the buttons */
    const char *typed; /* or NULL; it lasts until the next key */
} NumberChange;

NumberChange ui_number(Ui *ui, const char *label, const char *help, const char *shown);

typedef struct ListLine {
    const char *name;                        /* of the control; NULL for the label */
    const char *label, *value, *unit, *help; /* all but the label may be NULL */
    Rgba dot;                                /* before the label, unless its alpha is 0 */
    bool indented, clickable, chosen;
} ListLine;

/* A label with its value at the right edge. Units have a column of their own. */
bool ui_line(Ui *ui, ListLine line);

typedef struct TreeLine {
    const char *name, *label, *help; /* the last may be NULL */
    uint32_t depth;
    bool branches, open, on, faint, chosen;
} TreeLine;

typedef enum TreeClick { TREE_UNTOUCHED, TREE_FOLDED, TREE_SWITCHED } TreeClick;

/* A check box and its label, after an arrow named "NAME/fold" if it branches. */
TreeClick ui_tree_line(Ui *ui, TreeLine line);

#endif
