/* A small valid model for tests to edit, save and load. JSON here is written with ' for ". */
#ifndef TESTS_GLTF_MODEL_H
#define TESTS_GLTF_MODEL_H

#include <jansson.h>

#include "scenes/camera.h"
#include "scenes/load_options.h"
#include "tests/support.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define PRIMITIVE "meshes/0/primitives/0/"
#define VISIBLE "extensions/KHR_node_visibility/visible"
#define HOLDS_LIGHT(index) "'extensions':{'KHR_lights_punctual':{'light':" #index "}}"

typedef struct Model {
    json_t *json;
    uint8_t buffer[1024];
    size_t buffer_size;
    LoadOptions options;
} Model;

/* A unit square in the XY plane that faces +Z, with its texture upright. Accessors and views 0 to 3
   hold positions, normals, UVs and 16-bit indices. Its material is empty, and nothing uses
   textures[0], whose image is the three bytes "abc". The buffer is "model.bin". */
Model model_square(void);

/* Applies edits such as "nodes/0/mesh=1; accessors/2/type='VEC3'". null removes a member. */
void model_edit(Model *model, const char *edits);

/* Appends a view of the bytes. */
void model_add_view(Model *model, const void *bytes, size_t size);

/* Appends a view and an accessor, of `width` floats an element. */
void model_add_floats(Model *model, size_t width, const float *floats, size_t count);

#define ADD_FLOATS(model, width, ...) \
    model_add_floats(model, width, (const float[]){__VA_ARGS__}, \
                     LENGTH(((const float[]){__VA_ARGS__})))

/* Appends an animation that takes a JSON pointer through the last accessor's two keys, at 0 and 1
   second, and then an accessor of those times. */
void model_animate(Model *model, const char *pointer);

/* These consume the model. The first saves it beside its buffer; the second packs it as GLB. */
TestPath model_save(Model *model, const char *name);
size_t model_pack(Model *model, uint8_t *bytes, size_t room);

typedef struct Loaded {
    Scene scene;
    bool done;
    tw_error error;
    char warnings[4096]; /* a line each, without the path */
} Loaded;

/* A scene that loads is also checked against the rules of scenes/scene.h. */
Loaded load_path(TestPath path);
Loaded load_with(TestPath path, const LoadOptions *options);

/* Saves and loads the model, which must succeed. */
Loaded load_model(Model *model);
Loaded load_square(const char *edits);

void expect_error(TestPath path, const char *message);
void expect_model_error(Model *model, const char *message);
void expect_point(tw_dvec3 point, double x, double y, double z);
void expect_floats(const float *actual, const float *expected, size_t count);

#define EXPECT_FLOATS(actual, ...) \
    expect_floats(actual, (const float[]){__VA_ARGS__}, LENGTH(((const float[]){__VA_ARGS__})))

/* Of the node's first primitive, in world space. */
tw_dvec3 posed_vertex(const Scene *scene, uint32_t node, uint32_t vertex);

/* To normalized device coordinates. */
tw_dvec3 project_point(const Camera *camera, double aspect, tw_dvec3 point);

void add_accessor_tests(TCase *tests);
void add_asset_tests(TCase *tests);
void add_choice_tests(TCase *tests);
void add_compression_tests(TCase *tests);
void add_error_tests(TCase *tests);
void add_feature_tests(TCase *tests);
void add_file_tests(TCase *tests);
void add_geometry_tests(TCase *tests);
void add_limit_tests(TCase *tests);
void add_material_tests(TCase *tests);
void add_motion_tests(TCase *tests);
void add_pointer_tests(TCase *tests);
void add_scene_tests(TCase *tests);

#endif
