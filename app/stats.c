#include "app/stats.h"

#include <inttypes.h>
#include <stdio.h>

FrameStats stats_of_frame(const tw_counters *counters, const tw_traffic *traffic) {
    FrameStats stats = {.counters = *counters, .modeled = traffic != NULL};
    for (int i = 0; traffic && i < TW_STREAM_COUNT; i++) {
        stats.read[i] = traffic->streams[i].read;
        stats.written[i] = traffic->streams[i].written;
    }
    return stats;
}

static void print_bytes(FILE *file, const FrameStats *frame) {
    fputs(", \"bytes\": {", file);
    for (tw_stream i = 0; i < TW_STREAM_COUNT; i++) {
        fprintf(file, "%s\"%s\": {\"read\": %" PRIu64 ", \"written\": %" PRIu64 "}", i ? ", " : "",
                tw_stream_describe(i).name, frame->read[i], frame->written[i]);
    }
    fputc('}', file);
}

/* One frame a line, so that two runs can be compared with diff. */
bool stats_format(const FrameStats *frames, uint32_t count, uint32_t latency, char **text,
                  size_t *size, tw_error *error) {
    *text = NULL;
    FILE *stream = open_memstream(text, size);
    if (!stream) return TW_OUT_OF_MEMORY(error);
    fputs("{\"format\": 1, ", stream);
    if (latency) fprintf(stream, "\"latency_frames\": %u, ", latency);
    fputs("\"frames\": [\n", stream);
    for (uint32_t f = 0; f < count; f++) {
        fprintf(stream, "  {\"hash\": \"%016" PRIx64 "\", \"counters\": {", frames[f].hash);
        for (int c = 0; c < TW_COUNTER_COUNT; c++) {
            if (tw_counter_kind_of((tw_counter)c) == TW_TILE_MAP) continue;
            fprintf(stream, "%s\"%s\": %" PRIu64, c ? ", " : "",
                    tw_counter_describe((tw_counter)c).name, frames[f].counters.value[c]);
        }
        fputc('}', stream);
        if (frames[f].modeled) print_bytes(stream, &frames[f]);
        fputs(f + 1 < count ? "},\n" : "}\n", stream);
    }
    fputs("]}\n", stream);
    bool complete = !ferror(stream);
    return (fclose(stream) == 0 && complete && *text) || TW_OUT_OF_MEMORY(error);
}
