#include "app/lesson/words.h"

#include <string.h>

#include "app/report/text.h"
#include "scenes/builtin/builtin.h"

enum {
    GIVEN_GROUPS = OPTIONS_FRAMES | OPTIONS_PIPELINE,
    RUN_GROUPS = GIVEN_GROUPS | OPTIONS_OVERLAYS | OPTIONS_INSPECT,
};

static const char *const run_kind_words[RUN_KIND_COUNT] = {"render"};
const NameTable run_kind_names = {"command", RUN_KIND_COUNT, names_describe_word, run_kind_words};

/* A NULL word means that memory ran out. */
static bool add(Words *words, char *word, tw_error *error) {
    if (!word) return TW_OUT_OF_MEMORY(error);
    if (words->count == LESSON_MAX_WORDS) {
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "a command has at most %d words",
                       LESSON_MAX_WORDS);
    }
    words->word[words->count++] = word;
    return true;
}

bool words_append(Words *words, const Words *more, tw_error *error) {
    for (uint32_t i = 0; i < more->count; i++) {
        if (!add(words, more->word[i], error)) return false;
    }
    return true;
}

bool words_split(Lesson *lesson, const char *text, Words *words, tw_error *error) {
    static const char blanks[] = " \t";
    words->count = 0;
    for (text += strspn(text, blanks); *text; text += strspn(text, blanks)) {
        const bool quoted = *text == '"' || *text == '\'';
        const char *start = text + quoted;
        const char *end = quoted ? strchr(start, *text) : start + strcspn(start, blanks);
        if (!end) return TW_FAIL(error, TW_ERROR_INVALID, "a quote is not closed");
        if (!add(words, lesson_keep(lesson, "%.*s", (int)(end - start), start), error))
            return false;
        text = end + quoted;
    }
    return true;
}

static tw_description describe_option(const void *groups, uint32_t index) {
    const OptionInfo option = options_describe(index);
    return (tw_description){.name = option.group & *(const uint32_t *)groups ? option.name : NULL};
}

/* Reads the option at `*next`, in any of its spellings, and steps over it and its value. */
static bool next_option(char *const **next, char *const *end, uint32_t groups, OptionInfo *option,
                        const char **value, tw_error *error) {
    const NameTable names = {"option", options_count(), describe_option, &groups};
    const char *word = *(*next)++;
    if (strcmp(word, "-o") == 0) word = "--output";
    const size_t length = strcspn(word, "=");
    uint32_t index;
    if (!names_find(&names, word, length, &index, error)) return false;
    *option = options_describe(index);
    *value = word[length] ? word + length + 1 : NULL;
    if (*value && !option->placeholder)
        return TW_FAIL(error, TW_ERROR_INVALID, "%s takes no value", option->name);
    if (*value || !option->placeholder) return true;
    if (*next == end || strncmp(**next, "--", 2) == 0)
        return TW_FAIL(error, TW_ERROR_INVALID, "%s needs %s", option->name, option->placeholder);
    *value = *(*next)++;
    return true;
}

static bool add_option(Lesson *lesson, Words *words, const char *name, const char *value,
                       tw_error *error) {
    return add(words, lesson_keep(lesson, "%s", name), error) &&
           (!value || add(words, lesson_keep(lesson, "%s", value), error));
}

static char *path_beside_lesson(Lesson *lesson, const char *name) {
    const char *slash = !lesson->source && *name != '/' ? strrchr(lesson->origin, '/') : NULL;
    const int folder = slash ? (int)(slash - lesson->origin) + 1 : 0;
    char *path = lesson_keep(lesson, "%.*s%s", folder, lesson->origin, name);
    for (char *c = path ? path + folder : NULL; c && *c; c++) {
        if (*c == '\\') *c = '/';
    }
    return path;
}

/* Any other option that names a file is refused, so a new one is safe before it is listed here. */
static bool only_reads(const OptionInfo *option) {
    return strcmp(option->name, "--gpu") == 0 || strcmp(option->name, "--environment") == 0;
}

static bool admit_option(Lesson *lesson, const OptionInfo *option, const char *value,
                         Words *options, tw_error *error) {
    if (value && option_names_a_file(option, value)) {
        if (!only_reads(option)) {
            return TW_FAIL(error, TW_ERROR_INVALID,
                           "a lesson cannot use %s %s: it runs no code, writes no file and grants "
                           "no access",
                           option->name, value);
        }
        value = path_beside_lesson(lesson, value);
        if (!value) return TW_OUT_OF_MEMORY(error);
    }
    return add_option(lesson, options, option->name, value, error);
}

bool words_admit(Lesson *lesson, const Words *written, char **scene, Words *options,
                 tw_error *error) {
    for (char *const *next = written->word, *const *end = next + written->count; next < end;) {
        if (**next == '-') {
            OptionInfo option;
            const char *value;
            if (!next_option(&next, end, RUN_GROUPS, &option, &value, error) ||
                !admit_option(lesson, &option, value, options, error)) {
                return false;
            }
        } else if (!scene || *scene) {
            return TW_FAIL(error, TW_ERROR_INVALID, "unexpected word '%s'", *next);
        } else {
            const bool builtin = strncmp(*next, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) == 0;
            *scene = builtin ? *next : path_beside_lesson(lesson, *next);
            if (!*scene) return TW_OUT_OF_MEMORY(error);
            next++;
        }
    }
    return true;
}

bool words_take_given(Lesson *lesson, const Options *user, tw_error *error) {
    if (!user->argument_count) return true;
    for (char *const *next = user->arguments, *const *end = next + user->argument_count;
         next < end && strcmp(*next, "--") != 0;) {
        if (**next != '-' || !(*next)[1]) {
            next++;
            continue;
        }
        OptionInfo option;
        const char *value;
        if (!next_option(&next, end, UINT32_MAX, &option, &value, error)) return false;
        if (!(option.group & GIVEN_GROUPS) || strcmp(option.name, "--output") == 0) continue;
        if (!add_option(lesson, &lesson->given, option.name, value, error)) return false;
    }
    return true;
}

bool words_parse(LessonRun *run, tw_error *error) {
    /* A setting that all runs share need not mean anything to each backend. */
    const SceneWarnings unheard = {0};
    return options_parse(&run->options, (OptionSyntax){RUN_GROUPS, 1}, (int)run->words.count,
                         run->words.word, &unheard, error);
}

static void write_words(FILE *stream, const Words *words) {
    for (uint32_t i = 0; i < words->count; i++) {
        fputc(' ', stream);
        text_write_shell_word(stream, words->word[i]);
    }
}

static void write_command(FILE *stream, const LessonRun *run) {
    fprintf(stream, "tilewright %s", run_kind_words[run->kind]);
    write_words(stream, &run->words);
}

void words_write_run(FILE *stream, const LessonRun *run) {
    write_command(stream, run);
    if (run->kind == RUN_RENDER) fputs(" --stats -", stream);
}

void words_write_picture(FILE *stream, const LessonRun *run) {
    write_command(stream, run);
    fprintf(stream, " -o picture.%s", run_is_animated(run) ? "gif" : "png");
}

void words_write_lesson(FILE *stream, const Lesson *lesson, const char *command) {
    fprintf(stream, "tilewright %s ", command);
    text_write_shell_word(stream, lesson->origin);
    if (lesson->takes_scene && lesson->given_scene) {
        fputs(" --scene ", stream);
        text_write_shell_word(stream, lesson->given_scene);
    }
    write_words(stream, &lesson->given);
}
