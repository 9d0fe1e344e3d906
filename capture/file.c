#include "capture/file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/file.h"
#include "base/require.h"

/* As in PNG, its first and last bytes show a file that was mistaken for text on its way. */
static const uint8_t SIGNATURE[] = {0x89, 'T', 'W', 'C', 'A', 'P', '\r', '\n'};

/* The version follows it as four bytes, lowest first. */
enum { HEADER_BYTES = sizeof SIGNATURE + sizeof(uint32_t) };

bool capture_file_is(const char *path) {
    uint8_t start[sizeof SIGNATURE];
    FILE *file = file_size(path) >= sizeof start ? fopen(path, "rbe") : NULL;
    if (!file) return false;
    const bool found =
        fread(start, sizeof start, 1, file) && !memcmp(start, SIGNATURE, sizeof start);
    fclose(file);
    return found;
}

/* Returns the size, or 0 when memory runs out. */
static size_t compress(uint8_t *to, size_t room, const CaptureStream *stream) {
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    if (!zstd) return 0;
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, 1);
    /* A texture that the host changes a little is stored again, far from its first copy. */
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_enableLongDistanceMatching, 1);
    const size_t size = ZSTD_compress2(zstd, to, room, stream->bytes, stream->size);
    ZSTD_freeCCtx(zstd);
    return ZSTD_isError(size) ? 0 : size;
}

bool capture_file_write(const char *path, const CaptureStream *stream, tw_error *error) {
    const size_t room = ZSTD_compressBound(stream->size);
    uint8_t *bytes = malloc(HEADER_BYTES + room);
    const size_t size = bytes ? compress(bytes + HEADER_BYTES, room, stream) : 0;
    StagedFile file = {0};
    bool written = (size || TW_OUT_OF_MEMORY(error)) &&
                   (HEADER_BYTES + size < (uint64_t)FILE_MAX_MIB << 20 ||
                    TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                            "the capture would have over %d MiB, and no file that large is read",
                            FILE_MAX_MIB));
    if (written) {
        memcpy(bytes, SIGNATURE, sizeof SIGNATURE);
        memcpy(bytes + sizeof SIGNATURE, &(uint32_t){CAPTURE_FORMAT}, sizeof(uint32_t));
        written =
            file_stage(&file, path, bytes, HEADER_BYTES + size, error) && file_commit(&file, error);
    }
    file_discard(&file);
    free(bytes);
    return written;
}

static bool check_header(const uint8_t *bytes, size_t size, tw_error *error) {
    REQUIRE(size >= sizeof SIGNATURE && !memcmp(bytes, SIGNATURE, sizeof SIGNATURE),
            "it is not a capture");
    REQUIRE(size > HEADER_BYTES, "the capture is cut short");
    uint32_t format;
    memcpy(&format, bytes + sizeof SIGNATURE, sizeof format);
    REQUIRE(format, "the capture is corrupt: there is no format 0");
    return format <= CAPTURE_FORMAT ||
           TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                   "the capture has format %u, and this version reads up to format %d; it needs a "
                   "newer Tilewright",
                   format, CAPTURE_FORMAT);
}

static bool check_zstd(size_t result, tw_error *error) {
    const ZSTD_ErrorCode code = ZSTD_getErrorCode(result);
    if (code == ZSTD_error_memory_allocation) return TW_OUT_OF_MEMORY(error);
    REQUIRE(code != ZSTD_error_srcSize_wrong, "the capture is cut short");
    REQUIRE(!code, "the capture is corrupt: %s", ZSTD_getErrorName(result));
    return true;
}

static bool decompress(const uint8_t *frame, size_t size, uint64_t most_bytes,
                       CaptureStream *stream, tw_error *error) {
    const size_t frame_size = ZSTD_findFrameCompressedSize(frame, size);
    if (!check_zstd(frame_size, error)) return false;
    REQUIRE(frame_size == size, "the capture is corrupt: something follows its end");
    const uint64_t whole = ZSTD_getFrameContentSize(frame, size);
    REQUIRE(whole < ZSTD_CONTENTSIZE_ERROR, "the capture is corrupt: it does not give its size");
    if (whole > most_bytes)
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                       "it has %" PRIu64 " bytes once it is decompressed, and the limit is %" PRIu64
                       "; --allowance N multiplies such limits",
                       whole, most_bytes);
    *stream =
        (CaptureStream){whole < PTRDIFF_MAX ? malloc((size_t)whole + 1) : NULL, (size_t)whole};
    if (!stream->bytes) return TW_OUT_OF_MEMORY(error);
    return check_zstd(ZSTD_decompress(stream->bytes, stream->size, frame, size), error);
}

bool capture_file_decode(const uint8_t *bytes, size_t size, uint64_t most_bytes,
                         CaptureStream *stream, tw_error *error) {
    *stream = (CaptureStream){0};
    if (check_header(bytes, size, error) &&
        decompress(bytes + HEADER_BYTES, size - HEADER_BYTES, most_bytes, stream, error))
        return true;
    free(stream->bytes);
    *stream = (CaptureStream){0};
    return false;
}

bool capture_file_read(const char *path, uint64_t most_bytes, CaptureStream *stream,
                       tw_error *error) {
    uint8_t *bytes;
    size_t size;
    *stream = (CaptureStream){0};
    if (!file_read(path, &bytes, &size, error)) return false;
    const bool read = capture_file_decode(bytes, size, most_bytes, stream, error);
    free(bytes);
    return read;
}
