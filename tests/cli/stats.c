/* Every command that renders gives the statistics that `render` does. */
#include "tests/cli/run.h"

#define OPTIONS "--size 48x32 --frames 3 --fps 30"

static const struct {
    const char *command, *run;
} commands[] = {
    {"profile builtin:game --gpu mali-g71", "mali-g71"},
    {"golden s.ini --update", "a"},
    {"lesson l.ini", "a"},
};

static json_t *frames_of(const char *command) {
    RUN_OK("%s " OPTIONS " --stats stats.json", command);
    json_t *stats = json_load_file(scratch_path("stats.json").text, 0, NULL);
    json_t *frames = json_incref(json_object_get(stats, "frames"));
    json_decref(stats);
    ck_assert_uint_eq(json_array_size(frames), 3);
    return frames;
}

START_TEST(a_run_has_the_frames_of_render) {
    static const char suite[] = "[a]\nscene = builtin:game\ngpu = mali-g71\n";
    static const char lesson[] =
        "format = 1\ntitle = T\nquestion = Q?\nscene = builtin:game\n[runs]\n"
        "a = A | render --gpu mali-g71\n[answer]\ntext = Yes.\n";
    write_scratch("s.ini", suite, strlen(suite));
    write_scratch("l.ini", lesson, strlen(lesson));
    json_t *expected = frames_of("render builtin:game --gpu mali-g71");
    json_t *frames = frames_of(commands[_i].command);
    for (size_t i = 0; i < 3; i++) {
        json_t *frame = json_array_get(frames, i);
        ck_assert_str_eq(json_string_value(json_object_get(frame, "run")), commands[_i].run);
        json_object_del(frame, "run");
    }
    ck_assert(json_equal(frames, expected));
    json_decref(frames);
    json_decref(expected);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_run_has_the_frames_of_render, 0,
                        sizeof commands / sizeof *commands);
}
