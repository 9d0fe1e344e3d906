/* Image files as scenes. */
#include <stb_image_write.h>
#include <string.h>

#include "scenes/load.h"
#include "tests/images/fixtures.h"

static Scene load(TestPath path) {
    Scene scene;
    tw_error error;
    ck_assert_msg(scene_load(&scene, path.text, NULL, NULL, &error), "%s", error.message);
    return scene;
}

START_TEST(an_image_becomes_one_unlit_rectangle) {
    uint32_t texels[] = {0xFF000001, 0xFF000002, _i ? 0x80000003 : 0xFF000003};
    TestPath path = scratch_path("my picture.PNG");
    ck_assert(stbi_write_png(path.text, 1, 3, 4, texels, 0));
    Scene scene = load(path);
    ck_assert(scene.materials[0].unlit && scene.materials[0].double_sided);
    ck_assert_int_eq(scene.materials[0].alpha_mode, _i ? SCENE_BLEND : SCENE_OPAQUE);
    SceneBox box = scene_bounds(&scene);
    ck_assert_double_eq(box.high.y - box.low.y, 3 * (box.high.x - box.low.x));
    const ScenePrimitive *rectangle = &scene.primitives[0];
    for (uint32_t i = 0; i < rectangle->vertex_count; i++) {
        tw_dvec3 corner = scene_vector(rectangle->positions, i);
        ck_assert_float_eq(rectangle->uvs[0][2 * i], corner.x > 0 ? 1.0F : 0.0F);
        ck_assert_float_eq(rectangle->uvs[0][2 * i + 1], corner.y > 0 ? 0.0F : 1.0F);
    }
    ck_assert(scene.view.present);
    ck_assert_double_eq_tol(scene.view.eye.z * tan(scene.view.fov_degrees * M_PI / 360), box.high.y,
                            1e-12);
    DecodedImage image;
    ck_assert(image_decode(&scene.images[0], &image, NULL));
    ck_assert_int_eq(memcmp(image.desc.levels[0], texels, sizeof texels), 0);
    decoded_image_free(&image);
    scene_free(&scene);
}
END_TEST

START_TEST(a_bad_image_is_named_once) {
    TestPath path = write_scratch("notes.ktx2", "hello", 5);
    Scene scene;
    tw_error error;
    ck_assert(!scene_load(&scene, path.text, NULL, NULL, &error));
    ck_assert_str_eq(error.message + strlen(path.text),
                     ": not a PNG, JPEG, WebP, ASTC or KTX image");
    ck_assert_uint_eq(scene.image_count, 0);
}
END_TEST

START_TEST(compressed_images_stay_compressed) {
    static const char *const names[] = {"textures/sponza_column_a_diff.ktx",
                                        "textures/etc2-rgba1.ktx"};
    for (int i = 0; i < COUNT(names); i++) {
        Scene scene = load(asset_path(names[i]));
        ck_assert_uint_eq(scene.images[0].width, 0);
        ck_assert_int_eq(scene.materials[0].alpha_mode, i ? SCENE_BLEND : SCENE_OPAQUE);
        scene_free(&scene);
    }
}
END_TEST

void add_scene_tests(TCase *tests) {
    tcase_add_loop_test(tests, an_image_becomes_one_unlit_rectangle, 0, 2);
    tcase_add_test(tests, a_bad_image_is_named_once);
    add_asset_test(tests, compressed_images_stay_compressed);
}
