#include "scenes/gltf/gltf.h"

#include <stdlib.h>

#include "scenes/gltf/reader.h"

/* An entry for each element of a top-level array and one more, or NULL with the error set. */
static void *create_table(GltfReader *reader, const char *array, size_t entry_size) {
    uint32_t count;
    if (!gltf_length(&reader->root, array, &count)) return NULL;
    void *table = calloc((size_t)count + 1, entry_size);
    if (!table) (void)TW_OUT_OF_MEMORY(reader->error);
    return table;
}

static bool create_tables(GltfReader *reader) {
    reader->buffers = create_table(reader, "buffers", sizeof *reader->buffers);
    reader->decoded_views = create_table(reader, "bufferViews", sizeof *reader->decoded_views);
    reader->images = create_table(reader, "images", sizeof *reader->images);
    reader->materials = create_table(reader, "materials", sizeof *reader->materials);
    reader->skins = create_table(reader, "skins", sizeof *reader->skins);
    reader->meshes = create_table(reader, "meshes", sizeof *reader->meshes);
    reader->uv_sources = create_table(reader, "materials", sizeof *reader->uv_sources);
    return reader->uv_sources && reader->buffers && reader->decoded_views && reader->images &&
           reader->materials && reader->skins && reader->meshes;
}

static void free_bytes(const GltfReader *reader, const char *array, GltfBytes *table) {
    size_t count = json_array_size(gltf_member(&reader->root, array));
    for (size_t i = 0; table && i < count; i++) free(table[i].data);
    free(table);
}

static void free_reader(GltfReader *reader) {
    free_bytes(reader, "buffers", reader->buffers);
    free_bytes(reader, "bufferViews", reader->decoded_views);
    free(reader->skins);
    free(reader->nodes);
    free(reader->images);
    free(reader->materials);
    free(reader->meshes);
    free(reader->uv_sources);
    free(reader->vertex_remap);
    free(reader->file.data);
    json_decref(reader->root.json);
    json_decref(reader->warnings_given);
    json_decref(reader->files_read);
    json_decref(reader->animated_pointers);
    json_decref(reader->image_files);
}

bool gltf_load(Scene *scene, const char *path, const LoadOptions *options, const Warnings *warnings,
               tw_error *error) {
    tw_error cause = {0};
    GltfReader reader = {
        .scene = scene, .path = path, .options = options, .warnings = warnings, .error = &cause};
    reader.root.reader = &reader;
    reader.warnings_given = json_object();
    reader.files_read = json_object();
    reader.image_files = json_object();
    reader.animated_pointers = json_object();
    bool done = ((reader.warnings_given && reader.files_read && reader.image_files &&
                  reader.animated_pointers) ||
                 TW_OUT_OF_MEMORY(&cause)) &&
                gltf_read_document(&reader) && create_tables(&reader) &&
                gltf_read_variants(&reader) && gltf_read_nodes(&reader) &&
                gltf_place_joints(&reader) && gltf_read_camera(&reader) &&
                gltf_read_animations(&reader) &&
                allowance_check_scene(scene, reader.input_bytes, options, &cause);
    scene->honors_choices = true;
    free_reader(&reader);
    if (!done && error) *error = cause;
    return done;
}
