/* tilewright-import MODEL ALLOWED_FOLDER KEEP_UVS writes the reply that wire.h describes. An empty
 * argument is none, or no. */
#include <stdlib.h>
#include <unistd.h>

#include "scenes/import/helper/importer.h"
#include "scenes/import/process.h"

int main(int count, char **arguments) {
    if (count != 4 || import_format(arguments[1]) == IMPORT_NONE) {
        fputs("This program is started by Tilewright; try `tilewright render MODEL`.\n", stderr);
        return 2;
    }
    /* The caller keeps the time; the limit here is for a helper that outlives it. */
    import_confine(import_limits(arguments[1]));
    /* Whatever a library prints must stay out of the reply. */
    int descriptor = dup(STDOUT_FILENO);
    FILE *output = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!output || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) _exit(EXIT_FAILURE);

    Scene scene = {0};
    WireMessage result = {0};
    Importer importer = {.path = arguments[1],
                         .format = import_format(arguments[1]),
                         .options = {.allowed_folder = *arguments[2] ? arguments[2] : NULL,
                                     .keep_uvs = *arguments[3]},
                         .wire.output = output,
                         .error = &result.content,
                         .scene = &scene};
    bool done = source_read_model(&importer) && assimp_read(&importer) && nodes_add(&importer);
    result.kind = done ? WIRE_SCENE : WIRE_ERROR;
    wire_message(&importer.wire, &result);
    if (done) wire_scene(&importer.wire, &scene);
    /* The caller is waiting, and the system frees a large scene far sooner than assimp does. */
    _exit(fclose(output) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}
