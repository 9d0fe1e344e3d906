/* The panel's frame: the frame time, the tabs, and the buttons that save. */
#include <math.h>

#include "viewer/actions.h"
#include "viewer/panel/tabs.h"
#include "viewer/screen.h"

static const tw_description tab_rows[TAB_COUNT] = {
    [TAB_PIPELINE] = {"Pipeline", "The scene, the backend and its settings", 0},
    [TAB_GPU] = {"GPU", "What the frame would cost on a real GPU", 0},
    [TAB_DRAWS] = {"Draws", "The passes and draws by their cost, and what to change", 0},
    [TAB_OVERLAYS] = {"Overlays", "Heat maps, and the backend's structure over the picture", 0},
    [TAB_INSPECT] = {"Inspect", "One tile's draws, and one pixel's history", 0},
    [TAB_COUNTERS] = {"Counters", "What the backend did in this frame", 0},
};

static void (*const tab_contents[TAB_COUNT])(Viewer *) = {
    [TAB_PIPELINE] = pipeline_tab, [TAB_GPU] = gpu_tab,         [TAB_DRAWS] = draws_tab,
    [TAB_OVERLAYS] = overlays_tab, [TAB_INSPECT] = inspect_tab, [TAB_COUNTERS] = counters_tab,
};

static float time_ago(const History *history, uint32_t frames) {
    return history->milliseconds[(history->count - 1 - frames) % HISTORY_LENGTH];
}

/* The newest frame is at the right. The line marks 60 frames a second. */
static void draw_history(Ui *ui, const History *history, Rect area) {
    static const float budget = 1000.F / 60;
    draw_rounded(&ui->target, area, UI_RADIUS * ui->theme.scale, COLOR_BACKDROP);
    area = rect_inset(area, ui_pixels(ui, 4));
    const int32_t step = SDL_max(ui_pixels(ui, 3), 1), line = ui_pixels(ui, 1);
    const uint32_t count =
        SDL_min(SDL_min(history->count, HISTORY_LENGTH), (uint32_t)(area.width / step));
    float top = 1.25F * budget;
    for (uint32_t i = 0; i < count; i++) top = fmaxf(top, time_ago(history, i));
    const float pixels_a_millisecond = (float)area.height / top;
    const int32_t foot = area.y + area.height;
    draw_rect(&ui->target,
              (Rect){area.x, foot - (int32_t)(budget * pixels_a_millisecond), area.width, line},
              COLOR_BORDER);
    for (uint32_t i = 0; i < count; i++) {
        int32_t height = SDL_max((int32_t)(time_ago(history, i) * pixels_a_millisecond), 1);
        Rect bar = {area.x + area.width - (int32_t)(i + 1) * step + line, foot - height,
                    step - line, height};
        draw_rect(&ui->target, bar, i ? COLOR_FAINT : COLOR_ACCENT);
    }
}

/* A number, its unit, and whose time it is. */
static void draw_time(Ui *ui, Rect line, float size, double milliseconds, const char *whose) {
    const int32_t width = text_printf(&ui->target, ui->theme.fonts, line,
                                      theme_text(&ui->theme, size, FONT_REGULAR, COLOR_TEXT),
                                      milliseconds < 10 ? "%.2f" : "%.1f", milliseconds);
    cut_left(&line, width + ui_pixels(ui, 4));
    line.y += ui_pixels(ui, (size - UI_SMALL_TEXT) * 3 / 8);
    text_printf(&ui->target, ui->theme.fonts, line,
                ui_style(ui, UI_SMALL_TEXT, COLOR_MUTED, TEXT_LEFT), "ms %s", whose);
}

static void draw_modeled_time(Viewer *viewer, Rect row) {
    const PaneSnapshot *pane = snapshot_main_pane(viewer->snapshot);
    ui_touch(&viewer->ui, "modeled time", row,
             "A lower bound for the modeled GPU, from the frame's counted work.");
    if (pane->bounds.count)
        draw_time(
            &viewer->ui, row, 20, figures_get(&pane->measured, "least_ms"),
            ui_name("or more on %.24s, modeled", viewer->snapshot->request.gpu.preset.name).text);
}

static void draw_host_time(Viewer *viewer, Rect row) {
    Ui *ui = &viewer->ui;
    const History *history = &viewer->history;
    ui_touch(ui, "frame time", row,
             "This CPU's time for the frame, with its counting; not the modeled GPU's. The line is "
             "60 frames a second.");
    draw_history(ui, history, cut_right(&row, ui_pixels(ui, 144)));
    if (!history->count) return;
    draw_time(ui, cut_top(&row, ui_pixels(ui, 24)),
              viewer->snapshot->request.gpu.name ? UI_TEXT : 20, time_ago(history, 0),
              "on the host");
    const PaneSnapshot *pane = snapshot_main_pane(viewer->snapshot);
    text_printf(&ui->target, ui->theme.fonts, row,
                ui_style(ui, UI_SMALL_TEXT, COLOR_MUTED, TEXT_LEFT), "%d \u00D7 %d px",
                pane->painted.width, pane->painted.height);
}

static void draw_footer(Viewer *viewer, Rect area) {
    Ui *ui = &viewer->ui;
    draw_rect(&ui->target, cut_top(&area, ui_pixels(ui, 1)), COLOR_CONTROL);
    Rect row =
        rect_centered(area, area.width - 2 * ui_pixels(ui, UI_MARGIN), ui_pixels(ui, UI_CONTROL));
    for (ActionId action = ACTION_SCREENSHOT; action < ACTION_COMMAND; action++) {
        action_button(viewer, cut_left(&row, ui_pixels(ui, 80)), action);
        cut_left(&row, ui_pixels(ui, UI_GAP));
    }
    action_button(viewer, row, ACTION_COMMAND);
}

void panel_draw(Viewer *viewer, Rect area) {
    Ui *ui = &viewer->ui;
    const int32_t line = ui_pixels(ui, 1), margin = ui_pixels(ui, UI_MARGIN);
    draw_rect(&ui->target, area, COLOR_PANEL);
    draw_rect(&ui->target, cut_left(&area, line), COLOR_BORDER);
    draw_footer(viewer, cut_bottom(&area, ui_pixels(ui, BAR_HEIGHT)));

    ui->column = (Rect){area.x + margin, area.y, area.width - 2 * margin, 0};
    ui_row(ui, 12);
    Rect title = ui_row(ui, UI_CONTROL);
    action_button(viewer, cut_right(&title, ui_pixels(ui, 56)), ACTION_HELP);
    ui_text(ui, title, theme_text(&ui->theme, 15, FONT_BOLD, COLOR_TEXT), "Tilewright");
    ui_row(ui, UI_GAP);
    if (viewer->snapshot->request.gpu.name) draw_modeled_time(viewer, ui_row(ui, 30));
    draw_host_time(viewer, ui_row(ui, 42));
    ui_row(ui, 4);
    const NameTable tabs = {"tab", TAB_COUNT, ui_describe_row, tab_rows};
    Rect strip = ui_row(ui, 34);
    strip.x -= margin - line;
    strip.width += 2 * (margin - line);
    ui_tabs(ui, strip, &tabs, &viewer->tab);
    cut_top(&area, ui->column.y - area.y);
    draw_rect(&ui->target, cut_top(&area, line), COLOR_BORDER);
    if (!viewer_has_picture(viewer)) return;

    UiScroll *scroll = &viewer->scrolls[viewer->tab];
    ui_scroll_begin(ui, scroll, area);
    tab_contents[viewer->tab](viewer);
    ui_scroll_end(ui, scroll);
}
