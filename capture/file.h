/* A capture's file: a signature, the format's version, and the stream as one zstd frame. Messages
   give the cause, and the caller adds the path. */
#ifndef CAPTURE_FILE_H
#define CAPTURE_FILE_H

#include "capture/recorder.h"

enum { CAPTURE_FORMAT = 1 };

/* Whether the path names a regular file that starts as a capture of any version does. */
bool capture_file_is(const char *path);

/* Replaces the file in one step, or leaves it as it was. */
TW_MUST_CHECK bool capture_file_write(const char *path, const CaptureStream *stream,
                                      tw_error *error);

/* The caller frees the stream's bytes, of which there are at most `most_bytes`. */
TW_MUST_CHECK bool capture_file_read(const char *path, uint64_t most_bytes, CaptureStream *stream,
                                     tw_error *error);

/* The same for a file's bytes. */
TW_MUST_CHECK bool capture_file_decode(const uint8_t *bytes, size_t size, uint64_t most_bytes,
                                       CaptureStream *stream, tw_error *error);

#endif
