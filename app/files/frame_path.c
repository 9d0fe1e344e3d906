#include "app/files/frame_path.h"

#include <stdio.h>
#include <string.h>

#include "base/require.h"

static const char frame_mark[] = "{frame}";

bool frame_path_varies(const char *pattern) {
    return pattern && strstr(pattern, frame_mark);
}

bool frame_path(const char *pattern, uint32_t index, char path[PATH_MAX], tw_error *error) {
    for (size_t used = 0; used < PATH_MAX;) {
        const char *mark = strstr(pattern, frame_mark);
        if (!mark) {
            if ((size_t)snprintf(path + used, PATH_MAX - used, "%s", pattern) >= PATH_MAX - used)
                break;
            return true;
        }
        used += (size_t)snprintf(path + used, PATH_MAX - used, "%.*s%u", (int)(mark - pattern),
                                 pattern, index);
        pattern = mark + strlen(frame_mark);
    }
    return TW_FAIL(error, TW_ERROR_INVALID, "the output's file name is too long");
}

bool frame_path_check_fixed(const char *path, tw_error *error) {
    REQUIRE(!frame_path_varies(path), "%s holds every frame, so it takes no %s", path, frame_mark);
    return true;
}

static bool check_writable(const char *path, tw_error *error) {
    if (file_check_writable(path, error)) return true;
    tw_error_prefix(error, "%s", path);
    return false;
}

/* `capture` gets the path of the first one. */
static bool check_captures(const char *pattern, const FrameList *captured, const char *stats,
                           char capture[PATH_MAX], tw_error *error) {
    const uint32_t first = frame_list_next(captured, 0);
    REQUIRE(first == frame_list_last(captured) || frame_path_varies(pattern),
            "%s: a capture holds one frame, so several need %s in the name", pattern, frame_mark);
    if (!frame_path(pattern, first, capture, error)) return false;
    REQUIRE(!stats || !file_paths_collide(capture, stats),
            "%s cannot hold both the capture and the statistics", stats);
    return check_writable(capture, error);
}

bool frame_paths_check(const char *pictures, const char *stats, const char *captures,
                       const FrameList *captured, tw_error *error) {
    char capture[PATH_MAX];
    if (captures && !check_captures(captures, captured, stats, capture, error)) return false;
    if (!frame_path_check_fixed(stats, error) || (stats && !check_writable(stats, error)))
        return false;
    if (!pictures) return true;
    char first[PATH_MAX];
    REQUIRE(!file_has_extension(pictures, ".gif"), "%s: a program's frames are saved as PNG only",
            pictures);
    if (!frame_path(pictures, 0, first, error)) return false;
    REQUIRE(!stats || !file_paths_collide(first, stats),
            "%s cannot hold both the picture and the statistics", stats);
    REQUIRE(!captures ||
                (!file_paths_collide(first, capture) && !file_paths_collide(pictures, captures)),
            "%s cannot hold both the picture and the capture", captures);
    return check_writable(first, error);
}
