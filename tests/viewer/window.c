/* The program and its window: starting, sizes, and a real X server. */
#include <arpa/inet.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/viewer/user.h"

START_TEST(no_display_points_to_render) {
    const ShellOutput output = shell("unset DISPLAY SDL_VIDEODRIVER; export XDG_RUNTIME_DIR='%s' "
                                     "WAYLAND_DISPLAY=none; tilewright view builtin:chart",
                                     scratch_path(".").text);
    ck_assert_int_eq(output.status, 2);
    ck_assert_ptr_nonnull(strstr(output.text, "no display"));
    ck_assert_ptr_nonnull(strstr(output.text, "tilewright render"));
}
END_TEST

START_TEST(missing_viewer_says_how_to_build_it) {
    const ShellOutput output = shell("cd '%s' && cp \"$TILEWRIGHT_PROGRAM\" alone && ./alone view",
                                     scratch_path(".").text);
    ck_assert_int_eq(output.status, 2);
    ck_assert_ptr_nonnull(strstr(output.text, "-Dviewer=enabled"));
}
END_TEST

START_TEST(bad_first_scene_is_an_error) {
    const ShellOutput output = shell("export SDL_VIDEODRIVER=dummy; tilewright view absent.glb");
    ck_assert_int_eq(output.status, 2);
    ck_assert_ptr_nonnull(strstr(output.text, "absent.glb"));
}
END_TEST

START_TEST(a_script_writes_the_files_that_render_would) {
    static const char same[] = "builtin:game --size 48x32 --gpu mali-g71 --frames 3 --fps 30";
    const ShellOutput output =
        shell("cd '%s' && export SDL_VIDEODRIVER=dummy && "
              "tilewright view %s --stats v.json --tile-stats v.csv -o '{frame}.png' && "
              "tilewright render %s --stats r.json --tile-stats r.csv && "
              "cmp v.json r.json && cmp v.csv r.csv && ls 0.png 1.png 2.png && "
              "! tilewright view %s --strict --camera 0 -o strict.png && ! ls strict.png",
              scratch_path(".").text, same, same, same);
    ck_assert_msg(output.status == 0, "%s", output.text);
}
END_TEST

static void check_layout(const User *user) {
    const Ui *ui = &user->viewer.ui;
    for (uint32_t i = 0; i < ui->control_count; i++) {
        const UiControl *a = &ui->controls[i];
        for (uint32_t k = 0; k < i; k++) {
            const UiControl *b = &ui->controls[k];
            const Rect shared = rect_intersect(a->rect, b->rect);
            ck_assert_msg(shared.width <= 1 || shared.height <= 0, "%s overlaps %s", a->name.text,
                          b->name.text);
        }
    }
    const Rect area = screen_picture_area(&user->viewer);
    ck_assert_int_eq(user->viewer.snapshot->panes[0].painted.width, area.width);
    ck_assert_int_eq(user->viewer.snapshot->panes[0].painted.height, area.height);
}

START_TEST(controls_never_overlap) {
    static const SDL_Point sizes[] = {{720, 400}, {1280, 720}, {1920, 1080}};
    static const char *const controls[] = {"size/2\u00D7", "Look",        "Nodes",
                                           "Pipeline",     "Overlays",    "Inspect",
                                           "Counters",     "mode/Replay", "Panel"};
    User *user = user_open("builtin:chart --shader unlit");
    user_resize(user, sizes[_i].x, sizes[_i].y);
    for (size_t i = _i == 1; i < sizeof controls / sizeof *controls; i++) {
        check_layout(user);
        user_click(user, controls[i]);
    }
    check_layout(user);
    ck_assert_int_eq(screen_picture_area(&user->viewer).width, sizes[_i].x);
    ck_assert_float_eq(user->viewer.ui.theme.scale, _i == 2 ? 2.F : 1.F);
    user_close(user);
}
END_TEST

/* Starts a server of the test's own, whose screen is a file in the scratch folder. */
static pid_t start_xvfb(const char *dots_an_inch) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    const pid_t server = fork();
    if (server == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        execlp("Xvfb", "Xvfb", "-displayfd", ui_name("%d", ends[1]).text, "-screen", "0",
               "1600x900x24", "-dpi", dots_an_inch, "-nolisten", "tcp", "-nocursor", "-noreset",
               "-extension", "GLX", "-fbdir", scratch_path(".").text, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    FILE *stream = fdopen(ends[0], "r");
    char display[16] = ":";
    ck_assert_msg(stream && fgets(display + 1, sizeof display - 1, stream), "Xvfb did not start");
    fclose(stream);
    display[strcspn(display, "\n")] = 0;
    setenv("DISPLAY", display, true);
    setenv("TILEWRIGHT_TEST_DRIVER", "x11", true);
    /* SDL would join the desktop's message bus, which is no part of the test. */
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", true);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", true);
    return server;
}

static void stop_xvfb(pid_t server) {
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
}

/* The screen is an XWD file: big-endian header fields, 12-byte colors, then BGRX rows. */
static void check_screen_shows_canvas(const User *user) {
    enum { HEADER_BYTES = 0, ROW_BYTES = 12, COLOR_COUNT = 19, FIELD_COUNT };
    uint8_t *bytes;
    size_t size;
    uint32_t fields[FIELD_COUNT];
    ck_assert(file_read(scratch_path("Xvfb_screen0").text, &bytes, &size, NULL));
    memcpy(fields, bytes, sizeof fields);
    const uint8_t *screen = bytes + ntohl(fields[HEADER_BYTES]) + 12 * ntohl(fields[COLOR_COUNT]);
    int left, top, wrong = 0;
    SDL_GetWindowPosition(user->viewer.window.handle, &left, &top);
    const Bitmap *canvas = &user->viewer.window.canvas;
    for (int32_t y = 0; y < canvas->height; y++) {
        const uint8_t *shown = screen + (size_t)(top + y) * ntohl(fields[ROW_BYTES]) + 4 * left;
        for (int32_t x = 0; x < canvas->width; x++, shown += 4) {
            const Rgba drawn = bitmap_row(canvas, y)[x];
            wrong += shown[0] != drawn.b || shown[1] != drawn.g || shown[2] != drawn.r;
        }
    }
    ck_assert_int_eq(wrong, 0);
    free(bytes);
}

START_TEST(real_window_shows_the_canvas) {
    const pid_t server = start_xvfb("96");
    User *user = user_open("builtin:lights");
    ck_assert_str_eq(SDL_GetCurrentVideoDriver(), "x11");
    user_drag(user, SDL_BUTTON_LEFT, (SDL_Point){100, 100}, (SDL_Point){150, 120});
    user_resize(user, 800, 500);
    user_check_command(user);
    check_screen_shows_canvas(user);
    user_send(user, (SDL_Event){.type = SDL_QUIT});
    ck_assert(user->viewer.closed);
    user_close(user);

    static const char same[] = "builtin:lights --size 400x356 --orbit 5 --time 1";
    const ShellOutput viewed = shell("tilewright view %s --frames 3 --overlay quads_shaded", same),
                      rendered = shell("tilewright render %s --frames 3 --stats - | grep hash | "
                                       "tail -n 1",
                                       same);
    ck_assert_uint_eq(shell_hash(&viewed), shell_hash(&rendered));
    ck_assert_ptr_nonnull(strstr(viewed.text, "\"viewer_median_ms\""));
    stop_xvfb(server);
}
END_TEST

START_TEST(dense_display_doubles_the_interface) {
    const pid_t server = start_xvfb("200");
    setenv("SDL_VIDEO_X11_XRANDR", "0", true); /* Xvfb's RandR output ignores -dpi */
    User *user = user_open("builtin:chart");
    ck_assert_float_eq(user->viewer.ui.theme.scale, 2);
    ck_assert_int_eq(user->viewer.window.canvas.width - screen_picture_area(&user->viewer).width,
                     2 * PANEL_WIDTH);
    user_click(user, "Pipeline");
    user_click(user, "backend/pascal");
    ck_assert_int_eq(user->viewer.snapshot->panes[0].frame.result.backend, TW_BACKEND_PASCAL);
    user_close(user);
    stop_xvfb(server);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, no_display_points_to_render);
    tcase_add_test(tests, missing_viewer_says_how_to_build_it);
    tcase_add_test(tests, bad_first_scene_is_an_error);
    tcase_add_test(tests, a_script_writes_the_files_that_render_would);
    tcase_add_loop_test(tests, controls_never_overlap, 0, 3);
    tcase_add_test(tests, real_window_shows_the_canvas);
    tcase_add_test(tests, dense_display_doubles_the_interface);
}
