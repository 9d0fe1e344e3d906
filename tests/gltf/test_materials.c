/* Reading the KHR_materials_ extensions. tests/shading has what they look like. */
#include <float.h>
#include <stdio.h>

#include "tests/gltf/model.h"

START_TEST(every_factor_of_an_extension_is_read) {
    Loaded loaded = load_square(
        "extensionsRequired=['KHR_materials_sheen','KHR_materials_volume'];"
        "materials/0/extensions={'KHR_materials_ior':{'ior':2},"
        "'KHR_materials_specular':{'specularFactor':0.5,'specularColorFactor':[1,2,3]},"
        "'KHR_materials_clearcoat':{'clearcoatFactor':7,'clearcoatRoughnessFactor':0.25},"
        "'KHR_materials_sheen':{'sheenColorFactor':[0,0.5,1],'sheenRoughnessFactor':0.75},"
        "'KHR_materials_transmission':{'transmissionFactor':1},"
        "'KHR_materials_volume':{'thicknessFactor':4,'attenuationDistance':5,"
        " 'attenuationColor':[1,0.5,0]},"
        "'KHR_materials_iridescence':{'iridescenceFactor':0.125,'iridescenceIor':1.75,"
        " 'iridescenceThicknessMinimum':600,'iridescenceThicknessMaximum':200},"
        "'KHR_materials_anisotropy':{'anisotropyStrength':0.375,'anisotropyRotation':-6}}");
    const SceneExtensions *own = &loaded.scene.materials->extensions;
    const float factors[] = {own->ior,
                             own->specular,
                             own->clearcoat,
                             own->clearcoat_roughness,
                             own->sheen_roughness,
                             own->thickness,
                             own->attenuation_distance,
                             own->iridescence,
                             own->film_ior,
                             own->anisotropy,
                             own->anisotropy_rotation};
    EXPECT_FLOATS(factors, 2, 0.5F, 1, 0.25F, 0.75F, 4, 5, 0.125F, 1.75F, 0.375F, -6);
    EXPECT_FLOATS(own->specular_color, 1, 2, 3);
    EXPECT_FLOATS(own->sheen_color, 0, 0.5F, 1);
    EXPECT_FLOATS(own->attenuation_color, 1, 0.5F, 0);
    EXPECT_FLOATS(own->film_thickness, 600, 200);
    ck_assert_uint_eq(scene_material_extensions(loaded.scene.materials), 2 * SCENE_ANISOTROPY - 1);
    /* Anisotropy needs tangents although it has no map, and they follow U. */
    EXPECT_FLOATS(loaded.scene.primitives->tangents, 1, 0, 0, 1);
    ck_assert_str_eq(loaded.warnings, "");
    scene_free(&loaded.scene);
}
END_TEST

/* In the order of SceneMapKind. */
static const char *const MAPS[][2] = {
    {"specular", "specular"},         {"specular", "specularColor"},
    {"clearcoat", "clearcoat"},       {"clearcoat", "clearcoatRoughness"},
    {"clearcoat", "clearcoatNormal"}, {"sheen", "sheenColor"},
    {"sheen", "sheenRoughness"},      {"volume", "thickness"},
    {"iridescence", "iridescence"},   {"iridescence", "iridescenceThickness"},
    {"anisotropy", "anisotropy"}};

START_TEST(every_map_of_an_extension_is_read) {
    char edits[256];
    snprintf(edits, sizeof edits,
             "materials/0/extensions={'KHR_materials_%s':{'%sTexture':{'index':0}}}", MAPS[_i][0],
             MAPS[_i][1]);
    Loaded loaded = load_square(edits);
    for (int kind = 0; kind < SCENE_MAP_COUNT; kind++)
        ck_assert_int_eq(loaded.scene.materials->maps[kind].image,
                         kind == SCENE_CORE_MAP_COUNT + _i ? 0 : SCENE_NONE);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(what_exporters_write_for_no_effect_has_none) {
    Loaded loaded = load_square(
        "materials/0/extensions={'KHR_materials_ior':{'ior':1.5000001},'KHR_materials_sheen':{},"
        "'KHR_materials_clearcoat':{'clearcoatRoughnessFactor':1},'KHR_materials_anisotropy':{},"
        "'KHR_materials_volume':{'thicknessFactor':1,'attenuationDistance':0}}");
    ck_assert_uint_eq(scene_material_extensions(loaded.scene.materials), 0);
    ck_assert(loaded.scene.materials->extensions.attenuation_distance == FLT_MAX);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(a_layer_goes_with_its_missing_map) {
    Loaded loaded = load_square(
        "images/0/uri='gone.png'; materials/0/extensions={"
        "'KHR_materials_sheen':{'sheenColorFactor':[1,1,1],'sheenColorTexture':{'index':0}},"
        "'KHR_materials_clearcoat':{'clearcoatFactor':1,'clearcoatTexture':{'index':0}}}");
    ck_assert_uint_eq(scene_material_extensions(loaded.scene.materials), 0);
    ck_assert_ptr_nonnull(strstr(loaded.warnings, "gone.png"));
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(a_factor_of_the_wrong_type_is_named) {
    Model model = model_square();
    model_edit(&model, "materials/0/extensions={'KHR_materials_sheen':{'sheenColorFactor':1}}");
    expect_model_error(&model, "materials[0].extensions.KHR_materials_sheen: sheenColorFactor must "
                               "be an array of 3 numbers");
}
END_TEST

void add_material_tests(TCase *tests) {
    tcase_add_test(tests, every_factor_of_an_extension_is_read);
    tcase_add_loop_test(tests, every_map_of_an_extension_is_read, 0, LENGTH(MAPS));
    tcase_add_test(tests, what_exporters_write_for_no_effect_has_none);
    tcase_add_test(tests, a_layer_goes_with_its_missing_map);
    tcase_add_test(tests, a_factor_of_the_wrong_type_is_named);
}
