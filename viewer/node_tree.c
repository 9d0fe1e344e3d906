#include "viewer/node_tree.h"

#include <stdlib.h>

enum { COMFORTABLE_ROWS = 40 };

static void open_first_levels(NodeTree *tree, const Scene *scene) {
    uint32_t at_depth[COMFORTABLE_ROWS + 1] = {0}, branching[COMFORTABLE_ROWS + 1] = {0};
    for (uint32_t i = 0; i < tree->count; i++) {
        const NodeRow *row = &tree->rows[i];
        if (!node_tree_lists(&scene->nodes[i]) || row->depth > COMFORTABLE_ROWS) continue;
        at_depth[row->depth]++;
        branching[row->depth] += row->branches;
    }
    /* A level's only branch is opened however much it holds. */
    uint32_t levels = 0;
    for (uint32_t rows = at_depth[0]; levels < COMFORTABLE_ROWS; levels++) {
        rows += at_depth[levels + 1];
        if (rows > COMFORTABLE_ROWS && branching[levels] > 1) break;
    }
    for (uint32_t i = 0; i < tree->count; i++)
        tree->rows[i].open = tree->rows[i].depth < levels || !node_tree_lists(&scene->nodes[i]);
}

bool node_tree_build(NodeTree *tree, const Scene *scene, tw_error *error) {
    node_tree_free(tree);
    NodeRow *rows = calloc((size_t)scene->node_count + 1, sizeof *rows);
    if (!rows) return TW_OUT_OF_MEMORY(error);
    *tree = (NodeTree){rows, scene->node_count, .marked = SCENE_NONE};
    for (uint32_t i = 0; i < tree->count; i++) {
        const int32_t parent = scene->nodes[i].parent;
        rows[i].end = i + 1;
        if (parent != SCENE_NONE)
            rows[i].depth = rows[parent].depth + node_tree_lists(&scene->nodes[parent]);
    }
    for (uint32_t i = tree->count; i--;) {
        const int32_t parent = scene->nodes[i].parent;
        if (parent == SCENE_NONE) continue;
        if (rows[i].end > rows[parent].end) rows[parent].end = rows[i].end;
        rows[parent].branches |= rows[i].branches || node_tree_lists(&scene->nodes[i]);
    }
    open_first_levels(tree, scene);
    return true;
}

void node_tree_free(NodeTree *tree) {
    free(tree->rows);
    *tree = (NodeTree){0};
}

void node_tree_mark(NodeTree *tree, const Scene *scene, int32_t node) {
    while (node != SCENE_NONE && !node_tree_lists(&scene->nodes[node]))
        node = scene->nodes[node].parent;
    tree->marked = node;
    tree->reveals = true;
    while (node != SCENE_NONE && (node = scene->nodes[node].parent) != SCENE_NONE)
        tree->rows[node].open = true;
}
