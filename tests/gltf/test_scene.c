/* Nodes, materials and warnings. */
#include <stdio.h>
#include <string.h>

#include "tests/gltf/model.h"

#define FOREST \
    "nodes=[{'name':'a'},{'name':'b','children':[3,0]},{'name':'c','mesh':0}," \
    "{'name':'d','children':[2]},{'mesh':0}]; scenes=[{'nodes':[4]},{'nodes':[4,1]}];"

static const char *const order_cases[][2] = {
    {FOREST "scene=1", "nodes[4]<-1 b<-1 d<1 c<2 a<1 "},
    {FOREST "scene=null", "nodes[4]<-1 "},
    {FOREST "scene=null; scenes=null", "b<-1 d<0 c<1 a<0 nodes[4]<-1 "},
};

START_TEST(nodes_are_flattened_in_pre_order_and_share_meshes) {
    Loaded loaded = load_square(order_cases[_i][0]);
    char order[200] = "";
    for (uint32_t i = 0; i < loaded.scene.node_count; i++) {
        const SceneNode *node = &loaded.scene.nodes[i];
        size_t length = strlen(order);
        snprintf(order + length, sizeof order - length, "%s<%d ", node->name, node->parent);
    }
    ck_assert_str_eq(order, order_cases[_i][1]);
    ck_assert_uint_eq(loaded.scene.primitive_count, 1);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(a_very_deep_hierarchy_loads) {
    enum { DEPTH = 50000 };
    Model model = model_square();
    json_t *nodes = json_object_get(model.json, "nodes");
    for (int i = 0; i < DEPTH; i++)
        json_array_append_new(nodes, json_pack("{s[i]}", "children", i));
    model_edit(&model, "scene=null; scenes=null");
    Loaded loaded = load_model(&model);
    ck_assert_int_eq(loaded.scene.nodes[DEPTH].parent, DEPTH - 1);
    ck_assert_uint_eq(loaded.scene.nodes[DEPTH].primitive_count, 1);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(a_matrix_and_its_parts_move_a_point_alike) {
    Loaded loaded = load_square(_i ? "nodes/0/matrix=[0,-2,0,0, -3,0,0,0, 0,0,4,0, 10,20,30,1]"
                                   : "nodes/0/translation=[10,20,30]; nodes/0/scale=[-2,3,4];"
                                     "nodes/0/rotation=[0,0,0.7,0.7]");
    const tw_dmat4 *world = &loaded.scene.nodes[0].world;
    tw_dvec3 point = tw_dmat4_point(world, (tw_dvec3){1, 1, 1});
    ck_assert_double_lt(tw_dvec3_length(tw_dvec3_sub(point, (tw_dvec3){7, 18, 34})), 1e-12);
    ck_assert_double_lt(tw_dmat4_determinant(world), 0);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(a_material_is_read_whole) {
    Loaded loaded = load_square(
        "materials/0={'name':'wall','doubleSided':true,'alphaMode':'MASK','alphaCutoff':0.25,"
        "'emissiveFactor':[0.1,0.2,0.3],'emissiveTexture':{'index':1,'texCoord':1},"
        "'normalTexture':{'index':0,'scale':-2},'occlusionTexture':{'index':0,'strength':0.5},"
        "'pbrMetallicRoughness':{'baseColorFactor':[0.5,0.6,0.7,1.5],'metallicFactor':0.125,"
        "'roughnessFactor':0.75,'baseColorTexture':{'index':0},"
        "'metallicRoughnessTexture':{'index':0}}};"
        "textures/1={'source':2,'sampler':1}; images/1={'uri':'unused.png'};"
        "images/2={'bufferView':3,'name':'glow'};"
        "samplers/1={'magFilter':9728,'minFilter':9985,'wrapS':33071,'wrapT':33648};" PRIMITIVE
        "attributes/TEXCOORD_1=2");
    const SceneMaterial *material = loaded.scene.materials;
    ck_assert_str_eq(loaded.warnings, "");
    ck_assert_str_eq(material->name, "wall");
    ck_assert(material->double_sided && !material->unlit && material->alpha_mode == SCENE_MASK);
    EXPECT_FLOATS(material->base_color, 0.5F, 0.6F, 0.7F, 1);
    EXPECT_FLOATS(material->emissive, 0.1F, 0.2F, 0.3F);
    ck_assert(material->metallic == 0.125F && material->roughness == 0.75F);
    ck_assert(material->normal_scale == -2 && material->occlusion_strength == 0.5F);
    ck_assert(material->alpha_cutoff == 0.25F);
    ck_assert_int_eq(material->maps[SCENE_MAP_TRANSMISSION].image, SCENE_NONE);
    for (int kind = 0; kind <= SCENE_MAP_EMISSIVE; kind++) {
        bool second = kind == SCENE_MAP_EMISSIVE;
        tw_sampler sampler = {0};
        if (second) {
            sampler = (tw_sampler){.wrap_u = TW_WRAP_CLAMP,
                                   .wrap_v = TW_WRAP_MIRROR,
                                   .magnify = TW_FILTER_NEAREST,
                                   .minify = TW_FILTER_LINEAR,
                                   .mip = TW_MIP_NEAREST};
        }
        ck_assert(material->maps[kind].image == second && material->maps[kind].uv_set == second);
        ck_assert(scene_same_sampler(&material->maps[kind].sampler, &sampler));
    }
    const StoredImage *images = loaded.scene.images;
    ck_assert(loaded.scene.image_count == 2 && images[0].size == 3 && images[1].size == 12);
    ck_assert_mem_eq(images[0].bytes, "abc", 3);
    ck_assert_mem_eq(images[1].bytes, ((uint16_t[]){0, 1, 2, 0, 2, 3}), 12);
    ck_assert_str_eq(images[1].name, "images[2] (glow)");
    EXPECT_FLOATS(loaded.scene.primitives[0].uvs[1], 0, 1, 1, 1, 1, 0, 0, 0);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(default_and_unlit_materials_read_nothing_that_they_do_not_need) {
    Loaded loaded = load_square(_i ? "materials/0={'extensions':{'KHR_materials_unlit':{}},"
                                     "'normalTexture':{'index':0}}"
                                   : "materials=null;" PRIMITIVE "material=null");
    const SceneMaterial *material = loaded.scene.materials;
    ck_assert_int_eq(material->unlit, _i);
    ck_assert(material->metallic == 1 && material->alpha_mode == SCENE_OPAQUE);
    ck_assert(loaded.scene.image_count == 0 && !loaded.scene.primitives[0].uvs[0]);
    scene_free(&loaded.scene);
}
END_TEST

#define MAPPED "materials/0/normalTexture={'index':0};"

static const char *const warning_cases[][2] = {
    {"animations=[{}]; cameras=[{}]; nodes/0/camera=0", ""},
    {"extensions={'EXT_a\\nb':{}}; nodes/0/extensions={'EXT_a\\nb':{}}",
     "ignoring the unsupported extension EXT_a?b\n"},
    {PRIMITIVE "mode=1; accessors/3/count=5",
     "meshes[0].primitives[0]: skipping an incomplete line\n"},
    {"nodes/0/matrix=[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1];"
     "accessors/4={'type':'SCALAR','count':1,'componentType':5126};"
     "animations=[{'samplers':[{'input':4}],'channels':[{'sampler':0,'target':{'node':0,'path':'"
     "scale'}}]}]",
     "nodes[0]: not animating it, as it has a matrix\n"},
    {PRIMITIVE "indices=null", "meshes[0].primitives[0]: skipping an incomplete triangle\n"},
    {"accessors/0/count=0", "meshes[0].primitives[0]: skipping it, as it has no vertices\n"},
    {PRIMITIVE "attributes={}", "meshes[0].primitives[0]: skipping it, as it has no POSITION\n"},
    {MAPPED "materials/0/emissiveTexture={'index':0}; images/0/uri='wall.png'",
     "drawing without images[0]: wall.png: No such file or directory\n"},
    {MAPPED "images/0/uri='C:\\\\art\\\\wall.png'",
     "drawing without images[0]: C:\\art\\wall.png: absolute paths are not read; use a path "
     "relative to the model\n"},
    {MAPPED "textures/0={}", "drawing without textures[0]: it has no source\n"},
    {MAPPED "materials/0/normalTexture/texCoord=1",
     "meshes[0].primitives[0]: its material needs TEXCOORD_1, which it lacks; using (0, 0)\n"},
    {MAPPED "materials/0/normalTexture/texCoord=20",
     "meshes[0].primitives[0]: its material needs TEXCOORD_20, which it lacks; using (0, 0)\n"},
};

START_TEST(what_is_left_out_gets_one_warning) {
    Model model = model_square();
    model_edit(&model, warning_cases[_i][0]);
    Loaded loaded = load_with(model_save(&model, "model.gltf"), &(LoadOptions){.animated = true});
    ck_assert_msg(loaded.done, "%s", loaded.error.message);
    ck_assert_str_eq(loaded.warnings, warning_cases[_i][1]);
    scene_free(&loaded.scene);
}
END_TEST

void add_scene_tests(TCase *tests) {
    tcase_add_loop_test(tests, nodes_are_flattened_in_pre_order_and_share_meshes, 0,
                        LENGTH(order_cases));
    tcase_add_test(tests, a_very_deep_hierarchy_loads);
    tcase_add_loop_test(tests, a_matrix_and_its_parts_move_a_point_alike, 0, 2);
    tcase_add_test(tests, a_material_is_read_whole);
    tcase_add_loop_test(tests, default_and_unlit_materials_read_nothing_that_they_do_not_need, 0,
                        2);
    tcase_add_loop_test(tests, what_is_left_out_gets_one_warning, 0, LENGTH(warning_cases));
}
