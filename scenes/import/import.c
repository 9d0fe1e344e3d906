#include "scenes/import/import.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "scenes/geometry/geometry.h"
#include "scenes/import/process.h"
#include "scenes/import/wire.h"
#include "scenes/reach.h"

const char *import_extension(ImportFormat format) {
    static const char *const extensions[] = {".fbx", ".dae", ".3mf", ""};
    return extensions[format];
}

ImportFormat import_format(const char *path) {
    ImportFormat format = 0;
    while (format < IMPORT_NONE && !file_has_extension(path, import_extension(format))) format++;
    return format;
}

void import_explain_unknown(const char *path, tw_error *error) {
    struct stat status;
    const bool unreadable = !error || error->status == TW_ERROR_SYSTEM;
    if (unreadable || file_has_extension(path, ".gltf") || file_has_extension(path, ".glb") ||
        stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return;
    }
    FILE *file = fopen(path, "rbe");
    if (!file) return;
    char start[5] = "";
    bool is_gltf = fread(start, 1, 4, file) > 0 && (!strcmp(start, "glTF") || strchr(start, '{'));
    fclose(file);
    if (is_gltf) return;
    tw_error_set(
        error, TW_ERROR_UNSUPPORTED,
        "unknown format; models are .gltf, .glb, .obj, .ply, .stl, .fbx, .dae or .3mf, and "
        "images are .png, .jpg, .webp, .astc, .ktx or .ktx2");
}

/* Reads up to the error or the scene, even after a missing file, so that every file is named. */
static bool read_notes(Wire *wire, WireMessage *message, const char *path,
                       const LoadOptions *options, const Warnings *warnings, tw_error *error) {
    bool complete = true;
    while (wire_message(wire, message) && message->kind != WIRE_ERROR &&
           message->kind != WIRE_SCENE) {
        const char *text = message->content.message;
        char named[PATH_MAX];
        if (message->kind == WIRE_NAMED_FILE) {
            if (wire_path(wire, named)) file_note(&options->inputs, named, text);
        } else if (message->kind == WIRE_MISSING_FILE) {
            complete = complete && reach_may_lack(options, text, error);
            if (complete) warnings_add(warnings, "%s: drawing without %s", path, text);
        } else {
            warnings_add(warnings, "%s: %s", path, text);
        }
    }
    return complete;
}

static bool read_reply(Wire *wire, Scene *scene, const char *path, const LoadOptions *options,
                       const Warnings *warnings, tw_error *error) {
    WireMessage message = {0};
    if (!read_notes(wire, &message, path, options, warnings, error)) return false;
    if (!wire->failure && message.kind == WIRE_ERROR) {
        return TW_FAIL(error, message.content.status ? message.content.status : TW_ERROR_INVALID,
                       "%s", message.content.message);
    }
    if (wire_scene(wire, scene)) return true;
    if (wire->failure == TW_ERROR_MEMORY) return TW_OUT_OF_MEMORY(error);
    return TW_FAIL(error, TW_ERROR_INVALID, "the importer's reply is damaged");
}

/* The helper sends each texture file once. */
static uint64_t input_bytes(const Scene *scene, const char *path) {
    uint64_t bytes = file_size(path);
    for (uint32_t i = 0; i < scene->image_count; i++) {
        if (!scene->images[i].width) bytes += scene->images[i].size;
    }
    return bytes;
}

bool import_read_reply(Scene *scene, const uint8_t *bytes, size_t size, const char *path,
                       const LoadOptions *options, const Warnings *warnings, tw_error *error) {
    bool done = read_reply(&(Wire){.input = bytes, .remaining = size}, scene, path, options,
                           warnings, error) &&
                allowance_check_scene(scene, input_bytes(scene, path), options, error);
    for (uint32_t i = 0; done && i < scene->primitive_count; i++) {
        done = geometry_complete(scene, &scene->primitives[i]) || TW_OUT_OF_MEMORY(error);
    }
    return done;
}

bool import_load(Scene *scene, const char *path, const LoadOptions *options,
                 const Warnings *warnings, tw_error *error) {
    char helper[PATH_MAX];
    ImportReply reply = {0};
    bool done =
        import_find_helper(helper, error) &&
        import_run_helper(helper, path, options, import_limits(path, options), &reply, error) &&
        import_read_reply(scene, reply.bytes, reply.size, path, options, warnings, error);
    free(reply.bytes);
    return done;
}
