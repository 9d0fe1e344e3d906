/* Material libraries. assimp's reader drops the -o and -s options, misreads them when they have
   fewer than three numbers, and lets Tr overrule d. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"
#include "base/text.h"
#include "scenes/import/helper/importer.h"

enum { MAX_MATERIALS = 50000 };

static char *take_word(char **cursor) {
    *cursor += strspn(*cursor, " \t");
    char *word = *cursor;
    *cursor += strcspn(word, " \t");
    if (**cursor) *(*cursor)++ = 0;
    return word;
}

/* Takes up to `limit` numbers, keeps the first `count`, and returns how many there were. */
static size_t take_numbers(char **cursor, float *values, size_t count, size_t limit) {
    size_t taken = 0;
    for (double number; taken < limit && source_take_number(cursor, &number); taken++) {
        if (taken < count) values[taken] = (float)number;
    }
    return taken;
}

static void read_color(char *text, float color[3]) {
    if (take_numbers(&text, color, 3, 3) == 1) color[1] = color[2] = color[0];
}

static char *unquoted(char *name) {
    name = text_trim(name);
    size_t length = strlen(name);
    if (length < 2 || name[0] != '"' || name[length - 1] != '"') return name;
    name[length - 1] = 0;
    return name + 1;
}

static void read_map(Pool *pool, char *text, const char *folder, PhongMap *map) {
    while (*(text += strspn(text, " \t")) == '-' && strpbrk(text, " \t")) {
        const char *option = take_word(&text);
        if (strcasecmp(option, "-o") == 0) {
            take_numbers(&text, map->offset, 2, 3);
        } else if (strcasecmp(option, "-s") == 0) {
            take_numbers(&text, map->scale, 2, 3);
        } else if (take_numbers(&text, NULL, 0, 3) == 0) {
            bool on = strcasecmp(take_word(&text), "on") == 0;
            if (on && !strcasecmp(option, "-clamp")) map->wrap[0] = map->wrap[1] = TW_WRAP_CLAMP;
        }
    }
    const char *name = unquoted(text);
    bool absolute = *name == '/' || strchr(name, ':');
    if (*name) map->file = pool_print(pool, "%s%s", absolute ? "" : folder, name);
}

static void read_statement(Pool *pool, const char *keyword, char *text, const char *folder,
                           Phong *phong) {
    static const struct {
        const char *keyword;
        PhongMapKind kind;
    } maps[] = {
        {"map_Kd", PHONG_DIFFUSE},   {"map_d", PHONG_OPACITY},   {"map_Ke", PHONG_EMISSIVE},
        {"norm", PHONG_NORMAL},      {"map_Kn", PHONG_NORMAL},   {"bump", PHONG_BUMP},
        {"map_Pr", PHONG_ROUGHNESS}, {"map_Pm", PHONG_METALLIC}, {"map_bump", PHONG_BUMP},
    };
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++) {
        if (!strcasecmp(keyword, maps[i].keyword)) {
            read_map(pool, text, folder, &phong->maps[maps[i].kind]);
        }
    }
    if (!strcasecmp(keyword, "Kd")) read_color(text, phong->diffuse);
    if (!strcasecmp(keyword, "Ks")) read_color(text, phong->specular);
    if (!strcasecmp(keyword, "Ke")) read_color(text, phong->emissive);
    float value;
    if (!take_numbers(&text, &value, 1, 1)) return;
    if (!strcasecmp(keyword, "Ns")) phong->shininess = value;
    if (!strcasecmp(keyword, "Pr")) phong->roughness = value;
    if (!strcasecmp(keyword, "Pm")) phong->metallic = value;
    if (!strcasecmp(keyword, "d")) phong->opacity = value;
    if (!strcasecmp(keyword, "Tr") && phong->opacity < 0) phong->opacity = 1 - value;
}

/* Every map counts, whether or not it is drawn. */
static void note_map(Importer *importer, const char *keyword, const char *text,
                     const char *folder) {
    if (fnmatch("@(map_*|bump|norm|disp|decal|refl)", keyword, FNM_EXTMATCH | FNM_CASEFOLD)) return;
    PhongMap map = {0};
    char copy[2048];
    snprintf(copy, sizeof copy, "%s", text);
    read_map(&importer->reader.pool, copy, folder, &map);
    if (map.file) model_find_file(&importer->reader, map.file, NULL);
}

static bool parse_library(Importer *importer, char *text, const char *folder) {
    Phong *phong = NULL;
    while (text) {
        char *line = strsep(&text, "\n");
        const char *keyword = take_word(&line);
        if (strcasecmp(keyword, "newmtl") == 0) {
            if (importer->library_count == MAX_MATERIALS) {
                return TW_FAIL(importer->error, TW_ERROR_UNSUPPORTED,
                               "its libraries pass the limit of %d materials", MAX_MATERIALS);
            }
            phong = ARRAY_APPEND(importer->library, importer->library_count);
            if (!phong) return TW_OUT_OF_MEMORY(importer->error);
            *phong = phong_default(pool_print(&importer->reader.pool, "%s", text_trim(line)));
            if (!phong->name) return TW_OUT_OF_MEMORY(importer->error);
        } else if (phong) {
            note_map(importer, keyword, line, folder);
            read_statement(&importer->reader.pool, keyword, line, folder, phong);
        }
    }
    return true;
}

/* A library that cannot be had sets `problem`, and is no failure. */
static bool read_library(Importer *importer, const char *name, tw_error *problem) {
    FileBytes text = {0};
    *problem = (tw_error){0};
    char folder[512] = "";
    if (*name != '/' && !strchr(name, ':')) {
        snprintf(folder, sizeof folder, "%.*s", (int)(model_base_name(name) - name), name);
    }
    const char *path = model_find_file(&importer->reader, name, problem);
    bool found = path && model_read_file(&importer->reader, path, &text, problem) &&
                 model_decode_text(&text, problem);
    if (found) problem->status = TW_OK;
    bool done = !found || parse_library(importer, text.data, folder);
    free(text.data);
    return done;
}

bool mtl_read_libraries(Importer *importer, char *names) {
    /* Spaces separate names by the specification, but are more often part of one. */
    tw_error problem;
    while (*names) {
        char *name = names, *end = strcasestr(names, ".mtl ");
        names = end ? end + strlen(".mtl ") : names + strlen(names);
        if (end) names[-1] = 0;
        name = unquoted(name);
        if (!read_library(importer, name, &problem)) return false;
        if (!problem.status || importer->lacked_library.status) continue;
        /* It is reported only when a face needs a material that no other library has. */
        tw_error_prefix(&problem, "the material library %s", name);
        importer->lacked_library = problem;
    }
    return true;
}
