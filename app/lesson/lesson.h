/* A lesson: runs to compare, and steps that show and explain them. lesson_open reads one, and
   lesson_measure fills in its numbers. docs/lessons.md describes the file. */
#ifndef APP_LESSON_LESSON_H
#define APP_LESSON_LESSON_H

#include "app/lesson/diagram.h"
#include "app/options/options.h"
#include "app/profile/frame_figures.h"
#include "app/run/builtin_files.h"
#include "base/pool.h"

enum {
    LESSON_FORMAT = 2,
    LESSON_MAX_RUNS = 64,
    LESSON_MAX_STEPS = 24,
    LESSON_MAX_TRIES = 4,
    LESSON_MAX_WORDS = 96,  /* in one command */
    LESSON_LINE_WIDTH = 88, /* in a terminal */
    STEP_MAX_PARAGRAPHS = 24,
    STEP_MAX_PICTURES = 4,
    STEP_MAX_ROWS = 12,
    STEP_MAX_COLUMNS = 8,
    STEP_MAX_CHARTS = 2,
    PARAGRAPH_MAX_CLAIMS = 8,
};

/* A value in the file. */
typedef struct Written {
    const char *text;
    uint32_t line;
} Written;

/* The command that does a run. */
typedef enum RunKind { RUN_RENDER, RUN_CORE, RUN_QUEUES, RUN_KIND_COUNT } RunKind;

typedef struct LessonRun {
    const char *name, *label;
    uint32_t line;
    RunKind kind;
    Options options; /* its scene, program or frame is run.scene */
    /* What lesson_measure finds, in the last frame. */
    Figure *figures;
    uint32_t figure_count;
    tw_pixels picture; /* of RUN_RENDER */
} LessonRun;

/* In the last four, the text is a caption. */
typedef enum ParagraphKind {
    PARAGRAPH_TEXT,
    PARAGRAPH_ITEM, /* of a list */
    PARAGRAPH_TERM,
    PARAGRAPH_DIAGRAM,
    PARAGRAPH_IMAGE,
    PARAGRAPH_LISTING,
    PARAGRAPH_SOURCE, /* a listing that stays closed until the reader opens it */
} ParagraphKind;

typedef struct Paragraph {
    ParagraphKind kind;
    const char *name;  /* of a term or a file */
    const char *names; /* a term's other forms too, with commas between */
    const char *path;  /* of a file that is not built in */
    const char *listing;
    Diagram *diagram;
    Bitmap image;
    Written source, claims[PARAGRAPH_MAX_CLAIMS];
    uint32_t claim_count;
    bool follows_figures; /* it stands below the step's pictures and table */
    bool stands_in;       /* for the one before it; lesson_measure keeps one of the two */
    /* The source with its numbers, or else why it is left out. */
    const char *plain, *marked; /* the second keeps braces around each number */
    const char *linked;         /* also keeps the links; NULL in format 1, which has none */
    bool holds;
} Paragraph;

static inline bool paragraph_is_illustration(const Paragraph *paragraph) {
    return paragraph->kind == PARAGRAPH_DIAGRAM || paragraph->kind == PARAGRAPH_IMAGE;
}

typedef enum CellUnit {
    CELL_PLAIN,
    CELL_BYTES,
    CELL_PERCENT,
    CELL_TIMES,
    CELL_UNIT_COUNT
} CellUnit;

typedef struct Cell {
    double value;
    CellUnit unit;
    char text[40];
} Cell;

typedef struct Column {
    const char *heading;
    Written formula;
    bool modeled;
    Cell cells[STEP_MAX_ROWS];
} Column;

/* A bar for each row, in which its columns are stacked. */
typedef struct StepChart {
    const char *title;
    const Column *columns[STEP_MAX_COLUMNS];
    uint32_t column_count;
} StepChart;

/* An exercise's figures, and the text that follows them, are its solution. */
typedef enum StepKind { STEP_PLAIN, STEP_ANSWER, STEP_EXERCISE } StepKind;

typedef struct Step {
    const char *title;
    uint32_t line;
    StepKind kind;
    const char *commands; /* from words_spell_step, once it is measured */
    Paragraph paragraphs[STEP_MAX_PARAGRAPHS];
    LessonRun pictures[STEP_MAX_PICTURES]; /* each with its caption as the label */
    const LessonRun *rows[STEP_MAX_ROWS];
    Column columns[STEP_MAX_COLUMNS];
    StepChart charts[STEP_MAX_CHARTS];
    uint32_t paragraph_count, picture_count, row_count, column_count, chart_count;
} Step;

typedef struct Try {
    const char *text, *command;
} Try;

typedef struct Lesson {
    const char *name;   /* a built-in lesson's, or a file's without folder and extension */
    const char *origin; /* what names it in a command: the name or the path */
    const char *source; /* a built-in lesson's text; NULL for a file */
    uint32_t format;
    const char *title, *question;
    const char *command, *view_command; /* that repeat it, in a terminal and in the viewer */
    const char *overruled; /* says which of the user's options some runs set themselves; or NULL */
    bool takes_scene;
    const Options *user;
    bool uses_options;                      /* some run has taken the user's */
    FILE *stats;                            /* as a session's */
    LessonRun runs[LESSON_MAX_RUNS], cover; /* the cover's label is NULL if there is none */
    Step steps[LESSON_MAX_STEPS];           /* only exercises follow the answer */
    Try tries[LESSON_MAX_TRIES];
    uint32_t run_count, step_count, try_count;
    uint32_t failed_count; /* paragraphs that are left out */
    Pool pool;             /* everything above that it owns */
} Lesson;

/* In the order of the course. */
extern const BuiltinFile builtin_lessons[];
extern const uint32_t builtin_lessons_count;

/* The error names the nearest. */
TW_MUST_CHECK bool lesson_find_builtin(const char *name, uint32_t *index, tw_error *error);

/* `name` is a built-in lesson's name or number, or a path. The user's options must outlive the
   lesson; those of them that say how to render apply wherever a run does not choose its own. With
   a scene they apply only to the runs of that scene. */
Lesson *lesson_open(const char *name, const Options *user, tw_error *error);
void lesson_close(Lesson *lesson); /* takes NULL too */

/* Fails if the user gave a scene and the lesson has no use for it. */
TW_MUST_CHECK bool lesson_check_scene(const Lesson *lesson, tw_error *error);

/* Tells the sink of the files that the lesson names, and of those that its runs will come to read.
 */
void lesson_note_inputs(Lesson *lesson, FileSink sink);

/* Does every run, and fills in the text and the tables. Each claim that fails is a warning. */
TW_MUST_CHECK bool lesson_measure(Lesson *lesson, const Warnings *warnings, tw_error *error);

/* For a terminal. */
void lesson_print(const Lesson *lesson, FILE *stream);

/* The text without the marks around its numbers and its code, or NULL when memory runs out. */
const char *lesson_unmark(Pool *pool, const char *marked);

/* Puts the file and the line in front of the message, and returns false. */
bool lesson_blame(const Lesson *lesson, uint32_t line, tw_error *error);

/* The error names the nearest. */
const LessonRun *lesson_find_run(const Lesson *lesson, const char *name, size_t length,
                                 tw_error *error);

#endif
