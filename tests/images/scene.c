/* Image files as scenes. */
#include <isa-l/crc.h>
#include <stb_image_write.h>
#include <string.h>

#include "renderer/assets.h"
#include "scenes/load.h"
#include "tests/images/fixtures.h"
#include "tests/images/writing.h"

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

/* A TIFF file of one directory, with another entry before the orientation. */
static File exif(uint32_t orientation, bool big_endian) {
    File tiff = {.big_endian = true};
    if (big_endian) {
        PUT_WORDS(&tiff, 0x4D4D002A, 10, 2, 0x01000003, 1, 0x00020000, 0x01120003, 1,
                  orientation << 16, 0);
    } else {
        tiff.big_endian = false;
        PUT_WORDS(&tiff, 0x002A4949, 10, 2 << 16, 0x00030100, 1, 2, 0x00030112, 1, orientation, 0);
    }
    return tiff;
}

/* An image of 2x1 texels with EXIF data. Decoders pass over a chunk that follows the pixels. */
static TestPath write_photo(ImageKind kind, const File *tiff) {
    static const uint32_t texels[2] = {0xFF0000FF, 0xFFFF0000};
    File plain = {0}, file = {.big_endian = kind != IMAGE_WEBP};
    const uint32_t size = (uint32_t)tiff->size;
    size_t split = 2;
    if (kind == IMAGE_JPEG) {
        stbi_write_jpg_to_func(put_for_stb, &plain, 2, 1, 4, texels, 90);
        put(&file, plain.bytes, split);
        PUT_WORDS(&file, 0xFFE10000 | (size + 8));
        put(&file, "Exif\0", 6);
    } else if (kind == IMAGE_PNG) {
        stbi_write_png_to_func(put_for_stb, &plain, 2, 1, 4, texels, 0);
        put(&file, plain.bytes, split = plain.size - 12);
        PUT_WORDS(&file, size);
        put(&file, "eXIf", 4);
    } else {
        plain = write_webp(texels, 2, 1);
        put(&file, plain.bytes, split = plain.size);
        put(&file, "EXIF", 4);
        PUT_WORDS(&file, size);
    }
    put(&file, tiff->bytes, size);
    if (kind == IMAGE_PNG) PUT_WORDS(&file, crc32_gzip_refl(0, file.bytes + split + 4, size + 4));
    put(&file, plain.bytes + split, plain.size - split);
    return write_scratch(kind == IMAGE_WEBP ? "photo.webp" : "photo.jpg", file.bytes, file.size);
}

START_TEST(a_photograph_is_turned_upright) {
    /* For each value, EXIF names the side of the picture where the first row lies, and then that of
       the first column. A value outside 1 to 8 turns nothing. */
    static const char *const sides[] = {"tl", "tl", "tr", "br", "bl", "lt", "rt", "rb", "lb", "tl"};
    for (uint32_t value = 0; value < COUNT(sides); value++) {
        const File tiff = exif(value, _i % 2);
        Scene scene = load(write_photo((ImageKind)(IMAGE_PNG + _i / 2), &tiff));
        const ScenePrimitive *rectangle = &scene.primitives[0];
        for (uint32_t i = 0; i < 4; i++) {
            const tw_dvec3 corner = scene_vector(rectangle->positions, i);
            const char touched[] = {corner.x < 0 ? 'l' : 'r', corner.y < 0 ? 'b' : 't', 0};
            ck_assert_int_eq(rectangle->uvs[0][2 * i + 1] == 0, !!strchr(touched, sides[value][0]));
            ck_assert_int_eq(rectangle->uvs[0][2 * i] == 0, !!strchr(touched, sides[value][1]));
            ck_assert_double_eq(fabs(corner.x), strchr("tb", sides[value][0]) ? 1 : 0.5);
        }
        scene_free(&scene);
    }
}
END_TEST

START_TEST(a_linear_ktx2_file_is_shown_as_linear) {
    enum { VK_RGBA8_UNORM = 37, VK_RGBA8_SRGB = 43 };
    const File level = {{128, 128, 128, 255}, .size = 4};
    const File file =
        write_ktx2(&(Ktx2Recipe){1, 1, 1, MODEL_RGB, .format = _i ? VK_RGBA8_UNORM : VK_RGBA8_SRGB,
                                 .linear = _i},
                   &level);
    Scene scene = load(write_scratch("gray.ktx2", file.bytes, file.size));
    Assets assets = {.scene = &scene};
    tw_context *context = tw_context_create(&(tw_context_desc){.threads = 1}, NULL);
    ck_assert(assets_upload_unpacked(&assets, context, NULL));
    const tw_texture *texture = assets_texture(&assets, scene.materials, SCENE_MAP_BASE_COLOR);
    ck_assert_int_eq(tw_texture_pixels(texture, 0).format,
                     _i ? TW_FORMAT_RGBA8 : TW_FORMAT_RGBA8_SRGB);
    assets_free(&assets);
    tw_context_destroy(context);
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
    tcase_add_loop_test(tests, a_photograph_is_turned_upright, 0, 6);
    tcase_add_loop_test(tests, a_linear_ktx2_file_is_shown_as_linear, 0, 2);
    tcase_add_test(tests, a_bad_image_is_named_once);
    add_asset_test(tests, compressed_images_stay_compressed);
}
