/* 3MF through the real helper. Every mesh here is the triangle (0, 0, 0), (1, 0, 0), (0, 0, 1). */
#include <stdlib.h>

#include "tests/import/archive.h"
#include "tests/import/posed.h"

#define PROPERTIES "tests/fuzz/seeds/3mf/properties.xml"

static ArchivePart read_part(const char *name, TestPath path) {
    uint8_t *bytes;
    size_t size;
    ck_assert(file_read(path.text, &bytes, &size, NULL));
    return (ArchivePart){name, bytes, size};
}

/* The archive also has the unchanged model as a second part, and its texture. */
static TestPath write_3mf(const char *old, const char *changed) {
    write_opaque_tga("paint.tga");
    const ArchivePart parts[] = {
        read_part(ARCHIVE_ROOT_PART, write_changed("root.xml", PROPERTIES, old, changed)),
        read_part("3D/Objects/other.model", source_path(PROPERTIES)),
        read_part("3D/paint.tga", scratch_path("paint.tga"))};
    const TestPath path = scratch_path("a.3mf");
    ck_assert(archive_write_3mf(path.text, parts, COUNT_OF(parts)));
    for (int i = 0; i < COUNT_OF(parts); i++) free((void *)parts[i].bytes);
    return path;
}

START_TEST(the_build_is_placed_with_z_up) {
    const Scene *scene = load_without_warnings(write_3mf("", ""));
    expect_corner(scene, "glass", 1, 7, 0, 0);
    expect_corner(scene, "glass", 2, 5, 2, 0);
    ck_assert(!find_drawn(scene, "unbuilt"));
}
END_TEST

START_TEST(triangles_have_their_properties) {
    const Scene *scene = load_without_warnings(write_3mf("", ""));
    expect_base_color(scene, "glass", 0, 0, 1, 0.2);
    expect_color(primitive_of(scene, "colored"), 0, 255, 128, 0);
    expect_color(primitive_of(scene, "colored"), 1, 0, 255, 0);
    expect_color(primitive_of(scene, "mixed"), 0, 204, 0, 51);
    const SceneMap *map = &material_of(scene, "mapped")->maps[SCENE_MAP_BASE_COLOR];
    ck_assert_int_ne(map->image, SCENE_NONE);
    ck_assert_int_eq(map->sampler.wrap_u, TW_WRAP_MIRROR);
    ck_assert(primitive_of(scene, "mapped")->uvs[0][2] == 0.25F);
}
END_TEST

START_TEST(a_component_may_lie_in_another_part) {
    const Scene *scene = load_without_warnings(
        write_3mf("<component objectid=\"10\"",
                  "<component xmlns:p=\"production\" p:path=\"/3D/Objects/other.model\" "
                  "objectid=\"15\""));
    expect_corner(scene, "unbuilt", 1, 7, 0, 0);
}
END_TEST

static const char *const losses[][3] = {
    {"</mesh>", "<beamlattice/></mesh>", "<beamlattice>"},
    {"v3=\"2\"", "v3=\"2\" paint_color=\"8\"", "painted in a slicer"},
    {"pindex=\"1\"", "pindex=\"2\"", "some of glass gray"},
    {"/3D/paint.tga", "/3D/lost.tga", "lost.tga"},
    {"pids=\"5\"", "pids=\"1 5\"", "top layer"},
};

START_TEST(what_is_left_out_is_named) {
    expect_warning(load(write_3mf(losses[_i][0], losses[_i][1])), losses[_i][2]);
}
END_TEST

static const char *const damages[][3] = {
    {"v3=\"2\"", "v3=\"3\"", "vertex that does not exist"},
    {" x=\"1\"", " x=\"1,5\"", "lacks a number"},
    {"#FF0000", "red", "#RRGGBB"},
    {"1 5 0 0\"", "1\"", "12 numbers"},
    {"<item objectid=\"11\"", "<item objectid=\"99\"", "no object 99"},
    {"<component objectid=\"10\"", "<component objectid=\"14\"", "contains itself"},
    {"</build>", "", "line"},
};

START_TEST(damage_is_an_error) {
    expect_error(write_3mf(damages[_i][0], damages[_i][1]), damages[_i][2]);
}
END_TEST

START_TEST(a_short_file_is_an_error) {
    expect_error(write_first_half("b.3mf", write_3mf("", "")), "truncated");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_build_is_placed_with_z_up);
    tcase_add_test(tests, triangles_have_their_properties);
    tcase_add_test(tests, a_component_may_lie_in_another_part);
    tcase_add_loop_test(tests, what_is_left_out_is_named, 0, COUNT_OF(losses));
    tcase_add_loop_test(tests, damage_is_an_error, 0, COUNT_OF(damages));
    tcase_add_test(tests, a_short_file_is_an_error);
}
