/* What `render` and `info` make of glTF's extensions. Most tests draw a model, and a plainer twin
   that must give the same picture. */
#include <stdio.h>
#include <stdlib.h>

#include "images/png_write.h"
#include "tests/cli/run.h"
#include "tests/gltf/model.h"

#define VIEW "--size 32x32 --eye 0.5,0.5,2 --target 0.5,0.5,0 --near 0.5 --far 9 --threads 2 "
#define COLOR "materials/0/pbrMetallicRoughness"

static void draw(Model *model, const char *options, const char *name) {
    model_save(model, "model.gltf");
    RUN_OK("render model.gltf " VIEW "%s -o %s", options, name);
}

static void draw_square(const char *edits, const char *options, const char *name) {
    Model model = model_square();
    model_edit(&model, edits);
    draw(&model, options, name);
}

static bool are_alike(const char *a, const char *b) {
    const Run result = run("diff %s %s", a, b);
    ck_assert_msg(result.status < 2, "%s", result.err);
    return result.status == 0;
}

/* As 0xRRGGBB. */
static uint32_t color_at_center(const char *name) {
    tw_pixels picture = read_picture(name);
    const uint8_t *pixel = picture_row(&picture, 16) + (size_t)16 * 4;
    const uint32_t color = (uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2];
    picture_free(&picture);
    return color;
}

/* map.png is red on the left and green on the right. */
#define TEXTURED "images/0/uri='map.png'; samplers/0={'magFilter':9728};"

static void write_map(uint8_t green_alpha) {
    uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, green_alpha}, *png;
    size_t size;
    ck_assert(
        png_encode(&(tw_pixels){texels, sizeof texels, 2, 1, TW_FORMAT_RGBA8}, &png, &size, NULL));
    write_scratch("map.png", png, size);
    free(png);
}

/* A small square with material 0 hangs before a large one, and a lamp casts its shadow there. */
#define STAGE \
    TEXTURED "materials/1={'pbrMetallicRoughness':{'metallicFactor':0}};" \
             "meshes/1={'primitives':[{'indices':3,'material':1,'attributes':{'POSITION':0}}]};" \
             "extensions={'KHR_lights_punctual':{'lights':[{'type':'point','intensity':2}]}};" \
             "nodes=[{'mesh':0,'name':'small','scale':[0.4,0.4,1],'translation':[0.2,0.2,0.3]}," \
             " {'mesh':1},{'translation':[0,0,1]," HOLDS_LIGHT( \
                 0) "}," \
                    " {'mesh':1,'scale':[0.1,0.1,1],'translation':[0,0,0.5]}];" \
                    "scenes/0/nodes=[0,1,2,3];"

START_TEST(a_hidden_node_draws_lights_and_shadows_nothing) {
    static const char *const cases[][2] = {
        {"--hide small", "nodes/0/mesh=null"},
        {"--hide 2", "nodes/2/extensions=null"},
        {"--hide small --hide 2", "nodes/0/mesh=null; nodes/2/extensions=null"}};
    char text[2048];
    draw_square(STAGE, "--shadows rays", "all.png");
    snprintf(text, sizeof text, "--shadows rays %s", cases[_i][0]);
    draw_square(STAGE, text, "hidden.png");
    snprintf(text, sizeof text, STAGE "%s", cases[_i][1]);
    draw_square(text, "--shadows rays", "removed.png");
    ck_assert(are_alike("hidden.png", "removed.png") && !are_alike("hidden.png", "all.png"));
    expect_trouble("render model.gltf --hide large -o a.png",
                   "--hide large: the scene has no such node");
}
END_TEST

#define TRANSFORM "/baseColorTexture/extensions/KHR_texture_transform"
#define GLASS "materials/0/extensions/KHR_materials_transmission/transmissionFactor"

/* The keys are at 0 and 1 second, and `at_end` is the second as an edit. */
static const struct {
    const char *edits, *path, *at_end;
    size_t width;
    float keys[8];
} animated_cases[] = {
    {COLOR "={}", COLOR "/baseColorFactor", "[0,0,1,1]", 4, {1, 0, 0, 1, 0, 0, 1, 1}},
    {COLOR "={}; materials/0/alphaMode='BLEND'",
     COLOR "/baseColorFactor",
     "[1,0,0,0.25]",
     4,
     {1, 0, 0, 1, 1, 0, 0, 0.25F}},
    {COLOR "={'baseColorTexture':{'index':0}}; materials/0/alphaMode='MASK'",
     "materials/0/alphaCutoff",
     "0.75",
     1,
     {0, 0.75F}},
    {COLOR "={'baseColorTexture':{'index':0,'extensions':{'KHR_texture_transform':{}}}};"
           "materials/0/occlusionTexture={'index':0}",
     COLOR TRANSFORM "/offset",
     "[0.5,0]",
     2,
     {0, 0, 0.5F, 0}},
    {COLOR "={'metallicFactor':0,'roughnessFactor':0.5};"
           "materials/0/extensions={'KHR_materials_transmission':{}}",
     GLASS,
     "1",
     1,
     {0, 1}},
    {"materials/0/extensions={'KHR_materials_sheen':{'sheenRoughnessFactor':1}}",
     "materials/0/extensions/KHR_materials_sheen/sheenColorFactor",
     "[0,0,1]",
     3,
     {0, 0, 0, 0, 0, 1}},
    {"extensions/KHR_lights_punctual/lights/0/intensity=0",
     "extensions/KHR_lights_punctual/lights/0/intensity",
     "50",
     1,
     {0, 50}},
    {"extensions/KHR_lights_punctual/lights/0/intensity=200",
     "nodes/2/translation",
     "[0,0,3]",
     3,
     {0, 0, 1, 0, 0, 3}},
    {"nodes/0/extensions={'KHR_node_visibility':{'visible':false}}",
     "nodes/0/" VISIBLE,
     "true",
     1,
     {0, 1}},
};

/* Bifrost still draws one frame while the next is posed, which shadows would keep it from. */
START_TEST(a_frame_of_an_animation_is_the_model_with_that_frames_values) {
    const size_t index = (size_t)_i / 2;
    const char *options = _i % 2 ? "--shadows rays" : "--backend bifrost";
    char text[256];
    write_map(128);
    for (int animated = 0; animated < 2; animated++) {
        Model model = model_square();
        model_edit(&model, STAGE);
        model_edit(&model, animated_cases[index].edits);
        if (animated) {
            model_add_floats(&model, animated_cases[index].width, animated_cases[index].keys,
                             2 * animated_cases[index].width);
            snprintf(text, sizeof text, "/%s", animated_cases[index].path);
            model_animate(&model, text);
            model_edit(&model, "animations/0/samplers/0/interpolation='STEP'");
            snprintf(text, sizeof text, "%s --fps 2 --frames 4", options);
            draw(&model, text, "{frame}.png");
        } else {
            snprintf(text, sizeof text, "%s=%s", animated_cases[index].path,
                     animated_cases[index].at_end);
            model_edit(&model, text);
            draw(&model, options, "still.png");
        }
    }
    ck_assert(are_alike("2.png", "still.png") && !are_alike("1.png", "2.png") &&
              are_alike("1.png", "3.png"));
}
END_TEST

/* One mesh has a red triangle, and after it a blue one that lies behind. */
static Model red_before_blue(float blue_alpha) {
    Model model = model_square();
    ADD_FLOATS(&model, 3, -1, -1, 0, 3, -1, 0, 0, 3, 0, -1, -1, -1, 3, -1, -1, 0, 3, -1);
    ADD_FLOATS(&model, 4, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1,
               blue_alpha);
    model_edit(&model, TEXTURED PRIMITIVE
               "indices=null;" PRIMITIVE
               "attributes={'POSITION':4,'COLOR_0':5}; materials/0/alphaMode='BLEND'");
    return model;
}

START_TEST(a_blended_mesh_keeps_its_order_unless_its_alpha_is_1_throughout) {
    static const struct {
        const char *edits;
        float vertex_alpha;
        uint8_t texel_alpha;
        bool opaque;
    } cases[] = {
        {"", 1, 255, true},
        {"", 0.999F, 255, false},
        {COLOR "={'baseColorFactor':[1,1,1,0.999]}", 1, 255, false},
        {PRIMITIVE "targets=[{'COLOR_0':5}]", 1, 255, false},
        {PRIMITIVE "targets=[{'COLOR_0':4}]", 1, 255, true},
        {COLOR "={'baseColorTexture':{'index':0}}", 1, 255, true},
        {COLOR "={'baseColorTexture':{'index':0}}", 1, 254, false},
    };
    write_map(cases[_i].texel_alpha);
    Model model = red_before_blue(cases[_i].vertex_alpha);
    /* An accessor with no view holds zeros, so only the map's red texel is seen. */
    model_edit(&model, "accessors/6={'componentType':5126,'count':6,'type':'VEC2'};" PRIMITIVE
                       "attributes/TEXCOORD_0=6");
    model_edit(&model, cases[_i].edits);
    draw(&model, "--shader unlit", "a.png");
    const uint32_t red = color_at_center("a.png") >> 16;
    ck_assert_msg(cases[_i].opaque ? red == 255 : red < 16, "red is %u", red);
}
END_TEST

START_TEST(colors_and_uvs_morph) {
    write_map(255);
    Model model = model_square();
    ADD_FLOATS(&model, 3, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0);
    ADD_FLOATS(&model, 3, -4, 0, 2, -4, 0, 2, -4, 0, 2, -4, 0, 2);
    model_edit(&model, PRIMITIVE "attributes/COLOR_0=4;" PRIMITIVE
                                 "targets=[{'COLOR_0':5}]; meshes/0/weights=[0.5]");
    draw(&model, "--shader unlit", "color.png");
    ck_assert_uint_eq(color_at_center("color.png"), 0x0000FF);

    model = model_square();
    ADD_FLOATS(&model, 2, -0.5F, 0, -0.5F, 0, -0.5F, 0, -0.5F, 0);
    model_edit(&model,
               TEXTURED PRIMITIVE "attributes/TEXCOORD_9=2;" PRIMITIVE
                                  "targets=[{'TEXCOORD_9':4}]; meshes/0/weights=[0.5];" COLOR
                                  "={'baseColorTexture':{'index':0,'texCoord':9}}");
    draw(&model, "--shader unlit", "morphed.png");
    draw_square(TEXTURED COLOR "={'baseColorTexture':{'index':0,'extensions':"
                               "{'KHR_texture_transform':{'offset':[-0.25,0]}}}}",
                "--shader unlit", "shifted.png");
    ck_assert(are_alike("morphed.png", "shifted.png"));
    ck_assert_uint_eq(color_at_center("morphed.png"), 0xFF0000);
}
END_TEST

/* Of eight equal influences, only the last four move the square, each by half a unit. */
START_TEST(the_vertex_shader_follows_every_influence) {
    const char *options = _i ? "--lighting sun --set vertex-fetch=buffers" : "--lighting sun";
    Model model = model_square();
    ADD_FLOATS(&model, 4, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1);
    model_edit(
        &model,
        "accessors/5={'componentType':5121,'count':4,'type':'VEC4'};" PRIMITIVE
        "attributes={'POSITION':0,'NORMAL':1,'JOINTS_0':5,'WEIGHTS_0':4,'JOINTS_1':4,'WEIGHTS_1':4}"
        ";"
        "nodes=[{'mesh':0,'skin':0},{},{'translation':[0.5,0,0]}]; skins=[{'joints':[1,2]}]");
    draw(&model, options, "skinned.png");
    draw_square("nodes/0/translation=[0.25,0,0]", options, "moved.png");
    ck_assert(are_alike("skinned.png", "moved.png"));
}
END_TEST

#define POINTS \
    PRIMITIVE "mode=0; nodes/0/translation=[0.5,0.5,0]; " COLOR "={'baseColorFactor':[1,0,0,1]};"
#define NO_NORMALS PRIMITIVE "attributes/NORMAL=null;"

/* Under the sun, +Z has 0.25 + 0.75 * 0.557 of its color, which is 213 in sRGB. */
START_TEST(points_are_lit_if_they_have_normals_and_emit_in_any_case) {
    draw_square(POINTS, "--lighting sun --shader lit", "lit.png");
    ck_assert_uint_eq(color_at_center("lit.png"), 213 << 16);
    draw_square(POINTS NO_NORMALS, "--lighting sun --shader lit", "plain.png");
    ck_assert_uint_eq(color_at_center("plain.png"), 0xFF0000);
    draw_square(POINTS NO_NORMALS "materials/0/emissiveFactor=[0,1,0]", "", "glowing.png");
    ck_assert_uint_eq(color_at_center("glowing.png"), 0xFFFF00);
}
END_TEST

START_TEST(info_lists_what_the_options_can_choose) {
    Model model = model_square();
    ADD_FLOATS(&model, 3, 0, 0, 0, 1, 1, 1);
    model_animate(&model, "/nodes/0/scale");
    model_edit(&model,
               "animations/0/name='grow'; accessors/5/max=[1]; cameras=[{'name':'plan'}];"
               "nodes/1={'camera':0,'children':[0]}; scenes/0/nodes=[1]; nodes/0/name='door';"
               "extensions={'KHR_materials_variants':{'variants':[{},{'name':'oak'}]}}");
    model_save(&model, "model.gltf");
    json_t *json = parse_json(RUN_OK("info model.gltf --json -").out);
    const char *names[4];
    double numbers[4];
    ck_assert_int_eq(
        json_unpack(json, "{s:[{s:s,s:F}],s:[{s:s,s:F}],s:[{},{s:s,s:F}],s:[{},{s:s,s:F}]}",
                    "animations", "name", &names[0], "seconds", &numbers[0], "cameras", "name",
                    &names[1], "index", &numbers[1], "variants", "name", &names[2], "index",
                    &numbers[2], "nodes", "name", &names[3], "parent", &numbers[3]),
        0);
    static const char *const expected[] = {"grow", "plan", "oak", "door"};
    for (int i = 0; i < 4; i++) {
        ck_assert_str_eq(names[i], expected[i]);
        ck_assert_double_eq(numbers[i], i != 1);
    }
    json_decref(json);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_hidden_node_draws_lights_and_shadows_nothing, 0, 3);
    tcase_add_loop_test(tests, a_frame_of_an_animation_is_the_model_with_that_frames_values, 0,
                        2 * LENGTH(animated_cases));
    tcase_add_loop_test(tests, a_blended_mesh_keeps_its_order_unless_its_alpha_is_1_throughout, 0,
                        7);
    tcase_add_test(tests, colors_and_uvs_morph);
    tcase_add_loop_test(tests, the_vertex_shader_follows_every_influence, 0, 2);
    tcase_add_test(tests, points_are_lit_if_they_have_normals_and_emit_in_any_case);
    tcase_add_test(tests, info_lists_what_the_options_can_choose);
}
