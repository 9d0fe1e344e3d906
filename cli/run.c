/* Runs a program on the Vulkan driver, to which the options go as environment variables. */
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/files/frame_path.h"
#include "base/pool.h"
#include "base/require.h"
#include "cli/commands.h"

static bool find_manifest(char manifest[PATH_MAX], tw_error *error) {
    /* Once installed, and in the build tree. */
    static const char *const places[] = {MANIFEST_FROM_BINDIR, "../vulkan"};
    char folder[PATH_MAX], path[2 * PATH_MAX];
    for (size_t i = 0; i < sizeof places / sizeof *places && file_own_folder(folder); i++) {
        snprintf(path, sizeof path, "%s%s/vulkan_icd.json", folder, places[i]);
        if (realpath(path, manifest)) return true;
    }
    return TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                   "this build has no Vulkan driver; install the group vulkan of scripts/packages, "
                   "and build with -Dvulkan=enabled");
}

/* The environment that the program gets. Its strings last as long as the pool. */
typedef struct Variables {
    Pool pool;
    bool out_of_memory;
} Variables;

static void set(Variables *variables, const char *name, const char *value) {
    variables->out_of_memory |= !value || setenv(name, value, true) != 0;
}

/* The program may change its folder before the driver opens the file. */
static const char *absolute(Variables *variables, const char *path) {
    char folder[PATH_MAX];
    return *path == '/' || strcmp(path, "-") == 0 || !getcwd(folder, sizeof folder)
               ? path
               : pool_print(&variables->pool, "%s/%s", folder, path);
}

static void add_setting(Variables *variables, const char *name, const char *value) {
    const char *earlier = getenv("TILEWRIGHT_SET");
    set(variables, "TILEWRIGHT_SET",
        pool_print(&variables->pool, "%s%s%s=%s", earlier ? earlier : "", earlier ? "," : "", name,
                   value));
}

/* A preset's keys go first, as one may bring settings with it that --set overrides. */
static void pass_settings(Variables *variables, const Options *options) {
    for (tw_gpu_key key = 0; key < TW_GPU_KEY_COUNT; key++) {
        if (options->gpu_values[key])
            add_setting(variables, tw_gpu_key_describe(key).name, options->gpu_values[key]);
    }
    for (tw_setting i = 0; i < TW_SETTING_COUNT; i++) {
        if (!options->setting_given[i]) continue;
        const char *name = tw_setting_describe(i).name;
        if (tw_setting_scope_of(i) == TW_FOR_SCENES)
            warnings_add(&console_warnings, "%s has no effect on a program, only on scenes", name);
        add_setting(variables, name, tw_settings_format(&options->run.gpu.settings, i).value);
    }
}

static void pass_option(Variables *variables, const Options *options, OptionUse use) {
    static const char *const names[][2] = {
        {"--gpu", "TILEWRIGHT_GPU"},         {"--threads", "TILEWRIGHT_THREADS"},
        {"--isa", "TILEWRIGHT_ISA"},         {"--frames", "TILEWRIGHT_FRAMES"},
        {"--output", "TILEWRIGHT_OUTPUT"},   {"--stats", "TILEWRIGHT_STATS"},
        {"--capture", "TILEWRIGHT_CAPTURE"}, {"--capture-frame", "TILEWRIGHT_CAPTURE_FRAME"}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(use.option->name, names[i][0]) != 0) continue;
        const bool is_path = use.option->flags & OPTION_WRITES ||
                             (use.option->flags & OPTION_READS && option_names_a_file(use));
        set(variables, names[i][1], is_path ? absolute(variables, use.value) : use.value);
    }
    if (use.option->choices == &backend_names || use.option->flags & OPTION_BRINGS_BACKEND)
        set(variables, "TILEWRIGHT_BACKEND", tw_backend_describe(options->run.gpu.backend).name);
}

static bool prepare_environment(const Options *options, tw_error *error) {
    char manifest[PATH_MAX];
    if (!find_manifest(manifest, error)) return false;
    Variables variables = {0};
    set(&variables, "VK_DRIVER_FILES", manifest);
    set(&variables, "VK_ICD_FILENAMES", manifest);
    /* OpenGL goes through Mesa's Zink, which takes a CPU device only if asked for software. */
    set(&variables, "__GLX_VENDOR_LIBRARY_NAME", "mesa");
    set(&variables, "LIBGL_ALWAYS_SOFTWARE", "1");
    set(&variables, "GALLIUM_DRIVER", "zink");
    set(&variables, "MESA_LOADER_DRIVER_OVERRIDE", "zink");
    /* In an OpenGL ES 2 context, Mesa 22's own thread drops each draw from the program's memory. */
    set(&variables, "mesa_glthread", "false");
    if (!getenv("MESA_DEBUG")) set(&variables, "MESA_DEBUG", "silent"); /* or it remarks on that */
    for (uint32_t i = 0; i < options->given.count; i++)
        pass_option(&variables, options, options->given.uses[i]);
    pass_settings(&variables, options);
    pool_free(&variables.pool);
    return !variables.out_of_memory || TW_OUT_OF_MEMORY(error);
}

/* Gives the status as a shell would. A signal that is sent to this process goes to the program. */
static bool run_to_end(char *const *arguments, int *status, tw_error *error) {
    sigset_t awaited, callers, ignored;
    sigemptyset(&awaited);
    static const int signals[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) sigaddset(&awaited, signals[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &callers);
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    sigaddset(&ignored, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &callers);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    pid_t child;
    const int failure = posix_spawnp(&child, *arguments, NULL, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    if (failure) return TW_FAIL(error, TW_ERROR_SYSTEM, "%s: %s", *arguments, strerror(failure));
    while (waitpid(child, status, WNOHANG) == 0) {
        siginfo_t sent;
        /* What a terminal sends has reached the program already. */
        if (sigwaitinfo(&awaited, &sent) > 0 && sent.si_signo != SIGCHLD &&
            sent.si_code != SI_KERNEL)
            kill(child, sent.si_signo);
    }
    *status = WIFEXITED(*status) ? WEXITSTATUS(*status) : 128 + WTERMSIG(*status);
    return true;
}

/* A file that the driver is to write, and what was there before. */
typedef struct Expected {
    char path[PATH_MAX];
    struct stat before;
} Expected;

static bool expect(Expected *file, const char *pattern, uint32_t frame, tw_error *error) {
    *file = (Expected){0};
    if (!pattern || outputs_is_standard(pattern)) return true;
    if (!frame_path(pattern, frame, file->path, error)) return false;
    if (stat(file->path, &file->before) == 0 && !S_ISREG(file->before.st_mode)) *file->path = 0;
    return true;
}

/* Otherwise an earlier run's file would pass for this one's. */
static bool was_written(const Expected *file, tw_error *error) {
    struct stat now;
    return !*file->path ||
           (stat(file->path, &now) == 0 &&
            (now.st_ino != file->before.st_ino ||
             memcmp(&now.st_mtim, &file->before.st_mtim, sizeof now.st_mtim) != 0)) ||
           TW_FAIL(error, TW_ERROR_SYSTEM,
                   "%s was not written: the program did not draw through the driver, or it ended "
                   "without calling exit, which --frames avoids",
                   file->path);
}

static bool check_capture_frame(const Options *options, tw_error *error) {
    bool is_given = false;
    for (uint32_t i = 0; i < options->given.count; i++)
        is_given |= strcmp(options->given.uses[i].option->name, "--capture-frame") == 0;
    REQUIRE(!is_given || options->capture_file || getenv("TILEWRIGHT_CAPTURE"),
            "--capture-frame needs --capture FILE");
    const uint32_t last = frame_list_last(&options->capture_frames);
    REQUIRE(!options->run.frames || last < options->run.frames,
            "--frames %u ends the program before --capture-frame %u, which counts from 0",
            options->run.frames, last);
    return true;
}

ExitStatus command_run(const Options *options, tw_error *error) {
    const FileRequest *files = &options->files;
    Expected picture, stats, capture;
    int status;
    if (!check_capture_frame(options, error) ||
        !frame_paths_check(files->output, files->stats, options->capture_file,
                           &options->capture_frames, error) ||
        !expect(&capture, options->capture_file, frame_list_last(&options->capture_frames),
                error) ||
        !expect(&picture, files->output, 0, error) || !expect(&stats, files->stats, 0, error) ||
        !prepare_environment(options, error) || !run_to_end(options->program, &status, error))
        return EXIT_TROUBLE;
    if (status) exit(status);
    return was_written(&picture, error) && was_written(&stats, error) &&
                   was_written(&capture, error)
               ? EXIT_DONE
               : EXIT_TROUBLE;
}
