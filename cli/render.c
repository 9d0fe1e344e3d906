#include <unistd.h>

#include "app/inspect/inspection.h"
#include "app/lesson/runs.h"
#include "app/run/benchmark.h"
#include "app/run/session.h"
#include "cli/commands.h"

static void show_compression(void *user, uint32_t done, uint32_t total) {
    (void)user;
    char end = done < total && isatty(STDERR_FILENO) ? '\r' : '\n';
    fprintf(stderr, "tilewright: compressed texture %u of %u%c", done, total, end);
}

static RunRequest request_of(const Options *options) {
    RunRequest request = options->run;
    request.render.progress = show_compression;
    if (request.render.occlusion_radius > 0 && !request.render.occlusion_rays)
        warnings_add(&console_warnings, "--ao-radius has no effect without --ao");
    return request;
}

static bool print_figures(const Options *options, tw_error *error) {
    for (uint32_t i = 0; i < options->given.count; i++) {
        const Option *option = options->given.uses[i].option;
        if (option->flags & OPTION_WRITES || option->group & (OPTIONS_OVERLAYS | OPTIONS_INSPECT))
            return TW_FAIL(error, TW_ERROR_INVALID, "--figures does not go with %s", option->name);
    }
    return runs_print_figures(options, error) && console_flush(error);
}

ExitStatus command_render(const Options *options, tw_error *error) {
    if (options->figures) return print_figures(options, error) ? EXIT_DONE : EXIT_TROUBLE;
    const RunRequest request = request_of(options);
    const AuxiliaryOptions *auxiliary = &options->files.auxiliary;
    if (auxiliary->far > 0 && !auxiliary->paths[AUXILIARY_FILE_DEPTH])
        warnings_add(&console_warnings, "--depth-range has no effect without --depth");
    return inspection_run(&request, &options->files, &options->inspect, error) ? EXIT_DONE
                                                                               : EXIT_TROUBLE;
}

static json_t *describe_session(const Session *session) {
    const tw_context *context = session->host.context;
    return json_pack(
        "{ss ss si}", "backend", tw_backend_describe(session->request.gpu.backend).name, "isa",
        tw_isa_describe(tw_context_isa(context)).name, "threads", (int)tw_context_threads(context));
}

ExitStatus command_bench(const Options *options, tw_error *error) {
    RunRequest request = request_of(options);
    if (!request.frames) request.frames = BENCHMARK_DEFAULT_FRAMES;
    /* A benchmark times whole frames, one at a time, each shaded afresh. */
    static const tw_setting off[] = {TW_SETTING_FRAME_PIPELINE, TW_SETTING_SMART_COMPOSITION};
    for (size_t i = 0; i < sizeof off / sizeof *off; i++) {
        if (options->setting_given[off[i]] && request.gpu.settings.value[off[i]])
            warnings_add(&console_warnings, "bench always runs with %s off",
                         tw_setting_describe(off[i]).name);
        request.gpu.settings.value[off[i]] = false;
    }
    Benchmark benchmark;
    Session session = {.warnings = &console_warnings};
    FrameTimes times;
    const bool done = benchmark_open(&benchmark, &options->files, &request, error) &&
                      session_prepare(&session, &request, error) &&
                      benchmark_run(&benchmark, &session.player, &session.drawer,
                                    BENCHMARK_WARM_UP_FRAMES, &times, error) &&
                      benchmark_print(&benchmark, &times, describe_session(&session), error) &&
                      recording_commit(&benchmark.recording, error);
    user_shader_print_log(&session.host.shader, stderr);
    session_close(&session);
    benchmark_close(&benchmark);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}
