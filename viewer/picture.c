/* The panes: showing them, moving the camera in them, and pointing at their tiles. */
#include "viewer/actions.h"
#include "viewer/motion.h"
#include "viewer/navigation.h"
#include "viewer/panel/tabs.h"
#include "viewer/preview.h"
#include "viewer/screen.h"

enum { CLICK_SLACK = 3, CARD_WIDTH = 256 };

static bool has_legend(const Request *request) {
    return overlays_any(&request->overlays) && !request->replaying;
}

static bool has_fixed_size(const Request *request) {
    return request->fixed_width && !request->compared;
}

/* As large as fits. A picture that grows threefold has visible pixels, which are kept equal. */
static Rect fitted(double width, double height, Rect area) {
    double scale = SDL_min(area.width / width, area.height / height);
    if (scale >= 3) scale = SDL_floor(scale);
    return rect_centered(area, (int32_t)(width * scale), (int32_t)(height * scale));
}

static CompareLayout lay_out(const Theme *theme, const Request *request, Rect area) {
    tw_backend backends[COMPARE_MAX_PANES];
    uint32_t count = request_backends(request, backends);
    if (count > 1) return compare_layout(theme, area, count, has_legend(request));
    const Rect pane =
        has_fixed_size(request) ? fitted(request->fixed_width, request->fixed_height, area) : area;
    return (CompareLayout){.count = 1, .panes = {pane}, .legend = legend_place(theme, area)};
}

/* A pass and a capture each have a size of their own, whatever was requested. */
static bool has_own_size(const Snapshot *snapshot) {
    return snapshot->request.shown.pass || snapshot_shows_capture(snapshot);
}

static CompareLayout lay_out_shown(const Theme *theme, const Snapshot *snapshot, Rect area) {
    CompareLayout layout = lay_out(theme, &snapshot->request, area);
    const Bitmap *painted = &snapshot->panes[0].painted;
    for (uint32_t i = 0; has_own_size(snapshot) && i < layout.count; i++)
        layout.panes[i] = fitted(painted->width, painted->height, layout.panes[i]);
    return layout;
}

void picture_fit_request(Viewer *viewer, Rect area) {
    Request *request = &viewer->request;
    const Rect pane = has_fixed_size(request) ? (Rect){0, 0, (int32_t)request->fixed_width,
                                                       (int32_t)request->fixed_height}
                                              : lay_out(&viewer->ui.theme, request, area).panes[0];
    const uint32_t width = (uint32_t)SDL_clamp(pane.width, 1 + request->render.stereo, TW_MAX_SIZE),
                   height = (uint32_t)SDL_clamp(pane.height, 1, TW_MAX_SIZE);
    if (request->render.width == width && request->render.height == height &&
        request->scale == viewer->ui.theme.scale) {
        return;
    }
    request->render.width = width;
    request->render.height = height;
    request->scale = viewer->ui.theme.scale;
    const bool follows_window = viewer_has_picture(viewer) && !has_own_size(viewer->snapshot);
    if (follows_window && (request->pin.x >= width || request->pin.y >= height))
        request->pin = (Pin){0};
    viewer_change(viewer, CHANGE_OPTIONS);
}

static PaneNote pane_note(const Snapshot *snapshot, const PaneSnapshot *pane) {
    if (snapshot_is_preview(snapshot)) return (PaneNote){0};
    return snapshot->request.replaying
               ? compare_note_progress(pane->replay_position, pane->replay_length)
               : compare_note_total(&snapshot->request.overlays, &pane->frame);
}

void picture_draw(Viewer *viewer, const Bitmap *target, Rect area) {
    const Snapshot *snapshot = viewer->snapshot;
    const Theme *theme = &viewer->ui.theme;
    const Bitmap *first = &snapshot->panes[0].painted;
    if (snapshot->pane_count != 1 || first->width != area.width || first->height != area.height)
        draw_rect(target, area, COLOR_BACKDROP);
    if (!snapshot->pane_count) return;
    const CompareLayout layout = lay_out_shown(theme, snapshot, area);
    for (uint32_t i = 0; i < snapshot->pane_count; i++) {
        const PaneSnapshot *pane = &snapshot->panes[i];
        draw_bitmap(target, layout.panes[i], &pane->painted);
        if (snapshot->pane_count == 1) break;
        compare_draw_title(target, theme, layout.titles[i],
                           tw_backend_describe(pane->frame.result.backend).name,
                           pane_note(snapshot, pane).text);
    }
    if (snapshot_is_preview(snapshot)) {
        preview_draw_label(viewer, target, area);
    } else if (has_legend(&snapshot->request)) {
        legend_draw(target, theme, layout.legend, &snapshot->request.overlays, snapshot->range);
    }
}

/* Where the pointer is in one eye's picture of a pane. */
static ViewPlace pointer_place(const Viewer *viewer, Rect pane) {
    const Pointer *pointer = &viewer->ui.pointer;
    const Request *request = &viewer->request;
    if (!rect_contains(pane, pointer->x, pointer->y) || request->shown.pass) return (ViewPlace){0};
    const double across = (double)(pointer->x - pane.x) / pane.width;
    const double fixed_aspect = request->camera.fixed_aspect;
    return navigation_place(request->render.stereo ? SDL_fmod(2 * across, 1) : across,
                            (double)(pointer->y - pane.y) / pane.height,
                            fixed_aspect > 0 ? fixed_aspect
                                             : render_options_aspect(&request->render));
}

static void move_camera(Viewer *viewer, Touch touch, Rect pane) {
    const int32_t height = SDL_max(pane.height, 1);
    const Pointer *pointer = &viewer->ui.pointer;
    Camera *camera = &viewer->request.camera;
    const bool has_camera = !snapshot_shows_capture(viewer->snapshot);
    if (has_camera && touch.hovered && pointer->wheel != 0) {
        if (viewer->tool == TOOL_FLY) {
            navigation_fly(camera, (tw_dvec3){0, 0, pointer->wheel * motion_stride(viewer) / 4});
        } else {
            navigation_zoom(camera, pointer->wheel, pointer_place(viewer, pane),
                            navigation_distance(&viewer->home));
        }
        preview_camera_moved(viewer);
    }
    if (pointer->pressed) viewer->dragged = 0;
    if (!touch.held || !(pointer->moved_x || pointer->moved_y)) return;
    viewer->dragged += SDL_abs(pointer->moved_x) + SDL_abs(pointer->moved_y);
    if (!has_camera || viewer->dragged <= ui_pixels(&viewer->ui, CLICK_SLACK)) return;
    const double across = (double)pointer->moved_x / height,
                 down = (double)pointer->moved_y / height;
    const bool left = pointer->button == SDL_BUTTON_LEFT;
    const bool shifted = SDL_GetModState() & KMOD_SHIFT && !viewer->flying;
    if (pointer->button == SDL_BUTTON_MIDDLE || (left && (viewer->tool == TOOL_PAN || shifted))) {
        navigation_pan(camera, across, down);
    } else if (left && viewer->tool == TOOL_ORBIT) {
        navigation_orbit(camera, across, down);
    } else {
        navigation_look(camera, across, down);
    }
    preview_camera_moved(viewer);
}

/* The window's pixels for each of the picture's. */
static double magnification(const Snapshot *shown, Rect pane) {
    return has_fixed_size(&shown->request) || has_own_size(shown)
               ? (double)pane.width / shown->panes[0].painted.width
               : 1;
}

static void outline_tile(Viewer *viewer, Rect pane, Pin pin, Rgba color) {
    const Ui *ui = &viewer->ui;
    const double side = COUNTED_TILE * magnification(viewer->snapshot, pane);
    const uint32_t column = pin.x / COUNTED_TILE, row = pin.y / COUNTED_TILE;
    const Bitmap view = bitmap_view(&ui->canvas, pane);
    const int32_t line = ui_pixels(ui, 1);
    const Rect tile = {(int32_t)(column * side), (int32_t)(row * side), (int32_t)side,
                       (int32_t)side};
    draw_outline(&view, rect_inset(tile, -3 * line), 3 * line, rgba_hex(0, 170));
    draw_outline(&view, rect_inset(tile, -2 * line), 2 * line, color);
}

static void draw_tile_card(Viewer *viewer, Rect area, Pin at) {
    Ui *ui = &viewer->ui;
    const PaneSnapshot *pane = &viewer->snapshot->panes[at.pane];
    const OverlaySet *set = &viewer->snapshot->request.overlays;
    const tw_tile_counters *tile = pane_snapshot_tile(pane, at.x, at.y);
    if (!tile) return;
    double value;
    const bool per_pixel = set->has_map && overlay_kind(set->map) == OVERLAY_KIND_PIXEL_HEAT &&
                           paint_value_at(set, &pane->frame, at.x, at.y, &value);
    const int32_t pad = ui_pixels(ui, 12), line = ui_pixels(ui, UI_LINE), gap = 2 * pad;
    const int32_t lines =
        1 + per_pixel + (int32_t)tile_counters_listed(tile, pane->frame.result.backend);
    Rect card = {ui->pointer.x + gap, ui->pointer.y + gap, ui_pixels(ui, CARD_WIDTH),
                 lines * line + pad};
    if (card.x + card.width > area.x + area.width) card.x -= card.width + 2 * gap;
    card.x = SDL_max(card.x, 0);
    card.y = SDL_max(SDL_min(card.y, area.y + area.height - card.height - pad), 0);
    theme_card(&ui->target, &ui->theme, card);
    ui->column = (Rect){card.x + pad, card.y + pad / 2, card.width - 2 * pad, 0};
    const Rect title = ui_row(ui, UI_LINE);
    text_printf(&ui->target, ui->theme.fonts, title,
                theme_text(&ui->theme, UI_SMALL_TEXT, FONT_BOLD, COLOR_TEXT), "Tile %u, %u",
                at.x / COUNTED_TILE, at.y / COUNTED_TILE);
    ui_text(ui, title, ui_style(ui, UI_SMALL_TEXT, COLOR_MUTED, TEXT_RIGHT), "click to pin");
    if (per_pixel) {
        ui_line(ui, (ListLine){.label = ui_name("%s here", overlay_describe(set->map).name).text,
                               .value = numeral_brief(value).text,
                               .chosen = true});
    }
    tile_counters_list(ui, tile, pane->frame.result.backend, set);
}

/* Pinning opens the inspector, which a double-click must not do on its way. */
static void take_click(Viewer *viewer, Rect pane, Pin at) {
    const Ui *ui = &viewer->ui;
    const bool can_focus = !has_own_size(viewer->snapshot);
    if (ui->pointer.doubled && can_focus) {
        action_focus(viewer, (ui->pointer.x - pane.x + 0.5) / pane.width,
                     (ui->pointer.y - pane.y + 0.5) / pane.height);
        return;
    }
    const bool inspecting = viewer->tab == TAB_INSPECT && !viewer->panel_hidden;
    viewer->click =
        (Click){at, ui->now + (can_focus && !inspecting ? WINDOW_DOUBLE_CLICK_MILLISECONDS : 0)};
}

static void pin_click_when_due(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    if (ui->pointer.pressed) viewer->click.due = 0; /* the user has gone on to something else */
    if (viewer->click.due == 0) return;
    if (ui->now < viewer->click.due) {
        ui_wake_at(ui, viewer->click.due);
        return;
    }
    viewer->click.due = 0;
    action_pin(viewer, viewer->click.pin);
    viewer->tab = TAB_INSPECT;
    viewer->panel_hidden = false;
    ui_wake_at(ui, ui->now);
}

void picture_interact(Viewer *viewer, Rect area) {
    Ui *ui = &viewer->ui;
    const Request *shown = &viewer->snapshot->request;
    const CompareLayout layout = lay_out_shown(&ui->theme, viewer->snapshot, area);
    const Touch touch = ui_touch(ui, "picture", area, NULL);
    Rect pane = layout.panes[0];
    Pin at = {0};
    for (uint32_t i = 0; touch.hovered && i < layout.count; i++) {
        if (!rect_contains(layout.panes[i], ui->pointer.x, ui->pointer.y)) continue;
        pane = layout.panes[i];
        const double scale = magnification(viewer->snapshot, pane);
        at = (Pin){true, i, (uint32_t)((ui->pointer.x - pane.x) / scale),
                   (uint32_t)((ui->pointer.y - pane.y) / scale)};
    }
    move_camera(viewer, touch, pane);
    if (at.present && !shown->replaying && touch.clicked &&
        viewer->dragged <= ui_pixels(ui, CLICK_SLACK))
        take_click(viewer, pane, at);
    pin_click_when_due(viewer);
    if (shown->replaying || snapshot_is_preview(viewer->snapshot)) return;
    if (shown->pin.present) {
        outline_tile(viewer, layout.panes[shown->pin.pane], shown->pin, COLOR_ACCENT);
    }
    if (!at.present) return;
    const bool curious = overlays_any(&shown->overlays) || viewer->tab == TAB_INSPECT;
    if (touch.held || !curious) return;
    for (uint32_t i = 0; i < layout.count; i++)
        outline_tile(viewer, layout.panes[i], at, COLOR_TEXT);
    draw_tile_card(viewer, area, at);
}
