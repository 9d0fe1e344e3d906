/* The `render` command that draws what the viewer shows. */
#ifndef VIEWER_COMMAND_H
#define VIEWER_COMMAND_H

#include "viewer/snapshot.h"

/* Quoted for a POSIX shell. Of several panes, it draws the main one. Options that the viewer cannot
 * change are repeated from its own command line. */
TW_MUST_CHECK bool command_write(FILE *stream, const Snapshot *snapshot, tw_error *error);

#endif
