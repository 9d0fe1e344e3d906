#include "advice/trial.h"

#include <stdlib.h>
#include <xxhash.h>

#include "images/picture.h"
#include "raster/texture.h"
#include "runner/frame_time.h"

bool trials_may_go_on(const Trials *trials) {
    const AdviceRequest *request = trials->request;
    return !request->is_cancelled || !request->is_cancelled(request->user) ||
           TW_FAIL(trials->error, TW_ERROR_SYSTEM, "the advice was cancelled");
}

static uint64_t hash_texture(const tw_texture *base, uint64_t seed) {
    return XXH3_64bits_withSeed(base->storage, base->bytes, seed);
}

static bool play_commands(void *self, PassRunner *runner, tw_error *error) {
    Trials *trials = self;
    const CommandList *list = trials->playing;
    bool done =
        runner_begin_frame(runner, list->picture, list->samples, (AuxiliaryImages){0}, error);
    for (uint32_t i = 0; done && i < list->count; i++) {
        const GpuCommand *command = &list->commands[i].command;
        if (command->kind == COMMAND_DOWNLOAD && command->transfer.from.texture) {
            tw_context_finish(trials->request->context);
            trials->downloads_hash =
                hash_texture(command->transfer.from.texture->base, trials->downloads_hash);
        }
        done = trials_may_go_on(trials) && runner_execute(runner, list->commands[i], error);
    }
    return done;
}

static void restore(const SavedTexture *saved) {
    tw_texture *base = saved->usage->base;
    memcpy(base->storage, saved->contents, base->bytes);
    texture_note_write(base);
}

void trials_rewind(Trials *trials) {
    /* Zeros come first, in case two textures lie in the same memory. */
    for (uint32_t i = 0; i < trials->saved_count; i++) {
        tw_texture *base = trials->saved[i].usage->base;
        memset(base->storage, 0, base->bytes);
        texture_note_write(base);
    }
    for (uint32_t i = 0; i < trials->saved_count; i++) {
        if (usage_is_carried(trials->saved[i].usage)) restore(&trials->saved[i]);
    }
    trials->frames_played++;
}

static bool play(Trials *trials, Edit *edit, bool modeled, FrameResult *frame) {
    trials_rewind(trials);
    trials->playing = &edit->list;
    trials->downloads_hash = edit->samples_passed = 0;
    const bool done = runner_play(trials->runner, &(Watch){.unmodeled = !modeled}, trials->error);
    if (done) runner_take(trials->runner, frame);
    tw_context_finish(trials->request->context);
    return done;
}

static bool save_textures(Trials *trials, const Usage *usage) {
    trials->saved = calloc(usage->texture_count + 1, sizeof *trials->saved);
    if (!trials->saved) return false;
    for (uint32_t i = 0; i < usage->texture_count; i++) {
        const tw_texture *base = usage->textures[i].base;
        if (!usage->textures[i].is_written) continue;
        void *contents = malloc(base->bytes);
        if (!contents) return false;
        trials->saved[trials->saved_count++] =
            (SavedTexture){&usage->textures[i], memcpy(contents, base->storage, base->bytes), 0};
    }
    return true;
}

static bool keep_results(Trials *trials, const Edit *edit, const tw_pixels *shown) {
    tw_pixels *kept = &trials->picture;
    if (!picture_create(kept, shown->width, shown->height, 4, trials->error)) return false;
    for (uint32_t y = 0; y < kept->height; y++)
        memcpy((uint8_t *)kept->data + y * kept->row_bytes, picture_row(shown, y), kept->row_bytes);
    trials->host_hash = trials->downloads_hash + edit->samples_passed;
    for (uint32_t i = 0; i < trials->saved_count; i++) {
        SavedTexture *saved = &trials->saved[i];
        if (usage_is_carried(saved->usage)) saved->hash = hash_texture(saved->usage->base, 0);
    }
    return true;
}

bool trials_open(Trials *trials, const AdviceRequest *request, const Usage *usage,
                 tw_error *error) {
    *trials = (Trials){.request = request, .error = error};
    tw_context_finish(request->context);
    if (!save_textures(trials, usage)) return TW_OUT_OF_MEMORY(error);
    trials->runner =
        runner_create(request->context, (FrameSource){trials, play_commands, NULL}, error);
    if (!trials->runner || !runner_configure(trials->runner, request->gpu, error)) return false;
    Edit edit;
    FrameResult frame;
    const bool done = edit_open(&edit, &request->frame->list, error) &&
                      play(trials, &edit, false, &frame) &&
                      keep_results(trials, &edit, &frame.whole.pixels);
    edit_close(&edit);
    return done;
}

void trials_close(Trials *trials) {
    runner_destroy(trials->runner);
    for (uint32_t i = 0; i < trials->saved_count; i++) {
        restore(&trials->saved[i]);
        free(trials->saved[i].contents);
    }
    free(trials->saved);
    free(trials->picture.data);
}

bool trial_compare(Trials *trials, Edit *edit, Likeness *likeness) {
    *likeness = (Likeness){0};
    FrameResult frame;
    if (edit->refuted) return true;
    if (!play(trials, edit, false, &frame)) return trials->error->status == TW_ERROR_INVALID;
    if (edit->refuted) return true;
    likeness->psnr = picture_compare(&trials->picture, &frame.whole.pixels, 0).psnr;
    likeness->same_rest = trials->host_hash == trials->downloads_hash + edit->samples_passed;
    for (uint32_t i = 0; i < trials->saved_count; i++) {
        const SavedTexture *saved = &trials->saved[i];
        if (usage_is_carried(saved->usage))
            likeness->same_rest &= saved->hash == hash_texture(saved->usage->base, 0);
    }
    return true;
}

bool trial_measure(Trials *trials, Edit *edit, FrameCost *cost) {
    FrameResult frame;
    if (!runner_configure(trials->runner, trials->request->gpu, trials->error) ||
        !play(trials, edit, true, &frame))
        return false;
    const tw_gpu gpu = gpu_as_run(trials->request->gpu);
    *cost = (FrameCost){frame_time_of(&gpu, &frame).seconds,
                        frame.whole.counters.value[TW_COUNTER_DRAM_BYTES]};
    return true;
}
