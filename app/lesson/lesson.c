#include "app/lesson/lesson.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/lesson/read.h"
#include "app/lesson/words.h"
#include "base/values.h"

bool lesson_blame(const Lesson *lesson, uint32_t line, tw_error *error) {
    tw_error_prefix(error, "%s:%u", lesson->origin, line);
    return false;
}

const char *lesson_unmark(Pool *pool, const char *marked) {
    char *plain = pool_allocate(pool, strlen(marked) + 1);
    for (char *end = plain; plain && *marked; marked++) {
        if (!strchr("{}`", *marked)) *end++ = *marked;
    }
    return plain;
}

static tw_description describe_run(const void *rows, uint32_t index) {
    return (tw_description){.name = ((const LessonRun *)rows)[index].name};
}

const LessonRun *lesson_find_run(const Lesson *lesson, const char *name, size_t length,
                                 tw_error *error) {
    if (!lesson->run_count) {
        tw_error_set(error, TW_ERROR_INVALID, "no run comes before this line; begin with [runs]");
        return NULL;
    }
    const NameTable names = {"run", lesson->run_count, describe_run, lesson->runs};
    uint32_t index;
    return names_find(&names, name, length, &index, error) ? &lesson->runs[index] : NULL;
}

static tw_description describe_builtin(const void *rows, uint32_t index) {
    return (tw_description){.name = ((const BuiltinFile *)rows)[index].name};
}

bool lesson_find_builtin(const char *name, uint32_t *index, tw_error *error) {
    const NameTable names = {"lesson", builtin_lessons_count, describe_builtin, builtin_lessons};
    return names_find(&names, name, strlen(name), index, error);
}

static bool choose_file(Lesson *lesson, const char *path, tw_error *error) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    lesson->origin = path;
    lesson->name =
        pool_print(&lesson->pool, "%.*s", dot ? (int)(dot - name) : (int)strlen(name), name);
    return lesson->name || TW_OUT_OF_MEMORY(error);
}

static bool choose_source(Lesson *lesson, const char *name, tw_error *error) {
    if (strpbrk(name, "./")) return choose_file(lesson, name, error);
    uint32_t index;
    if (value_count(name, 0, UINT32_MAX, &index)) {
        if (--index >= builtin_lessons_count) {
            return TW_FAIL(error, TW_ERROR_INVALID, "the lessons are numbered from 1 to %u",
                           builtin_lessons_count);
        }
    } else if (!lesson_find_builtin(name, &index, error)) {
        return access(name, F_OK) == 0 && choose_file(lesson, name, error);
    }
    lesson->name = lesson->origin = builtin_lessons[index].name;
    lesson->source = (const char *)builtin_lessons[index].bytes;
    return true;
}

Lesson *lesson_open(const char *name, const Options *user, tw_error *error) {
    Lesson *lesson = calloc(1, sizeof *lesson);
    if (!lesson) {
        (void)TW_OUT_OF_MEMORY(error);
        return NULL;
    }
    lesson->user = user;
    if (choose_source(lesson, name, error) && lesson_read(lesson, error) &&
        words_spell_commands(lesson, error)) {
        return lesson;
    }
    lesson_close(lesson);
    return NULL;
}

bool lesson_check_scene(const Lesson *lesson, tw_error *error) {
    return !lesson->user->lesson.scene || lesson->takes_scene ||
           TW_FAIL(
               error, TW_ERROR_INVALID,
               "%s depends on its own scenes; 'tilewright lesson' marks those that take --scene",
               lesson->origin);
}

static void note_run_inputs(LessonRun *run, FileSink sink) {
    run->options.simulation.inputs = sink;
    run_request_report_inputs(&run->options.run, sink);
}

void lesson_note_inputs(Lesson *lesson, FileSink sink) {
    if (!lesson->source) file_note(&sink, lesson->origin, "the lesson");
    for (uint32_t i = 0; i < lesson->run_count; i++) note_run_inputs(&lesson->runs[i], sink);
    for (Step *step = lesson->steps; step < lesson->steps + lesson->step_count; step++) {
        for (uint32_t i = 0; i < step->picture_count; i++)
            note_run_inputs(&step->pictures[i], sink);
        for (uint32_t i = 0; i < step->paragraph_count; i++)
            file_note(&sink, step->paragraphs[i].path, "part of the lesson");
    }
    note_run_inputs(&lesson->cover, sink);
}

void lesson_close(Lesson *lesson) {
    if (!lesson) return;
    for (uint32_t i = 0; i < lesson->run_count; i++) {
        free(lesson->runs[i].figures);
        free((void *)lesson->runs[i].picture.data);
    }
    pool_free(&lesson->pool);
    free(lesson);
}
