#include "app/recording.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "app/auxiliary_files.h"
#include "app/interrupt.h"
#include "app/picture.h"
#include "app/png.h"
#include "app/program.h"

static const char frame_mark[] = "{frame}";

static bool cannot_write(const char *path, tw_error *error) {
    tw_error_prefix(error, "cannot write %s", strcmp(path, "-") ? path : "to standard output");
    return false;
}

bool recording_path(const char *pattern, uint32_t index, char path[PATH_MAX], tw_error *error) {
    for (size_t used = 0; used < PATH_MAX;) {
        const char *mark = strstr(pattern, frame_mark);
        if (!mark) {
            if ((size_t)snprintf(path + used, PATH_MAX - used, "%s", pattern) >= PATH_MAX - used)
                break;
            return true;
        }
        used += (size_t)snprintf(path + used, PATH_MAX - used, "%.*s%u", (int)(mark - pattern),
                                 pattern, index);
        pattern = mark + strlen(frame_mark);
    }
    return TW_FAIL(error, TW_ERROR_INVALID, "the output's file name is too long");
}

bool recording_check_path(const Options *options, const char *path, tw_error *error) {
    if (!file_check_writable(path, error)) return cannot_write(path, error);
    if (!file_paths_collide(path, options_scene(options))) return true;
    tw_error_set(error, TW_ERROR_INVALID, "it is the scene itself");
    return cannot_write(path, error);
}

bool recording_open(Recording *recording, const Options *options, uint32_t frame_count,
                    tw_error *error) {
    *recording = (Recording){options, frame_count, .first_picture = frame_count};
    if (options->output) {
        recording->first_picture = strstr(options->output, frame_mark) ? 0 : frame_count - 1;
    }
    if (options->stats) {
        if (!recording_check_path(options, options->stats, error)) return false;
        recording->stats = calloc(frame_count, sizeof *recording->stats);
        if (!recording->stats) return TW_OUT_OF_MEMORY(error);
    }
    for (uint32_t index = recording->first_picture; options->output && index < frame_count;
         index++) {
        char path[PATH_MAX];
        if (!recording_path(options->output, index, path, error)) return false;
        if (!recording_check_path(options, path, error)) return false;
        if (options->stats && file_paths_collide(path, options->stats)) {
            return TW_FAIL(error, TW_ERROR_INVALID, "--output and --stats both lead to %s", path);
        }
    }
    size_t more;
    if (!auxiliary_files_check(recording, &more, error)) return false;
    recording->files =
        calloc(frame_count - recording->first_picture + 1 + more, sizeof *recording->files);
    return recording->files || TW_OUT_OF_MEMORY(error);
}

void recording_close(Recording *recording) {
    for (uint32_t i = 0; i < recording->file_count; i++) file_discard(&recording->files[i]);
    free(recording->files);
    free(recording->stats);
    *recording = (Recording){0};
}

bool recording_wants(const Recording *recording, uint32_t index) {
    return recording->stats || index >= recording->first_picture ||
           auxiliary_files_want(recording, index);
}

bool recording_stage(Recording *recording, const char *path, const void *bytes, size_t size,
                     tw_error *error) {
    if (!program_check_strict(recording->options, error)) return false;
    if (recording->file_count == 0) interrupt_defer();
    StagedFile *file = &recording->files[recording->file_count++];
    return file_stage(file, path, bytes, size, error) || cannot_write(path, error);
}

bool recording_add(Recording *recording, uint32_t index, const RenderedFrame *frame,
                   tw_error *error) {
    if (recording->stats) {
        recording->stats[index].counters = frame->counters;
        if (!picture_hash(&frame->pixels, &recording->stats[index].hash, error)) return false;
    }
    if (!auxiliary_files_add(recording, index, frame, error)) return false;
    if (index < recording->first_picture) return true;
    char path[PATH_MAX];
    uint8_t *png = NULL;
    size_t size;
    bool staged =
        recording_path(recording->options->output, index, path, error) &&
        png_encode_with(&frame->pixels, (PngOptions){.threads = recording->options->host.threads},
                        &png, &size, error) &&
        recording_stage(recording, path, png, size, error);
    free(png);
    return staged;
}

static bool stage_stats(Recording *recording, tw_error *error) {
    char *text;
    size_t size;
    uint32_t latency =
        recording->frame_count > 1 ? render_options_latency(&recording->options->render) : 0;
    bool staged =
        stats_format(recording->stats, recording->frame_count, latency, &text, &size, error) &&
        recording_stage(recording, recording->options->stats, text, size, error);
    free(text);
    return staged;
}

bool recording_commit(Recording *recording, tw_error *error) {
    if (recording->stats && !stage_stats(recording, error)) return false;
    if (!interrupt_check(error)) return false;
    for (uint32_t i = 0; i < recording->file_count; i++) {
        StagedFile *file = &recording->files[i];
        if (!file_commit(file, error)) return cannot_write(file->path, error);
    }
    return true;
}
