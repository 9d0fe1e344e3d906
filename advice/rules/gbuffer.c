/* A pass whose attachments a later one of the same size reads only at each fragment's own pixel.
   The two become steps of one pass. The second's shaders are wrapped, so that their lookups take
   what the pixel holds, as subpassLoad would, and any lookup elsewhere refutes the change. */
#include <math.h>

#include "advice/rule.h"
#include "advice/shader_wrapper.h"
#include "raster/pass.h"

enum { NO_SLOT = UINT8_MAX };

typedef struct PassPair {
    const SurveyedPass *first, *second;
} PassPair;

/* The attachment that a binding shows, as the slot that holds it. */
static uint8_t slot_shown(const tw_pass_desc *pass, const tw_binding *binding) {
    const tw_subresource shown = {(tw_texture *)binding->texture, 0, 0};
    for (uint32_t i = 0; i <= PASS_ATTACHMENT_DEPTH; i++) {
        if (images_are_same(pass_attachment(pass, i).image, shown))
            return (uint8_t)(i < TW_MAX_COLORS ? TW_SLOT_COLOR + i : TW_SLOT_DEPTH);
    }
    return NO_SLOT;
}

static uint32_t slots_shown(const tw_pass_desc *pass, const tw_draw *draw) {
    uint32_t slots = 0;
    for (uint32_t i = 0; i < draw->texture_count; i++) {
        const uint8_t slot = slot_shown(pass, &draw->textures[i]);
        if (slot != NO_SLOT) slots |= 1U << slot;
    }
    return slots;
}

static uint32_t attachment_in(uint64_t slot) {
    return slot == TW_SLOT_DEPTH ? PASS_ATTACHMENT_DEPTH : (uint32_t)slot;
}

static bool can_be_a_step(const SurveyedPass *pass) {
    bool can = pass->result->samples == 1 && !pass->desc->locals[0] &&
               !pass->desc->composition.layer_count && pass->desc->draw_count;
    for (uint32_t i = 0; i < pass->desc->draw_count; i++) {
        const tw_pipeline *pipeline = pass->desc->draws[i].pipeline;
        can &= !pipeline->has_side_effects && !pipeline->position_has_side_effects;
    }
    return can;
}

/* The first command that uses anything that the pass stores, if that is a pass. */
static const SurveyedPass *next_user(const Survey *survey, const SurveyedPass *pass) {
    uint32_t command = UINT32_MAX;
    for (uint32_t i = 0; i < PASS_ATTACHMENT_COUNT; i++) {
        const PassAttachment each = pass_attachment(pass->desc, i);
        const ImageUse *use = usage_after(&survey->usage, each.image, pass->command);
        if (use && each.store == TW_STORE_KEEP) command = min_uint(command, use->command);
    }
    return survey_pass_at(survey, command);
}

static void consider_pair(Search *search, PassPair pair) {
    const PassResult *size = pair.first->result;
    if (size->width != pair.second->result->width || size->height != pair.second->result->height ||
        !can_be_a_step(pair.first) || !can_be_a_step(pair.second))
        return;
    const tw_pass_desc *first = pair.first->desc, *second = pair.second->desc;
    uint32_t slots = 0;
    for (uint32_t i = 0; i < second->draw_count; i++)
        slots |= slots_shown(first, &second->draws[i]);
    if (!slots) return;
    uint64_t pixel_bytes = 0;
    EACH_BIT (slot, slots)
        pixel_bytes += format_bytes(pass_attachment(first, attachment_in(slot)).format);
    search_add(search, &pair, sizeof pair,
               survey_share_of_bytes(search->survey, 2 * pixel_bytes * size->width * size->height));
    search_name_command(search, pair.first->command);
    EACH_BIT (slot, slots)
        search_name_texture(search, pass_attachment(first, attachment_in(slot)).image.texture);
    for (uint32_t i = 0; i < second->draw_count; i++) {
        if (slots_shown(first, &second->draws[i])) search_name_draw(search, &pair.second->draws[i]);
    }
}

/* They are found in order, so a pass that has taken in another can then join a third. */
static void find_pairs(Search *search) {
    for (uint32_t i = 0; i < search->survey->pass_count; i++) {
        const SurveyedPass *first = &search->survey->passes[i],
                           *second = next_user(search->survey, first);
        if (second) consider_pair(search, (PassPair){first, second});
    }
}

/* A draw of the second pass, as a step of the first. */
typedef struct MovedDraw {
    ShaderWrapper wrapper;
    atomic_bool *refuted;
    const tw_binding *bindings; /* as they were */
    uint32_t binding_count;
    uint32_t reads, writes;       /* the slots that its shader knows */
    uint8_t slots[TW_SLOT_COUNT]; /* where each of those now is */
    uint8_t slot_for_binding[];
} MovedDraw;

static uint8_t slot_for(const WrappedBatch *wrapped, uint32_t binding) {
    const MovedDraw *draw = wrapped->wrapper->user;
    return binding < draw->binding_count ? draw->slot_for_binding[binding] : NO_SLOT;
}

static void serve_from_pixel(const WrappedBatch *wrapped, const tw_lookup *lookup,
                             bool is_own_pixel) {
    const MovedDraw *draw = wrapped->wrapper->user;
    const tw_texture *view = draw->bindings[lookup->binding].texture;
    tw_lanes *stored = wrapped->batch->stored[slot_for(wrapped, lookup->binding)];
    /* An alpha shader runs before the pixel may be read. */
    if (!is_own_pixel || wrapped->is_alpha) *draw->refuted = true;
    const float one = format_is_integer(view->format) ? tw_float_from_bits(1) : 1;
    EACH_BIT (channel, lookup->channels & TW_RGBA) {
        const uint32_t from =
            view->swizzle[channel] ? view->swizzle[channel] : TW_SWIZZLE_R + (uint32_t)channel;
        const float missing = from == TW_SWIZZLE_ONE || from == TW_SWIZZLE_A ? one : 0;
        const bool is_stored = from - TW_SWIZZLE_R < format_channels(view->format);
        TW_EACH_LANE (i, wrapped->batch)
            lookup->out[channel][i] = is_stored ? stored[from - TW_SWIZZLE_R][i] : missing;
    }
}

static bool sample_pixel(const WrappedBatch *wrapped, const tw_coordinates *at,
                         const tw_lookup *lookup) {
    if (slot_for(wrapped, lookup->binding) == NO_SLOT) return false;
    const tw_fragment_batch *batch = wrapped->batch;
    const tw_binding *binding =
        &((const MovedDraw *)wrapped->wrapper->user)->bindings[lookup->binding];
    const tw_sampler *sampler = &binding->sampler;
    const float width = sampler->unnormalized ? 1 : (float)binding->texture->width,
                height = sampler->unnormalized ? 1 : (float)binding->texture->height;
    /* A linear filter mixes in a neighbor unless the lookup is at the texel's center. */
    const float reach =
        sampler->magnify == TW_FILTER_NEAREST && sampler->minify == TW_FILTER_NEAREST ? 0.5F
                                                                                      : 0.02F;
    bool is_own = at->u && at->v && !at->offset[0] && !at->offset[1] && !sampler->compare;
    for (uint32_t i = 0; is_own && i < batch->count; i++)
        is_own = !lane_is_live(batch, i) || (fabsf(at->u[i] * width - batch->x[i]) < reach &&
                                             fabsf(at->v[i] * height - batch->y[i]) < reach);
    serve_from_pixel(wrapped, lookup, is_own);
    return true;
}

static bool fetch_pixel(const WrappedBatch *wrapped, const tw_texel_address *at,
                        const tw_lookup *lookup) {
    if (slot_for(wrapped, lookup->binding) == NO_SLOT) return false;
    const tw_fragment_batch *batch = wrapped->batch;
    bool is_own = at->x && at->y;
    for (uint32_t i = 0; is_own && i < batch->count; i++)
        is_own = !lane_is_live(batch, i) ||
                 (at->x[i] == (int32_t)batch->x[i] && at->y[i] == (int32_t)batch->y[i]);
    serve_from_pixel(wrapped, lookup, is_own);
    return true;
}

static void refuse_gather(const WrappedBatch *wrapped, uint32_t binding) {
    if (slot_for(wrapped, binding) != NO_SLOT)
        *((const MovedDraw *)wrapped->wrapper->user)->refuted = true;
}

static void shade_in_moved_slots(const WrappedBatch *wrapped, tw_fragment_batch *inner) {
    const MovedDraw *draw = wrapped->wrapper->user;
    const tw_fragment_batch *batch = wrapped->batch;
    tw_lanes stored[TW_SLOT_COUNT][4], out[TW_SLOT_COUNT][4];
    EACH_BIT (slot, draw->reads)
        memcpy(stored[slot], batch->stored[draw->slots[slot]], sizeof *stored);
    inner->stored = stored;
    inner->out = out;
    wrapped->wrapper->shader.fragment(inner);
    EACH_BIT (slot, draw->writes) memcpy(batch->out[draw->slots[slot]], out[slot], sizeof *out);
}

/* What is known while one pass is moved into another. */
typedef struct Merge {
    Edit *edit;
    tw_pass_desc first, merged;
    uint8_t slots[TW_SLOT_COUNT]; /* for the second pass's */
    uint32_t passed_on;           /* a bit for each of the first's attachments that it gets */
    bool drops_depth;         /* the second had a depth of its own, which it then goes without */
    const tw_texture *unread; /* bound in place of an attachment */
} Merge;

static uint32_t moved_slots(const Merge *merge, uint32_t slots) {
    uint32_t moved = 0;
    EACH_BIT (slot, slots) moved |= 1U << merge->slots[slot];
    return moved;
}

static void move_draw(Merge *merge, tw_draw *draw) {
    static const ShaderHooks hooks = {shade_in_moved_slots, sample_pixel, fetch_pixel,
                                      refuse_gather};
    Edit *edit = merge->edit;
    const tw_pipeline *given = draw->pipeline;
    const uint32_t writes = pipeline_writes(given), shown = slots_shown(&merge->first, draw);
    MovedDraw *moved = temporary_memory(&edit->made, sizeof *moved + draw->texture_count);
    if (!moved) return;
    *moved = (MovedDraw){{.hooks = &hooks, .user = moved},
                         &edit->refuted,
                         draw->textures,
                         draw->texture_count,
                         given->reads,
                         .writes = writes | (uint32_t)given->writes_depth << TW_SLOT_DEPTH};
    memcpy(moved->slots, merge->slots, sizeof moved->slots);
    tw_binding *bindings = shown ? edit_bindings(edit, draw) : NULL;
    for (uint32_t i = 0; i < moved->binding_count; i++) {
        moved->slot_for_binding[i] = slot_shown(&merge->first, &moved->bindings[i]);
        if (bindings && moved->slot_for_binding[i] != NO_SLOT)
            bindings[i] = (tw_binding){.texture = merge->unread};
    }
    EACH_BIT (slot, shown) merge->passed_on |= 1U << attachment_in(slot);

    tw_pipeline pipeline = *given;
    pipeline.reads = moved_slots(merge, given->reads) | (given->shader.fragment ? shown : 0);
    pipeline.writes = writes ? moved_slots(merge, writes) : TW_WRITES_NOTHING;
    EACH_BIT (slot, writes) pipeline.targets[merge->slots[slot]] = given->targets[slot];
    if (merge->drops_depth) {
        pipeline.depth_test = TW_COMPARE_ALWAYS;
        pipeline.depth_read_only = true;
    }
    shader_wrap(&moved->wrapper, draw, &pipeline);
    edit_set_pipeline(edit, draw, &pipeline);
}

/* Finds one of the second pass's attachments its place. False if there is none. */
static bool attach(Merge *merge, const tw_pass_desc *second, uint32_t index, bool is_needed) {
    const PassAttachment given = pass_attachment(second, index);
    const uint32_t first = index < TW_MAX_COLORS ? 0 : index,
                   end = index < TW_MAX_COLORS ? TW_MAX_COLORS : index + 1;
    for (uint32_t i = first; i < end; i++) {
        PassAttachment held = pass_attachment(&merge->first, i);
        if (!images_are_same(held.image, given.image)) continue;
        if (index < TW_MAX_COLORS) merge->slots[index] = (uint8_t)i;
        merge->passed_on |= 1U << i;
        if (given.store == TW_STORE_KEEP) held.store = TW_STORE_KEEP;
        pass_set_attachment(&merge->merged, i, held);
        return given.load == TW_LOAD_KEEP;
    }
    for (uint32_t i = first; i < end; i++) {
        if (pass_attachment(&merge->merged, i).present) continue;
        if (index == PASS_ATTACHMENT_DEPTH) merge->merged.depth = second->depth;
        if (index == PASS_ATTACHMENT_STENCIL) merge->merged.stencil = second->stencil;
        if (index >= TW_MAX_COLORS) return true;
        merge->merged.colors[i] = second->colors[index];
        merge->slots[index] = (uint8_t)i;
        return true;
    }
    merge->drops_depth |= index == PASS_ATTACHMENT_DEPTH;
    return index == PASS_ATTACHMENT_DEPTH && !is_needed;
}

/* The merged pass stands where the second did, after whatever that one needs. */
static void merge_passes(Edit *edit, const Survey *survey, const void *data) {
    const uint32_t from = ((const PassPair *)data)->first->command,
                   to = ((const PassPair *)data)->second->command;
    tw_pass_desc *second = edit_pass(edit, to);
    Merge merge = {
        edit, *edit_pass(edit, from), *edit_pass(edit, from), .slots[TW_SLOT_DEPTH] = TW_SLOT_DEPTH,
        .unread = temporary_texture(&edit->made, &(tw_texture_desc){.width = 1, .height = 1})};
    for (uint32_t i = 0; i < PASS_ATTACHMENT_COUNT; i++) {
        const PassAttachment each = pass_attachment(second, i);
        if (each.present &&
            !attach(&merge, second, i, usage_is_needed_after(&survey->usage, each.image, to)))
            edit->refuted = true;
    }
    if (edit->refuted) return;
    table_clear(&edit->bindings);
    for (uint32_t i = 0; i < second->draw_count; i++) move_draw(&merge, &edit_draws(edit, to)[i]);
    EACH_BIT (i, merge.passed_on) {
        PassAttachment each = pass_attachment(&merge.merged, (uint32_t)i);
        if (!usage_is_needed_after(&survey->usage, each.image, to)) each.store = TW_STORE_DISCARD;
        pass_set_attachment(&merge.merged, (uint32_t)i, each);
    }
    edit_draws(edit, to)->begins_step = true;
    if (!edit_splice(edit, to, 0, 0, merge.first.draws, merge.first.draw_count)) return;
    merge.merged.draws = second->draws;
    merge.merged.draw_count = second->draw_count;
    *second = merge.merged;
    edit_remove(edit, from);
}

static const char *describe_pairs(const Findings *findings, Pool *pool) {
    const PassPair *pair = findings->data[0];
    return pool_print(pool,
                      "Make passes %u and %u subpasses of one render pass%s. The second reads the "
                      "first's attachments only at its own pixel, so they can be input attachments "
                      "that are not stored.",
                      pair->first->number + 1, pair->second->number + 1,
                      findings->count > 1 ? ", and likewise the others listed" : "");
}

/* A filter and tile memory may round the same texel a little differently. */
const Rule gbuffer_rule = {
    "gbuffer_through_memory", "A G-buffer goes through memory", 45, .find = find_pairs,
    .apply = merge_passes,    .describe = describe_pairs};
