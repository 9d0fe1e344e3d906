/* Models as people save them, through the real helper. */
#include <string.h>

#include "scenes/load.h"
#include "tests/support.h"

START_TEST(bad_models_are_errors) {
    static const char *const cases[][3] = {
        {"a.dae", "<?xml version=\"1.0\"?>\n<COLLADA><asset>", "truncated"},
        {"a.fbx", "; FBX 7.4.0 project file\nObjects: {\n", "truncated"},
        {"a.fbx", "", "empty"},
    };
    const TestPath path = write_scratch(cases[_i][0], cases[_i][1], strlen(cases[_i][1]));
    Scene scene;
    tw_error error;
    ck_assert(!scene_load(&scene, path.text, NULL, NULL, &error));
    ck_assert_msg(strstr(error.message, path.text) && strstr(error.message, cases[_i][2]), "%s",
                  error.message);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, bad_models_are_errors, 0, 3);
}
