#include "app/run/session.h"

#include <stdlib.h>
#include <string.h>

#include "app/run/stats.h"

void session_close(Session *session) {
    scene_source_free(&session->source);
    host_close(&session->host);
    player_close(&session->player);
    free(session->loaded);
    *session = (Session){session->warnings, session->stats, .watch = session->watch};
}

/* The length keeps one text from passing for two. */
static void describe_text(FILE *stream, const char *text) {
    fprintf(stream, " %zu %s", text ? strlen(text) + 1 : 0, text ? text : "");
}

/* NULL when memory runs out. An animated scene cannot return to its rest pose, so that counts. */
static char *describe_loading(const RunRequest *request) {
    const LoadOptions *load = &request->load;
    const char *const texts[] = {request->scene, load->allowed_folder, load->animation,
                                 load->camera, load->variant};
    char *key = NULL;
    size_t size;
    FILE *stream = open_memstream(&key, &size);
    if (!stream) return NULL;
    fprintf(stream, "%d %d %d %d %a %d %u %u %d", load->up, load->keep_uvs, load->animated,
            load->missing_files, load->allowance, load->has_scene_index, load->scene_index,
            request->host.threads, request->host.isa);
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) describe_text(stream, texts[i]);
    for (uint32_t i = 0; i < load->hidden_count; i++) describe_text(stream, load->hidden[i]);
    const bool written = !ferror(stream);
    if (fclose(stream) == 0 && written) return key;
    free(key);
    return NULL;
}

/* Loading a capture warns of the options that it cannot follow, so those count too. */
static bool has_loaded(const Session *session, const RunRequest *request, const char *key) {
    return session->loaded && strcmp(key, session->loaded) == 0 &&
           (player_has_model(&session->player) ||
            model_options_equal(&request->model_options, &session->request.model_options));
}

bool session_can_reuse(const Session *session, const RunRequest *next) {
    char *key = describe_loading(next);
    const bool same = key && has_loaded(session, next, key);
    free(key);
    return same;
}

bool session_load(Session *session, const RunRequest *request, tw_error *error) {
    const RunRequest next = *request; /* it may be the session's own */
    /* A lack of memory must not pass for another scene, since callers may point into this one. */
    char *key = describe_loading(&next);
    if (!key) return TW_OUT_OF_MEMORY(error);
    const bool reuse = has_loaded(session, &next, key);
    if (!reuse) session_close(session);
    session->request = next;
    if (!reuse && player_open(&session->player, &session->request, session->warnings, error)) {
        session->loaded = key;
        return true;
    }
    free(key);
    return reuse && player_fit(&session->player, error);
}

static bool submit(void *self, const Camera *camera, tw_error *error) {
    Session *session = self;
    return runner_play(scene_source_aim(&session->source, camera), &session->watch, error);
}

static bool take(void *session, FrameResult *frame, tw_error *error) {
    (void)error;
    runner_take(((Session *)session)->source.runner, frame);
    return true;
}

bool session_prepare(Session *session, const RunRequest *request, tw_error *error) {
    Host *host = &session->host;
    if (!session_load(session, request, error) ||
        (!host->context && !host_open(host, request, error)))
        return false;
    request = &session->request;
    session->drawer =
        (Drawer){session, submit, take, renderer_latency(&request->gpu), .context = host->context};
    return scene_source_prepare(&session->source, host, &session->player, request, error);
}

static bool keep_frame(void *self, PlayedFrame *played, tw_error *error) {
    Session *session = self;
    session->frame = played->result;
    return !session->stats || stats_add(session->stats, session->name, &session->frame.whole,
                                        &session->request.gpu.preset, error);
}

bool session_play(Session *session, uint32_t first, uint32_t end, tw_error *error) {
    return player_play(&session->player, &session->drawer, (int32_t)first, (int32_t)end,
                       (FrameSink){session, keep_frame}, error);
}

bool session_run(Session *session, const char *name, const RunRequest *request, tw_error *error) {
    const bool ready = session_prepare(session, request, error);
    session->name = name;
    return ready && session_play(session, 0, run_request_frames(&session->request), error);
}

bool session_add_auxiliary(Session *session, tw_error *error) {
    const uint32_t frames = run_request_frames(&session->request);
    session->request.render.auxiliary = true;
    return scene_source_prepare(&session->source, &session->host, &session->player,
                                &session->request, error) &&
           session_play(session, frames - 1, frames, error);
}
