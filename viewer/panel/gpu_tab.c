/* What the frame would cost on a GPU: the figures of `tilewright profile`, as the camera moves. */
#include <math.h>

#include "viewer/actions.h"
#include "viewer/gpus.h"
#include "viewer/panel/tabs.h"

static void figure_line(Ui *ui, const Figure *figure, Rgba dot, const char *help) {
    const char *unit = figure_unit_shown(figure->unit);
    const UiName value = ui_name("%s%s%s", figure_format(figure).text, *unit ? " " : "", unit);
    ui_line(ui, (ListLine){.name = ui_name("figure/%s", figure->name).text,
                           .label = figure->label,
                           .value = value.text,
                           .help = help,
                           .dot = dot});
}

static void group_heading(Ui *ui, FigureGroup group) {
    const FigureGroupInfo info = figure_group_describe(group);
    ui_heading(ui, ui_name("%s (%s)", info.title, info.basis).text);
}

static void list_group(Ui *ui, const FrameFigures *measured, FigureGroup group) {
    bool headed = false;
    for (const Figure *figure = measured->figures; figure < measured->figures + measured->count;
         figure++) {
        if (figure->group != group || !figure->label || isnan(figure->value)) continue;
        if (!headed) group_heading(ui, group);
        headed = true;
        figure_line(ui, figure, (Rgba){0}, NULL);
    }
}

static const Figure *stream_figure(const FrameFigures *measured, tw_stream stream) {
    return figures_find(measured, ui_name("%s_bytes", tw_stream_describe(stream).name).text);
}

static void traffic_section(Ui *ui, const FrameFigures *measured, bool warm) {
    Figure total = *figures_find(measured, "dram_bytes");
    total.label = warm ? "Total, after earlier frames" : "Total, from empty caches";
    group_heading(ui, FIGURES_TRAFFIC);
    Rect bar = rect_centered(ui_row(ui, 18), ui->column.width, ui_pixels(ui, 10));
    double rest = total.value;
    for (tw_stream stream = 0; stream < TW_STREAM_COUNT && rest > 0; stream++) {
        const double bytes = stream_figure(measured, stream)->value;
        draw_rect(&ui->target, cut_left(&bar, (int32_t)lround(bar.width * bytes / rest)),
                  category_color(stream + 1));
        rest -= bytes;
    }
    for (tw_stream stream = 0; stream < TW_STREAM_COUNT; stream++) {
        figure_line(ui, stream_figure(measured, stream), category_color(stream + 1),
                    tw_stream_describe(stream).help);
    }
    figure_line(
        ui, &total, (Rgba){0},
        "Read and written in this frame. Caches and signatures last until an option changes.");
}

/* Each unit's time at its peak rate, against the longest. */
static void pass_bars(Ui *ui, const LowerBound *bound) {
    for (GpuStage unit = 0; unit < GPU_STAGE_COUNT; unit++) {
        const double seconds = bound->stage_seconds[unit];
        TextStyle style = ui_style(ui, UI_SMALL_TEXT, COLOR_MUTED, TEXT_LEFT);
        Rect row = ui_row(ui, 16);
        cut_left(&row, ui_pixels(ui, 14));
        ui_text(ui, cut_left(&row, ui_pixels(ui, 68)), style, gpu_stage_title(unit));
        style.align = TEXT_RIGHT;
        ui_text(ui, cut_right(&row, ui_pixels(ui, 80)), style,
                ui_name("%s ms", numeral_fixed(seconds * 1e3, 3).text).text);
        Rect bar = rect_centered(row, row.width, ui_pixels(ui, 6));
        draw_rect(&ui->target, bar, COLOR_CONTROL);
        bar.width = seconds > 0 ? (int32_t)ceil(bar.width * (seconds / bound->seconds)) : 0;
        draw_rect(&ui->target, bar, COLOR_FAINT);
    }
}

static void time_section(Ui *ui, const FrameFigures *measured, const PassBounds *bounds) {
    static const char help[] = "A lower bound: each pass's counted work at the preset's peak "
                               "rates. Latency is left out, so a real frame takes longer.";
    group_heading(ui, FIGURES_TIME);
    figure_line(ui, figures_find(measured, "least_ms"), (Rgba){0}, help);
    const char *doubt = bottleneck_doubt(measured->bottleneck);
    ui_line(ui,
            (ListLine){.label = "Bottleneck",
                       .value = bottleneck_title(measured->bottleneck),
                       .help = doubt ? doubt : "The stage that is busiest for most of that time."});
    if (bounds->count == 1) {
        pass_bars(ui, &bounds->passes->time.bound);
        return;
    }
    for (uint32_t i = 0; i < bounds->count; i++) {
        const PassBound *pass = &bounds->passes[i];
        ui_line(ui, (ListLine){.label = pass->label,
                               .value = ui_name("%s ms", figure_format(&pass->figure).text).text,
                               .help = help,
                               .indented = true});
    }
}

/* The Overlays tab has these and the model's other maps. */
static void map_row(Viewer *viewer) {
    static const tw_counter maps[] = {TW_COUNTER_DRAM_BYTES, TW_COUNTER_TEXTURE_CACHE_MISSES,
                                      TW_COUNTER_COMPRESSION_MODE};
    static const tw_description rows[] = {{"bytes", "Each tile's DRAM traffic", 0},
                                          {"misses", "Each tile's texture cache misses", 0},
                                          {"mode", "How far each tile's color is compressed", 0}};
    static const NameTable names = {"map", sizeof maps / sizeof *maps, ui_describe_row, rows};
    Ui *ui = &viewer->ui;
    uint32_t lit = 0, clicked;
    for (uint32_t i = 0; i < names.count; i++) {
        lit |= (uint32_t)overlays_have(&viewer->request.overlays, (Overlay)maps[i]) << i;
    }
    const Rect field = ui_labeled(ui, "Map", "Click again to turn it off. Overlays has more.");
    if (ui_segments(ui, field, "map", &names, lit, &clicked) && viewer->request.gpu.name) {
        action_toggle_overlay(viewer, (Overlay)maps[clicked]);
    }
}

static void picker_section(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    const NameTable choices = gpu_choices(viewer->options);
    const char *shown =
        choices.describe(choices.rows, gpu_choice_of(viewer->request.gpu.name)).name;
    uint32_t picked;
    ui_row(ui, UI_GAP);
    if (ui_menu(ui, "Preset",
                action_help("The GPU whose backend, limits and caches are used", ACTION_GPU).text,
                &choices, shown, &picked)) {
        action_choose_gpu(viewer, picked);
    }
    const GpuOptions *gpu = &viewer->snapshot->request.gpu;
    if (!gpu->name) {
        ui_paragraph(ui, "Choose a GPU to follow the frame through its caches to DRAM. The picture "
                         "stays the same, but takes longer to draw.");
        return;
    }
    ui_paragraph(ui, gpu->preset.title);
    if (gpu->backend != gpu->preset.backend) {
        ui_paragraph(ui, ui_name("Its caches under the %s backend: no such chip exists.",
                                 tw_backend_describe(gpu->backend).name)
                             .text);
    }
}

void gpu_tab(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    const PaneSnapshot *pane = snapshot_main_pane(viewer->snapshot);
    const FrameFigures *measured = &pane->measured;
    picker_section(viewer);
    if (!pane->bounds.count) {
        if (viewer->snapshot->request.gpu.name)
            ui_paragraph(ui, "Leave the replay to see the frame's cost.");
        return;
    }
    map_row(viewer);
    traffic_section(ui, measured, pane->warm);
    time_section(ui, measured, &pane->bounds);
    list_group(ui, measured, FIGURES_SHADERS);
    list_group(ui, measured, FIGURES_COST);
    list_group(ui, measured, FIGURES_CACHES);
    list_group(ui, measured, FIGURES_COMPRESSION);
}
