/* Gathers subpasses into the core's passes. A subpass joins the open pass as another step if its
   attachments fit beside those already there. Then its input attachments never leave Bifrost's tile
   memory, and an attachment is loaded and stored once, as its operations say. Otherwise the pass is
   submitted, and stores whatever is still needed. Each layer or view is a pass of its own. */
#include "base/array.h"
#include "vulkan/execute/executor.h"

static const Attachment *attached_at(const Executor *executor, uint32_t place) {
    const uint32_t number = executor->pass.attached[place];
    return executor->pass.places >> place & 1 ? &executor->rendering.attachments[number] : NULL;
}

static uint32_t places_overlapping(const Executor *executor, const OpenPass *pass, VkImageView view,
                                   Plane plane) {
    uint32_t places = 0;
    EACH_BIT (place, pass->places) {
        if (pass->attached[place] % PLANE_COUNT == plane &&
            views_overlap(executor->rendering.attachments[pass->attached[place]].view, view))
            places |= 1U << place;
    }
    return places;
}

uint32_t pass_places_in(const Executor *executor, VkImageView view) {
    return places_overlapping(executor, &executor->pass, view, view->sampled);
}

bool pass_resolves_into(const Executor *executor, VkImageView view) {
    const uint32_t *resolved = current_subpass(executor)->resolved;
    bool found = false;
    for (uint32_t place = 0; place < TW_MAX_COLORS; place++) {
        found |= resolved[place] != NO_ATTACHMENT &&
                 views_overlap(executor->rendering.attachments[resolved[place]].view, view);
    }
    return found;
}

static bool is_cleared(const Attachment *attachment, uint32_t views) {
    return views & ~attachment->begun_views && attachment->load != VK_ATTACHMENT_LOAD_OP_LOAD;
}

uint32_t pass_changed_places(const Executor *executor) {
    uint32_t places = executor->pass.written;
    EACH_BIT (place, executor->pass.places) {
        if (is_cleared(attached_at(executor, (uint32_t)place), views_of(&executor->pass)))
            places |= 1U << place;
    }
    return places;
}

/* Returns where the pass holds one of the subpass's attachments, or PLACE_COUNT if it cannot. */
static uint32_t attach(const Executor *executor, OpenPass *pass, uint32_t place, uint32_t number) {
    EACH_BIT (held, pass->places) {
        if (pass->attached[held] == number) return (uint32_t)held;
    }
    VkImageView view = executor->rendering.attachments[number].view;
    const uint32_t free_colors = ~pass->places & (uint32_t)low_bits(TW_MAX_COLORS),
                   samples = view->image->descs->samples;
    if (place < TW_MAX_COLORS && pass->places >> place & 1 && free_colors)
        place = (uint32_t)__builtin_ctz(free_colors);
    if (pass->places >> place & 1 || (pass->samples && pass->samples != samples) ||
        view->image->read_in_pass == executor->passes ||
        places_overlapping(executor, pass, view, number % PLANE_COUNT))
        return PLACE_COUNT;
    pass->samples = samples;
    pass->places |= 1U << place;
    pass->attached[place] = number;
    return place;
}

/* A resolve writes its image behind the back of the draws before it. */
static bool disturbs_earlier_draws(const Executor *executor, uint32_t resolved) {
    VkImageView view = executor->rendering.attachments[resolved].view;
    return view->image->read_in_pass == executor->passes ||
           places_overlapping(executor, &executor->pass, view, resolved % PLANE_COUNT);
}

/* Changes nothing unless the whole subpass fits. */
static bool join(Executor *executor) {
    const Subpass *subpass = current_subpass(executor);
    OpenPass pass = executor->pass;
    if ((pass.places || pass.draw_count) && pass.view_mask != subpass->view_mask) return false;
    pass.view_mask = subpass->view_mask;
    memset(pass.color_slots, SPIRV_NO_SLOT, sizeof pass.color_slots);
    for (uint32_t place = 0; place < PLACE_COUNT; place++) {
        if (subpass->drawn[place] == NO_ATTACHMENT) continue;
        const uint32_t held = attach(executor, &pass, place, subpass->drawn[place]),
                       resolved = subpass->resolved[place];
        if (held == PLACE_COUNT ||
            (resolved != NO_ATTACHMENT && disturbs_earlier_draws(executor, resolved)))
            return false;
        if (place < TW_MAX_COLORS) pass.color_slots[place] = (uint8_t)held;
    }
    executor->pass = pass;
    executor->shared.state = NULL;
    executor->shared.resources = NULL;
    return true;
}

void pass_add_draw(Executor *executor, const tw_draw *draw, uint32_t layer) {
    LayerDraw *added =
        executor_need(executor, ARRAY_APPEND(executor->draws, executor->pass.draw_count));
    if (added) *added = (LayerDraw){*draw, layer, executor->rendering.subpass};
}

/* One layer of the open pass, on its way to the core. */
typedef struct LayerPass {
    tw_pass_desc desc;
    uint32_t layer, view; /* the second is the layer's bit among views_of */
    bool ends_subpass;
} LayerPass;

static tw_store store_of(const Executor *executor, const LayerPass *pass, uint32_t place) {
    const Attachment *attachment = attached_at(executor, place);
    const bool is_final =
        attachment->last_subpass < executor->rendering.subpass + pass->ends_subpass;
    const bool changed = executor->pass.written >> place & 1 || is_cleared(attachment, pass->view);
    if (pass->ends_subpass && place >= PLACE_DEPTH &&
        current_subpass(executor)->resolved[place] != NO_ATTACHMENT)
        return TW_STORE_KEEP;
    /* Memory already holds what is unchanged. It is stored all the same if the program says so, as
       on a GPU, unless the pass samples it. */
    const bool stored = changed ? !is_final || attachment->store != VK_ATTACHMENT_STORE_OP_DONT_CARE
                                : is_final && attachment->store == VK_ATTACHMENT_STORE_OP_STORE &&
                                      !(executor->pass.sampled >> place & 1);
    return stored ? TW_STORE_KEEP : TW_STORE_DISCARD;
}

/* What the program does not care to load starts as zeros, or as the far plane, so that it is the
   same on every backend. */
static void describe_place(const Executor *executor, LayerPass *pass, uint32_t place) {
    const Attachment *attachment = attached_at(executor, place);
    tw_texture *texture = attachment_texture(&executor->rendering, executor->pass.attached[place]);
    const tw_load load = is_cleared(attachment, pass->view) ? TW_LOAD_CLEAR : TW_LOAD_KEEP;
    const tw_store store = store_of(executor, pass, place);
    const bool has_clear = attachment->load == VK_ATTACHMENT_LOAD_OP_CLEAR;
    const VkClearValue clear = has_clear ? attachment->clear : (VkClearValue){0};
    tw_pass_desc *desc = &pass->desc;
    if (place < TW_MAX_COLORS) {
        desc->colors[place] =
            (tw_color_attachment){texture, .load = load, .store = store,
                                  .resolve = TW_RESOLVE_AVERAGE, .layer = pass->layer};
        memcpy(desc->colors[place].clear, &clear.color, sizeof clear.color);
        return;
    }
    /* Many programs attach a stencil that they never use, since it comes with the depth. */
    const bool has_no_effect =
        load == TW_LOAD_CLEAR && store == TW_STORE_DISCARD && !(executor->pass.used >> place & 1);
    if (has_no_effect) return;
    if (place == PLACE_STENCIL) {
        desc->stencil = (tw_stencil_attachment){
            true, texture, load, store, (uint8_t)clear.depthStencil.stencil, .layer = pass->layer};
    } else {
        desc->depth = (tw_depth_attachment){texture,
                                            load,
                                            store,
                                            .has_clear = has_clear,
                                            .clear = depth_from(clear.depthStencil.depth),
                                            .layer = pass->layer};
    }
}

static tw_region area_of(const Executor *executor, uint32_t number, uint32_t layer) {
    const tw_rect area = executor->rendering.area;
    return (tw_region){attachment_texture(&executor->rendering, number),
                       0,
                       area.x,
                       area.y,
                       layer,
                       area.width,
                       area.height,
                       1};
}

/* The core resolves colors as it stores them. Depth and stencil are resolved from memory. */
static void resolve_depth_and_stencil(Executor *executor, const LayerPass *pass) {
    const Subpass *subpass = current_subpass(executor);
    for (Plane plane = 0; plane < PLANE_COUNT && !executor->failed; plane++) {
        const uint32_t target = subpass->resolved[PLACE_DEPTH + plane],
                       other = subpass->unresolved[plane];
        if (target != NO_ATTACHMENT) {
            const tw_region from =
                                area_of(executor, subpass->drawn[PLACE_DEPTH + plane], pass->layer),
                            to = area_of(executor, target, pass->layer);
            executor_transfer(executor, COMMAND_RESOLVE,
                              (Transfer){from, to, .resolve = TW_RESOLVE_FIRST_SAMPLE});
        } else if (other != NO_ATTACHMENT &&
                   is_cleared(&executor->rendering.attachments[other], pass->view)) {
            const tw_region to = area_of(executor, other, pass->layer);
            clear_plane(executor, &to, plane,
                        &executor->rendering.attachments[other].clear.depthStencil);
        }
    }
}

static void list_draws(Executor *executor, LayerPass *pass) {
    const LayerDraw *first = executor->draws;
    uint32_t count = 0, subpass = 0;
    for (uint32_t i = 0; i < executor->pass.draw_count; i++) count += first[i].layer == pass->layer;
    tw_draw *draws = scratch_allocate(executor, count * sizeof *draws);
    for (uint32_t i = 0; draws && i < executor->pass.draw_count; i++) {
        if (first[i].layer != pass->layer) continue;
        tw_draw *draw = &draws[pass->desc.draw_count++];
        *draw = first[i].draw;
        draw->begins_step = draw > draws && first[i].subpass != subpass;
        subpass = first[i].subpass;
    }
    pass->desc.draws = draws;
}

static void fit_inside(tw_pass_desc *desc, const tw_texture *texture) {
    if (!texture) return;
    desc->width = min_uint(desc->width, tw_texture_extent(texture, 0).width);
    desc->height = min_uint(desc->height, tw_texture_extent(texture, 0).height);
}

/* The pass is as large as its attachments allow, as Bifrost only signs whole images' tiles. */
static void find_size(const Executor *executor, tw_pass_desc *desc) {
    desc->width = executor->pass.places ? TW_MAX_SIZE : desc->area.x + desc->area.width;
    desc->height = executor->pass.places ? TW_MAX_SIZE : desc->area.y + desc->area.height;
    EACH_BIT (place, executor->pass.places) {
        fit_inside(desc, attachment_texture(&executor->rendering, executor->pass.attached[place]));
        if (place < TW_MAX_COLORS) fit_inside(desc, desc->colors[place].resolved.texture);
    }
}

static void note_picture(Executor *executor, const tw_pass_desc *desc) {
    for (uint32_t place = TW_MAX_COLORS; place--;) {
        const tw_color_attachment *color = &desc->colors[place];
        tw_texture *texture = color->resolved.texture         ? color->resolved.texture
                              : color->store == TW_STORE_KEEP ? color->texture
                                                              : NULL;
        picture_offer(&executor->images.drawn, texture, color->layer);
    }
}

static void submit_layer(Executor *executor, uint32_t layer, bool ends_subpass) {
    const OpenPass *open = &executor->pass;
    const Subpass *subpass = current_subpass(executor);
    LayerPass pass = {{.samples = open->samples,
                       .depth.absent = true,
                       .area = executor->rendering.area,
                       .keeps_non_finite = true},
                      layer,
                      open->view_mask ? 1U << layer : 1,
                      ends_subpass};
    list_draws(executor, &pass);
    bool has_work = pass.desc.draw_count;
    EACH_BIT (place, open->places) {
        describe_place(executor, &pass, (uint32_t)place);
        has_work |= (bool)(pass.view & ~attached_at(executor, (uint32_t)place)->begun_views);
    }
    for (uint32_t i = 0; ends_subpass && i < TW_MAX_COLORS; i++) {
        if (subpass->resolved[i] == NO_ATTACHMENT) continue;
        pass.desc.colors[open->color_slots[i]].resolved = (tw_subresource){
            attachment_texture(&executor->rendering, subpass->resolved[i]), 0, layer};
        has_work = true;
    }
    find_size(executor, &pass.desc);
    if (has_work && !executor->failed) {
        pass.desc.label = label_of_pass(executor, layer);
        executor_check(executor,
                       gpu_submit(executor->gpu, &(GpuCommand){COMMAND_PASS, .pass = pass.desc},
                                  &executor->error));
        note_picture(executor, &pass.desc);
    }
    if (ends_subpass) resolve_depth_and_stencil(executor, &pass);
}

static void mark_begun(Executor *executor, const uint32_t *numbers, uint32_t set) {
    EACH_BIT (i, set) {
        if (numbers[i] != NO_ATTACHMENT)
            executor->rendering.attachments[numbers[i]].begun_views |= views_of(&executor->pass);
    }
}

static void submit(Executor *executor, bool ends_subpass) {
    const OpenPass *pass = &executor->pass;
    const Rendering *rendering = &executor->rendering;
    const uint32_t layers = pass->view_mask ? floor_log2(pass->view_mask) + 1 : rendering->layers;
    for (uint32_t layer = 0; rendering->area.width && rendering->area.height && layer < layers;
         layer++) {
        if (!pass->view_mask || pass->view_mask >> layer & 1)
            submit_layer(executor, layer, ends_subpass);
    }
    mark_begun(executor, pass->attached, pass->places);
    if (ends_subpass) {
        mark_begun(executor, current_subpass(executor)->resolved, (1U << PLACE_COUNT) - 1);
        mark_begun(executor, current_subpass(executor)->unresolved, (1U << PLANE_COUNT) - 1);
    }
    const bool had_effects = pass->has_effects;
    executor->pass = (OpenPass){0};
    executor->passes++;
    /* The next draws' uniforms, or their indirect arguments, may be among what was stored. */
    if (had_effects) executor_finish(executor);
}

void pass_split(Executor *executor) {
    submit(executor, false);
    executor_check(executor,
                   join(executor) || TW_FAIL(&executor->error, TW_ERROR_INVALID,
                                             "a subpass's attachments share texels, or differ in "
                                             "their numbers of samples"));
}

void pass_begin_subpass(Executor *executor) {
    if (!join(executor)) pass_split(executor);
}

void pass_end_subpass(Executor *executor, bool is_last) {
    const Subpass *subpass = current_subpass(executor);
    bool must_end = is_last || executor->pass.has_effects || executor->rendering.may_alias;
    for (uint32_t place = 0; place < PLACE_COUNT; place++)
        must_end |= subpass->resolved[place] != NO_ATTACHMENT;
    if (must_end) submit(executor, true);
}
