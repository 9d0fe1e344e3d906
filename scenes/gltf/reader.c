#include "scenes/gltf/reader.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "scenes/file.h"

enum { MIB_SHIFT = 20 };

/* Adds `key` to the set, and says whether it is new. Without memory, everything is new. */
static bool first_time(json_t *set, const char *key) {
    if (json_object_get(set, key)) return false;
    json_object_set_new_nocheck(set, key, json_true());
    return true;
}

void gltf_warn(GltfReader *reader, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (first_time(reader->warnings_given, message)) {
        scene_warn(reader->warnings, "%s: %s", reader->path, message);
    }
}

bool gltf_charge(const GltfElement *owner, uint64_t bytes) {
    GltfReader *reader = owner->reader;
    uint64_t limit_mib = GLTF_FREE_DECODED_MIB +
                         (reader->input_bytes * GLTF_DECODED_BYTES_PER_INPUT_BYTE >> MIB_SHIFT);
    if (limit_mib > GLTF_MAX_DECODED_MIB) limit_mib = GLTF_MAX_DECODED_MIB;
    reader->decoded_bytes += bytes;
    if (reader->decoded_bytes <= limit_mib << MIB_SHIFT) return true;
    return GLTF_REFUSE(owner,
                       "decoded data passes the limit of %" PRIu64 " MiB for a model of this "
                       "size",
                       limit_mib);
}

void *gltf_allocate(const GltfElement *owner, uint64_t count, size_t size) {
    if (!gltf_charge(owner, count * size)) return NULL;
    void *memory = calloc(count, size);
    if (!memory) (void)TW_OUT_OF_MEMORY(owner->reader->error);
    return memory;
}

bool gltf_read_file(GltfReader *reader, const char *path, GltfBytes *bytes) {
    struct stat status;
    /* If this fails, so will the read, and it gives the cause. */
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        uint64_t size = (uint64_t)status.st_size;
        if (size > (uint64_t)GLTF_MAX_FILE_MIB << MIB_SHIFT) {
            return TW_FAIL(reader->error, TW_ERROR_UNSUPPORTED,
                           "larger than the limit of %d MiB for a file", GLTF_MAX_FILE_MIB);
        }
        /* Naming one file many times earns nothing. */
        char identity[48];
        snprintf(identity, sizeof identity, "%ju %ju", (uintmax_t)status.st_dev,
                 (uintmax_t)status.st_ino);
        if (first_time(reader->files_read, identity)) reader->input_bytes += size;
        if (!gltf_charge(&reader->root, size)) return false;
    }
    return file_read(path, &bytes->data, &bytes->size, reader->error);
}
