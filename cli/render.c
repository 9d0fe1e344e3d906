#include "app/job.h"
#include "app/pipeline.h"
#include "cli/commands.h"

static json_t *describe_pipeline(const Pipeline *pipeline, const Options *options) {
    return json_pack("{ss ss si}", "backend", tw_backend_describe(options->render.backend).name,
                     "isa", tw_isa_describe(tw_context_isa(pipeline->context)).name, "threads",
                     (int)tw_context_threads(pipeline->context));
}

static ExitStatus run(JobKind kind, const Options *options, tw_error *error) {
    Job job;
    Pipeline pipeline = {0};
    JobTimes times;
    bool done = job_open(&job, kind, options, error) &&
                pipeline_open(&pipeline, &job.player, error) &&
                job_run(&job, &pipeline.drawer, &times, error) &&
                job_finish(&job, &times, describe_pipeline(&pipeline, options), error);
    pipeline_close(&pipeline);
    job_close(&job);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}

ExitStatus command_render(const Options *options, tw_error *error) {
    return run(JOB_RENDER, options, error);
}

ExitStatus command_bench(const Options *options, tw_error *error) {
    return run(JOB_BENCH, options, error);
}
