#include "app/lesson/syllabus.h"

#include <string.h>

#include "app/lesson/read.h"
#include "base/require.h"
#include "base/sections.h"

bool syllabus_add(Syllabus *syllabus, const char *name, const Options *user, tw_error *error) {
    REQUIRE(syllabus->count < SYLLABUS_MAX_LESSONS, "a course has at most %d lessons",
            SYLLABUS_MAX_LESSONS);
    Lesson *lesson = lesson_open(name, user, error);
    if (lesson) syllabus->lessons[syllabus->count++] = lesson;
    return lesson;
}

bool syllabus_add_builtins(Syllabus *syllabus, const Options *user, tw_error *error) {
    for (uint32_t i = 0; i < builtin_lessons_count; i++) {
        if (!syllabus_add(syllabus, builtin_lessons[i].name, user, error)) return false;
    }
    return true;
}

/* Numbers are refused, since they change when a built-in lesson is added. */
static bool add_chosen(Syllabus *syllabus, const char *name, const Options *user, tw_error *error) {
    REQUIRE(name[strspn(name, "0123456789")], "give the lesson's name, and not its number");
    uint32_t index;
    if (!strpbrk(name, "./\\"))
        return lesson_find_builtin(name, &index, error) &&
               syllabus_add(syllabus, name, user, error);
    const char *path = pool_path_beside(&syllabus->pool, syllabus->path, name, "");
    return path ? syllabus_add(syllabus, path, user, error) : TW_OUT_OF_MEMORY(error);
}

static bool read_line(Syllabus *syllabus, const SectionLine *line, uint32_t *format,
                      const Options *user, tw_error *error) {
    enum { FORMAT, TITLE, ABOUT, LESSON, KEY_COUNT };
    static const char *const words[KEY_COUNT] = {"format", "title", "about", "lesson"};
    static const NameTable names = {"key of a course", KEY_COUNT, names_describe_word, words};
    uint32_t key;
    REQUIRE(line->value, "a course has no headings");
    if (!names_find(&names, line->key, strlen(line->key), &key, error)) return false;
    REQUIRE(*line->value, "%s has no value", words[key]);
    if (key == FORMAT) return lesson_read_format(line->value, format, error);
    if (key == LESSON) return add_chosen(syllabus, line->value, user, error);
    const char **text = key == TITLE ? &syllabus->title : &syllabus->about;
    REQUIRE(!*text, "this key is given twice");
    *text = pool_print(&syllabus->pool, "%s", line->value);
    return *text || TW_OUT_OF_MEMORY(error);
}

bool syllabus_read(Syllabus *syllabus, const char *path, const Options *user, tw_error *error) {
    Sections sections = {.prose = true};
    uint32_t format = 0;
    syllabus->path = path;
    bool read = sections_load(&sections, path, error);
    for (uint32_t i = 0; read && i < sections.count; i++) {
        read = read_line(syllabus, &sections.lines[i], &format, user, error);
        if (!read) tw_error_prefix(error, "%s:%u", path, sections.lines[i].number);
    }
    sections_free(&sections);
    if (!read) return false;
    const char *missing = !format            ? "format = 2"
                          : !syllabus->title ? "title ="
                          : !syllabus->count ? "lesson ="
                                             : NULL;
    REQUIRE(!missing, "%s: the course has no '%s'", path, missing);
    return true;
}

void syllabus_free(Syllabus *syllabus) {
    for (uint32_t i = 0; i < syllabus->count; i++) lesson_close(syllabus->lessons[i]);
    pool_free(&syllabus->pool);
    *syllabus = (Syllabus){0};
}
