#include "app/pipeline.h"

static bool submit(void *renderer, const Camera *camera, tw_error *error) {
    return renderer_submit(renderer, camera, error);
}

static void take(void *renderer, RenderedFrame *frame) {
    renderer_take(renderer, frame);
}

bool pipeline_open(Pipeline *pipeline, const Player *player, tw_error *error) {
    const Options *options = player->options;
    *pipeline = (Pipeline){.context = tw_context_create(&options->host, error)};
    if (!pipeline->context) return false;
    RenderOptions render = options->render;
    if (options->shader_file) {
        tw_isa isa = tw_context_isa(pipeline->context);
        if (!user_shader_open(&pipeline->shader, options->shader_file, isa, error)) return false;
        render.user_shader = pipeline->shader.shade;
    }
    pipeline->renderer = renderer_create(pipeline->context, &player->scene, &render, error);
    if (!pipeline->renderer) {
        tw_error_prefix(error, "%s", options_scene(options));
        return false;
    }
    pipeline->drawer = (Drawer){.self = pipeline->renderer,
                                .submit = submit,
                                .take = take,
                                .latency = render_options_latency(&options->render)};
    return true;
}

void pipeline_close(Pipeline *pipeline) {
    if (pipeline->renderer) renderer_destroy(pipeline->renderer);
    if (pipeline->context) tw_context_destroy(pipeline->context);
    user_shader_close(&pipeline->shader);
    *pipeline = (Pipeline){0};
}
