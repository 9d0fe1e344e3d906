/* Validates a capture's commands by the rules of the API, and counts their work against the limits.
   So whatever loads can be listed, changed and played without further checks. */
#include "base/array.h"
#include "capture/loading.h"
#include "device/validate.h"
#include "raster/format.h"

ListedCommand *loader_append(Loader *loader, GpuCommand command) {
    CommandList *list = &loader->capture->contents.list;
    if (!coder_spend(&loader->coder, 2 * sizeof(ListedCommand))) return NULL;
    ListedCommand *listed = ARRAY_APPEND(list->commands, list->count);
    if (!coder_has_memory(&loader->coder, listed)) return NULL;
    const bool is_counted = command.kind < COMMAND_DOWNLOAD;
    *listed =
        (ListedCommand){command, {"", .role = is_counted ? PASS_OFF_PICTURE : PASS_UNCOUNTED}};
    return listed;
}

void loader_append_host(Loader *loader, HostCall call) {
    loader_append(loader, (GpuCommand){COMMAND_HOST, .host = call});
}

/* Adds a product to a total. Both stop at the greatest number. */
static uint64_t add_product(uint64_t *total, uint64_t one, uint64_t other) {
    uint64_t product;
    if (__builtin_mul_overflow(one, other, &product) ||
        __builtin_add_overflow(*total, product, total))
        *total = UINT64_MAX;
    return *total;
}

static void count_samples(Loader *loader, uint64_t samples) {
    coder_within(&loader->coder, add_product(&loader->used.samples, samples, 1),
                 loader->limits.samples, "samples in its passes and transfers");
}

static void count_vertices(Loader *loader, const tw_draw *draw) {
    const uint64_t level = max_uint(draw->pipeline->tessellation_level, 1),
                   each = draw->vertices ? draw->vertices->count
                                         : mesh_measure(draw->mesh).index_count * level * level,
                   copies =
                       (uint64_t)max_uint(draw->instance_count, 1) * max_uint(draw->view_count, 1);
    coder_within(&loader->coder, add_product(&loader->used.vertices, each ? each : 1, copies),
                 loader->limits.vertices, "drawn vertices");
}

/* A backend may keep every sample of every attachment in memory of its own. */
static void count_attachments(Loader *loader, const tw_pass_desc *pass) {
    const uint64_t samples = (uint64_t)pass->width * pass->height * pass->samples;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < PASS_ATTACHMENT_COUNT; i++) {
        const PassAttachment each = pass_attachment(pass, i);
        if (each.present) bytes += max_uint(format_bytes(each.format), 4);
    }
    for (int i = 0; i < TW_MAX_LOCALS; i++) bytes += format_bytes(pass->locals[i]);
    coder_within(&loader->coder, samples * bytes, loader->limits.memory_bytes,
                 "bytes in a pass's attachments");
    count_samples(loader, samples);
}

static Preparation *prepare_for(Loader *loader, uint32_t most_calls) {
    Preparation *preparation =
        coder_allocate(&loader->coder, sizeof *preparation + most_calls * sizeof(void *));
    if (!preparation) return NULL;
    preparation->capture = loader->capture;
    loader_append_host(loader, (HostCall){play_prepare, .data = preparation});
    return coder_failed(&loader->coder) ? NULL : preparation;
}

static void add_call(Loader *loader, Preparation *preparation, const SpirvDraw *call) {
    /* The loader made it, and only the core's types have made it constant. */
    ((SpirvDraw *)call)->loop_limit = &loader->capture->loop_limit;
    loader->capture->shaders[loader_index(loader, call->pipeline)].uses++;
    if (!preparation->count || preparation->calls[preparation->count - 1] != call)
        preparation->calls[preparation->count++] = call;
}

static void admit_pass(Loader *loader, tw_pass_desc *pass) {
    const tw_settings settings = tw_settings_default();
    pass->settings = &settings;
    const bool is_valid = validate_pass(pass, loader->coder.error);
    pass->settings = NULL;
    if (!is_valid) return;
    count_attachments(loader, pass);
    Preparation *preparation = prepare_for(loader, pass->draw_count);
    for (uint32_t i = 0; preparation && i < pass->draw_count && !coder_failed(&loader->coder);
         i++) {
        const SpirvDraw *call = spirv_of_draw(&pass->draws[i]);
        if (call) add_call(loader, preparation, call);
        count_vertices(loader, &pass->draws[i]);
    }
    loader->capture->contents.pass_count++;
    loader->capture->contents.draw_count += pass->draw_count;
}

static void admit_dispatch(Loader *loader, tw_dispatch_desc *dispatch) {
    if (!validate_dispatch(dispatch, loader->coder.error)) return;
    const uint32_t *size = dispatch->group_size, *count = dispatch->group_count;
    coder_within(&loader->coder,
                 add_product(&loader->used.invocations, (uint64_t)size[0] * size[1] * size[2],
                             (uint64_t)count[0] * count[1] * count[2]),
                 loader->limits.invocations, "invocations of compute shaders");
    Preparation *preparation = prepare_for(loader, 1);
    if (preparation) add_call(loader, preparation, spirv_of_dispatch(dispatch));
    loader->capture->contents.dispatch_count++;
}

static void admit_transfer(Loader *loader, CommandKind kind, Transfer *transfer) {
    if (!validate_transfer(kind, transfer, loader->coder.error) || kind == COMMAND_DOWNLOAD) return;
    const tw_region *to = &transfer->to;
    count_samples(loader, (uint64_t)to->width * to->height * to->layers *
                              tw_texture_extent(to->texture, 0).samples);
    loader->capture->contents.transfer_count++;
}

/* What shaders have stored to has a record of its own, as most of what they could store to is only
   sampled. */
static void note_write(void *user, TexelUse use) {
    Loader *loader = user;
    if (use.writes && !use.reads)
        loader->capture->texture_changes[loader_index(loader, texture_base(use.region.texture))] =
            true;
}

void load_command(Loader *loader, CommandKind kind) {
    Coder *coder = &loader->coder;
    const CaptureContents *contents = &loader->capture->contents;
    const uint32_t earlier =
        contents->pass_count + contents->dispatch_count + contents->transfer_count;
    GpuCommand command;
    memset(&command, 0, sizeof command);
    command.kind = kind;
    code_command(coder, &command);
    if (!coder_failed(coder)) {
        if (kind == COMMAND_PASS) {
            admit_pass(loader, &command.pass);
        } else if (kind == COMMAND_DISPATCH) {
            admit_dispatch(loader, &command.dispatch);
        } else {
            admit_transfer(loader, kind, &command.transfer);
        }
    }
    if (loader_append(loader, command)) command_visit_texels(&command, note_write, loader);
    if (coder_failed(coder))
        tw_error_prefix(coder->error, "%s %u", command_kind_name(kind), earlier + 1);
}
