#include "app/pipeline.h"

static bool draw(void *renderer, const Camera *camera, RenderedFrame *frame, tw_error *error) {
    return renderer_draw(renderer, camera, frame, error);
}

bool pipeline_open(Pipeline *pipeline, const Player *player, tw_error *error) {
    const Options *options = player->options;
    *pipeline = (Pipeline){.context = tw_context_create(&options->host, error)};
    if (!pipeline->context) return false;
    pipeline->renderer =
        renderer_create(pipeline->context, &player->scene, &options->render, error);
    if (!pipeline->renderer) {
        tw_error_prefix(error, "%s", options_scene(options));
        return false;
    }
    pipeline->drawer = (Drawer){.self = pipeline->renderer, .draw = draw};
    return true;
}

void pipeline_close(Pipeline *pipeline) {
    if (pipeline->renderer) renderer_destroy(pipeline->renderer);
    if (pipeline->context) tw_context_destroy(pipeline->context);
    *pipeline = (Pipeline){0};
}
