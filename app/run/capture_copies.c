#include "app/run/capture_copies.h"

#include <stdlib.h>

#include "app/run/builtin_files.h"
#include "base/array.h"
#include "capture/file.h"

typedef struct Copy {
    Capture *capture;
    bool is_lent;
} Copy;

struct CaptureCopies {
    CaptureStream stream; /* kept, as the file may be replaced before another copy is needed */
    CaptureLimits limits;
    Copy *copies;
    uint32_t count;
};

static bool add_copy(CaptureCopies *copies, const tw_context *context, tw_error *error) {
    Capture *capture = capture_from_stream(&copies->stream, context, copies->limits, error);
    if (!capture) return false;
    Copy *added = ARRAY_APPEND(copies->copies, copies->count);
    if (added) *added = (Copy){.capture = capture};
    if (!added) capture_destroy(capture);
    return added || TW_OUT_OF_MEMORY(error);
}

static bool read_stream(CaptureCopies *copies, const char *path, tw_error *error) {
    const BuiltinFile *builtin = builtin_file_find(builtin_captures, path);
    const uint64_t most = copies->limits.stream_bytes;
    return builtin
               ? capture_file_decode(builtin->bytes, builtin->size, most, &copies->stream, error)
               : capture_file_read(path, most, &copies->stream, error);
}

CaptureCopies *capture_copies_load(const char *path, tw_isa isa, double allowance,
                                   tw_error *error) {
    CaptureCopies *copies = calloc(1, sizeof *copies);
    if (!copies) {
        (void)TW_OUT_OF_MEMORY(error);
        return NULL;
    }
    copies->limits = capture_limits(allowance);
    tw_context *context = tw_context_create(&(tw_context_desc){.threads = 1, .isa = isa}, error);
    const bool loaded =
        context && read_stream(copies, path, error) && add_copy(copies, context, error);
    tw_context_destroy(context);
    if (loaded) return copies;
    capture_copies_destroy(copies);
    return NULL;
}

void capture_copies_destroy(CaptureCopies *copies) {
    if (!copies) return;
    for (uint32_t i = 0; i < copies->count; i++) capture_destroy(copies->copies[i].capture);
    free(copies->copies);
    free(copies->stream.bytes);
    free(copies);
}

const CaptureContents *capture_copies_contents(const CaptureCopies *copies) {
    return capture_contents(copies->copies[0].capture);
}

Capture *capture_copies_borrow(CaptureCopies *copies, const tw_context *context, tw_error *error) {
    uint32_t index = 0;
    while (index < copies->count && copies->copies[index].is_lent) index++;
    if (index == copies->count && !add_copy(copies, context, error)) return NULL;
    copies->copies[index].is_lent = true;
    return copies->copies[index].capture;
}

void capture_copies_return(CaptureCopies *copies, const Capture *borrowed) {
    for (uint32_t i = 0; i < copies->count; i++)
        copies->copies[i].is_lent &= copies->copies[i].capture != borrowed;
}
