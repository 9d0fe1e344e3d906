/* Models and pictures. */
#include <stdlib.h>
#include <string.h>

#include "images/container.h"
#include "images/image.h"
#include "images/levels.h"
#include "images/picture.h"
#include "images/radiance.h"
#include "scenes/bounds.h"
#include "scenes/camera.h"
#include "scenes/gltf/gltf.h"
#include "scenes/images.h"
#include "scenes/import/import.h"
#include "scenes/opacity.h"
#include "scenes/polygons/formats.h"
#include "scenes/polygons/mtl.h"
#include "tests/fuzz/targets.h"
#include "tests/gltf/rules.h"

/* Past these a valid file is only slow, and teaches the fuzzer nothing. */
enum { MOST_POSED_VERTICES = 100000, MOST_TEXELS = 1000000 };

static uint64_t drawn_vertices(const Scene *scene) {
    uint64_t count = 0;
    for (const SceneNode *node = scene->nodes; node != scene->nodes + scene->node_count; node++) {
        for (uint32_t i = 0; i < node->primitive_count; i++) {
            count += scene->primitives[node->first_primitive + i].vertex_count;
        }
    }
    return count;
}

static void pose(Scene *scene) {
    const char *rule = scene_broken_rule(scene);
    fuzz_require(!rule, rule);
    scene_finish(scene);
    if (!scene->node_count || drawn_vertices(scene) > MOST_POSED_VERTICES) return;
    Camera camera;
    const bool fitted = camera_fit(&(CameraRequest){0}, scene, 1.5, &camera, NULL);
    static const double times[] = {-1, 0.4, 1.5, 1e9};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        scene_pose(scene, times[i]);
        const SceneBox bounds = i % 2 ? scene_bounds(scene) : bounds_tight(scene);
        if (!fitted) continue;
        camera_follow(&camera, scene);
        camera_for_frame(&camera, 30, &bounds);
    }
}

static bool decode_images(Scene *scene, tw_error *error) {
    uint64_t texels = 0;
    for (uint32_t i = 0; i < scene->image_count; i++)
        texels += image_texel_count(&scene->images[i]);
    return texels > MOST_TEXELS ||
           (scene_decode_images(scene, "", &(LoadOptions){.threads = 1}, NULL, error) &&
            scene_make_needless_blends_opaque(scene, error));
}

bool fuzz_gltf(const FuzzInput *input, tw_error *error) {
    Scene scene = {0};
    const bool has_variants = memmem(input->bytes, input->size, "variants", strlen("variants"));
    const LoadOptions defaults = {.variant = has_variants ? "0" : NULL},
                      chosen = {.animation = "walk",
                                .camera = "0",
                                .variant = defaults.variant,
                                .animated = true};
    const bool chooses = memmem(input->bytes, input->size, "walk", strlen("walk"));
    const bool loaded =
        gltf_load(&scene, input->path, chooses ? &chosen : &defaults, NULL, error) &&
        decode_images(&scene, error);
    if (loaded) pose(&scene);
    scene_free(&scene);
    return loaded;
}

bool fuzz_model(const FuzzInput *input, tw_error *error) {
    Scene scene = {0};
    const LoadOptions options = {.keep_uvs = input->size % 2};
    const bool loaded = polygons_load(&scene, input->path, &options, NULL, error);
    if (loaded) pose(&scene);
    scene_free(&scene);
    return loaded;
}

bool fuzz_mtl(const FuzzInput *input, tw_error *error) {
    Scene scene = {0};
    ModelReader reader = {input->path, &(LoadOptions){0}, &scene, .error = error};
    MaterialLibrary library = {.reader = &reader};
    bool loaded = mtl_read_files(&library, (char[]){"input.mtl"}) &&
                  (library.count > 0 || TW_FAIL(error, TW_ERROR_INVALID, "it has no material"));
    for (size_t i = 0; loaded && i < library.count; i++) {
        const Phong *material = mtl_find(&library, library.materials[i].name);
        fuzz_require(material, "a material is found by its name");
        loaded = phong_add_material(&reader, material, false);
    }
    mtl_free(&library);
    model_reader_free(&reader);
    scene_free(&scene);
    return loaded;
}

bool fuzz_wire(const FuzzInput *input, tw_error *error) {
    Scene scene = {0};
    const bool loaded = import_read_reply(&scene, input->bytes, input->size, input->path,
                                          &(LoadOptions){0}, NULL, error) &&
                        decode_images(&scene, error);
    if (loaded) pose(&scene);
    scene_free(&scene);
    return loaded;
}

bool fuzz_texture(const FuzzInput *input, tw_error *error) {
    /* The kinds that are left out, such as BMP, are read by stb_image alone. */
    const bool may_be_tga = input->size > 1 && input->bytes[1] <= 1;
    const bool is_ours =
        may_be_tga || container_kind((ImageBytes){input->bytes, input->size}) != IMAGE_OTHER;
    const StoredImage file = {.bytes = (uint8_t *)input->bytes, .size = input->size};
    if (!is_ours || image_texel_count(&file) > MOST_TEXELS) {
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "not worth the time");
    }
    image_orientation(input->bytes, input->size);
    DecodedImage image;
    if (!image_decode_file(input->bytes, input->size, &image, error)) return false;
    for (uint32_t level = 0; level < image.desc.level_count; level++) {
        uint32_t *texels = calloc(image_level_side(image.desc.width, level),
                                  image_level_side(image.desc.height, level) * sizeof *texels);
        if (texels) image_unpack_level(&image.desc, level, texels);
        free(texels);
    }
    decoded_image_free(&image);
    return true;
}

bool fuzz_hdr(const FuzzInput *input, tw_error *error) {
    tw_pixels panorama;
    if (!radiance_decode(input->bytes, input->size, &panorama, error)) return false;
    const float *rgb = panorama.data;
    for (size_t i = 0; i < (size_t)panorama.width * panorama.height * 3; i++) {
        fuzz_require(rgb[i] >= 0, "radiance is a number, and not negative");
    }
    picture_free(&panorama);
    return true;
}
