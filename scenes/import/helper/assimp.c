/* The call into assimp, whose whole file system is the one model in memory. */
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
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

/* Collada embeds whole files, whose size is then in mWidth. */
static void list_embedded(Importer *importer, const struct aiScene *source) {
    for (unsigned i = 0; i < source->mNumTextures; i++) {
        const struct aiTexture *texture = source->mTextures[i];
        if (texture->mHeight != 0 || texture->mWidth == 0) continue;
        *IMPORT_APPEND(importer, importer->embedded, importer->embedded_count) =
            (EmbeddedFile){texture->mFilename.data, {(char *)texture->pcData, texture->mWidth}};
    }
}

const struct aiScene *assimp_read(Importer *importer) {
    /* assimp chooses its reader by the extension, and only one claims each of ours. */
    OnlyFile only = {.system = {.OpenProc = open_file, .CloseProc = close_file},
                     .bytes = importer->file};
    snprintf(only.name, sizeof only.name, "model%s",
             import_extension(import_format(importer->path)));
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    /* The axis is kept apart from the nodes, so that --up can replace it. */
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    const struct aiScene *source =
        aiImportFileExWithProperties(only.name, 0, &only.system, settings);
    aiReleasePropertyStore(settings);
    if (source && source->mRootNode) {
        list_embedded(importer, source);
        return source;
    }
    const char *reason = aiGetErrorString();
    if (strstr(reason, "bad_alloc")) importer_need(importer, NULL);
    (void)IMPORT_FAIL(importer, "damaged, truncated or unsupported; assimp says: %.300s", reason);
    return NULL;
}

bool assimp_take_meshes(Importer *importer, const struct aiScene *source, const struct aiNode *from,
                        Node *node) {
    for (unsigned i = 0; i < from->mNumMeshes; i++) {
        if (from->mMeshes[i] >= source->mNumMeshes) {
            return IMPORT_FAIL(importer, "damaged: a mesh of %s does not exist", node->name);
        }
        const struct aiMesh *mesh = source->mMeshes[from->mMeshes[i]];
        Part *part = IMPORT_APPEND(importer, node->parts, node->part_count);
        *part = (Part){.mesh = mesh, .bind_shape = tw_dmat4_identity()};
    }
    return true;
}

tw_dmat4 assimp_matrix(const struct aiMatrix4x4 *matrix) {
    float values[16];
    memcpy(values, matrix, sizeof values);
    tw_dmat4 wide;
    for (int i = 0; i < 16; i++) wide.m[i / 4][i % 4] = values[i];
    return wide;
}

/* Exporters also write a set that is all black or all white, to mean none. */
bool assimp_has_colors(const struct aiMesh *mesh) {
    bool black = true, white = true;
    for (unsigned i = 0; mesh->mColors[0] && i < mesh->mNumVertices; i++) {
        const struct aiColor4D *color = &mesh->mColors[0][i];
        black &= color->r == 0 && color->g == 0 && color->b == 0;
        white &= color->r == 1 && color->g == 1 && color->b == 1;
    }
    return !black && !white;
}
