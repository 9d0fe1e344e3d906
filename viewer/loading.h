/* The window's side of loading: asking for a scene, giving up on one, and taking one that arrives.
 */
#ifndef VIEWER_LOADING_H
#define VIEWER_LOADING_H

#include "viewer/viewer.h"

/* Loads the scene that a command line or a lesson's picture names, with its camera and choices. */
void loading_open_given(Viewer *viewer, const Options *origin);

/* Opens a scene, or takes a Radiance picture as the environment. */
void loading_open(Viewer *viewer, const char *path);
void loading_open_environment(Viewer *viewer, const char *path);
bool loading_is_environment(const char *path);

/* These load the same file again. `item` is one of the scene's choices, or SCENE_NONE. */
void loading_choose(Viewer *viewer, SceneChoiceKind kind, int32_t item);
void loading_set_up(Viewer *viewer, SceneUp up);

/* Whether another scene has been asked for than the one that is shown. */
bool loading_is_under_way(const Viewer *viewer);

/* Asks for the scene that is shown, if any, in place of the one that is loading or has failed. */
void loading_cancel(Viewer *viewer);

/* Follows the snapshot, if that shows a scene that the window has not seen before. */
TW_MUST_CHECK bool loading_adopt(Viewer *viewer, tw_error *error);

#endif
