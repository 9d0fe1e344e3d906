#include <string.h>

#include "viewer/actions.h"
#include "viewer/panel/tabs.h"

static bool is_listed(const tw_tile_counters *tile, tw_counter counter, tw_backend backend) {
    return tile->value[counter] && overlay_applies((Overlay)counter, backend);
}

uint32_t tile_counters_listed(const tw_tile_counters *tile, tw_backend backend) {
    uint32_t count = 0;
    for (tw_counter counter = 0; counter < TW_COUNTER_COUNT; counter++) {
        count += is_listed(tile, counter, backend);
    }
    return count;
}

void tile_counters_list(Ui *ui, const tw_tile_counters *tile, tw_backend backend,
                        const OverlaySet *overlays) {
    for (tw_counter counter = 0; counter < TW_COUNTER_COUNT; counter++) {
        if (!is_listed(tile, counter, backend)) continue;
        const tw_description description = tw_counter_describe(counter);
        ui_line(ui, (ListLine){.label = description.name,
                               .value = number_grouped(tile->value[counter]).text,
                               .help = description.help,
                               .chosen = overlays_have(overlays, (Overlay)counter)});
    }
}

static const char *unit_of(tw_counter counter) {
    if (tw_counter_kind_of(counter) == TW_RATIO) return "%";
    return strstr(tw_counter_describe(counter).name, "bytes") ? "B" : "";
}

static void list_counters(Viewer *viewer, const char *heading, tw_counter_kind kind) {
    const InspectedFrame *frame = &shot_main_pane(viewer->shot)->frame;
    ui_heading(&viewer->ui, heading);
    for (tw_counter counter = 0; counter < TW_COUNTER_COUNT; counter++) {
        const tw_description description = tw_counter_describe(counter);
        if (tw_counter_kind_of(counter) != kind || !(description.backends >> frame->backend & 1) ||
            overlay_is_modeled((Overlay)counter)) {
            continue;
        }
        const NumberText value = number_grouped(frame->rendered.counters.value[counter]);
        const ListLine line = {.label = description.name,
                               .value = value.text,
                               .unit = unit_of(counter),
                               .help = description.help,
                               .clickable = kind == TW_PER_TILE,
                               .chosen =
                                   overlays_have(&viewer->request.overlays, (Overlay)counter)};
        if (ui_line(&viewer->ui, line)) action_toggle_overlay(viewer, (Overlay)counter);
    }
}

void counters_tab(Viewer *viewer) {
    const char *backend = tw_backend_describe(shot_main_pane(viewer->shot)->frame.backend).name;
    list_counters(viewer, ui_name("Tiles on %s: click to map", backend).text, TW_PER_TILE);
    list_counters(viewer, "Efficiency", TW_RATIO);
    list_counters(viewer, "Whole frame", TW_PER_FRAME);
}
