#include "runner/display.h"

#include <math.h>

#include "device/tap.h"

bool display_shrunk(tw_context *context, const tw_region *attachment, const tw_pixels *picture,
                    tw_error *error) {
    const tw_format format = tw_texture_format(attachment->texture);
    const tw_format_info info = tw_format_describe(format);
    if (info.holds_integers || tw_texture_extent(attachment->texture, 0).samples > 1) return true;
    tw_texture_view_desc one_layer = {.first_level = attachment->level,
                                      .level_count = 1,
                                      .first_layer = attachment->layer,
                                      .layer_count = 1};
    if (info.channels == 1) one_layer.swizzle[1] = one_layer.swizzle[2] = TW_SWIZZLE_R;
    const bool keeps_bytes = format == TW_FORMAT_RGBA8 || format == TW_FORMAT_BGRA8;
    const tw_texture_desc shown = {picture->width, picture->height,
                                   .format = keeps_bytes ? TW_FORMAT_RGBA8 : TW_FORMAT_RGBA8_SRGB};
    const tw_blit_desc blit = {.from = {tw_texture_view(attachment->texture, &one_layer, error),
                                        .width = attachment->width, .height = attachment->height},
                               .to.texture = tw_texture_create(&shown, error),
                               .filter = TW_FILTER_NEAREST};
    const bool done = blit.from.texture && blit.to.texture && tw_blit(context, &blit, error) &&
                      tw_download(context, &blit.to, picture->data, NULL, error);
    tw_texture_destroy(blit.from.texture);
    tw_texture_destroy(blit.to.texture);
    return done;
}

bool display_convert(tw_context *context, const tw_region *attachment, uint8_t *rgba,
                     tw_error *error) {
    return display_shrunk(
        context, attachment,
        &(tw_pixels){rgba, .width = attachment->width, .height = attachment->height}, error);
}

bool display_presented(tw_context *context, const tw_region *image, bool opaque, uint8_t *rgba,
                       tw_error *error) {
    ContextTap *tap = context_set_tap(context, NULL);
    const bool done = display_convert(context, image, rgba, error);
    context_set_tap(context, tap);
    const size_t bytes = (size_t)image->width * image->height * 4;
    for (size_t alpha = 3; opaque && alpha < bytes; alpha += 4) rgba[alpha] = 255;
    return done;
}

static float value_at(const tw_pixels *pixels, size_t x, size_t y) {
    const void *row = (const uint8_t *)pixels->data + y * pixels->row_bytes;
    if (pixels->format == TW_FORMAT_R32F) return ((const float *)row)[x];
    if (pixels->format == TW_FORMAT_R16) return (float)((const uint16_t *)row)[x] / UINT16_MAX;
    return ((const uint8_t *)row)[x];
}

bool display_stretched(tw_context *context, const tw_region *attachment, uint8_t *rgba,
                       tw_error *error) {
    (void)error;
    tw_context_finish(context);
    const tw_pixels pixels =
        tw_texture_layer_pixels(attachment->texture, attachment->level, attachment->layer);
    const size_t width = attachment->width, count = width * attachment->height;
    const bool is_stencil = pixels.format == TW_FORMAT_R8_UINT;
    float least = INFINITY, greatest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        const float value = value_at(&pixels, i % width, i / width);
        if (!is_stencil && (value == 0 || value == 1)) continue;
        least = tw_min(value, least);
        greatest = tw_max(value, greatest);
    }
    if (!(least < greatest)) {
        least = 0;
        greatest = 1;
    }
    for (size_t i = 0; i < count; i++) {
        const float share = (value_at(&pixels, i % width, i / width) - least) / (greatest - least);
        memset(rgba + 4 * i, (int)(tw_saturate(share) * 255 + 0.5F), 3);
        rgba[4 * i + 3] = 255;
    }
    return true;
}
