/* Reads one scene on a thread of its own. A file's reader cannot be stopped halfway, but this way
   nobody has to wait for one that is no longer wanted. */
#ifndef VIEWER_SCENE_READER_H
#define VIEWER_SCENE_READER_H

#include <pthread.h>

#include "viewer/loaded_scene.h"

typedef struct SceneReader {
    struct SceneReader *next; /* for its owner's list */
    LoadedScene *scene;
    Warnings warnings;        /* which hear nothing once the scene is cancelled */
    void (*wake)(void *user); /* called with the warnings' user, after `finished` is set */
    pthread_t id;
    bool started; /* or else the file was read by the thread that asked */
    atomic_bool finished;
    bool succeeded;
    tw_error error;
} SceneReader;

/* It takes over the scene, even if it fails. */
SceneReader *scene_reader_start(LoadedScene *scene, Warnings warnings, void (*wake)(void *user),
                                tw_error *error);

/* Waits for its thread, and releases the scene. */
void scene_reader_free(SceneReader *reader);

#endif
