/* Files in and out: drops, screenshots, tables and the copied command. */
#include <stdlib.h>
#include <string.h>

#include "images/picture.h"
#include "tests/viewer/user.h"

static const char triangle[] =
    "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
    "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\","
    "\"min\":[0,0,0],\"max\":[1,1,0]}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
    "\"buffers\":[{\"byteLength\":36,\"uri\":\"data:application/octet-stream;base64,"
    "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}";

START_TEST(dropped_file_opens_and_its_name_stays_text) {
    static const char *const names[] = {"it's a $(false) \"m\u00F6del\";*.gltf", "-dash.gltf"};
    User *user = user_open("builtin:lights --eye 9,9,9 --near 5 --background=#203040");
    write_scratch(names[_i], triangle, strlen(triangle));
    user_drop(user, names[_i]);
    const tw_counters *counters = &user->viewer.snapshot->panes[0].frame.result.counters;
    ck_assert_uint_eq(counters->value[TW_COUNTER_TRIANGLES_IN], 1);
    ck_assert_uint_gt(counters->value[TW_COUNTER_PIXELS_COVERED], 10000);
    ck_assert_ptr_nonnull(strstr(SDL_GetWindowTitle(user->viewer.window.handle), names[_i]));
    user_check_command(user);
    user_choose(user, "Showing", "chart");
    ck_assert_str_eq(user->viewer.snapshot->scene->asked.name, "builtin:chart");
    user_check_command(user);
    user_close(user);
}
END_TEST

START_TEST(bad_file_shows_its_message_and_leaves_the_scene) {
    User *user = user_open("builtin:lights");
    user_drag(user, SDL_BUTTON_LEFT, (SDL_Point){100, 100}, (SDL_Point){150, 120});
    const uint64_t before = user_picture_hash(user);
    user_drop(user, write_scratch("cut.gltf", triangle, 40).text);
    ck_assert(user->viewer.notice.trouble);
    ck_assert_ptr_nonnull(strstr(user->viewer.notice.text.message, "cut.gltf"));
    ck_assert_uint_ne(user_picture_hash(user), before);
    user_click(user, "notice");
    ck_assert_uint_eq(user_picture_hash(user), before);
    user_check_command(user);
    user_close(user);
}
END_TEST

START_TEST(saving_never_overwrites) {
    User *user = user_open("builtin:lights");
    const uint64_t shown = user_picture_hash(user);
    write_scratch("tilewright-001.png", "mine", 4);
    write_scratch("tilewright-001.csv", "mine", 4);
    user_click(user, "Save PNG");
    user_key(user, SDLK_t);
    ck_assert_str_eq(shell("cat tilewright-001.png tilewright-001.csv").text, "minemine");

    tw_pixels picture;
    uint64_t saved;
    ck_assert(picture_read("tilewright-002.png", &picture, NULL));
    ck_assert(picture_hash(&picture, &saved, NULL));
    ck_assert_uint_eq(saved, shown);
    picture_free(&picture);
    const ShellOutput output = shell("tilewright render builtin:lights --size 400x356 "
                                     "--tile-stats tiles.csv && cmp tiles.csv tilewright-002.csv");
    ck_assert_msg(output.status == 0, "%.900s", output.text);
    user_close(user);
}
END_TEST

START_TEST(command_repeats_the_overlays) {
    User *user = user_open("builtin:lights --overlay overdraw,bins");
    user_click(user, "colors/magma");
    user_click(user, "Lock range");
    user_key(user, SDLK_p);
    user_key(user, SDLK_c);
    char *command = SDL_GetClipboardText();
    const ShellOutput output = shell("%s && tilewright diff view.png tilewright-001.png", command);
    ck_assert_msg(output.status == 0, "%s: %.500s", command, output.text);
    SDL_free(command);
    user_close(user);
}
END_TEST

static void save_shader(const char *body) {
    char source[512];
    snprintf(source, sizeof source,
             "#include <tilewright/surface.h>\n"
             "void tw_shade(const tw_fragment_batch *batch, const tw_surface *surface, tw_lanes "
             "*color) {\n    TW_EACH_LANE(i, batch) %s;\n}\n",
             body);
    ck_assert_int_eq(
        rename(write_scratch("next.c", source, strlen(source)).text, scratch_path("mine.c").text),
        0);
}

/* Nothing but the save may wake the viewer. */
static void wait_for_notice(User *user, const char *text) {
    while (!strstr(user->viewer.notice.text.message, text))
        ck_assert(viewer_step(&user->viewer, NULL));
    user_click(user, "notice");
    /* A request of our own comes back only after the thread's. */
    user_key(user, SDLK_RETURN);
}

START_TEST(saved_shader_reloads_and_a_broken_one_shows_its_error) {
    save_shader("color[0][i] = 1");
    User *user = user_open("builtin:lights --shader mine.c");
    const uint64_t red = user_picture_hash(user);
    user_check_command(user);
    save_shader("color[0][i] = misspelled");
    wait_for_notice(user, "misspelled");
    ck_assert_uint_eq(user_picture_hash(user), red);
    save_shader("color[1][i] = 1.0F");
    wait_for_notice(user, "Reloaded mine.c");
    ck_assert_uint_ne(user_picture_hash(user), red);
    user_check_command(user);
    user_click(user, "Pipeline");
    user_choose(user, "Shader", "lit");
    user_check_command(user);
    user_close(user);
}
END_TEST

static void save_glsl(const char *body) {
    char source[256];
    snprintf(source, sizeof source, "layout(location = 0) out vec4 color;\nvoid main() { %s; }\n",
             body);
    ck_assert_int_eq(
        rename(write_scratch("next", source, strlen(source)).text, scratch_path("mine.frag").text),
        0);
}

START_TEST(saved_glsl_reloads_and_survives_errors_and_endless_loops) {
    save_glsl("color = vec4(1, 0, 0, 1)");
    User *user = user_open("builtin:lights --shader mine.frag");
    const uint64_t red = user_picture_hash(user);
    user_check_command(user);
    save_glsl("color = misspelled");
    wait_for_notice(user, "mine.frag:2: 'misspelled'");
    ck_assert_uint_eq(user_picture_hash(user), red);
    save_glsl("color = gl_FragCoord; while (color.x > 0) color.x += 1");
    wait_for_notice(user, "may never end");
    ck_assert(user->viewer.notice.trouble); /* the next frame was stopped too */
    save_glsl("color = vec4(0, 1, 0, 1)");
    wait_for_notice(user, "Reloaded mine.frag");
    ck_assert_uint_ne(user_picture_hash(user), red);
    user_check_command(user);
    user_close(user);
}
END_TEST

START_TEST(scene_camera_is_followed_until_it_is_moved) {
    static const char *const lenses[] = {
        "\"type\":\"perspective\",\"perspective\":{\"yfov\":0.7,\"znear\":0.1}",
        "\"type\":\"orthographic\",\"orthographic\":{\"xmag\":2,\"ymag\":2,\"znear\":0.1,\"zfar\":"
        "9}"};
    char text[1024];
    snprintf(
        text, sizeof text,
        "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0,1]}],\"nodes\":[{\"mesh\":0},"
        "{\"camera\":0,\"translation\":[0,0,4],\"rotation\":[0,0,0.6,0.8]}],\"cameras\":[{%s}],%s",
        lenses[_i], strstr(triangle, "\"meshes\""));
    write_scratch("rolled.gltf", text, strlen(text));
    User *user = user_open("rolled.gltf --camera 0");
    const uint64_t own = user_picture_hash(user);
    user_check_command(user);
    user_drag(user, SDL_BUTTON_LEFT, (SDL_Point){100, 100}, (SDL_Point){130, 110});
    ck_assert_uint_ne(user_picture_hash(user), own);
    user_check_command(user);
    user_click(user, "Reset");
    ck_assert_uint_eq(user_picture_hash(user), own);
    user_drop(user, "builtin:lights");
    ck_assert(!user->viewer.notice.trouble);
    user_check_command(user);
    user_close(user);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, dropped_file_opens_and_its_name_stays_text, 0, 2);
    tcase_add_test(tests, bad_file_shows_its_message_and_leaves_the_scene);
    tcase_add_loop_test(tests, scene_camera_is_followed_until_it_is_moved, 0, 2);
    tcase_add_test(tests, saving_never_overwrites);
    tcase_add_test(tests, command_repeats_the_overlays);
    tcase_add_test(tests, saved_shader_reloads_and_a_broken_one_shows_its_error);
    if (getenv("GLSLANG"))
        tcase_add_test(tests, saved_glsl_reloads_and_survives_errors_and_endless_loops);
}
