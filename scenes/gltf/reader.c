#include "scenes/gltf/reader.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "scenes/reach.h"

/* Adds `key` to the set, and says whether it is new. Without memory, everything is new. */
static bool first_time(json_t *set, const char *key) {
    if (json_object_get(set, key)) return false;
    json_object_set_new_nocheck(set, key, json_true());
    return true;
}

void gltf_warn(GltfReader *reader, const char *format, ...) {
    if (reader->rereading) return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (first_time(reader->warnings_given, message)) {
        warnings_add(reader->warnings, "%s: %s", reader->path, message);
    }
}

bool gltf_miss(GltfReader *reader) {
    const tw_error cause = *reader->error;
    if (!reach_may_lack(reader->options, cause.message, reader->error)) return false;
    gltf_warn(reader, "drawing without %s", cause.message);
    return true;
}

bool gltf_check_allowance(const GltfElement *owner, LoadResource resource, uint64_t amount,
                          uint64_t input_bytes) {
    tw_error excess;
    return allowance_check(resource, amount, input_bytes, owner->reader->options, &excess) ||
           GLTF_REFUSE(owner, "%s", excess.message);
}

bool gltf_charge(const GltfElement *owner, uint64_t bytes) {
    GltfReader *reader = owner->reader;
    reader->decoded_bytes += bytes;
    return gltf_check_allowance(owner, RESOURCE_READER_MIB, reader->decoded_bytes >> MIB_SHIFT,
                                reader->input_bytes);
}

void *gltf_allocate(const GltfElement *owner, uint64_t count, size_t size) {
    if (!gltf_charge(owner, count * size)) return NULL;
    void *memory = count <= PTRDIFF_MAX ? calloc((size_t)count, size) : NULL;
    if (!memory) (void)TW_OUT_OF_MEMORY(owner->reader->error);
    return memory;
}

bool gltf_read_file(GltfReader *reader, const char *path, GltfBytes *bytes) {
    struct stat status;
    /* If this fails, so will the read, and it gives the cause. */
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        uint64_t size = (uint64_t)status.st_size;
        /* A file counts once, so that a model cannot raise its limits by naming it often. */
        char identity[48];
        snprintf(identity, sizeof identity, "%ju %ju", (uintmax_t)status.st_dev,
                 (uintmax_t)status.st_ino);
        if (first_time(reader->files_read, identity)) reader->input_bytes += size;
        if (!gltf_charge(&reader->root, size)) return false;
    }
    return file_read(path, &bytes->data, &bytes->size, reader->error);
}
