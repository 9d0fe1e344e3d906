#include <string.h>

#include "tests/gltf/model.h"

#define MAPPED "materials/0/emissiveTexture={'index':0};"

static const char *const error_cases[][2] = {
    {"asset=null", "not glTF: asset is missing"},
    {"asset/version=1", "asset: glTF 1 is not supported, only 2.0"},
    {"asset/version='1.0'", "asset: glTF 1.0 is not supported, only 2.0"},
    {"asset/minVersion='2.1'", "asset: glTF 2.1 is not supported, only 2.0"},
    {"extensionsRequired=['EXT_new']", "requires the unsupported extension EXT_new"},
    {"extensionsRequired=[1]", "extensionsRequired[0]: must be a string"},
    {"nodes={}", "nodes must be an array"},
    {"nodes/0=7", "nodes[0]: must be an object"},
    {"scene=1", "scene refers to scenes[1], which does not exist"},
    {"scenes/0/nodes=[0,0]", "scenes[0]: lists nodes[0] twice"},
    {"nodes/1={'children':[0]}", "scenes[0]: nodes[0] is not a root but a child of nodes[1]"},
    {"nodes/0/children=[0]", "nodes[0]: is its own ancestor"},
    {"nodes=[{},{'children':[2]},{'children':[1]}]", "nodes[1]: is its own ancestor"},
    {"nodes=[{'children':[2]},{'children':[2]},{}]",
     "nodes[1]: nodes[2] is already a child of nodes[0]"},
    {"nodes/0/mesh=-1", "nodes[0]: mesh must be a whole number, 0 or more"},
    {"nodes/0/scale=[1,2]", "nodes[0]: scale must be an array of 3 numbers"},
    {"nodes/0/scale=[1,2,1e39]", "nodes[0]: scale is too large"},
    {"nodes/0/rotation=[0,0,0,0]", "nodes[0]: rotation must be a unit quaternion"},
    {"nodes/0/matrix=[1,0,0,5, 0,1,0,0, 0,0,1,0, 0,0,0,1]",
     "nodes[0]: matrix must be affine and listed column by column"},
    {PRIMITIVE "mode=7", "meshes[0].primitives[0]: mode 7 is not one of glTF's"},
    {PRIMITIVE "material=1",
     "meshes[0].primitives[0]: material refers to materials[1], which does not exist"},
    {"accessors/0/count=3",
     "meshes[0].primitives[0]: accessors[3] holds index 3, but there are only 3 vertices"},
    {"accessors/1/count=3",
     "meshes[0].primitives[0].attributes: NORMAL has 3 elements, but POSITION has 4"},
    {"accessors/3/count=9", "accessors[3]: reaches past the end of bufferViews[3]"},
    {"accessors/0/byteOffset=4294967296", "accessors[0]: reaches past the end of bufferViews[0]"},
    {"accessors/0/byteOffset=1e30", "accessors[0]: byteOffset is too large"},
    {"accessors/1/count=0", "accessors[1]: count must be 1 or more"},
    {"accessors/0/count=null", "accessors[0]: count is missing"},
    {"accessors/0/type='VEC2'", "accessors[0]: type is VEC2, but POSITION needs VEC3"},
    {PRIMITIVE "attributes/COLOR_0=2",
     "accessors[2]: type is VEC2, but COLOR_0 needs VEC3 or VEC4"},
    {"accessors/0/componentType=5124", "accessors[0]: componentType 5124 is not one of glTF's"},
    {"accessors/3/componentType=5122", "accessors[3]: indices must be unsigned integers"},
    {"accessors/0/sparse={'count':1,'values':{'bufferView':0},"
     "'indices':{'bufferView':3,'componentType':5125}}",
     "accessors[0].sparse.indices: index 65536 is past the accessor's 4 elements"},
    {"bufferViews/0/byteStride=8",
     "accessors[0]: its elements are wider than the byteStride of bufferViews[0]"},
    {"bufferViews/0/byteStride=256", "bufferViews[0]: byteStride is more than 252"},
    {"bufferViews/3/byteLength=13", "bufferViews[3]: reaches past the end of buffers[0]"},
    {"buffers/0/byteLength=141", "buffers[0]: truncated: model.bin has 140 of 141 bytes"},
    {"buffers/0/uri=null", "buffers[0]: has no uri and no GLB binary chunk"},
    {"buffers/0/uri='gone.bin'", "buffers[0]: gone.bin: No such file or directory"},
    {"buffers/0/uri='.'", "buffers[0]: .: not a regular file"},
    {"buffers/0/uri='model.bin%00'", "buffers[0]: model.bin%00: a path cannot contain %00"},
    {"buffers/0/uri='data:,abc'", "buffers[0]: the data URI is not base64"},
    {"buffers/0/uri='file:///model.bin'",
     "buffers[0]: file:///model.bin: URLs are not read; put the file beside the model and use a "
     "relative path"},
    {"buffers/0/uri='%2Fmodel.bin'", "buffers[0]: %2Fmodel.bin: absolute paths are not read; use a "
                                     "path relative to the model, or --allow-files DIR"},
    {"materials/0/alphaMode='mask'", "materials[0]: alphaMode is mask, not OPAQUE, MASK or BLEND"},
    {"materials/0/doubleSided=1", "materials[0]: doubleSided must be true or false"},
    {"materials/0/pbrMetallicRoughness={'metallicFactor':'1'}",
     "materials[0].pbrMetallicRoughness: metallicFactor must be a number"},
    {MAPPED "samplers/0/wrapT=1", "samplers[0]: wrapT 1 is not one of glTF's"},
    {MAPPED "samplers/0/minFilter=1", "samplers[0]: minFilter 1 is not one of glTF's"},
    {MAPPED "images/0={}", "images[0]: has neither a uri nor a bufferView"},
    {MAPPED "images/0/uri='data:;base64,YW!j'",
     "images[0]: the data URI has damaged or truncated base64"},
    {"accessors/0/count=3e9", "accessors[0]: count passes the limit of 300000000"},
    {"accessors/0={'type':'VEC3','componentType':5126,'count':3e8}; accessors/1/bufferView=null;"
     "accessors/1/count=3e8; accessors/2/bufferView=null; accessors/2/count=3e8;" PRIMITIVE
     "indices=null",
     "accessors[0]: it has 4577 MiB of files and geometry, and the limit is 2048; --allowance N "
     "multiplies such limits"},
};

START_TEST(an_error_names_the_element) {
    Model model = model_square();
    model_edit(&model, error_cases[_i][0]);
    expect_error(model_save(&model, "model.gltf"), error_cases[_i][1]);
}
END_TEST

enum { GLB_ROOM = 2048, GLB_TEXT_START = 20 };

static size_t pack_sample(uint8_t bytes[GLB_ROOM]) {
    Model model = model_square();
    model_edit(&model, "materials/0/normalTexture={'index':0}; nodes=[{'children':[1]},{'mesh':0}];"
                       "accessors/0/sparse={'count':2,'values':{'bufferView':0},"
                       "'indices':{'bufferView':3,'componentType':5123}}");
    return model_pack(&model, bytes, GLB_ROOM);
}

START_TEST(a_truncated_file_is_called_so) {
    uint8_t bytes[GLB_ROOM];
    size_t size = pack_sample(bytes);
    const uint8_t *start = bytes;
    if (_i == 1) {
        start += GLB_TEXT_START;
        size =
            (size_t)((const uint8_t *)memmem(start, size - GLB_TEXT_START, "BIN", 4) - start) - 8;
    }
    expect_error(write_scratch("cut", start, 0), "the file is empty");
    TestRandom random = {1};
    for (int round = 0; round < 200; round++) {
        size_t kept = 4 + random_below(&random, (uint32_t)size - 4);
        Loaded loaded = load_path(write_scratch("cut", start, kept));
        ck_assert_msg(!loaded.done && strstr(loaded.error.message, "truncated"), "%zu bytes: %s",
                      kept, loaded.error.message);
    }
}
END_TEST

/* Digits mostly become digits, so that the damage gets past the JSON parser. */
START_TEST(a_corrupted_file_gives_a_valid_scene_or_a_message) {
    uint8_t clean[GLB_ROOM], bytes[GLB_ROOM];
    size_t size = pack_sample(clean);
    TestRandom random = {2};
    int loads = 0, refusals = 0;
    for (int round = 0; round < 1500; round++) {
        memcpy(bytes, clean, size);
        for (uint32_t hits = 1 + random_below(&random, 3); hits > 0;) {
            size_t at = random_below(&random, (uint32_t)size);
            bool digit = bytes[at] >= '0' && bytes[at] <= '9';
            if (!digit && at < size - 140 && random_below(&random, 20) != 0) continue;
            bytes[at] = (uint8_t)(digit ? '0' + random_below(&random, 10) : random_bits(&random));
            hits--;
        }
        Loaded loaded = load_path(write_scratch("corrupt.glb", bytes, size));
        ck_assert(loaded.done || (loaded.error.status != TW_OK && loaded.error.message[0]));
        loads += loaded.done;
        refusals += !loaded.done;
        scene_free(&loaded.scene);
    }
    ck_assert(loads > 100 && refusals > 100);
}
END_TEST

void add_error_tests(TCase *tests) {
    tcase_add_loop_test(tests, an_error_names_the_element, 0, LENGTH(error_cases));
    tcase_add_loop_test(tests, a_truncated_file_is_called_so, 0, 2);
    tcase_add_test(tests, a_corrupted_file_gives_a_valid_scene_or_a_message);
}
