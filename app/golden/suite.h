/* A suite of golden images: its sections, and the cases that each stands for. */
#ifndef APP_GOLDEN_SUITE_H
#define APP_GOLDEN_SUITE_H

#include "app/golden/budget.h"
#include "app/options/options.h"
#include "base/pool.h"
#include "base/table.h"

enum {
    SUITE_FORMAT = 1,
    CASE_OPTION_GROUPS = OPTIONS_DRAWING | OPTIONS_MATCHING,
    GOLDEN_OPTION_GROUPS = CASE_OPTION_GROUPS | OPTIONS_GOLDEN | OPTIONS_REPORTS,
};

/* What the cases under one heading share. */
typedef struct SuiteSection {
    const char *name;
    uint32_t line;
    Options options;     /* a case has its own scene, view and frames: see case_request */
    const char *warning; /* about its options, or NULL */
    const char *goldens; /* the folder that is meant for its goldens alone, or NULL */
    uint32_t timeout_seconds;
    Budget *budgets;
    uint32_t budget_count;
    char **program, **variables; /* each ends with NULL; both are NULL for a scene */
    bool is_sequence;            /* each of `frames` is a case, and not only the last */
    FrameList frames;
} SuiteSection;

typedef enum CaseView {
    VIEW_DEFAULT,
    VIEW_FRONT,
    VIEW_BACK,
    VIEW_LEFT,
    VIEW_RIGHT,
    VIEW_TOP,
    VIEW_BOTTOM,
    VIEW_COUNT
} CaseView;

typedef enum CaseImage {
    IMAGE_COLOR,
    IMAGE_DEPTH,
    IMAGE_NORMALS,
    IMAGE_IDS,
    IMAGE_COUNT
} CaseImage;

extern const char *const view_words[VIEW_COUNT], *const image_words[IMAGE_COUNT];

/* One picture and its golden. */
typedef struct GoldenCase {
    const char *name;
    const SuiteSection *section;
    uint32_t index;     /* among all the suite's cases */
    const char *source; /* its scene, or a text that only the cases of its program have */
    CaseView view;
    CaseImage image;
    uint32_t frame;
    const char *golden;     /* the path of the expected PNG */
    const char *golden_key; /* the same for every spelling of that path */
    uint64_t name_key;      /* table_key_of_text of the name as JSON has it */
} GoldenCase;

/* What `render` would be asked, to draw the case. A program's has no scene. */
RunRequest case_request(const GoldenCase *test);

typedef enum UnusedPolicy { UNUSED_LIST, UNUSED_FAIL, UNUSED_IGNORE, UNUSED_COUNT } UnusedPolicy;

typedef struct GoldenSuite {
    const char *path;
    UnusedPolicy unused;
    SuiteSection *sections;
    uint32_t section_count;
    GoldenCase *cases;
    uint32_t case_count;
    uint32_t
        skipped_count; /* of those that --filter and --shard leave out, which follow the others */
    Table name_keys;   /* of all of them */
    Pool pool;         /* all that the cases point to */
} GoldenSuite;

/* Reads the suite that `command` names, whose own options then override each case's. The message
   begins with the path and the line. The suite must be freed even if this fails. */
TW_MUST_CHECK bool golden_suite_read(GoldenSuite *suite, const Options *command, tw_error *error);
void golden_suite_free(GoldenSuite *suite);

#endif
