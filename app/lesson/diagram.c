#include "app/lesson/diagram.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "app/draw/colors.h"
#include "app/draw/shapes.h"
#include "base/names.h"
#include "base/require.h"
#include "base/values.h"

/* A unit of the diagram is two pixels, so that it stays sharp on a dense screen. */
enum { SCALE = 2, TEXT_SIZE = 16 * SCALE, STROKE = 3, RADIUS = 7 * SCALE, TINT = 60 };

/* A grid's cells name these by their first letters. */
static const char *const color_words[] = {"white", "blue", "orange", "green", "red", "purple"};
static const uint32_t color_codes[] = {0xC9CFDB, 0x62A5FF, 0xFFB547, 0x4FD08F, 0xFF6F7D, 0xB892FF};
static const NameTable color_names = {"color", sizeof color_words / sizeof *color_words,
                                      names_describe_word, color_words};

typedef struct Pen {
    const Bitmap *target;
    Fonts *fonts;
    Rgba color;
    float at[SHAPE_MAX_NUMBERS]; /* in pixels */
    const char *text;
} Pen;

static Rect rect_of(const Pen *pen) {
    return (Rect){(int32_t)pen->at[0], (int32_t)pen->at[1], (int32_t)pen->at[2],
                  (int32_t)pen->at[3]};
}

/* Wrapped, and centered both ways. */
static void write_in(const Pen *pen, Rect box, Rgba color, const char *text) {
    const TextStyle style = {TEXT_SIZE, color, FONT_REGULAR, TEXT_CENTER};
    Rect room = {box.x, 0, box.width, INT16_MAX};
    room.y = box.y + (box.height - text_wrap(NULL, pen->fonts, room, style, text)) / 2;
    text_wrap(pen->target, pen->fonts, room, style, text);
}

static void fill_box(const Pen *pen, Rect box, const char *text) {
    draw_rounded(pen->target, box, RADIUS, rgba_with_alpha(pen->color, TINT));
    draw_rounded_outline(pen->target, box, RADIUS, STROKE, pen->color);
    write_in(pen, rect_inset(box, 4 * SCALE), COLOR_TEXT, text);
}

static void join(const Pen *pen, const float *from, const float *to) {
    draw_line(pen->target, from[0], from[1], to[0], to[1], STROKE, pen->color);
}

static void point_at(const Pen *pen, const float *from, const float *to) {
    const float length = fmaxf(hypotf(to[0] - from[0], to[1] - from[1]), 1);
    const float x = (to[0] - from[0]) / length * 4 * SCALE,
                y = (to[1] - from[1]) / length * 4 * SCALE;
    join(pen, from, to);
    join(pen, (float[]){to[0] - 2 * x + y, to[1] - 2 * y - x}, to);
    join(pen, (float[]){to[0] - 2 * x - y, to[1] - 2 * y + x}, to);
}

static void paint_box(const Pen *pen) {
    fill_box(pen, rect_of(pen), pen->text);
}

static void paint_frame(const Pen *pen) {
    const Rect box = rect_of(pen);
    draw_rounded_outline(pen->target, box, RADIUS, SCALE, rgba_with_alpha(pen->color, 150));
    text_draw(pen->target, pen->fonts,
              (Rect){box.x + 10 * SCALE, box.y + 2 * SCALE, box.width - 20 * SCALE, 26 * SCALE},
              (TextStyle){TEXT_SIZE, pen->color, FONT_BOLD, TEXT_LEFT}, pen->text);
}

static void paint_label(const Pen *pen) {
    write_in(pen, rect_of(pen), pen->color, pen->text);
}

static void paint_flow(const Pen *pen) {
    enum { GAP = 26 * SCALE, MARGIN = 3 * SCALE };
    int32_t count = 1;
    for (const char *c = pen->text; *c; c++) count += *c == '>';
    Rect box = rect_of(pen);
    box.width = (box.width + GAP) / count - GAP;
    const float middle = (float)box.y + (float)box.height / 2;
    for (const char *text = pen->text; count-- && box.width > 0; box.x += box.width + GAP) {
        text += strspn(text, " ");
        const size_t length = strcspn(text, ">");
        char label[256];
        snprintf(label, sizeof label, "%.*s", (int)(length - (length && text[length - 1] == ' ')),
                 text);
        fill_box(pen, box, label);
        const float right = (float)(box.x + box.width);
        if (!count) break;
        point_at(pen, (float[]){right + MARGIN, middle}, (float[]){right + GAP - MARGIN, middle});
        text += length + 1;
    }
}

/* The number of colors if the letter names none. */
static uint32_t color_of_cell(char cell) {
    uint32_t color = 0;
    while (color < color_names.count && color_words[color][0] != tolower((unsigned char)cell))
        color++;
    return color;
}

static void paint_cell(const Pen *pen, Rect box, char cell) {
    const uint32_t color = color_of_cell(cell);
    if (color < color_names.count) {
        draw_rect(pen->target, box,
                  rgba_hex(color_codes[color], isupper((unsigned char)cell) ? 215 : TINT));
    } else if (cell != '.') {
        draw_rect(pen->target, box, rgba_with_alpha(pen->color, TINT));
        write_in(pen, box, COLOR_TEXT, (char[]){cell, 0});
    }
    draw_outline(pen->target, box, 1,
                 isupper((unsigned char)cell) ? COLOR_PANEL : rgba_with_alpha(COLOR_MUTED, 110));
}

static void paint_grid(const Pen *pen) {
    const Rect first = rect_of(pen);
    Rect box = first;
    for (const char *c = pen->text; *c && box.y < pen->target->height; c++) {
        if (*c == ' ') {
            box.y += box.x == first.x ? 0 : box.height;
            box.x = first.x;
        } else if (box.x < pen->target->width) {
            if (*c != '-') paint_cell(pen, box, *c);
            box.x += box.width;
        }
    }
}

static void paint_line(const Pen *pen) {
    join(pen, pen->at, pen->at + 2);
}

static void paint_arrow(const Pen *pen) {
    point_at(pen, pen->at, pen->at + 2);
}

static void paint_triangle(const Pen *pen) {
    for (size_t i = 0; i < 6; i += 2) join(pen, pen->at + i, pen->at + (i + 2) % 6);
}

static void paint_dot(const Pen *pen) {
    draw_disc(pen->target, pen->at[0], pen->at[1], 5 * SCALE, pen->color);
}

static const struct ShapeKind {
    const char *name;
    uint32_t numbers;
    bool takes_text;
    void (*paint)(const Pen *pen);
} kinds[] = {
    {"box", 4, true, paint_box},      {"frame", 4, true, paint_frame},
    {"label", 4, true, paint_label},  {"flow", 4, true, paint_flow},
    {"grid", 4, true, paint_grid},    {"line", 4, false, paint_line},
    {"arrow", 4, false, paint_arrow}, {"triangle", 6, false, paint_triangle},
    {"dot", 2, false, paint_dot},
};

static tw_description describe_kind(const void *rows, uint32_t index) {
    return (tw_description){.name = ((const struct ShapeKind *)rows)[index].name};
}

static bool check_cells(const char *cells, tw_error *error) {
    for (const char *c = cells; *c; c++) {
        REQUIRE(strchr(" .-0123456789", *c) || color_of_cell(*c) < color_names.count,
                "a grid's cell is a color's first letter, a digit, . or -, and none begins '%s'",
                c);
    }
    return true;
}

bool diagram_add(Diagram *diagram, char *words, const char *text, tw_error *error) {
    static const NameTable kind_names = {"shape", sizeof kinds / sizeof *kinds, describe_kind,
                                         kinds};
    static const char blanks[] = " \t";
    REQUIRE(diagram->count < DIAGRAM_MAX_SHAPES, "there is room for only %d shapes in a diagram",
            DIAGRAM_MAX_SHAPES);
    Shape shape = {.text = text};
    char *rest;
    const char *word = strtok_r(words, blanks, &rest);
    REQUIRE(word, "expected KIND NUMBERS [COLOR] [| TEXT]");
    if (!names_find(&kind_names, word, strlen(word), &shape.kind, error)) return false;
    const struct ShapeKind *kind = &kinds[shape.kind];
    for (uint32_t i = 0; i < kind->numbers; i++) {
        double number;
        word = strtok_r(NULL, blanks, &rest);
        REQUIRE(word && value_number(word, &number) && number >= 0 && number <= DIAGRAM_WIDTH,
                "%s takes %u numbers from 0 to %d", kind->name, kind->numbers, DIAGRAM_WIDTH);
        shape.at[i] = (float)number;
    }
    word = strtok_r(NULL, blanks, &rest);
    if (word && !names_find(&color_names, word, strlen(word), &shape.color, error)) return false;
    REQUIRE(!word || !strtok_r(NULL, blanks, &rest), "a shape's text follows a |");
    REQUIRE(kind->takes_text || !*text, "%s has no text; put a label beside it", kind->name);
    if (kind->paint == paint_grid && !check_cells(text, error)) return false;
    diagram->shapes[diagram->count++] = shape;
    return true;
}

bool diagram_draw(const Diagram *diagram, Fonts *fonts, Bitmap *picture, tw_error *error) {
    if (!bitmap_resize(picture, SCALE * DIAGRAM_WIDTH, SCALE * (int32_t)diagram->height, error))
        return false;
    draw_rect(picture, bitmap_rect(picture), COLOR_PANEL);
    for (const Shape *shape = diagram->shapes; shape < diagram->shapes + diagram->count; shape++) {
        Pen pen = {picture, fonts, rgba_hex(color_codes[shape->color], 255), .text = shape->text};
        for (size_t i = 0; i < SHAPE_MAX_NUMBERS; i++) pen.at[i] = SCALE * shape->at[i];
        kinds[shape->kind].paint(&pen);
    }
    return true;
}
