/* Edits that keep a document's meaning, and steer assimp around its faults. */
#include <stdlib.h>
#include <string.h>

#include "scenes/import/helper/collada/document.h"

static void set_attribute(Importer *importer, xmlNode *element, const char *name,
                          const char *prefix, const char *value) {
    const char *text =
        importer_need(importer, pool_print(&importer->reader.pool, "%s%s", prefix, value));
    importer_need(importer, xmlSetProp(element, BAD_CAST name, BAD_CAST text));
}

static xmlNode *add_child(Importer *importer, xmlNode *parent, const char *name) {
    return importer_need(importer, xmlNewChild(parent, NULL, BAD_CAST name, NULL));
}

/* assimp names its nodes by their IDs, and its materials by their names. Once those are unique,
   each leads back to its element. */
static void name_uniquely(ColladaDocument *document, xmlNode *element) {
    Importer *importer = document->importer;
    const char *id = collada_attribute(element, "id");
    if (collada_is(element, "node") && collada_by_id(document, id) != element) {
        const char *old = *id ? id : collada_attribute(element, "sid");
        if (!*collada_attribute(element, "name")) set_attribute(importer, element, "name", "", old);
        collada_give_id(document, element);
    }
    if (!collada_is(element, "material")) return;
    const char *name =
        *collada_attribute(element, "name") ? collada_attribute(element, "name") : id;
    char number[24];
    snprintf(number, sizeof number, "%zu", document->material_count);
    *IMPORT_APPEND(importer, document->materials, document->material_count) =
        (ColladaMaterial){element, importer_copy(importer, name, strlen(name))};
    set_attribute(importer, element, "name", "", number);
}

/* assimp fails on a color that has spaces between its tag and its first number. */
static void trim_text(xmlNode *element) {
    xmlNode *first = element->children;
    if (!first || first->type != XML_TEXT_NODE || !first->content) return;
    const char *trimmed = collada_text(element);
    if (trimmed == (const char *)first->content) return;
    xmlChar *copy = xmlStrdup(BAD_CAST trimmed);
    xmlNodeSetContent(first, copy);
    xmlFree(copy);
}

/* A mesh names its materials by symbols, which each instance binds. But assimp takes a symbol that
   is also a material's ID for that material, whatever it is bound to. Such symbols are changed. */
static void rename_misleading_symbols(ColladaDocument *document) {
    Importer *importer = document->importer;
    Table misleading = {0};
    COLLADA_EACH_BELOW (binding, document->root) {
        if (!collada_is(binding, "instance_material")) continue;
        const xmlNode *namesake = collada_follow(document, binding, "symbol");
        const xmlNode *target = collada_follow(document, binding, "target");
        if (collada_is(namesake, "material") && target && target != namesake)
            importer_need(importer, table_at(&misleading, (uintptr_t)namesake));
    }
    COLLADA_EACH_BELOW (element, document->root) {
        const char *attribute = collada_is(element, "instance_material") ? "symbol" : "material";
        const xmlNode *namesake = collada_follow(document, element, attribute);
        if (!namesake || !table_find(&misleading, (uintptr_t)namesake)) continue;
        set_attribute(importer, element, attribute, "tilewright-",
                      collada_attribute(element, attribute));
    }
    free(misleading.entries);
}

/* Makes a copy of an element beside it, with an ID of its own, which it returns. */
static const char *copy_element(ColladaDocument *document, xmlNode *element) {
    xmlNode *copy = importer_need(document->importer, xmlCopyNode(element, 1));
    xmlAddNextSibling(element, copy);
    return collada_give_id(document, copy);
}

static uint64_t hash_bindings(const xmlNode *instance, const xmlNode *geometry, size_t *count) {
    uint64_t hash = (uintptr_t)geometry;
    COLLADA_EACH_BELOW (binding, instance) {
        if (!collada_is(binding, "instance_material")) continue;
        hash = table_key_of_text(collada_attribute(binding, "symbol"), hash);
        hash = table_key_of_text(collada_attribute(binding, "target"), hash);
        ++*count;
    }
    return hash;
}

/* If an instance binds some of a geometry's symbols as an earlier one did and others anew, assimp
   gives the new parts the wrong faces. So each way of binding gets its own copy of the geometry. */
static void separate_instances(ColladaDocument *document) {
    Importer *importer = document->importer;
    Table used = {0}, copies = {0}; /* the second has an index of `ids`, plus one */
    const char **ids = NULL;
    size_t id_count = 0;
    COLLADA_EACH_BELOW (instance, document->root) {
        if (!collada_is(instance, "instance_geometry") &&
            !collada_is(instance, "instance_controller"))
            continue;
        xmlNode *drawn = collada_follow(document, instance, "url");
        size_t count = 0;
        const uint64_t hash = hash_bindings(instance, drawn, &count);
        if (count < 2 || !collada_geometry_of(document, instance)) continue;
        uint64_t *copy = importer_need(importer, table_at(&copies, hash));
        if (!*copy) {
            uint64_t *uses = importer_need(importer, table_at(&used, (uintptr_t)drawn));
            const char *id =
                (*uses)++ ? copy_element(document, drawn) : collada_attribute(drawn, "id");
            *IMPORT_APPEND(importer, ids, id_count) = id;
            *copy = id_count;
        }
        if (ids) set_attribute(importer, instance, "url", "#", ids[*copy - 1]);
    }
    free(used.entries);
    free(copies.entries);
}

/* Draws each of a morph's targets under a node of `holders`. */
static void add_morph(ColladaDocument *document, const xmlNode *element, xmlNode *holders) {
    Importer *importer = document->importer;
    const xmlNode *inputs = collada_child(element, "targets");
    xmlNode *weights =
        collada_child(collada_input(document, inputs, "MORPH_WEIGHT"), "float_array");
    const ColladaValues *values = collada_values(document, weights);
    xmlNode *holder = add_child(importer, holders, "node");
    ColladaMorph morph = {.base = collada_follow(document, element, "source"),
                          .relative = !strcmp(collada_attribute(element, "method"), "RELATIVE"),
                          .weights = values->numbers};
    const char *list =
        collada_text(xmlFirstElementChild(collada_input(document, inputs, "MORPH_TARGET")));
    for (const char *id;
         morph.count < values->count && (id = collada_take_word(importer, &list));) {
        xmlNode *instance =
            add_child(importer, add_child(importer, holder, "node"), "instance_geometry");
        set_attribute(importer, instance, "url", "#", id + (*id == '#'));
        morph.count++;
    }
    *IMPORT_APPEND(importer, document->morphs, document->morph_count) = morph;
}

/* What refers to a morph is pointed at its base. */
static void bypass_morph(ColladaDocument *document, xmlNode *element) {
    const bool is_instance = collada_is(element, "instance_controller");
    if (!is_instance && !collada_is(element, "skin")) return;
    const char *attribute = is_instance ? "url" : "source";
    const xmlNode *morph = collada_child(collada_follow(document, element, attribute), "morph");
    if (!morph) return;
    set_attribute(document->importer, element, attribute, "", collada_attribute(morph, "source"));
    if (is_instance) xmlNodeSetName(element, BAD_CAST "instance_geometry");
}

static void take_over_morphs(ColladaDocument *document) {
    Importer *importer = document->importer;
    xmlNode *holders = add_child(importer, document->scene, "node");
    set_attribute(importer, holders, "id", "", COLLADA_TARGETS_ID);
    COLLADA_EACH (library, document->root, "library_controllers") {
        COLLADA_EACH (controller, library, "controller") {
            const xmlNode *morph = collada_child(controller, "morph");
            if (morph) add_morph(document, morph, holders);
        }
    }
    COLLADA_EACH_BELOW (element, document->root) bypass_morph(document, element);
}

/* assimp takes a skin's missing bind shape for all zeros, and not for the identity. */
static void add_bind_shape(Importer *importer, xmlNode *element) {
    if (!collada_is(element, "skin") || collada_child(element, "bind_shape_matrix")) return;
    importer_need(importer, xmlNewTextChild(element, NULL, BAD_CAST "bind_shape_matrix",
                                            BAD_CAST "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"));
}

/* assimp crashes on an instance that has no mesh. This warns of one. */
static bool lacks_mesh(const ColladaDocument *document, const xmlNode *element) {
    if ((!collada_is(element, "instance_geometry") &&
         !collada_is(element, "instance_controller")) ||
        !collada_is(element->parent, "node") ||
        collada_child(collada_geometry_of(document, element), "mesh")) {
        return false;
    }
    IMPORT_WARN(document->importer,
                "drawing without %s: it is missing, in another file, or a spline or a solid",
                collada_attribute(element, "url"));
    return true;
}

/* assimp crashes on this too. */
static bool is_skew(const ColladaDocument *document, const xmlNode *element) {
    if (!collada_is(element, "skew")) return false;
    IMPORT_WARN(document->importer, "drawing %s without its <skew>",
                collada_attribute(element->parent, "id"));
    return true;
}

static bool is_ours_alone(const xmlNode *element) {
    return collada_is(element, "library_animations") ||
           collada_is(element, "library_animation_clips") ||
           (collada_is(element, "controller") && collada_child(element, "morph"));
}

/* Moves what assimp should not see out from under the root. It stays in the document. */
static void set_aside(ColladaDocument *document) {
    xmlNode *aside = importer_need(document->importer,
                                   xmlNewDocNode(document->xml, NULL, BAD_CAST "aside", NULL));
    xmlAddChild((xmlNode *)document->xml, aside);
    for (xmlNode *element = collada_next(document->root, document->root), *before = document->root;
         element; element = collada_next(document->root, before)) {
        if (is_ours_alone(element) || lacks_mesh(document, element) || is_skew(document, element)) {
            xmlUnlinkNode(element);
            xmlAddChild(aside, element);
        } else {
            before = element;
        }
    }
}

static void write_file(ColladaDocument *document) {
    Importer *importer = document->importer;
    free(importer->file.data);
    importer->file = (FileBytes){0};
    FILE *stream =
        importer_need(importer, open_memstream(&importer->file.data, &importer->file.size));
    xmlOutputBuffer *output = importer_need(importer, xmlOutputBufferCreateFile(stream, NULL));
    xmlNodeDumpOutput(output, document->xml, document->root, 0, 0, "UTF-8");
    if (xmlOutputBufferClose(output) < 0 || fclose(stream) != 0) importer_need(importer, NULL);
}

void collada_repair(ColladaDocument *document) {
    COLLADA_EACH_BELOW (element, document->root) {
        name_uniquely(document, element);
        trim_text(element);
        add_bind_shape(document->importer, element);
    }
    take_over_morphs(document);
    rename_misleading_symbols(document);
    separate_instances(document);
    set_aside(document);
    write_file(document);
}
