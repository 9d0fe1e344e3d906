/* A match-three puzzle waiting for the player's move. Only the hinted gem and one star move, so
   nearly every tile is the same from one frame to the next. */
#include "scenes/builtin/builders.h"
#include "scenes/builtin/kit/flat.h"
#include "scenes/builtin/kit/motion.h"
#include "scenes/builtin/kit/shapes.h"

enum { BOARD_SIDE = 8, GEM_KINDS = 6, HINT_ROW = 4, HINT_COLUMN = 3 };
enum { SKY_LAYER = 0, LAND_LAYER = 3, PANEL_LAYER = 10, PIECE_LAYER = 15 };
enum { WHITE = 0xFFFFFF, CREAM = 0xFFF6E0, PLUM = 0x5B2E83, GOLD = 0xFFC928, AMBER = 0xD98A12 };

#define SQUARE 0.98
#define SIDE_PANEL_X 6.15

/* Top row first; no three in a line yet. */
static const char *const board[BOARD_SIDE] = {"01425310", "23150442", "54032151", "10541023",
                                              "32205435", "45124310", "20351542", "13402105"};

static void draw_gem_outline(Builder *builder, int kind, double y, double size) {
    switch (kind) {
    case 0:
        flat_disk(builder, 0, y, 0.38 * size);
        break;
    case 1:
        flat_box(builder, 0, y, 0.68 * size, 0.68 * size, 0.17 * size);
        break;
    case 2:
        flat_star(builder, 0, y - 0.02, 0.45 * size, 0.27 * size, 5);
        break;
    case 3:
        flat_star(builder, 0, y, 0.42 * size, 0.364 * size, 6);
        break;
    case 4:
        flat_star(builder, 0, y, 0.44 * size, 0.33 * size, 4);
        break;
    default:
        for (int petal = 0; petal < 5; petal++) {
            tw_dvec3 at = vec_polar(90 + 72 * petal, 0.2 * size);
            flat_disk(builder, at.x, y + at.y, 0.205 * size);
        }
    }
}

static uint32_t make_gem(Builder *builder, uint32_t ink, int kind) {
    static const uint32_t shades[GEM_KINDS][3] = {
        {0xA8142E, 0xF23450, 0xFF7080}, {0x1E8A36, 0x44C84E, 0x86E878},
        {AMBER, GOLD, 0xFFE678},        {0x1458B8, 0x2E96F5, 0x74C8FF},
        {0xC4500C, 0xFF8626, 0xFFB468}, {0xA82C98, 0xEE62D4, 0xFFA4EC}};
    static const double sizes[] = {1, 0.94, 0.58}, heights[] = {-0.03, 0.015, 0.04};
    for (int i = 0; i < 3; i++) {
        flat_pen(builder, shades[kind][i], PIECE_LAYER + i);
        draw_gem_outline(builder, kind, heights[i], sizes[i]);
    }
    flat_pen(builder, WHITE, PIECE_LAYER + 3);
    flat_disk(builder, -0.11, 0.16, 0.055);
    return builder_primitive(builder, ink);
}

static tw_dvec3 square_center(int row, int column) {
    return vec((column - 3.5) * SQUARE, (3.5 - row) * SQUARE, 0);
}

static void add_gems(Builder *builder, uint32_t ink) {
    for (int kind = 0; kind < GEM_KINDS; kind++) {
        uint32_t gem = make_gem(builder, ink, kind);
        for (int i = 0; i < BOARD_SIDE * BOARD_SIDE; i++) {
            int row = i / BOARD_SIDE, column = i % BOARD_SIDE;
            if (board[row][column] - '0' != kind) continue;
            uint32_t node = builder_place(builder, "gem", gem, pose_at(square_center(row, column)));
            if (row != HINT_ROW || column != HINT_COLUMN) continue;
            motion_add(builder, node, (Motion){.slide = {0, 0.07, 0}, .period_seconds = 0.9});
        }
        if (kind % 2) continue;
        builder_place(builder, "goal", gem,
                      pose_at(vec(SIDE_PANEL_X - 0.6, 2.65 - 0.475 * kind, 0)));
    }
}

static void draw_panel(Builder *builder, double x, double y, double width, double height,
                       uint32_t color) {
    flat_pen(builder, PLUM, PANEL_LAYER);
    flat_box(builder, x, y - 0.04, width + 0.26, height + 0.34, 0.4);
    flat_pen(builder, WHITE, PANEL_LAYER + 1);
    flat_box(builder, x, y, width + 0.14, height + 0.14, 0.34);
    flat_pen(builder, color, PANEL_LAYER + 2);
    flat_box(builder, x, y, width, height, 0.28);
}

static void draw_board(Builder *builder) {
    draw_panel(builder, 0, 0, BOARD_SIDE * SQUARE + 0.2, BOARD_SIDE * SQUARE + 0.2, 0x3A2A78);
    for (int i = 0; i < BOARD_SIDE * BOARD_SIDE; i++) {
        int row = i / BOARD_SIDE, column = i % BOARD_SIDE;
        uint32_t color = (row + column) % 2 ? 0x4C3C98 : 0x5C4CB0;
        flat_pen(builder, row == HINT_ROW && column == HINT_COLUMN ? CREAM : color,
                 PANEL_LAYER + 3);
        tw_dvec3 center = square_center(row, column);
        flat_box(builder, center.x, center.y, SQUARE - 0.05, SQUARE - 0.05, 0.14);
    }
}

static void draw_side_panels(Builder *builder) {
    static const struct {
        double x, y, height;
        uint32_t color;
        const char *text;
    } labels[] = {
        {-SIDE_PANEL_X, 3.5, 0.3, WHITE, "LEVEL 16"},
        {-SIDE_PANEL_X, 2.1, 0.24, PLUM, "SCORE"},
        {-SIDE_PANEL_X, 1.45, 0.44, 0xF23450, "28450"},
        {-SIDE_PANEL_X, -1.05, 0.24, PLUM, "MOVES"},
        {-SIDE_PANEL_X, -1.85, 0.75, 0x2E96F5, "12"},
        {SIDE_PANEL_X, 3.5, 0.24, PLUM, "COLLECT"},
        {SIDE_PANEL_X + 0.55, 2.65, 0.4, PLUM, "14"},
        {SIDE_PANEL_X + 0.55, 1.7, 0.4, PLUM, "9"},
        {SIDE_PANEL_X + 0.55, 0.75, 0.4, PLUM, "23"},
        {SIDE_PANEL_X, -0.85, 0.3, WHITE, "SHUFFLE"},
    };
    draw_panel(builder, -SIDE_PANEL_X, 3.5, 3, 0.9, 0xF2549C);
    draw_panel(builder, -SIDE_PANEL_X, 1.2, 3, 2.7, CREAM);
    draw_panel(builder, -SIDE_PANEL_X, -1.6, 3, 1.9, CREAM);
    draw_panel(builder, SIDE_PANEL_X, 2.05, 3, 3.8, CREAM);
    draw_panel(builder, SIDE_PANEL_X, -0.85, 3, 0.9, 0x36B848);
    for (int i = 0; i < COUNT_OF(labels); i++) {
        flat_pen(builder, labels[i].color, PIECE_LAYER);
        flat_text(builder, labels[i].x, labels[i].y, labels[i].height, labels[i].text);
    }
}

static void add_stars(Builder *builder, uint32_t ink) {
    for (int i = 0; i < 3; i++) {
        flat_pen(builder, i < 2 ? AMBER : 0xC8B898, PIECE_LAYER);
        flat_star(builder, 0, 0, 0.44, 0.24, 5);
        flat_pen(builder, i < 2 ? GOLD : 0xE8DCC0, PIECE_LAYER + 1);
        flat_star(builder, 0, 0, 0.34, 0.185, 5);
        uint32_t node = builder_place(builder, "star", builder_primitive(builder, ink),
                                      pose_at(vec(0.92 * (i - 1) - SIDE_PANEL_X, 0.48, 0)));
        if (i == 1)
            motion_add(builder, node, (Motion){.axis = {0, 0, 1}, .degrees_per_second = -70});
    }
}

static Vertex sky_point(const void *data, double s, double t) {
    const Color *colors = data;
    return (Vertex){.position = {24 * s - 12, 18 * t - 9, 0},
                    .color = vec_mix(colors[0], colors[1], ease(0.3, 0.8, t))};
}

static void draw_landscape(Builder *builder) {
    static const uint32_t greens[] = {0xA4E070, 0x76CE52, 0x4FB645};
    const Color sky[] = {color_linear(0xD8F6FF), color_linear(0x38A8F4)};
    flat_pen(builder, WHITE, SKY_LAYER);
    shape_surface(builder, sky_point, sky, 1, 12);
    flat_pen(builder, WHITE, SKY_LAYER + 1);
    for (int i = 0; i < 24; i++) {
        int cloud = i / 4, puff = i % 4;
        flat_disk(builder, 3.1 * cloud - 8.4 + 0.45 * puff, cloud % 2 ? 4.3 : -0.3 + 0.4 * cloud,
                  puff % 3 ? 0.5 : 0.32);
    }
    for (int i = 0; i < 15; i++) {
        int row = i / 5;
        flat_pen(builder, greens[row], LAND_LAYER + row);
        flat_disk(builder, 5.2 * (i % 5) - 12.4 + 1.9 * row, -7.2 - 0.75 * row, 5);
    }
    for (int i = 0; i < 18; i++) {
        double x = 0.92 * i - 7.7, y = -3.8 + 0.45 * noise_signed(i, 0, 2);
        flat_pen(builder, i % 3 ? WHITE : 0xFF9CCB, LAND_LAYER + 3);
        flat_star(builder, x, y, 0.17, 0.09, 8);
        flat_pen(builder, GOLD, LAND_LAYER + 4);
        flat_disk(builder, x, y, 0.06);
    }
}

static void draw_mascot(Builder *builder) {
    static const struct {
        double x, y, radius; /* mirrored in x */
        uint32_t color;
    } parts[] = {
        {0.42, -0.85, 0.22, AMBER}, {0.62, 0.72, 0.3, 0xFF8626},  {0.62, 0.72, 0.17, 0xFFD2A8},
        {0, 0, 0.95, 0xFF8626},     {0.17, -0.28, 0.3, CREAM},    {0.62, -0.14, 0.14, 0xFF6070},
        {0.34, 0.24, 0.2, WHITE},   {0.31, 0.23, 0.12, 0x35203F}, {0.28, 0.28, 0.04, WHITE},
        {0, -0.1, 0.11, 0x35203F},
    };
    for (int i = 0; i < COUNT_OF(parts); i++) {
        flat_pen(builder, parts[i].color, PANEL_LAYER + i);
        for (int side = parts[i].x > 0 ? -1 : 1; side <= 1; side += 2) {
            flat_disk(builder, SIDE_PANEL_X + side * parts[i].x, parts[i].y - 2.95,
                      parts[i].radius);
        }
    }
}

bool game_build(Scene *scene) {
    Builder builder = builder_open(scene);
    uint32_t ink = flat_begin(&builder);
    draw_landscape(&builder);
    draw_mascot(&builder);
    builder_object(&builder, "landscape", ink);
    draw_board(&builder);
    builder_object(&builder, "board", ink);
    draw_side_panels(&builder);
    builder_object(&builder, "panels", ink);
    add_gems(&builder, ink);
    add_stars(&builder, ink);
    return builder_close(&builder);
}
