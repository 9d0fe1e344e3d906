/* What holds for any pass on any GPU. */
#include <stdlib.h>

#include "tests/memory/modeled.h"

/* Caches this small overflow in a small picture. */
static const char *const GPUS[] = {
    "mali-g71 l2-kib=16 tlb-entries=4",
    "mali-g71 cores=32 pls=off tile-budget=1024",
    "gtx1080ti l2-kib=22 cache-tile-kib=8 bin-buffer-kib=4",
    "gtx1050 l2-kib=8 tiled-caching=off compression=off",
    "vega64 l2-kib=16 batch-primitives=20 hbcc=on hbcc-page-kib=256 video-memory-mib=1",
    "rx9070xt l2-kib=16 l2-sharing=private last-level-kib=32 batch-primitives=20 hint-color=lu",
    "rx7800xt l2-kib=16 last-level-kib=32 fast-clears=off hint-texture=ht",
};

enum { CASE_COUNT = 2 * COUNT_OF(GPUS) };

/* Opaque, cut-out and blended draws in two steps. Odd cases are multisampled. */
static Rig *busy_rig(int index, tw_isa isa, uint32_t threads) {
    Rig *rig = rig_create((RigDesc){
        .isa = isa, .threads = threads, .width = 150, .height = 107, .samples = index % 2 ? 4 : 1});
    TestRandom random = {(uint64_t)index + 1};
    tw_texture *texture =
        rig_texture(rig, (tw_texture_desc){.width = 100, .height = 60, .generate_mipmaps = true});
    tw_pipeline cut_out = color_pipeline(), blended = color_pipeline();
    cut_out.alpha_mode = TW_ALPHA_TEST;
    blended.blend = TW_BLEND_OVER;
    add_picture(rig, noise_texture(rig, 64, 64), 64, 90);
    rig_bind(rig, rig_rectangle(rig, texture_pipeline(), (Area){70, 3, 141, 28}, 0.1, WHITE),
             texture, (tw_sampler){0});
    rig_random_triangles(rig, color_pipeline(), 150, 20, &random);
    rig_random_triangles(rig, cut_out, 40, 30, &random);
    rig_random_triangles(rig, blended, 40, 40, &random)->begins_step = true;
    use_gpu(rig, GPUS[index / 2]);
    return rig;
}

START_TEST(the_model_changes_no_pixel_and_no_counter_but_its_own) {
    Rig *modeled = busy_rig(_i, TW_ISA_BEST, 2), *plain = busy_rig(_i, TW_ISA_BEST, 2);
    tw_memory_destroy(plain->pass.memory);
    plain->pass.memory = NULL;
    rig_run(modeled);
    rig_run(plain);
    ck_assert_uint_eq(rig_hash(modeled), rig_hash(plain));
    for (tw_counter counter = 0; counter < TW_COUNTER_COUNT; counter++) {
        if (tw_counter_needs_memory_model(counter)) modeled->counters.value[counter] = 0;
    }
    assert_same_counters(&modeled->counters, &plain->counters, "with the model");
    destroy_modeled(modeled);
    rig_destroy(plain);
}
END_TEST

static void assert_traffic_adds_up(const Rig *rig, const tw_traffic *traffic) {
    const uint64_t all = stream_bytes(traffic, TW_STREAM_INDEX, TW_STREAM_METADATA);
    ck_assert_uint_gt(all, 0);
    assert_counter(rig, DRAM_BYTES, all);
    assert_counter(rig, DRAM_BYTES_UNPLACED, traffic->unplaced_bytes);
    assert_counter(rig, DRAM_BYTES_TEXTURE, STREAM(*traffic, TEXTURE).read);
    assert_counter(rig, DRAM_BYTES_COLOR, stream_bytes(traffic, TW_STREAM_COLOR, TW_STREAM_COLOR));
    assert_counter(rig, DRAM_BYTES_DEPTH, stream_bytes(traffic, TW_STREAM_DEPTH, TW_STREAM_DEPTH));
    assert_counter(rig, TEXTURE_CACHE_HITS, STREAM(*traffic, TEXTURE).hits[TW_CACHE_TEXTURE]);
    assert_counter(rig, TEXTURE_CACHE_MISSES, STREAM(*traffic, TEXTURE).misses[TW_CACHE_TEXTURE]);
    uint64_t on_partitions = 0;
    for (uint32_t i = 0; i < TW_MAX_PARTITIONS; i++) on_partitions += traffic->partition_bytes[i];
    ck_assert_uint_eq(on_partitions, all);
}

START_TEST(tiles_and_the_unplaced_rest_make_the_frame) {
    Rig *rig = busy_rig(_i, TW_ISA_BEST, 1);
    for (int frame = 0; frame < 2; frame++) {
        tw_tile_counters *tiles = run_with_tiles(rig);
        const tw_traffic traffic = tw_memory_take_traffic(rig->pass.memory);
        assert_tiles_add_up(tiles, tile_count(rig), &rig->counters);
        assert_traffic_adds_up(rig, &traffic);
        free(tiles);
        rig->pass.colors[0].load = TW_LOAD_KEEP;
    }
    destroy_modeled(rig);
}
END_TEST

static tw_traffic second_frame(int index, tw_isa isa, uint32_t threads) {
    Rig *rig = busy_rig(index, isa, threads);
    run_modeled(rig);
    const tw_traffic traffic = run_modeled(rig);
    destroy_modeled(rig);
    return traffic;
}

START_TEST(the_host_changes_no_figure) {
    const tw_traffic expected = second_frame(_i, TW_ISA_BEST, 1);
    EACH_ISA(isa) {
        const tw_traffic traffic = second_frame(_i, isa, 1 + isa);
        ck_assert_mem_eq(traffic.streams, expected.streams, sizeof traffic.streams);
        ck_assert_mem_eq(traffic.partition_bytes, expected.partition_bytes,
                         sizeof traffic.partition_bytes);
        ck_assert_mem_eq(traffic.blocks, expected.blocks, sizeof traffic.blocks);
        ck_assert_uint_eq(traffic.bilinear_lookups, expected.bilinear_lookups);
        ck_assert_uint_eq(traffic.page_faults, expected.page_faults);
    }
}
END_TEST

/* Stream output gives each vertex its position and then its varyings, as the rig's meshes have. */
START_TEST(each_streamed_mesh_has_its_own_addresses) {
    Rig *rig = sized_rig(64, 64);
    tw_mesh *meshes[2] = {NULL, NULL};
    tw_draw *draws[2];
    for (int i = 0; i < 2; i++) {
        draws[i] = rig_rectangle(rig, color_pipeline(), (Area){0, 0, 8, 8}, 0.5 - 0.25 * i,
                                 (Color){1, 1, 1, 1});
        ck_assert(tw_stream_out(rig->context, draws[i], &meshes[i], NULL, NULL));
        draws[i]->mesh = meshes[0];
    }
    const uint64_t one = STREAM(first_frame(rig, "gtx1080"), VERTEX).read;
    draws[1]->mesh = meshes[1];
    ck_assert_uint_gt(one, 0);
    ck_assert_uint_eq(STREAM(first_frame(rig, "gtx1080"), VERTEX).read, 2 * one);
    for (int i = 0; i < 2; i++) tw_mesh_destroy(meshes[i]);
    destroy_modeled(rig);
}
END_TEST

void add_invariant_tests(TCase *tests) {
    tcase_add_test(tests, each_streamed_mesh_has_its_own_addresses);
    tcase_add_loop_test(tests, the_model_changes_no_pixel_and_no_counter_but_its_own, 0,
                        CASE_COUNT);
    tcase_add_loop_test(tests, tiles_and_the_unplaced_rest_make_the_frame, 0, CASE_COUNT);
    tcase_add_loop_test(tests, the_host_changes_no_figure, 0, CASE_COUNT);
}
