/* tilewright-import MODEL [ALLOWED_FOLDER] writes the reply that wire.h describes. */
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "scenes/import/helper/importer.h"
#include "scenes/import/process.h"

static void lower_limit(unsigned resource, rlim_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur <= value) return;
    limit.rlim_cur = value;
    setrlimit(resource, &limit);
}

/* The caller keeps the time; the limit here is for a helper that outlives it. */
static void confine(ImportLimits limits) {
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, limits.seconds + 1);
    /* Counted from what is mapped already, which under a sanitizer is terabytes. */
    char pages[32] = "";
    FILE *status = fopen("/proc/self/statm", "re");
    if (status) {
        if (!fgets(pages, sizeof pages, status)) pages[0] = 0;
        fclose(status);
    }
    uint64_t mapped = strtoull(pages, NULL, 10);
    lower_limit(RLIMIT_AS, mapped * (uint64_t)getpagesize() + limits.bytes);
}

int main(int count, char **arguments) {
    if (count < 2 || count > 3 || import_format(arguments[1]) == IMPORT_NONE) {
        fputs("This program is started by Tilewright; try `tilewright render MODEL`.\n", stderr);
        return 2;
    }
    confine(import_limits(arguments[1]));
    /* Whatever a library prints must stay out of the reply. */
    int descriptor = dup(STDOUT_FILENO);
    FILE *output = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!output || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) _exit(EXIT_FAILURE);

    Scene scene = {0};
    WireMessage result = {0};
    Importer importer = {.path = arguments[1],
                         .format = import_format(arguments[1]),
                         .options.allowed_folder = arguments[2],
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
