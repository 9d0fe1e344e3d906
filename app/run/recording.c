#include "app/run/recording.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/files/frame_path.h"
#include "app/report/console.h"
#include "images/png_write.h"

static const double rest_seconds = 1.5;

static bool ends_in(const char *path, const char *ending) {
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ending) == 0;
}

static bool is_gif(const char *path) {
    return ends_in(path, ".gif");
}

static void warn_of_other_format(const char *path) {
    static const char *const endings[] = {".bmp", ".exr", ".hdr", ".jpeg", ".jpg", ".mp4",
                                          ".ppm", ".tga", ".tif", ".tiff", ".webp"};
    for (size_t i = 0; path && i < sizeof endings / sizeof *endings; i++) {
        if (ends_in(path, endings[i]))
            warnings_add(&console_warnings, "%s will be a PNG, despite its name", path);
    }
}

static bool is_due(const Recording *recording, const char *pattern, uint32_t index) {
    return pattern && (index + 1 == recording->frame_count || frame_path_varies(pattern));
}

static bool claim_frame(Recording *recording, uint32_t index, tw_error *error) {
    const FileRequest *files = recording->files;
    const char *const *auxiliary = files->auxiliary.paths;
    const struct {
        const char *option, *pattern;
    } named[] = {{"--output", files->output},
                 {"--stats", files->stats},
                 {"--tile-stats", files->tile_stats},
                 {"--depth", auxiliary[AUXILIARY_FILE_DEPTH]},
                 {"--normals", auxiliary[AUXILIARY_FILE_NORMALS]},
                 {"--ids", auxiliary[AUXILIARY_FILE_IDS]},
                 {"--id-legend", auxiliary[AUXILIARY_FILE_LEGEND]}};
    for (size_t i = 0; i < sizeof named / sizeof *named; i++) {
        char path[PATH_MAX];
        if (is_due(recording, named[i].pattern, index) &&
            !(frame_path(named[i].pattern, index, path, error) &&
              outputs_claim(&recording->outputs, path, named[i].option, error))) {
            return false;
        }
    }
    return true;
}

bool recording_open(Recording *recording, const FileRequest *files, RunRequest *request,
                    uint32_t frame_count, tw_error *error) {
    *recording = (Recording){files, request, frame_count, .first_picture = frame_count};
    if (files->output) {
        bool every_frame = frame_path_varies(files->output) || is_gif(files->output);
        recording->first_picture = every_frame ? 0 : frame_count - 1;
    }
    if (!frame_path_check_fixed(files->stats, error) ||
        !frame_path_check_fixed(files->tile_stats, error))
        return false;
    run_request_report_inputs(request, outputs_sparing(&recording->outputs));
    for (uint32_t index = 0; index < frame_count; index++) {
        if (!claim_frame(recording, index, error)) return false;
    }
    warn_of_other_format(files->output);
    for (int kind = 0; kind < AUXILIARY_FILE_LEGEND; kind++)
        warn_of_other_format(files->auxiliary.paths[kind]);
    return (!files->stats || document_open(&recording->stats, error)) &&
           (!files->tile_stats || document_open(&recording->tile_table, error));
}

void recording_close(Recording *recording) {
    outputs_close(&recording->outputs);
    document_close(&recording->stats);
    document_close(&recording->tile_table);
    gif_destroy(recording->gif);
    *recording = (Recording){0};
}

bool recording_wants(const Recording *recording, uint32_t index) {
    bool wanted = recording->stats.stream || index >= recording->first_picture;
    for (int kind = 0; kind < AUXILIARY_FILE_COUNT; kind++)
        wanted |= is_due(recording, recording->files->auxiliary.paths[kind], index);
    return wanted;
}

static bool stage_file(Recording *recording, const char *path, const void *bytes, size_t size,
                       tw_error *error) {
    return console_check_strict(recording->files->strict, error) &&
           outputs_stage(&recording->outputs, path, bytes, size, error);
}

bool recording_add_data(Recording *recording, uint32_t index, const FrameResult *frame,
                        tw_error *error) {
    const AuxiliaryOptions *auxiliary = &recording->files->auxiliary;
    for (AuxiliaryKind kind = 0; kind < AUXILIARY_FILE_COUNT; kind++) {
        if (!is_due(recording, auxiliary->paths[kind], index)) continue;
        char path[PATH_MAX];
        uint8_t *bytes = NULL;
        size_t size;
        bool staged =
            frame_path(auxiliary->paths[kind], index, path, error) &&
            auxiliary_encode(kind, auxiliary, recording->scene, frame, &bytes, &size, error) &&
            stage_file(recording, path, bytes, size, error);
        free(bytes);
        if (!staged) return false;
    }
    return !recording->stats.stream || stats_add(recording->stats.stream, NULL, &frame->whole,
                                                 &recording->request->gpu.preset, error);
}

static bool add_to_gif(Recording *recording, uint32_t index, const char *path,
                       const tw_pixels *picture, tw_error *error) {
    const FileRequest *files = recording->files;
    const bool last = index + 1 == recording->frame_count;
    const double seconds =
        last && recording->rests ? rest_seconds : 1 / recording->request->frames_per_second;
    if (!recording->gif) recording->gif = gif_create(picture->width, picture->height, error);
    if (!recording->gif || !gif_add(recording->gif, picture, seconds, error)) return false;
    if (!last && !frame_path_varies(files->output)) return true;
    const uint8_t *bytes;
    size_t size;
    bool staged = gif_finish(recording->gif, &bytes, &size, error) &&
                  stage_file(recording, path, bytes, size, error);
    gif_destroy(recording->gif);
    recording->gif = NULL;
    return staged;
}

bool recording_add_picture(Recording *recording, uint32_t index, const tw_pixels *picture,
                           tw_error *error) {
    if (index < recording->first_picture) return true;
    char path[PATH_MAX];
    if (!frame_path(recording->files->output, index, path, error)) return false;
    if (is_gif(path)) return add_to_gif(recording, index, path, picture, error);
    uint8_t *png = NULL;
    size_t size;
    bool staged =
        png_encode_with(picture, (PngOptions){.threads = recording->request->host.threads}, &png,
                        &size, error) &&
        stage_file(recording, path, png, size, error);
    free(png);
    return staged;
}

bool recording_commit(Recording *recording, tw_error *error) {
    const FileRequest *files = recording->files;
    const char *table = files->tile_stats;
    Outputs *outputs = &recording->outputs;
    const uint32_t latency =
        recording->frame_count > 1 ? renderer_latency(&recording->request->gpu) : 0;
    return console_check_strict(files->strict, error) &&
           (!files->stats ||
            stats_stage(&recording->stats, latency, outputs, files->stats, error)) &&
           (!table || document_stage(&recording->tile_table, outputs, table, error)) &&
           outputs_commit(outputs, error);
}
