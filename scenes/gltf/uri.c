/* Data URIs, and the files that a model names. */
#include <resolv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "scenes/gltf/reader.h"
#include "scenes/reach.h"

enum { BASE64_NO_MEMORY = -2 };

bool gltf_is_data_uri(const char *uri) {
    return strncasecmp(uri, "data:", strlen("data:")) == 0;
}

/* As b64_pton, but the last group may lack its padding, as browsers allow. */
static int decode_base64(const char *text, uint8_t *data, size_t room) {
    const int size = b64_pton(text, data, room);
    const size_t length = strlen(text), loose = length % 4;
    if (size >= 0 || loose < 2) return size;
    char *padded;
    if (asprintf(&padded, "%s%s", text, loose == 2 ? "==" : "=") < 0) return BASE64_NO_MEMORY;
    const int padded_size = b64_pton(padded, data, room);
    free(padded);
    return padded_size;
}

static bool read_data_uri(const char *uri, GltfBytes *bytes, tw_error *error) {
    const char *marker = strcasestr(uri, ";base64,");
    if (!marker) return TW_FAIL(error, TW_ERROR_INVALID, "the data URI is not base64");
    const char *text = marker + strlen(";base64,");
    size_t room = strlen(text) / 4 * 3 + 3;
    uint8_t *data = malloc(room);
    if (!data) return TW_OUT_OF_MEMORY(error);
    int size = decode_base64(text, data, room);
    if (size < 0) {
        free(data);
        if (size == BASE64_NO_MEMORY) return TW_OUT_OF_MEMORY(error);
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

static bool find_file(const GltfReader *reader, const char *uri, char path[PATH_MAX],
                      tw_error *error) {
    char name[PATH_MAX] = "";
    return decode_path(uri, name, error) &&
           reach_resolve(reader->options, reader->path, name, path, error);
}

void gltf_note_files(const GltfReader *reader) {
    static const char *const arrays[][2] = {{"buffers", "a buffer of the scene"},
                                            {"images", "a texture of the scene"}};
    for (size_t i = 0; reader->options->inputs.note && i < sizeof arrays / sizeof *arrays; i++) {
        const json_t *array = gltf_member(&reader->root, arrays[i][0]);
        for (size_t k = 0; k < json_array_size(array); k++) {
            const char *uri = json_string_value(json_object_get(json_array_get(array, k), "uri"));
            char path[PATH_MAX];
            if (uri && !gltf_is_data_uri(uri) && find_file(reader, uri, path, NULL))
                file_note(&reader->options->inputs, path, arrays[i][1]);
        }
    }
}

bool gltf_read_uri(GltfReader *reader, const char *uri, GltfBytes *bytes) {
    if (gltf_is_data_uri(uri)) return read_data_uri(uri, bytes, reader->error);
    char path[PATH_MAX];
    if (find_file(reader, uri, path, reader->error) && gltf_read_file(reader, path, bytes))
        return true;
    tw_error_prefix(reader->error, "%s", gltf_quote(uri).text);
    return false;
}
