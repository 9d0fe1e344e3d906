#include "app/auxiliary_files.h"

#include <stdlib.h>
#include <string.h>

static bool is_due(const Recording *recording, const char *pattern, uint32_t index) {
    return pattern && (index + 1 == recording->frame_count || strstr(pattern, "{frame}"));
}

bool auxiliary_files_want(const Recording *recording, uint32_t index) {
    for (int kind = 0; kind < AUXILIARY_FILE_COUNT; kind++) {
        if (is_due(recording, recording->options->auxiliary.paths[kind], index)) return true;
    }
    return false;
}

static bool check_frame(const Recording *recording, uint32_t index, tw_error *error) {
    enum { OUTPUT_COUNT = AUXILIARY_FILE_COUNT + 3 };
    const Options *options = recording->options;
    const char *patterns[OUTPUT_COUNT] = {
        [AUXILIARY_FILE_COUNT] = options->output, options->stats, options->inspect.tile_stats};
    memcpy(patterns, options->auxiliary.paths, sizeof options->auxiliary.paths);
    for (int kind = 0; kind < AUXILIARY_FILE_COUNT; kind++) {
        char path[PATH_MAX], other[PATH_MAX];
        if (!patterns[kind]) continue;
        if (!recording_path(patterns[kind], index, path, error)) return false;
        if (is_due(recording, patterns[kind], index) && !recording_check_path(options, path, error))
            return false;
        for (int i = kind + 1; i < OUTPUT_COUNT; i++) {
            if (!patterns[i]) continue;
            if (!recording_path(patterns[i], index, other, error)) return false;
            if (!file_paths_collide(path, other)) continue;
            return TW_FAIL(error, TW_ERROR_INVALID, "two outputs lead to %s", path);
        }
    }
    return true;
}

bool auxiliary_files_check(const Recording *recording, tw_error *error) {
    for (uint32_t index = 0; index < recording->frame_count; index++) {
        if (!check_frame(recording, index, error)) return false;
    }
    return true;
}

bool auxiliary_files_add(Recording *recording, uint32_t index, const RenderedFrame *frame,
                         tw_error *error) {
    const AuxiliaryOptions *options = &recording->options->auxiliary;
    for (int kind = 0; kind < AUXILIARY_FILE_COUNT; kind++) {
        if (!is_due(recording, options->paths[kind], index)) continue;
        char path[PATH_MAX];
        uint8_t *bytes = NULL;
        size_t size;
        bool staged = recording_path(options->paths[kind], index, path, error) &&
                      auxiliary_encode((AuxiliaryKind)kind, options, recording->scene, frame,
                                       &bytes, &size, error) &&
                      recording_stage(recording, path, bytes, size, error);
        free(bytes);
        if (!staged) return false;
    }
    return true;
}
