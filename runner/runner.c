#include "runner/runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/require.h"
#include "device/describe.h"
#include "runner/attachment_view.h"
#include "runner/display.h"
#include "runner/itemization.h"

/* What turns a pass's events into the frame observer's. */
typedef struct PassObserver {
    const FrameObserver *observer;
    const tw_draw *draws;
    uint32_t pass;
    Itemization *items;
} PassObserver;

typedef struct Frame {
    FrameResult result;
    PassResult *passes;
    uint32_t pass_room; /* the most that it has held */
    tw_tile_counters *tiles;
    uint8_t *watched_pixels;
    Itemization items;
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
        itemization_free(&frame->items);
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
    Itemization *items = &current_frame(runner)->items;
    itemization_free(items);
    items->list = (CommandList){.picture = picture, .samples = samples};
    return result->watched || begin_watching(runner, &result->whole, error)
               ? &result->whole.counters
               : NULL;
}

/* The first texture that it writes, and its size. A pass without one has only the size, and a
   dispatch is shown as one blank tile. */
static tw_region first_target(const GpuCommand *command) {
    if (command->kind == COMMAND_DISPATCH)
        return (tw_region){.width = COUNTED_TILE, .height = COUNTED_TILE};
    const tw_pass_desc *pass = &command->pass;
    if (command->kind != COMMAND_PASS) {
        const tw_region *to = &command->transfer.to;
        const tw_extent extent = tw_texture_extent(to->texture, to->level);
        return (tw_region){to->texture,  to->level,     .layer = to->layer,
                           extent.width, extent.height, 1};
    }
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

static uint32_t forward_wanted_fates(void *user, const tw_draw *draw, const tw_rect *area) {
    const PassObserver *pass = user;
    const DrawPlace place = {pass->pass, draw ? (uint32_t)(draw - pass->draws) : 0};
    return pass->observer->wanted_fates(pass->observer->user, draw ? &place : NULL, area);
}

static void forward_texture_traffic(void *user, const tw_texture *texture, uint32_t bytes) {
    itemization_charge_texture(((PassObserver *)user)->items, texture, bytes);
}

/* A later pass may draw over the attachment, so the picture is a copy. */
static bool make_watched_picture(PassRunner *runner, PassResult *result, tw_error *error) {
    Frame *frame = current_frame(runner);
    free(frame->watched_pixels);
    frame->watched_pixels = calloc((size_t)result->width * result->height, 4);
    result->pixels = (tw_pixels){frame->watched_pixels, (size_t)result->width * 4, result->width,
                                 result->height, TW_FORMAT_RGBA8_SRGB};
    return frame->watched_pixels || TW_OUT_OF_MEMORY(error);
}

/* Makes the pass stop where the watch wants the frame to. */
static void limit_fragments(const PassRunner *runner, tw_pass_desc *pass, tw_settings *settings) {
    const uint32_t limit = runner->watch.stop_after;
    if (limit > runner->fragments_shaded) {
        settings->value[TW_SETTING_FRAGMENT_BUDGET] = limit - (uint32_t)runner->fragments_shaded;
    } else if (limit) {
        pass->draw_count = 0;
    }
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
    if (watch->observer.fragments) pass->observer.fragments = forward_event;
    if (watch->observer.wanted_fates) pass->observer.wanted_fates = forward_wanted_fates;
    pass->observer.x = info.x;
    pass->observer.y = info.y;
    limit_fragments(runner, pass, settings);
    if (!tw_pass_run(runner->context, pass, error)) return false;
    runner->fragments_shaded += pass->counters->value[TW_COUNTER_FRAGMENTS_SHADED];
    return true;
}

/* Submits the one pass that is watched, and keeps a picture of it. */
static bool submit_alone(PassRunner *runner, tw_pass_desc *pass, tw_settings *settings,
                         PassResult *result, tw_error *error) {
    const uint32_t asked = runner->watch.attachment,
                   shown = asked ? asked : attachment_shown_first(pass);
    REQUIRE(!asked || (asked <= PASS_ATTACHMENT_COUNT && result->attachments >> (asked - 1) & 1),
            "pass %u has no such attachment", runner->watch.pass);
    const bool in_memory = shown && attachment_is_in_memory(pass, shown);
    limit_fragments(runner, pass, settings);
    const bool done =
        (!shown || in_memory ||
         attachment_draw_apart(runner->context, pass, shown, &result->pixels, error)) &&
        submit_watched(runner, (PassInfo){0}, pass, settings, result, error);
    tw_context_finish(runner->context);
    return done &&
           (!in_memory || attachment_read(runner->context, pass, shown, &result->pixels, error));
}

static bool submit_pass(PassRunner *runner, PassInfo info, tw_pass_desc given, PassResult *result,
                        tw_error *error) {
    Frame *frame = current_frame(runner);
    tw_pass_desc *pass = &given;
    tw_settings settings = runner->settings;
    /* These only prepare or copy an image, which a budget would leave half made. */
    if (info.role == PASS_UNCOUNTED || info.role == PASS_COMPOSITION)
        settings.value[TW_SETTING_FRAGMENT_BUDGET] = 0;
    pass->backend = runner->backend;
    pass->settings = &settings;
    pass->in_order = runner->watch.in_order;
    if (!result) return tw_pass_submit(runner->context, pass, error);

    for (uint32_t i = 0; i < PASS_ATTACHMENT_COUNT; i++)
        result->attachments |= (uint32_t)pass_attachment(pass, i).present << i;
    pass->counters = &result->counters;
    pass->memory = result->modeled ? runner->memory : NULL;
    runner->observer = (PassObserver){&runner->watch.observer, pass->draws,
                                      frame->result.pass_count - 1, &frame->items};
    pass->observer = (tw_observer){.user = &runner->observer};
    if (runner->watch.itemizes) pass->observer.texture_traffic = forward_texture_traffic;
    if (frame->result.watched == frame->result.pass_count)
        return submit_alone(runner, pass, &settings, result, error);
    if (!frame->result.watched && info.role != PASS_OFF_PICTURE)
        return submit_watched(runner, info, pass, &settings, &frame->result.whole, error);
    return tw_pass_submit(runner->context, pass, error);
}

static bool submit_other(PassRunner *runner, const GpuCommand *command, PassResult *result,
                         tw_error *error) {
    if (!command_submit(runner->context, command, result ? &result->counters : NULL,
                        result && result->modeled ? runner->memory : NULL, error))
        return false;
    if (!result || !result->pixels.data) return true;
    const tw_region target = first_target(command);
    return !target.texture || display_convert(runner->context, &target, result->pixels.data, error);
}

static bool begin_result(PassRunner *runner, const ListedCommand *listed, PassResult **result,
                         tw_error *error) {
    const FrameResult *frame = &current_frame(runner)->result;
    const PassInfo info = listed->info;
    const CommandKind kind = listed->command.kind;
    const tw_region target = first_target(&listed->command);
    REQUIRE(target.width && target.height, "the pass '%s' has no size", info.label);
    REQUIRE(info.role == PASS_OFF_PICTURE ||
                ((info.x | info.y) % COUNTED_TILE == 0 &&
                 (uint64_t)info.x + target.width <= frame->whole.width &&
                 (uint64_t)info.y + target.height <= frame->whole.height),
            "the pass '%s' does not lie on whole tiles of the picture", info.label);
    if (!(*result = add_result(runner))) return TW_OUT_OF_MEMORY(error);
    **result =
        new_result(runner, info.label, (tw_pixels){.width = target.width, .height = target.height},
                   kind == COMMAND_PASS ? listed->command.pass.samples : 1);
    (*result)->kind = kind;
    return frame->watched != frame->pass_count ||
           (begin_watching(runner, *result, error) && make_watched_picture(runner, *result, error));
}

/* A transfer's traffic is all in one stream, where what is read and what is written tell its two
   textures apart. */
static void charge_transfer(Itemization *items, const Transfer *transfer,
                            const tw_traffic *traffic) {
    const tw_stream_traffic *color = &traffic->streams[TW_STREAM_COLOR];
    if (color->read)
        itemization_charge_texture(items, texture_base(transfer->from.texture), color->read);
    if (color->written)
        itemization_charge_texture(items, texture_base(transfer->to.texture), color->written);
}

bool runner_execute(PassRunner *runner, ListedCommand listed, tw_error *error) {
    Itemization *items = runner->watch.itemizes ? &current_frame(runner)->items : NULL;
    GpuCommand *command = &listed.command;
    PassResult *result = NULL;
    if ((command_is_counted(&listed) && !begin_result(runner, &listed, &result, error)) ||
        (items && !itemization_add(items, &listed, result, error)))
        return false;
    const bool done = command->kind == COMMAND_PASS
                          ? submit_pass(runner, listed.info, command->pass, result, error)
                          : submit_other(runner, command, result, error);
    if (!result || !result->modeled) return done;
    /* A modeled pass is complete once it is submitted. */
    result->traffic = tw_memory_take_traffic(runner->memory);
    if (items && command->kind > COMMAND_DISPATCH)
        charge_transfer(items, &command->transfer, &result->traffic);
    return done && (!items || !items->out_of_memory || TW_OUT_OF_MEMORY(error));
}

bool runner_submit(PassRunner *runner, PassInfo info, tw_pass_desc pass, tw_error *error) {
    return runner_execute(runner, (ListedCommand){{COMMAND_PASS, .pass = pass}, info}, error);
}

bool runner_execute_list(PassRunner *runner, const CommandList *list, tw_error *error) {
    bool done =
        runner_begin_frame(runner, list->picture, list->samples, (AuxiliaryImages){0}, error);
    for (uint32_t i = 0; done && i < list->count; i++)
        done = runner_execute(runner, list->commands[i], error);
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
    const Frame *oldest = &runner->frames[(runner->taken - 1) % 2];
    *frame = oldest->result;
    frame->list = oldest->items.list;
    frame->textures = oldest->items.textures;
    frame->texture_count = oldest->items.texture_count;
    for (const PassResult *pass = frame->passes; pass < frame->passes + frame->pass_count; pass++) {
        tw_counters_add(&frame->whole.counters, &pass->counters, runner->backend,
                        &runner->settings);
        if (pass->modeled) add_traffic(&frame->whole.traffic, &pass->traffic);
    }
}

DrawName runner_name(const PassRunner *runner, const tw_draw *draw, uint32_t instance) {
    return runner->source.name(runner->source.self, draw, instance);
}
