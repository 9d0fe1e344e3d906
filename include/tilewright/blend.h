/* How a shader's colors are merged with those that a pixel holds. The source is the shader's color,
   and the destination the stored one. Blending is in linear light. */
#ifndef TILEWRIGHT_BLEND_H
#define TILEWRIGHT_BLEND_H

#include <stdbool.h>
#include <stdint.h>

/* The common cases, for every color attachment that has no equations of its own. */
typedef enum tw_blend {
    TW_BLEND_NONE,
    TW_BLEND_OVER, /* both alphas are straight */
    TW_BLEND_ADD,
    TW_BLEND_MULTIPLY,
} tw_blend;

/* These have the numbers of Vulkan's VkBlendFactor. */
typedef enum tw_factor {
    TW_FACTOR_ZERO,
    TW_FACTOR_ONE,
    TW_FACTOR_SOURCE_COLOR,
    TW_FACTOR_ONE_MINUS_SOURCE_COLOR,
    TW_FACTOR_DESTINATION_COLOR,
    TW_FACTOR_ONE_MINUS_DESTINATION_COLOR,
    TW_FACTOR_SOURCE_ALPHA,
    TW_FACTOR_ONE_MINUS_SOURCE_ALPHA,
    TW_FACTOR_DESTINATION_ALPHA, /* 1 in a format without alpha */
    TW_FACTOR_ONE_MINUS_DESTINATION_ALPHA,
    TW_FACTOR_CONSTANT_COLOR,
    TW_FACTOR_ONE_MINUS_CONSTANT_COLOR,
    TW_FACTOR_CONSTANT_ALPHA,
    TW_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
    TW_FACTOR_SOURCE_ALPHA_SATURATE, /* the lesser of source alpha and 1 - destination alpha; 1 for
                                        alpha */
} tw_factor;

typedef enum tw_blend_op {
    TW_BLEND_OP_ADD,
    TW_BLEND_OP_SUBTRACT, /* the source's term less the destination's */
    TW_BLEND_OP_REVERSE_SUBTRACT,
    TW_BLEND_OP_MIN, /* these two ignore the factors */
    TW_BLEND_OP_MAX,
} tw_blend_op;

/* Each side is multiplied by its factor, and the operation joins the two. */
typedef struct tw_equation {
    tw_factor source, destination;
    tw_blend_op op;
} tw_equation;

enum {
    TW_CHANNEL_R = 1,
    TW_CHANNEL_G = 2,
    TW_CHANNEL_B = 4,
    TW_CHANNEL_A = 8,
    TW_CHANNEL_ALL = 15
};

/* One color attachment's part of a pipeline. For a format that holds only 0 to 1, or -1 to 1, the
   source and the constant are clamped to that range first. Integer formats never blend. */
typedef struct tw_target {
    bool blends; /* by these equations */
    tw_equation color, alpha;
    uint8_t protected_channels; /* TW_CHANNEL_ bits that are never written */
} tw_target;

/* A function of each bit of the encoded source and destination. Each is 1 more than Vulkan's
   VkLogicOp. It turns all blending off, and sRGB and float attachments just take the source. */
typedef enum tw_logic_op {
    TW_LOGIC_NONE,
    TW_LOGIC_CLEAR,
    TW_LOGIC_AND,
    TW_LOGIC_AND_REVERSE, /* source & ~destination */
    TW_LOGIC_COPY,
    TW_LOGIC_AND_INVERTED, /* ~source & destination */
    TW_LOGIC_NO_OP,
    TW_LOGIC_XOR,
    TW_LOGIC_OR,
    TW_LOGIC_NOR,
    TW_LOGIC_EQUIVALENT,
    TW_LOGIC_INVERT,     /* ~destination */
    TW_LOGIC_OR_REVERSE, /* source | ~destination */
    TW_LOGIC_COPY_INVERTED,
    TW_LOGIC_OR_INVERTED, /* ~source | destination */
    TW_LOGIC_NAND,
    TW_LOGIC_SET,
} tw_logic_op;

#endif
