#include "scenes/import/helper/fbx/document.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FIRST_VALUE_OF_PROPERTY = 4, OLDEST_VERSION = 6000 };

bool fbx_is(const FbxObject *object, const char *class, const char *type) {
    return object->record && fbx_text_is(object->record->name, class) &&
           (!type || fbx_text_is(object->type, type));
}

FbxObject *fbx_next_attached(const FbxObject *owner, size_t *next, const char *class,
                             const char *type) {
    while (owner && *next < owner->attached_count) {
        const FbxLink *link = &owner->attached[(*next)++];
        if (!link->property.length && fbx_is(link->object, class, type)) return link->object;
    }
    return NULL;
}

FbxObject *fbx_attached(const FbxObject *owner, const char *class, const char *type) {
    return fbx_next_attached(owner, &(size_t){0}, class, type);
}

FbxObject *fbx_owner(const FbxObject *object, const char *class) {
    for (size_t i = 0; i < object->owner_count; i++) {
        if (fbx_is(object->owners[i].object, class, NULL)) return object->owners[i].object;
    }
    return NULL;
}

const FbxRecord *fbx_find_property(const FbxRecord *properties, const char *name) {
    const size_t length = strlen(name);
    for (const FbxRecord *row = properties ? properties->child : NULL; row; row = row->next) {
        const FbxText own = fbx_value(row, 0).text;
        if (own.length == length && strncasecmp(own.start, name, length) == 0) return row;
    }
    return NULL;
}

FbxValue fbx_property(const FbxObject *object, const char *name, size_t index) {
    const FbxRecord *row = fbx_find_property(object->properties, name);
    if (!row) row = fbx_find_property(object->defaults, name);
    return fbx_value(row, FIRST_VALUE_OF_PROPERTY + index);
}

double fbx_number(const FbxObject *object, const char *name, size_t index, double fallback) {
    const FbxValue value = fbx_property(object, name, index);
    return value.kind == FBX_INTEGER || value.kind == FBX_REAL ? value.number : fallback;
}

/* As text a name follows its class and two colons. In binary it ends at a zero, before its class.
 */
static const char *object_name(Importer *importer, const FbxRecord *record) {
    const FbxText whole = fbx_value(record, 1).text;
    const char *name = importer_copy(importer, whole.start, whole.length);
    const char *colons = record->encoding == FBX_TEXT ? strstr(name, "::") : NULL;
    return colons ? colons + 2 : name;
}

static const FbxRecord *find_defaults(const FbxRecord *definitions, FbxText class) {
    FBX_EACH (definition, definitions, "ObjectType") {
        const FbxText own = fbx_value(definition, 0).text;
        if (own.length && own.length == class.length && !memcmp(own.start, class.start, own.length))
            return fbx_child(fbx_child(definition, "PropertyTemplate"), "Properties70");
    }
    return NULL;
}

/* `ids` gets each object's index. */
static void read_objects(FbxDocument *document, Table *ids) {
    Importer *importer = document->importer;
    const FbxRecord *objects = fbx_child(document->root, "Objects");
    const FbxRecord *definitions = fbx_child(document->root, "Definitions");
    *IMPORT_APPEND(importer, document->objects, document->object_count) = (FbxObject){.name = ""};
    for (FbxRecord *record = objects ? objects->child : NULL; record; record = record->next) {
        const uint64_t id = (uint64_t)fbx_value(record, 0).integer;
        /* assimp leaves out an object with no body, and its nodes must be the same as these. */
        if (!id || !record->has_body) continue;
        *(uint64_t *)importer_need(importer, table_at(ids, id)) = document->object_count;
        *IMPORT_APPEND(importer, document->objects, document->object_count) =
            (FbxObject){.record = record,
                        .name = object_name(importer, record),
                        .type = fbx_value(record, 2).text,
                        .properties = fbx_child(record, "Properties70"),
                        .defaults = find_defaults(definitions, record->name),
                        .node = SCENE_NONE};
    }
}

static FbxObject *find_object(FbxDocument *document, const Table *ids, FbxValue id) {
    if (id.kind != FBX_INTEGER) return NULL;
    if (id.integer == 0) return document->objects;
    const uint64_t *index = table_find(ids, (uint64_t)id.integer);
    return index ? &document->objects[*index] : NULL;
}

static void read_connections(FbxDocument *document, const Table *ids) {
    Importer *importer = document->importer;
    FBX_EACH (row, fbx_child(document->root, "Connections"), "C") {
        FbxObject *object = find_object(document, ids, fbx_value(row, 1));
        FbxObject *owner = find_object(document, ids, fbx_value(row, 2));
        if (!object || !owner) continue;
        const FbxText property = fbx_value(row, 3).text;
        *IMPORT_APPEND(importer, owner->attached, owner->attached_count) =
            (FbxLink){object, property};
        *IMPORT_APPEND(importer, object->owners, object->owner_count) = (FbxLink){owner, property};
    }
}

/* assimp drops a whole mesh for one layer that it cannot read, such as a material layer that lists
   no materials. Tangents are made later, so it need not try those. */
static void hide_needless_layers(const FbxDocument *document) {
    FBX_EACH (geometry, fbx_child(document->root, "Objects"), "Geometry") {
        FBX_EACH (layer, geometry, "LayerElementTangent") fbx_hide(layer->name);
        FBX_EACH (layer, geometry, "LayerElementBinormal") fbx_hide(layer->name);
        FBX_EACH (layer, geometry, "LayerElementMaterial") {
            if (!fbx_child(layer, "Materials")) fbx_hide(layer->name);
        }
    }
}

/* assimp leaves out a rig's effectors, with all that hangs from them, and misreads blend shapes.
   With their types hidden, the first are plain models to it and the second are nothing. */
static void hide_troublesome_types(FbxDocument *document) {
    for (size_t i = 0; i < document->object_count; i++) {
        FbxObject *object = &document->objects[i];
        if (fbx_is(object, "Model", "IKEffector") || fbx_is(object, "Model", "FKEffector") ||
            fbx_is(object, "Deformer", "BlendShape")) {
            const FbxText in_file = object->type;
            object->type.start = importer_copy(document->importer, in_file.start, in_file.length);
            fbx_hide(in_file);
        }
    }
}

/* Whether a binary file has what assimp cannot split into values. */
/* NOLINTNEXTLINE(misc-no-recursion): the parser limits the nesting */
static bool defeats_assimp(const FbxRecord *record) {
    for (; record && record->encoding != FBX_TEXT; record = record->next) {
        if (record->encoding == FBX_BIG_ENDIAN || defeats_assimp(record->child)) return true;
        for (FbxRecord rest = *record; rest.values.length; fbx_take_value(&rest)) {
            if (*rest.values.start == 'Z') return true; /* a type for bytes, which sounds use */
        }
    }
    return false;
}

static bool parse(FbxDocument *document) {
    document->version = 0;
    document->root = fbx_parse(document->importer, &document->version);
    const FbxRecord *header = fbx_child(document->root, "FBXHeaderExtension");
    if (!document->version) document->version = (uint32_t)fbx_field(header, "FBXVersion").integer;
    return document->root != NULL;
}

/* FBX 2019 changed the unit of time. A file that keeps the old one says so with 127. */
static double ticks_per_second(const FbxDocument *document) {
    const FbxRecord *header = fbx_child(document->root, "FBXHeaderExtension");
    const FbxValue unit = fbx_field(fbx_child(header, "OtherFlags"), "TCDefinition");
    const bool states_unit = unit.kind && fbx_field(header, "FBXHeaderVersion").integer >= 1004;
    const bool is_new = states_unit ? unit.integer != 127 : document->version >= 8000;
    return is_new ? 141120000 : 46186158000;
}

bool fbx_open(Importer *importer, FbxDocument *document) {
    *document =
        (FbxDocument){.importer = importer,
                      .unpainted = {fbx_unpainted(importer, false), fbx_unpainted(importer, true)}};
    const bool parsed = parse(document);
    if (parsed && !document->version) {
        return IMPORT_FAIL(importer, "damaged, or older than FBX 6: it has no FBXVersion");
    }
    if (document->version && document->version < OLDEST_VERSION) {
        return TW_FAIL(importer->error, TW_ERROR_UNSUPPORTED,
                       "it is FBX %.1f, and the oldest that can be read is 6; export it again",
                       document->version / 1000.0);
    }
    if (!parsed) return false;
    document->ticks_per_second = ticks_per_second(document);
    fbx_take_embedded(document);
    if (document->version < FBX_FIRST_WITH_IDS || defeats_assimp(document->root->child)) {
        fbx_upgrade(document);
        if (!parse(document)) return false;
    }
    hide_needless_layers(document);
    Table ids = {0};
    read_objects(document, &ids);
    read_connections(document, &ids);
    free(ids.entries);
    hide_troublesome_types(document);
    return true;
}
