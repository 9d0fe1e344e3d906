/* A captured frame plays as it ran. With CAPTURE_SAMPLES set to a folder, this also writes the
   files that tests/capture/released/ and the fuzzer's seeds are taken from. */
#include <stdio.h>
#include <stdlib.h>

#include "capture/file.h"
#include "tests/capture/frames.h"

/* Their pictures lie side by side. */
static void draw_all_frames(Studio *studio) {
    tw_texture *all =
        studio_texture(studio, (tw_texture_desc){STUDIO_WIDTH * (uint32_t)sample_frame_count,
                                                 .height = STUDIO_HEIGHT});
    for (int i = 0; i < sample_frame_count; i++) {
        sample_frames[i].draw(studio);
        studio_run(studio, (GpuCommand){COMMAND_COPY, .transfer = {{.texture = studio->picture},
                                                                   .to = {all, .x = STUDIO_WIDTH *
                                                                                    (uint32_t)i}}});
    }
    studio->picture = all;
}

static const SampleFrame ALL_FRAMES = {"all", draw_all_frames};

static Outcome run_frame(const SampleFrame *frame, GpuOptions gpu, const char *path) {
    Studio *studio = studio_create(gpu, path != NULL);
    frame->draw(studio);
    const Outcome outcome = studio_end(studio, path);
    studio_destroy(studio);
    return outcome;
}

static void assert_same(const Outcome *one, const Outcome *other, const char *what, int gpu) {
    char where[128];
    snprintf(where, sizeof where, "%s on GPU %d", what, gpu);
    ck_assert_msg(one->hash == other->hash, "%s: the pixels differ", where);
    assert_same_counters(&one->counters, &other->counters, where);
    ck_assert_msg(!memcmp(&one->traffic, &other->traffic, sizeof one->traffic),
                  "%s: the traffic differs", where);
}

START_TEST(a_frame_plays_as_it_ran_on_any_gpu) {
    const SampleFrame *frame = _i < sample_frame_count ? &sample_frames[_i] : &ALL_FRAMES;
    const TestPath path = scratch_path("frame");
    const int recorded_on = _i % TESTED_GPU_COUNT;
    const Outcome recorded = run_frame(frame, tested_gpu(recorded_on), path.text);
    tw_context *context = new_context();
    Capture *capture = load_capture(path.text, context);
    for (int gpu = 0; gpu < TESTED_GPU_COUNT; gpu++) {
        const Outcome ran = run_frame(frame, tested_gpu(gpu), NULL);
        ck_assert_uint_gt(ran.counters.value[TW_COUNTER_FRAGMENTS_SHADED], 100);
        if (gpu == recorded_on) assert_same(&ran, &recorded, "recording", gpu);
        for (int play = 0; play < 2; play++) {
            const Outcome played = play_capture(capture, context, tested_gpu(gpu));
            assert_same(&ran, &played, frame->name, gpu);
        }
    }
    capture_destroy(capture);
    tw_context_destroy(context);
}
END_TEST

static CaptureStream stream_of(const SampleFrame *frame, GpuOptions gpu) {
    const TestPath path = scratch_path("frame");
    CaptureStream stream;
    run_frame(frame, gpu, path.text);
    ck_assert(capture_file_is(path.text) &&
              capture_file_read(path.text, UINT32_MAX, &stream, NULL));
    return stream;
}

static void write_samples(const char *folder) {
    char path[1024];
    snprintf(path, sizeof path, "%s/format-%d.capture", folder, CAPTURE_FORMAT);
    run_frame(&ALL_FRAMES, tested_gpu(0), path);
    for (const SampleFrame *each = sample_frames; each < sample_frames + sample_frame_count;
         each++) {
        const CaptureStream stream = stream_of(each, tested_gpu(0));
        snprintf(path, sizeof path, "%s/%s.bin", folder, each->name);
        FILE *file = fopen(path, "wbe");
        ck_assert(file && fwrite(stream.bytes, stream.size, 1, file) && !fclose(file));
        free(stream.bytes);
    }
}

START_TEST(a_capture_holds_nothing_of_its_host_or_backend) {
    const CaptureStream one = stream_of(&ALL_FRAMES, tested_gpu(0));
    void *moves_the_heap = malloc(12345);
    const CaptureStream other = stream_of(&ALL_FRAMES, tested_gpu(TESTED_GPU_COUNT - 1));
    ck_assert_uint_eq(one.size, other.size);
    ck_assert(!memcmp(one.bytes, other.bytes, one.size));
    free(moves_the_heap);
    free(one.bytes);
    free(other.bytes);
    const char *folder = getenv("CAPTURE_SAMPLES");
    if (folder) write_samples(folder);
}
END_TEST

static const CaptureContents *contents_of(const char *name, Capture **capture) {
    const SampleFrame *frame = sample_frames;
    while (strcmp(frame->name, name) != 0) frame++;
    const TestPath path = scratch_path("frame");
    run_frame(frame, tested_gpu(0), path.text);
    tw_context *context = new_context();
    *capture = load_capture(path.text, context);
    tw_context_destroy(context);
    return capture_contents(*capture);
}

START_TEST(only_the_bytes_that_draws_use_are_stored) {
    Capture *capture;
    const CaptureContents *contents = contents_of("buffers", &capture);
    const CapturedBuffer *shared = contents->buffers;
    ck_assert_uint_eq(contents->buffer_count, 3);
    ck_assert_uint_eq(shared->uses, USED_AS_VERTICES | USED_AS_INDICES);
    ck_assert_uint_eq(shared->bytes, 8 * 8 + 4 * 12 + 8 * 2);
    /* Vertices 0 to 7, instances' elements 0 to 3, and the indices. */
    ck_assert_uint_eq(shared->stored_bytes, shared->bytes);
    ck_assert_uint_eq(contents->textures[0].stored_bytes, 0);
    capture_destroy(capture);

    Studio *studio = studio_create(tested_gpu(0), true);
    enum { BYTES = 1 << 20, FIRST = 5000 };
    const tw_vertices vertices = {
        .count = 3,
        &(tw_vertex_buffer){studio_copy(studio, NULL, BYTES), .bytes = BYTES},
        1,
        &(tw_vertex_attribute){.format = TW_FORMAT_RGBA32F},
        1,
        .first_vertex = FIRST};
    const tw_spirv *shaders =
        studio_shaders(studio, "layout(location = 0) in vec4 p; void main() { gl_Position = p; }",
                       NULL, (tw_spirv_desc){.attribute_floats = {4}});
    const tw_draw draw =
        studio_draw(studio, shaders, (tw_spirv_resources){0}, (tw_draw){.vertices = &vertices});
    studio_begin(studio);
    studio_pass(
        studio,
        (tw_pass_desc){.colors = {{.texture = studio->picture}}, .draws = &draw, .draw_count = 1});
    studio_end(studio, scratch_path("frame").text);
    capture = load_capture(scratch_path("frame").text, studio->context);
    ck_assert_uint_eq(capture_contents(capture)->buffers->bytes, BYTES);
    ck_assert_uint_eq(capture_contents(capture)->buffers->stored_bytes, 3 * 16);
    capture_destroy(capture);
    studio_destroy(studio);
}
END_TEST

START_TEST(texels_are_stored_when_first_read_and_after_the_host_changes_them) {
    Capture *capture;
    const CaptureContents *contents = contents_of("texture", &capture);
    for (uint32_t i = 0; i < contents->texture_count; i++) {
        const CapturedTexture *each = &contents->textures[i];
        ck_assert_uint_eq(each->stored_bytes, each->bytes == 48 ? 48 : 0);
    }
    capture_destroy(capture);
    contents = contents_of("host", &capture);
    ck_assert_uint_eq(contents->textures[0].bytes, 64);
    ck_assert_uint_eq(contents->textures[0].stored_bytes, 3 * 64);
    capture_destroy(capture);
}
END_TEST

static const ListedCommand *counted(const CaptureContents *contents, uint32_t number) {
    const ListedCommand *each = contents->list.commands;
    while (!command_is_counted(each) || number--) each++;
    return each;
}

START_TEST(passes_draws_and_shaders_have_names) {
    Capture *capture;
    const CaptureContents *contents = contents_of("texture", &capture);
    ck_assert_str_eq(counted(contents, 0)->info.label, "pass to levels (32x32)");
    ck_assert_str_eq(counted(contents, 1)->info.label, "blit to levels (16x16)");
    ck_assert_str_eq(counted(contents, 2)->info.label, "pass to picture (40x24)");
    ck_assert(counted(contents, 0)->info.role == PASS_OFF_PICTURE &&
              counted(contents, 2)->info.role == PASS_ON_PICTURE);
    ck_assert_uint_eq(contents->shader_count, 1); /* both passes made the same shaders */
    FrameSource source = capture_source(capture);
    const DrawName first = source.name(source.self, counted(contents, 0)->command.pass.draws, 0),
                   second = source.name(source.self, counted(contents, 2)->command.pass.draws, 0);
    ck_assert_str_eq(second.object, "draw 2");
    ck_assert_str_eq(second.material, "levels");
    ck_assert_str_eq(second.shader, "fragment shader 1");
    ck_assert_uint_ne(first.material_number, second.material_number);
    capture_destroy(capture);

    contents = contents_of("steps", &capture);
    source = capture_source(capture);
    const tw_draw *draws = counted(contents, 0)->command.pass.draws, copy = draws[2];
    ck_assert_str_eq(source.name(source.self, &draws[1], 0).shader, "built-in clear");
    ck_assert_str_eq(source.name(source.self, &copy, 0).shader, "light");
    capture_destroy(capture);
}
END_TEST

START_TEST(equal_labels_are_told_apart) {
    static const char *const labels[] = {"a", "a (2)", "a", "a", "line\nbreak"}, *const names[] = {
                                                                                     "a", "a (2)",
                                                                                     "a (3)",
                                                                                     "a (4)",
                                                                                     "line break"};
    Studio *studio = studio_create(tested_gpu(0), true);
    studio_begin(studio);
    for (int i = 0; i < 5; i++) {
        studio->picture = studio_texture(studio, (tw_texture_desc){0});
        tw_texture_set_label(studio->picture, labels[i]);
        studio_pass(studio, (tw_pass_desc){.colors = {{.texture = studio->picture}}});
    }
    studio_end(studio, scratch_path("frame").text);
    Capture *capture = load_capture(scratch_path("frame").text, studio->context);
    for (int i = 0; i < 5; i++)
        ck_assert_str_eq(tw_texture_label(capture_contents(capture)->textures[i].texture),
                         names[i]);
    capture_destroy(capture);
    studio_destroy(studio);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_frame_plays_as_it_ran_on_any_gpu, 0, sample_frame_count + 1);
    tcase_add_test(tests, a_capture_holds_nothing_of_its_host_or_backend);
    tcase_add_test(tests, only_the_bytes_that_draws_use_are_stored);
    tcase_add_test(tests, texels_are_stored_when_first_read_and_after_the_host_changes_them);
    tcase_add_test(tests, passes_draws_and_shaders_have_names);
    tcase_add_test(tests, equal_labels_are_told_apart);
}
