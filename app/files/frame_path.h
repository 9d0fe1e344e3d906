/* Paths in which {frame} stands for a frame's number. */
#ifndef APP_FILES_FRAME_PATH_H
#define APP_FILES_FRAME_PATH_H

#include "base/file.h"
#include "base/frame_list.h"

/* Whether the path, which may be NULL, holds {frame}. */
bool frame_path_varies(const char *pattern);

TW_MUST_CHECK bool frame_path(const char *pattern, uint32_t index, char path[PATH_MAX],
                              tw_error *error);

/* Refuses {frame} in the path of a file that holds every frame. The path may be NULL. */
TW_MUST_CHECK bool frame_path_check_fixed(const char *path, tw_error *error);

/* Checks the files of `run`, any of which may be NULL, before the program draws. */
TW_MUST_CHECK bool frame_paths_check(const char *pictures, const char *stats, const char *captures,
                                     const FrameList *captured, tw_error *error);

#endif
