#include "scenes/gltf/gltf.h"

#include <stdlib.h>

#include "scenes/gltf/reader.h"

static bool create_tables(GltfReader *reader) {
    const GltfElement *root = &reader->root;
    uint32_t buffers, images, materials, meshes;
    if (!gltf_length(root, "buffers", &buffers) || !gltf_length(root, "images", &images) ||
        !gltf_length(root, "materials", &materials) || !gltf_length(root, "meshes", &meshes)) {
        return false;
    }
    reader->buffers = calloc((size_t)buffers + 1, sizeof *reader->buffers);
    reader->images = calloc((size_t)images + 1, sizeof *reader->images);
    reader->materials = calloc((size_t)materials + 1, sizeof *reader->materials);
    reader->meshes = calloc((size_t)meshes + 1, sizeof *reader->meshes);
    return (reader->buffers && reader->images && reader->materials && reader->meshes) ||
           TW_OUT_OF_MEMORY(reader->error);
}

static void free_reader(GltfReader *reader) {
    size_t buffer_count = json_array_size(gltf_member(&reader->root, "buffers"));
    for (size_t i = 0; reader->buffers && i < buffer_count; i++) free(reader->buffers[i].data);
    free(reader->buffers);
    free(reader->images);
    free(reader->materials);
    free(reader->meshes);
    free(reader->vertex_slots);
    free(reader->file.data);
    json_decref(reader->root.json);
    json_decref(reader->warnings_given);
    json_decref(reader->files_read);
}

bool gltf_load(Scene *scene, const char *path, const LoadOptions *options,
               const SceneWarnings *warnings, tw_error *error) {
    tw_error cause = {0};
    GltfReader reader = {
        .scene = scene, .path = path, .options = options, .warnings = warnings, .error = &cause};
    reader.root.reader = &reader;
    reader.warnings_given = json_object();
    reader.files_read = json_object();
    bool done = ((reader.warnings_given && reader.files_read) || TW_OUT_OF_MEMORY(&cause)) &&
                gltf_read_document(&reader) && create_tables(&reader) && gltf_read_nodes(&reader);
    free_reader(&reader);
    if (!done && error) *error = cause;
    return done;
}
