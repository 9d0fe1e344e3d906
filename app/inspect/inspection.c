#include "app/inspect/inspection.h"

#include <math.h>

#include "app/inspect/draw_details.h"
#include "app/inspect/pane.h"
#include "app/inspect/probe.h"
#include "app/inspect/tables.h"
#include "app/report/console.h"

typedef struct Inspection {
    RunRequest request; /* with the size of one pane */
    const FileRequest *files;
    const InspectOptions *asked;
    uint32_t frame_count;
    Recording recording;
    Player player;
    Host host;
    Theme theme;
    CompareLayout layout;
    Bitmap shown;
    Pane panes[COMPARE_MAX_PANES];
    InspectedPass frames[COMPARE_MAX_PANES];
} Inspection;

static bool is_probed(const InspectOptions *inspect) {
    return inspect->has_pixel || inspect->has_tile;
}

static bool prints(const InspectOptions *inspect) {
    return is_probed(inspect) || inspect->draw;
}

static bool changes_picture(const InspectOptions *inspect) {
    return overlays_any(&inspect->overlays) || inspect->compared_count || inspect->replay_frames ||
           inspect->magnify || inspect->draw;
}

bool inspection_is_asked(const InspectOptions *inspect) {
    return changes_picture(inspect) || is_probed(inspect) || inspect->shown.pass ||
           inspect->overlays.range_locked;
}

static const char *find_conflict(const RunRequest *request, const FileRequest *files,
                                 const InspectOptions *asked) {
    const OverlaySet *set = &asked->overlays;
    const bool tables = files->stats || files->tile_stats;
    if (request->render.auxiliary &&
        (asked->compared_count || asked->replay_frames || asked->shown.pass))
        return "--compare, --replay and --pass write no depth, normal or object images";
    if (!files->output && !tables && !request->render.auxiliary && !prints(asked))
        return "render needs -o FILE";
    if (asked->replay_frames &&
        (request->frames > 1 || overlays_any(set) || tables || prints(asked))) {
        return "--replay shows one frame's progress, and cannot be used with --frames, --overlay, "
               "--stats, --tile-stats, --pixel, --tile or --draw";
    }
    if (asked->compared_count && files->stats)
        return "--stats describes one backend, and cannot be used with --compare; try --tile-stats";
    if (set->range_locked && (!set->has_map || overlay_kind(set->map) == OVERLAY_KIND_TILE_LABELS))
        return "--overlay-range needs a heat map from --overlay";
    if (asked->magnify && !asked->has_pixel) return "--magnify needs --pixel X,Y";
    if (asked->has_pixel && asked->has_tile &&
        (asked->pixel[0] / COUNTED_TILE != asked->tile[0] ||
         asked->pixel[1] / COUNTED_TILE != asked->tile[1])) {
        return "--pixel must lie in the tile that --tile names";
    }
    if (asked->shown.attachment && !asked->shown.pass) return "--attachment needs --pass N";
    if (prints(asked) && (outputs_is_standard(files->output) || outputs_is_standard(files->stats) ||
                          outputs_is_standard(files->tile_stats))) {
        return "--pixel, --tile and --draw print to standard output, so no file can go there too";
    }
    return NULL;
}

static bool check_request(const Inspection *inspection, tw_error *error) {
    const InspectOptions *asked = inspection->asked;
    const GpuOptions *gpu = &inspection->request.gpu;
    const char *conflict = find_conflict(&inspection->request, inspection->files, asked);
    if (conflict) return TW_FAIL(error, TW_ERROR_INVALID, "%s", conflict);
    return overlays_check(&asked->overlays, inspect_backends(asked, gpu->backend), gpu->name,
                          error);
}

static CompareLayout divide_picture(Inspection *inspection, Rect whole) {
    const InspectOptions *asked = inspection->asked;
    Theme *theme = &inspection->theme;
    theme->scale = fmaxf(fminf((float)whole.width / 1280, (float)whole.height / 720), 1);
    return asked->compared_count
               ? compare_layout(theme, whole, asked->compared_count, overlays_any(&asked->overlays))
               : (CompareLayout){1, .panes = {whole}, .legend = legend_place(theme, whole)};
}

/* Plans a picture of this size. */
static bool lay_out(Inspection *inspection, uint32_t width, uint32_t height, tw_error *error) {
    const InspectOptions *asked = inspection->asked;
    Theme *theme = &inspection->theme;
    const Rect whole = {0, 0, (int32_t)width, (int32_t)height};
    inspection->layout = divide_picture(inspection, whole);
    if (asked->compared_count) {
        const Rect pane = inspection->layout.panes[asked->compared_count - 1];
        if (pane.x + pane.width > whole.width || pane.y + pane.height > whole.height)
            return TW_FAIL(error, TW_ERROR_INVALID,
                           "--size leaves no room for --compare's pictures");
        inspection->request.render.width = (uint32_t)pane.width;
        inspection->request.render.height = (uint32_t)pane.height;
    }
    if (!inspection->files->output || !changes_picture(asked)) return true;
    if (!theme->fonts) theme->fonts = fonts_open(error);
    return theme->fonts && bitmap_resize(&inspection->shown, whole.width, whole.height, error);
}

static bool check_probe(const InspectOptions *asked, uint32_t width, uint32_t height,
                        tw_error *error) {
    if (asked->has_pixel && (asked->pixel[0] >= width || asked->pixel[1] >= height)) {
        return TW_FAIL(error, TW_ERROR_INVALID,
                       "--pixel lies outside the picture, whose last is %u,%u", width - 1,
                       height - 1);
    }
    if (asked->has_tile &&
        (asked->tile[0] >= tiles_across(width) || asked->tile[1] >= tiles_across(height))) {
        return TW_FAIL(error, TW_ERROR_INVALID,
                       "--tile takes a column and a row of 16x16 tiles, and the last is %u,%u",
                       tiles_across(width) - 1, tiles_across(height) - 1);
    }
    return true;
}

/* A pass has a size of its own, which is known only once it has been drawn. */
static bool fit_pass(Inspection *inspection, uint32_t width, uint32_t height, tw_error *error) {
    const InspectOptions *asked = inspection->asked;
    return !asked->shown.pass ||
           (check_probe(asked, width, height, error) &&
            (asked->compared_count || lay_out(inspection, width, height, error)));
}

/* A model is drawn to fit its pane. A capture cannot be, so the picture grows around its panes. */
static bool fit_scene(Inspection *inspection, tw_error *error) {
    const InspectOptions *asked = inspection->asked;
    const RenderOptions *drawn = &inspection->request.render;
    const int32_t width = (int32_t)drawn->width, height = (int32_t)drawn->height;
    const bool grows = !player_has_model(&inspection->player);
    Rect whole = {0, 0, width, height};
    while (grows) {
        const Rect pane = divide_picture(inspection, whole).panes[0];
        if (pane.width >= width && pane.height >= height) break;
        whole.width += pane.width < width ? width - pane.width : 0;
        whole.height += pane.height < height ? height - pane.height : 0;
    }
    return lay_out(inspection, (uint32_t)whole.width, (uint32_t)whole.height, error) &&
           (!asked->compared_count || player_fit(&inspection->player, error)) &&
           (asked->shown.pass || check_probe(asked, drawn->width, drawn->height, error));
}

static bool open_panes(Inspection *inspection, tw_error *error) {
    RunRequest request = inspection->request;
    if (!host_open(&inspection->host, &request, error)) return false;
    inspection->theme.context = inspection->host.context;
    for (uint32_t i = 0; i < inspection->layout.count; i++) {
        if (inspection->asked->compared_count) request.gpu.backend = inspection->asked->compared[i];
        if (!pane_configure(&inspection->panes[i], &inspection->host, &inspection->player, &request,
                            error))
            return false;
    }
    return true;
}

static bool play_panes(void *self, const Camera *camera, tw_error *error) {
    Inspection *inspection = self;
    const InspectOptions *asked = inspection->asked;
    const PaneWatch watch = {
        &asked->overlays,
        asked->shown,
        inspection->files->tile_stats || asked->has_tile,
        {.probe = is_probed(asked),
         .column = asked->has_tile ? asked->tile[0] : asked->pixel[0] / COUNTED_TILE,
         .row = asked->has_tile ? asked->tile[1] : asked->pixel[1] / COUNTED_TILE,
         .highlight = asked->draw,
         .draw = {asked->shown.pass - 1, asked->draw - 1}},
        .itemizes = asked->draw};
    for (uint32_t i = 0; i < inspection->layout.count; i++) {
        if (!pane_play(&inspection->panes[i], camera, watch, error)) return false;
    }
    return true;
}

/* The frame is that of the first pane. */
static bool take_panes(void *self, FrameResult *frame, tw_error *error) {
    Inspection *inspection = self;
    for (uint32_t i = inspection->layout.count; i--;) {
        if (!pane_take(&inspection->panes[i], frame, &inspection->frames[i], error)) return false;
    }
    return true;
}

/* In the top corner that is farther from the pixel. */
static void paint_magnifier(const Inspection *inspection, uint32_t index) {
    const Theme *theme = &inspection->theme;
    const Bitmap pane = bitmap_view(&inspection->shown, inspection->layout.panes[index]);
    const InspectedPass *frame = &inspection->frames[index];
    const MagnifierView view = {inspection->asked->pixel[0], inspection->asked->pixel[1], 8, NULL};
    const Rect window = magnifier_window(&frame->observation->probe, view);
    const int32_t margin = theme_pixels(theme, 18), rim = theme_pixels(theme, 6);
    const int32_t room =
        pane.width / 2 < pane.height * 2 / 3 ? pane.width / 2 : pane.height * 2 / 3;
    const int32_t size = (room - 2 * margin) / window.width * window.width;
    if (size <= 0) return;
    const Rect square = {(int32_t)view.x < pane.width / 2 ? pane.width - margin - size : margin,
                         margin, size, size};
    draw_outline(&pane, rect_inset(window, -3), 3, COLOR_BACKDROP);
    draw_outline(&pane, rect_inset(window, -2), 2, COLOR_ACCENT);
    const Rect key = {square.x, square.y + size + rim, size, theme_pixels(theme, 20)};
    theme_card(&pane, theme,
               rect_inset((Rect){square.x, square.y, size, size + rim + key.height}, -rim));
    magnifier_draw_key(&pane, theme, key, &frame->observation->probe, view);
    magnifier_draw(&pane, theme, square, &frame->observation->probe, &frame->result.pixels, view);
}

static void paint(const Inspection *inspection) {
    const OverlaySet *set = &inspection->asked->overlays;
    const Theme *theme = &inspection->theme;
    if (inspection->asked->compared_count) {
        compare_draw(&inspection->shown, theme, &inspection->layout, set, inspection->frames);
    } else {
        const OverlayRange range = paint_range(set, inspection->frames, 1);
        paint_frame(&inspection->shown, theme, set, range, inspection->frames);
        legend_draw(&inspection->shown, theme, inspection->layout.legend, set, range);
    }
    for (uint32_t i = 0; inspection->asked->magnify && i < inspection->layout.count; i++)
        paint_magnifier(inspection, i);
}

static bool print_draw(const Inspection *inspection, const FrameResult *frame, tw_error *error) {
    const DrawPlace place = {inspection->asked->shown.pass - 1, inspection->asked->draw - 1};
    DrawDetails details = {0};
    const bool found =
        draw_details_find(&details, frame, inspection->panes->source.runner, place, NULL, error);
    if (found && !inspection->asked->silent) draw_details_write(stdout, &details);
    draw_details_free(&details);
    return found;
}

static bool print_probes(const Inspection *inspection, const FrameResult *result, tw_error *error) {
    const InspectOptions *asked = inspection->asked;
    if (asked->draw && !print_draw(inspection, result, error)) return false;
    for (uint32_t i = 0; !asked->silent && i < inspection->layout.count; i++) {
        const InspectedPass *frame = &inspection->frames[i];
        if (asked->has_tile) tables_write_tile(stdout, frame);
        if (asked->has_pixel) tables_write_pixel(stdout, frame, asked->pixel[0], asked->pixel[1]);
    }
    return console_flush(error);
}

static bool record_frame(void *self, PlayedFrame *played, tw_error *error) {
    Inspection *inspection = self;
    Recording *recording = &inspection->recording;
    const uint32_t index = (uint32_t)played->index;
    tw_pixels picture = inspection->frames->result.pixels;
    if (!fit_pass(inspection, picture.width, picture.height, error) ||
        !recording_add_data(recording, index, &played->result, error))
        return false;
    for (uint32_t i = 0; recording->tile_table.stream && i < inspection->layout.count; i++)
        tables_write_tile_rows(recording->tile_table.stream, index, &inspection->frames[i]);
    if (index + 1 == inspection->frame_count && !print_probes(inspection, &played->result, error))
        return false;
    if (index < recording->first_picture) return true;

    if (inspection->shown.pixels) {
        paint(inspection);
        picture = bitmap_pixels(&inspection->shown);
    }
    return recording_add_picture(recording, index, &picture, error);
}

static bool paint_replay(Inspection *inspection, uint32_t index, const Camera *camera,
                         uint32_t position, tw_error *error) {
    Pane *pane = &inspection->panes[index];
    const Bitmap view = bitmap_view(&inspection->shown, inspection->layout.panes[index]);
    PassResult stopped;
    const bool under_way = position < pane->replay.length;
    if (under_way &&
        !pane_stop_at(pane, camera, inspection->asked->shown, position, &stopped, error))
        return false;
    replay_paint(&view, &pane->replay, position, under_way ? &stopped.pixels : NULL);
    if (!inspection->asked->compared_count) {
        replay_draw_caption(&view, &inspection->theme, inspection->layout.legend, &pane->replay,
                            position);
        return true;
    }
    compare_draw_title(&inspection->shown, &inspection->theme, inspection->layout.titles[index],
                       tw_backend_describe(pane->replay.backend).name,
                       compare_note_progress(position, pane->replay.length).text);
    return true;
}

/* The panes shade at one rate, so a backend with less to shade finishes first. */
static bool play_replay(Inspection *inspection, tw_error *error) {
    const Camera camera =
        camera_for_frame(&inspection->player.fitted, 0, &inspection->player.bounds);
    uint64_t longest = 0;
    for (uint32_t i = 0; i < inspection->layout.count; i++) {
        Pane *pane = &inspection->panes[i];
        if (!pane_record_replay(pane, &camera, inspection->asked->shown, error)) return false;
        if (pane->replay.length > longest) longest = pane->replay.length;
    }
    const Bitmap *finished = &inspection->panes->replay.finished;
    if (!fit_pass(inspection, (uint32_t)finished->width, (uint32_t)finished->height, error))
        return false;
    inspection->recording.rests = true;
    const tw_pixels picture = bitmap_pixels(&inspection->shown);
    for (uint32_t index = inspection->recording.first_picture; index < inspection->frame_count;
         index++) {
        const uint32_t position = (uint32_t)(longest * (index + 1) / inspection->frame_count);
        draw_rect(&inspection->shown, bitmap_rect(&inspection->shown), COLOR_BACKDROP);
        for (uint32_t i = 0; i < inspection->layout.count; i++) {
            if (!paint_replay(inspection, i, &camera, position, error)) return false;
        }
        if (!recording_add_picture(&inspection->recording, index, &picture, error)) return false;
    }
    return true;
}

static bool play(Inspection *inspection, tw_error *error) {
    inspection->recording.scene = &inspection->player.scene;
    if (inspection->asked->replay_frames) return play_replay(inspection, error);
    if (inspection->recording.tile_table.stream)
        tables_write_tile_header(inspection->recording.tile_table.stream);
    /* What is inspected must be taken before the next frame is played. */
    const bool plain = !inspection_is_asked(inspection->asked) && !inspection->files->tile_stats;
    const Drawer drawer = {inspection, play_panes, take_panes,
                           .latency = plain ? renderer_latency(&inspection->request.gpu) : 0};
    return player_play(&inspection->player, &drawer, 0, (int32_t)inspection->frame_count,
                       (FrameSink){inspection, record_frame}, error);
}

static void close_inspection(Inspection *inspection) {
    user_shader_print_log(&inspection->host.shader, stderr);
    for (uint32_t i = 0; i < COMPARE_MAX_PANES; i++) pane_free(&inspection->panes[i]);
    host_close(&inspection->host);
    fonts_close(inspection->theme.fonts);
    bitmap_free(&inspection->shown);
    player_close(&inspection->player);
    recording_close(&inspection->recording);
}

bool inspection_run(const RunRequest *request, const FileRequest *files,
                    const InspectOptions *asked, tw_error *error) {
    Inspection inspection = {*request, files, asked,
                             .frame_count = asked->replay_frames ? asked->replay_frames
                                                                 : run_request_frames(request)};
    const bool done =
        check_request(&inspection, error) &&
        recording_open(&inspection.recording, files, &inspection.request, inspection.frame_count,
                       error) &&
        player_open(&inspection.player, &inspection.request, &console_warnings, error) &&
        fit_scene(&inspection, error) && outputs_check(&inspection.recording.outputs, error) &&
        open_panes(&inspection, error) && play(&inspection, error) &&
        recording_commit(&inspection.recording, error);
    close_inspection(&inspection);
    return done;
}
