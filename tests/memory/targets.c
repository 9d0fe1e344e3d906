/* Color, depth and geometry traffic: sizes that follow from arithmetic, and the effects that each
   architecture is known for. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/memory/modeled.h"

static uint64_t framebuffer_bytes(Rig *rig, const char *gpu) {
    const tw_traffic traffic = first_frame(rig, gpu);
    return stream_bytes(&traffic, TW_STREAM_COLOR, TW_STREAM_DEPTH);
}

static uint64_t all_bytes(Rig *rig, const char *gpu) {
    const tw_traffic traffic = first_frame(rig, gpu);
    return stream_bytes(&traffic, TW_STREAM_INDEX, TW_STREAM_METADATA);
}

START_TEST(a_raw_frame_that_fits_on_chip_is_written_once) {
    Rig *rig = sized_rig(101, 67);
    add_wedge(rig, color_pipeline(), 0, 0, 60, 0.5, RED);
    char gpu[64];
    snprintf(gpu, sizeof gpu, "%s compression=off", FAMILIES[_i]);
    const tw_traffic traffic = first_frame(rig, gpu);
    ck_assert_uint_eq(STREAM(traffic, COLOR).written, 101 * 67 * 4);
    ck_assert_uint_eq(stream_bytes(&traffic, TW_STREAM_COLOR, TW_STREAM_DEPTH), 101 * 67 * 4);
    /* Three indices and three positions take a line each, and 3 x 28 bytes of attributes two. */
    ck_assert_uint_eq(STREAM(traffic, INDEX).read, 64);
    ck_assert_uint_eq(STREAM(traffic, VERTEX).read, 3 * 64);

    rig->pass.depth.texture =
        rig_texture(rig, (tw_texture_desc){.width = 101, .height = 67, .format = TW_FORMAT_R32F});
    ck_assert_uint_eq(STREAM(first_frame(rig, gpu), DEPTH).written, 101 * 67 * 4);
    destroy_modeled(rig);
}
END_TEST

START_TEST(flat_color_takes_each_coders_least_and_noise_its_most) {
    /* 16 superblocks of 96 bytes; 64 blocks of 32, twice; 32 larger blocks of 32. */
    static const uint32_t least[FAMILY_COUNT] = {16 * 96, 64 * 32, 64 * 32, 32 * 32};
    Rig *rig = sized_rig(64, 64);
    add_cover(rig, color_pipeline(), 0.5, RED);
    tw_traffic traffic = first_frame(rig, FAMILIES[_i]);
    ck_assert_uint_eq(STREAM(traffic, COLOR).written, least[_i]);
    ck_assert_uint_eq(traffic.coded_bytes, least[_i]);
    ck_assert_uint_eq(traffic.raw_bytes, 64 * 64 * 4);
    add_picture(rig, noise_texture(rig, 64, 64), 64, 64);
    traffic = first_frame(rig, FAMILIES[_i]);
    ck_assert_uint_eq(STREAM(traffic, COLOR).written, 64 * 64 * 4);
    destroy_modeled(rig);
}
END_TEST

START_TEST(a_fast_clear_writes_only_keys) {
    Rig *rig = sized_rig(64, 64);
    tw_traffic traffic = first_frame(rig, "gtx1080");
    ck_assert_uint_eq(STREAM(traffic, COLOR).written, 0);
    ck_assert_uint_eq(traffic.blocks[TW_BLOCK_CLEARED], 64);
    ck_assert_uint_eq(STREAM(traffic, METADATA).written, 2 * 64); /* a line each: color, depth */
    traffic = first_frame(rig, "gtx1080 fast-clears=off");
    ck_assert_uint_eq(STREAM(traffic, COLOR).written, 64 * 32);
    ck_assert_uint_eq(STREAM(traffic, DEPTH).written, 64 * 64 * 4);
    destroy_modeled(rig);
}
END_TEST

/* A multisampled pass that resolves on the way out draws into an image of the model's own. */
START_TEST(a_fast_clear_of_a_scratch_image_keys_only_the_area) {
    Rig *rig = sized_rig(1024, 1024);
    rig->pass.samples = 4;
    const uint64_t whole = STREAM(first_frame(rig, "gtx1080"), METADATA).written;
    rig->pass.area = (tw_rect){0, 0, 1024, 256};
    const tw_traffic traffic = first_frame(rig, "gtx1080");
    ck_assert_uint_gt(whole, 0);
    ck_assert_uint_eq(STREAM(traffic, METADATA).written * 4, whole);
    ck_assert_uint_eq(stream_bytes(&traffic, TW_STREAM_DEPTH, TW_STREAM_DEPTH), 0);
    ck_assert_uint_eq(STREAM(traffic, COLOR).read, 0);
    destroy_modeled(rig);
}
END_TEST

START_TEST(absent_depth_costs_no_traffic) {
    Rig *rig = sized_rig(64, 64);
    tw_pipeline flat = color_pipeline();
    flat.depth_test = TW_COMPARE_ALWAYS;
    flat.depth_read_only = true;
    add_cover(rig, flat, 0.5, RED);
    add_wedge(rig, flat, 0, 0, 60, 0.5, RED)->begins_step = true;
    char gpu[64];
    snprintf(gpu, sizeof gpu, "%s fast-clears=off pls=off last-level-kib=none", FAMILIES[_i]);
    const tw_traffic with = first_frame(rig, gpu);
    rig->pass.depth.absent = true;
    const tw_traffic without = first_frame(rig, gpu);
    ck_assert_uint_gt(stream_bytes(&with, TW_STREAM_DEPTH, TW_STREAM_DEPTH), 0);
    ck_assert_uint_eq(stream_bytes(&without, TW_STREAM_DEPTH, TW_STREAM_DEPTH), 0);
    ck_assert_uint_eq(STREAM(without, COLOR).written, STREAM(with, COLOR).written);
    destroy_modeled(rig);
}
END_TEST

START_TEST(the_map_tells_each_tiles_mode) {
    Rig *rig = sized_rig(48, 16);
    add_picture(rig, noise_texture(rig, 16, 16), 16, 16);
    rig_rectangle(rig, color_pipeline(), (Area){16, 0, 32, 16}, 0.5, RED);
    use_gpu(rig, "gtx1080");
    tw_tile_counters *tiles = run_with_tiles(rig);
    static const tw_block_mode modes[] = {TW_BLOCK_RAW, TW_BLOCK_8_TO_1, TW_BLOCK_CLEARED};
    static const uint32_t bytes[] = {1024, 128, 0};
    for (int i = 0; i < 3; i++) {
        ck_assert_uint_eq(tiles[i].value[TW_COUNTER_COMPRESSION_MODE], modes[i] + 1);
        ck_assert_uint_eq(tiles[i].value[TW_COUNTER_DRAM_BYTES_COLOR], bytes[i]);
        ck_assert_uint_eq(tiles[i].value[TW_COUNTER_DRAM_BYTES_TEXTURE], i ? 0 : 1024);
    }
    free(tiles);
    destroy_modeled(rig);
}
END_TEST

START_TEST(an_eliminated_tile_costs_only_its_signature) {
    Rig *rig = sized_rig(64, 64);
    add_cover(rig, color_pipeline(), 0.5, RED);
    ck_assert_uint_eq(STREAM(first_frame(rig, "mali-g71 compression=off"), METADATA).written,
                      16 * 8);
    ck_assert_uint_eq(STREAM(run_modeled(rig), COLOR).written, 0);
    rig->pass.colors[0].load = TW_LOAD_KEEP;
    ck_assert_uint_eq(STREAM(run_modeled(rig), COLOR).read, 64 * 64 * 4);
    destroy_modeled(rig);
}
END_TEST

START_TEST(pixel_local_storage_keeps_a_1080p_frame_to_7_91_mib) {
    Rig *rig = sized_rig(1920, 1080);
    for (int i = 0; i < 4; i++) rig->pass.locals[i] = TW_FORMAT_RGBA8;
    add_wedge(rig, color_pipeline(), 0, 0, 64, 0.5, RED);
    add_wedge(rig, color_pipeline(), 0, 0, 64, 0.4, BLUE)->begins_step = true;
    const uint64_t image = 1920 * 1080 * 4;
    ck_assert_uint_eq(framebuffer_bytes(rig, "mali-g71 compression=off"), image);
    /* Four words and depth go out and come back between the steps. */
    ck_assert_uint_eq(framebuffer_bytes(rig, "mali-g71 compression=off pls=off"), 11 * image);
    destroy_modeled(rig);
}
END_TEST

START_TEST(samples_cost_almost_nothing_on_tile_and_much_in_memory) {
    Rig *rig = sized_rig(256, 256);
    rig_random_triangles(rig, color_pipeline(), 500, 30, &(TestRandom){4});
    const char *const gpu = _i ? "gtx1080 compression=off l2-kib=128" : "mali-g71 compression=off";
    const uint64_t single = all_bytes(rig, gpu);
    rig->pass.samples = 4;
    const double ratio = (double)all_bytes(rig, gpu) / (double)single;
    ck_assert_msg(_i ? ratio > 3 : ratio > 0.97 && ratio < 1.03, "4x moves %g times as much",
                  ratio);
    destroy_modeled(rig);
}
END_TEST

/* Eight layers over 512x512, whose 2 MiB of color and depth are four times the L2 given below. */
static Rig *layered_rig(tw_blend blend) {
    Rig *rig = sized_rig(512, 512);
    tw_pipeline pipeline = color_pipeline();
    pipeline.blend = blend;
    Corner corners[8 * 3];
    for (int i = 0; i < COUNT_OF(corners); i++) {
        corners[i] = (Corner){.x = (i % 3 == 2) * 1024,
                              .y = (i % 3 == 1) * 1024,
                              .z = 0.9 - 0.01 * (i - i % 3),
                              .color = {0.5F, (float)i / 24, 0, 0.5F}};
    }
    rig_triangles(rig, pipeline, corners, COUNT_OF(corners));
    return rig;
}

START_TEST(binning_cuts_the_traffic_of_overdraw_and_blending) {
    static const char *const gpus[][2] = {
        {"gtx1080 l2-kib=512 cache-tile-kib=128", "gtx1080 l2-kib=512 tiled-caching=off"},
        {"vega64 l2-kib=512", "vega64 l2-kib=512 batch-primitives=1"}};
    Rig *rig = layered_rig(_i / 2 ? TW_BLEND_OVER : TW_BLEND_NONE);
    const uint64_t binned = framebuffer_bytes(rig, gpus[_i % 2][0]);
    ck_assert_uint_le(binned, 2 * 512 * 512 * 4); /* each pixel leaves once at most */
    ck_assert_uint_gt(framebuffer_bytes(rig, gpus[_i % 2][1]), 8 * binned);
    destroy_modeled(rig);
}
END_TEST

START_TEST(ping_pong_starts_a_batch_where_the_cache_is_warm) {
    Rig *rig = layered_rig(TW_BLEND_OVER);
    const char *const gpu =
        "rx9070xt l2-kib=1024 last-level-kib=none hint-depth=rt batch-primitives=1";
    const uint64_t ping_pong = framebuffer_bytes(rig, gpu), hash = rig_hash(rig);
    use_gpu(rig, gpu);
    rig_set(rig, TW_SETTING_BIN_ORDER, "rows");
    const tw_traffic rows = run_modeled(rig);
    ck_assert_uint_lt(ping_pong, stream_bytes(&rows, TW_STREAM_COLOR, TW_STREAM_DEPTH) * 3 / 4);
    ck_assert_uint_eq(rig_hash(rig), hash);
    destroy_modeled(rig);
}
END_TEST

START_TEST(partitions_share_the_load_evenly) {
    Rig *rig = layered_rig(TW_BLEND_NONE);
    const tw_traffic traffic = first_frame(rig, "gtx1080ti");
    ck_assert_uint_eq(traffic.partition_rop_bytes[11], 0);
    const double share = 8 * 2 * 512 * 512 * 4 / 11.0;
    for (int i = 0; i < 11; i++)
        ck_assert_double_eq_tol((double)traffic.partition_rop_bytes[i], share, share / 50);
    destroy_modeled(rig);
}
END_TEST

START_TEST(a_tiler_pays_more_for_dense_geometry) {
    Rig *rig = sized_rig(256, 256);
    rig_random_triangles(rig, color_pipeline(), 20000, 4, &(TestRandom){5});
    const tw_traffic tiler = first_frame(rig, "mali-g71");
    ck_assert_uint_ge(STREAM(tiler, VARYINGS).written, RIG_COUNTER(rig, GEOMETRY_BYTES_STORED));
    ck_assert_uint_ge(STREAM(tiler, TILE_LISTS).written, RIG_COUNTER(rig, TILE_LIST_BYTES));
    const tw_traffic other = first_frame(rig, FAMILIES[_i]);
    ck_assert_uint_eq(stream_bytes(&other, TW_STREAM_VARYINGS, TW_STREAM_TILE_LISTS), 0);
    ck_assert_uint_gt(stream_bytes(&tiler, TW_STREAM_INDEX, TW_STREAM_TILE_LISTS),
                      2 * stream_bytes(&other, TW_STREAM_INDEX, TW_STREAM_TILE_LISTS));
    destroy_modeled(rig);
}
END_TEST

void add_target_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_raw_frame_that_fits_on_chip_is_written_once, 0, FAMILY_COUNT);
    tcase_add_loop_test(tests, flat_color_takes_each_coders_least_and_noise_its_most, 0,
                        FAMILY_COUNT);
    tcase_add_test(tests, a_fast_clear_writes_only_keys);
    tcase_add_test(tests, a_fast_clear_of_a_scratch_image_keys_only_the_area);
    tcase_add_loop_test(tests, absent_depth_costs_no_traffic, 0, FAMILY_COUNT);
    tcase_add_test(tests, the_map_tells_each_tiles_mode);
    tcase_add_test(tests, an_eliminated_tile_costs_only_its_signature);
    tcase_add_test(tests, pixel_local_storage_keeps_a_1080p_frame_to_7_91_mib);
    tcase_add_loop_test(tests, samples_cost_almost_nothing_on_tile_and_much_in_memory, 0, 2);
    tcase_add_loop_test(tests, binning_cuts_the_traffic_of_overdraw_and_blending, 0, 4);
    tcase_add_test(tests, ping_pong_starts_a_batch_where_the_cache_is_warm);
    tcase_add_test(tests, partitions_share_the_load_evenly);
    tcase_add_loop_test(tests, a_tiler_pays_more_for_dense_geometry, 1, FAMILY_COUNT);
}
