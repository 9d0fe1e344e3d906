#include "app/outputs.h"
#include "app/profile/validation.h"
#include "app/report/document.h"
#include "cli/commands.h"

ExitStatus command_validate(const Options *options, tw_error *error) {
    const char *path = options->output ? options->output : "-";
    if (!outputs_check(path, error)) return EXIT_TROUBLE;
    Document document;
    const bool done = document_open(&document, error) && validation_write(document.stream, error) &&
                      document_save(&document, path, error);
    document_close(&document);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}
