/* A Collada file as libxml2's tree. It is edited until assimp reads it rightly, and is then asked
   for what assimp leaves out. */
#ifndef SCENES_IMPORT_HELPER_COLLADA_DOCUMENT_H
#define SCENES_IMPORT_HELPER_COLLADA_DOCUMENT_H

#include <libxml/tree.h>

#include "scenes/import/helper/curves.h"

/* A morph controller. assimp fails on many, so it is given the targets as ordinary meshes. */
typedef struct ColladaMorph {
    const xmlNode *base;
    bool relative;
    Varying *weights;
    size_t count;
} ColladaMorph;

/* The numbers of an element that animations move, such as a <rotate>. */
typedef struct ColladaValues {
    Varying *numbers;
    size_t count;
} ColladaValues;

typedef struct ColladaMaterial {
    const xmlNode *element;
    const char *name;
} ColladaMaterial;

typedef struct ColladaDocument {
    Importer *importer;
    xmlDoc *xml;
    xmlNode *root, *scene; /* the second is the <visual_scene> */
    Table ids;             /* the index in `elements`, plus one */
    xmlNode **elements;    /* those that have an ID */
    size_t element_count;
    ColladaMaterial *materials; /* assimp knows each by its index here, as its name */
    size_t material_count;
    ColladaMorph *morphs;
    size_t morph_count;
} ColladaDocument;

/* The last child of the scene, which is made up. It has a child for each morph, and that has one
   for each target. */
#define COLLADA_TARGETS_ID "tilewright-targets"

/* document.c: parses the importer's file. The document is to be closed even if this fails. */
TW_MUST_CHECK bool collada_open(Importer *importer, ColladaDocument *document);
void collada_close(ColladaDocument *document);

/* The functions on elements take NULL as one that has nothing. */
bool collada_is(const xmlNode *element, const char *name);

/* The first of a name among an element and those after it, or among an element's children. */
xmlNode *collada_find(xmlNode *first, const char *name);
xmlNode *collada_child(const xmlNode *element, const char *name);

#define COLLADA_EACH(item, parent, name) \
    for (xmlNode * (item) = collada_child(parent, name); item; \
         (item) = collada_find((item)->next, name))

/* The element after `element` in a walk of all that lie below `top`, or NULL. */
xmlNode *collada_next(const xmlNode *top, const xmlNode *element);

#define COLLADA_EACH_BELOW(item, top) \
    for (xmlNode * (item) = collada_next(top, top); item; (item) = collada_next(top, item))

/* The first element below `top` that has a name, or a scoped ID. */
xmlNode *collada_below(const xmlNode *top, const char *name);
xmlNode *collada_with_sid(const xmlNode *top, const char *sid);

/* Both are empty if there is none. */
const char *collada_attribute(const xmlNode *element, const char *name);
const char *collada_text(const xmlNode *element);

/* The element of an ID, which may follow a #; or that an attribute refers to. */
xmlNode *collada_by_id(const ColladaDocument *document, const char *id);
xmlNode *collada_follow(const ColladaDocument *document, const xmlNode *element,
                        const char *attribute);

/* The <source> of one of an element's inputs. */
xmlNode *collada_input(const ColladaDocument *document, const xmlNode *element,
                       const char *semantic);

/* Gives an element a new ID, which no other has, and returns it. */
const char *collada_give_id(ColladaDocument *document, xmlNode *element);

/* An element's text as numbers, the same ones each time, so that curves can be added to them. */
ColladaValues *collada_values(ColladaDocument *document, xmlNode *element);

/* Takes the next word of a list. It is NULL at the end. */
const char *collada_take_word(Importer *importer, const char **cursor);

/* The geometry that an <instance_geometry> or an <instance_controller> draws, or NULL. */
xmlNode *collada_geometry_of(const ColladaDocument *document, const xmlNode *instance);

/* repair.c: edits the document, and replaces the importer's file with it. */
void collada_repair(ColladaDocument *document);

/* animation.c: lists the clips. If one is to play, sets the importer's and reads its curves. */
TW_MUST_CHECK bool collada_read_curves(ColladaDocument *document);

/* Sets a node's poses and its visibility from its element. */
void collada_read_motion(ColladaDocument *document, xmlNode *element, Node *node);

/* materials.c: a material for each of assimp's. It also tells the caller of every image's file. */
Material *collada_read_materials(ColladaDocument *document, const struct aiScene *source);

/* Gives a part its material, UV sets and colors. `instance` is what drew it, or NULL. */
void collada_paint_part(ColladaDocument *document, const struct aiScene *source,
                        const Material *materials, const xmlNode *instance, Part *part);

#endif
