#include "app/inspect/probe.h"
#include "viewer/actions.h"
#include "viewer/panel/tabs.h"

enum { MAGNIFIER_SIDE = 224 };

/* The pinned tile of the snapshot. */
typedef struct Pinned {
    Pin pin;
    const PaneSnapshot *pane;
    const Probe *probe;
} Pinned;

/* A triangle's order starts again in each pass, and never reaches the top byte. */
static uint64_t selection_key(const ProbeEvent *event) {
    return (event->event.order + 1) ^ (uint64_t)event->place.pass << 56;
}

static void toggle(uint64_t *selected, const ProbeEvent *event) {
    *selected = *selected == selection_key(event) ? 0 : selection_key(event);
}

static const ProbeEvent *chosen_triangle(const Viewer *viewer, const Probe *probe) {
    for (uint32_t i = 0; i < probe->count; i++) {
        if (selection_key(&probe->events[i]) == viewer->selection.triangle)
            return &probe->events[i];
    }
    return NULL;
}

static void draw_magnifier(Viewer *viewer, const Pinned *pinned) {
    static const char *const words[] = {"16", "8", "4"};
    static const NameTable spans = {"span", 3, names_describe_word, words};
    Ui *ui = &viewer->ui;
    Selection *selection = &viewer->selection;
    const int32_t side = SDL_max(ui_pixels(ui, MAGNIFIER_SIDE) / COUNTED_TILE, 1) * COUNTED_TILE;
    Rect row = cut_top(&ui->column, side);
    const Rect square = cut_left(&row, side);
    const MagnifierView view = {pinned->pin.x, pinned->pin.y, selection->span,
                                chosen_triangle(viewer, pinned->probe)};
    if (ui_shows(ui, square)) {
        magnifier_draw(&ui->target, &ui->theme, square, pinned->probe,
                       &pinned->pane->frame.result.pixels, view);
    }
    if (ui_touch(ui, "magnifier", square,
                 "Pixels, quads and samples. One triangle's samples have the colors of their "
                 "fates, and its helper lanes are hatched. Click to pick a pixel.")
            .clicked) {
        const Rect window = magnifier_window(pinned->probe, view);
        Pin pin = pinned->pin;
        pin.x =
            (uint32_t)(window.x + (ui->pointer.x - ui->area.x - square.x) * window.width / side);
        pin.y =
            (uint32_t)(window.y + (ui->pointer.y - ui->area.y - square.y) * window.height / side);
        if (pane_snapshot_tile(pinned->pane, pin.x, pin.y)) action_pin(viewer, pin);
    }
    cut_left(&row, ui_pixels(ui, UI_GAP));
    for (uint32_t i = 0; i < spans.count; i++) {
        const UiName label = ui_name("%s px", words[i]);
        const tw_description one = {label.text, "Pixels across the magnifier", 0};
        const uint32_t span = COUNTED_TILE >> i;
        uint32_t clicked;
        if (ui_segments(ui, cut_top(&row, ui_pixels(ui, UI_CONTROL)), spans.noun,
                        &(NameTable){"span", 1, ui_describe_row, &one}, selection->span == span,
                        &clicked)) {
            selection->span = span;
        }
        cut_top(&row, ui_pixels(ui, 4));
    }
    if (ui_button(ui, cut_bottom(&row, ui_pixels(ui, UI_CONTROL)), "Unpin", "Let go (Escape)")) {
        action_pin(viewer, (Pin){0});
    }
}

static void list_history(Viewer *viewer, const Pinned *pinned) {
    Ui *ui = &viewer->ui;
    const Pin pin = pinned->pin;
    uint32_t count = 0;
    ui_heading(ui, ui_name("History of pixel %u, %u", pin.x, pin.y).text);
    for (PixelFragment fragment = {0};
         probe_next_fragment(pinned->probe, pin.x, pin.y, &fragment);) {
        const tw_fragment_event *event = &fragment.source->event;
        const ObjectNames names = object_names(&fragment.source->name);
        char help[256];
        snprintf(help, sizeof help,
                 "Triangle %u of %.60s, material %.60s. Depth %.6g; %d of %u samples.",
                 event->triangle, names.node, names.material, (double)fragment.depth,
                 __builtin_popcount(fragment.samples), pinned->probe->samples);
        const UiName name = ui_name("fragment/%u", count++),
                     label = ui_name("%.48s #%u", names.node, event->triangle);
        const ListLine line = {.name = name.text,
                               .label = label.text,
                               .value = fate_name(event->fate),
                               .help = help,
                               .dot = fate_color(event->fate),
                               .clickable = true,
                               .chosen =
                                   viewer->selection.triangle == selection_key(fragment.source)};
        if (ui_line(ui, line)) toggle(&viewer->selection.triangle, fragment.source);
    }
    if (!count) ui_paragraph(ui, "No fragment reached this pixel.");
}

typedef struct FateSummary {
    char text[256];
    tw_fate commonest;
    uint32_t total;
} FateSummary;

static FateSummary summarize(const ProbeGroup *group) {
    FateSummary summary = {"", 0, 0};
    size_t used = 0;
    for (tw_fate fate = 0; fate < TW_FATE_COUNT && used < sizeof summary.text; fate++) {
        const uint32_t count = group->fragments[fate];
        if (!count) continue;
        if (count >= group->fragments[summary.commonest]) summary.commonest = fate;
        summary.total += count;
        used += (size_t)snprintf(summary.text + used, sizeof summary.text - used, "%s%u %s",
                                 used ? ", " : "Fragments: ", count, fate_name(fate));
    }
    return summary;
}

static void list_triangles(Viewer *viewer, const ProbeGroup *draw) {
    uint32_t count = 0;
    for (ProbeGroup triangle = {0}; probe_next_triangle(draw, &triangle);) {
        const FateSummary summary = summarize(&triangle);
        const UiName name = ui_name("triangle/%u", count++),
                     label = ui_name("triangle #%u", triangle.first->event.triangle),
                     value = ui_name("%u px", summary.total);
        const ListLine line = {.name = name.text,
                               .label = label.text,
                               .value = value.text,
                               .help = summary.text,
                               .dot = fate_color(summary.commonest),
                               .indented = true,
                               .clickable = true,
                               .chosen =
                                   viewer->selection.triangle == selection_key(triangle.first)};
        if (ui_line(&viewer->ui, line)) toggle(&viewer->selection.triangle, triangle.first);
    }
}

static void list_draws(Viewer *viewer, const Pinned *pinned) {
    Ui *ui = &viewer->ui;
    uint32_t count = 0;
    ui_heading(ui, "Draws in the tile");
    for (ProbeGroup draw = {0}; probe_next_draw(pinned->probe, &draw);) {
        const ObjectNames names = object_names(&draw.first->name);
        const FateSummary summary = summarize(&draw);
        char label[2 * sizeof names];
        snprintf(label, sizeof label, "%.24s  %s \u00B7 %s", describe_place(draw.first->place).text,
                 names.node, names.material);
        const UiName name = ui_name("draw/%u", count++),
                     value = ui_name("%u tri%s", draw.triangles, draw.triangles == 1 ? "" : "s");
        const bool open = viewer->selection.draw == selection_key(draw.first);
        const ListLine line = {.name = name.text,
                               .label = label,
                               .value = value.text,
                               .help = summary.text,
                               .dot = fate_color(summary.commonest),
                               .clickable = true,
                               .chosen = open};
        if (ui_line(ui, line)) toggle(&viewer->selection.draw, draw.first);
        if (open) list_triangles(viewer, &draw);
    }
    if (!count) ui_paragraph(ui, "Nothing was drawn in this tile.");
}

void inspect_tab(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    const Snapshot *snapshot = viewer->snapshot;
    const Pin pin = snapshot->request.pin;
    const PaneSnapshot *pane = &snapshot->panes[pin.pane];
    const tw_tile_counters *tile = pin.present ? pane_snapshot_tile(pane, pin.x, pin.y) : NULL;
    if (!tile || !pane->frame.observation) {
        ui_heading(ui, "No tile is pinned");
        ui_paragraph(ui, snapshot->request.replaying
                             ? "Leave the replay to inspect a tile."
                             : "Point at the picture for a tile's numbers. Click to pin the tile, "
                               "and see its draws, its triangles and every fragment that reached "
                               "the pixel.");
        return;
    }
    const Pinned pinned = {pin, pane, &pane->observation.probe};
    ui_heading(ui, ui_name("Tile %u, %u on %s", pin.x / COUNTED_TILE, pin.y / COUNTED_TILE,
                           tw_backend_describe(pane->frame.result.backend).name)
                       .text);
    ui_row(ui, 2);
    draw_magnifier(viewer, &pinned);
    list_history(viewer, &pinned);
    list_draws(viewer, &pinned);
    ui_heading(ui, "Counters of the tile");
    tile_counters_list(ui, tile, pane->frame.result.backend, &snapshot->request.overlays);
}
