#include "runner/runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/require.h"
#include "runner/display.h"

/* What turns a pass's events into the frame observer's. */
typedef struct PassObserver {
    const FrameObserver *observer;
    const tw_draw *draws;
    uint32_t pass;
} PassObserver;

typedef struct Frame {
    FrameResult result;
    PassResult *passes;
    uint32_t pass_room; /* the most that it has held */
    tw_tile_counters *tiles;
    uint8_t *watched_pixels;
} Frame;

struct PassRunner {
    tw_context *context;
    FrameSource source;
    tw_backend backend;
    tw_settings settings;
    tw_memory *memory; /* or NULL */
    Watch watch;
    PassObserver observer;
    uint64_t fragments_shaded; /* by what is watched of this frame, while it is to be stopped */
    /* One frame may still be rendering while the next is played. */
    Frame frames[2];
    uint64_t played, taken;
};

PassRunner *runner_create(tw_context *context, FrameSource source, tw_error *error) {
    PassRunner *runner = malloc(sizeof *runner);
    if (runner) *runner = (PassRunner){context, .source = source};
    if (!runner) (void)TW_OUT_OF_MEMORY(error);
    return runner;
}

void runner_destroy(PassRunner *runner) {
    if (!runner) return;
    tw_context_finish(runner->context);
    for (Frame *frame = runner->frames; frame < runner->frames + 2; frame++) {
        free(frame->passes);
        free(frame->tiles);
        free(frame->watched_pixels);
    }
    tw_memory_destroy(runner->memory);
    free(runner);
}

tw_settings gpu_pass_settings(const GpuOptions *gpu) {
    tw_settings settings = tw_settings_default();
    for (tw_setting i = 0; i < TW_SETTING_COUNT; i++) {
        if (tw_setting_scope_of(i) != TW_FOR_SCENES) settings.value[i] = gpu->settings.value[i];
    }
    return settings;
}

bool runner_configure(PassRunner *runner, const GpuOptions *gpu, tw_error *error) {
    tw_context_finish(runner->context);
    runner->played = runner->taken = 0;
    runner->backend = gpu->backend;
    runner->settings = gpu_pass_settings(gpu);
    tw_memory_destroy(runner->memory);
    runner->memory = gpu->name ? tw_memory_create(&gpu->preset, error) : NULL;
    return (runner->memory || !gpu->name) && tw_settings_check(&gpu->settings, error);
}

static Frame *current_frame(PassRunner *runner) {
    return &runner->frames[runner->played % 2];
}

static PassResult new_result(const PassRunner *runner, const char *label, tw_pixels size,
                             uint32_t samples) {
    PassResult result = {.backend = runner->backend,
                         .width = size.width,
                         .height = size.height,
                         .samples = samples ? samples : 1,
                         .modeled = runner->memory && !runner->watch.unmodeled};
    snprintf(result.label, sizeof result.label, "%s", label);
    return result;
}

static bool begin_watching(PassRunner *runner, PassResult *watched, tw_error *error) {
    const Watch *watch = &runner->watch;
    Frame *frame = current_frame(runner);
    if (watch->count_tiles) {
        const size_t bytes = (size_t)tiles_across(watched->width) * tiles_across(watched->height) *
                             sizeof *frame->tiles;
        tw_tile_counters *tiles = realloc(frame->tiles, bytes);
        if (!tiles) return TW_OUT_OF_MEMORY(error);
        watched->tiles = frame->tiles = memset(tiles, 0, bytes);
    }
    return !watch->observer.begin || watch->observer.begin(watch->observer.user, watched, error);
}

tw_counters *runner_begin_frame(PassRunner *runner, const tw_texture *picture, uint32_t samples,
                                AuxiliaryImages auxiliary, tw_error *error) {
    FrameResult *result = &current_frame(runner)->result;
    const tw_pixels pixels = tw_texture_pixels(picture, 0);
    *result = (FrameResult){new_result(runner, "frame", pixels, samples),
                            .watched = runner->watch.pass, .auxiliary = auxiliary};
    result->whole.pixels = pixels;
    return result->watched || begin_watching(runner, &result->whole, error)
               ? &result->whole.counters
               : NULL;
}

/* The first texture attached, and the size of the pass. Without one there is only the size. */
static tw_region first_attachment(const tw_pass_desc *pass) {
    tw_subresource first = {pass->stencil.texture, pass->stencil.level, pass->stencil.layer};
    if (pass->depth.texture)
        first = (tw_subresource){pass->depth.texture, pass->depth.level, pass->depth.layer};
    for (int i = TW_MAX_COLORS; i--;) {
        const tw_color_attachment *color = &pass->colors[i];
        if (color->texture) first = (tw_subresource){color->texture, color->level, color->layer};
        if (color->resolved.texture) first = color->resolved;
    }
    const tw_extent extent = tw_texture_extent(first.texture, first.level);
    return (tw_region){first.texture,
                       first.level,
                       .layer = first.layer,
                       .width = pass->width ? pass->width : extent.width,
                       .height = pass->height ? pass->height : extent.height,
                       .layers = 1};
}

static PassResult *add_result(PassRunner *runner) {
    Frame *frame = current_frame(runner);
    if (frame->result.pass_count == frame->pass_room) {
        /* A pass that waits still points to its counters, which are about to move. */
        if (frame->pass_room) tw_context_finish(runner->context);
        if (!array_make_room(&frame->passes, frame->pass_room, sizeof *frame->passes)) return NULL;
        frame->pass_room++;
    }
    frame->result.passes = frame->passes;
    return &frame->passes[frame->result.pass_count++];
}

static void forward_event(void *user, const tw_fragment_event *event) {
    const PassObserver *pass = user;
    pass->observer->fragments(pass->observer->user, event,
                              (DrawPlace){pass->pass, (uint32_t)(event->draw - pass->draws)});
}

/* A later pass may draw over the attachment, so the picture is a copy. */
static bool keep_pixels(PassRunner *runner, PassResult *result, const tw_region *attachment,
                        tw_error *error) {
    Frame *frame = current_frame(runner);
    free(frame->watched_pixels);
    frame->watched_pixels = calloc((size_t)result->width * result->height, 4);
    if (!frame->watched_pixels) return TW_OUT_OF_MEMORY(error);
    if (attachment->texture &&
        !display_convert(runner->context, attachment, frame->watched_pixels, error))
        return false;
    result->pixels = (tw_pixels){frame->watched_pixels, (size_t)result->width * 4, result->width,
                                 result->height, TW_FORMAT_RGBA8_SRGB};
    return true;
}

/* `area` is the result whose tiles the pass counts into, from (x, y) on. */
static bool submit_watched(PassRunner *runner, PassInfo info, tw_pass_desc *pass,
                           tw_settings *settings, const PassResult *area, tw_error *error) {
    const Watch *watch = &runner->watch;
    Frame *frame = current_frame(runner);
    pass->tile_counter_columns = tiles_across(area->width);
    if (area->tiles)
        pass->tile_counters = frame->tiles + info.y / COUNTED_TILE * pass->tile_counter_columns +
                              info.x / COUNTED_TILE;
    if (info.role == PASS_COMPOSITION || (!watch->observer.fragments && !watch->stop_after))
        return tw_pass_submit(runner->context, pass, error);
    runner->observer = (PassObserver){&watch->observer, pass->draws, frame->result.pass_count - 1};
    if (watch->observer.fragments)
        pass->observer = (tw_observer){forward_event, &runner->observer, info.x, info.y};
    if (watch->stop_after > runner->fragments_shaded) {
        settings->value[TW_SETTING_FRAGMENT_BUDGET] =
            watch->stop_after - (uint32_t)runner->fragments_shaded;
    } else if (watch->stop_after) {
        pass->draw_count = 0;
    }
    if (!tw_pass_run(runner->context, pass, error)) return false;
    runner->fragments_shaded += pass->counters->value[TW_COUNTER_FRAGMENTS_SHADED];
    return true;
}

bool runner_submit(PassRunner *runner, PassInfo info, tw_pass_desc pass, tw_error *error) {
    Frame *frame = current_frame(runner);
    tw_settings settings = runner->settings;
    /* These only prepare or copy an image, which a budget would leave half made. */
    if (info.role == PASS_UNCOUNTED || info.role == PASS_COMPOSITION)
        settings.value[TW_SETTING_FRAGMENT_BUDGET] = 0;
    pass.backend = runner->backend;
    pass.settings = &settings;
    pass.in_order = runner->watch.in_order;
    if (info.role == PASS_UNCOUNTED) return tw_pass_submit(runner->context, &pass, error);

    const tw_region attachment = first_attachment(&pass);
    const PassResult *whole = &frame->result.whole;
    const bool placed = info.role != PASS_OFF_PICTURE;
    REQUIRE(attachment.width && attachment.height, "the pass '%s' has no size", info.label);
    REQUIRE(!placed || ((info.x | info.y) % COUNTED_TILE == 0 &&
                        (uint64_t)info.x + attachment.width <= whole->width &&
                        (uint64_t)info.y + attachment.height <= whole->height),
            "the pass '%s' does not lie on whole tiles of the picture", info.label);
    PassResult *result = add_result(runner);
    if (!result) return TW_OUT_OF_MEMORY(error);
    *result = new_result(runner, info.label,
                         (tw_pixels){.width = attachment.width, .height = attachment.height},
                         pass.samples);
    pass.counters = &result->counters;
    pass.memory = result->modeled ? runner->memory : NULL;
    bool done;
    if (frame->result.watched == frame->result.pass_count) {
        done = begin_watching(runner, result, error) &&
               submit_watched(runner, (PassInfo){0}, &pass, &settings, result, error);
        tw_context_finish(runner->context);
        done = done && keep_pixels(runner, result, &attachment, error);
    } else if (!frame->result.watched && placed) {
        done = submit_watched(runner, info, &pass, &settings, whole, error);
    } else {
        done = tw_pass_submit(runner->context, &pass, error);
    }
    /* A modeled pass is complete once it is submitted. */
    if (pass.memory) result->traffic = tw_memory_take_traffic(pass.memory);
    return done;
}

bool runner_play(PassRunner *runner, const Watch *watch, tw_error *error) {
    runner->watch = watch ? *watch : (Watch){0};
    runner->fragments_shaded = 0;
    if (!runner->source.play(runner->source.self, runner, error)) return false;
    const FrameResult *result = &current_frame(runner)->result;
    REQUIRE(result->watched <= result->pass_count, "there is no pass %u; the frame has %u",
            result->watched, result->pass_count);
    runner->played++;
    return true;
}

static void add_traffic(tw_traffic *total, const tw_traffic *part) {
    enum { WORDS = sizeof(tw_traffic) / sizeof(uint64_t) }; /* it holds nothing but sums */
    uint64_t sums[WORDS], more[WORDS];
    memcpy(sums, total, sizeof sums);
    memcpy(more, part, sizeof more);
    for (size_t i = 0; i < WORDS; i++) sums[i] += more[i];
    memcpy(total, sums, sizeof sums);
}

void runner_take(PassRunner *runner, FrameResult *frame) {
    /* Submitting the next frame's first pass has completed this one's last. */
    if (++runner->taken == runner->played) tw_context_finish(runner->context);
    *frame = runner->frames[(runner->taken - 1) % 2].result;
    for (const PassResult *pass = frame->passes; pass < frame->passes + frame->pass_count; pass++) {
        tw_counters_add(&frame->whole.counters, &pass->counters, runner->backend,
                        &runner->settings);
        if (pass->modeled) add_traffic(&frame->whole.traffic, &pass->traffic);
    }
}

DrawName runner_name(const PassRunner *runner, const tw_fragment_event *event) {
    return runner->source.name(runner->source.self, event);
}
