#include "app/inspect/replay.h"

#include <stdio.h>
#include <stdlib.h>

#include "app/inspect/observation.h"
#include "app/report/numbers.h"
#include "base/array.h"

enum { GLOW_SHARE = 80 }; /* the latest 1/80 of the frame is lit up */

/* As the fragment budget counts them: by the sample if the draw is shaded so. */
static uint32_t fragments_in(const tw_fragment_event *event) {
    const tw_pipeline *pipeline = event->draw->pipeline;
    if (!pipeline->sample_shading && !pipeline->reads)
        return (uint32_t)__builtin_popcount(event->pixels);
    uint32_t count = 0;
    for (size_t s = 0; s < sizeof event->samples / sizeof *event->samples; s++)
        count += (uint32_t)__builtin_popcount(event->samples[s]);
    return count;
}

static void record_step(void *user, const tw_fragment_event *event, DrawPlace place) {
    (void)place;
    Replay *replay = user;
    if (!fate_is_shaded(event->fate) || replay->out_of_memory) return;
    ReplayStep *step =
        replay->length <= INT32_MAX ? ARRAY_APPEND(replay->steps, replay->step_count) : NULL;
    replay->out_of_memory = !step;
    if (!step) return;
    replay->length += fragments_in(event);
    *step =
        (ReplayStep){replay->length,          (uint16_t)event->x, (uint16_t)event->y, event->pixels,
                     (uint16_t)event->engine, event->batch,       event->bin};
    for (uint32_t bits = event->pixels; bits; bits &= bits - 1) {
        const uint32_t bit = (uint32_t)__builtin_ctz(bits);
        const size_t pixel = (event->y + event_bit_y(bit)) * (size_t)replay->finished.width +
                             event->x + event_bit_x(bit);
        if (!replay->first[pixel]) replay->first[pixel] = replay->length;
        replay->last[pixel] = replay->length;
    }
}

static uint32_t want_shaded(void *user, const DrawPlace *place, const tw_rect *area) {
    (void)user, (void)place, (void)area;
    return TW_FATES_SHADED;
}

static bool begin_recording(void *user, const PassResult *watched, tw_error *error) {
    Replay *replay = user;
    const size_t pixels = (size_t)watched->width * watched->height;
    replay->backend = watched->backend;
    replay->first = calloc(pixels, sizeof *replay->first);
    replay->last = calloc(pixels, sizeof *replay->last);
    return ((replay->first && replay->last) || TW_OUT_OF_MEMORY(error)) &&
           bitmap_resize(&replay->finished, (int32_t)watched->width, (int32_t)watched->height,
                         error);
}

static bool draw_in_order(PassRunner *runner, Watch watch, PassResult *watched, tw_error *error) {
    watch.in_order = true;
    watch.unmodeled = true; /* part of a frame has no cost to show */
    if (!runner_play(runner, &watch, error)) return false;
    FrameResult frame;
    runner_take(runner, &frame);
    *watched = *frame_watched(&frame);
    return true;
}

bool replay_record(Replay *replay, PassRunner *runner, ShownImage shown, tw_error *error) {
    replay_free(replay);
    PassResult watched;
    if (!draw_in_order(runner,
                       (Watch){shown.pass, shown.attachment,
                               .observer = {begin_recording, record_step, replay, want_shaded}},
                       &watched, error) ||
        (replay->out_of_memory && !TW_OUT_OF_MEMORY(error))) {
        replay_free(replay);
        return false;
    }
    const Bitmap picture = bitmap_of_pixels(&watched.pixels);
    draw_bitmap(&replay->finished, bitmap_rect(&picture), &picture);
    return true;
}

void replay_free(Replay *replay) {
    bitmap_free(&replay->finished);
    free(replay->first);
    free(replay->last);
    free(replay->steps);
    *replay = (Replay){0};
}

bool replay_stop_at(PassRunner *runner, ShownImage shown, uint32_t position, PassResult *stopped,
                    tw_error *error) {
    return draw_in_order(
        runner, (Watch){shown.pass, shown.attachment, .stop_after = position ? position : 1},
        stopped, error);
}

const ReplayStep *replay_step_at(const Replay *replay, uint32_t position) {
    if (!replay->step_count) return NULL;
    uint32_t low = 0, high = replay->step_count - 1;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (replay->steps[middle].end < position) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &replay->steps[low];
}

static void light_latest(const Bitmap *target, const Replay *replay, uint32_t position) {
    const ReplayStep *current = replay_step_at(replay, position);
    if (!current || !position || position >= replay->length) return;
    const uint32_t reach = replay->length / GLOW_SHARE + 1;
    for (const ReplayStep *step = replay_step_at(replay, position > reach ? position - reach : 0);
         step->end <= position; step++) {
        const uint32_t age = position - step->end;
        const Rgba glow =
            rgba_with_alpha(step->engine ? category_color(step->engine) : COLOR_ACCENT,
                            (uint32_t)(170 * (uint64_t)(reach - age) / reach));
        for (uint32_t bits = step->pixels; bits; bits &= bits - 1) {
            const uint32_t bit = (uint32_t)__builtin_ctz(bits);
            const int32_t x = step->x + (int32_t)event_bit_x(bit),
                          y = step->y + (int32_t)event_bit_y(bit);
            if (x < target->width && y < target->height)
                bitmap_row(target, y)[x] = rgba_over(bitmap_row(target, y)[x], glow);
        }
    }
    const Rect tile = {current->x / COUNTED_TILE * COUNTED_TILE,
                       current->y / COUNTED_TILE * COUNTED_TILE, COUNTED_TILE, COUNTED_TILE};
    draw_outline(target, rect_inset(tile, -2), 2, COLOR_TEXT);
}

void replay_paint(const Bitmap *target, const Replay *replay, uint32_t position,
                  const tw_pixels *stopped) {
    const Bitmap view = bitmap_view(target, bitmap_rect(&replay->finished));
    const Bitmap partial = stopped ? bitmap_of_pixels(stopped) : (Bitmap){0};
    for (int32_t y = 0; y < view.height; y++) {
        const ptrdiff_t start = (ptrdiff_t)y * replay->finished.width;
        const uint32_t *first = replay->first + start, *last = replay->last + start;
        const Rgba *finished = bitmap_row(&replay->finished, y);
        Rgba *row = bitmap_row(&view, y);
        for (int32_t x = 0; x < view.width; x++) {
            if (last[x] <= position) {
                row[x] = finished[x];
            } else if (first[x] > position) {
                const uint8_t ghost = rgba_luma(finished[x]) / 8;
                row[x] = (Rgba){(uint8_t)(ghost + 10), (uint8_t)(ghost + 12), (uint8_t)(ghost + 18),
                                255};
            } else if (x < partial.width && y < partial.height) {
                row[x] = bitmap_row(&partial, y)[x];
            } else {
                const uint8_t gray = (uint8_t)(rgba_luma(finished[x]) / 4 + 72);
                row[x] = (Rgba){gray, gray, gray, 255};
            }
        }
    }
    light_latest(&view, replay, position);
}

static void describe_place(char *text, size_t size, const Replay *replay, const ReplayStep *step) {
    int used = 0;
    if (step->batch) used += snprintf(text + used, size - (size_t)used, "batch %u · ", step->batch);
    if (step->bin) {
        used += snprintf(text + used, size - (size_t)used, "%s %u · ",
                         replay->backend == TW_BACKEND_PASCAL ? "cache tile" : "bin", step->bin);
    }
    if (step->engine)
        used += snprintf(text + used, size - (size_t)used, "engine %d · ", step->engine - 1);
    snprintf(text + used, size - (size_t)used, "tile %d,%d", step->x / COUNTED_TILE,
             step->y / COUNTED_TILE);
}

void replay_draw_caption(const Bitmap *target, const Theme *theme, Rect rect, const Replay *replay,
                         uint32_t position) {
    if (rect.width <= 0) return;
    if (position > replay->length) position = replay->length;
    theme_card(target, theme, rect);
    const int32_t pad = theme_pixels(theme, 16);
    Rect line = {rect.x + pad, rect.y + theme_pixels(theme, 9), rect.width - 2 * pad,
                 theme_pixels(theme, 22)};
    Rect bar = {line.x, rect.y + rect.height - theme_pixels(theme, 19), line.width,
                theme_pixels(theme, 6)};
    draw_rounded(target, bar, 3 * theme->scale, COLOR_BORDER);
    if (replay->length) bar.width = (int32_t)((int64_t)bar.width * position / replay->length);
    draw_rounded(target, bar, 3 * theme->scale, COLOR_ACCENT);

    const int32_t name =
        pad + text_draw(target, theme->fonts, line, theme_text(theme, 15, FONT_BOLD, COLOR_TEXT),
                        tw_backend_describe(replay->backend).name);
    line.x += name;
    line.width -= name;
    TextStyle style = theme_text(theme, 13, FONT_REGULAR, COLOR_TEXT);
    style.align = TEXT_RIGHT;
    line.width -=
        pad + text_printf(target, theme->fonts, line, style, "%s of %s fragments",
                          numeral_whole(position).text, numeral_whole(replay->length).text);
    char place[128] = "done";
    if (position < replay->length)
        describe_place(place, sizeof place, replay, replay_step_at(replay, position));
    text_draw(target, theme->fonts, line, theme_text(theme, 13, FONT_REGULAR, COLOR_MUTED), place);
}
