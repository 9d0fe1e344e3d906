/* A rule finds candidates for one kind of change. Those that keep the frame's results are then made
   together, and measured as one item.

       find -> prepare each -> apply and compare, halving the set on failure -> measure -> describe
 */
#ifndef ADVICE_RULE_H
#define ADVICE_RULE_H

#include "advice/survey.h"

/* Something that an item names. */
typedef struct Subject {
    uint32_t candidate;
    uint32_t pass; /* as in DrawPlace, or NO_PASS */
    const SurveyedDraw *draw;
    const tw_texture *texture;
} Subject;

#define NO_PASS UINT32_MAX

typedef struct Candidate {
    void *data;   /* the rule's own */
    double share; /* about the most of the frame's cost that it can save, which only orders and
                     filters the candidates */
    bool is_kept;
} Candidate;

typedef struct Search {
    Survey *survey;
    Temporaries made;
    Candidate *candidates; /* as they were found, which is how they are applied */
    Subject *subjects;
    uint32_t candidate_count, subject_count;
} Search;

/* Adds a candidate with a copy of the data. */
void search_add(Search *search, const void *data, size_t size, double share);

/* These say what the last candidate is about. A draw brings its pass with it. */
void search_name_command(Search *search, uint32_t command);
void search_name_draw(Search *search, const SurveyedDraw *draw);
void search_name_texture(Search *search, const tw_texture *texture);

/* The candidates that were measured, the greatest share first. */
typedef struct Findings {
    const Survey *survey;
    const void *const *data;
    uint32_t count;
} Findings;

typedef struct Rule {
    const char *name, *title;
    /* Of the changed picture. If it is infinite, the frame's other results must stay the same too.
     */
    double least_psnr;
    bool poisons; /* its changes are also compared with Edit.poisons set */
    void (*find)(Search *search);
    /* If set, it makes what a candidate needs, or returns false to drop it. It may lower the share.
     */
    bool (*prepare)(Search *search, Candidate *candidate);
    void (*apply)(Edit *edit, const Survey *survey, const void *data);
    void (*learn)(Usage *usage, const void *data); /* if set, for each that keeps the results */
    const char *(*describe)(const Findings *findings, Pool *pool);
} Rule;

extern const Rule needless_load_rule, needless_store_rule, resolve_rule, gbuffer_rule;
extern const Rule compression_rule, mipmap_rule, order_rule, blending_rule, discard_rule;
extern const Rule tiny_triangle_rule, fat_vertex_rule;

/* Leaves `is_kept` set in the candidates that are worth a measurement, if there are any. Free the
   search even if this fails. */
TW_MUST_CHECK bool search_run(Search *search, const Rule *rule, Trials *trials, double *psnr);
void search_free(Search *search);

/* Opens an edit and applies those that are kept. Close it even if this fails. */
TW_MUST_CHECK bool search_edit(const Search *search, const Rule *rule, bool poisons, Edit *edit);

/* Fills in the item's change, passes, draws and textures. */
TW_MUST_CHECK bool search_describe(Search *search, const Rule *rule, AdviceItem *item, Pool *pool);

/* The candidates, the greatest share first, or NULL. */
Candidate **search_rank(Search *search);

#endif
