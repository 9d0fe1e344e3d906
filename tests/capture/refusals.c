/* What cannot be captured or played is refused with its cause. */
#include <spirv/unified1/spirv.h>

#include "base/file.h"
#include "capture/recorder.h"
#include "spirv/spirv.h"
#include "tests/capture/studio.h"
#include "tests/spirv/compiled.h"

#define COLOR "layout(location = 0) out vec4 color;"

static const char RED[] = COLOR "void main() { color = vec4(1, 0, 0, 1); }";

static void expect_refusal(bool accepted, const tw_error *error, const char *words) {
    ck_assert_msg(!accepted, "it was not refused with '%s'", words);
    ck_assert_msg(strstr(error->message, words), "'%s' lacks '%s'", error->message, words);
}

static void expect_no_capture(Studio *studio, const char *words) {
    const TestPath path = write_scratch("frame", "kept", 4);
    tw_error error;
    expect_refusal(tw_capture_end(studio->capture, studio->picture, path.text, &error), &error,
                   words);
    ck_assert_uint_eq(file_size(path.text), 4);
    studio->capture = NULL;
    studio_destroy(studio);
}

static void paint_white(const tw_fragment_batch *batch) {
    for (int k = 0; k < 4; k++)
        TW_EACH_LANE (i, batch) batch->out[0][k][i] = 1;
}

static void compute_nothing(const tw_compute_batch *batch) {
    (void)batch;
}

START_TEST(c_shaders_run_but_are_not_captured) {
    Studio *studio = studio_create(tested_gpu(0), true);
    const tw_spirv *shaders = studio_shaders(studio, NULL, RED, (tw_spirv_desc){0});
    tw_pipeline state = tw_spirv_pipeline(shaders);
    state.shader.fragment = paint_white;
    const tw_draw draws[] = {
        studio_draw(studio, shaders, (tw_spirv_resources){0}, (tw_draw){0}),
        studio_draw(studio, shaders, (tw_spirv_resources){0}, (tw_draw){.pipeline = &state})};
    studio_begin(studio);
    studio_pass(
        studio,
        (tw_pass_desc){.colors = {{.texture = studio->picture}}, .draws = draws, .draw_count = 2});
    ck_assert_uint_eq(texture_word(studio->picture, 1, 1), UINT32_MAX);
    expect_no_capture(studio, "pass 1: draw 1: its shaders are C functions");

    studio = studio_create(tested_gpu(0), true);
    studio_begin(studio);
    studio_run(studio, (GpuCommand){COMMAND_DISPATCH, .dispatch = {.shader = compute_nothing}});
    expect_no_capture(studio, "dispatch 1: its shaders are C functions");
}
END_TEST

START_TEST(a_pipeline_must_keep_what_its_shaders_decide) {
    Studio *studio = studio_create(tested_gpu(0), true);
    const tw_spirv *shaders = studio_shaders(studio, NULL, RED, (tw_spirv_desc){0});
    tw_pipeline state = tw_spirv_pipeline(shaders);
    state.writes = TW_WRITES_NOTHING;
    const tw_draw draw =
        studio_draw(studio, shaders, (tw_spirv_resources){0}, (tw_draw){.pipeline = &state});
    studio_begin(studio);
    studio_pass(
        studio,
        (tw_pass_desc){.colors = {{.texture = studio->picture}}, .draws = &draw, .draw_count = 1});
    expect_no_capture(studio, "changes what its shaders decide");
}
END_TEST

START_TEST(a_capture_needs_its_context_alone_and_a_picture) {
    tw_error error;
    Studio *studio = studio_create(tested_gpu(0), true);
    studio_begin(studio);
    expect_refusal(tw_capture_begin(studio->context, &error), &error, "one capture at a time");
    expect_refusal(tw_capture_begin(NULL, &error), &error, "context is missing");
    studio->picture = studio_texture(studio, (tw_texture_desc){.samples = 4});
    expect_no_capture(studio, "has one sample");

    CaptureStream stream;
    Recorder *recorder = recorder_create(&error);
    expect_refusal(recorder_finish(recorder, &stream, &error), &error, "no picture");
    recorder_destroy(recorder);
}
END_TEST

START_TEST(shaders_name_what_they_lack) {
    tw_error error;
    Studio *studio = studio_create(tested_gpu(0), false);
    const tw_spirv *shaders =
        studio_shaders(studio, "layout(location = 1) in vec4 p; void main() { gl_Position = p; }",
                       COLOR "layout(binding = 3) uniform U { vec2 uv; };"
                             "layout(binding = 5) uniform sampler2D image;"
                             "void main() { color = texture(image, uv); }",
                       (tw_spirv_desc){.attribute_floats = {1, 4}});
    tw_draw draw = {0};
    expect_refusal(tw_spirv_bind(shaders, NULL, &draw, &error), &error, "a buffer at binding 3");
    const tw_spirv_resources resources = {.buffers = {[3] = {(float[2]){0}, 8}}};
    expect_refusal(tw_spirv_bind(shaders, &resources, &draw, &error), &error,
                   "a texture at binding 5");
    expect_refusal(tw_spirv_bind_dispatch(shaders, &resources, &(tw_dispatch_desc){0}, &error),
                   &error, "needs a compute shader");
    tw_spirv_resources all = resources;
    all.textures[5].texture = studio->picture;
    draw = studio_draw(studio, shaders, all, draw);
    const SpirvSource vertex = spirv_pipeline_desc(spirv_of_draw(&draw)->pipeline)->vertex;
    tw_spirv_desc desc = {{vertex.words, .bytes = 4 * vertex.word_count},
                          .attribute_floats = {4, 3}};
    expect_refusal(tw_spirv_create(studio->context, &desc, &error), &error,
                   "reads 4 floats at location 1, which is given 3");
    desc.vertex.bytes = 8;
    expect_refusal(tw_spirv_create(studio->context, &desc, &error), &error, "not a SPIR-V module");
    studio_destroy(studio);
}
END_TEST

/* A frame that ran cannot have had an endless loop, so a lower limit stands in for one. */
START_TEST(a_shader_is_stopped_at_the_limit_of_its_loops) {
    static const char loops[] = COLOR "layout(binding = 0) uniform U { int turns; };"
                                      "void main() {"
                                      "  color = vec4(0);"
                                      "  for (int i = 0; i < turns; i++)"
                                      "    for (int k = 0; k < turns; k++) color += sin(color + 1);"
                                      "}";
    Studio *studio = studio_create(tested_gpu(_i), true);
    studio_begin(studio);
    studio_cover(studio, (tw_color_attachment){.texture = studio->picture}, loops,
                 (tw_spirv_resources){.buffers = {{&(int32_t){30}, 4}}});
    const TestPath path = scratch_path("frame");
    const Outcome ran = studio_end(studio, path.text);
    CaptureLimits limits = capture_limits(1);
    tw_error error;
    limits.loop_turns = 1000;
    Capture *capture = capture_load(path.text, studio->context, limits, &error);
    ck_assert_uint_eq(play_capture(capture, studio->context, studio->gpu).hash, ran.hash);
    capture_destroy(capture);
    limits.loop_turns = 800;
    capture = capture_load(path.text, studio->context, limits, &error);
    PassRunner *runner = runner_create(studio->context, capture_source(capture), &error);
    ck_assert(runner_configure(runner, &studio->gpu, &error));
    for (int play = 0; play < 2; play++)
        expect_refusal(runner_play(runner, NULL, &error), &error,
                       "'fragment shader 1' may never end: its loops took over 800 turns");
    runner_destroy(runner);
    capture_destroy(capture);
    studio_destroy(studio);
}
END_TEST

/* The translator does not check types, so the numbers become the lanes' masks. These two would mix
   the lanes' offsets, 12 and 16, into 28. */
START_TEST(a_branch_on_a_number_stores_nothing_outside_its_buffer) {
    const SpirvSource source = compile_glsl(
        "comp", FORM_PLAIN,
        "layout(local_size_x = 2) in;"
        "layout(binding = 0) buffer A { uint numbers[]; };"
        "layout(binding = 1) buffer B { uint words[]; };"
        "void main() {"
        "  if (numbers[gl_LocalInvocationID.x] != 0) words[3 + gl_LocalInvocationID.x] = 7;"
        "}");
    Studio *studio = studio_create(tested_gpu(0), false);
    uint32_t *code = studio_copy(studio, source.words, 4 * source.word_count), compared = 0;
    for (uint32_t *each = code + 5; each < code + source.word_count; each += *each >> 16) {
        if ((*each & SpvOpCodeMask) == SpvOpINotEqual) compared = each[3];
        if ((*each & SpvOpCodeMask) == SpvOpBranchConditional) each[1] = compared;
    }
    tw_spirv *shaders = tw_spirv_create(
        studio->context, &(tw_spirv_desc){.compute = {code, .bytes = 4 * source.word_count}}, NULL);
    ck_assert(compared && shaders);
    uint32_t numbers[] = {UINT32_MAX, 16}, words[8] = {0};
    studio_dispatch(studio, shaders, (tw_spirv_resources){.buffers = {{numbers, 8}, {words, 20}}},
                    1, 1);
    ck_assert_mem_eq(words, ((uint32_t[8]){[3] = 7, 7}), sizeof words);
    tw_spirv_destroy(shaders);
    studio_destroy(studio);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, c_shaders_run_but_are_not_captured);
    tcase_add_test(tests, a_pipeline_must_keep_what_its_shaders_decide);
    tcase_add_test(tests, a_capture_needs_its_context_alone_and_a_picture);
    tcase_add_test(tests, shaders_name_what_they_lack);
    tcase_add_test(tests, a_branch_on_a_number_stores_nothing_outside_its_buffer);
    add_backend_test(tests, a_shader_is_stopped_at_the_limit_of_its_loops);
}
