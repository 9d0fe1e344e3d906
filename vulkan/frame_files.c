/* Unlike a command's outputs, these set no signal handlers, as the process is someone else's. Each
   file is still replaced in one step. */
#include "vulkan/frame_files.h"

#include <stdlib.h>

#include "app/files/frame_path.h"
#include "app/run/stats.h"
#include "base/require.h"
#include "capture/file.h"
#include "images/png_write.h"
#include "vulkan/modules.h"

static const Environment *asked;
static Document stats_lines;

static bool name_in(const char *path, tw_error *error) {
    tw_error_prefix(error, "%s", path);
    return false;
}

static bool save(const char *path, const void *bytes, size_t size, tw_error *error) {
    StagedFile file = {0};
    const bool saved = file_stage(&file, path, bytes, size, error) && file_commit(&file, error);
    file_discard(&file);
    return saved || name_in(path, error);
}

static bool save_picture(const tw_pixels *picture, uint32_t index, tw_error *error) {
    REQUIRE(picture->data, "%s: the program drew no picture", asked->output);
    char path[PATH_MAX];
    uint8_t *png = NULL;
    size_t size;
    const bool saved = frame_path(asked->output, index, path, error) &&
                       png_encode_with(picture, (PngOptions){.threads = asked->host.threads}, &png,
                                       &size, error) &&
                       save(path, png, size, error);
    free(png);
    return saved;
}

static bool open_files(const Environment *environment, tw_error *error) {
    asked = environment;
    return frame_paths_check(asked->output, asked->stats, asked->capture, &asked->capture_frames,
                             error) &&
           (!asked->stats || document_open(&stats_lines, error));
}

static bool add_frame(const PassResult *frame, uint32_t index, tw_error *error) {
    return (!asked->stats ||
            stats_add(stats_lines.stream, NULL, frame, &asked->gpu.preset, error)) &&
           (!frame_path_varies(asked->output) || save_picture(&frame->pixels, index, error));
}

static bool commit_files(const tw_pixels *last_picture, tw_error *error) {
    Document whole = {0};
    const bool saved = (!asked->stats || (stats_compose(&stats_lines, 0, &whole, error) &&
                                          save(asked->stats, whole.text, whole.size, error))) &&
                       (!asked->output || frame_path_varies(asked->output) ||
                        save_picture(last_picture, 0, error));
    document_close(&whole);
    return saved;
}

static bool save_capture(const CaptureStream *stream, uint32_t index, tw_error *error) {
    char path[PATH_MAX];
    return frame_path(asked->capture, index, path, error) &&
           capture_file_write(path, stream, error);
}

MODULE_TABLE(FrameFiles) = {open_files, add_frame, commit_files, save_capture};
