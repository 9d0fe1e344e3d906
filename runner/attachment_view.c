#include "runner/attachment_view.h"

#include <stdlib.h>

#include "runner/display.h"

/* The texture with one sample that the pass leaves the attachment in, if there is one. */
static tw_subresource stored_image(const tw_pass_desc *pass, uint32_t index) {
    if (index < TW_MAX_COLORS && pass->colors[index].resolved.texture)
        return pass->colors[index].resolved;
    const PassAttachment attached = pass_attachment(pass, index);
    const bool is_stored = attached.store == TW_STORE_KEEP &&
                           tw_texture_extent(attached.image.texture, 0).samples == 1;
    return is_stored ? attached.image : (tw_subresource){0};
}

uint32_t attachment_shown_first(const tw_pass_desc *pass) {
    uint32_t first = 0;
    for (uint32_t index = PASS_ATTACHMENT_COUNT; index--;)
        first = pass_attachment(pass, index).present ? index + 1 : first;
    for (uint32_t index = TW_MAX_COLORS; index--;)
        first = stored_image(pass, index).texture ? index + 1 : first;
    return first;
}

bool attachment_is_in_memory(const tw_pass_desc *pass, uint32_t attachment) {
    return stored_image(pass, attachment - 1).texture;
}

static bool show(tw_context *context, tw_subresource image, uint32_t attachment,
                 const tw_pixels *picture, tw_error *error) {
    const tw_region region = {image.texture,  image.level,     .layer = image.layer,
                              picture->width, picture->height, 1};
    return (attachment > TW_MAX_COLORS ? display_stretched : display_convert)(context, &region,
                                                                              picture->data, error);
}

bool attachment_read(tw_context *context, const tw_pass_desc *pass, uint32_t attachment,
                     const tw_pixels *picture, tw_error *error) {
    return show(context, stored_image(pass, attachment - 1), attachment, picture, error);
}

/* Stores nothing, and is not counted or observed. */
static bool run_aside(tw_context *context, tw_pass_desc pass, tw_error *error) {
    tw_draw *draws = calloc((size_t)pass.draw_count + 1, sizeof *draws), *next = draws;
    if (!draws) return TW_OUT_OF_MEMORY(error);
    bool begins_step = false;
    for (const tw_draw *each = pass.draws; each < pass.draws + pass.draw_count; each++) {
        begins_step |= each->begins_step;
        if (each->pipeline->has_side_effects || each->pipeline->position_has_side_effects) continue;
        *next = *each;
        next->cost = NULL;
        next->samples_passed = NULL;
        next++->begins_step = begins_step;
        begins_step = false;
    }
    pass.draws = draws;
    pass.draw_count = (uint32_t)(next - draws);
    pass.counters = NULL;
    pass.tile_counters = NULL;
    pass.memory = NULL;
    pass.observer = (tw_observer){0};
    pass.composition = (tw_composition){0};
    const bool done = tw_pass_run(context, &pass, error);
    free(draws);
    return done;
}

bool attachment_draw_apart(tw_context *context, const tw_pass_desc *pass, uint32_t attachment,
                           const tw_pixels *picture, tw_error *error) {
    const uint32_t shown = attachment - 1;
    const PassAttachment original = pass_attachment(pass, shown);
    const bool is_loaded = original.load == TW_LOAD_KEEP;
    tw_texture_desc desc = {picture->width, picture->height, .format = original.format};
    tw_texture *resolved = tw_texture_create(&desc, error);
    desc.samples = is_loaded ? tw_texture_extent(original.image.texture, 0).samples : 1;
    tw_texture *copy = resolved && desc.samples > 1 ? tw_texture_create(&desc, error) : resolved;
    tw_pass_desc aside = *pass;
    aside.width = picture->width;
    aside.height = picture->height;
    for (uint32_t index = 0; index < PASS_ATTACHMENT_COUNT; index++) {
        PassAttachment each = pass_attachment(pass, index);
        if (!each.present) continue;
        if (!aside.samples) aside.samples = tw_texture_extent(each.image.texture, 0).samples;
        each.store = index == shown ? TW_STORE_KEEP : TW_STORE_DISCARD;
        if (index == shown) each.image = (tw_subresource){.texture = copy};
        pass_set_attachment(&aside, index, each);
        if (index < TW_MAX_COLORS) aside.colors[index].resolved = (tw_subresource){0};
    }
    const tw_region loaded = {original.image.texture,
                              original.image.level,
                              .layer = original.image.layer,
                              picture->width,
                              picture->height,
                              1},
                    whole = {.texture = copy};
    const bool done =
        copy && (!is_loaded || tw_copy(context, &loaded, &whole, error)) &&
        run_aside(context, aside, error) &&
        (copy == resolved ||
         tw_resolve_samples(context, &whole, &(tw_region){.texture = resolved},
                            shown < TW_MAX_COLORS ? TW_RESOLVE_AVERAGE : TW_RESOLVE_FIRST_SAMPLE,
                            error)) &&
        show(context, (tw_subresource){.texture = resolved}, attachment, picture, error);
    if (copy != resolved) tw_texture_destroy(copy);
    tw_texture_destroy(resolved);
    return done;
}
