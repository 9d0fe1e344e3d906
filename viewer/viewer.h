/* The viewer's state and its loop. Everything here belongs to the window's thread. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "app/options/view_syntax.h"
#include "viewer/folder.h"
#include "viewer/node_tree.h"
#include "viewer/render_thread.h"
#include "viewer/ui/controls.h"
#include "viewer/window.h"

enum { PANEL_WIDTH = 320, BAR_HEIGHT = 44, HISTORY_LENGTH = 96 };

typedef enum Tool { TOOL_ORBIT, TOOL_PAN, TOOL_FLY, TOOL_COUNT } Tool; /* of the left button */
typedef enum Tab {
    TAB_SCENE,
    TAB_LOOK,
    TAB_NODES,
    TAB_PIPELINE, /* the first of those that are about the backend's work */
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

typedef enum PreviewMode { PREVIEW_AUTO, PREVIEW_NEVER, PREVIEW_ALWAYS } PreviewMode;

typedef struct Viewer Viewer;

typedef struct Preview {
    PreviewMode mode;
    double full_milliseconds;        /* of the last frame at the full size, in all panes */
    double moved_at;                 /* when the user last moved the camera */
    void (*waiting)(Viewer *viewer); /* an action that needs the full picture, or NULL */
} Preview;

/* A click on the picture waits to see whether it is half of a double-click. */
typedef struct Click {
    Pin pin;
    double due; /* 0 if none waits */
} Click;

typedef enum ChooserKind { CHOOSER_CLOSED, CHOOSER_SCENE, CHOOSER_ENVIRONMENT } ChooserKind;

typedef struct Chooser {
    ChooserKind kind;
    char path[PATH_MAX];   /* as it is typed */
    char listed[PATH_MAX]; /* the part of that which names `folder` */
    Folder folder;
    tw_error trouble; /* why it could not be listed */
    uint32_t current; /* the entry that Enter opens, or their count */
    bool stepped;     /* the arrow keys chose it */
    bool reveals;     /* the list has yet to scroll to it */
    UiScroll scroll;
} Chooser;

typedef struct Tour Tour;

struct Viewer {
    const Options *options;
    Tour *tour; /* the lesson that is being shown, or NULL */
    Window window;
    Ui ui;
    RenderThread *thread;

    Request request;
    Change change; /* since it was last posted */
    uint32_t text_count;
    char **texts; /* that requests point to */
    RenderNews news;
    const Snapshot *snapshot; /* never NULL, but it has no panes before the first frame */
    uint32_t load_count, adopted_number; /* of scenes asked for, and of the last one shown */
    Camera home;
    NodeTree tree;
    History history;
    Preview preview;

    Tool tool;
    bool playing, replay_playing, turning;
    bool clock_stopped;    /* while the viewer settles */
    uint32_t replay_speed; /* a row of replay_speeds */
    uint32_t flying;       /* a bit for each of the keys that are down */
    int32_t dragged;       /* pixels since the button went down */
    double moved_at;       /* when the clock last moved anything */
    Click click;

    float zoom; /* of the interface */
    bool panel_hidden, help_shown, is_advised;
    uint32_t tab;
    UiScroll scrolls[TAB_COUNT];
    Selection selection;
    uint32_t listed_pass; /* whose draws alone are listed, from 1; or 0 */
    uint32_t ranked;      /* the BlameKind that is listed, counted from BLAME_DRAWS */
    AdviceList advice;    /* of the frame as it is */
    Notice notice;
    Chooser chooser;

    bool stale; /* the window must be painted */
    bool closed;
    double paint_milliseconds; /* of the last pass, with presenting it */
};

/* Opens the window and starts to load. The options must outlive the viewer, which must be closed
   even if this fails. */
TW_MUST_CHECK bool viewer_open(Viewer *viewer, const Options *options, tw_error *error);
void viewer_close(Viewer *viewer);

/* One turn of the main loop, which never sleeps: it deals with what has happened, and paints if
   that shows. It fails only if the viewer cannot go on. */
TW_MUST_CHECK bool viewer_frame(Viewer *viewer, tw_error *error);

/* When viewer_frame next has something to do without an event, by clock_milliseconds; 0 is never.
 */
double viewer_due(const Viewer *viewer);

/* Sleeps until then, or until an event. */
void viewer_wait(const Viewer *viewer);

/* Both of those. */
TW_MUST_CHECK bool viewer_step(Viewer *viewer, tw_error *error);

/* Steps until the window shows the effect of every event so far. The clock moves things on only
   once, or slow frames would never catch up with it. */
TW_MUST_CHECK bool viewer_settle(Viewer *viewer, tw_error *error);

/* The parts of a frame. The first takes no event after a press or a release of a button. */
TW_MUST_CHECK bool viewer_gather(Viewer *viewer, tw_error *error);
void viewer_post(Viewer *viewer);
TW_MUST_CHECK bool viewer_paint(Viewer *viewer, tw_error *error);

void viewer_change(Viewer *viewer, Change change);

/* Draws the same frame again, from empty caches, to see something else of it. */
void viewer_look_again(Viewer *viewer);

void viewer_notify(Viewer *viewer, bool trouble, const char *format, ...) TW_PRINTF(3, 4);

/* Draws as these say, but for the scene and the size. */
void viewer_take_options(Viewer *viewer, const Options *options);

/* Takes the options if they go together, and otherwise says why not. */
void viewer_configure(Viewer *viewer, const RenderOptions *render, const GpuOptions *gpu);

static inline bool viewer_has_picture(const Viewer *viewer) {
    return viewer->snapshot->pane_count > 0;
}

static inline bool viewer_shows_model(const Viewer *viewer) {
    const LoadedScene *scene = viewer->snapshot->scene;
    return scene && player_has_model(&scene->player);
}

/* TW_ON_... bits of the backends on the screen. */
static inline uint32_t viewer_backends(const Viewer *viewer) {
    return viewer->request.compared | 1U << viewer->request.gpu.backend;
}

#endif
