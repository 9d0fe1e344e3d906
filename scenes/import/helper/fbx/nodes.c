/* The tree of models, what of it is hidden, and where assimp's meshes belong in it. */
#include <math.h>
#include <string.h>

#include "scenes/import/helper/fbx/document.h"

/* assimp works in floats, and takes a term for nothing if its square is below their precision. */
#define ASSIMP_ERROR 4e-4

static bool inherits_visibility(const FbxObject *model) {
    return fbx_number(model, "Visibility Inheritance", 0, 1) != 0;
}

static bool hides_children(const FbxObject *model) {
    FBX_EACH_ATTACHED (child, model, "Model", NULL) {
        if (!inherits_visibility(child)) return false;
    }
    return true;
}

/* `hidden_above` is for a parent that cannot hide its children itself. Returns the same for this
   node's children. */
static bool read_visibility(FbxDocument *document, const FbxObject *model, bool hidden_above,
                            Node *node) {
    Varying visibility;
    fbx_read_varying(document, model, "Visibility", 1, &visibility, 1);
    const bool hidden = visibility.value == 0 || (hidden_above && inherits_visibility(model));
    const FbxObject *layer = fbx_owner(model, "CollectionExclusive");
    node->hidden = hidden && hides_children(model);
    /* Maya writes Show beside Visibility, but animates only the second. */
    const bool shown = fbx_number(model, "Show", 0, 1) != 0 || visibility.value == 0;
    node->parts_hidden =
        hidden != node->hidden || !shown || (layer && fbx_number(layer, "Show", 0, 1) == 0);
    node->visibility = track_sample(document->importer, &visibility, 1);
    return hidden && !node->hidden;
}

/* NOLINTNEXTLINE(misc-no-recursion): importer_add_node limits the depth */
static bool add_model(FbxDocument *document, FbxObject *model, int32_t parent, bool hidden_above) {
    Importer *importer = document->importer;
    const int32_t index = (int32_t)importer->node_count;
    const char *name = parent == SCENE_NONE ? model_base_name(importer->path) : model->name;
    Node *node = importer_add_node(importer, name, parent);
    if (!node) return false;
    IMPORT_APPEND(importer, document->nodes, document->node_count)->model = model;
    if (model->node == SCENE_NONE) model->node = index;
    fbx_read_transform(document, (size_t)index);
    const bool hides_below = read_visibility(document, model, hidden_above, node);
    const bool has_levels = fbx_is(model, "Model", "LodGroup");
    FBX_EACH_ATTACHED (child, model, "Model", NULL) {
        const size_t place = importer->node_count;
        if (!add_model(document, child, index, hides_below)) return false;
        /* Levels of detail stand in for one another, and the first is the finest. */
        if (has_levels) importer->nodes[place].hidden = place != (size_t)index + 1;
    }
    return true;
}

/* The axis is kept apart from the nodes, so that --up can replace it. */
static SceneUp stated_up(const FbxDocument *document) {
    const FbxObject settings = {
        .properties = fbx_child(fbx_child(document->root, "GlobalSettings"), "Properties70")};
    const double axis = fbx_number(&settings, "UpAxis", 0, 1);
    if (axis != 0 && axis != 1 && axis != 2) return SCENE_UP_UNSTATED;
    const bool negative = fbx_number(&settings, "UpAxisSign", 0, 1) < 0;
    return (SceneUp)((negative ? SCENE_UP_MINUS_X : SCENE_UP_X) + (int)axis);
}

bool fbx_read_nodes(FbxDocument *document) {
    document->importer->scene->up = stated_up(document);
    return fbx_choose_take(document) && add_model(document, document->objects, SCENE_NONE, false);
}

static bool nearly_equal(const tw_dmat4 *exact, const tw_dmat4 *rounded) {
    for (int column = 0; column < 4; column++) {
        double size = 0, error = 0;
        for (int row = 0; row < 3; row++) {
            size = fmax(size, fabs(exact->m[row][column]));
            error += fabs(exact->m[row][column] - rounded->m[row][column]);
        }
        if (!(error <= 3 * ASSIMP_ERROR * (column < 3 ? size : 1 + size / 256))) return false;
    }
    return true;
}

/* Where assimp's matrix is right it is the one that counts, down to its rounding, since users'
   golden images hold its bits. It includes the geometric transform, so it can be right for such a
   node only if nothing else depends on the node. */
static void prefer_assimps_matrix(Node *node, const FbxObject *model, const struct aiNode *source) {
    if (node->geometric &&
        (source->mNumChildren || node->timeline.count || fbx_owner(model, "Deformer"))) {
        return;
    }
    const tw_dmat4 given = assimp_matrix(&source->mTransformation);
    const tw_dmat4 whole =
        node->geometric ? tw_dmat4_multiply(node->local, *node->geometric) : node->local;
    if (!nearly_equal(&whole, &given)) return;
    node->local = given;
    node->geometric = NULL;
}

/* assimp makes a node for each model, in the same order, so the two trees are walked together.
   `*next` is the importer's node for `source`, and ends up past its descendants. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the importer's nodes */
static bool take_meshes(FbxDocument *document, const struct aiScene *scene,
                        const struct aiNode *source, size_t *next) {
    Importer *importer = document->importer;
    const size_t index = (*next)++;
    Node *node = &importer->nodes[index];
    const FbxObject *model = document->nodes[index].model;
    unsigned children = 0;
    FBX_EACH_ATTACHED (child, model, "Model", NULL) children++;
    if (children != source->mNumChildren) {
        return IMPORT_FAIL(importer, "damaged: assimp cannot read all the children of %s",
                           node->name);
    }
    if (!assimp_take_meshes(importer, scene, source, node)) return false;
    fbx_read_parts(document, index);
    /* Newer versions of assimp put the file's axes into its root. */
    if (index > 0) prefer_assimps_matrix(node, model, source);
    for (unsigned i = 0; i < children; i++) {
        if (!take_meshes(document, scene, source->mChildren[i], next)) return false;
    }
    return true;
}

bool fbx_read(Importer *importer) {
    FbxDocument document;
    if (!fbx_open(importer, &document) || !fbx_read_nodes(&document)) return false;
    const struct aiScene *scene = assimp_read(importer);
    if (!scene) return false;
    fbx_note_files(&document);
    return take_meshes(&document, scene, scene->mRootNode, &(size_t){0});
}
