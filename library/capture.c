#include "tilewright/capture.h"

#include <stdlib.h>

#include "base/require.h"
#include "capture/file.h"
#include "device/tap.h"

static bool check_context(tw_context *context, tw_error *error) {
    REQUIRE(context, "the context is missing");
    ContextTap *tap = context_set_tap(context, NULL);
    context_set_tap(context, tap);
    REQUIRE(!tap, "a context records one capture at a time");
    return true;
}

/* A tw_capture is only the public name of a Recorder. */
tw_capture *tw_capture_begin(tw_context *context, tw_error *error) {
    Recorder *recorder = check_context(context, error) ? recorder_create(error) : NULL;
    if (recorder) recorder_attach(recorder, context);
    return (tw_capture *)recorder;
}

static bool write_capture(Recorder *recorder, const tw_texture *picture, const char *path,
                          tw_error *error) {
    REQUIRE(recorder && picture && path, "ending a capture needs it, a picture and a path");
    /* A region's texture is not const, but a picture is only read. */
    recorder_mark_picture(recorder, &(tw_region){.texture = (tw_texture *)picture}, false);
    CaptureStream stream;
    const bool written =
        recorder_finish(recorder, &stream, error) && capture_file_write(path, &stream, error);
    free(stream.bytes);
    if (!written) tw_error_prefix(error, "%s", path);
    return written;
}

bool tw_capture_end(tw_capture *capture, const tw_texture *picture, const char *path,
                    tw_error *error) {
    const bool written = write_capture((Recorder *)capture, picture, path, error);
    tw_capture_cancel(capture);
    return written;
}

void tw_capture_cancel(tw_capture *capture) {
    recorder_destroy((Recorder *)capture);
}
