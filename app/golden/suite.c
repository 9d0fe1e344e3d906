#include "app/golden/suite.h"

#include <stdlib.h>
#include <string.h>

#include "app/golden/expand.h"
#include "base/require.h"

enum { DEFAULT_TIMEOUT_SECONDS = 600 };

/* The state of reading. `keys` holds the defaults, then those of the section being read. */
typedef struct SuiteReader {
    GoldenSuite *suite;
    const Options *command;
    Key *keys;
    uint32_t key_count, default_count;
    uint32_t line; /* to blame */
    tw_error *error;
} SuiteReader;

static void keep_warning(void *user, const char *message) {
    GoldenSuite *suite = user;
    SuiteSection *section = &suite->sections[suite->section_count - 1];
    const char *earlier = section->warning;
    section->warning =
        pool_print(&suite->pool, "%s%s%s", earlier ? earlier : "", earlier ? "; " : "", message);
    if (!section->warning) section->warning = "out of memory";
}

static bool is_switched_off(const SuiteReader *reader, const Key *key) {
    for (const Key *later = key; later < reader->keys + reader->key_count; later++) {
        if (later->use.option == key->use.option && later->off) return true;
    }
    return false;
}

static bool read_options(SuiteReader *reader, SuiteSection *section) {
    const Options *command = reader->command;
    const Warnings warnings = {keep_warning, reader->suite};
    Options *options = &section->options;
    *options = options_default(GOLDEN_OPTION_GROUPS);
    /* Otherwise a blank surface could become a golden. */
    options->run.load.missing_files = MISSING_FILES_ERROR;
    for (const Key *key = reader->keys; key < reader->keys + reader->key_count; key++) {
        if (key->kind != KEY_OPTION || is_switched_off(reader, key)) continue;
        reader->line = key->line;
        if (!options_apply(options, key->use, &warnings, reader->error)) return false;
    }
    reader->line = section->line; /* a clash of two options is blamed on the heading */
    if (!options_apply_list(options, &command->given, (OptionFilter){GOLDEN_OPTION_GROUPS, 0},
                            reader->error))
        return false;
    /* The command's threads are shared among the cases. */
    if (command->run.host.threads) options->run.host.threads = 0;
    if (options->files.output || options->files.stats != command->files.stats)
        return TW_FAIL(reader->error, TW_ERROR_INVALID,
                       "a case writes no files; name its golden with 'expected = FILE.png'");
    return options_check(options, &warnings, reader->error);
}

/* A case's budget replaces a default one on the same side of the same counter. */
static void add_budget(SuiteSection *section, const Budget *budget) {
    Budget *slot = section->budgets, *end = slot + section->budget_count;
    while (slot < end &&
           (strcmp(slot->name, budget->name) != 0 || slot->at_least != budget->at_least)) {
        slot++;
    }
    *slot = *budget;
    section->budget_count += slot == end;
}

static bool choose_frames(SuiteSection *section, const Key *chosen, tw_error *error) {
    const uint32_t frames = section->options.run.frames, last = frames ? frames - 1 : 0;
    section->is_sequence = chosen != NULL;
    section->frames.ranges[0] = (FrameRange){chosen ? 0 : last, last};
    if (chosen && chosen->frames) section->frames = *chosen->frames;
    REQUIRE(!chosen || chosen->frames || frames, "'check-frames = all' needs 'frames = N'");
    REQUIRE(!frames || frame_list_last(&section->frames) <= last,
            "there is no frame %u to check; the %u frames count from 0",
            frame_list_last(&section->frames), frames);
    return true;
}

static bool finish_section(SuiteReader *reader, SuiteSection *section) {
    Pool *pool = &reader->suite->pool;
    tw_error *error = reader->error;
    const KeyList keys = {reader->keys, reader->key_count};
    const Key *source = NULL;
    reader->line = section->line;
    section->timeout_seconds = DEFAULT_TIMEOUT_SECONDS;
    section->budgets = pool_allocate(pool, keys.count * sizeof *section->budgets);
    char **variables = pool_allocate(pool, (keys.count + 1) * sizeof *variables),
         **next = variables;
    if (!section->budgets || !variables) return TW_OUT_OF_MEMORY(error);
    for (const Key *key = keys.keys; key < keys.keys + keys.count; key++) {
        if (key->kind == KEY_SCENE || key->kind == KEY_PROGRAM) source = key;
        if (key->kind == KEY_ENV) *next++ = key->text;
        if (key->kind == KEY_TIMEOUT) section->timeout_seconds = key->number;
        if (key->kind == KEY_BUDGET) add_budget(section, &key->budget);
    }
    REQUIRE(source, "the case '%s' has no scene and no program", section->name);
    section->program = source->words;
    if (section->program) section->variables = variables;
    return read_options(reader, section) &&
           choose_frames(section, keys_find(keys, KEY_CHECK_FRAMES), error) &&
           expand_section(reader->suite, section, keys, error);
}

static bool begin_section(SuiteReader *reader, const SectionLine *heading) {
    GoldenSuite *suite = reader->suite;
    if (strcasecmp(heading->key, "defaults") == 0) {
        return !suite->section_count ||
               TW_FAIL(reader->error, TW_ERROR_INVALID, "[defaults] must come before the cases");
    }
    if (!suite->section_count) {
        reader->default_count = reader->key_count;
    } else if (!finish_section(reader, &suite->sections[suite->section_count - 1])) {
        return false;
    }
    reader->key_count = reader->default_count;
    SuiteSection *section = &suite->sections[suite->section_count++];
    section->name = pool_print(&suite->pool, "%s", heading->key);
    section->line = heading->number;
    return section->name || TW_OUT_OF_MEMORY(reader->error);
}

/* A second one of these in a section most likely means a lost heading, or a list that is expected
   to add up. A program takes the place of a scene. */
static bool may_not_follow(KeyKind later, KeyKind earlier) {
    if (later == KEY_SCENE || later == KEY_PROGRAM)
        return earlier == KEY_SCENE || earlier == KEY_PROGRAM;
    return later == earlier && (later == KEY_EXPECTED || later == KEY_VIEWS ||
                                later == KEY_IMAGES || later == KEY_CHECK_FRAMES);
}

static bool add_key(SuiteReader *reader, SectionLine *line) {
    const GoldenOptions *command = &reader->command->golden;
    tw_error *error = reader->error;
    Key *key = &reader->keys[reader->key_count];
    /* Accepting runs nothing. */
    if (!key_read(key, reader->suite, line, command->allow_code || command->accept, error))
        return false;
    reader->key_count++;
    if (key->kind == KEY_UNUSED_GOLDENS) {
        REQUIRE(!reader->suite->section_count,
                "%s is for the whole suite, so it must come before the cases", line->key);
        reader->suite->unused = key->number;
    }
    if (!may_not_follow(key->kind, key->kind)) return true;
    for (const Key *earlier = reader->keys + reader->default_count; earlier < key; earlier++) {
        REQUIRE(!may_not_follow(key->kind, earlier->kind), "%s was already given on line %u",
                earlier->kind == key->kind ? line->key : "a scene or a program", earlier->line);
    }
    return true;
}

static bool read_cases(SuiteReader *reader, const Sections *sections) {
    GoldenSuite *suite = reader->suite;
    size_t headings = 0;
    for (uint32_t i = 0; i < sections->count; i++) headings += !sections->lines[i].value;
    suite->sections = pool_allocate(&suite->pool, headings * sizeof *suite->sections);
    reader->keys = pool_allocate(&suite->pool, sections->count * sizeof *reader->keys);
    if (!suite->sections || !reader->keys) return TW_OUT_OF_MEMORY(reader->error);
    for (uint32_t i = 0; i < sections->count; i++) {
        SectionLine *line = &sections->lines[i];
        reader->line = line->number;
        if (!(line->value ? add_key(reader, line) : begin_section(reader, line))) return false;
    }
    if (suite->section_count)
        return finish_section(reader, &suite->sections[suite->section_count - 1]);
    return TW_FAIL(reader->error, TW_ERROR_INVALID, "there is no case; each starts with [NAME]");
}

bool golden_suite_read(GoldenSuite *suite, const Options *command, tw_error *error) {
    *suite = (GoldenSuite){.path = command->operands[0]};
    Sections sections;
    SuiteReader reader = {suite, command, .line = 1, .error = error};
    bool done = sections_read(&sections, suite->path, error);
    if (done && !read_cases(&reader, &sections)) {
        tw_error_prefix(error, "%s:%u", suite->path, reader.line);
        done = false;
    }
    sections_free(&sections);
    return done;
}

void golden_suite_free(GoldenSuite *suite) {
    free(suite->cases);
    free(suite->name_keys.entries);
    pool_free(&suite->pool);
}
