#include "app/pipeline.h"

static bool submit(void *renderer, const Camera *camera, tw_error *error) {
    return renderer_submit(renderer, camera, error);
}

static void take(void *renderer, RenderedFrame *frame) {
    renderer_take(renderer, frame);
}

/* The options to render with, their shader file compiled unless it already is. */
static bool choose_shader(Pipeline *pipeline, const Options *options, RenderOptions *render,
                          tw_error *error) {
    UserShader *shader = &pipeline->shader;
    const char *file = options->shader_file;
    *render = options->render;
    if (!file) return true;
    if (!shader->shade || strcmp(shader->path, file) != 0) {
        tw_context_finish(pipeline->context);
        user_shader_close(shader);
        if (!user_shader_open(shader, file, tw_context_isa(pipeline->context), error)) return false;
    }
    render->user_shader = shader->shade;
    return true;
}

bool pipeline_open(Pipeline *pipeline, const Player *player, tw_error *error) {
    const Options *options = player->options;
    *pipeline = (Pipeline){.context = tw_context_create(&options->host, error)};
    if (!pipeline->context) return false;
    RenderOptions render;
    if (!choose_shader(pipeline, options, &render, error)) return false;
    pipeline->renderer = renderer_create(pipeline->context, &player->scene, &render, error);
    if (!pipeline->renderer) {
        tw_error_prefix(error, "%s", options_scene(options));
        return false;
    }
    pipeline->drawer = (Drawer){.self = pipeline->renderer,
                                .submit = submit,
                                .take = take,
                                .context = pipeline->context,
                                .latency = render_options_latency(&options->render)};
    return true;
}

bool pipeline_configure(Pipeline *pipeline, const Options *options, tw_error *error) {
    RenderOptions render;
    pipeline->drawer.latency = render_options_latency(&options->render);
    return choose_shader(pipeline, options, &render, error) &&
           renderer_configure(pipeline->renderer, &render, error);
}

void pipeline_close(Pipeline *pipeline) {
    if (pipeline->renderer) renderer_destroy(pipeline->renderer);
    if (pipeline->context) tw_context_destroy(pipeline->context);
    user_shader_close(&pipeline->shader);
    *pipeline = (Pipeline){0};
}
