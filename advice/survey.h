/* What the rules choose their candidates by: the frame's own costs, and what one more play shows of
   each draw's fragments and lookups. */
#ifndef ADVICE_SURVEY_H
#define ADVICE_SURVEY_H

#include "advice/trial.h"

typedef struct SurveyedDraw {
    DrawPlace place;
    uint32_t command;
    const tw_draw *draw;
    const tw_cost *cost;
    /* Pixels, on a GPU that shades whatever passes the depth test when it comes. */
    uint64_t covered, drawn, discarded;
    uint64_t overdrawn;  /* drawn, and then replaced by another draw */
    double depth_sum;    /* over those covered */
    bool is_translucent; /* it blends, and has given an alpha below 1 */
} SurveyedDraw;

/* A counted command that is a pass. */
typedef struct SurveyedPass {
    uint32_t number, command; /* the first is as in DrawPlace */
    const tw_pass_desc *desc;
    const PassResult *result;
    SurveyedDraw *draws;
} SurveyedPass;

typedef struct Survey {
    const AdviceRequest *request;
    Usage usage;
    SurveyedPass *passes;
    SurveyedDraw *draws; /* of all passes */
    uint32_t pass_count, draw_count;
    uint64_t drawn; /* by all of them */
    /* By texture, the quads that sample it without mipmaps, and those of them that shrink it. */
    Table quads_sampled, quads_minified;
} Survey;

/* It starts with its request and its usage. Free it even if this fails. */
TW_MUST_CHECK bool survey_take(Survey *survey, Trials *trials);
void survey_free(Survey *survey);

/* NULL if that command is no counted pass. */
const SurveyedPass *survey_pass_at(const Survey *survey, uint32_t command);

/* As a share of the frame's DRAM traffic. */
double survey_share_of_bytes(const Survey *survey, uint64_t bytes);

bool survey_is_minified(const Survey *survey, const tw_texture *texture);

/* Whether lookups get no smaller level than the first, though their coordinates would allow it. */
bool binding_lacks_mipmaps(const tw_binding *binding);

/* A bit for each color slot that it writes with blending. */
uint32_t pipeline_blended_slots(const tw_pipeline *pipeline);

#endif
