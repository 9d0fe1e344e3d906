/* One pass over the window: the picture, the bar under it, the panel beside it, and what floats. */
#ifndef VIEWER_SCREEN_H
#define VIEWER_SCREEN_H

#include "viewer/viewer.h"

void screen_draw(Viewer *viewer);

/* Where the panes lie on the canvas. */
/* Whether the window is narrow and tall, as a phone is. Its parts then stand above each other. */
bool screen_is_upright(const Viewer *viewer);

Rect screen_picture_area(const Viewer *viewer);

/* The panes with their titles and their legend, and nothing that follows the pointer. */
TW_MUST_CHECK bool screen_copy_picture(Viewer *viewer, Bitmap *copy, tw_error *error);

/* A scene's name without its folder or its prefix. */
const char *screen_scene_title(const char *name);

/* The parts. */
void picture_fit_request(Viewer *viewer, Rect area);
void picture_draw(Viewer *viewer, const Bitmap *target, Rect area);
void picture_interact(Viewer *viewer, Rect area);
void bar_draw(Viewer *viewer, Rect area);
void panel_draw(Viewer *viewer, Rect area);
void help_draw(Viewer *viewer);

#endif
