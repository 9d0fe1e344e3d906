#include "viewer/preview.h"

#include <math.h>

/* A scene is slow below 30 frames a second, and its preview is meant to reach 60. Smaller pictures
   than a quarter of the width show too little, and geometry then takes most of the time anyway. */
static const double slow_milliseconds = 1000.0 / 30, wanted_milliseconds = 1000.0 / 60;
enum { MOST_SHRINK = 4, REST_MILLISECONDS = 200 };

static const tw_description modes[] = {
    [PREVIEW_AUTO] = {"auto", "A smaller picture if the full one is slow to draw", 0},
    [PREVIEW_NEVER] = {"full", "Always the full picture, with its figures", 0},
    [PREVIEW_ALWAYS] = {"small", "Always a smaller picture", 0},
};

const NameTable preview_modes = {"preview", sizeof modes / sizeof *modes, ui_describe_row, modes};

static uint32_t choose_shrink(const Viewer *viewer) {
    const Request *request = &viewer->request;
    const bool needs_full = request->shown.pass || request->fixed_width || request->replaying ||
                            viewer->preview.waiting;
    if (needs_full || viewer->preview.mode == PREVIEW_NEVER ||
        (viewer->preview.mode == PREVIEW_AUTO &&
         viewer->preview.full_milliseconds <= slow_milliseconds))
        return 0;
    const double shrink = ceil(sqrt(viewer->preview.full_milliseconds / wanted_milliseconds));
    return (uint32_t)SDL_clamp(shrink, 2, MOST_SHRINK);
}

void preview_camera_moved(Viewer *viewer) {
    viewer->preview.moved_at = clock_milliseconds();
    viewer->request.shrink = choose_shrink(viewer);
    viewer_change(viewer, CHANGE_VIEW);
}

/* A pause in the middle of a drag is no rest: a slow frame would hold up the drag's next move. */
double preview_due(const Viewer *viewer) {
    if (!viewer->request.shrink || ui_name_is(&viewer->ui.held, "picture")) return 0;
    return viewer->preview.moved_at + REST_MILLISECONDS;
}

void preview_end(Viewer *viewer) {
    if (!viewer->request.shrink) return;
    viewer->request.shrink = 0;
    viewer_change(viewer, CHANGE_VIEW);
}

void preview_update(Viewer *viewer) {
    const double due = preview_due(viewer);
    if (due > 0 && (clock_milliseconds() + 1 >= due || !choose_shrink(viewer))) preview_end(viewer);
}

void preview_draw_label(Viewer *viewer, const Bitmap *target, Rect area) {
    const Ui *ui = &viewer->ui;
    const Bitmap *painted = &viewer->snapshot->panes[0].painted;
    const UiName label = ui_name("Preview at %d \u00D7 %d px", painted->width, painted->height);
    const TextStyle style = ui_style(ui, UI_SMALL_TEXT, COLOR_TEXT, TEXT_CENTER);
    const int32_t pad = ui_pixels(ui, 12);
    cut_bottom(&area, pad);
    const Rect line = cut_bottom(&area, ui_pixels(ui, UI_ROW));
    const Rect card =
        rect_centered(line, text_width(ui->theme.fonts, style, label.text) + 2 * pad, line.height);
    theme_card(target, &ui->theme, card);
    text_draw(target, ui->theme.fonts, card, style, label.text);
}
