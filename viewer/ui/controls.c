#include "viewer/ui/controls.h"

#include <SDL.h>
#include <math.h>

enum { FIELD_WIDTH = 128, UNIT_WIDTH = 16, TREE_INDENT = 12 };

tw_description ui_describe_row(const void *rows, uint32_t index) {
    return ((const tw_description *)rows)[index];
}

static void fill(Ui *ui, Rect rect, Rgba color) {
    draw_rounded(&ui->target, rect, UI_RADIUS * ui->theme.scale, color);
}

static Rgba ground(Touch touch) {
    if (!touch.hovered) return COLOR_CONTROL;
    return touch.held ? COLOR_CHOSEN : COLOR_HOVER;
}

/* Strokes around the center, as x0, y0, x1, y1 and thickness. */
static void draw_icon(Ui *ui, Rect rect, Icon icon, Rgba color) {
    static const float strokes[][5][5] = {
        [ICON_PLAY] = {{-3, -4, 4, 0, 2}, {-3, 4, 4, 0, 2}, {-3, -4, -3, 4, 2}, {-1, 0, 0, 0, 5}},
        [ICON_PAUSE] = {{-3, -4, -3, 4, 3}, {3, -4, 3, 4, 3}},
        [ICON_BACK] = {{4, -4, 0, 0, 1.6F}, {4, 4, 0, 0, 1.6F}, {-3, -4, -3, 4, 2}},
        [ICON_FORWARD] = {{-4, -4, 0, 0, 1.6F}, {-4, 4, 0, 0, 1.6F}, {3, -4, 3, 4, 2}},
        [ICON_PANEL] = {{-6.5F, -5.5F, 6.5F, -5.5F, 1},
                        {-6.5F, 5.5F, 6.5F, 5.5F, 1},
                        {-6.5F, -5.5F, -6.5F, 5.5F, 1},
                        {6.5F, -5.5F, 6.5F, 5.5F, 1},
                        {2.5F, -5.5F, 2.5F, 5.5F, 1}},
        [ICON_MINUS] = {{-3.5F, 0, 3.5F, 0, 1.5F}},
        [ICON_PLUS] = {{-3.5F, 0, 3.5F, 0, 1.5F}, {0, -3.5F, 0, 3.5F, 1.5F}},
        [ICON_DOWN] = {{-3.5F, -1.5F, 0, 2, 1.5F}, {3.5F, -1.5F, 0, 2, 1.5F}},
        [ICON_RIGHT] = {{-1.5F, -3.5F, 2, 0, 1.5F}, {-1.5F, 3.5F, 2, 0, 1.5F}},
        [ICON_CHECK] = {{-3, 0, -1, 2.5F, 1.6F}, {-1, 2.5F, 3, -2.5F, 1.6F}},
    };
    const float scale = ui->theme.scale, x = (float)rect.x + (float)rect.width / 2,
                y = (float)rect.y + (float)rect.height / 2;
    for (int i = 0; i < 5 && strokes[icon][i][4] > 0; i++) {
        const float *stroke = strokes[icon][i];
        draw_line(&ui->target, x + stroke[0] * scale, y + stroke[1] * scale, x + stroke[2] * scale,
                  y + stroke[3] * scale, stroke[4] * scale, color);
    }
}

bool ui_button(Ui *ui, Rect rect, const char *label, const char *help) {
    Touch touch = ui_touch(ui, label, rect, help);
    fill(ui, rect, ground(touch));
    ui_text(ui, rect, ui_style(ui, UI_SMALL_TEXT, COLOR_TEXT, TEXT_CENTER), label);
    return touch.clicked;
}

bool ui_icon_button(Ui *ui, Rect rect, Icon icon, const char *name, const char *help) {
    Touch touch = ui_touch(ui, name, rect, help);
    fill(ui, rect, ground(touch));
    draw_icon(ui, rect, icon, COLOR_TEXT);
    return touch.clicked;
}

/* Each choice gets the width of its word and an equal part of the rest. */
static Rect cut_choice(Ui *ui, Rect *rest, const NameTable *choices, uint32_t index,
                       TextStyle style) {
    int32_t spare = rest->width, own = 0;
    for (uint32_t i = index; i < choices->count; i++) {
        int32_t width =
            text_width(ui->theme.fonts, style, choices->describe(choices->rows, i).name);
        spare -= width;
        if (i == index) own = width;
    }
    return cut_left(rest, own + spare / (int32_t)(choices->count - index));
}

bool ui_segments(Ui *ui, Rect rect, const char *group, const NameTable *choices, uint32_t lit,
                 uint32_t *clicked) {
    bool changed = false;
    fill(ui, rect, COLOR_CONTROL);
    for (uint32_t i = 0; i < choices->count; i++) {
        const tw_description choice = choices->describe(choices->rows, i);
        TextStyle style = ui_style(ui, UI_SMALL_TEXT, COLOR_MUTED, TEXT_CENTER);
        Rect part = cut_choice(ui, &rect, choices, i, style);
        Touch touch = ui_touch(ui, ui_name("%s/%s", group, choice.name).text, part, choice.help);
        if (lit >> i & 1 || touch.hovered) {
            draw_rounded(&ui->target, rect_inset(part, ui_pixels(ui, 2)), 4 * ui->theme.scale,
                         lit >> i & 1 ? COLOR_CHOSEN : COLOR_HOVER);
            style.color = COLOR_TEXT;
        }
        ui_text(ui, part, style, choice.name);
        if (touch.clicked) *clicked = i;
        changed |= touch.clicked;
    }
    return changed;
}

bool ui_tabs(Ui *ui, Rect rect, const NameTable *choices, uint32_t *current) {
    const uint32_t before = *current;
    for (uint32_t i = 0; i < choices->count; i++) {
        const tw_description choice = choices->describe(choices->rows, i);
        TextStyle style = ui_style(ui, UI_SMALL_TEXT, COLOR_MUTED, TEXT_CENTER);
        Rect part = cut_choice(ui, &rect, choices, i, style);
        Touch touch = ui_touch(ui, choice.name, part, choice.help);
        if (i == before || touch.hovered) style.color = COLOR_TEXT;
        ui_text(ui, part, style, choice.name);
        if (i == before) draw_rect(&ui->target, cut_bottom(&part, ui_pixels(ui, 2)), COLOR_ACCENT);
        if (touch.clicked) *current = i;
    }
    return *current != before;
}

bool ui_slider(Ui *ui, Rect rect, const char *name, double *share) {
    Touch touch = ui_touch(ui, name, rect, NULL);
    Rect track = rect_centered(rect, rect.width - ui_pixels(ui, 16), ui_pixels(ui, 4));
    if (track.width <= 0) return false;
    if (touch.held) {
        *share = fmax(0, fmin((double)(ui->pointer.x - ui->area.x - track.x) / track.width, 1));
    }
    fill(ui, track, COLOR_HOVER);
    track.width = (int32_t)(track.width * *share);
    fill(ui, track, COLOR_ACCENT);
    draw_disc(&ui->target, (float)(track.x + track.width), (float)track.y + (float)track.height / 2,
              (touch.hovered || touch.held ? 7.F : 6.F) * ui->theme.scale, COLOR_TEXT);
    return touch.held && !ui->pointer.released;
}

void ui_heading(Ui *ui, const char *title) {
    ui_row(ui, 12);
    TextStyle style = theme_text(&ui->theme, UI_SMALL_TEXT, FONT_BOLD, COLOR_TEXT);
    Rect row = ui_row(ui, 24);
    cut_left(&row, ui_text(ui, row, style, title) + ui_pixels(ui, UI_GAP));
    draw_rect(&ui->target, rect_centered(row, row.width, ui_pixels(ui, 1)), COLOR_CONTROL);
}

void ui_paragraph(Ui *ui, const char *text) {
    ui_row(ui, 4);
    Rect box = {ui->column.x, ui->column.y, ui->column.width, ui_pixels(ui, 400)};
    TextStyle style = ui_style(ui, UI_SMALL_TEXT, COLOR_MUTED, TEXT_LEFT);
    cut_top(&ui->column, text_wrap(&ui->target, ui->theme.fonts, box, style, text));
    ui_row(ui, 4);
}

Rect ui_labeled(Ui *ui, const char *label, const char *help) {
    Rect row = ui_row(ui, UI_ROW), field = cut_right(&row, ui_pixels(ui, FIELD_WIDTH));
    Touch touch = ui_touch(ui, ui_name("%s/label", label).text, row, help);
    ui_text(ui, row, ui_style(ui, UI_TEXT, touch.hovered ? COLOR_TEXT : COLOR_MUTED, TEXT_LEFT),
            label);
    return rect_centered(field, field.width, ui_pixels(ui, UI_CONTROL));
}

bool ui_switch(Ui *ui, const char *label, const char *help, bool on) {
    Rect row = ui_row(ui, UI_ROW - 2);
    Touch touch = ui_touch(ui, label, row, help);
    if (!ui_shows(ui, row)) return false;
    Rect place = cut_right(&row, ui_pixels(ui, 30));
    Rect track = rect_centered(place, place.width, ui_pixels(ui, 16));
    const float radius = (float)track.height / 2;
    Rgba off = touch.hovered ? COLOR_CHOSEN : COLOR_HOVER;
    draw_rounded(&ui->target, track, radius, on ? COLOR_ACCENT : off);
    draw_disc(&ui->target, (float)track.x + (on ? (float)track.width - radius : radius),
              (float)track.y + radius, radius - 2.5F * ui->theme.scale,
              on ? COLOR_PANEL : COLOR_MUTED);
    ui_text(ui, row, ui_style(ui, UI_TEXT, touch.hovered ? COLOR_TEXT : COLOR_MUTED, TEXT_LEFT),
            label);
    return touch.clicked;
}

static void open_menu(Ui *ui, const char *label, Rect field, uint32_t count, uint32_t current) {
    UiMenu *menu = &ui->menu;
    *menu = (UiMenu){
        .owner = ui_name("%s", label), .anchor = field, .count = count, .current = current};
    menu->anchor.x += ui->area.x;
    menu->anchor.y += ui->area.y;
    if (current < count) menu->scrolled = current - 4.0; /* a few rows above it show too */
}

static void describe_menu(Ui *ui, const NameTable *choices) {
    UiMenu *menu = &ui->menu;
    menu->count = choices->count;
    ui_menu_scroll(ui);
    for (uint32_t i = 0; i < menu->shown; i++) {
        const tw_description choice = choices->describe(choices->rows, menu->first + i);
        menu->words[i] = ui_name("%s", choice.name);
        menu->helps[i] = choice.help;
    }
}

static bool menu_row(Ui *ui, const char *label, const char *help, const NameTable *choices,
                     UiName shown, uint32_t current, uint32_t *picked) {
    Rect field = ui_labeled(ui, label, help);
    Touch touch = ui_touch(ui, label, field, help);
    if (touch.clicked) open_menu(ui, label, field, choices->count, current);
    if (ui_name_is(&ui->menu.owner, label)) describe_menu(ui, choices);
    fill(ui, field, ground(touch));
    draw_icon(ui, cut_right(&field, ui_pixels(ui, 24)), ICON_DOWN, COLOR_MUTED);
    cut_left(&field, ui_pixels(ui, 10));
    ui_text(ui, field, ui_style(ui, UI_TEXT, COLOR_TEXT, TEXT_LEFT), shown.text);
    if (!ui->menu.picked || !ui_name_is(&ui->menu.owner, label)) return false;
    *picked = ui->menu.current;
    ui->menu = (UiMenu){0};
    ui_wake_at(ui, ui->now);
    return *picked < choices->count; /* another scene may have arrived meanwhile */
}

bool ui_menu(Ui *ui, const char *label, const char *help, const NameTable *choices,
             const char *shown, uint32_t *picked) {
    const UiName word = ui_name("%s", shown);
    uint32_t current = 0;
    while (current < choices->count &&
           !ui_name_is(&word, choices->describe(choices->rows, current).name))
        current++;
    return menu_row(ui, label, help, choices, word, current, picked);
}

bool ui_choice(Ui *ui, const char *label, const char *help, const NameTable *choices,
               uint32_t current, uint32_t *picked) {
    return menu_row(ui, label, help, choices,
                    ui_name("%s", choices->describe(choices->rows, current).name), current, picked);
}

const char *ui_entry(Ui *ui, Rect field, const char *name, const char *shown) {
    UiEntry *entry = &ui->entry;
    Touch touch = ui_touch(ui, name, field, "Click to type a value, then press Enter");
    if (touch.clicked) *entry = (UiEntry){.owner = ui_name("%s", name)};
    const bool typing = ui_name_is(&entry->owner, name);
    TextStyle style = ui_style(ui, UI_TEXT, COLOR_TEXT, TEXT_CENTER);
    fill(ui, field, typing ? COLOR_BACKDROP : ground(touch));
    if (typing) {
        draw_rounded_outline(&ui->target, field, UI_RADIUS * ui->theme.scale, ui->theme.scale,
                             COLOR_ACCENT);
        if (!entry->text[0]) style.color = COLOR_FAINT;
    }
    ui_text(ui, field, style, typing && entry->text[0] ? entry->text : shown);
    if (!typing || !entry->finished) return NULL;
    entry->owner.text[0] = 0;
    ui_wake_at(ui, ui->now);
    return entry->text[0] ? entry->text : NULL;
}

NumberChange ui_number(Ui *ui, const char *label, const char *help, const char *shown) {
    NumberChange change = {0};
    Rect field = ui_labeled(ui, label, help);
    fill(ui, field, COLOR_CONTROL);
    Rect less = cut_left(&field, field.height), more = cut_right(&field, field.height);
    change.step -= ui_icon_button(ui, less, ICON_MINUS, ui_name("%s/less", label).text, NULL);
    change.step += ui_icon_button(ui, more, ICON_PLUS, ui_name("%s/more", label).text, NULL);
    change.typed = ui_entry(ui, field, label, shown);
    return change;
}

bool ui_line(Ui *ui, ListLine line) {
    Rect row = ui_row(ui, UI_LINE);
    if (!ui_shows(ui, row)) return false;
    const int32_t reach = ui_pixels(ui, 4);
    const Rect wide = {row.x - reach, row.y, row.width + 2 * reach, row.height};
    Touch touch = ui_touch(ui, line.name ? line.name : line.label, wide, line.help);
    if (line.chosen || (touch.hovered && line.clickable)) {
        fill(ui, wide, line.chosen ? COLOR_HOVER : COLOR_CONTROL);
    }
    if (line.indented) cut_left(&row, ui_pixels(ui, 14));
    if (line.dot.a) {
        Rect place = cut_left(&row, ui_pixels(ui, 14));
        draw_disc(&ui->target, (float)place.x + 4 * ui->theme.scale,
                  (float)place.y + (float)place.height / 2, 3.5F * ui->theme.scale, line.dot);
    }
    if (line.unit) {
        ui_text(ui, cut_right(&row, ui_pixels(ui, UNIT_WIDTH)),
                ui_style(ui, UI_SMALL_TEXT, COLOR_MUTED, TEXT_RIGHT), line.unit);
    }
    if (line.value) {
        TextStyle style = ui_style(ui, UI_SMALL_TEXT, COLOR_TEXT, TEXT_RIGHT);
        cut_right(&row, ui_text(ui, row, style, line.value) + ui_pixels(ui, UI_GAP));
    }
    Rgba color = touch.hovered || line.chosen ? COLOR_TEXT : COLOR_MUTED;
    ui_text(ui, row, ui_style(ui, UI_SMALL_TEXT, color, TEXT_LEFT), line.label);
    return touch.clicked && line.clickable;
}

TreeClick ui_tree_line(Ui *ui, TreeLine line) {
    Rect row = ui_row(ui, UI_LINE);
    TreeClick click = TREE_UNTOUCHED;
    cut_left(&row, (int32_t)line.depth * ui_pixels(ui, TREE_INDENT));
    const Rect arrow = cut_left(&row, ui_pixels(ui, 18));
    if (line.branches) {
        const Touch fold = ui_touch(ui, ui_name("%s/fold", line.name).text, arrow, NULL);
        draw_icon(ui, arrow, line.open ? ICON_DOWN : ICON_RIGHT,
                  fold.hovered ? COLOR_TEXT : COLOR_MUTED);
        if (fold.clicked) click = TREE_FOLDED;
    }
    const Touch touch = ui_touch(ui, line.name, row, line.help);
    if (line.chosen || touch.hovered) fill(ui, row, line.chosen ? COLOR_HOVER : COLOR_CONTROL);
    const Rect box =
        rect_centered(cut_left(&row, ui_pixels(ui, 22)), ui_pixels(ui, 14), ui_pixels(ui, 14));
    draw_rounded(&ui->target, box, 3 * ui->theme.scale,
                 !line.on     ? COLOR_CHOSEN
                 : line.faint ? COLOR_FAINT
                              : COLOR_ACCENT);
    if (line.on) draw_icon(ui, box, ICON_CHECK, COLOR_PANEL);
    ui_text(ui, row, ui_style(ui, UI_SMALL_TEXT, line.faint ? COLOR_FAINT : COLOR_TEXT, TEXT_LEFT),
            line.label);
    return touch.clicked ? TREE_SWITCHED : click;
}
