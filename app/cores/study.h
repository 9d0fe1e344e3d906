/* Runs the shader-core model or the queue model on several GPUs, for named numbers and a picture.

       Study study;
       StudyRequest request = {"wait-counters", "rx9070xt", "wait-counters=combined,split"};
       if (core_study(&request, &study, &error)) clocks = study_figure(&study, 1, "clocks");
       study_free(&study);
*/
#ifndef APP_CORES_STUDY_H
#define APP_CORES_STUDY_H

#include <stdio.h>

#include "app/cores/request.h"
#include "app/cores/source.h"
#include "app/draw/text.h"
#include "tilewright/gpu.h"

enum { STUDY_MAX_CASES = 16, STUDY_MAX_FIGURES = 48, STUDY_MAX_ROWS = 64, STUDY_MAX_KINDS = 16 };

typedef struct StudyFigure {
    const char *name;  /* as in the JSON */
    const char *label; /* for people, with the unit */
    double value;
    int decimals; /* worth showing */
} StudyFigure;

/* One of the things that a row of a timeline can be doing. */
typedef struct SpanKind {
    const char *name;
    uint32_t color; /* 0xRRGGBB */
    char letter;
    bool waits;
} SpanKind;

typedef struct Span {
    double start, end;
    uint32_t row, kind;
    char label[48]; /* or empty */
} Span;

/* One GPU with one value of the sweep. Every case of a study has the same figures. */
typedef struct StudyCase {
    char name[64];     /* of the preset */
    char variant[96];  /* "KEY=VALUE" of the sweep, or empty */
    char summary[160]; /* the main figures, in a line */
    tw_gpu gpu;
    StudyFigure figures[STUDY_MAX_FIGURES];
    uint32_t figure_count;

    char rows[STUDY_MAX_ROWS][16];
    uint32_t row_count;
    Span *spans; /* those of a row never overlap */
    uint32_t span_count;
    double shares[STUDY_MAX_KINDS]; /* of each kind over the whole run; all 0 draws no bar */
} StudyCase;

typedef struct Study {
    char title[256];
    const char *about;                  /* what a built-in subject shows, or "" */
    const char *caveat;                 /* to be shown with the numbers */
    const char *caption;                /* of the timelines */
    const char *unit;                   /* of time */
    double extent;                      /* the time that the timelines span */
    bool (*depends_on)(tw_gpu_key key); /* only those keys may be changed or swept */
    const SpanKind *kinds;
    uint32_t kind_count;
    StudyCase *cases; /* by GPU, then by the sweep's value */
    uint32_t case_count;
} Study;

typedef bool StudyFunction(const StudyRequest *request, Study *study, tw_error *error);

/* Free the study even if these fail. The first case of a queue study is the frame on one queue. */
TW_MUST_CHECK bool core_study(const StudyRequest *request, Study *study, tw_error *error);
TW_MUST_CHECK bool queue_study(const StudyRequest *request, Study *study, tw_error *error);
void study_free(Study *study);

/* NaN if there is no such case or figure. docs/shader-cores.md lists the names. */
double study_figure(const Study *study, uint32_t case_index, const char *name);

/* Sizes and fills a bitmap that is all zero or was resized before. */
TW_MUST_CHECK bool study_draw(const Study *study, Fonts *fonts, Bitmap *picture, tw_error *error);

void study_write_text(const Study *study, FILE *stream);
void study_write_json(const Study *study, FILE *stream);

/* For the two kinds of study: names it, and adds a case for each GPU and value that is asked for,
   after `reserved` empty ones. */
TW_MUST_CHECK bool study_plan(Study *study, const StudyRequest *request, const Source *source,
                              uint32_t reserved, tw_error *error);
void study_add_figure(StudyCase *item, const char *name, const char *label, int decimals,
                      double value);

/* Whether any timeline or bar has this kind, so that a legend needs it. */
bool study_uses_kind(const Study *study, uint32_t kind);

#endif
