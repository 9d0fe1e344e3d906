#include "runner/display.h"

bool display_convert(tw_context *context, const tw_region *attachment, uint8_t *rgba,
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
    const tw_texture_desc shown = {attachment->width, attachment->height,
                                   .format = keeps_bytes ? TW_FORMAT_RGBA8 : TW_FORMAT_RGBA8_SRGB};
    const tw_blit_desc blit = {.from = {tw_texture_view(attachment->texture, &one_layer, error),
                                        .width = shown.width, .height = shown.height},
                               .to.texture = tw_texture_create(&shown, error),
                               .filter = TW_FILTER_NEAREST};
    const bool done = blit.from.texture && blit.to.texture && tw_blit(context, &blit, error) &&
                      tw_download(context, &blit.to, rgba, NULL, error);
    tw_texture_destroy(blit.from.texture);
    tw_texture_destroy(blit.to.texture);
    return done;
}
