/* The commands that draw what the viewer shows. */
#ifndef VIEWER_COMMAND_H
#define VIEWER_COMMAND_H

#include "viewer/snapshot.h"

/* Quoted for a POSIX shell. Of several panes, it draws the main one. Options that the viewer cannot
 * change are repeated from its own command line. */
TW_MUST_CHECK bool command_write(FILE *stream, const Snapshot *snapshot, tw_error *error);

/* The `view` command that shows it again, in a window of any size. */
TW_MUST_CHECK bool command_write_view(FILE *stream, const Snapshot *snapshot, tw_error *error);

#endif
