#include "app/lesson/course.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/files/document.h"
#include "app/files/interrupt.h"
#include "app/inspect/inspection.h"
#include "app/lesson/html.h"
#include "app/lesson/runs.h"
#include "app/lesson/shown_files.h"
#include "app/lesson/words.h"
#include "app/report/console.h"
#include "app/report/page.h"
#include "base/file.h"

static bool path_in(const Course *course, const char *name, char path[PATH_MAX], tw_error *error) {
    return snprintf(path, PATH_MAX, "%s/%s", course->folder, name) < PATH_MAX ||
           TW_FAIL(error, TW_ERROR_INVALID, "the folder's name is too long");
}

/* Puts a bitmap in the page if it was drawn, and frees it. */
static bool place(FILE *page, const char *caption, Bitmap *bitmap, bool drawn, tw_error *error) {
    const tw_pixels pixels = bitmap_pixels(bitmap);
    drawn = drawn && page_picture(page, caption, &pixels, error);
    bitmap_free(bitmap);
    return drawn;
}

static bool draw_simulation(FILE *page, const LessonRun *picture, tw_error *error) {
    Fonts *fonts = fonts_open(error);
    Bitmap bitmap = {0};
    const bool drawn = fonts && runs_draw_simulation(picture, fonts, &bitmap, error);
    fonts_close(fonts);
    return place(page, picture->label, &bitmap, drawn, error);
}

bool course_illustrate(FILE *page, const Paragraph *paragraph, tw_error *error) {
    Fonts *fonts = fonts_open(error);
    Bitmap bitmap = {0};
    const bool drawn = fonts && illustration_draw(paragraph, fonts, &bitmap, error);
    fonts_close(fonts);
    return place(page, paragraph->plain, &bitmap, drawn, error);
}

/* It goes through a file, so that it is the very picture that its command writes. */
static bool draw_render(FILE *page, const Course *course, const LessonRun *picture,
                        tw_error *error) {
    char name[64], path[PATH_MAX];
    snprintf(name, sizeof name, ".tilewright-%d.%s", (int)getpid(),
             run_is_animated(picture) ? "gif" : "png");
    if (!path_in(course, name, path, error)) return false;
    const FileRequest files = {path, .strict = picture->options.files.strict};
    InspectOptions asked = picture->options.inspect;
    asked.silent = true;
    uint8_t *bytes = NULL;
    size_t size;
    Cleanup cleanup = cleanup_of_path(path);
    interrupt_add(&cleanup);
    const bool drawn = inspection_run(&picture->options.run, &files, &asked, error) &&
                       file_read(path, &bytes, &size, error);
    unlink(path);
    interrupt_drop(&cleanup);
    if (drawn) page_png(page, picture->label, bytes, size);
    free(bytes);
    return drawn;
}

bool course_draw(FILE *page, const Course *course, const Lesson *lesson, const LessonRun *picture,
                 tw_error *error) {
    return (picture->kind == RUN_RENDER ? draw_render(page, course, picture, error)
                                        : draw_simulation(page, picture, error)) ||
           lesson_blame(lesson, picture->line, error);
}

static bool stage_page(const Course *course, uint32_t index, Outputs *pages, tw_error *error) {
    Document page;
    char path[PATH_MAX];
    bool staged = document_open(&page, error) &&
                  path_in(course, html_page_name(course, index).text, path, error) &&
                  html_write_page(page.stream, course, index, error) &&
                  document_stage(&page, pages, path, error);
    document_close(&page);
    return staged;
}

static bool write_pages(Course *course, const Options *user, Outputs *pages, tw_error *error) {
    const Syllabus *syllabus = course->syllabus;
    const FileSink inputs = outputs_sparing(pages);
    bool has_glossary = false;
    file_note(&inputs, syllabus->path, "the course");
    for (uint32_t i = 0; i < syllabus->count; i++) {
        lesson_note_inputs(syllabus->lessons[i], inputs);
        has_glossary |= syllabus->lessons[i]->format >= 2;
    }
    if (has_glossary &&
        !glossary_gather(&course->glossary, syllabus->lessons, syllabus->count, error))
        return false;
    char index[PATH_MAX]; /* the last page's path */
    for (uint32_t i = 0; i < html_page_count(course); i++) {
        if (!path_in(course, html_page_name(course, i).text, index, error) ||
            !outputs_claim(pages, index, "--output", error)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < html_page_count(course); i++) {
        if (i < syllabus->count) {
            course->progress(course, i);
            if (!lesson_measure(syllabus->lessons[i], &console_warnings, error)) return false;
        }
        if (!stage_page(course, i, pages, error)) return false;
    }
    if (!console_check_strict(user->files.strict, error)) return false;
    puts(index);
    return console_flush(error) && outputs_commit(pages, error);
}

bool course_write(Course *course, const Options *user, tw_error *error) {
    if (strcmp(course->folder, "-") == 0 || strstr(course->folder, "{frame}"))
        return TW_FAIL(error, TW_ERROR_INVALID, "-o takes a folder, not '%s'", course->folder);
    Cleanup folder = cleanup_of_path(course->folder);
    const sigset_t held = interrupt_hold();
    const int failure = mkdir(course->folder, 0777) == 0 ? 0 : errno;
    if (!failure) interrupt_add(&folder);
    interrupt_release(&held);
    if (failure && failure != EEXIST) {
        return TW_FAIL(error, TW_ERROR_SYSTEM, "cannot make the folder %s: %s", course->folder,
                       strerror(failure));
    }
    Outputs pages = {0};
    const bool written = write_pages(course, user, &pages, error);
    outputs_close(&pages);
    glossary_free(&course->glossary);
    if (!failure && !written) rmdir(course->folder);
    interrupt_drop(&folder);
    return written;
}
