/* The reports that are only text: JUnit XML and the terminal's summary. */
#include <inttypes.h>
#include <string.h>

#include "app/compare/report.h"
#include "app/report/text.h"
#include "base/integers.h"

enum { SUMMARY_CULPRITS = 3, SUMMARY_OUTPUT = 5, SUMMARY_UNUSED = 10 };

static void write_quoted(FILE *stream, TextSyntax syntax, const char *before, const char *name) {
    fprintf(stream, "%s'", before);
    text_write(stream, syntax, name);
    fputc('\'', stream);
}

static void write_culprits(FILE *stream, TextSyntax syntax, const CaseReport *test, uint32_t most) {
    for (uint32_t i = 0; i < test->culprit_count && i < most; i++) {
        const Culprit *culprit = &test->culprits[i];
        fprintf(stream, "%10" PRIu64 " on ", culprit->pixels);
        if (culprit->pass) {
            fprintf(stream, "draw %u.%u", culprit->pass, culprit->draw);
            write_quoted(stream, syntax, " ", culprit->name);
            write_quoted(stream, syntax, " of pass ", culprit->pass_name);
            fprintf(stream, ", which shows in %" PRIu64, culprit->shown_pixels);
            if (culprit->shader_changed) fputs("; its shader has changed", stream);
        } else if (culprit->object) {
            fprintf(stream, "object %u:", culprit->object);
            write_quoted(stream, syntax, " node ", culprit->name);
            write_quoted(stream, syntax, ", material ", culprit->material);
        } else {
            fputs("the background", stream);
        }
        fputc('\n', stream);
    }
}

static void write_lines(FILE *stream, TextSyntax syntax, const char *before,
                        const char *const *lines, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        fputs(before, stream);
        text_write(stream, syntax, lines[i]);
        fputc('\n', stream);
    }
}

static void write_totals(FILE *stream, const Report *report) {
    const Tally tally = report_tally(report);
    fprintf(stream, "%u case%s: %u passed", report->case_count, report->case_count == 1 ? "" : "s",
            tally.count[OUTCOME_PASSED]);
    for (int outcome = OUTCOME_UPDATED; outcome < OUTCOME_COUNT; outcome++) {
        const uint32_t count = tally.count[outcome];
        if (!count) continue;
        fprintf(stream, ", %u %s%s", count, outcome_names[outcome],
                outcome == OUTCOME_ERROR && count > 1 ? "s" : "");
    }
    fputc('\n', stream);
}

/* The message has the last line, but the cause is often just above that. The frames of one program
   share its output, which is told once. */
static void write_output(FILE *stream, const CaseReport *test, const CaseReport *next) {
    if (test->output_count < 2 || (next && next->output_count && next->line == test->line)) return;
    const uint32_t count = min_uint(test->output_count, SUMMARY_OUTPUT);
    write_lines(stream, TEXT_PLAIN, "        | ", test->output + test->output_count - count, count);
}

void report_summary(FILE *stream, const Report *report) {
    for (uint32_t i = 0; i < report->case_count; i++) {
        const CaseReport *test = &report->cases[i];
        if (test->outcome == OUTCOME_PASSED) continue;
        fprintf(stream, "%-8s", outcome_names[test->outcome]);
        text_write(stream, TEXT_PLAIN, test->name);
        write_lines(stream, TEXT_PLAIN, ": ", &test->message, 1);
        write_culprits(stream, TEXT_PLAIN, test, SUMMARY_CULPRITS);
        write_output(stream, test, i + 1 < report->case_count ? test + 1 : NULL);
    }
    const uint32_t unused = report->unused_count, unrecorded = report->unrecorded_count;
    write_lines(stream, TEXT_PLAIN, "unused  ", report->unused,
                unused < SUMMARY_UNUSED ? unused : SUMMARY_UNUSED);
    if (unused > SUMMARY_UNUSED)
        fprintf(stream, "unused  and %u more, which --json lists\n", unused - SUMMARY_UNUSED);
    write_totals(stream, report);
    if (unrecorded) {
        fprintf(stream,
                "%u case%s no recorded camera, so a model that moves or grows could pass; --update "
                "records it\n",
                unrecorded, unrecorded == 1 ? " has" : "s have");
    }
}

static void write_attribute(FILE *stream, const char *name, const char *text) {
    fprintf(stream, " %s=\"", name);
    text_write(stream, TEXT_MARKUP, text);
    fputc('"', stream);
}

/* Jenkins and GitLab attach the files that a case's output names in this way. */
static void write_attachments(FILE *stream, const CaseReport *test) {
    bool is_open = false;
    for (PictureRole role = ROLE_COUNT; role--;) {
        if (!test->pictures[role].saved) continue;
        fputs(is_open ? "[[ATTACHMENT|" : "<system-out>\n[[ATTACHMENT|", stream);
        text_write(stream, TEXT_MARKUP, test->pictures[role].saved);
        fputs("]]\n", stream);
        is_open = true;
    }
    if (is_open) fputs("</system-out>", stream);
}

static void write_junit_case(FILE *stream, const char *classname, const CaseReport *test) {
    fputs("<testcase", stream);
    write_attribute(stream, "name", test->name);
    write_attribute(stream, "classname", classname);
    fprintf(stream, " time=\"%.3f\">", test->seconds);
    if (test->outcome >= OUTCOME_FAILED) {
        const char *tag = test->outcome == OUTCOME_FAILED ? "failure" : "error";
        fprintf(stream, "<%s", tag);
        write_attribute(stream, "message", test->message);
        fputc('>', stream);
        write_culprits(stream, TEXT_MARKUP, test, MOST_CULPRITS);
        write_lines(stream, TEXT_MARKUP, "", test->output, test->output_count);
        fprintf(stream, "</%s>", tag);
    }
    write_attachments(stream, test);
    if (test->warning_count) fputs("<system-err>", stream);
    write_lines(stream, TEXT_MARKUP, "", test->warnings, test->warning_count);
    fputs(test->warning_count ? "</system-err></testcase>\n" : "</testcase>\n", stream);
}

void report_junit(FILE *stream, const Report *report) {
    const Tally tally = report_tally(report);
    /* Readers of JUnit files take what follows the last dot for the name of a class. */
    char classname[PATH_MAX];
    snprintf(classname, sizeof classname, "%s", report->title);
    char *extension = strrchr(basename(classname), '.');
    if (extension) *extension = 0;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite", stream);
    write_attribute(stream, "name", report->title);
    fprintf(stream, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"0\" time=\"%.3f\">\n",
            report->case_count, tally.count[OUTCOME_FAILED], tally.count[OUTCOME_ERROR],
            tally.seconds);
    for (uint32_t i = 0; i < report->case_count; i++)
        write_junit_case(stream, classname, &report->cases[i]);
    fputs("</testsuite>\n</testsuites>\n", stream);
}
