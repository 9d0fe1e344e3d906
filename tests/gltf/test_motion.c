/* Skins, morph targets and animation, against values worked by hand. */
#include <math.h>

#include "scenes/camera.h"
#include "tests/gltf/model.h"

/* The square's top right corner, which rests at (1, 1, 0). */
static void expect_corner(const Scene *scene, double x, double y, double z) {
    expect_point(posed_vertex(scene, 0, 2), x, y, z);
}

#define ANIMATED(path, interpolation) \
    "animations=[{'channels':[{'sampler':0,'target':{'node':0,'path':'" path "'}}]," \
    "'samplers':[{'input':4,'output':5,'interpolation':'" interpolation "'}]}];"

static const struct {
    const char *edits;
    double seconds, x;
} timing_cases[] = {
    {ANIMATED("translation", "LINEAR"), 0.5, 2}, {ANIMATED("translation", "LINEAR"), 1.5, 3},
    {ANIMATED("translation", "LINEAR"), 3, 4},   {ANIMATED("translation", "LINEAR"), 3.1, 10},
    {ANIMATED("translation", "LINEAR"), 4.6, 3}, {ANIMATED("translation", "LINEAR"), -1.6, 3},
    {ANIMATED("translation", "STEP"), 1.99, 2},  {ANIMATED("translation", "STEP"), 2, 4},
    {ANIMATED("translation", "STEP"), 3.1, 10},  {ANIMATED("translation", "STEP"), 3.2, 2},
};

START_TEST(keys_are_held_blended_and_looped) {
    Model model = model_square();
    ADD_FLOATS(&model, 1, 1, 2, 3, 3.1F);
    ADD_FLOATS(&model, 3, 2, 0, 0, 4, 0, 0, 4, 0, 0, 10, 0, 0);
    model_edit(&model, timing_cases[_i].edits);
    Loaded loaded = load_model(&model);
    expect_corner(&loaded.scene, 1, 1, 0);
    scene_pose(&loaded.scene, timing_cases[_i].seconds);
    expect_corner(&loaded.scene, 1 + timing_cases[_i].x, 1, 0);
    scene_free(&loaded.scene);
}
END_TEST

/* A quarter through 2 seconds: 27/32 * 1 + 2 * 9/64 * 4 + 5/32 * 5 - 2 * 3/64 * 8 = 2. */
START_TEST(cubic_tangents_are_scaled_by_the_time_between_keys) {
    Model model = model_square();
    ADD_FLOATS(&model, 1, 0, 2);
    ADD_FLOATS(&model, 3, 99, 0, 0, 1, 1, 1, 4, 0, 0, 8, 0, 0, 5, 1, 1, 99, 0, 0);
    model_edit(&model, ANIMATED("scale", "CUBICSPLINE") "nodes/0/translation=[0,0,7]");
    Loaded loaded = load_model(&model);
    scene_pose(&loaded.scene, 0.5);
    expect_corner(&loaded.scene, 2, 1, 7);
    scene_pose(&loaded.scene, 2);
    expect_corner(&loaded.scene, 5, 1, 7);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(rotation_is_even_and_takes_the_shorter_arc) {
    static const double turns[] = {0, 0.01, 120, -179, 90};
    double half = turns[_i] * TW_PI / 360, sign = _i == 4 ? -1 : 1;
    Model model = model_square();
    ADD_FLOATS(&model, 1, 0, 1);
    ADD_FLOATS(&model, 4, 0, 0, 0, 1, 0, 0, (float)(sign * sin(half)), (float)(sign * cos(half)));
    model_edit(&model, ANIMATED("rotation", "LINEAR"));
    Loaded loaded = load_model(&model);
    scene_pose(&loaded.scene, 0.25);
    expect_point(posed_vertex(&loaded.scene, 0, 1), cos(half / 2), sin(half / 2), 0);
    scene_free(&loaded.scene);
}
END_TEST

static const struct {
    const char *choice;
    double walker, other;
} choice_cases[] = {{NULL, 1, 1}, {"run", 2, 0}, {"2", 0, 1}, {"all", 2, 1}};

START_TEST(by_default_every_animation_plays_but_the_rivals_of_earlier_ones) {
    Model model = model_square();
    ADD_FLOATS(&model, 1, 0);
    ADD_FLOATS(&model, 3, 1, 0, 0);
    ADD_FLOATS(&model, 3, 2, 0, 0);
    model_edit(
        &model,
        ANIMATED("translation",
                 "STEP") "nodes/1={}; scenes/0/nodes/1=1;"
                         "animations/1={'name':'run','samplers':[{'input':4,'output':6}],"
                         " 'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]};"
                         "animations/2={'samplers':[{'input':4,'output':5}],"
                         " 'channels':[{'sampler':0,'target':{'node':1,'path':'translation'}}]}");
    model.options.animation = choice_cases[_i].choice;
    Loaded loaded = load_model(&model);
    scene_pose(&loaded.scene, 5);
    ck_assert_double_eq(loaded.scene.nodes[0].world.m[0][3], choice_cases[_i].walker);
    ck_assert_double_eq(loaded.scene.nodes[1].world.m[0][3], choice_cases[_i].other);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(a_short_animation_holds_its_end_until_the_longest_loops) {
    Model model = model_square();
    ADD_FLOATS(&model, 3, 0, 0, 0, 4, 0, 0);
    model_animate(&model, "/nodes/0/translation");
    ADD_FLOATS(&model, 1, 0, 3);
    model_edit(&model,
               "nodes/1={}; scenes/0/nodes/1=1; animations/1={'samplers':[{'input':6,'output':4}],"
               " 'channels':[{'sampler':0,'target':{'node':1,'path':'translation'}}]}");
    Loaded loaded = load_model(&model);
    scene_pose(&loaded.scene, 2.25);
    expect_corner(&loaded.scene, 5, 1, 0);
    scene_pose(&loaded.scene, 3.25);
    expect_corner(&loaded.scene, 2, 1, 0);
    scene_free(&loaded.scene);
}
END_TEST

/* One target doubles the square and the other lifts it along its normal. */
#define MORPHED PRIMITIVE "targets=[{'POSITION':0},{'POSITION':1}]; meshes/0/weights=[0.5,-2];"

START_TEST(morph_weights_come_from_the_mesh_the_node_or_an_animation) {
    Model model = model_square();
    ADD_FLOATS(&model, 1, 0, 1);
    ADD_FLOATS(&model, 1, 0, 0, 4, 8);
    model_edit(&model,
               MORPHED ANIMATED("weights",
                                "LINEAR") "nodes/1={'mesh':0,'weights':[0,3]}; scenes/0/nodes/1=1");
    Loaded loaded = load_model(&model);
    expect_corner(&loaded.scene, 1.5, 1.5, -2);
    SceneBox box = scene_bounds(&loaded.scene);
    expect_point(box.low, 0, 0, -2);
    expect_point(box.high, 1.5, 1.5, 3);
    scene_pose(&loaded.scene, 0.25);
    expect_corner(&loaded.scene, 2, 2, 2);
    expect_point(posed_vertex(&loaded.scene, 1, 2), 1, 1, 3);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(flat_normals_morph_with_their_faces) {
    Model model = model_square();
    ADD_FLOATS(&model, 3, 0, 0, 0, -0.5F, 0.5F, 1, 0, 0, 0, 0, 0, 0);
    model_edit(&model, PRIMITIVE "attributes/NORMAL=null;" PRIMITIVE "targets=[{'POSITION':4}]");
    Loaded loaded = load_model(&model);
    const ScenePrimitive *primitive = loaded.scene.primitives;
    const float *offsets = primitive->targets[0].normals;
    expect_point(scene_vector(offsets, primitive->indices[0]), -sqrt(0.5), sqrt(0.5), -1);
    expect_point(scene_vector(offsets, primitive->indices[3]), 0, 0, 0);
    scene_free(&loaded.scene);
}
END_TEST

/* The joints are outside the drawn scene. Accessors 4 and 5 hold the joints and the weights. */
static Model skinned_square(void) {
    Model model = model_square();
    ADD_FLOATS(&model, 4, 0, 9, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0);
    ADD_FLOATS(&model, 4, 1, 0, 0, 0, 0, 0, 0, 0, 1, 3, 0, 0, 1, 0, 0, 0);
    model_edit(&model, PRIMITIVE
               "attributes/JOINTS_0=4;" PRIMITIVE "attributes/WEIGHTS_0=5;"
               "nodes=[{'mesh':0,'skin':0,'translation':[50,0,0]},"
               " {'mesh':0,'translation':[0,0,1],'children':[2]},{'translation':[4,0,0]}];"
               "skins=[{'joints':[1,2]}]");
    return model;
}

START_TEST(a_skin_moves_vertices_by_its_joints_alone) {
    Model model = skinned_square();
    ADD_FLOATS(&model, 16, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, /* then: */
               2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -4, 0, 1);
    model_edit(&model, "skins/0/inverseBindMatrices=6");
    Loaded loaded = load_model(&model);
    ck_assert(loaded.scene.node_count == 3 && loaded.scene.nodes[1].primitive_count == 0);
    expect_point(posed_vertex(&loaded.scene, 0, 1), 1, 0, 1);
    expect_corner(&loaded.scene, 0.25 * 1 + 0.75 * 6, 0.25 * 1 + 0.75 * -3, 1);
    SceneBox box = scene_bounds(&loaded.scene);
    expect_point(box.low, 0, -3, 1);
    expect_point(box.high, 6, 1, 1);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(every_influence_counts) {
    Model model = skinned_square();
    ADD_FLOATS(&model, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0);
    ADD_FLOATS(&model, 4, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0.5F, 7, 4, 0, 0, 0, 0);
    model_edit(&model, PRIMITIVE "attributes/JOINTS_1=6;" PRIMITIVE "attributes/WEIGHTS_1=7");
    Loaded loaded = load_model(&model);
    ck_assert_uint_eq(scene_influences(loaded.scene.primitives), 6);
    expect_corner(&loaded.scene, 1 + 4 * (3 + 0.5 + 7) / 17.5, 1, 1);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(a_joint_scaled_100_times_is_framed_alike) {
    Camera cameras[2];
    for (int i = 0; i < 2; i++) {
        Model model = skinned_square();
        if (i) model_edit(&model, "nodes/1/scale=[100,100,100]; nodes/1/translation=[0,0,100]");
        Loaded loaded = load_model(&model);
        ck_assert(camera_fit(&(CameraRequest){0}, &loaded.scene, 1, &cameras[i], NULL));
        scene_free(&loaded.scene);
    }
    expect_point(cameras[0].target, 2, 0.5, 1);
    tw_dvec3 eye = cameras[0].eye;
    expect_point(tw_dvec3_scale(cameras[1].eye, 0.01), eye.x, eye.y, eye.z);
}
END_TEST

START_TEST(the_fit_holds_the_model_through_its_animation_and_an_orbit) {
    Model model = skinned_square();
    ADD_FLOATS(&model, 1, 0, 1, 2);
    ADD_FLOATS(&model, 3, 0, 0, 0, 9, 2, -30, 0, 0, 0);
    model_edit(&model,
               ANIMATED("translation", "LINEAR") "animations/0/channels/0/target/node=2;"
                                                 "animations/0/samplers/0={'input':6,'output':7}");
    Loaded loaded = load_model(&model);
    CameraRequest request = {.given.orthographic = _i, .animated = true};
    Camera fitted;
    ck_assert(camera_fit(&request, &loaded.scene, 1.5, &fitted, NULL));
    double reach = 0;
    bool in_depth = true;
    for (uint32_t step = 0; step < 50 * 20 * 4; step++) {
        scene_pose(&loaded.scene, (step / 4 % 20) * 0.1);
        SceneBox bounds = scene_bounds(&loaded.scene);
        uint32_t frame = step / 80;
        Camera camera = camera_for_frame(&fitted, frame * 7.0, &bounds);
        tw_dvec3 seen = project_point(&camera, 1.5, posed_vertex(&loaded.scene, 0, step % 4));
        reach = fmax(reach, fmax(fabs(seen.x), fabs(seen.y)));
        in_depth &= seen.z > 0 && seen.z < 1;
    }
    ck_assert_msg(reach > 0.9 && reach < 0.95 && in_depth, "%g", reach);
    scene_free(&loaded.scene);
}
END_TEST

static const char *const error_cases[][2] = {
    {"skins/0/joints=[]", "skins[0]: has no joints"},
    {"skins/0/joints=[1]", "nodes[0]: its mesh uses joint 1, but skins[0] has only 1"},
    {"skins/0/joints=[1,3]", "skins[0]: joints refers to nodes[3], which does not exist"},
    {"skins/0/inverseBindMatrices=0",
     "accessors[0]: type is VEC3, but inverseBindMatrices needs MAT4"},
    {"accessors/9={'type':'MAT4','count':1,'componentType':5126}; skins/0/inverseBindMatrices=8",
     "skins[0]: has 2 joints, but only 1 inverseBindMatrices"},
    {PRIMITIVE "attributes/WEIGHTS_0=null",
     "meshes[0].primitives[0].attributes: WEIGHTS_0 is missing"},
    {"accessors/4/componentType=5125",
     "meshes[0].primitives[0].attributes: joints must be whole numbers from 0 to 65535"},
    {MORPHED "nodes/0/weights=[1]",
     "nodes[0]: weights must hold a number for each morph target (2)"},
    {PRIMITIVE "targets=[{'POSITION':7}]", "meshes[0].primitives[0].targets[0]: POSITION has 2 "
                                           "elements, but the POSITION attribute has 4"},
    {"animations/0/channels/0/sampler=1", "animations[0].channels[0]: sampler 1 does not exist"},
    {"animations/0/channels/0/target=null", "animations[0].channels[0]: target is missing"},
    {"animations/0/samplers/0/interpolation='EASE'",
     "animations[0].samplers[0]: interpolation is EASE, not LINEAR, STEP or CUBICSPLINE"},
    {"animations/0/samplers/0/interpolation='CUBICSPLINE'",
     "animations[0].samplers[0]: output has 2 elements, but its keys need 6"},
    {"animations/0/channels/0/target/path='rotation'",
     "accessors[7]: type is VEC3, but output needs VEC4"},
    {"accessors/6/byteOffset=4",
     "animations[0].samplers[0]: key 1 is earlier than the one before it"},
    {"accessors/6/byteOffset=8", "accessors[6]: a keyframe is not finite"},
};

START_TEST(invalid_motion_is_named) {
    Model model = skinned_square();
    ADD_FLOATS(&model, 1, 0, 1, 0.5F, NAN);
    ADD_FLOATS(&model, 3, 0, 0, 0, 1, 1, 1);
    model_edit(&model, ANIMATED("scale", "LINEAR") "animations/0/samplers/0={'input':6,'output':7};"
                                                   "accessors/6/count=2");
    model_edit(&model, error_cases[_i][0]);
    expect_model_error(&model, error_cases[_i][1]);
}
END_TEST

void add_motion_tests(TCase *tests) {
    tcase_add_loop_test(tests, keys_are_held_blended_and_looped, 0, LENGTH(timing_cases));
    tcase_add_test(tests, cubic_tangents_are_scaled_by_the_time_between_keys);
    tcase_add_loop_test(tests, rotation_is_even_and_takes_the_shorter_arc, 0, 5);
    tcase_add_loop_test(tests, by_default_every_animation_plays_but_the_rivals_of_earlier_ones, 0,
                        LENGTH(choice_cases));
    tcase_add_test(tests, a_short_animation_holds_its_end_until_the_longest_loops);
    tcase_add_test(tests, morph_weights_come_from_the_mesh_the_node_or_an_animation);
    tcase_add_test(tests, flat_normals_morph_with_their_faces);
    tcase_add_test(tests, a_skin_moves_vertices_by_its_joints_alone);
    tcase_add_test(tests, every_influence_counts);
    tcase_add_test(tests, a_joint_scaled_100_times_is_framed_alike);
    tcase_add_loop_test(tests, the_fit_holds_the_model_through_its_animation_and_an_orbit, 0, 2);
    tcase_add_loop_test(tests, invalid_motion_is_named, 0, LENGTH(error_cases));
}
