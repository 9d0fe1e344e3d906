/* What can be chosen about a model without a restart. */
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/viewer/user.h"
#include "viewer/navigation.h"

enum { CLIP_COUNT = 40 }; /* more than a menu shows at once */

/* Two triangles of one name under a group, with a camera, a variant and many clips. The last clip
   alone moves the second triangle. */
static void write_model(const char *name) {
    static const float numbers[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2, 1.5F, 0, 0, 1.5F, 1, 0};
    write_scratch("model.bin", numbers, sizeof numbers);
    char text[8192];
    int length = snprintf(
        text, sizeof text,
        "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0,3]}],'nodes':[{'name':'group',"
        "'children':[1,2]},{'name':'twin','mesh':0},{'name':'twin','mesh':0,'translation':[1.5,0,0]"
        "},{'name':'the $eye','camera':0,'translation':[1,0,5]}],'cameras':[{'type':'perspective',"
        "'perspective':{'yfov':0.7,'znear':0.1}}],'extensionsUsed':['KHR_materials_variants'],"
        "'extensions':{'KHR_materials_variants':{'variants':[{'name':'red'}]}},'materials':[{},"
        "{'pbrMetallicRoughness':{'baseColorFactor':[1,0,0,1]}}],'meshes':[{'primitives':[{"
        "'attributes':{'POSITION':0},'material':0,'extensions':{'KHR_materials_variants':{"
        "'mappings':[{'material':1,'variants':[0]}]}}}]}],'accessors':[{'bufferView':0,"
        "'componentType':5126,'count':3,'type':'VEC3','min':[0,0,0],'max':[1,1,0]},{'bufferView':0,"
        "'byteOffset':36,'componentType':5126,'count':2,'type':'SCALAR','min':[0],'max':[2]},"
        "{'bufferView':0,'byteOffset':44,'componentType':5126,'count':2,'type':'VEC3'}],"
        "'bufferViews':[{'buffer':0,'byteLength':68}],'buffers':[{'byteLength':68,"
        "'uri':'model.bin'}],'animations':[");
    for (int i = 1; i <= CLIP_COUNT; i++) {
        length += snprintf(text + length, sizeof text - (size_t)length,
                           "{'samplers':[{'input':1,'output':2}],'channels':[{'sampler':0,'target':"
                           "{'node':%d,'path':'translation'}}]}%s",
                           i < CLIP_COUNT ? 1 : 2, i < CLIP_COUNT ? "," : "]}");
    }
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    write_scratch(name, text, (size_t)length);
}

static User *open_model(const char *options) {
    write_model("model.gltf");
    return user_open(ui_name("model.gltf --threads 1%s", options).text);
}

static uint64_t triangles(const User *user) {
    return user->viewer.snapshot->panes[0].frame.result.counters.value[TW_COUNTER_TRIANGLES_IN];
}

static bool shows(const User *user, const char *control) {
    return ui_find(&user->viewer.ui, control).width > 0;
}

static const char *scene_name(const User *user) {
    return screen_scene_title(user->viewer.snapshot->scene->asked.name);
}

START_TEST(a_variant_keeps_the_camera_and_the_hidden_nodes) {
    User *user = open_model("");
    user_drag(user, SDL_BUTTON_LEFT, (SDL_Point){100, 100}, (SDL_Point){120, 110});
    user_click(user, "Nodes");
    user_click(user, "node/1");
    const uint64_t plain = user_picture_hash(user);
    user_click(user, "Scene");
    user_choose(user, "Variant", "red");
    ck_assert_uint_ne(user_picture_hash(user), plain);
    ck_assert_uint_eq(triangles(user), 1);
    user_check_command(user);
    user_choose(user, "Variant", "default");
    ck_assert_uint_eq(user_picture_hash(user), plain);
    user_close(user);
}
END_TEST

START_TEST(the_last_of_many_clips_plays) {
    User *user = open_model("");
    user_click(user, "Animation");
    ck_assert(!shows(user, "menu/Animation 39"));
    user_wheel(user, -20);
    user_click(user, "menu/Animation 39");
    ck_assert(user->viewer.playing);
    user_click(user, "time");
    const double seconds = user->viewer.request.seconds;
    const SceneNode *nodes = user->viewer.snapshot->scene->player.scene.nodes;
    ck_assert_double_eq_tol(seconds, 1, 0.1); /* the slider spans the clip */
    ck_assert_double_eq(nodes[1].world.m[1][3], 0);
    ck_assert_double_eq_tol(nodes[2].world.m[1][3], seconds / 2, 1e-6);
    user_check_command(user);
    user_close(user);
}
END_TEST

START_TEST(the_files_camera_and_the_up_axis_replace_the_given_view) {
    User *user = open_model(" --eye 3,3,3");
    const Camera *camera = &user->viewer.request.camera;
    user_choose(user, "Camera", "the $eye");
    ck_assert(camera->eye.x == 1 && camera->eye.z == 5);
    user_check_command(user);
    user_drag(user, SDL_BUTTON_LEFT, (SDL_Point){100, 100}, (SDL_Point){120, 110});
    const uint32_t loads = user->viewer.load_count;
    user_choose(user, "Camera", "the $eye");
    ck_assert(navigation_follows_node(camera) && user->viewer.load_count == loads);
    user_choose(user, "Camera", "free");
    user_choose(user, "Up axis", "z");
    const ShellOutput output =
        shell("tilewright render model.gltf --size 400x356 --up z --stats -");
    ck_assert_uint_eq(user_picture_hash(user), shell_hash(&output));
    user_check_command(user);
    user_close(user);
}
END_TEST

START_TEST(nodes_hide_and_come_back) {
    User *user = open_model(" --hide twin --shadows rays");
    ck_assert_uint_eq(triangles(user), 0);
    user_click(user, "Nodes");
    user_click(user, "node/2");
    ck_assert_uint_eq(triangles(user), 1);
    user_check_command(user);
    user_click(user, "Show all");
    ck_assert_uint_eq(triangles(user), 2);
    user_click(user, "node/0/fold");
    ck_assert(!shows(user, "node/1") && shows(user, "node/3"));
    user_click(user, "node/0");
    ck_assert_uint_eq(triangles(user), 0);
    user_drop(user, "model.gltf");
    ck_assert_uint_eq(triangles(user), 2);
    user_close(user);
}
END_TEST

static void write_panorama(const char *name) {
    static const char bytes[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n"
                                "\x80\x20\x20\x81\x20\x80\x20\x81";
    write_scratch(name, bytes, sizeof bytes - 1);
}

START_TEST(each_control_of_the_look_changes_the_picture_and_the_command) {
    static const char *const switches[] = {"Exposure/more", "Shadows", "Ground shadow"};
    User *user = open_model("");
    user_click(user, "Look");
    uint64_t before = user_picture_hash(user);
    for (size_t i = 0; i < SDL_arraysize(switches); i++) {
        user_click(user, switches[i]);
        user_move(user, 0, 0);
        ck_assert_msg(user_picture_hash(user) != before, "%s", switches[i]);
        before = user_picture_hash(user);
    }
    user_click(user, "Ambient occlusion");
    user_type(user, "Color", "#204060");
    const Rgba corner = user->viewer.window.canvas.pixels[0];
    ck_assert(corner.r == 0x20 && corner.g == 0x40 && corner.b == 0x60);
    user_type(user, "Color", "blue");
    ck_assert_ptr_nonnull(strstr(user->viewer.notice.text.message, "hexadecimal"));
    user_check_command(user);
    user_close(user);
}
END_TEST

START_TEST(what_showcase_chose_can_be_taken_back) {
    User *user = open_model(" --showcase");
    user_check_command(user);
    user_click(user, "Look");
    user_click(user, "MSAA/1");
    user_click(user, "Ground shadow");
    user_choose(user, "Background", "default");
    user_check_command(user);
    user_close(user);
}
END_TEST

START_TEST(a_dropped_panorama_is_the_environment) {
    User *user = open_model("");
    const uint64_t studio = user_picture_hash(user);
    user_drop(user, write_scratch("bad.hdr", "no", 2).text);
    ck_assert(user->viewer.notice.trouble && !user->viewer.request.render.environment);
    user_click(user, "notice");
    ck_assert_uint_eq(user_picture_hash(user), studio);
    write_panorama("sky light.HDR");
    user_drop(user, "sky light.HDR");
    ck_assert_uint_ne(user_picture_hash(user), studio);
    user_click(user, "Look");
    user_choose(user, "Background", "environment");
    user_check_command(user);
    user_choose(user, "Background", "default");
    user_choose(user, "Environment", "studio");
    ck_assert_uint_eq(user_picture_hash(user), studio);
    user_close(user);
}
END_TEST

START_TEST(the_chooser_opens_by_click_and_by_typing) {
    static const char triangle[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    User *user = open_model("");
    ck_assert_int_eq(mkdir("my parts", 0700), 0);
    write_scratch("my parts/b\u00E9.obj", triangle, strlen(triangle));
    write_scratch("my parts/a b\u00E9.obj", triangle, strlen(triangle));
    user_click(user, "Open");
    ck_assert(shows(user, "file/model.gltf") && !shows(user, "file/model.bin"));
    user_click(user, "file/my parts");
    user_click(user, "file/a b\u00E9.obj");
    ck_assert_str_eq(scene_name(user), "a b\u00E9.obj");

    user_press(user, (SDL_Keysym){SDL_SCANCODE_O, SDLK_o, KMOD_LCTRL, 0});
    user_text(user, "b\u00E9\u00E9");
    user_key(user, SDLK_b); /* no key acts on the picture meanwhile */
    user_key(user, SDLK_BACKSPACE);
    user_text(user, ".obj");
    user_key(user, SDLK_RETURN);
    ck_assert_str_eq(scene_name(user), "b\u00E9.obj");
    ck_assert_int_eq(user->viewer.request.gpu.backend, user->options.run.gpu.backend);

    user_click(user, "Open");
    user_text(user, "missing/");
    ck_assert_ptr_nonnull(strstr(user->viewer.chooser.trouble.message, "No such file"));
    user_key(user, SDLK_BACKSPACE);
    user_click(user, "Up");
    user_key(user, SDLK_DOWN);
    user_key(user, SDLK_RETURN);
    ck_assert_str_eq(scene_name(user), "model.gltf");
    user_close(user);
}
END_TEST

/* Holds up a load at the moment that it reads a file. */
typedef struct Gate {
    sem_t reached, opened;
} Gate;

static void wait_at_gate(void *user, const char *path, const char *role) {
    (void)role;
    Gate *gate = user;
    if (!strstr(path, "model.bin")) return;
    sem_post(&gate->reached);
    sem_wait(&gate->opened);
}

START_TEST(a_load_is_cancelled_while_its_reader_is_stuck) {
    write_model("model.gltf");
    User *user = user_open("builtin:chart");
    Viewer *viewer = &user->viewer;
    const uint64_t before = user_picture_hash(user);
    Gate gate;
    ck_assert(sem_init(&gate.reached, 0, 0) == 0 && sem_init(&gate.opened, 0, 0) == 0);
    user->options.run.load.inputs = (FileSink){wait_at_gate, &gate};
    user_push_drop("model.gltf");
    while (!shows(user, "Cancel")) ck_assert(viewer_step(viewer, NULL));
    sem_wait(&gate.reached);
    if (_i) {
        const Rect button = ui_find(&viewer->ui, "Cancel");
        user_push_click(button.x + 2, button.y + 2, 1);
        user_settle(user);
    } else {
        user_key(user, SDLK_ESCAPE);
    }
    ck_assert_uint_eq(user_picture_hash(user), before);
    user_drop(user, "builtin:straws");
    ck_assert_str_eq(scene_name(user), "straws");
    sem_post(&gate.opened);
    user_key(user, SDLK_RETURN);
    ck_assert(!viewer->notice.text.message[0]);
    user_close(user);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_variant_keeps_the_camera_and_the_hidden_nodes);
    tcase_add_test(tests, the_last_of_many_clips_plays);
    tcase_add_test(tests, the_files_camera_and_the_up_axis_replace_the_given_view);
    tcase_add_test(tests, nodes_hide_and_come_back);
    tcase_add_test(tests, each_control_of_the_look_changes_the_picture_and_the_command);
    tcase_add_test(tests, what_showcase_chose_can_be_taken_back);
    tcase_add_test(tests, a_dropped_panorama_is_the_environment);
    tcase_add_test(tests, the_chooser_opens_by_click_and_by_typing);
    tcase_add_loop_test(tests, a_load_is_cancelled_while_its_reader_is_stuck, 0, 2);
}
