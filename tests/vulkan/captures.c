/* A program's captured frame replays to its own pixels and counts, and keeps its labels. */
#include <stdio.h>

#include "capture/capture.h"
#include "tests/vulkan/deferred.h"
#include "tests/vulkan/replays.h"

static DeferredProgram deferred = {96, 64, .frames = 3, .has_labels = true};

static void draw_deferred(void) {
    run_deferred_program(deferred);
}

START_TEST(a_deferred_renderer_replays_on_every_backend) {
    const char *backend = tw_backend_describe(TESTED_BACKEND).name;
    char words[96];
    snprintf(words, sizeof words, "TILEWRIGHT_CAPTURE_FRAME=1 TILEWRIGHT_BACKEND=%s", backend);
    capture_program(words, draw_deferred);
    for (tw_backend other = 0; other < TW_BACKEND_COUNT; other++) {
        snprintf(words, sizeof words, "--backend %s", tw_backend_describe(other).name);
        /* In the program, Bifrost also has the signatures of the frame before. */
        expect_replay(words, 1, other == TESTED_BACKEND && other != TW_BACKEND_BIFROST);
    }
    RUN_OK("render frame.capture -o replayed.png");
    tw_pixels picture = read_picture("replayed.png");
    ck_assert(picture.width == deferred.width && picture.height == deferred.height);
    picture_free(&picture);
}
END_TEST

START_TEST(a_first_frame_replays_to_the_same_modeled_bytes) {
    static const char *const gpus[] = {"mali-g71", "gtx1080", "vega64"};
    char words[96];
    snprintf(words, sizeof words, "TILEWRIGHT_BACKEND= TILEWRIGHT_GPU=%s", gpus[_i]);
    capture_program(words, draw_deferred);
    snprintf(words, sizeof words, "--gpu %s", gpus[_i]);
    expect_replay(words, 0, true);
}
END_TEST

/* A line for each pass with its draws and their shaders, and a last one for the textures. */
static const char *list_names(void) {
    static char text[4096];
    tw_error error;
    tw_context *context = tw_context_create(&(tw_context_desc){.threads = 1}, &error);
    Capture *capture =
        capture_load(scratch_path("frame.capture").text, context, capture_limits(0), &error);
    ck_assert_msg(capture, "%s", error.message);
    const CaptureContents *contents = capture_contents(capture);
    const FrameSource source = capture_source(capture);
    FILE *stream = fmemopen(text, sizeof text, "w");
    for (uint32_t i = 0; i < contents->list.count; i++) {
        const ListedCommand *listed = &contents->list.commands[i];
        if (!command_is_counted(listed)) continue;
        fprintf(stream, "%s:", listed->info.label);
        const tw_pass_desc *pass = &listed->command.pass;
        for (uint32_t k = 0; listed->command.kind == COMMAND_PASS && k < pass->draw_count; k++) {
            const DrawName name = source.name(source.self, &pass->draws[k], 0);
            fprintf(stream, " %s <%s>", name.object ? name.object : "", name.shader);
        }
        fputc('\n', stream);
    }
    for (uint32_t i = 0; i < contents->texture_count; i++)
        fprintf(stream, "[%s]", tw_texture_label(contents->textures[i].texture));
    fclose(stream);
    capture_destroy(capture);
    tw_context_destroy(context);
    return text;
}

START_TEST(labels_and_names_arrive) {
    capture_program("TILEWRIGHT_CAPTURE_FRAME=2", draw_deferred);
    const char *names = list_names();
    static const char *const expected[] = {
        "Shadows: shadow casters <shadow casters>\n",
        "move lights:\n",
        "Scene: floor <G-buffer> spheres <G-buffer> lighting <lighting>\n",
        " glow <glow>\n",
        "[shadow map]",
        "[tiles]",
        "[positions]",
        "[halved scene]",
        "[swapchain image]"};
    for (uint32_t i = 0; i < LENGTH_OF(expected); i++) EXPECT_CONTAINS(names, expected[i]);
}
END_TEST

START_TEST(passes_without_labels_can_be_told_apart) {
    deferred.has_labels = false;
    capture_program("", draw_deferred);
    char *names = strdup(list_names()), *passes[8];
    EXPECT_CONTAINS(names, "(128x128 depth)");
    EXPECT_CONTAINS(names, "pass to swapchain image (96x64)");
    uint32_t count = 0;
    for (char *rest = names; strchr(rest, '\n') && count < LENGTH_OF(passes); count++) {
        passes[count] = strsep(&rest, "\n");
        *strrchr(passes[count], ':') = 0;
        for (uint32_t i = 0; i < count; i++) ck_assert_str_ne(passes[i], passes[count]);
    }
    ck_assert_uint_eq(count, 5);
    free(names);
}
END_TEST

static void begin_label(const char *text) {
    EXT(vkCmdBeginDebugUtilsLabelEXT)
    (vk.commands, &(VkDebugUtilsLabelEXT){TYPE(DEBUG_UTILS_LABEL_EXT), .pLabelName = text});
}

static void draw_with_odd_labels(void) {
    enum { DEEP = 40 };
    start();
    char text[201] = "";
    for (int i = 0; i < 100; i++) memcpy(text + 2 * i, "\u00E9", sizeof "\u00E9");
    begin_label(text);
    memset(text, 'x', sizeof text - 1);
    finish();
    for (int i = 0; i < DEEP; i++) begin_label("deep");
    for (int i = 0; i < DEEP; i++) EXT(vkCmdEndDebugUtilsLabelEXT)(vk.commands);
    begin_picture(8, 8);
    end_rendering();
    EXT(vkCmdEndDebugUtilsLabelEXT)(vk.commands);
    finish();
}

START_TEST(a_label_may_span_submissions_and_is_cut_between_characters) {
    capture_program("", draw_with_odd_labels);
    const char *names = list_names();
    ck_assert_uint_eq(strspn(names, "\u00E9"), PASS_LABEL_SIZE - 2);
    ck_assert_int_eq(names[PASS_LABEL_SIZE - 2], ':');
}
END_TEST

static void only_compute(void) {
    const char *shader = GLSL(
        layout(local_size_x = 8, local_size_y = 8) in;
        layout(binding = 0, rgba8) uniform writeonly image2D image;
        void main() {
            imageStore(image, ivec2(gl_LocalInvocationID), vec4(gl_LocalInvocationID, 8) / 8);
        });
    start();
    const Image image = IMAGE(8, 8);
    compute((Pipeline){.compute = shader, .bindings = {storage_image(image.view)}}, 1);
    EXPECT_WORDS(read_image(&image).words + 4, RGBA(128, 0, 0, 255));
}

START_TEST(the_picture_of_a_program_that_never_draws_is_what_it_reads_back) {
    capture_program("", only_compute);
    expect_replay("-o replayed.png", 0, true);
    tw_pixels picture = read_picture("replayed.png");
    EXPECT_WORDS((uint32_t *)picture.data + 4, RGBA(128, 0, 0, 255));
    picture_free(&picture);
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    add_backend_test(tests, a_deferred_renderer_replays_on_every_backend);
    tcase_add_loop_test(tests, a_first_frame_replays_to_the_same_modeled_bytes, 0, 3);
    tcase_add_test(tests, labels_and_names_arrive);
    tcase_add_test(tests, passes_without_labels_can_be_told_apart);
    tcase_add_test(tests, a_label_may_span_submissions_and_is_cut_between_characters);
    tcase_add_test(tests, the_picture_of_a_program_that_never_draws_is_what_it_reads_back);
}
