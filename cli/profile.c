#include <string.h>
#include <strings.h>

#include "app/profile/reports.h"
#include "app/report/document.h"
#include "cli/commands.h"
#include "scenes/file.h"

static bool choose_format(const Options *options, ProfileFormat *format, tw_error *error) {
    static const char *const extensions[PROFILE_FORMAT_COUNT] = {".txt", ".json", ".csv", ".html"};
    *format = options->profile.format;
    const char *extension = options->output ? strrchr(basename(options->output), '.') : NULL;
    if (options->profile.has_format || !extension) return true;
    for (*format = 0; *format < PROFILE_FORMAT_COUNT; ++*format) {
        if (strcasecmp(extension, extensions[*format]) == 0) return true;
    }
    return TW_FAIL(error, TW_ERROR_INVALID,
                   "%s does not end in .txt, .json, .csv or .html; give --format", options->output);
}

static bool is_an_input(const char *path, const Survey *survey) {
    bool taken = false;
    for (uint32_t i = 0; i < survey_size(survey); i++) {
        const Options *options = &survey->cells[i].options;
        const char *inputs[] = {options_scene(options), options->shader_file,
                                options->render.environment,
                                survey->gpus.words[i / survey->values.count]};
        for (size_t k = 0; k < sizeof inputs / sizeof *inputs; k++) {
            taken |= inputs[k] && file_paths_collide(path, inputs[k]);
        }
    }
    return taken;
}

static bool check_output(const char *path, const Survey *survey, tw_error *error) {
    if (!is_an_input(path, survey)) return outputs_check(path, error);
    tw_error_set(error, TW_ERROR_INVALID, "it is one of the inputs");
    return outputs_blame(path, error);
}

static bool write_report(FILE *stream, ProfileFormat format, const Survey *survey,
                         tw_error *error) {
    if (format == PROFILE_HTML) return profile_write_page(stream, survey, error);
    if (format == PROFILE_TEXT) profile_write_text(stream, survey);
    if (format == PROFILE_JSON) profile_write_json(stream, survey);
    if (format == PROFILE_CSV) profile_write_csv(stream, survey);
    return true;
}

ExitStatus command_profile(const Options *options, tw_error *error) {
    const char *path = options->output ? options->output : "-";
    ProfileFormat format;
    Survey survey = {0};
    Document document = {0};
    const bool done = choose_format(options, &format, error) &&
                      survey_open(&survey, options, &program_warnings, error) &&
                      check_output(path, &survey, error) &&
                      survey_run(&survey, format == PROFILE_HTML, &program_warnings, error) &&
                      program_check_strict(options, error) && document_open(&document, error) &&
                      write_report(document.stream, format, &survey, error) &&
                      document_save(&document, path, error);
    document_close(&document);
    survey_close(&survey);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}
