/* What keeps a GPU from skipping hidden fragments: the order of the draws, blending and discards.
 */
#include <math.h>
#include <stdlib.h>

#include "advice/rule.h"
#include "raster/pass.h"

static double share_of_fragments(const Survey *survey, uint64_t pixels) {
    return survey->drawn ? (double)pixels / (double)survey->drawn : 0;
}

/* 1 if the greater depth wins, -1 if the lesser does, and 0 if depth alone does not decide. */
static int winning_direction(const tw_pass_desc *pass, const tw_draw *draw) {
    const tw_pipeline *pipeline = draw->pipeline;
    const tw_compare test = pipeline_depth_test(pipeline);
    bool is_plain = !pipeline->depth_read_only && !pipeline->reads && !pipeline->logic_op &&
                    !pipeline_blended_slots(pipeline) && !pipeline->has_side_effects &&
                    !pipeline->position_has_side_effects && !draw->samples_passed;
    const tw_stencil_face *faces[] = {&pipeline->stencil_front, &pipeline->stencil_back};
    for (int i = 0; i < 2 && pass->stencil.enabled; i++)
        is_plain &= !faces[i]->on_fail && !faces[i]->on_depth_fail && !faces[i]->on_pass;
    const int direction = !(test & TW_COMPARE_LESS) - !(test & TW_COMPARE_GREATER);
    return !is_plain ? 0 : pass->depth.reversed ? -direction : direction;
}

typedef struct SortedDraw {
    double distance; /* its mean depth, with the sign that makes the nearest the least */
    uint32_t number;
} SortedDraw;

/* Neighbors whose order does not matter. */
typedef struct DrawRun {
    uint32_t command, first, count;
    const SortedDraw *sorted;
} DrawRun;

static int by_distance(const void *a, const void *b) {
    const SortedDraw *first = a, *second = b;
    return first->distance != second->distance ? (first->distance < second->distance ? -1 : 1)
                                               : (first->number < second->number ? -1 : 1);
}

static void consider_run(Search *search, const SurveyedPass *pass, DrawRun run, int direction) {
    const SurveyedDraw *draws = pass->draws + run.first;
    SortedDraw *sorted = temporary_memory(&search->made, run.count * sizeof *sorted);
    bool *is_late = temporary_memory(&search->made, run.count * sizeof *is_late);
    if (!sorted || !is_late) return;
    for (uint32_t i = 0; i < run.count; i++) {
        const double covered = (double)draws[i].covered;
        sorted[i] =
            (SortedDraw){covered > 0 ? -direction * draws[i].depth_sum / covered : INFINITY, i};
    }
    qsort(sorted, run.count, sizeof *sorted, by_distance);
    /* A draw gains only if a later one, which may hide it, now comes before it. */
    uint64_t overdrawn = 0;
    for (uint32_t i = 0, latest = 0; i < run.count; i++) {
        const uint32_t number = sorted[i].number;
        is_late[number] = number < latest && draws[number].overdrawn;
        overdrawn += is_late[number] ? draws[number].overdrawn : 0;
        latest = max_uint(latest, number);
    }
    if (!overdrawn) return;
    run.sorted = sorted;
    search_add(search, &run, sizeof run, share_of_fragments(search->survey, overdrawn));
    for (uint32_t i = 0; i < run.count; i++) {
        if (is_late[i]) search_name_draw(search, &draws[i]);
    }
}

static void find_runs(Search *search) {
    for (uint32_t p = 0; p < search->survey->pass_count; p++) {
        const SurveyedPass *pass = &search->survey->passes[p];
        const tw_draw *draws = pass->desc->draws;
        for (uint32_t first = 0, end; first < pass->desc->draw_count; first = end) {
            const int direction = winning_direction(pass->desc, &draws[first]);
            end = first + 1;
            while (end < pass->desc->draw_count && !draws[end].begins_step &&
                   winning_direction(pass->desc, &draws[end]) == direction &&
                   pipeline_writes(draws[end].pipeline) == pipeline_writes(draws[first].pipeline))
                end++;
            if (direction && end - first > 1)
                consider_run(search, pass, (DrawRun){pass->command, first, end - first, NULL},
                             direction);
        }
    }
}

static void sort_run(Edit *edit, const Survey *survey, const void *data) {
    (void)survey;
    const DrawRun *run = data;
    tw_draw *draws = edit_draws(edit, run->command) + run->first;
    const tw_draw *given = temporary_copy(&edit->made, draws, run->count * sizeof *draws);
    for (uint32_t i = 0; given && i < run->count; i++) {
        draws[i] = given[run->sorted[i].number];
        draws[i].begins_step = given[i].begins_step;
    }
}

static const char *describe_runs(const Findings *findings, Pool *pool) {
    (void)findings;
    return pool_print(pool, "Sort the opaque draws from near to far. These come before nearer ones "
                            "that hide them, so the depth test cannot reject what is hidden.");
}

/* Where two surfaces have the same depth, the order decides which is seen. */
const Rule order_rule = {
    "back_to_front",   "Opaque draws come back to front", 40, .find = find_runs,
    .apply = sort_run, .describe = describe_runs};

typedef struct OneDraw {
    const SurveyedDraw *draw;
} OneDraw;

static void add_draw(Search *search, const SurveyedDraw *draw) {
    search_add(search, &(OneDraw){draw}, sizeof(OneDraw),
               share_of_fragments(search->survey, draw->covered));
    search_name_draw(search, draw);
}

static tw_draw *edited_draw(Edit *edit, const void *data) {
    const SurveyedDraw *draw = ((const OneDraw *)data)->draw;
    return &edit_draws(edit, draw->command)[draw->place.draw];
}

/* Whether blending leaves the source's color as it is, wherever the source's alpha is 1. */
static bool blends_over(const tw_pipeline *pipeline) {
    bool over = pipeline_blended_slots(pipeline);
    EACH_BIT (slot, pipeline_blended_slots(pipeline)) {
        const tw_equation color = pipeline->targets[slot].color;
        over &=
            !pipeline->targets[slot].blends
                ? pipeline->blend == TW_BLEND_OVER
                : color.op == TW_BLEND_OP_ADD &&
                      (color.source == TW_FACTOR_ONE || color.source == TW_FACTOR_SOURCE_ALPHA) &&
                      (color.destination == TW_FACTOR_ZERO ||
                       color.destination == TW_FACTOR_ONE_MINUS_SOURCE_ALPHA);
    }
    return over;
}

static void find_blending(Search *search) {
    for (uint32_t i = 0; i < search->survey->draw_count; i++) {
        const SurveyedDraw *draw = &search->survey->draws[i];
        if (draw->drawn && !draw->is_translucent && blends_over(draw->draw->pipeline))
            add_draw(search, draw);
    }
}

static void drop_blending(Edit *edit, const Survey *survey, const void *data) {
    (void)survey;
    tw_draw *draw = edited_draw(edit, data);
    tw_pipeline pipeline = *draw->pipeline;
    pipeline.blend = TW_BLEND_NONE;
    for (int i = 0; i < TW_MAX_COLORS; i++) pipeline.targets[i].blends = false;
    edit_set_pipeline(edit, draw, &pipeline);
}

static const char *describe_blending(const Findings *findings, Pool *pool) {
    (void)findings;
    return pool_print(
        pool, "Turn blending off for these draws (blendEnable, or a material's alphaMode). "
              "Their alpha is 1 throughout this frame, and a draw that blends must read the "
              "pixel and cannot cancel the fragments that it hides.");
}

const Rule blending_rule = {
    "needless_blending",   "Opaque draws have blending on", INFINITY,
    .find = find_blending, .apply = drop_blending,          .describe = describe_blending};

/* Draws with one pipeline and the same textures stand for one material. The key is never 0. */
static uint64_t material_key(const tw_draw *draw) {
    uint64_t key = (uintptr_t)draw->pipeline;
    for (uint32_t i = 0; i < draw->texture_count; i++)
        key = key * 0x9E3779B97F4A7C15U + (uintptr_t)draw->textures[i].texture;
    return key | 1;
}

static void find_discards(Search *search) {
    const Survey *survey = search->survey;
    Table discarding = {0};
    for (uint32_t i = 0; i < survey->draw_count; i++) {
        if (survey->draws[i].discarded)
            temporaries_need(&search->made,
                             table_at(&discarding, material_key(survey->draws[i].draw)));
    }
    for (uint32_t i = 0; i < survey->draw_count; i++) {
        const SurveyedDraw *draw = &survey->draws[i];
        const tw_pipeline *pipeline = draw->draw->pipeline;
        if (draw->drawn && (pipeline->alpha_mode || pipeline->discards) &&
            !table_find(&discarding, material_key(draw->draw)))
            add_draw(search, draw);
    }
    free(discarding.entries);
}

static void drop_discard(Edit *edit, const Survey *survey, const void *data) {
    (void)survey;
    tw_draw *draw = edited_draw(edit, data);
    tw_pipeline pipeline = *draw->pipeline;
    pipeline.alpha_mode = TW_ALPHA_IGNORED;
    pipeline.discards = false;
    edit_set_pipeline(edit, draw, &pipeline);
}

static const char *describe_discards(const Findings *findings, Pool *pool) {
    (void)findings;
    return pool_print(pool,
                      "Give these draws a shader without discard, or a material without an alpha "
                      "test. They discard nothing in this frame, but their depth is written only "
                      "after a shader has run.");
}

const Rule discard_rule = {
    "needless_discard",    "Draws may discard, but need not", INFINITY, .find = find_discards,
    .apply = drop_discard, .describe = describe_discards};
