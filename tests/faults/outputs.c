/* A full disk, a closed pipe or a signal at any output of any command changes no file. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/golden/fixtures.h"

#define RENDER "render model.gltf --size 48x48 --threads 3 "

typedef struct Writer {
    const char *command;
    const char *outputs[8];
    bool prints;
} Writer;

static const Writer writers[] = {
    {RENDER "-o a.png --stats a.json", .outputs = {"a.png", "a.json"}},
    {RENDER "-o {frame}.png --frames 3", .outputs = {"0.png", "1.png", "2.png"}},
    {RENDER "-o a.gif --frames 3 --orbit 20 --stats a.json", .outputs = {"a.gif", "a.json"}},
    {RENDER "-o a.gif --replay 2", .outputs = {"a.gif"}},
    {RENDER "-o a.png --tile-stats a.csv --tile 1,1", {"a.png", "a.csv"}, .prints = true},
    {RENDER "-o a.png --depth d.png --normals n.png --ids i.png --id-legend i.json",
     .outputs = {"a.png", "d.png", "n.png", "i.png", "i.json"}},
    {"bench model.gltf --size 48x48 --frames 1 -o a.png", {"a.png"}, .prints = true},
    {"profile model.gltf --size 48x48 --gpu mali-g71 -o a.html", .outputs = {"a.html"}},
    {"lesson tiny.ini -o .", {"01-tiny.html", "index.html"}, .prints = true},
    {"core -o a.png --json a.json", {"a.png", "a.json"}, .prints = true},
    {"queues -o a.png --json a.json", {"a.png", "a.json"}, .prints = true},
    {"golden suite.ini --report a.html --junit a.xml --json a.json",
     {"a.html", "a.xml", "a.json"},
     .prints = true},
};

#define EACH_OUTPUT(output, writer) \
    for (const char *const *(output) = (writer)->outputs; *(output); (output)++)

static void write_inputs(void) {
    write_cube(1);
    write_text("tiny.ini", "format = 1\ntitle = Tiny\nquestion = Why?\nscene = builtin:layers\n"
                           "options = --size 48x48\n[runs]\none = One | render\n"
                           "[step Only]\ntext = Because.\npicture = It. | one\n"
                           "[answer]\ntext = So.\n");
    write_text("suite.ini", "scene = model.gltf\nsize = 48x48\n[cube]\n");
    RUN_OK(RENDER "-o cube.png");
}

/* Makes every output an old file, and returns the count of all files. */
static int age_outputs(const Writer *writer) {
    EACH_OUTPUT (output, writer) {
        unlink(scratch_path(*output).text);
        write_text(*output, "old");
    }
    return count_scratch_files();
}

/* `special` is an output that is not a regular file, or NULL. */
static void expect_untouched(const Writer *writer, const char *special, int file_count) {
    EACH_OUTPUT (output, writer) {
        if (*output == special) continue;
        char *text = read_text(*output, NULL);
        ck_assert_msg(strcmp(text, "old") == 0, "%s changed %s", writer->command, *output);
        free(text);
    }
    ck_assert_msg(count_scratch_files() == file_count, "%s left a file", writer->command);
}

static void expect_failure(Run result, const char *name, const char *cause) {
    expect_status(2, result);
    EXPECT_CONTAINS(result.err, name);
    EXPECT_CONTAINS(result.err, cause);
}

static rlim_t size_limit;

static void limit_file_size(void) {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){size_limit, size_limit});
}

static void close_the_reader(void) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) == 0) dup2(ends[1], STDOUT_FILENO);
}

/* A shell's background jobs inherit some of them as ignored. */
static void heed_signals(void) {
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    signal(SIGHUP, SIG_DFL);
}

static rlim_t size_of(const char *name) {
    size_t size;
    free(read_text(name, &size));
    return size;
}

START_TEST(a_full_disk_changes_no_file) {
    const Writer *writer = &writers[_i];
    write_inputs();
    int file_count = age_outputs(writer);
    expect_status(0, run("%s", writer->command));
    ck_assert_int_eq(count_scratch_files(), file_count);
    /* Room for all but the end of the largest. Times in a report vary in length. */
    EACH_OUTPUT (output, writer) {
        ck_assert_uint_gt(size_of(*output), 16);
        if (size_of(*output) - 16 > size_limit) size_limit = size_of(*output) - 16;
    }
    age_outputs(writer);
    expect_failure(run_finish(run_start_after(limit_file_size, writer->command)), "cannot write",
                   "File too large");
    expect_untouched(writer, NULL, file_count);
    size_limit = 0;
    EACH_OUTPUT (output, writer) {
        age_outputs(writer);
        ck_assert_int_eq(unlink(scratch_path(*output).text), 0);
        ck_assert_int_eq(symlink("/dev/full", scratch_path(*output).text), 0);
        expect_failure(run("%s", writer->command), *output, "No space left");
        expect_untouched(writer, *output, file_count);
    }
}
END_TEST

static void wait_a_moment_for(pid_t process) {
    siginfo_t state = {0};
    if (waitid(P_PID, (id_t)process, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid)
        ck_abort_msg("the program ended early: %s", run_finish(process).err);
    usleep(500);
}

typedef struct Stalled {
    pid_t process;
    int reader;
} Stalled;

/* Makes the output a pipe with no room, and returns once the command has opened it. */
static Stalled stall_at(const char *command, const char *output) {
    static const char filler[4096];
    const TestPath path = scratch_path(output);
    unlink(path.text);
    ck_assert_int_eq(mkfifo(path.text, 0666), 0);
    const int reader = open(path.text, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const int filling = open(path.text, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    ck_assert(reader >= 0 && filling >= 0);
    while (write(filling, filler, sizeof filler) > 0) continue;
    close(filling);
    const pid_t process = run_start_after(heed_signals, command);
    /* A pipe with no writer polls as hung up. */
    while (poll(&(struct pollfd){.fd = reader}, 1, 0) != 0) wait_a_moment_for(process);
    return (Stalled){process, reader};
}

START_TEST(a_closed_pipe_changes_no_file) {
    const Writer *writer = &writers[_i];
    write_inputs();
    const int file_count = age_outputs(writer);
    if (writer->prints) {
        expect_failure(run_finish(run_start_after(close_the_reader, writer->command)),
                       "standard output", "Broken pipe");
        expect_untouched(writer, NULL, file_count);
    }
    EACH_OUTPUT (output, writer) {
        age_outputs(writer);
        const Stalled stalled = stall_at(writer->command, *output);
        close(stalled.reader);
        expect_failure(run_finish(stalled.process), *output, "Broken pipe");
        expect_untouched(writer, *output, file_count);
    }
}
END_TEST

START_TEST(a_signal_changes_no_file) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    const Writer *writer = &writers[_i];
    write_inputs();
    int turn = _i;
    EACH_OUTPUT (output, writer) {
        const int file_count = age_outputs(writer), number = signals[turn++ % 3];
        const Stalled stalled = stall_at(writer->command, *output);
        ck_assert_int_eq(kill(stalled.process, number), 0);
        /* timeout(1) sends its signal twice. */
        if (turn % 2) ck_assert_int_eq(kill(stalled.process, number), 0);
        expect_status(128 + number, run_finish(stalled.process));
        close(stalled.reader);
        expect_untouched(writer, *output, file_count);
    }
}
END_TEST

START_TEST(a_signal_among_busy_threads_leaves_nothing) {
    write_inputs();
    const int file_count = count_scratch_files();
    const pid_t process =
        run_start_after(heed_signals, _i ? "lesson tiny.ini -o course --frames 100000 --threads 3"
                                         : RENDER "-o {frame}.png --frames 500 --size 1000x1000");
    while (count_scratch_files() < file_count + (_i ? 1 : 3)) wait_a_moment_for(process);
    for (int i = 0; i < 3; i++) ck_assert_int_eq(kill(process, SIGINT), 0);
    expect_status(128 + SIGINT, run_finish(process));
    ck_assert_int_eq(count_scratch_files(), file_count);
}
END_TEST

enum { GOLDENS = 40 };

/* Every golden is a PNG of one pixel, where the suite renders more. */
static int write_stale_suite(void) {
    write_cube(1);
    RUN_OK(RENDER "-o stale.png --size 1x1");
    size_t size;
    char *stale = read_text("stale.png", &size);
    char suite[16 * GOLDENS] = "scene = model.gltf\nsize = 48x48\n", name[16];
    for (int i = 0; i < GOLDENS; i++) {
        snprintf(name, sizeof name, "%02d.png", i);
        write_scratch(name, stale, size);
        snprintf(suite + strlen(suite), sizeof suite - strlen(suite), "[%02d]\n", i);
    }
    free(stale);
    write_text("suite.ini", "%s", suite);
    return count_scratch_files();
}

/* Each must be whole, as it was or as it should be. */
static int count_updated_goldens(void) {
    int updated = 0;
    for (int i = 0; i < GOLDENS; i++) {
        char name[16];
        snprintf(name, sizeof name, "%02d.png", i);
        tw_pixels picture = read_picture(name);
        ck_assert(picture.width == 1 || picture.width == 48);
        updated += picture.width == 48;
        picture_free(&picture);
    }
    return updated;
}

static void expect_an_update_to_mend_the_rest(void) {
    RUN_OK("golden suite.ini --update");
    ck_assert_int_eq(count_updated_goldens(), GOLDENS);
    RUN_OK("golden suite.ini");
}

START_TEST(an_update_that_runs_out_of_room_damages_no_golden) {
    const int file_count = write_stale_suite();
    size_limit = 4096;
    expect_failure(run_finish(run_start_after(limit_file_size, "golden suite.ini --update")),
                   "cannot", "File too large");
    ck_assert_int_lt(count_updated_goldens(), GOLDENS);
    /* A failure leaves its folder of results, and nothing else. */
    ck_assert_int_eq(access(scratch_path("suite-results").text, F_OK), 0);
    ck_assert_int_eq(count_scratch_files(), file_count + 1);
    expect_an_update_to_mend_the_rest();
}
END_TEST

START_TEST(an_update_that_is_stopped_damages_no_golden) {
    const int file_count = write_stale_suite();
    const ino_t stale = inode_of("00.png");
    /* The report keeps the command from ending before the signal. */
    ck_assert_int_eq(mkfifo(scratch_path("@report").text, 0666), 0);
    const pid_t process = run_start_after(heed_signals, "golden suite.ini --update --json @report");
    while (inode_of("00.png") == stale) wait_a_moment_for(process);
    const int number = _i ? SIGKILL : SIGINT;
    ck_assert_int_eq(kill(process, number), 0);
    expect_status(128 + number, run_finish(process));
    ck_assert_int_gt(count_updated_goldens(), 0);
    if (number != SIGKILL) ck_assert_int_eq(count_scratch_files(), file_count);
    expect_an_update_to_mend_the_rest();
}
END_TEST

void add_tests(TCase *tests) {
    const int count = sizeof writers / sizeof *writers;
    tcase_add_loop_test(tests, a_full_disk_changes_no_file, 0, count);
    tcase_add_loop_test(tests, a_closed_pipe_changes_no_file, 0, count);
    tcase_add_loop_test(tests, a_signal_changes_no_file, 0, count);
    tcase_add_loop_test(tests, a_signal_among_busy_threads_leaves_nothing, 0, 2);
    tcase_add_test(tests, an_update_that_runs_out_of_room_damages_no_golden);
    tcase_add_loop_test(tests, an_update_that_is_stopped_damages_no_golden, 0, 2);
}
