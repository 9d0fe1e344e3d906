/* The render thread's work, with no thread in it: upload a scene, and turn a request into a
 * snapshot.
 */
#ifndef VIEWER_VIEW_RENDERER_H
#define VIEWER_VIEW_RENDERER_H

#include "advice/advice.h"
#include "app/inspect/pane.h"
#include "viewer/snapshot.h"

typedef struct ViewPane {
    Pane pane;
    uint32_t options_serial; /* 0 if it must be configured before it draws */
    uint32_t replay_serial;  /* the view that was recorded */
    uint32_t pass_count;
} ViewPane;

typedef struct ViewRenderer {
    const Options *options;
    const char *shader_file; /* the options', or that of a lesson's picture; or NULL */
    Host host;               /* its shader takes the place of pbr once it has compiled */
    Fonts *fonts;
    LoadedScene *scene;
    ViewPane panes[COMPARE_MAX_PANES];
    /* Told when a long step starts, with a total of 0, and as it goes on. From any thread. */
    void (*progress)(void *user, uint32_t done, uint32_t total);
    bool (*is_superseded)(void *user); /* whether a newer request waits */
    void *progress_user;               /* of both */
    bool is_advised;
    AdviceList advice; /* for the last request that wanted it, until the caller takes it */
} ViewRenderer;

/* It must be closed even if this fails. */
TW_MUST_CHECK bool view_renderer_open(ViewRenderer *view, const Options *options, tw_error *error);
void view_renderer_close(ViewRenderer *view);

/* Uploads a scene that has been read, and becomes one of its users. A failure leaves the current
   one. */
TW_MUST_CHECK bool view_renderer_take_scene(ViewRenderer *view, LoadedScene *scene,
                                            const Request *request, tw_error *error);

/* Drops the shader if the request has another, which is then stale. */
void view_renderer_choose_shader(ViewRenderer *view, const Request *request);

/* Whether --shader FILE has yet to be compiled, or was saved since. */
bool view_renderer_shader_is_stale(const ViewRenderer *view);

/* A failure leaves the last version that worked. */
TW_MUST_CHECK bool view_renderer_compile_shader(ViewRenderer *view, tw_error *error);

/* Needs a scene. */
TW_MUST_CHECK bool view_renderer_draw(ViewRenderer *view, const Request *request,
                                      Snapshot *snapshot, tw_error *error);

#endif
