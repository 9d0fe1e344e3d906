/* Joins the reading of materials and textures to the wire, and to assimp's embedded files. */
#include "scenes/import/helper/importer.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

void importer_tell(Importer *importer, WireKind kind, const char *text) {
    WireMessage message = {.kind = kind};
    snprintf(message.content.message, sizeof message.content.message, "%s", text);
    wire_message(&importer->wire, &message);
}

static void send_warning(void *importer, const char *text) {
    importer_tell(importer, WIRE_WARNING, text);
}

static void send_missing_file(void *importer, const char *text) {
    importer_tell(importer, WIRE_MISSING_FILE, text);
}

static void send_named_file(void *user, const char *path, const char *role) {
    Importer *importer = user;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    importer_tell(importer, WIRE_NAMED_FILE, role);
    wire_path(&importer->wire, copy);
}

/* These formats embed whole files, whose size is then in mWidth. */
static bool find_embedded(const void *importer, const char *name, FileBytes *file) {
    const struct aiScene *source = ((const Importer *)importer)->source;
    bool found = false;
    for (unsigned i = 0; i < source->mNumTextures; i++) {
        const struct aiTexture *texture = source->mTextures[i];
        const char *own = texture->mFilename.data;
        if (texture->mHeight != 0 || texture->mWidth == 0) continue;
        const bool exact = *name == '*' ? strtoul(name + 1, NULL, 10) == i : !strcmp(own, name);
        if (exact || (!found && !strcasecmp(model_base_name(own), model_base_name(name)))) {
            *file = (FileBytes){(char *)texture->pcData, texture->mWidth};
            found = true;
        }
        if (exact) break;
    }
    return found;
}

void importer_connect(Importer *importer) {
    importer->options.inputs = (FileSink){send_named_file, importer};
    /* This process's memory is limited as a whole, and its caller checks the scene. */
    importer->options.allowance = ALLOWANCE_MOST_FACTOR;
    importer->reader = (ModelReader){.path = importer->path,
                                     .options = &importer->options,
                                     .scene = importer->scene,
                                     .error = importer->error,
                                     .warnings = {send_warning, importer},
                                     .missing_files = {send_missing_file, importer},
                                     .find_embedded = find_embedded,
                                     .embedded_user = importer};
}
