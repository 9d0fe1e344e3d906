/* A study as text for a terminal, and as JSON. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "app/cores/study.h"
#include "app/report/text.h"

enum { LABEL_WIDTH = 28, NUMBER_WIDTH = 10, ROW_NAME_WIDTH = 9, COLUMNS = 90 };

static int column_width(const StudyCase *item) {
    const size_t name = strlen(item->name), variant = strlen(item->variant);
    const int longest = (int)(name > variant ? name : variant);
    return 2 + (longest > NUMBER_WIDTH ? longest : NUMBER_WIDTH);
}

static void write_heads(const Study *study, bool variants, FILE *stream) {
    fprintf(stream, "%*s", LABEL_WIDTH, "");
    for (const StudyCase *item = study->cases; item < study->cases + study->case_count; item++) {
        const char *head = variants ? item->variant : item->name;
        fprintf(stream, "%*s", column_width(item) - (int)strlen(head), "");
        text_write(stream, TEXT_PLAIN, head);
    }
    fputc('\n', stream);
}

/* Figures that are 0 in every case are left out. */
static void write_table(const Study *study, FILE *stream) {
    const StudyCase *first = study->cases, *end = first + study->case_count;
    write_heads(study, false, stream);
    if (*end[-1].variant) write_heads(study, true, stream);
    for (uint32_t i = 0; i < first->figure_count; i++) {
        bool matters = false;
        for (const StudyCase *item = first; item < end; item++)
            matters |= item->figures[i].value > 0;
        if (!matters) continue;
        fprintf(stream, "%-*s", LABEL_WIDTH, first->figures[i].label);
        for (const StudyCase *item = first; item < end; item++) {
            fprintf(stream, "%*.*f", column_width(item), item->figures[i].decimals,
                    item->figures[i].value);
        }
        fputc('\n', stream);
    }
}

/* A column shows the work that takes most of it, or with no work, the longest wait. */
static char column_letter(const Study *study, const double *time_by_kind) {
    char letter = ' ';
    double best = 0;
    for (uint32_t kind = 0; kind < study->kind_count; kind++) {
        const double time = time_by_kind[kind];
        const double weight = time > 0 && !study->kinds[kind].waits ? 1 + time : time;
        if (weight <= best) continue;
        best = weight;
        letter = study->kinds[kind].letter;
    }
    return letter;
}

static void write_label(char *line, const char *label, int start, int end) {
    if (!*label || start >= end) return;
    line[start++] = '|';
    for (; *label && start < end; label++) {
        const unsigned char byte = (unsigned char)*label;
        line[start++] = (char)(byte < 128 && isprint(byte) ? byte : '?');
    }
}

static void write_row(const Study *study, const StudyCase *item, uint32_t row, double step,
                      FILE *stream) {
    double times[COLUMNS][STUDY_MAX_KINDS] = {0};
    char line[COLUMNS];
    const Span *end = item->spans + item->span_count;
    for (const Span *span = item->spans; span < end; span++) {
        const double from = span->start / step, to = span->end / step;
        for (int x = (int)from; span->row == row && x < to && x < COLUMNS; x++) {
            times[x][span->kind] += fmin(to, x + 1) - fmax(from, x);
        }
    }
    for (int x = 0; x < COLUMNS; x++) line[x] = column_letter(study, times[x]);
    for (const Span *span = item->spans; span < end; span++) {
        if (span->row != row) continue;
        write_label(line, span->label, (int)(span->start / step),
                    (int)fmin(span->end / step, COLUMNS));
    }
    int length = COLUMNS;
    while (length && line[length - 1] == ' ') length--;
    fprintf(stream, "%-*s%.*s\n", ROW_NAME_WIDTH, item->rows[row], length, line);
}

static void write_legend(const Study *study, bool waits, FILE *stream) {
    const char *heading = waits ? "Waits:" : "Work: ";
    for (uint32_t i = 0; i < study->kind_count; i++) {
        if (study->kinds[i].waits != waits || !study_uses_kind(study, i)) continue;
        fprintf(stream, "%s  %c %s", heading, study->kinds[i].letter, study->kinds[i].name);
        heading = "";
    }
    if (!*heading) fputc('\n', stream);
}

void study_write_text(const Study *study, FILE *stream) {
    text_write(stream, TEXT_PLAIN, study->title);
    fprintf(stream, "%s%s\n%s.\n\n", *study->about ? ": " : "", study->about, study->caveat);
    write_table(study, stream);
    double step = study->extent / COLUMNS;
    if (strcmp(study->unit, "clocks") == 0) step = ceil(step);
    fprintf(stream, "\n%s, from 0 to %g %s, %.3g to a column\n", study->caption, study->extent,
            study->unit, step);
    write_legend(study, false, stream);
    write_legend(study, true, stream);
    for (const StudyCase *item = study->cases; item < study->cases + study->case_count; item++) {
        fputc('\n', stream);
        text_write(stream, TEXT_PLAIN, item->name);
        fputs(*item->variant ? ", " : "", stream);
        text_write(stream, TEXT_PLAIN, item->variant);
        fputc('\n', stream);
        for (uint32_t row = 0; row < item->row_count; row++) {
            write_row(study, item, row, step, stream);
        }
    }
}

static void write_member(const char *before, const char *name, const char *text, FILE *stream) {
    fprintf(stream, "%s\"%s\": ", before, name);
    text_write(stream, TEXT_JSON, text);
}

static void write_tasks(const StudyCase *item, FILE *stream) {
    bool any = false;
    for (const Span *span = item->spans; span < item->spans + item->span_count; span++) {
        if (!*span->label) continue;
        write_member(any ? ",\n        {" : ",\n      \"tasks\": [\n        {", "name", span->label,
                     stream);
        write_member(", ", "queue", item->rows[span->row], stream);
        fprintf(stream, ", \"start\": %.10g, \"end\": %.10g}", span->start, span->end);
        any = true;
    }
    if (any) fputs("\n      ]", stream);
}

void study_write_json(const Study *study, FILE *stream) {
    write_member("{\n  ", "subject", study->title, stream);
    write_member(",\n  ", "note", study->caveat, stream);
    fputs(",\n  \"runs\": [", stream);
    for (const StudyCase *item = study->cases; item < study->cases + study->case_count; item++) {
        fputs(item == study->cases ? "\n    {" : ",\n    {", stream);
        write_member("\n      ", "gpu", item->name, stream);
        if (*item->variant) write_member(",\n      ", "sweep", item->variant, stream);
        for (uint32_t i = 0; i < item->figure_count; i++) {
            fprintf(stream, ",\n      \"%s\": %.10g", item->figures[i].name,
                    item->figures[i].value);
        }
        write_tasks(item, stream);
        fputs("\n    }", stream);
    }
    fputs("\n  ]\n}\n", stream);
}
