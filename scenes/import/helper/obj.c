/* Checks an OBJ file for signs of truncation, and takes its mtllib statements for mtl.c. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "scenes/import/helper/importer.h"

typedef struct ObjContents {
    bool has_vertices, has_elements, expects_faces;
} ObjContents;

static bool is_statement(const char *line, const char *keyword) {
    size_t length = strlen(keyword);
    return strncmp(line, keyword, length) == 0 && strchr(" \t", line[length]);
}

/* Whether there are enough words after the keyword, all in the same form, such as 1/2/3. */
static bool is_complete(const char *line, size_t needed) {
    size_t count = 0, first_slashes = 0;
    for (line += strcspn(line, " \t"); *(line += strspn(line, " \t")) && *line != '#'; count++) {
        size_t length = strcspn(line, " \t"), slashes = 0;
        for (size_t i = 0; i < length; i++) slashes += line[i] == '/';
        if (count == 0) first_slashes = slashes;
        if (slashes != first_slashes || strchr("-/", line[length - 1])) return false;
        line += length;
    }
    return count >= needed;
}

/* Whether a last line with no line feed lacks part of its statement. */
static bool is_cut_short(const char *line) {
    if (is_statement(line, "f") || is_statement(line, "v") || is_statement(line, "vn")) {
        return !is_complete(line, 3);
    }
    return (is_statement(line, "vt") || is_statement(line, "l")) && !is_complete(line, 2);
}

/* Returns whether assimp should see the line. */
static bool note_line(const char *line, ObjContents *contents) {
    contents->has_vertices |= is_statement(line, "v");
    contents->has_elements |=
        is_statement(line, "f") || is_statement(line, "l") || is_statement(line, "p");
    contents->expects_faces |= is_statement(line, "vt") || is_statement(line, "usemtl");
    return *line && *line != '#' && !is_statement(line, "mtllib");
}

/* assimp makes a point cloud only of a file that names no object or group. */
static void comment_out_groups(char *text) {
    for (char *line = text; *line; line = strchr(line, '\n') + 1) {
        if (*line == 'o' || *line == 'g') *line = '#';
    }
}

bool obj_prepare(Importer *importer) {
    /* assimp refuses a file of under 16 bytes. */
    static const char padding[] = "# the end of the file\n";
    char *kept = malloc(importer->file.size + 1 + sizeof padding), *end = kept;
    if (!kept) return TW_OUT_OF_MEMORY(importer->error);
    char *text = importer->file.data, *rest = text;
    for (char *at = text; (at = strstr(at, "\\\n"));) memset(at, ' ', 2);
    ObjContents contents = {0};
    bool done = true;
    while (done && rest) {
        char *line = text_trim(strsep(&rest, "\n"));
        if (!rest && is_cut_short(line)) {
            done = IMPORT_FAIL(importer, "truncated: its last line is \"%.60s\"", line);
        } else if (note_line(line, &contents)) {
            end = stpcpy(stpcpy(end, line), "\n");
        } else if (is_statement(line, "mtllib")) {
            done = mtl_read_libraries(importer, text_trim(line + strlen("mtllib")));
        }
    }
    end = stpcpy(end, padding);
    free(text);
    importer->file = (FileBytes){kept, (size_t)(end - kept)};
    if (!done) return false;
    if (!contents.has_vertices)
        return IMPORT_FAIL(importer, "not OBJ, or empty: it has no vertices");
    if (contents.has_elements) return true;
    if (contents.expects_faces) return IMPORT_FAIL(importer, "truncated: it ends before any face");
    importer_warn(importer, "it has no faces, so it may be truncated; drawing its vertices");
    comment_out_groups(kept);
    return true;
}
