/* Turns the bound descriptor sets into the tables that a pipeline's shaders read.

   A pass of the core cannot sample what it changes. So a draw that samples an attachment gets a
   pass in which that is unchanged, and one that also writes it samples a snapshot. */
#include "base/array.h"
#include "vulkan/execute/executor.h"

static ImageDescriptor descriptor_at(const BindPoint *bound, uint32_t slot) {
    const uint32_t index = slot & ((1U << SLOT_SET_SHIFT) - 1);
    const SetContents *set = slot == SPIRV_NO_SAMPLER ? NULL : bound->sets[slot >> SLOT_SET_SHIFT];
    return set && index < set->image_count ? set->images[index] : (ImageDescriptor){0};
}

static VkImageView view_of(const BindPoint *bound, uint32_t texture) {
    return descriptor_at(bound, bound->pipeline->interface->textures[texture].image_slot).view;
}

/* The slot of the open pass from which an input attachment can be read. The core lets no shader
   read the stencil, or a depth that its draw writes. */
static uint8_t input_slot(const Executor *executor, uint32_t input) {
    const BindPoint *bound = &executor->set.graphics;
    VkImageView view = view_of(bound, bound->pipeline->interface->input_textures[input]);
    if (!view || view->sampled == PLANE_STENCIL ||
        bound->pipeline->interface->fetched_inputs >> input & 1)
        return SPIRV_NO_SLOT;
    EACH_BIT (place, executor->pass.places) {
        if (executor->pass.attached[place] != current_subpass(executor)->inputs[input]) continue;
        if (place < TW_MAX_COLORS) return (uint8_t)place;
        if (bound->pipeline->state.depth_read_only) return TW_SLOT_DEPTH;
    }
    return SPIRV_NO_SLOT;
}

static bool is_read_from_slot(const Executor *executor, uint32_t texture) {
    const SpirvInterface *interface = executor->set.graphics.pipeline->interface;
    EACH_BIT (input, interface->input_attachments) {
        if (interface->input_textures[input] == texture)
            return input_slot(executor, (uint32_t)input) != SPIRV_NO_SLOT;
    }
    return false;
}

bool resources_need_split(const Executor *executor) {
    const BindPoint *bound = &executor->set.graphics;
    uint32_t sampled = 0;
    for (uint32_t i = 0; i < bound->pipeline->interface->texture_count; i++) {
        VkImageView view = view_of(bound, i);
        if (view && !is_read_from_slot(executor, i)) sampled |= pass_places_in(executor, view);
    }
    return (sampled && sampled & pass_changed_places(executor)) ||
           places_written(executor) & executor->pass.sampled;
}

static tw_texture *keep_snapshot(Executor *executor, tw_texture *texture) {
    if (!executor_check(executor, texture)) return NULL;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers
    tw_texture **kept = ARRAY_APPEND(executor->snapshots, executor->snapshot_count);
    if (executor_need(executor, kept)) return *kept = texture;
    tw_texture_destroy(texture);
    return NULL;
}

static tw_texture *take_snapshot(Executor *executor, VkImageView view) {
    tw_texture *original = view->image->planes[view->sampled];
    tw_texture_desc desc = view->image->descs[view->sampled];
    desc.memory = NULL;
    tw_texture *copy = keep_snapshot(executor, tw_texture_create(&desc, &executor->error));
    const char *name = view->image->name.text;
    tw_texture_set_label(copy, name_join(name, " ", *name ? "(copy)" : "").text);
    for (uint32_t level = 0; level < desc.level_count && !executor->failed; level++)
        executor_transfer(
            executor, COMMAND_COPY,
            (Transfer){.from = {original, .level = level}, .to = {copy, .level = level}});
    return executor->failed
               ? NULL
               : keep_snapshot(executor, tw_texture_view(copy, &view->descs[view->sampled],
                                                         &executor->error));
}

static const tw_texture *texture_for(Executor *executor, VkImageView view) {
    image_renew(executor, view->image);
    if (!executor->rendering.attachments) return view->planes[view->sampled];
    const uint32_t places = pass_places_in(executor, view);
    if ((places && places & places_written(executor)) || pass_resolves_into(executor, view))
        return take_snapshot(executor, view);
    executor->pass.sampled |= places;
    view->image->read_in_pass = executor->passes;
    return view->planes[view->sampled];
}

static const tw_binding *gather_textures(Executor *executor, const BindPoint *bound) {
    const SpirvInterface *interface = bound->pipeline->interface;
    tw_binding *bindings = scratch_allocate(executor, interface->texture_count * sizeof *bindings);
    for (uint32_t i = 0; i < interface->texture_count && !executor->failed; i++) {
        const ImageDescriptor image = descriptor_at(bound, interface->textures[i].image_slot);
        VkSampler sampler = descriptor_at(bound, interface->textures[i].sampler_slot).sampler;
        const tw_texture *texture = image.texels ? image.texels->texture : NULL;
        if (image.view && !(interface->input_attachments && is_read_from_slot(executor, i)))
            texture = texture_for(executor, image.view);
        bindings[i] = (tw_binding){texture ? texture : executor->blank,
                                   sampler ? sampler->state : (tw_sampler){0}};
        /* Every pair that a shader could choose is listed, even one that it must not use. */
        if (tw_format_describe(tw_texture_format(texture)).holds_integers)
            bindings[i].sampler.compare = TW_COMPARE_DEFAULT;
    }
    return bindings;
}

/* A range or an offset past the buffer's end is not valid, but a shader still stays inside. */
static SpirvBuffer range_of(const BufferDescriptor *descriptor, uint32_t offset) {
    if (offset >= descriptor->rest) return (SpirvBuffer){0};
    VkDeviceSize bytes = descriptor->rest - offset;
    if (bytes > descriptor->range) bytes = descriptor->range;
    return (SpirvBuffer){descriptor->data + offset,
                         bytes < UINT32_MAX ? (uint32_t)bytes : UINT32_MAX};
}

static void add_buffers(SpirvBuffer *buffers, const SetContents *set, const uint32_t *offsets) {
    for (const SetBinding *each = set->bindings; each < set->bindings + set->binding_count;
         each++) {
        const uint32_t end = descriptor_is_buffer(each->type) ? each->first + each->count : 0;
        for (uint32_t i = each->first; i < end; i++)
            buffers[i] =
                range_of(&set->buffers[i], descriptor_is_dynamic(each->type) ? *offsets++ : 0);
    }
}

static const SpirvBuffer *gather_buffers(Executor *executor, const BindPoint *bound) {
    VkPipeline pipeline = bound->pipeline;
    SpirvBuffer *buffers = scratch_allocate(executor, pipeline->buffer_count * sizeof *buffers),
                *next = buffers;
    for (uint32_t i = 0; buffers && i < MOST_SETS; next += pipeline->set_buffers[i++]) {
        const SetContents *set = bound->sets[i];
        /* A set that the shaders do not use may be missing, or be left from another layout. */
        if (set && set->buffer_count == pipeline->set_buffers[i]) {
            add_buffers(next, set, bound->dynamic_offsets[i]);
        } else if (pipeline->set_buffers[i]) {
            memset(next, 0, pipeline->set_buffers[i] * sizeof *buffers);
        }
    }
    return buffers;
}

const SpirvDraw *resources_gather(Executor *executor, const BindPoint *bound) {
    SpirvDraw resources = {bound->pipeline->shaders, gather_buffers(executor, bound),
                           bound->pipeline->buffer_count,
                           .textures = gather_textures(executor, bound)};
    memcpy(resources.color_slots, executor->pass.color_slots, sizeof resources.color_slots);
    memset(resources.input_slots, SPIRV_NO_SLOT, sizeof resources.input_slots);
    EACH_BIT (input, bound->pipeline->interface->input_attachments)
        resources.input_slots[input] = input_slot(executor, (uint32_t)input);
    return executor->failed ? NULL : scratch_copy(executor, &resources, sizeof resources);
}

const SpirvDraw *resources_for_call(Executor *executor, const SpirvDraw *resources,
                                    SpirvDrawValues values) {
    void **constants = &executor->shared.push_constants;
    if (!*constants)
        *constants = scratch_copy(executor, executor->set.push_constants, PUSH_CONSTANT_BYTES);
    const uint32_t words = spirv_pipeline_interface(resources->pipeline)->uniform_words;
    SpirvDraw *call = scratch_allocate(executor, sizeof *call + words * sizeof(uint32_t));
    if (executor->failed) return NULL;
    *call = *resources;
    call->push_constants = (SpirvBuffer){*constants, PUSH_CONSTANT_BYTES};
    call->values = values;
    call->uniforms = (uint32_t *)(call + 1);
    spirv_draw_prepare(call);
    return call;
}
