#include "viewer/screen.h"

#include <math.h>
#include <string.h>

#include "scenes/builtin/builtin.h"
#include "viewer/chooser.h"
#include "viewer/lesson/tour.h"
#include "viewer/loading.h"

enum { NOTICE_WIDTH = 620, PROGRESS_WIDTH = 380, PROGRESS_PERIOD_MILLISECONDS = 1400 };
enum { UPRIGHT_WIDTH = 400 };

const char *screen_scene_title(const char *name) {
    const size_t prefix = strlen(BUILTIN_PREFIX);
    if (strncmp(name, BUILTIN_PREFIX, prefix) == 0) return name + prefix;
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

bool screen_is_upright(const Viewer *viewer) {
    const Window *window = &viewer->window;
    return window->canvas.height > window->canvas.width &&
           (float)window->canvas.width < WINDOW_LEAST_WIDTH * window->density * window->text_scale;
}

static Rect cut_bar(const Viewer *viewer, Rect *area) {
    return cut_bottom(area, ui_pixels(&viewer->ui, BAR_HEIGHT) * (1 + screen_is_upright(viewer)));
}

static Rect cut_panel(const Viewer *viewer, Rect *area) {
    return screen_is_upright(viewer) ? cut_bottom(area, area->height * 3 / 5)
                                     : cut_right(area, ui_pixels(&viewer->ui, PANEL_WIDTH));
}

Rect screen_picture_area(const Viewer *viewer) {
    Rect area = bitmap_rect(&viewer->window.canvas);
    cut_bar(viewer, &area);
    if (!viewer->panel_hidden) cut_panel(viewer, &area);
    if (viewer->tour) tour_cut_room(viewer, &area);
    return area;
}

bool screen_copy_picture(Viewer *viewer, Bitmap *copy, tw_error *error) {
    const Rect area = screen_picture_area(viewer);
    if (!bitmap_resize(copy, area.width, area.height, error)) return false;
    picture_draw(viewer, copy, bitmap_rect(copy));
    return true;
}

static void draw_progress(Viewer *viewer, Rect area) {
    Ui *ui = &viewer->ui;
    const RenderNews *news = &viewer->news;
    const Rect card = rect_centered(area, ui_pixels(ui, PROGRESS_WIDTH), ui_pixels(ui, 68));
    theme_card(&ui->target, &ui->theme, card);
    Rect inside = rect_inset(card, ui_pixels(ui, UI_MARGIN));
    const bool other = loading_is_under_way(viewer);
    const char *name = (other || !viewer->snapshot->scene ? &viewer->request.scene
                                                          : &viewer->snapshot->scene->asked)
                           ->name;
    const Rect button = other ? cut_right(&inside, ui_pixels(ui, 64)) : (Rect){0};
    if (other) cut_right(&inside, ui_pixels(ui, 12));
    const Rect track = cut_bottom(&inside, ui_pixels(ui, 4));
    Rect line = cut_top(&inside, ui_pixels(ui, 18)), lit = track;
    if (news->total) {
        UiName count = ui_name("texture %u of %u", news->done, news->total);
        TextStyle style = ui_style(ui, UI_SMALL_TEXT, COLOR_MUTED, TEXT_RIGHT);
        cut_right(&line, ui_text(ui, line, style, count.text) + ui_pixels(ui, UI_GAP));
        lit.width = (int32_t)((int64_t)track.width * news->done / news->total);
    } else {
        double phase = fmod(ui->now / PROGRESS_PERIOD_MILLISECONDS, 1);
        lit.width = track.width / 3;
        lit.x += (int32_t)(phase * (track.width + lit.width)) - lit.width;
        ui_wake_at(ui, ui->now + 33);
    }
    text_printf(&ui->target, ui->theme.fonts, line, ui_style(ui, UI_TEXT, COLOR_TEXT, TEXT_LEFT),
                "Loading %s", screen_scene_title(name));
    draw_rounded(&ui->target, track, 2 * ui->theme.scale, COLOR_HOVER);
    draw_rounded(&ui->target, rect_intersect(lit, track), 2 * ui->theme.scale, COLOR_ACCENT);
    if (other && ui_button(ui, rect_centered(button, button.width, ui_pixels(ui, UI_CONTROL)),
                           "Cancel", "Stop loading (Escape)"))
        loading_cancel(viewer);
}

static void draw_notice(Viewer *viewer, Rect area) {
    Ui *ui = &viewer->ui;
    Notice *notice = &viewer->notice;
    if (!notice->trouble && ui->now >= notice->until) *notice = (Notice){0};
    if (!notice->text.message[0]) return;
    if (!notice->trouble) ui_wake_at(ui, notice->until);
    if (viewer->snapshot->pane_count > 1) cut_top(&area, ui_pixels(ui, UI_ROW)); /* the titles */
    const TextStyle style = ui_style(ui, UI_TEXT, COLOR_TEXT, TEXT_LEFT);
    const int32_t pad = ui_pixels(ui, 12);
    int32_t width = SDL_min(text_width(ui->theme.fonts, style, notice->text.message) + 2,
                            SDL_min(ui_pixels(ui, NOTICE_WIDTH), area.width - 5 * pad));
    Rect text = {area.x + (area.width - width) / 2, area.y + 2 * pad, width, area.height / 2};
    const Rect card =
        rect_inset((Rect){text.x, text.y, width,
                          text_wrap(NULL, ui->theme.fonts, text, style, notice->text.message)},
                   -pad);
    theme_card(&ui->target, &ui->theme, card);
    if (notice->trouble) {
        draw_rounded_outline(&ui->target, card, 8 * ui->theme.scale, ui->theme.scale,
                             COLOR_TROUBLE);
    }
    text_wrap(&ui->target, ui->theme.fonts, text, style, notice->text.message);
    if (ui_touch(ui, "notice", card, "Click to dismiss").clicked) *notice = (Notice){0};
}

/* The interface grows as asked, but never past what the window has room for. */
static float interface_scale(const Viewer *viewer) {
    const Window *window = &viewer->window;
    const float least_width = screen_is_upright(viewer) ? UPRIGHT_WIDTH : WINDOW_LEAST_WIDTH;
    float room = fminf((float)window->canvas.width / least_width,
                       (float)window->canvas.height / WINDOW_LEAST_HEIGHT);
    return fminf(window->density * window->text_scale * viewer->zoom, room);
}

static void draw_workbench(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    Rect rest = bitmap_rect(&ui->canvas);
    const Rect picture = screen_picture_area(viewer), bar = cut_bar(viewer, &rest);
    picture_draw(viewer, &ui->canvas, picture);
    if (!viewer->panel_hidden) panel_draw(viewer, cut_panel(viewer, &rest));
    if (viewer->tour) tour_draw(viewer, rest);
    bar_draw(viewer, bar);
    if (!viewer->request.scene.number) {
        ui_text(ui, picture, ui_style(ui, UI_TEXT, COLOR_MUTED, TEXT_CENTER),
                "Open a file, or drop one here");
    } else if (viewer->news.loading) {
        draw_progress(viewer, picture);
    }
    draw_notice(viewer, picture);
    if (viewer_has_picture(viewer)) picture_interact(viewer, picture);
}

void screen_draw(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    ui->theme.scale = interface_scale(viewer);
    ui_begin(ui, &viewer->window.canvas, clock_milliseconds());
    const bool help_shown = viewer->help_shown;
    const bool chooser_shown = viewer->chooser.kind;
    ui->blocked |= help_shown || chooser_shown;
    if (tour_shows_board(viewer->tour)) {
        tour_draw(viewer, bitmap_rect(&ui->canvas));
        draw_notice(viewer, screen_picture_area(viewer));
    } else {
        draw_workbench(viewer);
    }
    picture_fit_request(viewer, screen_picture_area(viewer));
    if (help_shown) help_draw(viewer);
    if (chooser_shown) chooser_draw(viewer);
    ui_end(ui);
}
