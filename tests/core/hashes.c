/* Every built-in scene, and one of glTF's material extensions, gives the bits in hashes.txt, whose
   header says how to rewrite it. */
#include "scenes/builtin/builtin.h"
#include "scenes/builtin/kit/shapes.h"
#include "tests/core/hash_table.h"
#include "tests/support.h"

static const Variant VARIANTS[] = {
    {"forward", .options = {0}},
    {"deferred-lights", .options = {.deferred = true, .light_count = 12}},
    {"msaa4", .options = {.samples = 4, .lighting = LIGHTING_SUN}},
    {"msaa8-lit", .options = {.samples = 8, .shader = SHADER_LIT, .width = 50, .height = 30}},
    {"msaa16-unlit", .options = {.samples = 16, .shader = SHADER_UNLIT, .width = 40, .height = 24}},
    {"sample-shading",
     .options = {.samples = 4, .sample_shading = SAMPLE_SHADING_ALL, .width = 17, .height = 33}},
    {"xray", .options = {.shader = SHADER_XRAY, .width = 47, .height = 31}},
    {"stereo", .options = {.stereo = true, .width = 99, .height = 35}},
    {"fp16", .set = {TW_SETTING_FP16, "on"}},
    {"rays", .options = {.shadows = true, .occlusion_rays = 2, .width = 48, .height = 32}},
    {"rays-deferred-bvh4", .set = {TW_SETTING_BVH_WIDTH, "4"},
     .options =
         {.shadows = true, .deferred = true, .shader = SHADER_LIT, .width = 48, .height = 32}},
    {"posed", .options = {.background = {40, 90, 200, 255}}, .posed = true},
};

START_TEST(a_built_in_scene_has_its_hashes) {
    const char *name = builtin_scenes[_i].name;
    check_hashes(&(HashedScene){name, name, .variants = VARIANTS,
                                .variant_count = sizeof VARIANTS / sizeof *VARIANTS});
}
END_TEST

/* Six overlapping balls. The first five have one extension each, and the last has all, with a map
   for every factor. */
static void build_extended_balls(Scene *scene) {
    enum { BALLS = 6, SIDE = 4 };
    Builder builder = builder_open(scene);
    int32_t image;
    uint8_t *texels = builder_image(&builder, "noise", SIDE, SIDE, &image);
    TestRandom random = {20};
    for (int i = 0; i < 4 * SIDE * SIDE; i++)
        texels[i] = (uint8_t)(96 + random_below(&random, 160));
    for (int i = 0; i < BALLS; i++) {
        const int column = i % 3, row = i / 3;
        const bool all = i == BALLS - 1;
        shape_sphere(&builder, vec(1.5 * column, 1.5 * row, 0.25 * i), 1, 12);
        const uint32_t index = builder_material(
            &builder, (MaterialSpec){"ball", &(MapSet){image, image, SCENE_NONE, TW_WRAP_REPEAT},
                                     .metallic = 0.25, .roughness = 0.3});
        builder_object(&builder, "ball", index);
        SceneMaterial *material = &scene->materials[index];
        SceneExtensions *own = &material->extensions;
        own->ior = 1.25F + 0.125F * (float)i;
        own->clearcoat = all || i == 0 ? 1.0F : 0;
        own->sheen_color[2] = all || i == 1 ? 1.0F : 0;
        own->iridescence = all || i == 2 ? 1.0F : 0;
        own->anisotropy = all || i == 3 ? 1.0F : 0;
        material->transmission = own->thickness = all || i == 4 ? 1.0F : 0;
        own->clearcoat_roughness = own->sheen_roughness = own->attenuation_color[0] = 0.4F;
        own->anisotropy_rotation = own->attenuation_distance = 1;
        for (int kind = SCENE_CORE_MAP_COUNT; all && kind < SCENE_MAP_COUNT; kind++)
            material->maps[kind].image = image;
    }
    ck_assert(builder_close(&builder));
    scene_finish(scene);
}

START_TEST(material_extensions_have_their_hashes) {
    static const Variant variants[] = {
        {"forward", .options = {0}},
        {"deferred-lights", .options = {.deferred = true, .light_count = 12}},
        {"msaa4-rays", .options = {48, 32, 4, .lighting = LIGHTING_SUN, .shadows = true}},
        {"stereo", .options = {.stereo = true, .width = 99, .height = 35}},
        {"surroundings", .options = {48, 32, .skybox = true, .ground_shadow = true}},
    };
    check_hashes(&(HashedScene){"test:extensions", .variants = variants,
                                .variant_count = COUNT_OF(variants),
                                .build = build_extended_balls});
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, material_extensions_have_their_hashes);
    tcase_add_loop_test(tests, a_built_in_scene_has_its_hashes, 0, (int)builtin_scene_count);
}
