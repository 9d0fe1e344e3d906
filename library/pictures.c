#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "images/picture.h"
#include "images/png_write.h"
#include "images/radiance.h"
#include "tilewright/model.h"

static uint64_t area_of(const tw_pixels *picture) {
    return picture ? (uint64_t)picture->width * picture->height : 0;
}

static bool is_rgba8(tw_format format) {
    return format == TW_FORMAT_NONE || format == TW_FORMAT_RGBA8_SRGB || format == TW_FORMAT_RGBA8;
}

static bool is_whole(const tw_pixels *picture) {
    return picture && picture->data && area_of(picture) && is_rgba8(picture->format) &&
           picture->row_bytes >= (size_t)picture->width * 4;
}

bool tw_png_write(const char *path, const tw_pixels *picture, tw_error *error) {
    if (picture && !is_rgba8(picture->format)) {
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                       "a PNG needs RGBA8 pixels; draw this texture into an RGBA8 one first");
    }
    if (!path || !is_whole(picture)) {
        return TW_FAIL(error, TW_ERROR_INVALID, "a PNG needs a path and whole rows of pixels");
    }
    uint8_t *bytes = NULL;
    size_t size;
    StagedFile file = {0};
    bool done = png_encode(picture, &bytes, &size, error) &&
                file_stage(&file, path, bytes, size, error) && file_commit(&file, error);
    file_discard(&file);
    free(bytes);
    if (!done) tw_error_prefix(error, "%s", path);
    return done;
}

bool tw_png_read(const char *path, tw_pixels *picture, tw_error *error) {
    if (picture) *picture = (tw_pixels){0};
    if (!path || !picture)
        return TW_FAIL(error, TW_ERROR_INVALID, "reading a PNG needs a path and a picture");
    return picture_read(path, picture, error);
}

void tw_png_free(tw_pixels *picture) {
    if (picture) picture_free(picture);
}

static bool add_alpha(const tw_pixels *rgb, tw_pixels *rgba, tw_error *error) {
    tw_pixels wide;
    if (!picture_create(&wide, rgb->width, rgb->height, 4 * sizeof(float), error)) return false;
    const float *from = rgb->data;
    float *to = wide.data;
    for (uint64_t left = area_of(rgb); left > 0; left--, from += 3, to += 4) {
        memcpy(to, from, 3 * sizeof *from);
        to[3] = 1;
    }
    wide.format = TW_FORMAT_RGBA32F;
    *rgba = wide;
    return true;
}

bool tw_hdr_read(const char *path, tw_pixels *picture, tw_error *error) {
    if (picture) *picture = (tw_pixels){0};
    if (!path || !picture)
        return TW_FAIL(error, TW_ERROR_INVALID, "reading an .hdr file needs a path and a picture");
    tw_pixels rgb;
    if (!radiance_read(path, &rgb, error)) return false;
    const bool done = add_alpha(&rgb, picture, error);
    picture_free(&rgb);
    if (!done) tw_error_prefix(error, "%s", path);
    return done;
}

void tw_hdr_free(tw_pixels *picture) {
    if (!picture) return;
    free(picture->data);
    *picture = (tw_pixels){0};
}

tw_difference tw_pixels_compare(const tw_pixels *a, const tw_pixels *b, uint32_t tolerance) {
    if (!is_whole(a) || !is_whole(b) || a->width != b->width || a->height != b->height) {
        const uint64_t area = area_of(area_of(a) > area_of(b) ? a : b);
        return (tw_difference){area ? area : 1, 255, 0};
    }
    PictureDifference difference = picture_compare(a, b, tolerance);
    return (tw_difference){difference.pixels, difference.largest, difference.psnr};
}
