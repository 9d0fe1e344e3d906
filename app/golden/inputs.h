/* Keeps a suite's goldens and reports off the files that its cases read. */
#ifndef APP_GOLDEN_INPUTS_H
#define APP_GOLDEN_INPUTS_H

#include "app/files/outputs.h"
#include "app/golden/results.h"

/* These tell the sink of the files that the suite names for a case, and of those that the models
   which were drawn have named in turn. */
void inputs_note_named(const GoldenCase *test, const FileSink *sink);
void inputs_note_found(const Results *results, const FileSink *sink);

/* Fails if the case's golden has been spared. */
TW_MUST_CHECK bool inputs_check_golden(const GoldenCase *test, const Outputs *reports,
                                       tw_error *error);

/* Spares the suite and the files that it names, and refuses a golden that is one of them. `goldens`
   gets the goldens, which are no inputs to each other. */
TW_MUST_CHECK bool inputs_spare_suite(const GoldenSuite *suite, Outputs *reports, FileSet *goldens,
                                      tw_error *error);

/* Loads the cases' models, to spare the files that those name. */
void inputs_spare_models(const GoldenCase *cases, uint32_t count, Outputs *reports);

/* Spares the files that the models named in turn. A case whose golden is one becomes an error. */
void inputs_spare_found(const Results *results, Outputs *reports);

#endif
