/* Turns a stream into a list of commands. */
#include <stdlib.h>

#include "capture/file.h"
#include "capture/loading.h"
#include "raster/texture.h"

CaptureLimits capture_limits(double allowance) {
    const double factor = allowance > 0 ? allowance : 1, gib = 1 << 30, most = 0x1p62;
#define TIMES(usual) (uint64_t)((usual)*factor < most ? (usual)*factor : most)
    return (CaptureLimits){.stream_bytes = TIMES(4 * gib),
                           .memory_bytes = TIMES(4 * gib),
                           .pipelines = TIMES(16384),
                           .vertices = TIMES(1.5e9),
                           .invocations = TIMES(4e9),
                           .samples = TIMES(16e9),
                           .loop_turns = TIMES(4e6)};
#undef TIMES
}

static Patch *new_patch(Loader *loader, Patch patch) {
    Patch *kept = coder_allocate(&loader->coder, sizeof *kept);
    if (kept) *kept = patch;
    return kept;
}

/* A play needs the contents after the stream is gone. */
static bool keep_contents(Loader *loader, Patch *patch) {
    void *copy = coder_allocate(&loader->coder, patch->bytes);
    if (copy) patch->contents = memcpy(copy, patch->contents, patch->bytes);
    return copy;
}

static void restore_at_each_play(Loader *loader, Patch *patch) {
    if (!patch || !keep_contents(loader, patch)) return;
    patch->next = loader->capture->initial;
    loader->capture->initial = patch;
}

static void append_change(Loader *loader, Patch *patch) {
    if (!patch || !keep_contents(loader, patch)) return;
    const CommandList *list = &loader->capture->contents.list;
    GpuCommand *last = &list->commands[list->count - 1].command;
    const tw_subresource image = patch->image;
    /* The changes between two commands never overlap, so those of buffers share one call. */
    if (!image.texture && last->kind == COMMAND_HOST && last->host.run == play_patches &&
        !last->host.written.texture) {
        patch->next = last->host.data;
        last->host.data = patch;
        return;
    }
    loader_append_host(loader,
                       (HostCall){play_patches,
                                  patch,
                                  {image.texture, image.level, .layer = image.layer, .layers = 1}});
}

static void load_texels(Loader *loader) {
    Coder *coder = &loader->coder;
    TexelPatch stored = {0};
    code_texel_patch(coder, &stored);
    if (coder_failed(coder)) return;
    const tw_texture *texture = stored.image.texture;
    const Subresource image = texture_subresource(texture, stored.image.level, stored.image.layer);
    const size_t bytes =
        (size_t)image.width * image.height * texture->samples * texture->element_bytes;
    Patch *patch = new_patch(
        loader, (Patch){stored.image, .contents = code_bytes(coder, NULL, bytes), .bytes = bytes});
    const uint32_t index = loader_index(loader, texture);
    if (coder_failed(coder)) return;
    loader->capture->textures[index].stored_bytes += bytes;
    if (stored.is_change) {
        loader->capture->texture_changes[index] = true;
        append_change(loader, patch);
    } else {
        patch->next = loader->initial_texels;
        loader->initial_texels = patch;
    }
}

static void load_bytes(Loader *loader) {
    Coder *coder = &loader->coder;
    BytePatch stored = {0};
    code_byte_patch(coder, &stored);
    if (!CODER_REQUIRE(coder, stored.range - 1 < loader->tables.range_count,
                       "bytes are for a buffer that is missing"))
        return;
    const StoredRange *range = &loader->tables.ranges[stored.range - 1];
    if (!CODER_REQUIRE(
            coder, stored.offset <= range->bytes && stored.bytes <= range->bytes - stored.offset,
            "bytes lie outside their buffer"))
        return;
    const Patch patch = {.place =
                             loader->buffer_memory[range->buffer] + range->offset + stored.offset,
                         .contents = code_bytes(coder, NULL, stored.bytes),
                         .bytes = stored.bytes};
    if (coder_failed(coder)) return;
    loader->buffers[range->buffer].stored_bytes += stored.bytes;
    if (stored.is_change) {
        append_change(loader, new_patch(loader, patch));
    } else if (loader->tables.buffers[range->buffer].changes) {
        restore_at_each_play(loader, new_patch(loader, patch));
    } else {
        patch_apply(&patch);
    }
}

static void load_stored(Loader *loader) {
    tw_texture *texture = loaded_object(&loader->coder, OBJECT_TEXTURE, NULL);
    if (!CODER_REQUIRE(&loader->coder, texture, "shaders have stored to no texture")) return;
    loader->capture->texture_changes[loader_index(loader, texture_base(texture))] = true;
    loader_append_host(loader, (HostCall){play_stored, .data = texture});
}

static void load_picture(Loader *loader) {
    Capture *capture = loader->capture;
    code_picture(&loader->coder, &capture->presented);
    if (!coder_failed(&loader->coder) && picture_validate(&capture->presented, loader->coder.error))
        loader->picture_place = capture->contents.list.count;
}

static void load_records(Loader *loader) {
    Coder *coder = &loader->coder;
    for (RecordKind kind; (kind = (RecordKind)code_number(coder, 0, RECORD_KIND_COUNT - 1));) {
        if (kind == RECORD_TEXELS) {
            load_texels(loader);
        } else if (kind == RECORD_BYTES) {
            load_bytes(loader);
        } else if (kind == RECORD_STORED) {
            load_stored(loader);
        } else if (kind == RECORD_PICTURE) {
            load_picture(loader);
        } else {
            load_command(loader, command_kind_of(kind));
        }
    }
    (void)CODER_REQUIRE(coder, coder->position == coder->size, "something follows its end");
    (void)CODER_REQUIRE(coder, loader->picture_place, "the frame has no picture");
}

/* A texture that the frame never changes is filled once. */
static void settle_initial_texels(Loader *loader) {
    for (Patch *patch = loader->initial_texels, *next; patch && !coder_failed(&loader->coder);
         patch = next) {
        next = patch->next;
        if (loader->capture->texture_changes[loader_index(loader, patch->image.texture)]) {
            restore_at_each_play(loader, patch);
        } else {
            patch_apply(patch);
        }
    }
}

static bool is_presented(const Capture *capture, tw_subresource given) {
    const tw_region *shown = &capture->presented.image;
    return given.texture &&
           texture_subresource(given.texture, given.level, given.layer).first ==
               texture_subresource(shown->texture, shown->level, shown->layer).first;
}

static void find_passes_on_picture(Capture *capture, uint32_t end) {
    CaptureContents *contents = &capture->contents;
    for (ListedCommand *each = contents->list.commands; each < contents->list.commands + end;
         each++) {
        const tw_pass_desc *pass = &each->command.pass;
        if (each->command.kind != COMMAND_PASS || pass->width > contents->width ||
            pass->height > contents->height)
            continue;
        for (uint32_t i = 0; i < PASS_ATTACHMENT_COUNT; i++) {
            const PassAttachment attachment = pass_attachment(pass, i);
            if ((attachment.store == TW_STORE_KEEP && is_presented(capture, attachment.image)) ||
                (i < TW_MAX_COLORS && is_presented(capture, pass->colors[i].resolved))) {
                each->info.role = PASS_ON_PICTURE;
                contents->list.samples = pass->samples;
            }
        }
    }
}

/* Reads the presented image back at the place where it was marked, and converts it. */
static void add_picture(Loader *loader) {
    Coder *coder = &loader->coder;
    Capture *capture = loader->capture;
    CommandList *list = &capture->contents.list;
    const tw_region image = capture->presented.image;
    const size_t bytes = (size_t)image.width * image.height * 4;
    /* Besides these bytes there are the picture, and a texture that converting it needs. */
    capture->picture_bytes = coder_allocate(coder, bytes);
    if (!coder_spend(coder, 2 * bytes)) return;
    list->picture = capture->picture = tw_texture_create(
        &(tw_texture_desc){.width = image.width, .height = image.height}, coder->error);
    list->samples = 1;
    capture->contents.width = image.width;
    capture->contents.height = image.height;
    loader_append(loader, (GpuCommand){COMMAND_DOWNLOAD, .transfer.from = image});
    loader_append_host(loader, (HostCall){play_picture, capture, {.texture = capture->picture}});
    if (coder_failed(coder)) return;
    ListedCommand *place = &list->commands[loader->picture_place], added[2];
    memcpy(added, &list->commands[list->count - 2], sizeof added);
    memmove(place + 2, place, (list->count - 2 - loader->picture_place) * sizeof *place);
    memcpy(place, added, sizeof added);
    find_passes_on_picture(capture, loader->picture_place);
}

static void load_frame(Loader *loader) {
    Capture *capture = loader->capture;
    capture->loop_limit.most_turns = loader->limits.loop_turns;
    loader_append_host(loader, (HostCall){play_restore, .data = capture});
    load_buffers(loader);
    load_objects(loader);
    load_records(loader);
    settle_initial_texels(loader);
    if (!coder_failed(&loader->coder)) add_picture(loader);
    loader_append_host(loader, (HostCall){play_check_loops, .data = capture});
    if (!coder_failed(&loader->coder)) name_everything(loader);
}

Capture *capture_from_stream(const CaptureStream *stream, const tw_context *context,
                             CaptureLimits limits, tw_error *error) {
    Capture *capture = calloc(1, sizeof *capture);
    if (!capture) {
        (void)TW_OUT_OF_MEMORY(error);
        return NULL;
    }
    tw_error failure = {.status = TW_OK};
    Loader loader = {{.reads = true,
                      .bytes = stream->bytes,
                      .size = stream->size,
                      .error = &failure,
                      .object = loaded_object,
                      .range = loaded_range,
                      .owner = &loader,
                      .pool = &capture->pool,
                      .memory_limit = limits.memory_bytes},
                     capture,
                     limits,
                     .isa = tw_context_isa(context)};
    load_frame(&loader);
    free(loader.indices.entries);
    if (failure.status == TW_OK) return capture;
    if (failure.status == TW_ERROR_INVALID) tw_error_prefix(&failure, "the capture is corrupt");
    if (error) *error = failure;
    capture_destroy(capture);
    return NULL;
}

Capture *capture_load(const char *path, const tw_context *context, CaptureLimits limits,
                      tw_error *error) {
    CaptureStream stream;
    if (!capture_file_read(path, limits.stream_bytes, &stream, error)) return NULL;
    Capture *capture = capture_from_stream(&stream, context, limits, error);
    free(stream.bytes);
    return capture;
}

void capture_destroy(Capture *capture) {
    if (!capture) return;
    for (uint32_t i = capture->object_count; i--;) {
        const LoadedObject *each = &capture->objects[i];
        if (each->kind == OBJECT_TEXTURE || each->kind == OBJECT_VIEW)
            tw_texture_destroy(each->pointer);
        if (each->kind == OBJECT_MESH) tw_mesh_destroy(each->pointer);
        if (each->kind == OBJECT_PIPELINE) spirv_pipeline_destroy(each->pointer);
    }
    tw_texture_destroy(capture->picture);
    free(capture->objects);
    free(capture->textures);
    free(capture->shaders);
    free(capture->contents.list.commands);
    pool_free(&capture->pool);
    free(capture);
}

const CaptureContents *capture_contents(const Capture *capture) {
    return &capture->contents;
}
