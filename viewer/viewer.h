/* The viewer's state and its loop. Everything here belongs to the window's thread. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "app/options/view_syntax.h"
#include "viewer/render_thread.h"
#include "viewer/ui/controls.h"
#include "viewer/window.h"

enum { PANEL_WIDTH = 320, BAR_HEIGHT = 44, HISTORY_LENGTH = 96 };

typedef enum Tool { TOOL_ORBIT, TOOL_PAN, TOOL_FLY, TOOL_COUNT } Tool; /* of the left button */
typedef enum Tab {
    TAB_PIPELINE,
    TAB_GPU,
    TAB_DRAWS,
    TAB_OVERLAYS,
    TAB_INSPECT,
    TAB_COUNTERS,
    TAB_COUNT
} Tab;

/* How much of the work a change of the request repeats. Each includes those before it. */
typedef enum Change { CHANGE_NONE, CHANGE_PAINT, CHANGE_VIEW, CHANGE_OPTIONS } Change;

typedef struct Notice {
    tw_error text; /* empty if there is none */
    bool trouble;  /* it then stays until it is dismissed */
    double until;
} Notice;

/* The renderer's time for the latest frames, as a ring. */
typedef struct History {
    float milliseconds[HISTORY_LENGTH];
    uint32_t count;
} History;

/* What the inspector has open in the pinned tile. Each is a key from selection_key. */
typedef struct Selection {
    uint64_t draw, triangle; /* a draw by its first triangle; 0 is none */
    uint32_t span;           /* of the magnifier */
} Selection;

typedef struct Tour Tour;

typedef struct Viewer {
    const Options *options;
    Tour *tour; /* the lesson that is being shown, or NULL */
    Window window;
    Ui ui;
    RenderThread *thread;

    Request request;
    Change change; /* since it was last posted */
    RenderNews news;
    const Snapshot *snapshot; /* never NULL, but it has no panes before the first frame */
    Camera home;
    History history;

    Tool tool;
    bool playing, replay_playing, turning;
    uint32_t replay_speed; /* a row of replay_speeds */
    uint32_t flying;       /* a bit for each of the keys that are down */
    int32_t dragged;       /* pixels since the button went down */
    bool clock_stopped;    /* while the viewer settles */
    double moved_at;       /* when the clock last moved anything */

    float zoom; /* of the interface */
    bool panel_hidden, help_shown;
    uint32_t tab;
    UiScroll scrolls[TAB_COUNT];
    Selection selection;
    uint32_t listed_pass; /* whose draws alone are listed, from 1; or 0 */
    uint32_t ranked;      /* the BlameKind that is listed, counted from BLAME_DRAWS */
    bool is_advised;
    AdviceList advice; /* of the frame as it is */
    Notice notice;

    bool stale; /* the window must be painted */
    bool closed;
    double paint_milliseconds; /* of the last pass, with presenting it */
} Viewer;

/* Opens the window and starts to load. The options must outlive the viewer, which must be closed
   even if this fails. */
TW_MUST_CHECK bool viewer_open(Viewer *viewer, const Options *options, tw_error *error);
void viewer_close(Viewer *viewer);

/* Sleeps until something happens, and deals with it. It fails only if the viewer cannot go on. */
TW_MUST_CHECK bool viewer_step(Viewer *viewer, tw_error *error);

/* Steps until the window shows the effect of every event so far. The clock moves things on only
   once, or slow frames would never catch up with it. */
TW_MUST_CHECK bool viewer_settle(Viewer *viewer, tw_error *error);

/* The parts of a step. The first returns at once after a press or a release of a button. */
TW_MUST_CHECK bool viewer_gather(Viewer *viewer, tw_error *error);
void viewer_post(Viewer *viewer);
TW_MUST_CHECK bool viewer_paint(Viewer *viewer, tw_error *error);

void viewer_change(Viewer *viewer, Change change);

/* Draws the same frame again, from empty caches, to see something else of it. */
void viewer_look_again(Viewer *viewer);

void viewer_load(Viewer *viewer, const char *scene);
void viewer_notify(Viewer *viewer, bool trouble, const char *format, ...) TW_PRINTF(3, 4);

/* Draws as these say, but for the scene and the size. */
void viewer_take_options(Viewer *viewer, const Options *options);

/* Takes the options if they go together, and otherwise says why not. */
void viewer_configure(Viewer *viewer, const RenderOptions *render, const GpuOptions *gpu);

static inline bool viewer_has_picture(const Viewer *viewer) {
    return viewer->snapshot->pane_count > 0;
}

/* TW_ON_... bits of the backends on the screen. */
static inline uint32_t viewer_backends(const Viewer *viewer) {
    return viewer->request.compared | 1U << viewer->request.gpu.backend;
}

#endif
