/* What a real GPU would pay. A preset describes the chip; a tw_memory follows the addresses that
   passes touch through its caches to DRAM. Neither changes a pixel.

   As in settings.h, tables and enums grow only at their end, and the structs have room to spare. */
#ifndef TILEWRIGHT_GPU_H
#define TILEWRIGHT_GPU_H

#include <stddef.h>

#include "tilewright/operations.h"
#include "tilewright/settings.h"

/* X(ID, name, help) */
/* clang-format off */
#define TW_STREAMS(X) \
    X(INDEX, "index", "Index buffers") \
    X(VERTEX, "vertex", "Vertex attributes") \
    X(VARYINGS, "varyings", "Post-transform vertices that pass through memory") \
    X(TILE_LISTS, "tile_lists", "Polygon lists") \
    X(TEXTURE, "texture", "Texels") \
    X(COLOR, "color", "Every color target") \
    X(DEPTH, "depth", "Depth and stencil") \
    X(METADATA, "metadata", "Signatures, compression keys and page tables")

/* Raising one of these breaks every compiled program. */
enum { TW_MAX_PARTITIONS = 32, TW_MAX_GPU_KEYS = 128, TW_MAX_STREAMS = 16 };
enum { TW_MAX_CACHES = 8, TW_MAX_BLOCK_MODES = 8 };

#define TW_GPU_HINT(X, id, stream) \
    X(HINT_##id, "hint-" stream, 0, "rt|nt|ht|lu|nt-rt|rt-nt|nt-ht", 0, 0, \
      "Expected reuse of " stream ": regular, none, high, last use; or in L2 and the last level")

/* The inside of one shader core. Latencies are in clocks. These rows lie in the middle of
   TW_GPU_KEYS, so a new key cannot go here. */
#define TW_GPU_CORE_KEYS(X) \
    X(SCHEDULERS, "schedulers", 2, "", 1, 8, "Engines, blocks or SIMDs that share a core's lanes") \
    X(WARP_LANES, "warp-lanes", 32, "", 1, 128, "Threads in a wave of the core model") \
    X(WAVE_SLOTS, "wave-slots", 16, "", 1, 64, "Waves that a scheduler holds") \
    X(ISSUE_INTERVAL, "issue-interval", 1, "", 1, 8, "Clocks between a scheduler's turns") \
    X(ISSUE_WAVES, "issue-waves", 1, "", 1, 8, "Waves that issue in a turn, to different pipes") \
    X(ISSUE_WIDTH, "issue-width", 1, "", 1, 4, "Instructions that each of them can issue") \
    X(REGISTERS, "registers", 512, "", 256, 65536, "A scheduler's vector registers, for each lane") \
    X(REGISTER_GRANULE, "register-granule", 8, "", 1, 64, "The step in which a wave gets them") \
    X(REGISTER_LIMIT, "register-limit", 256, "", 8, 512, "The most that a wave has; more spill") \
    X(DYNAMIC_REGISTERS, "dynamic-registers", 0, "off", 8, 32, \
      "Registers in a block, of which a running wave can take up to eight") \
    X(REGISTER_BYPASS, "register-bypass", 0, "off|on", 0, 0, \
      "A result that only the next instruction uses skips the register file") \
    X(PACKED_FP16, "packed-fp16", 0, "off|on", 0, 0, "Two halves cost what one float does") \
    X(VECTOR_LATENCY, "vector-latency", 4, "", 1, 1000, "From a vector instruction to its result") \
    X(SCALAR_UNITS, "scalar-units", 0, "none", 1, 8, "Units in a core for values that a wave shares") \
    X(SCALAR_LATENCY, "scalar-latency", 2, "", 1, 1000, "Of their integer instructions") \
    X(SCALAR_FLOAT_LATENCY, "scalar-float-latency", 0, "none", 1, 1000, \
      "Of their floating point; with none, the vector pipe does it") \
    X(SPECIAL_LANES, "special-lanes", 8, "", 1, 128, "A scheduler's special-function lanes") \
    X(SPECIAL_PIPE, "special-pipe", 0, "own|vector", 0, 0, "The pipe that special functions take") \
    X(SPECIAL_LATENCY, "special-latency", 16, "", 1, 1000, "From a special function to its result") \
    X(MATRIX_FP16_CLOCKS, "matrix-fp16-clocks", 0, "none", 1, 1000, \
      "For a 16x16x16 product; with none, it is made of vector multiply-adds") \
    X(MATRIX_FP8_CLOCKS, "matrix-fp8-clocks", 0, "none", 1, 1000, "Likewise; none is as FP16") \
    X(MATRIX_INT8_CLOCKS, "matrix-int8-clocks", 0, "none", 1, 1000, "Likewise; none is as FP16") \
    X(MATRIX_INT4_CLOCKS, "matrix-int4-clocks", 0, "none", 1, 1000, \
      "For a 16x16x32 product; none is as two of FP16") \
    X(MATRIX_SPARSITY, "matrix-sparsity", 0, "off|on", 0, 0, \
      "A sparse product of twice the depth takes no longer") \
    X(LOAD_LANES, "load-lanes", 32, "", 1, 256, "Threads that a core loads or stores for a clock") \
    X(LOCAL_LATENCY, "local-latency", 30, "", 1, 10000, "Of the core's own memory") \
    X(LOAD_LATENCY, "load-latency", 80, "", 1, 10000, "Of a load or a store that hits a cache") \
    X(SAMPLE_LATENCY, "sample-latency", 120, "", 1, 10000, "Of a texture sample that does") \
    X(MISS_LATENCY, "miss-latency", 300, "", 1, 10000, "What a miss adds to either") \
    X(WAIT_COUNTERS, "wait-counters", 0, "scoreboard|combined|stores-apart|split", 0, 0, \
      "What a wave waits on: each register, or counters whose accesses finish in order")

/* X(ID, name, default, words, least, most, help), as in TW_SETTINGS. No name is a setting's. */
#define TW_GPU_KEYS(X) \
    X(CORES, "cores", 1, "", 1, 128, "Shader cores, SMs or compute units") \
    X(LANES_PER_CORE, "lanes-per-core", 64, "", 1, 1024, "FP32 lanes in a core") \
    X(FMA_PER_LANE, "fma-per-lane", 1, "", 1, 4, "Multiply-adds a lane a clock; 2 is dual issue") \
    X(TEXELS_PER_CORE, "texels-per-core", 4, "", 1, 64, "Bilinear texels a core a clock") \
    X(ROPS, "rops", 0, "cores", 1, 1024, "Pixels written a clock; cores is one for each core") \
    X(CLOCK_MHZ, "clock-mhz", 1000, "", 1, 100000, "The core clock, with boost") \
    X(SHADER_ENGINES, "shader-engines", 1, "", 1, 16, "Groups that the cores are divided into") \
    X(SETUP_PER_CLOCK, "setup-per-clock", 0, "rasterizers", 1, 256, \
      "Visible primitives a clock; rasterizers is one for each") \
    X(CULL_PER_CLOCK, "cull-per-clock", 0, "setup", 1, 256, "Primitives a clock before culling") \
    X(RASTER_PIXELS, "raster-pixels", 16, "", 1, 256, "Pixels that a rasterizer covers a clock") \
    X(COMPUTE_QUEUES, "compute-queues", 0, "none", 1, 8, "Queues that run compute beside graphics") \
    X(COPY_QUEUES, "copy-queues", 0, "none", 1, 8, "Engines that copy memory on their own") \
    TW_GPU_CORE_KEYS(X) \
    X(BUS_BITS, "bus-bits", 64, "", 8, 65536, "Width of the memory bus") \
    X(MEMORY_MTS, "memory-mts", 1000, "", 1, 1000000, "Million transfers a second on that bus") \
    X(DRAM_PJ_PER_BYTE, "dram-pj-per-byte", 100, "", 1, 10000, "Energy of DRAM traffic") \
    X(PARTITIONS, "partitions", 1, "", 1, TW_MAX_PARTITIONS, \
      "Memory channels, each with its slice of L2 and its ROPs") \
    X(CACHE_WAYS, "cache-ways", 16, "", 1, 64, "Ways in a set of L1, L2 and the last level") \
    X(TEXTURE_CACHE_KIB, "texture-cache-kib", 16, "", 1, 1024, "Each core's texture cache") \
    X(TEXTURE_CACHE_WAYS, "texture-cache-ways", 4, "", 1, 16, "Ways in one of its sets") \
    X(L1, "l1", 0, "none|buffer|cache", 0, 0, \
      "What lies between the texture caches and L2; a buffer only merges requests") \
    X(L1_KIB, "l1-kib", 256, "", 4, 4096, "The size of each L1 that is a cache") \
    X(L1_PER_ENGINE, "l1-per-engine", 2, "", 1, 4, "Shader arrays in an engine, each with an L1") \
    X(L2_KIB, "l2-kib", 1024, "", 4, 1 << 18, "All of L2") \
    X(L2_SHARING, "l2-sharing", 0, "shared|private", 0, 0, \
      "With private, each shader engine has its own part of L2") \
    X(LAST_LEVEL_KIB, "last-level-kib", 0, "none", 4, 1 << 19, "The cache between L2 and DRAM") \
    X(METADATA_CACHE_KIB, "metadata-cache-kib", 32, "", 1, 4096, \
      "The cache of compression keys, signatures and page tables") \
    TW_GPU_HINT(X, INDEX, "index") TW_GPU_HINT(X, VERTEX, "vertex") \
    TW_GPU_HINT(X, VARYINGS, "varyings") TW_GPU_HINT(X, TILE_LISTS, "tile-lists") \
    TW_GPU_HINT(X, TEXTURE, "texture") TW_GPU_HINT(X, COLOR, "color") \
    TW_GPU_HINT(X, DEPTH, "depth") TW_GPU_HINT(X, METADATA, "metadata") \
    X(TLB_ENTRIES, "tlb-entries", 0, "none", 1, 65536, "Pages whose translation the MMU keeps") \
    X(TLB_PAGE_KIB, "tlb-page-kib", 4, "", 1, 1 << 16, "The size of those pages") \
    X(COLOR_CODER, "color-coder", 0, "none|pascal|dcc|rdna4|afbc", 0, 0, \
      "The lossless coder of color targets, while compression is on") \
    X(FAST_CLEARS, "fast-clears", 0, "off|on", 0, 0, \
      "Clear by marking blocks, without writing their pixels") \
    X(HBCC, "hbcc", 0, "off|on", 0, 0, "Use video memory as a page cache over system memory") \
    X(VIDEO_MEMORY_MIB, "video-memory-mib", 8192, "", 1, 1 << 20, "What HBCC has for its pages") \
    X(HBCC_PAGE_KIB, "hbcc-page-kib", 64, "", 4, 1 << 16, "The size of those pages")
/* clang-format on */

#define TW_STREAM_ID(id, ...) TW_STREAM_##id,
#define TW_GPU_KEY_ID(id, ...) TW_GPU_##id,
typedef enum tw_stream { TW_STREAMS(TW_STREAM_ID) TW_STREAM_COUNT } tw_stream;
typedef enum tw_gpu_key { TW_GPU_KEYS(TW_GPU_KEY_ID) TW_GPU_KEY_COUNT } tw_gpu_key;

/* How a preset's value is known. */
typedef enum tw_evidence {
    TW_EVIDENCE_NONE, /* a setting that the preset leaves alone */
    TW_EVIDENCE_ASSUMED,
    TW_EVIDENCE_REVERSE_ENGINEERED,
    TW_EVIDENCE_DOCUMENTED,
    TW_EVIDENCE_COUNT
} tw_evidence;

/* Plain data. Run passes with its backend and its settings, which hold the hardware's limits. */
typedef struct tw_gpu {
    char name[64];
    char title[128];
    tw_backend backend;
    tw_settings settings;
    uint32_t value[TW_MAX_GPU_KEYS];
    uint8_t evidence[TW_MAX_GPU_KEYS]; /* tw_evidence */
    uint8_t setting_evidence[TW_MAX_SETTINGS];
} tw_gpu;

TW_API tw_description tw_stream_describe(tw_stream stream);
TW_API tw_description tw_gpu_key_describe(tw_gpu_key key);
TW_API const char *tw_evidence_name(tw_evidence evidence);

/* The built-in presets' names, from 0; NULL after the last. */
TW_API const char *tw_gpu_builtin(uint32_t index);

/* Loads a built-in preset or a preset file. On failure `gpu` is unchanged. */
TW_API TW_MUST_CHECK bool tw_gpu_load(tw_gpu *gpu, const char *name_or_path, tw_error *error);

/* Changes one key or setting, as a line of a file does: tw_gpu_set(&gpu, "cores", "4", &error). */
TW_API TW_MUST_CHECK bool tw_gpu_set(tw_gpu *gpu, const char *name, const char *text,
                                     tw_error *error);

TW_API tw_setting_text tw_gpu_format(const tw_gpu *gpu, tw_gpu_key key);

/* Computed from the units and the clocks; each is a second's worth. */
typedef struct tw_gpu_peaks {
    double flops, texels, pixels, bytes;
} tw_gpu_peaks;

TW_API tw_gpu_peaks tw_gpu_peaks_of(const tw_gpu *gpu);

typedef enum tw_cache {
    TW_CACHE_TEXTURE,
    TW_CACHE_L1,
    TW_CACHE_L2,
    TW_CACHE_LAST_LEVEL,
    TW_CACHE_TLB,
    TW_CACHE_COUNT
} tw_cache;

/* How small a block of color became. The compression_mode map holds one more than these. */
typedef enum tw_block_mode {
    TW_BLOCK_RAW,
    TW_BLOCK_SMALLER, /* but by less than half */
    TW_BLOCK_2_TO_1,  /* at least */
    TW_BLOCK_4_TO_1,
    TW_BLOCK_8_TO_1,
    TW_BLOCK_CLEARED, /* a fast clear that nothing has drawn over */
    TW_BLOCK_MODE_COUNT
} tw_block_mode;

typedef struct tw_stream_traffic {
    uint64_t read, written;                              /* bytes of DRAM traffic */
    uint64_t hits[TW_MAX_CACHES], misses[TW_MAX_CACHES]; /* requests, each within one line */
} tw_stream_traffic;

/* Every member is a sum, so the traffic of passes adds up word by word. */
typedef struct tw_traffic {
    tw_stream_traffic streams[TW_MAX_STREAMS];
    uint64_t bilinear_lookups; /* one for each live lane, texture and mip level */
    uint64_t unplaced_bytes;   /* the DRAM traffic that no tile's dram_bytes counter has */
    uint64_t partition_bytes[TW_MAX_PARTITIONS];     /* DRAM traffic */
    uint64_t partition_rop_bytes[TW_MAX_PARTITIONS]; /* color and depth requests to L2 */
    uint64_t blocks[TW_MAX_BLOCK_MODES];             /* of the color images stored */
    uint64_t raw_bytes, coded_bytes;                 /* the size of those blocks */
    uint64_t page_faults, page_evictions, pcie_read, pcie_written; /* HBCC */
    uint64_t issued[TW_MAX_OPERATION_KINDS]; /* by tw_operation, with helper and diverged lanes */
    uint64_t spare[8];                       /* 0; a new sum takes the first of these */
} tw_traffic;

/* A draw's share of a pass. A line of memory is charged to the draw that reads it from DRAM, or
   that wrote it last. What no draw has is the pass's own clearing, loading and storing. The
   counters of tiles, batches, engines and pixels covered also belong to no draw. */
typedef struct tw_cost {
    tw_counters counters;
    /* These need the memory model, and are as in tw_traffic. */
    uint64_t dram_bytes[TW_MAX_STREAMS];
    uint64_t bilinear_lookups, issued[TW_MAX_OPERATION_KINDS];
} tw_cost;

/* The caches of one GPU, for tw_pass_desc.memory. They start empty and persist from pass to pass.
   A pass flushes the attachments that it stores. One thread uses it at a time. */
typedef struct tw_memory tw_memory;

TW_API tw_memory *tw_memory_create(const tw_gpu *gpu, tw_error *error);
TW_API void tw_memory_destroy(tw_memory *memory);

/* The traffic of the passes run since the last call. */
TW_API tw_traffic tw_memory_take_traffic(tw_memory *memory);

#endif
