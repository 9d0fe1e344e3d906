/* Any one thing that a context is asked to do, as a value that can be kept, changed and run later.
 */
#ifndef DEVICE_COMMANDS_H
#define DEVICE_COMMANDS_H

#include "tilewright/compute.h"
#include "tilewright/gpu.h"
#include "tilewright/transfer.h"

typedef enum CommandKind {
    COMMAND_PASS,
    COMMAND_DISPATCH,
    COMMAND_COPY,
    COMMAND_BLIT,
    COMMAND_RESOLVE,
    COMMAND_CLEAR,
    COMMAND_DOWNLOAD, /* it only marks `from` as read by the host, and running it does nothing */
    COMMAND_HOST,
    COMMAND_KIND_COUNT
} CommandKind;

/* The arguments of the calls of transfer.h. Each kind uses only its own. */
typedef struct Transfer {
    tw_region from, to;
    tw_filter filter;
    bool flip[3];
    tw_resolve resolve;
    float color[4];
} Transfer;

/* Work that is not the GPU's, such as writing a buffer. Earlier passes are complete by then. */
typedef struct HostCall {
    bool (*run)(void *data, tw_context *context, tw_error *error);
    void *data;
    tw_region written; /* the texels that it replaces, if it has a texture */
} HostCall;

typedef struct GpuCommand {
    CommandKind kind;
    union {
        tw_pass_desc pass;
        tw_dispatch_desc dispatch;
        Transfer transfer;
        HostCall host;
    };
} GpuCommand;

const char *command_kind_name(CommandKind kind); /* such as "blit" */

/* Submits a pass, or runs any other command. Its work is added to `counters` and to `memory`, which
   replace a pass's or a dispatch's own. Either may be NULL. */
TW_MUST_CHECK bool command_submit(tw_context *context, const GpuCommand *command,
                                  tw_counters *counters, tw_memory *memory, tw_error *error);

/* One use of some texels. A region's sizes are never left zero. */
typedef struct TexelUse {
    tw_region region;
    bool reads, writes;
    bool replaces; /* it writes every texel of those levels and layers, and reads none */
} TexelUse;

/* Visits each use by a valid command, reads first. A shader is taken to read every level of what is
   bound to it, and to write them too if it has side effects. */
void command_visit_texels(const GpuCommand *command, void (*visit)(void *user, TexelUse use),
                          void *user);

/* A pass's attachments as one list: the colors, and then these two. */
enum { PASS_ATTACHMENT_DEPTH = TW_MAX_COLORS, PASS_ATTACHMENT_STENCIL, PASS_ATTACHMENT_COUNT };

typedef struct PassAttachment {
    bool present;
    tw_subresource image; /* it may have no texture */
    tw_format format;
    tw_load load;
    tw_store store;
} PassAttachment;

PassAttachment pass_attachment(const tw_pass_desc *pass, uint32_t index);

/* Changes one that is present. */
void pass_set_attachment(tw_pass_desc *pass, uint32_t index, PassAttachment given);

#endif
