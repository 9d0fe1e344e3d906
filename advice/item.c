/* Turns the candidates that were measured into an item that points to nothing of the frame's. */
#include <stdlib.h>

#include "advice/rule.h"
#include "hardware/lower_bound.h"
#include "raster/texture.h"

static bool is_kept(const Search *search, const Subject *subject) {
    return search->candidates[subject->candidate].is_kept;
}

static bool list_passes(Search *search, AdviceItem *item, Pool *pool) {
    const uint32_t count = search->survey->request->frame->pass_count;
    bool *is_named = temporary_memory(&search->made, count * sizeof *is_named);
    uint32_t *passes = pool_allocate(pool, count * sizeof *passes);
    if (!is_named || !passes) return false;
    for (uint32_t i = 0; i < search->subject_count; i++) {
        const Subject *subject = &search->subjects[i];
        if (is_kept(search, subject) && subject->pass != NO_PASS) is_named[subject->pass] = true;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (is_named[i]) passes[item->pass_count++] = i;
    }
    item->passes = passes;
    return true;
}

static int by_falling_bytes(const void *a, const void *b) {
    const SurveyedDraw *first = *(const SurveyedDraw *const *)a,
                       *second = *(const SurveyedDraw *const *)b;
    const uint64_t bytes[2] = {cost_bytes(first->cost), cost_bytes(second->cost)};
    return bytes[0] != bytes[1] ? (bytes[0] < bytes[1] ? 1 : -1)
                                : (first > second) - (first < second);
}

static bool list_draws(Search *search, AdviceItem *item, Pool *pool) {
    const SurveyedDraw **named =
        temporary_memory(&search->made, search->subject_count * sizeof(SurveyedDraw *));
    uint32_t count = 0;
    for (uint32_t i = 0; named && i < search->subject_count; i++) {
        const Subject *subject = &search->subjects[i];
        if (is_kept(search, subject) && subject->draw) named[count++] = subject->draw;
    }
    DrawPlace *draws = pool_allocate(pool, count * sizeof *draws);
    if (!named || !draws) return false;
    qsort(named, count, sizeof(SurveyedDraw *), by_falling_bytes);
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || named[i] != named[i - 1]) draws[item->draw_count++] = named[i]->place;
    }
    item->draws = draws;
    return true;
}

static const char *texture_name(const tw_texture *base, Pool *pool) {
    return *base->label ? pool_print(pool, "%s", base->label)
                        : pool_print(pool, "%ux%u texture", base->width, base->height);
}

/* Subjects come in the order of their candidates. */
static uint32_t first_subject_of(const Search *search, uint32_t candidate) {
    uint32_t low = 0;
    for (uint32_t high = search->subject_count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (search->subjects[middle].candidate < candidate) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool list_textures(const Search *search, Candidate *const *ranked, AdviceItem *item,
                          Pool *pool) {
    const char **names = pool_allocate(pool, search->survey->usage.texture_count * sizeof *names);
    Table listed = {0};
    bool done = names;
    for (uint32_t rank = 0; rank < search->candidate_count; rank++) {
        const uint32_t candidate = (uint32_t)(ranked[rank] - search->candidates);
        for (uint32_t i = first_subject_of(search, candidate);
             done && i < search->subject_count && search->subjects[i].candidate == candidate; i++) {
            const tw_texture *texture = search->subjects[i].texture;
            if (!texture || !ranked[rank]->is_kept) continue;
            uint64_t *times = table_at(&listed, (uintptr_t)texture->base);
            done = times && ((*times)++ ||
                             (names[item->texture_count++] = texture_name(texture->base, pool)));
        }
    }
    free(listed.entries);
    item->textures = names;
    return done;
}

bool search_describe(Search *search, const Rule *rule, AdviceItem *item, Pool *pool) {
    Candidate *const *ranked = search_rank(search);
    const void **data = temporary_memory(&search->made, search->candidate_count * sizeof *data);
    if (!ranked || !data) return false;
    Findings findings = {search->survey, data, 0};
    for (uint32_t i = 0; i < search->candidate_count; i++) {
        if (ranked[i]->is_kept) data[findings.count++] = ranked[i]->data;
    }
    item->change = rule->describe(&findings, pool);
    return (item->change && list_passes(search, item, pool) && list_draws(search, item, pool) &&
            list_textures(search, ranked, item, pool)) ||
           TW_OUT_OF_MEMORY(search->made.error);
}
