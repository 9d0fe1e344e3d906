/* Runs the experiments behind the published results, and sets the two side by side. */
#ifndef APP_PROFILE_VALIDATION_H
#define APP_PROFILE_VALIDATION_H

#include "app/profile/claims.h"

typedef struct Trial {
    double values[2]; /* of the claim's runs */
    double ours;
    bool agrees;
} Trial;

/* The claim must have a formula. */
TW_MUST_CHECK bool validation_try(Meter *meter, const Claim *claim, Trial *trial, tw_error *error);

bool validation_agrees(const Claim *claim, double ours);

/* Tries every claim, and writes the page as Markdown. */
TW_MUST_CHECK bool validation_write(FILE *page, tw_error *error);

#endif
