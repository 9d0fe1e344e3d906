/* Backends, instruction sets, settings and counters. Each table gives the names that the command
   line, the JSON statistics and the reference pages use.

   Programs are compiled with the rows' numbers and the structs' sizes. So that they keep working
   with a later library, a table and a setting's words grow only at their end, and the structs have
   room for more rows than there are. What lies past the last row is 0. */
#ifndef TILEWRIGHT_SETTINGS_H
#define TILEWRIGHT_SETTINGS_H

#include <stdint.h>

#include "tilewright/error.h"

typedef enum tw_backend {
    TW_BACKEND_VEGA, /* the fastest, and so the default */
    TW_BACKEND_BIFROST,
    TW_BACKEND_PASCAL,
    TW_BACKEND_IMMEDIATE,
    TW_BACKEND_COUNT
} tw_backend;

/* Sets of backends. */
enum {
    TW_ON_VEGA = 1 << TW_BACKEND_VEGA,
    TW_ON_BIFROST = 1 << TW_BACKEND_BIFROST,
    TW_ON_PASCAL = 1 << TW_BACKEND_PASCAL,
    TW_ON_SORT_LAST = TW_ON_PASCAL | 1 << TW_BACKEND_IMMEDIATE,
    TW_ON_ALL = (1 << TW_BACKEND_COUNT) - 1,
};

typedef enum tw_isa {
    TW_ISA_BEST, /* the widest that this CPU runs */
    TW_ISA_AVX512,
    TW_ISA_AVX2,
    TW_ISA_NEON,
    TW_ISA_PORTABLE,
    TW_ISA_COUNT
} tw_isa;

/* Raising one of these breaks every compiled program. The counters' room is kept small, because a
   grid of tw_tile_counters is cleared for every frame that counts tiles. */
enum { TW_MAX_ENGINES = 8, TW_MAX_SETTINGS = 64, TW_MAX_COUNTERS = 96 };

/* What acts on a setting. */
typedef enum tw_setting_scope {
    TW_FOR_PASSES = 0,
    /* Only the renderer of scenes does, as in tw_model_render. A pass refuses any value but the
       default, since its own pipelines and attachments decide these things. */
    TW_FOR_SCENES = 0x100,
    TW_FOR_MEMORY_MODEL = 0x200,
} tw_setting_scope;

/* X(ID, name, backends | scope, default, words, least, most, help). The words stand for 0, 1, 2,
   ...; numbers from `least` to `most` are taken too, unless `most` is 0. */
/* clang-format off */
#define TW_SETTINGS(X) \
    X(TRANSACTION_ELIMINATION, "transaction-elimination", TW_ON_BIFROST, 1, "off|on", 0, 0, \
      "Skip writing a tile whose CRC the image already has") \
    X(SMART_COMPOSITION, "smart-composition", TW_ON_BIFROST, 1, "off|on", 0, 0, \
      "Skip composing a tile whose layers have not changed") \
    X(SWAP_IMAGES, "swap-images", TW_ON_BIFROST | TW_FOR_SCENES, 2, "", 1, 4, \
      "Images in the swap chain, each with its own signatures") \
    X(FORWARD_PIXEL_KILL, "forward-pixel-kill", TW_ON_BIFROST, 1, "off|on", 0, 0, \
      "Let an opaque quad cancel the queued quads that it hides") \
    X(KILL_QUEUE, "kill-queue", TW_ON_BIFROST, 1024, "", 1, 16384, \
      "Quads that wait to be shaded, where they can still be killed") \
    X(PLS, "pls", TW_ON_BIFROST, 1, "off|on", 0, 0, \
      "Keep the steps of a pass in tile memory (pixel local storage)") \
    X(TILER_LEVELS, "tiler-levels", TW_ON_BIFROST, 255, "", 1, 511, \
      "Bit n turns on bins of 16 << n pixels; 1 is flat 16x16 binning") \
    X(TILE_BUDGET, "tile-budget", TW_ON_BIFROST, 4096, "", 256, 65536, \
      "Bytes of color in tile memory; the tile shrinks to fit") \
    X(FRAME_PIPELINE, "frame-pipeline", TW_ON_BIFROST | TW_FOR_SCENES, 1, "off|on", 0, 0, \
      "In a sequence, overlap a frame's tiles with the next frame's geometry") \
    X(TILED_CACHING, "tiled-caching", TW_ON_PASCAL, 1, "off|on", 0, 0, \
      "Replay each batch cache tile by cache tile") \
    X(CACHE_TILE_KIB, "cache-tile-kib", TW_ON_PASCAL, 512, "", 2, 65536, \
      "The share of L2 that a cache tile's color and depth must fit") \
    X(BIN_BUFFER_KIB, "bin-buffer-kib", TW_ON_PASCAL, 1024, "", 1, 1 << 20, \
      "Post-transform geometry that a batch holds") \
    X(RASTER_ENGINES, "raster-engines", TW_ON_SORT_LAST, 4, "", 1, TW_MAX_ENGINES, \
      "Raster engines that share the screen's 16x16 tiles") \
    X(SMS, "sms", TW_ON_SORT_LAST, 0, "even", 1, 128, \
      "SMs dealt to the engines, which get tiles in proportion; even is 5 each") \
    X(RASTER_PATTERN, "raster-pattern", TW_ON_SORT_LAST, 0, "checkerboard|stripes|quadrants", 0, 0, \
      "How tiles are dealt to the engines") \
    X(ZCULL, "zcull", TW_ON_SORT_LAST, 1, "off|on", 0, 0, \
      "Reject 4x4 blocks against the farthest depth that they hold") \
    X(BATCH_PRIMITIVES, "batch-primitives", TW_ON_VEGA | TW_ON_PASCAL, 0, "pass", 1, 1 << 30, \
      "Primitives in a batch; with pass, only a full buffer ends one") \
    X(BATCH_BUFFER_KIB, "batch-buffer-kib", TW_ON_VEGA, 1 << 17, "", 1, 1 << 20, \
      "Post-transform geometry that a batch holds") \
    X(BATCH_PARAMETER_LINES, "batch-parameter-lines", TW_ON_VEGA, 0, "off", 1, 1 << 24, \
      "Parameter-cache lines in a batch, each four floats of 16 vertices") \
    X(BATCH_CONTEXT_STATES, "batch-context-states", TW_ON_VEGA, 0, "off", 1, 1 << 24, \
      "Runs of one pipeline in a batch") \
    X(BATCH_PERSISTENT_STATES, "batch-persistent-states", TW_ON_VEGA, 0, "off", 1, 1 << 24, \
      "Runs of one set of uniforms and textures in a batch") \
    X(BATCH_VERTEX_GROUPS, "batch-vertex-groups", TW_ON_VEGA, 0, "off", 1, 1 << 24, \
      "Vertex groups in a batch (the FPOV limit)") \
    X(BIN_TABLE, "bin-table", TW_ON_VEGA, 0, "vega|rdna4", 0, 0, \
      "Which chip's rule gives the bin size") \
    X(BIN_ORDER, "bin-order", TW_ON_VEGA, 0, "rows|ping-pong", 0, 0, \
      "With ping-pong, every other batch visits its bins backwards, starting where caches are warm") \
    X(DEFERRED_SHADING, "deferred-shading", TW_ON_VEGA, 1, "off|on", 0, 0, \
      "Shade a bin only after its batch is rasterized, dropping hidden fragments") \
    X(PRIMITIVE_SHADER, "primitive-shader", TW_ON_VEGA, 1, "off|on", 0, 0, \
      "Cull on positions before any varying is computed") \
    X(HTILE, "htile", TW_ON_VEGA, 1, "off|on", 0, 0, \
      "Reject blocks against a 14-bit farthest depth for each 8x8 pixels") \
    X(HTILE_PRELOAD, "htile-preload", TW_ON_VEGA | TW_FOR_SCENES, 1, "off|on", 0, 0, \
      "Preload HTILE with the occluders that a scene declares") \
    X(WAVE_LANES, "wave-lanes", TW_ON_VEGA, 0, "64|32", 0, 0, \
      "Lanes in a wavefront") \
    X(BVH_WIDTH, "bvh-width", TW_ON_ALL, 0, "8|4", 0, 0, \
      "Boxes in a node of the ray accelerator: quantized as on RDNA4, or plain as on RDNA3") \
    X(ORIENTED_BOXES, "oriented-boxes", TW_ON_ALL, 1, "off|on", 0, 0, \
      "Let a node of 8 boxes rotate them to fit its triangles") \
    X(FRAGMENT_BUDGET, "fragment-budget", TW_ON_ALL, 0, "off", 1, UINT32_MAX, \
      "Stop a pass after this many fragments, in the backend's own order") \
    X(COMPRESSION, "compression", TW_ON_ALL | TW_FOR_MEMORY_MODEL, 1, "off|on", 0, 0, \
      "In the memory model, compress color targets with the GPU's lossless coder") \
    X(FP16, "fp16", TW_ON_ALL | TW_FOR_SCENES, 0, "off|on", 0, 0, \
      "Round the built-in shaders' color math to half precision") \
    X(ALPHA_TO_COVERAGE, "alpha-to-coverage", TW_ON_ALL | TW_FOR_SCENES, 0, "off|on", 0, 0, \
      "Soften a scene's cut-outs by turning their alpha into sample coverage") \
    X(PIXEL_FORMAT, "pixel-format", TW_ON_ALL | TW_FOR_SCENES, 0, \
      "rgba8|rgb10a2|rgba16f|2xrgba16f", 0, 0, \
      "What a scene is drawn into before it becomes RGBA8: 4, 4, 8 or 16 bytes") \
    X(EXTRA_VARYINGS, "extra-varyings", TW_ON_ALL | TW_FOR_SCENES, 0, "", 0, 32, \
      "Floats added to each of a scene's vertices, up to 32 in all") \
    X(TEXTURE_COMPRESSION, "texture-compression", TW_ON_ALL | TW_FOR_SCENES, 0, \
      "off|astc4x4|astc5x5|astc6x6|astc8x8|astc10x10|astc12x12", 0, 0, \
      "Compress a scene's textures as it loads") \
    X(VERTEX_FETCH, "vertex-fetch", TW_ON_ALL | TW_FOR_SCENES, 0, "baked|buffers", 0, 0, \
      "Draw a scene from meshes cut in advance, or from its own buffers as a program does") \
    X(PATCH_DEPTH_TEST, "patch-depth-test", TW_ON_BIFROST, 0, "off|on", 0, 0, \
      "Assumed from Arm's patents: reject 4x4 patches against the farthest depth that they hold")
/* clang-format on */

typedef enum tw_counter_kind {
    TW_PER_FRAME, /* it has no place on the screen */
    /* It is counted for each 16x16 tile too. The tiles add up to the frame, except that the memory
       model's counters and the shaders' operations also include what belongs to no tile. */
    TW_PER_TILE,
    TW_RATIO,    /* a percentage computed from the frame's other counters */
    TW_TILE_MAP, /* a label on each tile, from 1; a frame's value is always 0 */
} tw_counter_kind;

/* Added to the kind of a counter that a model or an assumed size derives from the work. */
#define TW_MODELED 0x100
/* Likewise for one that is kept only in a pass that has a tw_memory. */
#define TW_WITH_GPU 0x200
#define TW_MEMORY_MODELED (TW_MODELED | TW_WITH_GPU)

/* X(ID, name, backends, kind, help). A counter that a backend lacks reads 0. */
/* clang-format off */
#define TW_ENGINE_COUNTERS(X, n) \
    X(ENGINE##n##_TRIANGLES, "engine" #n "_triangles", TW_ON_SORT_LAST, TW_PER_FRAME, \
      "Triangles sent to raster engine " #n) \
    X(ENGINE##n##_QUADS, "engine" #n "_quads", TW_ON_SORT_LAST, TW_PER_FRAME, \
      "Quads shaded for raster engine " #n)

#define TW_COUNTERS(X) \
    X(TRIANGLES_IN, "triangles_in", TW_ON_ALL, TW_PER_FRAME, \
      "Triangles submitted, or made by tessellation and amplification from those submitted") \
    X(LINES_IN, "lines_in", TW_ON_ALL, TW_PER_FRAME, "Lines submitted") \
    X(POINTS_IN, "points_in", TW_ON_ALL, TW_PER_FRAME, "Points submitted") \
    X(PATCHES_IN, "patches_in", TW_ON_ALL, TW_PER_FRAME, \
      "Triangles submitted to tessellation or amplification") \
    X(TRIANGLES_CLIPPED, "triangles_clipped", TW_ON_ALL, TW_PER_FRAME, \
      "Triangles cut at the near plane, the far plane or the guard band") \
    X(TRIANGLES_VISIBLE, "triangles_visible", TW_ON_ALL, TW_PER_FRAME, \
      "Triangles that survive culling") \
    X(POSITIONS_SHADED, "positions_shaded", TW_ON_ALL, TW_PER_FRAME, \
      "Vertices through the position half of the vertex shader") \
    X(VARYINGS_SHADED, "varyings_shaded", TW_ON_ALL, TW_PER_FRAME, \
      "Vertices through the varying half") \
    X(TILE_TRIANGLES, "tile_triangles", TW_ON_ALL, TW_PER_TILE, \
      "Triangles that reach a tile, once for each tile") \
    X(BLOCKS_REJECTED, "blocks_rejected", TW_ON_ALL, TW_PER_TILE, \
      "A triangle's 4x4 blocks that hierarchical Z rejects before coverage") \
    X(QUADS_RASTERIZED, "quads_rasterized", TW_ON_ALL, TW_PER_TILE, \
      "2x2 quads with a covered sample") \
    X(QUADS_EARLY_Z_KILLED, "quads_early_z_killed", TW_ON_ALL, TW_PER_TILE, \
      "Quads that fail depth or stencil before any shader runs") \
    X(QUADS_ALPHA_TESTED, "quads_alpha_tested", TW_ON_ALL, TW_PER_TILE, \
      "Quads whose alpha alone is computed") \
    X(QUADS_FORWARD_KILLED, "quads_forward_killed", TW_ON_BIFROST, TW_PER_TILE, \
      "Queued quads that forward pixel kill cancels") \
    X(FRAGMENTS_DEFERRED_AWAY, "fragments_deferred_away", TW_ON_VEGA, TW_PER_TILE, \
      "Fragments that pass the depth test but are hidden before their bin is shaded") \
    X(FRAGMENTS_NOT_DEFERRED, "fragments_not_deferred", TW_ON_VEGA, TW_PER_TILE, \
      "Fragments for which deferred shading is off, as their draw blends or reads the pixel") \
    X(QUADS_SHADED, "quads_shaded", TW_ON_ALL, TW_PER_TILE, "Quads whose color is computed") \
    X(FRAGMENTS_SHADED, "fragments_shaded", TW_ON_ALL, TW_PER_TILE, \
      "Live lanes of the quads shaded; samples when supersampled") \
    X(PIXELS_COVERED, "pixels_covered", TW_ON_ALL, TW_PER_TILE, \
      "Pixels where geometry passes the alpha and depth tests") \
    X(WARPS, "warps", TW_ON_ALL, TW_PER_FRAME | TW_MODELED, \
      "Warps that the shaded quads fill: 4 lanes on Bifrost, 32 on Pascal, wave-lanes on Vega") \
    X(WARP_LANES, "warp_lanes", TW_ON_ALL, TW_PER_FRAME | TW_MODELED, \
      "Lanes in those warps, used or not") \
    X(WARP_OCCUPANCY, "warp_occupancy", TW_ON_ALL, TW_RATIO | TW_MODELED, \
      "Share of warp lanes that hold a live fragment") \
    X(ROP_BLOCKS, "rop_blocks", TW_ON_VEGA, TW_PER_TILE | TW_MODELED, \
      "A triangle's 4x4 blocks written; modeled as one clock each of a color and depth block") \
    X(ROP_EFFICIENCY, "rop_efficiency", TW_ON_VEGA, TW_RATIO | TW_MODELED, \
      "Share of those clocks' 16 pixels that hold a fragment") \
    X(RAYS, "rays", TW_ON_ALL, TW_PER_TILE, "Rays that shaders trace") \
    X(RAY_NODE_VISITS, "ray_node_visits", TW_ON_ALL, TW_PER_TILE, "BVH nodes that those rays visit") \
    X(RAY_BOX_TESTS, "ray_box_tests", TW_ON_ALL, TW_PER_TILE, "Tests of a ray against a box") \
    X(RAY_TRIANGLE_TESTS, "ray_triangle_tests", TW_ON_ALL, TW_PER_TILE, \
      "Tests of a ray against a triangle") \
    X(RAY_BYTES_READ, "ray_bytes_read", TW_ON_ALL, TW_PER_TILE, \
      "Nodes, instances and triangles that each ray visits, before any cache") \
    X(RAY_CLOCKS_RDNA4, "ray_clocks_rdna4", TW_ON_ALL, TW_PER_TILE | TW_MODELED, \
      "Modeled clocks of one ray accelerator that tests 8 boxes or 2 triangles in each") \
    X(RAY_CLOCKS_RDNA3, "ray_clocks_rdna3", TW_ON_ALL, TW_PER_TILE | TW_MODELED, \
      "Modeled clocks of one that tests 4 boxes or 1 triangle in each") \
    X(BVH_BYTES, "bvh_bytes", TW_ON_ALL, TW_PER_FRAME, \
      "The size of the scene's BVH nodes, instances and triangles") \
    X(TILES_WRITTEN, "tiles_written", TW_ON_BIFROST, TW_PER_TILE, "Tiles written back to memory") \
    X(TILES_ELIMINATED, "tiles_eliminated", TW_ON_BIFROST, TW_PER_TILE, \
      "Write-backs skipped because the tile's CRC matches") \
    X(TILES_NOT_COMPOSED, "tiles_not_composed", TW_ON_BIFROST, TW_PER_TILE, \
      "Tiles that smart composition neither reads nor blends") \
    X(TILE_SPILL_BYTES, "tile_spill_bytes", TW_ON_BIFROST, TW_PER_TILE, \
      "Tile memory written out and read back between steps, with pls off") \
    X(TILE_LIST_ENTRIES, "tile_list_entries", TW_ON_BIFROST, TW_PER_FRAME, \
      "Triangles entered in polygon lists, once for each bin") \
    X(TILE_LIST_BYTES, "tile_list_bytes", TW_ON_BIFROST, TW_PER_FRAME | TW_MODELED, \
      "Their size, at an assumed 4 bytes an entry") \
    X(TILE_LIST_BYTES_FLAT, "tile_list_bytes_flat", TW_ON_BIFROST, TW_PER_FRAME | TW_MODELED, \
      "What the same triangles would take in flat 16x16 lists") \
    X(TILE_LIST_READS, "tile_list_reads", TW_ON_BIFROST, TW_PER_FRAME | TW_MODELED, \
      "Entries read if each 16x16 tile walks the lists of the bins over it") \
    X(GEOMETRY_BYTES_STORED, "geometry_bytes_stored", TW_ON_BIFROST, TW_PER_FRAME, \
      "Post-transform vertices kept in memory until the tiles are rendered") \
    X(AMPLIFIED_BYTES_STORED, "amplified_bytes_stored", TW_ON_BIFROST, TW_PER_FRAME, \
      "The part of those that tessellation and amplification make") \
    X(BATCHES, "batches", TW_ON_VEGA | TW_ON_PASCAL, TW_PER_FRAME, \
      "Binning batches; the breaks_ counters add up to it") \
    X(BREAKS_BUFFER_FULL, "breaks_buffer_full", TW_ON_VEGA | TW_ON_PASCAL, TW_PER_FRAME, \
      "Batches ended by a full buffer") \
    X(BREAKS_PARAMETER_CACHE, "breaks_parameter_cache", TW_ON_VEGA, TW_PER_FRAME, \
      "Batches ended by batch-parameter-lines") \
    X(BREAKS_PRIMITIVES, "breaks_primitives", TW_ON_VEGA | TW_ON_PASCAL, TW_PER_FRAME, \
      "Batches ended by batch-primitives") \
    X(BREAKS_CONTEXT_STATE, "breaks_context_state", TW_ON_VEGA, TW_PER_FRAME, \
      "Batches ended by batch-context-states") \
    X(BREAKS_PERSISTENT_STATE, "breaks_persistent_state", TW_ON_VEGA, TW_PER_FRAME, \
      "Batches ended by batch-persistent-states") \
    X(BREAKS_VERTEX_GROUPS, "breaks_vertex_groups", TW_ON_VEGA, TW_PER_FRAME, \
      "Batches ended by batch-vertex-groups") \
    X(BREAKS_EVENT, "breaks_event", TW_ON_VEGA | TW_ON_PASCAL, TW_PER_FRAME, \
      "Batches ended by a barrier between steps or by the end of the pass") \
    X(TRIANGLES_MULTI_ENGINE, "triangles_multi_engine", TW_ON_SORT_LAST, TW_PER_FRAME, \
      "Triangles sent to more than one raster engine") \
    X(ENGINE_IMBALANCE, "engine_imbalance", TW_ON_SORT_LAST, TW_RATIO, \
      "How far the busiest engine's quads lie above the mean") \
    TW_ENGINE_COUNTERS(X, 0) TW_ENGINE_COUNTERS(X, 1) TW_ENGINE_COUNTERS(X, 2) \
    TW_ENGINE_COUNTERS(X, 3) TW_ENGINE_COUNTERS(X, 4) TW_ENGINE_COUNTERS(X, 5) \
    TW_ENGINE_COUNTERS(X, 6) TW_ENGINE_COUNTERS(X, 7) \
    X(DRAM_BYTES, "dram_bytes", TW_ON_ALL, TW_PER_TILE | TW_MEMORY_MODELED, \
      "Modeled with --gpu: DRAM traffic, read and written") \
    X(DRAM_BYTES_TEXTURE, "dram_bytes_texture", TW_ON_ALL, TW_PER_TILE | TW_MEMORY_MODELED, \
      "The part of it that is texels") \
    X(DRAM_BYTES_COLOR, "dram_bytes_color", TW_ON_ALL, TW_PER_TILE | TW_MEMORY_MODELED, \
      "The part that is color") \
    X(DRAM_BYTES_DEPTH, "dram_bytes_depth", TW_ON_ALL, TW_PER_TILE | TW_MEMORY_MODELED, \
      "The part that is depth") \
    X(DRAM_BYTES_UNPLACED, "dram_bytes_unplaced", TW_ON_ALL, TW_PER_FRAME | TW_MEMORY_MODELED, \
      "The part that belongs to no tile, such as vertex fetch") \
    X(TEXTURE_CACHE_HITS, "texture_cache_hits", TW_ON_ALL, TW_PER_TILE | TW_MEMORY_MODELED, \
      "Modeled with --gpu: lines that quads find in the texture caches") \
    X(TEXTURE_CACHE_MISSES, "texture_cache_misses", TW_ON_ALL, TW_PER_TILE | TW_MEMORY_MODELED, \
      "Modeled with --gpu: lines that the texture caches fetch") \
    X(L2_HITS, "l2_hits", TW_ON_ALL, TW_PER_TILE | TW_MEMORY_MODELED, \
      "Modeled with --gpu: requests that hit in L2") \
    X(L2_MISSES, "l2_misses", TW_ON_ALL, TW_PER_TILE | TW_MEMORY_MODELED, \
      "Modeled with --gpu: requests that miss in L2") \
    X(COMPRESSION_MODE, "compression_mode", TW_ON_ALL, TW_TILE_MAP | TW_MEMORY_MODELED, \
      "With --gpu, stored color is 1 raw, 2 smaller, 3 2:1, 4 4:1, 5 8:1, or 6 only cleared") \
    X(SHADED_AT, "shaded_at", TW_ON_ALL, TW_TILE_MAP, \
      "The pass's fragment count, in the backend's own order, when the tile was last shaded") \
    X(ENGINE, "engine", TW_ON_SORT_LAST, TW_TILE_MAP, "The raster engine that shades the tile") \
    X(BATCH, "batch", TW_ON_VEGA | TW_ON_PASCAL, TW_TILE_MAP, "The last batch that shades it") \
    X(BIN, "bin", TW_ON_VEGA | TW_ON_PASCAL, TW_TILE_MAP, "The bin or cache tile that holds it") \
    X(TILER_LEVEL, "tiler_level", TW_ON_BIFROST, TW_TILE_MAP, \
      "The tiler level that gives the tile the most triangles; 1 is 16x16") \
    X(SHADER_ARITHMETIC, "shader_arithmetic", TW_ON_ALL, TW_PER_TILE | TW_WITH_GPU, \
      "With --gpu: 32-bit arithmetic that shaders execute, for each live lane") \
    X(SHADER_HALF, "shader_half", TW_ON_ALL, TW_PER_TILE | TW_WITH_GPU, \
      "With --gpu: likewise arithmetic for which 16 bits are enough") \
    X(SHADER_SPECIAL, "shader_special", TW_ON_ALL, TW_PER_TILE | TW_WITH_GPU, \
      "With --gpu: likewise reciprocals, roots, sines, powers and logarithms") \
    X(SHADER_TEXTURE, "shader_texture", TW_ON_ALL, TW_PER_TILE | TW_WITH_GPU, \
      "With --gpu: likewise texture lookups") \
    X(SHADER_LOAD_STORE, "shader_load_store", TW_ON_ALL, TW_PER_TILE | TW_WITH_GPU, \
      "With --gpu: likewise loads and stores, of up to four words each") \
    X(SHADER_HELPER, "shader_helper", TW_ON_ALL, TW_PER_TILE | TW_WITH_GPU, \
      "With --gpu: operations of any kind in helper lanes, whose results are dropped") \
    X(SHADER_DIVERGED, "shader_diverged", TW_ON_ALL, TW_PER_TILE | TW_MEMORY_MODELED, \
      "Modeled with --gpu: operations that lanes sit out while others of their warp take a branch") \
    X(VERTEX_OPERATIONS, "vertex_operations", TW_ON_ALL, TW_PER_FRAME | TW_WITH_GPU, \
      "With --gpu: the live lanes' operations that are in vertex shaders, and so in no tile") \
    X(SHADER_UNKNOWN, "shader_unknown", TW_ON_ALL, TW_PER_FRAME | TW_WITH_GPU, \
      "With --gpu: lanes shaded by C code that does not report its operations")
/* clang-format on */

#define TW_SETTING_ID(id, ...) TW_SETTING_##id,
#define TW_COUNTER_ID(id, ...) TW_COUNTER_##id,
typedef enum tw_setting { TW_SETTINGS(TW_SETTING_ID) TW_SETTING_COUNT } tw_setting;
typedef enum tw_counter { TW_COUNTERS(TW_COUNTER_ID) TW_COUNTER_COUNT } tw_counter;

typedef struct tw_settings {
    uint32_t value[TW_MAX_SETTINGS];
} tw_settings;

typedef struct tw_counters {
    uint64_t value[TW_MAX_COUNTERS];
} tw_counters;

typedef struct tw_tile_counters {
    uint32_t value[TW_MAX_COUNTERS];
} tw_tile_counters;

typedef struct tw_description {
    const char *name;
    const char *help;
    uint32_t backends; /* TW_ON_... bits; 0 in the description of an instruction set */
} tw_description;

TW_API tw_description tw_backend_describe(tw_backend backend);
TW_API tw_description tw_isa_describe(tw_isa isa);
TW_API tw_description tw_setting_describe(tw_setting setting);
TW_API tw_setting_scope tw_setting_scope_of(tw_setting setting);
TW_API tw_description tw_counter_describe(tw_counter counter);
TW_API tw_counter_kind tw_counter_kind_of(tw_counter counter);
TW_API bool tw_counter_is_modeled(tw_counter counter); /* otherwise it counts work that was done */
TW_API bool tw_counter_needs_memory_model(tw_counter counter); /* it reads 0 without a tw_memory */

/* Adds a pass's counters to a total, and works out the total's TW_RATIO counters again. The backend
   and the settings are the pass's; NULL stands for the default settings. */
TW_API void tw_counters_add(tw_counters *total, const tw_counters *part, tw_backend backend,
                            const tw_settings *settings);

/* Whether this build has the instruction set and this CPU runs it. */
TW_API bool tw_isa_available(tw_isa isa);

/* Always start from this: a later library may have settings for which 0 is not valid. */
TW_API tw_settings tw_settings_default(void);

/* Sets one setting from text such as "on", "pass" or "512". */
TW_API TW_MUST_CHECK bool tw_settings_parse(tw_settings *settings, tw_setting setting,
                                            const char *text, tw_error *error);

/* Whether every value is one that tw_settings_parse could give. */
TW_API TW_MUST_CHECK bool tw_settings_check(const tw_settings *settings, tw_error *error);

typedef struct tw_setting_text {
    char value[16];   /* as tw_settings_parse reads it */
    char choices[64]; /* such as "off|on" or "1..8" */
} tw_setting_text;

TW_API tw_setting_text tw_settings_format(const tw_settings *settings, tw_setting setting);

#endif
