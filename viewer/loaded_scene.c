#include "viewer/loaded_scene.h"

#include <stdlib.h>
#include <string.h>

bool node_toggles_have(const NodeToggles *toggles, uint32_t node) {
    for (uint32_t i = 0; i < toggles->count; i++) {
        if (toggles->nodes[i] == node) return true;
    }
    return false;
}

LoadedScene *loaded_scene_create(const SceneRequest *asked, const Options *given,
                                 const RenderOptions *render, tw_error *error) {
    LoadedScene *scene = malloc(sizeof *scene);
    if (!scene) {
        (void)TW_OUT_OF_MEMORY(error);
        return NULL;
    }
    *scene = (LoadedScene){.asked = *asked,
                           .users = 1,
                           .given = given,
                           .request = (asked->origin ? asked->origin : given)->run};
    RunRequest *run = &scene->request;
    LoadOptions *load = &run->load;
    run->scene = scene->asked.name;
    run->render = *render;
    model_options_remove(&run->model_options, "--size"); /* it is the window's */
    if (!asked->origin) {
        run->model_options.count = load->hidden_count = 0;
        load->has_scene_index = load->animated = false;
        run->start_seconds = 0;
    }
    if (!asked->origin || asked->view_number != asked->file_number)
        run->camera = (CameraRequest){.showcase = run->camera.showcase};
    load->animation = asked->choices[SCENE_ANIMATIONS];
    load->camera = asked->choices[SCENE_CAMERAS];
    load->variant = asked->choices[SCENE_VARIANTS];
    load->animated |= load->animation != NULL;
    load->up = asked->up;
    load->cancelled = &scene->cancelled;
    return scene;
}

void loaded_scene_release(LoadedScene *scene) {
    if (!scene || --scene->users) return;
    player_close(&scene->player);
    free(scene->hidings);
    free(scene);
}

bool loaded_scene_read(LoadedScene *scene, const Warnings *warnings, tw_error *error) {
    if (!player_open(&scene->player, &scene->request, warnings, error)) return false;
    const Scene *model = &scene->player.scene;
    scene->home = scene->player.fitted;
    scene->hidings = calloc((size_t)model->node_count + 1, sizeof *scene->hidings);
    if (!scene->hidings) return TW_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < model->node_count; i++)
        scene->hidings[i] = (NodeHiding){model->nodes[i].hidden_by_user, model->nodes[i].hidden};
    return true;
}

bool loaded_scene_apply_toggles(LoadedScene *scene, const NodeToggles *toggles) {
    bool changed = false;
    const NodeToggles *lists[] = {&scene->applied, toggles};
    const Scene *model = &scene->player.scene;
    for (size_t list = 0; list < 2; list++) {
        for (uint32_t i = 0; i < lists[list]->count; i++) {
            const uint32_t node = lists[list]->nodes[i];
            if (node >= model->node_count) continue; /* the file changed between two loads */
            const bool hidden = loaded_scene_user_hides(scene, toggles, node);
            if (hidden == model->nodes[node].hidden_by_user) continue;
            player_hide(&scene->player, node, hidden);
            changed = true;
        }
    }
    scene->applied = *toggles;
    return changed;
}
