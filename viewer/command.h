/* The `render` command that draws what the viewer shows. */
#ifndef VIEWER_COMMAND_H
#define VIEWER_COMMAND_H

#include "viewer/shot.h"

/* Quoted for a POSIX shell; the caller frees it. Of several panes, it draws the main one. Options
   that the viewer cannot change are repeated from its own command line. */
char *command_for_shot(const Shot *shot, tw_error *error);

#endif
