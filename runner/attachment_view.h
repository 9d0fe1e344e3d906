/* A picture of one of a command's attachments, even of one that never leaves the chip. */
#ifndef RUNNER_ATTACHMENT_VIEW_H
#define RUNNER_ATTACHMENT_VIEW_H

#include "device/commands.h"

/* `attachment` is as in Watch. This is the first one that is stored or resolved, or else the first
   that there is; 0 if there is none. */
uint32_t attachment_shown_first(const tw_pass_desc *pass);

/* Whether the attachment's picture can be had from its texture once the pass has run. */
bool attachment_is_in_memory(const tw_pass_desc *pass, uint32_t attachment);

/* These write sRGB RGBA8 of the pass's size. Depth and stencil are stretched from their least value
   to their greatest. The first reads an attachment that is in memory. The second runs a pass once
   more, before it runs for good, and stores nothing but a copy of the one attachment. It leaves out
   the draws that have side effects. */
TW_MUST_CHECK bool attachment_read(tw_context *context, const tw_pass_desc *pass,
                                   uint32_t attachment, const tw_pixels *picture, tw_error *error);
TW_MUST_CHECK bool attachment_draw_apart(tw_context *context, const tw_pass_desc *pass,
                                         uint32_t attachment, const tw_pixels *picture,
                                         tw_error *error);

#endif
