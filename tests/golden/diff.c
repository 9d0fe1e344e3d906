/* `tilewright diff` on two files and on two folders. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "images/png_write.h"
#include "tests/golden/fixtures.h"

/* Four pixels in a row, each written as 0xRRGGBBAA. */
#define WRITE_ROW(name, ...) write_row(name, (const uint32_t[4]){__VA_ARGS__})
#define BLACK 0x000000FFU
#define WHITE 0xFFFFFFFFU

static void write_png(const char *name, tw_pixels picture, bool gray16) {
    uint8_t *png;
    size_t size;
    ck_assert(png_encode_with(&picture, (PngOptions){.gray16 = gray16}, &png, &size, NULL));
    file_make_folders(scratch_path(name).text, 0777);
    write_scratch(name, png, size);
    free(png);
}

static void write_row(const char *name, const uint32_t colors[4]) {
    uint32_t pixels[4];
    for (int i = 0; i < 4; i++) pixels[i] = htobe32(colors[i]);
    write_png(name, (tw_pixels){pixels, sizeof pixels, 4, .height = 1}, false);
}

START_TEST(hidden_color_counts_only_if_asked_for) {
    WRITE_ROW("a.png", 0x11223300, 0x11223300, BLACK, BLACK);
    WRITE_ROW("b.png", 0xFFFFFF00, 0x11223300, BLACK, BLACK);
    WRITE_ROW("c.png", 0xFFFFFF01, 0x11223300, BLACK, BLACK);
    EXPECT_CONTAINS(RUN_OK("diff a.png b.png").out, "PSNR: inf");
    EXPECT_CONTAINS(expect_status(1, run("diff a.png b.png --hidden-color")).out, "1 of 4");
    EXPECT_CONTAINS(expect_status(1, run("diff a.png c.png")).out, "largest difference: 1\n");
}
END_TEST

START_TEST(a_mask_and_an_allowance_hold_to_the_last_pixel) {
    WRITE_ROW("a.png", BLACK, BLACK, BLACK, BLACK);
    WRITE_ROW("b.png", BLACK, 0x010000FF, WHITE, WHITE);
    WRITE_ROW("white.png", BLACK, BLACK, BLACK, WHITE);
    WRITE_ROW("layer.png", 0xFFFFFF00, 0, 0, BLACK);
    const char *mask = _i ? "layer.png" : "white.png";
    expect_status(1, run("diff a.png b.png --tolerated-pixels 2"));
    RUN_OK("diff a.png b.png --tolerated-pixels 3");
    EXPECT_CONTAINS(
        expect_status(1, run("diff a.png b.png --mask %s --tolerated-pixels 1", mask)).out,
        "2 of 3");
    RUN_OK("diff a.png b.png --mask %s --tolerated-pixels 2 -o marked.png", mask);
    WRITE_ROW("wanted.png", 0x101010FF, 0xFF04FBFF, 0xFFFF00FF, 0x103888FF);
    RUN_OK("diff marked.png wanted.png");
}
END_TEST

START_TEST(a_useless_mask_and_a_clashing_output_are_refused) {
    WRITE_ROW("a.png", BLACK, BLACK, BLACK, BLACK);
    WRITE_ROW("all.png", WHITE, WHITE, WHITE, WHITE);
    write_png("small.png", (tw_pixels){&(uint32_t){0}, 4, 1, .height = 1}, false);
    const ino_t input = inode_of("all.png");
    expect_trouble("diff a.png a.png --mask all.png", "hides every pixel");
    expect_trouble("diff a.png a.png --mask small.png", "is 1x1 and the picture 4x1");
    expect_trouble("diff a.png all.png -o all.png", "it is an actual picture");
    expect_trouble("diff a.png all.png --json all.png", "it is an actual picture");
    ck_assert(inode_of("all.png") == input);
    expect_status(1, run("diff small.png a.png -o marked.png"));
    tw_pixels marked = read_picture("marked.png");
    ck_assert(marked.width == 4 && memcmp(picture_row(&marked, 0) + 12, "\xFF\xFF\0", 3) == 0);
    picture_free(&marked);
}
END_TEST

START_TEST(all_16_bits_count) {
    write_png("a.png", (tw_pixels){(uint8_t[]){7, 7}, 2, 1, .height = 1}, true);
    write_png("b.png", (tw_pixels){(uint8_t[]){7, 8}, 2, 1, .height = 1}, true);
    write_png("narrow.png", (tw_pixels){(uint8_t[]){7, 7, 7, 255}, 4, 1, .height = 1}, false);
    EXPECT_CONTAINS(expect_status(1, run("diff a.png b.png")).out,
                    "largest difference: 1\nPSNR: 96.33");
    RUN_OK("diff a.png b.png --tolerance 1");
    RUN_OK("diff a.png narrow.png");
}
END_TEST

static void write_folders(void) {
    static const char *const dark[] = {"old/same.png", "new/same.png", "old/in/<b>.PNG",
                                       "old/gone.png", "new/fresh.png"};
    for (size_t i = 0; i < sizeof dark / sizeof *dark; i++)
        WRITE_ROW(dark[i], BLACK, BLACK, BLACK, BLACK);
    WRITE_ROW("new/in/<b>.PNG", BLACK, BLACK, BLACK, WHITE);
    write_text("new/log.txt", "no picture");
}

START_TEST(two_folders_give_every_report) {
    write_folders();
    for (int pass = 0; pass < 2; pass++) {
        ck_assert_str_eq(
            expect_status(
                1, run("diff old/ new -o new/out --report r.html --junit r.xml --json r.json"))
                .out,
            "failed  fresh.png: new: there is no expected picture\n"
            "failed  gone.png: missing: there is no actual picture\n"
            "failed  in/<b>.PNG: 1 of 4 pixels differ, by up to 255\n"
            "4 cases: 1 passed, 3 failed\nreport: r.html\nresults: new/out\n");
    }
    json_t *json = json_load_file(scratch_path("r.json").text, 0, NULL);
    const char *kinds[3], *marked;
    ck_assert_int_eq(json_unpack(json, "{s[{ss}{ss}{ss s{ss}}]}", "cases", "comparison", &kinds[0],
                                 "comparison", &kinds[1], "comparison", &kinds[2], "pictures",
                                 "difference", &marked),
                     0);
    ck_assert(!strcmp(kinds[0], "new") && !strcmp(kinds[1], "missing") &&
              !strcmp(kinds[2], "different"));
    ck_assert(inode_of(marked));
    json_decref(json);
    for (int is_page = 0; is_page < 2; is_page++) {
        char *text = read_text(is_page ? "r.html" : "r.xml", NULL);
        ck_assert(strstr(text, "in/&#60;b&#62;.PNG") && !strstr(text, "/<b>"));
        EXPECT_CONTAINS(text,
                        (is_page ? "largest difference, at 3, 0" : "tests=\"4\" failures=\"3\""));
        free(text);
    }
}
END_TEST

START_TEST(folders_take_masks_and_survive_a_bad_file) {
    write_folders();
    WRITE_ROW("masks/in/<b>.PNG", BLACK, BLACK, BLACK, WHITE);
    EXPECT_CONTAINS(expect_status(1, run("diff old new --mask masks")).out, "2 passed, 2 failed");
    write_text("new/gone.png", "cut short");
    EXPECT_CONTAINS(expect_status(2, run("diff old new")).out, "1 passed, 2 failed, 1 error");
    expect_trouble("diff old new/same.png", "new/same.png: Not a directory");
    expect_trouble("diff old absent", "absent: No such file");
    expect_trouble("diff old new --json new/same.png", "it is an actual picture");
    copy_scratch("new/log.txt", "empty/log.txt");
    expect_trouble("diff empty empty", "holds a PNG");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, hidden_color_counts_only_if_asked_for);
    tcase_add_loop_test(tests, a_mask_and_an_allowance_hold_to_the_last_pixel, 0, 2);
    tcase_add_test(tests, a_useless_mask_and_a_clashing_output_are_refused);
    tcase_add_test(tests, all_16_bits_count);
    tcase_add_test(tests, two_folders_give_every_report);
    tcase_add_test(tests, folders_take_masks_and_survive_a_bad_file);
}
