/* The API's side of copies, blits, resolves and clears: their rules. */
#include "device/context.h"
#include "device/validate.h"
#include "raster/transfer.h"

static bool lies_within(uint32_t first, uint32_t *count, uint32_t size) {
    if (!*count) *count = size - first;
    return first < size && *count <= size - first;
}

static bool has_whole_blocks(uint32_t first, uint32_t count, uint32_t size, uint32_t block) {
    return first % block == 0 && (count % block == 0 || first + count == size);
}

/* Copies the region, with its size filled in. */
static bool validate_texels(const tw_region *given, tw_region *region, tw_error *error) {
    REQUIRE(given && given->texture && given->texture->shape != TW_SHAPE_BUFFER,
            "a region needs a texture that is no buffer");
    *region = *given;
    const tw_extent extent = tw_texture_extent(region->texture, region->level);
    REQUIRE(lies_within(region->x, &region->width, extent.width) &&
                lies_within(region->y, &region->height, extent.height) &&
                lies_within(region->layer, &region->layers, extent.layers),
            "a region must lie inside a level of its texture");
    return true;
}

/* Likewise, for a transfer that moves blocks without decoding them. */
static bool validate_region(const tw_region *given, tw_region *region, tw_error *error) {
    if (!validate_texels(given, region, error)) return false;
    const tw_extent extent = tw_texture_extent(region->texture, region->level);
    REQUIRE(
        has_whole_blocks(region->x, region->width, extent.width, element_width(region->texture)) &&
            has_whole_blocks(region->y, region->height, extent.height,
                             element_height(region->texture)),
        "a region of a compressed texture has whole blocks");
    return true;
}

/* A region at the corner of `given` that has as many elements as `from`. */
static bool validate_destination(const tw_region *from, const tw_region *given, tw_region *to,
                                 tw_error *error) {
    REQUIRE(given && given->texture, "a region needs a texture that is no buffer");
    const tw_extent extent = tw_texture_extent(given->texture, given->level);
    const uint32_t across = element_width(given->texture), down = element_height(given->texture);
    tw_region sized = *given;
    sized.width = box_width(region_box(from)) * across;
    sized.height = box_height(region_box(from)) * down;
    sized.layers = from->layers;
    /* A level's last blocks may reach past its end, where a size of zero stops. */
    if (sized.x + sized.width - extent.width < across) sized.width = 0;
    if (sized.y + sized.height - extent.height < down) sized.height = 0;
    return validate_region(&sized, to, error);
}

/* `reach` is how many layers beyond either end of a region count as its own. */
static bool share_a_layer(const tw_region *a, const tw_region *b, uint32_t reach) {
    const uint32_t first_a = a->texture->first_layer + a->layer,
                   first_b = b->texture->first_layer + b->layer;
    return a->texture->base == b->texture->base &&
           a->texture->first_level + a->level == b->texture->first_level + b->level &&
           first_a < first_b + b->layers + reach && first_b < first_a + a->layers + reach;
}

/* Also fills in the pitch. */
static bool validate_host_side(const tw_region *region, const void *data, tw_pitch *pitch,
                               tw_error *error) {
    REQUIRE(data, "the caller's texels are missing");
    const Box box = region_box(region);
    const size_t packed = (size_t)box_width(box) * region->texture->element_bytes;
    if (!pitch->row_bytes) pitch->row_bytes = packed;
    if (!pitch->layer_bytes) pitch->layer_bytes = pitch->row_bytes * box_height(box);
    REQUIRE(pitch->row_bytes >= packed &&
                pitch->layer_bytes >= pitch->row_bytes * (box_height(box) - 1) + packed,
            "rows lie at least %zu bytes apart, and layers do not overlap", packed);
    return true;
}

bool tw_upload(tw_context *context, const tw_region *to, const void *data, const tw_pitch *pitch,
               tw_error *error) {
    tw_region region;
    tw_pitch complete = pitch ? *pitch : (tw_pitch){0};
    HostWork work;
    if (!validate_region(to, &region, error) ||
        !validate_host_side(&region, data, &complete, error))
        return false;
    REQUIRE(region.texture->samples == 1, "only a pass can fill a texture with several samples");
    if (!host_work_begin(&work, context, NULL, error)) return false;
    transfer_upload(&region, data, complete);
    return host_work_end(&work, error);
}

bool tw_download(tw_context *context, const tw_region *from, void *data, const tw_pitch *pitch,
                 tw_error *error) {
    GpuCommand command = {.kind = COMMAND_DOWNLOAD};
    tw_region *region = &command.transfer.from;
    tw_pitch complete = pitch ? *pitch : (tw_pitch){0};
    HostWork work;
    if (!validate_region(from, region, error) ||
        !validate_host_side(region, data, &complete, error) ||
        !host_work_begin(&work, context, &command, error))
        return false;
    transfer_download(region, data, complete);
    return host_work_end(&work, error);
}

static bool validate_copy(tw_region *from, tw_region *to, tw_error *error) {
    if (!validate_region(from, from, error) || !validate_destination(from, to, to, error))
        return false;
    REQUIRE(from->texture->element_bytes == to->texture->element_bytes &&
                from->texture->samples == to->texture->samples,
            "a copy needs texels or blocks of one size, and equal numbers of samples");
    REQUIRE(!share_a_layer(from, to, 0) || !boxes_overlap(region_box(from), region_box(to)),
            "a copy's regions must not overlap");
    return true;
}

static Box grown_by_one(Box box) {
    return box_from_ends(box.left - 1, box.top - 1, box.right + 1, box.bottom + 1);
}

static bool validate_blit(tw_region *from, tw_region *to, tw_filter filter, tw_error *error) {
    REQUIRE(UP_TO(filter, TW_FILTER_NEAREST), "a blit needs regions and a filter");
    if (!validate_texels(from, from, error) || !validate_region(to, to, error)) return false;
    REQUIRE(from->texture->samples * to->texture->samples == 1 && !to->texture->compression.codec,
            "a blit is between single samples, and to an uncompressed texture");
    const tw_format source = from->texture->format, target = to->texture->format;
    REQUIRE((!format_is_integer(source) && !format_is_integer(target)) ||
                FORMATS[source].numeric == FORMATS[target].numeric,
            "a blit cannot convert between integers and other numbers, or between signed and "
            "unsigned integers");
    REQUIRE(from->layers == to->layers || from->texture->shape == TW_SHAPE_3D,
            "only a 3D texture's layers can be stretched");
    /* A linear filter reads one texel past the region, which other threads must not be writing. */
    const Box box = region_box(from);
    const bool linear = filter == TW_FILTER_LINEAR;
    REQUIRE(!share_a_layer(from, to, linear && from->texture->shape == TW_SHAPE_3D) ||
                !boxes_overlap(linear ? grown_by_one(box) : box, region_box(to)),
            "a blit must not write what it reads");
    return true;
}

static bool validate_resolve(tw_region *from, tw_region *to, tw_resolve mode, tw_error *error) {
    if (!validate_region(from, from, error) || !validate_destination(from, to, to, error))
        return false;
    REQUIRE(UP_TO(mode, TW_RESOLVE_FIRST_SAMPLE), "there is no such resolve mode");
    REQUIRE(from->texture->samples > 1 && to->texture->samples == 1 &&
                from->texture->format == to->texture->format && !to->texture->compression.codec,
            "a resolve is from several samples to one, in the same format");
    return true;
}

#define CLEAR_RULE "a clear needs a color and an uncompressed texture"

bool validate_transfer(CommandKind kind, Transfer *transfer, tw_error *error) {
    tw_region *from = &transfer->from, *to = &transfer->to;
    if (kind == COMMAND_COPY) return validate_copy(from, to, error);
    if (kind == COMMAND_BLIT) return validate_blit(from, to, transfer->filter, error);
    if (kind == COMMAND_RESOLVE) return validate_resolve(from, to, transfer->resolve, error);
    if (kind == COMMAND_DOWNLOAD) return validate_region(from, from, error);
    if (!validate_region(to, to, error)) return false;
    REQUIRE(!to->texture->compression.codec, CLEAR_RULE);
    return true;
}

bool transfer_run(tw_context *context, GpuCommand command, tw_error *error) {
    Transfer *each = &command.transfer;
    HostWork work;
    if (!validate_transfer(command.kind, each, error) ||
        !host_work_begin(&work, context, &command, error))
        return false;
    if (command.kind == COMMAND_COPY) {
        transfer_copy(&each->from, &each->to);
    } else if (command.kind == COMMAND_RESOLVE) {
        transfer_resolve(work.host, &each->from, &each->to, each->resolve);
    } else if (command.kind == COMMAND_CLEAR) {
        transfer_clear(work.host, &each->to, each->color);
    } else {
        transfer_blit(work.host, &(tw_blit_desc){each->from,
                                                 each->to,
                                                 each->filter,
                                                 {each->flip[0], each->flip[1], each->flip[2]}});
    }
    return host_work_end(&work, error);
}

/* A missing region is refused as one without a texture is. */
static tw_region region_or_none(const tw_region *region) {
    return region ? *region : (tw_region){0};
}

bool tw_copy(tw_context *context, const tw_region *from, const tw_region *to, tw_error *error) {
    const Transfer copy = {.from = region_or_none(from), .to = region_or_none(to)};
    return transfer_run(context, (GpuCommand){COMMAND_COPY, .transfer = copy}, error);
}

bool tw_blit(tw_context *context, const tw_blit_desc *desc, tw_error *error) {
    REQUIRE(desc, "a blit needs regions and a filter");
    const Transfer blit = {desc->from, desc->to, desc->filter,
                           .flip = {desc->flip[0], desc->flip[1], desc->flip[2]}};
    return transfer_run(context, (GpuCommand){COMMAND_BLIT, .transfer = blit}, error);
}

bool tw_resolve_samples(tw_context *context, const tw_region *from, const tw_region *to,
                        tw_resolve mode, tw_error *error) {
    const Transfer resolve = {region_or_none(from), region_or_none(to), .resolve = mode};
    return transfer_run(context, (GpuCommand){COMMAND_RESOLVE, .transfer = resolve}, error);
}

bool tw_clear(tw_context *context, const tw_region *region, const float color[4], tw_error *error) {
    REQUIRE(color, CLEAR_RULE);
    Transfer clear = {.to = region_or_none(region)};
    memcpy(clear.color, color, sizeof clear.color);
    return transfer_run(context, (GpuCommand){COMMAND_CLEAR, .transfer = clear}, error);
}
