/* What is shown, and from where. */
#include <string.h>

#include "base/values.h"
#include "scenes/builtin/builtin.h"
#include "viewer/actions.h"
#include "viewer/loading.h"
#include "viewer/motion.h"
#include "viewer/navigation.h"
#include "viewer/panel/tabs.h"
#include "viewer/preview.h"
#include "viewer/screen.h"

static tw_description describe_builtin(const void *rows, uint32_t index) {
    const BuiltinScene *scene = (const BuiltinScene *)rows + index;
    return (tw_description){screen_scene_title(scene->name), scene->help, 0};
}

static const struct {
    const char *label, *help, *unchosen;
} choice_kinds[SCENE_CHOICE_KINDS] = {
    [SCENE_ANIMATIONS] = {"Animation", "The clip that plays", "all"},
    [SCENE_CAMERAS] = {"Camera", "One of the file's cameras, until you move it", "free"},
    [SCENE_VARIANTS] = {"Variant", "One of the file's sets of materials", "default"},
};

/* A menu's first row chooses none of the file's items. */
typedef struct ChoiceRows {
    SceneChoiceKind kind;
    const SceneChoices *choices;
    UiName *made_up; /* room for the name of an item that has none */
} ChoiceRows;

static tw_description describe_choice(const void *rows, uint32_t index) {
    const ChoiceRows *menu = rows;
    if (!index) return (tw_description){.name = choice_kinds[menu->kind].unchosen};
    const SceneChoice *item = &menu->choices->items[index - 1];
    if (item->name[0]) return (tw_description){.name = item->name};
    *menu->made_up = ui_name("%s %u", choice_kinds[menu->kind].label, item->index);
    return (tw_description){.name = menu->made_up->text};
}

/* As for the options, a name wins over an index. */
static uint32_t row_of_word(const SceneChoices *choices, const char *word) {
    for (uint32_t i = 0; word && i < choices->count; i++) {
        if (strcmp(choices->items[i].name, word) == 0) return i + 1;
    }
    uint32_t index;
    if (!word || !value_count(word, 0, UINT32_MAX, &index)) return 0;
    for (uint32_t i = 0; i < choices->count; i++) {
        if (choices->items[i].index == index) return i + 1;
    }
    return 0;
}

static void choice_row(Viewer *viewer, SceneChoiceKind kind) {
    const LoadedScene *scene = viewer->snapshot->scene;
    UiName made_up;
    const ChoiceRows rows = {kind, &scene->player.scene.choices[kind], &made_up};
    if (!rows.choices->count) return;
    const NameTable names = {"choice", rows.choices->count + 1, describe_choice, &rows};
    const uint32_t loaded = row_of_word(rows.choices, scene->asked.choices[kind]);
    const bool moved = kind == SCENE_CAMERAS && !navigation_follows_node(&viewer->request.camera);
    uint32_t picked;
    if (!ui_choice(&viewer->ui, choice_kinds[kind].label, choice_kinds[kind].help, &names,
                   moved ? 0 : loaded, &picked))
        return;
    if (picked != loaded || loading_is_under_way(viewer)) {
        loading_choose(viewer, kind, (int32_t)picked - 1);
    } else if (kind == SCENE_CAMERAS) {
        actions[ACTION_RESET].run(viewer);
    }
    if (kind != SCENE_ANIMATIONS) return;
    motion_set_time(viewer, 0);
    viewer->playing = true;
}

static void up_row(Viewer *viewer) {
    const LoadedScene *scene = viewer->snapshot->scene;
    uint32_t picked;
    if (!scene->player.scene.view.present &&
        ui_choice(&viewer->ui, "Up axis", "The model's axis that points up", &up_axis_names,
                  scene->asked.up, &picked) &&
        picked != scene->asked.up)
        loading_set_up(viewer, (SceneUp)picked);
}

static void view_section(Viewer *viewer) {
    static const tw_description views[VIEW_COUNT] = {
        [VIEW_FRONT] = {"Front", "From +Z (1)", 0},
        [VIEW_BACK] = {"Back", "From -Z (2)", 0},
        [VIEW_LEFT] = {"Left", "From -X (4)", 0},
        [VIEW_RIGHT] = {"Right", "From +X (3)", 0},
        [VIEW_TOP] = {"Top", "From above (7)", 0},
        [VIEW_BOTTOM] = {"Bottom", "From below (8)", 0},
        [VIEW_FIT] = {"Fit", "All that is not hidden, from this side (9)", 0}};
    static const NameTable view_names = {"view", VIEW_COUNT, ui_describe_row, views};
    Ui *ui = &viewer->ui;
    uint32_t clicked;
    ui_heading(ui, "View");
    ui_row(ui, 2);
    if (ui_segments(ui, ui_row(ui, UI_CONTROL), "view", &view_names, 0, &clicked))
        action_view(viewer, (StandardView)clicked);
    ui_row(ui, 4);
    if (ui_switch(ui, "Orthographic", "Project in parallel, not in perspective (5)",
                  viewer->request.camera.orthographic))
        action_toggle_projection(viewer);
    viewer->turning ^= ui_switch(ui, "Turntable", "Keep the camera circling", viewer->turning);
    if (ui_segments(ui,
                    ui_labeled(ui, "While moving", "The picture's size while you move the camera"),
                    "moving", &preview_modes, 1U << viewer->preview.mode, &clicked))
        viewer->preview.mode = (PreviewMode)clicked;
}

static void window_section(Viewer *viewer) {
    static const char *const words[] = {"1\u00D7", "1.5\u00D7", "2\u00D7"};
    static const NameTable sizes = {"size", 3, names_describe_word, words};
    Ui *ui = &viewer->ui;
    uint32_t clicked;
    ui_heading(ui, "Window");
    if (ui_segments(ui, ui_labeled(ui, "Text size", "Larger for a projector"), "size", &sizes,
                    1U << (uint32_t)(2 * (viewer->zoom - 1)), &clicked)) {
        viewer->zoom = 1 + (float)clicked / 2;
    }
}

void scene_tab(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    const NameTable scenes = {"scene", builtin_scene_count, describe_builtin, builtin_scenes};
    uint32_t picked;
    ui_row(ui, 12);
    if (ui_menu(ui, "Showing", "A built-in scene. For your own, use Open or drop it on the window.",
                &scenes, screen_scene_title(viewer->snapshot->scene->asked.name), &picked))
        loading_open(viewer, builtin_scenes[picked].name);
    if (viewer_shows_model(viewer)) {
        for (SceneChoiceKind kind = 0; kind < SCENE_CHOICE_KINDS; kind++) choice_row(viewer, kind);
        up_row(viewer);
        view_section(viewer);
    }
    window_section(viewer);
}
