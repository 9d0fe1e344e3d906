#include "scenes/polygons/ply_header.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

const PlyTypeFacts ply_types[PLY_NO_TYPE] = {
    [PLY_INT8] = {"char", "int8", 1, INT8_MIN, INT8_MAX},
    [PLY_UINT8] = {"uchar", "uint8", 1, 0, UINT8_MAX},
    [PLY_INT16] = {"short", "int16", 2, INT16_MIN, INT16_MAX},
    [PLY_UINT16] = {"ushort", "uint16", 2, 0, UINT16_MAX},
    [PLY_INT32] = {"int", "int32", 4, INT32_MIN, INT32_MAX},
    [PLY_UINT32] = {"uint", "uint32", 4, 0, UINT32_MAX},
    [PLY_INT64] = {"int64", "int64", 8, -0x1p63, 0x1p63},
    [PLY_UINT64] = {"uint64", "uint64", 8, 0, 0x1p64},
    [PLY_FLOAT] = {"float", "float32", 4, 0, 0},
    [PLY_DOUBLE] = {"double", "float64", 8, 0, 0},
};

static PlyType type_named(Word word) {
    PlyType type = 0;
    while (type < PLY_NO_TYPE && !word_is(word, ply_types[type].name) &&
           !word_is(word, ply_types[type].alias))
        type++;
    return type;
}

static PlyMeaning meaning_of(Word name, bool is_list) {
    if (is_list) {
        if (word_is(name, "vertex_indices") || word_is(name, "vertex_index")) return PLY_VERTICES;
        return word_is(name, "texcoord") ? PLY_CORNER_UVS : PLY_UNUSED;
    }
    static const char *const names[PLY_UNUSED][5] = {
        [PLY_X] = {"x"},
        [PLY_Y] = {"y"},
        [PLY_Z] = {"z"},
        [PLY_NORMAL_X] = {"nx", "normal_x"},
        [PLY_NORMAL_Y] = {"ny", "normal_y"},
        [PLY_NORMAL_Z] = {"nz", "normal_z"},
        [PLY_U] = {"u", "s", "tx", "texture_u", "texture_s"},
        [PLY_V] = {"v", "t", "ty", "texture_v", "texture_t"},
        [PLY_RED] = {"red", "r", "diffuse_red"},
        [PLY_GREEN] = {"green", "g", "diffuse_green"},
        [PLY_BLUE] = {"blue", "b", "diffuse_blue"},
        [PLY_SPLAT_RED] = {"f_dc_0"},
        [PLY_SPLAT_GREEN] = {"f_dc_1"},
        [PLY_SPLAT_BLUE] = {"f_dc_2"},
        [PLY_PACKED_COLOR] = {"rgb", "rgba"},
        [PLY_TEXTURE_NUMBER] = {"texnumber"},
        [PLY_VERTICES] = {"vertex1", "vertex2"},
    };
    for (PlyMeaning meaning = 0; meaning < PLY_UNUSED; meaning++) {
        for (size_t i = 0; i < 5 && names[meaning][i]; i++) {
            if (word_is(name, names[meaning][i])) return meaning;
        }
    }
    return PLY_UNUSED;
}

static bool read_type(Scanner *scanner, PlyType limit, PlyType *type) {
    Scanner ahead = *scanner;
    *type = type_named(scanner_word(&ahead));
    if (*type >= limit)
        return scanner_expected(scanner,
                                limit == PLY_FLOAT ? "a type of whole number" : "a type of number");
    *scanner = ahead;
    return true;
}

static bool read_property(Scanner *scanner, PlyHeader *header) {
    if (header->element_count == 0)
        return scanner_fail(scanner, "a property comes before any element");
    PlyElement *element = &header->elements[header->element_count - 1];
    if (element->property_count == PLY_MAX_PROPERTIES)
        return scanner_fail(scanner, "an element passes the limit of %d properties",
                            PLY_MAX_PROPERTIES);
    PlyProperty property = {.length_type = PLY_NO_TYPE};
    Scanner ahead = *scanner;
    const bool is_list = word_is(scanner_word(&ahead), "list");
    if (is_list) *scanner = ahead;
    if ((is_list && !read_type(scanner, PLY_FLOAT, &property.length_type)) ||
        !read_type(scanner, PLY_NO_TYPE, &property.type)) {
        return false;
    }
    const Word name = scanner_word(scanner);
    if (name.length == 0) return scanner_expected(scanner, "a name");
    property.meaning = meaning_of(name, is_list);
    /* The first property of a meaning counts, but an edge has two ends. */
    const bool is_edge_end = property.meaning == PLY_VERTICES && !is_list;
    if (ply_has(element, property.meaning, 1) && !is_edge_end) property.meaning = PLY_UNUSED;
    element->types[property.meaning] = property.type;
    PlyProperty *added = ARRAY_APPEND(element->properties, element->property_count);
    if (added) *added = property;
    return added || TW_OUT_OF_MEMORY(scanner->error);
}

static bool read_element(Scanner *scanner, PlyHeader *header) {
    if (header->element_count == PLY_MAX_ELEMENTS)
        return scanner_fail(scanner, "the header passes the limit of %d elements",
                            PLY_MAX_ELEMENTS);
    PlyElement *element = &header->elements[header->element_count++];
    const Word name = scanner_word(scanner);
    snprintf(element->name, sizeof element->name, "%.*s", WORD_QUOTED(name));
    for (int i = 0; i < PLY_MEANING_COUNT; i++) element->types[i] = PLY_NO_TYPE;
    Scanner ahead = *scanner;
    ScannedNumber count;
    if (!scanner_number(&ahead, &count) || !(count.value >= 0 && count.value < 1e15) ||
        count.value != floor(count.value))
        return scanner_expected(scanner, "a count");
    element->count = (uint64_t)count.value;
    return true;
}

static bool read_format(Scanner *scanner, PlyHeader *header) {
    static const char *const names[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    Scanner ahead = *scanner;
    const Word name = scanner_word(&ahead);
    for (header->encoding = 0; header->encoding <= PLY_BIG_ENDIAN; header->encoding++) {
        if (word_is(name, names[header->encoding])) return true;
    }
    return scanner_expected(scanner, "ascii, binary_little_endian or binary_big_endian");
}

/* MeshLab began the custom of naming textures in comments. */
static bool read_comment(ModelReader *reader, Scanner *scanner, PlyHeader *header) {
    if (!word_is(scanner_word(scanner), "texturefile")) return true;
    if (header->texture_count == PLY_MAX_TEXTURES)
        return scanner_fail(scanner, "the header passes the limit of %d textures",
                            PLY_MAX_TEXTURES);
    ScannedName name;
    scanner_name(scanner, &name);
    if (!*name.text) return true;
    const char *file = pool_print(&reader->pool, "%s", name.text);
    Phong *material = file ? ARRAY_APPEND(header->textures, header->texture_count) : NULL;
    if (!material) return TW_OUT_OF_MEMORY(reader->error);
    *material = phong_default(file);
    material->maps[PHONG_DIFFUSE].file = file;
    model_find_file(reader, file, NULL);
    return true;
}

static bool read_line(ModelReader *reader, Scanner *scanner, Word keyword, PlyHeader *header) {
    if (word_is(keyword, "format")) return read_format(scanner, header);
    if (word_is(keyword, "element")) return read_element(scanner, header);
    if (word_is(keyword, "property")) return read_property(scanner, header);
    if (word_is(keyword, "comment")) return read_comment(reader, scanner, header);
    /* Exporters add lines of their own, but to pass over one of these would shift the data. */
    if (!memmem(keyword.text, keyword.length, "element", strlen("element")) &&
        !memmem(keyword.text, keyword.length, "property", strlen("property"))) {
        return true;
    }
    return scanner_fail(scanner, "\"%.*s\" is not a keyword of the header", WORD_QUOTED(keyword));
}

static PlyElement *choose_element(PlyHeader *header, const char *name, PlyRole role) {
    for (PlyElement *at = header->elements; at < header->elements + header->element_count; at++) {
        if (at->count == 0 || !word_is((Word){at->name, strlen(at->name)}, name)) continue;
        at->role = role;
        return at;
    }
    return NULL;
}

static bool choose_elements(PlyHeader *header, tw_error *error) {
    header->vertices = choose_element(header, "vertex", PLY_VERTEX);
    header->faces = choose_element(header, "face", PLY_FACE);
    if (!header->faces) header->faces = choose_element(header, "tristrips", PLY_STRIP);
    if (!header->faces) header->faces = choose_element(header, "edge", PLY_EDGE);
    if (!header->vertices) return TW_FAIL(error, TW_ERROR_INVALID, "it has no vertices");
    if (!ply_has(header->vertices, PLY_X, 2)) {
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                       "its vertices have no x and y; if it holds compressed splats, export them "
                       "uncompressed");
    }
    return !header->faces || ply_has(header->faces, PLY_VERTICES, 1) ||
           TW_FAIL(error, TW_ERROR_INVALID, "its element \"%s\" has no %s", header->faces->name,
                   header->faces->role == PLY_EDGE ? "vertex1 and vertex2" : "vertex_indices");
}

bool ply_read_header(ModelReader *reader, Scanner *scanner, PlyHeader *header) {
    scanner_find_word(scanner);
    if (!word_is(scanner_word(scanner), "ply"))
        return TW_FAIL(reader->error, TW_ERROR_INVALID, "not PLY: it does not begin with \"ply\"");
    while (scanner_next_line(scanner)) {
        const Word keyword = scanner_word(scanner);
        if (word_is(keyword, "end_header") && scanner_next_line(scanner))
            return choose_elements(header, reader->error);
        if (!read_line(reader, scanner, keyword, header)) return false;
    }
    return TW_FAIL(reader->error, TW_ERROR_INVALID, "truncated: the header has no end_header");
}

void ply_free_header(PlyHeader *header) {
    for (size_t i = 0; i < header->element_count; i++) free(header->elements[i].properties);
    free(header->textures);
}

bool ply_has(const PlyElement *element, PlyMeaning first, unsigned count) {
    bool found = true;
    for (unsigned i = 0; i < count; i++) found &= element->types[first + i] != PLY_NO_TYPE;
    return found;
}
