#include "app/golden/stand.h"

#include <string.h>

void stand_close(Stand *stand) {
    pipeline_close(&stand->pipeline);
    player_close(&stand->player);
    document_close(&stand->warnings);
    *stand = (Stand){.threads = stand->threads};
}

static void keep_warning(void *user, const char *message) {
    Stand *stand = user;
    fwrite(message, 1, strlen(message) + 1, stand->warnings.stream);
}

static void choose_options(Stand *stand, const GoldenCase *test) {
    stand->options = test->options;
    if (!stand->options.host.threads) stand->options.host.threads = stand->threads;
}

static bool load(Stand *stand, const GoldenCase *test, tw_error *error) {
    stand_close(stand);
    choose_options(stand, test);
    stand->sink = (SceneWarnings){keep_warning, stand};
    if (!document_open(&stand->warnings, error) ||
        !player_open(&stand->player, &stand->options, &stand->sink, error) ||
        !pipeline_open(&stand->pipeline, &stand->player, error)) {
        return false;
    }
    stand->loading_key = test->loading_key;
    return true;
}

/* A scene that has been animated cannot return to its rest pose. */
static bool can_reuse(const Stand *stand, const GoldenCase *test) {
    bool pose_is_lost =
        stand->options.animated && !test->options.animated && stand->player.scene.animate;
    return stand->loading_key && strcmp(stand->loading_key, test->loading_key) == 0 &&
           !pose_is_lost;
}

/* It must aim the camera just as player_open does. */
static bool reuse(Stand *stand, const GoldenCase *test, tw_error *error) {
    choose_options(stand, test);
    return player_fit(&stand->player, error) &&
           pipeline_configure(&stand->pipeline, &stand->options, error);
}

static bool keep_frame(void *last, PlayedFrame *frame, tw_error *error) {
    (void)error;
    *(RenderedFrame *)last = frame->rendered;
    return true;
}

static bool play(Stand *stand, bool only_last, RenderedFrame *frame, tw_error *error) {
    int32_t end = stand->options.frames ? (int32_t)stand->options.frames : 1;
    return player_play(&stand->player, &stand->pipeline.drawer, only_last ? end - 1 : 0, end,
                       (FrameSink){frame, keep_frame}, error);
}

bool stand_render(Stand *stand, const GoldenCase *test, RenderedFrame *frame, tw_error *error) {
    bool ready = can_reuse(stand, test) ? reuse(stand, test, error) : load(stand, test, error);
    if (ready && play(stand, false, frame, error)) return true;
    stand->loading_key = NULL;
    return false;
}

bool stand_render_objects(Stand *stand, RenderedFrame *frame, tw_error *error) {
    stand->options.render.auxiliary = true;
    if (pipeline_configure(&stand->pipeline, &stand->options, error) &&
        play(stand, true, frame, error)) {
        return true;
    }
    stand->loading_key = NULL;
    return false;
}
