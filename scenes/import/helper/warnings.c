#include <stdarg.h>
#include <string.h>

#include "scenes/import/helper/importer.h"

void importer_warn(Importer *importer, const char *format, ...) {
    WireMessage warning = {.kind = WIRE_WARNING};
    char *text = warning.content.message;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof warning.content.message, format, arguments);
    va_end(arguments);
    if (importer->warning_count == IMPORT_MAX_WARNINGS) return;
    for (size_t i = 0; i < importer->warning_count; i++) {
        if (strcmp(importer->warnings_given[i], text) == 0) return;
    }
    char *copy = strdup(text);
    if (copy) importer->warnings_given[importer->warning_count++] = copy;
    wire_message(&importer->wire, &warning);
}
