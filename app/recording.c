#include "app/recording.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/auxiliary_files.h"
#include "app/picture.h"
#include "app/png.h"
#include "app/program.h"

static const char frame_mark[] = "{frame}";
static const double replay_rest_seconds = 1.5; /* on the finished picture, before a GIF loops */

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
    if (!outputs_check(path, error)) return false;
    if (!file_paths_collide(path, options_scene(options))) return true;
    tw_error_set(error, TW_ERROR_INVALID, "it is the scene itself");
    return outputs_blame(path, error);
}

static bool is_gif(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".gif") == 0;
}

static bool check_apart(const char *option, const char *path, const char *other_option,
                        const char *other_path, tw_error *error) {
    return !other_path || !file_paths_collide(path, other_path) ||
           TW_FAIL(error, TW_ERROR_INVALID, "%s and %s both lead to %s", option, other_option,
                   path);
}

static bool open_tile_table(Recording *recording, tw_error *error) {
    const Options *options = recording->options;
    const char *path = options->inspect.tile_stats;
    if (!recording_check_path(options, path, error) ||
        !check_apart("--tile-stats", path, "--stats", options->stats, error)) {
        return false;
    }
    recording->tile_table = open_memstream(&recording->tile_text, &recording->tile_size);
    return recording->tile_table || TW_OUT_OF_MEMORY(error);
}

bool recording_open(Recording *recording, const Options *options, uint32_t frame_count,
                    tw_error *error) {
    *recording = (Recording){options, frame_count, .first_picture = frame_count};
    if (options->output) {
        bool every_frame = strstr(options->output, frame_mark) || is_gif(options->output);
        recording->first_picture = every_frame ? 0 : frame_count - 1;
    }
    if (options->inspect.tile_stats && !open_tile_table(recording, error)) return false;
    if (options->stats) {
        if (!recording_check_path(options, options->stats, error)) return false;
        recording->stats = calloc(frame_count, sizeof *recording->stats);
        if (!recording->stats) return TW_OUT_OF_MEMORY(error);
    }
    for (uint32_t index = recording->first_picture; options->output && index < frame_count;
         index++) {
        char path[PATH_MAX];
        if (!recording_path(options->output, index, path, error)) return false;
        if (!recording_check_path(options, path, error) ||
            !check_apart("--output", path, "--stats", options->stats, error) ||
            !check_apart("--output", path, "--tile-stats", options->inspect.tile_stats, error)) {
            return false;
        }
    }
    return auxiliary_files_check(recording, error);
}

void recording_close(Recording *recording) {
    outputs_close(&recording->outputs);
    if (recording->tile_table) fclose(recording->tile_table);
    free(recording->tile_text);
    gif_destroy(recording->gif);
    free(recording->stats);
    *recording = (Recording){0};
}

bool recording_wants(const Recording *recording, uint32_t index) {
    return recording->stats || index >= recording->first_picture ||
           auxiliary_files_want(recording, index);
}

bool recording_stage(Recording *recording, const char *path, const void *bytes, size_t size,
                     tw_error *error) {
    return program_check_strict(recording->options, error) &&
           outputs_stage(&recording->outputs, path, bytes, size, error);
}

bool recording_add_data(Recording *recording, uint32_t index, const RenderedFrame *frame,
                        tw_error *error) {
    if (!auxiliary_files_add(recording, index, frame, error)) return false;
    if (!recording->stats) return true;
    recording->stats[index] =
        stats_of_frame(&frame->counters, frame->traffic, &recording->options->render.gpu);
    return picture_hash(&frame->pixels, &recording->stats[index].hash, error);
}

static bool add_to_gif(Recording *recording, uint32_t index, const char *path,
                       const tw_pixels *picture, tw_error *error) {
    const Options *options = recording->options;
    const bool last = index + 1 == recording->frame_count;
    const double seconds = last && options->inspect.replay_frames ? replay_rest_seconds
                                                                  : 1 / options->frames_per_second;
    if (!recording->gif) recording->gif = gif_create(picture->width, picture->height, error);
    if (!recording->gif || !gif_add(recording->gif, picture, seconds, error)) return false;
    if (!last && !strstr(options->output, frame_mark)) return true;
    const uint8_t *bytes;
    size_t size;
    bool staged = gif_finish(recording->gif, &bytes, &size, error) &&
                  recording_stage(recording, path, bytes, size, error);
    gif_destroy(recording->gif);
    recording->gif = NULL;
    return staged;
}

bool recording_add_picture(Recording *recording, uint32_t index, const tw_pixels *picture,
                           tw_error *error) {
    if (index < recording->first_picture) return true;
    char path[PATH_MAX];
    if (!recording_path(recording->options->output, index, path, error)) return false;
    if (is_gif(path)) return add_to_gif(recording, index, path, picture, error);
    uint8_t *png = NULL;
    size_t size;
    bool staged =
        png_encode_with(picture, (PngOptions){.threads = recording->options->host.threads}, &png,
                        &size, error) &&
        recording_stage(recording, path, png, size, error);
    free(png);
    return staged;
}

bool recording_add(Recording *recording, uint32_t index, const RenderedFrame *frame,
                   tw_error *error) {
    return recording_add_data(recording, index, frame, error) &&
           recording_add_picture(recording, index, &frame->pixels, error);
}

static bool stage_tile_table(Recording *recording, tw_error *error) {
    if (fflush(recording->tile_table) != 0 || ferror(recording->tile_table))
        return TW_OUT_OF_MEMORY(error);
    return recording_stage(recording, recording->options->inspect.tile_stats, recording->tile_text,
                           recording->tile_size, error);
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
    if (recording->tile_table && !stage_tile_table(recording, error)) return false;
    return outputs_commit(&recording->outputs, error);
}
