#include "viewer/scene_reader.h"

#include <stdlib.h>

static void pass_warning(void *user, const char *message) {
    const SceneReader *reader = user;
    if (!reader->scene->cancelled) warnings_add(&reader->warnings, "%s", message);
}

static void *run(void *user) {
    SceneReader *reader = user;
    reader->succeeded =
        loaded_scene_read(reader->scene, &(Warnings){pass_warning, reader}, &reader->error);
    /* Its owner may sleep for long before it frees the reader. */
    if (reader->scene->cancelled) {
        player_close(&reader->scene->player);
        reader->succeeded = false;
    }
    reader->finished = true;
    reader->wake(reader->warnings.user);
    return NULL;
}

SceneReader *scene_reader_start(LoadedScene *scene, Warnings warnings, void (*wake)(void *user),
                                tw_error *error) {
    SceneReader *reader = malloc(sizeof *reader);
    if (!reader) {
        loaded_scene_release(scene);
        (void)TW_OUT_OF_MEMORY(error);
        return NULL;
    }
    *reader = (SceneReader){.scene = scene, .warnings = warnings, .wake = wake};
    reader->started = pthread_create(&reader->id, NULL, run, reader) == 0;
    if (!reader->started) run(reader);
    return reader;
}

void scene_reader_free(SceneReader *reader) {
    if (reader->started) pthread_join(reader->id, NULL);
    loaded_scene_release(reader->scene);
    free(reader);
}
