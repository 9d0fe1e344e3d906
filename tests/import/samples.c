/* FBX and Collada files from real exporters, which the assimp-testmodels package holds. */
#include "scenes/load.h"
#include "tests/support.h"

static Scene load(const char *path) {
    Scene scene;
    tw_error error = {0};
    bool done = scene_load(&scene, path, NULL, NULL, &error);
    ck_assert_msg(done, "%s", error.message);
    return scene;
}

START_TEST(fbx_brings_its_embedded_texture) {
    Scene scene = load(TEST_MODELS "/FBX/embedded_ascii/box.FBX");
    ck_assert_int_ne(scene.materials->maps[SCENE_MAP_BASE_COLOR].image, SCENE_NONE);
    ck_assert_int_eq(scene.up, SCENE_UP_Z);
    scene_free(&scene);
}
END_TEST

START_TEST(collada_brings_its_up_axis) {
    Scene scene = load(TEST_MODELS "/Collada/teapots.DAE");
    ck_assert_int_eq(scene.up, SCENE_UP_Z);
    scene_free(&scene);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, fbx_brings_its_embedded_texture);
    tcase_add_test(tests, collada_brings_its_up_axis);
}
