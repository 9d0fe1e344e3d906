/* Moves of the camera that depend on the scene's geometry, which only the render thread may read.
 */
#ifndef VIEWER_AIM_H
#define VIEWER_AIM_H

#include "app/inspect/pane.h"

typedef enum AimKind { AIM_NONE, AIM_VIEW, AIM_FOCUS } AimKind;

typedef enum StandardView {
    VIEW_FRONT,
    VIEW_BACK,
    VIEW_LEFT,
    VIEW_RIGHT,
    VIEW_TOP,
    VIEW_BOTTOM,
    VIEW_FIT, /* from where the eye is */
    VIEW_COUNT
} StandardView;

/* It stays in the requests until a snapshot with its number brings back the camera. */
typedef struct Aim {
    AimKind kind;
    uint32_t number;
    StandardView view;
    double across, down; /* the place to focus on, as shares of the pane */
    int32_t node;        /* in a snapshot, the one that was there, or SCENE_NONE */
} Aim;

/* Shows all of the scene that is not hidden. One with a view of its own is only seen from that
 * side.
 */
void aim_view(Camera *camera, StandardView view, Player *player, const RenderOptions *render);

/* Makes the surface at the aim's place the camera's target, if there is one. The pane must be
   configured again afterwards. */
TW_MUST_CHECK bool aim_focus(Camera *camera, Aim *aim, Pane *pane, tw_error *error);

#endif
