#include "app/inspect/pane.h"

bool pane_configure(Pane *pane, Host *host, const Player *player, const RunRequest *request,
                    tw_error *error) {
    pane->host = host;
    pane->player = player;
    pane->request = *request;
    pane->frame_count = 0;
    return scene_source_prepare(&pane->source, host, player, request, error);
}

void pane_free(Pane *pane) {
    scene_source_free(&pane->source);
    observation_free(&pane->observation);
    replay_free(&pane->replay);
    *pane = (Pane){0};
}

/* A backend may skip what an earlier frame has drawn. So a new way of watching starts afresh, or it
   might see nothing of a picture that stands still. A stopped frame leaves nothing to go on from.
 */
static bool aim(Pane *pane, const Camera *camera, Watch watch, tw_error *error) {
    const Watch *last = &pane->watch;
    const bool same = watch.in_order == last->in_order &&
                      watch.observer.fragments == last->observer.fragments && !watch.unmodeled &&
                      !last->unmodeled;
    const RunRequest request = pane->request;
    if (pane->frame_count && !same &&
        !pane_configure(pane, pane->host, pane->player, &request, error))
        return false;
    scene_source_aim(&pane->source, camera);
    pane->watch = watch;
    pane->frame_count++;
    return true;
}

bool pane_play(Pane *pane, const Camera *camera, PaneWatch asked, tw_error *error) {
    Watch watch = {asked.shown.pass, asked.shown.attachment, asked.count_tiles,
                   .itemizes = asked.itemizes};
    overlays_require(asked.overlays, &watch, &asked.observed);
    if (observation_is_needed(asked.observed)) {
        watch.observer = observation_start(&pane->observation, asked.observed, pane->source.runner);
    } else {
        observation_free(&pane->observation);
    }
    replay_free(&pane->replay);
    return aim(pane, camera, watch, error) && runner_play(pane->source.runner, &watch, error);
}

bool pane_take(Pane *pane, FrameResult *frame, InspectedPass *inspected, tw_error *error) {
    runner_take(pane->source.runner, frame);
    *inspected = (InspectedPass){*frame_watched(frame),
                                 pane->watch.observer.fragments ? &pane->observation : NULL};
    return observation_end(&pane->observation, error);
}

bool pane_record_replay(Pane *pane, const Camera *camera, ShownImage shown, tw_error *error) {
    return aim(pane, camera, (Watch){.unmodeled = true}, error) &&
           replay_record(&pane->replay, pane->source.runner, shown, error);
}

bool pane_stop_at(Pane *pane, const Camera *camera, ShownImage shown, uint32_t position,
                  PassResult *stopped, tw_error *error) {
    return aim(pane, camera, (Watch){.unmodeled = true}, error) &&
           replay_stop_at(pane->source.runner, shown, position, stopped, error);
}
