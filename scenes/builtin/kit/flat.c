#include "scenes/builtin/kit/flat.h"

#include <string.h>

#include "scenes/builtin/kit/shapes.h"

enum { CORNER_POINTS = 7, MOST_STAR_POINTS = 16 };

uint32_t flat_begin(Builder *builder) {
    const double fov = 20;
    double distance = FLAT_HALF_HEIGHT * tw_cos_degrees(fov / 2) / tw_sin_degrees(fov / 2);
    builder->scene->view = (SceneView){.present = true,
                                       .eye = {0, 0, distance},
                                       .fov_degrees = fov,
                                       .flat_aspect = FLAT_HALF_WIDTH / FLAT_HALF_HEIGHT};
    return builder_material(builder, (MaterialSpec){.name = "ink", .roughness = 1, .unlit = true});
}

void flat_pen(Builder *builder, uint32_t color, int layer) {
    builder->tint = color_linear(color);
    builder->transform = pose_at(vec(0, 0, 0.002 * layer));
}

void flat_box(Builder *builder, double x, double y, double width, double height, double radius) {
    tw_dvec3 outline[4 * CORNER_POINTS];
    int count = 0, points = radius > 0 ? CORNER_POINTS : 1;
    for (int corner = 0; corner < 4; corner++) {
        tw_dvec3 pivot = {(corner % 3 ? -1 : 1) * (width / 2 - radius),
                          (corner < 2 ? 1 : -1) * (height / 2 - radius), 0};
        for (int i = 0; i < points; i++) {
            double degrees = 90 * (corner + i / (CORNER_POINTS - 1.0));
            outline[count++] = tw_dvec3_add(pivot, vec_polar(degrees, radius));
        }
    }
    shape_fan(builder, vec(x, y, 0), outline, count);
}

void flat_disk(Builder *builder, double x, double y, double radius) {
    shape_ring(builder, vec(x, y, 0), 0, radius, 6 + whole(40 * sqrt(radius)));
}

void flat_line(Builder *builder, tw_dvec3 from, tw_dvec3 to, double width) {
    tw_dvec3 along = tw_dvec3_sub(to, from);
    tw_dvec3 across = tw_dvec3_scale(tw_dvec3_normalize(vec(-along.y, along.x, 0)), width);
    shape_panel(builder, vec_along(from, across, -0.5), along, across, SHAPE_ONE_CELL);
}

void flat_star(Builder *builder, double x, double y, double outer, double inner, int points) {
    tw_dvec3 outline[2 * MOST_STAR_POINTS];
    int count = 2 * (points < MOST_STAR_POINTS ? points : MOST_STAR_POINTS);
    for (int i = 0; i < count; i++) {
        outline[i] = vec_polar(90 + 360.0 * i / count, i % 2 ? inner : outer);
    }
    shape_fan(builder, vec(x, y, 0), outline, count);
}

/* A glyph is strokes through points of a grid 4 wide and 6 high, each point an x and a y digit. A
   space lifts the pen. */
static const char *strokes_of(char character) {
    static const char *const digits[] = {
        "100105163645413010",          "152620 1030", "05163645440040",
        "0516364544334241301001 2333", "3036 360242", "460603334241301001",
        "36160501103041423303",        "064610",      "13040516364544331302011030414233",
        "10304145361605041343"};
    static const char *const letters[] = {"002640 1232",
                                          "0006364544334241300003 0333",
                                          "4536160501103041",
                                          "00063645413000",
                                          "46060040 0333",
                                          "460600 0333",
                                          "45361605011030414323",
                                          "0006 4046 0343",
                                          "2026 1030 1636",
                                          "4641301001",
                                          "0006 460340",
                                          "060040",
                                          "0006234640",
                                          "00064046",
                                          "100105163645413010",
                                          "00063645443303",
                                          "100105163645413010 2240",
                                          "00063645443303 2340",
                                          "453616050413334241301001",
                                          "0646 2620",
                                          "060110304146",
                                          "062046",
                                          "0610243046",
                                          "0046 0640",
                                          "062346 2320",
                                          "06460040"};
    if (character >= '0' && character <= '9') return digits[character - '0'];
    return character >= 'A' && character <= 'Z' ? letters[character - 'A'] : "";
}

void flat_text(Builder *builder, double x, double y, double height, const char *text) {
    const double unit = height / 6, advance = 6.2 * unit, weight = 1.05 * unit;
    double left = x - ((double)strlen(text) - 1) * advance / 2 - 2 * unit;
    for (int i = 0; text[i]; i++) {
        tw_dvec3 last = {0, 0, 0};
        bool pen_is_down = false;
        for (const char *at = strokes_of(text[i]); *at; at += pen_is_down ? 2 : 1) {
            if (*at == ' ') {
                pen_is_down = false;
                continue;
            }
            tw_dvec3 point = {left + i * advance + (at[0] - '0') * unit, y + (at[1] - '3') * unit,
                              0};
            if (pen_is_down) flat_line(builder, last, point, weight);
            flat_disk(builder, point.x, point.y, weight / 2);
            last = point;
            pen_is_down = true;
        }
    }
}
