/* The Stanford polygon format. Arrays grow only with the rows that the file really has, so a count
   in the header cannot ask for memory. The faces of each texture are a part. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "scenes/geometry/geometry.h"
#include "scenes/polygons/formats.h"
#include "scenes/polygons/mesh.h"
#include "scenes/polygons/ply_header.h"

#define CONSTANT_HARMONIC 0.28209479177387814 /* 1 / (2 sqrt(pi)) */

typedef struct Ply {
    ModelReader *reader;
    PlyHeader header;
    Scanner scanner; /* its place is that in binary data too */
    const char *end;
    PolygonMesh mesh;
    const PlyElement *colored; /* the element that gives the colors, or NULL */
    bool corner_uvs;           /* otherwise any UVs are the vertices' */

    bool warned_of_values;

    /* The row that is being read. */
    const PlyElement *element;
    uint64_t row;
    double values[PLY_MEANING_COUNT];
    uint32_t strip[2]; /* the last two vertices */
    uint64_t strip_length;
} Ply;

/* Puts the row and any line before the cause, which the reader's error holds. */
static bool blame_row(const Ply *ply) {
    tw_error_prefix(ply->reader->error, "%s %" PRIu64 " of %" PRIu64, ply->element->name,
                    ply->row + 1, ply->element->count);
    if (ply->header.encoding == PLY_TEXT)
        tw_error_prefix(ply->reader->error, "line %" PRIu64, ply->scanner.line);
    return false;
}

#define FAIL_IN_ROW(ply, ...) \
    (tw_error_set((ply)->reader->error, TW_ERROR_INVALID, __VA_ARGS__), blame_row(ply))

static bool take_text(Ply *ply, PlyType type, double *value) {
    if (!scanner_find_word(&ply->scanner)) return FAIL_IN_ROW(ply, "the file is truncated");
    const Scanner start = ply->scanner;
    ScannedNumber number;
    if (scanner_number(&ply->scanner, &number)) {
        *value = number.value;
        if (type >= PLY_FLOAT || (*value >= ply_types[type].low && *value <= ply_types[type].high))
            return true;
    }
    ply->scanner = start;
    const Word word = scanner_word(&ply->scanner);
    if (!*ply->scanner.at) return FAIL_IN_ROW(ply, "the file is truncated");
    return FAIL_IN_ROW(ply, "\"%.*s\" does not fit the type %s", WORD_QUOTED(word),
                       ply_types[type].name);
}

static inline bool take_value(Ply *ply, PlyType type, double *value) {
    if (ply->header.encoding == PLY_TEXT) return take_text(ply, type, value);
    const size_t size = ply_types[type].size, left = (size_t)(ply->end - ply->scanner.at);
    if (left < size) return FAIL_IN_ROW(ply, "the file is truncated");
    union {
        uint64_t bits;
        int8_t int8;
        int16_t int16;
        int32_t int32;
        int64_t int64;
        float single;
        double twice;
    } raw = {0};
    /* A copy of a constant size is one load. The bytes past the value are then shifted out. */
    if (left >= sizeof raw) {
        memcpy(&raw, ply->scanner.at, sizeof raw);
    } else {
        memcpy(&raw, ply->scanner.at, size);
    }
    ply->scanner.at += size;
    const size_t spare = 64 - size * 8;
    raw.bits = (ply->header.encoding == PLY_BIG_ENDIAN ? __builtin_bswap64(raw.bits)
                                                       : raw.bits << spare) >>
               spare;
    switch (type) {
    case PLY_INT8:
        *value = raw.int8;
        break;
    case PLY_INT16:
        *value = raw.int16;
        break;
    case PLY_INT32:
        *value = raw.int32;
        break;
    case PLY_UINT64:
        *value = (double)raw.bits;
        break;
    case PLY_FLOAT:
        *value = raw.single;
        break;
    case PLY_DOUBLE:
        *value = raw.twice;
        break;
    default:
        *value = (double)raw.int64;
        break;
    }
    return true;
}

static bool add_face(Ply *ply, tw_topology topology, size_t first_corner, uint32_t part) {
    return polygons_add_face(&ply->mesh,
                             (MeshFace){(uint32_t)first_corner, part, SMOOTH_BY_ANGLE, topology});
}

/* Taking the two earlier vertices in a fixed order turns every other triangle around, as a strip
   needs. Triangles with a repeated vertex only join two strips. */
static bool extend_strip(Ply *ply, uint32_t vertex) {
    const uint32_t a = ply->strip[0], b = ply->strip[1];
    const bool makes_triangle = ply->strip_length >= 2 && a != b && a != vertex && b != vertex;
    ply->strip[ply->strip_length++ % 2] = vertex;
    PolygonMesh *mesh = &ply->mesh;
    return !makes_triangle || (polygons_add_corner(mesh, a) && polygons_add_corner(mesh, b) &&
                               polygons_add_corner(mesh, vertex) &&
                               add_face(ply, TW_TRIANGLES, mesh->corner_count - 3, 0));
}

static bool add_index(Ply *ply, double index) {
    const bool in_strip = ply->element->role == PLY_STRIP;
    if (in_strip && (index == -1 || index == UINT32_MAX)) {
        ply->strip_length = 0;
        return true;
    }
    const uint64_t count = ply->header.vertices->count;
    if (!(index >= 0 && index < (double)(int64_t)count && index <= INT32_MAX))
        return FAIL_IN_ROW(ply, "it uses vertex %.0f, but there are %" PRIu64 ", from 0", index,
                           count);
    return in_strip ? extend_strip(ply, (uint32_t)index)
                    : polygons_add_corner(&ply->mesh, (uint32_t)index);
}

/* Nearly all of a binary scan's faces are lists of 32-bit indices in this machine's byte order.
   This takes them up to the first that is wrong, which it leaves for add_index to name. */
static bool take_native_indices(Ply *ply, const PlyProperty *property, uint32_t *left) {
    if (ply->header.encoding != PLY_LITTLE_ENDIAN || ply->element->role != PLY_FACE ||
        property->meaning != PLY_VERTICES ||
        (property->type != PLY_INT32 && property->type != PLY_UINT32))
        return true;
    uint32_t index;
    for (; *left > 0 && (size_t)(ply->end - ply->scanner.at) >= sizeof index; --*left) {
        memcpy(&index, ply->scanner.at, sizeof index);
        if (index >= ply->header.vertices->count || index > INT32_MAX) break;
        if (!polygons_add_corner(&ply->mesh, index)) return false;
        ply->scanner.at += sizeof index;
    }
    return true;
}

/* Blender 2.7 leaves out the line "element face 0" of a point cloud. The faces' list then seems to
   belong to the vertices, whose rows do not have it. */
static bool is_stray_list(Ply *ply, const PlyProperty *property) {
    return ply->element->role == PLY_VERTEX && property->meaning == PLY_VERTICES &&
           ply->header.encoding == PLY_TEXT && scanner_line_is_done(&ply->scanner);
}

/* Reads a property's one value, or its list. */
static bool read_property(Ply *ply, const PlyProperty *property) {
    double length = 1, *value = &ply->values[property->meaning];
    if (property->length_type != PLY_NO_TYPE) {
        if (is_stray_list(ply, property)) return true;
        if (!take_value(ply, property->length_type, &length)) return false;
        if (length < 0 || length > UINT32_MAX)
            return FAIL_IN_ROW(ply, "a list cannot have %.0f values", length);
    }
    const bool drawn = ply->element == ply->header.faces;
    float uv[2];
    uint32_t count = (uint32_t)length;
    if (!take_native_indices(ply, property, &count)) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!take_value(ply, property->type, value)) return false;
        if (drawn && property->meaning == PLY_VERTICES && !add_index(ply, *value)) return false;
        if (drawn && property->meaning == PLY_CORNER_UVS && ply->corner_uvs) {
            uv[i % 2] = (float)*value;
            if (i % 2 && !polygons_add_row(&ply->mesh, MESH_UVS, uv)) return false;
        }
    }
    return true;
}

static bool add_row(Ply *ply, MeshAttributeKind kind, PlyMeaning first) {
    const double *values = &ply->values[first];
    return polygons_add_row(&ply->mesh, kind,
                            (float[4]){(float)values[0], (float)values[1], (float)values[2]});
}

static uint32_t packed_color(const Ply *ply) {
    const double value = ply->values[PLY_PACKED_COLOR];
    if (ply->element->types[PLY_PACKED_COLOR] < PLY_FLOAT)
        return fabs(value) <= UINT32_MAX ? (uint32_t)(int64_t)value : 0;
    const float single = (float)value;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return bits;
}

static bool add_color(Ply *ply) {
    double *rgb = &ply->values[PLY_RED];
    const bool plain = ply_has(ply->element, PLY_RED, 3);
    for (int i = 0; i < 3; i++) {
        /* Bytes of color are sometimes declared as signed. */
        if (plain && rgb[i] < 0 && ply->element->types[PLY_RED + i] == PLY_INT8) rgb[i] += 256;
        if (plain) continue;
        rgb[i] = ply_has(ply->element, PLY_SPLAT_RED, 3)
                     ? fmin(1, 0.5 + CONSTANT_HARMONIC * ply->values[PLY_SPLAT_RED + i])
                     : packed_color(ply) >> (16 - 8 * i) & UINT8_MAX;
    }
    return add_row(ply, MESH_COLORS, PLY_RED);
}

static bool finish_vertex(Ply *ply) {
    ScannedNumber xyz[3];
    for (int i = 0; i < 3; i++)
        xyz[i] = (ScannedNumber){ply->values[PLY_X + i], (float)ply->values[PLY_X + i]};
    const MeshAttribute *attributes = ply->mesh.attributes;
    return polygons_add_position(&ply->mesh, xyz) &&
           (!attributes[MESH_NORMALS].by_position || add_row(ply, MESH_NORMALS, PLY_NORMAL_X)) &&
           (!attributes[MESH_UVS].by_position || add_row(ply, MESH_UVS, PLY_U));
}

/* `first_uv` is the first row that the face's list of UVs gave, if it has one. */
static bool finish_face(Ply *ply, size_t first_corner, size_t first_uv) {
    PolygonMesh *mesh = &ply->mesh;
    const size_t uvs = ply->corner_uvs ? mesh->attributes[MESH_UVS].row_count - first_uv : 0;
    const size_t corners = mesh->corner_count - first_corner;
    if (uvs > 0 && uvs != corners)
        return FAIL_IN_ROW(ply, "it has %zu corners, but %zu UVs", corners, uvs);
    for (size_t i = 0; i < uvs; i++) {
        if (!polygons_set_row(mesh, MESH_UVS, first_corner + i, (uint32_t)(first_uv + i)))
            return false;
    }
    for (size_t i = 0; ply->colored == ply->element && i < corners; i++) {
        if (!polygons_set_row(mesh, MESH_COLORS, first_corner + i, (uint32_t)ply->row))
            return false;
    }
    if (ply->element->role == PLY_STRIP) return true;
    /* The last part is for the faces that have no texture, which are numbered -1 or have no UVs. */
    const double texture = ply->values[PLY_TEXTURE_NUMBER],
                 count = (double)ply->header.texture_count;
    if (texture >= count && count > 0) {
        MODEL_WARN(ply->reader, "some faces use a texture that no TextureFile comment names");
    }
    const bool textured = texture >= 0 && texture < count && (uvs > 0 || !ply->corner_uvs);
    return add_face(ply, ply->element->role == PLY_EDGE ? TW_LINES : TW_TRIANGLES, first_corner,
                    (uint32_t)(textured ? texture : count));
}

/* A row that takes some of the next line's values would shift every value after it. */
static bool finish_line(Ply *ply, uint64_t first_line) {
    if (scanner_line_is_done(&ply->scanner)) return true;
    if (ply->scanner.line != first_line) {
        ply->scanner.line = first_line;
        return FAIL_IN_ROW(ply, "it has fewer values than the header says");
    }
    if (!ply->warned_of_values) {
        MODEL_WARN(ply->reader,
                   "line %" PRIu64 ": ignoring the values of a %s that the header does not list",
                   first_line, ply->element->name);
    }
    ply->warned_of_values = true;
    scanner_next_line(&ply->scanner);
    return true;
}

/* Most properties of a binary scan's vertices are these. Returns false for any other. */
static bool take_native_float(Ply *ply, const PlyProperty *property) {
    float value;
    if (ply->header.encoding != PLY_LITTLE_ENDIAN || property->type != PLY_FLOAT ||
        property->length_type != PLY_NO_TYPE || property->meaning == PLY_VERTICES ||
        (size_t)(ply->end - ply->scanner.at) < sizeof value)
        return false;
    memcpy(&value, ply->scanner.at, sizeof value);
    ply->scanner.at += sizeof value;
    ply->values[property->meaning] = value;
    return true;
}

static bool read_row(Ply *ply) {
    const PlyElement *element = ply->element;
    const size_t first_corner = ply->mesh.corner_count;
    const size_t first_uv = ply->mesh.attributes[MESH_UVS].row_count;
    if (ply->header.encoding == PLY_TEXT) scanner_find_word(&ply->scanner);
    const uint64_t first_line = ply->scanner.line;
    ply->strip_length = 0;
    for (size_t i = 0; i < element->property_count; i++) {
        const PlyProperty *property = &element->properties[i];
        if (!take_native_float(ply, property) && !read_property(ply, property)) return false;
    }
    if (ply->header.encoding == PLY_TEXT && !finish_line(ply, first_line)) return false;
    if (element == ply->colored && !add_color(ply)) return false;
    if (element->role == PLY_VERTEX) return finish_vertex(ply);
    return element->role == PLY_SKIPPED || finish_face(ply, first_corner, first_uv);
}

static bool has_colors(const PlyElement *element) {
    return ply_has(element, PLY_RED, 3) || ply_has(element, PLY_SPLAT_RED, 3) ||
           ply_has(element, PLY_PACKED_COLOR, 1);
}

static void choose_colors(Ply *ply, const PlyElement *element) {
    polygons_drop_attribute(&ply->mesh, MESH_COLORS);
    ply->colored = element;
    ply->mesh.attributes[MESH_COLORS].by_position = element->role == PLY_VERTEX;
    ply->mesh.whole_colors = ply_has(element, PLY_RED, 3) ? element->types[PLY_RED] < PLY_FLOAT
                                                          : !ply_has(element, PLY_SPLAT_RED, 3);
}

/* MeshLab writes white vertices beside painted faces. So the faces give the colors unless the
   vertices have some other than all white or all black. */
static bool has_vertex_colors(const Ply *ply) {
    const MeshAttribute *colors = &ply->mesh.attributes[MESH_COLORS];
    const float white = ply->mesh.whole_colors ? UINT8_MAX : 1;
    for (size_t i = 0; i < colors->row_count * 4; i++) {
        if (i % 4 < 3 && colors->values[i] != (colors->values[0] > 0 ? white : 0)) return true;
    }
    return ply->colored && colors->row_count == 0; /* they come after the faces */
}

static void choose_attributes(Ply *ply) {
    const PlyElement *vertices = ply->header.vertices, *faces = ply->header.faces;
    PolygonMesh *mesh = &ply->mesh;
    ply->corner_uvs = faces && faces->role == PLY_FACE && ply_has(faces, PLY_CORNER_UVS, 1);
    mesh->attributes[MESH_NORMALS].by_position = ply_has(vertices, PLY_NORMAL_X, 3);
    mesh->attributes[MESH_UVS].by_position = !ply->corner_uvs && ply_has(vertices, PLY_U, 2);
    if (has_colors(vertices)) choose_colors(ply, vertices);
    if (ply_has(vertices, PLY_SPLAT_RED, 3) && !faces)
        MODEL_WARN(ply->reader, "drawing its Gaussian splats as points");
}

static bool read_elements(Ply *ply) {
    const PlyHeader *header = &ply->header;
    for (size_t i = 0; i <= header->texture_count; i++) {
        const Phong *material = i < header->texture_count ? &header->textures[i] : NULL;
        if (!polygons_add_part(&ply->mesh, (MeshPart){.material = material})) return false;
    }
    for (size_t i = 0; i < header->element_count; i++) {
        ply->element = &header->elements[i];
        if (ply->element == header->faces && has_colors(ply->element) && !has_vertex_colors(ply))
            choose_colors(ply, ply->element);
        memset(ply->values, 0, sizeof ply->values);
        for (ply->row = 0; ply->element->property_count > 0 && ply->row < ply->element->count;
             ply->row++) {
            if (!read_row(ply)) return false;
        }
    }
    ScannedNumber extra;
    if (header->encoding == PLY_TEXT && scanner_find_word(&ply->scanner) &&
        scanner_number(&ply->scanner, &extra))
        MODEL_WARN(ply->reader, "ignoring the rows beyond the counts in its header");
    if (header->faces) return true;
    for (uint32_t i = 0; i < ply->mesh.positions.count; i++) {
        if (!polygons_add_corner(&ply->mesh, i)) return false;
    }
    return add_face(ply, TW_POINTS, 0, 0);
}

/* Only text may have its line ends and its encoding changed. */
static bool is_binary(const FileBytes *file) {
    const char *end = strstr(file->data, "end_header");
    Scanner scanner = {.at = file->data};
    while (end && scanner.at < end && scanner_next_line(&scanner)) {
        if (word_is(scanner_word(&scanner), "format"))
            return !word_is(scanner_word(&scanner), "ascii");
    }
    return false;
}

bool ply_read(ModelReader *reader, FileBytes *file) {
    if (!is_binary(file) && !model_decode_text(file, reader->error)) return false;
    Ply ply = {.reader = reader,
               .scanner = {file->data, 1, reader->error},
               .end = file->data + file->size,
               .mesh = {reader, .maps_replace_colors = true}};
    bool done = ply_read_header(reader, &ply.scanner, &ply.header);
    if (done) choose_attributes(&ply);
    done = done && read_elements(&ply);
    model_free_file(file);
    done = done && polygons_add_to_scene(&ply.mesh);
    polygons_free(&ply.mesh);
    ply_free_header(&ply.header);
    return done;
}
