/* The state of one load, and what each part of the reader offers the others.

   Reading starts at the scene's nodes and follows references, so only what is drawn is read,
   checked and counted against the limits. Each buffer, image, material and mesh is read the first
   time that it is reached. */
#ifndef SCENES_GLTF_READER_H
#define SCENES_GLTF_READER_H

#include "scenes/allowance.h"
#include "scenes/gltf/element.h"
#include "scenes/gltf/libraries.h"
#include "scenes/load_options.h"
#include "scenes/playback.h"

#define GLTF_DRACO "KHR_draco_mesh_compression"
#define GLTF_MESHOPT "EXT_meshopt_compression"
#define GLTF_KHR_MESHOPT "KHR_meshopt_compression"

enum { GLTF_MAX_ACCESSOR_COUNT = 300000000 };

typedef struct GltfBytes {
    uint8_t *data;
    size_t size;
} GltfBytes;

typedef struct GltfView {
    const uint8_t *data;
    uint64_t size, stride; /* a stride of 0 means tightly packed */
} GltfView;

/* Where an image, a material or a skin went in the scene. */
typedef struct GltfPlace {
    bool read;
    int32_t index; /* or SCENE_NONE */
} GltfPlace;

/* The n of the TEXCOORD_n that each of a material's UV sets is read from. */
typedef struct GltfUvSources {
    bool assigned;
    uint32_t numbers[SCENE_UV_SETS];
} GltfUvSources;

typedef struct GltfMesh {
    bool read;
    uint32_t first_primitive, primitive_count;
    uint32_t joint_count, target_count; /* the most that any of its primitives needs */
    uint64_t triangle_count;
} GltfMesh;

typedef struct GltfNode {
    int32_t parent, first_child, next_sibling; /* the document's nodes, or SCENE_NONE */
    uint32_t first_walk; /* 1 + the node whose walk to the root came here first, or 0 */
    int32_t place;       /* in the scene, or SCENE_NONE */
    uint32_t first_drawn, drawn_count; /* the scene's nodes that draw its mesh */
    uint32_t weight_count;
    int32_t animated;        /* in the playback, or SCENE_NONE */
    uint32_t animated_paths; /* a bit for each PlaybackPath */
} GltfNode;

struct GltfReader {
    Scene *scene;
    const char *path;
    const LoadOptions *options;
    const Warnings *warnings;
    tw_error *error;

    GltfBytes file;        /* kept only if it has a binary chunk */
    GltfView binary_chunk; /* of a .glb */
    GltfElement root;

    /* One entry for each element of the document's array; `materials` ends with the default one. */
    GltfBytes *buffers, *decoded_views;
    GltfPlace *images, *materials, *skins;
    GltfMesh *meshes;
    GltfNode *nodes;
    GltfUvSources *uv_sources; /* by the scene's material */

    int32_t variant;      /* the chosen one, or SCENE_NONE */
    int32_t root_parent;  /* the scene's node above the document's roots, or SCENE_NONE */
    const json_t *camera; /* the chosen one, or NULL */

    /* pointer.c reads a material, a light or a lens again, with a reader that has only these and
       `error`. Images are then left as they are, and nothing is warned of. */
    bool rereading;
    const json_t *unread; /* gltf_numbers clears this when it reads that value */

    json_t *warnings_given, *files_read, *animated_pointers; /* objects used as sets of strings */
    json_t *image_files;                                     /* from a URI to the scene's image */
    uint64_t input_bytes, decoded_bytes, drawn_primitives, drawn_triangles;
    uint32_t *vertex_remap; /* scratch for GltfSelection, all zero between primitives */
    uint32_t vertex_remap_count;
};

static inline double gltf_degrees(double radians) {
    return radians * (180 / TW_PI);
}

/* reader.c */

/* A message is given once, however often it comes up. */
void gltf_warn(GltfReader *reader, const char *format, ...) TW_PRINTF(2, 3);

/* For an error that names a file that cannot be had. Returns true if the options make it a mere
   warning. */
TW_MUST_CHECK bool gltf_miss(GltfReader *reader);

/* allowance_check, on behalf of `owner`. */
TW_MUST_CHECK bool gltf_check_allowance(const GltfElement *owner, LoadResource resource,
                                        uint64_t amount, uint64_t input_bytes);

/* Counts bytes against the limit on decoded data, on behalf of `owner`. */
TW_MUST_CHECK bool gltf_charge(const GltfElement *owner, uint64_t bytes);

/* Zeroed memory that counts against that limit, or NULL with the error set. */
void *gltf_allocate(const GltfElement *owner, uint64_t count, size_t size);

/* Reads a regular file and adds its size to `input_bytes`. The error does not name it. */
TW_MUST_CHECK bool gltf_read_file(GltfReader *reader, const char *path, GltfBytes *bytes);

/* document.c: fills `root` and `binary_chunk`, and checks the version and the extensions. */
TW_MUST_CHECK bool gltf_read_document(GltfReader *reader);

/* extensions.c: refuses a required extension that is unsupported, and warns of the others where
   they would change the picture. The first leaves materials to the second, as they are read. */
TW_MUST_CHECK bool gltf_check_extensions(const GltfElement *root);
void gltf_warn_of_material_extensions(const GltfElement *material, bool unlit);
bool gltf_requires_extension(const GltfReader *reader, const char *name); /* after the check */

/* uri.c: the caller frees the bytes. The error names the URI but not the element. */
TW_MUST_CHECK bool gltf_read_uri(GltfReader *reader, const char *uri, GltfBytes *bytes);
bool gltf_is_data_uri(const char *uri);

/* Tells the options' sink of every file that the document names, whether or not it is needed. */
void gltf_note_files(const GltfReader *reader);

/* buffer.c: follows the bufferView that `owner` must have, and gives its element and its bytes. */
TW_MUST_CHECK bool gltf_read_view(const GltfElement *owner, GltfElement *element, GltfView *view);

/* The bytes that an element's buffer, byteOffset and byteLength name. */
TW_MUST_CHECK bool gltf_read_range(const GltfElement *element, GltfView *view);

/* meshopt.c, which only a build with meshoptimizer has. The caller frees the bytes in any case.
   Data that is too new for the library is an error. */
TW_MUST_CHECK bool gltf_decode_meshopt(const GltfElement *extension, GltfBytes *bytes);

/* texture.c: `info` is a material's reference to a texture. The map may be left empty. Its
   `uv_set` is the file's number until gltf_assign_uv_sets. */
TW_MUST_CHECK bool gltf_read_map(const GltfElement *info, SceneMap *map);

/* material.c: gives the scene's index for the material that a primitive names, or the default. */
TW_MUST_CHECK bool gltf_read_material(const GltfElement *primitive, uint32_t *index);

/* uv_sets.c: fits the sets that a material's maps name into those that scenes have. */
const GltfUvSources *gltf_assign_uv_sets(GltfReader *reader, uint32_t material);

/* variants.c: the first lists them and sets `variant`. The second gives the object that names a
   primitive's material under that variant, which may be the primitive itself. */
TW_MUST_CHECK bool gltf_read_variants(GltfReader *reader);
TW_MUST_CHECK bool gltf_find_material_holder(const GltfElement *primitive, GltfElement *holder);

/* material.c, light.c and camera.c: the parts of each that pointer.c can run again. */
TW_MUST_CHECK bool gltf_read_material_properties(const GltfElement *element,
                                                 SceneMaterial *material);
TW_MUST_CHECK bool gltf_read_light_properties(const GltfElement *element, SceneLight *light);
TW_MUST_CHECK bool gltf_read_lens(const GltfElement *element, SceneCamera *camera);

/* mesh.c */
TW_MUST_CHECK bool gltf_read_mesh(const GltfElement *element, GltfMesh *mesh);

/* node.c: adds the nodes of the chosen scene, and all that they use. */
TW_MUST_CHECK bool gltf_read_nodes(GltfReader *reader);

/* Gives a node's place in the scene. One from outside it is added, with its tree, drawing nothing.
 */
TW_MUST_CHECK bool gltf_place_node(GltfReader *reader, uint32_t index, uint32_t *place);
TW_MUST_CHECK bool gltf_read_transform(const GltfElement *node, PlaybackTransform *transform);

/* placement.c and light.c: for a node that has just been added to the scene. */
TW_MUST_CHECK bool gltf_place_mesh(const GltfElement *element);
TW_MUST_CHECK bool gltf_read_light(const GltfElement *node);

/* skin.c: gives the scene's index for the skin of a node with this mesh, or SCENE_NONE. */
TW_MUST_CHECK bool gltf_read_skin(const GltfElement *node, const GltfMesh *mesh, int32_t *index);

/* skin.c, camera.c and animation.c: these follow gltf_read_nodes, in this order. */
TW_MUST_CHECK bool gltf_place_joints(GltfReader *reader);
TW_MUST_CHECK bool gltf_read_camera(GltfReader *reader);
TW_MUST_CHECK bool gltf_read_animations(GltfReader *reader);

#endif
