/* Every rule of the API is checked in this folder, once. The stages and the backends trust what
 * passes. */
#ifndef DEVICE_VALIDATE_H
#define DEVICE_VALIDATE_H

#include "base/require.h"
#include "device/commands.h"

TW_MUST_CHECK bool validate_context(const tw_context_desc *desc, tw_error *error);

TW_MUST_CHECK bool validate_texel_format(tw_format format, tw_error *error);
TW_MUST_CHECK bool validate_sampler(const tw_sampler *sampler, tw_error *error);
TW_MUST_CHECK bool validate_bindings(const tw_binding *bindings, uint32_t count, tw_error *error);

/* Also fills in the size and the sample count. */
TW_MUST_CHECK bool validate_pass(tw_pass_desc *desc, tw_error *error);

/* These two also fill in the defaults. The second takes a copy, blit, resolve, clear or download.
 */
TW_MUST_CHECK bool validate_dispatch(tw_dispatch_desc *desc, tw_error *error);
TW_MUST_CHECK bool validate_transfer(CommandKind kind, Transfer *transfer, tw_error *error);

TW_MUST_CHECK bool validate_stream_out(const tw_draw *draw, const tw_mesh *buffer, tw_error *error);

#endif
