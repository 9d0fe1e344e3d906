/* KHR_animation_pointer, against values worked by hand. */
#include <math.h>
#include <stdio.h>

#include "tests/gltf/model.h"

/* Gives the model one animation with one channel, and loads it as if to be played. */
static Loaded load_animated(Model *model, const char *pointer, const char *edits) {
    model_edit(model, edits);
    model_animate(model, pointer);
    model->options.animated = true;
    return load_model(model);
}

START_TEST(a_pointer_to_a_node_moves_it_as_a_path_does) {
    Model model = model_square();
    ADD_FLOATS(&model, 4, 0, 0, 0, 1, 0, 0, 1, 0);
    Loaded loaded = load_animated(&model, "/nodes/0/rotation", "");
    scene_pose(&loaded.scene, 0.25);
    expect_point(posed_vertex(&loaded.scene, 0, 1), sqrt(0.5), sqrt(0.5), 0);
    ck_assert_str_eq(loaded.warnings, "");
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(a_pointer_sets_all_weights_or_one) {
    Model model = model_square();
    if (_i) {
        ADD_FLOATS(&model, 1, 0, 8);
    } else {
        ADD_FLOATS(&model, 1, 0, 0, 4, 8);
    }
    Loaded loaded =
        load_animated(&model, _i ? "/nodes/0/weights/1" : "/nodes/0/weights",
                      PRIMITIVE "targets=[{'POSITION':0},{'POSITION':1}]; meshes/0/weights=[7,7]");
    scene_pose(&loaded.scene, 0.5);
    EXPECT_FLOATS(loaded.scene.nodes[0].morph_weights, _i ? 7 : 2, 4);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(a_node_blinks_with_its_children) {
    Model model = model_square();
    model_add_view(&model, (uint8_t[]){0, 9}, 2);
    model_edit(&model,
               "accessors/4={'bufferView':4,'componentType':5121,'count':2,'type':'SCALAR'};"
               "nodes=[{'children':[1]},{'mesh':0}]");
    model_animate(&model, "/nodes/0/" VISIBLE);
    model_edit(&model, "animations/0/samplers/0/interpolation='STEP'");
    Loaded loaded = load_model(&model);
    ck_assert(!loaded.scene.nodes[1].omitted);
    scene_pose(&loaded.scene, 0.9);
    ck_assert(loaded.scene.nodes[1].omitted);
    scene_pose(&loaded.scene, 1);
    ck_assert(!loaded.scene.nodes[1].omitted);
    scene_free(&loaded.scene);
}
END_TEST

#define STRENGTH "extensions/KHR_materials_emissive_strength/emissiveStrength"

START_TEST(factors_are_combined_and_clamped_as_when_they_are_loaded) {
    Model model = model_square();
    ADD_FLOATS(&model, 1, -2, 2);
    model_animate(&model, "/materials/0/pbrMetallicRoughness/metallicFactor");
    ADD_FLOATS(&model, 3, 0, 0, 0, 1, 0.5F, 0);
    model_animate(&model, "/materials/0/emissiveFactor");
    ADD_FLOATS(&model, 1, 0, 8);
    Loaded loaded = load_animated(
        &model, "/materials/0/" STRENGTH,
        "materials/"
        "0={'name':'lamp','doubleSided':true,'pbrMetallicRoughness':{'roughnessFactor':0},"
        "'extensions':{'KHR_materials_emissive_strength':{}}}");
    const SceneMaterial *material = loaded.scene.materials;
    ck_assert(material->metallic == 1 && material->emissive[0] == 0);
    static const float times[] = {0.625F, 0.25F, 1, 0.625F}, metals[] = {0.5F, 0, 1, 0.5F};
    for (size_t i = 0; i < LENGTH(times); i++) {
        scene_pose(&loaded.scene, times[i]);
        EXPECT_FLOATS(material->emissive, 8 * times[i] * times[i], 4 * times[i] * times[i], 0);
        ck_assert(material->metallic == metals[i] && material->roughness == 0);
    }
    ck_assert(material->double_sided);
    ck_assert_str_eq(material->name, "lamp");
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(a_map_turns_and_keeps_its_image_and_uv_set) {
    Model model = model_square();
    ADD_FLOATS(&model, 1, 0, (float)TW_PI);
    Loaded loaded = load_animated(
        &model, "/materials/0/normalTexture/extensions/KHR_texture_transform/rotation",
        PRIMITIVE "attributes/TEXCOORD_12=2; materials/0/normalTexture={'index':0,'texCoord':12,"
                  "'extensions':{'KHR_texture_transform':{'offset':[5,7],'scale':[2,3]}}}");
    scene_pose(&loaded.scene, 0.5);
    const SceneMap *map = &loaded.scene.materials->maps[SCENE_MAP_NORMAL];
    EXPECT_FLOATS(map->transform[0], 0, 3, 5);
    EXPECT_FLOATS(map->transform[1], -2, 0, 7);
    ck_assert(map->image == 0 && map->uv_set == 1);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(an_effect_whose_map_is_missing_stays_off) {
    Model model = model_square();
    ADD_FLOATS(&model, 3, 1, 1, 1, 1, 1, 1);
    Loaded loaded = load_animated(&model, "/materials/0/emissiveFactor",
                                  "materials/0/emissiveTexture={'index':0}; images/0/uri='no.png'");
    scene_pose(&loaded.scene, 0.5);
    EXPECT_FLOATS(loaded.scene.materials->emissive, 0, 0, 0);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(every_node_with_a_light_follows_it) {
    Model model = model_square();
    ADD_FLOATS(&model, 1, 0, 8);
    model_animate(&model, "/extensions/KHR_lights_punctual/lights/1/intensity");
    ADD_FLOATS(&model, 1, 0, (float)(2 * TW_PI / 3));
    Loaded loaded = load_animated(
        &model, "/extensions/KHR_lights_punctual/lights/1/spot/outerConeAngle",
        "extensions={'KHR_lights_punctual':{'lights':[{'type':'point'},"
        " {'type':'spot','color':[1,0.5,0],'spot':{}}]}}; nodes/0/children=[1,2,3];"
        "nodes/1={" HOLDS_LIGHT(1) "}; nodes/2={" HOLDS_LIGHT(0) "}; nodes/3={" HOLDS_LIGHT(1) "}");
    scene_pose(&loaded.scene, 0.5);
    const SceneLight *lights = loaded.scene.lights;
    EXPECT_FLOATS(lights[0].color, 4, 2, 0);
    EXPECT_FLOATS(lights[1].color, 1, 1, 1);
    EXPECT_FLOATS(lights[2].color, 4, 2, 0);
    EXPECT_FLOATS(&lights[2].cos_outer, 0.5F);
    ck_assert_uint_eq(lights[2].node, 3);
    scene_free(&loaded.scene);
}
END_TEST

#define CAMERA \
    "cameras=[{'type':'perspective','perspective':{'yfov':1,'znear':1}}];" \
    "nodes/1={'camera':0,'translation':[0,0,5]}; scenes/0/nodes/1=1;"

START_TEST(a_lens_zooms_unless_the_user_has_set_it_or_it_is_impossible) {
    Model model = model_square();
    ADD_FLOATS(&model, 1, -1, 3);
    model.options.camera = "0";
    Loaded loaded = load_animated(&model, "/cameras/0/perspective/yfov", CAMERA);
    Camera fitted;
    ck_assert(camera_fit(&(CameraRequest){.given.fov_degrees = _i * 20}, &loaded.scene, 1, &fitted,
                         NULL));
    static const double times[] = {0.75, 0.125}, radians[] = {2, 1};
    for (size_t i = 0; i < LENGTH(times); i++) {
        scene_pose(&loaded.scene, times[i]);
        camera_follow(&fitted, &loaded.scene);
        ck_assert_double_eq_tol(fitted.fov_degrees, _i ? 20 : radians[i] * 180 / TW_PI, 1e-9);
    }
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(animations_of_one_property_are_rivals) {
    Model model = model_square();
    ADD_FLOATS(&model, 1, 0.25F, 0.25F);
    model_animate(&model, "/materials/0/alphaCutoff");
    ADD_FLOATS(&model, 1, 0.75F, 0.75F);
    model.options.animation = _i ? "all" : NULL;
    Loaded loaded = load_animated(&model, "/materials/0/alphaCutoff", "");
    scene_pose(&loaded.scene, 0.5);
    ck_assert_float_eq(loaded.scene.materials->alpha_cutoff, _i ? 0.75F : 0.25F);
    scene_free(&loaded.scene);
}
END_TEST

#define UNSUPPORTED "it is not supported"
#define UNDEFINED "the file has no such property"

/* The reason is empty where no viewer would show a change. */
static const char *const skipped_cases[][2] = {
    {"", UNSUPPORTED},
    {"/scene", UNSUPPORTED},
    {"/materials/0", UNSUPPORTED},
    {"/materials/4294967296/alphaCutoff", UNSUPPORTED},
    {"/materials/0/shininess", UNSUPPORTED},
    {"/materials/0/normalTexture/index", UNSUPPORTED},
    {"/nodes/0/mesh", UNSUPPORTED},
    {"/nodes/9/scale", UNDEFINED},
    {"/materials/9/alphaCutoff", UNDEFINED},
    {"/materials/0/occlusionTexture/strength", UNDEFINED},
    {"/materials/0/emissiveFactor", "emissiveFactor must be an array of 3 numbers"},
    {"/materials/0/normalTexture", "normalTexture: must be an object"},
    {"/materials/0/doubleSided", "doubleSided must be true or false"},
    {"/cameras/0/perspective/zfar", "perspective: znear must be 0 or more, and less than zfar"},
    {"/cameras/0/perspective/aspectRatio", ""},
    {"/materials/1/alphaCutoff", ""},
    {"/nodes/0/weights/3", ""},
    {"/nodes/0/extras/speed", ""},
};

START_TEST(a_pointer_that_cannot_be_played_spoils_no_other) {
    const char *pointer = skipped_cases[_i][0], *reason = skipped_cases[_i][1];
    Model model = model_square();
    ADD_FLOATS(&model, 1, 0, 1);
    model_animate(&model, pointer);
    ADD_FLOATS(&model, 1, 0, 1);
    model.options.camera = "0";
    Loaded loaded = load_animated(&model, "/materials/0/normalTexture/scale",
                                  CAMERA "materials=[{'normalTexture':{'index':0}},{}]");
    char expected[256] = "";
    if (*reason) snprintf(expected, sizeof expected, "not animating %s: %s\n", pointer, reason);
    ck_assert_str_eq(loaded.warnings, expected);
    scene_pose(&loaded.scene, 0.25);
    ck_assert_float_eq(loaded.scene.materials->normal_scale, 0.25F);
    scene_free(&loaded.scene);
}
END_TEST

void add_pointer_tests(TCase *tests) {
    tcase_add_test(tests, a_pointer_to_a_node_moves_it_as_a_path_does);
    tcase_add_loop_test(tests, a_pointer_sets_all_weights_or_one, 0, 2);
    tcase_add_test(tests, a_node_blinks_with_its_children);
    tcase_add_test(tests, factors_are_combined_and_clamped_as_when_they_are_loaded);
    tcase_add_test(tests, a_map_turns_and_keeps_its_image_and_uv_set);
    tcase_add_test(tests, an_effect_whose_map_is_missing_stays_off);
    tcase_add_test(tests, every_node_with_a_light_follows_it);
    tcase_add_loop_test(tests, a_lens_zooms_unless_the_user_has_set_it_or_it_is_impossible, 0, 2);
    tcase_add_loop_test(tests, animations_of_one_property_are_rivals, 0, 2);
    tcase_add_loop_test(tests, a_pointer_that_cannot_be_played_spoils_no_other, 0,
                        LENGTH(skipped_cases));
}
