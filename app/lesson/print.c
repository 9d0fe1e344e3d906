/* A lesson as text for a terminal. */
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "app/lesson/lesson.h"
#include "app/report/text.h"

enum { INDENT = 2, COLUMN_GAP = 3, HEADING_LINES = 4, LEAST_HEADING_WIDTH = 10 };

typedef struct Span {
    const char *text;
    size_t length;
} Span;

/* In a terminal's columns, while the locale is a UTF-8 one. */
static int span_width(Span span) {
    int width = 0;
    for (size_t i = 0; i < span.length;) {
        wchar_t character = L'?';
        const size_t left = span.length - i;
        const size_t length = mbrtowc(&character, span.text + i, left, &(mbstate_t){0});
        width += abs(wcwidth(character));
        i += length > left ? 1 : length;
    }
    return width;
}

static Span whole(const char *text) {
    return (Span){text, strlen(text)};
}

static void write_span(FILE *stream, int blanks, Span span) {
    char *text = strndup(span.text, span.length);
    fprintf(stream, "%*s", blanks > 0 ? blanks : 0, "");
    text_write(stream, TEXT_PLAIN, text ? text : "(out of memory)");
    free(text);
}

/* Takes the words that fit a width, and at least one. */
static Span take_line(const char **text, int width) {
    const char *start = *text, *end = start + strcspn(start, " ");
    while (*end) {
        const char *further = end + 1 + strcspn(end + 1, " ");
        if (span_width((Span){start, (size_t)(further - start)}) > width) break;
        end = further;
    }
    *text = end + strspn(end, " ");
    return (Span){start, (size_t)(end - start)};
}

/* `lead` begins the first line, and the others are indented by `hang` more. */
static void write_led(FILE *stream, int indent, const char *lead, int hang, const char *text) {
    write_span(stream, indent, whole(lead));
    for (int blanks = 0, used = indent + span_width(whole(lead)); *text;
         used = blanks = indent + hang) {
        write_span(stream, blanks, take_line(&text, LESSON_LINE_WIDTH - used));
        fputc('\n', stream);
    }
}

static void write_wrapped(FILE *stream, int indent, const char *text) {
    write_led(stream, indent, "", 0, text);
}

/* Line by line and unbroken, so that a command can be copied. */
static void write_verbatim(FILE *stream, const char *text) {
    while (*text) {
        const size_t length = strcspn(text, "\n");
        write_span(stream, length ? 2 * INDENT : 0, (Span){text, length});
        fputc('\n', stream);
        text += length + (text[length] != 0);
    }
}

/* A heading is broken over a few lines, to keep its column narrow. */
typedef struct Heading {
    Span lines[HEADING_LINES];
    int count, width;
} Heading;

static void widen(int *width, Span span) {
    if (span_width(span) > *width) *width = span_width(span);
}

static Heading break_heading(const Column *column, uint32_t row_count) {
    Heading heading = {0};
    for (uint32_t row = 0; row < row_count; row++)
        widen(&heading.width, whole(column->cells[row].text));
    const int room = heading.width > LEAST_HEADING_WIDTH ? heading.width : LEAST_HEADING_WIDTH;
    for (const char *text = column->heading; *text; heading.count++) {
        const bool last = heading.count == HEADING_LINES - 2;
        heading.lines[heading.count] = take_line(&text, last ? INT32_MAX : room);
    }
    if (column->modeled) heading.lines[heading.count++] = whole("(modeled)");
    for (int i = 0; i < heading.count; i++) widen(&heading.width, heading.lines[i]);
    return heading;
}

static void write_table(FILE *stream, const Step *step) {
    Heading headings[STEP_MAX_COLUMNS];
    int label_width = 0, lines = 0;
    for (uint32_t row = 0; row < step->row_count; row++)
        widen(&label_width, whole(step->rows[row]->label));
    for (uint32_t i = 0; i < step->column_count; i++) {
        headings[i] = break_heading(&step->columns[i], step->row_count);
        if (headings[i].count > lines) lines = headings[i].count;
    }
    fputc('\n', stream);
    for (int row = -lines; row < (int)step->row_count; row++) {
        const Span label = whole(row < 0 ? "" : step->rows[row]->label);
        write_span(stream, 2 * INDENT, label);
        int blanks = label_width - span_width(label);
        for (uint32_t i = 0; i < step->column_count; i++) {
            const Heading *heading = &headings[i];
            blanks += COLUMN_GAP + heading->width;
            if (heading->count + row < 0) continue;
            const Span span = row < 0 ? heading->lines[heading->count + row]
                                      : whole(step->columns[i].cells[row].text);
            write_span(stream, blanks - span_width(span), span);
            blanks = 0;
        }
        fputc('\n', stream);
    }
}

static void write_paragraph(FILE *stream, const Paragraph *paragraph) {
    char lead[256] = "";
    if (paragraph->kind == PARAGRAPH_ITEM) strcpy(lead, "- ");
    if (paragraph_is_illustration(paragraph)) {
        snprintf(lead, sizeof lead, "[%s not shown] ", paragraph->diagram ? "Diagram" : "Picture");
    } else if (paragraph->name) {
        snprintf(lead, sizeof lead,
                 "%s%.200s: ", paragraph->kind == PARAGRAPH_SOURCE ? "The code is in " : "",
                 paragraph->name);
    }
    write_led(stream, paragraph->kind == PARAGRAPH_TERM ? 2 * INDENT : INDENT, lead,
              *lead ? INDENT : 0, paragraph->plain);
    if (paragraph->kind == PARAGRAPH_LISTING) write_verbatim(stream, paragraph->listing);
}

static void write_paragraphs(FILE *stream, const Step *step, bool following) {
    for (const Paragraph *p = step->paragraphs; p < step->paragraphs + step->paragraph_count; p++) {
        if (p->follows_figures != following) continue;
        const bool first = p == step->paragraphs;
        const bool in_list = !first && p[-1].kind == p->kind &&
                             p[-1].follows_figures == following &&
                             (p->kind == PARAGRAPH_ITEM || p->kind == PARAGRAPH_TERM);
        if (first ? following : !in_list) fputc('\n', stream);
        write_paragraph(stream, p);
    }
}

static void write_step(FILE *stream, const Lesson *lesson, const Step *step) {
    fputc('\n', stream);
    if (step->kind == STEP_PLAIN) fprintf(stream, "%td. ", step - lesson->steps + 1);
    if (step->kind == STEP_EXERCISE) fputs("Exercise: ", stream);
    write_wrapped(stream, 0, step->title);
    write_paragraphs(stream, step, false);
    if (step->kind == STEP_EXERCISE) {
        if (*step->commands) fputc('\n', stream);
        write_verbatim(stream, step->commands);
        if (!lesson->user->lesson.answers) return;
    }
    if (step->picture_count) fputc('\n', stream);
    for (uint32_t i = 0; i < step->picture_count; i++)
        write_led(stream, INDENT, "[Picture not shown] ", INDENT, step->pictures[i].label);
    if (step->row_count) write_table(stream, step);
    write_paragraphs(stream, step, true);
}

static void write_command(FILE *stream, const char *command, const char *more) {
    write_span(stream, 2 * INDENT, whole(command));
    fprintf(stream, "%s\n", more);
}

static void write_ending(FILE *stream, const Lesson *lesson) {
    fputs("\nRepeat it, or see its pictures in a window or on a page\n", stream);
    write_command(stream, lesson->command, "");
    write_command(stream, lesson->view_command, "");
    write_command(stream, lesson->command, " -o pages");
    if (lesson->steps[lesson->step_count - 1].kind == STEP_EXERCISE &&
        !lesson->user->lesson.answers) {
        fputs("Check your answers\n", stream);
        write_command(stream, lesson->command, " --answers");
    }
    if (lesson->format >= 2) {
        fputs("Look up a term\n", stream);
        write_command(stream, "tilewright lesson --glossary", "");
    }
    if (lesson->try_count) fputs("\nTry\n", stream);
    for (const Try *try = lesson->tries; try < lesson->tries + lesson->try_count; try++) {
        write_wrapped(stream, INDENT, try->text);
        write_command(stream, try->command, "");
    }
}

static void write_lesson(const Lesson *lesson, FILE *stream) {
    write_wrapped(stream, 0, lesson->title);
    for (int i = span_width(whole(lesson->title)); i > 0; i--) fputc('=', stream);
    fputc('\n', stream);
    write_wrapped(stream, 0, lesson->question);
    if (lesson->overruled) {
        fputc('\n', stream);
        write_wrapped(stream, 0, lesson->overruled);
    }
    for (uint32_t i = 0; i < lesson->step_count; i++) write_step(stream, lesson, &lesson->steps[i]);
    write_ending(stream, lesson);
}

void lesson_print(const Lesson *lesson, FILE *stream) {
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(utf8);
    write_lesson(lesson, stream);
    uselocale(before);
    if (utf8) freelocale(utf8);
}
