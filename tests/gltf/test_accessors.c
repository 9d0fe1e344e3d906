#include <math.h>
#include <stdio.h>

#include "tests/gltf/model.h"

static const struct {
    int component;
    bool normalized;
    float expected[3];
} component_cases[] = {
    {5120, false, {-128, 127, 0}},        {5120, true, {-1, 1, 0}},
    {5121, false, {128, 127, 0}},         {5121, true, {128 / 255.0F, 127 / 255.0F, 0}},
    {5122, false, {32640, -32768, -1}},   {5122, true, {32640 / 32767.0F, -1, -1 / 32767.0F}},
    {5123, false, {32640, 32768, 65535}}, {5123, true, {32640 / 65535.0F, 32768 / 65535.0F, 1}},
};

START_TEST(quantized_positions_decode_at_a_stride_and_offset) {
    Model model = model_square();
    model_add_view(&model, (uint8_t[36]){[12] = 0x80, 0x7F, 0x00, 0x80, 0xFF, 0xFF}, 36);
    char edits[300];
    snprintf(edits, sizeof edits,
             "extensionsRequired=['KHR_mesh_quantization']; bufferViews/4/byteStride=8;"
             "accessors/0={'bufferView':4,'byteOffset':4,'count':4.0,'type':'VEC3',"
             "'componentType':%d,'normalized':%s}",
             component_cases[_i].component, component_cases[_i].normalized ? "true" : "false");
    model_edit(&model, edits);
    Loaded loaded = load_model(&model);
    expect_floats(loaded.scene.primitives[0].positions + 3, component_cases[_i].expected, 3);
    ck_assert_str_eq(loaded.warnings, "");
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(indices_come_in_three_sizes) {
    static const uint32_t expected[] = {3, 1, 2};
    Model model = model_square();
    model_add_view(&model, (uint8_t[]){3, 1, 2}, 3);
    model_add_view(&model, (uint16_t[]){3, 1, 2}, 6);
    model_add_view(&model, expected, 12);
    char edits[200];
    snprintf(edits, sizeof edits,
             "accessors/3={'bufferView':%d,'componentType':%d,'count':3,'type':'SCALAR'}", 4 + _i,
             5121 + 2 * _i);
    model_edit(&model, edits);
    Loaded loaded = load_model(&model);
    const ScenePrimitive *primitive = loaded.scene.primitives;
    ck_assert_uint_eq(primitive->vertex_count, 3); /* the unused vertex is dropped */
    ck_assert_mem_eq(primitive->indices, ((uint32_t[]){0, 1, 2}), 12);
    EXPECT_FLOATS(primitive->positions, 0, 1, 0, 1, 0, 0, 1, 1, 0);
    scene_free(&loaded.scene);
}
END_TEST

static const struct {
    const char *edits;
    size_t count;
    float positions[12];
} sparse_cases[] = {
    {"", 12, {0, 0, 0, 4, 5, 6, 1, 1, 0, 7, 8, 9}},
    {"accessors/0/bufferView=null", 12, {0, 0, 0, 4, 5, 6, 0, 0, 0, 7, 8, 9}},
    {"accessors/3/count=3; accessors/3/byteOffset=6", 9, {0, 0, 0, 1, 1, 0, 7, 8, 9}},
};

START_TEST(sparse_values_replace_dense_ones) {
    Model model = model_square();
    model_add_view(&model, (uint8_t[]){1, 3}, 2);
    model_add_view(&model, (float[]){4, 5, 6, 7, 8, 9}, 24);
    model_edit(&model, "accessors/0/sparse={'count':2,'values':{'bufferView':5},"
                       "'indices':{'bufferView':4,'componentType':5121}}");
    model_edit(&model, sparse_cases[_i].edits);
    Loaded loaded = load_model(&model);
    expect_floats(loaded.scene.primitives[0].positions, sparse_cases[_i].positions,
                  sparse_cases[_i].count);
    scene_free(&loaded.scene);
}
END_TEST

static const struct {
    const char *edits;
    uint32_t indices[6];
} mode_cases[] = {
    {"", {0, 1, 2, 0, 2, 3}},
    {PRIMITIVE "indices=null;" PRIMITIVE "mode=5", {0, 1, 2, 1, 3, 2}},
    {PRIMITIVE "indices=null;" PRIMITIVE "mode=6", {1, 2, 0, 2, 3, 0}},
    {"accessors/3/count=4;" PRIMITIVE "mode=5", {0, 1, 2, 1, 0, 2}},
    {"accessors/3/sparse={'count':1,'values':{'bufferView':3,'byteOffset':10},"
     "'indices':{'bufferView':3,'byteOffset':2,'componentType':5123}}",
     {0, 3, 2, 0, 2, 3}},
};

START_TEST(every_triangle_mode_becomes_a_list) {
    Loaded loaded = load_square(mode_cases[_i].edits);
    ck_assert_uint_eq(loaded.scene.primitives[0].triangle_count, 2);
    ck_assert_mem_eq(loaded.scene.primitives[0].indices, mode_cases[_i].indices, 24);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(primitives_that_share_vertices_keep_only_their_own) {
    Loaded loaded =
        load_square("accessors/3/count=3; accessors/4={'bufferView':3,'byteOffset':6,'count':3,"
                    "'componentType':5123,'type':'SCALAR'};"
                    "meshes/0/primitives/1={'attributes':{'POSITION':0},'indices':4}");
    EXPECT_FLOATS(loaded.scene.primitives[0].positions, 0, 0, 0, 1, 0, 0, 1, 1, 0);
    EXPECT_FLOATS(loaded.scene.primitives[1].positions, 0, 0, 0, 1, 1, 0, 0, 1, 0);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(vertex_colors_stay_linear_and_gain_alpha) {
    Model model = model_square();
    model_add_view(&model, (uint8_t[16]){200, 0, 255, 51}, 16);
    model_edit(&model,
               PRIMITIVE "attributes/COLOR_0=4; bufferViews/4/byteStride=4; accessors/4="
                         "{'bufferView':4,'componentType':5121,'count':4,'normalized':true}");
    model_edit(&model, _i ? "accessors/4/type='VEC4'" : "accessors/4/type='VEC3'");
    Loaded loaded = load_model(&model);
    EXPECT_FLOATS(loaded.scene.primitives[0].colors, 200 / 255.0F, 0, 1, _i ? 0.2F : 1);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(a_nan_vertex_leaves_the_good_triangle_framed) {
    Model model = model_square();
    model_add_view(&model, (float[]){0, 0, 0, 2, 0, 0, 2, 3, 0, NAN, 9, 9}, 48);
    model_edit(&model, "accessors/0/bufferView=4; materials/0/normalTexture={'index':0};" PRIMITIVE
                       "attributes/NORMAL=null");
    Loaded loaded = load_model(&model);
    ck_assert_uint_eq(scene_finish(&loaded.scene), 1);
    SceneBox box = scene_bounds(&loaded.scene);
    ck_assert(box.high.x == 2 && box.high.y == 3 && box.high.z == 0);
    scene_free(&loaded.scene);
}
END_TEST

void add_accessor_tests(TCase *tests) {
    tcase_add_loop_test(tests, quantized_positions_decode_at_a_stride_and_offset, 0,
                        LENGTH(component_cases));
    tcase_add_loop_test(tests, indices_come_in_three_sizes, 0, 3);
    tcase_add_loop_test(tests, sparse_values_replace_dense_ones, 0, LENGTH(sparse_cases));
    tcase_add_loop_test(tests, every_triangle_mode_becomes_a_list, 0, LENGTH(mode_cases));
    tcase_add_test(tests, primitives_that_share_vertices_keep_only_their_own);
    tcase_add_loop_test(tests, vertex_colors_stay_linear_and_gain_alpha, 0, 2);
    tcase_add_test(tests, a_nan_vertex_leaves_the_good_triangle_framed);
}
