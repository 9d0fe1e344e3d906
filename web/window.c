/* The viewer's window is the page's canvas. SDL's own only carries the title and the keyboard. */
#include "viewer/window.h"

#include <stdatomic.h>

#include "web/page.h"

/* The page may be resized while another thread opens the viewer. */
static struct {
    _Atomic int32_t width, height;
    _Atomic float scale;
} canvas;

void web_resize(int32_t width, int32_t height, float scale) {
    canvas.width = width;
    canvas.height = height;
    canvas.scale = scale;
    if (web_is_viewing())
        SDL_PushEvent(&(SDL_Event){.window = {SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_RESIZED}});
}

bool window_open(Window *window, SDL_Point picture, SDL_Point margins, tw_error *error) {
    (void)picture, (void)margins;
    *window = (Window){.density = 1, .is_page = true};
    SDL_SetHint(SDL_HINT_VIDEODRIVER, "dummy");
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (SDL_Init(SDL_INIT_VIDEO) == 0)
        window->handle = SDL_CreateWindow("Tilewright", 0, 0, 1, 1, 0);
    if (!window->handle)
        return TW_FAIL(error, TW_ERROR_SYSTEM, "cannot open a window: %s", SDL_GetError());
    return window_fit_canvas(window, error);
}

void window_close(Window *window) {
    bitmap_free(&window->canvas);
    SDL_Quit();
}

bool window_fit_canvas(Window *window, tw_error *error) {
    window->text_scale = canvas.scale;
    return bitmap_resize(&window->canvas, canvas.width, canvas.height, error);
}

bool window_present(Window *window, tw_error *error) {
    (void)error;
    const Bitmap *bitmap = &window->canvas;
    /* The viewer leaves alpha undefined, and a canvas would blend by it. */
    const size_t count = (size_t)bitmap->width * (size_t)bitmap->height;
    uint32_t *words = (uint32_t *)bitmap->pixels;
    for (size_t i = 0; i < count; i++) words[i] |= 0xFF000000U;
    page_present(words, bitmap->width, bitmap->height);
    return true;
}

double window_frame_milliseconds(const Window *window) {
    (void)window;
    return 1000.0 / 60;
}
