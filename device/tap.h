/* Lets a recorder see every command that a context runs. */
#ifndef DEVICE_TAP_H
#define DEVICE_TAP_H

#include "device/commands.h"

/* A command is valid, with its defaults filled in, and everything before it is complete. It is
   complete itself by the time of `after`. Neither function may use the context. */
typedef struct ContextTap {
    void (*before)(struct ContextTap *self, const GpuCommand *command);
    void (*after)(struct ContextTap *self, const GpuCommand *command);
} ContextTap;

/* Completes any pass that waits, and returns the earlier tap. Either may be NULL. */
ContextTap *context_set_tap(tw_context *context, ContextTap *tap);

#endif
