#include "viewer/input.h"

#include <string.h>

#include "viewer/actions.h"
#include "viewer/chooser.h"
#include "viewer/keys.h"
#include "viewer/lesson/tour.h"
#include "viewer/loading.h"
#include "viewer/motion.h"

static void move_pointer(Viewer *viewer, int32_t window_x, int32_t window_y) {
    Pointer *pointer = &viewer->ui.pointer;
    const float density = viewer->window.density;
    int32_t x = (int32_t)((float)window_x * density), y = (int32_t)((float)window_y * density);
    pointer->moved_x += x - pointer->x;
    pointer->moved_y += y - pointer->y;
    pointer->x = x;
    pointer->y = y;
    pointer->inside = true;
}

/* The first button to go down has the pointer until it comes up. */
static void take_button(Viewer *viewer, const SDL_MouseButtonEvent *event) {
    Pointer *pointer = &viewer->ui.pointer;
    move_pointer(viewer, event->x, event->y);
    if (event->type == SDL_MOUSEBUTTONUP) {
        pointer->released = event->button == pointer->button;
    } else if (!pointer->button || pointer->button == event->button) {
        pointer->button = event->button;
        pointer->pressed = true;
        pointer->doubled = event->clicks >= 2 && event->clicks % 2 == 0;
        pointer->moved_x = pointer->moved_y = 0;
        viewer->ui.entry.finished = true;
    }
}

static void edit_entry(UiEntry *entry, SDL_Keycode key) {
    size_t length = strlen(entry->text);
    if (key == SDLK_BACKSPACE && length) entry->text[length - 1] = 0;
    if (key == SDLK_RETURN) entry->finished = true;
}

/* Closes the one thing that is on top. */
static void escape(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    if (ui->entry.owner.text[0] || ui->menu.owner.text[0]) {
        ui->entry.owner.text[0] = ui->menu.owner.text[0] = 0;
    } else if (viewer->help_shown) {
        viewer->help_shown = false;
    } else if (loading_is_under_way(viewer)) {
        loading_cancel(viewer);
    } else if (viewer->notice.text.message[0]) {
        viewer->notice = (Notice){0};
    } else if (viewer->request.replaying) {
        actions[ACTION_REPLAY].run(viewer);
    } else if (viewer->request.pin.present) {
        action_pin(viewer, (Pin){0});
    } else if (viewer->request.shown.pass) {
        viewer->listed_pass = 0;
        action_show(viewer, (ShownImage){0}, 0);
    }
}

/* The digits are those of f3d and Blender, with each opposite side beside them. */
static void take_digit(Viewer *viewer, SDL_Keycode key) {
    static const SDL_Keycode digits[VIEW_COUNT] = {
        [VIEW_FRONT] = SDLK_1, [VIEW_BACK] = SDLK_2,   [VIEW_RIGHT] = SDLK_3, [VIEW_LEFT] = SDLK_4,
        [VIEW_TOP] = SDLK_7,   [VIEW_BOTTOM] = SDLK_8, [VIEW_FIT] = SDLK_9};
    if (key == SDLK_5) action_toggle_projection(viewer);
    for (StandardView view = 0; view < VIEW_COUNT; view++) {
        if (key == digits[view]) action_view(viewer, view);
    }
}

static void take_key(Viewer *viewer, const SDL_KeyboardEvent *event) {
    const SDL_Keycode key = keys_meant(event->keysym, SDL_GetScancodeFromKey);
    const bool with_control = event->keysym.mod & KMOD_CTRL;
    UiEntry *entry = &viewer->ui.entry;
    if (key == SDLK_q && with_control) {
        viewer->closed = true;
    } else if (viewer->chooser.kind) {
        chooser_take_key(viewer, key, with_control);
    } else if (key == SDLK_ESCAPE) {
        escape(viewer);
    } else if (entry->owner.text[0] && !entry->finished) {
        edit_entry(entry, key);
    } else if (event->keysym.mod & (KMOD_CTRL | KMOD_ALT | KMOD_GUI)) {
        if (key == SDLK_o && with_control && !tour_shows_board(viewer->tour))
            chooser_open(viewer, CHOOSER_SCENE);
    } else if (tour_shows_board(viewer->tour)) {
        if (key == actions[ACTION_HELP].key) actions[ACTION_HELP].run(viewer);
    } else if (!motion_take_key(viewer, event->keysym.scancode, true) &&
               viewer_has_picture(viewer)) {
        if (event->repeat && key != SDLK_LEFT && key != SDLK_RIGHT) return;
        take_digit(viewer, key);
        for (int i = 0; i < ACTION_COUNT; i++) {
            if (actions[i].key == key) actions[i].run(viewer);
        }
    }
}

void input_take(Viewer *viewer, const SDL_Event *event) {
    Ui *ui = &viewer->ui;
    viewer->stale = true;
    if (viewer->tour && !viewer->chooser.kind && tour_take_event(viewer, event)) return;
    switch (event->type) {
    case SDL_QUIT:
        viewer->closed = true;
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_LEAVE) ui->pointer.inside = false;
        if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST) viewer->flying = 0;
        break;
    case SDL_MOUSEMOTION:
        move_pointer(viewer, event->motion.x, event->motion.y);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        take_button(viewer, &event->button);
        break;
    case SDL_MOUSEWHEEL:
        ui->pointer.wheel += event->wheel.preciseY;
        break;
    case SDL_KEYDOWN:
        take_key(viewer, &event->key);
        break;
    case SDL_KEYUP:
        motion_take_key(viewer, event->key.keysym.scancode, false);
        break;
    case SDL_TEXTINPUT:
        if (viewer->chooser.kind) {
            chooser_take_text(viewer, event->text.text);
        } else if (ui->entry.owner.text[0] && !ui->entry.finished) {
            SDL_strlcat(ui->entry.text, event->text.text, sizeof ui->entry.text);
        }
        break;
    case SDL_DROPFILE:
        chooser_close(&viewer->chooser);
        loading_open(viewer, event->drop.file);
        SDL_free(event->drop.file);
        break;
    case SDL_DROPTEXT:
        SDL_free(event->drop.file);
        break;
    default:
        break;
    }
}
