#include "base/values.h"
#include "viewer/actions.h"
#include "viewer/panel/tabs.h"

static void list_maps(Viewer *viewer, const char *heading, OverlayKind kind) {
    Ui *ui = &viewer->ui;
    ui_heading(ui, heading);
    for (Overlay overlay = 0; overlay < OVERLAY_COUNT; overlay++) {
        if (overlay_kind(overlay) != kind || !action_offers_overlay(viewer, overlay)) continue;
        const tw_description description = overlay_describe(overlay);
        const bool on = overlays_have(&viewer->request.overlays, overlay);
        bool clicked = kind == OVERLAY_KIND_STRUCTURE
                           ? ui_switch(ui, description.name, description.help, on)
                           : ui_line(ui, (ListLine){.label = description.name,
                                                    .help = description.help,
                                                    .dot = on ? COLOR_ACCENT : COLOR_CHOSEN,
                                                    .clickable = true,
                                                    .chosen = on});
        if (clicked) action_toggle_overlay(viewer, overlay);
    }
}

static void scale_section(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    OverlaySet *set = &viewer->request.overlays;
    uint32_t clicked;
    ui_row(ui, 12);
    if (ui_segments(ui, ui_labeled(ui, "Colors", "The heat map's color scale"), "colors",
                    &colormap_names, 1U << set->colormap, &clicked)) {
        set->colormap = (Colormap)clicked;
        viewer_change(viewer, CHANGE_PAINT);
    }
    if (ui_switch(ui, "Lock range", "Keep the heat map's scale as the view or the backend changes",
                  set->range_locked) &&
        set->has_map && !snapshot_is_preview(viewer->snapshot)) {
        set->range_locked = !set->range_locked;
        set->range = viewer->snapshot->range;
        viewer_change(viewer, CHANGE_PAINT);
    }
}

static void pass_row(Viewer *viewer) {
    const Snapshot *snapshot = viewer->snapshot;
    uint32_t pass = viewer->request.shown.pass;
    if (snapshot->pass_count < 2 && !pass) return;
    const UiName shown = pass ? ui_name("%u of %u", pass, snapshot->pass_count) : ui_name("all");
    const NumberChange change = ui_number(
        &viewer->ui, "Pass", "Show one pass alone, or with 0 the finished picture", shown.text);
    if (snapshot->request.shown.pass)
        ui_paragraph(&viewer->ui, snapshot->panes[0].frame.result.label);
    if (change.step > 0 ? pass < snapshot->pass_count : pass > 0) pass += (uint32_t)change.step;
    if (change.typed && !value_count(change.typed, 0, snapshot->pass_count, &pass)) {
        viewer_notify(viewer, false, "The frame has %u passes", snapshot->pass_count);
    } else if (pass != viewer->request.shown.pass) {
        viewer->listed_pass = pass;
        action_show(viewer, (ShownImage){.pass = pass}, 0);
    }
}

void overlays_tab(Viewer *viewer) {
    scale_section(viewer);
    pass_row(viewer);
    list_maps(viewer, "Heat map of pixels", OVERLAY_KIND_PIXEL_HEAT);
    list_maps(viewer, "Heat map of tiles", OVERLAY_KIND_TILE_HEAT);
    list_maps(viewer, "Map of labels", OVERLAY_KIND_TILE_LABELS);
    list_maps(viewer, "Structure on top", OVERLAY_KIND_STRUCTURE);
}
