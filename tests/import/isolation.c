/* A helper that misbehaves, and replies that lie. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scenes/bounds.h"
#include "scenes/import/import.h"
#include "scenes/import/process.h"
#include "scenes/import/wire.h"
#include "scenes/load.h"
#include "tests/gltf/rules.h"
#include "tests/support.h"

START_TEST(a_failing_helper_is_an_error) {
    static const char *const cases[][2] = {
        {"#!/bin/sh\nulimit -c 0\nkill -SEGV $$\n", "crashed"},
        {"#!/bin/sh\nulimit -c 0\nulimit -S -t $5\nwhile :; do :; done\n",
         "stopped after 1 s of CPU"},
        {"#!/bin/sh\nexec yes\n", "too large"},
        {"#!/bin/sh\nexit 3\n", "status 3"},
    };
    TestPath helper = write_scratch("helper", cases[_i][0], strlen(cases[_i][0]));
    ck_assert_int_eq(chmod(helper.text, 0700), 0);
    ImportLimits limits = {1 << 20, strstr(cases[_i][1], "stopped") ? 1 : 100};
    ImportReply reply = {0};
    tw_error error;
    ck_assert(!import_run_helper(helper.text, "a.dae", &(LoadOptions){0}, limits, &reply, &error));
    ck_assert_msg(strstr(error.message, cases[_i][1]), "%s", error.message);
    free(reply.bytes);
}
END_TEST

static size_t write_triangle_reply(char **bytes) {
    Scene scene = {0};
    ck_assert_ptr_nonnull(scene_add_material(&scene, "paint"));
    SceneNode *node = scene_add_node(&scene, "node", SCENE_NONE);
    ScenePrimitive *primitive = scene_add_primitive(&scene);
    ck_assert(node && primitive);
    node->primitive_count = 1;
    *primitive = (ScenePrimitive){.vertex_count = 3,
                                  .triangle_count = 1,
                                  .indices = calloc(3, sizeof(uint32_t)),
                                  .positions = calloc(9, sizeof(float))};
    size_t size;
    Wire wire = {.output = open_memstream(bytes, &size)};
    ck_assert(wire.output && wire_scene(&wire, &scene));
    fclose(wire.output);
    scene_free(&scene);
    return size;
}

/* Returns whether the reply was accepted, in which case it must be safe to use. */
static bool read_reply(const char *bytes, size_t size) {
    Scene scene = {0};
    bool accepted = wire_scene(&(Wire){.input = (const uint8_t *)bytes, .remaining = size}, &scene);
    if (accepted) {
        const ScenePrimitive *primitive = scene.primitives;
        for (int i = 0; i < 3; i++) ck_assert_uint_lt(primitive->indices[i], 3);
        ck_assert_uint_eq(primitive->material, 0);
        ck_assert_int_eq(scene.nodes->parent, SCENE_NONE);
        ck_assert_uint_le(scene.nodes->first_primitive + scene.nodes->primitive_count, 1);
        ck_assert_int_eq(scene.materials->maps[SCENE_MAP_BASE_COLOR].image, SCENE_NONE);
    }
    scene_free(&scene);
    return accepted;
}

START_TEST(a_damaged_reply_is_refused_or_harmless) {
    char *bytes;
    size_t size = write_triangle_reply(&bytes);
    ck_assert(read_reply(bytes, size));
    for (size_t i = 0; i < size; i++) {
        ck_assert(!read_reply(bytes, i));
        uint8_t *byte = (uint8_t *)bytes + i;
        for (int bit = 0; bit < 8; bit++) {
            *byte ^= (uint8_t)(1 << bit);
            read_reply(bytes, size);
            *byte ^= (uint8_t)(1 << bit);
        }
    }
    free(bytes);
}
END_TEST

START_TEST(an_error_with_no_text_is_a_damaged_reply) {
    char *bytes;
    size_t size;
    Wire wire = {.output = open_memstream(&bytes, &size)};
    wire_message(&wire, &(WireMessage){.kind = WIRE_ERROR});
    fclose(wire.output);
    Scene scene = {0};
    tw_error error;
    ck_assert(!import_read_reply(&scene, (uint8_t *)bytes, size, "a.dae", &(LoadOptions){0}, NULL,
                                 &error));
    ck_assert_str_eq(error.message, "the importer's reply is damaged");
    free(bytes);
}
END_TEST

START_TEST(an_unknown_extension_lists_the_formats) {
    Scene scene;
    tw_error error;
    ck_assert(!scene_load(&scene, write_scratch("a.blend", "BLENDER", 7).text, NULL, NULL, &error));
    ck_assert_ptr_nonnull(strstr(error.message, ".glb, .obj, .ply, .stl, .fbx, .dae or .3mf"));
}
END_TEST

START_TEST(a_helper_that_waits_for_the_cpu_is_not_stopped) {
    static const char script[] = "#!/bin/sh\nsleep 1.5\nprintf done\n";
    const TestPath helper = write_scratch("helper", script, strlen(script));
    ck_assert_int_eq(chmod(helper.text, 0700), 0);
    ImportReply reply = {0};
    ck_assert(import_run_helper(helper.text, "a.dae", &(LoadOptions){0}, (ImportLimits){1 << 20, 1},
                                &reply, NULL));
    ck_assert_uint_eq(reply.size, 4);
    free(reply.bytes);
}
END_TEST

/* The helper's reply fills a pipe that stays open here, so only its parent's death can end it. */
START_TEST(the_helper_ends_with_its_parent) {
    char helper[PATH_MAX];
    if (!import_find_helper(helper, NULL)) return;
    const TestPath model = scratch_path("nodes.dae");
    FILE *file = fopen(model.text, "w");
    fputs("<COLLADA><library_geometries><geometry id='g'><mesh><source id='s'>"
          "<float_array id='a' count='9'>0 0 0 1 0 0 0 1 0</float_array><technique_common>"
          "<accessor source='#a' count='3' stride='3'><param name='X'/><param name='Y'/>"
          "<param name='Z'/></accessor></technique_common></source><vertices id='v'>"
          "<input semantic='POSITION' source='#s'/></vertices><triangles count='1'>"
          "<input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p></triangles></mesh>"
          "</geometry></library_geometries><library_visual_scenes><visual_scene id='w'>",
          file);
    for (int i = 0; i < 2000; i++) fputs("<node><instance_geometry url='#g'/></node>", file);
    fputs("</visual_scene></library_visual_scenes>"
          "<scene><instance_visual_scene url='#w'/></scene></COLLADA>",
          file);
    ck_assert_int_eq(fclose(file), 0);
    int ends[2], status;
    ck_assert(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 && pipe(ends) == 0);
    const pid_t parent = fork();
    if (parent == 0) {
        dup2(ends[1], STDOUT_FILENO);
        if (fork() == 0) execl(helper, helper, model.text, "", "", "4000000000", "100", "", NULL);
        pause();
    }
    ck_assert_int_eq(read(ends[0], &(char){0}, 1), 1);
    ck_assert(kill(parent, SIGKILL) == 0 && waitpid(parent, NULL, 0) == parent);
    ck_assert(wait(&status) > 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}
END_TEST

/* The helper's reply for a model with a skin, a morph target and every kind of channel. */
START_TEST(a_damaged_animation_is_refused_or_can_be_played) {
    uint8_t *bytes;
    size_t size;
    ck_assert(file_read(source_path("tests/fuzz/seeds/wire/moving.bin").text, &bytes, &size, NULL));
    TestRandom random = {20};
    int accepted = 0;
    enum { TRIALS = 3000 };
    for (int i = 0; i < TRIALS; i++) {
        uint8_t *byte = bytes + random_below(&random, (uint32_t)size);
        const uint8_t bit = (uint8_t)(1 << random_below(&random, 8));
        *byte ^= bit;
        Scene scene = {0};
        if (import_read_reply(&scene, bytes, size, "a.fbx", &(LoadOptions){0}, NULL, NULL)) {
            const char *rule = scene_broken_rule(&scene);
            ck_assert_msg(!rule, "%s", rule);
            scene_finish(&scene);
            scene_pose(&scene, 0.5);
            bounds_tight(&scene);
            accepted++;
        }
        scene_free(&scene);
        *byte ^= bit;
    }
    ck_assert(accepted > 0 && accepted < TRIALS);
    free(bytes);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_helper_that_waits_for_the_cpu_is_not_stopped);
    tcase_add_test(tests, the_helper_ends_with_its_parent);
    tcase_add_loop_test(tests, a_failing_helper_is_an_error, 0, 4);
    tcase_add_test(tests, a_damaged_reply_is_refused_or_harmless);
    tcase_add_test(tests, a_damaged_animation_is_refused_or_can_be_played);
    tcase_add_test(tests, an_error_with_no_text_is_a_damaged_reply);
    tcase_add_test(tests, an_unknown_extension_lists_the_formats);
}
