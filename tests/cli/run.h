/* Runs the real program in the scratch folder, and makes the files that it reads. */
#ifndef TESTS_CLI_RUN_H
#define TESTS_CLI_RUN_H

#include <jansson.h>
#include <sys/types.h>

#include "images/picture.h"
#include "tests/support.h"

typedef struct Run {
    int status; /* the exit status, or 128 plus a signal */
    char out[32768], err[4096];
} Run;

/* The arguments are separated by spaces. A last word of >FILE appends standard output to it. */
Run run(const char *format, ...) TW_PRINTF(1, 2);

/* The two halves of `run`. */
pid_t run_start(const char *arguments);
Run run_finish(pid_t process);

/* As run_start. `prepare` is called in the new process, just before it becomes the program. */
pid_t run_start_after(void (*prepare)(void), const char *arguments);

/* Fails the test unless the command exits with 0 and no message. */
#define RUN_OK(...) expect_quiet_success(run(__VA_ARGS__))
Run expect_quiet_success(Run result);

/* Fails the test unless the command exits with 2, prints no result, and says `message`. */
void expect_trouble(const char *arguments, const char *message);

#define EXPECT_CONTAINS(text, part) ck_assert_msg(strstr(text, part), "no '%s' in: %s", part, text)

json_t *parse_json(const char *text);
tw_pixels read_picture(const char *name);
void expect_file_text(const char *name, const char *text);
int count_scratch_files(void);

/* Writes model.gltf and model.bin: white, unlit, one-sided triangles from xyz triples. */
void write_model(const float *positions, uint32_t triangle_count);
void write_cube(double size); /* around the origin */

#endif
