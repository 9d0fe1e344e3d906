/* The state of one load, and what each part of the reader offers the others.

   Reading starts at the scene's nodes and follows references, so only what is drawn is read,
   checked and paid for. Each buffer, image, material and mesh is read the first time that it is
   reached. */
#ifndef SCENES_GLTF_READER_H
#define SCENES_GLTF_READER_H

#include "scenes/gltf/element.h"
#include "scenes/load_options.h"

enum {
    GLTF_MAX_NODES = 1000000,
    GLTF_MAX_DRAWN_PRIMITIVES = 1000000,
    GLTF_MAX_DRAWN_TRIANGLES = 250000000,
    GLTF_MAX_ACCESSOR_COUNT = 300000000,
    GLTF_MAX_FILE_MIB = 4096,
    /* Memory is earned by input, so that a small file cannot demand gigabytes. */
    GLTF_FREE_DECODED_MIB = 512,
    GLTF_DECODED_BYTES_PER_INPUT_BYTE = 32,
    GLTF_MAX_DECODED_MIB = 16384,
};

typedef struct GltfBytes {
    uint8_t *data;
    size_t size;
} GltfBytes;

typedef struct GltfView {
    const uint8_t *data;
    uint64_t size, stride; /* a stride of 0 means tightly packed */
} GltfView;

/* Where an image or a material went in the scene. */
typedef struct GltfPlace {
    bool read;
    int32_t index; /* or SCENE_NONE */
} GltfPlace;

typedef struct GltfMesh {
    bool read;
    uint32_t first_primitive, primitive_count;
    uint64_t triangle_count;
} GltfMesh;

struct GltfReader {
    Scene *scene;
    const char *path;
    const LoadOptions *options;
    const SceneWarnings *warnings;
    tw_error *error;

    GltfBytes file;        /* kept only if it has a binary chunk */
    GltfView binary_chunk; /* of a .glb */
    GltfElement root;

    /* One entry for each element of the document's array; `materials` ends with the default one. */
    GltfBytes *buffers;
    GltfPlace *images, *materials;
    GltfMesh *meshes;

    json_t *warnings_given, *files_read; /* objects used as sets of strings */
    uint64_t input_bytes, decoded_bytes;
    uint32_t *vertex_slots; /* scratch for GltfSelection, all zero between primitives */
    uint32_t vertex_slot_count;
};

/* reader.c */

/* A message is given once, however often it comes up. */
void gltf_warn(GltfReader *reader, const char *format, ...) TW_PRINTF(2, 3);

/* Counts bytes against the limit on decoded data, on behalf of `owner`. */
TW_MUST_CHECK bool gltf_charge(const GltfElement *owner, uint64_t bytes);

/* Charged memory, or NULL with the error set. */
void *gltf_allocate(const GltfElement *owner, uint64_t count, size_t size);

/* Reads a regular file and credits its size. The error does not name it. */
TW_MUST_CHECK bool gltf_read_file(GltfReader *reader, const char *path, GltfBytes *bytes);

/* document.c: fills `root` and `binary_chunk`, and checks the version and the extensions. */
TW_MUST_CHECK bool gltf_read_document(GltfReader *reader);

/* uri.c: the caller frees the bytes. The error names the URI but not the element. */
TW_MUST_CHECK bool gltf_read_uri(GltfReader *reader, const char *uri, GltfBytes *bytes);
bool gltf_is_data_uri(const char *uri);

/* buffer.c */
TW_MUST_CHECK bool gltf_read_view(const GltfElement *element, GltfView *view);

/* texture.c: `info` is a material's reference to a texture. The map may be left empty. */
TW_MUST_CHECK bool gltf_read_map(const GltfElement *info, SceneMap *map);

/* material.c: gives the scene's index for the material that a primitive names, or the default. */
TW_MUST_CHECK bool gltf_read_material(const GltfElement *primitive, uint32_t *index);

/* mesh.c */
TW_MUST_CHECK bool gltf_read_mesh(const GltfElement *element, GltfMesh *mesh);

/* node.c: adds the nodes of the default scene, and all that they use. */
TW_MUST_CHECK bool gltf_read_nodes(GltfReader *reader);

#endif
