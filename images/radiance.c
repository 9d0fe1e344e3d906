#include "images/radiance.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/values.h"

enum { LINE_ROOM = 128, SHORTEST_CODED_ROW = 8, EXPONENT_BIAS = 136 };

typedef struct Cursor {
    const uint8_t *next, *end;
} Cursor;

/* A direction in which the file's pixels advance. */
typedef struct Axis {
    bool vertical, backward; /* backward is upward, or to the left */
    uint32_t length;
} Axis;

typedef struct Header {
    Axis rows, pixels;
    double exposure[3]; /* by which the stored values were multiplied */
} Header;

typedef uint8_t Rgbe[4];

/* A long line is cut short. */
static bool take_line(Cursor *cursor, char line[LINE_ROOM]) {
    const uint8_t *end = memchr(cursor->next, '\n', (size_t)(cursor->end - cursor->next));
    if (!end) return false;
    const ptrdiff_t length = end - cursor->next - (end > cursor->next && end[-1] == '\r');
    snprintf(line, LINE_ROOM, "%.*s", length < LINE_ROOM ? (int)length : LINE_ROOM, cursor->next);
    cursor->next = end + 1;
    return true;
}

static const char *next_word(char **text) {
    const char *word = strtok_r(*text, " \t", text);
    return word ? word : "";
}

/* One number for all channels, or three. Some programs write 0 to mean none. */
static void read_exposure(char *text, int count, double exposure[3]) {
    double factor = 1;
    for (int c = 0; c < 3; c++) {
        if (c < count && !(value_number(next_word(&text), &factor) && factor > 0)) factor = 1;
        exposure[c] = fmin(fmax(exposure[c] * factor, FLT_MIN), FLT_MAX);
    }
}

static bool read_axis(char **text, Axis *axis) {
    const char *name = next_word(text);
    axis->vertical = !strcmp(name, "-Y") || !strcmp(name, "+Y");
    axis->backward = !strcmp(name, "+Y") || !strcmp(name, "-X");
    return (axis->vertical || axis->backward || !strcmp(name, "+X")) &&
           value_count(next_word(text), 1, UINT32_MAX, &axis->length);
}

static char *after(char *line, const char *key) {
    return strncmp(line, key, strlen(key)) == 0 ? line + strlen(key) : NULL;
}

static bool fail_damaged(tw_error *error) {
    return TW_FAIL(error, TW_ERROR_INVALID, "the picture is cut short or damaged");
}

static bool read_header(Cursor *cursor, Header *header, tw_error *error) {
    char line[LINE_ROOM], *text;
    if (!take_line(cursor, line) || !after(line, "#?"))
        return TW_FAIL(error, TW_ERROR_INVALID, "not a Radiance .hdr picture");
    *header = (Header){.exposure = {1, 1, 1}};
    bool rgbe = true;
    while (take_line(cursor, line) && *line) {
        if ((text = after(line, "FORMAT="))) rgbe = !strcmp(next_word(&text), "32-bit_rle_rgbe");
        if ((text = after(line, "EXPOSURE="))) read_exposure(text, 1, header->exposure);
        if ((text = after(line, "COLORCORR="))) read_exposure(text, 3, header->exposure);
    }
    if (!take_line(cursor, line)) return fail_damaged(error);
    text = line;
    return (rgbe && read_axis(&text, &header->rows) && read_axis(&text, &header->pixels) &&
            header->rows.vertical != header->pixels.vertical) ||
           TW_FAIL(error, TW_ERROR_INVALID,
                   "the header must give FORMAT=32-bit_rle_rgbe and then a size, such as -Y HEIGHT "
                   "+X WIDTH");
}

/* Each channel in turn is runs of one byte and of plain bytes. */
static bool take_coded_row(Cursor *cursor, Rgbe *row, uint32_t length) {
    for (int c = 0; c < 4; c++) {
        for (uint32_t x = 0; x < length;) {
            if (cursor->next == cursor->end) return false;
            const uint32_t code = *cursor->next++, count = code > 128 ? code - 128 : code;
            const uint32_t stored = code > 128 ? 1 : count;
            if (!count || count > length - x || stored > cursor->end - cursor->next) return false;
            for (uint32_t i = 0; i < count; i++) row[x++][c] = cursor->next[code > 128 ? 0 : i];
            cursor->next += stored;
        }
    }
    return true;
}

static bool take_row(Cursor *cursor, Rgbe *row, uint32_t length) {
    const uint8_t *start = cursor->next;
    const size_t left = (size_t)(cursor->end - start), plain = length * sizeof *row;
    if (length >= SHORTEST_CODED_ROW && left >= 4 && start[0] == 2 && start[1] == 2 &&
        start[2] < 128) {
        cursor->next += 4;
        return start[2] * 256U + start[3] == length && take_coded_row(cursor, row, length);
    }
    if (left < plain) return false;
    memcpy(row, start, plain);
    cursor->next += plain;
    return true;
}

/* Where the `index`th stored pixel along an axis lies, in pixels from the picture's first. */
static size_t offset_along(Axis axis, uint32_t index, uint32_t width) {
    return (size_t)(axis.backward ? axis.length - 1 - index : index) * (axis.vertical ? width : 1);
}

static bool read_pixels(Cursor *cursor, const Header *header, uint32_t width, float *rgb) {
    Rgbe row[TW_MAX_SIZE];
    double scales[256][3] = {{0}};
    for (int e = 1; e < 256; e++) {
        for (int c = 0; c < 3; c++)
            scales[e][c] = ldexp(1, e - EXPONENT_BIAS) / header->exposure[c];
    }
    for (uint32_t i = 0; i < header->rows.length; i++) {
        if (!take_row(cursor, row, header->pixels.length)) return false;
        float *start = rgb + 3 * offset_along(header->rows, i, width);
        for (uint32_t j = 0; j < header->pixels.length; j++) {
            float *pixel = start + 3 * offset_along(header->pixels, j, width);
            for (int c = 0; c < 3; c++) {
                const double value = row[j][c] * scales[row[j][3]][c];
                pixel[c] = value < FLT_MAX ? (float)value : FLT_MAX;
            }
        }
    }
    return true;
}

bool radiance_decode(const uint8_t *bytes, size_t size, tw_pixels *picture, tw_error *error) {
    Cursor cursor = {bytes, bytes + size};
    Header header;
    if (!read_header(&cursor, &header, error)) return false;
    const uint32_t width = (header.rows.vertical ? header.pixels : header.rows).length;
    const uint32_t height = (header.rows.vertical ? header.rows : header.pixels).length;
    if (width > TW_MAX_SIZE || height > TW_MAX_SIZE / 2) {
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "a Radiance picture is at most %dx%d",
                       TW_MAX_SIZE, TW_MAX_SIZE / 2);
    }
    /* Eight bytes hold at most 127 pixels, so a short file cannot ask for much memory. */
    if ((size_t)width * height / 16 > size) return fail_damaged(error);
    const size_t row_bytes = (size_t)width * sizeof(float[3]);
    float *rgb = malloc(row_bytes * height);
    if (!rgb) return TW_OUT_OF_MEMORY(error);
    if (!read_pixels(&cursor, &header, width, rgb)) {
        free(rgb);
        return fail_damaged(error);
    }
    *picture = (tw_pixels){rgb, row_bytes, width, height, TW_FORMAT_RGB32F};
    return true;
}

bool radiance_read(const char *path, tw_pixels *picture, tw_error *error) {
    *picture = (tw_pixels){0};
    uint8_t *bytes;
    size_t size;
    const bool done =
        file_read(path, &bytes, &size, error) && radiance_decode(bytes, size, picture, error);
    free(bytes);
    if (!done) tw_error_prefix(error, "%s", path);
    return done;
}
