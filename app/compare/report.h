/* What became of some comparisons: those of a suite, of two folders, or of several shards. Every
   form of report is written from this. */
#ifndef APP_COMPARE_REPORT_H
#define APP_COMPARE_REPORT_H

#include "app/compare/comparison.h"
#include "base/pool.h"

#define REPORT_TITLE "Golden images"

/* From best to worst. */
typedef enum Outcome {
    OUTCOME_PASSED,
    OUTCOME_UPDATED,
    OUTCOME_FAILED,
    OUTCOME_ERROR,
    OUTCOME_COUNT
} Outcome;

extern const char *const outcome_names[OUTCOME_COUNT];

/* What lies under changed pixels: an object of a model, or a draw of a program. */
typedef struct Culprit {
    uint64_t pixels;
    uint32_t object;                         /* of a model; 0 is the background */
    uint32_t pass, draw;                     /* from 1, as in --draw; 0 for a model */
    uint64_t shown_pixels;                   /* all in which the draw can be seen, changed or not */
    const char *name, *material, *pass_name; /* never NULL. A draw's material is its shader */
    bool shader_changed;                     /* since the golden was written */
} Culprit;

enum { MOST_CULPRITS = 12 };

typedef struct BudgetReport {
    const char *name;
    bool at_least, met;
    double limit, value;
} BudgetReport;

typedef enum PictureRole { ROLE_EXPECTED, ROLE_ACTUAL, ROLE_DIFFERENCE, ROLE_COUNT } PictureRole;

extern const char *const role_names[ROLE_COUNT];

/* A PNG in memory or in a file, or all zero. */
typedef struct ReportPicture {
    const uint8_t *png;
    size_t size;
    const char *path;
    const char *saved; /* its copy in the folder of results, once there is one */
} ReportPicture;

static inline bool report_picture_exists(const ReportPicture *picture) {
    return picture->size || picture->path;
}

/* Gives the bytes of either kind. The caller frees `*loaded`, even after a failure. */
TW_MUST_CHECK bool report_picture_load(ReportPicture *picture, uint8_t **loaded, tw_error *error);

typedef struct CaseReport {
    const char *name, *expected, *message;
    const char *command; /* that draws it, or NULL */
    Outcome outcome;
    uint32_t index, line; /* its place among all the suite's cases, and in the file; or 0 */
    double seconds;
    bool compared; /* the members from here to `budget_count` are zero unless it was */
    Comparison comparison;
    uint64_t hash, expected_hash; /* of the pixels */
    ReportPicture pictures[ROLE_COUNT];
    Culprit *culprits; /* the likeliest first */
    uint32_t culprit_count, unlisted_culprits;
    BudgetReport *budgets;
    uint32_t budget_count;
    const char **warnings, **output; /* the latter is the last lines of a program that failed */
    uint32_t warning_count, output_count;
} CaseReport;

/* It starts as all zero but for the first three members. */
typedef struct Report {
    const char *title;           /* a suite's path */
    uint32_t shard, shard_count; /* as in GoldenOptions */
    CaseReport *cases;
    uint32_t case_count;
    const char **unused; /* goldens of no case */
    uint32_t unused_count;
    uint32_t unrecorded_count; /* cases that matched a golden with no recorded camera */
    Pool pool;                 /* for what the cases point to */
    bool out_of_memory;        /* the three functions below note it here */
} Report;

void report_free(Report *report);

/* NULL when memory runs out. The case starts as passed, and the next one may move it. */
CaseReport *report_add_case(Report *report, const char *name, const char *expected);
void report_add_unused(Report *report, const char *path);

/* A copy in the pool, or "" when memory runs out. */
const char *report_keep(Report *report, const char *text);

typedef struct Tally {
    uint32_t count[OUTCOME_COUNT];
    double seconds;
} Tally;

Tally report_tally(const Report *report);

void report_html(FILE *stream, const Report *report);
void report_junit(FILE *stream, const Report *report);

/* The cases that did not simply pass, and the totals. */
void report_summary(FILE *stream, const Report *report);

/* The brief form has no timings, so that two runs can be compared with diff. The whole one has all
   that report_read_json needs. */
typedef enum JsonDetail { JSON_BRIEF, JSON_WHOLE } JsonDetail;
TW_MUST_CHECK bool report_json(FILE *stream, const Report *report, JsonDetail detail,
                               tw_error *error);

/* Adds the cases and the unused goldens of a whole form, and takes its title and shard. A picture
   that was saved gets a `path` of "", for the caller to fill in. Nothing in the text is trusted. */
TW_MUST_CHECK bool report_read_json(Report *report, const char *text, size_t size, tw_error *error);

#endif
