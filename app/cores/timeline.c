/* A simulation as a picture: one panel for each case, all on the same scale of time. */
#include <math.h>

#include "app/cores/simulation.h"
#include "app/draw/colors.h"
#include "app/draw/shapes.h"

enum {
    WIDTH = 1280,
    MARGIN = 28,
    PADDING = 18,
    GAP = 14,
    HEADER = 142,
    FOOTER = 34,
    LINE = 24,
    NAMES = 76, /* the column of row names */
    AXIS = 22,
    SHARES = 26,
    PLOT_X = MARGIN + PADDING + NAMES,
    PLOT_WIDTH = WIDTH - PLOT_X - MARGIN - PADDING,
};

typedef struct Painter {
    const Simulation *simulation;
    const Bitmap *target;
    Fonts *fonts;
} Painter;

static TextStyle muted(float size, TextAlign align) {
    return (TextStyle){size, COLOR_MUTED, FONT_REGULAR, align};
}

static Rgba kind_color(const Simulation *simulation, uint32_t kind) {
    return rgba_hex(simulation->kinds[kind].color, 255);
}

static int32_t row_height(const SimulationCase *item) {
    return item->row_count <= 4 ? 30 : item->row_count <= 10 ? 16 : item->row_count <= 16 ? 12 : 8;
}

static bool has_shares(const Simulation *simulation, const SimulationCase *item) {
    for (uint32_t kind = 0; kind < simulation->kind_count; kind++) {
        if (item->shares[kind] > 0) return true;
    }
    return false;
}

static int32_t panel_height(const Simulation *simulation, const SimulationCase *item) {
    return PADDING + LINE + 6 + row_height(item) * (int32_t)item->row_count + AXIS +
           (has_shares(simulation, item) ? 2 * SHARES : 0) + PADDING / 2;
}

static int32_t x_of(const Simulation *simulation, double time) {
    return PLOT_X + (int32_t)floor(time / simulation->extent * PLOT_WIDTH + 0.5);
}

/* 1, 2 or 5 times a power of ten, for at most twelve ticks. */
static double tick_step(double extent) {
    double step = 1e-4;
    for (int i = 0; extent / step > 12; i++) step *= i % 3 == 1 ? 2.5 : 2;
    return step;
}

static void draw_axis(const Painter *painter, Rect plot) {
    const Simulation *simulation = painter->simulation;
    const double step = tick_step(simulation->extent);
    const int32_t y = plot.y + plot.height + 2;
    for (int i = 0; i * step <= simulation->extent * 1.000001; i++) {
        const int32_t x = x_of(simulation, i * step);
        draw_rect(painter->target, (Rect){x, plot.y, 1, plot.height + 3},
                  rgba_with_alpha(COLOR_BORDER, 150));
        text_printf(painter->target, painter->fonts, (Rect){x - 40, y, 80, AXIS - 4},
                    muted(11, TEXT_CENTER), "%g", i * step);
    }
    text_draw(painter->target, painter->fonts, (Rect){MARGIN + PADDING, y, NAMES, AXIS - 4},
              muted(11, TEXT_LEFT), simulation->unit);
}

/* Work is a bar, at least a pixel wide; a wait is a thin line behind it. */
static void draw_span(const Painter *painter, const Span *span, int32_t y, int32_t height) {
    const Rgba color = kind_color(painter->simulation, span->kind);
    const int32_t x = x_of(painter->simulation, span->start);
    const int32_t width = x_of(painter->simulation, span->end) - x;
    if (painter->simulation->kinds[span->kind].waits) {
        const int32_t thickness = height >= 16 ? 4 : 2;
        draw_rect(painter->target, (Rect){x, y + (height - thickness) / 2, width, thickness},
                  color);
        return;
    }
    const int32_t inset = height >= 30 ? 3 : 1;
    Rect bar = {x, y + inset, width > 1 ? width : 1, height - 2 * inset};
    if (!*span->label || width < 12) {
        draw_rect(painter->target, bar, color);
        return;
    }
    bar.width -= 2;
    draw_rounded(painter->target, bar, 4, color);
    text_draw(painter->target, painter->fonts, (Rect){x + 2, y, bar.width - 4, height},
              (TextStyle){11, COLOR_BACKDROP, FONT_BOLD, TEXT_CENTER}, span->label);
}

static void draw_shares(const Painter *painter, const SimulationCase *item, int32_t y) {
    const Simulation *simulation = painter->simulation;
    enum { HEIGHT = 18 };
    text_draw(painter->target, painter->fonts, (Rect){MARGIN + PADDING, y, NAMES, HEIGHT},
              muted(11, TEXT_LEFT), "waves' time");
    double before = 0;
    for (uint32_t kind = 0; kind < simulation->kind_count; kind++) {
        const int32_t x = x_of(simulation, before * simulation->extent);
        before += item->shares[kind];
        const Rect part = {x, y, x_of(simulation, before * simulation->extent) - x - 1, HEIGHT};
        if (part.width <= 0) continue;
        const bool waits = simulation->kinds[kind].waits;
        const TextStyle style = {11, waits ? COLOR_TEXT : COLOR_BACKDROP, FONT_REGULAR,
                                 TEXT_CENTER};
        char text[64];
        snprintf(text, sizeof text, "%s %.0f%%", simulation->kinds[kind].name,
                 100 * item->shares[kind]);
        draw_rect(painter->target, part,
                  rgba_with_alpha(kind_color(simulation, kind), waits ? 130 : 255));
        if (text_width(painter->fonts, style, text) + 8 > part.width) continue;
        text_draw(painter->target, painter->fonts, part, style, text);
    }
}

/* The waves may wait as much in two cases, while more of them keep the lanes far busier. */
static void draw_lane_use(const Painter *painter, const SimulationCase *item, int32_t y) {
    enum { HEIGHT = 18 };
    const Simulation *simulation = painter->simulation;
    const double use =
        simulation_figure(simulation, (uint32_t)(item - simulation->cases), "vector_use");
    const int32_t width = (int32_t)(use / 100 * PLOT_WIDTH);
    const bool fits = width > PLOT_WIDTH / 2;
    text_draw(painter->target, painter->fonts, (Rect){MARGIN + PADDING, y, NAMES, HEIGHT},
              muted(11, TEXT_LEFT), "lanes' time");
    draw_rect(painter->target, (Rect){PLOT_X, y, PLOT_WIDTH, HEIGHT}, COLOR_BORDER);
    draw_rect(painter->target, (Rect){PLOT_X, y, width, HEIGHT}, COLOR_TEXT);
    text_printf(painter->target, painter->fonts,
                (Rect){PLOT_X + (fits ? 0 : width) + 8, y, PLOT_WIDTH / 2, HEIGHT},
                (TextStyle){12, fits ? COLOR_BACKDROP : COLOR_TEXT, FONT_BOLD, TEXT_LEFT},
                "busy for %.0f%% of the run", use);
}

static void draw_heading(const Painter *painter, const SimulationCase *item, Rect line) {
    TextStyle style = {15, COLOR_TEXT, FONT_BOLD, TEXT_LEFT};
    line.width -=
        text_draw(painter->target, painter->fonts, line, muted(13, TEXT_RIGHT), item->summary);
    const int32_t used = GAP + text_draw(painter->target, painter->fonts, line, style, item->name);
    style = (TextStyle){14, COLOR_ACCENT, FONT_REGULAR, TEXT_LEFT};
    text_draw(painter->target, painter->fonts,
              (Rect){line.x + used, line.y, line.width - used, line.height}, style, item->variant);
}

static void draw_panel(const Painter *painter, const SimulationCase *item, Rect panel) {
    const int32_t height = row_height(item), left = panel.x + PADDING;
    const Rect plot = {PLOT_X, panel.y + PADDING + LINE + 2, PLOT_WIDTH,
                       height * (int32_t)item->row_count};
    draw_rounded(painter->target, panel, 10, COLOR_PANEL);
    draw_heading(painter, item,
                 (Rect){left, panel.y + PADDING - 6, panel.width - 2 * PADDING, LINE});
    draw_axis(painter, plot);
    for (uint32_t row = 0; row < item->row_count; row += height < 16 ? 4 : 1) {
        const Rect box = {left, plot.y + (int32_t)row * height + height / 2 - 8, NAMES, 16};
        text_draw(painter->target, painter->fonts, box, muted(11, TEXT_LEFT), item->rows[row]);
    }
    for (int waits = 1; waits >= 0; waits--) {
        for (const Span *span = item->spans; span < item->spans + item->span_count; span++) {
            if (painter->simulation->kinds[span->kind].waits != waits) continue;
            draw_span(painter, span, plot.y + (int32_t)span->row * height, height);
        }
    }
    if (has_shares(painter->simulation, item)) {
        draw_shares(painter, item, plot.y + plot.height + AXIS + 4);
        draw_lane_use(painter, item, plot.y + plot.height + AXIS + 4 + SHARES);
    }
}

static void draw_legend(const Painter *painter, bool waits, int32_t y) {
    const Simulation *simulation = painter->simulation;
    int32_t x = PLOT_X;
    for (uint32_t kind = 0; kind < simulation->kind_count; kind++) {
        if (simulation->kinds[kind].waits != waits || !simulation_uses_kind(simulation, kind))
            continue;
        if (x == PLOT_X) {
            text_draw(painter->target, painter->fonts, (Rect){MARGIN, y, PLOT_X - MARGIN, LINE},
                      muted(12, TEXT_LEFT), waits ? "Waiting for" : "Running");
        }
        const int32_t height = waits ? 4 : 12;
        draw_rounded(painter->target, (Rect){x, y + (LINE - height) / 2, 18, height}, 2,
                     kind_color(simulation, kind));
        x += 46 + text_draw(painter->target, painter->fonts, (Rect){x + 24, y, 200, LINE},
                            (TextStyle){12, COLOR_TEXT, FONT_REGULAR, TEXT_LEFT},
                            simulation->kinds[kind].name);
    }
}

bool simulation_draw(const Simulation *simulation, Fonts *fonts, Bitmap *picture, tw_error *error) {
    const Painter painter = {simulation, picture, fonts};
    const SimulationCase *end = simulation->cases + simulation->case_count;
    const int32_t width = WIDTH - 2 * MARGIN;
    int32_t height = HEADER + FOOTER, y = HEADER;
    for (const SimulationCase *item = simulation->cases; item < end; item++) {
        height += panel_height(simulation, item) + GAP;
    }
    if (!bitmap_resize(picture, WIDTH, height, error)) return false;
    draw_rect(picture, bitmap_rect(picture), COLOR_BACKDROP);
    text_draw(picture, fonts, (Rect){MARGIN, 18, width, 34},
              (TextStyle){24, COLOR_TEXT, FONT_BOLD, TEXT_LEFT}, simulation->title);
    text_draw(picture, fonts, (Rect){MARGIN, 52, width, LINE}, muted(15, TEXT_LEFT),
              simulation->about);
    draw_legend(&painter, false, HEADER - 2 * LINE - 10);
    draw_legend(&painter, true, HEADER - LINE - 10);
    for (const SimulationCase *item = simulation->cases; item < end; item++) {
        const Rect panel = {MARGIN, y, width, panel_height(simulation, item)};
        draw_panel(&painter, item, panel);
        y += panel.height + GAP;
    }
    text_printf(picture, fonts, (Rect){MARGIN, y - 4, width, LINE}, muted(12, TEXT_LEFT), "%s. %s.",
                simulation->caption, simulation->caveat);
    return true;
}
