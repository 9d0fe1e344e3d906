/* Plays one request after another, and keeps a scene loaded for as long as they share it. Every run
   starts with empty caches and no signatures. */
#ifndef APP_RUN_SESSION_H
#define APP_RUN_SESSION_H

#include <stdio.h>

#include "app/run/scene_source.h"

/* It starts as all zero but for the first three members, and must not move. */
typedef struct Session {
    const Warnings *warnings; /* of loading a scene, or NULL */
    FILE *stats;              /* gets every frame from stats_add, or is NULL */
    Watch watch;

    const char *name;   /* of the last run, for the statistics */
    RunRequest request; /* likewise, as player_fit left it */
    FrameResult frame;  /* its last, valid until the next run */

    char *loaded; /* names the scene and all that its loading depends on; NULL if there is none */
    Player player;
    Host host;
    SceneSource source;
    Drawer drawer;
} Session;

void session_close(Session *session);

/* Whether a run of this request would keep the loaded scene. */
bool session_can_reuse(const Session *session, const RunRequest *next);

/* Each of these includes those before it: loading the scene, making `drawer` ready for the player,
   and drawing the frames. The request's strings must last while its frames are drawn, and the name
   of its shader file for as long as the session. */
TW_MUST_CHECK bool session_load(Session *session, const RunRequest *request, tw_error *error);
TW_MUST_CHECK bool session_prepare(Session *session, const RunRequest *request, tw_error *error);
TW_MUST_CHECK bool session_run(Session *session, const char *name, const RunRequest *request,
                               tw_error *error);

/* Draws the frames from `first` up to but not including `end`, in a session that is prepared. */
TW_MUST_CHECK bool session_play(Session *session, uint32_t first, uint32_t end, tw_error *error);

/* Draws a model's last frame again, with its auxiliary images. */
TW_MUST_CHECK bool session_add_auxiliary(Session *session, tw_error *error);

#endif
