/* Finds the files that a model names, under the same folder rules as glTF's. */
#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "scenes/phong/reader.h"
#include "scenes/reach.h"

/* A table's value holds an address in the reader's pool. */
static const char *text_at(const uint64_t *value) {
    const char *text = NULL;
    if (value) memcpy(&text, value, sizeof text);
    return text;
}

static const char *keep_text(ModelReader *reader, uint64_t *value, const char *text) {
    const char *copy = value ? pool_print(&reader->pool, "%s", text) : NULL;
    if (copy) memcpy(value, &copy, sizeof copy);
    return copy;
}

static uint64_t caseless_key(const char *name, size_t length, uint64_t folder) {
    char lower[NAME_MAX + 1] = "";
    for (size_t i = 0; i < length && i < NAME_MAX; i++) lower[i] = text_lower(name[i]);
    return table_key_of_text(lower, folder);
}

/* Lists a folder the first time that it is met, however its path is spelled, and gives its key. Of
   names that differ only in case the least is kept, so that the order of entries does not matter.
 */
static uint64_t list_folder(ModelReader *reader, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return 0;
    const uint64_t folder = table_key_of_text("", status.st_ino) + status.st_dev;
    uint64_t *visits = table_at(&reader->spellings, table_key_of_text("/", folder));
    DIR *listing = visits && (*visits)++ == 0 ? opendir(path) : NULL;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        uint64_t *value = table_at(&reader->spellings, caseless_key(name, strlen(name), folder));
        const char *least = text_at(value);
        if (!least || strcmp(name, least) < 0) keep_text(reader, value, name);
    }
    if (listing) closedir(listing);
    return folder;
}

/* Respells each part of a relative path as its folder does, if only the letter case differs. */
static void match_case(ModelReader *reader, char *name) {
    const int model_folder = (int)(model_base_name(reader->path) - reader->path);
    for (char *part = name; *part;) {
        const size_t length = strcspn(part, "/");
        char path[2 * PATH_MAX + 2];
        const int end = snprintf(path, sizeof path, "%.*s./%.*s", model_folder, reader->path,
                                 (int)(part + length - name), name);
        struct stat status;
        if ((size_t)end >= sizeof path) return;
        if (lstat(path, &status) != 0) {
            path[(size_t)end - length] = 0;
            const uint64_t key = caseless_key(part, length, list_folder(reader, path));
            const char *spelling = text_at(table_find(&reader->spellings, key));
            if (!spelling || strlen(spelling) != length) return;
            memcpy(part, spelling, length);
        }
        part += length + (part[length] == '/');
    }
}

static bool find_at(ModelReader *reader, const char *folder, const char *name,
                    char resolved[PATH_MAX], tw_error *problem) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", folder, name);
    for (char *slash = path; (slash = strchr(slash, '\\'));) *slash = '/';
    if (reach_resolve(reader->options, reader->path, path, resolved, problem)) return true;
    match_case(reader, path);
    return reach_resolve(reader->options, reader->path, path, resolved, NULL);
}

const char *model_find_file(ModelReader *reader, const char *name, tw_error *problem) {
    const uint64_t key = table_key_of_text(name, 0);
    const char *path = text_at(table_find(&reader->paths, key));
    if (path) return path;
    char resolved[PATH_MAX];
    tw_error cause;
    bool found = find_at(reader, "", name, resolved, &cause);
    /* A path from the author's machine: look for the file where it is usually shipped. */
    static const char *const places[] = {"", "textures/", "../textures/"};
    for (size_t i = 0; !found && i < sizeof places / sizeof *places; i++) {
        found = find_at(reader, places[i], model_base_name(name), resolved, NULL);
    }
    if (!found) {
        if (problem) *problem = cause;
        return NULL;
    }
    file_note(&reader->options->inputs, resolved, "a texture or material library of the scene");
    path = keep_text(reader, table_at(&reader->paths, key), resolved);
    if (!path) (void)TW_OUT_OF_MEMORY(problem);
    return path;
}
