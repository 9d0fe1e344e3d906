#include "app/cores/study.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/gpus.h"

static const char default_gpus[] = "mali-g71,gtx1080,vega64,rx9070xt";

typedef struct Piece {
    char text[1024];
} Piece;

/* Takes the text up to a separator, and steps over that. After the last piece `*rest` is NULL. */
static Piece take_piece(const char **rest, const char *separator) {
    Piece piece;
    const char *start = *rest + strspn(*rest, " ");
    const size_t length = strcspn(start, separator);
    snprintf(piece.text, sizeof piece.text, "%.*s", (int)length, start);
    *rest = start[length] ? start + length + 1 : NULL;
    return piece;
}

static bool take_key(const char **text, Piece *key, tw_error *error) {
    *key = take_piece(text, "=");
    return *text || TW_FAIL(error, TW_ERROR_INVALID, "expected KEY=VALUE, not '%s'", key->text);
}

static bool add_case(Study *study, const tw_gpu *gpu, tw_error *error) {
    if (study->case_count == STUDY_MAX_CASES) {
        return TW_FAIL(error, TW_ERROR_INVALID, "at most %d runs fit side by side",
                       STUDY_MAX_CASES);
    }
    StudyCase *item = &study->cases[study->case_count++];
    item->gpu = *gpu;
    snprintf(item->name, sizeof item->name, "%s", gpu->name);
    return true;
}

static bool add_gpu(Study *study, const StudyRequest *request, const char *name, const char *sweep,
                    tw_error *error) {
    tw_gpu gpu;
    Piece key;
    if (!tw_gpu_load(&gpu, name, error)) return false;
    for (uint32_t i = 0; i < request->change_count; i++) {
        const char *text = request->changes[i];
        if (!take_key(&text, &key, error) || !tw_gpu_set(&gpu, key.text, text, error)) return false;
    }
    if (!sweep) return add_case(study, &gpu, error);
    if (!take_key(&sweep, &key, error)) return false;
    while (sweep) {
        const Piece value = take_piece(&sweep, ",");
        if (!tw_gpu_set(&gpu, key.text, value.text, error) || !add_case(study, &gpu, error)) {
            return false;
        }
        StudyCase *item = &study->cases[study->case_count - 1];
        snprintf(item->variant, sizeof item->variant, "%.40s=%.40s", key.text, value.text);
    }
    return true;
}

static bool changes_key_of(const StudyRequest *request, const char *sweep) {
    for (uint32_t i = 0; i < request->change_count; i++) {
        const char *change = request->changes[i];
        uint32_t changed, swept;
        if (names_find(&gpu_value_names, change, strcspn(change, "="), &changed, NULL) &&
            names_find(&gpu_value_names, sweep, strcspn(sweep, "="), &swept, NULL) &&
            changed == swept) {
            return true;
        }
    }
    return false;
}

bool study_plan(Study *study, const StudyRequest *request, const Source *source, uint32_t reserved,
                tw_error *error) {
    const Example *example = source->example;
    const char *gpus = request->gpus, *sweep = request->sweep;
    /* A sweep of the example's own would silently undo a change to the same key. */
    if (example && example->sweep && !gpus && !sweep && !changes_key_of(request, example->sweep)) {
        sweep = example->sweep;
    }
    if (!gpus) gpus = example && example->gpus ? example->gpus : default_gpus;
    snprintf(study->title, sizeof study->title, "%s", source->name);
    study->about = example ? example->help : "";
    study->cases = calloc(STUDY_MAX_CASES, sizeof *study->cases);
    if (!study->cases) return TW_OUT_OF_MEMORY(error);
    study->case_count = reserved;
    while (gpus) {
        const Piece name = take_piece(&gpus, ",");
        if (!add_gpu(study, request, name.text, sweep, error)) return false;
    }
    return true;
}

void study_free(Study *study) {
    for (uint32_t i = 0; i < study->case_count; i++) free(study->cases[i].spans);
    free(study->cases);
    *study = (Study){0};
}

void study_add_figure(StudyCase *item, const char *name, const char *label, int decimals,
                      double value) {
    item->figures[item->figure_count++] = (StudyFigure){name, label, value, decimals};
}

double study_figure(const Study *study, uint32_t case_index, const char *name) {
    if (case_index >= study->case_count) return NAN;
    const StudyCase *item = &study->cases[case_index];
    for (uint32_t i = 0; i < item->figure_count; i++) {
        if (strcmp(item->figures[i].name, name) == 0) return item->figures[i].value;
    }
    return NAN;
}

bool study_uses_kind(const Study *study, uint32_t kind) {
    for (const StudyCase *item = study->cases; item < study->cases + study->case_count; item++) {
        if (item->shares[kind] > 0) return true;
        for (uint32_t i = 0; i < item->span_count; i++) {
            if (item->spans[i].kind == kind) return true;
        }
    }
    return false;
}
