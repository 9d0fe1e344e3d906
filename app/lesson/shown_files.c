#include "app/lesson/shown_files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "app/draw/shapes.h"
#include "base/require.h"
#include "base/text.h"
#include "images/image.h"
#include "scenes/builtin/builtin.h"

enum { LONGEST_SIDE = 1600, MOST_IMAGE_MIB = 64, MOST_TEXT_MIB = 1 };

static bool check_place(Lesson *lesson, const char *path, tw_error *error) {
    char folder[PATH_MAX], file[PATH_MAX];
    const char *here = pool_path_beside(&lesson->pool, lesson->origin, ".", "");
    if (!here) return TW_OUT_OF_MEMORY(error);
    if (!realpath(here, folder) || !realpath(path, file))
        return TW_FAIL(error, TW_ERROR_SYSTEM, "%s", strerror(errno));
    const size_t length = folder[1] ? strlen(folder) : 0;
    REQUIRE(strncmp(file, folder, length) == 0 && file[length] == '/' &&
                !strstr(file + length, "/."),
            "a lesson shows only files that are under its own folder, and not hidden");
    return true;
}

/* Upright, and over white, for which a drawing with a clear background is usually made. */
static void copy_upright(const Bitmap *to, const Bitmap *from, ImageOrientation turn) {
    for (int32_t y = 0; y < to->height; y++) {
        for (int32_t x = 0; x < to->width; x++) {
            const int32_t u = turn.flip_x ? to->width - 1 - x : x,
                          v = turn.flip_y ? to->height - 1 - y : y;
            const Rgba color = turn.transpose ? bitmap_row(from, u)[v] : bitmap_row(from, v)[u];
            bitmap_row(to, y)[x] = rgba_over(rgba_hex(0xFFFFFF, 255), color);
        }
    }
}

static bool keep_shrunk(Lesson *lesson, Bitmap *kept, const Bitmap *whole, tw_error *error) {
    const int32_t longest = whole->width > whole->height ? whole->width : whole->height;
    const int64_t side = longest < LONGEST_SIDE ? longest : LONGEST_SIDE;
    const int32_t width = (int32_t)((whole->width * side + longest - 1) / longest),
                  height = (int32_t)((whole->height * side + longest - 1) / longest);
    *kept = (Bitmap){pool_allocate(&lesson->pool, (size_t)width * (size_t)height * sizeof(Rgba)),
                     width, height, width};
    if (!kept->pixels) return TW_OUT_OF_MEMORY(error);
    draw_bitmap(kept, bitmap_rect(kept), whole);
    return true;
}

static bool read_image(Lesson *lesson, Paragraph *paragraph, const char *path, tw_error *error) {
    uint8_t *bytes;
    size_t size;
    if (!file_read(path, &bytes, &size, error)) return false;
    int width = 0, height = 0;
    uint8_t *texels = image_load_rgba(bytes, size, &width, &height, error);
    const ImageOrientation turn = image_orientation(bytes, size);
    free(bytes);
    if (!texels) {
        tw_error_prefix(error, "cannot be read as a PNG, JPEG or WebP");
        return false;
    }
    Bitmap upright = {0};
    bool read = bitmap_resize(&upright, turn.transpose ? height : width,
                              turn.transpose ? width : height, error);
    if (read) copy_upright(&upright, &(Bitmap){(Rgba *)texels, width, height, width}, turn);
    read = read && keep_shrunk(lesson, &paragraph->image, &upright, error);
    bitmap_free(&upright);
    free(texels);
    return read;
}

/* A tab becomes spaces, since pages and the terminal would spell it out as a control character. */
static bool keep_listing(Lesson *lesson, Paragraph *paragraph, const char *text, tw_error *error) {
    enum { TAB = 4 };
    char *kept = pool_allocate(&lesson->pool, TAB * strlen(text) + 1), *end = kept;
    if (!kept) return TW_OUT_OF_MEMORY(error);
    for (const char *line = kept; *text; text++) {
        if (*text == '\t') {
            do *end++ = ' ';
            while ((end - line) % TAB);
        } else if (*text != '\r') {
            *end++ = *text;
        }
        if (*text == '\n') line = end;
    }
    paragraph->listing = kept;
    return true;
}

static bool read_file(Lesson *lesson, Paragraph *paragraph, tw_error *error) {
    const bool is_image = paragraph->kind == PARAGRAPH_IMAGE;
    const uint32_t most = is_image ? MOST_IMAGE_MIB : MOST_TEXT_MIB;
    if (!check_place(lesson, paragraph->path, error)) return false;
    REQUIRE(file_size(paragraph->path) <= most << 20, "it has more than %u MiB", most);
    if (is_image) return read_image(lesson, paragraph, paragraph->path, error);
    char *text = NULL;
    const bool read =
        text_read(paragraph->path, &text, error) && keep_listing(lesson, paragraph, text, error);
    free(text);
    return read;
}

bool shown_file_read(Lesson *lesson, Paragraph *paragraph, const char *name, tw_error *error) {
    paragraph->name = name;
    if (strncmp(name, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) == 0) {
        const BuiltinFile *file = builtin_file_find(builtin_sources, name);
        REQUIRE(file && paragraph->kind != PARAGRAPH_IMAGE, "there is no such file as %s", name);
        paragraph->name = file->name;
        paragraph->listing = (const char *)file->bytes;
        return true;
    }
    paragraph->path = pool_path_beside(&lesson->pool, lesson->origin, name, "");
    if (!paragraph->path) return TW_OUT_OF_MEMORY(error);
    if (read_file(lesson, paragraph, error)) return true;
    tw_error_prefix(error, "%s", name);
    return false;
}

bool illustration_draw(const Paragraph *paragraph, Fonts *fonts, Bitmap *picture, tw_error *error) {
    if (paragraph->diagram) return diagram_draw(paragraph->diagram, fonts, picture, error);
    const Bitmap *image = &paragraph->image;
    if (!bitmap_resize(picture, image->width, image->height, error)) return false;
    draw_bitmap(picture, bitmap_rect(picture), image);
    return true;
}
