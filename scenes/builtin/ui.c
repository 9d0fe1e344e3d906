/* A desktop as a compositor sees it: wallpaper, windows and bars, each a layer with an image of its
   own. Only the music player's record turns. */
#include "scenes/builtin/builders.h"
#include "scenes/builtin/kit/flat.h"
#include "scenes/builtin/kit/motion.h"
#include "scenes/builtin/kit/shapes.h"

enum { WHITE = 0xFFFFFF, PAPER = 0xF5F6FA, MIST = 0xDFE3EE, SLATE = 0x6B7490, NIGHT = 0x1E2238 };
enum { BLUE = 0x4C7DF0, CORAL = 0xF2695C, AMBER = 0xF7B93E, GREEN = 0x3CC48A, VIOLET = 0x9A6CF0 };

/* Each layer is drawn about its own center, and nearer than the one before, so that the picture is
   the same when they all share one depth buffer. */
typedef struct Desktop {
    Builder builder;
    uint32_t ink, smoke;
    tw_dvec3 center; /* of the layer being drawn */
} Desktop;

static uint32_t place(Desktop *desktop, const char *name, uint32_t material) {
    Builder *builder = &desktop->builder;
    return builder_place(builder, name, builder_primitive(builder, material),
                         pose_at(desktop->center));
}

static Vertex dusk_point(const void *data, double s, double t) {
    (void)data;
    Color low = vec_mix(color_linear(0xFFC48C), color_linear(0xE8709C), ease(0.2, 0.6, t));
    return (Vertex){.position = {FLAT_HALF_WIDTH * (2 * s - 1), FLAT_HALF_HEIGHT * (2 * t - 1), 0},
                    .color = vec_mix(low, color_linear(0x3C3890), ease(0.35, 1.05, t))};
}

static Vertex hill_point(const void *data, double s, double t) {
    const int *ridge = data;
    double crest = 3.7 - 0.85 * *ridge + 1.2 * noise_layers(s, 0, 4, 4, 9 + 4 * *ridge);
    return (Vertex){.position = {FLAT_HALF_WIDTH * (2 * s - 1), t * crest - FLAT_HALF_HEIGHT, 0},
                    .color = color_gray(mix(0.6, 1, t))};
}

static void draw_wallpaper(Desktop *desktop) {
    static const uint32_t hills[] = {0xB8649C, 0x7C4890, 0x4C3478, 0x2A2454};
    Builder *builder = &desktop->builder;
    flat_pen(builder, WHITE, 0);
    shape_surface(builder, dusk_point, NULL, 1, 24);
    flat_pen(builder, 0xFFE8C0, 1);
    flat_disk(builder, 5.6, -0.7, 1);
    for (int i = 0; i < COUNT_OF(hills); i++) {
        flat_pen(builder, hills[i], 2 + i);
        shape_surface(builder, hill_point, &i, 128, 1);
    }
    place(desktop, "wallpaper", desktop->ink);
}

/* A shadow, and a rounded sheet on it. */
static void draw_sheet(Desktop *desktop, double width, double height, uint32_t color) {
    Builder *builder = &desktop->builder;
    flat_pen(builder, NIGHT, 0);
    flat_box(builder, 0, -0.05, width + 0.12, height + 0.14, 0.26);
    place(desktop, "shadow", desktop->smoke);
    flat_pen(builder, color, 1);
    flat_box(builder, 0, 0, width, height, 0.2);
}

static void draw_label(Builder *builder, uint32_t color, double x, double y, double height,
                       const char *text) {
    flat_pen(builder, color, 5);
    flat_text(builder, x, y, height, text);
}

static void draw_window(Desktop *desktop) {
    static const char *const pages[] = {"TODAY", "WEEK", "MONTH", "GOALS"};
    static const char *const cards[][2] = {{"STEPS", "8412"}, {"FLOORS", "16"}, {"MINUTES", "64"}};
    static const uint32_t accents[] = {CORAL, AMBER, GREEN};
    Builder *builder = &desktop->builder;
    draw_sheet(desktop, 9, 6, PAPER);
    draw_label(builder, SLATE, 0, 2.68, 0.16, "ACTIVITY");
    flat_pen(builder, MIST, 2);
    flat_box(builder, 0, 2.36, 9, 0.03, 0);
    flat_box(builder, -3.5, 1.2, 1.6, 0.5, 0.14);
    for (int i = 0; i < COUNT_OF(pages); i++) {
        draw_label(builder, i == 1 ? BLUE : SLATE, -3.5, 1.85 - 0.65 * i, 0.16, pages[i]);
    }
    for (int i = 0; i < COUNT_OF(cards); i++) {
        double x = 2.3 * i - 1.4;
        flat_pen(builder, accents[i], 2);
        flat_disk(builder, 0.32 * i - 4.15, 2.68, 0.1);
        flat_box(builder, x, 1.45, 2.1, 1.3, 0.16);
        draw_label(builder, WHITE, x, 1.78, 0.14, cards[i][0]);
        draw_label(builder, WHITE, x, 1.27, 0.38, cards[i][1]);
    }
    flat_pen(builder, WHITE, 2);
    flat_box(builder, 0.9, -1.1, 6.7, 3.3, 0.16);
    for (int day = 0; day < 7; day++) {
        double x = 0.88 * day - 1.74, height = 0.7 + 1.7 * noise_hash(day, 0, 5);
        flat_pen(builder, day == 4 ? BLUE : 0xB4C8FA, 3);
        flat_box(builder, x, height / 2 - 2.2, 0.5, height, 0.1);
        draw_label(builder, SLATE, x, -2.47, 0.14, (const char[]){"MTWTFSS"[day], 0});
    }
    place(desktop, "window", desktop->ink);
}

static void draw_player(Desktop *desktop) {
    Builder *builder = &desktop->builder;
    draw_sheet(desktop, 4.6, 1.9, 0x343A5C);
    draw_label(builder, WHITE, 0.85, 0.45, 0.19, "RASTER BLUES");
    draw_label(builder, 0xA8B0D0, 0.85, 0.05, 0.12, "THE SCAN LINES");
    flat_pen(builder, SLATE, 2);
    flat_box(builder, 0.85, -0.48, 2.4, 0.08, 0.03);
    flat_pen(builder, CORAL, 3);
    flat_box(builder, 0.35, -0.48, 1.4, 0.08, 0.03);
    flat_disk(builder, 1.05, -0.48, 0.1);
    place(desktop, "player", desktop->ink);

    for (int groove = 0; groove < 6; groove++) {
        flat_pen(builder, groove % 2 ? 0x262838 : 0x0E0F18, 2 + groove);
        flat_disk(builder, 0, 0, 0.72 - 0.07 * groove);
    }
    flat_pen(builder, CORAL, 8);
    flat_disk(builder, 0, 0, 0.3);
    flat_pen(builder, WHITE, 9);
    flat_star(builder, 0, 0, 0.24, 0.08, 3);
    desktop->center.x -= 1.38;
    motion_add(builder, place(desktop, "record", desktop->ink),
               (Motion){.axis = {0, 0, 1}, .degrees_per_second = -200});
}

static void draw_dock(Desktop *desktop) {
    static const uint32_t icons[] = {BLUE, GREEN, AMBER, CORAL, VIOLET, SLATE};
    Builder *builder = &desktop->builder;
    flat_pen(builder, 0xB8B0E0, 0);
    flat_box(builder, 0, 0, 5.6, 1, 0.3);
    place(desktop, "dock", desktop->smoke);
    for (int i = 0; i < COUNT_OF(icons); i++) {
        double x = 0.9 * (i - 2.5);
        flat_pen(builder, icons[i], 1);
        flat_box(builder, x, 0, 0.72, 0.72, 0.18);
        flat_pen(builder, WHITE, 2);
        flat_star(builder, x, 0, 0.25, 0.12 + 0.012 * i, 3 + i);
    }
    place(desktop, "icons", desktop->ink);
}

static void draw_status_bar(Desktop *desktop) {
    Builder *builder = &desktop->builder;
    flat_pen(builder, NIGHT, 0);
    flat_box(builder, 0, 0, 2 * FLAT_HALF_WIDTH, 0.44, 0);
    place(desktop, "status bar", desktop->smoke);
    draw_label(builder, WHITE, -6.2, 0, 0.15, "FILE   EDIT   VIEW");
    draw_label(builder, WHITE, 0, 0, 0.15, "TUE 16 MAY");
    for (int i = 0; i < 4; i++)
        flat_box(builder, 6.6 + 0.09 * i, 0.025 * i - 0.075, 0.06, 0.06 + 0.05 * i, 0);
    flat_box(builder, 7.4, 0, 0.42, 0.2, 0.05);
    flat_box(builder, 7.65, 0, 0.04, 0.08, 0);
    place(desktop, "status", desktop->ink);
}

bool ui_build(Scene *scene) {
    static const struct {
        void (*draw)(Desktop *desktop);
        double x, y, width, height;
    } layers[] = {
        {draw_wallpaper, 0, 0, 2 * FLAT_HALF_WIDTH, 2 * FLAT_HALF_HEIGHT},
        {draw_window, -2.3, 0.35, 9.2, 6.3},
        {draw_player, 4.2, 2.5, 4.8, 2.2},
        {draw_dock, 0, -3.8, 5.7, 1.1},
        {draw_status_bar, 0, 4.28, 2 * FLAT_HALF_WIDTH, 0.5},
    };
    Desktop desktop = {.builder = builder_open(scene)};
    desktop.ink = flat_begin(&desktop.builder);
    desktop.smoke = builder_material(
        &desktop.builder, (MaterialSpec){.name = "smoke", .transparency = 0.55, .unlit = true});
    for (int i = 0; i < COUNT_OF(layers); i++) {
        const double x = layers[i].x, y = layers[i].y;
        const uint32_t first = scene->node_count;
        desktop.center = vec(x, y, 0.1 * i);
        layers[i].draw(&desktop);
        scene->layers[scene->layer_count++] = (SceneLayer){
            .first_node = first,
            .node_count = scene->node_count - first,
            .left = saturate(0.5 + (2 * x - layers[i].width) / (4 * FLAT_HALF_WIDTH)),
            .top = saturate(0.5 - (2 * y + layers[i].height) / (4 * FLAT_HALF_HEIGHT)),
            .right = saturate(0.5 + (2 * x + layers[i].width) / (4 * FLAT_HALF_WIDTH)),
            .bottom = saturate(0.5 - (2 * y - layers[i].height) / (4 * FLAT_HALF_HEIGHT))};
    }
    return builder_close(&desktop.builder);
}
