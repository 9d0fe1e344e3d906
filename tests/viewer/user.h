/* Someone at the real viewer: every gesture is an SDL event, and returns once its effect shows. */
#ifndef TESTS_VIEWER_USER_H
#define TESTS_VIEWER_USER_H

#include "tests/support.h"
#include "viewer/screen.h"

typedef struct User {
    Viewer viewer;
    Options options;
    char line[1024], *arguments[32];
} User;

/* Splits the arguments at spaces, and works in the scratch folder. With no display set up by the
   test, the window is one of SDL's dummy driver. */
User *user_open(const char *arguments);
void user_close(User *user);

void user_send(User *user, SDL_Event event);
void user_settle(User *user);
void user_key(User *user, SDL_Keycode key);
void user_press(User *user, SDL_Keysym keysym);
void user_text(User *user, const char *text);
void user_move(User *user, int32_t x, int32_t y);
void user_wheel(User *user, float notches);
void user_drag(User *user, uint8_t button, SDL_Point from, SDL_Point to);
void user_click_at(User *user, int32_t x, int32_t y);
void user_push_click(int32_t x, int32_t y, uint8_t clicks); /* it does not wait for the effect */
void user_click(User *user, const char *control);           /* scrolls the panel to it first */
void user_choose(User *user, const char *menu, const char *word);
void user_type(User *user, const char *control, const char *text);
void user_drop(User *user, const char *path);
void user_push_drop(const char *path); /* it does not wait for the effect */
void user_resize(User *user, int width, int height);

uint64_t user_hash(const User *user, Rect area); /* of a part of the window */
uint64_t user_picture_hash(const User *user);

typedef struct ShellOutput {
    int status;
    char text[8192]; /* both streams */
} ShellOutput;

/* Runs a line in `sh`, where `tilewright` is the program under test. */
ShellOutput shell(const char *format, ...) TW_PRINTF(1, 2);

/* The first hash in a command's JSON. */
uint64_t shell_hash(const ShellOutput *output);

/* Copies the `render` command, runs it, and compares its hash with the window's pixels. */
void user_check_command(User *user);

#endif
