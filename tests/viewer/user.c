#include "tests/viewer/user.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "images/picture.h"

User *user_open(const char *arguments) {
    User *user = calloc(1, sizeof *user);
    ck_assert_ptr_nonnull(user);
    ck_assert_int_eq(chdir(scratch_path(".").text), 0);
    const char *driver = getenv("TILEWRIGHT_TEST_DRIVER");
    setenv("SDL_VIDEODRIVER", driver ? driver : "dummy", true);
    snprintf(user->line, sizeof user->line, "--size 400x356 %s", arguments);
    int count = 0;
    for (char *rest = user->line; rest;) user->arguments[count++] = strsep(&rest, " ");
    tw_error error;
    ck_assert_msg(options_parse(&user->options, (OptionSyntax){VIEW_OPTION_GROUPS, 1}, count,
                                user->arguments, &(Warnings){0}, &error),
                  "%s", error.message);
    ck_assert_msg(viewer_open(&user->viewer, &user->options, &error), "%s", error.message);
    user->viewer.preview.mode = PREVIEW_NEVER; /* or a busy machine would change what is drawn */
    user_settle(user);
    return user;
}

void user_close(User *user) {
    viewer_close(&user->viewer);
    free(user);
}

void user_settle(User *user) {
    tw_error error;
    ck_assert_msg(viewer_settle(&user->viewer, &error), "%s", error.message);
}

void user_send(User *user, SDL_Event event) {
    ck_assert_int_eq(SDL_PushEvent(&event), 1);
    user_settle(user);
}

void user_press(User *user, SDL_Keysym keysym) {
    user_send(user, (SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = keysym}});
    user_send(user, (SDL_Event){.key = {.type = SDL_KEYUP, .keysym = keysym}});
}

void user_key(User *user, SDL_Keycode key) {
    user_press(user, (SDL_Keysym){.scancode = SDL_GetScancodeFromKey(key), .sym = key});
}

void user_text(User *user, const char *text) {
    SDL_Event event = {.text.type = SDL_TEXTINPUT};
    snprintf(event.text.text, sizeof event.text.text, "%s", text);
    user_send(user, event);
}

void user_move(User *user, int32_t x, int32_t y) {
    user_send(user, (SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = x, .y = y}});
}

void user_wheel(User *user, float notches) {
    user_send(user, (SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .preciseY = notches}});
}

static void send_button(User *user, uint32_t type, uint8_t button, SDL_Point at) {
    user_send(user, (SDL_Event){.button = {.type = type, .button = button, .x = at.x, .y = at.y}});
}

void user_drag(User *user, uint8_t button, SDL_Point from, SDL_Point to) {
    send_button(user, SDL_MOUSEBUTTONDOWN, button, from);
    user_move(user, to.x, to.y);
    send_button(user, SDL_MOUSEBUTTONUP, button, to);
}

void user_click_at(User *user, int32_t x, int32_t y) {
    user_drag(user, SDL_BUTTON_LEFT, (SDL_Point){x, y}, (SDL_Point){x, y});
}

void user_push_click(int32_t x, int32_t y, uint8_t clicks) {
    SDL_Event event = {.button = {SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT, .clicks = clicks,
                                  .x = x, .y = y}};
    ck_assert_int_eq(SDL_PushEvent(&event), 1);
    event.type = SDL_MOUSEBUTTONUP;
    ck_assert_int_eq(SDL_PushEvent(&event), 1);
}

void user_click(User *user, const char *control) {
    const Ui *ui = &user->viewer.ui;
    if (!ui_find(ui, control).width) {
        user_move(user, ui->canvas.width - 20, ui->canvas.height / 2);
        user_wheel(user, 100);
    }
    for (int i = 0; i < 40 && !ui_find(ui, control).width; i++) user_wheel(user, -2);
    const Rect rect = ui_find(ui, control);
    ck_assert_msg(rect.width > 0, "no control is called %s", control);
    user_click_at(user, rect.x + rect.width / 2, rect.y + rect.height / 2);
}

void user_choose(User *user, const char *menu, const char *word) {
    user_click(user, menu);
    user_click(user, ui_name("menu/%s", word).text);
}

void user_type(User *user, const char *control, const char *text) {
    user_click(user, control);
    user_text(user, text);
    user_key(user, SDLK_RETURN);
}

void user_push_drop(const char *path) {
    SDL_Event event = {.drop.type = SDL_DROPFILE};
    ck_assert_int_gt(SDL_asprintf(&event.drop.file, "%s", path), 0); /* the viewer frees it */
    ck_assert_int_eq(SDL_PushEvent(&event), 1);
}

void user_drop(User *user, const char *path) {
    user_push_drop(path);
    user_settle(user);
}

void user_resize(User *user, int width, int height) {
    SDL_SetWindowSize(user->viewer.window.handle, width, height);
    user_settle(user);
}

uint64_t user_hash(const User *user, Rect area) {
    const Bitmap view = bitmap_view(&user->viewer.window.canvas, area);
    const tw_pixels pixels = bitmap_pixels(&view);
    uint64_t hash;
    ck_assert(picture_hash(&pixels, &hash, NULL));
    return hash;
}

uint64_t user_picture_hash(const User *user) {
    return user_hash(user, screen_picture_area(&user->viewer));
}

ShellOutput shell(const char *format, ...) {
    char line[4096] = "exec 2>&1; tilewright() { \"$TILEWRIGHT_PROGRAM\" \"$@\"; }; ";
    const size_t used = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    SDL_vsnprintf(line + used, sizeof line - used, format, arguments);
    va_end(arguments);
    FILE *stream = popen(line, "r");
    ck_assert_ptr_nonnull(stream);
    ShellOutput output = {0};
    output.text[fread(output.text, 1, sizeof output.text - 1, stream)] = 0;
    const int status = pclose(stream);
    output.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    return output;
}

uint64_t shell_hash(const ShellOutput *output) {
    static const char key[] = "\"hash\": \"";
    const char *found = strstr(output->text, key);
    ck_assert_msg(output->status == 0 && found, "%.900s", output->text);
    return strtoull(found + strlen(key), NULL, 16);
}

void user_check_command(User *user) {
    user_click(user, "Copy command");
    user_click(user, "notice");
    user_move(user, user->viewer.ui.canvas.width - 1, 0);
    char *command = SDL_GetClipboardText();
    const ShellOutput output = shell("%s --stats -", command);
    ck_assert_msg(shell_hash(&output) == user_picture_hash(user), "%s", command);
    ck_assert_ptr_null(strstr(output.text, "warning"));
    SDL_free(command);
}
