/* Loading and recording survive the failure of any allocation. */
#include <stdlib.h>

#include "base/file.h"
#include "capture/table_keys.h"
#include "tests/capture/plays.h"
#include "tests/faults/allocator.h"

static bool record_a_play(const Capture *capture, tw_context *context, uint64_t *hash,
                          tw_error *error) {
    const CommandList *list = &capture_contents(capture)->list;
    Recorder *recorder = recorder_create(error);
    if (!recorder) return false;
    recorder_attach(recorder, context);
    bool done = true;
    for (uint32_t i = 0; done && i < list->count; i++)
        done = command_submit(context, &list->commands[i].command, NULL, NULL, error);
    recorder_mark_picture(recorder, &(tw_region){.texture = (tw_texture *)list->picture}, false);
    CaptureStream stream = {0};
    done = done && recorder_finish(recorder, &stream, error);
    *hash = key_of(0, stream.bytes, stream.size);
    free(stream.bytes);
    recorder_destroy(recorder);
    return done;
}

static bool load_and_record(const void *stream, uint64_t *hash, tw_error *error) {
    tw_context *context = tw_context_create(&(tw_context_desc){.threads = 1}, error);
    Capture *capture =
        context ? capture_from_stream(stream, context, capture_limits(1), error) : NULL;
    const bool done = capture && record_a_play(capture, context, hash, error);
    tw_context_destroy(context);
    capture_destroy(capture);
    return done;
}

START_TEST(each_allocation_may_fail) {
    static const char *const seeds[] = {"tests/fuzz/seeds/capture/buffers.bin",
                                        "tests/fuzz/seeds/capture/texture.bin"};
    CaptureStream stream;
    ck_assert(file_read(source_path(seeds[_i]).text, &stream.bytes, &stream.size, NULL));
    ck_assert_uint_gt(refuse_each_request(seeds[_i], load_and_record, &stream), 100);
    free(stream.bytes);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_allocation_may_fail, 0, 2);
}
