/* An SDL window and the canvas that is shown in it. In a browser it is web/window.c. */
#ifndef VIEWER_WINDOW_H
#define VIEWER_WINDOW_H

#include <SDL.h>

#include "images/bitmap.h"

typedef struct Window {
    SDL_Window *handle;
    Bitmap canvas;
    float density;    /* pixels for each of the units that SDL's events use */
    float text_scale; /* what the desktop asks for beyond that */
    bool is_page;     /* a browser's: it has the size that it has, and downloads what is saved */
} Window;

/* Room for a picture of this many pixels and for margins that grow with the display's scale, as far
   as the display allows. The window must be closed even if this fails. */
TW_MUST_CHECK bool window_open(Window *window, SDL_Point picture, SDL_Point margins,
                               tw_error *error);
void window_close(Window *window);

/* Gives the canvas the window's present size. */
TW_MUST_CHECK bool window_fit_canvas(Window *window, tw_error *error);
TW_MUST_CHECK bool window_present(Window *window, tw_error *error);

double window_frame_milliseconds(const Window *window); /* of its display */

enum { WINDOW_LEAST_WIDTH = 720, WINDOW_LEAST_HEIGHT = 400 }; /* at a scale of 1 */
enum { WINDOW_DOUBLE_CLICK_MILLISECONDS = 350 };

#endif
