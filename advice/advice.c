#include "advice/advice.h"

#include <stdlib.h>

#include "advice/rule.h"
#include "base/array.h"
#include "base/require.h"

/* The shares of a frame's time and bytes that count as a saving, or as a loss. */
static const double LEAST_TIME_SHARE = 0.02, LEAST_BYTES_SHARE = 0.05;

/* Loads come before stores, since only a load that is needed makes a store needed. */
static const Rule *const rules[ADVICE_KIND_COUNT] = {
    [ADVICE_NEEDLESS_LOAD] = &needless_load_rule,
    [ADVICE_NEEDLESS_STORE] = &needless_store_rule,
    [ADVICE_RESOLVE_THROUGH_MEMORY] = &resolve_rule,
    [ADVICE_GBUFFER_THROUGH_MEMORY] = &gbuffer_rule,
    [ADVICE_UNCOMPRESSED_TEXTURES] = &compression_rule,
    [ADVICE_UNMIPMAPPED_TEXTURES] = &mipmap_rule,
    [ADVICE_BACK_TO_FRONT] = &order_rule,
    [ADVICE_NEEDLESS_BLENDING] = &blending_rule,
    [ADVICE_NEEDLESS_DISCARD] = &discard_rule,
    [ADVICE_TINY_TRIANGLES] = &tiny_triangle_rule,
    [ADVICE_FAT_VERTICES] = &fat_vertex_rule,
};

const char *advice_kind_name(AdviceKind kind) {
    return rules[kind]->name;
}

const char *advice_kind_title(AdviceKind kind) {
    return rules[kind]->title;
}

static double time_saved(const AdviceItem *item) {
    return item->before.seconds > 0 ? 1 - item->after.seconds / item->before.seconds : 0;
}

static double bytes_saved(const AdviceItem *item) {
    const double before = (double)item->before.dram_bytes;
    return before > 0 ? 1 - (double)item->after.dram_bytes / before : 0;
}

static bool is_worthwhile(const AdviceItem *item) {
    const double time = time_saved(item), bytes = bytes_saved(item);
    return (time >= LEAST_TIME_SHARE || bytes >= LEAST_BYTES_SHARE) && time > -LEAST_TIME_SHARE &&
           bytes > -LEAST_BYTES_SHARE;
}

/* Those that save time come first, by time, and then the rest by bytes. */
static double rank_of(const AdviceItem *item) {
    return time_saved(item) >= LEAST_TIME_SHARE ? 1 + time_saved(item) : bytes_saved(item);
}

static int by_falling_saving(const void *a, const void *b) {
    const AdviceItem *first = a, *second = b;
    return rank_of(first) != rank_of(second) ? (rank_of(first) < rank_of(second) ? 1 : -1)
                                             : (int)first->kind - (int)second->kind;
}

typedef struct Advisor {
    Survey survey;
    Trials trials;
    FrameCost before;
    bool knows_before;
    tw_error error;
} Advisor;

/* A search that keeps nothing stands for the unchanged frame. */
static bool measure(Advisor *advisor, const Search *search, const Rule *rule, FrameCost *cost) {
    Edit edit;
    const bool done =
        search_edit(search, rule, false, &edit) && trial_measure(&advisor->trials, &edit, cost);
    edit_close(&edit);
    return done;
}

static bool keeps_any(const Search *search) {
    bool any = false;
    for (uint32_t i = 0; i < search->candidate_count; i++) any |= search->candidates[i].is_kept;
    return any;
}

static bool add_item(Advisor *advisor, Search *search, AdviceKind kind, AdviceList *advice) {
    const Search unchanged = *search;
    AdviceItem item = {.kind = kind};
    if (!search_run(search, rules[kind], &advisor->trials, &item.psnr)) return false;
    if (!keeps_any(search)) return true;
    if (!advisor->knows_before && !measure(advisor, &unchanged, rules[kind], &advisor->before))
        return false;
    advisor->knows_before = true;
    item.before = advisor->before;
    if (!measure(advisor, search, rules[kind], &item.after)) return false;
    if (!is_worthwhile(&item)) return true;
    if (!search_describe(search, rules[kind], &item, &advice->pool)) return false;
    AdviceItem *added = ARRAY_APPEND(advice->items, advice->count);
    if (added) *added = item;
    return added || TW_OUT_OF_MEMORY(&advisor->error);
}

bool advise(const AdviceRequest *request, AdviceList *advice, tw_error *error) {
    *advice = (AdviceList){0};
    REQUIRE(request->frame->list.count || !request->frame->pass_count,
            "advice needs a frame that is itemized");
    if (!request->gpu->name || !request->frame->whole.modeled) return true;
    Advisor advisor = {.survey.request = request};
    bool done = usage_find(&advisor.survey.usage, &request->frame->list, &advisor.error) &&
                trials_open(&advisor.trials, request, &advisor.survey.usage, &advisor.error) &&
                survey_take(&advisor.survey, &advisor.trials);
    for (AdviceKind kind = 0; done && kind < ADVICE_KIND_COUNT; kind++) {
        Search search = {.survey = &advisor.survey, .made.error = &advisor.error};
        done = add_item(&advisor, &search, kind, advice);
        search_free(&search);
    }
    advice->frames_played = advisor.trials.frames_played;
    trials_close(&advisor.trials);
    survey_free(&advisor.survey);
    if (advice->count)
        qsort(advice->items, advice->count, sizeof *advice->items, by_falling_saving);
    if (!done && error) *error = advisor.error;
    return done;
}

void advice_free(AdviceList *advice) {
    free(advice->items);
    pool_free(&advice->pool);
    *advice = (AdviceList){0};
}
