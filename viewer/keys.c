#include "viewer/keys.h"

#include "viewer/actions.h"
#include "viewer/motion.h"

static bool is_letter(SDL_Keycode key) {
    return key >= SDLK_a && key <= SDLK_z;
}

static bool is_beyond_ascii(SDL_Keycode key) {
    return key > SDLK_DELETE && !(key & SDLK_SCANCODE_MASK);
}

static bool letters_go_by_place(KeyLayout *layout) {
    for (int i = 0; i < ACTION_COUNT; i++) {
        if (!is_letter(actions[i].key)) continue;
        const SDL_Scancode place = layout(actions[i].key);
        if (place == SDL_SCANCODE_UNKNOWN || motion_has_key(place)) return true;
    }
    return false;
}

SDL_Keycode keys_meant(SDL_Keysym pressed, KeyLayout *layout) {
    const SDL_Scancode place = pressed.scancode;
    if (place == SDL_SCANCODE_F1) return actions[ACTION_HELP].key;
    if (place == SDL_SCANCODE_KP_ENTER) return SDLK_RETURN;
    if (place >= SDL_SCANCODE_1 && place <= SDL_SCANCODE_9)
        return SDLK_1 + (SDL_Keycode)(place - SDL_SCANCODE_1);
    if (place >= SDL_SCANCODE_KP_1 && place <= SDL_SCANCODE_KP_9)
        return SDLK_1 + (SDL_Keycode)(place - SDL_SCANCODE_KP_1);
    /* With Ctrl nothing flies, so a Latin letter is always itself. */
    if (pressed.mod & KMOD_CTRL && is_letter(pressed.sym)) return pressed.sym;
    const bool on_letter = place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z;
    /* SDL may not have heard that the user has switched to a second layout. */
    const bool by_place =
        letters_go_by_place(layout) || (is_beyond_ascii(pressed.sym) && !layout(pressed.sym));
    if (by_place && on_letter) return SDLK_a + (SDL_Keycode)(place - SDL_SCANCODE_A);
    return by_place && is_letter(pressed.sym) ? SDLK_UNKNOWN : pressed.sym;
}

/* Keyboards for other scripts also carry the Latin letters of a US one. */
const char *keys_label_at(SDL_Scancode place) {
    if (SDL_GetScancodeFromKey(SDLK_a) == SDL_SCANCODE_UNKNOWN) return SDL_GetScancodeName(place);
    return SDL_GetKeyName(SDL_GetKeyFromScancode(place));
}

const char *keys_label(SDL_Keycode key) {
    if (!is_letter(key) || !letters_go_by_place(SDL_GetScancodeFromKey)) return SDL_GetKeyName(key);
    return keys_label_at((SDL_Scancode)(SDL_SCANCODE_A + (key - SDLK_a)));
}
