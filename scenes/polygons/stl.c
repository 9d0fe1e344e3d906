/* STL: triangles that share no vertices. The normals in the files are often zero or stale, and add
   nothing to the winding, so each triangle's is computed. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/integers.h"
#include "base/pages.h"
#include "base/text.h"
#include "scenes/geometry/geometry.h"
#include "scenes/phong/phong.h"
#include "scenes/polygons/colors.h"
#include "scenes/polygons/formats.h"
#include "scenes/polygons/positions.h"

/* A binary file has 80 bytes of text and a count. Each record then has a normal, three corners and
   two spare bytes. */
enum { TEXT_SIZE = 80, HEADER_SIZE = 84, RECORD_SIZE = 50, CORNERS_AT = 12, SPARE_AT = 48 };

/* CAD programs write a flat face's triangles one after another. This many vertices of such a run
   are searched for one to share, which finds nearly all that a table of every vertex would. */
enum { VERTICES_SEARCHED = 16 };

/* Normals are computed for this many triangles at once, so that their divisions overlap. */
enum { BATCH = 64 };

typedef struct Facets {
    const char *corners; /* nine floats for each, at any alignment */
    size_t stride;
    uint32_t count;
    const float *colors; /* linear rgba for each, or NULL */
} Facets;

static bool same_triples(const float *a, const float *b) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* The vertices from `run_start` up to `run_end` have the normal and the color of this one. */
static inline uint32_t find_vertex(ScenePrimitive *primitive, uint32_t run_start, uint32_t run_end,
                                   const float position[3], const float normal[3],
                                   const float *color) {
    for (uint32_t i = run_end; i > run_start && run_end - i < VERTICES_SEARCHED;) {
        if (same_triples(primitive->positions + (size_t)--i * 3, position)) return i;
    }
    const size_t vertex = primitive->vertex_count++;
    memcpy(primitive->positions + vertex * 3, position, 3 * sizeof(float));
    memcpy(primitive->normals + vertex * 3, normal, 3 * sizeof(float));
    if (color)
        memcpy(primitive->colors + vertex * 4, (float[]){color[0], color[1], color[2], 1},
               4 * sizeof(float));
    return (uint32_t)vertex;
}

static void fill_primitive(ScenePrimitive *primitive, Facets facets) {
    uint32_t run_start = 0;
    for (uint32_t first = 0; first < facets.count; first += BATCH) {
        const size_t count = min_uint(BATCH, facets.count - first);
        float positions[BATCH * 9], normals[BATCH * 3];
        for (size_t i = 0; i < count; i++)
            memcpy(positions + i * 9, facets.corners + (first + i) * facets.stride,
                   9 * sizeof(float));
        geometry_flat_normals(positions, count, normals);
        for (size_t i = 0; i < count; i++) {
            const float *normal = normals + i * 3;
            const float *color = facets.colors ? facets.colors + (first + i) * 4 : NULL;
            const uint32_t end = primitive->vertex_count;
            if (end > 0 && (!same_triples(normal, primitive->normals + (size_t)run_start * 3) ||
                            (color && !same_triples(color, color - 4)))) {
                run_start = end;
            }
            for (size_t k = 0; k < 3; k++)
                primitive->indices[(first + i) * 3 + k] = find_vertex(
                    primitive, run_start, end, positions + i * 9 + k * 3, normal, color);
        }
    }
}

/* Gives the scene's last node a primitive. */
static bool add_facets(ModelReader *reader, Facets facets) {
    Scene *scene = reader->scene;
    if (facets.count == 0) return true;
    const Phong plain = phong_default("default");
    if (scene->material_count == 0 && !phong_add_material(reader, &plain, facets.colors))
        return false;
    scene->nodes[scene->node_count - 1].first_primitive = scene->primitive_count;
    ScenePrimitive *primitive = scene_add_primitive(scene);
    if (!primitive) return TW_OUT_OF_MEMORY(reader->error);
    scene->nodes[scene->node_count - 1].primitive_count = 1;
    const size_t corners = (size_t)facets.count * 3;
    *primitive = (ScenePrimitive){
        .triangle_count = facets.count,
        .indices = pages_allocate(corners * sizeof(uint32_t)),
        .positions = pages_allocate(corners * 3 * sizeof(float)),
        .normals = pages_allocate(corners * 3 * sizeof(float)),
        .colors = facets.colors ? pages_allocate(corners * 4 * sizeof(float)) : NULL};
    if (!primitive->indices || !primitive->positions || !primitive->normals ||
        (facets.colors && !primitive->colors))
        return TW_OUT_OF_MEMORY(reader->error);
    fill_primitive(primitive, facets);
    return true;
}

/* Two conventions put five bits each of red, green and blue in the spare bytes. Materialise's files
   have "COLOR=" and the whole part's color in their text; there red is lowest, and a set top bit
   means the part's color. In VisCAM's and SolidView's blue is lowest, and the top bit must be set.
   `part` is NULL for those. */
static void read_color(uint16_t bits, const uint8_t *part, float rgb[3]) {
    const bool top_bit = bits >> 15;
    for (int i = 0; i < 3; i++) {
        const float own = (float)(bits >> 5 * (part ? i : 2 - i) & 31) * (1.0F / 31);
        rgb[i] = part ? (top_bit ? (float)part[i] / UINT8_MAX : own) : top_bit ? own : NAN;
    }
}

static uint16_t spare_bits(const FileBytes *file, size_t facet) {
    uint16_t bits;
    memcpy(&bits, file->data + HEADER_SIZE + facet * RECORD_SIZE + SPARE_AT, sizeof bits);
    return bits;
}

/* Leaves `*colors` NULL if the file means none. */
static bool read_colors(const FileBytes *file, uint32_t count, float **colors) {
    static const char mark[] = "COLOR=";
    const uint8_t *part = memmem(file->data, TEXT_SIZE - 3, mark, strlen(mark));
    if (part) part += strlen(mark);
    uint16_t any_bits = 0;
    for (size_t i = 0; i < count; i++) any_bits |= spare_bits(file, i);
    if (count == 0 || (!part && !(any_bits >> 15))) return true;
    *colors = calloc(count, 4 * sizeof **colors);
    if (!*colors) return false;
    /* Some programs state the part's color, and leave every facet's bytes zero. */
    for (size_t i = 0; i < count; i++)
        read_color(any_bits ? spare_bits(file, i) : UINT16_MAX, part, *colors + i * 4);
    colors_make_linear(*colors, count, false);
    if (!colors_any_meant(*colors, count)) {
        free(*colors);
        *colors = NULL;
    }
    return true;
}

static uint32_t stated_count(const FileBytes *file) {
    uint32_t count;
    memcpy(&count, file->data + TEXT_SIZE, sizeof count);
    return count;
}

static bool read_binary(ModelReader *reader, const FileBytes *file) {
    const size_t present = (file->size - HEADER_SIZE) / RECORD_SIZE;
    uint32_t count = stated_count(file);
    /* A program that streams its output may never go back to write the count. */
    const bool whole_records = (file->size - HEADER_SIZE) % RECORD_SIZE == 0;
    if (count == 0 && whole_records) count = (uint32_t)present;
    if (count > present) {
        return TW_FAIL(reader->error, TW_ERROR_INVALID,
                       "truncated, or not STL: it has %zu of %u triangles", present, count);
    }
    if (count < present && whole_records)
        MODEL_WARN(reader, "ignoring the triangles beyond the count in its header");
    float *colors = NULL;
    const bool done = (read_colors(file, count, &colors) || TW_OUT_OF_MEMORY(reader->error)) &&
                      add_facets(reader, (Facets){file->data + HEADER_SIZE + CORNERS_AT,
                                                  RECORD_SIZE, count, colors});
    free(colors);
    return done;
}

typedef struct Solid {
    const char *name;
    size_t first_corner;
} Solid;

typedef struct StlText {
    ModelReader *reader;
    Scanner scanner;
    Positions corners;
    Solid *solids;
    size_t solid_count;
    size_t facet_start; /* the first corner of the facet that is being read */
    bool closed;        /* by an end mark, after the last corner */
    bool after_facet;   /* the last word was "endfacet" */
} StlText;

static bool add_solid(StlText *text, const char *name) {
    const char *kept = pool_print(&text->reader->pool, "%s", name);
    Solid *solid = kept ? ARRAY_APPEND(text->solids, text->solid_count) : NULL;
    if (solid) *solid = (Solid){kept, text->corners.count};
    return solid || TW_OUT_OF_MEMORY(text->reader->error);
}

static bool read_vertex(StlText *text) {
    ScannedNumber xyz[3];
    for (int i = 0; i < 3; i++) {
        scanner_find_word(&text->scanner);
        if (!scanner_number(&text->scanner, &xyz[i]))
            return scanner_expected(&text->scanner, "a number");
    }
    text->closed = false;
    return (text->solid_count > 0 || add_solid(text, "")) &&
           (positions_add(&text->corners, xyz) || TW_OUT_OF_MEMORY(text->reader->error));
}

static bool end_facet(StlText *text) {
    const size_t count = text->corners.count - text->facet_start;
    text->facet_start = text->corners.count;
    return count == 0 || count == 3 ||
           scanner_fail(&text->scanner, "a facet has %zu vertices, and not 3", count);
}

/* The name is the rest of the line, unless the whole file is on that line. */
static bool begin_solid(StlText *text) {
    Scanner ahead = text->scanner;
    ScannedName name;
    scanner_name(&ahead, &name);
    const bool one_line = strcasestr(name.text, "facet normal");
    if (!one_line) text->scanner = ahead;
    return add_solid(text, one_line ? "" : name.text);
}

static bool starts_with(Word word, const char *keyword) {
    return word.length >= strlen(keyword) && word_is((Word){word.text, strlen(keyword)}, keyword);
}

/* Programs differ in the words around the vertices, and write "end solid", "endsolid_name" or no
   "outer loop". So only the words that matter are looked for. */
static bool read_word(StlText *text) {
    Scanner *scanner = &text->scanner;
    const Word word = scanner_word(scanner);
    text->after_facet = word_is(word, "endfacet");
    if (word_is(word, "vertex")) return read_vertex(text);
    if (word_is(word, "facet") || text->after_facet) return end_facet(text);
    if (word_is(word, "solid")) return end_facet(text) && begin_solid(text);
    const bool parted = word_is(word, "end");
    if (!parted && !starts_with(word, "endsolid")) return true;
    const Word next = parted ? scanner_word(scanner) : (Word){0};
    if (next.length > 0 && !starts_with(next, "solid")) return true;
    text->closed = true;
    const bool done = end_facet(text);
    scanner_next_line(scanner);
    return done;
}

static bool add_solids(StlText *text) {
    Scene *scene = text->reader->scene;
    scene->nodes->local = positions_recenter(&text->corners);
    for (size_t i = 0; i < text->solid_count; i++) {
        const size_t first = text->solids[i].first_corner;
        const size_t end =
            i + 1 < text->solid_count ? text->solids[i + 1].first_corner : text->corners.count;
        if (first == end) continue;
        if (!scene_add_node(scene, text->solids[i].name, 0))
            return TW_OUT_OF_MEMORY(text->reader->error);
        const Facets facets = {(const char *)text->corners.points[first], 9 * sizeof(float),
                               .count = (uint32_t)((end - first) / 3)};
        if (!add_facets(text->reader, facets)) return false;
    }
    return true;
}

/* Some programs write no end mark, and few cuts fall just after a facet. */
static bool check_ending(const StlText *text) {
    if (text->closed) return true;
    if (text->after_facet) MODEL_WARN(text->reader, "it has no endsolid, so it may be truncated");
    return text->after_facet || TW_FAIL(text->reader->error, TW_ERROR_INVALID,
                                        "truncated, or not STL: it does not end with endsolid");
}

static bool read_text(ModelReader *reader, FileBytes *file) {
    if (!model_decode_text(file, reader->error)) return false;
    StlText text = {reader, .scanner = {file->data, 1, reader->error}};
    bool done = true;
    while (done && scanner_find_word(&text.scanner)) done = read_word(&text);
    model_free_file(file);
    done = done && check_ending(&text) && add_solids(&text);
    positions_free(&text.corners);
    free(text.solids);
    return done;
}

/* A binary file may begin with "solid" too. But it has a zero byte in its count, or else over 16
   million triangles, and then its size tells. */
static bool is_binary(const FileBytes *file) {
    if (file->size < HEADER_SIZE) return false;
    return file->size == HEADER_SIZE + (size_t)stated_count(file) * RECORD_SIZE ||
           (memchr(file->data, 0, HEADER_SIZE) && !text_is_utf16(file->data));
}

static bool has_height(const Scene *scene) {
    for (uint32_t p = 0; p < scene->primitive_count; p++) {
        const ScenePrimitive *primitive = &scene->primitives[p];
        for (size_t i = 0; i < primitive->vertex_count; i++) {
            if (primitive->positions[i * 3 + 2] != scene->primitives->positions[2]) return true;
        }
    }
    return false;
}

bool stl_read(ModelReader *reader, FileBytes *file) {
    if (!(is_binary(file) ? read_binary(reader, file) : read_text(reader, file))) return false;
    /* STL states no axis, but the printers and CAD programs that use it have Z up. A drawing in X
       and Y alone has nothing to stand up, and faces the viewer as a page does. */
    if (has_height(reader->scene)) reader->scene->up = SCENE_UP_Z;
    return true;
}
