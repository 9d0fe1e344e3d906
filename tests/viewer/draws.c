/* The tab of passes and draws. */
#include <string.h>

#include "tests/viewer/user.h"

static bool shows(const User *user, const char *control) {
    return ui_find(&user->viewer.ui, control).width > 0;
}

START_TEST(a_pass_shows_each_of_its_attachments) {
    User *user = user_open("builtin:layers:2 --shading deferred");
    const uint64_t plain = user_picture_hash(user);
    ck_assert(!user->viewer.snapshot->request.itemized);
    user_click(user, "Draws");
    user_click(user, "passes/1");
    user_click(user, "depth");
    const uint64_t depth = user_picture_hash(user);
    ck_assert_uint_ne(depth, plain);
    user_key(user, SDLK_v);
    ck_assert_uint_eq(user->viewer.snapshot->pane_count, TW_BACKEND_COUNT);
    user_key(user, SDLK_v);
    ck_assert_uint_eq(user_picture_hash(user), depth);
    user_key(user, SDLK_c);
    char *command = SDL_GetClipboardText();
    ck_assert_ptr_nonnull(strstr(command, "--pass 1 --attachment depth"));
    SDL_free(command);
    user_key(user, SDLK_ESCAPE); /* which closes the message */
    user_click(user, "The finished picture");
    ck_assert_uint_eq(user_picture_hash(user), plain);
    user_close(user);
}
END_TEST

START_TEST(a_draw_is_highlighted_with_its_state_and_textures) {
    User *user = user_open("builtin:atrium --gpu mali-g71");
    const uint64_t plain = user_picture_hash(user);
    user_click(user, "Draws");
    const Sheet *draws = &user->viewer.snapshot->blame.sheets[BLAME_DRAWS];
    const UiName first = ui_name("draws/%s", sheet_row(draws, 0)[BLAME_PLACE].text);
    user_click(user, first.text);
    ck_assert_uint_ne(user_picture_hash(user), plain);
    const DrawDetails *details = &user->viewer.snapshot->details;
    uint32_t thumbnails = 0;
    for (uint32_t i = 0; i < details->count; i++)
        thumbnails += !!details->lines[i].thumbnail.pixels;
    ck_assert_uint_gt(thumbnails, 0);
    user_click(user, "Blending");
    user_click(user, first.text);
    ck_assert_uint_eq(user_picture_hash(user), plain);
    user_click(user, "rank/Textures");
    user_click(user, "textures/#0");
    ck_assert(shows(user, "modeled time"));
    ck_assert_int_lt(ui_find(&user->viewer.ui, "modeled time").y,
                     ui_find(&user->viewer.ui, "frame time").y);
    user_close(user);
}
END_TEST

START_TEST(advice_lasts_until_the_frame_changes) {
    User *user = user_open("builtin:layers:8 --gpu gtx1080");
    user_click(user, "Draws");
    user_click(user, "Find advice");
    ck_assert_uint_gt(user->viewer.advice.count, 0);
    user_click(user, "back_to_front/0");
    ck_assert(user->viewer.snapshot->request.draw && user->viewer.advice.count);
    user_key(user, SDLK_n);
    ck_assert(!user->viewer.advice.count && !user->viewer.is_advised);
    user_close(user);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_pass_shows_each_of_its_attachments);
    tcase_add_test(tests, a_draw_is_highlighted_with_its_state_and_textures);
    tcase_add_test(tests, advice_lasts_until_the_frame_changes);
}
