#include "app/golden/results.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct SharedResults {
    atomic_size_t blob_bytes;
    CaseResult cases[];
} SharedResults;

static size_t shared_size(const GoldenSuite *suite) {
    return sizeof(SharedResults) + suite->case_count * sizeof(CaseResult);
}

static bool file_failure(tw_error *error) {
    return TW_FAIL(error, TW_ERROR_SYSTEM, "cannot keep results in a temporary file: %s",
                   strerror(errno));
}

bool results_open(Results *results, const GoldenSuite *suite, tw_error *error) {
    *results = (Results){suite, .file = tmpfile()};
    if (!results->file) return file_failure(error);
    void *shared =
        mmap(NULL, shared_size(suite), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) return TW_OUT_OF_MEMORY(error);
    results->shared = shared;
    results->cases = results->shared->cases;
    return true;
}

void results_close(Results *results) {
    if (results->blobs) munmap((void *)results->blobs, results->blob_bytes);
    if (results->shared) munmap(results->shared, shared_size(results->suite));
    if (results->file) fclose(results->file);
    *results = (Results){0};
}

CaseResult *results_of(const Results *results, const GoldenCase *test) {
    return &results->cases[test - results->suite->cases];
}

bool results_add(const Results *results, Blob *blob, const void *bytes, size_t size,
                 tw_error *error) {
    size_t offset = atomic_fetch_add(&results->shared->blob_bytes, size);
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(fileno(results->file), (const uint8_t *)bytes + done, size - done,
                               (off_t)(offset + done));
        if (count < 0) return file_failure(error);
        done += (size_t)count;
    }
    *blob = (Blob){offset, size};
    return true;
}

bool results_seal(Results *results, tw_error *error) {
    results->blob_bytes = results->shared->blob_bytes;
    if (!results->blob_bytes) return true;
    void *blobs = mmap(NULL, results->blob_bytes, PROT_READ, MAP_SHARED, fileno(results->file), 0);
    if (blobs == MAP_FAILED) return file_failure(error);
    results->blobs = blobs;
    return true;
}

const void *results_blob(const Results *results, Blob blob) {
    return blob.size ? results->blobs + blob.offset : (const void *)"";
}

bool result_lacks_camera(const CaseResult *result) {
    return result->compared && result->comparison.match == MATCH_SAME &&
           fitted_camera_exists(&result->camera) && !result->camera_is_recorded;
}
