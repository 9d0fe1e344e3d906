#include "app/compare/report_files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "app/compare/report_folder.h"
#include "app/files/document.h"
#include "app/report/text.h"

typedef enum ReportKind { REPORT_HTML, REPORT_JUNIT, REPORT_JSON, REPORT_COUNT } ReportKind;

static const struct {
    const char *option;
    const char *mark; /* near the start of every such report */
} kinds[REPORT_COUNT] = {
    [REPORT_HTML] = {"--report", "<title>" REPORT_TITLE ": "},
    [REPORT_JUNIT] = {"--junit", "<testsuite"},
    [REPORT_JSON] = {"--json", "\"suite\": "},
};

/* NULL if the command does not ask for it. */
static const char *path_of(const ReportFiles *files, ReportKind kind) {
    return (const char *[]){files->asked.page, files->asked.junit, files->asked.json}[kind];
}

void report_files_name_defaults(ReportFiles *files, const char *suite, uint32_t shard) {
    const char *name = basename(suite), *dot = strrchr(name, '.');
    const int length = dot ? (int)(dot - name) : (int)strlen(name);
    char part[16] = "";
    if (shard) snprintf(part, sizeof part, "-%u", shard);
    if (!files->asked.page)
        snprintf(files->default_page, PATH_MAX, "%.*s-report%s.html", length, name, part);
    if (!files->asked.folder)
        snprintf(files->default_folder, PATH_MAX, "%.*s-results%s", length, name, part);
}

bool report_files_claim_one(ReportFiles *files, const char *path, const char *option,
                            const FileSet *goldens, tw_error *error) {
    const char *role = path ? file_set_role(goldens, path) : NULL;
    if (role) outputs_spare(&files->outputs, path, role);
    files->output_is_taken |= outputs_is_standard(path);
    files->clashes |= !outputs_claim(&files->outputs, path, option, error);
    return !files->clashes;
}

bool report_files_claim(ReportFiles *files, const FileSet *goldens, tw_error *error) {
    if (files->asked.folder) {
        const IndexPath index = report_folder_index(files->asked.folder);
        file_make_folders(index.text, 0777);
        if (!report_files_claim_one(files, index.text, "--results", goldens, error)) return false;
    }
    for (ReportKind kind = 0; kind < REPORT_COUNT; kind++) {
        if (!report_files_claim_one(files, path_of(files, kind), kinds[kind].option, goldens,
                                    error))
            return false;
    }
    return true;
}

bool report_files_check(ReportFiles *files, tw_error *error) {
    files->clashes |= !outputs_check(&files->outputs, error);
    return !files->clashes;
}

static bool stage(ReportKind kind, const char *path, const Report *report, Outputs *outputs,
                  tw_error *error) {
    Document document;
    bool staged = document_open(&document, error);
    if (staged && kind == REPORT_HTML) report_html(document.stream, report);
    if (staged && kind == REPORT_JUNIT) report_junit(document.stream, report);
    if (staged && kind == REPORT_JSON)
        staged = report_json(document.stream, report, JSON_BRIEF, error);
    staged = staged && document_stage(&document, outputs, path, error);
    document_close(&document);
    return staged;
}

static bool save_alone(ReportKind kind, const char *path, const Report *report, tw_error *error) {
    Outputs outputs = {0};
    const bool saved =
        stage(kind, path, report, &outputs, error) && outputs_commit(&outputs, error);
    outputs_close(&outputs);
    return saved;
}

typedef enum Occupant { OCCUPANT_NONE, OCCUPANT_REPORT, OCCUPANT_OTHER } Occupant;

static Occupant occupant_of(const char *path, ReportKind kind) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size)
        return OCCUPANT_NONE;
    char start[512] = "";
    FILE *file = fopen(path, "rbe");
    const bool ours =
        file && fread(start, 1, sizeof start - 1, file) && strstr(start, kinds[kind].mark);
    if (file) fclose(file);
    return ours ? OCCUPANT_REPORT : OCCUPANT_OTHER;
}

/* It is written after a failure, or over an earlier one. */
static bool save_default_page(const ReportFiles *files, const Report *report, bool failed,
                              tw_error *error) {
    const char *path = files->default_page;
    if (!*path) return true;
    const Occupant occupant = file_set_role(&files->outputs.claimed, path)
                                  ? OCCUPANT_OTHER
                                  : occupant_of(path, REPORT_HTML);
    if (occupant == OCCUPANT_OTHER)
        return !failed || TW_FAIL(error, TW_ERROR_INVALID, "%s is not an earlier report", path);
    return (!failed && occupant == OCCUPANT_NONE) || save_alone(REPORT_HTML, path, report, error);
}

/* Tells where a failure can be looked at, or why it cannot. */
static void tell(const ReportFiles *files, const char *what, const char *path,
                 const tw_error *trouble) {
    if (!*path) return;
    FILE *console = report_files_console(files);
    fprintf(console, "%s%s: ", trouble->status ? "no " : "", what);
    text_write(console, TEXT_PLAIN, trouble->status ? trouble->message : path);
    if (trouble->status) fprintf(console, "; --%s names another place", what);
    fputc('\n', console);
}

ExitStatus report_status(const Report *report, tw_error *error) {
    const Tally tally = report_tally(report);
    if (!tally.count[OUTCOME_ERROR])
        return tally.count[OUTCOME_FAILED] ? EXIT_DIFFERENT : EXIT_DONE;
    const CaseReport *first = report->cases;
    while (first->outcome != OUTCOME_ERROR) first++;
    tw_error_set(error, TW_ERROR_INVALID, "%s: %s%s", first->name, first->message,
                 tally.count[OUTCOME_ERROR] > 1 ? " (and more errors, listed above)" : "");
    if (first->line) tw_error_prefix(error, "%s:%u", report->title, first->line);
    return EXIT_TROUBLE;
}

ExitStatus report_files_save(ReportFiles *files, Report *report, tw_error *error) {
    if (!console_flush(error)) return EXIT_TROUBLE;
    const bool failed = report_status(report, NULL) != EXIT_DONE;
    const char *page = files->asked.page ? files->asked.page : files->default_page,
               *folder = files->asked.folder ? files->asked.folder : files->default_folder;
    /* The folder comes first, since the other reports name its pictures. */
    tw_error folder_trouble = {0}, page_trouble = {0};
    const bool has_folder =
        !*folder ||
        (failed || files->asked.folder
             ? report_folder_save(report, folder, &files->outputs.inputs, &folder_trouble)
             : report_folder_remove(folder, &files->outputs.inputs, &folder_trouble));
    for (ReportKind kind = 0; kind < REPORT_COUNT; kind++) {
        const char *path = path_of(files, kind);
        if (path && !stage(kind, path, report, &files->outputs, error)) return EXIT_TROUBLE;
    }
    if (!outputs_commit(&files->outputs, error)) return EXIT_TROUBLE;
    if (!has_folder && files->asked.folder) {
        *error = folder_trouble;
        return EXIT_TROUBLE;
    }
    if (!save_default_page(files, report, failed, &page_trouble) || failed)
        tell(files, "report", page, &page_trouble);
    if (failed) tell(files, "results", folder, &folder_trouble);
    fflush(report_files_console(files));
    return report_status(report, error);
}

void report_files_save_error(const ReportFiles *files, Report empty, const tw_error *cause) {
    Report *report = &empty;
    CaseReport *whole = report_add_case(report, "the suite", "");
    tw_error ignored; /* the cause is what the command reports */
    if (whole) {
        whole->outcome = OUTCOME_ERROR;
        whole->message = cause->message;
        for (ReportKind kind = 0; kind < REPORT_COUNT; kind++) {
            const char *path = path_of(files, kind);
            const Occupant occupant = path ? occupant_of(path, kind) : OCCUPANT_OTHER;
            if ((occupant == OCCUPANT_REPORT || (occupant == OCCUPANT_NONE && !files->clashes)) &&
                !file_paths_collide(path, report->title) &&
                !file_set_role(&files->outputs.inputs, path))
                save_alone(kind, path, report, &ignored);
        }
        save_default_page(files, report, false, &ignored);
        if (files->asked.folder && !files->clashes)
            (void)!report_folder_save(report, files->asked.folder, &files->outputs.inputs,
                                      &ignored);
        if (*files->default_folder)
            (void)!report_folder_remove(files->default_folder, &files->outputs.inputs, &ignored);
    }
    report_free(report);
}
