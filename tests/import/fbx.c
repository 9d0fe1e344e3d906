/* FBX through the real helper. In these files every mesh is the triangle (0, 0), (1, 0), (0, 1). */
#include <string.h>

#include "tests/import/posed.h"

#define SEEDS "tests/fuzz/seeds/fbx/"
#define STILL SEEDS "still.fbx"
#define OLD SEEDS "version-6.fbx"
#define MOVING SEEDS "moving.fbx"

static const char *const encodings[] = {STILL, SEEDS "still-binary.fbx",
                                        SEEDS "still-big-endian.fbx"};

START_TEST(nodes_are_placed_and_hidden) {
    const Scene *scene = load_without_warnings(source_path(encodings[_i]));
    expect_corner(scene, "parent", 0, 1, 5, 0);
    /* A child takes no part of its parent's geometric transform. */
    expect_corner(scene, "child", 0, 1, 0, 2);
    /* A post-rotation turns backward, here around (1, 0, 0). */
    expect_corner(scene, "pivoted", 0, 1, 1, 0);
    expect_corner(scene, "unscaled", 2, 2, 1, 0);
    ck_assert(!find_drawn(scene, "hidden") && !find_drawn(scene, "below hidden"));
}
END_TEST

START_TEST(each_instance_has_its_own_material) {
    const Scene *scene = load_without_warnings(source_path(encodings[_i]));
    expect_base_color(scene, "parent", 1, 0, 0, 1);
    expect_base_color(scene, "child", 0, 0, 1, 0.25);
    ck_assert_int_eq(material_of(scene, "child")->alpha_mode, SCENE_BLEND);
    expect_base_color(scene, "unscaled", 0, 1, 0, 1);
    ck_assert(material_of(scene, "unscaled")->metallic == 1);
    ck_assert(material_of(scene, "unscaled")->roughness == 0.25F);
    /* Its image is embedded, and it names the second UV set. */
    const SceneMap *map = &material_of(scene, "pivoted")->maps[SCENE_MAP_BASE_COLOR];
    ck_assert_int_ne(map->image, SCENE_NONE);
    ck_assert(primitive_of(scene, "pivoted")->uvs[map->uv_set][2] == 0.25F);
}
END_TEST

START_TEST(a_still_has_the_saved_pose) {
    const Scene *scene = load_without_warnings(source_path(MOVING));
    ck_assert(!scene->animate);
    expect_corner(scene, "skinned", 1, 1, 0, 1);
    expect_corner(scene, "morphed", 2, 0, 1, 1);
    ck_assert_uint_eq(scene->choices[SCENE_ANIMATIONS].count, 2);
    ck_assert_str_eq(scene->choices[SCENE_ANIMATIONS].items[1].name, "jump");
}
END_TEST

START_TEST(the_first_take_plays) {
    const Loaded *loaded = load_at(source_path(MOVING), NULL, 0.5);
    const Scene *scene = &loaded->scene;
    ck_assert_str_eq(loaded->warnings, "");
    ck_assert(scene->duration == 2);
    /* Its two keys are a whole turn apart, which quaternions at the keys alone would lose. */
    expect_corner(scene, "turning", 1, 0, 1, 0);
    /* A cubic with level ends has come 5/32 of its way after a quarter of its time. */
    expect_corner(scene, "eased", 0, 5, 0, 0);
    expect_corner(scene, "skinned", 0, 0, 0, 0);
    expect_corner(scene, "skinned", 1, 1, 0, 3);
    expect_corner(scene, "morphed", 2, 0, 1, 2);
    ck_assert(find_drawn(scene, "blinking"));
    ck_assert(!find_drawn(&load_at(source_path(MOVING), NULL, 1.5)->scene, "blinking"));
}
END_TEST

START_TEST(a_chosen_take_plays_from_its_own_start) {
    const Scene *scene = &load_at(source_path(MOVING), "jump", 0.5)->scene;
    expect_corner(scene, "turning", 1, 1, 5, 0);
    expect_corner(scene, "eased", 0, 0, 0, 0);
    Scene refused;
    tw_error error;
    ck_assert(!scene_load(&refused, source_path(MOVING).text, &(LoadOptions){.animation = "run"},
                          NULL, &error));
    ck_assert_msg(strstr(error.message, "walk"), "%s", error.message);
}
END_TEST

/* The channel stands at 25 percent, and its shape is reached at -50. Blender gives each vertex a
   percentage of its own in that place. */
START_TEST(a_shape_has_its_full_weight) {
    const TestPath path = write_changed("a.fbx", MOVING, "a: 100\n", "a: -50\n");
    expect_corner(load_without_warnings(path), "morphed", 2, 0, 1, -2);
    write_changed("a.fbx", MOVING, "a: 100\n", "a: 100,50\n");
    write_changed_file("a.fbx", path, "a: 2\n\t\t}\n\t\tVertices", "a: 0,2\n}\nVertices");
    write_changed_file("a.fbx", path, "a: 0,0,4", "a: 0,0,0,0,0,4");
    expect_corner(load_without_warnings(path), "morphed", 2, 0, 1, 0.5);
}
END_TEST

START_TEST(a_rigs_effector_keeps_its_children) {
    const TestPath path = write_changed("a.fbx", STILL, "\"Null\"", "\"IKEffector\"");
    expect_corner(load_without_warnings(path), "unscaled", 2, 2, 1, 0);
}
END_TEST

START_TEST(a_model_with_no_body_is_passed_over) {
    const TestPath path = write_changed("a.fbx", STILL, "below hidden\", \"Mesh\" {",
                                        "below hidden\", \"Mesh\"\nOther: 99, \"Other::\", \"\" {");
    expect_corner(load_without_warnings(path), "child", 0, 1, 0, 2);
}
END_TEST

START_TEST(version_6_is_read) {
    const Scene *scene = load_without_warnings(source_path(OLD));
    expect_corner(scene, "old", 1, 1, 0, 3);
    expect_base_color(scene, "old", 0, 1, 0, 1);
    expect_corner(&load_at(source_path(OLD), "slide", 0.5)->scene, "old", 0, 2, 0, 3);
    const TestPath eased = write_changed("a.fbx", OLD, "0,0,L", "0,0,U,s,0,0,n");
    expect_corner(&load_at(eased, NULL, 0.5)->scene, "old", 0, 8 * 5.0 / 32, 0, 3);
}
END_TEST

START_TEST(a_material_layer_may_list_nothing) {
    const TestPath path = write_changed("a.fbx", STILL, "Materials:", "Others:");
    expect_base_color(load_without_warnings(path), "parent", 1, 0, 0, 1);
}
END_TEST

START_TEST(vertex_colors_paint_only_a_gray_material) {
    const TestPath path = write_changed(
        "a.fbx", STILL, "\t\tLayer: 0 {",
        "LayerElementColor: 0 {\nMappingInformationType: \"ByPolygonVertex\"\n"
        "ReferenceInformationType: \"Direct\"\nColors: *12 {\na: 0,1,0,1,0,1,0,1,0,1,0,1\n}\n}\n"
        "Layer: 0 {\nLayerElement: {\nType: \"LayerElementColor\"\nTypedIndex: 0\n}\n");
    const Loaded *loaded = load(path);
    expect_warning(loaded, "red without vertex colors");
    ck_assert_ptr_null(primitive_of(&loaded->scene, "parent")->colors);
    /* This one's material is the same green. */
    ck_assert_ptr_nonnull(primitive_of(&loaded->scene, "unscaled")->colors);
    const TestPath gray = write_changed_file("b.fbx", path, "C: \"OO\", 20, 10", "");
    expect_color(primitive_of(&load(gray)->scene, "parent"), 0, 0, 255, 0);
}
END_TEST

static const char *const losses[][4] = {
    {STILL, "P: \"UVSet\"", "P: \"UVSwap\", \"bool\", \"\", \"\", 1\nP: \"UVSet\"", "rotation"},
    {STILL, "Vertices:", "Smoothness: 2\nPreviewDivisionLevels: 2\nVertices:", "subdivision"},
    {STILL, "\"Geometry::\", \"Mesh\" {",
     "\"Geometry::\", \"Mesh\" {\nLayerElementHole: 0 {\n"
     "Hole: *1 {\na: 1\n}\n}",
     "holes"},
    {MOVING, "\"Geometry::\", \"Mesh\"", "\"Geometry::\", \"NurbsSurface\"", "NURBS"},
    {MOVING, "\"Skin\" {", "\"Skin\" {\nSkinningType: \"DualQuaternion\"", "dual quaternions"},
    {MOVING, "KeyTime:", "Post-Extrapolation: {\nType: R\n}\nKeyTime:", "cycle"},
    {MOVING, "C: \"OO\", 33, 32", "C: \"OO\", 33, 30", "layers"},
    {MOVING, "40, 10,", "40, 13,", "skinned follows its joints alone"},
    {OLD, "Property:", "Property: \"Show\", \"bool\", \"\", 0\nProperty:", "hides all"},
    {OLD, "0,0,L", "0,0,U,t,0,0,0", "kind of key"},
    {MOVING, "a: 0,360", "a: 0", "damaged curve of turning"},
};

START_TEST(what_is_left_out_is_named) {
    const char *const *loss = losses[_i];
    expect_warning(load_at(write_changed("a.fbx", loss[0], loss[1], loss[2]), NULL, 0), loss[3]);
}
END_TEST

static const char *const damages[][3] = {
    {"Connections: {", "Connections: {\nOpen: {", "never closed"},
    {"FBXVersion: 7400", "FBXVersion: 5800", "FBX 5.8"},
    {"FBXVersion: 7400", "", "no FBXVersion"},
    {"C: \"OO\", 11, 10", "C: \"OO\", 11, 10\nC: \"OO\", 10, 11", "contains itself"},
    {"1.0,0.0,0.0\n\t\t\tP: \"Geo", "nan,0.0,0.0\nP: \"Geo", "parent has a NaN"},
};

START_TEST(damage_is_an_error) {
    expect_error(write_changed("a.fbx", STILL, damages[_i][0], damages[_i][1]), damages[_i][2]);
}
END_TEST

START_TEST(a_short_file_is_an_error) {
    expect_error(write_text("a.fbx", ""), "empty");
    expect_error(write_first_half("a.fbx", source_path(STILL)), "truncated");
    expect_error(write_first_half("a.fbx", source_path(encodings[1])), "truncated");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, nodes_are_placed_and_hidden, 0, COUNT_OF(encodings));
    tcase_add_loop_test(tests, each_instance_has_its_own_material, 0, COUNT_OF(encodings));
    tcase_add_test(tests, a_still_has_the_saved_pose);
    tcase_add_test(tests, the_first_take_plays);
    tcase_add_test(tests, a_chosen_take_plays_from_its_own_start);
    tcase_add_test(tests, a_shape_has_its_full_weight);
    tcase_add_test(tests, a_rigs_effector_keeps_its_children);
    tcase_add_test(tests, a_model_with_no_body_is_passed_over);
    tcase_add_test(tests, version_6_is_read);
    tcase_add_test(tests, a_material_layer_may_list_nothing);
    tcase_add_test(tests, vertex_colors_paint_only_a_gray_material);
    tcase_add_loop_test(tests, what_is_left_out_is_named, 0, COUNT_OF(losses));
    tcase_add_loop_test(tests, damage_is_an_error, 0, COUNT_OF(damages));
    tcase_add_test(tests, a_short_file_is_an_error);
}
