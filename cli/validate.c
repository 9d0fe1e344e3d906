#include "app/profile/validation.h"
#include "app/report/document.h"
#include "cli/commands.h"

ExitStatus command_validate(const Options *options, tw_error *error) {
    Document document;
    const bool done = document_open(&document, error) && validation_write(document.stream, error) &&
                      document_save(&document, options->output ? options->output : "-", error);
    document_close(&document);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}
