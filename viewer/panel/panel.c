/* The panel's frame: the frame time, the tabs, and the buttons that save. */
#include <math.h>

#include "viewer/actions.h"
#include "viewer/chooser.h"
#include "viewer/panel/tabs.h"
#include "viewer/screen.h"

static const tw_description tab_rows[TAB_COUNT] = {
    [TAB_SCENE] = {"Scene", "The file's animations, cameras and variants, and standard views", 0},
    [TAB_LOOK] = {"Look", "Light, shadows, the background and smoothing", 0},
    [TAB_NODES] = {"Nodes", "The scene's parts, to hide and show", 0},
    [TAB_PIPELINE] = {"Pipeline", "The backend and its settings", 0},
    [TAB_GPU] = {"GPU", "What the frame would cost on a real GPU", 0},
    [TAB_DRAWS] = {"Draws", "The passes and draws by their cost, and what to change", 0},
    [TAB_OVERLAYS] = {"Overlays", "Heat maps, and the backend's structure over the picture", 0},
    [TAB_INSPECT] = {"Inspect", "One tile's draws, and one pixel's history", 0},
    [TAB_COUNTERS] = {"Counters", "What the backend did in this frame", 0},
};

static void (*const tab_contents[TAB_COUNT])(Viewer *) = {
    [TAB_SCENE] = scene_tab,       [TAB_LOOK] = look_tab,       [TAB_NODES] = nodes_tab,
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
    const int32_t width = text_printf(
        &ui->target, ui->theme.fonts, line, theme_text(&ui->theme, size, FONT_REGULAR, COLOR_TEXT),
        "%.*f", (milliseconds < 10) + (milliseconds < 100), milliseconds);
    cut_left(&line, width + ui_pixels(ui, 4));
    line.y += ui_pixels(ui, (size - UI_SMALL_TEXT) * 3 / 8);
    text_printf(&ui->target, ui->theme.fonts, line,
                ui_style(ui, UI_SMALL_TEXT, COLOR_MUTED, TEXT_LEFT), "ms %s", whose);
}

static void draw_modeled_time(Viewer *viewer, Rect row) {
    const PaneSnapshot *pane = snapshot_main_pane(viewer->snapshot);
    ui_touch(&viewer->ui, "modeled time", row,
             "A lower bound for the modeled GPU, from the frame's counted work.");
    if (pane->bounds.count && !snapshot_is_preview(viewer->snapshot))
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
    if (snapshot_is_preview(viewer->snapshot)) {
        ui_text(ui, row, ui_style(ui, UI_SMALL_TEXT, COLOR_MUTED, TEXT_LEFT), "Preview, not timed");
        return;
    }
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

static void draw_tab_row(Viewer *viewer, Tab first, Tab end) {
    Ui *ui = &viewer->ui;
    const int32_t reach = ui_pixels(ui, UI_MARGIN) - ui_pixels(ui, 1);
    const NameTable tabs = {"tab", end - first, ui_describe_row, tab_rows + first};
    Rect strip = ui_row(ui, UI_ROW);
    strip.x -= reach;
    strip.width += 2 * reach;
    uint32_t current = viewer->tab - first;
    if (ui_tabs(ui, strip, &tabs, &current)) viewer->tab = first + current;
    Rect line = ui_row(ui, 1);
    line.x = strip.x;
    line.width = strip.width;
    draw_rect(&ui->target, line, COLOR_BORDER);
}

static bool shows_figures(uint32_t tab) {
    return tab == TAB_GPU || tab == TAB_DRAWS || tab == TAB_INSPECT || tab == TAB_COUNTERS;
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
    cut_right(&title, ui_pixels(ui, UI_GAP));
    if (ui_button(ui, cut_right(&title, ui_pixels(ui, 56)), "Open",
                  "Open a model, an image or a capture (Ctrl O)"))
        chooser_open(viewer, CHOOSER_SCENE);
    ui_text(ui, title, theme_text(&ui->theme, 15, FONT_BOLD, COLOR_TEXT), "Tilewright");
    ui_row(ui, UI_GAP);
    if (viewer->snapshot->request.gpu.name) draw_modeled_time(viewer, ui_row(ui, 30));
    draw_host_time(viewer, ui_row(ui, 42));
    ui_row(ui, 2);
    draw_tab_row(viewer, TAB_SCENE, TAB_PIPELINE);
    draw_tab_row(viewer, TAB_PIPELINE, TAB_COUNT);
    cut_top(&area, ui->column.y - area.y);
    if (!viewer_has_picture(viewer)) return;
    if (snapshot_is_preview(viewer->snapshot) && shows_figures(viewer->tab)) {
        ui_row(ui, UI_GAP);
        ui_paragraph(ui, "A smaller picture is drawn while the camera moves. The figures come back "
                         "when it stops. To keep them, choose Scene, While moving, full.");
        return;
    }

    UiScroll *scroll = &viewer->scrolls[viewer->tab];
    ui_scroll_begin(ui, scroll, area);
    tab_contents[viewer->tab](viewer);
    ui_scroll_end(ui, scroll);
}
