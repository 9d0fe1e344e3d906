#include "viewer/ui/ui.h"

#include <SDL.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { TIP_DELAY_MILLISECONDS = 450, TIP_WIDTH = 260 };
enum { MENU_MOST_WIDTH = 360, MENU_LEAST_ROW = 18, MENU_WHEEL_ROWS = 3 };

Rect cut_left(Rect *rect, int32_t width) {
    rect->x += width;
    rect->width -= width;
    return (Rect){rect->x - width, rect->y, width, rect->height};
}

Rect cut_right(Rect *rect, int32_t width) {
    rect->width -= width;
    return (Rect){rect->x + rect->width, rect->y, width, rect->height};
}

Rect cut_top(Rect *rect, int32_t height) {
    rect->y += height;
    rect->height -= height;
    return (Rect){rect->x, rect->y - height, rect->width, height};
}

Rect cut_bottom(Rect *rect, int32_t height) {
    rect->height -= height;
    return (Rect){rect->x, rect->y + rect->height, rect->width, height};
}

Rect rect_centered(Rect within, int32_t width, int32_t height) {
    return (Rect){within.x + (within.width - width) / 2, within.y + (within.height - height) / 2,
                  width, height};
}

static int32_t clamp(int32_t value, int32_t least, int32_t most) {
    return SDL_max(least, SDL_min(value, most));
}

UiName ui_name(const char *format, ...) {
    UiName name;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name.text, sizeof name.text, format, arguments);
    va_end(arguments);
    return name;
}

bool ui_name_is(const UiName *name, const char *text) {
    return strncmp(name->text, text, sizeof name->text - 1) == 0;
}

static void use_area(Ui *ui, Rect area) {
    ui->area = rect_intersect(area, bitmap_rect(&ui->canvas));
    ui->target = bitmap_view(&ui->canvas, area);
}

void ui_begin(Ui *ui, const Bitmap *canvas, double now) {
    ui->canvas = *canvas;
    use_area(ui, bitmap_rect(canvas));
    ui->now = now;
    ui->wake_at = 0;
    ui->blocked = ui->menu.owner.text[0] && !ui->menu.picked;
    ui->hovered.text[0] = ui->tip[0] = 0;
    ui->control_count = 0;
}

void ui_wake_at(Ui *ui, double time) {
    if (ui->wake_at == 0 || time < ui->wake_at) ui->wake_at = time;
}

Touch ui_touch(Ui *ui, const char *name, Rect rect, const char *help) {
    const Pointer *pointer = &ui->pointer;
    rect.x += ui->area.x;
    rect.y += ui->area.y;
    rect = rect_intersect(rect, ui->area);
    if (rect.width > 0 && ui->control_count < UI_MAX_CONTROLS) {
        ui->controls[ui->control_count++] = (UiControl){ui_name("%s", name), rect};
    }
    Touch touch = {.held = ui_name_is(&ui->held, name)};
    touch.hovered = !ui->blocked && !ui->hovered.text[0] && (touch.held || !ui->held.text[0]) &&
                    pointer->inside && rect_contains(rect, pointer->x, pointer->y);
    if (!touch.hovered) return touch;
    ui->hovered = ui_name("%s", name);
    snprintf(ui->tip, sizeof ui->tip, "%s", help ? help : "");
    ui->tip_anchor = rect;
    if (pointer->pressed) {
        ui->held = ui->hovered;
        touch.held = true;
    }
    touch.clicked = touch.held && pointer->released && pointer->button == SDL_BUTTON_LEFT;
    return touch;
}

Rect ui_find(const Ui *ui, const char *name) {
    for (uint32_t i = 0; i < ui->control_count; i++) {
        if (ui_name_is(&ui->controls[i].name, name)) return ui->controls[i].rect;
    }
    return (Rect){0};
}

Rect ui_row(Ui *ui, float height) {
    return cut_top(&ui->column, ui_pixels(ui, height));
}

bool ui_shows(const Ui *ui, Rect rect) {
    return rect.y < ui->target.height && rect.y + rect.height > 0;
}

void ui_scroll_begin(Ui *ui, UiScroll *scroll, Rect area) {
    use_area(ui, area);
    if (!ui->blocked && rect_contains(area, ui->pointer.x, ui->pointer.y)) {
        scroll->offset -= (int32_t)(ui->pointer.wheel * ui_pixels(ui, UI_WHEEL_STEP));
    }
    scroll->offset = clamp(scroll->offset, 0, scroll->length - area.height);
    const int32_t margin = ui_pixels(ui, UI_MARGIN);
    ui->column = (Rect){margin, -scroll->offset, area.width - 2 * margin, 0};
}

void ui_scroll_end(Ui *ui, UiScroll *scroll) {
    const int32_t height = ui->area.height, before = scroll->length;
    scroll->length = ui->column.y + scroll->offset + ui_pixels(ui, UI_MARGIN);
    if (scroll->length != before) ui_wake_at(ui, ui->now);
    if (height > 0 && scroll->length > height) {
        Rect all = bitmap_rect(&ui->target), track = cut_right(&all, ui_pixels(ui, 12));
        int32_t length =
            SDL_max((int32_t)((int64_t)height * height / scroll->length), ui_pixels(ui, UI_ROW));
        int32_t travel = SDL_max(height - length, 1), hidden = scroll->length - height;
        Touch touch = ui_touch(ui, "scroll", track, NULL);
        if (touch.held) {
            int64_t along = clamp(ui->pointer.y - ui->area.y - length / 2, 0, travel);
            int32_t offset = (int32_t)(along * hidden / travel);
            if (offset != scroll->offset) ui_wake_at(ui, ui->now);
            scroll->offset = offset;
        }
        Rect thumb = {track.x, (int32_t)((int64_t)scroll->offset * travel / hidden), track.width,
                      length};
        draw_rounded(&ui->target, rect_inset(thumb, ui_pixels(ui, 4)), 2 * ui->theme.scale,
                     touch.hovered || touch.held ? COLOR_MUTED : COLOR_CHOSEN);
    }
    use_area(ui, bitmap_rect(&ui->canvas));
}

void ui_scroll_reveal(Ui *ui, UiScroll *scroll) {
    const int32_t top = ui->column.y, line = ui_pixels(ui, UI_LINE);
    scroll->offset += top - clamp(top, 0, ui->area.height - line);
    ui_wake_at(ui, ui->now);
}

bool ui_skip_line(Ui *ui) {
    if (ui_shows(ui, (Rect){.y = ui->column.y, .height = ui_pixels(ui, UI_LINE)})) return false;
    ui_row(ui, UI_LINE);
    return true;
}

Rect ui_dialog(Ui *ui, int32_t width, int32_t height) {
    const Rect all = bitmap_rect(&ui->canvas), card = rect_centered(all, width, height);
    draw_rect(&ui->target, all, rgba_with_alpha(COLOR_BACKDROP, 170));
    draw_rounded(&ui->target, card, 8 * ui->theme.scale, COLOR_PANEL);
    theme_card(&ui->target, &ui->theme, card);
    ui->blocked = false;
    return card;
}

void ui_menu_scroll(Ui *ui) {
    UiMenu *menu = &ui->menu;
    const int32_t room = (ui->canvas.height - ui_pixels(ui, 16)) / ui_pixels(ui, MENU_LEAST_ROW);
    menu->shown = SDL_min(menu->count, (uint32_t)clamp(room, 1, UI_MAX_CHOICES));
    menu->scrolled = SDL_clamp(menu->scrolled - ui->pointer.wheel * MENU_WHEEL_ROWS, 0,
                               menu->count - menu->shown);
    menu->first = (uint32_t)menu->scrolled;
}

/* It grows to the left for long words. */
static int32_t menu_width(const Ui *ui) {
    const TextStyle style = ui_style(ui, UI_TEXT, COLOR_TEXT, TEXT_LEFT);
    int32_t widest = 0;
    for (uint32_t i = 0; i < ui->menu.shown; i++)
        widest = SDL_max(widest, text_width(ui->theme.fonts, style, ui->menu.words[i].text));
    return clamp(widest + ui_pixels(ui, 24), ui->menu.anchor.width, ui_pixels(ui, MENU_MOST_WIDTH));
}

static void draw_menu(Ui *ui) {
    UiMenu *menu = &ui->menu;
    const int32_t pad = ui_pixels(ui, 4), count = (int32_t)menu->shown, width = menu_width(ui);
    const int32_t row = SDL_min(ui_pixels(ui, UI_CONTROL), (ui->canvas.height - 4 * pad) / count);
    Rect card = {menu->anchor.x + menu->anchor.width - width, 0, width, count * row + 2 * pad};
    card.y = clamp(menu->anchor.y + menu->anchor.height + pad, pad,
                   ui->canvas.height - card.height - pad);
    draw_rounded(&ui->target, card, 6 * ui->theme.scale, COLOR_CONTROL);
    draw_rounded_outline(&ui->target, card, 6 * ui->theme.scale, ui->theme.scale, COLOR_CHOSEN);
    ui->blocked = false;
    Rect rows = rect_inset(card, pad);
    if (menu->shown < menu->count) {
        const Rect track = cut_right(&rows, pad);
        const double row_share = (double)track.height / menu->count;
        draw_rect(&ui->target,
                  (Rect){track.x, track.y + (int32_t)(menu->first * row_share), track.width,
                         (int32_t)(menu->shown * row_share) + 1},
                  COLOR_FAINT);
    }
    for (uint32_t i = 0; i < menu->shown; i++) {
        Rect rect = cut_top(&rows, row);
        const char *word = menu->words[i].text;
        Touch touch = ui_touch(ui, ui_name("menu/%s", word).text, rect, menu->helps[i]);
        if (touch.hovered) draw_rounded(&ui->target, rect, 4 * ui->theme.scale, COLOR_CHOSEN);
        cut_left(&rect, ui_pixels(ui, 6));
        Rgba color = menu->first + i == menu->current ? COLOR_ACCENT : COLOR_TEXT;
        ui_text(ui, rect, ui_style(ui, UI_TEXT, color, TEXT_LEFT), word);
        if (!touch.clicked) continue;
        menu->current = menu->first + i;
        menu->picked = true;
    }
    if (ui->pointer.pressed && !rect_contains(card, ui->pointer.x, ui->pointer.y)) {
        menu->owner.text[0] = 0;
    }
}

static void draw_tip(Ui *ui) {
    if (!ui_name_is(&ui->tip_owner, ui->hovered.text) || ui->held.text[0]) ui->tip_since = ui->now;
    ui->tip_owner = ui->hovered;
    if (!ui->tip[0]) return;
    if (ui->now < ui->tip_since + TIP_DELAY_MILLISECONDS) {
        ui_wake_at(ui, ui->tip_since + TIP_DELAY_MILLISECONDS);
        return;
    }
    const TextStyle style = ui_style(ui, UI_SMALL_TEXT, COLOR_TEXT, TEXT_LEFT);
    const int32_t pad = ui_pixels(ui, UI_GAP);
    const Rect anchor = ui->tip_anchor;
    int32_t width = text_width(ui->theme.fonts, style, ui->tip) + 2;
    Rect text = {0, 0, SDL_min(width, ui_pixels(ui, TIP_WIDTH)), ui->canvas.height};
    text.height = text_wrap(NULL, ui->theme.fonts, text, style, ui->tip);
    text.x = clamp(anchor.x + (anchor.width - text.width) / 2, 2 * pad,
                   ui->canvas.width - text.width - 2 * pad);
    text.y = anchor.y - text.height - pad * 3 / 2;
    if (text.y < 2 * pad) text.y = anchor.y + anchor.height + pad * 3 / 2;
    if (ui->menu.owner.text[0]) {
        text.x = anchor.x - text.width - 2 * pad;
        text.y = clamp(anchor.y + (anchor.height - text.height) / 2, 2 * pad,
                       ui->canvas.height - text.height - 2 * pad);
    }
    Rect card = rect_inset(text, -pad);
    draw_rounded(&ui->target, card, 6 * ui->theme.scale, COLOR_BACKDROP);
    draw_rounded_outline(&ui->target, card, 6 * ui->theme.scale, ui->theme.scale, COLOR_CHOSEN);
    text_wrap(&ui->target, ui->theme.fonts, text, style, ui->tip);
}

void ui_end(Ui *ui) {
    Pointer *pointer = &ui->pointer;
    if (ui->menu.picked) ui->menu = (UiMenu){0};
    if (ui->menu.owner.text[0]) draw_menu(ui);
    draw_tip(ui);
    /* A click takes effect on controls that were drawn before it was seen. */
    if (pointer->pressed || pointer->released) ui_wake_at(ui, ui->now);
    if (pointer->released) {
        ui->held.text[0] = 0;
        pointer->button = 0;
    }
    pointer->pressed = pointer->released = false;
    pointer->moved_x = pointer->moved_y = 0;
    pointer->wheel = 0;
}
