/* One backend's view of a scene, as `render` and the viewer both draw it. Each pane has a source
   of its own, so that what a backend carries from frame to frame, such as Bifrost's signatures,
   survives. */
#ifndef APP_INSPECT_PANE_H
#define APP_INSPECT_PANE_H

#include "app/inspect/paint.h"
#include "app/inspect/replay.h"
#include "app/run/scene_source.h"

/* All zero is empty. It must not move while a frame waits to be taken. */
typedef struct Pane {
    Host *host;
    const Player *player;
    RunRequest request;
    SceneSource source;
    uint64_t frame_count; /* since it was configured */
    Watch watch;          /* of the last of them */
    Observation observation;
    Replay replay;
} Pane;

typedef struct PaneWatch {
    const OverlaySet *overlays;
    ShownImage shown;
    bool count_tiles;
    ObservationRequest observed; /* beyond what the overlays need */
    bool itemizes;
} PaneWatch;

/* Forgets the earlier frames. The host and the player must outlive the pane. */
TW_MUST_CHECK bool pane_configure(Pane *pane, Host *host, const Player *player,
                                  const RunRequest *request, tw_error *error);
void pane_free(Pane *pane);

/* As runner_play and runner_take. What is taken lasts until the pane plays again. */
TW_MUST_CHECK bool pane_play(Pane *pane, const Camera *camera, PaneWatch asked, tw_error *error);
TW_MUST_CHECK bool pane_take(Pane *pane, FrameResult *frame, InspectedPass *inspected,
                             tw_error *error);

/* As replay_record, into `replay`, and replay_stop_at. Each starts without earlier frames. */
TW_MUST_CHECK bool pane_record_replay(Pane *pane, const Camera *camera, ShownImage shown,
                                      tw_error *error);
TW_MUST_CHECK bool pane_stop_at(Pane *pane, const Camera *camera, ShownImage shown,
                                uint32_t position, PassResult *stopped, tw_error *error);

#endif
