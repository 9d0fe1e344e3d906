/* Each rule for textures, views, samplers, attachments and transfers refuses with its own words. */
#include <math.h>

#include "tests/textures/reference.h"

#define BREAKS(rule, function, ...) expect_rule(function(__VA_ARGS__, &error), &error, rule)
#define TEXTURE_BREAKS(rule, ...) BREAKS(rule, tw_texture_create, &(tw_texture_desc){__VA_ARGS__})
#define VIEW_BREAKS(rule, texture, ...) \
    BREAKS(rule, tw_texture_view, texture, &(tw_texture_view_desc){__VA_ARGS__})
#define PASS_BREAKS(rule, ...) BREAKS(rule, tw_pass_run, rig->context, &(tw_pass_desc){__VA_ARGS__})
#define SAMPLER_BREAKS(rule, texture, ...) \
    BREAKS(rule, tw_dispatch, rig->context, \
           &(tw_dispatch_desc){do_nothing, .textures = &(tw_binding){texture, {__VA_ARGS__}}, 1})
#define REGION(...) (&(tw_region){.texture = __VA_ARGS__})

static void do_nothing(const tw_compute_batch *batch) {
    (void)batch;
}

static _Alignas(TW_TEXTURE_ALIGNMENT) uint8_t memory[4096];

START_TEST(textures_and_views_name_their_rules) {
    tw_error error;
    TEXTURE_BREAKS("no such shape", 4, 4, .shape = 9);
    TEXTURE_BREAKS("vertex attributes only", 4, 4, .format = TW_FORMAT_RGB32F);
    TEXTURE_BREAKS("one texel high", 4, 4, .shape = TW_SHAPE_1D);
    TEXTURE_BREAKS("six square faces", 4, 8, .shape = TW_SHAPE_CUBE);
    TEXTURE_BREAKS("six square faces", 4, 4, .shape = TW_SHAPE_CUBE, .layers = 7);
    TEXTURE_BREAKS("at most 2048 layers", 4, 4, .layers = 2049);
    TEXTURE_BREAKS("not 2", 4, 4, .samples = 2);
    TEXTURE_BREAKS("several samples", 4, 4, .level_count = 2, .samples = 4);
    TEXTURE_BREAKS("decodes to", 4, 4, .compression = {TW_CODEC_BC6H, 4, 4}, .level_count = 1);
    TEXTURE_BREAKS("not in 3D", 4, 4, .generate_mipmaps = true, .shape = TW_SHAPE_3D);
    TEXTURE_BREAKS("aligned to 64", 4, 4, .memory = memory + 4);
    TEXTURE_BREAKS("needs the caller's memory", 4, .shape = TW_SHAPE_BUFFER);
    TEXTURE_BREAKS("one row", 4, 2, .shape = TW_SHAPE_BUFFER, .memory = memory);
    ck_assert(!tw_texture_bytes(&(tw_texture_desc){16384, 16384, .layers = 2048}, &error));
    ck_assert_int_eq(error.status, TW_ERROR_UNSUPPORTED);

    Rig *rig = rig_create((RigDesc){0});
    tw_texture *deep = rig_texture(
        rig, (tw_texture_desc){4, 4, .level_count = 3, .shape = TW_SHAPE_3D, .layers = 6});
    VIEW_BREAKS("missing", NULL, 0);
    VIEW_BREAKS("no layer 3 in level 1", deep, .first_level = 1, .first_layer = 3);
    VIEW_BREAKS("inside its texture", deep, .level_count = 4);
    VIEW_BREAKS("one level of a 3D", deep, .shape = TW_SHAPE_2D);
    VIEW_BREAKS("all of its texture's depth", deep, TW_SHAPE_3D, .first_layer = 1);
    VIEW_BREAKS("size of its texture's", rig->target, .format = TW_FORMAT_R8);
    VIEW_BREAKS("six square faces", rig->target, .shape = TW_SHAPE_CUBE);
    VIEW_BREAKS("no such swizzle", rig->target, .swizzle = {7});
    rig_destroy(rig);
}
END_TEST

START_TEST(their_uses_name_their_rules) {
    tw_error error;
    Rig *rig = rig_create((RigDesc){0});
    tw_texture *plain = rig->target,
               *samples = rig_texture(rig, (tw_texture_desc){64, 64, .samples = 4}),
               *integers = rig_texture(rig, (tw_texture_desc){64, 64, .format = TW_FORMAT_R8_UINT}),
               *blocks =
                   rig_texture(rig, (tw_texture_desc){8, 8, .compression = {TW_CODEC_BC7, 4, 4},
                                                      .level_count = 1}),
               *buffer = rig_texture(
                   rig, (tw_texture_desc){64, .shape = TW_SHAPE_BUFFER, .memory = memory});
    SAMPLER_BREAKS("no such comparison", plain, .compare = 9);
    SAMPLER_BREAKS("must be finite", plain, .bias = NAN);
    SAMPLER_BREAKS("needs has_greatest_level", plain, .greatest_level = 1);
    SAMPLER_BREAKS("not below the least", plain, .least_level = 1, .has_greatest_level = true);
    SAMPLER_BREAKS("need CLAMP or BORDER", plain, .unnormalized = true);
    SAMPLER_BREAKS("cannot compare integers", integers, .compare = TW_COMPARE_LESS);

    PASS_BREAKS("no layer 1 in level 0", .colors = {{plain, .layer = 1}});
    PASS_BREAKS("no layer 0 in level 1", .colors = {{plain, .level = 1}});
    PASS_BREAKS("no buffer", .colors = {{.texture = buffer}});
    PASS_BREAKS("has 4 samples, but the pass has 8", .samples = 8,
                .colors = {{.texture = samples}});
    PASS_BREAKS("resolves from several", .colors = {{samples, .resolved.texture = integers}});
    PASS_BREAKS("R16 for depth", .depth.texture = integers);
    PASS_BREAKS("attached twice",
                .colors = {{.texture = plain},
                           {.texture = rig_view(rig, plain, (tw_texture_view_desc){0})}});
    PASS_BREAKS("inside the pass", .colors = {{.texture = plain}}, .area = {60, 0, 5, 5});
    PASS_BREAKS("cannot be empty", .colors = {{.texture = plain}}, .area = {0, 0, 5, 0});
    PASS_BREAKS("4, 8 or 16 bytes", .colors = {{.texture = plain}}, .locals = {TW_FORMAT_R8});

    tw_context *context = rig->context;
    const float color[4] = {0};
    BREAKS("context is missing", tw_clear, NULL, REGION(plain), color);
    BREAKS("needs a texture", tw_clear, context, NULL, color);
    BREAKS("no buffer", tw_clear, context, REGION(buffer), color);
    BREAKS("inside a level", tw_clear, context, REGION(plain, .level = 1), color);
    BREAKS("inside a level", tw_clear, context, REGION(plain, .x = 1, .width = UINT32_MAX), color);
    BREAKS("uncompressed", tw_clear, context, REGION(blocks), color);
    BREAKS("whole blocks", tw_upload, context, REGION(blocks, .x = 2), memory, NULL);
    BREAKS("texels are missing", tw_upload, context, REGION(plain), NULL, NULL);
    BREAKS("at least 256 bytes apart", tw_download, context, REGION(plain), memory,
           &(tw_pitch){.row_bytes = 8});
    BREAKS("several samples", tw_upload, context, REGION(samples), memory, NULL);
    BREAKS("of one size", tw_copy, context, REGION(plain), REGION(integers));
    BREAKS("inside a level", tw_copy, context, REGION(plain), REGION(plain, .y = 1));
    BREAKS("must not overlap", tw_copy, context, REGION(plain, .width = 9), REGION(plain, .x = 8));
    BREAKS("between integers and", tw_blit, context,
           &(tw_blit_desc){.from.texture = plain, .to.texture = integers});
    BREAKS("not write what it reads", tw_blit, context,
           &(tw_blit_desc){.from = {plain, .width = 8}, .to = {plain, .x = 8}});
    tw_texture *deep = rig_texture(rig, (tw_texture_desc){4, 4, .shape = TW_SHAPE_3D, .layers = 6});
    BREAKS("not write what it reads", tw_blit, context,
           &(tw_blit_desc){.from = {deep, .layers = 2}, .to = {deep, .layer = 2}});
    BREAKS("signed and unsigned", tw_blit, context,
           &(tw_blit_desc){.from.texture = integers,
                           .to.texture = rig_texture(
                               rig, (tw_texture_desc){4, 4, .format = TW_FORMAT_R8_SINT})});
    BREAKS("from several samples", tw_resolve_samples, context, REGION(plain), REGION(plain), 0);
    rig_destroy(rig);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, textures_and_views_name_their_rules);
    tcase_add_test(tests, their_uses_name_their_rules);
}
