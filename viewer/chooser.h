/* The card that opens a file. It is drawn in the window, so it needs no toolkit or other program.
 */
#ifndef VIEWER_CHOOSER_H
#define VIEWER_CHOOSER_H

#include "viewer/viewer.h"

void chooser_open(Viewer *viewer, ChooserKind kind);
void chooser_close(Chooser *chooser);

/* While it is open, it gets all keys and text. */
void chooser_take_key(Viewer *viewer, SDL_Keycode key, bool with_control);
void chooser_take_text(Viewer *viewer, const char *text);

void chooser_draw(Viewer *viewer);

#endif
