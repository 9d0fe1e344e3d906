/* Normals and tangents that the file lacks or has wrong. */
#include <math.h>

#include "tests/gltf/model.h"

static Model mapped_square(void) {
    Model model = model_square();
    model_edit(&model, "materials/0/normalTexture={'index':0}");
    return model;
}

static void add_tangents(Model *model, const float tangents[16]) {
    model_add_view(model, tangents, 16 * sizeof(float));
    model_edit(
        model,
        "accessors/4={'bufferView':4,'componentType':5126,'count':4,'type':'VEC4'};" PRIMITIVE
        "attributes/TANGENT=4");
}

static const float *corner_tangent(const Loaded *loaded, size_t corner) {
    const ScenePrimitive *primitive = loaded->scene.primitives;
    return primitive->tangents + (size_t)primitive->indices[corner] * 4;
}

START_TEST(flat_normals_split_only_at_a_fold) {
    Model model = model_square();
    model_add_view(&model, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, 48);
    model_edit(&model, PRIMITIVE "attributes/NORMAL=null; materials/0/emissiveTexture={'index':0};"
                                 "accessors/0/bufferView=4");
    Loaded folded = load_model(&model), flat = load_square(PRIMITIVE "attributes/NORMAL=null");
    ck_assert_uint_eq(flat.scene.primitives[0].vertex_count, 4);
    const ScenePrimitive *primitive = folded.scene.primitives;
    ck_assert_mem_eq(primitive->indices, ((uint32_t[]){0, 1, 2, 4, 5, 3}), 24);
    EXPECT_FLOATS(primitive->normals, 0, 0, 1, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 1, 0, 0);
    EXPECT_FLOATS(primitive->positions + 12, 0, 0, 0, 0, 1, 0);
    EXPECT_FLOATS(primitive->uvs[0] + 8, 0, 1, 1, 0);
    scene_free(&folded.scene);
    scene_free(&flat.scene);
}
END_TEST

START_TEST(broken_normals_are_mended_and_good_ones_kept) {
    Model model = model_square();
    model_add_view(&model, (float[]){0, 0, 0, NAN, 0, 0, 0, INFINITY, 0, 3e30F, 0, 4e30F}, 48);
    model_add_view(&model, (uint16_t[]){2, 1, 0, 3, 2, 0}, 12);
    model_edit(&model, "accessors/1/bufferView=4; accessors/3/bufferView=5");
    Loaded loaded = load_model(&model);
    EXPECT_FLOATS(loaded.scene.primitives[0].normals, 0, 0, -1, 0, 0, -1, 0, 0, -1, 0.6F, 0, 0.8F);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(broken_tangents_are_mended_and_good_ones_kept) {
    Model model = mapped_square();
    add_tangents(&model, (float[]){0, 0, 0, 1, NAN, 0, 0, NAN, 0, 0, 1, -1, 0, 2, 0, -0.5F});
    Loaded loaded = load_model(&model);
    EXPECT_FLOATS(loaded.scene.primitives[0].tangents, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, -1, 0, 1, 0,
                  -1);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(tangents_without_normals_are_ignored) {
    Model model = mapped_square();
    add_tangents(&model, (float[]){0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1});
    model_edit(&model, PRIMITIVE "attributes/NORMAL=null");
    Loaded loaded = load_model(&model);
    for (size_t i = 0; i < 6; i++) EXPECT_FLOATS(corner_tangent(&loaded, i), 1, 0, 0, 1);
    scene_free(&loaded.scene);
}
END_TEST

static const struct {
    float uvs[8], first_triangle[4], second_triangle[4];
    uint32_t vertex_count;
} tangent_cases[] = {
    {{0, 1, 1, 1, 1, 0, 0, 0}, {1, 0, 0, 1}, {1, 0, 0, 1}, 4},     /* upright */
    {{1, 1, 0, 1, 0, 0, 1, 0}, {-1, 0, 0, -1}, {-1, 0, 0, -1}, 4}, /* mirrored in U */
    {{0, 0, 1, 0, 1, 1, 0, 1}, {1, 0, 0, -1}, {1, 0, 0, -1}, 4},   /* mirrored in V */
    {{0, 1, 1, 1, 1, 0, 1, 1}, {1, 0, 0, 1}, {0, 1, 0, -1}, 6},    /* mirrored on the diagonal */
    {{0, 0, 0, 0, 0, 0, 0, 0}, {1, 0, 0, 1}, {1, 0, 0, 1}, 4},     /* no extent */
};

START_TEST(tangents_follow_u_and_split_at_a_mirror) {
    Model model = mapped_square();
    model_add_view(&model, tangent_cases[_i].uvs, 32);
    model_edit(&model, "accessors/2/bufferView=4");
    Loaded loaded = load_model(&model);
    ck_assert_uint_eq(loaded.scene.primitives[0].vertex_count, tangent_cases[_i].vertex_count);
    for (size_t i = 0; i < 3; i++) {
        expect_floats(corner_tangent(&loaded, i), tangent_cases[_i].first_triangle, 4);
        expect_floats(corner_tangent(&loaded, 3 + i), tangent_cases[_i].second_triangle, 4);
    }
    scene_free(&loaded.scene);
}
END_TEST

/* Two unindexed triangles meet at the origin. U runs along X in the one with a right angle there,
   and along (1, -1) in the one with half of that. */
START_TEST(equal_vertices_share_a_tangent_weighted_by_angle) {
    Model model = mapped_square();
    model_add_view(&model, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, -1, 1, 0}, 72);
    model_add_view(&model, (float[]){0, 0, 1, 0, 0, -1, 0, 0, 0, -1, -1, 0}, 48);
    model_edit(&model, PRIMITIVE "indices=null;" PRIMITIVE "attributes/NORMAL=null;"
                                 "accessors/0/bufferView=4; accessors/0/count=6;"
                                 "accessors/2/bufferView=5; accessors/2/count=6");
    Loaded loaded = load_model(&model);
    tw_dvec3 mean = tw_dvec3_normalize((tw_dvec3){2 + sqrt(0.5), -sqrt(0.5), 0});
    EXPECT_FLOATS(corner_tangent(&loaded, 0), (float)mean.x, (float)mean.y, 0, 1);
    EXPECT_FLOATS(corner_tangent(&loaded, 3), (float)mean.x, (float)mean.y, 0, 1);
    EXPECT_FLOATS(corner_tangent(&loaded, 1), 1, 0, 0, 1);
    scene_free(&loaded.scene);
}
END_TEST

static const struct {
    const char *mode;
    uint32_t count, indices[12];
} restart_cases[] = {
    {PRIMITIVE "mode=2", 6, {0, 1, 1, 2, 2, 0, 3, 2, 2, 0, 0, 3}},
    {PRIMITIVE "mode=3", 4, {0, 1, 1, 2, 3, 2, 2, 0}},
    {PRIMITIVE "mode=5", 2, {0, 1, 2, 3, 2, 0}},
    {PRIMITIVE "mode=6", 2, {1, 2, 0, 2, 0, 3}},
};

START_TEST(the_largest_index_restarts_a_strip) {
    static const uint8_t sequence[] = {255, 0, 1, 2, 255, 1, 255, 255, 3, 2, 0, 255};
    Model model = model_square();
    model_add_view(&model, sequence, sizeof sequence);
    model_edit(&model,
               "accessors/3={'bufferView':4,'componentType':5121,'count':12,'type':'SCALAR'}");
    model_edit(&model, restart_cases[_i].mode);
    Loaded loaded = load_model(&model);
    const ScenePrimitive *primitive = loaded.scene.primitives;
    ck_assert_uint_eq(primitive->triangle_count, restart_cases[_i].count);
    ck_assert_mem_eq(primitive->indices, restart_cases[_i].indices,
                     sizeof(uint32_t) * primitive->triangle_count *
                         scene_corners(primitive->topology));
    scene_free(&loaded.scene);
}
END_TEST

void add_geometry_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_largest_index_restarts_a_strip, 0, LENGTH(restart_cases));
    tcase_add_test(tests, flat_normals_split_only_at_a_fold);
    tcase_add_test(tests, broken_normals_are_mended_and_good_ones_kept);
    tcase_add_test(tests, broken_tangents_are_mended_and_good_ones_kept);
    tcase_add_test(tests, tangents_without_normals_are_ignored);
    tcase_add_loop_test(tests, tangents_follow_u_and_split_at_a_mirror, 0, LENGTH(tangent_cases));
    tcase_add_test(tests, equal_vertices_share_a_tangent_weighted_by_angle);
}
