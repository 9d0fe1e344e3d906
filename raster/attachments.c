/* Which planes of a canvas each attachment gets, where they come from and where they go. */
#include "raster/kernels.h"

static Attachment *attach(Pass *pass, uint32_t slot, tw_format format, tw_subresource given,
                          tw_load load, tw_store store) {
    Attachment *attachment = &pass->attachments[slot];
    *attachment = (Attachment){
        .format = format,
        .plane = pass->plane_count,
        .texel_bytes = format_bytes(given.texture ? given.texture->format : format),
        .resolve = TW_RESOLVE_FIRST_SAMPLE,
    };
    pass->plane_count += format_words(format);
    if (!given.texture) return attachment;
    const Subresource image = texture_subresource(given.texture, given.level, given.layer);
    if (store == TW_STORE_KEEP)
        *(image.texture->samples > 1 ? &attachment->sample_destination : &attachment->destination) =
            image;
    if (load == TW_LOAD_KEEP) {
        attachment->source = image;
        pass->loaded_slots |= 1U << slot;
        pass->loaded_planes |= attachment_planes(attachment);
    }
    return attachment;
}

/* As on the chips, the first test that has a direction gives hierarchical Z its own. A preloaded
   HTILE already has one. */
static bool keeps_greatest_depth(const tw_pass_desc *desc) {
    for (uint32_t i = 0; !desc->depth.occlusion && i < desc->draw_count; i++) {
        const tw_compare test =
            pipeline_depth_test(desc->draws[i].pipeline) & (TW_COMPARE_LESS | TW_COMPARE_GREATER);
        if (test == TW_COMPARE_LESS || test == TW_COMPARE_GREATER)
            return desc->depth.reversed != (test == TW_COMPARE_GREATER);
    }
    return desc->depth.reversed;
}

/* Returns the bytes of a sample of both. */
static uint32_t attach_depth_and_stencil(Pass *pass) {
    const tw_depth_attachment *depth = &pass->desc.depth;
    const tw_stencil_attachment *stencil = &pass->desc.stencil;
    pass->negates_depth = keeps_greatest_depth(&pass->desc);
    const bool has_16_bits = depth->texture && depth->texture->format == TW_FORMAT_R16;
    pass->depth_step = has_16_bits ? 1.0F / UINT16_MAX : 0;
    const float clear = depth->has_clear ? depth->clear : depth->reversed ? 0 : 1;
    if (!depth->absent) {
        pass->clear_words[0] =
            tw_bits_of(round_depth(clear, pass->depth_step) * (pass->negates_depth ? -1.0F : 1.0F));
        attach(pass, TW_SLOT_DEPTH, TW_FORMAT_R32F,
               (tw_subresource){depth->texture, depth->level, depth->layer}, depth->load,
               depth->store)
            ->sign_flip = pass->negates_depth ? 0x80000000U : 0;
    }
    if (stencil->enabled) {
        pass->clear_words[pass->plane_count] = tw_bits_of(stencil->clear);
        attach(pass, SLOT_STENCIL, TW_FORMAT_R32F,
               (tw_subresource){stencil->texture, stencil->level, stencil->layer}, stencil->load,
               stencil->store);
    }
    return pass->attachments[TW_SLOT_DEPTH].texel_bytes +
           pass->attachments[SLOT_STENCIL].texel_bytes;
}

static uint32_t attach_color(Pass *pass, uint32_t index) {
    const tw_color_attachment *color = &pass->desc.colors[index];
    const tw_format format = color_format(color);
    if (!format) return 0;
    pass->kernels->encode_color(format, pass->desc.keeps_non_finite, color->clear,
                                &pass->clear_words[pass->plane_count]);
    Attachment *attachment = attach(pass, TW_SLOT_COLOR + index, format,
                                    (tw_subresource){color->texture, color->level, color->layer},
                                    color->load, color->store);
    if (!format_is_integer(format)) attachment->resolve = color->resolve;
    const tw_subresource resolved = color->resolved;
    if (resolved.texture)
        attachment->destination =
            texture_subresource(resolved.texture, resolved.level, resolved.layer);
    return attachment->texel_bytes;
}

/* A tiler moves every tile, and a model must hear of each. Loading changes a float depth that is
   NaN. */
static bool stays_in_place(const Pass *pass, uint32_t slot) {
    const Attachment *attachment = &pass->attachments[slot];
    const tw_texture *source = attachment->source.texture;
    return source && pass->desc.backend != TW_BACKEND_BIFROST && !pass->listener &&
           (!attachment->destination.texture ||
            attachment->destination.first == attachment->source.first) &&
           (slot != TW_SLOT_DEPTH || source->format != TW_FORMAT_R32F);
}

void pass_lay_out_pixels(Pass *pass) {
    memset(pass->attachments, 0, sizeof pass->attachments);
    memset(pass->clear_words, 0, sizeof pass->clear_words);
    pass->plane_count = pass->loaded_slots = pass->stored_slots = 0;
    pass->loaded_planes = 0;
    const uint32_t depth_bytes = attach_depth_and_stencil(pass),
                   first_color_plane = pass->plane_count;
    uint32_t color_bytes = 0;
    for (uint32_t i = 0; i < TW_MAX_COLORS; i++) color_bytes += attach_color(pass, i);
    const uint32_t end_of_colors = pass->plane_count;
    /* Pixel local storage lies over the colors. */
    pass->plane_count = first_color_plane;
    for (uint32_t i = 0; i < TW_MAX_LOCALS; i++) {
        attach(pass, TW_SLOT_LOCAL + i, pass->desc.locals[i], (tw_subresource){0}, TW_LOAD_CLEAR,
               TW_STORE_DISCARD);
    }
    pass->color_bytes = max_uint(color_bytes, (pass->plane_count - first_color_plane) * 4);
    pass->pixel_bytes = depth_bytes + pass->color_bytes;
    pass->plane_count = max_uint(pass->plane_count, end_of_colors);
    pass->color_planes = pass->plane_count - first_color_plane;
    for (uint32_t slot = 0; slot < ATTACHMENT_COUNT; slot++) {
        Attachment *attachment = &pass->attachments[slot];
        attachment->stays_in_place = stays_in_place(pass, slot);
        if (attachment->destination.texture || attachment->sample_destination.texture)
            pass->stored_slots |= 1U << slot;
    }
}
