/* The command lines of a lesson. Those from its file can neither run native code nor write a file.
 */
#ifndef APP_LESSON_WORDS_H
#define APP_LESSON_WORDS_H

#include "app/lesson/lesson.h"

/* The first word of each kind of run. */
extern const NameTable run_kind_names;

/* The user's options that a lesson passes on to its runs. */
#define PASSED_ON ((OptionFilter){OPTIONS_DRAWING, OPTION_WRITES})

Options words_default(RunKind kind);

/* Checks a command line from the file, and applies its options. A scene, a program or a frame in it
   goes to `*subject`; with NULL there must be none. Paths come out relative to the working folder.
 */
TW_MUST_CHECK bool words_apply(Lesson *lesson, RunKind kind, const char *text, const char **subject,
                               Options *options, tw_error *error);

/* Whether two runs load, pose and look at a scene alike. */
bool runs_share_view(const LessonRun *a, const LessonRun *b);

/* The commands that draw a measured step's pictures and print the figures in its table, each on a
   line for a shell. NULL when memory runs out. */
const char *words_spell_step(Lesson *lesson, const Step *step);

/* The command that opens a picture in the viewer, or for a simulation draws it. NULL likewise. */
const char *words_spell_live(Pool *pool, const LessonRun *picture);

/* Fills lesson->command and lesson->view_command. */
TW_MUST_CHECK bool words_spell_commands(Lesson *lesson, tw_error *error);

/* Such a picture is about its single pixels, and is shown enlarged. */
static inline bool run_is_tiny(const LessonRun *run) {
    return run->kind == RUN_RENDER && run->options.run.render.width <= 240;
}

static inline bool run_is_animated(const LessonRun *run) {
    const Options *options = &run->options;
    return options->inspect.replay_frames > 1 ||
           (options->run.frames > 1 &&
            (options->run.load.animated || options->run.orbit_degrees != 0));
}

/* Adds to the lesson's note those of the user's options that a run's own replace. */
TW_MUST_CHECK bool words_note_overruled(Lesson *lesson, const OptionList *own, tw_error *error);

#endif
