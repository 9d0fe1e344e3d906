#include "app/run/benchmark.h"

#include <stdlib.h>
#include <sys/resource.h>

#include "app/report/console.h"
#include "app/report/json.h"
#include "base/clock.h"

bool benchmark_open(Benchmark *benchmark, const FileRequest *files, RunRequest *request,
                    tw_error *error) {
    const uint32_t count = run_request_frames(request);
    *benchmark = (Benchmark){.milliseconds = calloc(count, sizeof(double)),
                             .serial_fractions = calloc(count, sizeof(double))};
    if (!benchmark->milliseconds || !benchmark->serial_fractions) return TW_OUT_OF_MEMORY(error);
    return recording_open(&benchmark->recording, files, request, count, error);
}

void benchmark_close(Benchmark *benchmark) {
    recording_close(&benchmark->recording);
    free(benchmark->milliseconds);
    free(benchmark->serial_fractions);
}

static bool take_frame(void *self, PlayedFrame *frame, tw_error *error) {
    Benchmark *benchmark = self;
    if (frame->index < 0) return true;
    const uint32_t index = (uint32_t)frame->index;
    benchmark->milliseconds[index] = frame->milliseconds;
    benchmark->serial_fractions[index] = frame->serial_fraction;
    if (benchmark->recorded || !recording_wants(&benchmark->recording, index)) return true;
    const Drawer *drawer = benchmark->drawer;
    return (!drawer->read_back || drawer->read_back(drawer->self, &frame->result, error)) &&
           recording_add_data(&benchmark->recording, index, &frame->result, error) &&
           recording_add_picture(&benchmark->recording, index, &frame->result.whole.pixels, error);
}

bool benchmark_run(Benchmark *benchmark, Player *player, const Drawer *drawer,
                   int32_t warm_up_frames, FrameTimes *times, tw_error *error) {
    const uint32_t count = benchmark->recording.frame_count;
    benchmark->player = player;
    benchmark->drawer = drawer;
    if (!outputs_check(&benchmark->recording.outputs, error) ||
        !player_play(player, drawer, -warm_up_frames, (int32_t)count,
                     (FrameSink){benchmark, take_frame}, error)) {
        return false;
    }
    benchmark->recorded = true;
    const double median = clock_median(benchmark->milliseconds, count);
    *times = (FrameTimes){median, benchmark->milliseconds[0], benchmark->milliseconds[count - 1]};
    return true;
}

bool benchmark_print(const Benchmark *benchmark, const FrameTimes *times, json_t *drawer_facts,
                     tw_error *error) {
    const RunRequest *request = benchmark->player->request;
    const char *shader = !player_has_model(benchmark->player) ? "captured"
                         : request->shader_file               ? "file"
                                                : shader_describe(request->render.shader).name;
    const uint32_t count = benchmark->recording.frame_count;
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    json_t *result =
        json_pack("{sf sf sf si so ss sf}", "median_ms", times->median, "min_ms", times->least,
                  "max_ms", times->most, "frames", (int)count, "size",
                  json_sprintf("%ux%u", request->render.width, request->render.height), "shader",
                  shader, "peak_memory_mb", (double)usage.ru_maxrss * 1024e-6);
    if (json_object_update_new(result, drawer_facts) != 0) {
        json_decref(result);
        return TW_OUT_OF_MEMORY(error);
    }
    if (benchmark->drawer->context) {
        json_t *fractions = json_array();
        for (uint32_t i = 0; i < count; i++)
            fractions = json_push(fractions, json_real(benchmark->serial_fractions[i]));
        result = json_put(result, "serial_fractions", fractions);
    }
    if (!json_write(stdout, result, JSON_REAL_PRECISION(6), error)) return false;
    putchar('\n');
    return console_flush(error);
}
