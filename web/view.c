/* The `view` command. It only opens the viewer; the worker then calls for each turn of its loop. */
#include "app/files/document.h"
#include "app/report/console.h"
#include "cli/commands.h"
#include "viewer/chooser.h"
#include "viewer/command.h"
#include "viewer/lesson/tour.h"
#include "viewer/motion.h"
#include "viewer/screen.h"
#include "web/page.h"

static Options chosen;
static Viewer viewer;
static bool is_open;

static int wake_page(void *user, SDL_Event *event) {
    (void)user;
    if (event->type == SDL_USEREVENT) page_wake();
    return 0;
}

ExitStatus command_view(const Options *options, tw_error *error) {
    const FileRequest *files = &options->files;
    if (files->output || files->stats || files->tile_stats) {
        tw_error_set(error, TW_ERROR_UNSUPPORTED,
                     "in a browser the viewer saves by its buttons, and 'render' writes files");
        return EXIT_TROUBLE;
    }
    chosen = *options;
    is_open = viewer_open(&viewer, &chosen, error);
    if (!is_open) return EXIT_TROUBLE;
    /* A figure of several frames plays, as it does in a lesson. */
    if (!viewer.tour) viewer.playing = chosen.run.load.animated && chosen.run.frames > 1;
    SDL_AddEventWatch(wake_page, NULL);
    return EXIT_DONE;
}

static bool write_link(FILE *stream, tw_error *error) {
    if (!viewer.tour) return command_write_view(stream, viewer.snapshot, error);
    fprintf(stream, "%s --page %u", viewer.tour->lesson->view_command, viewer.tour->current + 1);
    return true;
}

/* The page hears of a view once it stands finished on the screen. One that plays always has a
   further frame under way. */
static bool describe(tw_error *error) {
    const bool behind =
        viewer.news.answered != viewer.request.serial && !motion_is_under_way(&viewer);
    if (behind || snapshot_is_preview(viewer.snapshot) ||
        (!viewer.tour && !viewer_has_picture(&viewer)))
        return true;
    Document command;
    const bool written = document_open(&command, error) && write_link(command.stream, error) &&
                         document_flush(&command, error);
    if (written) {
        page_describe(viewer.tour ? viewer.tour->lesson->title
                                  : screen_scene_title(viewer.snapshot->scene->asked.name),
                      command.text);
    }
    document_close(&command);
    return written;
}

/* A finger moves the camera on the picture, and scrolls anywhere else. */
static void place_picture(void) {
    const bool covered = tour_shows_board(viewer.tour) || viewer.ui.menu.owner.text[0];
    const Rect area = covered ? (Rect){0} : screen_picture_area(&viewer);
    page_place_picture(area.x, area.y, area.width, area.height,
                       (float)ui_pixels(&viewer.ui, UI_WHEEL_STEP));
}

/* What the viewer asks of a desktop, the browser does. */
static void pass_on_requests(void) {
    if (viewer.chooser.kind) {
        page_choose_file(viewer.chooser.kind == CHOOSER_ENVIRONMENT);
        chooser_close(&viewer.chooser);
        viewer.stale = true;
    }
    if (SDL_HasClipboardText()) {
        char *text = SDL_GetClipboardText();
        page_copy(text);
        SDL_free(text);
        SDL_SetClipboardText("");
    }
}

bool web_is_viewing(void) {
    return is_open;
}

double web_turn(void) {
    tw_error error;
    is_open = viewer_frame(&viewer, &error) && describe(&error);
    if (!is_open) {
        console_print("error", error.message);
        page_finish(EXIT_TROUBLE);
        return TURN_NEVER;
    }
    pass_on_requests();
    place_picture();
    if (SDL_HasEvents(SDL_FIRSTEVENT, SDL_LASTEVENT)) return 0;
    const double due = viewer_due(&viewer);
    return due == 0 ? TURN_ON_EVENT : SDL_max(due - clock_milliseconds(), 0);
}

void web_draw_without_thread(void) {
    render_thread_stand_in(viewer.thread);
}
