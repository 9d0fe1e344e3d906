#include "app/run/request.h"

#include <string.h>

#include "hardware/preset_file.h"
#include "scenes/builtin/builtin.h"

void model_options_add(ModelOptions *options, const char *name) {
    model_options_remove(options, name);
    if (options->count < MOST_MODEL_OPTIONS) options->names[options->count++] = name;
}

void model_options_remove(ModelOptions *options, const char *name) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < options->count; i++) {
        if (strcmp(options->names[i], name) != 0) options->names[kept++] = options->names[i];
    }
    options->count = kept;
}

bool model_options_equal(const ModelOptions *a, const ModelOptions *b) {
    return a->count == b->count && memcmp(a->names, b->names, a->count * sizeof *a->names) == 0;
}

RunRequest run_request_default(void) {
    return (RunRequest){
        .scene = BUILTIN_PREFIX "atrium",
        .render = {.width = 1280, .height = 720, .samples = 1, .background = {0, 0, 0, 255}},
        .gpu.settings = tw_settings_default(),
        .frames_per_second = 30,
    };
}

void run_request_note_inputs(const RunRequest *request, const FileSink *sink) {
    file_note(sink, request->scene, "the scene itself");
    file_note(sink, request->shader_file, "the shader");
    file_note(sink, request->render.environment, "the environment");
    gpu_note_file(request->gpu.name, sink);
}

void run_request_report_inputs(RunRequest *request, FileSink inputs) {
    request->load.inputs = inputs;
    run_request_note_inputs(request, &inputs);
}
