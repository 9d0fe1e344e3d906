#include "app/run/stats.h"

#include <stdio.h>

#include "app/report/json.h"
#include "images/picture.h"

static json_t *pair(const char *first, uint64_t a, const char *second, uint64_t b) {
    return json_pack("{sI sI}", first, (json_int_t)a, second, (json_int_t)b);
}

static json_t *describe_bytes(const tw_traffic *traffic) {
    json_t *bytes = json_object();
    for (tw_stream i = 0; i < TW_STREAM_COUNT; i++)
        bytes = json_put(
            bytes, tw_stream_describe(i).name,
            pair("read", traffic->streams[i].read, "written", traffic->streams[i].written));
    return bytes;
}

/* The streams that never reach the cache are left out. */
static json_t *describe_cache(const tw_traffic *traffic, tw_cache cache) {
    json_t *streams = json_object();
    for (tw_stream i = 0; i < TW_STREAM_COUNT; i++) {
        const uint64_t hits = traffic->streams[i].hits[cache],
                       misses = traffic->streams[i].misses[cache];
        if (hits || misses)
            streams =
                json_put(streams, tw_stream_describe(i).name, pair("hits", hits, "misses", misses));
    }
    return streams;
}

static json_t *describe_memory(const tw_traffic *traffic, const tw_gpu *gpu) {
    static const char *const names[TW_CACHE_COUNT] = {"texture_cache", "l1", "l2", "last_level",
                                                      "tlb"};
    json_t *memory = json_object(), *partitions = json_array();
    for (tw_cache cache = 0; cache < TW_CACHE_COUNT; cache++)
        memory = json_put(memory, names[cache], describe_cache(traffic, cache));
    for (uint32_t i = 0; i < gpu->value[TW_GPU_PARTITIONS]; i++)
        partitions = json_push(partitions, pair("dram_bytes", traffic->partition_bytes[i],
                                                "rop_bytes", traffic->partition_rop_bytes[i]));
    return json_put(json_put(memory, "partitions", partitions), "hbcc",
                    json_pack("{sI sI sI sI}", "page_faults", (json_int_t)traffic->page_faults,
                              "page_evictions", (json_int_t)traffic->page_evictions, "pcie_read",
                              (json_int_t)traffic->pcie_read, "pcie_written",
                              (json_int_t)traffic->pcie_written));
}

/* One frame a line, so that two runs can be compared with diff. */
bool stats_add(FILE *lines, const char *run, const PassResult *frame, const tw_gpu *gpu,
               tw_error *error) {
    uint64_t hash;
    if (!picture_hash(&frame->pixels, &hash, error)) return false;
    json_t *line = json_object(), *counters = json_object();
    for (tw_counter c = 0; c < TW_COUNTER_COUNT; c++) {
        if (tw_counter_kind_of(c) != TW_TILE_MAP)
            counters = json_put(counters, tw_counter_describe(c).name,
                                json_integer((json_int_t)frame->counters.value[c]));
    }
    if (run) line = json_put(line, "run", json_text(run));
    line = json_put(json_put(line, "hash", json_hash(hash)), "counters", counters);
    if (frame->modeled) {
        line = json_put(line, "bytes", describe_bytes(&frame->traffic));
        line = json_put(line, "memory", describe_memory(&frame->traffic, gpu));
    }
    fputs(",\n  ", lines);
    return json_write(lines, line, 0, error);
}

bool stats_compose(Document *lines, uint32_t latency, Document *whole, tw_error *error) {
    if (!document_open(whole, error) || !document_flush(lines, error)) return false;
    fputs("{\"format\": 1, ", whole->stream);
    if (latency) fprintf(whole->stream, "\"latency_frames\": %u, ", latency);
    /* The first line needs no comma before it. */
    fprintf(whole->stream, "\"frames\": [%s\n]}\n", lines->size ? lines->text + 1 : "");
    return document_flush(whole, error);
}

bool stats_stage(Document *lines, uint32_t latency, Outputs *outputs, const char *path,
                 tw_error *error) {
    Document whole;
    const bool staged = stats_compose(lines, latency, &whole, error) &&
                        document_stage(&whole, outputs, path, error);
    document_close(&whole);
    return staged;
}
