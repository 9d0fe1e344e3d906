/* What to load and how to draw it. The command line, suites, lessons, the profiler, the viewer and
   the library all fill in this. Its strings belong to whoever does. */
#ifndef APP_RUN_REQUEST_H
#define APP_RUN_REQUEST_H

#include "renderer/renderer.h"
#include "scenes/load_options.h"

enum { MOST_MODEL_OPTIONS = 64 };

/* The names of the options and settings that were given, and that only a model can follow. */
typedef struct ModelOptions {
    const char *names[MOST_MODEL_OPTIONS]; /* strings of the tables, in the order given */
    uint32_t count;
} ModelOptions;

void model_options_add(ModelOptions *options, const char *name);
void model_options_remove(ModelOptions *options, const char *name);
bool model_options_equal(const ModelOptions *a, const ModelOptions *b);

typedef struct RunRequest {
    const char *scene;
    bool needs_model; /* so a capture is refused */
    ModelOptions model_options;
    LoadOptions load;
    CameraRequest camera;
    RenderOptions render;
    const char *shader_file; /* the user's, in C or GLSL, or NULL */
    GpuOptions gpu;
    tw_context_desc host;
    uint32_t frames; /* 0 leaves it to the command */
    double orbit_degrees;
    double start_seconds, frames_per_second; /* if load.animated is set */
} RunRequest;

RunRequest run_request_default(void);

static inline uint32_t run_request_frames(const RunRequest *request) {
    return request->frames ? request->frames : 1;
}

/* Tells the sink of the files that are named here. */
void run_request_note_inputs(const RunRequest *request, const FileSink *sink);

/* Likewise, and makes it the sink of the files that loading will find. */
void run_request_report_inputs(RunRequest *request, FileSink inputs);

#endif
