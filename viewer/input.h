/* Turns SDL's events into the pointer's state, actions and loads. */
#ifndef VIEWER_INPUT_H
#define VIEWER_INPUT_H

#include "viewer/viewer.h"

void input_take(Viewer *viewer, const SDL_Event *event);

#endif
