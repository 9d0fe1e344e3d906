#include <unistd.h>

#include "app/lesson/course.h"
#include "app/run/stats.h"
#include "cli/commands.h"

static const char *find_conflict(const Options *options) {
    const LessonOptions *asked = &options->lesson;
    if (asked->course && (asked->all || options->operand_count || options->files.stats))
        return "--course chooses the lessons, so it goes with no name, --all or --stats";
    if (asked->live && !options->files.output) return "--live goes with -o FOLDER";
    if (asked->glossary && (asked->source || options->files.output || options->files.stats))
        return "--glossary only prints; a course that -o writes has its own";
    if (asked->source &&
        (!options->operand_count || asked->all || options->files.output || options->files.stats))
        return "--source prints one built-in lesson, and takes only its name";
    if (options->files.stats && (asked->all || options->files.output))
        return "--stats takes one lesson, without --all or -o";
    if (!options->operand_count && !asked->all && !asked->course &&
        (options->files.output || options->files.stats || asked->scene || asked->answers))
        return "name a lesson, or give --all";
    return NULL;
}

static void list_lessons(Lesson *const *lessons, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        printf("%-17s %2u. %s%s\n", lessons[i]->name, i + 1, lessons[i]->title,
               lessons[i]->takes_scene ? " [--scene]" : "");
    }
    if (isatty(STDOUT_FILENO)) puts("\nRun one with 'tilewright lesson NAME', or by its number.");
}

static bool print_lessons(const Options *options, Lesson *const *lessons, uint32_t count,
                          tw_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (!lesson_measure(lessons[i], &console_warnings, error) ||
            !console_check_strict(options->files.strict, error)) {
            return false;
        }
        if (i) fputs("\n\n", stdout);
        lesson_print(lessons[i], stdout);
        if (!console_flush(error)) return false;
    }
    return true;
}

static bool write_stats(const Options *options, Lesson *lesson, tw_error *error) {
    Document lines = {0};
    Outputs outputs = {0};
    lesson_note_inputs(lesson, outputs_sparing(&outputs));
    bool done = outputs_claim(&outputs, options->files.stats, "--stats", error) &&
                document_open(&lines, error);
    lesson->stats = lines.stream;
    done = done && lesson_measure(lesson, &console_warnings, error) &&
           console_check_strict(options->files.strict, error);
    if (done && !outputs_is_standard(options->files.stats)) lesson_print(lesson, stdout);
    done = done && console_flush(error) &&
           stats_stage(&lines, 0, &outputs, options->files.stats, error) &&
           outputs_commit(&outputs, error);
    outputs_close(&outputs);
    document_close(&lines);
    return done;
}

static void show_progress(const Course *course, uint32_t index) {
    if (!isatty(STDERR_FILENO)) return;
    fprintf(stderr, "tilewright: lesson %u of %u\n", index + 1, course->syllabus->count);
}

static bool print_glossary(const Syllabus *syllabus, tw_error *error) {
    Glossary glossary;
    const bool gathered = glossary_gather(&glossary, syllabus->lessons, syllabus->count, error);
    if (gathered) glossary_print(&glossary, stdout);
    glossary_free(&glossary);
    return gathered;
}

static bool use_lessons(const Options *options, const Syllabus *syllabus, tw_error *error) {
    const LessonOptions *asked = &options->lesson;
    Lesson *const *lessons = syllabus->lessons;
    const uint32_t count = syllabus->count;
    const bool is_course = asked->all || asked->course;
    if (asked->glossary) return print_glossary(syllabus, error);
    if (!is_course && !options->operand_count) {
        list_lessons(lessons, count);
        return true;
    }
    if (asked->source) {
        if (lessons[0]->source) fputs(lessons[0]->source, stdout);
        return lessons[0]->source ||
               TW_FAIL(error, TW_ERROR_INVALID, "--source prints a built-in lesson, not a file");
    }
    if (!is_course && !lesson_check_scene(lessons[0], error)) return false;
    if (options->files.stats) return write_stats(options, lessons[0], error);
    if (!options->files.output) return print_lessons(options, lessons, count, error);
    return course_write(
        &(Course){syllabus, options->files.output, asked->live, .progress = show_progress}, options,
        error);
}

ExitStatus command_lesson(const Options *options, tw_error *error) {
    const char *conflict = find_conflict(options);
    if (conflict) {
        tw_error_set(error, TW_ERROR_INVALID, "%s", conflict);
        return EXIT_TROUBLE;
    }
    /* With --all, a lesson that is named follows the built-in ones. */
    const LessonOptions *asked = &options->lesson;
    Syllabus syllabus = {0};
    bool done = true;
    if (asked->course) {
        done = syllabus_read(&syllabus, asked->course, options, error);
    } else if (asked->all || !options->operand_count) {
        done = syllabus_add_builtins(&syllabus, options, error);
    }
    done = done &&
           (!options->operand_count ||
            syllabus_add(&syllabus, options->operands[0], options, error)) &&
           use_lessons(options, &syllabus, error);
    syllabus_free(&syllabus);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}
