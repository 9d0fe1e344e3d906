#include "device/attachments.h"

#include "device/validate.h"

enum { MAX_LOCAL_WORDS = 4 };

bool attached_stores_into(const Attached *attached, const tw_texture *texture) {
    EACH_BIT (i, attached->stored) {
        if (texture_includes(texture, &attached->images[i])) return true;
    }
    return false;
}

static bool attach(Attached *attached, tw_subresource given, tw_load load, tw_store store,
                   tw_error *error) {
    const tw_texture *texture = given.texture;
    REQUIRE(UP_TO(load, TW_LOAD_KEEP) && UP_TO(store, TW_STORE_DISCARD),
            "there is no such load or store action");
    REQUIRE(texture || load == TW_LOAD_CLEAR, "an attachment that is loaded needs a texture");
    if (!texture) return true;
    REQUIRE(!texture->compression.codec && texture->shape != TW_SHAPE_BUFFER,
            "an attachment's texture must be uncompressed, and no buffer");
    REQUIRE(given.layer < tw_texture_extent(texture, given.level).layers,
            "an attachment's texture has no layer %u in level %u", given.layer, given.level);
    const Subresource image = texture_subresource(texture, given.level, given.layer);
    for (uint32_t i = 0; i < attached->image_count; i++)
        REQUIRE(attached->images[i].first != image.first, "a texture is attached twice");
    if (store == TW_STORE_KEEP) attached->stored |= 1U << attached->image_count;
    attached->images[attached->image_count++] = image;
    return true;
}

static bool attach_color(Attached *attached, const tw_color_attachment *color, tw_error *error) {
    const tw_texture *resolved = color->resolved.texture;
    if (color->format && !validate_texel_format(color->format, error)) return false;
    REQUIRE(UP_TO(color->resolve, TW_RESOLVE_FIRST_SAMPLE), "there is no such resolve mode");
    REQUIRE(!color->format || color->format == color_format(color),
            "an attachment's format must be its texture's");
    REQUIRE(!resolved || (resolved->samples == 1 && resolved->format == color_format(color) &&
                          (!color->texture || color->texture->samples > 1)),
            "an attachment resolves from several samples to one, in the same format");
    return attach(attached, (tw_subresource){color->texture, color->level, color->layer},
                  color->load, color->store, error) &&
           attach(attached, color->resolved, TW_LOAD_CLEAR, TW_STORE_KEEP, error);
}

static bool attach_depth_and_stencil(const tw_pass_desc *desc, Attached *attached,
                                     tw_error *error) {
    const tw_depth_attachment *depth = &desc->depth;
    const tw_stencil_attachment *stencil = &desc->stencil;
    REQUIRE((!depth->texture || depth->texture->format == TW_FORMAT_R32F ||
             depth->texture->format == TW_FORMAT_R16) &&
                (!stencil->texture || stencil->texture->format == TW_FORMAT_R32F ||
                 stencil->texture->format == TW_FORMAT_R8_UINT),
            "depth and stencil textures must be R32F, or R16 for depth and R8_UINT for stencil");
    REQUIRE(!depth->absent || (!depth->texture && !depth->occlusion),
            "depth that is absent has no texture and no HTILE");
    REQUIRE(is_depth(depth->clear), "depth is cleared to a value from 0 to 1");
    REQUIRE(depth->has_clear || depth->clear == 0, "a depth clear value needs has_clear");
    REQUIRE(!stencil->texture || stencil->enabled, "a stencil texture needs stencil enabled");
    return attach(attached, (tw_subresource){depth->texture, depth->level, depth->layer},
                  depth->load, depth->store, error) &&
           attach(attached, (tw_subresource){stencil->texture, stencil->level, stencil->layer},
                  stencil->load, stencil->store, error);
}

static bool validate_size(tw_pass_desc *desc, const Attached *attached, tw_error *error) {
    const Subresource *images = attached->images, *end = images + attached->image_count;
    if (attached->image_count && !desc->width && !desc->height) {
        desc->width = images->width;
        desc->height = images->height;
    }
    uint32_t most_samples = 1;
    for (const Subresource *image = images; image < end; image++)
        most_samples = max_uint(most_samples, image->texture->samples);
    if (!desc->samples) desc->samples = most_samples;
    REQUIRE(sample_pattern(desc->samples), "a pass has 1, 4, 8 or 16 samples, not %u",
            desc->samples);
    const tw_rect area = desc->area;
    for (const Subresource *image = images; image < end; image++) {
        REQUIRE(area.width ? image->width >= desc->width && image->height >= desc->height
                           : image->width == desc->width && image->height == desc->height,
                "an attachment is %ux%u, but the pass is %ux%u", image->width, image->height,
                desc->width, desc->height);
        REQUIRE(image->texture->samples == 1 || image->texture->samples == desc->samples,
                "an attachment has %u samples, but the pass has %u", image->texture->samples,
                desc->samples);
    }
    REQUIRE(desc->width - 1 < TW_MAX_SIZE && desc->height - 1 < TW_MAX_SIZE,
            "a pass is 1 to %d pixels a side", TW_MAX_SIZE);
    REQUIRE((area.width && area.height) || !(area.x | area.y | area.width | area.height),
            "a render area cannot be empty");
    REQUIRE((uint64_t)area.x + area.width <= desc->width &&
                (uint64_t)area.y + area.height <= desc->height,
            "a render area must lie inside the pass");
    return true;
}

bool validate_attachments(tw_pass_desc *desc, Attached *attached, tw_error *error) {
    attached->slots = desc->depth.absent ? 0 : 1 << TW_SLOT_DEPTH;
    for (int i = 0; i < TW_MAX_COLORS; i++) {
        if (!attach_color(attached, &desc->colors[i], error)) return false;
        if (color_format(&desc->colors[i])) attached->slots |= 1U << (TW_SLOT_COLOR + i);
    }
    if (!attach_depth_and_stencil(desc, attached, error) || !validate_size(desc, attached, error))
        return false;
    uint32_t local_words = 0;
    for (int i = 0; i < TW_MAX_LOCALS; i++) {
        if (desc->locals[i] && !validate_texel_format(desc->locals[i], error)) return false;
        REQUIRE(format_bytes(desc->locals[i]) % 4 == 0,
                "a pixel-local variable has 4, 8 or 16 bytes");
        local_words += format_words(desc->locals[i]);
        if (desc->locals[i]) attached->slots |= 1U << (TW_SLOT_LOCAL + i);
    }
    REQUIRE(local_words <= MAX_LOCAL_WORDS, "pixel local storage holds at most 16 bytes");
    REQUIRE(!local_words || desc->samples == 1, "pixel local storage needs one sample");
    REQUIRE(!local_words || (attached->slots & COLOR_SLOTS) == 1,
            "pixel local storage needs color attachment 0 and no other");
    return true;
}
