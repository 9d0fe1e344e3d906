/* Containers, encodings and the files that a model names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/gltf/model.h"

static void expect_square(TestPath path) {
    Loaded loaded = load_path(path);
    ck_assert_msg(loaded.done, "%s", loaded.error.message);
    ck_assert_str_eq(loaded.warnings, "");
    EXPECT_FLOATS(loaded.scene.primitives[0].positions, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0);
    scene_free(&loaded.scene);
}

START_TEST(a_glb_loads_and_its_header_is_checked) {
    Model model = model_square();
    uint8_t bytes[2048];
    size_t size = model_pack(&model, bytes, sizeof bytes);
    expect_square(write_scratch("SQUARE.GLB", bytes, size));
    bytes[16] = 'X';
    expect_error(write_scratch("a.glb", bytes, size), "the first GLB chunk is not JSON");
    bytes[15] = 0xFF;
    expect_error(write_scratch("a.glb", bytes, size),
                 "GLB chunk 0 reaches past the end of the file");
    bytes[4] = 1;
    expect_error(write_scratch("a.glb", bytes, size), "GLB version 1 is not supported, only 2");
}
END_TEST

START_TEST(a_byte_order_mark_and_crlf_change_nothing) {
    Model model = model_square();
    char *text = json_dumps(model.json, JSON_INDENT(1));
    TestPath path = model_save(&model, "windows.gltf");
    FILE *file = fopen(path.text, "wb");
    ck_assert(text && file);
    fputs("\xEF\xBB\xBF", file);
    for (char *rest = text; rest;) fprintf(file, "%s\r\n", strsep(&rest, "\n"));
    ck_assert_int_eq(fclose(file), 0);
    free(text);
    expect_square(path);
}
END_TEST

/* Saves the model in outer/inner, and its buffer at `file` from there. */
static TestPath save_with_buffer(const char *uri, const char *file) {
    static const char *const folders[] = {"outer", "outer/inner", "outer/data", "outer2"};
    for (size_t i = 0; i < LENGTH(folders); i++) mkdir(scratch_path(folders[i]).text, 0700);
    Model model = model_square();
    char text[200];
    snprintf(text, sizeof text, "buffers/0/uri='%s'", uri);
    model_edit(&model, text);
    snprintf(text, sizeof text, "outer/inner/%s", file);
    write_scratch(text, model.buffer, model.buffer_size);
    return model_save(&model, "outer/inner/model.gltf");
}

static const char *const uri_cases[][2] = {
    {"a%20b.bin", "a b.bin"},
    {"a b.bin", "a b.bin"},
    {"w\xC3\xBCrfel.bin", "w\xC3\xBCrfel.bin"},
    {"w%c3%BCrfel.bin", "w\xC3\xBCrfel.bin"},
    {"w\\u00fcrfel.bin", "w\xC3\xBCrfel.bin"},
    {"100% a+b #1.bin%", "100% a+b #1.bin%"},
    {"./../data/a.bin", "../data/a.bin"},
    {"..\\\\data\\\\a.bin", "../data/a.bin"},
};

START_TEST(uris_load_as_exporters_write_them) {
    expect_square(save_with_buffer(uri_cases[_i][0], uri_cases[_i][1]));
}
END_TEST

#define OUTSIDE \
    ": files outside the model's folder and its parent are not read; move it there, or use " \
    "--allow-files DIR"

START_TEST(files_beyond_the_parent_folder_are_refused) {
    expect_error(save_with_buffer("../../a.bin", "../../a.bin"), "buffers[0]: ../../a.bin" OUTSIDE);
    expect_error(save_with_buffer("%2e%2e/../gone", "b"), "buffers[0]: %2e%2e/../gone" OUTSIDE);
    TestPath path = save_with_buffer("link.bin", "../../outer2/a.bin");
    ck_assert_int_eq(symlink("../../outer2/a.bin", scratch_path("outer/inner/link.bin").text), 0);
    expect_error(path, "buffers[0]: link.bin" OUTSIDE);
}
END_TEST

START_TEST(an_allowed_folder_is_within_reach_and_no_other) {
    TestPath allowed = scratch_path("outer2");
    LoadOptions options = {.allowed_folder = allowed.text};
    Loaded loaded =
        load_with(save_with_buffer("../../outer2/a.bin", "../../outer2/a.bin"), &options);
    ck_assert_msg(loaded.done, "%s", loaded.error.message);
    scene_free(&loaded.scene);
    loaded = load_with(save_with_buffer("../../outer2.bin", "../../outer2.bin"), &options);
    ck_assert_str_eq(loaded.error.message, "buffers[0]: ../../outer2.bin" OUTSIDE);
}
END_TEST

START_TEST(pipes_and_huge_files_are_refused_unread) {
    TestPath path = save_with_buffer("pipe", "a.bin");
    ck_assert_int_eq(mkfifo(scratch_path("outer/inner/pipe").text, 0600), 0);
    expect_error(path, "buffers[0]: pipe: not a regular file");
    ck_assert_int_eq(truncate(path.text, (off_t)5 << 30), 0);
    expect_error(path, "larger than the limit of 4096 MiB for a file");
}
END_TEST

START_TEST(only_regular_files_are_read_through_links) {
    TestPath path = save_with_buffer("link", "../data/a.bin"),
             link = scratch_path("outer/inner/link");
    ck_assert_int_eq(symlink("../data/a.bin", link.text), 0);
    expect_square(path);
    ck_assert_int_eq(mkfifo(scratch_path("outer/data/pipe").text, 0600), 0);
    static const char *const cases[][2] = {
        {"../data/pipe", "buffers[0]: link: not a regular file"},
        {"../data", "buffers[0]: link: not a regular file"},
        {"link", "buffers[0]: link: Too many levels of symbolic links"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        ck_assert(unlink(link.text) == 0 && symlink(cases[i][0], link.text) == 0);
        expect_error(path, cases[i][1]);
    }
    path = save_with_buffer("door/a.bin", "../../outer2/a.bin");
    ck_assert_int_eq(symlink("../../outer2", scratch_path("outer/inner/door").text), 0);
    expect_error(path, "buffers[0]: door/a.bin" OUTSIDE);
}
END_TEST

START_TEST(hidden_files_beside_the_models_folder_are_out_of_reach) {
    ck_assert(!mkdir(scratch_path("outer").text, 0700) &&
              !mkdir(scratch_path("outer/.private").text, 0700));
    expect_error(save_with_buffer("../.private/a.bin", "../.private/a.bin"),
                 "buffers[0]: ../.private/a.bin: hidden files outside the model's folder are not "
                 "read; move it there, or use --allow-files DIR");
    expect_square(save_with_buffer(".a.bin", ".a.bin"));
}
END_TEST

void add_file_tests(TCase *tests) {
    tcase_add_test(tests, a_glb_loads_and_its_header_is_checked);
    tcase_add_test(tests, a_byte_order_mark_and_crlf_change_nothing);
    tcase_add_loop_test(tests, uris_load_as_exporters_write_them, 0, LENGTH(uri_cases));
    tcase_add_test(tests, files_beyond_the_parent_folder_are_refused);
    tcase_add_test(tests, an_allowed_folder_is_within_reach_and_no_other);
    tcase_add_test(tests, only_regular_files_are_read_through_links);
    tcase_add_test(tests, hidden_files_beside_the_models_folder_are_out_of_reach);
    tcase_add_test(tests, pipes_and_huge_files_are_refused_unread);
}
