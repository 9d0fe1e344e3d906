/* Cameras, scenes, primitive modes, and the extensions that add to a scene. */

#include "scenes/load.h"
#include "tests/gltf/model.h"

/* Both are at (0, 0, 5), rolled a quarter turn to the left; the second is outside the scene. */
#define CAMERAS \
    "cameras=[{'name':'wide','type':'perspective','perspective':{'yfov':1.5707963268,'znear':1}}," \
    " {'type':'orthographic','orthographic':{'xmag':9,'ymag':5,'znear':1,'zfar':9}}];" \
    "nodes/1={'camera':0,'translation':[0,0,5],'rotation':[0,0,1,1],'scale':[3,3,3]};" \
    "nodes/2={'camera':1,'name':'plan','translation':[0,0,5],'rotation':[0,0,1,1]};" \
    "scenes/0/nodes/1=1;"

START_TEST(a_files_camera_has_its_lens_roll_and_motion) {
    static const char *const choices[] = {"0", "wide", "1", "plan"};
    Model model = model_square();
    ADD_FLOATS(&model, 1, 0);
    ADD_FLOATS(&model, 3, 1, 0, 10);
    model_edit(&model, CAMERAS "animations=[{'samplers':[{'input':4,'output':5}],'channels':["
                               "{'sampler':0,'target':{'node':1,'path':'translation'}}]}]");
    model.options.camera = choices[_i];
    Loaded loaded = load_model(&model);
    Camera fitted;
    tw_error error;
    ck_assert(!camera_fit(&(CameraRequest){.has_eye = true}, &loaded.scene, 2, &fitted, &error));
    ck_assert_str_eq(error.message, "--camera cannot be used with --eye or --target");
    ck_assert(camera_fit(&(CameraRequest){0}, &loaded.scene, 2, &fitted, NULL));
    SceneBox bounds = scene_bounds(&loaded.scene);
    Camera camera = camera_for_frame(&fitted, 0, &bounds);
    /* Rolled left, it sees +Y to its right and +X below. With no zfar, the far plane is at 10. */
    expect_point(project_point(&camera, 2, (tw_dvec3){1, 3, 0}), 0.3, 0.2, _i < 2 ? 1 / 9.0 : 0.5);
    scene_pose(&loaded.scene, 0);
    camera_follow(&fitted, &loaded.scene);
    expect_point(fitted.eye, _i < 2 ? 1 : 0, 0, _i < 2 ? 10 : 5);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(a_scene_is_chosen_by_index) {
    Model model = model_square();
    model_edit(&model, "nodes/1={'name':'second'}; scenes/1={'nodes':[1]}; scene=1");
    model.options.has_scene_index = _i;
    Loaded loaded = load_model(&model);
    ck_assert_uint_eq(loaded.scene.node_count, 1);
    ck_assert_str_eq(loaded.scene.nodes[0].name, _i ? "nodes[0]" : "second");
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(the_up_axis_is_turned_to_y_without_mirroring) {
    Model model = model_square();
    Scene scene;
    LoadOptions options = {.up = (SceneUp)_i};
    ck_assert(scene_load(&scene, model_save(&model, "model.gltf").text, &options, NULL, NULL));
    double axis[3] = {0};
    axis[(_i - SCENE_UP_X) % 3] = _i < SCENE_UP_MINUS_X ? 1 : -1;
    const tw_dmat4 *world = &scene.nodes[0].world;
    expect_point(tw_dmat4_point(world, (tw_dvec3){axis[0], axis[1], axis[2]}), 0, 1, 0);
    ck_assert_double_eq(tw_dmat4_determinant(world), 1);
    scene_free(&scene);
}
END_TEST

static const struct {
    const char *edits;
    tw_topology topology;
    uint32_t count, indices[8];
} mode_cases[] = {
    {PRIMITIVE "mode=0", TW_POINTS, 4, {0, 1, 2, 3}},
    {PRIMITIVE "mode=1", TW_LINES, 2, {0, 1, 2, 3}},
    {PRIMITIVE "mode=2", TW_LINES, 4, {0, 1, 1, 2, 2, 3, 3, 0}},
    {PRIMITIVE "mode=3", TW_LINES, 3, {0, 1, 1, 2, 2, 3}},
};

START_TEST(points_and_lines_become_lists) {
    Model model = model_square();
    model_edit(&model, PRIMITIVE "indices=null;" PRIMITIVE "attributes/NORMAL=null;"
                                 "materials/0/normalTexture={'index':0}");
    model_edit(&model, mode_cases[_i].edits);
    Loaded loaded = load_model(&model);
    const ScenePrimitive *primitive = loaded.scene.primitives;
    ck_assert(primitive->topology == mode_cases[_i].topology);
    ck_assert_uint_eq(primitive->triangle_count, mode_cases[_i].count);
    ck_assert_mem_eq(primitive->indices, mode_cases[_i].indices,
                     sizeof(uint32_t) * primitive->triangle_count *
                         scene_corners(primitive->topology));
    expect_point(primitive->bounds.high, 1, 1, 0);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(material_extensions_are_read) {
    Loaded loaded = load_square(
        PRIMITIVE
        "attributes/TEXCOORD_1=2;"
        "materials/0={'emissiveFactor':[1,0.5,0],'extensions':{"
        " 'KHR_materials_emissive_strength':{'emissiveStrength':4},"
        " 'KHR_materials_transmission':{'transmissionFactor':0.75,'transmissionTexture':{'index':0,"
        "  'extensions':{'KHR_texture_transform':"
        "   {'offset':[5,7],'scale':[2,3],'rotation':1.5707963268,'texCoord':1}}}}}}");
    const SceneMaterial *material = loaded.scene.materials;
    const SceneMap *map = &material->maps[SCENE_MAP_TRANSMISSION];
    EXPECT_FLOATS(material->emissive, 4, 2, 0);
    ck_assert(material->transmission == 0.75F && map->image == 0 && map->uv_set == 1);
    EXPECT_FLOATS(map->transform[0], 0, 3, 5);
    EXPECT_FLOATS(map->transform[1], -2, 0, 7);
    scene_free(&loaded.scene);

    loaded = load_square(
        "materials/0={'pbrMetallicRoughness':{'baseColorTexture':{'index':0}},"
        "'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0.5,0,1,1],"
        " 'glossinessFactor':0.25,'specularGlossinessTexture':{'index':0}}}}");
    material = loaded.scene.materials;
    ck_assert(material->specular_glossiness && material->roughness == 0.25F);
    EXPECT_FLOATS(material->base_color, 0.5F, 0, 1, 1);
    EXPECT_FLOATS(material->specular, 1, 1, 1);
    ck_assert_int_eq(material->maps[SCENE_MAP_BASE_COLOR].image, SCENE_NONE);
    ck_assert_int_eq(material->maps[SCENE_MAP_METALLIC_ROUGHNESS].image, 0);
    scene_free(&loaded.scene);
}
END_TEST

#define LIGHT(properties) \
    "extensions={'KHR_lights_punctual':{'lights':[" properties "]}}; nodes/0/children=[1];" \
    "nodes/1={'extensions':{'KHR_lights_punctual':{'light':0}}};"

START_TEST(a_light_belongs_to_its_node) {
    Loaded loaded = load_square(LIGHT("{'type':'spot','color':[1,0.5,0],'intensity':8,'range':3,"
                                      "'spot':{'outerConeAngle':1.0471975512}}"));
    const SceneLight *light = loaded.scene.lights;
    ck_assert(loaded.scene.light_count == 1 && light->node == 1 && light->kind == SCENE_SPOT);
    EXPECT_FLOATS(light->color, 8, 4, 0);
    ck_assert(light->range == 3 && light->cos_inner == 1 && light->cos_outer == 0.5F);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(cesium_rtc_moves_the_scene_and_keeps_its_precision) {
    Loaded loaded =
        load_square("extensionsRequired=['CESIUM_RTC'];"
                    "extensions={'CESIUM_RTC':{'center':[1215013.125,-4736313.375,4081605.0625]}}");
    expect_point(posed_vertex(&loaded.scene, 1, 2), 1215014.125, 4081606.0625, 4736313.375);
    ck_assert_int_eq(loaded.scene.nodes[1].number, 0);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(each_map_gets_the_uv_set_that_it_names) {
    Loaded loaded = load_square(
        PRIMITIVE "attributes={'POSITION':0,'TEXCOORD_1':1,'TEXCOORD_2':2,'TEXCOORD_40':0};"
                  "materials/"
                  "0={'occlusionTexture':{'index':0,'texCoord':40},'emissiveTexture':{'index':0,'"
                  "texCoord':1},"
                  "'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'texCoord':2}}}");
    const SceneMap *maps = loaded.scene.materials->maps;
    float *const *uvs = loaded.scene.primitives->uvs;
    EXPECT_FLOATS(uvs[maps[SCENE_MAP_BASE_COLOR].uv_set], 0, 1, 1, 1, 1, 0, 0, 0);
    /* These two have a third number, which is dropped. */
    EXPECT_FLOATS(uvs[maps[SCENE_MAP_OCCLUSION].uv_set], 0, 0, 1, 0, 1, 1, 0, 1);
    EXPECT_FLOATS(uvs[maps[SCENE_MAP_EMISSIVE].uv_set], 0, 0, 0, 0, 0, 0, 0, 0);
    ck_assert_str_eq(loaded.warnings, "");
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(zero_characters_and_unpadded_base64_are_read) {
    static const char text[] =
        "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"name\":\"a\\u0000b\\\\u0000\",\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"mode\":0,\"attributes\":{\"POSITION\":0}}]}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5121,\"count\":1,\"type\":\"VEC3\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":4}],"
        "\"buffers\":[{\"byteLength\":4,\"uri\":\"data:;base64,AQIDBA\"}]}";
    Loaded loaded = load_path(write_scratch("model.gltf", text, sizeof text - 1));
    ck_assert_msg(loaded.done, "%s", loaded.error.message);
    ck_assert_str_eq(loaded.scene.nodes[0].name, "a\uFFFDb\\u0000");
    expect_point(posed_vertex(&loaded.scene, 0, 0), 1, 2, 3);
    scene_free(&loaded.scene);
}
END_TEST

#define INSTANCES(attributes) \
    "nodes/0/extensions={'EXT_mesh_gpu_instancing':{'attributes':{" attributes "}}};"

START_TEST(instances_of_a_primitive_are_neighbors) {
    Model model = model_square();
    ADD_FLOATS(&model, 3, 0, 0, 0, 10, 0, 0);
    ADD_FLOATS(&model, 4, 0, 0, 0, 1, 0, 0, 1, 0);
    ADD_FLOATS(&model, 3, 1, 1, 1, 2, 3, 1);
    model_edit(&model,
               INSTANCES("'TRANSLATION':4,'ROTATION':5,'SCALE':6") "nodes/0/scale=[2,1,1]; "
                                                                   "meshes/0/primitives/"
                                                                   "1={'indices':3,'attributes':{'"
                                                                   "POSITION':0}}");
    Loaded loaded = load_model(&model);
    const SceneNode *nodes = loaded.scene.nodes;
    ck_assert(loaded.scene.node_count == 5 && nodes[0].primitive_count == 0);
    for (uint32_t i = 0; i < 4; i++) {
        ck_assert(nodes[i + 1].first_primitive == i / 2 && nodes[i + 1].primitive_count == 1);
        expect_point(posed_vertex(&loaded.scene, i + 1, 2), i % 2 ? 16 : 2, i % 2 ? -3 : 1, 0);
    }
    scene_free(&loaded.scene);
}
END_TEST

static const struct {
    LoadOptions options;
    const char *edits, *message;
} error_cases[] = {
    {{.camera = "2"}, CAMERAS, "--camera 2: the file has only 0 (wide), 1"},
    {{.animation = "walk"}, "", "--animation walk: the file has no animations"},
    {{.has_scene_index = true, .scene_index = 1},
     "",
     "--scene-index 1: the file has 1 scene, counted from 0"},
    {{.camera = "1"}, CAMERAS "nodes/2={}", "cameras[1]: no node holds it"},
    {{.camera = "0"},
     CAMERAS "cameras/0/type='fisheye'",
     "cameras[0]: type is fisheye, not perspective or orthographic"},
    {{.camera = "0"},
     CAMERAS "cameras/0/perspective/yfov=45",
     "cameras[0].perspective: yfov must be between 0 and pi"},
    {{.camera = "1"},
     CAMERAS "cameras/1/orthographic/ymag=0",
     "cameras[1].orthographic: ymag must not be 0"},
    {{.camera = "1"},
     CAMERAS "cameras/1/orthographic/zfar=1",
     "cameras[1].orthographic: znear must be 0 or more, and less than zfar"},
    {{0}, LIGHT(""), "nodes[1].extensions.KHR_lights_punctual: light 0 does not exist"},
    {{0},
     LIGHT("{'type':'area'}"),
     "extensions.KHR_lights_punctual.lights[0]: type is area, not directional, point or spot"},
    {{0},
     INSTANCES(
         "'TRANSLATION':0,'SCALE':4") "accessors/4={'type':'VEC3','count':1,'componentType':5126}",
     "nodes[0].extensions.EXT_mesh_gpu_instancing.attributes: SCALE has 1 elements, but another "
     "has 4"},
    {{0},
     INSTANCES("'SCALE':4") "accessors/4={'type':'VEC3','count':4000001,'componentType':5126}",
     "nodes[0]: it has 4000001 drawn primitives, and the limit is 4000000; --allowance N "
     "multiplies such limits"},
};

START_TEST(an_invalid_feature_or_choice_is_named) {
    Model model = model_square();
    model_edit(&model, error_cases[_i].edits);
    model.options = error_cases[_i].options;
    expect_model_error(&model, error_cases[_i].message);
}
END_TEST

void add_feature_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_files_camera_has_its_lens_roll_and_motion, 0, 4);
    tcase_add_loop_test(tests, a_scene_is_chosen_by_index, 0, 2);
    tcase_add_loop_test(tests, the_up_axis_is_turned_to_y_without_mirroring, SCENE_UP_X,
                        SCENE_UP_MINUS_Z + 1);
    tcase_add_loop_test(tests, points_and_lines_become_lists, 0, LENGTH(mode_cases));
    tcase_add_test(tests, material_extensions_are_read);
    tcase_add_test(tests, a_light_belongs_to_its_node);
    tcase_add_test(tests, cesium_rtc_moves_the_scene_and_keeps_its_precision);
    tcase_add_test(tests, each_map_gets_the_uv_set_that_it_names);
    tcase_add_test(tests, zero_characters_and_unpadded_base64_are_read);
    tcase_add_loop_test(tests, an_invalid_feature_or_choice_is_named, 0, LENGTH(error_cases));
    tcase_add_test(tests, instances_of_a_primitive_are_neighbors);
}
