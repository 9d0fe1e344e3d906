#include "app/compare/report_folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "app/files/document.h"
#include "app/report/json.h"
#include "base/require.h"

enum { LONGEST_STEM = 120 };

IndexPath report_folder_index(const char *folder) {
    IndexPath path;
    snprintf(path.text, sizeof path.text, "%s/" REPORT_FOLDER_INDEX, folder);
    return path;
}

static bool exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool report_folder_has_index(const char *folder) {
    return exists(report_folder_index(folder).text);
}

bool report_folder_holds(const char *path) {
    const char *name = basename(path);
    bool has_role = false;
    char text[PATH_MAX];
    for (PictureRole role = 0; role < ROLE_COUNT; role++) {
        snprintf(text, sizeof text, ".%s.png", role_names[role]);
        has_role |= strstr(name, text) != NULL;
    }
    snprintf(text, sizeof text, "%.*s.", (int)(name - path), path);
    return has_role && report_folder_has_index(text);
}

/* Every file system and every CI service takes such a name. If the case's own had to be changed, a
   hash of it keeps it apart from others. NULL when memory runs out. */
static const char *picture_path(Pool *pool, const char *folder, const char *name,
                                PictureRole role) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    /* The name must give the same path once it has been through JSON. */
    json_t *escaped = json_text(name);
    if (!escaped) return NULL;
    name = json_string_value(escaped);
    const size_t length = strlen(name);
    char stem[LONGEST_STEM + 1], hash[24] = "";
    snprintf(stem, sizeof stem, "%s", name + (length > LONGEST_STEM ? length - LONGEST_STEM : 0));
    for (char *c = stem; *c; c++) {
        if (!strchr(plain, *c) || (c == stem && strchr(".-", *c))) *c = '_';
    }
    if (strcmp(stem, name) != 0)
        snprintf(hash, sizeof hash, "+%08x", (unsigned)XXH3_64bits(name, length));
    json_decref(escaped);
    const size_t end = strlen(folder);
    return pool_print(pool, "%s%s%s%s.%s.png", folder, end && folder[end - 1] == '/' ? "" : "/",
                      stem, hash, role_names[role]);
}

bool report_folder_read(Report *report, const char *folder, tw_error *error) {
    const IndexPath index = report_folder_index(folder);
    const uint32_t first = report->case_count;
    uint8_t *text;
    size_t size;
    const bool read = file_read(index.text, &text, &size, error) &&
                      report_read_json(report, (const char *)text, size, error);
    free(text);
    if (!read) {
        tw_error_prefix(error, "%s", index.text);
        return false;
    }
    for (uint32_t i = first; i < report->case_count; i++) {
        for (PictureRole role = 0; role < ROLE_COUNT; role++) {
            ReportPicture *picture = &report->cases[i].pictures[role];
            if (!picture->path) continue;
            picture->path = picture_path(&report->pool, folder, report->cases[i].name, role);
            if (!picture->path) return TW_OUT_OF_MEMORY(error);
        }
    }
    return true;
}

static bool remove_file(const char *path, tw_error *error) {
    return !path || unlink(path) == 0 || errno == ENOENT ||
           TW_FAIL(error, TW_ERROR_SYSTEM, "cannot remove %s: %s", path, strerror(errno));
}

static bool check_unneeded(const Report *earlier, const FileSet *inputs, tw_error *error) {
    for (uint32_t i = 0; i < earlier->case_count; i++) {
        for (PictureRole role = 0; role < ROLE_COUNT; role++) {
            const char *path = earlier->cases[i].pictures[role].path,
                       *use = path ? file_set_role(inputs, path) : NULL;
            REQUIRE(!use, "cannot remove %s: it is %s", path, use);
        }
    }
    return true;
}

/* The index goes last, so that an interrupt leaves no picture that nothing lists. */
static bool remove_earlier(const char *folder, const FileSet *inputs, tw_error *error) {
    if (!report_folder_has_index(folder)) return true;
    Report earlier = {0};
    bool done =
        report_folder_read(&earlier, folder, error) && check_unneeded(&earlier, inputs, error);
    for (uint32_t i = 0; done && i < earlier.case_count; i++) {
        for (PictureRole role = 0; done && role < ROLE_COUNT; role++)
            done = remove_file(earlier.cases[i].pictures[role].path, error);
    }
    report_free(&earlier);
    return done && remove_file(report_folder_index(folder).text, error);
}

bool report_folder_remove(const char *folder, const FileSet *inputs, tw_error *error) {
    if (!report_folder_has_index(folder)) return true;
    if (!remove_earlier(folder, inputs, error)) return false;
    rmdir(folder);
    return true;
}

static bool stage_picture(Outputs *outputs, ReportPicture picture, tw_error *error) {
    REQUIRE(!exists(picture.saved), "%s is in the way, and is no earlier result", picture.saved);
    uint8_t *loaded;
    const bool staged = report_picture_load(&picture, &loaded, error) &&
                        outputs_stage(outputs, picture.saved, picture.png, picture.size, error);
    free(loaded);
    return staged;
}

static bool stage_all(Report *report, const char *folder, Outputs *outputs, tw_error *error) {
    for (uint32_t i = 0; i < report->case_count; i++) {
        for (PictureRole role = 0; role < ROLE_COUNT; role++) {
            ReportPicture *picture = &report->cases[i].pictures[role];
            if (!report_picture_exists(picture)) continue;
            picture->saved = picture_path(&report->pool, folder, report->cases[i].name, role);
            if (!picture->saved) return TW_OUT_OF_MEMORY(error);
            if (!stage_picture(outputs, *picture, error)) return false;
        }
    }
    Document index;
    const bool staged = document_open(&index, error) &&
                        report_json(index.stream, report, JSON_WHOLE, error) &&
                        document_stage(&index, outputs, report_folder_index(folder).text, error);
    document_close(&index);
    return staged;
}

bool report_folder_save(Report *report, const char *folder, const FileSet *inputs,
                        tw_error *error) {
    file_make_folders(report_folder_index(folder).text, 0777);
    Outputs outputs = {0};
    const bool saved = remove_earlier(folder, inputs, error) &&
                       stage_all(report, folder, &outputs, error) &&
                       outputs_commit(&outputs, error);
    outputs_close(&outputs);
    for (uint32_t i = 0; !saved && i < report->case_count; i++) {
        for (PictureRole role = 0; role < ROLE_COUNT; role++)
            report->cases[i].pictures[role].saved = NULL;
    }
    return saved;
}
