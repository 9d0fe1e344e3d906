/* The bar along the bottom: time or the replay, and the camera's tools. */
#include <math.h>

#include "viewer/actions.h"
#include "viewer/motion.h"
#include "viewer/screen.h"

/* The slider shows one loop of the animation, or else the stretch of this length that holds the
 time. */
static const double stretch_seconds = 20;

static const tw_description tools[TOOL_COUNT] = {
    {"Orbit", "Drag to turn around the target, and scroll to zoom", 0},
    {"Pan", "Drag to slide the camera, and scroll to zoom", 0},
    {"Fly", "Drag to look around, and scroll to move forward", 0},
};

static Rect next_left(Ui *ui, Rect *row, float width, float gap) {
    Rect rect = cut_left(row, ui_pixels(ui, width));
    cut_left(row, ui_pixels(ui, gap));
    return rect;
}

static Rect next_right(Ui *ui, Rect *row, float width, float gap) {
    Rect rect = cut_right(row, ui_pixels(ui, width));
    cut_right(row, ui_pixels(ui, gap));
    return rect;
}

static void draw_clock(Ui *ui, Rect *row, UiName reading) {
    ui_text(ui, next_right(ui, row, 56, 0), ui_style(ui, UI_SMALL_TEXT, COLOR_TEXT, TEXT_RIGHT),
            reading.text);
}

static void draw_replay_slider(Viewer *viewer, Rect row) {
    Ui *ui = &viewer->ui;
    Request *request = &viewer->request;
    ui_segments(ui, next_right(ui, &row, 112, UI_GAP), "speed", &replay_speeds,
                1U << viewer->replay_speed, &viewer->replay_speed);
    if (row.width > ui_pixels(ui, 200)) {
        draw_clock(ui, &row, ui_name("%.1f %%", 100 * request->replay_share));
    }
    double share = request->replay_share;
    const bool held = ui_slider(ui, row, "position", &share);
    if (held == request->scrubbing && share == request->replay_share) return;
    request->scrubbing = held;
    viewer->replay_playing = false;
    motion_set_replay(viewer, share);
}

static void draw_time_slider(Viewer *viewer, Rect row) {
    Ui *ui = &viewer->ui;
    const LoadedScene *scene = viewer->snapshot->scene;
    const double seconds = viewer->request.seconds, loop = scene ? scene->player.scene.duration : 0;
    const double slider_seconds = loop > 0 ? loop : stretch_seconds;
    const double start = floor(seconds / slider_seconds) * slider_seconds;
    draw_clock(ui, &row, ui_name("%.2f s", loop > 0 ? seconds - start : seconds));
    const double before = (seconds - start) / slider_seconds;
    double share = before;
    if (ui_slider(ui, row, "time", &share)) viewer->playing = false;
    if (share == before) return;
    /* Whole hundredths, and short of the next stretch. */
    double time =
        start + fmin(round(share * slider_seconds * 100), ceil(slider_seconds * 100) - 1) / 100;
    if (time != seconds) motion_set_time(viewer, time);
}

static void draw_camera_tools(Viewer *viewer, Rect *row, bool roomy) {
    Ui *ui = &viewer->ui;
    action_button(viewer, next_right(ui, row, 56, UI_GAP), ACTION_RESET);
    const NameTable tool_names = {"tool", TOOL_COUNT, ui_describe_row, tools};
    uint32_t clicked;
    if (ui_segments(ui, next_right(ui, row, roomy ? 184 : 132, roomy ? 2 * UI_MARGIN : UI_GAP),
                    "tool", &tool_names, 1U << viewer->tool, &clicked)) {
        viewer->tool = (Tool)clicked;
    }
}

static Rect row_in(const Ui *ui, Rect area) {
    return rect_centered(area, area.width - 2 * ui_pixels(ui, UI_MARGIN),
                         ui_pixels(ui, UI_CONTROL));
}

void bar_draw(Viewer *viewer, Rect area) {
    Ui *ui = &viewer->ui;
    draw_rect(&ui->target, area, COLOR_PANEL);
    draw_rect(&ui->target, cut_top(&area, ui_pixels(ui, 1)), COLOR_BORDER);
    const bool two_rows = screen_is_upright(viewer);
    Rect row = row_in(ui, two_rows ? cut_top(&area, area.height / 2) : area);

    action_icon_button(viewer, next_right(ui, &row, 32, UI_GAP), ICON_PANEL, ACTION_PANEL);
    const bool is_capture = snapshot_shows_capture(viewer->snapshot);
    if (!is_capture) draw_camera_tools(viewer, &row, area.width > ui_pixels(ui, 900));

    const bool replaying = viewer->request.replaying;
    const UiName replay_help =
        action_help("Play this one frame in the backend's own order", ACTION_REPLAY);
    const tw_description modes[] = {{"Live", "Play the scene's animation", 0},
                                    {"Replay", replay_help.text, 0}};
    const NameTable mode_names = {"mode", 2, ui_describe_row, modes};
    uint32_t clicked;
    if (ui_segments(ui, next_left(ui, &row, 116, UI_GAP), "mode", &mode_names, 1U << replaying,
                    &clicked) &&
        clicked != replaying) {
        actions[ACTION_REPLAY].run(viewer);
    }
    if (two_rows) row = row_in(ui, area);
    if (is_capture && !replaying) {
        ui_text(ui, row, ui_style(ui, UI_SMALL_TEXT, COLOR_MUTED, TEXT_LEFT),
                "A captured frame, with no camera or animation");
        return;
    }
    const bool playing = replaying ? viewer->replay_playing : viewer->playing;
    action_icon_button(viewer, next_left(ui, &row, 28, 2), ICON_BACK, ACTION_BACK);
    action_icon_button(viewer, next_left(ui, &row, 36, 2), playing ? ICON_PAUSE : ICON_PLAY,
                       ACTION_PLAY);
    action_icon_button(viewer, next_left(ui, &row, 28, UI_GAP), ICON_FORWARD, ACTION_FORWARD);
    if (replaying) {
        draw_replay_slider(viewer, row);
    } else {
        draw_time_slider(viewer, row);
    }
}
