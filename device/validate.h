/* Every rule of the API is checked here, once. The stages and the backends trust what passes. */
#ifndef DEVICE_VALIDATE_H
#define DEVICE_VALIDATE_H

#include "tilewright/pass.h"

/* Returns false from the function, with the rule as the message, unless the condition holds. */
#define REQUIRE(condition, ...) \
    do { \
        if (!(condition)) return TW_FAIL(error, TW_ERROR_INVALID, __VA_ARGS__); \
    } while (0)

/* Whether an enum's value is at most `last`, whatever bits it was given. */
#define UP_TO(value, last) ((unsigned)(value) <= (unsigned)(last))

TW_MUST_CHECK bool validate_context(const tw_context_desc *desc, tw_error *error);

TW_MUST_CHECK bool validate_sampler(const tw_sampler *sampler, tw_error *error);

/* Also fills in the size and the sample count. */
TW_MUST_CHECK bool validate_pass(tw_pass_desc *desc, tw_error *error);

TW_MUST_CHECK bool validate_stream_out(const tw_draw *draw, const tw_mesh *buffer, tw_error *error);

#endif
