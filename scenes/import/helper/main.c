/* tilewright-import MODEL ALLOWED_FOLDER KEEP_UVS BYTES SECONDS writes the reply that wire.h
   describes. An empty argument is none, or no. The last two are its limits. */
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "scenes/allowance.h"
#include "scenes/import/helper/importer.h"

int main(int count, char **arguments) {
    if (count != 6 || import_format(arguments[1]) == IMPORT_NONE) {
        fputs("This program is started by Tilewright; try `tilewright render MODEL`.\n", stderr);
        return 2;
    }
    /* This ends the helper with its caller. One that has died already has closed the pipe. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (poll(&(struct pollfd){.fd = STDOUT_FILENO}, 1, 0) > 0) return EXIT_FAILURE;
    const ImportLimits limits = {strtoull(arguments[4], NULL, 10),
                                 (uint32_t)strtoul(arguments[5], NULL, 10)};
    import_confine(limits);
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
                         .limits = limits,
                         .wire.output = output,
                         .error = &result.content,
                         .scene = &scene};
    importer_connect(&importer);
    bool done = source_read_model(&importer) && assimp_read(&importer) && nodes_add(&importer);
    if (result.content.status == TW_ERROR_MEMORY) {
        done = TW_FAIL(&result.content, TW_ERROR_MEMORY,
                       "the importer ran out of memory (it may use %ju MiB); the file may be "
                       "damaged, or else " ALLOWANCE_HINT,
                       (uintmax_t)(limits.bytes >> MIB_SHIFT));
    }
    result.kind = done ? WIRE_SCENE : WIRE_ERROR;
    wire_message(&importer.wire, &result);
    if (done) wire_scene(&importer.wire, &scene);
    /* The caller is waiting, and the system frees a large scene far sooner than assimp does. */
    _exit(fclose(output) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}
