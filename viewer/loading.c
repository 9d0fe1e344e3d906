#include "viewer/loading.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "scenes/choice.h"
#include "viewer/screen.h"

/* Takes an allocated text, and keeps one copy of it until the viewer closes, so that requests on
   any thread can point to it. Without memory it says so, and returns NULL. */
static const char *keep_text(Viewer *viewer, char *text) {
    for (uint32_t i = 0; text && i < viewer->text_count; i++) {
        if (strcmp(viewer->texts[i], text) != 0) continue;
        free(text);
        return viewer->texts[i];
    }
    char **place = text ? ARRAY_APPEND(viewer->texts, viewer->text_count) : NULL;
    if (place) return *place = text;
    free(text);
    viewer_notify(viewer, true, "out of memory");
    return NULL;
}

static void ask_for(Viewer *viewer, SceneRequest scene, bool same_file, bool same_view) {
    scene.number = ++viewer->load_count;
    if (!same_file) scene.file_number = scene.number;
    if (!same_view) scene.view_number = scene.number;
    viewer->request.scene = scene;
    viewer->notice = (Notice){0};
    viewer_change(viewer, CHANGE_OPTIONS);
}

static void ask_for_file(Viewer *viewer, const char *name, SceneRequest scene) {
    Request *request = &viewer->request;
    snprintf(scene.name, sizeof scene.name, "%s", name);
    if (viewer->load_count) { /* another scene has other passes */
        request->shown = (ShownImage){0};
        request->draw = viewer->listed_pass = 0;
    }
    request->given = NULL;
    request->fixed_width = 0;
    ask_for(viewer, scene, false, false);
}

void loading_open_given(Viewer *viewer, const Options *origin) {
    const LoadOptions *load = &origin->run.load;
    ask_for_file(viewer, origin->run.scene,
                 (SceneRequest){.origin = origin,
                                .choices = {[SCENE_ANIMATIONS] = load->animation,
                                            [SCENE_CAMERAS] = load->camera,
                                            [SCENE_VARIANTS] = load->variant},
                                .up = load->up});
}

bool loading_is_environment(const char *path) {
    return file_has_extension(path, ".hdr");
}

void loading_open_environment(Viewer *viewer, const char *path) {
    if (!viewer_shows_model(viewer)) {
        viewer_notify(viewer, false, "An environment lights a model, so open one first");
        return;
    }
    RenderOptions render = viewer->request.render;
    render.environment = keep_text(viewer, strdup(path));
    if (render.environment) viewer_configure(viewer, &render, &viewer->request.gpu);
}

void loading_open(Viewer *viewer, const char *path) {
    if (loading_is_environment(path)) {
        loading_open_environment(viewer, path);
    } else {
        ask_for_file(viewer, path, (SceneRequest){.up = viewer->options->run.load.up});
    }
}

/* A choice adds to those that are still loading, unless they are of another file. */
static SceneRequest shown_file(const Viewer *viewer) {
    const SceneRequest *shown = &viewer->snapshot->scene->asked, *asked = &viewer->request.scene;
    return asked->file_number == shown->file_number ? *asked : *shown;
}

void loading_choose(Viewer *viewer, SceneChoiceKind kind, int32_t item) {
    const SceneChoices *choices = &viewer->snapshot->scene->player.scene.choices[kind];
    SceneRequest scene = shown_file(viewer);
    scene.choices[kind] = NULL;
    if (item != SCENE_NONE) {
        scene.choices[kind] = keep_text(viewer, choice_word(choices, (uint32_t)item));
        if (!scene.choices[kind]) return;
    }
    ask_for(viewer, scene, true, kind != SCENE_CAMERAS);
}

void loading_set_up(Viewer *viewer, SceneUp up) {
    SceneRequest scene = shown_file(viewer);
    scene.up = up;
    ask_for(viewer, scene, true, false);
}

bool loading_is_under_way(const Viewer *viewer) {
    const LoadedScene *shown = viewer->snapshot->scene;
    return viewer->request.scene.number != (shown ? shown->asked.number : 0);
}

void loading_cancel(Viewer *viewer) {
    const LoadedScene *shown = viewer->snapshot->scene;
    viewer->request.scene = shown ? shown->asked : (SceneRequest){0};
    viewer->request.given = NULL; /* so that a lesson's next page loads its scene */
    viewer_change(viewer, CHANGE_PAINT);
}

static void adopt_file(Viewer *viewer) {
    const Snapshot *snapshot = viewer->snapshot;
    Request *request = &viewer->request;
    request->animated = snapshot->request.animated;
    request->seconds = snapshot->request.seconds;
    request->toggles.count = 0;
    if (!request->given) request->pin = snapshot->request.pin;
    const Bitmap *painted = &snapshot->panes[0].painted;
    if (request->pin.x >= (uint32_t)painted->width || request->pin.y >= (uint32_t)painted->height)
        request->pin = (Pin){0};
    if (snapshot_shows_capture(snapshot)) viewer->playing = viewer->turning = false;
    viewer->scrolls[TAB_NODES] = (UiScroll){0};
    char title[PATH_MAX + 16];
    snprintf(title, sizeof title, "%s - Tilewright",
             screen_scene_title(snapshot->scene->asked.name));
    SDL_SetWindowTitle(viewer->window.handle, title);
}

bool loading_adopt(Viewer *viewer, tw_error *error) {
    const LoadedScene *scene = viewer->snapshot->scene;
    const Scene *model = &scene->player.scene;
    Request *request = &viewer->request;
    if (scene->asked.number == viewer->adopted_number) return true;
    viewer->adopted_number = scene->asked.number;
    viewer->home = scene->home;
    viewer->history.count = 0;
    if (request->view_number != scene->asked.view_number) {
        request->view_number = scene->asked.view_number;
        request->camera = scene->home;
        request->aim.kind = AIM_NONE;
    }
    const bool same_file = request->file_number == scene->asked.file_number;
    request->file_number = scene->asked.file_number;
    if (!same_file) adopt_file(viewer);
    return (same_file && viewer->tree.count == model->node_count) ||
           node_tree_build(&viewer->tree, model, error);
}
