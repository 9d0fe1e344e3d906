/* The numbers and the sizes that compiled programs rely on. A new row or word goes at the end of
   its table and of its text here. Any other change to this file needs a new soname. */
#include "tests/support.h"
#include "tilewright/gpu.h"

#define NAME(id, name, ...) name " "
#define SETTING_WORDS(id, name, backends, initial, words, ...) name "=" words " "
#define KEY_WORDS(id, name, initial, words, ...) name "=" words " "

START_TEST(settings_keep_their_numbers_and_their_words) {
    static const char pinned[] =
        "transaction-elimination=off|on smart-composition=off|on swap-images= "
        "forward-pixel-kill=off|on kill-queue= pls=off|on tiler-levels= tile-budget= "
        "frame-pipeline=off|on tiled-caching=off|on cache-tile-kib= bin-buffer-kib= "
        "raster-engines= sms=even raster-pattern=checkerboard|stripes|quadrants zcull=off|on "
        "batch-primitives=pass batch-buffer-kib= batch-parameter-lines=off "
        "batch-context-states=off batch-persistent-states=off batch-vertex-groups=off "
        "bin-table=vega|rdna4 bin-order=rows|ping-pong deferred-shading=off|on "
        "primitive-shader=off|on htile=off|on htile-preload=off|on wave-lanes=64|32 "
        "bvh-width=8|4 oriented-boxes=off|on fragment-budget=off compression=off|on fp16=off|on "
        "alpha-to-coverage=off|on pixel-format=rgba8|rgb10a2|rgba16f|2xrgba16f extra-varyings= "
        "texture-compression=off|astc4x4|astc5x5|astc6x6|astc8x8|astc10x10|astc12x12 "
        "vertex-fetch=baked|buffers patch-depth-test=off|on ";
    ck_assert_str_eq(TW_SETTINGS(SETTING_WORDS), pinned);
}
END_TEST

START_TEST(counters_keep_their_numbers) {
    static const char pinned[] =
        "triangles_in lines_in points_in patches_in triangles_clipped triangles_visible "
        "positions_shaded varyings_shaded tile_triangles blocks_rejected quads_rasterized "
        "quads_early_z_killed quads_alpha_tested quads_forward_killed fragments_deferred_away "
        "fragments_not_deferred quads_shaded fragments_shaded pixels_covered warps warp_lanes "
        "warp_occupancy rop_blocks rop_efficiency rays ray_node_visits ray_box_tests "
        "ray_triangle_tests ray_bytes_read ray_clocks_rdna4 ray_clocks_rdna3 bvh_bytes "
        "tiles_written tiles_eliminated tiles_not_composed tile_spill_bytes tile_list_entries "
        "tile_list_bytes tile_list_bytes_flat tile_list_reads geometry_bytes_stored "
        "amplified_bytes_stored batches breaks_buffer_full breaks_parameter_cache "
        "breaks_primitives breaks_context_state breaks_persistent_state breaks_vertex_groups "
        "breaks_event triangles_multi_engine engine_imbalance engine0_triangles engine0_quads "
        "engine1_triangles engine1_quads engine2_triangles engine2_quads engine3_triangles "
        "engine3_quads engine4_triangles engine4_quads engine5_triangles engine5_quads "
        "engine6_triangles engine6_quads engine7_triangles engine7_quads dram_bytes "
        "dram_bytes_texture dram_bytes_color dram_bytes_depth dram_bytes_unplaced "
        "texture_cache_hits texture_cache_misses l2_hits l2_misses compression_mode shaded_at "
        "engine batch bin tiler_level shader_arithmetic shader_half shader_special shader_texture "
        "shader_load_store shader_helper shader_diverged vertex_operations shader_unknown ";
    ck_assert_str_eq(TW_COUNTERS(NAME), pinned);
}
END_TEST

START_TEST(preset_keys_keep_their_numbers_and_their_words) {
    static const char pinned[] =
        "cores= lanes-per-core= fma-per-lane= texels-per-core= rops=cores clock-mhz= "
        "shader-engines= setup-per-clock=rasterizers cull-per-clock=setup raster-pixels= "
        "compute-queues=none copy-queues=none schedulers= warp-lanes= wave-slots= "
        "issue-interval= issue-waves= issue-width= registers= register-granule= register-limit= "
        "dynamic-registers=off register-bypass=off|on packed-fp16=off|on vector-latency= "
        "scalar-units=none scalar-latency= scalar-float-latency=none special-lanes= "
        "special-pipe=own|vector special-latency= matrix-fp16-clocks=none "
        "matrix-fp8-clocks=none matrix-int8-clocks=none matrix-int4-clocks=none "
        "matrix-sparsity=off|on load-lanes= local-latency= load-latency= sample-latency= "
        "miss-latency= wait-counters=scoreboard|combined|stores-apart|split bus-bits= "
        "memory-mts= dram-pj-per-byte= partitions= cache-ways= texture-cache-kib= "
        "texture-cache-ways= l1=none|buffer|cache l1-kib= l1-per-engine= l2-kib= "
        "l2-sharing=shared|private last-level-kib=none metadata-cache-kib= "
        "hint-index=rt|nt|ht|lu|nt-rt|rt-nt|nt-ht hint-vertex=rt|nt|ht|lu|nt-rt|rt-nt|nt-ht "
        "hint-varyings=rt|nt|ht|lu|nt-rt|rt-nt|nt-ht "
        "hint-tile-lists=rt|nt|ht|lu|nt-rt|rt-nt|nt-ht "
        "hint-texture=rt|nt|ht|lu|nt-rt|rt-nt|nt-ht hint-color=rt|nt|ht|lu|nt-rt|rt-nt|nt-ht "
        "hint-depth=rt|nt|ht|lu|nt-rt|rt-nt|nt-ht hint-metadata=rt|nt|ht|lu|nt-rt|rt-nt|nt-ht "
        "tlb-entries=none tlb-page-kib= color-coder=none|pascal|dcc|rdna4|afbc "
        "fast-clears=off|on hbcc=off|on video-memory-mib= hbcc-page-kib= ";
    ck_assert_str_eq(TW_GPU_KEYS(KEY_WORDS), pinned);
}
END_TEST

#define IN_ORDER(...) \
    do { \
        const int values[] = {__VA_ARGS__}; \
        for (int i = 0; i < (int)(sizeof values / sizeof *values); i++) \
            ck_assert_int_eq(values[i], i); \
    } while (0)

START_TEST(other_enums_keep_their_numbers) {
    ck_assert_str_eq(TW_STREAMS(NAME),
                     "index vertex varyings tile_lists texture color depth metadata ");
    IN_ORDER(TW_BACKEND_VEGA, TW_BACKEND_BIFROST, TW_BACKEND_PASCAL, TW_BACKEND_IMMEDIATE);
    IN_ORDER(TW_ISA_BEST, TW_ISA_AVX512, TW_ISA_AVX2, TW_ISA_NEON, TW_ISA_PORTABLE);
    IN_ORDER(TW_PER_FRAME, TW_PER_TILE, TW_RATIO, TW_TILE_MAP);
    IN_ORDER(TW_CACHE_TEXTURE, TW_CACHE_L1, TW_CACHE_L2, TW_CACHE_LAST_LEVEL, TW_CACHE_TLB);
    IN_ORDER(TW_BLOCK_RAW, TW_BLOCK_SMALLER, TW_BLOCK_2_TO_1, TW_BLOCK_4_TO_1, TW_BLOCK_8_TO_1,
             TW_BLOCK_CLEARED);
}
END_TEST

START_TEST(structs_keep_their_layout) {
    ck_assert_uint_eq(sizeof(tw_settings), 256);
    ck_assert_uint_eq(sizeof(tw_counters), 768);
    ck_assert_uint_eq(sizeof(tw_tile_counters), 384);
    ck_assert_uint_eq(sizeof(tw_setting_text), 80);
    ck_assert_uint_eq(sizeof(tw_gpu), 1156);
    ck_assert_uint_eq(offsetof(tw_gpu, settings), 196);
    ck_assert_uint_eq(offsetof(tw_gpu, value), 452);
    ck_assert_uint_eq(offsetof(tw_gpu, setting_evidence), 1092);
    ck_assert_uint_eq(sizeof(tw_stream_traffic), 144);
    ck_assert_uint_eq(sizeof(tw_traffic), 3072);
    ck_assert_uint_eq(offsetof(tw_traffic, bilinear_lookups), 2304);
    ck_assert_uint_eq(offsetof(tw_traffic, blocks), 2832);
    ck_assert_uint_eq(offsetof(tw_traffic, pcie_written), 2936);
}
END_TEST

START_TEST(spare_settings_are_zero) {
    const tw_settings settings = tw_settings_default();
    for (int i = TW_SETTING_COUNT; i < TW_MAX_SETTINGS; i++)
        ck_assert_uint_eq(settings.value[i], 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, settings_keep_their_numbers_and_their_words);
    tcase_add_test(tests, counters_keep_their_numbers);
    tcase_add_test(tests, preset_keys_keep_their_numbers_and_their_words);
    tcase_add_test(tests, other_enums_keep_their_numbers);
    tcase_add_test(tests, structs_keep_their_layout);
    tcase_add_test(tests, spare_settings_are_zero);
}
