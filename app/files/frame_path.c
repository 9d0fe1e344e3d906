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

static bool check_capture(const char *capture, const char *stats, tw_error *error) {
    REQUIRE(!frame_path_varies(capture), "%s: a capture holds one frame, so it takes no %s",
            capture, frame_mark);
    REQUIRE(!stats || !file_paths_collide(capture, stats),
            "%s cannot hold both the capture and the statistics", stats);
    return check_writable(capture, error);
}

bool frame_paths_check(const char *pictures, const char *stats, const char *capture,
                       tw_error *error) {
    if (capture && !check_capture(capture, stats, error)) return false;
    if (!frame_path_check_fixed(stats, error) || (stats && !check_writable(stats, error)))
        return false;
    if (!pictures) return true;
    char first[PATH_MAX];
    REQUIRE(!file_has_extension(pictures, ".gif"), "%s: a program's frames are saved as PNG only",
            pictures);
    if (!frame_path(pictures, 0, first, error)) return false;
    REQUIRE(!stats || !file_paths_collide(first, stats),
            "%s cannot hold both the picture and the statistics", stats);
    REQUIRE(!capture || !file_paths_collide(first, capture),
            "%s cannot hold both the picture and the capture", capture);
    return check_writable(first, error);
}
