/* What became of each case, in memory that the worker processes share with the command. */
#ifndef APP_GOLDEN_RESULTS_H
#define APP_GOLDEN_RESULTS_H

#include "app/compare/report.h"
#include "app/golden/cameras.h"
#include "app/golden/suite.h"

/* Bytes in the results' temporary file. Size 0 is none. */
typedef struct Blob {
    uint64_t offset, size;
} Blob;

/* The names of `figures` point into a worker, so they are kept apart. */
typedef struct KeptCulprit {
    Culprit figures;
    Blob name, material, pass_name;
} KeptCulprit;

typedef struct CaseResult {
    bool compared; /* otherwise `error` says why not, as it does for a golden not written */
    bool updated;
    tw_error error;
    Comparison comparison;
    uint64_t hash, golden_hash;
    FittedCamera camera;     /* that of the picture */
    bool camera_is_recorded; /* by the golden, for this case */
    bool camera_is_refitted; /* by --update, in place of the recorded one */
    double seconds;
    Blob budget_values; /* a BudgetValue for each */
    Blob inputs;   /* the files that loading found, as strings: a path, its role, a path, ... */
    Blob cameras;  /* the golden's record of them */
    Blob warnings; /* strings, one after the other */
    Blob output;   /* of a program that failed, as a string */
    Blob stats;    /* its frames' lines, under --stats */
    Blob pictures[ROLE_COUNT]; /* PNGs, if they are to be shown or written */
    Blob culprits;             /* a KeptCulprit for each that is listed */
    uint32_t unlisted_culprits;
} CaseResult;

typedef struct Results {
    const GoldenSuite *suite;
    struct SharedResults *shared;
    CaseResult *cases; /* in the suite's order */
    FILE *file;
    const uint8_t *blobs;
    size_t blob_bytes;
} Results;

/* The results must be closed even if this fails. */
TW_MUST_CHECK bool results_open(Results *results, const GoldenSuite *suite, tw_error *error);
void results_close(Results *results);

CaseResult *results_of(const Results *results, const GoldenCase *test);

/* Any process may add blobs. After results_seal they can be read, and no more added. */
TW_MUST_CHECK bool results_add(const Results *results, Blob *blob, const void *bytes, size_t size,
                               tw_error *error);
TW_MUST_CHECK bool results_seal(Results *results, tw_error *error);
const void *results_blob(const Results *results, Blob blob); /* "" for none */

/* Whether the picture matches a golden that has yet to record its camera. */
bool result_lacks_camera(const CaseResult *result);

#endif
