/* Finds which of a rule's candidates keep the frame's results. */
#include <math.h>
#include <stdlib.h>

#include "advice/rule.h"
#include "base/array.h"

/* Candidates whose shares add up to less cannot reach the saving that an item needs. */
static const double LEAST_SHARE = 0.01;
/* The least of them, as far as they add up to less than this, are not worth preparing. */
static const double NEGLIGIBLE_SHARE = 0.005;

enum { MOST_COMPARISONS = 24, MOST_PREPARED_BYTES = 1 << 29 };

void search_add(Search *search, const void *data, size_t size, double share) {
    void *copy = temporary_copy(&search->made, data, size);
    Candidate *added =
        temporaries_need(&search->made, ARRAY_APPEND(search->candidates, search->candidate_count));
    if (added) *added = (Candidate){copy, share, false};
}

static void name(Search *search, Subject subject) {
    Subject *added =
        temporaries_need(&search->made, ARRAY_APPEND(search->subjects, search->subject_count));
    subject.candidate = search->candidate_count - 1;
    if (added) *added = subject;
}

void search_name_command(Search *search, uint32_t command) {
    const ListedCommand *commands = search->survey->request->frame->list.commands;
    uint32_t number = 0;
    for (uint32_t i = 0; i < command; i++) number += command_is_counted(&commands[i]);
    if (command_is_counted(&commands[command])) name(search, (Subject){.pass = number});
}

void search_name_draw(Search *search, const SurveyedDraw *draw) {
    name(search, (Subject){.pass = draw->place.pass, .draw = draw});
}

void search_name_texture(Search *search, const tw_texture *texture) {
    name(search, (Subject){.pass = NO_PASS, .texture = texture});
}

void search_free(Search *search) {
    temporaries_free(&search->made);
    free(search->candidates);
    free(search->subjects);
}

static int by_falling_share(const void *a, const void *b) {
    const Candidate *first = *(Candidate *const *)a, *second = *(Candidate *const *)b;
    return first->share != second->share ? (first->share < second->share ? 1 : -1)
                                         : (first > second) - (first < second);
}

Candidate **search_rank(Search *search) {
    Candidate **ranked =
        temporary_memory(&search->made, search->candidate_count * sizeof(Candidate *));
    if (!ranked) return NULL;
    for (uint32_t i = 0; i < search->candidate_count; i++) ranked[i] = &search->candidates[i];
    qsort(ranked, search->candidate_count, sizeof(Candidate *), by_falling_share);
    return ranked;
}

bool search_edit(const Search *search, const Rule *rule, bool poisons, Edit *edit) {
    if (!edit_open(edit, &search->survey->request->frame->list, search->made.error)) return false;
    edit->poisons = poisons;
    for (uint32_t i = 0; i < search->candidate_count && !edit->made.failed && !edit->refuted; i++) {
        if (search->candidates[i].is_kept)
            rule->apply(edit, search->survey, search->candidates[i].data);
    }
    return !edit->made.failed;
}

typedef struct Sifting {
    Search *search;
    const Rule *rule;
    Trials *trials;
    uint32_t comparisons;
    double psnr; /* with all that are kept so far */
} Sifting;

/* A change that shows in other results but not in the picture has a loss that cannot be told. */
static bool is_acceptable(const Rule *rule, Likeness likeness) {
    return likeness.psnr >= rule->least_psnr && (likeness.same_rest || !isinf(likeness.psnr));
}

static bool compare(const Sifting *sifting, bool poisons, Likeness *likeness) {
    Edit edit;
    const bool done = search_edit(sifting->search, sifting->rule, poisons, &edit) &&
                      trial_compare(sifting->trials, &edit, likeness);
    edit_close(&edit);
    return done;
}

/* Adds as many of these candidates as it can to those that are kept. */
// NOLINTNEXTLINE(misc-no-recursion): each level halves the candidates
static bool sift(Sifting *sifting, Candidate **candidates, uint32_t count) {
    const Rule *rule = sifting->rule;
    if (!count || sifting->comparisons++ >= MOST_COMPARISONS) return true;
    for (uint32_t i = 0; i < count; i++) candidates[i]->is_kept = true;
    Likeness likeness;
    if (!compare(sifting, false, &likeness) ||
        (rule->poisons && is_acceptable(rule, likeness) && !compare(sifting, true, &likeness)))
        return false;
    if (is_acceptable(rule, likeness)) {
        sifting->psnr = likeness.psnr;
        return true;
    }
    for (uint32_t i = 0; i < count; i++) candidates[i]->is_kept = false;
    return count == 1 || (sift(sifting, candidates, count / 2) &&
                          sift(sifting, candidates + count / 2, count - count / 2));
}

static double share_of(Candidate *const *candidates, uint32_t count) {
    double share = 0;
    for (uint32_t i = 0; i < count; i++) share += candidates[i]->share;
    return share;
}

/* Moves those that it has prepared to the front, and returns their number. */
static uint32_t prepare(Search *search, const Rule *rule, const Trials *trials,
                        Candidate **ranked) {
    uint32_t prepared = 0;
    double left = share_of(ranked, search->candidate_count);
    for (uint32_t i = 0; i < search->candidate_count && left >= NEGLIGIBLE_SHARE; i++) {
        if (search->made.failed || search->made.bytes > MOST_PREPARED_BYTES ||
            !temporaries_check(&search->made, trials_may_go_on(trials)))
            break;
        left -= ranked[i]->share;
        if (rule->prepare(search, ranked[i])) ranked[prepared++] = ranked[i];
    }
    return prepared;
}

bool search_run(Search *search, const Rule *rule, Trials *trials, double *psnr) {
    rule->find(search);
    Candidate **ranked = search_rank(search);
    if (search->made.failed) return false;
    uint32_t count = search->candidate_count;
    if (rule->prepare && share_of(ranked, count) >= LEAST_SHARE)
        count = prepare(search, rule, trials, ranked);
    if (search->made.failed) return false;
    if (share_of(ranked, count) < LEAST_SHARE) return true;
    Sifting sifting = {.search = search, .rule = rule, .trials = trials};
    if (!sift(&sifting, ranked, count)) return false;
    *psnr = sifting.psnr;
    double kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!ranked[i]->is_kept) continue;
        kept += ranked[i]->share;
        if (rule->learn) rule->learn(&search->survey->usage, ranked[i]->data);
    }
    for (uint32_t i = 0; i < count; i++) ranked[i]->is_kept &= kept >= LEAST_SHARE;
    return true;
}
