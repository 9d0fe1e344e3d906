/* Writes a file again as the text of FBX 7, for one that assimp refuses. FBX 6 has the same meshes,
   but its objects have names in place of IDs, a mesh and its shapes lie inside their model, and
   textures are attached to faces and not to materials. */
#include "scenes/import/helper/fbx/upgrade.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The objects that are made from one of FBX 6. */
enum { ID_OWN, ID_GEOMETRY, ID_BLEND_SHAPE };

/* In binary, an object's class follows its name, after a 0 and a 1. */
const char *upgrade_text(Writer *writer, FbxText given) {
    char *text = importer_copy(writer->importer, given.start, given.length);
    const size_t length = strlen(text);
    if (length + 2 <= given.length) {
        text = importer_need(writer->importer, pool_print(&writer->importer->reader.pool, "%s::%s",
                                                          text + length + 2, text));
    }
    for (char *at = text; (at = strpbrk(at, "\"\r\n"));) *at = '\'';
    return text;
}

static uint64_t id_of(const char *name, uint64_t made) {
    return strcmp(name, "Model::Scene") == 0 ? 0 : table_key_of_text(name, made) >> 2;
}

uint64_t upgrade_id(const char *name) {
    return id_of(name, ID_OWN);
}

uint64_t upgrade_shape_id(const char *model, const char *shape) {
    return id_of(model, table_key_of_text(shape, 0));
}

static void write_values(Writer *writer, FbxRecord rest) {
    const char *comma = "";
    for (FbxValue value; (value = fbx_take_value(&rest)).kind != FBX_ABSENT; comma = ",") {
        if (value.kind == FBX_INTEGER) {
            fprintf(writer->out, "%s%" PRId64, comma, value.integer);
        } else if (value.kind == FBX_REAL) {
            fprintf(writer->out, "%s%.17g", comma, value.number);
        } else {
            const bool is_text = value.kind == FBX_STRING || value.kind == FBX_WORD;
            fprintf(writer->out, "%s\"%s\"", comma,
                    is_text ? upgrade_text(writer, value.text) : "");
        }
    }
}

static bool is_array(const Writer *writer, const FbxRecord *record) {
    static const char *const old_arrays[] = {"Vertices",
                                             "PolygonVertexIndex",
                                             "Normals",
                                             "NormalsIndex",
                                             "UV",
                                             "UVIndex",
                                             "Colors",
                                             "ColorIndex",
                                             "Materials",
                                             "Indexes",
                                             "Weights",
                                             "Transform",
                                             "TransformLink",
                                             "Points",
                                             "PointsIndex"};
    for (size_t i = 0; writer->is_old && i < sizeof old_arrays / sizeof *old_arrays; i++) {
        if (fbx_text_is(record->name, old_arrays[i])) return true;
    }
    return fbx_value(record, 0).kind == FBX_ARRAY;
}

static void write_array(Writer *writer, const FbxRecord *record) {
    const FbxNumbers numbers = fbx_numbers(writer->importer, record);
    fprintf(writer->out, "*%zu {\na: ", numbers.count);
    for (size_t i = 0; i < numbers.count; i++)
        fprintf(writer->out, "%s%.17g", i ? "," : "", numbers.values[i]);
    fputs("\n}\n", writer->out);
}

/* FBX 7 gave properties one more field, after the type. */
static void write_old_properties(Writer *writer, const FbxRecord *list) {
    fputs("Properties70: {\n", writer->out);
    FBX_EACH (row, list, "Property") {
        FbxRecord rest = *row;
        fprintf(writer->out, "P: \"%s\",", upgrade_text(writer, fbx_take_value(&rest).text));
        fprintf(writer->out, "\"%s\",\"\",", upgrade_text(writer, fbx_take_value(&rest).text));
        write_values(writer, rest);
        fputc('\n', writer->out);
    }
    fputs("}\n", writer->out);
}

/* NOLINTNEXTLINE(misc-no-recursion): the parser limits the nesting */
void upgrade_record(Writer *writer, const FbxRecord *record) {
    if (!record || !record->name.length || fbx_is_hidden(record)) return;
    if (fbx_text_is(record->name, "Properties60")) {
        write_old_properties(writer, record);
        return;
    }
    fprintf(writer->out, "%s: ", upgrade_text(writer, record->name));
    if (is_array(writer, record)) {
        write_array(writer, record);
        return;
    }
    write_values(writer, *record);
    const bool has_braces = record->child || !record->values.length;
    fputs(has_braces ? " {\n" : "\n", writer->out);
    for (const FbxRecord *child = record->child; child; child = child->next)
        upgrade_record(writer, child);
    if (has_braces) fputs("}\n", writer->out);
}

void upgrade_link(Writer *writer, uint64_t object, uint64_t owner, const char *property) {
    fprintf(writer->links, "C: \"%s\",%" PRIu64 ",%" PRIu64, property ? "OP" : "OO", object, owner);
    if (property) fprintf(writer->links, ",\"%s\"", property);
    fputc('\n', writer->links);
}

void upgrade_open_object(Writer *writer, const char *class, uint64_t id, const char *name,
                         const char *type) {
    fprintf(writer->out, "%s: %" PRIu64 ",\"%s\",\"%s\" {\n", class, id, name, type);
}

/* A shape's weight is the model's property of the same name. */
static void write_shapes(Writer *writer, const FbxRecord *model, const char *name) {
    if (!fbx_child(model, "Shape")) return;
    upgrade_open_object(writer, "Deformer", id_of(name, ID_BLEND_SHAPE),
                        "Deformer::", "BlendShape");
    fputs("}\n", writer->out);
    upgrade_link(writer, id_of(name, ID_BLEND_SHAPE), id_of(name, ID_GEOMETRY), NULL);
    FBX_EACH (shape, model, "Shape") {
        const char *property = upgrade_text(writer, fbx_value(shape, 0).text);
        const uint64_t channel = upgrade_shape_id(name, property), geometry = ++writer->last_id;
        const FbxRecord *weight = fbx_find_property(fbx_child(model, "Properties60"), property);
        upgrade_open_object(writer, "Deformer", channel, "SubDeformer::", "BlendShapeChannel");
        fprintf(writer->out, "DeformPercent: %.9g\n}\n", fbx_value(weight, 3).number);
        upgrade_open_object(writer, "Geometry", geometry, "Geometry::", "Shape");
        for (const FbxRecord *child = shape->child; child; child = child->next)
            upgrade_record(writer, child);
        fputs("}\n", writer->out);
        upgrade_link(writer, channel, id_of(name, ID_BLEND_SHAPE), NULL);
        upgrade_link(writer, geometry, channel, NULL);
    }
}

/* The IDs of the objects of a class that are attached to a model, in order. */
typedef struct IdList {
    uint64_t *ids;
    size_t count;
} IdList;

static IdList list_attached(Writer *writer, const char *model, const char *prefix) {
    IdList list = {0};
    for (size_t i = 0; i < writer->connection_count; i++) {
        const OldConnection *link = &writer->connections[i];
        if (strncmp(link->object, prefix, strlen(prefix)) != 0 || strcmp(link->owner, model) != 0)
            continue;
        *IMPORT_APPEND(writer->importer, list.ids, list.count) = upgrade_id(link->object);
    }
    return list;
}

/* What a layer gives a face, or 0. A layer with one entry has it for every face. */
static uint64_t id_for_face(IdList list, FbxNumbers layer, size_t face) {
    const double index = layer.count ? layer.values[face < layer.count ? face : 0] : 0;
    return index >= 0 && index < (double)list.count ? list.ids[(size_t)index] : 0;
}

static void link_textures(Writer *writer, const FbxRecord *model, const char *name) {
    static const char *const layers[][2] = {{"LayerElementTexture", "DiffuseColor"},
                                            {"LayerElementTransparentTextures", "TransparentColor"},
                                            {"LayerElementEmissive_Textures", "EmissiveColor"},
                                            {"LayerElementNormalMapTextures", "NormalMap"},
                                            {"LayerElementBumpTextures", "Bump"}};
    Importer *importer = writer->importer;
    const IdList textures = list_attached(writer, name, "Texture::");
    if (!textures.count) return;
    const IdList materials = list_attached(writer, name, "Material::");
    const FbxNumbers slots =
        fbx_numbers(importer, fbx_child(fbx_child(model, "LayerElementMaterial"), "Materials"));
    for (size_t i = 0; i < sizeof layers / sizeof *layers; i++) {
        const FbxNumbers chosen =
            fbx_numbers(importer, fbx_child(fbx_child(model, layers[i][0]), "TextureId"));
        for (size_t face = 0; chosen.count && (face < chosen.count || face < slots.count); face++) {
            const uint64_t texture = id_for_face(textures, chosen, face);
            const uint64_t material = id_for_face(materials, slots, face);
            if (!texture) continue;
            uint64_t *given =
                importer_need(importer, table_at(&writer->textures, material + i + 1));
            if (material && !*given) {
                *given = texture;
                upgrade_link(writer, texture, material, layers[i][1]);
            } else if (*given != texture) {
                IMPORT_WARN(importer,
                            "%s lacks some textures: FBX 6 gives them to faces, and only "
                            "one for each material is drawn",
                            name);
            }
        }
    }
}

static void write_old_object(Writer *writer, const FbxRecord *record) {
    const char *class = upgrade_text(writer, record->name);
    const char *name = upgrade_text(writer, fbx_value(record, 0).text);
    const char *type = upgrade_text(writer, fbx_value(record, 1).text);
    if (!*name) return;
    upgrade_open_object(writer, class, upgrade_id(name), name, type);
    const bool has_mesh = !strcmp(class, "Model") && fbx_child(record, "Vertices");
    if (has_mesh) {
        upgrade_record(writer, fbx_child(record, "Properties60"));
        fputs("}\n", writer->out);
        upgrade_open_object(writer, "Geometry", id_of(name, ID_GEOMETRY), "Geometry::", "Mesh");
        upgrade_link(writer, id_of(name, ID_GEOMETRY), upgrade_id(name), NULL);
    }
    for (const FbxRecord *child = record->child; child; child = child->next)
        upgrade_record(writer, child);
    fputs("}\n", writer->out);
    if (!has_mesh) return;
    write_shapes(writer, record, name);
    link_textures(writer, record, name);
}

static void read_old_connections(Writer *writer, const FbxRecord *root) {
    FBX_EACH (row, fbx_child(root, "Connections"), "Connect") {
        const OldConnection link = {upgrade_text(writer, fbx_value(row, 1).text),
                                    upgrade_text(writer, fbx_value(row, 2).text)};
        const uint64_t object = upgrade_id(link.object);
        const FbxText kind = fbx_value(row, 0).text;
        if (fbx_text_is(kind, "OP")) {
            upgrade_link(writer, object, upgrade_id(link.owner),
                         upgrade_text(writer, fbx_value(row, 3).text));
        } else if (fbx_text_is(kind, "OO")) {
            *IMPORT_APPEND(writer->importer, writer->connections, writer->connection_count) = link;
            const bool deforms = strstr(link.object, "Deformer::") == link.object &&
                                 strstr(link.owner, "Model::") == link.owner;
            upgrade_link(writer, object, id_of(link.owner, deforms ? ID_GEOMETRY : ID_OWN), NULL);
        }
    }
}

static void write_old_file(Writer *writer, const FbxRecord *root) {
    const FbxRecord *objects = fbx_child(root, "Objects");
    read_old_connections(writer, root);
    upgrade_record(writer, fbx_child(objects, "GlobalSettings"));
    fputs("Objects: {\n", writer->out);
    for (const FbxRecord *record = objects ? objects->child : NULL; record; record = record->next)
        write_old_object(writer, record);
    FBX_EACH (take, fbx_child(root, "Takes"), "Take") upgrade_take(writer, take);
    fputs("}\n", writer->out);
}

void fbx_upgrade(FbxDocument *document) {
    Importer *importer = document->importer;
    const FbxRecord *root = document->root;
    FileBytes file = {0}, links = {0};
    Writer writer = {.importer = importer,
                     .out = importer_need(importer, open_memstream(&file.data, &file.size)),
                     .links = importer_need(importer, open_memstream(&links.data, &links.size)),
                     .is_old = document->version < FBX_FIRST_WITH_IDS};
    /* This is the last version whose text has a key's slopes as numbers, and not as their bits. */
    fputs("; FBX 7.1.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7100\n}\n", writer.out);
    if (writer.is_old) {
        write_old_file(&writer, root);
    } else {
        static const char *const sections[] = {"GlobalSettings", "Definitions", "Objects",
                                               "Connections"};
        for (size_t i = 0; i < 4; i++) upgrade_record(&writer, fbx_child(root, sections[i]));
    }
    /* A stream in memory fails only for the lack of it. */
    if (ferror(writer.links) || fclose(writer.links) != 0) importer_need(importer, NULL);
    if (writer.is_old) fprintf(writer.out, "Connections: {\n%s}\n", links.data);
    if (ferror(writer.out) || fclose(writer.out) != 0) importer_need(importer, NULL);
    free(links.data);
    free(writer.textures.entries);
    free(importer->file.data);
    importer->file = file;
}
