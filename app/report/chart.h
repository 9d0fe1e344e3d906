/* Charts as inline SVG, each a <figure> for a page. Put several in <div class=charts>. All text is
   escaped. Values are at least 0; one that is not a number is left out. */
#ifndef APP_REPORT_CHART_H
#define APP_REPORT_CHART_H

#include <stdint.h>
#include <stdio.h>

typedef struct ChartSeries {
    const char *name;     /* in the key, which a chart of one series does without */
    const double *values; /* one for each label */
} ChartSeries;

typedef struct Chart {
    const char *title;
    const char *unit; /* of the values, or NULL */
    const char *const *labels;
    uint32_t label_count;
    const ChartSeries *series;
    uint32_t series_count;
    const char *label_title; /* what a line chart's labels are values of, or NULL */
} Chart;

/* A horizontal bar for each label, with its series stacked and their sum at its end. */
void chart_bars(FILE *page, const Chart *chart);

/* A line for each series, over evenly spaced labels. The scale starts at 0. */
void chart_lines(FILE *page, const Chart *chart);

#endif
