/* Attachments that are loaded or stored for nothing, and samples that are stored only to be
   resolved. */
#include <math.h>
#include <stdio.h>

#include "advice/rule.h"
#include "raster/texture.h"

#define NO_COMMAND UINT32_MAX

typedef struct Attached {
    const SurveyedPass *pass;
    uint32_t index; /* as in pass_attachment */
    PassAttachment attachment;
    uint32_t other; /* the clear before it or the resolve after it, or NO_COMMAND */
} Attached;

static const GpuCommand *command_at(const Survey *survey, uint32_t command) {
    const CommandList *list = &survey->request->frame->list;
    return command < list->count && command_is_counted(&list->commands[command])
               ? &list->commands[command].command
               : NULL;
}

/* Offers each attachment that has a texture. */
static void visit_attachments(Search *search, void (*consider)(Search *, Attached)) {
    const Survey *survey = search->survey;
    for (uint32_t p = 0; p < survey->pass_count; p++) {
        for (uint32_t i = 0; i < PASS_ATTACHMENT_COUNT; i++) {
            const PassAttachment each = pass_attachment(survey->passes[p].desc, i);
            if (each.image.texture)
                consider(search, (Attached){&survey->passes[p], i, each, NO_COMMAND});
        }
    }
}

static void add_candidate(Search *search, const Attached *found) {
    const tw_texture *texture = found->attachment.image.texture;
    const uint64_t bytes = (uint64_t)found->pass->result->width * found->pass->result->height *
                           texture->samples * texture->element_bytes;
    search_add(
        search, found, sizeof *found,
        survey_share_of_bytes(search->survey, found->other == NO_COMMAND ? bytes : 2 * bytes));
    search_name_command(search, found->pass->command);
    if (found->other != NO_COMMAND) search_name_command(search, found->other);
    search_name_texture(search, texture);
}

/* Such as "the depth of pass 2 and 3 more attachments". */
typedef struct AttachmentNames {
    char text[128];
} AttachmentNames;

static AttachmentNames name_attachments(const Findings *findings) {
    const Attached *first = findings->data[0];
    char which[32], rest[40] = "";
    if (first->index < TW_MAX_COLORS) {
        snprintf(which, sizeof which, "color attachment %u", first->index);
    } else {
        snprintf(which, sizeof which, "the %s",
                 first->index == PASS_ATTACHMENT_DEPTH ? "depth" : "stencil");
    }
    if (findings->count > 1)
        snprintf(rest, sizeof rest, " and %u more attachment%s", findings->count - 1,
                 findings->count > 2 ? "s" : "");
    AttachmentNames names;
    snprintf(names.text, sizeof names.text, "%s of pass %u%s", which, first->pass->number + 1,
             rest);
    return names;
}

static void set_store(Edit *edit, uint32_t command, uint32_t index, tw_store store) {
    PassAttachment attachment = pass_attachment(edit_pass(edit, command), index);
    attachment.store = store;
    pass_set_attachment(edit_pass(edit, command), index, attachment);
}

/* Depth and stencil take the value's red. */
static void clear_on_load(tw_pass_desc *pass, uint32_t index, const float value[4]) {
    PassAttachment attachment = pass_attachment(pass, index);
    attachment.load = TW_LOAD_CLEAR;
    pass_set_attachment(pass, index, attachment);
    if (index == PASS_ATTACHMENT_DEPTH) {
        pass->depth.has_clear = true;
        pass->depth.clear = value[0];
    } else if (index == PASS_ATTACHMENT_STENCIL) {
        pass->stencil.clear = (uint8_t)(format_is_integer(attachment.format)
                                            ? tw_bits_of(value[0])
                                            : (uint32_t)fminf(fmaxf(value[0], 0), UINT8_MAX));
    } else {
        memcpy(pass->colors[index].clear, value, sizeof pass->colors[index].clear);
    }
}

/* The attachment by which a pass without draws clears the image, or PASS_ATTACHMENT_COUNT. */
static uint32_t clearing_attachment(const tw_pass_desc *pass, tw_subresource image) {
    uint32_t index = pass->draw_count ? PASS_ATTACHMENT_COUNT : 0;
    while (index < PASS_ATTACHMENT_COUNT &&
           !(images_are_same(pass_attachment(pass, index).image, image) &&
             pass_attachment(pass, index).load == TW_LOAD_CLEAR))
        index++;
    return index;
}

static bool only_clears(const GpuCommand *command, tw_subresource image) {
    return command && (command->kind == COMMAND_CLEAR ||
                       (command->kind == COMMAND_PASS &&
                        clearing_attachment(&command->pass, image) < PASS_ATTACHMENT_COUNT));
}

static bool has_side_effects(const tw_pass_desc *pass) {
    bool any = false;
    for (uint32_t i = 0; i < pass->draw_count; i++)
        any |= pass->draws[i].pipeline->has_side_effects;
    return any;
}

static void consider_load(Search *search, Attached found) {
    const tw_subresource image = found.attachment.image;
    if (found.attachment.load != TW_LOAD_KEEP) return;
    const ImageUse *last = usage_before(&search->survey->usage, image, found.pass->command);
    if (last && last->replaces && last->end_layer - last->first_layer == 1 &&
        only_clears(command_at(search->survey, last->command), image))
        found.other = last->command;
    /* What a shader stores to a buffer may depend on the load, and is not compared. */
    if (found.other != NO_COMMAND || !has_side_effects(found.pass->desc))
        add_candidate(search, &found);
}

static void find_loads(Search *search) {
    visit_attachments(search, consider_load);
}

static void move_clear_from_pass(Edit *edit, const Attached *load) {
    const tw_pass_desc *from = edit_pass(edit, load->other);
    tw_pass_desc *to = edit_pass(edit, load->pass->command);
    const uint32_t index = clearing_attachment(from, load->attachment.image);
    const float far = from->depth.reversed ? 0.0F : 1.0F;
    const float depth[4] = {from->depth.has_clear ? from->depth.clear : far};
    clear_on_load(to, load->index, index < TW_MAX_COLORS ? from->colors[index].clear : depth);
    if (load->index == PASS_ATTACHMENT_STENCIL) to->stencil.clear = from->stencil.clear;
    set_store(edit, load->other, index, TW_STORE_DISCARD);
    bool stores = false;
    for (uint32_t i = 0; i < PASS_ATTACHMENT_COUNT; i++) {
        const PassAttachment each = pass_attachment(from, i);
        stores |= (each.image.texture && each.store == TW_STORE_KEEP) ||
                  (i < TW_MAX_COLORS && from->colors[i].resolved.texture);
    }
    if (!stores) edit_remove(edit, load->other);
}

/* Without a clear to take the value from, the results must be the same for two opposite ones. */
static void drop_load(Edit *edit, const Survey *survey, const void *data) {
    const Attached *load = data;
    const GpuCommand *clear = command_at(survey, load->other);
    tw_pass_desc *pass = edit_pass(edit, load->pass->command);
    if (!clear) {
        const bool is_far_one = load->index == PASS_ATTACHMENT_DEPTH && !pass->depth.reversed;
        const float value = edit->poisons != is_far_one ? 1.0F : 0.0F;
        clear_on_load(pass, load->index, (float[4]){value, value, value, value});
        if (load->index == PASS_ATTACHMENT_STENCIL) pass->stencil.clear = edit->poisons ? 255 : 0;
    } else if (clear->kind == COMMAND_CLEAR) {
        clear_on_load(pass, load->index, clear->transfer.color);
        edit_remove(edit, load->other);
    } else {
        move_clear_from_pass(edit, load);
    }
}

static void forget_load(Usage *usage, const void *data) {
    const Attached *load = data;
    if (load->other == NO_COMMAND && load->attachment.store == TW_STORE_KEEP)
        usage_forget_load(usage, load->attachment.image, load->pass->command);
}

static const char *describe_loads(const Findings *findings, Pool *pool) {
    uint32_t cleared = 0;
    for (uint32_t i = 0; i < findings->count; i++)
        cleared += ((const Attached *)findings->data[i])->other != NO_COMMAND;
    return pool_print(
        pool, "Set the loadOp of %s to %s", name_attachments(findings).text,
        cleared == findings->count ? "CLEAR, in place of the separate clear before the pass."
        : cleared ? "CLEAR in place of a separate clear, or to DONT_CARE where there is none."
                  : "DONT_CARE or CLEAR. The frame comes out the same whatever is loaded.");
}

const Rule needless_load_rule = {"needless_load",
                                 "Attachments are loaded for nothing",
                                 INFINITY,
                                 .poisons = true,
                                 .find = find_loads,
                                 .apply = drop_load,
                                 .learn = forget_load,
                                 .describe = describe_loads};

static void consider_store(Search *search, Attached found) {
    if (found.attachment.store == TW_STORE_KEEP &&
        !usage_is_needed_after(&search->survey->usage, found.attachment.image, found.pass->command))
        add_candidate(search, &found);
}

static void find_stores(Search *search) {
    visit_attachments(search, consider_store);
}

static void drop_store(Edit *edit, const Survey *survey, const void *data) {
    (void)survey;
    const Attached *store = data;
    set_store(edit, store->pass->command, store->index, TW_STORE_DISCARD);
}

static const char *describe_stores(const Findings *findings, Pool *pool) {
    return pool_print(pool,
                      "Set the storeOp of %s to DONT_CARE, unless another frame reads what is "
                      "stored. Nothing in this one does.",
                      name_attachments(findings).text);
}

const Rule needless_store_rule = {
    "needless_store",    "Attachments are stored for nothing", INFINITY, .find = find_stores,
    .apply = drop_store, .describe = describe_stores};

static tw_subresource image_of(const tw_region *region) {
    return (tw_subresource){region->texture, region->level, region->layer};
}

static void consider_resolve(Search *search, Attached found) {
    const Usage *usage = &search->survey->usage;
    if (found.index >= TW_MAX_COLORS || found.attachment.store != TW_STORE_KEEP ||
        found.pass->desc->colors[found.index].resolved.texture)
        return;
    const ImageUse *next = usage_after(usage, found.attachment.image, found.pass->command);
    const GpuCommand *resolve = next ? command_at(search->survey, next->command) : NULL;
    if (!resolve || resolve->kind != COMMAND_RESOLVE || next->end_layer - next->first_layer > 1)
        return;
    const ImageUse *last = usage_before(usage, image_of(&resolve->transfer.to), next->command);
    found.other = next->command;
    if (!last || last->command < found.pass->command) add_candidate(search, &found);
}

static void find_resolves(Search *search) {
    visit_attachments(search, consider_resolve);
}

static void resolve_in_pass(Edit *edit, const Survey *survey, const void *data) {
    const Attached *samples = data;
    const Transfer *resolve = &command_at(survey, samples->other)->transfer;
    tw_color_attachment *color = &edit_pass(edit, samples->pass->command)->colors[samples->index];
    color->resolved = image_of(&resolve->to);
    color->resolve = resolve->resolve;
    if (!usage_is_needed_after(&survey->usage, samples->attachment.image, samples->other))
        color->store = TW_STORE_DISCARD;
    edit_remove(edit, samples->other);
}

static const char *describe_resolves(const Findings *findings, Pool *pool) {
    return pool_print(
        pool,
        "Resolve %s in the pass, with pResolveAttachments in place of "
        "vkCmdResolveImage, and set the samples' storeOp to DONT_CARE if nothing else "
        "reads them.",
        name_attachments(findings).text);
}

const Rule resolve_rule = {"resolve_through_memory",
                           "Samples go through memory to be resolved",
                           INFINITY,
                           .find = find_resolves,
                           .apply = resolve_in_pass,
                           .describe = describe_resolves};
