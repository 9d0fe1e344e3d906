/* Every built-in scene gives the bits in hashes.txt, whose header says how to rewrite it. */
#include "scenes/builtin/builtin.h"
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

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_built_in_scene_has_its_hashes, 0, (int)builtin_scene_count);
}
