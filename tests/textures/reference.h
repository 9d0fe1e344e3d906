/* Formats as the Vulkan specification defines them, in doubles and one bit field at a time. */
#ifndef TESTS_TEXTURES_REFERENCE_H
#define TESTS_TEXTURES_REFERENCE_H

#include "tests/core/harness.h"

/* Ends the test with the error's message unless the call, which takes `&error` last, succeeds. */
#define MUST(function, ...) \
    do { \
        tw_error must_error; \
        EXPECT(function(__VA_ARGS__, &must_error), "%s", must_error.message); \
    } while (0)

typedef struct Texel {
    double channels[4]; /* integers are their values here, and not their bits */
} Texel;

uint32_t reference_bytes(tw_format format);
bool reference_has_channel(tw_format format, int channel);
bool reference_is_integer(tw_format format);
bool reference_is_unorm(tw_format format);
bool reference_takes_logic_ops(tw_format format);
Texel reference_decode(tw_format format, const void *texel);

/* The nearest that a channel can come to a value if it had no steps, and the size of its step
   there. `greatest` is the greatest of the color's channels. */
double reference_clamp(tw_format format, int channel, double value);
double reference_step(tw_format format, int channel, double value, double greatest);

/* How far a decoded channel may lie from its definition. */
double reference_error(tw_format format, int channel, double value);

/* What a shader's float stands for in this format, and the reverse. */
double value_of(tw_format format, float lane);
float lane_of(tw_format format, double value);

/* Random texels that are finite, and under 2 if they are floats. */
void random_texels(TestRandom *random, tw_format format, void *texels, size_t count);

/* Any but those for vertices alone. */
tw_format random_format(TestRandom *random);

/* A view that the rig destroys. */
tw_texture *rig_view(Rig *rig, tw_texture *texture, tw_texture_view_desc desc);

#endif
