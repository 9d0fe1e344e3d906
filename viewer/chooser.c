/* One line of text holds the whole state. Up to its last slash it names the folder that is listed,
   and the rest narrows the list. */
#include "viewer/chooser.h"

#include <stdlib.h>
#include <string.h>

#include "scenes/load.h"
#include "viewer/loading.h"

enum { CARD_WIDTH = 620, CARD_HEIGHT = 520, PAGE_ROWS = 10 };

static bool is_scene(const char *path) {
    return scene_load_accepts(path) || player_names_capture(path);
}

static char *name_part(char *path) {
    char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Hidden files show once a dot is typed. */
static bool is_listed(Chooser *chooser, const FolderEntry *entry) {
    const char *typed = name_part(chooser->path);
    return (entry->name[0] != '.' || typed[0] == '.') && strcasestr(entry->name, typed);
}

static void follow_path(Chooser *chooser) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(name_part(chooser->path) - chooser->path),
             chooser->path);
    chooser->scroll.offset = 0;
    if (!chooser->folder.count || strcmp(folder, chooser->listed) != 0) {
        memcpy(chooser->listed, folder, sizeof folder);
        if (folder_read(&chooser->folder, folder,
                        chooser->kind == CHOOSER_SCENE ? is_scene : loading_is_environment,
                        &chooser->trouble))
            chooser->trouble = (tw_error){0};
    }
    chooser->current = 0;
    while (chooser->current < chooser->folder.count &&
           !is_listed(chooser, &chooser->folder.entries[chooser->current]))
        chooser->current++;
}

static void go_to_folder(Chooser *chooser, const char *folder) {
    char whole[PATH_MAX];
    if (!realpath(*folder ? folder : ".", whole) && !realpath(".", whole)) strcpy(whole, "/");
    snprintf(chooser->path, sizeof chooser->path, "%.*s%s", PATH_MAX - 2, whole,
             whole[1] ? "/" : "");
    follow_path(chooser);
}

void chooser_open(Viewer *viewer, ChooserKind kind) {
    Chooser *chooser = &viewer->chooser;
    const LoadedScene *scene = viewer->snapshot->scene;
    const char *environment = viewer->request.render.environment;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s",
             kind == CHOOSER_ENVIRONMENT && environment ? environment
             : scene                                    ? scene->asked.name
                                                        : "");
    *name_part(folder) = 0;
    chooser_close(chooser);
    chooser->kind = kind;
    go_to_folder(chooser, folder);
    viewer->ui.menu.owner.text[0] = viewer->ui.entry.owner.text[0] = 0;
    viewer->help_shown = false;
    viewer->flying = 0;
}

void chooser_close(Chooser *chooser) {
    folder_free(&chooser->folder);
    *chooser = (Chooser){0};
}

static void go_up(Chooser *chooser) {
    char above[PATH_MAX + 2];
    snprintf(above, sizeof above, "%s..", chooser->listed);
    go_to_folder(chooser, above);
}

/* Without an entry it takes the path as it is typed, whatever its extension. */
static void accept(Viewer *viewer, const FolderEntry *entry) {
    Chooser *chooser = &viewer->chooser;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s", chooser->listed,
             entry ? entry->name : name_part(chooser->path));
    if (file_is_folder(path)) {
        go_to_folder(chooser, path);
        return;
    }
    const ChooserKind kind = chooser->kind;
    chooser_close(chooser);
    if (kind == CHOOSER_ENVIRONMENT) {
        loading_open_environment(viewer, path);
    } else {
        loading_open(viewer, path);
    }
}

/* A whole name wins over the longer ones that hold it, until the arrow keys choose another. */
static void accept_current(Viewer *viewer) {
    Chooser *chooser = &viewer->chooser;
    const bool is_whole = *name_part(chooser->path) && !chooser->stepped &&
                          (file_size(chooser->path) || file_is_folder(chooser->path));
    accept(viewer, is_whole || chooser->current >= chooser->folder.count
                       ? NULL
                       : &chooser->folder.entries[chooser->current]);
}

static void step(Chooser *chooser, int rows) {
    const uint32_t stride = rows < 0 ? UINT32_MAX : 1;
    uint32_t left = (uint32_t)abs(rows);
    for (uint32_t i = chooser->current + stride; left && i < chooser->folder.count; i += stride) {
        if (!is_listed(chooser, &chooser->folder.entries[i])) continue;
        chooser->current = i;
        left--;
    }
    chooser->stepped = chooser->reveals = true;
}

/* Takes away a character, or the last folder of a path that ends in one. */
static void erase(Chooser *chooser) {
    char *path = chooser->path;
    size_t length = strlen(path);
    if (!length) return;
    if (path[length - 1] == '/') {
        path[length - 1] = 0;
        *name_part(path) = 0;
    } else {
        while (--length && (path[length] & 0xC0) == 0x80) continue;
        path[length] = 0;
    }
    chooser->stepped = false;
    follow_path(chooser);
}

void chooser_take_text(Viewer *viewer, const char *text) {
    Chooser *chooser = &viewer->chooser;
    const char *home = getenv("HOME");
    const bool at_start = !*name_part(chooser->path);
    /* A path from the root or from home takes the place of the folder. */
    if (text[0] == '/' && (at_start || text[1])) chooser->path[0] = 0;
    if (text[0] == '~' && at_start && home) {
        SDL_strlcpy(chooser->path, home, sizeof chooser->path);
        text++;
    }
    SDL_strlcat(chooser->path, text, sizeof chooser->path);
    chooser->stepped = false;
    follow_path(chooser);
}

static void paste(Viewer *viewer) {
    char *text = SDL_GetClipboardText();
    text[strcspn(text, "\r\n")] = 0;
    chooser_take_text(viewer, text);
    SDL_free(text);
}

void chooser_take_key(Viewer *viewer, SDL_Keycode key, bool with_control) {
    Chooser *chooser = &viewer->chooser;
    if (key == SDLK_v && with_control) paste(viewer);
    if (key == SDLK_UP || key == SDLK_DOWN) step(chooser, key == SDLK_UP ? -1 : 1);
    if (key == SDLK_PAGEUP || key == SDLK_PAGEDOWN)
        step(chooser, key == SDLK_PAGEUP ? -PAGE_ROWS : PAGE_ROWS);
    if (key == SDLK_BACKSPACE) erase(chooser);
    if (key == SDLK_RETURN) accept_current(viewer);
    if (key == SDLK_ESCAPE) chooser_close(chooser);
}

/* A long path shows its end, where the typing goes on. */
static void draw_path(Ui *ui, Rect field, const char *path) {
    const TextStyle style = ui_style(ui, UI_TEXT, COLOR_TEXT, TEXT_LEFT);
    const float radius = UI_RADIUS * ui->theme.scale;
    draw_rounded(&ui->target, field, radius, COLOR_BACKDROP);
    draw_rounded_outline(&ui->target, field, radius, ui->theme.scale, COLOR_ACCENT);
    Rect line = rect_centered(field, field.width - 2 * ui_pixels(ui, UI_GAP), field.height);
    enum { MOST_SHOWN = 400 };
    if (strlen(path) > MOST_SHOWN) path += strlen(path) - MOST_SHOWN;
    while ((*path & 0xC0) == 0x80 || text_width(ui->theme.fonts, style, path) + 2 > line.width) {
        if (!*path++) return;
    }
    cut_left(&line, ui_text(ui, line, style, path) + 1);
    draw_rect(&ui->target,
              rect_centered(cut_left(&line, ui_pixels(ui, 1)), ui_pixels(ui, 1), ui_pixels(ui, 15)),
              COLOR_ACCENT);
}

static UiName size_text(uint64_t bytes) {
    return bytes < 1000000 ? ui_name("%.0f kB", SDL_ceil((double)bytes / 1e3))
                           : ui_name("%.1f MB", (double)bytes / 1e6);
}

/* Returns the entry that was clicked, or NULL. */
static const FolderEntry *draw_list(Ui *ui, Chooser *chooser, Rect area) {
    const FolderEntry *clicked = NULL;
    ui_scroll_begin(ui, &chooser->scroll, area);
    for (uint32_t i = 0; i < chooser->folder.count; i++) {
        const FolderEntry *entry = &chooser->folder.entries[i];
        if (!is_listed(chooser, entry)) continue;
        if (i == chooser->current && chooser->reveals) ui_scroll_reveal(ui, &chooser->scroll);
        if (ui_skip_line(ui)) continue;
        if (ui_line(ui,
                    (ListLine){.name = ui_name("file/%s", entry->name).text,
                               .label = entry->name,
                               .value = entry->is_folder ? "folder" : size_text(entry->bytes).text,
                               .dot = entry->is_folder ? COLOR_FAINT : COLOR_ACCENT,
                               .clickable = true,
                               .chosen = i == chooser->current}))
            clicked = entry;
    }
    chooser->reveals = false;
    if (chooser->current >= chooser->folder.count) {
        ui_paragraph(ui, chooser->trouble.message[0]      ? chooser->trouble.message
                         : chooser->kind == CHOOSER_SCENE ? "No model, image or capture is here."
                                                          : "No .hdr file is here.");
    }
    ui_scroll_end(ui, &chooser->scroll);
    return clicked;
}

void chooser_draw(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    Chooser *chooser = &viewer->chooser;
    const int32_t margin = ui_pixels(ui, UI_MARGIN), gap = ui_pixels(ui, UI_GAP),
                  control = ui_pixels(ui, UI_CONTROL);
    const Rect card =
        ui_dialog(ui, ui_pixels(ui, CARD_WIDTH),
                  SDL_min(ui_pixels(ui, CARD_HEIGHT), ui->canvas.height - 2 * margin));
    Rect inside = rect_inset(card, margin);
    Rect title = cut_top(&inside, control);
    const bool cancelled = ui_button(ui, cut_right(&title, ui_pixels(ui, 64)), "Close", NULL);
    ui_text(ui, title, theme_text(&ui->theme, 15, FONT_BOLD, COLOR_TEXT),
            chooser->kind == CHOOSER_SCENE ? "Open a file" : "Open an environment");
    cut_top(&inside, gap);
    Rect row = cut_top(&inside, control);
    const bool rises = ui_button(ui, cut_left(&row, ui_pixels(ui, 44)), "Up", "The folder above");
    cut_left(&row, gap);
    draw_path(ui, row, chooser->path);
    cut_top(&inside, gap);
    ui_text(ui, cut_bottom(&inside, margin), ui_style(ui, UI_SMALL_TEXT, COLOR_MUTED, TEXT_LEFT),
            "Type part of a name or a whole path. The arrow keys choose, and Enter opens.");
    const FolderEntry *clicked =
        draw_list(ui, chooser, (Rect){card.x, inside.y, card.width, inside.height - gap});
    /* The second click of a double-click would land in the folder that the first has opened. */
    if (clicked && !ui->pointer.doubled) {
        accept(viewer, clicked);
    } else if (rises) {
        go_up(chooser);
    } else if (cancelled) {
        chooser_close(chooser);
    }
}
