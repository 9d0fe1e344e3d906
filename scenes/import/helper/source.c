/* The model's file. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "scenes/import/helper/importer.h"

enum { STL_HEADER_SIZE = 84, STL_TRIANGLE_SIZE = 50 };

bool source_take_number(char **cursor, double *number) {
    char *start = *cursor + strspn(*cursor, " \t\n"), word[64], *end;
    size_t length = strcspn(start, " \t\n");
    if (length == 0 || length >= sizeof word) return false;
    memcpy(word, start, length);
    word[length] = 0;
    char *comma = strchr(word, ',');
    if (comma) *comma = '.';
    double value = strtod(word, &end);
    if (*end) return false;
    *number = value;
    *cursor = start + length;
    return true;
}

/* Binary files may begin with "solid" too, but only they have a zero in the triangle count. */
static bool prepare_stl(Importer *importer) {
    FileBytes *file = &importer->file;
    if (file->size >= STL_HEADER_SIZE && strlen(file->data) < STL_HEADER_SIZE &&
        !text_is_utf16(file->data)) {
        uint32_t count;
        memcpy(&count, file->data + STL_HEADER_SIZE - sizeof count, sizeof count);
        size_t present = (file->size - STL_HEADER_SIZE) / STL_TRIANGLE_SIZE;
        file->size = STL_HEADER_SIZE + (size_t)count * STL_TRIANGLE_SIZE;
        return count <= present ||
               IMPORT_FAIL(importer, "truncated, or not STL: it has %zu of %u triangles", present,
                           count);
    }
    if (!model_decode_text(file, importer->error)) return false;
    /* Some programs write keywords in capitals, which assimp does not know. */
    const char *last = NULL;
    for (char *at = file->data; *at; at++) {
        if (*at >= 'A' && *at <= 'Z') *at += 'a' - 'A';
    }
    for (const char *at = file->data; (at = strstr(at, "vertex")); at++) last = at;
    return strstr(last ? last : file->data, "endsolid") ||
           IMPORT_FAIL(importer, "truncated, or not STL: it does not end with endsolid");
}

/* assimp fails on a color that has spaces between its tag and its first number. */
static void trim_after_tags(FileBytes *xml) {
    char *to = xml->data;
    for (const char *from = xml->data; *from;) {
        *to = *from++;
        if (*to++ == '>') from += strspn(from, " \t\n");
    }
    *to = 0;
    xml->size = (size_t)(to - xml->data);
}

bool source_read_model(Importer *importer) {
    FileBytes *file = &importer->file;
    if (!model_read_file(&importer->reader, importer->path, file, importer->error)) return false;
    if (file->size == 0) return IMPORT_FAIL(importer, "the file is empty");

    if (importer->format == IMPORT_PLY) return ply_prepare(importer);
    if (importer->format == IMPORT_STL) return prepare_stl(importer);
    if (importer->format == IMPORT_FBX && strstr(file->data, "Kaydara") == file->data) return true;
    if (!model_decode_text(file, importer->error)) return false;
    if (importer->format == IMPORT_COLLADA) trim_after_tags(file);
    return importer->format != IMPORT_OBJ || obj_prepare(importer);
}
