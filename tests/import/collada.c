/* Collada through the real helper. Most meshes here are the triangle (0, 0), (1, 0), (0, 1). */
#include "tests/import/posed.h"

#define STILL "tests/fuzz/seeds/collada/still.dae"
#define MOVING "tests/fuzz/seeds/collada/moving.dae"

static const Scene *load_still(const char *old, const char *changed) {
    write_opaque_tga("paint.tga");
    return load_without_warnings(write_changed("a.dae", STILL, old, changed));
}

START_TEST(each_instance_has_its_own_material) {
    const Scene *scene = load_still("", "");
    expect_base_color(scene, "first", 1, 0, 0, 1);
    expect_base_color(scene, "second", 0, 0, 1, 0.25);
    expect_corner(scene, "second", 1, 1, 0, 2);
    expect_base_color(scene, "lamp", 0, 0.5, 0, 1);
    ck_assert(material_of(scene, "lamp")->unlit && !material_of(scene, "first")->unlit);
    const SceneMap *map = &material_of(scene, "mapped")->maps[SCENE_MAP_BASE_COLOR];
    ck_assert_int_ne(map->image, SCENE_NONE);
    ck_assert(primitive_of(scene, "mapped")->uvs[map->uv_set][2] == 0.25F);
    ck_assert(!find_drawn(scene, "unseen"));
}
END_TEST

/* The two sides are cut along different diagonals, and the instances share only the first. */
START_TEST(faces_back_to_back_are_seen_from_the_front) {
    const Scene *scene = load_still("", "");
    ck_assert(material_of(scene, "first")->double_sided);
    for (int i = 0; i < 2; i++) {
        const SceneNode *front = find_drawn(scene, i ? "wall" : "fence");
        for (const SceneNode *side = front; side < front + 2; side++) {
            const ScenePrimitive *faces = &scene->primitives[side->first_primitive];
            ck_assert(!scene->materials[faces->material].double_sided);
            ck_assert_float_eq_tol(faces->normals[2], side == front ? 1 : -1, 1e-3F);
        }
    }
}
END_TEST

START_TEST(the_up_axis_is_the_files) {
    const Scene *scene =
        load_still("<library_images>", "<asset><up_axis>Z_UP</up_axis></asset><library_images>");
    expect_corner(scene, "second", 0, 0, 2, 0);
}
END_TEST

START_TEST(a_still_has_the_saved_pose) {
    const Scene *scene = load_without_warnings(source_path(MOVING));
    ck_assert(!scene->animate);
    expect_corner(scene, "skinned", 1, 1, 0, 1);
    expect_corner(scene, "morphed", 2, 0, 1, 1);
}
END_TEST

START_TEST(the_whole_timeline_plays) {
    const Loaded *loaded = load_at(source_path(MOVING), NULL, 0.5);
    const Scene *scene = &loaded->scene;
    ck_assert_str_eq(loaded->warnings, "");
    ck_assert(scene->duration == 3);
    expect_corner(scene, "turning", 1, 0, 1, 0);
    /* A cubic with level ends has come 2/27 of its way after a sixth of its time. */
    expect_corner(scene, "eased", 0, 2, 0, 0);
    expect_corner(scene, "skinned", 1, 1, 0, 3);
    expect_corner(scene, "morphed", 2, 0, 1, 2);
}
END_TEST

START_TEST(a_clip_plays_its_own_stretch_and_channels) {
    const Scene *scene = &load_at(source_path(MOVING), "late", 0.5)->scene;
    ck_assert(scene->duration == 1);
    expect_corner(scene, "turning", 1, 0, -1, 0);
    expect_corner(scene, "eased", 0, 0, 0, 0);
}
END_TEST

static const char *const losses[][3] = {
    {"turning/spin.ANGLE", "turning/color", "turning/color"},
    {"LINEAR LINEAR", "BSPLINE BSPLINE", "BSPLINE"},
    {">0 360<", ">0 360 1<", "damaged animation of turning/spin"},
    {"0 0 1 0</rotate>", "0 0 1 0</rotate><skew>45 0 1 0 1 0 0</skew>", "<skew>"},
    {"<instance_geometry url=\"#triangle\">", "<instance_geometry url=\"#lost\">", "#lost"},
};

START_TEST(what_is_left_out_is_named) {
    const TestPath path = write_changed("a.dae", MOVING, losses[_i][0], losses[_i][1]);
    expect_warning(load_at(path, NULL, 0), losses[_i][2]);
}
END_TEST

START_TEST(damage_is_an_error) {
    expect_error(write_first_half("a.dae", source_path(STILL)), "truncated");
    expect_error(write_text("a.dae", "<COLLADA></COLLADA>"), "<visual_scene>");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, each_instance_has_its_own_material);
    tcase_add_test(tests, faces_back_to_back_are_seen_from_the_front);
    tcase_add_test(tests, the_up_axis_is_the_files);
    tcase_add_test(tests, a_still_has_the_saved_pose);
    tcase_add_test(tests, the_whole_timeline_plays);
    tcase_add_test(tests, a_clip_plays_its_own_stretch_and_channels);
    tcase_add_loop_test(tests, what_is_left_out_is_named, 0, COUNT_OF(losses));
    tcase_add_test(tests, damage_is_an_error);
}
