#include <string.h>

#include "app/profile/culprits.h"
#include "app/profile/heat.h"
#include "app/profile/reports.h"
#include "app/report/chart.h"
#include "app/report/page.h"
#include "app/report/text.h"

static const char style[] =
    ".lead{display:flex;flex-wrap:wrap;gap:16px 28px;align-items:center;margin-top:0}\n"
    ".lead>*{flex:1 1 340px}.lead figure{max-width:440px}.lead figure:only-of-type "
    "figcaption{display:none}\n"
    ".lead img{image-rendering:auto;max-height:320px;object-fit:contain}\n"
    ".lead p{font-size:14px}.lead .badge{margin-right:6px}\n"
    ".facts>div{flex-basis:200px}.facts h3{margin:0}.facts p{margin:2px 0 0}\n"
    ".facts small{font-size:14px;font-weight:400;color:var(--quiet)}\n"
    "h3{margin:0;font-size:14px}h3 span{font-weight:400;margin-left:4px}\n"
    ".map{display:flex;flex-wrap:wrap;justify-content:space-between;align-items:baseline;"
    "margin-top:22px}\n"
    ".key .ramp{width:140px;margin:0 6px 0 3px}\n"
    ".tiles{grid-template-columns:repeat(auto-fill,minmax(220px,1fr));margin:6px 0}\n"
    ".wide{overflow-x:auto}.wide td,.wide th{padding-block:4px;white-space:nowrap}\n"
    ".pass{padding-left:18px}\n"
    "details{margin-top:10px}summary{cursor:pointer;font-size:14px;font-weight:600}\n"
    "details details summary{font-size:13px;font-weight:400;color:var(--quiet)}\n"
    ".advice{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(320px,100%),1fr));"
    "gap:12px}\n"
    ".advice>div{padding:12px 16px;border-radius:8px;background:var(--paper)}\n"
    ".advice p{margin:4px 0 0;font-size:13px}\n"
    ".group th{padding-top:20px;color:var(--ink);font-size:14px}.group .badge{margin-left:8px}\n";

/* A chart of one figure, or of several stacked. */
typedef struct ChartRow {
    const char *title;
    const char *figures[TW_STREAM_COUNT + 1]; /* NULL ends them */
} ChartRow;

static const ChartRow across_gpus[] = {
    {"DRAM traffic by stream",
     {"color_bytes", "depth_bytes", "texture_bytes", "vertex_bytes", "index_bytes",
      "varyings_bytes", "tile_lists_bytes", "metadata_bytes"}},
    {"Color blocks by compression",
     {"blocks_raw", "blocks_under_2_to_1", "blocks_2_to_1", "blocks_4_to_1", "blocks_8_to_1",
      "blocks_cleared"}},
    {"Quads shaded", {"quads_shaded"}},
    {"Texture cache hits", {"texture_cache_hit_rate"}},
    {"L2 hits", {"l2_hit_rate"}},
    {"Least frame time", {"least_ms"}},
};

static const ChartRow along_sweep[] = {
    {"DRAM traffic", {"dram_bytes"}},
    {"Color and depth traffic", {"framebuffer_bytes"}},
    {"Texture traffic", {"texture_bytes"}},
    {"Geometry traffic", {"geometry_bytes"}},
    {"Quads shaded", {"quads_shaded"}},
    {"L2 hits", {"l2_hit_rate"}},
    {"Color compression", {"compression_ratio"}},
    {"Least frame time", {"least_ms"}},
};

typedef struct Plotted {
    ChartSeries series[WORD_LIST_MOST];
    double values[WORD_LIST_MOST][WORD_LIST_MOST];
    uint32_t count;
    char unit[48];
} Plotted;

static void add_series(Plotted *plotted, const ProfileTable *table, const char *figure,
                       const char *name) {
    const Figure *first = figures_find(&table->cells->measured, figure);
    const char *unit = figure_unit_shown(first->unit);
    snprintf(plotted->unit, sizeof plotted->unit, "%s%s%s", unit, *unit ? ", " : "",
             figure_group_describe(first->group).basis);
    double *values = plotted->values[plotted->count];
    for (uint32_t i = 0; i < table->count; i++) {
        values[i] = figure_shown(figures_find(&table->cells[i].measured, figure));
    }
    plotted->series[plotted->count++] = (ChartSeries){name ? name : first->label, values};
}

static void write_chart(FILE *page, const Profile *profile, const ChartRow *row) {
    Plotted plotted = {0};
    const ProfileTable first = profile_table(profile, 0);
    for (uint32_t t = 0; t < profile_table_count(profile); t++) {
        const ProfileTable table = profile_table(profile, t);
        for (const char *const *figure = row->figures; *figure; figure++) {
            add_series(&plotted, &table, *figure,
                       profile->sweep ? cell_gpu(table.cells)->name : NULL);
        }
    }
    const Chart chart = {row->title,     plotted.unit,  first.headings, first.count,
                         plotted.series, plotted.count, profile->sweep};
    (profile->sweep ? chart_lines : chart_bars)(page, &chart);
}

static void write_charts(FILE *page, const Profile *profile) {
    if (profile->changes) return; /* its tables have a column for the change instead */
    const ChartRow *rows = profile->sweep ? along_sweep : across_gpus;
    const size_t count = (profile->sweep ? sizeof along_sweep : sizeof across_gpus) / sizeof *rows;
    fputs("<section>", page);
    page_element(page, "h2", "%s%s", profile->sweep ? "The effect of " : "Side by side",
                 profile->sweep ? profile->sweep : "");
    fputs("<div class=charts>\n", page);
    for (size_t i = 0; i < count; i++) write_chart(page, profile, &rows[i]);
    fputs("</div></section>\n", page);
}

static PageTone tone_of(FigureGroup group) {
    if (group == FIGURES_PEAKS) return PAGE_PLAIN;
    return group == FIGURES_WORK ? PAGE_GOOD : PAGE_WARN;
}

static void write_command(FILE *stream, const void *subject) {
    const Options *options = subject;
    fputs("tilewright profile ", stream);
    text_write_shell_operand(stream, options->run.scene);
    if (options->operand_count == 2) {
        fputc(' ', stream);
        text_write_shell_operand(stream, options->operands[1]);
    }
    options_write(stream, &options->given, (OptionFilter){options->groups, 0});
}

static bool write_lead(FILE *page, const Profile *profile, tw_error *error) {
    fputs("<section class=lead>", page);
    for (int i = 0; i < (profile->changes ? 2 : 1); i++) {
        const tw_pixels picture = bitmap_pixels(&profile->pictures[i]);
        const char *caption = !profile->changes ? "The frame" : i ? "After" : "Before";
        if (!page_picture(page, caption, &picture, error)) return false;
    }
    fputs("<div>", page);
    page_element(page, "h2", "What each GPU would pay");
    page_element(page, "p class=quiet", "%s", profile_caption(profile).text);
    page_command(page, write_command, profile->options);
    for (int i = 0; i < PROFILE_NOTE_COUNT; i++) {
        fputs("<p>", page);
        page_badge(page, i ? PAGE_WARN : PAGE_GOOD, profile_notes[i][0]);
        page_element(page, "span", "%s", profile_notes[i][1]);
        fputs("</p>\n", page);
    }
    fputs("</div></section>\n", page);
    return true;
}

static Numeral shown(const ProfileCell *cell, const char *figure) {
    return numeral_short(figure_shown(figures_find(&cell->measured, figure)));
}

static void write_cards(FILE *page, const Profile *profile) {
    fputs("<div class=facts>", page);
    for (const ProfileCell *cell = profile->cells; cell < profile->cells + profile_size(profile);
         cell++) {
        fputs("<div>", page);
        page_element(page, "h3", "%s", cell_gpu(cell)->name);
        fprintf(page, "<b>%s <small>MiB a frame, modeled</small></b>",
                shown(cell, "dram_bytes").text);
        page_element(page, "p class=quiet", "%s GB/s and %s mW at %d Hz",
                     shown(cell, "gb_per_second").text, shown(cell, "dram_power_mw").text,
                     FIGURES_HERTZ);
        page_element(page, "p class=quiet", "At least %s ms. Bottleneck: %s",
                     shown(cell, "least_ms").text, bottleneck_title(cell->measured.bottleneck));
        fputs("</div>\n", page);
    }
    fputs("</div>\n", page);
}

static void write_row(FILE *page, const ProfileTable *table, const ProfileRow *row) {
    const Figure *first = row->figures[0];
    if (row->begins_group) {
        fprintf(page, "<tr class=group><th>%s", figure_group_describe(first->group).title);
        page_badge(page, tone_of(first->group), figure_group_describe(first->group).basis);
        fputs("</th>", page);
        for (uint32_t i = 0; i < table->count; i++)
            page_element(page, "th class=number", "%s", table->headings[i]);
        if (table->shows_change) page_element(page, "th class=number", "change");
    }
    if (row->is_pass) {
        page_row(page);
        page_element(page, "td class=pass", "%s", row->label);
    } else {
        fprintf(page, "<tr><td title=\"%s\">%s <span class=quiet>%s</span></td>", first->name,
                row->label, figure_unit_shown(first->unit));
    }
    for (uint32_t i = 0; i < table->count; i++)
        page_element(page, "td class=number", "%s", figure_format(row->figures[i]).text);
    if (table->shows_change)
        page_element(page, "td class=number", "%s", profile_row_change(row).text);
}

static void write_table(FILE *page, const Profile *profile, const ProfileTable *table) {
    const tw_gpu *gpu = cell_gpu(table->cells);
    fputs("<section>", page);
    if (profile->sweep) {
        page_element(page, "h2", profile->changes ? "The figures of %s" : "%s by %s", gpu->name,
                     profile->sweep);
        page_element(page, "p class=quiet", "%s", gpu->title);
    } else {
        page_element(page, "h2", "The figures");
    }
    fputs("<div class=wide><table>\n", page);
    for (ProfileRow row = {0}; profile_table_next(table, &row);) write_row(page, table, &row);
    fputs("</table></div></section>\n", page);
}

bool profile_write_page(FILE *page, const Profile *profile, tw_error *error) {
    page_begin(page, "GPU profile", profile->options->run.scene, style);
    if (!write_lead(page, profile, error)) return false;
    if (!profile->sweep) write_cards(page, profile);
    culprits_write_markup(page, profile);
    write_charts(page, profile);
    fputs("<section><h2>Where on the screen</h2>\n", page);
    for (int map = 0; map < HEAT_COUNT; map++) {
        if (!heat_write(page, profile, (ProfileMap)map, error)) return false;
    }
    fputs("</section>\n", page);
    for (uint32_t i = 0; i < profile_table_count(profile); i++) {
        const ProfileTable table = profile_table(profile, i);
        write_table(page, profile, &table);
    }
    page_end(page);
    return true;
}
