/* The report for people: a card for each case that did not simply pass, the worst first. */
#include <math.h>
#include <stdlib.h>

#include "app/compare/report.h"
#include "app/report/numbers.h"
#include "app/report/page.h"
#include "base/integers.h"

/* Browsers struggle with larger pages. */
enum { PICTURE_BYTES_LIMIT = 96 << 20 };

#define SNAP(number) "@keyframes snap" #number "{0%,to{scroll-snap-type:both mandatory}}\n"

/* The page has no script, so radio buttons choose the view and the zoom. All views but the first
   stack the figures in one place.

   One box scrolls all three pictures. The figures stick to it and clip their images, while the
   images are fixed to the plane, which moves. Each zoom, and each change of their size, starts an
   animation with a name of its own, which briefly makes the box snap to the largest difference. */
static const char style[] =
    "section>h2{display:inline;margin-right:8px}\n"
    "section{position:relative}input{position:absolute;opacity:0}\n"
    "label{display:inline-block;margin:8px 6px 0 0;padding:3px 12px;border:1px solid var(--line);"
    "border-radius:6px;font-size:13px;cursor:pointer}\n"
    ".z0+label{margin-left:18px}\n"
    "input:checked+label{background:var(--accent);border-color:var(--accent);color:var(--card)}\n"
    "input:focus-visible+label{outline:2px solid var(--ink)}\n"
    ".stage{container-type:inline-size;margin-top:12px;--zoom:1;--columns:3;"
    "--gap:12px;--turn:snap0}\n"
    ".one:checked~.stage{--columns:1;--turn:snap4}\n"
    ".box{--step:calc(var(--pane) + var(--gap));--tall:calc(var(--pane)/var(--aspect));"
    "--pane:min((100cqw - (var(--columns) - 1)*var(--gap))/var(--columns),75vh*var(--aspect));"
    "--wide:calc(var(--columns)*var(--step) - var(--gap));width:var(--wide);"
    "height:calc(var(--tall) + 24px);overflow:hidden}\n"
    ".single{--columns:1;--pane:min(33cqw,75vh*var(--aspect))}\n"
    ".plane{width:calc(var(--wide) + (var(--zoom) - 1)*var(--pane));"
    "height:calc(var(--zoom)*var(--tall) + 24px);transform:translate(0)}\n"
    ".plane>span{position:absolute;width:1px;height:1px;scroll-snap-align:start;"
    "left:max(0px,(var(--x)*var(--zoom) - .5)*var(--pane));"
    "top:max(0px,(var(--y)*var(--zoom) - .5)*var(--tall))}\n"
    ".panes{position:sticky;left:0;top:0;display:grid;gap:var(--gap);width:var(--wide);"
    "grid-template-columns:repeat(var(--columns),var(--pane))}\n"
    ".panes figure{height:calc(var(--tall) + 24px);clip-path:inset(0);--column:0}\n"
    ".v0:checked~.stage figure:nth-child(2){--column:1}"
    ".v0:checked~.stage figure:nth-child(3){--column:2}\n"
    ".panes figcaption{position:relative;z-index:1;height:24px;background:var(--card);"
    "box-shadow:-2px 0 var(--card)}\n"
    ".panes img{position:fixed;top:24px;left:calc(var(--column)*var(--step));border-radius:0;"
    "width:calc(var(--zoom)*var(--pane)*var(--actual))}\n"
    ".panes img[alt=Expected]{--actual:var(--expected)}.panes img[alt=Difference]{--actual:1}\n"
    ".z1:checked~.stage{--zoom:4;--snap:snap1}.z2:checked~.stage{--zoom:16;--snap:snap2}"
    ".z3:checked~.stage{--zoom:64;--snap:snap3}\n"
    ".z0:not(:checked)~.stage .box{overflow:scroll;animation:var(--snap) .3s,var(--turn) "
    ".3s}\n" SNAP(0) SNAP(1) SNAP(2) SNAP(3) SNAP(
        4) ".one:checked~.stage figure{grid-area:1/1;visibility:hidden}\n"
           ".v2:checked~.stage figure:nth-child(1),.v3:checked~.stage figure:nth-child(2),"
           ".v4:checked~.stage figure:nth-child(3){visibility:visible}\n"
           ".v1:checked~.stage figure:nth-child(-n+2){animation:flip 1.2s step-end infinite}\n"
           ".v1:checked~.stage figure:nth-child(2){animation-delay:-.6s}\n"
           "@keyframes flip{0%{visibility:visible;opacity:1}50%,to{visibility:visible;opacity:0}}\n"
           ".key{margin-top:8px}.key .heat{width:72px;margin:0 5px;"
           "background:linear-gradient(to right,#f0f,#ff0)}\n"
           ".key .same{background:#444}.key .masked{background:#446cbc}\n"
           ".output{margin:0;font:13px ui-monospace,monospace;white-space:pre-wrap}\n"
           "summary{cursor:pointer;font-weight:600}\n";

static const PageTone tones[OUTCOME_COUNT] = {PAGE_GOOD, PAGE_WARN, PAGE_BAD, PAGE_BAD};
static const char *const views[] = {"Side by side", "Flip", "Expected", "Actual", "Difference"};
static const char *const zooms[] = {"Fit", "4&times;", "16&times;", "64&times;"};

/* `group` is a letter that also begins each button's class. */
static void write_buttons(FILE *page, uint32_t card, char group, const char *const *labels,
                          uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        fprintf(page, "<input type=radio name=%c%u id=%c%u-%u class=\"%c%u%s\"%s>", group, card,
                group, card, i, group, i, i && group == 'v' ? " one" : "", i ? "" : " checked");
        fprintf(page, "<label for=%c%u-%u>%s</label>", group, card, i, labels[i]);
    }
}

static void write_picture(FILE *page, PictureRole role, ReportPicture picture) {
    uint8_t *loaded;
    tw_error error;
    if (report_picture_load(&picture, &loaded, &error)) {
        page_png(page, views[2 + role], picture.png, picture.size);
    } else {
        page_element(page, "figure class=bad", "%s", error.message);
    }
    free(loaded);
}

static void write_legend(FILE *page, const Comparison *comparison) {
    fprintf(page,
            "<div class=key><span>Difference: off by 1<i class=heat></i>%d of 255 or more</span>"
            "<span><i class=same></i>matches</span>%s",
            DIFFERENCE_HOTTEST,
            comparison->masked_pixels ? "<span><i class=masked></i>masked</span>" : "");
    if (comparison->match == MATCH_DIFFERS) {
        fprintf(page, "<span>Zooming goes to the largest difference, at %u, %u</span>",
                comparison->difference.largest_x, comparison->difference.largest_y);
    }
    fputs("</div>\n", page);
}

static void write_pictures(FILE *page, uint32_t card, const CaseReport *test, uint32_t count) {
    const Comparison *comparison = &test->comparison;
    const double width = max_uint(max_uint(comparison->width, comparison->expected_width), 1),
                 height = max_uint(max_uint(comparison->height, comparison->expected_height), 1);
    const bool has_focus = comparison->match == MATCH_DIFFERS;
    if (count == ROLE_COUNT) write_buttons(page, card, 'v', views, sizeof views / sizeof *views);
    write_buttons(page, card, 'z', zooms, sizeof zooms / sizeof *zooms);
    fprintf(
        page,
        "<div class=stage style=\"--aspect:%.6f;--expected:%.6f;--actual:%.6f;"
        "--x:%.6f;--y:%.6f\"><div class=\"box%s\"><div class=plane><span></span><div class=panes>",
        width / height, comparison->expected_width / width, comparison->width / width,
        has_focus ? (comparison->difference.largest_x + 0.5) / width : 0.5,
        has_focus ? (comparison->difference.largest_y + 0.5) / height : 0.5,
        count == ROLE_COUNT ? "" : " single");
    for (PictureRole role = 0; role < ROLE_COUNT; role++) {
        if (report_picture_exists(&test->pictures[role]))
            write_picture(page, role, test->pictures[role]);
    }
    fputs("</div></div></div></div>\n", page);
    if (count == ROLE_COUNT) write_legend(page, comparison);
}

static void write_name_cell(FILE *page, const char *name) {
    page_element(page, *name ? "td" : "td class=quiet", "%s", *name ? name : "no name");
}

static void write_culprit(FILE *page, const Culprit *culprit) {
    page_row(page);
    if (culprit->pass) page_element(page, "td", "%u.%u", culprit->pass, culprit->draw);
    if (culprit->pass || culprit->object) {
        write_name_cell(page, culprit->name);
        if (culprit->pass) write_name_cell(page, culprit->pass_name);
        if (culprit->shader_changed) {
            page_element(page, "td class=bad", "%s (changed)", culprit->material);
        } else {
            write_name_cell(page, culprit->material);
        }
    } else {
        page_element(page, "td class=quiet colspan=2", "background");
    }
    page_number_cell(page, culprit->pass ? culprit->shown_pixels : culprit->object);
    page_number_cell(page, culprit->pixels);
}

static void write_culprits(FILE *page, const CaseReport *test) {
    static const char *const of_objects[] = {"Node", "Material", ">Object ID", ">Changed pixels",
                                             NULL},
                             *const of_draws[] = {"Draw",   "Name",          "Pass",
                                                  "Shader", ">Shown pixels", ">Changed pixels",
                                                  NULL};
    page_table_begin(page, test->culprits->pass ? of_draws : of_objects);
    for (uint32_t i = 0; i < test->culprit_count; i++) write_culprit(page, &test->culprits[i]);
    page_table_end(page);
    if (test->unlisted_culprits)
        page_element(page, "p class=quiet", "And %u more.", test->unlisted_culprits);
}

static void write_figure_cell(FILE *page, double value) {
    page_element(page, "td class=number", "%s",
                 numeral_fixed(value, value == floor(value) ? 0 : 4).text);
}

static void write_budgets(FILE *page, const CaseReport *test) {
    page_table_begin(page, (const char *[]){"Figure", "Budget", ">Limit", ">Value", NULL});
    for (uint32_t i = 0; i < test->budget_count; i++) {
        const BudgetReport *budget = &test->budgets[i];
        page_row(page);
        page_cell(page, budget->name);
        page_element(page, budget->met ? "td class=good" : "td class=bad", "%s",
                     budget->met        ? "met"
                     : budget->at_least ? "under"
                                        : "over");
        write_figure_cell(page, budget->limit);
        write_figure_cell(page, budget->value);
    }
    page_table_end(page);
}

static void write_text(FILE *stream, const void *text) {
    fputs(text, stream);
}

static void write_card(FILE *page, uint32_t card, const CaseReport *test) {
    fputs("<section>", page);
    page_element(page, "h2", "%s", test->name);
    page_badge(page, tones[test->outcome], outcome_names[test->outcome]);
    page_element(page, "p", "%s", test->message);
    for (uint32_t i = 0; i < test->warning_count; i++)
        page_element(page, "p class=warn", "Warning: %s", test->warnings[i]);
    if (test->command) page_command(page, write_text, test->command);
    for (uint32_t i = 0; i < test->output_count; i++)
        page_element(page, "p class=output", "%s", test->output[i]);
    uint32_t pictures = 0;
    for (PictureRole role = 0; role < ROLE_COUNT; role++)
        pictures += report_picture_exists(&test->pictures[role]);
    if (pictures && ftell(page) > PICTURE_BYTES_LIMIT) {
        page_element(page, "p class=quiet", "The page is full; --results keeps these pictures.");
    } else if (pictures) {
        write_pictures(page, card, test, pictures);
    }
    if (test->culprit_count) write_culprits(page, test);
    if (test->budget_count) write_budgets(page, test);
    fputs("</section>\n", page);
}

static void write_unused(FILE *page, const Report *report) {
    fprintf(page, "<section><details open><summary>%u used by no case</summary><table>",
            report->unused_count);
    for (uint32_t i = 0; i < report->unused_count; i++) {
        page_row(page);
        page_cell(page, report->unused[i]);
    }
    fputs("</table></details></section>\n", page);
}

static void write_passes(FILE *page, const Report *report, uint32_t count) {
    fprintf(page, "<section><details><summary>%u passed</summary>", count);
    page_table_begin(page, (const char *[]){"Case", "Golden", ">Tolerated pixels", NULL});
    for (uint32_t i = 0; i < report->case_count; i++) {
        const CaseReport *test = &report->cases[i];
        if (test->outcome != OUTCOME_PASSED) continue;
        page_row(page);
        page_cell(page, test->name);
        page_cell(page, test->expected);
        page_number_cell(page, test->comparison.difference.pixels);
    }
    page_table_end(page);
    fputs("</details></section>\n", page);
}

void report_html(FILE *stream, const Report *report) {
    const Tally tally = report_tally(report);
    page_begin(stream, REPORT_TITLE, report->title, style);
    fputs("<div class=facts>", stream);
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        const uint32_t count = tally.count[outcome];
        const char *label =
            outcome == OUTCOME_ERROR && count != 1 ? "errors" : outcome_names[outcome];
        page_fact(stream, count ? tones[outcome] : PAGE_PLAIN, label, "%u", count);
    }
    fputs("</div>\n", stream);
    for (Outcome outcome = OUTCOME_ERROR; outcome > OUTCOME_PASSED; outcome--) {
        for (uint32_t i = 0; i < report->case_count; i++) {
            if (report->cases[i].outcome == outcome) write_card(stream, i, &report->cases[i]);
        }
    }
    if (report->unused_count) write_unused(stream, report);
    if (tally.count[OUTCOME_PASSED]) write_passes(stream, report, tally.count[OUTCOME_PASSED]);
    page_end(stream);
}
