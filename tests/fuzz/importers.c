/* The importer's own readers, run in this process. assimp is left out. */
#include <stdlib.h>

#include "scenes/import/helper/collada/document.h"
#include "scenes/import/helper/fbx/document.h"
#include "tests/fuzz/targets.h"
#include "tests/import/archive.h"

/* Most inputs are animated, since that reads more of them. */
static bool run_importer(const FuzzInput *input, bool (*read)(Importer *), tw_error *error) {
    Scene scene = {0};
    FileBytes reply = {0};
    Importer importer = {.path = input->path,
                         .options.animated = input->size % 4 != 1,
                         .wire.output = open_memstream(&reply.data, &reply.size),
                         .error = error,
                         .scene = &scene};
    fuzz_require(importer.wire.output, "the reply has a stream");
    importer_connect(&importer);
    bool done = importer_read_file(&importer) && read(&importer);
    const bool whole = done && scene.primitive_count > 0;
    if (whole) {
        fuzz_require(wire_message(&importer.wire, &(WireMessage){.kind = WIRE_SCENE}) &&
                         wire_scene(&importer.wire, &scene),
                     "a scene that was read can be sent");
    }
    fclose(importer.wire.output);
    if (whole)
        done = fuzz_wire(&(FuzzInput){(uint8_t *)reply.data, reply.size, input->path}, error);
    free(reply.data);
    free(importer.file.data);
    model_reader_free(&importer.reader);
    scene_free(&scene);
    return done;
}

static bool read_fbx(Importer *importer) {
    FbxDocument document;
    if (!fbx_open(importer, &document) || !fbx_read_nodes(&document)) return false;
    fbx_note_files(&document);
    for (size_t i = 0; i < document.object_count; i++) {
        if (fbx_is(&document.objects[i], "Material", NULL))
            fbx_material(importer, &document.objects[i]);
    }
    /* A mesh with a triangle's count of vertices stands in for assimp's. */
    static const struct aiMesh triangle = {.mNumVertices = 3};
    for (size_t i = 0; i < importer->node_count; i++) {
        Node *node = &importer->nodes[i];
        IMPORT_APPEND(importer, node->parts, node->part_count)->mesh = &triangle;
        fbx_read_parts(&document, i);
    }
    return true;
}

static bool read_collada(Importer *importer) {
    ColladaDocument document;
    const bool done = collada_open(importer, &document) && collada_read_curves(&document);
    if (done) {
        collada_repair(&document);
        COLLADA_EACH_BELOW (element, document.root) {
            if (collada_is(element, "node"))
                collada_read_motion(&document, element, &(Node){.name = "node"});
        }
    }
    collada_close(&document);
    return done;
}

static bool read_3mf(Importer *importer) {
    return threemf_read(importer) && nodes_add(importer);
}

bool fuzz_fbx(const FuzzInput *input, tw_error *error) {
    return run_importer(input, read_fbx, error);
}

bool fuzz_collada(const FuzzInput *input, tw_error *error) {
    return run_importer(input, read_collada, error);
}

/* A ZIP archive's checksums would stop nearly every change, so the input is the XML inside it. */
bool fuzz_3mf(const FuzzInput *input, tw_error *error) {
    const ArchivePart model = {ARCHIVE_ROOT_PART, input->bytes, input->size};
    fuzz_require(archive_write_3mf(input->path, &model, 1), "the archive can be written");
    return run_importer(input, read_3mf, error);
}
