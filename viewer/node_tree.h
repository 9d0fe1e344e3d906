/* The shape of a scene's hierarchy, and which of its branches are open. */
#ifndef VIEWER_NODE_TREE_H
#define VIEWER_NODE_TREE_H

#include "scenes/scene.h"

typedef struct NodeRow {
    uint32_t depth;
    uint32_t end;  /* the first node after those below this one */
    bool branches; /* a node below it is listed */
    bool open;
} NodeRow;

/* All zero is empty. */
typedef struct NodeTree {
    NodeRow *rows; /* by node */
    uint32_t count;
    int32_t marked; /* the node that was last focused on, or SCENE_NONE */
    bool reveals;   /* the list has yet to scroll to it */
} NodeTree;

/* A node that the loader made up has no number for --hide, so it has no row. */
static inline bool node_tree_lists(const SceneNode *node) {
    return node->number != SCENE_NONE;
}

/* Opens as many levels as make a list of a comfortable length. */
TW_MUST_CHECK bool node_tree_build(NodeTree *tree, const Scene *scene, tw_error *error);
void node_tree_free(NodeTree *tree);

/* Marks a node, or the nearest listed one above it, and opens the branches that lead there. */
void node_tree_mark(NodeTree *tree, const Scene *scene, int32_t node);

#endif
