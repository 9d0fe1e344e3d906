/* Which loads and stores are needed, and what advising leaves behind. */
#include "tests/advice/frames.h"
#include "tests/faults/allocator.h"

static void draw_into(TestFrame *frame, tw_color_attachment color, Look look) {
    add_draw(frame, add_pass(frame, (tw_pass_desc){.colors = {color}}), pipeline_with(shade_noise),
             look);
}

/* It is drawn smaller, so that the two passes cannot be merged. */
static void show(TestFrame *frame, const tw_texture *texture) {
    tw_pass_desc *pass = add_pass(frame, (tw_pass_desc){.colors = {{.texture = frame->picture}}});
    bind_textures(frame, add_draw(frame, pass, pipeline_with(shade_texture), (Look){.size = 0.9F}),
                  &(tw_binding){.texture = texture}, 1);
}

/* The picture holds zeros, just as a clear would leave it, so only other contents show the need. */
static void draw_over_part_of_the_last_frame(TestFrame *frame) {
    draw_into(frame, (tw_color_attachment){frame->picture, .load = TW_LOAD_KEEP},
              (Look){.size = 0.95F});
}

static void sample_what_was_drawn(TestFrame *frame) {
    tw_texture *target = make_target(frame, TW_FORMAT_RGBA16F, 1);
    draw_into(frame, (tw_color_attachment){.texture = target}, (Look){0});
    show(frame, temporary_view(&frame->made, target, NULL));
}

static void draw_for_the_next_frame(TestFrame *frame) {
    tw_texture *history = make_target(frame, TW_FORMAT_RGBA16F, 1);
    show(frame, history);
    draw_into(frame, (tw_color_attachment){.texture = history}, (Look){0});
}

static void draw_into_one_of_two_histories(TestFrame *frame) {
    show(frame, make_target(frame, TW_FORMAT_RGBA16F, 1));
    draw_into(frame, (tw_color_attachment){.texture = make_target(frame, TW_FORMAT_RGBA16F, 1)},
              (Look){0});
}

static void accumulate_off_the_picture(TestFrame *frame) {
    draw_into(frame,
              (tw_color_attachment){make_target(frame, TW_FORMAT_RGBA16F, 1), .load = TW_LOAD_KEEP},
              (Look){.size = 0.5F});
    draw_into(frame, (tw_color_attachment){.texture = frame->picture}, (Look){0});
}

static void download_and_draw_again(TestFrame *frame) {
    draw_into(frame, (tw_color_attachment){.texture = frame->picture}, (Look){0});
    draw_into(frame, (tw_color_attachment){frame->picture, .load = TW_LOAD_KEEP},
              (Look){.size = 0.5F, .depth = 0.25F});
    add_command(frame, (GpuCommand){COMMAND_DOWNLOAD, .transfer.from.texture = frame->picture});
    draw_into(frame, (tw_color_attachment){.texture = frame->picture}, (Look){.depth = 0.5F});
}

static void (*const clean_frames[])(TestFrame *) = {
    draw_over_part_of_the_last_frame, sample_what_was_drawn,      draw_for_the_next_frame,
    draw_into_one_of_two_histories,   accumulate_off_the_picture, download_and_draw_again};

START_TEST(a_frame_that_needs_its_loads_and_stores_gets_no_advice) {
    TestFrame frame;
    frame_begin(&frame, gpu_names[_i % GPU_COUNT]);
    clean_frames[_i / GPU_COUNT](&frame);
    frame_play(&frame);
    AdviceList advice = frame_advise(&frame);
    ck_assert_msg(!advice.count, "%s", advice.count ? advice.items->change : "");
    advice_free(&advice);
    frame_end(&frame);
}
END_TEST

/* Pass 2 needs its load and its store. Pass 3 needs neither, though it seems to read what it stored
   a frame ago. Pass 4 needs only its store. */
static tw_texture *begin_mixed_frame(TestFrame *frame) {
    frame_begin(frame, "mali-g71");
    tw_texture *kept = make_target(frame, TW_FORMAT_RGBA8, 1);
    tw_pipeline adding = pipeline_with(shade_gradient);
    adding.blend = TW_BLEND_ADD;
    add_draw(frame, add_pass(frame, (tw_pass_desc){.colors = {{kept, .load = TW_LOAD_KEEP}}}),
             adding, (Look){0});
    draw_into(frame,
              (tw_color_attachment){make_target(frame, TW_FORMAT_RGBA16F, 1), .load = TW_LOAD_KEEP},
              (Look){0});
    draw_into(frame, (tw_color_attachment){frame->picture, .load = TW_LOAD_KEEP}, (Look){0});
    frame_play(frame);
    return kept;
}

START_TEST(only_the_needless_among_several_are_named) {
    TestFrame frame;
    begin_mixed_frame(&frame);
    AdviceList advice = frame_advise(&frame);
    const AdviceItem *loads = find_item(&advice, ADVICE_NEEDLESS_LOAD),
                     *stores = find_item(&advice, ADVICE_NEEDLESS_STORE);
    ck_assert(advice.count == 2 && loads && stores);
    ck_assert(loads->pass_count == 2 && loads->passes[0] == 2 && loads->passes[1] == 3);
    ck_assert(stores->pass_count == 1 && stores->passes[0] == 2);
    ck_assert(advice.items[0].after.seconds <= advice.items[1].after.seconds);
    advice_free(&advice);
    frame_end(&frame);
}
END_TEST

static bool counts_down(void *left) {
    return (*(int *)left)-- <= 0;
}

static uint32_t middle_texel(const tw_texture *texture) {
    const tw_pixels pixels = tw_texture_pixels(texture, 0);
    return ((const uint32_t *)pixels.data)[HEIGHT / 4 * pixels.row_bytes / 4 + WIDTH / 4];
}

/* Each play adds to one texture, so one that is not undone would show. */
START_TEST(textures_are_put_back_wherever_it_is_cancelled) {
    TestFrame frame;
    const tw_texture *kept = begin_mixed_frame(&frame);
    const uint32_t sum = middle_texel(kept), shown = middle_texel(frame.picture);
    int asked = 0;
    for (bool done = false; !done; asked += 3) {
        int left = asked;
        AdviceList advice;
        done =
            advise(&(AdviceRequest){frame.context, &frame.gpu, &frame.result, counts_down, &left},
                   &advice, &frame.error);
        ck_assert(done == (left >= 0) && (done || strstr(frame.error.message, "cancelled")));
        ck_assert(middle_texel(kept) == sum && middle_texel(frame.picture) == shown);
        advice_free(&advice);
    }
    ck_assert_int_gt(asked, 30);
    frame_end(&frame);
}
END_TEST

START_TEST(a_frame_must_be_itemized) {
    TestFrame frame;
    begin_mixed_frame(&frame);
    ck_assert(runner_play(frame.runner, NULL, NULL));
    runner_take(frame.runner, &frame.result);
    AdviceList advice;
    ck_assert(!advise(&(AdviceRequest){frame.context, &frame.gpu, .frame = &frame.result}, &advice,
                      &frame.error));
    ck_assert_ptr_nonnull(strstr(frame.error.message, "itemized"));
    frame_end(&frame);
}
END_TEST

static bool advise_and_sum(const void *user, uint64_t *hash, tw_error *error) {
    const TestFrame *frame = user;
    tw_context *context = tw_context_create(&(tw_context_desc){.threads = 1}, error);
    AdviceList advice = {0};
    const bool done =
        context &&
        advise(&(AdviceRequest){context, &frame->gpu, .frame = &frame->result}, &advice, error);
    *hash = 0;
    for (uint32_t i = 0; i < advice.count; i++) *hash += advice.items[i].after.dram_bytes;
    advice_free(&advice);
    tw_context_destroy(context);
    return done;
}

/* The frame is tiny, since it is advised once for every allocation. */
START_TEST(each_allocation_may_fail) {
    TestFrame frame;
    frame_begin(&frame, "mali-g71");
    const tw_texture_desc small = {.width = 32, .height = 32};
    frame.list.picture = frame.picture = temporary_texture(&frame.made, &small);
    tw_texture *scene = temporary_texture(&frame.made, &small);
    tw_pass_desc *pass = add_pass(&frame, (tw_pass_desc){.colors = {{.texture = scene}}});
    tw_draw *draw = add_draw(&frame, pass, pipeline_with(shade_texture), (Look){.size = 0.25F});
    bind_textures(&frame, draw,
                  &(tw_binding){.texture = temporary_texture(
                                    &frame.made, &(tw_texture_desc){.width = 64, .height = 64})},
                  1);
    use_as_mesh(&frame, draw, make_grid(&frame, 12, 6));
    pass = add_pass(&frame, (tw_pass_desc){.colors = {{.texture = frame.picture}}});
    bind_textures(&frame, add_draw(&frame, pass, pipeline_with(shade_texture), (Look){0}),
                  &(tw_binding){.texture = scene}, 1);
    frame_play(&frame);
    AdviceList advice = frame_advise(&frame);
    ck_assert_uint_ge(advice.count, 4);
    advice_free(&advice);
    ck_assert_uint_gt(refuse_each_request("advice", advise_and_sum, &frame), 100);
    frame_end(&frame);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_frame_that_needs_its_loads_and_stores_gets_no_advice, 0,
                        GPU_COUNT * sizeof clean_frames / sizeof *clean_frames);
    tcase_add_test(tests, only_the_needless_among_several_are_named);
    tcase_add_test(tests, textures_are_put_back_wherever_it_is_cancelled);
    tcase_add_test(tests, a_frame_must_be_itemized);
    tcase_add_test(tests, each_allocation_may_fail);
}
