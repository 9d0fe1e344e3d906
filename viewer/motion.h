/* What moves with the clock: animation, the turntable, flight and the replay. */
#ifndef VIEWER_MOTION_H
#define VIEWER_MOTION_H

#include "viewer/viewer.h"

extern const NameTable replay_speeds;

bool motion_is_under_way(const Viewer *viewer);

/* Moves things on, at most once for each of the display's frames. */
void motion_advance(Viewer *viewer);

bool motion_has_key(SDL_Scancode key);

/* Notes a key that flies the camera. Returns false for any other. */
bool motion_take_key(Viewer *viewer, SDL_Scancode key, bool down);

void motion_set_time(Viewer *viewer, double seconds);
void motion_set_replay(Viewer *viewer, double share);

/* One frame of the animation, or a little of the replay. It pauses either. */
void motion_step(Viewer *viewer, int direction);

/* The distance that suits a step of flight. */
double motion_stride(const Viewer *viewer);

#endif
