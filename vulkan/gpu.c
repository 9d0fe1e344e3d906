#include "vulkan/gpu.h"

static Gpu process_gpu = {.lock = PTHREAD_MUTEX_INITIALIZER};

sigset_t signals_block(void) {
    sigset_t all, callers;
    sigfillset(&all);
    /* A fault that is blocked would pass by the program's crash reporter. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&all, faults[i]);
    pthread_sigmask(SIG_BLOCK, &all, &callers);
    return callers;
}

static bool configure(Gpu *gpu, tw_error *error) {
    const GpuOptions *options = &gpu->environment.gpu;
    tw_memory_destroy(gpu->memory);
    gpu->memory = NULL;
    if (!environment_read(&gpu->environment, error)) return false;
    gpu->settings = gpu_pass_settings(options);
    if (options->name) gpu->memory = tw_memory_create(&options->preset, error);
    return (gpu->memory || !options->name) && frames_begin(gpu, error);
}

static bool start(Gpu *gpu, tw_error *error) {
    static bool configured;
    if (!configured && !(configured = configure(gpu, error))) return false;
    const sigset_t callers = signals_block();
    gpu->context = tw_context_create(&gpu->environment.host, error);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    gpu->isa = tw_context_isa(gpu->context);
    if (gpu->recorder) recorder_attach(gpu->recorder, gpu->context);
    return gpu->context;
}

Gpu *gpu_acquire(tw_error *error) {
    Gpu *gpu = &process_gpu;
    pthread_mutex_lock(&gpu->lock);
    const bool ready = gpu->users || start(gpu, error);
    gpu->users += ready;
    pthread_mutex_unlock(&gpu->lock);
    return ready ? gpu : NULL;
}

void gpu_release(Gpu *gpu) {
    pthread_mutex_lock(&gpu->lock);
    if (!--gpu->users) {
        if (gpu->recorder) recorder_attach(gpu->recorder, NULL);
        tw_context_destroy(gpu->context);
        gpu->context = NULL;
    }
    pthread_mutex_unlock(&gpu->lock);
}

bool gpu_submit(Gpu *gpu, GpuCommand *command, tw_error *error) {
    if (command->kind == COMMAND_PASS) {
        command->pass.backend = gpu->environment.gpu.backend;
        command->pass.settings = &gpu->settings;
    }
    return command_submit(gpu->context, command, &gpu->counters, gpu->memory, error);
}
