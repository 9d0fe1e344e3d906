#include "scenes/polygons/mtl.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "scenes/polygons/scanner.h"

enum { MAX_MATERIALS = 1000000 };

/* The table of names also has each name without what may be a comment. */
enum { WHOLE_NAME, NAME_BEFORE_COMMENT };

typedef struct MtlFile {
    MaterialLibrary *library;
    const char *name;
    int folder_length; /* of the name; the maps' paths start from there */
    Scanner scanner;
    Phong *material; /* NULL before the first newmtl */
    bool warned;
} MtlFile;

static bool is_absolute(const char *name) {
    return *name == '/' || strchr(name, ':');
}

static char *unquoted(char *name) {
    name = text_trim(name);
    const size_t length = strlen(name);
    if (length < 2 || name[0] != '"' || name[length - 1] != '"') return name;
    name[length - 1] = 0;
    return name + 1;
}

/* Takes up to three numbers, keeps the first `count`, and returns how many there were. */
static size_t take_numbers(Scanner *scanner, float *values, size_t count) {
    size_t taken = 0;
    for (ScannedNumber number; taken < 3 && scanner_number(scanner, &number); taken++) {
        if (taken < count) values[taken] = (float)number.value;
    }
    return taken;
}

/* A last word is the file's name, even if it begins with a hyphen. */
static bool take_option(Scanner *scanner, PhongMap *map) {
    Scanner ahead = *scanner;
    const Word option = scanner_word(&ahead);
    if (*option.text != '-' || scanner_line_is_done(&ahead)) return false;
    *scanner = ahead;
    if (word_is(option, "-o")) {
        take_numbers(scanner, map->offset, 2);
    } else if (word_is(option, "-s")) {
        take_numbers(scanner, map->scale, 2);
    } else if (word_is(option, "-bm")) {
        take_numbers(scanner, &map->strength, 1);
    } else if (take_numbers(scanner, NULL, 0) == 0) {
        const bool on = word_is(scanner_word(scanner), "on");
        if (on && word_is(option, "-clamp")) map->wrap[0] = map->wrap[1] = TW_WRAP_CLAMP;
    }
    return true;
}

/* Options may follow the name as well, as in "bump wall.png -bm 0.5". */
static void cut_last_options(char *name, PhongMap *map) {
    char *options = strstr(name, " -bm ");
    if (!options) return;
    for (Scanner scanner = {.at = options}; take_option(&scanner, map);) continue;
    *options = 0;
}

static const char *map_path(const MtlFile *file, char *written) {
    const char *name = unquoted(written);
    return pool_print(&file->library->reader->pool, "%.*s%s",
                      is_absolute(name) ? 0 : file->folder_length, file->name, name);
}

/* Every map's file is looked for, drawn or not, so that no output can replace it. */
static bool read_map(MtlFile *file, PhongMap *map) {
    ModelReader *reader = file->library->reader;
    while (take_option(&file->scanner, map)) continue;
    if (scanner_line_is_done(&file->scanner) && *file->scanner.at != '#') return true;
    ScannedName name;
    scanner_name(&file->scanner, &name);
    cut_last_options(name.text, map);
    map->file = map_path(file, name.text);
    if (map->file && !model_find_file(reader, map->file, NULL) && scanner_cut_comment(name.text)) {
        map->file = map_path(file, name.text);
        if (map->file) model_find_file(reader, map->file, NULL);
    }
    return map->file || TW_OUT_OF_MEMORY(reader->error);
}

/* Returns `undrawn` for a map that has no effect here, and NULL for any other statement. */
static PhongMap *map_named(Phong *material, Word keyword, PhongMap *undrawn) {
    static const struct {
        const char *keyword;
        PhongMapKind kind;
    } maps[] = {
        {"map_kd", PHONG_DIFFUSE},   {"map_d", PHONG_OPACITY},   {"map_ke", PHONG_EMISSIVE},
        {"norm", PHONG_NORMAL},      {"map_kn", PHONG_NORMAL},   {"bump", PHONG_BUMP},
        {"map_pr", PHONG_ROUGHNESS}, {"map_pm", PHONG_METALLIC}, {"map_bump", PHONG_BUMP},
    };
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++) {
        if (word_is(keyword, maps[i].keyword)) return &material->maps[maps[i].kind];
    }
    const bool is_map = (keyword.length > 4 && word_is((Word){keyword.text, 4}, "map_")) ||
                        word_is(keyword, "disp") || word_is(keyword, "decal") ||
                        word_is(keyword, "refl");
    return is_map ? undrawn : NULL;
}

/* One number stands for all three of a color. Returns false if there are none, or only two. */
static bool read_values(Scanner *scanner, float *values, size_t count) {
    float read[3];
    const size_t taken = take_numbers(scanner, read, 3);
    if (taken == 0 || (count == 3 && taken == 2)) return false;
    for (size_t i = 0; i < count; i++) values[i] = read[taken == 1 ? 0 : i];
    return true;
}

/* Returns false for a statement that it knows and cannot read. */
static bool read_factor(Scanner *scanner, Word keyword, Phong *material) {
    if (word_is(keyword, "kd")) return read_values(scanner, material->diffuse, 3);
    if (word_is(keyword, "ks")) return read_values(scanner, material->specular, 3);
    if (word_is(keyword, "ke")) return read_values(scanner, material->emissive, 3);
    if (word_is(keyword, "ns")) return read_values(scanner, &material->shininess, 1);
    if (word_is(keyword, "pr")) return read_values(scanner, &material->roughness, 1);
    if (word_is(keyword, "pm")) return read_values(scanner, &material->metallic, 1);
    if (word_is(keyword, "d")) return read_values(scanner, &material->opacity, 1);
    if (!word_is(keyword, "tr") || material->opacity >= 0) return true;
    float transparency;
    if (!read_values(scanner, &transparency, 1)) return false;
    material->opacity = 1 - transparency;
    return true;
}

static bool add_name(MaterialLibrary *library, const char *name, uint64_t form) {
    uint64_t *first = table_at(&library->names, table_key_of_text(name, form));
    if (first && !*first) *first = library->count;
    return first != NULL;
}

static bool begin_material(MtlFile *file) {
    MaterialLibrary *library = file->library;
    ModelReader *reader = library->reader;
    if (library->count == MAX_MATERIALS) {
        return TW_FAIL(reader->error, TW_ERROR_UNSUPPORTED,
                       "its libraries pass the limit of %d materials", MAX_MATERIALS);
    }
    ScannedName name;
    scanner_name(&file->scanner, &name);
    const char *kept = pool_print(&reader->pool, "%s", name.text);
    file->material = kept ? ARRAY_APPEND(library->materials, library->count) : NULL;
    if (!file->material) return TW_OUT_OF_MEMORY(reader->error);
    *file->material = phong_default(kept);
    file->material->diffuse_tints_map = file->material->map_has_opacity = true;
    scanner_cut_comment(name.text);
    return (add_name(library, kept, WHOLE_NAME) &&
            add_name(library, name.text, NAME_BEFORE_COMMENT)) ||
           TW_OUT_OF_MEMORY(reader->error);
}

static bool read_statement(MtlFile *file) {
    const Word keyword = scanner_word(&file->scanner);
    if (word_is(keyword, "newmtl")) return begin_material(file);
    if (!file->material) return true;
    PhongMap undrawn = {0}, *map = map_named(file->material, keyword, &undrawn);
    if (map) return read_map(file, map);
    Scanner values = file->scanner;
    if (read_factor(&file->scanner, keyword, file->material) || file->warned) return true;
    if (scanner_line_is_done(&values)) return true;
    ScannedName text;
    scanner_name(&values, &text);
    MODEL_WARN(file->library->reader,
               "%s: line %" PRIu64 ": ignoring %.*s, since it cannot be \"%.60s\"", file->name,
               values.line, WORD_QUOTED(keyword), text.text);
    file->warned = true;
    return true;
}

/* A file that cannot be had sets `problem`, and is no failure. */
static bool read_file(MaterialLibrary *library, const char *name, tw_error *problem) {
    ModelReader *reader = library->reader;
    const char *path = model_find_file(reader, name, problem);
    if (!path) return true;
    uint64_t *times = table_at(&library->files, table_key_of_text(path, 0));
    if (!times) return TW_OUT_OF_MEMORY(reader->error);
    FileBytes text = {0};
    bool done = true;
    if ((*times)++ == 0 && model_read_file(reader, path, &text, problem) &&
        model_decode_text(&text, problem)) {
        MtlFile file = {library, name, is_absolute(name) ? 0 : (int)(model_base_name(name) - name),
                        .scanner = {text.data, 1, reader->error}};
        for (; done && scanner_find_word(&file.scanner); scanner_next_line(&file.scanner))
            done = read_statement(&file);
    }
    free(text.data);
    return done;
}

bool mtl_read_files(MaterialLibrary *library, char *names) {
    /* Spaces separate names by the specification, but are more often part of one. */
    while (*names && *names != '#') {
        char *name = names, *end = strcasestr(names, ".mtl ");
        names = end ? text_trim(end + strlen(".mtl ")) : names + strlen(names);
        if (end) end[strlen(".mtl")] = 0;
        if (!file_has_extension(name, ".mtl")) scanner_cut_comment(name);
        name = unquoted(name);
        tw_error problem = {0};
        if (!read_file(library, name, &problem)) return false;
        if (!problem.status || library->lack.status) continue;
        tw_error_prefix(&problem, "the material library %s", name);
        library->lack = problem;
    }
    return true;
}

bool mtl_finish(MaterialLibrary *library) {
    if (!library->lack.status || library->count > 0) return true;
    const char *model = model_base_name(library->reader->path);
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s.mtl", (int)(strrchr(model, '.') - model), model);
    return read_file(library, name, NULL);
}

const Phong *mtl_find(MaterialLibrary *library, const char *name) {
    ScannedName bare;
    snprintf(bare.text, sizeof bare.text, "%s", name);
    const bool commented = scanner_cut_comment(bare.text);
    const uint64_t *found = table_find(&library->names, table_key_of_text(name, WHOLE_NAME));
    if (!found) {
        const uint64_t form = commented ? WHOLE_NAME : NAME_BEFORE_COMMENT;
        found = table_find(&library->names, table_key_of_text(bare.text, form));
    }
    if (found) return &library->materials[*found - 1];
    /* Exporters write these names for faces that have no material. */
    if (!*name || !strcmp(name, "None") || !strcmp(name, "(null)") ||
        !strcmp(name, "DefaultMaterial"))
        return NULL;
    if (library->lack.status) {
        MODEL_MISS(library->reader, "%s", library->lack.message);
    } else {
        MODEL_WARN(library->reader, "drawing without the material %s: no library has it", name);
    }
    return NULL;
}

void mtl_free(MaterialLibrary *library) {
    free(library->materials);
    free(library->names.entries);
    free(library->files.entries);
}
