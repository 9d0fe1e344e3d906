/* A loaded scene as the source of one GPU's frames. With the player, it is all that tells a model
   from a capture: the tools only see its runner. */
#ifndef APP_RUN_SCENE_SOURCE_H
#define APP_RUN_SCENE_SOURCE_H

#include "app/run/host.h"

/* All zero is empty. */
typedef struct SceneSource {
    Renderer *renderer;    /* of a model */
    CaptureCopies *lender; /* of `capture` */
    Capture *capture;
    PassRunner *runner;
} SceneSource;

/* Makes it ready to draw as the request says, without earlier frames. The host and the player must
   outlive it, and be the same every time. It must be freed even if this fails. */
TW_MUST_CHECK bool scene_source_prepare(SceneSource *source, Host *host, const Player *player,
                                        const RunRequest *request, tw_error *error);
void scene_source_free(SceneSource *source);

/* Its runner, whose next frames are seen from this camera. A capture has no use for one. */
PassRunner *scene_source_aim(SceneSource *source, const Camera *camera);

#endif
