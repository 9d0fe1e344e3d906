#include "app/run/scene_source.h"

bool scene_source_prepare(SceneSource *source, Host *host, const Player *player,
                          const RunRequest *request, tw_error *error) {
    if (!host_prepare_renderer(host, player, request, &source->renderer, error)) return false;
    source->runner = renderer_aim(source->renderer, &player->fitted);
    return true;
}

void scene_source_free(SceneSource *source) {
    renderer_destroy(source->renderer);
    *source = (SceneSource){0};
}

PassRunner *scene_source_aim(SceneSource *source, const Camera *camera) {
    return source->renderer ? renderer_aim(source->renderer, camera) : source->runner;
}
