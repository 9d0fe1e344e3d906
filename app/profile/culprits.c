#include "app/profile/culprits.h"

#include <math.h>
#include <string.h>

#include "app/report/page.h"
#include "app/report/text.h"

enum { TEXT_ROWS = 5, PAGE_ROWS = 10, FOLDED_ROWS = 500, NAMED_MOST = 8, TEXT_WIDTH = 96 };

const char no_advice[] = "No advice: none of the changes that were tried saves enough.";

static Numeral shown_as(FigureUnit unit, double value) {
    return sheet_format(&(SheetColumn){.kind = COLUMN_NUMBER, .unit = unit}, value);
}

static long percent_of(double part, double whole) {
    return whole > 0 ? lround(100 * part / whole) : 0;
}

Sentence advice_saving(const AdviceItem *item) {
    const double milliseconds = advice_saved_milliseconds(item), bytes = advice_saved_bytes(item);
    char picture[64] = "The picture stays the same.";
    if (isfinite(item->psnr))
        snprintf(picture, sizeof picture, "The picture changes (%.1f dB PSNR).", item->psnr);
    Sentence made;
    snprintf(made.text, sizeof made.text, "Saves %s ms (%ld%%) and %s MiB (%ld%%). %s",
             shown_as(UNIT_MILLISECONDS, milliseconds).text,
             percent_of(milliseconds, item->before.seconds * 1e3), shown_as(UNIT_BYTES, bytes).text,
             percent_of(bytes, (double)item->before.dram_bytes), picture);
    return made;
}

static Sentence verdict_of(const ProfileCell *cell) {
    const Bottleneck bottleneck = cell->measured.bottleneck;
    const char *doubt = bottleneck_doubt(bottleneck);
    Sentence made;
    snprintf(made.text, sizeof made.text, "At least %s ms and %s MiB a frame. %s%s%s",
             figure_format(figures_find(&cell->measured, "least_ms")).text,
             figure_format(figures_find(&cell->measured, "dram_bytes")).text,
             doubt ? "No bottleneck is named. " : "Bottleneck: ",
             doubt ? doubt : bottleneck_title(bottleneck), doubt ? "" : ".");
    return made;
}

static Sentence change_of(const ProfileCell *before, const ProfileCell *after) {
    Sentence made;
    snprintf(made.text, sizeof made.text,
             "From %.20s to %.20s ms, and from %.20s to %.20s MiB. Bottleneck: %s, then %s.",
             figure_format(figures_find(&before->measured, "least_ms")).text,
             figure_format(figures_find(&after->measured, "least_ms")).text,
             figure_format(figures_find(&before->measured, "dram_bytes")).text,
             figure_format(figures_find(&after->measured, "dram_bytes")).text,
             bottleneck_title(before->measured.bottleneck),
             bottleneck_title(after->measured.bottleneck));
    return made;
}

/* What one GPU's part of the report shows. */
typedef struct Subject {
    const ProfileCell *cell;
    const Blame *blame;
    Sentence verdict;
} Subject;

static Subject subject_of(const Profile *profile, uint32_t gpu) {
    const ProfileCell *cell = profile_cell(profile, gpu, 0);
    return profile->changes ? (Subject){cell, &profile->changes[gpu], change_of(cell, cell + 1)}
                            : (Subject){cell, &cell->blame, verdict_of(cell)};
}

/* Such as "Draws 1.4, 1.2 and 30 more." */
static Sentence places_of(const AdviceItem *item) {
    const uint32_t count = item->draw_count ? item->draw_count : item->pass_count;
    Sentence made;
    char *at = made.text;
    at += sprintf(at, "%s%s", item->draw_count ? "Draw" : "Pass",
                  count == 1         ? ""
                  : item->draw_count ? "s"
                                     : "es");
    for (uint32_t i = 0; i < count && i < NAMED_MOST; i++)
        at += sprintf(at, "%s %.21s", i ? "," : "",
                      item->draw_count ? describe_place(item->draws[i]).text
                                       : numeral_whole(item->passes[i] + 1).text);
    sprintf(at, count > NAMED_MOST ? " and %u more." : ".", count - NAMED_MOST);
    return made;
}

/* One pass is the whole frame, which the verdict has described. */
static bool is_worth_showing(const Sheet *sheet, BlameKind kind) {
    return sheet->row_count > (kind == BLAME_PASSES);
}

static void write_advice_text(FILE *stream, const AdviceList *advice) {
    fputc('\n', stream);
    if (!advice->count) fprintf(stream, "  %s\n", no_advice);
    for (uint32_t i = 0; i < advice->count; i++) {
        const AdviceItem *item = &advice->items[i];
        fprintf(stream, "  Advice %u: %s\n", i + 1, advice_kind_title(item->kind));
        text_write_wrapped(stream, item->change, 4, TEXT_WIDTH);
        fprintf(stream, "    %s\n    %s\n", places_of(item).text, advice_saving(item).text);
    }
}

void culprits_write_text(FILE *stream, const Profile *profile) {
    for (uint32_t gpu = 0; profile_has_culprits(profile) && gpu < profile->gpus.count; gpu++) {
        const Subject subject = subject_of(profile, gpu);
        fputc('\n', stream);
        text_write(stream, TEXT_PLAIN, cell_gpu(subject.cell)->name);
        fprintf(stream, ": %s\n", subject.verdict.text);
        for (BlameKind kind = 0; kind < BLAME_KIND_COUNT; kind++) {
            /* All the lists of every GPU would scroll off a terminal. */
            if (!is_worth_showing(&subject.blame->sheets[kind], kind) ||
                (gpu && kind != BLAME_DRAWS))
                continue;
            fputc('\n', stream);
            sheet_write_text(stream, &subject.blame->sheets[kind], TEXT_ROWS);
        }
        if (subject.cell->is_advised) write_advice_text(stream, &subject.cell->advice);
    }
}

static void write_advice_markup(FILE *page, const AdviceList *advice) {
    if (!advice->count) page_element(page, "p class=quiet", "%s", no_advice);
    fputs("<div class=advice>", page);
    for (const AdviceItem *item = advice->items; item < advice->items + advice->count; item++) {
        fputs("<div>", page);
        page_element(page, "h3", "%s", advice_kind_title(item->kind));
        page_element(page, "p class=good", "%s", advice_saving(item).text);
        page_element(page, "p", "%s", item->change);
        page_element(page, "p class=quiet", "%s", places_of(item).text);
        fputs("</div>\n", page);
    }
    fputs("</div>\n", page);
}

static void write_sheet_markup(FILE *page, const Sheet *sheet, bool open) {
    fputs(open ? "<details open>" : "<details>", page);
    page_element(page, "summary", "%s (%s)", sheet->title, numeral_whole(sheet->row_count).text);
    sheet_write_markup(page, sheet, open ? PAGE_ROWS : FOLDED_ROWS);
    if (open && sheet->row_count > PAGE_ROWS + 1) {
        fputs("<details><summary>The longer list</summary>", page);
        sheet_write_markup(page, sheet, FOLDED_ROWS);
        fputs("</details>", page);
    }
    fputs("</details>\n", page);
}

void culprits_write_markup(FILE *page, const Profile *profile) {
    for (uint32_t gpu = 0; profile_has_culprits(profile) && gpu < profile->gpus.count; gpu++) {
        const Subject subject = subject_of(profile, gpu);
        fputs("<section>", page);
        page_element(page, "h2",
                     profile->changes ? "What changed on %s" : "Where %s spends the frame",
                     cell_gpu(subject.cell)->name);
        page_element(page, "p", "%s", subject.verdict.text);
        if (subject.cell->is_advised) write_advice_markup(page, &subject.cell->advice);
        for (BlameKind kind = 0; kind < BLAME_KIND_COUNT; kind++) {
            if (is_worth_showing(&subject.blame->sheets[kind], kind))
                write_sheet_markup(page, &subject.blame->sheets[kind], !gpu && kind <= BLAME_DRAWS);
        }
        fputs("</section>\n", page);
    }
}

static json_t *describe_cost(FrameCost cost) {
    return json_pack("{so so}", "least_ms", json_figure(cost.seconds * 1e3), "dram_bytes",
                     json_figure((double)cost.dram_bytes));
}

static json_t *describe_advice(const AdviceItem *item) {
    json_t *passes = json_array(), *draws = json_array(), *textures = json_array();
    for (uint32_t i = 0; i < item->pass_count; i++)
        passes = json_push(passes, json_integer(item->passes[i] + 1));
    for (uint32_t i = 0; i < item->draw_count; i++)
        draws = json_push(draws, json_pack("{si si}", "pass", (int)item->draws[i].pass + 1, "draw",
                                           (int)item->draws[i].draw + 1));
    for (uint32_t i = 0; i < item->texture_count; i++)
        textures = json_push(textures, json_text(item->textures[i]));
    return json_pack("{ss ss so so so so so so so so so}", "kind", advice_kind_name(item->kind),
                     "title", advice_kind_title(item->kind), "change", json_text(item->change),
                     "saved_ms", json_figure(advice_saved_milliseconds(item)), "saved_bytes",
                     json_figure(advice_saved_bytes(item)), "before", describe_cost(item->before),
                     "after", describe_cost(item->after), "psnr", json_figure(item->psnr), "passes",
                     passes, "draws", draws, "textures", textures);
}

/* Programs find the passes in the order in which they ran. */
static json_t *passes_in_order(const Sheet *sheet) {
    json_t *ranked = sheet_json(sheet), *passes = json_copy(ranked);
    for (uint32_t i = 0; passes && i < sheet->row_count; i++) {
        json_t *pass = json_put(json_incref(json_array_get(ranked, i)), "basis",
                                json_string(figure_group_describe(FIGURES_TIME).basis));
        if (!json_array_set_new(passes, (size_t)sheet_row(sheet, i)[BLAME_PASS].number - 1, pass))
            continue;
        json_decref(passes);
        passes = NULL;
    }
    json_decref(ranked);
    return passes;
}

json_t *culprits_put_json(json_t *run, const ProfileCell *cell) {
    for (BlameKind kind = 0; kind < BLAME_KIND_COUNT; kind++) {
        const Sheet *sheet = &cell->blame.sheets[kind];
        run = json_put(run, sheet->name,
                       (kind == BLAME_PASSES ? passes_in_order : sheet_json)(sheet));
    }
    json_t *advice = cell->is_advised ? json_array() : json_null();
    for (uint32_t i = 0; i < cell->advice.count; i++)
        advice = json_push(advice, describe_advice(&cell->advice.items[i]));
    return json_put(run, "advice", advice);
}

json_t *culprits_json_changes(const Profile *profile) {
    json_t *all = json_array();
    for (uint32_t gpu = 0; profile->changes && gpu < profile->gpus.count; gpu++) {
        const ProfileCell *before = profile_cell(profile, gpu, 0), *after = before + 1;
        json_t *figures = json_object();
        for (uint32_t i = 0; i < before->measured.count; i++)
            figures = json_put(
                figures, before->measured.figures[i].name,
                json_figure(after->measured.figures[i].value - before->measured.figures[i].value));
        json_t *changes =
            json_pack("{so so}", "gpu", json_text(cell_gpu(before)->name), "figures", figures);
        for (BlameKind kind = 0; kind < BLAME_KIND_COUNT; kind++) {
            const Sheet *sheet = &profile->changes[gpu].sheets[kind];
            changes = json_put(changes, sheet->name, sheet_json(sheet));
        }
        all = json_push(all, changes);
    }
    return all;
}
