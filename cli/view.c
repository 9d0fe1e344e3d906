/* The viewer is a program of its own, so that nothing else needs SDL2. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"

void view_execute(char **argv) {
    /* The manual is made from this help, perhaps before the viewer is linked. */
    if (argv[2] && strcmp(argv[2], "--help") == 0) return;
    char folder[PATH_MAX];
    if (!file_own_folder(folder)) return;
    /* Beside this program once installed, and in its own folder of the build tree. */
    static const char *const places[] = {"", "../viewer/"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        char path[PATH_MAX + 32];
        snprintf(path, sizeof path, "%s%stilewright-view", folder, places[i]);
        execv(path, argv);
    }
}

ExitStatus command_view(const Options *options, tw_error *error) {
    (void)options;
    tw_error_set(error, TW_ERROR_UNSUPPORTED,
                 "the viewer, tilewright-view, is not beside this program; install SDL2 "
                 "(libsdl2-dev) and build with -Dviewer=enabled, or use 'tilewright render'");
    return EXIT_TROUBLE;
}
