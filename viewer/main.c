#include "app/program.h"
#include "viewer/script.h"

/* A fast mouse reports far more often than any display can show. */
enum { LEAST_STEP_MILLISECONDS = 4 };

static bool interact(Viewer *viewer, tw_error *error) {
    while (!viewer->closed) {
        const double start = clock_milliseconds();
        if (!viewer_step(viewer, error)) return false;
        const double spare = start + LEAST_STEP_MILLISECONDS - clock_milliseconds();
        if (spare > 0) SDL_Delay((Uint32)spare + 1);
    }
    return true;
}

static ExitStatus view(const Options *options, tw_error *error) {
    /* In a lesson, --frames is an option of its runs. */
    const bool scripted = (options->frames && !options->lesson.name) || options->output;
    if (options->stats || options->inspect.tile_stats ||
        (scripted && options->inspect.replay_frames)) {
        tw_error_set(error, TW_ERROR_INVALID,
                     "only 'tilewright render' writes statistics and replays to files");
        return EXIT_TROUBLE;
    }
    Viewer viewer;
    bool done = viewer_open(&viewer, options, error) &&
                (scripted ? script_run(&viewer, stdout, error) : interact(&viewer, error));
    viewer_close(&viewer);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}

int main(int argc, char **argv) {
    const Command command = VIEW_COMMAND(view);
    const Program program = {"tilewright", "The viewer of Tilewright", &command, 1};
    return program_main(&program, argc, argv);
}
