#include "app/report/chart.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "app/report/numbers.h"
#include "app/report/page.h"
#include "app/report/text.h"

enum { WIDTH = 520, LETTER = 7, SERIES_COLORS = 10, MOST_LINE_LABELS = 8 };

typedef struct Scale {
    double step, top;
    int steps;
} Scale;

/* At most five steps of 1, 2 or 5 times a power of ten. */
static Scale scale_to_hold(double largest) {
    if (!(largest > 1e-9)) largest = 1;
    largest *= 1 - 1e-9; /* shares that add up to 100 may round to a hair more */
    double power = 1;
    while (power * 5 > largest) power /= 10;
    while (power * 50 <= largest) power *= 10;
    static const double multiples[] = {1, 2, 5, 10};
    size_t i = 0;
    while (i < 3 && power * multiples[i] * 5 < largest) i++;
    const double step = power * multiples[i], steps = ceil(largest / step);
    return (Scale){step, step * steps, (int)steps};
}

static bool has_value(const ChartSeries *series, uint32_t label) {
    return isfinite(series->values[label]) && series->values[label] >= 0;
}

/* Not a number if no series has a value there. */
static double stack_height(const Chart *chart, uint32_t label) {
    double sum = NAN;
    for (const ChartSeries *s = chart->series; s < chart->series + chart->series_count; s++) {
        if (has_value(s, label)) sum = (isnan(sum) ? 0 : sum) + s->values[label];
    }
    return sum;
}

static void begin_chart(FILE *page, const Chart *chart, int height) {
    fputs("<figure class=chart><figcaption>", page);
    page_element(page, "b", "%s", chart->title);
    if (chart->unit) page_element(page, "span", "%s", chart->unit);
    fprintf(page, "</figcaption>\n<svg viewBox=\"0 0 %d %d\" role=img aria-label=\"", WIDTH,
            height);
    text_write(page, TEXT_MARKUP, chart->title);
    fputs("\">\n", page);
}

static void end_chart(FILE *page, const Chart *chart) {
    fputs("</svg>\n<div class=key>", page);
    for (uint32_t s = 0; chart->series_count > 1 && s < chart->series_count; s++) {
        fprintf(page, "<span><i class=s%u></i>", s % SERIES_COLORS);
        text_write(page, TEXT_MARKUP, chart->series[s].name);
        fputs("</span>\n", page);
    }
    fputs("</div></figure>\n", page);
}

static void write_label(FILE *page, double x, double y, const char *classes, const char *text) {
    fprintf(page, "<text x=\"%.1f\" y=\"%.1f\" class=\"%s\">", x, y, classes);
    text_write(page, TEXT_MARKUP, text);
    fputs("</text>\n", page);
}

static void write_rule(FILE *page, double x1, double y1, double x2, double y2) {
    fprintf(page, "<path class=\"rule\" d=\"M%.1f %.1fL%.1f %.1f\"/>\n", x1, y1, x2, y2);
}

static void write_tooltip(FILE *page, const Chart *chart, uint32_t series, uint32_t label) {
    const ChartSeries *shown = &chart->series[series];
    page_element(page, "title", "%s, %s: %s %s", chart->labels[label],
                 shown->name ? shown->name : chart->title, numeral_short(shown->values[label]).text,
                 chart->unit ? chart->unit : "");
}

void chart_bars(FILE *page, const Chart *chart) {
    enum { ROW = 26, BAR = 17, AXIS = 20, SUM_ROOM = 48 };
    double largest = 0, left = 0;
    for (uint32_t i = 0; i < chart->label_count; i++) {
        largest = fmax(largest, stack_height(chart, i));
        left = fmax(left, (double)strlen(chart->labels[i]) * LETTER + 10);
    }
    left = fmin(left, WIDTH / 2.0);
    const Scale scale = scale_to_hold(largest);
    const double per_unit = (WIDTH - SUM_ROOM - left) / scale.top;
    const int bottom = (int)chart->label_count * ROW;
    begin_chart(page, chart, bottom + AXIS);
    for (int i = 0; i <= scale.steps; i++) {
        const double x = left + i * scale.step * per_unit;
        write_rule(page, x, 0, x, bottom);
        write_label(page, x, bottom + 15, "tick middle", numeral_short(i * scale.step).text);
    }
    for (uint32_t i = 0; i < chart->label_count; i++) {
        const double top = i * ROW + (ROW - BAR) / 2.0, baseline = top + 13;
        double x = left;
        write_label(page, left - 8, baseline, "end", chart->labels[i]);
        for (uint32_t s = 0; s < chart->series_count; s++) {
            if (!has_value(&chart->series[s], i)) continue;
            const double width = chart->series[s].values[i] * per_unit;
            fprintf(page, "<rect class=\"s%u\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\">",
                    s % SERIES_COLORS, x, top, width, BAR);
            write_tooltip(page, chart, s, i);
            fputs("</rect>\n", page);
            x += width;
        }
        write_label(page, x + 6, baseline, "sum", numeral_short(stack_height(chart, i)).text);
    }
    end_chart(page, chart);
}

typedef struct Plot {
    double left, bottom, per_label, per_unit;
} Plot;

static double plot_x(const Plot *plot, uint32_t label) {
    return plot->left + (label + 0.5) * plot->per_label;
}

static void write_line(FILE *page, const Chart *chart, uint32_t index, const Plot *plot) {
    const ChartSeries *series = &chart->series[index];
    fprintf(page, "<g class=\"s%u\"><path class=\"line\" d=\"", index % SERIES_COLORS);
    for (uint32_t i = 0; i < chart->label_count; i++) {
        if (!has_value(series, i)) continue;
        fprintf(page, "%c%.1f %.1f", i && has_value(series, i - 1) ? 'L' : 'M', plot_x(plot, i),
                plot->bottom - series->values[i] * plot->per_unit);
    }
    fputs("\"/>\n", page);
    for (uint32_t i = 0; i < chart->label_count; i++) {
        if (!has_value(series, i)) continue;
        fprintf(page, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\">", plot_x(plot, i),
                plot->bottom - series->values[i] * plot->per_unit);
        write_tooltip(page, chart, index, i);
        fputs("</circle>\n", page);
    }
    fputs("</g>\n", page);
}

void chart_lines(FILE *page, const Chart *chart) {
    enum { LEFT = 46, TOP = 10, BOTTOM = 200 };
    double largest = 0;
    for (const ChartSeries *s = chart->series; s < chart->series + chart->series_count; s++) {
        for (uint32_t i = 0; i < chart->label_count; i++) {
            if (has_value(s, i)) largest = fmax(largest, s->values[i]);
        }
    }
    const Scale scale = scale_to_hold(largest);
    const Plot plot = {LEFT, BOTTOM, (WIDTH - LEFT) / fmax(chart->label_count, 1),
                       (BOTTOM - TOP) / scale.top};
    begin_chart(page, chart, BOTTOM + (chart->label_title ? 40 : 24));
    for (int i = 0; i <= scale.steps; i++) {
        const double y = BOTTOM - i * scale.step * plot.per_unit;
        write_rule(page, LEFT, y, WIDTH, y);
        write_label(page, LEFT - 8, y + 4, "tick end", numeral_short(i * scale.step).text);
    }
    const uint32_t every = (chart->label_count + MOST_LINE_LABELS - 1) / MOST_LINE_LABELS;
    for (uint32_t i = 0; i < chart->label_count; i += every) {
        write_label(page, plot_x(&plot, i), BOTTOM + 18, "middle", chart->labels[i]);
    }
    if (chart->label_title) {
        write_label(page, (LEFT + WIDTH) / 2.0, BOTTOM + 35, "tick middle", chart->label_title);
    }
    for (uint32_t s = 0; s < chart->series_count; s++) write_line(page, chart, s, &plot);
    end_chart(page, chart);
}
