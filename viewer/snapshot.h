/* What the window asks of the render thread, and what it gets back. */
#ifndef VIEWER_SNAPSHOT_H
#define VIEWER_SNAPSHOT_H

#include "app/inspect/draw_details.h"
#include "app/inspect/paint.h"
#include "app/profile/blame.h"
#include "base/clock.h"
#include "viewer/aim.h"
#include "viewer/loaded_scene.h"

typedef struct Pin {
    bool present;
    uint32_t pane, x, y;
} Pin;

/* A whole view as a value, so that a later request can take the place of one that still waits. */
typedef struct Request {
    /* Its own number, and those of the requests that last changed the frame and its options. */
    uint32_t serial, view_serial, options_serial;
    SceneRequest scene;
    uint32_t file_number; /* of the scene that the time and the toggles are meant for */
    uint32_t view_number; /* of the one that the camera and the aim are meant for */
    const Options *given; /* a lesson's picture, in place of the command line; or NULL */
    uint32_t fixed_width, fixed_height; /* of a single pane; with a width of 0 it fills its room */
    Camera camera;
    Aim aim;
    NodeToggles toggles;
    bool animated;
    double seconds;
    RenderOptions render; /* at the size of one pane */
    uint32_t shrink;      /* if not 0, a preview is drawn, this many times narrower and lower */
    GpuOptions gpu;
    ShownImage shown;
    uint32_t draw; /* of that pass, from 1, to highlight; or 0 */
    bool itemized, wants_advice;
    uint32_t compared; /* TW_ON_... bits of the backends shown beside gpu.backend */
    OverlaySet overlays;
    Pin pin;
    bool keep_picture; /* also without a pin */
    bool replaying, scrubbing;
    double replay_share; /* from 0 to 1 */
    float scale;         /* of captions */
} Request;

/* The backends of a request's panes, in the table's order. Returns how many there are. */
uint32_t request_backends(const Request *request, tw_backend backends[COMPARE_MAX_PANES]);

typedef struct PaneSnapshot {
    InspectedPass frame; /* points to what follows; its pixels are set only if they were kept */
    Bitmap painted, picture;
    tw_tile_counters *tiles;
    size_t tile_count;
    Observation observation;
    FrameFigures measured; /* of the whole frame, if `bounds` has any passes */
    PassBounds bounds;
    bool warm; /* earlier frames have filled the modeled caches */
    uint32_t replay_position, replay_length;
    double milliseconds; /* in the renderer */
} PaneSnapshot;

/* All zero is no picture yet. */
typedef struct Snapshot {
    Request request; /* with the camera and the time that were used */
    LoadedScene *scene;
    PaneSnapshot panes[COMPARE_MAX_PANES];
    uint32_t pane_count;
    uint32_t pass_count; /* of the last frame that was no replay */
    /* These are of the main pane, if the request is itemized. The passes are in their own order. */
    Blame blame;
    DrawDetails details;
    uint32_t attachment; /* that is shown, as in Watch but never 0 */
    Description attachments[PASS_ATTACHMENT_COUNT];
    OverlayRange range;
    double own_milliseconds; /* on the render thread but outside the renderer */
} Snapshot;

/* A capture has no camera and no time, and nothing about its picture can be chosen. */
static inline bool snapshot_shows_capture(const Snapshot *snapshot) {
    return snapshot->scene && !player_has_model(&snapshot->scene->player);
}

/* Its counters, maps and times are those of a smaller picture, and must not be shown. */
static inline bool snapshot_is_preview(const Snapshot *snapshot) {
    return snapshot->request.shrink;
}

/* Copies what the window needs of a frame. */
TW_MUST_CHECK bool pane_snapshot_keep(PaneSnapshot *pane, const InspectedPass *frame,
                                      bool with_picture, tw_error *error);

/* The counters of the tile that holds a pixel. NULL if there are none. */
const tw_tile_counters *pane_snapshot_tile(const PaneSnapshot *pane, uint32_t x, uint32_t y);

/* The pane of the request's own backend. */
const PaneSnapshot *snapshot_main_pane(const Snapshot *snapshot);

void pane_snapshot_free(PaneSnapshot *pane);
void snapshot_free(Snapshot *snapshot);

#endif
