#include "advice/survey.h"

#include <math.h>
#include <stdlib.h>

#include "advice/shader_wrapper.h"
#include "raster/pass.h"

/* Filtering a texture whose alpha is 1 throughout may round to a little less. */
static const float LEAST_OPAQUE_ALPHA = 0.9999F;

bool binding_lacks_mipmaps(const tw_binding *binding) {
    const tw_sampler *sampler = &binding->sampler;
    return !sampler->unnormalized &&
           (binding->texture->level_count == 1 || sampler->mip == TW_MIP_NONE ||
            (sampler->has_greatest_level && sampler->greatest_level <= 0.5F));
}

uint32_t pipeline_blended_slots(const tw_pipeline *pipeline) {
    uint32_t slots = 0;
    EACH_BIT (slot, pipeline_writes(pipeline) & low_bits(TW_MAX_COLORS))
        slots |= (uint32_t)(pipeline->blend || pipeline->targets[slot].blends) << slot;
    return slots;
}

/* One pass, as it runs on one thread. */
typedef struct PassWatch {
    Survey *survey;
    Edit *edit;
    const SurveyedPass *pass;
    uint32_t *owners; /* for each pixel, the draw that wrote it last, from 1 */
} PassWatch;

typedef struct DrawWatch {
    ShaderWrapper wrapper;
    PassWatch *pass;
    SurveyedDraw *draw;
} DrawWatch;

static void watch_alpha(const WrappedBatch *wrapped, tw_fragment_batch *inner) {
    SurveyedDraw *draw = ((const DrawWatch *)wrapped->wrapper->user)->draw;
    wrapped->wrapper->shader.fragment(inner);
    EACH_BIT (slot, pipeline_blended_slots(draw->draw->pipeline)) {
        for (uint32_t i = 0; i < inner->count; i++)
            draw->is_translucent |=
                lane_is_live(inner, i) && !(inner->out[slot][3][i] >= LEAST_OPAQUE_ALPHA);
    }
}

static void count_quads(Edit *edit, Table *table, const tw_texture *texture, uint32_t quads) {
    uint64_t *count = temporaries_need(&edit->made, table_at(table, (uintptr_t)texture));
    if (count) *count += quads;
}

static bool watch_level(const WrappedBatch *wrapped, const tw_coordinates *at,
                        const tw_lookup *lookup) {
    const DrawWatch *watch = wrapped->wrapper->user;
    const tw_draw *draw = watch->draw->draw;
    if (at->level || lookup->binding >= draw->texture_count ||
        !binding_lacks_mipmaps(&draw->textures[lookup->binding]))
        return false;
    tw_lanes levels[2];
    tw_find_level(wrapped->batch->textures, at, lookup->binding, levels);
    uint32_t minified = 0;
    for (uint32_t i = 0; i < wrapped->batch->count; i += 4) minified += levels[1][i] > 0.5F;
    Survey *survey = watch->pass->survey;
    const tw_texture *texture = draw->textures[lookup->binding].texture;
    count_quads(watch->pass->edit, &survey->quads_sampled, texture, wrapped->batch->count / 4);
    count_quads(watch->pass->edit, &survey->quads_minified, texture, minified);
    return false;
}

bool survey_is_minified(const Survey *survey, const tw_texture *texture) {
    const uint64_t *sampled = table_find(&survey->quads_sampled, (uintptr_t)texture),
                   *minified = table_find(&survey->quads_minified, (uintptr_t)texture);
    return sampled && minified && *minified * 20 > *sampled;
}

/* The depth of the triangle's plane in the middle of the block, kept within its corners'. */
static double depth_of(const tw_fragment_event *event) {
    const float *a = event->corners[0], *b = event->corners[1], *c = event->corners[2];
    const double x = event->x + 2.0 - a[0], y = event->y + 2.0 - a[1];
    const double bx = b[0] - a[0], by = b[1] - a[1], cx = c[0] - a[0], cy = c[1] - a[1];
    const double depth =
        a[2] + ((x * cy - y * cx) * (b[2] - a[2]) + (y * bx - x * by) * (c[2] - a[2])) /
                   (bx * cy - by * cx);
    return fmin(fmax(depth, fminf(a[2], fminf(b[2], c[2]))), fmaxf(a[2], fmaxf(b[2], c[2])));
}

static void watch_fragments(void *user, const tw_fragment_event *event) {
    const PassWatch *watch = user;
    const SurveyedPass *pass = watch->pass;
    const uint32_t number = (uint32_t)(event->draw - edit_draws(watch->edit, pass->command)),
                   pixels = count_bits(event->pixels);
    SurveyedDraw *draw = &pass->draws[number];
    draw->covered += pixels;
    draw->depth_sum += depth_of(event) * pixels;
    if (event->fate == TW_FATE_ALPHA_TEST) draw->discarded += pixels;
    if (event->fate != TW_FATE_WRITTEN && event->fate != TW_FATE_BLENDED) return;
    draw->drawn += pixels;
    watch->survey->drawn += pixels;
    EACH_BIT (bit, event->fate == TW_FATE_WRITTEN ? event->pixels : 0) {
        const size_t x = event->x + (bit & 1) + (bit >> 1 & 2),
                     y = event->y + (bit >> 1 & 1) + (bit >> 2 & 2);
        uint32_t *owner = &watch->owners[y * pass->result->width + x];
        if (*owner && *owner != number + 1) pass->draws[*owner - 1].overdrawn++;
        *owner = number + 1;
    }
}

static void watch_shaders(PassWatch *pass, SurveyedDraw *surveyed, tw_draw *draw) {
    static const ShaderHooks hooks = {.fragment = watch_alpha, .sample = watch_level};
    DrawWatch *watch = temporary_memory(&pass->edit->made, sizeof *watch);
    if (!watch) return;
    *watch = (DrawWatch){{.hooks = &hooks, .user = watch}, pass, surveyed};
    tw_pipeline pipeline = *draw->pipeline;
    shader_wrap(&watch->wrapper, draw, &pipeline);
    edit_set_pipeline(pass->edit, draw, &pipeline);
}

static bool run_pass(Survey *survey, Edit *edit, uint32_t command) {
    const tw_settings settings = gpu_pass_settings(survey->request->gpu);
    tw_pass_desc desc = *edit_pass(edit, command);
    desc.backend = TW_BACKEND_IMMEDIATE;
    desc.settings = &settings;
    PassWatch watch = {survey, edit, survey_pass_at(survey, command), NULL};
    const PassResult *result = watch.pass ? watch.pass->result : NULL;
    if (result) {
        watch.owners = temporaries_need(
            &edit->made, calloc((size_t)result->width * result->height, sizeof *watch.owners));
        for (uint32_t i = 0; i < desc.draw_count; i++)
            watch_shaders(&watch, &watch.pass->draws[i], &edit_draws(edit, command)[i]);
        desc.in_order = true;
        desc.observer = (tw_observer){.fragments = watch_fragments, .user = &watch};
    }
    const bool done =
        !edit->made.failed && tw_pass_run(survey->request->context, &desc, edit->made.error);
    free(watch.owners);
    return done && !edit->made.failed;
}

static bool list_passes(Survey *survey) {
    const FrameResult *frame = survey->request->frame;
    size_t draws = 0;
    for (uint32_t i = 0; i < frame->list.count; i++) {
        const GpuCommand *command = &frame->list.commands[i].command;
        draws += command->kind == COMMAND_PASS ? command->pass.draw_count : 0;
    }
    survey->passes = calloc(frame->pass_count + 1, sizeof *survey->passes);
    survey->draws = calloc(draws + 1, sizeof *survey->draws);
    if (!survey->passes || !survey->draws) return false;
    for (uint32_t i = 0, counted = 0; i < frame->list.count; i++) {
        const ListedCommand *listed = &frame->list.commands[i];
        if (!command_is_counted(listed)) continue;
        const uint32_t number = counted++;
        if (listed->command.kind != COMMAND_PASS) continue;
        const tw_pass_desc *desc = &listed->command.pass;
        const PassResult *result = &frame->passes[number];
        survey->passes[survey->pass_count++] =
            (SurveyedPass){number, i, desc, result, survey->draws + survey->draw_count};
        for (uint32_t k = 0; k < desc->draw_count; k++)
            survey->draws[survey->draw_count++] =
                (SurveyedDraw){{number, k}, i, &desc->draws[k], .cost = &result->draws[k].cost};
    }
    return true;
}

bool survey_take(Survey *survey, Trials *trials) {
    if (!list_passes(survey)) return TW_OUT_OF_MEMORY(trials->error);
    Edit edit;
    bool done = edit_open(&edit, &survey->request->frame->list, trials->error);
    trials_rewind(trials);
    for (uint32_t i = 0; done && i < edit.list.count; i++) {
        const GpuCommand *command = &edit.list.commands[i].command;
        done = trials_may_go_on(trials) &&
               (command->kind == COMMAND_PASS
                    ? run_pass(survey, &edit, i)
                    : command_submit(survey->request->context, command, NULL, NULL, trials->error));
    }
    edit_close(&edit);
    return done;
}

void survey_free(Survey *survey) {
    usage_free(&survey->usage);
    free(survey->passes);
    free(survey->draws);
    free(survey->quads_sampled.entries);
    free(survey->quads_minified.entries);
}

const SurveyedPass *survey_pass_at(const Survey *survey, uint32_t command) {
    for (uint32_t i = 0; i < survey->pass_count; i++) {
        if (survey->passes[i].command == command) return &survey->passes[i];
    }
    return NULL;
}

double survey_share_of_bytes(const Survey *survey, uint64_t bytes) {
    const uint64_t all = survey->request->frame->whole.counters.value[TW_COUNTER_DRAM_BYTES];
    return all ? (double)bytes / (double)all : 0;
}
