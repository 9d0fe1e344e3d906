/* The options of single commands. */
#include <string.h>

#include "app/options/row.h"
#include "base/values.h"

static bool read_shard(Options *options, const OptionValue *value) {
    return value_share(value->text, &options->golden.shard, &options->golden.shard_count) ||
           option_expects(value, "K/N with K from 1 to N");
}

static bool read_capture_frames(Options *options, const OptionValue *value) {
    return frame_list_parse(&options->capture_frames, value->text) ||
           option_expects(value, FRAME_LIST_SYNTAX);
}

static bool read_profile_backend(Options *options, const OptionValue *value) {
    uint32_t backend;
    if (!names_find(&backend_names, value->text, strlen(value->text), &backend, value->error))
        return false;
    options->profile.backends = 1U << backend;
    return true;
}

static bool read_format(Options *options, const OptionValue *value) {
    options->profile.has_format = true;
    options->profile.format = (ProfileFormat)value->choice;
    return true;
}

static bool read_blame_kind(Options *options, const OptionValue *value) {
    options->profile.has_blame_kind = true;
    return names_find(&blame_kind_names, value->text, strlen(value->text),
                      &options->profile.blame_kind, value->error);
}

static bool read_simulation_change(Options *options, const OptionValue *value) {
    SimulationRequest *simulation = &options->simulation;
    if (simulation->change_count == SIMULATION_MAX_CHANGES) {
        return TW_FAIL(value->error, TW_ERROR_INVALID, "too many changes; put them in a preset");
    }
    simulation->changes[simulation->change_count++] = value->text;
    return true;
}

static const char *const format_words[PROFILE_FORMAT_COUNT] = {"text", "json", "csv", "html"};
static const NameTable format_names = {"format", PROFILE_FORMAT_COUNT, names_describe_word,
                                       format_words};

static const Option rows[] = {
    {"--gpu", "NAME,...", OPTIONS_SIMULATION, OPTION_READS, "Presets or their files, or 'all'",
     LIST(simulation.gpus)},
    {"--set", "KEY=VALUE", OPTIONS_SIMULATION, OPTION_REPEATS,
     "Change a value in every preset; repeatable", .read = read_simulation_change},
    {"--sweep", "KEY=A,B,...", OPTIONS_SIMULATION, 0, "Run each preset with each of these values",
     LIST(simulation.sweep)},
    {"--output", "FILE", OPTIONS_SIMULATION, OPTION_SHORT | OPTION_WRITES, "The timelines as a PNG",
     PATH(files.output)},
    {"--json", "FILE", OPTIONS_SIMULATION, OPTION_WRITES,
     "The figures as JSON; - is standard output", PATH(files.stats)},
    {"--print", NULL, OPTIONS_SIMULATION, 0, "Only print the text, to copy and edit",
     FLAG(print_source)},
    {"--update", NULL, OPTIONS_GOLDEN, 0, "Write the goldens that are missing or differ",
     FLAG(golden.update)},
    {"--accept", NULL, OPTIONS_GOLDEN, 0,
     "Make goldens of the last check's failed pictures, without rendering", FLAG(golden.accept)},
    {"--filter", "PATTERN", OPTIONS_GOLDEN, 0, "Only the cases with such a name, as in 'sky*'",
     TEXT(golden.filter)},
    {"--shard", "K/N", OPTIONS_GOLDEN, 0, "Only the Kth of N stable parts of the suite",
     .read = read_shard},
    {"--output", "FILE|DIR", OPTIONS_DIFF, OPTION_SHORT | OPTION_WRITES,
     "The difference as a PNG; for two folders, the same as --results", PATH(files.output)},
    {"--report", "FILE", OPTIONS_REPORTS, OPTION_WRITES,
     "The HTML report (a failed suite's default is SUITE-report.html)", PATH(reports.page)},
    {"--junit", "FILE", OPTIONS_REPORTS, OPTION_WRITES, "The results as JUnit XML",
     PATH(reports.junit)},
    {"--json", "FILE", OPTIONS_REPORTS, OPTION_WRITES, "The results as JSON", PATH(reports.json)},
    {"--results", "DIR", OPTIONS_REPORTS, OPTION_WRITES,
     "The results and the failures' pictures (a failed suite's default is SUITE-results)",
     PATH(reports.folder)},
    {"--allow-code", NULL, OPTIONS_GOLDEN, 0,
     "Let the suite run programs, and compile and run shaders", FLAG(golden.allow_code)},
    {"--gpu", "A,B,...", OPTIONS_PROFILE, OPTION_READS,
     "Presets or their files, or 'all' (default one of each family)", LIST(profile.gpus)},
    {"--backend", "NAME", OPTIONS_PROFILE, 0, "Only those of the GPUs that have this backend",
     .read = read_profile_backend},
    {"--sweep", "NAME=A,B,...", OPTIONS_PROFILE, 0, "Vary one setting, preset key or option",
     LIST(profile.sweep)},
    {"--by", "KIND", OPTIONS_PROFILE, 0,
     "List only the cost of every pass, draw, material, texture or shader",
     .read = read_blame_kind},
    {"--no-advice", NULL, OPTIONS_PROFILE, 0, "Skip the advice, which draws the frame many times",
     FLAG(profile.without_advice)},
    {"--json", "FILE", OPTIONS_INFO, OPTION_WRITES, "The lists as JSON; - is standard output",
     PATH(files.output)},
    {"--format", "NAME", OPTIONS_PROFILE, 0, "If -o does not say", .read = read_format,
     .choices = &format_names},
    {"--output", "FILE", OPTIONS_PROFILE, OPTION_SHORT | OPTION_WRITES,
     "A .txt, .json, .csv or .html file (default standard output)", PATH(files.output)},
    {"--output", "FILE", OPTIONS_VALIDATE, OPTION_SHORT | OPTION_WRITES,
     "The page, in Markdown (default standard output)", PATH(files.output)},
    {"--output", "FILE", OPTIONS_RUN, OPTION_SHORT | OPTION_WRITES,
     "PNG of the last frame, or of each if FILE holds {frame}", PATH(files.output)},
    {"--frames", "N", OPTIONS_RUN, 0, "End the program after it has presented N frames",
     COUNT(run.frames, 1, OPTIONS_MAX_FRAMES)},
    {"--capture", "FILE", OPTIONS_RUN, OPTION_WRITES,
     "Store one frame, which the other commands then take as a scene", PATH(capture_file)},
    {"--capture-frame", "N,...", OPTIONS_RUN, 0,
     "The frame to store, from 0 (the default); several need {frame} in FILE",
     .read = read_capture_frames},
    {"--tolerance", "N", OPTIONS_MATCHING, 0,
     "The difference in a channel that still matches (default 0)", COUNT(match.tolerance, 0, 255)},
    {"--tolerated-pixels", "N", OPTIONS_MATCHING, 0,
     "How many pixels may be off by more than that (default 0)",
     COUNT(match.tolerated_pixels, 0, INT32_MAX)},
    {"--mask", "FILE", OPTIONS_MATCHING, OPTION_READS,
     "Ignore the pixels that are painted in this picture", PATH(match.mask)},
    {"--hidden-color", NULL, OPTIONS_MATCHING, 0,
     "Also compare the color under fully transparent pixels", FLAG(match.hidden_color)},
    {"--all", NULL, OPTIONS_LESSON, 0, "Run every built-in lesson", FLAG(lesson.all)},
    {"--course", "FILE", OPTIONS_LESSON, 0, "Run the lessons that this file chooses",
     PATH(lesson.course)},
    {"--live", NULL, OPTIONS_LESSON, 0,
     "Link the pages to the site of scripts/web, in the folder above theirs", FLAG(lesson.live)},
    {"--answers", NULL, OPTIONS_LESSON, 0, "Print the answers to the exercises too",
     FLAG(lesson.answers)},
    {"--glossary", NULL, OPTIONS_LESSON, 0, "Print the terms that the lessons define",
     FLAG(lesson.glossary)},
    {"--source", NULL, OPTIONS_LESSON, 0, "Print a built-in lesson's file, to start your own from",
     FLAG(lesson.source)},
    {"--lesson", "NAME|FILE", OPTIONS_VIEW_LESSON, 0,
     "Step through a lesson, with Page Up and Page Down", PATH(lesson.name)},
    {"--page", "N", OPTIONS_VIEW_LESSON, 0, "Open that lesson at this page",
     COUNT(lesson.page, 1, 999)},
    {"--scene", "FILE", OPTIONS_LESSON_SCENE, 0, "Run the lesson on this model or built-in scene",
     PATH(lesson.scene)},
    {"--help", NULL, OPTIONS_ALWAYS, OPTION_SHORT, "Print this text", FLAG(help)},
};

const OptionTable command_options = {rows, sizeof rows / sizeof *rows};
