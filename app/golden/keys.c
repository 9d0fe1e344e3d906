#include "app/golden/keys.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "app/files/pattern.h"
#include "app/golden/launch.h"
#include "base/names.h"
#include "base/require.h"
#include "base/text.h"
#include "base/values.h"
#include "scenes/builtin/builtin.h"

enum { OTHER_RENDER_GROUPS = OPTIONS_AUXILIARY | OPTIONS_OVERLAYS | OPTIONS_INSPECT };

static tw_description describe_key(const void *rows, uint32_t index) {
    static const char *const own[KEY_OPTION] = {
        "format",       "scene",   "exclude",  "program",        "env",    "views",  "images",
        "check-frames", "goldens", "expected", "unused-goldens", "budget", "timeout"};
    (void)rows;
    if (index < KEY_OPTION) return (tw_description){.name = own[index]};
    const Option *option = option_at(index - KEY_OPTION);
    return (tw_description){.name = option->group & (CASE_OPTION_GROUPS | OTHER_RENDER_GROUPS)
                                        ? option->name + 2
                                        : NULL};
}

char *key_path(GoldenSuite *suite, const char *name, const char *suffix) {
    return pool_path_beside(&suite->pool, suite->path, name, suffix);
}

const Key *keys_find(KeyList list, KeyKind kind) {
    for (uint32_t i = list.count; i--;) {
        if (list.keys[i].kind == kind) return &list.keys[i];
    }
    return NULL;
}

static bool read_switch(Key *key, const char *value, tw_error *error) {
    static const char *const words[] = {"off", "on", "false", "true", "no", "yes", "0", "1"};
    static const NameTable names = {"switch value", 8, names_describe_word, words};
    uint32_t word;
    if (!names_find(&names, value, strlen(value), &word, error)) return false;
    key->off = word % 2 == 0;
    return true;
}

/* People write `set = pls = off` and `size = 64 x 64`. */
static void drop_blanks_around_marks(char *value) {
    char *kept = value;
    for (const char *c = value; *c; c++) {
        bool beside_mark =
            strchr("=,xX", c[strspn(c, " \t")]) || (kept > value && strchr("=,xX", kept[-1]));
        if (!isblank((unsigned char)*c) || !beside_mark) *kept++ = *c;
    }
    *kept = 0;
}

static bool read_option(Key *key, GoldenSuite *suite, const Option *option, char *value,
                        bool allow_code, tw_error *error) {
    REQUIRE(
        option->group != OPTIONS_AUXILIARY || !(option->flags & OPTION_WRITES),
        "a case writes no files; choose what it checks with 'images = color, depth, normals, ids'");
    REQUIRE(option->group & (CASE_OPTION_GROUPS | OPTIONS_AUXILIARY),
            "a case checks the plain color image, so it cannot use %s", option->name + 2);
    key->use.option = option;
    if (!option->placeholder) return read_switch(key, value, error);
    const bool is_path = option_names_a_file((OptionUse){option, value});
    if (is_path && option->flags & OPTION_RUNS_CODE && !allow_code) {
        return TW_FAIL(error, TW_ERROR_INVALID,
                       "the %s '%s' is code; a suite runs it only with --allow-code",
                       option->name + 2, value);
    }
    if (!is_path && strpbrk(option->placeholder, "=,x")) drop_blanks_around_marks(value);
    key->use.value = is_path ? key_path(suite, value, "") : pool_print(&suite->pool, "%s", value);
    return key->use.value || TW_OUT_OF_MEMORY(error);
}

static bool read_number(Key *key, const SectionLine *line, uint32_t least, tw_error *error) {
    return value_count(line->value, least, INT32_MAX, &key->number) ||
           TW_FAIL(error, TW_ERROR_INVALID, "%s takes a whole number from %u, not '%s'", line->key,
                   least, line->value);
}

static bool read_path(Key *key, GoldenSuite *suite, const SectionLine *line, tw_error *error) {
    const char *value = line->value;
    REQUIRE(key->kind != KEY_EXPECTED || file_has_extension(value, ".png"),
            "expected takes a .png file, not '%s'", value);
    REQUIRE(*value, "%s takes %s", line->key,
            key->kind == KEY_SCENE     ? "a file, a pattern or builtin:NAME"
            : key->kind == KEY_GOLDENS ? "a folder"
                                       : "a pattern");
    const bool builtin =
        key->kind == KEY_SCENE && strncasecmp(value, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) == 0;
    if (!(key->text = pool_print(&suite->pool, "%s", value))) return TW_OUT_OF_MEMORY(error);
    for (char *c = key->text; *c; c++)
        *c = (char)(*c == '\\' ? '/' : builtin ? tolower((unsigned char)*c) : *c);
    if (key->kind != KEY_EXCLUDE) return true;
    REQUIRE(strlen(value) < PATH_MAX / 2, "the pattern is too long");
    return pattern_check(key->text, error);
}

/* Quotes around the whole value belong to its words in "./my game" "level 2", and in "./my game" if
   there is such a file. In "./game --level 2" they are only those that any value may have. */
static bool read_program(Key *key, GoldenSuite *suite, const SectionLine *line, bool allow_code,
                         tw_error *error) {
    const char *whole = key_path(suite, line->value, "");
    if (!whole) return TW_OUT_OF_MEMORY(error);
    const bool keeps_quotes = strchr(line->value, line->quote) || access(whole, F_OK) == 0;
    const char *quote = keeps_quotes ? (const char[]){line->quote, 0} : "",
               *command = pool_print(&suite->pool, "%s%s%s", quote, line->value, quote);
    if (!command) return TW_OUT_OF_MEMORY(error);
    if (!launch_split(&suite->pool, command, &key->words, error)) return false;
    REQUIRE(allow_code, "the program '%s' is code; a suite runs it only with --allow-code",
            *key->words);
    return true;
}

static bool read_variable(Key *key, GoldenSuite *suite, char *value, tw_error *error) {
    const char *name = text_trim(strsep(&value, "="));
    REQUIRE(*name && value, "env takes NAME=VALUE, not '%s'", name);
    key->text = pool_print(&suite->pool, "%s=%s", name, text_trim(value));
    return key->text || TW_OUT_OF_MEMORY(error);
}

static bool read_choices(Key *key, NameTable names, const char *value, tw_error *error) {
    static const char between[] = ", \t";
    for (size_t length; *(value += strspn(value, between)); value += length) {
        uint32_t choice;
        length = strcspn(value, between);
        if (!names_find(&names, value, length, &choice, error)) return false;
        key->number |= 1U << choice;
    }
    REQUIRE(key->number, "the list is empty; it may have %s", names_join(&names, ~0U, ", ").text);
    return true;
}

static bool read_frames(Key *key, GoldenSuite *suite, const char *value, tw_error *error) {
    if (strcasecmp(value, "all") == 0) return true;
    FrameList *frames = pool_allocate(&suite->pool, sizeof *frames);
    if (!frames) return TW_OUT_OF_MEMORY(error);
    REQUIRE(frame_list_parse(frames, value),
            "check-frames takes all, or " FRAME_LIST_SYNTAX ", not '%s'", value);
    REQUIRE(frame_list_last(frames) < OPTIONS_MAX_FRAMES, "there are at most %d frames",
            OPTIONS_MAX_FRAMES);
    key->frames = frames;
    return true;
}

static bool read_policy(Key *key, const char *value, tw_error *error) {
    static const char *const words[UNUSED_COUNT] = {"list", "fail", "ignore"};
    static const NameTable names = {"choice", UNUSED_COUNT, names_describe_word, words};
    return names_find(&names, value, strlen(value), &key->number, error);
}

bool key_read(Key *key, GoldenSuite *suite, SectionLine *line, bool allow_code, tw_error *error) {
    const NameTable keys = {"key", KEY_OPTION + options_count(), describe_key, NULL};
    const char *name = line->key + strspn(line->key, "-");
    uint32_t index;
    if (!names_find(&keys, name, strlen(name), &index, error)) return false;
    *key = (Key){index < KEY_OPTION ? (KeyKind)index : KEY_OPTION, .line = line->number};
    switch (key->kind) {
    case KEY_FORMAT:
        return read_number(key, line, 1, error) &&
               (key->number <= SUITE_FORMAT ||
                TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                        "format %u needs a newer Tilewright; this one reads format %d", key->number,
                        SUITE_FORMAT));
    case KEY_SCENE:
    case KEY_EXCLUDE:
    case KEY_GOLDENS:
    case KEY_EXPECTED:
        return read_path(key, suite, line, error);
    case KEY_PROGRAM:
        return read_program(key, suite, line, allow_code, error);
    case KEY_ENV:
        return read_variable(key, suite, line->value, error);
    case KEY_VIEWS:
        return read_choices(key, (NameTable){"view", VIEW_COUNT, names_describe_word, view_words},
                            line->value, error);
    case KEY_IMAGES:
        return read_choices(key,
                            (NameTable){"image", IMAGE_COUNT, names_describe_word, image_words},
                            line->value, error);
    case KEY_CHECK_FRAMES:
        return read_frames(key, suite, line->value, error);
    case KEY_UNUSED_GOLDENS:
        return read_policy(key, line->value, error);
    case KEY_TIMEOUT:
        return read_number(key, line, 1, error);
    case KEY_BUDGET:
        return budget_parse(&key->budget, line->value, error);
    case KEY_OPTION:
        break;
    }
    return read_option(key, suite, option_at(index - KEY_OPTION), line->value, allow_code, error);
}
