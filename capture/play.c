/* What the host does between a capture's commands. All of it is in the list, so that a changed copy
   of the list plays as well as the capture does. */
#include <inttypes.h>

#include "capture/loading.h"
#include "raster/texture.h"
#include "runner/display.h"

void patch_apply(const Patch *patch) {
    const tw_texture *texture = patch->image.texture;
    if (!texture) {
        memcpy(patch->place, patch->contents, patch->bytes);
        return;
    }
    const Subresource image = texture_subresource(texture, patch->image.level, patch->image.layer);
    const size_t row_bytes = (size_t)image.width * texture->element_bytes;
    for (uint32_t sample = 0; sample < texture->samples; sample++)
        subresource_copy_in(&image, sample, box_at(0, 0, image.width, image.height),
                            (const uint8_t *)patch->contents + sample * row_bytes * image.height,
                            row_bytes);
}

bool play_patches(void *first, tw_context *context, tw_error *error) {
    (void)context;
    (void)error;
    for (const Patch *patch = first; patch; patch = patch->next) patch_apply(patch);
    return true;
}

bool play_restore(void *data, tw_context *context, tw_error *error) {
    Capture *capture = data;
    capture->loop_limit.stopped = NULL;
    /* Bifrost would find the last play's signatures, and skip writing every tile. */
    for (uint32_t i = 0; i < capture->contents.texture_count; i++) {
        if (capture->texture_changes[i]) texture_note_write(capture->textures[i].texture);
    }
    return play_patches(capture->initial, context, error);
}

/* A shader's atomics change texels without the texture's knowing. */
bool play_stored(void *texture, tw_context *context, tw_error *error) {
    (void)context;
    (void)error;
    tw_texture_written(texture);
    return true;
}

bool play_check_loops(void *data, tw_context *context, tw_error *error) {
    (void)context;
    const SpirvLoopLimit *limit = &((const Capture *)data)->loop_limit;
    const SpirvPipeline *stopped = limit->stopped;
    return !stopped || TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                               "'%s' may never end: its loops took over %" PRIu64
                               " turns, which is the limit; --allowance N multiplies such limits",
                               spirv_pipeline_label(stopped), limit->most_turns);
}

bool play_prepare(void *data, tw_context *context, tw_error *error) {
    const Preparation *preparation = data;
    if (!play_check_loops(preparation->capture, context, error)) return false;
    for (uint32_t i = 0; i < preparation->count; i++) spirv_draw_prepare(preparation->calls[i]);
    return true;
}

bool play_picture(void *data, tw_context *context, tw_error *error) {
    const Capture *capture = data;
    return display_presented(context, &capture->presented.image, capture->presented.opaque,
                             capture->picture_bytes, error) &&
           tw_upload(context, &(tw_region){.texture = capture->picture}, capture->picture_bytes,
                     NULL, error);
}

static bool play(void *self, PassRunner *runner, tw_error *error) {
    return runner_execute_list(runner, &((const Capture *)self)->contents.list, error);
}

static DrawName name_draw(const void *self, const tw_draw *draw, uint32_t instance) {
    (void)instance;
    const Capture *capture = self;
    const size_t index =
        ((uintptr_t)draw->label - (uintptr_t)capture->named_draws) / sizeof(NamedDraw);
    return index < capture->contents.draw_count ? capture->named_draws[index].name
                                                : (DrawName){.object = draw->label};
}

FrameSource capture_source(Capture *capture) {
    return (FrameSource){capture, play, name_draw};
}
