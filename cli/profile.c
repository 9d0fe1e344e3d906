#include <string.h>
#include <strings.h>

#include "app/profile/reports.h"
#include "app/run/stats.h"
#include "cli/commands.h"

static bool choose_format(const Options *options, ProfileFormat *format, tw_error *error) {
    static const char *const extensions[PROFILE_FORMAT_COUNT] = {".txt", ".json", ".csv", ".html"};
    *format = options->profile.format;
    const char *extension =
        options->files.output ? strrchr(basename(options->files.output), '.') : NULL;
    if (options->profile.has_format || !extension) return true;
    for (*format = 0; *format < PROFILE_FORMAT_COUNT; ++*format) {
        if (strcasecmp(extension, extensions[*format]) == 0) return true;
    }
    return TW_FAIL(error, TW_ERROR_INVALID,
                   "%s does not end in .txt, .json, .csv or .html; give --format",
                   options->files.output);
}

static bool check_blame_kind(const Options *options, ProfileFormat format, tw_error *error) {
    return !options->profile.has_blame_kind || format == PROFILE_TEXT || format == PROFILE_CSV ||
           TW_FAIL(error, TW_ERROR_INVALID,
                   "--by is for text and CSV; JSON and HTML have every list");
}

static bool write_report(FILE *stream, ProfileFormat format, const Profile *profile,
                         tw_error *error) {
    if (format == PROFILE_HTML) return profile_write_page(stream, profile, error);
    if (format == PROFILE_TEXT) profile_write_text(stream, profile);
    if (format == PROFILE_JSON) return profile_write_json(stream, profile, error);
    if (format == PROFILE_CSV) profile_write_csv(stream, profile);
    return true;
}

ExitStatus command_profile(const Options *options, tw_error *error) {
    Outputs outputs = {0};
    Options chosen = *options;
    options = &chosen;
    chosen.run.load.inputs = outputs_sparing(&outputs);
    const char *stats = options->files.stats, *path = options->files.output;
    if (!path && !outputs_is_standard(stats)) path = "-";
    ProfileFormat format;
    Profile profile = {0};
    Document report = {0}, lines = {0};
    const bool done =
        choose_format(options, &format, error) && check_blame_kind(options, format, error) &&
        profile_open(&profile, options, &console_warnings, error) &&
        outputs_claim(&outputs, path, "--output", error) &&
        outputs_claim(&outputs, stats, "--stats", error) &&
        (!stats || document_open(&lines, error)) &&
        profile_run(&profile, format == PROFILE_HTML, lines.stream, &console_warnings, error) &&
        console_check_strict(options->files.strict, error) && document_open(&report, error) &&
        write_report(report.stream, format, &profile, error) &&
        (!stats || stats_stage(&lines, 0, &outputs, stats, error)) &&
        (!path || document_stage(&report, &outputs, path, error)) &&
        outputs_commit(&outputs, error);
    outputs_close(&outputs);
    document_close(&lines);
    document_close(&report);
    profile_close(&profile);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}
