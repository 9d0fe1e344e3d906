/* The rules for a pass's attachments. */
#ifndef DEVICE_ATTACHMENTS_H
#define DEVICE_ATTACHMENTS_H

#include "raster/pass.h"

enum {
    COLOR_SLOTS = (1 << TW_MAX_COLORS) - 1,
    LOCAL_SLOTS = ((1 << TW_MAX_LOCALS) - 1) << TW_SLOT_LOCAL
};

/* What a pass's draws are checked against. */
typedef struct Attached {
    Subresource images[ATTACHMENT_COUNT + TW_MAX_COLORS];
    uint32_t image_count;
    uint32_t stored; /* a bit for each of them */
    uint32_t slots;
} Attached;

/* Also fills in the size and the sample count. */
TW_MUST_CHECK bool validate_attachments(tw_pass_desc *desc, Attached *attached, tw_error *error);

bool attached_stores_into(const Attached *attached, const tw_texture *texture);

static inline bool is_depth(float depth) {
    return depth >= 0 && depth <= 1;
}

#endif
