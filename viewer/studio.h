/* The render thread's work, with no thread in it: load a scene, and turn a request into a shot. */
#ifndef VIEWER_STUDIO_H
#define VIEWER_STUDIO_H

#include "app/host.h"
#include "app/inspect/replay.h"
#include "viewer/shot.h"

/* What draws one pane. Each has a renderer of its own, so that what a backend carries from frame to
   frame, such as Bifrost's signatures, survives. */
typedef struct Rig {
    Renderer *renderer;
    RenderOptions options;
    uint32_t options_serial; /* 0 if the renderer must be configured before it draws */
    bool warm;               /* it has drawn since then */
    Capture capture;
    Replay replay;
    uint32_t replay_serial; /* the view that was recorded */
} Rig;

typedef struct Studio {
    const Options *options;
    Host host; /* its shader takes the place of pbr once it has compiled */
    Fonts *fonts;
    LoadedScene *scene;
    Rig rigs[COMPARE_MAX_PANES];
    /* Told when a long step starts, with a total of 0, and as it goes on. From any thread. */
    void (*progress)(void *user, uint32_t done, uint32_t total);
    void *progress_user;
} Studio;

/* The studio must be closed even if this fails. */
TW_MUST_CHECK bool studio_open(Studio *studio, const Options *options, tw_error *error);
void studio_close(Studio *studio);

/* A failure leaves the current scene. The command line's camera and time go to the first alone. */
TW_MUST_CHECK bool studio_load(Studio *studio, const Request *request,
                               const SceneWarnings *warnings, tw_error *error);

/* Whether --shader FILE.c has yet to be compiled, or was saved since. */
bool studio_shader_is_stale(const Studio *studio);

/* A failure leaves the last version that worked. */
TW_MUST_CHECK bool studio_compile_shader(Studio *studio, tw_error *error);

/* Needs a scene. */
TW_MUST_CHECK bool studio_shoot(Studio *studio, const Request *request, Shot *shot,
                                tw_error *error);

#endif
