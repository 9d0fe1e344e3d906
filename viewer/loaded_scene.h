/* A scene as the window asks for it, and as it is once loaded. */
#ifndef VIEWER_LOADED_SCENE_H
#define VIEWER_LOADED_SCENE_H

#include <limits.h>
#include <stdatomic.h>

#include "app/options/options.h"
#include "app/run/player.h"

/* A new `number` loads the scene. The other two are the numbers of the loads that this one goes on
   from, so that choosing a variant, say, keeps what the user has done. */
typedef struct SceneRequest {
    uint32_t number;      /* 0 is no scene */
    uint32_t file_number; /* whose time and hidden nodes it keeps */
    uint32_t view_number; /* whose camera it keeps */
    char name[PATH_MAX];
    /* The command line or the lesson's picture that names it, or NULL if the user opened it. */
    const Options *origin;
    const char *choices[SCENE_CHOICE_KINDS]; /* as in LoadOptions */
    SceneUp up;
} SceneRequest;

/* The nodes that the user has hidden or shown again since the file was loaded. */
typedef struct NodeToggles {
    uint32_t nodes[LOAD_MOST_HIDDEN], count;
} NodeToggles;

bool node_toggles_have(const NodeToggles *toggles, uint32_t node);

/* Why a node was hidden when its scene had just been loaded. */
typedef struct NodeHiding {
    bool by_option, by_file;
} NodeHiding;

/* It lives for as long as a snapshot may name its nodes. The render thread poses the scene and
   hides nodes, so the window reads only what those leave alone, such as names, parents and choices.
 */
typedef struct LoadedScene {
    SceneRequest asked;
    uint32_t users;
    atomic_bool cancelled; /* any thread may set it, and what is left of loading then fails */
    const Options *given;  /* the command line */
    RunRequest request;    /* its request, for this scene */
    Player player;
    Camera home;
    NodeHiding *hidings; /* by node */
    NodeToggles applied;
} LoadedScene;

/* It reads nothing yet. The camera is later fitted to a picture of these options. */
LoadedScene *loaded_scene_create(const SceneRequest *asked, const Options *given,
                                 const RenderOptions *render, tw_error *error);
void loaded_scene_release(LoadedScene *scene); /* takes NULL too */

/* It may take long, and can run on any thread. */
TW_MUST_CHECK bool loaded_scene_read(LoadedScene *scene, const Warnings *warnings, tw_error *error);

/* Returns whether that changed anything, in which case its panes must be configured again. */
bool loaded_scene_apply_toggles(LoadedScene *scene, const NodeToggles *toggles);

static inline bool loaded_scene_user_hides(const LoadedScene *scene, const NodeToggles *toggles,
                                           uint32_t node) {
    return scene->hidings[node].by_option != node_toggles_have(toggles, node);
}

#endif
