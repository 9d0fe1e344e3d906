#include "device/commands.h"

#include "device/context.h"
#include "hardware/memory/listener.h"

const char *command_kind_name(CommandKind kind) {
    static const char *const names[COMMAND_KIND_COUNT] = {
        "pass", "dispatch", "copy", "blit", "resolve", "clear", "download", "host"};
    return names[kind];
}

static tw_region with_size(tw_region region) {
    const tw_extent extent = tw_texture_extent(region.texture, region.level);
    if (!region.width) region.width = extent.width - region.x;
    if (!region.height) region.height = extent.height - region.y;
    if (!region.layers) region.layers = extent.layers - region.layer;
    return region;
}

/* A copy and a resolve write as many elements as they read. */
static tw_region target_of(const GpuCommand *command) {
    tw_region to = with_size(command->transfer.to);
    if (command->kind != COMMAND_COPY && command->kind != COMMAND_RESOLVE) return to;
    const tw_region from = with_size(command->transfer.from);
    const tw_extent extent = tw_texture_extent(to.texture, to.level);
    to.width =
        min_uint(divide_up(from.width, element_width(from.texture)) * element_width(to.texture),
                 extent.width - to.x);
    to.height =
        min_uint(divide_up(from.height, element_height(from.texture)) * element_height(to.texture),
                 extent.height - to.y);
    to.layers = from.layers;
    return to;
}

bool command_submit(tw_context *context, const GpuCommand *command, tw_counters *counters,
                    tw_memory *memory, tw_error *error) {
    if (command->kind == COMMAND_PASS) {
        tw_pass_desc pass = command->pass;
        pass.counters = counters;
        pass.memory = memory;
        return tw_pass_submit(context, &pass, error);
    }
    if (command->kind == COMMAND_DISPATCH) {
        tw_dispatch_desc dispatch = command->dispatch;
        dispatch.counters = counters;
        dispatch.memory = memory;
        return tw_dispatch(context, &dispatch, error);
    }
    if (command->kind == COMMAND_DOWNLOAD) return true;
    if (command->kind == COMMAND_HOST) {
        tw_context_finish(context);
        return command->host.run(command->host.data, context, error);
    }
    if (!transfer_run(context, *command, error)) return false;
    const tw_region from = command->kind == COMMAND_CLEAR ? (tw_region){0}
                                                          : with_size(command->transfer.from),
                    to = target_of(command);
    if (memory) memory_count_transfer(memory, &from, &to, counters);
    return true;
}

typedef struct Visitor {
    void (*visit)(void *user, TexelUse use);
    void *user;
} Visitor;

static void visit_read(Visitor visitor, tw_region region) {
    if (region.texture) visitor.visit(visitor.user, (TexelUse){with_size(region), .reads = true});
}

static void visit_write(Visitor visitor, tw_region region, bool was_read) {
    if (!region.texture) return;
    region = with_size(region);
    const tw_extent extent = tw_texture_extent(region.texture, region.level);
    const bool is_whole = region.width == extent.width && region.height == extent.height;
    visitor.visit(visitor.user,
                  (TexelUse){region, .writes = true, .replaces = is_whole && !was_read});
}

static void visit_bindings(Visitor visitor, const tw_binding *bindings, uint32_t count,
                           bool may_store) {
    for (const tw_binding *each = bindings; each < bindings + count; each++) {
        /* A region's texture is not const, but no visitor of a binding may write through it. */
        tw_texture *texture = (tw_texture *)each->texture;
        for (uint32_t level = 0; level < texture->level_count; level++)
            visitor.visit(visitor.user, (TexelUse){with_size((tw_region){texture, .level = level}),
                                                   .reads = true, .writes = may_store});
    }
}

static tw_region area_in(const tw_pass_desc *pass, tw_subresource image) {
    return (tw_region){image.texture, image.level,      pass->area.x,      pass->area.y,
                       image.layer,   pass->area.width, pass->area.height, 1};
}

static void visit_pass(Visitor visitor, const tw_pass_desc *pass) {
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        const tw_draw *draw = &pass->draws[i];
        const bool may_store =
            draw->pipeline->has_side_effects || draw->pipeline->position_has_side_effects;
        if (draw->texture_count && (may_store || draw_has_own_bindings(pass, i)))
            visit_bindings(visitor, draw->textures, draw->texture_count, may_store);
    }
    for (uint32_t i = 0; i < PASS_ATTACHMENT_COUNT; i++) {
        const PassAttachment each = pass_attachment(pass, i);
        if (each.load == TW_LOAD_KEEP) visit_read(visitor, area_in(pass, each.image));
    }
    for (uint32_t i = 0; i < PASS_ATTACHMENT_COUNT; i++) {
        const PassAttachment each = pass_attachment(pass, i);
        if (each.store == TW_STORE_KEEP)
            visit_write(visitor, area_in(pass, each.image), each.load == TW_LOAD_KEEP);
        if (i < TW_MAX_COLORS) visit_write(visitor, area_in(pass, pass->colors[i].resolved), false);
    }
}

void command_visit_texels(const GpuCommand *command, void (*visit)(void *user, TexelUse use),
                          void *user) {
    const Visitor visitor = {visit, user};
    if (command->kind == COMMAND_PASS) {
        visit_pass(visitor, &command->pass);
    } else if (command->kind == COMMAND_DISPATCH) {
        if (command->dispatch.texture_count)
            visit_bindings(visitor, command->dispatch.textures, command->dispatch.texture_count,
                           true);
    } else if (command->kind == COMMAND_HOST) {
        visit_write(visitor, command->host.written, false);
    } else {
        if (command->kind != COMMAND_CLEAR) visit_read(visitor, command->transfer.from);
        if (command->kind != COMMAND_DOWNLOAD) visit_write(visitor, target_of(command), false);
    }
}

PassAttachment pass_attachment(const tw_pass_desc *pass, uint32_t index) {
    const tw_depth_attachment *depth = &pass->depth;
    const tw_stencil_attachment *stencil = &pass->stencil;
    if (index == PASS_ATTACHMENT_DEPTH)
        return (PassAttachment){!depth->absent,
                                {depth->texture, depth->level, depth->layer},
                                depth->texture ? depth->texture->format : TW_FORMAT_R32F,
                                depth->load,
                                depth->store};
    if (index == PASS_ATTACHMENT_STENCIL)
        return (PassAttachment){stencil->enabled,
                                {stencil->texture, stencil->level, stencil->layer},
                                stencil->texture ? stencil->texture->format : TW_FORMAT_R8_UINT,
                                stencil->load,
                                stencil->store};
    const tw_color_attachment *color = &pass->colors[index];
    return (PassAttachment){color_format(color) != TW_FORMAT_NONE,
                            {color->texture, color->level, color->layer},
                            color_format(color),
                            color->load,
                            color->store};
}

#define ATTACH(member) \
    ((member).texture = given.image.texture, (member).level = given.image.level, \
     (member).layer = given.image.layer, (member).load = given.load, (member).store = given.store)

void pass_set_attachment(tw_pass_desc *pass, uint32_t index, PassAttachment given) {
    if (index == PASS_ATTACHMENT_DEPTH) {
        ATTACH(pass->depth);
    } else if (index == PASS_ATTACHMENT_STENCIL) {
        ATTACH(pass->stencil);
    } else {
        ATTACH(pass->colors[index]);
        pass->colors[index].format = given.format;
    }
}
