/* A Check test against a golden image, with no tolerance: every machine gives the same bits. The
   image was made by `tilewright render builtin:chart --size 160x90 --msaa 4 -o chart.png`. */
#include <check.h>
#include <tilewright/model.h>

static const char *golden_path = "chart.png";

START_TEST(the_chart_matches_its_golden_image) {
    const tw_render_desc desc = {
        .width = 160, .height = 90, .samples = 4, .backend = (tw_backend)_i};
    tw_error error;
    tw_pixels actual, golden;
    tw_model *model = tw_model_load(&(tw_model_desc){.path = "builtin:chart"}, &error);
    ck_assert_msg(model && tw_model_render(model, &desc, &actual, &error), "%s", error.message);
    ck_assert_msg(tw_png_read(golden_path, &golden, &error), "%s", error.message);
    if (tw_pixels_compare(&actual, &golden, 0).pixels) {
        bool kept = tw_png_write("chart-actual.png", &actual, &error);
        ck_abort_msg("the picture has changed: %s", kept ? "see chart-actual.png" : error.message);
    }
    tw_png_free(&golden);
    tw_model_destroy(model);
}
END_TEST

int main(int argc, char **argv) {
    if (argc > 1) golden_path = argv[1];
    TCase *tests = tcase_create("golden");
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, the_chart_matches_its_golden_image, 0, TW_BACKEND_COUNT);
    Suite *suite = suite_create("pictures");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
