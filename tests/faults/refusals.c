/* Whichever allocation or thread is refused, the result is an error or the usual one. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "scenes/load.h"
#include "tests/cli/run.h"
#include "tests/core/harness.h"
#include "tests/faults/allocator.h"
#include "tests/faults/scene.h"
#include "tilewright/model_data.h"

static TestPath save_busy_model(void) {
    Model model = model_busy();
    return model_save(&model, "model.gltf");
}

static bool load_and_play(const void *scene, uint64_t *hash, tw_error *error) {
    return render_and_hash(scene, "--size 24x24 --threads 1 --time 0.5 --gpu vega64", hash, error);
}

START_TEST(a_scene_and_a_preset_load) {
    const TestPath model = save_busy_model(), texture = scratch_path("texture.png");
    const char *const scenes[] = {model.text, texture.text, "builtin:layers:3",
                                  "builtin:trianglebin"};
    ck_assert_uint_gt(refuse_each_request(scenes[_i], load_and_play, scenes[_i]), 100);
}
END_TEST

static bool play(const void *subject, uint64_t *hash, tw_error *error) {
    Session *session = (Session *)subject;
    const RunRequest request = session->request;
    return play_and_hash(session, &request, hash, error);
}

static void refuse_while_rendering(const char *scene, const char *words) {
    char text[256];
    snprintf(text, sizeof text, "--size 24x24 --threads 1 %s", words);
    Options options;
    Session session = {0};
    tw_error error;
    EXPECT(options_from_text(&options, scene, text, &error) &&
               session_load(&session, &options.run, &error),
           "%s", error.message);
    ck_assert_uint_gt(refuse_each_request(words, play, &session), 30);
    session_close(&session);
}

static const char *const features[] = {
    "--msaa 4 --frames 3 --fps 5 --threads 3",
    "--shading deferred --lights 4 --set pls=off",
    "--shadows rays --ao 1 --frames 2 --fps 5",
    "--stereo --ids unwritten.png --set pixel-format=rgba16f",
};

START_TEST(a_model_renders_with_each_feature) {
    char options[128];
    snprintf(options, sizeof options, "--backend %s %s",
             tw_backend_describe((tw_backend)(_i % TW_BACKEND_COUNT)).name,
             features[_i / TW_BACKEND_COUNT]);
    refuse_while_rendering(save_busy_model().text, options);
}
END_TEST

static const char *const gpus[] = {"--gpu mali-g71", "--gpu gtx1050", "--gpu vega64 --set hbcc=on",
                                   "--gpu rx9070"};

START_TEST(a_model_renders_through_the_memory_model) {
    refuse_while_rendering(save_busy_model().text, gpus[_i]);
}
END_TEST

static bool build_scene(const void *name, uint64_t *hash, tw_error *error) {
    Scene scene = {0};
    const bool done = scene_load(&scene, name, NULL, NULL, error);
    for (uint32_t i = 0; done && i < scene.primitive_count; i++)
        *hash = *hash * 31 + scene.primitives[i].triangle_count;
    *hash += (uint64_t)scene.node_count << 32 | scene.image_count;
    scene_free(&scene);
    return done;
}

/* The larger ones take long. TILEWRIGHT_SCENE names one to try in place of all these tests. */
static const char *const small_scenes[] = {"builtin:chart", "builtin:game", "builtin:ui"};

START_TEST(a_built_in_scene_is_built_and_rendered) {
    const char *chosen = getenv("TILEWRIGHT_SCENE");
    const char *name = chosen ? chosen : small_scenes[_i];
    ck_assert_uint_gt(refuse_each_request(name, build_scene, name), 10);
    refuse_while_rendering(name, "--backend bifrost --frames 2 --fps 5");
}
END_TEST

static bool render_twice(const void *user, uint64_t *hash, tw_error *error) {
    const TestPath path = scratch_path("texture.png");
    tw_model *model = tw_model_load(
        &(tw_model_desc){.path = path.text, .animated = true, .host = {.threads = 1}}, error);
    if (!model) return false;
    tw_render_desc desc = {24, 24, .backend = *(const tw_backend *)user, .seconds = 0.5};
    bool done = true;
    for (int i = 0; i < 2; i++, desc.samples = 4, desc.lighting = "sun") {
        tw_pixels picture;
        if (!tw_model_render(model, &desc, &picture, error)) {
            done = false;
            tw_error second;
            EXPECT(tw_model_render(model, &desc, &picture, &second), "%s", second.message);
        }
        /* The first attempt is refused nothing. */
        static uint64_t usual[2];
        *hash = pixels_hash(picture);
        if (!usual[i]) usual[i] = *hash;
        EXPECT(*hash == usual[i], "picture %d differs after: %s", i, error->message);
    }
    tw_model_destroy(model);
    return done;
}

START_TEST(the_librarys_model_recovers) {
    save_busy_model();
    ck_assert_uint_gt(refuse_each_request("tw_model", render_twice, &(tw_backend){TESTED_BACKEND}),
                      30);
}
END_TEST

static bool get_data(const void *path, uint64_t *hash, tw_error *error) {
    tw_model *model = tw_model_load(&(tw_model_desc){.path = path, .host = {.threads = 1}}, error);
    if (!model) return false;
    const tw_model_data *first = tw_model_get_data(model, error),
                        *data = tw_model_get_data(model, NULL);
    EXPECT(data, "the model does not recover from: %s", error->message);
    /* The names lie in the scene, which a picture that fails must leave in place. */
    tw_pixels picture;
    const bool done =
        first && tw_model_render(model, &(tw_render_desc){8, .height = 8}, &picture, error);
    for (uint32_t i = 0; i < data->part_count; i++)
        *hash =
            *hash * 31 + tw_mesh_read(data->parts[i].mesh, NULL, 0) + strlen(data->parts[i].name);
    tw_model_destroy(model);
    return done;
}

START_TEST(a_models_data_is_made) {
    const TestPath path = save_busy_model();
    ck_assert_uint_gt(refuse_each_request("tw_model_data", get_data, path.text), 100);
}
END_TEST

static bool write_and_read(const void *picture, uint64_t *hash, tw_error *error) {
    const TestPath path = scratch_path("picture.png");
    unlink(path.text);
    if (!tw_png_write(path.text, picture, error)) {
        EXPECT(access(path.text, F_OK) != 0, "a failure wrote the file");
        return false;
    }
    tw_pixels read;
    const bool done = tw_png_read(path.text, &read, error);
    *hash = pixels_hash(read);
    tw_png_free(&read);
    return done;
}

START_TEST(a_png_is_written_and_read) {
    enum { SIDE = 300 }; /* enough for a second thread */
    static uint32_t texels[SIDE][SIDE];
    for (uint32_t i = 0; i < SIDE * SIDE; i++) texels[i / SIDE][i % SIDE] = i * i;
    const tw_pixels picture = {texels, sizeof *texels, SIDE, SIDE, TW_FORMAT_NONE};
    ck_assert_uint_gt(refuse_each_request("PNG", write_and_read, &picture), 5);
    ck_assert_int_eq(count_scratch_files(), 1);
}
END_TEST

static bool make_objects(const void *user, uint64_t *hash, tw_error *error) {
    static const float corners[3][10] = {{0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}};
    tw_context *context = tw_context_create(&(tw_context_desc){.threads = 4}, error);
    tw_texture *texture = tw_texture_create(&(tw_texture_desc){.width = 4, .height = 4}, error);
    tw_mesh *streamed = NULL,
            *mesh = tw_mesh_create(
                &(tw_mesh_desc){.vertex_count = 3, .attributes = {{corners[0], 10, 0}}}, error);
    const bool done =
        context && texture && mesh &&
        tw_stream_out(context, &(tw_draw){.pipeline = user, .mesh = mesh}, &streamed, NULL, error);
    *hash = tw_mesh_read(streamed, NULL, 0);
    tw_mesh_destroy(streamed);
    tw_mesh_destroy(mesh);
    tw_texture_destroy(texture);
    tw_context_destroy(context);
    return done;
}

START_TEST(objects_and_threads_are_made) {
    const tw_pipeline pipeline = color_pipeline();
    ck_assert_uint_gt(refuse_each_request("objects", make_objects, &pipeline), 12);
}
END_TEST

static Rig *create_busy_rig(tw_backend backend, bool in_memory) {
    Rig *rig = rig_create((RigDesc){backend, .threads = 2});
    TestRandom random = {1};
    for (int i = 0; i < 2; i++)
        rig_random_triangles(rig, color_pipeline(), 2000, 8, &random)->begins_step = in_memory;
    if (in_memory) rig_set(rig, TW_SETTING_PLS, "off");
    return rig;
}

static bool run_pass(const void *user, uint64_t *hash, tw_error *error) {
    const Rig *rig = user;
    const uint64_t usual = rig_hash(rig);
    tw_context *context = tw_context_create(&(tw_context_desc){.threads = 2}, error);
    if (!context) return false;
    const bool done = tw_pass_run(context, &rig->pass, error);
    EXPECT(done || tw_pass_run(context, &rig->pass, NULL), "the context does not recover");
    *hash = rig_hash(rig);
    EXPECT(*hash == usual, "another picture after: %s", error->message);
    tw_context_destroy(context);
    return done;
}

START_TEST(a_context_recovers) {
    for (int in_memory = 0; in_memory < 2; in_memory++) {
        Rig *rig = create_busy_rig(TESTED_BACKEND, in_memory);
        rig_run(rig);
        ck_assert_uint_gt(refuse_each_request("a pass", run_pass, rig), 8);
        rig_destroy(rig);
    }
}
END_TEST

void add_tests(TCase *tests) {
    if (getenv("TILEWRIGHT_SCENE")) {
        tcase_add_test(tests, a_built_in_scene_is_built_and_rendered);
        return;
    }
    tcase_add_loop_test(tests, a_model_renders_with_each_feature, 0,
                        LENGTH(features) * TW_BACKEND_COUNT);
    tcase_add_loop_test(tests, a_model_renders_through_the_memory_model, 0, LENGTH(gpus));
    tcase_add_loop_test(tests, a_scene_and_a_preset_load, 0, 4);
    tcase_add_loop_test(tests, a_built_in_scene_is_built_and_rendered, 0, LENGTH(small_scenes));
    add_backend_test(tests, the_librarys_model_recovers);
    tcase_add_test(tests, a_models_data_is_made);
    tcase_add_test(tests, a_png_is_written_and_read);
    tcase_add_test(tests, objects_and_threads_are_made);
    add_backend_test(tests, a_context_recovers);
}
