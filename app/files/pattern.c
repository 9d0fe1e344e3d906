#include "app/files/pattern.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/require.h"

/* Each pair of braces multiplies the ways in which a name can be tried. */
enum { MOST_BRACES = 4, MOST_ENTRIES = 1000000 };

bool pattern_check(const char *pattern, tw_error *error) {
    uint32_t braces = 0, name_length = 0;
    bool is_open = false;
    for (const char *c = pattern; *c; c++) {
        REQUIRE(*c != '{' || !is_open, "braces do not nest, as in '%s'", pattern);
        REQUIRE(*c != '/' || !is_open, "braces cannot hold a slash, as in '%s'", pattern);
        if (*c == '{' || *c == '}') is_open = *c == '{';
        braces += *c == '{';
        name_length = *c == '/' ? 0 : name_length + 1;
        REQUIRE(name_length <= NAME_MAX, "a name in a pattern has over %d bytes", NAME_MAX);
    }
    REQUIRE(!is_open, "a brace is not closed in '%s'", pattern);
    REQUIRE(braces <= MOST_BRACES, "a pattern has at most %d pairs of braces", MOST_BRACES);
    return true;
}

/* fnmatch writes {a,b} as @(a|b), so the pattern's own parentheses and bars are escaped. */
static bool name_matches(const char *pattern, const char *path) {
    char translated[2 * NAME_MAX + 1], name[NAME_MAX + 1], *end = translated;
    bool is_open = false;
    for (const char *c = pattern; *c && *c != '/'; c++) {
        if (*c == '{') {
            end = stpcpy(end, "@(");
        } else if (is_open && (*c == ',' || *c == '}')) {
            *end++ = *c == ',' ? '|' : ')';
            c += *c == ',' ? strspn(c + 1, " ") : 0;
        } else {
            if (strchr("()|\\", *c)) *end++ = '\\';
            *end++ = *c;
        }
        if (*c == '{' || *c == '}') is_open = *c == '{';
    }
    *end = 0;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(path, "/"), path);
    return fnmatch(translated, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static const char *next_name(const char *path) {
    path += strcspn(path, "/");
    return path + strspn(path, "/");
}

static bool spans_folders(const char *pattern) {
    return strcspn(pattern, "/") == 2 && strncmp(pattern, "**", 2) == 0;
}

/* After a mismatch the latest ** takes one name more. An earlier one never needs to. */
bool pattern_matches(const char *pattern, const char *path) {
    const char *after_span = NULL, *span_end = NULL;
    while (*path) {
        if (spans_folders(pattern)) {
            after_span = pattern = next_name(pattern);
            span_end = path;
        } else if (*pattern && name_matches(pattern, path)) {
            pattern = next_name(pattern);
            path = next_name(path);
        } else if (after_span) {
            pattern = after_span;
            path = span_end = next_name(span_end);
        } else {
            return false;
        }
    }
    while (spans_folders(pattern)) pattern = next_name(pattern);
    return !*pattern;
}

size_t pattern_fixed_length(const char *pattern) {
    const char *slash = memrchr(pattern, '/', strcspn(pattern, PATTERN_MARKS));
    return slash ? (size_t)(slash - pattern) + 1 : 0;
}

static int deepest_level(const char *pattern) {
    int names = 0;
    for (; *pattern; pattern = next_name(pattern), names++) {
        if (spans_folders(pattern)) return INT_MAX;
    }
    return names;
}

/* The entry's path from the folder at which the walk began. */
static const char *path_below(const FTSENT *entry) {
    const char *start = entry->fts_path + entry->fts_pathlen;
    for (int level = 0; level < entry->fts_level; level++)
        start = memrchr(entry->fts_path, '/', (size_t)(start - entry->fts_path));
    return start + 1;
}

static bool visit(FTS *walk, FTSENT *entry, const char *pattern, Pool *pool, PathList *found,
                  tw_error *error) {
    const int kind = entry->fts_info, level = entry->fts_level;
    const bool is_folder = kind == FTS_D || kind == FTS_DP || kind == FTS_DC || kind == FTS_DNR;
    if ((level && *entry->fts_name == '.') || (is_folder && level >= deepest_level(pattern))) {
        fts_set(walk, entry, FTS_SKIP);
        return true;
    }
    /* What is passed over in silence would look like a success. */
    if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS || (!level && !is_folder)) {
        return TW_FAIL(error, TW_ERROR_SYSTEM, "%s: %s", entry->fts_path,
                       strerror(entry->fts_errno ? entry->fts_errno : ENOTDIR));
    }
    if (is_folder || !pattern_matches(pattern, path_below(entry))) return true;
    const char *path = pool_print(pool, "%s", path_below(entry)),
               **slot = path ? ARRAY_APPEND(found->paths, found->count) : NULL;
    if (slot) *slot = path;
    return slot || TW_OUT_OF_MEMORY(error);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool pattern_find(const char *folder, const char *pattern, Pool *pool, PathList *found,
                  tw_error *error) {
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, NULL);
    if (!walk) return TW_FAIL(error, TW_ERROR_SYSTEM, "%s: %s", folder, strerror(errno));
    bool done = true;
    for (uint32_t entries = 0; done; entries++) {
        errno = 0;
        FTSENT *entry = fts_read(walk);
        if (!entry) {
            done = !errno || TW_FAIL(error, TW_ERROR_SYSTEM, "%s: %s", folder, strerror(errno));
            break;
        }
        done = entries < MOST_ENTRIES ? visit(walk, entry, pattern, pool, found, error)
                                      : TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                                                "%s holds over %d files", folder, MOST_ENTRIES);
    }
    fts_close(walk);
    if (found->count) qsort(found->paths, found->count, sizeof *found->paths, compare_paths);
    return done;
}
