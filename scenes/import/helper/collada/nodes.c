/* assimp's tree of nodes, completed from the elements that they came from. */
#include <stdlib.h>
#include <string.h>

#include "scenes/import/helper/collada/document.h"

typedef struct Walk {
    ColladaDocument *document;
    const struct aiScene *source;
    const Material *materials;
    const struct aiNode *holders; /* of morph targets */
    Table places;                 /* of a <node>: its first index among the importer's, plus one */
    const xmlNode **elements;     /* of each of the importer's nodes */
    size_t element_count;
} Walk;

/* The instance in a node that drew a mesh, which assimp names after its geometry. */
static const xmlNode *instance_of(const ColladaDocument *document, const xmlNode *element,
                                  const struct aiMesh *mesh) {
    const xmlNode *geometry = collada_by_id(document, mesh->mName.data);
    for (const xmlNode *child = element ? element->children : NULL; child; child = child->next) {
        if ((collada_is(child, "instance_geometry") || collada_is(child, "instance_controller")) &&
            collada_geometry_of(document, child) == geometry) {
            return child;
        }
    }
    return NULL;
}

/* A copy of a geometry has the same <vertices>, which tells it apart from all others. */
static bool is_same_geometry(const xmlNode *a, const xmlNode *b) {
    const char *id = collada_attribute(collada_below(a, "vertices"), "id");
    return a == b || (*id && !strcmp(id, collada_attribute(collada_below(b, "vertices"), "id")));
}

/* `order` is the part's place among the meshes of its geometry. Each target has the same. */
static void take_shapes(Walk *walk, size_t index, unsigned order, const Node *node, Part *part) {
    Importer *importer = walk->document->importer;
    const ColladaMorph *morph = &walk->document->morphs[index];
    const Track track = track_sample(importer, morph->weights, morph->count);
    float *weights = importer_allocate(importer, morph->count, sizeof *weights);
    bool used = track.timeline.count > 0;
    for (size_t i = 0; i < morph->count; i++) {
        weights[i] = (float)morph->weights[i].value;
        used |= weights[i] != 0;
    }
    if (!used || !walk->holders || index >= walk->holders->mNumChildren) return;
    const struct aiNode *holder = walk->holders->mChildren[index];
    Shape *shapes = importer_allocate(importer, morph->count, sizeof *shapes);
    for (size_t i = 0; i < morph->count; i++) {
        const struct aiNode *target = i < holder->mNumChildren ? holder->mChildren[i] : NULL;
        const struct aiMesh *mesh = target && order < target->mNumMeshes
                                        ? walk->source->mMeshes[target->mMeshes[order]]
                                        : NULL;
        if (!mesh || mesh->mNumVertices != part->mesh->mNumVertices) {
            IMPORT_WARN(importer,
                        "drawing %s without its morph targets: their faces differ from "
                        "its own",
                        node->name);
            return;
        }
        shapes[i] = (Shape){mesh->mVertices, mesh->mNormals, morph->relative};
    }
    part->shapes = shapes;
    part->shape_count = morph->count;
    part->weights = weights;
    part->weight_track = track;
}

static void complete_parts(Walk *walk, const xmlNode *element, Node *node) {
    ColladaDocument *document = walk->document;
    const xmlNode *last = NULL;
    unsigned order = 0;
    for (size_t index = 0; index < node->part_count; index++) {
        Part *part = &node->parts[index];
        const xmlNode *instance = instance_of(document, element, part->mesh);
        order = instance == last ? order + 1 : 0;
        last = instance;
        collada_paint_part(document, walk->source, walk->materials, instance, part);
        for (size_t i = 0; instance && i < document->morph_count && !part->shapes; i++) {
            if (is_same_geometry(document->morphs[i].base, collada_geometry_of(document, instance)))
                take_shapes(walk, i, order, node, part);
        }
    }
}

static void warn_of_losses(Walk *walk, const xmlNode *element, const Node *node) {
    Importer *importer = walk->document->importer;
    COLLADA_EACH (instance, element, "instance_geometry") {
        const xmlNode *mesh = collada_child(collada_geometry_of(walk->document, instance), "mesh");
        COLLADA_EACH (polygons, mesh, "polygons") {
            if (!collada_child(polygons, "ph")) continue;
            IMPORT_WARN(importer, "drawing %s without its polygons that have holes", node->name);
        }
    }
}

static const char *name_of(const Importer *importer, const xmlNode *element,
                           const struct aiNode *source) {
    if (!source->mParent) return model_base_name(importer->path);
    const char *name = collada_attribute(element, "name");
    return *name ? name : source->mName.data;
}

/* NOLINTNEXTLINE(misc-no-recursion): importer_add_node limits the depth */
static bool add_node(Walk *walk, const struct aiNode *source, int32_t parent) {
    Importer *importer = walk->document->importer;
    xmlNode *element = collada_by_id(walk->document, source->mName.data);
    if (!collada_is(element, "node")) element = NULL;
    const int32_t index = (int32_t)importer->node_count;
    const char *name = name_of(importer, element, source);
    Node *node = importer_add_node(importer, importer_copy(importer, name, strlen(name)), parent);
    if (!node || !assimp_take_meshes(importer, walk->source, source, node)) return false;
    node->local = assimp_matrix(&source->mTransformation);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
    *IMPORT_APPEND(importer, walk->elements, walk->element_count) = element;
    if (element) {
        uint64_t *place = importer_need(importer, table_at(&walk->places, (uintptr_t)element));
        if (!*place) *place = (uint64_t)index + 1;
        collada_read_motion(walk->document, element, node);
        warn_of_losses(walk, element, node);
    }
    complete_parts(walk, element, node);
    for (unsigned i = 0; i < source->mNumChildren; i++) {
        if (source->mChildren[i] != walk->holders && !add_node(walk, source->mChildren[i], index))
            return false;
    }
    return true;
}

/* A skin names its joints by scoped IDs, which count from its instance's skeletons. assimp takes
   the first in the whole scene, which is another character's if there are two. */
static const xmlNode *find_joint(const ColladaDocument *document, const xmlNode *instance,
                                 const char *assimps) {
    const xmlNode *found = collada_by_id(document, assimps), *namesake = NULL;
    const char *sid = collada_attribute(found, "sid");
    COLLADA_EACH (skeleton, *sid ? instance : NULL, "skeleton") {
        const xmlNode *top = collada_by_id(document, collada_text(skeleton));
        for (const xmlNode *above = found; above; above = above->parent) {
            if (above == top) return found;
        }
        if (namesake) continue;
        namesake = !strcmp(collada_attribute(top, "sid"), sid) ? top : collada_with_sid(top, sid);
    }
    return collada_is(namesake, "node") ? namesake : found;
}

static void find_joints(Walk *walk, size_t index, Part *part) {
    Importer *importer = walk->document->importer;
    const struct aiMesh *mesh = part->mesh;
    if (!mesh->mNumBones) return;
    const xmlNode *instance = instance_of(walk->document, walk->elements[index], mesh);
    part->joints = importer_allocate(importer, mesh->mNumBones, sizeof *part->joints);
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const char *name = mesh->mBones[i]->mName.data;
        const xmlNode *joint = find_joint(walk->document, instance, name);
        const uint64_t *place = joint ? table_find(&walk->places, (uintptr_t)joint) : NULL;
        part->joints[i] = place ? (int32_t)*place - 1 : SCENE_NONE;
        if (place) continue;
        IMPORT_WARN(importer, "skinning %s without the joint %s: it is not in the scene",
                    importer->nodes[index].name, name);
    }
}

static bool add_nodes(ColladaDocument *document, const struct aiScene *source) {
    Importer *importer = document->importer;
    Walk walk = {document, source, .materials = collada_read_materials(document, source)};
    for (unsigned i = 0; i < source->mRootNode->mNumChildren; i++) {
        const struct aiNode *child = source->mRootNode->mChildren[i];
        if (!strcmp(child->mName.data, COLLADA_TARGETS_ID)) walk.holders = child;
    }
    const bool done = add_node(&walk, source->mRootNode, SCENE_NONE);
    for (size_t i = 0; done && i < walk.element_count; i++) {
        for (size_t k = 0; k < importer->nodes[i].part_count; k++)
            find_joints(&walk, i, &importer->nodes[i].parts[k]);
    }
    free(walk.places.entries);
    return done;
}

bool collada_read(Importer *importer) {
    ColladaDocument document;
    bool done = collada_open(importer, &document) && collada_read_curves(&document);
    if (done) {
        const char axis =
            *collada_text(collada_child(collada_child(document.root, "asset"), "up_axis"));
        importer->scene->up = axis == 'Z'   ? SCENE_UP_Z
                              : axis == 'X' ? SCENE_UP_X
                                            : SCENE_UP_UNSTATED;
        collada_repair(&document);
        const struct aiScene *source = assimp_read(importer);
        done = source && add_nodes(&document, source);
    }
    collada_close(&document);
    return done;
}
