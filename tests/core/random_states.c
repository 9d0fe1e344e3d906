/* Seeded passes of arbitrary states and reckless geometry. No backend, setting, thread count or
   instruction set may change their color, depth or stencil, and only the first two a counter. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/core/harness.h"

enum { SEEDS = 120, FLOATS = 4 + VARYING_COUNT, MAX_PRIMITIVES = 300 };

static bool one_in(TestRandom *random, uint32_t odds) {
    return random_below(random, odds) == 0;
}

static tw_stencil_face random_stencil(TestRandom *random) {
    tw_stencil_face face = {.compare = random_below(random, TW_COMPARE_NEVER + 1)};
    face.on_fail = random_below(random, 8);
    face.on_depth_fail = random_below(random, 8);
    face.on_pass = random_below(random, 8);
    face.reference = (uint8_t)random_below(random, 3);
    return face;
}

static tw_pipeline random_pipeline(TestRandom *random) {
    tw_pipeline pipeline = one_in(random, 3) ? texture_pipeline() : color_pipeline();
    if (one_in(random, 8)) pipeline.shader.fragment = NULL;
    if (one_in(random, 3)) pipeline.depth_test = random_below(random, TW_COMPARE_NEVER + 1);
    if (one_in(random, 3)) pipeline.blend = random_below(random, TW_BLEND_MULTIPLY + 1);
    if (one_in(random, 3)) pipeline.alpha_mode = random_below(random, TW_ALPHA_TO_COVERAGE + 1);
    if (one_in(random, 4)) pipeline.stencil_front = random_stencil(random);
    if (one_in(random, 4)) pipeline.stencil_back = random_stencil(random);
    pipeline.cull = random_below(random, TW_CULL_FRONT + 1);
    pipeline.depth_read_only = one_in(random, 5);
    pipeline.centroid = one_in(random, 3);
    pipeline.sample_shading = one_in(random, 6);
    pipeline.stroke_width = (float)random_between(random, 0, one_in(random, 8) ? 256 : 5);
    return pipeline;
}

/* Clusters of corners at any scale, some behind the eye, some at equal depths, a few not finite. */
static void random_vertices(TestRandom *random, float (*vertices)[FLOATS], uint32_t count) {
    static const float wild[] = {0, -0.0F, NAN, INFINITY, 3e38F, -3e38F, 1e-38F, 1e-44F, 1e20F};
    const double reach = ldexp(1, (int)random_below(random, one_in(random, 4) ? 24 : 9) - 7);
    const bool flat = one_in(random, 3), reckless = one_in(random, 3);
    double center[2] = {0};
    for (uint32_t v = 0; v < count; v++) {
        float *vertex = vertices[v];
        const double w = flat ? 1 : random_between(random, reckless ? -1 : 0.2, 3);
        for (int k = 0; k < 2; k++) {
            if (v % 3 == 0) center[k] = random_between(random, -1.1, 1.1);
            vertex[k] = (float)((center[k] + random_between(random, -reach, reach)) * w);
        }
        vertex[2] = (float)(flat ? v / 3 % 5 / 4.0 : random_between(random, -0.1, 1.1) * w);
        vertex[3] = (float)w;
        for (int k = 4; k < FLOATS; k++) vertex[k] = (float)random_between(random, 0, 1);
        if (!reckless || !one_in(random, 6)) continue;
        const uint32_t field = random_below(random, FLOATS);
        vertex[field] = wild[random_below(random, sizeof wild / sizeof *wild)];
    }
}

static tw_rect random_rect(TestRandom *random, const tw_pass_desc *pass) {
    tw_rect rect = {.x = random_below(random, pass->width)};
    rect.y = random_below(random, pass->height);
    rect.width = 1 + random_below(random, pass->width - rect.x);
    rect.height = 1 + random_below(random, pass->height - rect.y);
    return rect;
}

static void add_random_draw(Rig *rig, const tw_texture *texture, TestRandom *random) {
    float vertices[MAX_PRIMITIVES * 3][FLOATS];
    const tw_topology topology = one_in(random, 4) ? random_below(random, 3) : TW_TRIANGLES;
    const uint32_t most = one_in(random, 4) ? MAX_PRIMITIVES : 12;
    const uint32_t count = (1 + random_below(random, most)) * (3 - topology);
    random_vertices(random, vertices, count);
    tw_draw *draw =
        rig_mesh(rig, random_pipeline(random),
                 (tw_mesh_desc){topology, count, .attributes = {{vertices[0], FLOATS, 0}}});
    tw_sampler sampler = {.wrap_u = random_below(random, 3)};
    sampler.anisotropy = one_in(random, 4) ? 8 : 0;
    rig_bind(rig, draw, texture, sampler);
    if (one_in(random, 5)) draw->viewport = random_rect(random, &rig->pass);
    if (one_in(random, 5)) draw->scissor = random_rect(random, &rig->pass);
    draw->begins_step = one_in(random, 6);
}

static Rig *create_random_pass(RigDesc desc, TestRandom random) {
    static const uint32_t sample_counts[] = {1, 1, 1, 4, 4, 8, 16};
    static const tw_format formats[] = {TW_FORMAT_RGBA8_SRGB, TW_FORMAT_RGB10_A2, TW_FORMAT_RG16F,
                                        TW_FORMAT_R32F};
    desc.width = 1 + random_below(&random, 100);
    desc.height = 1 + random_below(&random, desc.width < 20 ? 600 : 70);
    desc.samples = sample_counts[random_below(&random, 7)];
    desc.format = formats[random_below(&random, 4)];
    Rig *rig = rig_create(desc);
    const tw_texture_desc plane = {desc.width, desc.height, .format = TW_FORMAT_R32F};
    rig->pass.depth.texture = rig_texture(rig, plane);
    rig->pass.depth.reversed = one_in(&random, 2);
    rig->pass.stencil.texture = rig_texture(rig, plane);
    rig->pass.stencil.enabled = true;
    rig->pass.colors[0].resolve = random_below(&random, 3);
    uint32_t texels[12 * 7];
    for (int i = 0; i < 12 * 7; i++) texels[i] = random_bits(&random);
    const tw_texture *texture =
        rig_texture(rig, (tw_texture_desc){12, 7, .levels = {texels}, .level_count = 1,
                                           .generate_mipmaps = true});
    for (uint32_t draws = 1 + random_below(&random, 10); draws > 0; draws--)
        add_random_draw(rig, texture, &random);
    return rig;
}

/* Small limits make the rare paths run. */
static void shrink_limits(Rig *rig, TestRandom random) {
    static const struct {
        tw_setting setting;
        const char *value;
    } changes[] = {
        {TW_SETTING_KILL_QUEUE, "5"},         {TW_SETTING_PLS, "off"},
        {TW_SETTING_TILER_LEVELS, "10"},      {TW_SETTING_TILE_BUDGET, "256"},
        {TW_SETTING_CACHE_TILE_KIB, "2"},     {TW_SETTING_BIN_BUFFER_KIB, "1"},
        {TW_SETTING_RASTER_ENGINES, "3"},     {TW_SETTING_BATCH_PRIMITIVES, "7"},
        {TW_SETTING_BATCH_BUFFER_KIB, "2"},   {TW_SETTING_BIN_TABLE, "rdna4"},
        {TW_SETTING_DEFERRED_SHADING, "off"}, {TW_SETTING_PRIMITIVE_SHADER, "off"},
    };
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        if (one_in(&random, 3)) rig_set(rig, changes[i].setting, changes[i].value);
    }
}

static void expect_same_attachments(const Rig *a, const Rig *b, const char *what) {
    static const char *const names[] = {"color", "depth", "stencil"};
    for (int i = 0; i < 3; i++) {
        for (uint32_t at = 0; at < a->pass.width * a->pass.height; at++) {
            uint32_t x = at % a->pass.width, y = at / a->pass.width;
            uint32_t found = texture_word(a->textures[i], x, y);
            uint32_t expected = texture_word(b->textures[i], x, y);
            EXPECT(found == expected, "%s: %s at %u,%u is %08x, not %08x", what, names[i], x, y,
                   found, expected);
        }
    }
}

START_TEST(only_the_draws_decide_the_result) {
    const char *more = getenv("TILEWRIGHT_SEEDS");
    for (uint32_t seed = 0; seed < (more ? strtoul(more, NULL, 10) : SEEDS); seed++) {
        Rig *plain =
            create_random_pass((RigDesc){.backend = TW_BACKEND_IMMEDIATE}, (TestRandom){seed});
        rig_set(plain, TW_SETTING_ZCULL, "off");
        rig_run(plain);
        tw_counters first = {0};
        uint32_t threads = 1;
        EACH_ISA(isa) {
            char what[64];
            snprintf(what, sizeof what, "seed %u, %s, %s", seed,
                     tw_backend_describe(TESTED_BACKEND).name, tw_isa_describe(isa).name);
            Rig *rig = create_random_pass((RigDesc){TESTED_BACKEND, isa, .threads = threads},
                                          (TestRandom){seed});
            shrink_limits(rig, (TestRandom){~seed});
            rig_run(rig);
            expect_same_attachments(rig, plain, what);
            if (threads++ == 1) first = rig->counters;
            assert_same_counters(&rig->counters, &first, what);
            rig_destroy(rig);
        }
        rig_destroy(plain);
    }
}
END_TEST

void add_tests(TCase *tests) {
    add_backend_test(tests, only_the_draws_decide_the_result);
}
