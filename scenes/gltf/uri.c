/* Data URIs, and the files that a model may name. Models come from anywhere, so one may reach only
   what lies under its folder's parent, which is enough for the usual "../textures". */
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <resolv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "scenes/gltf/reader.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

bool gltf_is_data_uri(const char *uri) {
    return strncasecmp(uri, "data:", strlen("data:")) == 0;
}

static bool read_data_uri(const char *uri, GltfBytes *bytes, tw_error *error) {
    const char *marker = strcasestr(uri, ";base64,");
    if (!marker) return TW_FAIL(error, TW_ERROR_INVALID, "the data URI is not base64");
    const char *text = marker + strlen(";base64,");
    size_t room = strlen(text) / 4 * 3 + 3;
    uint8_t *data = malloc(room);
    if (!data) return TW_OUT_OF_MEMORY(error);
    int size = b64_pton(text, data, room);
    if (size < 0) {
        free(data);
        return TW_FAIL(error, TW_ERROR_INVALID, "the data URI has damaged or truncated base64");
    }
    *bytes = (GltfBytes){data, (size_t)size};
    return true;
}

/* Exporters also write names unescaped, so a "%" that starts no escape stands for itself. */
static bool decode_path(const char *uri, char path[PATH_MAX], tw_error *error) {
    size_t length = 0;
    for (; *uri; uri++) {
        if (length == PATH_MAX - 1) return TW_FAIL(error, TW_ERROR_INVALID, "the path is too long");
        char character = *uri;
        char digits[3] = {0};
        if (character == '%') strncpy(digits, uri + 1, 2);
        if (strspn(digits, "0123456789abcdefABCDEF") == 2) {
            character = (char)strtol(digits, NULL, 16);
            uri += 2;
        }
        if (!character) return TW_FAIL(error, TW_ERROR_INVALID, "a path cannot contain %%00");
        if (character == '\\') character = '/';
        path[length++] = character;
    }
    path[length] = 0;
    return true;
}

static bool check_relative(const char *path, tw_error *error) {
    size_t scheme = strspn(path, LETTERS);
    bool has_scheme = scheme > 0 && path[scheme] == ':' && path[scheme + 1] == '/';
    if (has_scheme && scheme > 1) {
        return TW_FAIL(error, TW_ERROR_INVALID,
                       "URLs are not read; put the file beside the model and use a relative path");
    }
    if (has_scheme || path[0] == '/') {
        return TW_FAIL(error, TW_ERROR_INVALID,
                       "absolute paths are not read; use a path relative to the model");
    }
    return true;
}

/* Whether ".." takes the path above the parent. Such a path is refused whether or not it exists. */
static bool climbs_past_parent(const char *path) {
    int depth = 0;
    while (*path && depth >= -1) {
        size_t length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", 2) == 0) {
            depth--;
        } else if (length > 1 || (length == 1 && path[0] != '.')) {
            depth++;
        }
        path += length + (path[length] == '/');
    }
    return depth < -1;
}

/* Both paths are canonical. The root is no parent, or a model in /tmp could read anything. */
static bool is_within_reach(const char *folder, const char *path) {
    size_t length = (size_t)(strrchr(folder, '/') - folder);
    if (length == 0) length = strlen(folder);
    return length == 1 || (strncmp(path, folder, length) == 0 && path[length] == '/');
}

static bool fail_outside(tw_error *error) {
    return TW_FAIL(error, TW_ERROR_INVALID,
                   "files outside the model's folder and its parent are not read; move it there");
}

static bool canonical_path(const char *folder, const char *relative, char resolved[PATH_MAX],
                           tw_error *error) {
    char joined[2 * PATH_MAX];
    snprintf(joined, sizeof joined, "%s/%s", folder, relative);
    return realpath(joined, resolved) || TW_FAIL(error, TW_ERROR_SYSTEM, "%s", strerror(errno));
}

static bool read_named_file(GltfReader *reader, const char *uri, GltfBytes *bytes) {
    tw_error *error = reader->error;
    char relative[PATH_MAX] = "", model[PATH_MAX], folder[PATH_MAX], path[PATH_MAX];
    if (!decode_path(uri, relative, error) || !check_relative(relative, error)) return false;
    if (climbs_past_parent(relative)) return fail_outside(error);
    snprintf(model, sizeof model, "%s", reader->path);
    if (!canonical_path(dirname(model), ".", folder, error) ||
        !canonical_path(folder, relative, path, error)) {
        return false;
    }
    if (!is_within_reach(folder, path)) return fail_outside(error);
    return gltf_read_file(reader, path, bytes);
}

bool gltf_read_uri(GltfReader *reader, const char *uri, GltfBytes *bytes) {
    if (gltf_is_data_uri(uri)) return read_data_uri(uri, bytes, reader->error);
    if (read_named_file(reader, uri, bytes)) return true;
    tw_error_prefix(reader->error, "%s", gltf_quote(uri).text);
    return false;
}
