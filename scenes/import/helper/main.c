/* tilewright-import MODEL ALLOWED_FOLDER KEEP_UVS BYTES SECONDS ANIMATED [ANIMATION] writes the
   reply that wire.h describes. An empty argument is none, or no. BYTES and SECONDS are its limits.
 */
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "scenes/import/helper/importer.h"

int main(int count, char **arguments) {
    static bool (*const readers[])(Importer *) = {
        [IMPORT_FBX] = fbx_read, [IMPORT_COLLADA] = collada_read, [IMPORT_3MF] = threemf_read};
    const ImportFormat format =
        count == 7 || count == 8 ? import_format(arguments[1]) : IMPORT_NONE;
    if (format == IMPORT_NONE) {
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
    tw_error error = {0};
    Importer importer = {.path = arguments[1],
                         .options = {.allowed_folder = *arguments[2] ? arguments[2] : NULL,
                                     .keep_uvs = *arguments[3],
                                     .animated = *arguments[6],
                                     .animation = arguments[7]},
                         .limits = limits,
                         .wire.output = output,
                         .error = &error,
                         .scene = &scene};
    importer_connect(&importer);
    importer_finish(&importer, importer_read_file(&importer) && readers[format](&importer) &&
                                   nodes_add(&importer));
}
