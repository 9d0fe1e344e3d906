#include "app/lesson/words.h"

#include <math.h>
#include <string.h>

#include "app/files/document.h"
#include "app/lesson/formula.h"
#include "app/report/text.h"
#include "scenes/builtin/builtin.h"

static const char *const run_kind_words[RUN_KIND_COUNT] = {"render", "core", "queues"};
const NameTable run_kind_names = {"command", RUN_KIND_COUNT, names_describe_word, run_kind_words};

Options words_default(RunKind kind) {
    return options_default(kind == RUN_RENDER ? OPTIONS_DRAWING | OPTIONS_OVERLAYS | OPTIONS_INSPECT
                                              : OPTIONS_SIMULATION);
}

typedef struct Words {
    char *word[LESSON_MAX_WORDS];
    uint32_t count;
} Words;

/* Splits at blanks outside quotes. */
static bool split(Lesson *lesson, const char *text, Words *words, tw_error *error) {
    static const char blanks[] = " \t";
    words->count = 0;
    for (text += strspn(text, blanks); *text; text += strspn(text, blanks)) {
        const bool quoted = *text == '"' || *text == '\'';
        const char *start = text + quoted;
        const char *end = quoted ? strchr(start, *text) : start + strcspn(start, blanks);
        if (!end) return TW_FAIL(error, TW_ERROR_INVALID, "a quote is not closed");
        if (words->count == LESSON_MAX_WORDS)
            return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "a command has at most %d words",
                           LESSON_MAX_WORDS);
        words->word[words->count] = pool_print(&lesson->pool, "%.*s", (int)(end - start), start);
        if (!words->word[words->count++]) return TW_OUT_OF_MEMORY(error);
        text = end + quoted;
    }
    return true;
}

static char *path_beside_lesson(Lesson *lesson, const char *name) {
    return pool_path_beside(&lesson->pool, lesson->source ? "" : lesson->origin, name, "");
}

/* An option that names a file is refused unless its row says that it only reads, so a new one is
   safe from the start. */
static bool admit(Lesson *lesson, OptionUse *use, tw_error *error) {
    const Option *option = use->option;
    if (option->flags & OPTION_RAISES_LIMITS)
        return TW_FAIL(error, TW_ERROR_INVALID,
                       "a lesson cannot raise limits; give %s to the command", option->name);
    const bool in_list = option->group == OPTIONS_SIMULATION && option->flags & OPTION_READS;
    if (in_list ? !strpbrk(use->value, "./\\") : !option_names_a_file(*use)) return true;
    if (in_list && strchr(use->value, ','))
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "a preset's file stands alone in --gpu");
    /* SPIR-V starts no compiler, and is checked and bounded as the shaders of a capture are. */
    const bool is_module =
        option->flags & OPTION_RUNS_CODE && file_has_extension(use->value, ".spv");
    if (is_module && builtin_file_find(builtin_shaders, use->value)) return true;
    if (!is_module && !(option->flags & OPTION_READS)) {
        return TW_FAIL(
            error, TW_ERROR_INVALID,
            "a lesson cannot use %s %s: it runs no compiler, writes no file and grants no access",
            option->name, use->value);
    }
    use->value = path_beside_lesson(lesson, use->value);
    return use->value || TW_OUT_OF_MEMORY(error);
}

/* A built-in subject gets its prefix, so that no file in the working folder takes its place. */
static char *place_subject(Lesson *lesson, RunKind kind, char *word) {
    if (strncmp(word, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) == 0) return word;
    if (kind == RUN_RENDER || strpbrk(word, "./\\")) return path_beside_lesson(lesson, word);
    return pool_print(&lesson->pool, BUILTIN_PREFIX "%s", word);
}

bool words_apply(Lesson *lesson, RunKind kind, const char *text, const char **subject,
                 Options *options, tw_error *error) {
    Words words;
    if (!split(lesson, text, &words, error)) return false;
    for (char *const *next = words.word, *const *end = next + words.count; next < end;) {
        if (**next == '-') {
            OptionUse use;
            if (!options_step(&next, end, options->groups, &use, error) ||
                !admit(lesson, &use, error) || !options_apply(options, use, NULL, error))
                return false;
        } else if (!subject || *subject) {
            return TW_FAIL(error, TW_ERROR_INVALID, "unexpected word '%s'", *next);
        } else {
            *subject = place_subject(lesson, kind, *next++);
            if (!*subject) return TW_OUT_OF_MEMORY(error);
        }
    }
    return true;
}

static bool same_use(OptionUse a, OptionUse b) {
    return a.option == b.option && (!a.value || strcasecmp(a.value, b.value) == 0);
}

static bool poses_within(const OptionList *some, const OptionList *all) {
    for (const OptionUse *use = some->uses; use < some->uses + some->count; use++) {
        bool found = !(use->option->flags & OPTION_POSES);
        for (uint32_t i = 0; i < all->count; i++) found |= same_use(*use, all->uses[i]);
        if (!found) return false;
    }
    return true;
}

bool runs_share_view(const LessonRun *a, const LessonRun *b) {
    return strcmp(a->options.run.scene, b->options.run.scene) == 0 &&
           a->options.run.load.keep_uvs == b->options.run.load.keep_uvs &&
           poses_within(&a->options.given, &b->options.given) &&
           poses_within(&b->options.given, &a->options.given);
}

bool words_note_overruled(Lesson *lesson, const OptionList *own, tw_error *error) {
    const OptionList *given = &lesson->user->given;
    for (const OptionUse *user = given->uses; user < given->uses + given->count; user++) {
        bool overruled = false;
        for (uint32_t i = 0; i < own->count; i++)
            overruled |= option_replaces(own->uses[i], *user) && !same_use(own->uses[i], *user);
        if (!overruled) continue;
        const char *earlier = lesson->overruled ? lesson->overruled : "";
        const char *note = pool_print(
            &lesson->pool, "Your %s %s does not apply to the runs that choose their own.",
            user->option->name, user->value);
        if (note && strstr(earlier, note)) continue;
        lesson->overruled =
            note ? pool_print(&lesson->pool, "%s%s%s", earlier, *earlier ? " " : "", note) : NULL;
        if (!lesson->overruled) return TW_OUT_OF_MEMORY(error);
    }
    return true;
}

static void write_command(FILE *stream, const char *command, const LessonRun *run) {
    fprintf(stream, "tilewright %s ", command);
    text_write_shell_operand(stream, run->options.run.scene);
    options_write(stream, &run->options.given, (OptionFilter){run->options.groups, 0});
}

static void write_picture(FILE *stream, const LessonRun *run) {
    write_command(stream, run_kind_words[run->kind], run);
    fprintf(stream, " -o picture.%s\n", run_is_animated(run) ? "gif" : "png");
}

static bool step_shows(const Step *step, const LessonRun *run, const Figure *figure) {
    for (uint32_t i = 0; !isnan(figure->value) && i < step->column_count; i++) {
        if (formula_reads(step->columns[i].formula.text, run, figure)) return true;
    }
    return false;
}

/* A row whose columns only compare pictures gets a picture. A simulation prints all its figures. */
static void write_row(FILE *stream, const Step *step, const LessonRun *run) {
    uint32_t shown = 0;
    write_command(stream, run_kind_words[run->kind], run);
    for (uint32_t i = 0; run->kind == RUN_RENDER && i < run->figure_count; i++) {
        if (step_shows(step, run, &run->figures[i]))
            fprintf(stream, "%s%s", shown++ ? "," : " --figures ", run->figures[i].name);
    }
    if (run->kind == RUN_RENDER && !shown) fprintf(stream, " -o %s.png", run->name);
    fputc('\n', stream);
}

const char *words_spell_step(Lesson *lesson, const Step *step) {
    Document lines;
    const bool open = document_open(&lines, NULL);
    for (uint32_t i = 0; open && i < step->picture_count; i++)
        write_picture(lines.stream, &step->pictures[i]);
    for (uint32_t i = 0; open && i < step->row_count; i++)
        write_row(lines.stream, step, step->rows[i]);
    const char *commands =
        open && document_flush(&lines, NULL) ? pool_print(&lesson->pool, "%s", lines.text) : NULL;
    document_close(&lines);
    return commands;
}

const char *words_spell_live(Pool *pool, const LessonRun *picture) {
    Document line;
    const bool open = document_open(&line, NULL);
    if (open && picture->kind == RUN_RENDER) write_command(line.stream, "view", picture);
    if (open && picture->kind != RUN_RENDER) write_picture(line.stream, picture);
    const char *command =
        open && document_flush(&line, NULL) ? pool_print(pool, "%s", line.text) : NULL;
    document_close(&line);
    return command;
}

bool words_spell_commands(Lesson *lesson, tw_error *error) {
    Document rest;
    if (!document_open(&rest, error)) return false;
    text_write_shell_word(rest.stream, lesson->origin);
    if (lesson->user->lesson.scene && lesson->takes_scene) {
        fputs(" --scene ", rest.stream);
        text_write_shell_word(rest.stream, lesson->user->lesson.scene);
    }
    if (!lesson->user->lesson.scene || lesson->takes_scene)
        options_write(rest.stream, &lesson->user->given, PASSED_ON);
    bool spelled = document_flush(&rest, error);
    if (spelled) {
        lesson->command = pool_print(&lesson->pool, "tilewright lesson %s", rest.text);
        lesson->view_command = pool_print(&lesson->pool, "tilewright view --lesson %s", rest.text);
        spelled = (lesson->command && lesson->view_command) || TW_OUT_OF_MEMORY(error);
    }
    document_close(&rest);
    return spelled;
}
