/* Texels on their way through each level. A line holds 4x4 of them, and a tile 16 lines. */
#include "tests/memory/modeled.h"

enum { SIDE = 64, LINES = SIDE * SIDE / 16, BYTES = 64 * LINES };

static Rig *picture_rig(uint32_t texture_side, uint32_t side) {
    Rig *rig = sized_rig(side, side);
    add_picture(rig, noise_texture(rig, texture_side, texture_side), texture_side, side);
    return rig;
}

static tw_stream_traffic texels_of(Rig *rig, const char *gpu) {
    return STREAM(first_frame(rig, gpu), TEXTURE);
}

START_TEST(a_texture_is_fetched_once_and_then_stays) {
    Rig *rig = picture_rig(SIDE, SIDE);
    const tw_traffic traffic = first_frame(rig, FAMILIES[_i]);
    const tw_stream_traffic texels = STREAM(traffic, TEXTURE);
    ck_assert_uint_eq(traffic.bilinear_lookups, SIDE * SIDE);
    ck_assert_uint_eq(texels.read, BYTES);
    ck_assert_uint_eq(texels.misses[TW_CACHE_TEXTURE], LINES);
    ck_assert_uint_eq(texels.misses[TW_CACHE_L2], LINES);
    /* Each quad asks for one line. */
    ck_assert_uint_eq(texels.hits[TW_CACHE_TEXTURE], RIG_COUNTER(rig, QUADS_SHADED) - LINES);
    ck_assert_uint_eq(STREAM(run_modeled(rig), TEXTURE).read, 0);
    destroy_modeled(rig);
}
END_TEST

START_TEST(a_new_texture_is_fetched_wherever_the_host_puts_it) {
    Rig *rig = picture_rig(SIDE, SIDE);
    ck_assert_uint_eq(texels_of(rig, "gtx1080").read, BYTES);
    for (int round = 0; round < 16; round++) {
        tw_texture_destroy(rig->textures[--rig->texture_count]);
        rig->bindings[0].texture = noise_texture(rig, SIDE, SIDE);
        ck_assert_uint_eq(STREAM(run_modeled(rig), TEXTURE).read, BYTES);
    }
    destroy_modeled(rig);
}
END_TEST

START_TEST(compressed_textures_stay_compressed) {
    static const uint8_t blocks[BYTES];
    static const tw_compression kinds[] = {
        {TW_CODEC_ETC2_RGB, 4, 4}, {TW_CODEC_ASTC, 4, 4}, {TW_CODEC_ASTC, 8, 8}};
    static const uint32_t ratios[] = {8, 4, 16};
    Rig *rig = sized_rig(SIDE, SIDE);
    const tw_texture_desc desc = {.width = SIDE,
                                  .height = SIDE,
                                  .compression = kinds[_i],
                                  .levels = {blocks},
                                  .level_count = 1};
    add_picture(rig, rig_texture(rig, desc), SIDE, SIDE);
    const tw_stream_traffic texels = texels_of(rig, "mali-g71 cores=1");
    ck_assert_uint_eq(texels.read, BYTES / ratios[_i]);
    ck_assert_uint_eq(texels.misses[TW_CACHE_TEXTURE], LINES / ratios[_i]);
    destroy_modeled(rig);
}
END_TEST

START_TEST(the_tlb_misses_once_for_each_page) {
    Rig *rig = picture_rig(SIDE, SIDE);
    const tw_stream_traffic texels = texels_of(rig, "mali-g71");
    ck_assert_uint_eq(texels.misses[TW_CACHE_TLB], BYTES / 4096);
    ck_assert_uint_eq(texels.hits[TW_CACHE_TLB], LINES - BYTES / 4096);
    ck_assert_uint_eq(texels_of(rig, "gtx1080").misses[TW_CACHE_TLB], 0);
    destroy_modeled(rig);
}
END_TEST

START_TEST(each_core_and_each_private_l2_fetches_its_own_copy) {
    Rig *rig = picture_rig(16, 256);
    ck_assert_uint_eq(texels_of(rig, "mali-g71 cores=1").misses[TW_CACHE_TEXTURE], 16);
    ck_assert_uint_eq(texels_of(rig, "mali-g71 cores=8").misses[TW_CACHE_TEXTURE], 8 * 16);
    ck_assert_uint_eq(texels_of(rig, "rx9070xt").misses[TW_CACHE_L2], 16);
    const tw_stream_traffic texels = texels_of(rig, "rx9070xt l2-sharing=private");
    ck_assert_uint_eq(texels.misses[TW_CACHE_L2], 4 * 16);
    ck_assert_uint_eq(texels.hits[TW_CACHE_LAST_LEVEL], 3 * 16);
    ck_assert_uint_eq(texels.read, 16 * 64);
    destroy_modeled(rig);
}
END_TEST

START_TEST(an_l1_cache_keeps_what_a_buffer_passes_on) {
    Rig *rig = picture_rig(SIDE, 256);
    const char *const cache = "rx7800xt shader-engines=1 l1-per-engine=1";
    const char *const buffer = "rx7800xt shader-engines=1 l1-per-engine=1 l1=buffer";
    ck_assert_uint_eq(texels_of(rig, cache).misses[TW_CACHE_L1], LINES);
    const tw_stream_traffic texels = texels_of(rig, buffer);
    ck_assert_uint_gt(texels.misses[TW_CACHE_L1], 8 * LINES);
    ck_assert_uint_eq(texels.hits[TW_CACHE_L2], texels.misses[TW_CACHE_L1] - LINES);
    destroy_modeled(rig);
}
END_TEST

typedef struct Survival {
    const char *gpu;
    uint32_t fetched_again;
} Survival;

#define SMALL_CACHES "rx9070xt cores=1 texture-cache-kib=1 compression=off l2-kib=64 "
static const Survival SURVIVALS[] = {
    {SMALL_CACHES "last-level-kib=none", BYTES},
    {SMALL_CACHES "last-level-kib=none hint-color=nt hint-depth=nt", 0},
    {SMALL_CACHES "last-level-kib=none hint-color=lu hint-depth=lu", 0},
    {SMALL_CACHES "last-level-kib=65536", 0},
    {SMALL_CACHES "last-level-kib=64", BYTES},
    {SMALL_CACHES "last-level-kib=64 hint-color=rt-nt hint-depth=rt-nt", 0},
};

/* 512 KiB of color and depth pass through the caches between two uses of a texture. */
START_TEST(hints_and_the_last_level_decide_whether_a_texture_survives) {
    Rig *rig = sized_rig(256, 256);
    add_picture(rig, noise_texture(rig, SIDE, SIDE), SIDE, SIDE);
    add_cover(rig, color_pipeline(), 0.5, RED)->begins_step = true;
    ck_assert_uint_eq(texels_of(rig, SURVIVALS[_i].gpu).read, BYTES);
    ck_assert_uint_eq(STREAM(run_modeled(rig), TEXTURE).read, SURVIVALS[_i].fetched_again);
    destroy_modeled(rig);
}
END_TEST

START_TEST(a_texture_unit_reads_dcc_in_the_pieces_that_it_was_written_in) {
    /* Noise, then flat color; each without the promise that it will be sampled, then with. */
    static const uint32_t bytes[] = {256, 64, 32, 32};
    Rig *rig = picture_rig(SIDE, SIDE);
    if (_i / 2) add_cover(rig, color_pipeline(), 0.5, RED);
    rig->pass.colors[0].sampled_later = _i % 2;
    first_frame(rig, "vega64 l2-kib=4");
    Rig *reader = sized_rig(4, 4);
    reader->pass.memory = rig->pass.memory;
    add_picture(reader, rig->target, SIDE, 4);
    ck_assert_uint_eq(STREAM(run_modeled(reader), TEXTURE).read, bytes[_i]);
    rig_destroy(reader);
    destroy_modeled(rig);
}
END_TEST

START_TEST(hbcc_pages_only_when_a_scene_outgrows_video_memory) {
    enum { PAGE = 65536, PAGES = 2 * 512 * 512 * 4 / PAGE }; /* of the texture and the target */
    Rig *rig = picture_rig(512, 512);
    ck_assert_uint_eq(first_frame(rig, "vega64 l2-kib=64 video-memory-mib=1").page_faults, 0);
    ck_assert_uint_ge(first_frame(rig, "vega64 l2-kib=64 hbcc=on").page_faults, PAGES);
    ck_assert_uint_eq(run_modeled(rig).page_faults, 0);
    first_frame(rig, "vega64 l2-kib=64 hbcc=on video-memory-mib=1");
    const tw_traffic traffic = run_modeled(rig);
    ck_assert_uint_ge(traffic.page_faults, PAGES / 2);
    ck_assert_uint_eq(traffic.page_evictions, traffic.page_faults);
    ck_assert_uint_eq(traffic.pcie_read, traffic.page_faults * PAGE);
    ck_assert_uint_gt(traffic.pcie_written, 0);
    destroy_modeled(rig);
}
END_TEST

void add_texture_tests(TCase *tests) {
    tcase_add_test(tests, a_new_texture_is_fetched_wherever_the_host_puts_it);
    tcase_add_loop_test(tests, a_texture_is_fetched_once_and_then_stays, 0, FAMILY_COUNT);
    tcase_add_loop_test(tests, compressed_textures_stay_compressed, 0, 3);
    tcase_add_test(tests, the_tlb_misses_once_for_each_page);
    tcase_add_test(tests, each_core_and_each_private_l2_fetches_its_own_copy);
    tcase_add_test(tests, an_l1_cache_keeps_what_a_buffer_passes_on);
    tcase_add_loop_test(tests, hints_and_the_last_level_decide_whether_a_texture_survives, 0,
                        COUNT_OF(SURVIVALS));
    tcase_add_loop_test(tests, a_texture_unit_reads_dcc_in_the_pieces_that_it_was_written_in, 0, 4);
    tcase_add_test(tests, hbcc_pages_only_when_a_scene_outgrows_video_memory);
}
