/* The scene's hierarchy, where a click hides a node or shows it again. */
#include "viewer/panel/tabs.h"

enum { MOST_INDENTS = 12 };

static void toggle_node(Viewer *viewer, uint32_t node) {
    NodeToggles *toggles = &viewer->request.toggles;
    uint32_t place = 0;
    while (place < toggles->count && toggles->nodes[place] != node) place++;
    if (place < toggles->count) {
        toggles->nodes[place] = toggles->nodes[--toggles->count];
    } else if (toggles->count < LOAD_MOST_HIDDEN) {
        toggles->nodes[toggles->count++] = node;
    } else {
        viewer_notify(viewer, false, "At most %d nodes can be changed; hide one above them instead",
                      LOAD_MOST_HIDDEN);
        return;
    }
    viewer_change(viewer, CHANGE_VIEW);
}

static void show_all(Viewer *viewer) {
    viewer->request.toggles.count = 0;
    for (uint32_t node = 0; node < viewer->tree.count; node++) {
        if (viewer->snapshot->scene->hidings[node].by_option) toggle_node(viewer, node);
    }
    viewer_change(viewer, CHANGE_VIEW);
}

static void node_row(Viewer *viewer, uint32_t index, bool hidden, bool omitted) {
    Ui *ui = &viewer->ui;
    const LoadedScene *scene = viewer->snapshot->scene;
    const SceneNode *node = &scene->player.scene.nodes[index];
    NodeRow *own = &viewer->tree.rows[index];
    const bool by_file = scene->hidings[index].by_file;
    const UiName number = ui_name("node %d", node->number), name = ui_name("node/%u", index);
    const TreeLine line = {.name = name.text,
                           .label = node->name[0] ? node->name : number.text,
                           .help =
                               by_file ? "The file hides this node, unless it is animated" : NULL,
                           .depth = SDL_min(own->depth, MOST_INDENTS),
                           .branches = own->branches,
                           .open = own->open,
                           .on = !hidden,
                           .faint = omitted || by_file,
                           .chosen = viewer->tree.marked == (int32_t)index};
    const TreeClick click = ui_tree_line(ui, line);
    if (click == TREE_FOLDED) own->open = !own->open;
    if (click == TREE_SWITCHED) toggle_node(viewer, index);
}

void nodes_tab(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    const LoadedScene *scene = viewer->snapshot->scene;
    NodeTree *tree = &viewer->tree;
    if (!tree->count) {
        ui_paragraph(ui, "This scene has no nodes.");
        return;
    }
    ui_row(ui, UI_GAP);
    if (ui_button(ui, ui_labeled(ui, "Click to hide", "A node takes all below it along"),
                  "Show all", NULL))
        show_all(viewer);
    ui_row(ui, 4);
    for (uint32_t i = 0, omitted_until = 0; i < tree->count;
         i = tree->rows[i].open ? i + 1 : tree->rows[i].end) {
        if (!node_tree_lists(&scene->player.scene.nodes[i])) continue;
        const bool hidden = loaded_scene_user_hides(scene, &viewer->request.toggles, i);
        if (hidden) omitted_until = SDL_max(omitted_until, tree->rows[i].end);
        if (tree->reveals && tree->marked == (int32_t)i)
            ui_scroll_reveal(ui, &viewer->scrolls[TAB_NODES]);
        if (!ui_skip_line(ui)) node_row(viewer, i, hidden, i < omitted_until);
    }
    tree->reveals = false;
}
