#include "viewer/actions.h"

#include <stdlib.h>

#include "app/files/document.h"
#include "app/inspect/tables.h"
#include "images/png_write.h"
#include "viewer/command.h"
#include "viewer/gpus.h"
#include "viewer/keys.h"
#include "viewer/motion.h"
#include "viewer/navigation.h"
#include "viewer/preview.h"
#include "viewer/saving.h"
#include "viewer/screen.h"

bool action_offers_overlay(const Viewer *viewer, Overlay overlay) {
    if (overlay_needs_gpu(overlay) && !viewer->request.gpu.name) return false;
    for (uint32_t backend = 0; backend < TW_BACKEND_COUNT; backend++) {
        if (viewer_backends(viewer) >> backend & 1 && overlay_applies(overlay, (tw_backend)backend))
            return true;
    }
    return false;
}

static void backends_changed(Viewer *viewer) {
    for (Overlay overlay = 0; overlay < OVERLAY_COUNT; overlay++) {
        OverlaySet *set = &viewer->request.overlays;
        if (overlays_have(set, overlay) && !action_offers_overlay(viewer, overlay)) {
            overlays_switch(set, overlay, false);
        }
    }
    viewer->history.count = 0;
    viewer_change(viewer, CHANGE_OPTIONS);
}

void action_choose_backend(Viewer *viewer, tw_backend backend) {
    Request *request = &viewer->request;
    /* Among those side by side, it only changes whose settings and counters the panel shows. */
    if (request->compared >> backend & 1) {
        request->compared = viewer_backends(viewer) & ~(1U << backend);
    }
    request->gpu.backend = backend;
    backends_changed(viewer);
}

void action_choose_gpu(Viewer *viewer, uint32_t choice) {
    Request *request = &viewer->request;
    GpuOptions gpu = request->gpu;
    tw_error error;
    if (!gpu_choice_apply(viewer->options, choice, &gpu, &error) ||
        !render_options_check(&request->render, &gpu, &error)) {
        viewer_notify(viewer, false, "%s", error.message);
        return;
    }
    const tw_backend backend = gpu.backend;
    gpu.backend = request->gpu.backend;
    request->gpu = gpu;
    action_choose_backend(viewer, backend);
}

void action_compare(Viewer *viewer, uint32_t backends) {
    Request *request = &viewer->request;
    request->compared = backends & ~(1U << request->gpu.backend);
    request->pin.present = false;
    backends_changed(viewer);
}

void action_toggle_overlay(Viewer *viewer, Overlay overlay) {
    OverlaySet *set = &viewer->request.overlays;
    overlays_switch(set, overlay, !overlays_have(set, overlay));
    if (overlay_kind(overlay) != OVERLAY_KIND_STRUCTURE) set->range_locked = false;
    viewer->request.replaying = false;
    viewer_change(viewer, CHANGE_PAINT);
}

void action_show(Viewer *viewer, ShownImage shown, uint32_t draw) {
    Request *request = &viewer->request;
    if (shown.pass != request->shown.pass) request->pin = (Pin){0};
    request->shown = shown;
    request->draw = draw;
    viewer_look_again(viewer);
}

void action_pin(Viewer *viewer, Pin pin) {
    viewer->request.pin = pin;
    viewer->selection.triangle = 0;
    viewer_change(viewer, CHANGE_PAINT);
}

/* Says so if the scene lacks it. */
static bool scene_has(Viewer *viewer, const char *what) {
    if (!snapshot_shows_capture(viewer->snapshot)) return true;
    viewer_notify(viewer, false, "A capture is one finished frame, with no %s", what);
    return false;
}

static void reset_camera(Viewer *viewer) {
    if (!scene_has(viewer, "camera to move")) return;
    viewer->request.camera = viewer->home;
    viewer->request.aim.kind = AIM_NONE;
    viewer_change(viewer, CHANGE_VIEW);
}

static void aim_camera(Viewer *viewer, Aim aim) {
    if (!scene_has(viewer, "camera to move")) return;
    aim.number = viewer->request.aim.number + 1;
    viewer->request.aim = aim;
    preview_end(viewer);
    viewer_change(viewer, CHANGE_VIEW);
}

void action_view(Viewer *viewer, StandardView view) {
    viewer->turning &= view == VIEW_FIT;
    aim_camera(viewer, (Aim){AIM_VIEW, .view = view});
}

void action_focus(Viewer *viewer, double across, double down) {
    aim_camera(viewer, (Aim){AIM_FOCUS, .across = across, .down = down});
}

void action_toggle_projection(Viewer *viewer) {
    Camera *camera = &viewer->request.camera;
    if (!scene_has(viewer, "camera to move")) return;
    if (camera->fixed_aspect > 0) {
        viewer_notify(viewer, false, "A flat scene has no perspective");
        return;
    }
    navigation_take_over(camera);
    camera->orthographic = !camera->orthographic;
    /* A view that is being drawn would bring back the camera as it was. */
    viewer->request.aim.number++;
    viewer_change(viewer, CHANGE_VIEW);
}

static void play(Viewer *viewer) {
    if (!viewer->request.replaying) {
        viewer->playing = !viewer->playing && scene_has(viewer, "animation");
        return;
    }
    viewer->replay_playing = !viewer->replay_playing;
    if (viewer->request.replay_share >= 1) motion_set_replay(viewer, 0);
}

static void step_back(Viewer *viewer) {
    if (viewer->request.replaying || scene_has(viewer, "animation")) motion_step(viewer, -1);
}

static void step_forward(Viewer *viewer) {
    if (viewer->request.replaying || scene_has(viewer, "animation")) motion_step(viewer, 1);
}

static void toggle_replay(Viewer *viewer) {
    viewer->replay_playing = viewer->request.replaying = !viewer->request.replaying;
    motion_set_replay(viewer, 0);
}

static void next_backend(Viewer *viewer) {
    action_choose_backend(viewer, (viewer->request.gpu.backend + 1) % TW_BACKEND_COUNT);
}

static void next_gpu(Viewer *viewer) {
    const uint32_t current = gpu_choice_of(viewer->request.gpu.name);
    action_choose_gpu(viewer, (current + 1) % gpu_choices(viewer->options).count);
    viewer->tab = TAB_GPU;
}

static void toggle_compare(Viewer *viewer) {
    action_compare(viewer, viewer->request.compared ? 0 : TW_ON_ALL);
}

static void next_msaa(Viewer *viewer) {
    if (!scene_has(viewer, "choice of samples")) return;
    RenderOptions options = viewer->request.render;
    options.samples = options.samples == 16 ? 1 : SDL_max(options.samples * 2, 4);
    viewer_configure(viewer, &options, &viewer->request.gpu);
}

/* After the last map comes none. */
static void next_map(Viewer *viewer) {
    const OverlaySet *set = &viewer->request.overlays;
    Overlay next = set->has_map ? set->map + 1 : 0;
    while (next < OVERLAY_FIRST_STRUCTURE && !action_offers_overlay(viewer, next)) next++;
    action_toggle_overlay(viewer, next < OVERLAY_FIRST_STRUCTURE ? next : set->map);
}

static void toggle_grid(Viewer *viewer) {
    action_toggle_overlay(viewer, OVERLAY_TILE_GRID);
}

static void toggle_wireframe(Viewer *viewer) {
    action_toggle_overlay(viewer, OVERLAY_WIREFRAME);
}

static void save(Viewer *viewer, const char *extension, const void *bytes, size_t size) {
    SavedName name;
    tw_error error;
    if (saving_write(extension, bytes, size, &name, &error)) {
        viewer_notify(viewer, false, "Saved %s in %s", name.text,
                      viewer->window.is_page ? "your downloads" : "the current folder");
    } else {
        viewer_notify(viewer, true, "%s", error.message);
    }
}

/* If a preview is shown, the action is run again when the full picture has arrived. */
static bool waits_for_full_picture(Viewer *viewer, void (*action)(Viewer *)) {
    if (!snapshot_is_preview(viewer->snapshot)) return false;
    viewer->preview.waiting = action;
    preview_end(viewer);
    return true;
}

static void save_screenshot(Viewer *viewer) {
    if (waits_for_full_picture(viewer, save_screenshot)) return;
    Bitmap picture = {0};
    uint8_t *png = NULL;
    size_t size;
    tw_error error;
    bool drawn = screen_copy_picture(viewer, &picture, &error);
    const tw_pixels pixels = bitmap_pixels(&picture);
    if (drawn && png_encode(&pixels, &png, &size, &error)) {
        save(viewer, "png", png, size);
    } else {
        viewer_notify(viewer, true, "%s", error.message);
    }
    free(png);
    bitmap_free(&picture);
}

static void save_tiles(Viewer *viewer) {
    if (waits_for_full_picture(viewer, save_tiles)) return;
    const Snapshot *snapshot = viewer->snapshot;
    if (snapshot->request.replaying) {
        viewer_notify(viewer, false, "Leave the replay to save the frame's tiles");
        return;
    }
    Document table;
    tw_error error;
    const bool open = document_open(&table, &error);
    if (open) tables_write_tile_header(table.stream);
    for (uint32_t i = 0; open && i < snapshot->pane_count; i++) {
        tables_write_tile_rows(table.stream, 0, &snapshot->panes[i].frame);
    }
    if (open && document_flush(&table, &error)) {
        save(viewer, "csv", table.text, table.size);
    } else {
        viewer_notify(viewer, true, "%s", error.message);
    }
    document_close(&table);
}

static void copy_command(Viewer *viewer) {
    Document command;
    tw_error error;
    const bool open = document_open(&command, &error);
    if (!open || !command_write(command.stream, viewer->snapshot, &error) ||
        !document_flush(&command, &error)) {
        viewer_notify(viewer, true, "%s", error.message);
    } else if (SDL_SetClipboardText(command.text) != 0) {
        viewer_notify(viewer, true, "cannot use the clipboard: %s", SDL_GetError());
    } else {
        viewer_notify(viewer, false, "Copied: %s", command.text);
    }
    document_close(&command);
}

static void toggle_panel(Viewer *viewer) {
    viewer->panel_hidden = !viewer->panel_hidden;
}

static void toggle_help(Viewer *viewer) {
    viewer->help_shown = !viewer->help_shown;
}

const Action actions[ACTION_COUNT] = {
    [ACTION_RESET] = {SDLK_RETURN, "Reset", "Reset the camera", reset_camera},
    [ACTION_PLAY] = {SDLK_SPACE, "Play", "Play or pause", play},
    [ACTION_BACK] = {SDLK_LEFT, "Back", "Step back", step_back},
    [ACTION_FORWARD] = {SDLK_RIGHT, "Forward", "Step forward", step_forward},
    [ACTION_REPLAY] = {SDLK_r, "Replay", "Replay this frame slowly", toggle_replay},
    [ACTION_BACKEND] = {SDLK_b, "Backend", "Next backend", next_backend},
    [ACTION_COMPARE] = {SDLK_v, "Compare", "All backends side by side", toggle_compare},
    [ACTION_GPU] = {SDLK_u, "GPU", "Next GPU", next_gpu},
    [ACTION_MSAA] = {SDLK_n, "MSAA", "Next sample count", next_msaa},
    [ACTION_MAP] = {SDLK_m, "Map", "Next heat map", next_map},
    [ACTION_GRID] = {SDLK_g, "Grid", "Tile grid", toggle_grid},
    [ACTION_WIREFRAME] = {SDLK_f, "Wireframe", "Wireframe", toggle_wireframe},
    [ACTION_SCREENSHOT] = {SDLK_p, "Save PNG", "Save the picture as PNG", save_screenshot},
    [ACTION_TILES] = {SDLK_t, "Save CSV", "Save the tiles as CSV", save_tiles},
    [ACTION_COMMAND] = {SDLK_c, "Copy command", "Copy the render command", copy_command},
    [ACTION_PANEL] = {SDLK_TAB, "Panel", "Show or hide the panel", toggle_panel},
    [ACTION_HELP] = {SDLK_h, "Help", "Keys and mouse", toggle_help},
};

UiName action_help(const char *help, ActionId action) {
    return ui_name("%s (%s)", help, keys_label(actions[action].key));
}

void action_button(Viewer *viewer, Rect rect, ActionId action) {
    const Action *row = &actions[action];
    if (ui_button(&viewer->ui, rect, row->label, action_help(row->help, action).text) &&
        viewer_has_picture(viewer)) {
        row->run(viewer);
    }
}

void action_icon_button(Viewer *viewer, Rect rect, Icon icon, ActionId action) {
    const Action *row = &actions[action];
    if (ui_icon_button(&viewer->ui, rect, icon, row->label, action_help(row->help, action).text) &&
        viewer_has_picture(viewer)) {
        row->run(viewer);
    }
}
