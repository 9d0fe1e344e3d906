/* In a model, the object with the most changed pixels comes first.

   In a program, the draw that wrote a pixel last is often a filter over the whole screen, which
   says nothing. So every pass that has the picture's shape is looked at, and the draw whose own
   pixels coincide best with the changed ones comes first. Ahead of all those stand the
   draws with a shader that the golden does not know. */
#include "app/golden/culprits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/inspect/observation.h"
#include "app/run/auxiliary.h"

typedef struct Ranking {
    Culprits *culprits;
    ShaderRecord golden;
    double scores[MOST_CULPRITS];
} Ranking;

static const char *or_empty(const char *text) {
    return text ? text : "";
}

/* Of two with one score, the earlier stays ahead. */
static void rank(Ranking *ranking, Culprit culprit, double score) {
    Culprits *culprits = ranking->culprits;
    uint32_t place = culprits->count;
    *(place < MOST_CULPRITS ? &culprits->count : &culprits->unlisted) += 1;
    for (; place && ranking->scores[place - 1] < score; place--) {
        if (place == MOST_CULPRITS) continue;
        culprits->listed[place] = culprits->listed[place - 1];
        ranking->scores[place] = ranking->scores[place - 1];
    }
    if (place == MOST_CULPRITS) return;
    culprits->listed[place] = culprit;
    ranking->scores[place] = score;
}

static bool find_objects(Ranking *ranking, Session *session, const tw_pixels *changes,
                         tw_error *error) {
    if (!session_add_auxiliary(session, error)) return false;
    const tw_pixels *image = &session->frame.auxiliary.objects;
    const size_t count = auxiliary_object_count(&session->player.scene) + 1;
    uint64_t *pixels = calloc(count, sizeof *pixels);
    if (!pixels) return TW_OUT_OF_MEMORY(error);
    for (uint32_t y = 0; y < image->height; y++) {
        const uint32_t *objects = (const uint32_t *)picture_row(image, y);
        for (uint32_t x = 0; x < image->width; x++)
            pixels[objects[x]] += picture_is_marked(changes, x, y);
    }
    for (uint32_t object = 0; object < count; object++) {
        if (!pixels[object]) continue;
        const DrawName name =
            object ? renderer_name(session->source.renderer, object) : (DrawName){0};
        rank(ranking,
             (Culprit){pixels[object], object, .name = or_empty(name.object),
                       .material = or_empty(name.material), .pass_name = ""},
             (double)pixels[object]);
    }
    free(pixels);
    return true;
}

typedef struct DrawPixels {
    uint32_t step; /* of its pass */
    uint64_t shown, changed;
} DrawPixels;

/* Draws are numbered from 1 here, and 0 is none. */
typedef struct PixelWriters {
    uint32_t opaque, blended;
} PixelWriters;

/* Follows one pass. A blended draw shows wherever it is drawn, and an opaque one until another of
   the same step covers it. A later step reads what the earlier ones left. */
typedef struct PassTrace {
    const tw_pixels *changes;
    uint32_t width, height;
    DrawPixels *draws;
    PixelWriters *writers;
} PassTrace;

static void count_pixel(const PassTrace *trace, uint32_t draw, uint32_t x, uint32_t y) {
    const tw_pixels *changes = trace->changes;
    trace->draws[draw].shown++;
    trace->draws[draw].changed +=
        picture_is_marked(changes, (2 * x + 1) * changes->width / (2 * trace->width),
                          (2 * y + 1) * changes->height / (2 * trace->height));
}

static void follow_fragments(void *user, const tw_fragment_event *event, DrawPlace place) {
    const PassTrace *trace = user;
    if (!fate_is_shaded(event->fate) || !event->draw->pipeline->shader.fragment) return;
    const uint32_t draw = place.draw + 1;
    for (uint32_t bits = event->pixels; bits; bits &= bits - 1) {
        const uint32_t bit = (uint32_t)__builtin_ctz(bits), x = event->x + event_bit_x(bit),
                       y = event->y + event_bit_y(bit);
        PixelWriters *writers = &trace->writers[(size_t)y * trace->width + x];
        if (event->fate == TW_FATE_BLENDED) {
            if (writers->blended != draw) count_pixel(trace, draw, x, y);
            writers->blended = draw;
        } else {
            if (trace->draws[writers->opaque].step != trace->draws[draw].step)
                count_pixel(trace, writers->opaque, x, y);
            writers->opaque = draw;
        }
    }
}

static uint32_t want_shaded(void *user, const DrawPlace *place, const tw_rect *area) {
    (void)user;
    (void)place;
    (void)area;
    return TW_FATES_SHADED;
}

static bool trace_pass(PassTrace *trace, PassRunner *runner, const tw_pass_desc *pass,
                       uint32_t number, tw_error *error) {
    for (uint32_t i = 0; i < pass->draw_count; i++)
        trace->draws[i + 1].step = trace->draws[i].step + pass->draws[i].begins_step;
    const Watch watch = {
        number, .in_order = true, .unmodeled = true,
        .observer = {.fragments = follow_fragments, .user = trace, .wanted_fates = want_shaded}};
    if (!runner_play(runner, &watch, error)) return false;
    runner_take(runner, &(FrameResult){0});
    for (uint32_t y = 0; y < trace->height; y++) {
        for (uint32_t x = 0; x < trace->width; x++)
            count_pixel(trace, trace->writers[(size_t)y * trace->width + x].opaque, x, y);
    }
    return true;
}

/* It draws color, and is the picture at a quarter to four times its size. */
static bool lies_under_picture(const tw_pass_desc *pass, const tw_pixels *picture) {
    bool has_color = false;
    for (uint32_t i = 0; i < TW_MAX_COLORS; i++) has_color |= pass_attachment(pass, i).present;
    const double scale = (double)pass->width / picture->width;
    return has_color && pass->draw_count && scale > 0.24 && scale <= 4 &&
           fabs(picture->height * scale - pass->height) < 2;
}

static bool find_in_pass(Ranking *ranking, PassRunner *runner, const ListedCommand *listed,
                         uint32_t number, const tw_pixels *changes, uint64_t changed,
                         tw_error *error) {
    const tw_pass_desc *pass = &listed->command.pass;
    const size_t pixels = (size_t)pass->width * pass->height;
    const bool is_traced = lies_under_picture(pass, changes);
    PassTrace trace = {changes, pass->width, pass->height,
                       calloc((size_t)pass->draw_count + 1, sizeof *trace.draws),
                       calloc(is_traced ? pixels : 1, sizeof *trace.writers)};
    const bool done = trace.draws && trace.writers
                          ? !is_traced || trace_pass(&trace, runner, pass, number, error)
                          : TW_OUT_OF_MEMORY(error);
    const double scale = (double)changes->width * changes->height / (double)pixels;
    for (uint32_t i = 0; done && i < pass->draw_count; i++) {
        const double both = ceil((double)trace.draws[i + 1].changed * scale),
                     shown = ceil((double)trace.draws[i + 1].shown * scale);
        const bool is_new = shaders_are_new(ranking->golden, &pass->draws[i]);
        /* A draw that shows nowhere may have vanished, or may make a texture such as a shadow map.
         */
        if (both == 0 && (!is_new || shown > 0)) continue;
        const DrawName name = runner_name(runner, &pass->draws[i], 0);
        /* The score is the share of the pixels in either set that are in both, which is at most 1.
         */
        rank(ranking,
             (Culprit){(uint64_t)both, 0, number, i + 1, (uint64_t)shown, or_empty(name.object),
                       or_empty(name.shader), listed->info.label, is_new},
             is_new + both / (shown + (double)changed - both));
    }
    free(trace.draws);
    free(trace.writers);
    return done;
}

static bool find_draws(Ranking *ranking, const Session *session, const tw_pixels *changes,
                       tw_error *error) {
    uint64_t changed = 0;
    for (uint32_t y = 0; y < changes->height; y++) {
        for (uint32_t x = 0; x < changes->width; x++) changed += picture_is_marked(changes, x, y);
    }
    const CommandList *list = &capture_copies_contents(session->player.capture)->list;
    for (uint32_t i = 0, number = 0; i < list->count; i++) {
        const ListedCommand *listed = &list->commands[i];
        number += command_is_counted(listed);
        if (listed->command.kind == COMMAND_PASS &&
            !find_in_pass(ranking, session->source.runner, listed, number, changes, changed, error))
            return false;
    }
    return true;
}

bool culprits_find(Culprits *culprits, Session *session, const tw_pixels *changes,
                   ShaderRecord golden, tw_error *error) {
    *culprits = (Culprits){0};
    Ranking ranking = {culprits, .golden = golden};
    return player_has_model(&session->player) ? find_objects(&ranking, session, changes, error)
                                              : find_draws(&ranking, session, changes, error);
}
