#include "app/options/program.h"
#include "viewer/script.h"

/* A fast mouse reports far more often than a display can show, and painting for each report would
   take time from the renderer. So there is at most one turn for each of the display's frames. */
static bool interact(Viewer *viewer, tw_error *error) {
    while (!viewer->closed) {
        viewer_wait(viewer);
        const double next = clock_milliseconds() + window_frame_milliseconds(&viewer->window);
        if (!viewer_frame(viewer, error)) return false;
        const double spare = next - clock_milliseconds();
        if (spare >= 1) SDL_Delay((Uint32)spare);
    }
    return true;
}

static const char *find_conflict(const Options *options) {
    const InspectOptions *inspect = &options->inspect;
    if (script_is_asked(options) && inspect->replay_frames)
        return "only 'tilewright render' writes a replay to a file";
    if (options->files.stats &&
        (inspect->compared_count || options->lesson.name || inspect->shown.pass))
        return "--stats describes one backend's whole frames, and cannot be used with --compare, "
               "--lesson or --pass";
    return NULL;
}

static ExitStatus view(const Options *options, tw_error *error) {
    const char *conflict = find_conflict(options);
    if (conflict) {
        tw_error_set(error, TW_ERROR_INVALID, "%s", conflict);
        return EXIT_TROUBLE;
    }
    /* The recording comes first, so that it hears of every file that the viewer reads. */
    const bool scripted = script_is_asked(options);
    Options chosen = *options;
    Recording recording = {0};
    bool done = !scripted || recording_open(&recording, &chosen.files, &chosen.run,
                                            SDL_max(options->run.frames, 1), error);
    if (done) {
        Viewer viewer;
        done = viewer_open(&viewer, &chosen, error) &&
               (scripted ? script_run(&viewer, &recording, error) : interact(&viewer, error));
        viewer_close(&viewer);
    }
    recording_close(&recording);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}

int main(int argc, char **argv) {
    const Command command = VIEW_COMMAND(view);
    const Program program = {"tilewright", "The viewer of Tilewright", &command, 1};
    return program_main(&program, argc, argv);
}
