/* `view --lesson`, through SDL's events. */
#include <string.h>

#include "tests/viewer/user.h"
#include "viewer/lesson/tour.h"

static const char lesson[] =
    "format = 1\ntitle = Cards\nquestion = Why?\nscene = builtin:layers:2\n[runs]\n"
    "a = Immediate | render --backend immediate\n"
    "b = Tiler | render --gpu mali-g71\n"
    "stack = Stack | render builtin:trianglebin --size 40x20\n"
    "game = Game | render builtin:game --size 16x16\n"
    "core = Core | core chain --gpu vega64\n"
    "[step Look]\ntext = Before.\n"
    "picture = Plain | a\n"
    "picture = Heat | b --overlay overdraw --shadows rays\n"
    "rows = a b\ncolumn = Shaded | fragments_shaded\nchart = Shaded | Shaded\n"
    "text = After {a.width}.\n"
    "[step Others]\ntext = More.\n"
    "picture = Pinned | stack --pixel 20,3\n"
    "picture = Moving | game --size 256x16 --frames 9 --fps 10\n"
    "picture = Waves | core\n"
    "[answer]\ntext = So.\ntry = This | tilewright list scenes\n";

enum { OPENING, PLAIN, HEAT, TABLE, PINNED, MOVING, WAVES, ANSWER, EXERCISES, PAGES };

static User *open_lesson(const char *options) {
    write_scratch("l.ini", lesson, strlen(lesson));
    User *user = user_open(ui_name("--lesson l.ini%s", options).text);
    user_resize(user, 720, 400);
    return user;
}

static uint32_t page_of(const User *user) {
    return user->viewer.tour->current;
}

static void press_button(User *user, uint8_t button) {
    user_drag(user, button, (SDL_Point){400, 200}, (SDL_Point){400, 200});
}

START_TEST(keys_buttons_and_clicks_turn_the_pages) {
    User *user = open_lesson("");
    ck_assert_uint_eq(user->viewer.tour->count, PAGES);
    user_key(user, SDLK_PAGEUP);
    uint64_t seen[PAGES];
    for (uint32_t page = 0; page < PAGES; page++) {
        ck_assert_uint_eq(page_of(user), page);
        ck_assert_str_eq(user->viewer.notice.text.message, "");
        const Rect all = bitmap_rect(&user->viewer.window.canvas);
        seen[page] = user_hash(user, (Rect){0, 60, all.width, all.height - 60 - BAR_HEIGHT});
        for (uint32_t other = 0; other < page; other++) ck_assert_uint_ne(seen[other], seen[page]);
        if (page % 3 == 0) user_key(user, SDLK_PAGEDOWN);
        if (page % 3 == 1) press_button(user, SDL_BUTTON_X2);
        if (page % 3 == 2) user_click(user, "Next page");
    }
    ck_assert_uint_eq(page_of(user), EXERCISES);
    user_key(user, SDLK_PAGEUP);
    press_button(user, SDL_BUTTON_X1);
    user_click(user, "Previous page");
    ck_assert_uint_eq(page_of(user), MOVING);
    ck_assert(user->viewer.playing);
    user_key(user, SDLK_HOME);
    ck_assert(page_of(user) == OPENING && !user->viewer.playing);
    user_key(user, SDLK_END);
    ck_assert_uint_eq(page_of(user), EXERCISES);
    user_close(user);
}
END_TEST

START_TEST(the_camera_is_free_and_stays_between_pictures_of_a_scene) {
    User *user = open_lesson(" --page 2");
    const Viewer *viewer = &user->viewer;
    const uint64_t before = user_picture_hash(user);
    user_drag(user, SDL_BUTTON_LEFT, (SDL_Point){400, 200}, (SDL_Point){440, 210});
    const uint64_t turned = user_picture_hash(user);
    ck_assert_uint_ne(turned, before);
    user_key(user, SDLK_PAGEDOWN);
    const Request *shown = &viewer->snapshot->request;
    ck_assert(shown->gpu.backend == TW_BACKEND_BIFROST && shown->gpu.name);
    ck_assert(shown->overlays.has_map);
    user_key(user, SDLK_c);
    char *command = SDL_GetClipboardText();
    ck_assert_msg(strstr(command, "--shadows rays") && strstr(command, "mali-g71"), "%s", command);
    SDL_free(command);
    user_key(user, SDLK_PAGEDOWN);
    user_key(user, SDLK_g); /* on a table, it has no picture to act on */
    ck_assert(!overlays_have(&viewer->request.overlays, OVERLAY_TILE_GRID));
    user_key(user, SDLK_ESCAPE);
    user_key(user, SDLK_PAGEUP);
    user_key(user, SDLK_PAGEUP);
    ck_assert_uint_eq(user_picture_hash(user), turned);
    user_key(user, SDLK_RETURN);
    ck_assert_uint_eq(user_picture_hash(user), before);
    user_close(user);
}
END_TEST

START_TEST(a_picture_about_its_pixels_keeps_its_size) {
    User *user = open_lesson(" --page 2");
    const Viewer *viewer = &user->viewer;
    for (int i = PLAIN; i < PINNED; i++) user_key(user, SDLK_PAGEDOWN);
    const Request *shown = &viewer->snapshot->request;
    ck_assert(shown->render.width == 40 && shown->render.height == 20);
    ck_assert(shown->pin.present && shown->pin.x == 20 && !viewer->panel_hidden);
    user_key(user, SDLK_TAB);
    /* 460 columns hold the 40 pixels eleven times. */
    const Rect area = screen_picture_area(viewer), pane = rect_centered(area, 440, 220);
    ck_assert_int_eq(area.width, 460);
    user_click_at(user, pane.x + 11 * 33 + 5, pane.y + 11 * 17 + 5);
    ck_assert(viewer->request.pin.x == 33 && viewer->request.pin.y == 17);
    user_close(user);
}
END_TEST

static const char class_lesson[] =
    "format = 2\ntitle = Shaders\nquestion = Why?\nscene = builtin:layers:1\n[runs]\n"
    "plain = Plain | render --size 32x16\ncity = City | render builtin:city-careful.capture\n"
    "[step Look]\nterm = card | A flat thing.\nitem = One.\n"
    "diagram = Boxes | 100\nshape = flow 10 10 700 60 blue | A > B\n"
    "listing = Code | builtin:lessons/files/loop.frag\n"
    "picture = Plain | plain\npicture = Loop | plain --shader builtin:loop.spv\n"
    "picture = Levels | plain --shader builtin:levels.spv\npicture = City | city\n"
    "[answer]\ntext = So.\n[runs]\nwide = Wide | render --size 300x16\n"
    "[exercise Guess]\ntext = How many?\nrows = wide\ncolumn = N | pixels\nsolution = Many.\n";

START_TEST(each_picture_has_its_own_shader_and_an_answer_waits_for_the_next_page) {
    static const SlideKind kinds[] = {
        SLIDE_BLANK, SLIDE_ILLUSTRATION, SLIDE_LISTING,  SLIDE_SCENE, SLIDE_SCENE, SLIDE_SCENE,
        SLIDE_SCENE, SLIDE_BLANK,        SLIDE_QUESTION, SLIDE_SCENE, SLIDE_TABLE, SLIDE_ENDING};
    enum { COUNT = sizeof kinds / sizeof *kinds, FIRST_SCENE = 3 };
    write_scratch("l.ini", class_lesson, strlen(class_lesson));
    User *user = user_open("--lesson l.ini");
    user_resize(user, 480, 300);
    ck_assert_uint_eq(user->viewer.tour->count, COUNT);
    uint64_t seen[COUNT] = {0};
    for (uint32_t page = 0; page < COUNT; page++, user_key(user, SDLK_PAGEDOWN)) {
        const Slide *slide = tour_slide(user->viewer.tour);
        ck_assert_int_eq(slide->kind, kinds[page]);
        ck_assert(slide->kind != SLIDE_QUESTION || !slide->ends_step);
        ck_assert_str_eq(user->viewer.notice.text.message, "");
        if (slide->kind != SLIDE_SCENE) continue;
        if (slide->step->kind == STEP_EXERCISE)
            ck_assert_uint_eq(user->viewer.snapshot->request.render.width, 300);
        seen[page] = user_picture_hash(user);
        for (uint32_t other = 0; other < page; other++) ck_assert_uint_ne(seen[other], seen[page]);
    }
    while (page_of(user) > FIRST_SCENE) user_key(user, SDLK_PAGEUP);
    ck_assert_uint_eq(user_picture_hash(user), seen[FIRST_SCENE]);
    user_close(user);
}
END_TEST

START_TEST(the_commands_that_repeat_a_lesson_work) {
    write_scratch("it's \xC3\xA9 $x.ini", lesson, strlen(lesson));
    user_close(open_lesson("")); /* for its folder and its display */
    const ShellOutput first =
        shell("tilewright lesson it*.ini --size=48x32 --scene builtin:layers");
    const char *again = strstr(first.text, "tilewright lesson");
    const char *view = strstr(first.text, "tilewright view");
    ck_assert_msg(again && view && strstr(first.text, "After 48."), "%s", first.text);
    const ShellOutput second = shell("%.*s", (int)strcspn(again, "\n"), again);
    ck_assert_str_eq(second.text, first.text);
    const ShellOutput shown =
        shell("%.*s --page 2 -o page.png && test -s page.png", (int)strcspn(view, "\n"), view);
    ck_assert_msg(shown.status == 0, "%s", shown.text);
}
END_TEST

static const char *const slips[][2] = {
    {"--lesson overdarw", "the nearest is 'overdraw'"},
    {"--lesson msaa --page 50", "the lesson has 20 pages"},
    {"--lesson msaa builtin:chart", "from --scene"},
    {"--lesson msaa --overlay overdraw", "its own overlays"},
    {"--lesson unchanged --scene builtin:chart", "its own scenes"},
    {"--lesson ./l.ini -o l.ini", "it is the lesson"},
    {"--page 2", "go with --lesson"},
};

START_TEST(slips_are_named) {
    write_scratch("l.ini", lesson, strlen(lesson));
    const ShellOutput output = shell("cd '%s' && SDL_VIDEODRIVER=dummy tilewright view %s",
                                     scratch_path(".").text, slips[_i][0]);
    ck_assert_msg(output.status == 2 && strstr(output.text, slips[_i][1]), "%s", output.text);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, keys_buttons_and_clicks_turn_the_pages);
    tcase_add_test(tests, the_camera_is_free_and_stays_between_pictures_of_a_scene);
    tcase_add_test(tests, a_picture_about_its_pixels_keeps_its_size);
    tcase_add_test(tests, each_picture_has_its_own_shader_and_an_answer_waits_for_the_next_page);
    tcase_add_test(tests, the_commands_that_repeat_a_lesson_work);
    tcase_add_loop_test(tests, slips_are_named, 0, sizeof slips / sizeof *slips);
}
