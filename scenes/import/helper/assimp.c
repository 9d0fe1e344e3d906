/* The call into assimp, whose whole file system is the one model in memory. */
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/import/helper/importer.h"

typedef struct OnlyFile {
    struct aiFileIO system; /* first, so that the callbacks can cast it */
    char name[16];
    FileBytes bytes;
} OnlyFile;

typedef struct OpenFile {
    struct aiFile file; /* first, likewise */
    FileBytes bytes;
    size_t position;
} OpenFile;

static size_t read_file(struct aiFile *file, char *buffer, size_t size, size_t count) {
    OpenFile *open = (OpenFile *)file;
    size_t available = size ? (open->bytes.size - open->position) / size : 0;
    if (count > available) count = available;
    memcpy(buffer, open->bytes.data + open->position, size * count);
    open->position += size * count;
    return count;
}

static size_t tell_file(struct aiFile *file) {
    return ((OpenFile *)file)->position;
}

static size_t measure_file(struct aiFile *file) {
    return ((OpenFile *)file)->bytes.size;
}

static aiReturn seek_file(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    OpenFile *open = (OpenFile *)file;
    if (origin != aiOrigin_SET)
        offset += origin == aiOrigin_CUR ? open->position : open->bytes.size;
    if (offset > open->bytes.size) return aiReturn_FAILURE;
    open->position = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_file(struct aiFileIO *system, const char *name, const char *mode) {
    const OnlyFile *only = (OnlyFile *)system;
    OpenFile *open = *mode == 'r' && !strcmp(name, only->name) ? malloc(sizeof *open) : NULL;
    if (!open) return NULL;
    *open = (OpenFile){.file = {.ReadProc = read_file,
                                .TellProc = tell_file,
                                .FileSizeProc = measure_file,
                                .SeekProc = seek_file},
                       .bytes = only->bytes};
    return &open->file;
}

static void close_file(struct aiFileIO *system, struct aiFile *file) {
    (void)system;
    free(file);
}

static int32_t metadata_integer(const struct aiMetadata *data, const char *key, int32_t fallback) {
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        if (data->mValues[i].mType == AI_INT32 && strcmp(data->mKeys[i].data, key) == 0) {
            return *(const int32_t *)data->mValues[i].mData;
        }
    }
    return fallback;
}

/* The axis is kept apart from the nodes, so that --up can replace it. */
static SceneUp stated_up(const Importer *importer) {
    if (importer->format == IMPORT_COLLADA) {
        const char *tag = strstr(importer->file.data, "<up_axis>");
        char axis = 'Y';
        if (tag) sscanf(tag, "<up_axis> %c", &axis);
        return axis == 'Z' ? SCENE_UP_Z : axis == 'X' ? SCENE_UP_X : SCENE_UP_UNSTATED;
    }
    int32_t axis = metadata_integer(importer->source->mMetaData, "UpAxis", -1);
    bool negative = metadata_integer(importer->source->mMetaData, "UpAxisSign", 1) < 0;
    if (axis < 0 || axis > 2) return SCENE_UP_UNSTATED;
    return (SceneUp)((negative ? SCENE_UP_MINUS_X : SCENE_UP_X) + axis);
}

bool assimp_read(Importer *importer) {
    /* assimp chooses its reader by the extension, and only one claims each of ours. */
    OnlyFile only = {.system = {.OpenProc = open_file, .CloseProc = close_file},
                     .bytes = importer->file};
    snprintf(only.name, sizeof only.name, "model%s", import_extension(importer->format));
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    importer->source =
        aiImportFileExWithProperties(only.name, aiProcess_Triangulate, &only.system, settings);
    aiReleasePropertyStore(settings);
    if (importer->source) {
        importer->scene->up = stated_up(importer);
        return true;
    }
    const char *reason = aiGetErrorString();
    if (strstr(reason, "bad_alloc")) return TW_OUT_OF_MEMORY(importer->error);
    return IMPORT_FAIL(importer, "damaged, truncated or unsupported: %.300s", reason);
}
