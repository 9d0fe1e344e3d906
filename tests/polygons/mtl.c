/* Material libraries, and the files that they name. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/polygons/models.h"

static TestPath model_with(const char *library) {
    write_text("other name.mtl", library);
    return write_text("MODEL.OBJ", "\xEF\xBB\xBFmtllib other name.mtl\r\nusemtl a\r\n" TRIANGLE);
}

static void expect_base_color(const Scene *scene, uint32_t primitive, float red, float green,
                              float blue) {
    const float *color = scene->materials[scene->primitives[primitive].material].base_color;
    ck_assert_msg(color[0] == red && color[1] == green && color[2] == blue, "%g %g %g", color[0],
                  color[1], color[2]);
}

START_TEST(a_material_library_is_used) {
    const Scene *scene = load_without_warnings(
        model_with("\xEF\xBB\xBFnewmtl a\r\n\tKd 0,5 .25 1 # blue\r\nNs 30\r\nd 1\r\nTr 0\r\n"));
    expect_base_color(scene, 0, 0.5F, 0.25F, 1);
    ck_assert_int_eq(scene->materials->alpha_mode, SCENE_OPAQUE);
    ck_assert(scene->materials->metallic == 0 && scene->materials->roughness == 0.5F);
}
END_TEST

START_TEST(a_value_that_cannot_be_read_is_named) {
    expect_warning(load(model_with("newmtl a\n\nKd 1;0;0\n")),
                   "other name.mtl: line 3: ignoring Kd");
}
END_TEST

START_TEST(names_may_hold_a_hash_or_end_in_a_comment) {
    write_opaque_tga("t #1.tga");
    write_text("m.mtl",
               "newmtl m #1\nKd 1 0 0\nnewmtl m #2\nKd 0 1 0\nmap_Kd t #1.tga\n"
               "newmtl blue # sky\nKd 0 0 1\nnewmtl white\nKd 1\nmap_Ke gone.tga # lamp\n");
    const Loaded *loaded =
        load(write_text("a.obj", "usemtl m #2\n" TRIANGLE "usemtl blue\n" TRIANGLE
                                 "usemtl white # snow\n" TRIANGLE "mtllib m.mtl # at the end\n"));
    expect_base_color(&loaded->scene, 0, 0, 1, 0);
    expect_base_color(&loaded->scene, 1, 0, 0, 1);
    expect_base_color(&loaded->scene, 2, 1, 1, 1);
    ck_assert_uint_eq(loaded->scene.image_count, 1);
    expect_warning(loaded, "the texture gone.tga:");
}
END_TEST

START_TEST(a_name_keeps_its_no_break_space) {
    write_opaque_tga("red\u00A0texel.tga");
    write_text("my\u00A0own.mtl", "newmtl a\nmap_Kd red\u00A0texel.tga\n");
    const TestPath model = write_text("m.obj", "mtllib my\u00A0own.mtl\nusemtl a\n" TRIANGLE);
    ck_assert_uint_eq(load_without_warnings(model)->image_count, 1);
}
END_TEST

START_TEST(a_library_renamed_with_its_model_is_found) {
    write_text("new.mtl", "newmtl a\nKd 1 0 0\n");
    expect_base_color(
        load_without_warnings(write_text("new.obj", "mtllib old.mtl\nusemtl a\n" TRIANGLE)), 0, 1,
        0, 0);
}
END_TEST

START_TEST(map_options_are_applied) {
    write_opaque_tga("a b.tga");
    const Scene *scene = load_without_warnings(model_with(
        "newmtl a\nmap_Kd -o 0.5 0.25 -s 2 3 1 -clamp on a b.tga\nnorm a b.tga -bm 0.5"));
    const SceneMap *map = &scene->materials->maps[SCENE_MAP_BASE_COLOR];
    ck_assert_int_eq(map->image, 0);
    ck_assert_int_eq(map->sampler.wrap_u, TW_WRAP_CLAMP);
    ck_assert_mem_eq(map->transform, ((float[]){2, 0, 0.5F, 0, 3, -2.25F}), sizeof map->transform);
    ck_assert(scene->materials->normal_scale == 0.5F);
}
END_TEST

START_TEST(the_diffuse_color_tints_its_map_unless_it_is_black) {
    write_opaque_tga("t.tga");
    expect_base_color(load_without_warnings(model_with("newmtl a\nKd 0 0.5 0\nmap_Kd t.tga")), 0, 0,
                      0.5F, 0);
    expect_base_color(load_without_warnings(model_with("newmtl a\nKd 0 0 0\nmap_Kd t.tga")), 0, 1,
                      1, 1);
    expect_base_color(load_without_warnings(model_with("newmtl a\nmap_Kd t.tga")), 0, 1, 1, 1);
}
END_TEST

static const struct {
    const char *map;
    uint8_t alphas[16];
    SceneAlphaMode mode;
} opacities[] = {
    {"map_Kd", {0}, SCENE_OPAQUE},
    {"map_Kd", {0, 0, 0, 80, 170, 255, 255, 255, 255, 255, 128}, SCENE_MASK},
    {"map_d", {0, 0, 0, 80, 170, 255, 255, 255, 255, 255, 128}, SCENE_MASK},
    {"map_Kd", {99, 99, 99, 99, 99, 99, 255, 255}, SCENE_BLEND},
    {"map_d", {99, 99, 99, 99, 99, 99, 255, 255}, SCENE_BLEND},
};

START_TEST(soft_edges_are_cut_out_and_soft_areas_blended) {
    write_tga("t.tga", opacities[_i].alphas, 16);
    char library[64];
    snprintf(library, sizeof library, "newmtl a\n%s t.tga", opacities[_i].map);
    ck_assert_int_eq(load_without_warnings(model_with(library))->materials->alpha_mode,
                     opacities[_i].mode);
}
END_TEST

static const char *const stale_names[] = {"C:\\Users\\me\\bois é.tga", ".\\BOIS é.TGA",
                                          "/gone/bois é.tga", "MAPS\\Deep.TGA"};

START_TEST(textures_are_found_under_stale_names) {
    ck_assert(!mkdir(scratch_path("Maps").text, 0700));
    write_opaque_tga("bois é.tga");
    write_opaque_tga("Maps/deep.tga");
    char library[128];
    snprintf(library, sizeof library, "newmtl a\nmap_Kd %s\n", stale_names[_i]);
    ck_assert_uint_eq(load_without_warnings(model_with(library))->image_count, 1);
}
END_TEST

START_TEST(files_that_cannot_be_had_are_warnings) {
    ck_assert(!mkdir(scratch_path("a").text, 0700) && !mkdir(scratch_path("a/b").text, 0700));
    ck_assert(!mkfifo(scratch_path("a/b/pipe.mtl").text, 0600));
    write_opaque_tga("far.tga");
    write_text("a/b/m.mtl", "newmtl a\nmap_Kd ../../FAR.tga\nmap_Ke gone.png\n");
    const Loaded *loaded = load(write_text(
        "a/b/m.obj", "mtllib pipe.mtl gone.mtl m.mtl\nusemtl a\n" TRIANGLE "usemtl b\n" TRIANGLE));
    expect_warning(loaded, "pipe.mtl: not a regular");
    expect_warning(loaded, "FAR.tga: files outside");
    expect_warning(loaded, "gone.png");
    ck_assert_uint_eq(loaded->scene.image_count, 0);
}
END_TEST

START_TEST(one_texture_under_many_names_is_held_once) {
    write_opaque_tga("a.tga");
    write_opaque_tga("copy.tga");
    const Scene *scene = load_without_warnings(
        model_with("newmtl a\nmap_Kd a.tga\nnorm ./a.tga\nmap_Ke copy.tga\n"));
    ck_assert_uint_eq(scene->image_count, 1);
    ck_assert_int_eq(scene->materials->maps[SCENE_MAP_EMISSIVE].image, 0);
}
END_TEST

START_TEST(a_small_file_cannot_demand_huge_textures) {
    /* The headers of five TGA files of 16384x16384 texels, which differ in their origins. */
    for (uint8_t i = 0; i < 5; i++)
        write_scratch((char[]){(char)('a' + i), 0},
                      (uint8_t[18]){[2] = 2, [8] = i, [13] = 0x40, [15] = 0x40, [16] = 24}, 18);
    write_text("a.mtl", "newmtl a\nmap_Kd a\nmap_Ke b\nnorm c\nnewmtl b\nmap_Kd d\nmap_Ke e\n");
    expect_error(write_text("a.obj", "mtllib a.mtl\nusemtl a\n" TRIANGLE "usemtl b\n" TRIANGLE),
                 "it has 5120 MiB of decoded images, and the limit is 4096");
}
END_TEST

START_TEST(each_of_many_parts_gets_its_own_material) {
    enum { PARTS = 30000 };
    FILE *model = fopen(scratch_path("m.obj").text, "we"),
         *library = fopen(scratch_path("m.mtl").text, "we");
    ck_assert(model && library);
    fputs("mtllib m.mtl\n", model);
    for (int i = 0; i < PARTS; i++) {
        fprintf(model, "o part%d\nusemtl %d\n" CORNERS "f -3 -2 -1\n", i, i);
        fprintf(library, "newmtl %d\nKe %d\n", PARTS - 1 - i, PARTS - 1 - i);
    }
    ck_assert(fclose(model) == 0 && fclose(library) == 0);
    const Scene *scene = load_without_warnings(scratch_path("m.obj"));
    ck_assert_uint_eq(scene->node_count, PARTS + 1);
    uint32_t right = 0;
    for (uint32_t i = 0; i < PARTS; i++) {
        const ScenePrimitive *primitive = &scene->primitives[scene->nodes[i + 1].first_primitive];
        right += scene->materials[primitive->material].emissive[0] == (float)i;
    }
    ck_assert_uint_eq(right, PARTS);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_material_library_is_used);
    tcase_add_test(tests, a_value_that_cannot_be_read_is_named);
    tcase_add_test(tests, names_may_hold_a_hash_or_end_in_a_comment);
    tcase_add_test(tests, a_name_keeps_its_no_break_space);
    tcase_add_test(tests, a_library_renamed_with_its_model_is_found);
    tcase_add_test(tests, map_options_are_applied);
    tcase_add_test(tests, the_diffuse_color_tints_its_map_unless_it_is_black);
    tcase_add_loop_test(tests, soft_edges_are_cut_out_and_soft_areas_blended, 0,
                        COUNT_OF(opacities));
    tcase_add_loop_test(tests, textures_are_found_under_stale_names, 0, COUNT_OF(stale_names));
    tcase_add_test(tests, files_that_cannot_be_had_are_warnings);
    tcase_add_test(tests, one_texture_under_many_names_is_held_once);
    tcase_add_test(tests, a_small_file_cannot_demand_huge_textures);
    tcase_add_test(tests, each_of_many_parts_gets_its_own_material);
}
