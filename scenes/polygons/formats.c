#include "scenes/polygons/formats.h"

#include <stdlib.h>

#include "base/text.h"
#include "scenes/allowance.h"
#include "scenes/reach.h"

static PolygonReader *reader_for(const char *path) {
    return file_has_extension(path, ".obj")   ? obj_read
           : file_has_extension(path, ".ply") ? ply_read
           : file_has_extension(path, ".stl") ? stl_read
                                              : NULL;
}

bool polygons_accepts(const char *path) {
    return reader_for(path) != NULL;
}

typedef struct Messages {
    const char *path;
    const LoadOptions *options;
    const Warnings *warnings;
    /* A missing file that is an error. Reading goes on after it, so that every file is named. */
    tw_error lack;
} Messages;

static void report_warning(void *user, const char *text) {
    const Messages *messages = user;
    warnings_add(messages->warnings, "%s: %s", messages->path, text);
}

static void report_missing_file(void *user, const char *text) {
    Messages *messages = user;
    if (messages->lack.status || !reach_may_lack(messages->options, text, &messages->lack)) return;
    warnings_add(messages->warnings, "%s: drawing without %s", messages->path, text);
}

static bool read_model(ModelReader *reader, FileBytes *file) {
    if (!model_read_file(reader, reader->path, file, reader->error)) return false;
    if (file->size == 0) return TW_FAIL(reader->error, TW_ERROR_INVALID, "the file is empty");
    if (!scene_add_node(reader->scene, model_base_name(reader->path), SCENE_NONE))
        return TW_OUT_OF_MEMORY(reader->error);
    return reader_for(reader->path)(reader, file) &&
           (reader->scene->primitive_count > 0 ||
            TW_FAIL(reader->error, TW_ERROR_INVALID, "it has no triangles, lines or points")) &&
           allowance_check_scene(reader->scene, reader->input_bytes, reader->options,
                                 reader->error);
}

bool polygons_load(Scene *scene, const char *path, const LoadOptions *options,
                   const Warnings *warnings, tw_error *error) {
    Messages messages = {path, options, warnings, .lack = {0}};
    tw_error cause = {0};
    ModelReader reader = {.path = path,
                          .options = options,
                          .scene = scene,
                          .error = &cause,
                          .warnings = {report_warning, &messages},
                          .missing_files = {report_missing_file, &messages},
                          .keeps_texels = true};
    FileBytes file = {0};
    const bool done = read_model(&reader, &file);
    free(file.data);
    model_reader_free(&reader);
    if (done) cause = messages.lack;
    /* Names and messages quote the file. */
    for (uint32_t i = 0; i < scene->node_count; i++) text_scrub(scene->nodes[i].name, ' ', "");
    text_scrub(cause.message, ' ', "");
    return !cause.status || TW_FAIL(error, cause.status, "%s", cause.message);
}
