/* An anti-aliasing test chart. Every pattern is geometry, since multisampling smooths only the
   edges of triangles. */
#include "scenes/builtin/builders.h"
#include "scenes/builtin/kit/flat.h"
#include "scenes/builtin/kit/shapes.h"

enum { BACKDROP = 0x20242B, PAPER = 0xFFFFFF, INK = 0x000000, CAPTION = 0xC9D1DC };

#define PANEL_WIDTH 5.0
#define PANEL_HEIGHT 3.7
#define PIXEL (9.0 / 720) /* in a picture 720 pixels high */

/* Patterns are drawn about the origin, within 2.4 to each side and 1.75 up and down. */

static void draw_star(Builder *builder) {
    enum { SPOKES = 48 };
    for (int i = 0; i < SPOKES; i++) {
        const tw_dvec3 wedge[] = {{0, 0, 0},
                                  vec_polar(360.0 * i / SPOKES, 1.75),
                                  vec_polar(360 * (i + 0.5) / SPOKES, 1.75)};
        shape_fan(builder, vec(0, 0, 0), wedge, COUNT_OF(wedge));
    }
}

/* Bars that lean a little more from one to the next; `along` and `across` are half the pattern. */
static void draw_leaning_bars(Builder *builder, tw_dvec3 along, tw_dvec3 across) {
    enum { BARS = 8 };
    for (int i = 0; i < BARS; i++) {
        double place = 1.7 * i / (BARS - 1) - 0.87, lean = 0.008 + 0.0013 * i * i;
        flat_line(builder, vec_along(tw_dvec3_scale(along, -1), across, place - lean),
                  vec_along(along, across, place + lean), 0.11 * tw_dvec3_length(across));
    }
}

static void draw_near_horizontal(Builder *builder) {
    draw_leaning_bars(builder, vec(2.3, 0, 0), vec(0, 1.7, 0));
}

static void draw_near_vertical(Builder *builder) {
    draw_leaning_bars(builder, vec(0, 1.65, 0), vec(2.35, 0, 0));
}

/* From 4 pixels wide down to a sixteenth of one. */
static void draw_thin_lines(Builder *builder) {
    double width = 4 * PIXEL;
    for (int i = 0; i <= 24; i++) {
        double x = 0.17 * i - 2.3;
        flat_line(builder, vec(x, -1.65, 0), vec(x + 0.5, 1.65, 0), width);
        width *= sqrt(sqrt(0.5));
    }
}

/* A zone plate: rings of equal area, ever thinner. */
static void draw_circles(Builder *builder) {
    enum { RINGS = 28 };
    for (int i = 0; i < RINGS; i++) {
        shape_ring(builder, vec(0, 0, 0), 1.75 * sqrt((i + 0.5) / RINGS),
                   1.75 * sqrt((i + 1.0) / RINGS), 128);
    }
}

/* A checkered floor in perspective, projected by hand and cut off at the panel's sides. */
static tw_dvec3 checker_corner(int column, int row) {
    double scale = 5.0 / (5 + row);
    return vec(greater(lesser(0.62 * (column + 0.3) * scale, 2.4), -2.4), 1.95 - 3.7 * scale, 0);
}

static void draw_checker(Builder *builder) {
    enum { ROWS = 72, HALF_COLUMNS = 62 };
    for (int row = 0; row < ROWS; row++) {
        for (int column = row % 2 - HALF_COLUMNS; column < HALF_COLUMNS; column += 2) {
            uint32_t first = builder->vertex_count;
            for (int i = 0; i < 4; i++) {
                builder_vertex(builder,
                               (Vertex){.position = checker_corner(column + i % 2, row + i / 2),
                                        .normal = {0, 0, 1},
                                        .color = {1, 1, 1}});
            }
            builder_grid(builder, first, 1, 1);
        }
    }
}

bool chart_build(Scene *scene) {
    static const struct {
        const char *name, *caption;
        void (*draw)(Builder *builder);
    } panels[] = {
        {"Siemens star", "SIEMENS STAR", draw_star},
        {"near-horizontal edges", "NEAR HORIZONTAL", draw_near_horizontal},
        {"near-vertical edges", "NEAR VERTICAL", draw_near_vertical},
        {"circles", "CIRCLES", draw_circles},
        {"thin lines", "THIN LINES", draw_thin_lines},
        {"checker", "RECEDING CHECKER", draw_checker},
    };
    Builder builder = builder_open(scene);
    uint32_t ink = flat_begin(&builder);
    for (int i = 0; i < COUNT_OF(panels); i++) {
        flat_pen(&builder, INK, 2);
        panels[i].draw(&builder);
        flat_pen(&builder, PAPER, 1);
        flat_box(&builder, 0, 0, PANEL_WIDTH, PANEL_HEIGHT, 0.08);
        flat_pen(&builder, CAPTION, 1);
        flat_text(&builder, 0, -PANEL_HEIGHT / 2 - 0.25, 0.16, panels[i].caption);
        builder_place(&builder, panels[i].name, builder_primitive(&builder, ink),
                      pose_at(vec(5.25 * (i % 3 - 1), i < 3 ? 2.38 : -1.98, 0)));
    }
    flat_pen(&builder, BACKDROP, 0);
    flat_box(&builder, 0, 0, 24, 18, 0);
    builder_object(&builder, "backdrop", ink);
    return builder_close(&builder);
}
