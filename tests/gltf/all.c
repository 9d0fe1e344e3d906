#include "tests/gltf/model.h"

void add_tests(TCase *tests) {
    add_accessor_tests(tests);
    add_asset_tests(tests);
    add_choice_tests(tests);
    add_compression_tests(tests);
    add_error_tests(tests);
    add_feature_tests(tests);
    add_file_tests(tests);
    add_geometry_tests(tests);
    add_limit_tests(tests);
    add_material_tests(tests);
    add_motion_tests(tests);
    add_pointer_tests(tests);
    add_scene_tests(tests);
}
