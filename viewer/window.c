#include "viewer/window.h"

#include <math.h>
#include <string.h>

static bool sdl_failed(const char *what, tw_error *error) {
    return TW_FAIL(error, TW_ERROR_SYSTEM, "cannot %s: %s", what, SDL_GetError());
}

static bool driver_is(const char *name) {
    return strcmp(SDL_GetCurrentVideoDriver(), name) == 0;
}

static bool start_video(tw_error *error) {
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    char number[16];
    SDL_SetHint(SDL_HINT_MOUSE_DOUBLE_CLICK_TIME,
                SDL_itoa(WINDOW_DOUBLE_CLICK_MILLISECONDS, number, 10));
    SDL_SetHint(SDL_HINT_MOUSE_DOUBLE_CLICK_RADIUS, "6"); /* less than a row of a list */
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    /* With no display SDL falls back, unasked, on a driver that shows nothing. */
    const char *asked = SDL_getenv("SDL_VIDEODRIVER");
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        (!(asked && *asked) && (driver_is("offscreen") || driver_is("dummy")))) {
        return TW_FAIL(error, TW_ERROR_SYSTEM,
                       "there is no display to open a window on; 'tilewright render -o FILE' takes "
                       "the same options and needs none");
    }
    /* X11 takes the pixels through shared memory, far faster than through a texture. */
    if (driver_is("x11")) SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    return true;
}

/* X11 counts in pixels whatever their size, and tells only the dots an inch. */
static float desktop_text_scale(void) {
    float dots;
    if (!driver_is("x11") || SDL_GetDisplayDPI(0, NULL, &dots, NULL) != 0) return 1;
    return fmaxf(1, fminf(floorf(dots / 48) / 2, 3));
}

static int fit_length(float wanted, int least, int most) {
    return (int)fmaxf(fminf(roundf(wanted), (float)most), (float)least);
}

bool window_open(Window *window, SDL_Point picture, SDL_Point margins, tw_error *error) {
    *window = (Window){0};
    if (!start_video(error)) return false;
    const float scale = window->text_scale = desktop_text_scale();
    const SDL_Point least = {(int)(WINDOW_LEAST_WIDTH * scale), (int)(WINDOW_LEAST_HEIGHT * scale)};
    SDL_Rect room = {.w = TW_MAX_SIZE, .h = TW_MAX_SIZE};
    if (!driver_is("offscreen") && !driver_is("dummy")) SDL_GetDisplayUsableBounds(0, &room);
    window->handle =
        SDL_CreateWindow("Tilewright", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                         fit_length((float)picture.x + (float)margins.x * scale, least.x, room.w),
                         fit_length((float)picture.y + (float)margins.y * scale, least.y, room.h),
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!window->handle) return sdl_failed("open a window", error);
    SDL_SetWindowMinimumSize(window->handle, least.x, least.y);
    return window_fit_canvas(window, error);
}

void window_close(Window *window) {
    bitmap_free(&window->canvas);
    if (window->handle) SDL_DestroyWindow(window->handle);
    SDL_Quit();
}

bool window_fit_canvas(Window *window, tw_error *error) {
    const SDL_Surface *surface = SDL_GetWindowSurface(window->handle);
    if (!surface) return sdl_failed("draw in the window", error);
    int width;
    SDL_GetWindowSize(window->handle, &width, NULL);
    window->density = (float)surface->w / (float)width;
    return bitmap_resize(&window->canvas, surface->w, surface->h, error);
}

/* Nearly every display's format. SDL converts to it a byte at a time; this loop vectorizes. */
static void copy_as_xrgb(const Bitmap *canvas, const SDL_Surface *surface) {
    const int32_t width = canvas->width;
    for (int32_t y = 0; y < canvas->height; y++) {
        const Rgba *from = bitmap_row(canvas, y);
        uint32_t *to = (uint32_t *)((char *)surface->pixels + (ptrdiff_t)y * surface->pitch);
        for (int32_t x = 0; x < width; x++) {
            uint32_t abgr;
            memcpy(&abgr, &from[x], sizeof abgr);
            to[x] = (abgr & 0xFF) << 16 | (abgr & 0xFF00) | (abgr >> 16 & 0xFF);
        }
    }
}

bool window_present(Window *window, tw_error *error) {
    const Bitmap *canvas = &window->canvas;
    const SDL_Surface *surface = SDL_GetWindowSurface(window->handle);
    if (!surface) return sdl_failed("draw in the window", error);
    if (surface->w != canvas->width || surface->h != canvas->height) return true;
    if (surface->format->format == SDL_PIXELFORMAT_RGB888 && SDL_BYTEORDER == SDL_LIL_ENDIAN) {
        copy_as_xrgb(canvas, surface);
    } else if (SDL_ConvertPixels(canvas->width, canvas->height, SDL_PIXELFORMAT_RGBA32,
                                 canvas->pixels, (int)canvas->stride * 4, surface->format->format,
                                 surface->pixels, surface->pitch) != 0) {
        return sdl_failed("draw in the window", error);
    }
    return SDL_UpdateWindowSurface(window->handle) == 0 || sdl_failed("show the window", error);
}

double window_frame_milliseconds(const Window *window) {
    SDL_DisplayMode mode;
    bool known = SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window->handle), &mode) == 0 &&
                 mode.refresh_rate > 0;
    return 1000.0 / (known ? mode.refresh_rate : 60);
}
