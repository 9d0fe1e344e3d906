/* A compressed texture that is read often gets a decoded copy, which must never show. */
#include "raster/texture.h"
#include "tests/textures/reference.h"

enum { SEEDS = 60, SIDE = 24, MOST_BYTES = SIDE * SIDE };

static void upload_random_blocks(Rig *rig, tw_texture *texture, TestRandom *random) {
    for (uint32_t level = 0; level < tw_texture_level_count(texture); level++) {
        uint8_t blocks[MOST_BYTES];
        for (size_t i = 0; i < sizeof blocks; i++) blocks[i] = (uint8_t)random_below(random, 256);
        MUST(tw_upload, rig->context, &(tw_region){texture, .level = level}, blocks, NULL);
    }
}

/* Draws a frame from the blocks and one from the copy, and returns the hash of both. */
static uint64_t draw_both_ways(Rig *rig, const tw_texture *texture) {
    rig_run(rig);
    EXPECT(!texture->decoded.texture, "it was decoded before its first lookup");
    const uint64_t hash = rig_hash(rig);
    const tw_counters counters = rig->counters;
    rig_run(rig);
    EXPECT(texture->decoded.texture, "it was not decoded");
    EXPECT(rig_hash(rig) == hash, "the copy gives other pixels");
    assert_same_counters(&counters, &rig->counters, "the copy");
    return hash;
}

START_TEST(the_copy_gives_the_bits_of_the_blocks_and_follows_their_changes) {
    static const tw_codec codecs[] = {TW_CODEC_BC1_RGB, TW_CODEC_BC7, TW_CODEC_ETC2_RGB};
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        TestRandom random = {seed};
        Rig *rig = rig_create((RigDesc){seed % TW_BACKEND_COUNT, .threads = 1 + seed % 2});
        rig_set(rig, TW_SETTING_TRANSACTION_ELIMINATION, "off");
        tw_texture *base = rig_texture(
            rig, (tw_texture_desc){
                     9 + random_below(&random, SIDE - 8), 9 + random_below(&random, SIDE - 8),
                     random_below(&random, 2) ? TW_FORMAT_RGBA8 : TW_FORMAT_RGBA8_SRGB,
                     .compression = {codecs[seed % 3], 4, 4}, .level_count = 4});
        const tw_texture *read =
            random_below(&random, 2)
                ? base
                : rig_view(rig, base,
                           (tw_texture_view_desc){.first_level = 1, .swizzle = {TW_SWIZZLE_B}});
        const tw_sampler sampler = {.wrap_u = random_below(&random, 3),
                                    .wrap_v = random_below(&random, 3)};
        rig_bind(rig, rig_random_triangles(rig, texture_pipeline(), 4, 10, &random), read, sampler);
        rig_bind(rig,
                 rig_rectangle(rig, texture_pipeline(), (Area){0, 0, 64, 40}, 0.99, (Color){0}),
                 read, sampler);
        rig_bind(rig,
                 rig_rectangle(rig, texture_pipeline(), (Area){0, 44, 7, 49}, 0.01, (Color){0}),
                 read, sampler);
        upload_random_blocks(rig, base, &random);
        const uint64_t first = draw_both_ways(rig, read);
        upload_random_blocks(rig, base, &random);
        EXPECT(draw_both_ways(rig, read) != first, "seed %u shows its old texels", seed);
        rig_destroy(rig);
    }
}
END_TEST

START_TEST(a_texture_that_is_seldom_read_stays_compressed) {
    Rig *rig = rig_create((RigDesc){0});
    const tw_texture *texture = rig_texture(
        rig, (tw_texture_desc){1024, 1024, .compression = {TW_CODEC_BC7, 4, 4}, .level_count = 1});
    rig_bind(rig, rig_rectangle(rig, texture_pipeline(), (Area){0, 0, 16, 16}, 0.5, (Color){0}),
             texture, (tw_sampler){0});
    for (int frame = 0; frame < 10; frame++) rig_run(rig);
    ck_assert_uint_gt(texture->decoded.lookups, 0);
    ck_assert_ptr_null(texture->decoded.texture);
    rig_destroy(rig);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_copy_gives_the_bits_of_the_blocks_and_follows_their_changes);
    tcase_add_test(tests, a_texture_that_is_seldom_read_stays_compressed);
}
