/* What a key or a button does. One table holds each action's key, label and help. */
#ifndef VIEWER_ACTIONS_H
#define VIEWER_ACTIONS_H

#include "viewer/viewer.h"

typedef enum ActionId {
    ACTION_RESET,
    ACTION_PLAY,
    ACTION_BACK,
    ACTION_FORWARD,
    ACTION_REPLAY,
    ACTION_BACKEND,
    ACTION_COMPARE,
    ACTION_GPU,
    ACTION_MSAA,
    ACTION_MAP,
    ACTION_GRID,
    ACTION_WIREFRAME,
    ACTION_SCREENSHOT,
    ACTION_TILES,
    ACTION_COMMAND,
    ACTION_PANEL,
    ACTION_HELP,
    ACTION_COUNT
} ActionId;

typedef struct Action {
    SDL_Keycode key;
    const char *label, *help;
    void (*run)(Viewer *viewer);
} Action;

extern const Action actions[ACTION_COUNT];

/* The help of a control, with the key that does the same. */
UiName action_help(const char *help, ActionId action);

void action_button(Viewer *viewer, Rect rect, ActionId action);
void action_icon_button(Viewer *viewer, Rect rect, Icon icon, ActionId action);

void action_view(Viewer *viewer, StandardView view);
void action_focus(Viewer *viewer, double across, double down); /* as in Aim */
void action_toggle_projection(Viewer *viewer);

void action_choose_backend(Viewer *viewer, tw_backend backend);
void action_choose_gpu(Viewer *viewer, uint32_t choice); /* of gpu_choices */
void action_compare(Viewer *viewer, uint32_t backends);  /* TW_ON_... bits */
void action_toggle_overlay(Viewer *viewer, Overlay overlay);
void action_pin(Viewer *viewer, Pin pin);
void action_show(Viewer *viewer, ShownImage shown, uint32_t draw); /* as in Request */

/* Whether one of the backends on the screen has it, with the GPU if it needs one. */
bool action_offers_overlay(const Viewer *viewer, Overlay overlay);

#endif
