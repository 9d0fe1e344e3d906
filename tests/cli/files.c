/* What a command does to the file system, and what a failed one does not. */
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/cli/run.h"

#define RENDER "render model.gltf --size 16x16 "

enum { MODEL_FILES = 2 };

static mode_t mode_of(const char *name) {
    struct stat status;
    ck_assert_int_eq(lstat(scratch_path(name).text, &status), 0);
    return status.st_mode;
}

static const char *const failures[][2] = {
    {"render missing.gltf -o old.png", "missing.gltf: No such file"},
    {RENDER "-o old.png --stats missing/stats.json", "cannot write missing/stats.json"},
    {RENDER "-o old.png --stats /dev/full", "cannot write /dev/full: No space"},
    {RENDER "-o old.png --stats - >/dev/full", "cannot write to standard output"},
    {RENDER "-o {frame}.png --frames 3 --stats /dev/full", "No space"},
    {RENDER "-o /dev/full --stats old.png", "No space"},
    {RENDER "-o old.png --stats ./old.png", "--output and --stats"},
    {RENDER "-o {frame}.png --frames 3 --stats ./1.png", "--output and --stats"},
    {RENDER "-o ./model.gltf", "it is the scene itself"},
    {RENDER "-o old.png --stats model.gltf", "it is the scene itself"},
    {RENDER "--shader old.c -o old.png --stats ./old.c", "it is the shader"},
    {RENDER "--environment old.png -o old.png", "it is the environment"},
    {RENDER "--stats {frame}.json", "takes no {frame}"},
    {RENDER "--strict -o new.jpg", "new.jpg will be a PNG"},
    {RENDER "--strict -o old.png --ao-radius 1", "no effect without --ao"},
    {RENDER "--strict -o old.png --depth-range 1,2", "no effect without --depth"},
    {"bench model.gltf --size 16x16 -o old.png >/dev/full", "standard output"},
    /* The output is found wanting before the scene is opened. */
    {"render missing.gltf -o missing/new.png", "cannot write missing/new.png: No such file"},
    {"render missing.gltf -o old.png/new.png", "Not a directory"},
    {"render missing.gltf -o .", "Is a directory"},
};

START_TEST(a_failure_changes_no_file) {
    write_cube(1);
    write_scratch("old.png", "old", 3);
    expect_trouble(failures[_i][0], failures[_i][1]);
    expect_file_text("old.png", "old");
    ck_assert_int_eq(count_scratch_files(), MODEL_FILES + 1);
    RUN_OK(RENDER "-o /dev/null --stats /dev/null");
}
END_TEST

START_TEST(permissions_are_ordinary_or_kept) {
    write_cube(1);
    umask(027);
    RUN_OK(RENDER "-o out.png");
    ck_assert_uint_eq(mode_of("out.png"), S_IFREG | 0640);
    ck_assert_int_eq(chmod(scratch_path("out.png").text, 0604), 0);
    RUN_OK(RENDER "-o out.png");
    ck_assert_uint_eq(mode_of("out.png"), S_IFREG | 0604);
}
END_TEST

START_TEST(links_are_followed) {
    write_cube(1);
    ck_assert_int_eq(mkdir(scratch_path("links").text, 0777), 0);
    ck_assert_int_eq(symlink("../real.png", scratch_path("links/out.png").text), 0);
    for (int exists = 0; exists < 2; exists++) {
        RUN_OK(RENDER "-o links/out.png --size %dx1", 1 + exists);
        ck_assert(S_ISLNK(mode_of("links/out.png")));
        tw_pixels picture = read_picture("real.png");
        ck_assert_int_eq(picture.width, 1 + exists);
        picture_free(&picture);
    }
    ck_assert_int_eq(symlink("model.gltf", scratch_path("scene.png").text), 0);
    expect_trouble(RENDER "-o scene.png", "it is the scene itself");
    ck_assert_int_eq(symlink("loop.png", scratch_path("loop.png").text), 0);
    expect_trouble(RENDER "-o loop.png", "cannot write loop.png");
}
END_TEST

START_TEST(standard_output_is_written_in_place) {
    write_cube(1);
    RUN_OK(RENDER "-o out.png");
    RUN_OK(RENDER "-o %s >piped.png", _i ? "-" : "/dev/stdout");
    RUN_OK("diff out.png piped.png");
    write_scratch("log", "log\n", 4);
    char expected[sizeof(Run)] = "log\n";
    Run alone = RUN_OK(RENDER "--stats -");
    memcpy(expected + 4, alone.out, sizeof alone.out);
    RUN_OK(RENDER "--stats /dev/stdout >log");
    expect_file_text("log", expected);
}
END_TEST

/* Starts three frames, of which the second goes to a pipe, and reads that one's signature. The
   program cannot finish until its statistics have a reader, with a picture staged. */
static pid_t start_and_stall(void) {
    write_cube(1);
    ck_assert_int_eq(mkfifo(scratch_path("1.png").text, 0666), 0);
    ck_assert_int_eq(mkfifo(scratch_path("stats").text, 0666), 0);
    pid_t process = run_start(RENDER "--frames 3 -o {frame}.png --stats stats");
    int reader = open(scratch_path("1.png").text, O_RDONLY | O_CLOEXEC);
    char signature[4];
    ck_assert_int_eq(read(reader, signature, sizeof signature), sizeof signature);
    ck_assert_mem_eq(signature, "\x89PNG", sizeof signature);
    close(reader);
    return process;
}

START_TEST(pipes_stay_pipes_and_a_signal_leaves_no_file) {
    signal(SIGTERM, SIG_DFL);
    pid_t process = start_and_stall();
    if (_i) ck_assert_int_eq(kill(process, SIGTERM), 0);
    int reader = open(scratch_path("stats").text, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ck_assert_int_eq(run_finish(process).status, _i ? 128 + SIGTERM : 0);
    close(reader);
    ck_assert(S_ISFIFO(mode_of("1.png")));
    ck_assert_int_eq(count_scratch_files(), MODEL_FILES + (_i ? 2 : 4));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_failure_changes_no_file, 0, sizeof failures / sizeof *failures);
    tcase_add_test(tests, permissions_are_ordinary_or_kept);
    tcase_add_test(tests, links_are_followed);
    tcase_add_loop_test(tests, standard_output_is_written_in_place, 0, 2);
    tcase_add_loop_test(tests, pipes_stay_pipes_and_a_signal_leaves_no_file, 0, 2);
}
