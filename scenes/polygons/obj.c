/* Wavefront OBJ. A run of faces with one object or group and one material is a part. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "scenes/geometry/geometry.h"
#include "scenes/polygons/formats.h"
#include "scenes/polygons/mesh.h"
#include "scenes/polygons/mtl.h"

enum { MOST_NUMBERS = 7 };

/* The lists that a corner's indices count in, in the order that they are written. */
typedef enum ObjList { OBJ_POSITIONS, OBJ_UVS, OBJ_NORMALS, OBJ_LIST_COUNT } ObjList;

/* A face may come before its vertices, so the highest index is checked at the end. */
typedef struct HighestIndex {
    uint64_t index, line; /* from 1 */
} HighestIndex;

typedef struct Obj {
    ModelReader *reader;
    Scanner scanner;
    PolygonMesh mesh;
    MaterialLibrary library;
    /* The names of the parts' materials. They are looked up at the end, after every mtllib. */
    const char **material_names;
    size_t material_name_count;
    const char *node, *material; /* for the next face; the second is NULL if there is none */
    bool node_is_new, part_is_new;
    uint32_t smoothing_group;
    HighestIndex highest[OBJ_LIST_COUNT];
    size_t painted; /* the position that ZBrush's next color belongs to */
    size_t positions_at_last_face;
    tw_error damage; /* of the first vertex that could not be read */
    bool expects_faces, warned_of_statement;
} Obj;

static size_t list_length(const Obj *obj, ObjList list) {
    if (list == OBJ_POSITIONS) return obj->mesh.positions.count;
    return obj->mesh.attributes[list == OBJ_UVS ? MESH_UVS : MESH_NORMALS].row_count;
}

/* Reads the rest of the line. Returns how many numbers it has, or 0 after an error. */
static size_t read_numbers(Scanner *scanner, ScannedNumber numbers[MOST_NUMBERS], size_t least) {
    size_t count = 0;
    for (; count < least || !scanner_line_is_done(scanner); count++) {
        ScannedNumber extra;
        if (scanner_number(scanner, count < MOST_NUMBERS ? &numbers[count] : &extra)) continue;
        scanner_expected(scanner, "a number");
        return 0;
    }
    return count;
}

static bool set_color(PolygonMesh *mesh, size_t position, const float rgba[4]) {
    MeshAttribute *colors = &mesh->attributes[MESH_COLORS];
    while (colors->row_count <= position) {
        if (!polygons_add_row(mesh, MESH_COLORS, (float[4]){NAN})) return false;
    }
    memcpy(colors->values + position * 4, rgba, 4 * sizeof *rgba);
    return true;
}

/* A vertex that cannot be read keeps its number, and is an error only if a face uses it. */
static bool add_damaged_position(Obj *obj) {
    if (!obj->damage.status) obj->damage = *obj->reader->error;
    *obj->reader->error = (tw_error){0};
    const ScannedNumber nowhere[3] = {{NAN, NAN}};
    return polygons_add_position(&obj->mesh, nowhere);
}

static bool check_damage(Obj *obj) {
    if (!obj->damage.status) return true;
    for (size_t i = 0; i < obj->mesh.corner_count; i++) {
        if (!isnan(obj->mesh.positions.points[obj->mesh.corners[i]][0])) continue;
        *obj->reader->error = obj->damage;
        return false;
    }
    MODEL_WARN(obj->reader, "%s; no face uses that vertex", obj->damage.message);
    return true;
}

/* After x, y and z may come a weight, or a color with or without alpha. */
static bool read_position(Obj *obj) {
    ScannedNumber numbers[MOST_NUMBERS];
    const size_t count = read_numbers(&obj->scanner, numbers, 3);
    if (count == 0) return *obj->scanner.at && add_damaged_position(obj);
    for (int i = 0; i < 3 && count == 4 && numbers[3].stepwise != 0; i++) {
        numbers[i].value /= numbers[3].value;
        numbers[i].stepwise /= numbers[3].stepwise;
    }
    if (!polygons_add_position(&obj->mesh, numbers)) return false;
    return count < 6 ||
           set_color(&obj->mesh, obj->mesh.positions.count - 1,
                     (float[4]){numbers[3].stepwise, numbers[4].stepwise, numbers[5].stepwise});
}

static bool read_row(Obj *obj, MeshAttributeKind kind) {
    ScannedNumber numbers[MOST_NUMBERS] = {0};
    /* V may be left out, but a file that ends there was more likely cut short. */
    const size_t count = read_numbers(&obj->scanner, numbers, kind == MESH_UVS ? 1 : 3);
    if (count == 1 && !*obj->scanner.at) return scanner_expected(&obj->scanner, "a number");
    obj->expects_faces |= kind == MESH_UVS;
    return count > 0 && polygons_add_row(&obj->mesh, kind,
                                         (float[]){numbers[0].stepwise, numbers[1].stepwise,
                                                   numbers[2].stepwise});
}

static int hex_digit(char digit) {
    const char lower = text_lower(digit);
    return scanner_is_digit(digit)        ? digit - '0'
           : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10
                                          : -1;
}

/* ZBrush puts its vertex colors in comments, after the vertices of each object. Each is eight
   hexadecimal digits: a mask, red, green and blue. */
static bool read_polypaint(Obj *obj) {
    if (obj->painted < obj->positions_at_last_face &&
        obj->positions_at_last_face < obj->mesh.positions.count)
        obj->painted = obj->positions_at_last_face;
    obj->mesh.maps_replace_colors = true;
    const Word digits = scanner_word(&obj->scanner);
    for (size_t at = 0; at + 8 <= digits.length; at += 8) {
        float bytes[5] = {0};
        for (size_t i = 0; i < 4; i++) {
            const int high = hex_digit(digits.text[at + i * 2]),
                      low = hex_digit(digits.text[at + i * 2 + 1]);
            if (high < 0 || low < 0) return true;
            bytes[i] = (float)(high * 16 + low) / UINT8_MAX;
        }
        if (!set_color(&obj->mesh, obj->painted++, bytes + 1)) return false;
    }
    return true;
}

/* Steps over a whole number. Returns 0 if there is none, since indices count from 1. */
static int64_t take_index(const char **cursor) {
    const char *at = *cursor;
    const bool negative = *at == '-';
    at += negative || *at == '+';
    int64_t index = 0;
    if (!scanner_is_digit(*at)) return 0;
    for (; scanner_is_digit(*at); at++)
        index = index > INT32_MAX ? index : index * 10 + (*at - '0');
    *cursor = at;
    return negative ? -index : index;
}

/* A negative index counts back from the latest of its list. */
static uint32_t row_of(Obj *obj, ObjList list, int64_t index) {
    if (index < 0) index += (int64_t)list_length(obj, list) + 1;
    if (index <= 0) return MESH_NO_ROW;
    if ((uint64_t)index > obj->highest[list].index)
        obj->highest[list] = (HighestIndex){(uint64_t)index, obj->scanner.line};
    return index > INT32_MAX ? INT32_MAX : (uint32_t)index - 1;
}

/* Reads v, v/vt, v//vn or v/vt/vn. `form` gets a bit for each list that it has an index of. */
static bool read_corner(Obj *obj, unsigned *form) {
    Scanner *scanner = &obj->scanner;
    const char *at = scanner->at;
    int64_t indices[OBJ_LIST_COUNT] = {take_index(&at)};
    for (ObjList list = OBJ_UVS; list < OBJ_LIST_COUNT && *at == '/'; list++) {
        at++;
        indices[list] = take_index(&at);
    }
    const uint32_t position = row_of(obj, OBJ_POSITIONS, indices[OBJ_POSITIONS]);
    if (position == MESH_NO_ROW || !(scanner_ends_word(at) || *at == '#'))
        return scanner_expected(scanner, "the number of a vertex");
    scanner->at = at;
    *form = (indices[OBJ_UVS] ? 1U << OBJ_UVS : 0) | (indices[OBJ_NORMALS] ? 1U << OBJ_NORMALS : 0);
    PolygonMesh *mesh = &obj->mesh;
    const size_t corner = mesh->corner_count;
    return polygons_add_corner(mesh, position) &&
           (!indices[OBJ_UVS] ||
            polygons_set_row(mesh, MESH_UVS, corner, row_of(obj, OBJ_UVS, indices[OBJ_UVS]))) &&
           (!indices[OBJ_NORMALS] ||
            polygons_set_row(mesh, MESH_NORMALS, corner,
                             row_of(obj, OBJ_NORMALS, indices[OBJ_NORMALS])));
}

static bool add_face(Obj *obj, tw_topology topology, size_t first_corner) {
    PolygonMesh *mesh = &obj->mesh;
    if (first_corner == mesh->corner_count) return true;
    if (obj->part_is_new) {
        const char **name = ARRAY_APPEND(obj->material_names, obj->material_name_count);
        if (!name) return TW_OUT_OF_MEMORY(obj->reader->error);
        *name = obj->material;
        if (!polygons_add_part(mesh, (MeshPart){.node = obj->node_is_new ? obj->node : NULL}))
            return false;
        obj->part_is_new = obj->node_is_new = false;
    }
    obj->positions_at_last_face = mesh->positions.count;
    return polygons_add_face(mesh,
                             (MeshFace){(uint32_t)first_corner, (uint32_t)mesh->part_count - 1,
                                        obj->smoothing_group, topology});
}

static bool read_face(Obj *obj, tw_topology topology) {
    const size_t first = obj->mesh.corner_count;
    unsigned first_form = 0, form = 0;
    while (!scanner_line_is_done(&obj->scanner)) {
        if (!read_corner(obj, &form)) return false;
        if (obj->mesh.corner_count == first + 1) first_form = form;
    }
    /* OBJ has no counts and no end mark, so only an unfinished last line shows a cut. */
    if (!*obj->scanner.at &&
        (obj->mesh.corner_count - first < scene_corners(topology) || form != first_form))
        return scanner_fail(&obj->scanner, "truncated: it ends within a face");
    return add_face(obj, topology, first);
}

/* `current` is the object's name or the material's. */
static bool read_name(Obj *obj, const char **current) {
    ScannedName name;
    scanner_name(&obj->scanner, &name);
    if (*current ? strcmp(*current, name.text) == 0 : !*name.text) return true;
    *current = pool_print(&obj->reader->pool, "%s", name.text);
    obj->part_is_new = true;
    obj->node_is_new |= current == &obj->node;
    return *current || TW_OUT_OF_MEMORY(obj->reader->error);
}

/* Besides numbers and "off", files have "on", which is taken as one group. */
static void read_smoothing_group(Obj *obj) {
    ScannedNumber number;
    if (scanner_number(&obj->scanner, &number) && number.value >= 0) {
        obj->smoothing_group = (uint32_t)fmin(number.value, SMOOTH_BY_ANGLE - 1);
    } else {
        const Word word = scanner_word(&obj->scanner);
        obj->smoothing_group = word_is(word, "off")  ? SMOOTH_NEVER
                               : word_is(word, "on") ? 1
                                                     : SMOOTH_BY_ANGLE;
    }
}

/* A statement that is passed over may be a damaged vertex, which would shift every later index. */
static void pass_over(Obj *obj, Word keyword) {
    static const char *const harmless[] = {
        "bevel",      "bmat", "c_interp", "con",  "cstype",    "ctech", "curv2",  "d_interp",
        "deg",        "end",  "hole",     "lod",  "maplib",    "mg",    "parm",   "scrv",
        "shadow_obj", "sp",   "stech",    "step", "trace_obj", "trim",  "usemap", "vp"};
    for (size_t i = 0; i < sizeof harmless / sizeof *harmless; i++) {
        if (word_is(keyword, harmless[i])) return;
    }
    if (word_is(keyword, "curv") || word_is(keyword, "surf")) {
        MODEL_WARN(obj->reader,
                   "drawing without its free-form curves and surfaces; export them as polygons");
    } else if (!obj->warned_of_statement) {
        obj->warned_of_statement = true;
        MODEL_WARN(obj->reader, "line %" PRIu64 ": ignoring the unknown statement \"%.*s\"",
                   obj->scanner.line, WORD_QUOTED(keyword));
    }
}

static bool read_statement(Obj *obj) {
    const Word keyword = scanner_word(&obj->scanner);
    if (keyword.length == 0) return true;
    if (word_is(keyword, "f") || word_is(keyword, "fo")) return read_face(obj, TW_TRIANGLES);
    if (word_is(keyword, "v")) return read_position(obj);
    if (word_is(keyword, "vn")) return read_row(obj, MESH_NORMALS);
    if (word_is(keyword, "vt")) return read_row(obj, MESH_UVS);
    if (word_is(keyword, "l")) return read_face(obj, TW_LINES);
    if (word_is(keyword, "p")) return read_face(obj, TW_POINTS);
    if (*keyword.text == '#') return !word_is(keyword, "#mrgb") || read_polypaint(obj);
    if (word_is(keyword, "o") || word_is(keyword, "g")) return read_name(obj, &obj->node);
    if (word_is(keyword, "usemtl")) {
        obj->expects_faces = true;
        return read_name(obj, &obj->material);
    }
    if (word_is(keyword, "mtllib")) {
        ScannedName names;
        scanner_name(&obj->scanner, &names);
        return mtl_read_files(&obj->library, names.text);
    }
    if (word_is(keyword, "s")) {
        read_smoothing_group(obj);
    } else {
        pass_over(obj, keyword);
        scanner_name(&obj->scanner, &(ScannedName){0}); /* it may go on for several lines */
    }
    return true;
}

static bool check_indices(Obj *obj) {
    static const char *const nouns[] = {"vertex", "texture coordinate", "normal"};
    for (ObjList list = 0; list < OBJ_LIST_COUNT; list++) {
        const HighestIndex highest = obj->highest[list];
        const size_t length = list_length(obj, list);
        /* Some exporters write all three indices, whatever lists they wrote. */
        if (highest.index <= length || length == 0) continue;
        tw_error problem;
        scanner_fail(&(Scanner){.line = highest.line, .error = &problem},
                     "a face uses %s %" PRIu64 ", but there are %zu", nouns[list], highest.index,
                     length);
        if (list == OBJ_POSITIONS)
            return TW_FAIL(obj->reader->error, problem.status, "%s", problem.message);
        MODEL_WARN(obj->reader, "%s; drawing without it", problem.message);
    }
    return true;
}

static bool add_point_cloud(Obj *obj) {
    PolygonMesh *mesh = &obj->mesh;
    if (obj->expects_faces)
        return TW_FAIL(obj->reader->error, TW_ERROR_INVALID, "truncated: it ends before any face");
    MODEL_WARN(obj->reader, "it has no faces, so it may be truncated; drawing its vertices");
    mesh->attributes[MESH_NORMALS].by_position =
        list_length(obj, OBJ_NORMALS) == mesh->positions.count;
    for (uint32_t i = 0; i < mesh->positions.count; i++) {
        if (!polygons_add_corner(mesh, i)) return false;
    }
    return add_face(obj, TW_POINTS, 0);
}

static bool read_text(Obj *obj) {
    do {
        if (!read_statement(obj)) return false;
    } while (scanner_next_line(&obj->scanner));
    if (obj->mesh.positions.count == 0)
        return TW_FAIL(obj->reader->error, TW_ERROR_INVALID,
                       "not OBJ, or empty: it has no vertices");
    if (!check_indices(obj) || (obj->mesh.face_count == 0 && !add_point_cloud(obj)) ||
        !check_damage(obj) || !mtl_finish(&obj->library)) {
        return false;
    }
    for (size_t i = 0; i < obj->material_name_count; i++) {
        if (obj->material_names[i])
            obj->mesh.parts[i].material = mtl_find(&obj->library, obj->material_names[i]);
    }
    return true;
}

bool obj_read(ModelReader *reader, FileBytes *file) {
    if (!model_decode_text(file, reader->error)) return false;
    Obj obj = {.reader = reader,
               .scanner = {file->data, 1, reader->error},
               .mesh = {reader, .attributes[MESH_COLORS].by_position = true},
               .library.reader = reader,
               .part_is_new = true,
               .smoothing_group = SMOOTH_BY_ANGLE};
    bool done = read_text(&obj);
    model_free_file(file);
    done = done && polygons_add_to_scene(&obj.mesh);
    polygons_free(&obj.mesh);
    mtl_free(&obj.library);
    free(obj.material_names);
    return done;
}
