#include "app/lesson/html.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/lesson/prose.h"
#include "app/lesson/words.h"
#include "app/report/chart.h"
#include "app/report/page.h"
#include "app/report/text.h"

static const char style[] =
    "body{max-width:1040px;font-size:16.5px;line-height:1.6;overflow-wrap:break-word}\n"
    "h1{margin-bottom:10px;font-size:36px;letter-spacing:-.02em}\n"
    ".question{max-width:46em;margin:0 0 28px;color:var(--quiet);font-size:20px;line-height:1.45}\n"
    "section{padding:26px 30px}section>p{max-width:50em;margin:12px 0}\n"
    "h2{font-size:21px;letter-spacing:-.01em}h2 i{margin-right:10px;color:var(--accent);"
    "font-style:normal}\n"
    "p b,li b{color:var(--accent);font-weight:600;white-space:nowrap}\n"
    "p code,li code,dd code{padding:1px "
    "5px;border-radius:4px;background:var(--paper);font-size:.85em}\n"
    "p.warn{padding-left:14px;border-left:3px solid}\n"
    "ul,dl{max-width:50em;margin:12px 0}li{margin:5px 0}\n"
    "dl{padding:8px 16px;border-radius:8px;background:var(--paper);font-size:15.5px}\n"
    "dl div{margin:6px 0}dt,dd{display:inline;margin:0}dt{font-weight:700}dt:after{content:': '}\n"
    "dl :target{outline:2px solid var(--accent);outline-offset:4px;scroll-margin-top:30vh}\n"
    "a.term{color:inherit;text-decoration:underline dotted "
    "var(--accent);text-underline-offset:3px}\n"
    ".drawn img{align-self:start;width:auto;max-width:100%}\n"
    "details.solution{color:inherit;font-size:inherit}details.source{font-size:15px}\n"
    ".solution>summary,.source summary code{color:var(--accent);font-weight:600}\n"
    ".solution>p{max-width:50em}pre.listing{overflow-x:auto;white-space:pre}\n"
    "pre.commands{padding-left:calc(14px + 2em);text-indent:-2em;margin:4px 0}\n"
    "@media(max-width:600px){body{padding:20px 10px}section{padding:16px 14px}h1{font-size:27px}}\n"
    ".answer{border-color:var(--accent);box-shadow:inset 4px 0 var(--accent)}\n"
    ".answer>p{font-size:18px}\n"
    ".row{margin:20px 0;gap:18px 14px;grid-template-columns:repeat(auto-fit,minmax(200px,1fr))}\n"
    "@media(min-width:700px){.of4:not(.enlarged){grid-template-columns:1fr 1fr}}\n"
    ".row.row.stacked{grid-template-columns:1fr}\n"
    ".row figure{display:flex;flex-direction:column-reverse;justify-content:flex-end}\n"
    ".row figcaption{margin:6px 0 0;font-size:13.5px;font-weight:400;line-height:1.4}\n"
    "img{image-rendering:auto}.enlarged img{image-rendering:pixelated}\n"
    ".table{margin:18px 0;overflow-x:auto}table{margin:0;font-size:15px}\n"
    "th{vertical-align:bottom;line-height:1.3}th.number{white-space:normal}\n"
    "th:last-child,td:last-child{padding-right:0}\n"
    "th small{display:block;color:var(--warn);font-size:11px;font-weight:400}\n"
    ".charts{margin:22px 0;grid-template-columns:repeat(auto-fit,minmax(min(420px,100%),1fr))}\n"
    "details{margin-top:14px;color:var(--quiet);font-size:13px}summary{cursor:pointer}\n"
    "pre{margin:6px 0 14px;padding:10px 14px;border-radius:6px;background:var(--paper);"
    "color:var(--ink);font:13px/1.6 ui-monospace,monospace;white-space:pre-wrap}\n"
    "a.live{display:inline-block;margin:4px 0;font-size:14px;font-weight:600}\n"
    "a.live:has(+pre){float:right;margin:0;padding:9px 14px}body>a.live{margin:-14px 0 8px}\n"
    "pre+h2{margin-top:22px}\n"
    "nav{display:flex;gap:24px;justify-content:space-between;margin:26px 0}\n"
    "nav a{flex:1;text-decoration:none}nav span{text-align:center}nav>a:last-child{"
    "text-align:right}\n"
    ".cards{display:grid;grid-template-columns:repeat(auto-fill,minmax(280px,1fr));gap:20px}\n"
    ".cards a{overflow:hidden;padding-bottom:10px;border:1px solid var(--line);border-radius:10px;"
    "background:var(--card);color:inherit;text-decoration:none}\n"
    ".cards a:hover{border-color:var(--accent)}.cards figcaption{display:none}\n"
    ".cards img{border-radius:0;aspect-ratio:16/9;object-fit:cover}\n"
    ".cards h2{margin:14px 18px 0;font-size:17px;line-height:1.3}\n"
    ".cards p{margin:6px 18px;color:var(--quiet);font-size:14px;line-height:1.45}\n"
    ".cards p.warn{color:var(--warn)}\n";

uint32_t html_page_count(const Course *course) {
    return course->syllabus->count + (course->glossary.count > 0) + 1;
}

PageName html_page_name(const Course *course, uint32_t index) {
    PageName name = {"index.html"};
    if (index + 1 == html_page_count(course)) return name;
    if (index == course->syllabus->count) return (PageName){GLOSSARY_PAGE};
    snprintf(name.text, sizeof name.text, "%02u-%.64s.html", index + 1,
             course->syllabus->lessons[index]->name);
    for (char *c = name.text; *c; c++) {
        if (!isalnum((unsigned char)*c) && *c != '.') *c = '-';
    }
    return name;
}

static bool write_paragraph(Prose *prose, const Paragraph *paragraph, tw_error *error) {
    FILE *page = prose->page;
    const char *end = "</p>\n";
    switch (paragraph->kind) {
    case PARAGRAPH_DIAGRAM:
    case PARAGRAPH_IMAGE: {
        fputs("<div class=\"row stacked drawn\">", page);
        const bool drawn = course_illustrate(page, paragraph, error);
        fputs("</div>\n", page);
        return drawn || lesson_blame(prose->lesson, paragraph->source.line, error);
    }
    case PARAGRAPH_TERM:
        fputs("<div>", page);
        page_element(page, "dt", "%s", paragraph->name);
        fputs("<dd>", page);
        end = "</dd></div>\n";
        break;
    case PARAGRAPH_ITEM:
        fputs(paragraph->holds ? "<li>" : "<li class=warn>", page);
        end = "</li>\n";
        break;
    case PARAGRAPH_SOURCE:
        fputs("<details class=source><summary>", page);
        page_element(page, "code", "%s", paragraph->name);
        end = "</summary>\n";
        break;
    default:
        fputs(paragraph->holds ? "<p>" : "<p class=warn>", page);
    }
    prose_write(prose, paragraph);
    fputs(end, page);
    if (paragraph->listing) prose_write_listing(page, paragraph->listing);
    if (paragraph->kind == PARAGRAPH_SOURCE) fputs("</details>\n", page);
    return true;
}

/* The element that holds a run of such paragraphs, or NULL. */
static const char *list_around(ParagraphKind kind) {
    return kind == PARAGRAPH_ITEM ? "ul" : kind == PARAGRAPH_TERM ? "dl" : NULL;
}

static void change_list(FILE *page, ParagraphKind from, ParagraphKind to) {
    if (from != to && list_around(from)) fprintf(page, "</%s>\n", list_around(from));
    if (from != to && list_around(to)) fprintf(page, "<%s>", list_around(to));
}

static bool write_paragraphs(Prose *prose, const Step *step, bool following, tw_error *error) {
    ParagraphKind before = PARAGRAPH_TEXT;
    for (const Paragraph *p = step->paragraphs; p < step->paragraphs + step->paragraph_count; p++) {
        if (p->follows_figures != following) continue;
        change_list(prose->page, before, p->kind);
        if (!write_paragraph(prose, p, error)) return false;
        before = p->kind;
    }
    change_list(prose->page, before, PARAGRAPH_TEXT);
    return true;
}

/* One with no number has 0. */
static void write_heading(FILE *page, uint32_t number, const char *title) {
    fputs("<h2>", page);
    if (number) fprintf(page, "<i>%u</i>", number);
    text_write(page, TEXT_MARKUP, title);
    fputs("</h2>\n", page);
}

static void write_table(FILE *page, const Step *step) {
    fputs("<div class=table><table>\n<tr><th></th>", page);
    for (const Column *c = step->columns; c < step->columns + step->column_count; c++) {
        fputs("<th class=number>", page);
        text_write(page, TEXT_MARKUP, c->heading);
        fputs(c->modeled ? "<small>modeled</small></th>" : "</th>", page);
    }
    for (uint32_t row = 0; row < step->row_count; row++) {
        page_row(page);
        page_cell(page, step->rows[row]->label);
        for (uint32_t i = 0; i < step->column_count; i++)
            page_element(page, "td class=number", "%s", step->columns[i].cells[row].text);
    }
    fputs("</table></div>\n", page);
}

static void write_chart(FILE *page, const Step *step, const StepChart *chart) {
    static const struct {
        const char *name;
        double scale;
    } units[CELL_UNIT_COUNT] = {[CELL_PLAIN] = {"", 1},
                                [CELL_BYTES] = {"MiB", 1.0 / (1 << 20)},
                                [CELL_PERCENT] = {"%", 100},
                                [CELL_TIMES] = {"times", 1}};
    const CellUnit unit = chart->columns[0]->cells[0].unit;
    const char *labels[STEP_MAX_ROWS];
    double values[STEP_MAX_COLUMNS][STEP_MAX_ROWS];
    ChartSeries series[STEP_MAX_COLUMNS];
    bool modeled = false;
    for (uint32_t i = 0; i < chart->column_count; i++) {
        series[i] = (ChartSeries){chart->columns[i]->heading, values[i]};
        modeled |= chart->columns[i]->modeled;
        for (uint32_t row = 0; row < step->row_count; row++) {
            labels[row] = step->rows[row]->label;
            values[i][row] = chart->columns[i]->cells[row].value * units[unit].scale;
        }
    }
    char note[32];
    snprintf(note, sizeof note, "%s%s%s", units[unit].name, unit && modeled ? ", " : "",
             modeled ? "modeled" : "");
    chart_bars(page, &(Chart){chart->title, note, labels, step->row_count, series,
                              chart->column_count, NULL});
}

/* A link to the site, with the first line of `command` in it. web/page/words.js reads it. */
static void write_live_link(FILE *page, const char *command, const char *label) {
    static const char program[] = "tilewright ";
    if (strncmp(command, program, strlen(program)) != 0) return;
    fputs("<a class=live href=\"../index.html#", page);
    for (const char *c = command + strlen(program); *c && *c != '\n'; c++) {
        if (isalnum((unsigned char)*c) || strchr(" -_.,:=/", *c)) {
            fputc(*c == ' ' ? '+' : *c, page);
        } else {
            fprintf(page, "%%%02X", (unsigned char)*c);
        }
    }
    fprintf(page, "\">%s</a>\n", label);
}

static void write_commands(FILE *page, const Course *course, const char *lines) {
    while (*lines) {
        const size_t length = strcspn(lines, "\n");
        if (course->live) write_live_link(page, lines, "Run");
        page_element(page, "pre class=commands", "%.*s", (int)length, lines);
        lines += length + (lines[length] != 0);
    }
}

static bool write_picture(const Prose *prose, const LessonRun *picture, tw_error *error) {
    FILE *page = prose->page;
    if (!prose->course->live)
        return course_draw(page, prose->course, prose->lesson, picture, error);
    Pool pool = {0};
    const char *command = words_spell_live(&pool, picture);
    fputs("<div>", page);
    const bool written = (command || TW_OUT_OF_MEMORY(error)) &&
                         course_draw(page, prose->course, prose->lesson, picture, error);
    if (written) write_live_link(page, command, "Open it live");
    fputs("</div>", page);
    pool_free(&pool);
    return written;
}

static bool write_figures(const Prose *prose, const Step *step, tw_error *error) {
    FILE *page = prose->page;
    if (step->picture_count) {
        fprintf(page, "<div class=\"row of%u%s\">", step->picture_count,
                step->pictures->kind != RUN_RENDER ? " stacked"
                : run_is_tiny(step->pictures)      ? " enlarged"
                                                   : "");
        for (uint32_t i = 0; i < step->picture_count; i++) {
            if (!write_picture(prose, &step->pictures[i], error)) return false;
        }
        fputs("</div>\n", page);
    }
    if (step->row_count) write_table(page, step);
    if (step->chart_count) fputs("<div class=charts>", page);
    for (uint32_t i = 0; i < step->chart_count; i++) write_chart(page, step, &step->charts[i]);
    if (step->chart_count) fputs("</div>\n", page);
    return true;
}

static bool write_step(Prose *prose, const Step *step, tw_error *error) {
    FILE *page = prose->page;
    const bool is_exercise = step->kind == STEP_EXERCISE;
    fputs(step->kind == STEP_ANSWER ? "<section class=answer>" : "<section>", page);
    if (is_exercise) {
        page_element(page, "h2", "Exercise: %s", step->title);
    } else {
        const uint32_t number = (uint32_t)(step - prose->lesson->steps) + 1;
        write_heading(page, step->kind == STEP_PLAIN ? number : 0, step->title);
    }
    if (!write_paragraphs(prose, step, false, error)) return false;
    if (is_exercise) {
        write_commands(page, prose->course, step->commands);
        fputs("<details class=solution><summary>Show the answer</summary>", page);
    }
    if (!write_figures(prose, step, error) || !write_paragraphs(prose, step, true, error))
        return false;
    if (!is_exercise && *step->commands) {
        fputs("<details><summary>The commands behind this step</summary>", page);
        write_commands(page, prose->course, step->commands);
    }
    fputs(is_exercise || *step->commands ? "</details></section>\n" : "</section>\n", page);
    return true;
}

static void write_ending(FILE *page, const Course *course, const Lesson *lesson) {
    fputs("<section><h2>Repeat it</h2>", page);
    page_element(page, "pre", "%s", lesson->command);
    page_element(page, "pre", "%s", lesson->view_command);
    if (lesson->overruled) page_element(page, "p class=warn", "%s", lesson->overruled);
    if (lesson->try_count) write_heading(page, 0, "Try");
    for (const Try *try = lesson->tries; try < lesson->tries + lesson->try_count; try++) {
        fputs("<p>", page);
        prose_write_marked(page, try->text);
        fputs("</p>\n", page);
        if (course->live) write_live_link(page, try->command, "Run");
        page_element(page, "pre", "%s", try->command);
    }
    fputs("</section>\n", page);
}

/* Past either end there is an empty place. */
static void write_link(FILE *page, const Course *course, uint32_t index, const char *before,
                       const char *after) {
    if (index >= course->syllabus->count) {
        fputs("<a></a>", page);
        return;
    }
    fprintf(page, "<a href=\"%s\">%s", html_page_name(course, index).text, before);
    text_write(page, TEXT_MARKUP, course->syllabus->lessons[index]->title);
    fprintf(page, "%s</a>", after);
}

static bool write_lesson(FILE *page, const Course *course, uint32_t index, tw_error *error) {
    const Lesson *lesson = course->syllabus->lessons[index];
    char kind[48] = "Lesson";
    if (course->syllabus->count > 1)
        snprintf(kind, sizeof kind, "Lesson %u of %u", index + 1, course->syllabus->count);
    page_begin(page, kind, lesson->title, style);
    page_element(page, "p class=question", "%s", lesson->question);
    if (course->live && lesson->source)
        write_live_link(page, lesson->view_command, "Step through it in the viewer");
    bool *linked = calloc(course->glossary.count + 1, sizeof *linked);
    Prose prose = {page, course, lesson, lesson->format >= 2 ? linked : NULL};
    bool written = linked || TW_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; written && i < lesson->step_count; i++)
        written = write_step(&prose, &lesson->steps[i], error);
    free(linked);
    write_ending(page, course, lesson);
    fputs("<nav>", page);
    write_link(page, course, index - 1, "&larr; ", "");
    fputs("<span><a href=\"index.html\">All lessons</a>", page);
    if (course->glossary.count) fputs("<br><a href=\"" GLOSSARY_PAGE "\">Glossary</a>", page);
    fputs("</span>", page);
    write_link(page, course, index + 1, "", " &rarr;");
    fputs("</nav>\n", page);
    page_end(page);
    return written;
}

static void write_glossary(FILE *page, const Course *course) {
    const Glossary *glossary = &course->glossary;
    page_begin(page, "Tilewright", "Glossary", style);
    fputs("<p><a href=\"index.html\">All lessons</a></p><section><dl>", page);
    for (const Term *term = glossary->terms; term < glossary->terms + glossary->count; term++) {
        fputs("<div id=\"", page);
        prose_write_anchor(page, term);
        fputs("\">", page);
        page_element(page, "dt", "%s", term->name);
        fputs("<dd>", page);
        prose_write_marked(page, term->marked);
        fputc(' ', page);
        if (prose_link_lesson(page, course, term->lesson, strlen(term->lesson)))
            fputs("Its lesson</a>", page);
        fputs("</dd></div>\n", page);
    }
    fputs("</dl></section>\n", page);
    page_end(page);
}

static bool write_index(FILE *page, const Course *course, tw_error *error) {
    const Syllabus *syllabus = course->syllabus;
    page_begin(page, "Tilewright", syllabus->title ? syllabus->title : "How GPUs draw a frame",
               style);
    page_element(page, "p class=question", "%s",
                 syllabus->about
                     ? syllabus->about
                     : "Each lesson asks one question and answers it by experiment. You "
                       "need to know only that pictures are made of pixels, and 3D "
                       "models of triangles.");
    if (course->glossary.count) fputs("<p><a href=\"" GLOSSARY_PAGE "\">Glossary</a></p>\n", page);
    fputs("<div class=cards>", page);
    for (uint32_t i = 0; i < course->syllabus->count; i++) {
        const Lesson *lesson = course->syllabus->lessons[i];
        fprintf(page, "<a href=\"%s\">", html_page_name(course, i).text);
        if (lesson->cover.label && !course_draw(page, course, lesson, &lesson->cover, error))
            return false;
        write_heading(page, i + 1, lesson->title);
        page_element(page, "p", "%s", lesson->question);
        if (lesson->failed_count) fputs("<p class=warn>Some of its claims do not hold.</p>", page);
        fputs("</a>\n", page);
    }
    fputs(
        "</div>\n<section><h2>Where the numbers come from</h2>"
        "<p>Tilewright is a software rasterizer that runs the algorithms of four GPU designs. "
        "Every number in color or in a table was measured as these pages were written, and "
        "each sentence that depends on one was checked against it.</p>"
        "<p>Most are <em>counted</em>: the rasterizer really did that work. Those marked "
        "<span class=warn>modeled</span> are computed from that work and a description of a chip, "
        "parts of which are assumed. None was measured on a real GPU.</p></section>\n",
        page);
    page_end(page);
    return true;
}

bool html_write_page(FILE *page, const Course *course, uint32_t index, tw_error *error) {
    if (index < course->syllabus->count) return write_lesson(page, course, index, error);
    if (index + 1 == html_page_count(course)) return write_index(page, course, error);
    write_glossary(page, course);
    return true;
}
