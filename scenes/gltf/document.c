/* The container (JSON text or GLB), the version and the extensions. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "scenes/gltf/reader.h"

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

static uint32_t word_at(const uint8_t *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static bool starts_with(GltfView view, const char *prefix) {
    return view.size >= strlen(prefix) && memcmp(view.data, prefix, strlen(prefix)) == 0;
}

static bool find_chunks(GltfReader *reader, GltfView *text) {
    const GltfElement *root = &reader->root;
    GltfBytes file = reader->file;
    if (file.size < GLB_HEADER_SIZE) return GLTF_FAIL(root, "truncated inside the GLB header");
    uint32_t version = word_at(file.data + 4), length = word_at(file.data + 8);
    if (version != 2) {
        return GLTF_REFUSE(root, "GLB version %" PRIu32 " is not supported, only 2", version);
    }
    if (length > file.size) {
        return GLTF_FAIL(root, "truncated: it has %zu of %" PRIu32 " bytes", file.size, length);
    }
    uint64_t offset = GLB_HEADER_SIZE;
    for (int i = 0; i == 0 || offset < length; i++) {
        uint64_t start = offset + CHUNK_HEADER_SIZE;
        if (start > length || start + word_at(file.data + offset) > length) {
            return GLTF_FAIL(root, "GLB chunk %d reaches past the end of the file", i);
        }
        GltfView chunk = {.data = file.data + start, .size = word_at(file.data + offset)};
        const uint8_t *type = file.data + offset + 4;
        if (i == 0 && memcmp(type, "JSON", 4) != 0) {
            return GLTF_FAIL(root, "the first GLB chunk is not JSON");
        }
        if (i == 0) *text = chunk;
        if (i == 1 && memcmp(type, "BIN", 4) == 0) reader->binary_chunk = chunk;
        offset = start + chunk.size;
    }
    /* Some exporters pad the text with zeros instead of spaces. */
    while (text->size > 0 && text->data[text->size - 1] == 0) text->size--;
    return true;
}

/* JSON allows a zero character in any string, but a C string would end at it. It becomes U+FFFD,
   the replacement character, whose escape has the same length. */
static void replace_zero_characters(char *text, size_t size) {
    static const char zero[] = "\\u0000", replacement[] = "\\uFFFD";
    const size_t length = strlen(zero);
    for (char *at = text, *end = text + size; (at = memmem(at, (size_t)(end - at), zero, length));
         at += length) {
        const char *first_backslash = at;
        while (first_backslash > text && first_backslash[-1] == '\\') first_backslash--;
        if ((at - first_backslash) % 2 == 0) memcpy(at, replacement, length);
    }
}

static bool parse_json(GltfReader *reader, GltfView text) {
    GltfElement *root = &reader->root;
    size_t mark = starts_with(text, TEXT_BYTE_ORDER_MARK) ? 3 : 0;
    json_error_t problem;
    errno = 0;
    root->json = json_loadb((const char *)text.data + mark, text.size - mark,
                            JSON_DECODE_INT_AS_REAL, &problem);
    if (root->json) {
        return json_is_object(root->json) || GLTF_FAIL(root, "not glTF: the JSON is not an object");
    }
    /* Jansson mostly takes a failed allocation for bad syntax. */
    if (errno == ENOMEM || !problem.text[0]) {
        return TW_OUT_OF_MEMORY(reader->error);
    }
    if (json_error_code(&problem) == json_error_premature_end_of_input) {
        return GLTF_FAIL(root, "truncated: the JSON ends early, on line %d", problem.line);
    }
    return GLTF_FAIL(root, "not glTF (JSON in UTF-8, or GLB): line %d, column %d: %s", problem.line,
                     problem.column, gltf_quote(problem.text).text);
}

static bool check_version(const GltfElement *root) {
    GltfElement asset;
    const char *version = "", *minimum = "2.0";
    if (!gltf_member(root, "asset")) return GLTF_FAIL(root, "not glTF: asset is missing");
    if (!gltf_object(root, "asset", &asset) || !gltf_require(&asset, "version")) return false;
    if (json_number_value(gltf_member(&asset, "version")) == 1)
        return GLTF_REFUSE(&asset, "glTF 1 is not supported, only 2.0");
    if (!gltf_string(&asset, "version", &version) || !gltf_string(&asset, "minVersion", &minimum)) {
        return false;
    }
    bool is_two = strncmp(version, "2.", 2) == 0;
    if (is_two && strcmp(minimum, "2.0") == 0) return true;
    return GLTF_REFUSE(&asset, "glTF %s is not supported, only 2.0",
                       gltf_quote(is_two ? minimum : version).text);
}

bool gltf_read_document(GltfReader *reader) {
    if (!gltf_read_file(reader, reader->path, &reader->file)) return false;
    GltfView text = {.data = reader->file.data, .size = reader->file.size};
    if (text.size == 0) return GLTF_FAIL(&reader->root, "the file is empty");
    if (starts_with(text, "glTF") && !find_chunks(reader, &text)) return false;
    replace_zero_characters((char *)text.data, text.size);
    if (!parse_json(reader, text)) return false;
    if (!reader->binary_chunk.data) {
        free(reader->file.data);
        reader->file = (GltfBytes){0};
    }
    gltf_note_files(reader);
    return check_version(&reader->root) && gltf_check_extensions(&reader->root);
}
