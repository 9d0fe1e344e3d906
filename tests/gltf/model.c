#include "tests/gltf/model.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/bounds.h"
#include "scenes/gltf/gltf.h"
#include "tests/gltf/rules.h"

static void apply_edit(json_t *json, const char *path, json_t *value) {
    char key[64];
    size_t length = strcspn(path, "/");
    for (; path[length]; path += length + 1, length = strcspn(path, "/")) {
        snprintf(key, sizeof key, "%.*s", (int)length, path);
        json = json_is_array(json) ? json_array_get(json, strtoul(key, NULL, 10))
                                   : json_object_get(json, key);
    }
    size_t index = strtoul(path, NULL, 10);
    int status = json_is_null(value)             ? json_object_del(json, path)
                 : !json_is_array(json)          ? json_object_set_new(json, path, value)
                 : index < json_array_size(json) ? json_array_set_new(json, index, value)
                                                 : json_array_append_new(json, value);
    ck_assert_msg(status == 0, "cannot set %s", path);
}

void model_edit(Model *model, const char *edits) {
    char text[2048];
    snprintf(text, sizeof text, "%s", edits);
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;) *quote = '"';
    for (char *path = text; *path; path += strspn(path, "; ")) {
        char *equals = strchr(path, '=');
        ck_assert_ptr_nonnull(equals);
        *equals = 0;
        json_error_t end;
        json_t *value = json_loads(equals + 1, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &end);
        ck_assert_msg(value, "%s: %s", path, end.text);
        apply_edit(model->json, path, value);
        path = equals + 1 + end.position;
    }
}

void model_add_view(Model *model, const void *bytes, size_t size) {
    ck_assert_uint_le(model->buffer_size + size + 3, sizeof model->buffer);
    memcpy(model->buffer + model->buffer_size, bytes, size);
    size_t start = model->buffer_size;
    model->buffer_size += (size + 3) / 4 * 4;
    char edits[200];
    snprintf(edits, sizeof edits,
             "bufferViews/99={'buffer':0,'byteOffset':%zu,'byteLength':%zu};"
             "buffers/0/byteLength=%zu",
             start, size, model->buffer_size);
    model_edit(model, edits);
}

void model_add_floats(Model *model, size_t width, const float *floats, size_t count) {
    static const char *const types[] = {
        [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    char edits[200];
    snprintf(edits, sizeof edits,
             "accessors/99={'bufferView':%zu,'componentType':5126,'count':%zu,'type':'%s'}",
             json_array_size(json_object_get(model->json, "bufferViews")), count / width,
             types[width]);
    model_add_view(model, floats, count * sizeof *floats);
    model_edit(model, edits);
}

void model_animate(Model *model, const char *pointer) {
    const size_t times = json_array_size(json_object_get(model->json, "accessors"));
    ADD_FLOATS(model, 1, 0, 1);
    if (!json_object_get(model->json, "animations")) model_edit(model, "animations=[]");
    char edits[400];
    snprintf(
        edits, sizeof edits,
        "animations/99={'samplers':[{'input':%zu,'output':%zu}],'channels':[{'sampler':0,"
        "'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'%s'}}}}]}",
        times, times - 1, pointer);
    model_edit(model, edits);
}

Model model_square(void) {
    Model model = {.json = json_object()};
    model_edit(&model,
               "asset={'version':'2.0'}; scene=0; scenes=[{'nodes':[0]}]; nodes=[{'mesh':0}];"
               "meshes=[{'primitives':[{'indices':3,'material':0,"
               "  'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2}}]}];"
               "accessors=[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},"
               "  {'bufferView':1,'componentType':5126,'count':4,'type':'VEC3'},"
               "  {'bufferView':2,'componentType':5126,'count':4,'type':'VEC2'},"
               "  {'bufferView':3,'componentType':5123,'count':6,'type':'SCALAR'}];"
               "materials=[{}]; textures=[{'source':0,'sampler':0}]; samplers=[{}];"
               "images=[{'uri':'data:image/png;base64,YWJj'}];"
               "bufferViews=[]; buffers=[{'uri':'model.bin'}]");
    model_add_view(&model, (float[]){0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, 48);
    model_add_view(&model, (float[]){0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}, 48);
    model_add_view(&model, (float[]){0, 1, 1, 1, 1, 0, 0, 0}, 32);
    model_add_view(&model, (uint16_t[]){0, 1, 2, 0, 2, 3}, 12);
    return model;
}

TestPath model_save(Model *model, const char *name) {
    write_scratch("model.bin", model->buffer, model->buffer_size);
    TestPath path = scratch_path(name);
    ck_assert_int_eq(json_dump_file(model->json, path.text, JSON_COMPACT), 0);
    json_decref(model->json);
    return path;
}

size_t model_pack(Model *model, uint8_t *bytes, size_t room) {
    model_edit(model, "buffers/0/uri=null");
    memset(bytes, ' ', room);
    size_t text =
        (json_dumpb(model->json, (char *)bytes + 20, room - 20, JSON_COMPACT) + 3) / 4 * 4;
    json_decref(model->json);
    size_t size = 28 + text + model->buffer_size;
    ck_assert_uint_le(size, room);
    memcpy(bytes, (uint32_t[]){0x46546C67, 2, (uint32_t)size, (uint32_t)text, 0x4E4F534A}, 20);
    memcpy(bytes + 20 + text, (uint32_t[]){(uint32_t)model->buffer_size, 0x004E4942}, 8);
    memcpy(bytes + 28 + text, model->buffer, model->buffer_size);
    return size;
}

static void note_warning(void *user, const char *message) {
    Loaded *loaded = user;
    const char *after_path = strstr(message, ": ");
    size_t length = strlen(loaded->warnings);
    snprintf(loaded->warnings + length, sizeof loaded->warnings - length, "%s\n",
             after_path ? after_path + 2 : message);
}

Loaded load_with(TestPath path, const LoadOptions *options) {
    Loaded loaded = {0};
    Warnings warnings = {note_warning, &loaded};
    loaded.done = gltf_load(&loaded.scene, path.text, options, &warnings, &loaded.error);
    if (loaded.done) {
        const char *rule = scene_broken_rule(&loaded.scene);
        ck_assert_msg(!rule, "broken rule: %s", rule);
        scene_finish(&loaded.scene);
    } else {
        scene_free(&loaded.scene);
    }
    return loaded;
}

Loaded load_path(TestPath path) {
    return load_with(path, &(LoadOptions){0});
}

Loaded load_model(Model *model) {
    Loaded loaded = load_with(model_save(model, "model.gltf"), &model->options);
    ck_assert_msg(loaded.done, "%s", loaded.error.message);
    return loaded;
}

Loaded load_square(const char *edits) {
    Model model = model_square();
    model_edit(&model, edits);
    return load_model(&model);
}

static void expect_error_with(TestPath path, const LoadOptions *options, const char *message) {
    Loaded loaded = load_with(path, options);
    ck_assert_msg(!loaded.done, "loaded, instead of: %s", message);
    ck_assert_str_eq(loaded.error.message, message);
}

void expect_error(TestPath path, const char *message) {
    expect_error_with(path, &(LoadOptions){0}, message);
}

void expect_model_error(Model *model, const char *message) {
    expect_error_with(model_save(model, "model.gltf"), &model->options, message);
}

void expect_point(tw_dvec3 point, double x, double y, double z) {
    ck_assert_msg(tw_dvec3_length(tw_dvec3_sub(point, (tw_dvec3){x, y, z})) < 1e-6,
                  "(%.9g, %.9g, %.9g), not (%.9g, %.9g, %.9g)", point.x, point.y, point.z, x, y, z);
}

tw_dvec3 posed_vertex(const Scene *scene, uint32_t node, uint32_t vertex) {
    const SceneNode *owner = &scene->nodes[node];
    return bounds_posed_vertex(scene, owner, &scene->primitives[owner->first_primitive], vertex);
}

tw_dvec3 project_point(const Camera *camera, double aspect, tw_dvec3 point) {
    tw_dmat4 view = camera_view(camera), projection = camera_projection(camera, aspect);
    tw_dvec3 seen = tw_dmat4_point(&view, point);
    double w = projection.m[3][2] * seen.z + projection.m[3][3];
    return tw_dvec3_scale(tw_dmat4_point(&projection, seen), 1 / w);
}

void expect_floats(const float *actual, const float *expected, size_t count) {
    ck_assert_ptr_nonnull(actual);
    for (size_t i = 0; i < count; i++) {
        ck_assert_msg(fabsf(actual[i] - expected[i]) <= 1e-6F, "float %zu is %.9g, not %.9g", i,
                      actual[i], expected[i]);
    }
}
