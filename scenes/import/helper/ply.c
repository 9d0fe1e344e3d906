/* Rewrites a PLY file as plain little-endian binary. assimp's reader accepts or hangs on truncated
   data, checks no index, keeps one triangle of a strip and ignores edges, so here every value is
   checked, and strips and edges become faces. */
#include <stdlib.h>
#include <string.h>

#include "scenes/import/helper/importer.h"

enum { MAX_ELEMENTS = 16, MAX_PROPERTIES = 128 };

typedef enum PlyType { CHAR, UCHAR, SHORT, USHORT, INT, UINT, FLOAT, DOUBLE, NO_TYPE } PlyType;

static const struct {
    const char *name, *alias;
    size_t size;
    double low, high;
} types[] = {
    {"char", "int8", 1, INT8_MIN, INT8_MAX},
    {"uchar", "uint8", 1, 0, UINT8_MAX},
    {"short", "int16", 2, INT16_MIN, INT16_MAX},
    {"ushort", "uint16", 2, 0, UINT16_MAX},
    {"int", "int32", 4, INT32_MIN, INT32_MAX},
    {"uint", "uint32", 4, 0, UINT32_MAX},
    {"float", "float32", 4, 0, 0},
    {"double", "float64", 8, 0, 0},
};

typedef struct PlyProperty {
    char name[64];
    PlyType type, length_type; /* NO_TYPE unless it is a list */
    bool is_index;
} PlyProperty;

typedef enum PlyRole { SKIPPED, COPIED, STRIPS, EDGES } PlyRole;

typedef struct PlyElement {
    char name[64];
    uint64_t count, faces_made;
    PlyRole role;
    PlyProperty properties[MAX_PROPERTIES];
    size_t property_count;
} PlyElement;

typedef struct Ply {
    Importer *importer;
    char *cursor, *end, texture[512];
    bool ascii, big_endian;
    PlyElement elements[MAX_ELEMENTS];
    size_t element_count;
    uint64_t vertex_count;
    FILE *body;
} Ply;

static PlyType type_named(const char *name) {
    PlyType type = 0;
    while (type < NO_TYPE && strcmp(name, types[type].name) != 0 &&
           strcmp(name, types[type].alias) != 0) {
        type++;
    }
    return type;
}

static bool add_property(Ply *ply, char words[5][64]) {
    if (ply->element_count == 0) return false;
    PlyElement *element = &ply->elements[ply->element_count - 1];
    if (element->property_count == MAX_PROPERTIES) return false;
    PlyProperty *property = &element->properties[element->property_count++];
    bool list = strcmp(words[1], "list") == 0;
    property->length_type = list ? type_named(words[2]) : NO_TYPE;
    property->type = type_named(words[list ? 3 : 1]);
    memcpy(property->name, words[list ? 4 : 2], sizeof property->name);
    property->is_index = list ? !strncmp(property->name, "vertex_ind", strlen("vertex_ind"))
                              : !strcmp(words[2], "vertex1") || !strcmp(words[2], "vertex2");
    return *property->name && property->type != NO_TYPE && (!list || property->length_type < FLOAT);
}

static bool add_element(Ply *ply, char words[5][64]) {
    if (ply->element_count == MAX_ELEMENTS) return false;
    PlyElement *element = &ply->elements[ply->element_count++];
    memcpy(element->name, words[1], sizeof element->name);
    char *end;
    element->count = strtoull(words[2], &end, 10);
    if (strcmp(element->name, "vertex") == 0) ply->vertex_count = element->count;
    return end != words[2] && !*end;
}

static bool read_header(Ply *ply) {
    for (bool first = true;; first = false) {
        char *line = ply->cursor, *end = strchr(line, '\n'), words[5][64] = {""};
        if (end) *end = 0;
        sscanf(line, "%63s %63s %63s %63s %63s", words[0], words[1], words[2], words[3], words[4]);
        if (first && strcmp(words[0], "ply") != 0 && strcmp(words[0], "PLY") != 0) {
            return IMPORT_FAIL(ply->importer, "not PLY: it does not begin with \"ply\"");
        }
        if (!end) return IMPORT_FAIL(ply->importer, "truncated: the header has no end_header");
        ply->cursor = end + 1;
        if (strcmp(words[0], "end_header") == 0) return true;
        sscanf(line, " comment TextureFile %511[^\r]", ply->texture);
        if (strcmp(words[0], "format") == 0) {
            ply->big_endian = strcmp(words[1], "binary_big_endian") == 0;
        }
        /* Exporters add lines of their own, but one of these that is passed over shifts the data.
         */
        const bool is_element = !strcmp(words[0], "element");
        const bool is_property = !strcmp(words[0], "property");
        if ((strcasestr(words[0], "element") && !(is_element && add_element(ply, words))) ||
            (strcasestr(words[0], "property") && !(is_property && add_property(ply, words)))) {
            return IMPORT_FAIL(ply->importer, "cannot read the header line \"%.80s\"", line);
        }
    }
}

/* The vertices are kept, and the best one of faces, strips and edges. */
static void choose_roles(Ply *ply) {
    static const char *const names[] = {
        [COPIED] = "face", [STRIPS] = "tristrips", [EDGES] = "edge"};
    bool chosen = false;
    for (PlyRole role = COPIED; role <= EDGES; role++) {
        for (PlyElement *at = ply->elements; at < ply->elements + ply->element_count; at++) {
            if (strcmp(at->name, "vertex") == 0) at->role = COPIED;
            if (chosen || at->count == 0 || strcmp(at->name, names[role]) != 0) continue;
            at->role = role;
            chosen = true;
        }
    }
}

static bool take_value(Ply *ply, PlyType type, double *value) {
    if (ply->ascii) {
        return source_take_number(&ply->cursor, value) &&
               (type >= FLOAT || (*value >= types[type].low && *value <= types[type].high));
    }
    size_t size = types[type].size;
    if ((size_t)(ply->end - ply->cursor) < size) return false;
    union {
        uint64_t bits;
        float single;
        double twice;
    } raw = {0};
    for (size_t i = 0; i < size; i++) {
        raw.bits = raw.bits << 8 | (uint8_t)ply->cursor[ply->big_endian ? i : size - 1 - i];
    }
    ply->cursor += size;
    *value = type == FLOAT ? raw.single : type == DOUBLE ? raw.twice : (double)raw.bits;
    if (type<FLOAT && * value> types[type].high) *value += 2 * types[type].low;
    return true;
}

static void put_value(Ply *ply, PlyType type, double value) {
    float single = (float)value;
    int64_t whole = type < FLOAT ? (int64_t)value : 0;
    const void *bytes = type == FLOAT ? (void *)&single : type == DOUBLE ? (void *)&value : &whole;
    fwrite_unlocked(bytes, types[type].size, 1, ply->body);
}

/* The run of indices since the last restart. */
typedef struct PlyStrip {
    double previous[2];
    uint64_t length;
} PlyStrip;

static void extend_strip(Ply *ply, PlyElement *element, PlyStrip *strip, double index) {
    double a = strip->previous[strip->length % 2], b = strip->previous[1 - strip->length % 2];
    bool is_edge = element->role == EDGES && strip->length == 1;
    if (is_edge || (strip->length >= 2 && a != b && a != index && b != index)) {
        put_value(ply, UCHAR, is_edge ? 2 : 3);
        /* Taking the slots in a fixed order turns every other triangle around, as strips need. */
        put_value(ply, UINT, strip->previous[0]);
        if (!is_edge) put_value(ply, UINT, strip->previous[1]);
        put_value(ply, UINT, index);
        element->faces_made++;
    }
    strip->previous[strip->length++ % 2] = index;
}

static bool fail_in(Ply *ply, const PlyElement *element, uint64_t row) {
    bool at_end = !ply->ascii || !strchr(ply->cursor + strspn(ply->cursor, " \t\n"), '\n');
    return IMPORT_FAIL(ply->importer, "%s in %s %ju of %ju",
                       at_end ? "truncated: it ends" : "a value does not fit the header,",
                       element->name, (uintmax_t)row + 1, (uintmax_t)element->count);
}

static bool convert_row(Ply *ply, PlyElement *element, uint64_t row) {
    PlyStrip strip = {0};
    for (size_t i = 0; i < element->property_count; i++) {
        const PlyProperty *property = &element->properties[i];
        double length = 1, value;
        if (property->length_type != NO_TYPE) {
            if (!take_value(ply, property->length_type, &length) || length < 0) {
                return fail_in(ply, element, row);
            }
            if (element->role == COPIED) put_value(ply, property->length_type, length);
        }
        for (uint32_t left = (uint32_t)length; left > 0; left--) {
            if (!take_value(ply, property->type, &value)) return fail_in(ply, element, row);
            if (element->role == COPIED) put_value(ply, property->type, value);
            if (!property->is_index || element->role == SKIPPED) continue;
            if (element->role == STRIPS && (value == -1 || value == UINT32_MAX)) {
                strip.length = 0;
            } else if (!(value >= 0 && value < (double)ply->vertex_count)) {
                return IMPORT_FAIL(ply->importer, "%s %ju uses vertex %.0f, but there are %ju",
                                   element->name, (uintmax_t)row + 1, value,
                                   (uintmax_t)ply->vertex_count);
            } else if (element->role != COPIED) {
                extend_strip(ply, element, &strip, value);
            }
        }
    }
    return true;
}

static bool convert_body(Ply *ply) {
    for (PlyElement *at = ply->elements; at < ply->elements + ply->element_count; at++) {
        if (at->property_count == 0) at->role = SKIPPED;
        for (uint64_t row = 0; at->property_count > 0 && row < at->count; row++) {
            if (!strcmp(at->name, "vertex")) put_value(ply, UCHAR, 1); /* see write_header */
            if (!convert_row(ply, at, row)) return false;
            /* A row that ends within a line would shift every value after it. */
            if (ply->ascii && !strchr("\n", ply->cursor[strspn(ply->cursor, " \t")])) {
                return IMPORT_FAIL(ply->importer,
                                   "%s %ju has more or fewer values than the header says", at->name,
                                   (uintmax_t)row + 1);
            }
        }
    }
    double extra;
    if (ply->ascii && source_take_number(&ply->cursor, &extra)) {
        importer_warn(ply->importer, "ignoring the rows beyond the counts in its header");
    }
    return true;
}

static void write_header(const Ply *ply, FILE *file) {
    fputs("ply\nformat binary_little_endian 1.0\n", file);
    for (const PlyElement *at = ply->elements; at < ply->elements + ply->element_count; at++) {
        if (at->role == STRIPS || at->role == EDGES) {
            fprintf(file, "element face %ju\nproperty list uchar uint vertex_indices\n",
                    (uintmax_t)at->faces_made);
        }
        if (at->role != COPIED) continue;
        fprintf(file, "element %s %ju\n", at->name, (uintmax_t)at->count);
        /* assimp would take a first byte that looks like a line end for a part of the header. */
        if (!strcmp(at->name, "vertex")) fputs("property uchar padding\n", file);
        for (size_t i = 0; i < at->property_count; i++) {
            const PlyProperty *property = &at->properties[i];
            fputs("property ", file);
            if (property->length_type != NO_TYPE) {
                fprintf(file, "list %s ", types[property->length_type].name);
            }
            fprintf(file, "%s %s\n", types[property->type].name, property->name);
        }
    }
    fputs("end_header\n", file);
}

/* The file's one material, which only a comment can give a texture. */
static bool add_material(const Ply *ply) {
    Phong *phong = ply->importer->library = malloc(sizeof *phong);
    if (!phong) return TW_OUT_OF_MEMORY(ply->importer->error);
    *phong = phong_default("default");
    if (*ply->texture)
        phong->maps[PHONG_DIFFUSE].file =
            pool_print(&ply->importer->reader.pool, "%s", ply->texture);
    return true;
}

static bool convert(Ply *ply) {
    Importer *importer = ply->importer;
    FileBytes *file = &importer->file, body = {0};
    ply->ascii = !strstr(file->data, "format binary");
    if (ply->ascii && !model_decode_text(file, importer->error)) return false;
    ply->cursor = file->data;
    ply->end = file->data + file->size;
    if (!read_header(ply) || !add_material(ply)) return false;
    if (ply->vertex_count == 0) return IMPORT_FAIL(importer, "it has no vertices");
    choose_roles(ply);
    ply->body = open_memstream(&body.data, &body.size);
    if (!ply->body) return TW_OUT_OF_MEMORY(importer->error);
    bool done = convert_body(ply), stored = !ferror(ply->body);
    stored &= fclose(ply->body) == 0;
    free(file->data);
    *file = (FileBytes){0};
    FILE *whole = done && stored ? open_memstream(&file->data, &file->size) : NULL;
    if (whole) {
        write_header(ply, whole);
        stored = fwrite(body.data, 1, body.size, whole) == body.size;
        stored &= fclose(whole) == 0;
    }
    free(body.data);
    return done && ((whole && stored) || TW_OUT_OF_MEMORY(importer->error));
}

bool ply_prepare(Importer *importer) {
    Ply ply = {.importer = importer};
    return convert(&ply);
}
