/* Puts the runs' figures into the text and the tables, and checks the claims. */
#include <math.h>
#include <string.h>

#include "app/files/document.h"
#include "app/lesson/formula.h"
#include "app/lesson/links.h"
#include "app/lesson/runs.h"
#include "app/lesson/words.h"

typedef struct Filler {
    Lesson *lesson;
    const Warnings *warnings;
    tw_error *error;
} Filler;

/* Once one has failed, the rest are still read for mistakes. */
static bool check_claims(const Filler *filler, Paragraph *paragraph, FILE *excuse) {
    for (uint32_t i = 0; i < paragraph->claim_count; i++) {
        const Written *claim = &paragraph->claims[i];
        Verdict verdict;
        if (!formula_check(filler->lesson, claim->text, &verdict, filler->error))
            return lesson_blame(filler->lesson, claim->line, filler->error);
        if (verdict.holds) continue;
        paragraph->holds = false;
        warnings_add(filler->warnings, "%s:%u: the claim does not hold: %s", filler->lesson->origin,
                     claim->line, claim->text);
        fprintf(excuse, " It needs `%s`, and the run gives", claim->text);
        for (uint32_t side = 0; side < verdict.side_count; side++)
            fprintf(excuse, "%s {%s}", side ? " against" : "", verdict.sides[side].text);
        fputc('.', excuse);
    }
    return true;
}

static bool fill_numbers(const Filler *filler, Paragraph *paragraph, FILE *text, FILE *excuse) {
    bool modeled = false;
    for (const char *next = paragraph->source.text;;) {
        const size_t length = strcspn(next, "{}");
        fwrite(next, 1, length, text);
        next += length;
        if (!*next) break;
        const char *end = *next == '{' ? strchr(next, '}') : NULL;
        if (!end) return TW_FAIL(filler->error, TW_ERROR_INVALID, "a brace has no partner");
        const char *formula =
            pool_print(&filler->lesson->pool, "%.*s", (int)(end - next - 1), next + 1);
        if (!formula) return TW_OUT_OF_MEMORY(filler->error);
        Cell cell;
        if (!formula_evaluate(filler->lesson, NULL, formula, &cell, &modeled, filler->error))
            return false;
        fprintf(text, "{%s}", cell.text);
        next = end + 1;
        if (isfinite(cell.value) || !paragraph->holds) continue;
        paragraph->holds = false;
        warnings_add(filler->warnings, "%s:%u: %s has no finite value", filler->lesson->origin,
                     paragraph->source.line, formula);
        fprintf(excuse, " `%s` has no finite value.", formula);
    }
    if (modeled) fputs(" (Modeled.)", text);
    return true;
}

static bool spell_out_links(const Filler *filler, Paragraph *paragraph) {
    Document text;
    paragraph->linked = paragraph->marked;
    const bool spelled = document_open(&text, filler->error) &&
                         (links_write_as_text(text.stream, paragraph->linked, filler->error) ||
                          lesson_blame(filler->lesson, paragraph->source.line, filler->error)) &&
                         document_flush(&text, filler->error);
    if (spelled) paragraph->marked = pool_print(&filler->lesson->pool, "%s", text.text);
    document_close(&text);
    return spelled;
}

static bool keep_text(const Filler *filler, Paragraph *paragraph, Document *text) {
    Pool *pool = &filler->lesson->pool;
    if (!document_flush(text, filler->error)) return false;
    paragraph->marked = pool_print(pool, "%s", text->text);
    if (paragraph->marked && filler->lesson->format >= 2 && !spell_out_links(filler, paragraph))
        return false;
    paragraph->plain = paragraph->marked ? lesson_unmark(pool, paragraph->marked) : NULL;
    return paragraph->plain || TW_OUT_OF_MEMORY(filler->error);
}

static bool fill_paragraph(const Filler *filler, Paragraph *paragraph) {
    Document text = {0}, excuse = {0};
    paragraph->holds = true;
    bool filled = document_open(&text, filler->error) && document_open(&excuse, filler->error);
    if (filled) fputs("A passage is left out, as it does not hold for this run.", excuse.stream);
    filled = filled && check_claims(filler, paragraph, excuse.stream) &&
             (fill_numbers(filler, paragraph, text.stream, excuse.stream) ||
              lesson_blame(filler->lesson, paragraph->source.line, filler->error)) &&
             keep_text(filler, paragraph, paragraph->holds ? &text : &excuse);
    document_close(&text);
    document_close(&excuse);
    return filled;
}

static bool fill_caption(const Filler *filler, LessonRun *picture) {
    Paragraph caption = {.source = {picture->label, picture->line}};
    if (!fill_paragraph(filler, &caption)) return false;
    picture->label = caption.plain;
    filler->lesson->failed_count += !caption.holds;
    return true;
}

/* Of a text and its stand-ins, the first that holds is kept, or else the last. All are read for
   mistakes, but only the failure of the one that is kept is a warning. */
static bool fill_paragraphs(const Filler *filler, Step *step) {
    const Filler quiet = {filler->lesson, &(Warnings){0}, filler->error};
    uint32_t kept = 0;
    bool settled = false;
    for (uint32_t i = 0; i < step->paragraph_count; i++) {
        Paragraph *paragraph = &step->paragraphs[i];
        const bool has_stand_in = i + 1 < step->paragraph_count && paragraph[1].stands_in;
        settled &= paragraph->stands_in;
        if (!fill_paragraph(settled || has_stand_in ? &quiet : filler, paragraph)) return false;
        if (settled || (has_stand_in && !paragraph->holds)) continue;
        settled = true;
        filler->lesson->failed_count += !paragraph->holds;
        step->paragraphs[kept++] = *paragraph;
    }
    step->paragraph_count = kept;
    return true;
}

static bool fill_step(const Filler *filler, Step *step) {
    for (uint32_t i = 0; i < step->picture_count; i++) {
        if (!fill_caption(filler, &step->pictures[i])) return false;
    }
    if (!fill_paragraphs(filler, step)) return false;
    for (Column *column = step->columns; column < step->columns + step->column_count; column++) {
        for (uint32_t row = 0; row < step->row_count; row++) {
            if (!formula_evaluate(filler->lesson, step->rows[row], column->formula.text,
                                  &column->cells[row], &column->modeled, filler->error)) {
                return lesson_blame(filler->lesson, column->formula.line, filler->error);
            }
        }
    }
    step->commands = words_spell_step(filler->lesson, step);
    return step->commands || TW_OUT_OF_MEMORY(filler->error);
}

bool lesson_measure(Lesson *lesson, const Warnings *warnings, tw_error *error) {
    if (!runs_measure(lesson, warnings, error)) return false;
    const Filler filler = {lesson, warnings, error};
    for (uint32_t i = 0; i < lesson->step_count; i++) {
        if (!fill_step(&filler, &lesson->steps[i])) return false;
    }
    return !lesson->cover.label || fill_caption(&filler, &lesson->cover);
}
