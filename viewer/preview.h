/* While the user moves the camera through a slow scene, a smaller picture is drawn in place of the
   full one. Its figures would mislead, so nothing shows or saves them. */
#ifndef VIEWER_PREVIEW_H
#define VIEWER_PREVIEW_H

#include "viewer/viewer.h"

extern const NameTable preview_modes;

/* Takes the place of viewer_change, for a move that the user makes by hand. */
void preview_camera_moved(Viewer *viewer);

/* Asks for the full picture once the camera has come to rest. */
void preview_update(Viewer *viewer);
void preview_end(Viewer *viewer);

/* When preview_update has something to do with no input, or 0. */
double preview_due(const Viewer *viewer);

/* Says on the picture that it is a preview. */
void preview_draw_label(Viewer *viewer, const Bitmap *target, Rect area);

#endif
