#include "app/run/scene_source.h"

static bool prepare_capture(SceneSource *source, tw_context *context, CaptureCopies *copies,
                            const GpuOptions *gpu, tw_error *error) {
    source->lender = copies;
    if (!source->capture) source->capture = capture_copies_borrow(copies, context, error);
    if (source->capture && !source->runner)
        source->runner = runner_create(context, capture_source(source->capture), error);
    return source->runner && runner_configure(source->runner, gpu, error);
}

bool scene_source_prepare(SceneSource *source, Host *host, const Player *player,
                          const RunRequest *request, tw_error *error) {
    if (player->capture)
        return prepare_capture(source, host->context, player->capture, &request->gpu, error);
    if (!host_prepare_renderer(host, player, request, &source->renderer, error)) return false;
    source->runner = renderer_aim(source->renderer, &player->fitted);
    return true;
}

void scene_source_free(SceneSource *source) {
    renderer_destroy(source->renderer);
    if (source->capture) {
        runner_destroy(source->runner);
        capture_copies_return(source->lender, source->capture);
    }
    *source = (SceneSource){0};
}

PassRunner *scene_source_aim(SceneSource *source, const Camera *camera) {
    return source->renderer ? renderer_aim(source->renderer, camera) : source->runner;
}
