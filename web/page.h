/* What the program and the page's worker call of each other. */
#ifndef WEB_PAGE_H
#define WEB_PAGE_H

#include <emscripten/em_macros.h>
#include <stdbool.h>
#include <stdint.h>

/* imports.js defines these. Any thread may call them. */
void page_finish(int status); /* the command has returned, and a viewer may have stayed open */
void page_wake(void);         /* an event waits for the viewer */
void page_present(const void *rgba, int32_t width, int32_t height);
void page_choose_file(bool environment);
void page_copy(const char *text);
void page_describe(const char *title, const char *command); /* of what the viewer shows */
void page_place_picture(int32_t x, int32_t y, int32_t width, int32_t height, float wheel_pixels);

/* worker.js calls the rest, on the runtime's own thread. The words must last. */
EMSCRIPTEN_KEEPALIVE void web_start(int count, char **words);
EMSCRIPTEN_KEEPALIVE void web_resize(int32_t width, int32_t height, float scale);

EMSCRIPTEN_KEEPALIVE bool web_is_viewing(void); /* once the command has returned */

/* One turn of the viewer. Returns the milliseconds until the next, or one of these. */
enum { TURN_ON_EVENT = -1, TURN_NEVER = -2 };
EMSCRIPTEN_KEEPALIVE double web_turn(void);
EMSCRIPTEN_KEEPALIVE void web_draw_without_thread(void);

/* Places are in the canvas's pixels, and buttons are numbered as SDL does. */
EMSCRIPTEN_KEEPALIVE void web_move(int32_t x, int32_t y);
EMSCRIPTEN_KEEPALIVE void web_button(int32_t x, int32_t y, uint8_t button, bool down,
                                     uint8_t clicks);
EMSCRIPTEN_KEEPALIVE void web_wheel(float notches);
EMSCRIPTEN_KEEPALIVE void web_leave(void);
EMSCRIPTEN_KEEPALIVE void web_blur(void);
EMSCRIPTEN_KEEPALIVE void web_modifiers(bool shift, bool control, bool alt);

/* `place` is SDL's name for the scancode, and `character` what the layout has there, or 0. */
EMSCRIPTEN_KEEPALIVE void web_key(const char *place, int32_t character, bool down, bool repeat);
EMSCRIPTEN_KEEPALIVE void web_text(const char *text);
EMSCRIPTEN_KEEPALIVE void web_drop(const char *path);

#endif
