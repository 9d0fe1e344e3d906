#include "app/draw/shapes.h"

#include <math.h>
#include <string.h>

enum { RUN = 16 }; /* pixels blended by one loop of fixed length, which vectorizes */

static void blend_span(Rgba *pixels, int32_t count, Rgba color) {
    Rgba opaque[RUN];
    for (int i = 0; i < RUN; i++) opaque[i] = rgba_with_alpha(color, 255);
    const uint8_t *to = (const uint8_t *)opaque;
    for (; count >= RUN; count -= RUN, pixels += RUN) {
        uint8_t *bytes = (uint8_t *)pixels;
        for (size_t i = 0; i < sizeof opaque; i++) bytes[i] = channel_mix(bytes[i], to[i], color.a);
    }
    for (int32_t x = 0; x < count; x++) pixels[x] = rgba_over(pixels[x], color);
}

void draw_rect(const Bitmap *target, Rect rect, Rgba color) {
    const Bitmap view = bitmap_view(target, rect);
    for (int32_t y = 0; y < view.height; y++) {
        Rgba *row = bitmap_row(&view, y);
        if (color.a < 255) {
            blend_span(row, view.width, color);
        } else if (y > 0) {
            memcpy(row, view.pixels, (size_t)view.width * sizeof *row);
        } else {
            for (int32_t x = 0; x < view.width; x++) row[x] = color;
        }
    }
}

void draw_outline(const Bitmap *target, Rect rect, int32_t thickness, Rgba color) {
    const Rect hole = rect_inset(rect, thickness);
    if (hole.width <= 0 || hole.height <= 0) {
        draw_rect(target, rect, color);
        return;
    }
    draw_rect(target, (Rect){rect.x, rect.y, rect.width, thickness}, color);
    draw_rect(target, (Rect){rect.x, hole.y + hole.height, rect.width, thickness}, color);
    draw_rect(target, (Rect){rect.x, hole.y, thickness, hole.height}, color);
    draw_rect(target, (Rect){hole.x + hole.width, hole.y, thickness, hole.height}, color);
}

/* NaN becomes `least`. */
static float clamp(float value, float least, float most) {
    return value > least ? (value < most ? value : most) : least;
}

static void cover(Rgba *pixel, Rgba color, float coverage) {
    uint32_t alpha = (uint32_t)(clamp(coverage, 0, 1) * (float)color.a + 0.5F);
    if (alpha) *pixel = rgba_over(*pixel, rgba_with_alpha(color, alpha));
}

/* How far inside a rounded rectangle a pixel's center lies. */
static float depth_inside(Rect rect, float radius, int32_t x, int32_t y) {
    float half_width = (float)rect.width / 2, half_height = (float)rect.height / 2;
    float dx = fabsf((float)(x - rect.x) + 0.5F - half_width) - half_width + radius;
    float dy = fabsf((float)(y - rect.y) + 0.5F - half_height) - half_height + radius;
    return radius - (dx > 0 && dy > 0 ? sqrtf(dx * dx + dy * dy) : dx > dy ? dx : dy);
}

/* Only the sides are worked out pixel by pixel; between them a row has one coverage. */
void draw_rounded_outline(const Bitmap *target, Rect rect, float radius, float thickness,
                          Rgba color) {
    const Rect seen = rect_intersect(rect, bitmap_rect(target));
    const float half = (float)(rect.width < rect.height ? rect.width : rect.height) / 2;
    radius = clamp(radius, 0, half);
    const float reach = thickness < half && thickness > radius ? thickness : radius;
    const int32_t side = (int32_t)reach + 1;
    const Rect middle = rect_intersect(
        (Rect){rect.x + side, rect.y, rect.width - 2 * side, rect.height}, bitmap_rect(target));
    for (int32_t y = seen.y; y < seen.y + seen.height; y++) {
        Rgba *row = bitmap_row(target, y);
        for (int32_t x = seen.x; x < seen.x + seen.width; x++) {
            float depth = depth_inside(rect, radius, x, y) + 0.5F;
            float coverage = clamp(depth, 0, 1) - clamp(depth - thickness, 0, 1);
            if (x != middle.x || !middle.width) {
                cover(&row[x], color, coverage);
                continue;
            }
            Rgba partial = rgba_with_alpha(color, (uint32_t)(coverage * (float)color.a + 0.5F));
            if (partial.a) draw_rect(target, (Rect){x, y, middle.width, 1}, partial);
            x += middle.width - 1;
        }
    }
}

void draw_rounded(const Bitmap *target, Rect rect, float radius, Rgba color) {
    draw_rounded_outline(target, rect, radius, INFINITY, color);
}

typedef struct Span {
    int32_t first, end;
} Span;

static Span span_around(float a, float b, float reach, int32_t size) {
    return (Span){(int32_t)clamp((a < b ? a : b) - reach, 0, (float)size),
                  (int32_t)clamp((a < b ? b : a) + reach + 1, 0, (float)size)};
}

void draw_line(const Bitmap *target, float x0, float y0, float x1, float y1, float thickness,
               Rgba color) {
    const float dx = x1 - x0, dy = y1 - y0, square = dx * dx + dy * dy;
    const float reach = thickness / 2 + 0.5F;
    const Span rows = span_around(y0, y1, reach, target->height);
    for (int32_t y = rows.first; y < rows.end; y++) {
        const float down = (float)y + 0.5F - y0;
        /* The part of the line that is within reach of this row. */
        float from = dy != 0 ? clamp((down - reach) / dy, 0, 1) : 0;
        float to = dy != 0 ? clamp((down + reach) / dy, 0, 1) : 1;
        const Span columns = span_around(x0 + from * dx, x0 + to * dx, reach, target->width);
        for (int32_t x = columns.first; x < columns.end; x++) {
            const float across = (float)x + 0.5F - x0;
            float along = square > 0 ? clamp((across * dx + down * dy) / square, 0, 1) : 0;
            float off_x = across - along * dx, off_y = down - along * dy;
            cover(&bitmap_row(target, y)[x], color, reach - sqrtf(off_x * off_x + off_y * off_y));
        }
    }
}

void draw_disc(const Bitmap *target, float x, float y, float radius, Rgba color) {
    draw_line(target, x, y, x, y, 2 * radius, color);
}

/* The source pixels under one of `size` target pixels: at least one. */
static Span span_under(int32_t index, int32_t size, int32_t source_size) {
    if (size >= source_size) {
        int32_t nearest = (int32_t)((2 * (int64_t)index + 1) * source_size / (2 * (int64_t)size));
        return (Span){nearest, nearest + 1};
    }
    return (Span){(int32_t)((int64_t)index * source_size / size),
                  (int32_t)((int64_t)(index + 1) * source_size / size)};
}

static Rgba average(const Bitmap *source, Span columns, Span rows) {
    uint64_t r = 0, g = 0, b = 0, a = 0;
    const uint64_t count =
        (uint64_t)(columns.end - columns.first) * (uint64_t)(rows.end - rows.first);
    if (count <= 1) return bitmap_row(source, rows.first)[columns.first];
    for (int32_t y = rows.first; y < rows.end; y++) {
        for (int32_t x = columns.first; x < columns.end; x++) {
            Rgba pixel = bitmap_row(source, y)[x];
            r += pixel.r;
            g += pixel.g;
            b += pixel.b;
            a += pixel.a;
        }
    }
    return (Rgba){(uint8_t)((r + count / 2) / count), (uint8_t)((g + count / 2) / count),
                  (uint8_t)((b + count / 2) / count), (uint8_t)((a + count / 2) / count)};
}

enum { STRIP = 512 }; /* columns whose sources are worked out at a time */

void draw_bitmap(const Bitmap *target, Rect rect, const Bitmap *source) {
    const Rect seen = rect_intersect(rect, bitmap_rect(target));
    if (source->width <= 0 || source->height <= 0) return;
    if (rect.width == source->width && rect.height == source->height) {
        for (int32_t y = seen.y; y < seen.y + seen.height; y++) {
            memcpy(bitmap_row(target, y) + seen.x, bitmap_row(source, y - rect.y) + seen.x - rect.x,
                   (size_t)seen.width * sizeof(Rgba));
        }
        return;
    }
    for (int32_t left = seen.x, end = seen.x + seen.width; left < end; left += STRIP) {
        const int32_t count = end - left < STRIP ? end - left : STRIP;
        Span columns[STRIP], above = {-1, -1};
        for (int32_t i = 0; i < count; i++)
            columns[i] = span_under(left + i - rect.x, rect.width, source->width);
        for (int32_t y = seen.y; y < seen.y + seen.height; y++) {
            const Span rows = span_under(y - rect.y, rect.height, source->height);
            Rgba *row = bitmap_row(target, y) + left;
            if (rows.first == above.first) {
                memcpy(row, row - target->stride, (size_t)count * sizeof *row);
            } else {
                for (int32_t i = 0; i < count; i++) row[i] = average(source, columns[i], rows);
            }
            above = rows;
        }
    }
}
