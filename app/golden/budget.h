/* Limits on the figures of a case's frame. */
#ifndef APP_GOLDEN_BUDGET_H
#define APP_GOLDEN_BUDGET_H

#include "app/profile/frame_figures.h"

typedef struct Budget {
    char name[FIGURE_NAME_SIZE]; /* a counter's, or that of a figure of `profile` */
    bool at_least;               /* otherwise at most */
    double limit;
} Budget;

/* Reads `NAME <= N` or `NAME >= N`. */
TW_MUST_CHECK bool budget_parse(Budget *budget, const char *text, tw_error *error);

/* Fails if the run does not produce the figure, since such a budget could never be broken. */
TW_MUST_CHECK bool budget_measure(const Budget *budget, const GpuOptions *gpu,
                                  const FrameResult *frame, double *value, tw_error *error);

static inline bool budget_is_met(const Budget *budget, double value) {
    return budget->at_least ? value >= budget->limit : value <= budget->limit;
}

typedef struct BudgetValue {
    double frame;
    uint32_t pass; /* from 1, the one with the most of it; or 0 */
    double of_pass;
    char pass_name[PASS_LABEL_SIZE];
} BudgetValue;

/* Fills in the pass if the frame is over the budget, and the figure is a sum over the passes. */
void budget_blame_pass(const Budget *budget, const GpuOptions *gpu, const FrameResult *frame,
                       BudgetValue *value);

/* A limit or a value, with every digit of a whole number. It is also valid JSON. */
Numeral budget_numeral(double number);

#endif
