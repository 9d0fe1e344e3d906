/* Keys on any keyboard layout. A letter's key is the one that has the letter on it. But a layout
   may lack our letters, as Russian does, or have one on a key that flies the camera, as Colemak
   does. All letters then go by their places on a US keyboard. */
#ifndef VIEWER_KEYS_H
#define VIEWER_KEYS_H

#include <SDL.h>
#include <stdbool.h>

/* The place of a layout's key. SDL_GetScancodeFromKey is the layout in use. */
typedef SDL_Scancode KeyLayout(SDL_Keycode key);

/* The key that a press stands for. Digits go by their place, and the keypad counts too. */
SDL_Keycode keys_meant(SDL_Keysym pressed, KeyLayout *layout);

/* What is printed on the key that stands for this one, or on the key in this place. */
const char *keys_label(SDL_Keycode key);
const char *keys_label_at(SDL_Scancode place);

#endif
