/* The model's file. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "scenes/import/helper/importer.h"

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

    if (importer->format == IMPORT_FBX && strstr(file->data, "Kaydara") == file->data) return true;
    if (!model_decode_text(file, importer->error)) return false;
    if (importer->format == IMPORT_COLLADA) trim_after_tags(file);
    return true;
}
