/* Hidden nodes, variants, and the words that choose among a file's parts. */
#include <stdlib.h>

#include "scenes/choice.h"
#include "scenes/load.h"
#include "tests/gltf/model.h"

/* In pre-order these are nodes 3, 0, 1, 2 and 4. */
#define TREE \
    "nodes=[{'name':'door','mesh':0,'children':[1]},{'name':'4','mesh':0}," \
    " {'name':'door','mesh':0},{'children':[0,2]},{'name':'door','mesh':0}];" \
    "scenes/0/nodes=[3,4];"

/* A bit for each of the file's nodes that is left out. */
static uint32_t omitted_nodes(const Scene *scene) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < scene->node_count; i++)
        bits |= (uint32_t)scene->nodes[i].omitted << scene->nodes[i].number;
    return bits;
}

static Scene load_tree(const char *edits, const char *hidden) {
    Model model = model_square();
    model_edit(&model, TREE);
    model_edit(&model, edits);
    const LoadOptions options = {.hidden = {hidden}, .hidden_count = hidden != NULL};
    Scene scene;
    ck_assert(scene_load(&scene, model_save(&model, "model.gltf").text, &options, NULL, NULL));
    return scene;
}

START_TEST(hide_takes_every_node_of_a_name_or_else_the_files_index) {
    static const struct {
        const char *word;
        uint32_t omitted;
    } cases[] = {{"door", 0x17}, {"0", 0x03}, {"3", 0x0F}, {"4", 0x02}, {"04", 0x10}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        Scene scene = load_tree("", cases[i].word);
        ck_assert_uint_eq(omitted_nodes(&scene), cases[i].omitted);
        scene_free(&scene);
    }
}
END_TEST

START_TEST(each_node_has_a_word_that_hides_it_alone) {
    Scene scene = load_tree("", NULL);
    for (uint32_t node = 0; node < scene.node_count; node++) {
        char *word = choice_word_for_node(&scene, node);
        Scene other = load_tree("", word);
        for (uint32_t i = 0; i < other.node_count; i++)
            ck_assert_msg(other.nodes[i].hidden_by_user == (i == node), "%s, node %u", word, i);
        scene_free(&other);
        free(word);
    }
    scene_free(&scene);
}
END_TEST

START_TEST(what_the_file_hides_stays_hidden_with_all_below_it) {
    Scene scene = load_tree("nodes/0/extensions={'KHR_node_visibility':{'visible':false}};"
                            "nodes/1/extensions={'KHR_node_visibility':{'visible':true}};"
                            "nodes/0/translation=[9,9,9]",
                            NULL);
    ck_assert_uint_eq(omitted_nodes(&scene), 0x03);
    expect_point(scene_bounds(&scene).high, 1, 1, 0);
    scene_hide(&scene, 0, true);
    ck_assert_uint_eq(omitted_nodes(&scene), 0x0F);
    scene_hide(&scene, 0, false);
    ck_assert_uint_eq(omitted_nodes(&scene), 0x03);
    scene_free(&scene);
}
END_TEST

#define VARIANTS \
    "extensions={'KHR_materials_variants':{'variants':[{'name':'oak'},{'name':'ash'},{}]}};" \
    "extensionsRequired=['KHR_materials_variants'];" \
    "materials=[{'name':'plain'},{'name':'pale'},{'name':'dark'}];" PRIMITIVE \
    "extensions={'KHR_materials_variants':{'mappings':[{'material':2,'variants':[0]}," \
    " {'material':1,'variants':[7,1]}]}};"

START_TEST(a_variant_replaces_the_materials_that_it_maps) {
    static const char *const cases[][2] = {
        {NULL, "plain"}, {"oak", "dark"}, {"ash", "pale"}, {"1", "pale"}, {"2", "plain"}};
    Model model = model_square();
    model_edit(&model, VARIANTS);
    model.options.variant = cases[_i][0];
    Loaded loaded = load_model(&model);
    ck_assert_uint_eq(loaded.scene.material_count, 1);
    ck_assert_str_eq(loaded.scene.materials->name, cases[_i][1]);
    ck_assert_uint_eq(loaded.scene.choices[SCENE_VARIANTS].count, 3);
    scene_free(&loaded.scene);
}
END_TEST

START_TEST(a_variant_that_cannot_be_had_is_named) {
    static const char *const cases[][3] = {
        {"elm", VARIANTS, "--variant elm: the file has only 0 (oak), 1 (ash), 2"},
        {"elm", "", "--variant elm: the file has no variants"},
        {"oak", VARIANTS "materials=[{}]",
         "meshes[0].primitives[0].extensions.KHR_materials_variants.mappings[0]: material refers "
         "to materials[2], which does not exist"}};
    Model model = model_square();
    model_edit(&model, cases[_i][1]);
    model.options.variant = cases[_i][0];
    expect_model_error(&model, cases[_i][2]);
}
END_TEST

/* Each camera is at its own X, so the one that was chosen can be told. */
START_TEST(each_listed_camera_has_a_word_that_chooses_it) {
    static const char edits[] =
        "cameras=[{'type':'perspective','perspective':{'yfov':1,'znear':1}},"
        " {'name':'wide','type':'perspective','perspective':{'yfov':2,'znear':1}},"
        " {'type':'perspective','perspective':{'yfov':3,'znear':1}}];"
        "nodes=[{'camera':1},{'camera':0,'name':'wide','translation':[1,0,0]},"
        " {'camera':0,'name':'0','translation':[2,0,0]},{'camera':2,'translation':[3,0,0]}];"
        "scenes/0/nodes=[0,1,2]";
    Loaded listing = load_square(edits);
    const SceneChoices *cameras = &listing.scene.choices[SCENE_CAMERAS];
    ck_assert_uint_eq(cameras->count, 4);
    for (uint32_t i = 0; i < cameras->count; i++) {
        Model model = model_square();
        model_edit(&model, edits);
        char *word = choice_word(cameras, i);
        model.options.camera = word;
        Loaded loaded = load_model(&model);
        ck_assert_double_eq(loaded.scene.nodes[loaded.scene.camera.node].world.m[0][3], i);
        scene_free(&loaded.scene);
        free(word);
    }
    scene_free(&listing.scene);
}
END_TEST

void add_choice_tests(TCase *tests) {
    tcase_add_test(tests, hide_takes_every_node_of_a_name_or_else_the_files_index);
    tcase_add_test(tests, each_node_has_a_word_that_hides_it_alone);
    tcase_add_test(tests, what_the_file_hides_stays_hidden_with_all_below_it);
    tcase_add_loop_test(tests, a_variant_replaces_the_materials_that_it_maps, 0, 5);
    tcase_add_loop_test(tests, a_variant_that_cannot_be_had_is_named, 0, 3);
    tcase_add_test(tests, each_listed_camera_has_a_word_that_chooses_it);
}
