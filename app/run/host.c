#include "app/run/host.h"

#include <string.h>

#include "app/run/builtin_files.h"

bool host_open(Host *host, const RunRequest *request, tw_error *error) {
    *host =
        (Host){.context = tw_context_create(&request->host, error), .inputs = request->load.inputs};
    return host->context;
}

void host_close(Host *host) {
    if (host->context) tw_context_destroy(host->context);
    user_shader_close(&host->shader);
    *host = (Host){0};
}

/* Whether `file` is the one that it last tried to compile. */
static bool has_shader(const Host *host, const char *file) {
    return host->shader.path && strcmp(host->shader.path, file) == 0;
}

bool host_compile_shader(Host *host, const char *file, tw_error *error) {
    tw_context_finish(host->context);
    const BuiltinFile *builtin = builtin_file_find(builtin_shaders, file);
    if (!builtin && has_shader(host, file)) return user_shader_reload(&host->shader, error);
    user_shader_close(&host->shader);
    if (builtin)
        return user_shader_open_module(&host->shader, file, builtin->bytes, builtin->size, error);
    return user_shader_open(&host->shader, file, tw_context_isa(host->context), host->inputs,
                            error);
}

bool host_prepare_renderer(Host *host, const Player *player, const RunRequest *request,
                           Renderer **renderer, tw_error *error) {
    RenderOptions render = request->render;
    const char *file = request->shader_file;
    if (file && !(user_shader_is_loaded(&host->shader) && has_shader(host, file)) &&
        !host_compile_shader(host, file, error))
        return false;
    if (file) user_shader_apply(&host->shader, &render);
    if (*renderer) return renderer_configure(*renderer, &render, &request->gpu, error);
    *renderer = renderer_create(host->context, &player->scene, &render, &request->gpu, error);
    if (!*renderer) tw_error_prefix(error, "%s", player->request->scene);
    return *renderer;
}
