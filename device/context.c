/* Contexts, and the way of a pass from the API to its backend. */
#include "device/context.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/float_mode.h"
#include "base/threads.h"
#include "device/validate.h"
#include "dsbr/dsbr.h"
#include "hardware/memory/listener.h"
#include "raster/geometry.h"
#include "sortlast/sortlast.h"
#include "tiler/tiler.h"

struct tw_context {
    Pass passes[2];
    atomic_bool in_use;
    tw_isa isa;
    uint32_t threads;
    JobPool *pool;
    Worker *workers[TW_MAX_THREADS];
    Pass *waiting; /* a Bifrost pass whose tiles are not yet rendered */
    ContextTap *tap;
};

/* Fails if a call is under way: on another thread, or around the job or shader that asks. */
static bool claim(tw_context *context, tw_error *error) {
    REQUIRE(context, "the context is missing");
    REQUIRE(!atomic_exchange(&context->in_use, true),
            "a context serves one call at a time, and none from its own jobs and shaders");
    return true;
}

bool tw_isa_available(tw_isa isa) {
    return isa == TW_ISA_BEST || kernels_for(isa);
}

static bool start_workers(tw_context *context, tw_error *error) {
    for (uint32_t thread = 0; thread < context->threads; thread++) {
        Worker *worker = context->workers[thread] = allocate_aligned(sizeof(Worker));
        if (!worker) return TW_OUT_OF_MEMORY(error);
        memset(worker, 0, offsetof(Worker, queue_space));
        worker->thread = thread;
    }
    context->pool = job_pool_create(context->threads, error);
    for (int i = 0; i < 2; i++) {
        Pass *pass = &context->passes[i];
        pass->kernels = kernels_for(context->isa);
        pass->pool = context->pool;
        pass->workers = context->workers;
        pass->threads = context->threads;
    }
    return context->pool != NULL;
}

tw_context *tw_context_create(const tw_context_desc *desc, tw_error *error) {
    tw_context_desc chosen = desc ? *desc : (tw_context_desc){0};
    if (!validate_context(&chosen, error)) return NULL;
    while (!kernels_for(chosen.isa)) chosen.isa++;
    tw_context *context = allocate_aligned(sizeof *context);
    if (!context) {
        (void)TW_OUT_OF_MEMORY(error);
        return NULL;
    }
    memset(context, 0, sizeof *context);
    context->isa = chosen.isa;
    context->threads = min_uint(threads_to_use(chosen.threads), TW_MAX_THREADS);
    for (int i = 0; i < 2; i++) pass_init(&context->passes[i]);
    if (start_workers(context, error)) return context;
    tw_context_destroy(context);
    return NULL;
}

void tw_context_destroy(tw_context *context) {
    if (!context) return;
    job_pool_destroy(context->pool);
    for (uint32_t thread = 0; thread < context->threads && context->workers[thread]; thread++) {
        buffer_free(&context->workers[thread]->canvas_space);
        buffer_free(&context->workers[thread]->backend_space);
        free_aligned(context->workers[thread]);
    }
    for (int i = 0; i < 2; i++) pass_free(&context->passes[i]);
    free_aligned(context);
}

tw_isa tw_context_isa(const tw_context *context) {
    return context ? context->isa : TW_ISA_BEST;
}

double tw_context_shared_seconds(const tw_context *context) {
    return context ? job_pool_shared_seconds(context->pool) : 0;
}

uint32_t tw_context_threads(const tw_context *context) {
    return context ? context->threads : 0;
}

typedef struct UserJobs {
    void (*job)(void *user, uint32_t index);
    void *user;
} UserJobs;

static void run_user_job(void *data, uint32_t index, uint32_t thread) {
    const UserJobs *jobs = data;
    (void)thread;
    jobs->job(jobs->user, index);
}

void tw_context_run(tw_context *context, uint32_t count, void (*job)(void *user, uint32_t index),
                    void *user) {
    if (!job) return;
    fenv_t callers = float_mode_reset();
    if (claim(context, NULL)) {
        job_pool_run(context->pool, (Jobs){run_user_job, &(UserJobs){job, user}, count});
        context->in_use = false;
    } else {
        for (uint32_t index = 0; index < count; index++) job(user, index);
    }
    fesetenv(&callers);
}

static void finish(tw_context *context) {
    if (!context->waiting) return;
    fenv_t callers = float_mode_reset();
    tiler_finish(context->waiting);
    context->waiting = NULL;
    fesetenv(&callers);
}

void tw_context_finish(tw_context *context) {
    if (!claim(context, NULL)) return;
    finish(context);
    context->in_use = false;
}

ContextTap *context_set_tap(tw_context *context, ContextTap *tap) {
    tw_context_finish(context);
    ContextTap *earlier = context->tap;
    context->tap = tap;
    return earlier;
}

static Pass *idle_pass(tw_context *context) {
    return &context->passes[context->waiting == &context->passes[0]];
}

static void start(tw_context *context, Pass *pass) {
    switch (pass->desc.backend) {
    case TW_BACKEND_BIFROST:
        context->waiting = tiler_submit(pass, context->waiting) ? pass : NULL;
        break;
    case TW_BACKEND_PASCAL:
        sortlast_run(pass, pass_setting(pass, TW_SETTING_TILED_CACHING));
        break;
    case TW_BACKEND_IMMEDIATE:
        sortlast_run(pass, false);
        break;
    default:
        dsbr_run(pass);
    }
    if (context->waiting != pass) pass_conclude(pass);
}

static bool submit_valid(tw_context *context, const tw_pass_desc *desc, tw_error *error) {
    /* A model follows one pass at a time, from its start to its end. */
    if (desc->backend != TW_BACKEND_BIFROST || desc->memory ||
        (context->waiting && pass_must_follow(desc, context->waiting)))
        finish(context);
    fenv_t callers = float_mode_reset();
    Pass *pass = idle_pass(context);
    if (pass_prepare(pass, desc, memory_listener(desc->memory))) start(context, pass);
    fesetenv(&callers);
    if (desc->memory) finish(context);
    return !pass->out_of_memory || TW_OUT_OF_MEMORY(error);
}

static bool submit(tw_context *context, const tw_pass_desc *desc, tw_error *error) {
    REQUIRE(desc, "the pass is missing");
    tw_settings defaults = tw_settings_default();
    GpuCommand command = {COMMAND_PASS, .pass = *desc};
    if (!command.pass.settings) command.pass.settings = &defaults;
    if (!validate_pass(&command.pass, error)) return false;
    if (!context->tap) return submit_valid(context, &command.pass, error);
    context->tap->before(context->tap, &command);
    const bool submitted = submit_valid(context, &command.pass, error);
    finish(context);
    context->tap->after(context->tap, &command);
    return submitted;
}

bool tw_sample_position(uint32_t samples, uint32_t index, float position[2]) {
    const SamplePattern *pattern = sample_pattern(samples);
    if (!pattern || index >= samples || !position) return false;
    for (int axis = 0; axis < 2; axis++)
        position[axis] = 0.5F + pattern->pixel_offsets[index][axis];
    return true;
}

bool tw_pass_submit(tw_context *context, const tw_pass_desc *desc, tw_error *error) {
    if (!claim(context, error)) return false;
    const bool submitted = submit(context, desc, error);
    if (!submitted) finish(context);
    context->in_use = false;
    return submitted;
}

bool tw_pass_run(tw_context *context, const tw_pass_desc *desc, tw_error *error) {
    if (!tw_pass_submit(context, desc, error)) return false;
    tw_context_finish(context);
    return true;
}

bool host_work_begin(HostWork *work, tw_context *context, const GpuCommand *command,
                     tw_error *error) {
    if (!claim(context, error)) return false;
    finish(context);
    *work =
        (HostWork){context, idle_pass(context), float_mode_reset(), context->tap ? command : NULL};
    if (work->tapped) context->tap->before(context->tap, command);
    work->host->out_of_memory = false;
    return true;
}

bool host_work_end(HostWork *work, tw_error *error) {
    const bool had_memory = !work->host->out_of_memory;
    if (work->tapped) work->context->tap->after(work->context->tap, work->tapped);
    fesetenv(&work->callers);
    work->context->in_use = false;
    return had_memory || TW_OUT_OF_MEMORY(error);
}

static bool run_stream_out(Pass *pass, const tw_draw *draw, tw_mesh **buffer, tw_counters *counters,
                           tw_error *error) {
    REQUIRE(draw && buffer, "stream output needs a draw and a place for its mesh");
    if (!validate_stream_out(draw, *buffer, error)) return false;
    tw_mesh *mesh = *buffer ? *buffer : calloc(1, sizeof *mesh);
    if (!mesh) return TW_OUT_OF_MEMORY(error);
    tw_settings settings = tw_settings_default();
    tw_pass_desc desc = {.settings = &settings,
                         .width = 1,
                         .height = 1,
                         .samples = 1,
                         .draws = draw,
                         .draw_count = 1,
                         .counters = counters};
    if (pass_prepare(pass, &desc, NULL)) {
        stream_out(pass, mesh);
        pass_conclude(pass);
    }
    if (pass->out_of_memory) {
        if (!*buffer) tw_mesh_destroy(mesh);
        return TW_OUT_OF_MEMORY(error);
    }
    *buffer = mesh;
    return true;
}

bool tw_stream_out(tw_context *context, const tw_draw *draw, tw_mesh **buffer,
                   tw_counters *counters, tw_error *error) {
    HostWork work;
    if (!host_work_begin(&work, context, NULL, error)) return false;
    const bool streamed = run_stream_out(work.host, draw, buffer, counters, error);
    return host_work_end(&work, error) && streamed;
}
