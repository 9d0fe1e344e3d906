#include "app/golden/budget.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/names.h"
#include "base/values.h"

/* The figures of `profile`, the counters that it leaves out, and the bound of one pass. */
typedef struct Budgetable {
    Figure figures[FRAME_MOST_FIGURES + TW_COUNTER_COUNT + 1];
    uint32_t count;
} Budgetable;

/* A frame may have any number of passes, so the list holds the one that `wanted` seems to name. */
static void list_figures(Budgetable *list, const char *wanted, const GpuOptions *gpu,
                         const FrameResult *frame) {
    FrameFigures measured;
    figures_of_frame(&measured, gpu, frame);
    memcpy(list->figures, measured.figures, measured.count * sizeof(Figure));
    Figure *next = list->figures + measured.count;
    const uint32_t number = (uint32_t)strtoul(wanted + strcspn(wanted, "123456789<>"), NULL, 10),
                   pass = number ? number : 1;
    *next = (Figure){.group = FIGURES_TIME, .unit = UNIT_MILLISECONDS, .value = NAN};
    if (frame->whole.modeled && pass <= frame->pass_count)
        *next = pass_bound_of(gpu, frame, pass - 1).figure;
    snprintf(next++->name, sizeof next->name, "pass%u_least_ms", pass);
    for (tw_counter counter = 0; counter < TW_COUNTER_COUNT; counter++) {
        const char *name = tw_counter_describe(counter).name;
        if (tw_counter_kind_of(counter) == TW_TILE_MAP || figures_find(&measured, name)) continue;
        *next = (Figure){
            .group = FIGURES_TRAFFIC,
            .unit = UNIT_COUNT,
            .value = frame->whole.modeled ? (double)frame->whole.counters.value[counter] : NAN};
        snprintf(next++->name, sizeof next->name, "%s", name);
    }
    list->count = (uint32_t)(next - list->figures);
}

static tw_description describe_figure(const void *rows, uint32_t index) {
    return (tw_description){.name = ((const Figure *)rows)[index].name};
}

static const Figure *find_figure(const Budgetable *list, const char *name, size_t length,
                                 tw_error *error) {
    const NameTable names = {"counter or figure", list->count, describe_figure, list->figures};
    uint32_t index;
    if (names_find(&names, name, length, &index, error)) return &list->figures[index];
    if (names_find(&counter_names, name, length, &index, NULL)) {
        tw_error_set(error, TW_ERROR_INVALID,
                     "%.*s has a value for each tile, and none for a frame", (int)length, name);
    }
    return NULL;
}

bool budget_parse(Budget *budget, const char *text, tw_error *error) {
    const size_t length = strcspn(text, " \t<>=");
    const char *sign = text + length + strspn(text + length, " \t");
    if ((*sign != '<' && *sign != '>') || sign[1] != '=')
        return TW_FAIL(error, TW_ERROR_INVALID,
                       "budget takes COUNTER <= N or COUNTER >= N, not '%s'", text);
    Budgetable list;
    list_figures(&list, text, &(GpuOptions){0}, &(FrameResult){0});
    const Figure *figure = find_figure(&list, text, length, error);
    if (!figure) return false;
    *budget = (Budget){.at_least = *sign == '>'};
    memcpy(budget->name, figure->name, sizeof budget->name);
    const char *number = sign + 2 + strspn(sign + 2, " \t");
    /* A count takes no point, which in many countries sets thousands apart. */
    const bool whole = figure->unit == UNIT_COUNT || figure->unit == UNIT_BYTES;
    uint64_t count = 0;
    const bool read = whole ? value_large_count(number, &count)
                            : value_number(number, &budget->limit) && budget->limit >= 0;
    if (whole) budget->limit = (double)count;
    return read ||
           TW_FAIL(error, TW_ERROR_INVALID, "a budget on %s takes %s, not '%s'", budget->name,
                   whole ? "N in plain digits" : "a number such as 1.5", number);
}

bool budget_measure(const Budget *budget, const GpuOptions *gpu, const FrameResult *frame,
                    double *value, tw_error *error) {
    Budgetable list;
    list_figures(&list, budget->name, gpu, frame);
    const Figure *figure = find_figure(&list, budget->name, strlen(budget->name), error);
    if (!figure) return false;
    *value = figure->value;
    if (isfinite(*value)) return true;
    if (figure->group == FIGURES_WORK || figure->group == FIGURES_DERIVED) {
        return TW_FAIL(error, TW_ERROR_INVALID, "%s has a budget, but %s has no such counter",
                       budget->name, tw_backend_describe(gpu->backend).name);
    }
    return TW_FAIL(error, TW_ERROR_INVALID, "%s has a budget, but %s", budget->name,
                   gpu->name ? "this frame gives it no value on this GPU"
                             : "only a run with a gpu produces it");
}

void budget_blame_pass(const Budget *budget, const GpuOptions *gpu, const FrameResult *frame,
                       BudgetValue *value) {
    if (budget->at_least || budget_is_met(budget, value->frame)) return;
    for (uint32_t i = 0; i < frame->pass_count; i++) {
        const PassResult *pass = &frame->passes[i];
        FrameFigures measured;
        figures_of_frame(&measured, gpu, &(FrameResult){*pass, pass, .pass_count = 1});
        const Figure *figure = figures_find(&measured, budget->name);
        if (!figure || (figure->unit != UNIT_COUNT && figure->unit != UNIT_BYTES &&
                        figure->unit != UNIT_MILLISECONDS))
            return;
        if (!(figure->value > value->of_pass)) continue;
        value->pass = i + 1;
        value->of_pass = figure->value;
        memcpy(value->pass_name, pass->label, sizeof value->pass_name);
    }
}

Numeral budget_numeral(double number) {
    Numeral numeral;
    snprintf(numeral.text, sizeof numeral.text, number == floor(number) ? "%.0f" : "%.9g", number);
    return numeral;
}
