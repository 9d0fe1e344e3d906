/* The page's input, as the events that SDL would have made of it. */
#include <SDL.h>

#include "web/page.h"

void web_move(int32_t x, int32_t y) {
    SDL_PushEvent(&(SDL_Event){.motion = {SDL_MOUSEMOTION, .x = x, .y = y}});
}

void web_button(int32_t x, int32_t y, uint8_t button, bool down, uint8_t clicks) {
    SDL_PushEvent(&(SDL_Event){.button = {down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                                          .button = button, .clicks = clicks, .x = x, .y = y}});
}

void web_wheel(float notches) {
    SDL_PushEvent(&(SDL_Event){.wheel = {SDL_MOUSEWHEEL, .preciseY = notches}});
}

void web_leave(void) {
    SDL_PushEvent(&(SDL_Event){.window = {SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_LEAVE}});
}

void web_blur(void) {
    SDL_PushEvent(&(SDL_Event){.window = {SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_FOCUS_LOST}});
}

void web_modifiers(bool shift, bool control, bool alt) {
    SDL_SetModState((shift ? KMOD_LSHIFT : 0) | (control ? KMOD_LCTRL : 0) | (alt ? KMOD_LALT : 0));
}

void web_key(const char *place, int32_t character, bool down, bool repeat) {
    const SDL_Scancode scancode = SDL_GetScancodeFromName(place);
    const SDL_Keysym key = {scancode, character ? character : SDL_GetKeyFromScancode(scancode),
                            .mod = (Uint16)SDL_GetModState()};
    SDL_PushEvent(
        &(SDL_Event){.key = {down ? SDL_KEYDOWN : SDL_KEYUP, .repeat = repeat, .keysym = key}});
}

void web_text(const char *text) {
    SDL_Event event = {.type = SDL_TEXTINPUT};
    SDL_strlcpy(event.text.text, text, sizeof event.text.text);
    SDL_PushEvent(&event);
}

void web_drop(const char *path) {
    SDL_Event event = {.drop = {SDL_DROPFILE, .file = SDL_strdup(path)}};
    if (event.drop.file && SDL_PushEvent(&event) != 1) SDL_free(event.drop.file);
} // NOLINT(clang-analyzer-unix.Malloc): the viewer frees the name when it takes the event
