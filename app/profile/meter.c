#include "app/profile/meter.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_MOST_WORDS = 64 };

static void drop_warning(void *user, const char *message) {
    (void)user;
    (void)message;
}

static const SceneWarnings no_warnings = {drop_warning, NULL};

bool meter_parse(Options *options, int count, char *const *arguments, tw_error *error) {
    return options_parse(options, (OptionSyntax){METER_OPTION_GROUPS, 1}, count, arguments,
                         &no_warnings, error);
}

static void unload(Meter *meter) {
    pipeline_close(&meter->pipeline);
    player_close(&meter->player);
    meter->player = (Player){0};
    meter->loaded = false;
}

void meter_close(Meter *meter) {
    unload(meter);
    free(meter->line);
    meter->line = NULL;
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool load_alike(const LoadOptions *a, const LoadOptions *b) {
    return a->up == b->up && same_text(a->allowed_folder, b->allowed_folder) &&
           same_text(a->animation, b->animation) && same_text(a->camera, b->camera) &&
           a->has_scene_index == b->has_scene_index && a->scene_index == b->scene_index;
}

/* A scene that has been animated cannot return to its rest pose. */
static bool can_reuse(const Meter *meter, const Options *next) {
    const Options *last = &meter->options;
    return meter->loaded && same_text(options_scene(last), options_scene(next)) &&
           load_alike(&last->load, &next->load) && last->host.threads == next->host.threads &&
           last->host.isa == next->host.isa && (next->animated || !last->animated);
}

static bool prepare(Meter *meter, const Options *options, tw_error *error) {
    const bool reuse = can_reuse(meter, options);
    meter->options = *options;
    meter->options.render.count_tiles = meter->count_tiles;
    if (reuse) {
        return player_fit(&meter->player, error) &&
               pipeline_configure(&meter->pipeline, &meter->options, error);
    }
    unload(meter);
    return player_open(&meter->player, &meter->options,
                       meter->warnings ? meter->warnings : &no_warnings, error) &&
           pipeline_open(&meter->pipeline, &meter->player, error);
}

static bool keep_frame(void *last, PlayedFrame *frame, tw_error *error) {
    (void)error;
    *(RenderedFrame *)last = frame->rendered;
    return true;
}

bool meter_run(Meter *meter, const Options *options, Reading *reading, tw_error *error) {
    const int32_t end = options->frames ? (int32_t)options->frames : 1;
    meter->loaded = prepare(meter, options, error) &&
                    player_play(&meter->player, &meter->pipeline.drawer, 0, end,
                                (FrameSink){&meter->frame, keep_frame}, error);
    if (!meter->loaded) return false;
    reading_take(reading, &options->render, &meter->frame);
    return true;
}

bool meter_run_line(Meter *meter, Reading *reading, tw_error *error, const char *format, ...) {
    char *line;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&line, format, arguments);
    va_end(arguments);
    if (length < 0) return TW_OUT_OF_MEMORY(error);
    char *words[LINE_MOST_WORDS], *rest, *word = strtok_r(line, " ", &rest);
    int count = 0;
    for (; word && count < LINE_MOST_WORDS; word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    Options options;
    if (word) tw_error_set(error, TW_ERROR_INVALID, "a line has over %d words", LINE_MOST_WORDS);
    if (word || !meter_parse(&options, count, words, error)) {
        free(line);
        return false;
    }
    const bool done = meter_run(meter, &options, reading, error);
    free(meter->line);
    meter->line = line;
    return done;
}
