/* Seeded passes of arbitrary states and reckless geometry. No backend, setting, thread count or
   instruction set may change their colors, depth, stencil, queries or side effects, and only the
   first two a counter. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "raster/texture.h"
#include "tests/textures/reference.h"

enum { SEEDS = 200, FLOATS = 4 + VARYING_COUNT, MAX_PRIMITIVES = 300, MAX_DRAWS = 10 };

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

static tw_equation random_equation(TestRandom *random) {
    tw_equation equation = {.source = random_below(random, TW_FACTOR_SOURCE_ALPHA_SATURATE + 1)};
    equation.destination = random_below(random, TW_FACTOR_SOURCE_ALPHA_SATURATE + 1);
    equation.op = random_below(random, TW_BLEND_OP_MAX + 1);
    return equation;
}

/* It writes every target, each with its channels in another order, and shows z in the last. */
static void shade_all_targets(const tw_fragment_batch *batch) {
    for (uint32_t i = 0; i < TW_MAX_COLORS; i++) {
        for (uint32_t k = 0; k < 4; k++) {
            const float *values = i + 1 == TW_MAX_COLORS ? batch->z : batch->varying[(i + k) % 4];
            memcpy(batch->out[TW_SLOT_COLOR + i][k], values, batch->lanes * sizeof(float));
        }
    }
}

/* These give every optional output a value that follows from the attributes. */
static void shade_position_and_more(const tw_vertex_batch *batch) {
    color_pipeline().shader.position(batch);
    TW_EACH_LANE (i, batch) batch->out[TW_OUT_POINT_SIZE][i] = 40 * batch->attribute[4][i];
    for (uint32_t k = 0; k < TW_MAX_CLIP_DISTANCES; k++) {
        TW_EACH_LANE (i, batch)
            batch->out[TW_OUT_CLIP_DISTANCE + k][i] =
                batch->attribute[4 + k % 6][i] - 0.1F - 0.02F * (float)k;
    }
}

static void shade_many_varyings(const tw_vertex_batch *batch) {
    for (uint32_t k = 0; k < TW_MAX_VARYINGS; k++)
        memcpy(batch->out[k], batch->attribute[4 + k % VARYING_COUNT],
               batch->lanes * sizeof(float));
}

static void mask_samples(const tw_fragment_batch *batch) {
    TW_EACH_LANE (i, batch)
        batch->sample_mask[i] = (uint32_t)(batch->x[i] + 3 * batch->y[i]) % 5 * 0x1357 ^
                                batch->primitive[i] % 2 ^ batch->coverage[i] >> 1;
}

/* Its side effect is a sum, whose order does not matter. */
static void shade_and_more(const tw_fragment_batch *batch) {
    uint64_t sum = 0;
    mask_samples(batch);
    for (uint32_t i = 0; i < batch->lanes; i++) {
        for (uint32_t k = 0; k < 4; k++)
            batch->out[0][k][i] =
                k == 3 ? batch->inverse_w[i] : batch->varying[TW_MAX_VARYINGS - 1 - k][i];
        batch->out[TW_SLOT_DEPTH][0][i] = batch->varying[0][i];
        if (batch->live[i / 4] >> i % 4 & 1)
            sum += batch->coverage[i] + batch->sample_index[i] + batch->primitive[i] +
                   (uint32_t)batch->x[i];
    }
    if (batch->uniforms) __atomic_fetch_add((uint64_t *)batch->uniforms, sum, __ATOMIC_RELAXED);
}

static void randomize_shaders(tw_pipeline *pipeline, TestRandom *random) {
    pipeline->shader = (tw_shader){.position = shade_position_and_more,
                                   .varyings = shade_many_varyings,
                                   .alpha = mask_samples,
                                   .fragment = shade_and_more};
    pipeline->varying_count = TW_MAX_VARYINGS;
    pipeline->writes = one_in(random, 8) ? TW_WRITES_NOTHING : 0;
    pipeline->needs_z = pipeline->needs_ids = true;
    pipeline->writes_point_size = one_in(random, 2);
    pipeline->last_provokes = one_in(random, 2);
    pipeline->clip_distance_count =
        one_in(random, 2) ? random_below(random, TW_MAX_CLIP_DISTANCES + 1) : 0;
    pipeline->flat_varyings = (tw_varying_set)random_bits(random) << 96;
    pipeline->linear_varyings =
        (tw_varying_set)random_bits(random) << 96 & ~pipeline->flat_varyings;
    pipeline->point_coordinates = one_in(random, 2);
    pipeline->alpha_mode = one_in(random, 4) ? TW_ALPHA_SAMPLE_MASK : TW_ALPHA_IGNORED;
    if (pipeline->alpha_mode) return;
    pipeline->discards = one_in(random, 2);
    pipeline->has_side_effects = one_in(random, 2);
    pipeline->early_tests = one_in(random, 2);
    pipeline->writes_depth = !pipeline->early_tests && one_in(random, 2);
}

static void randomize_merging(tw_pipeline *pipeline, TestRandom *random) {
    for (tw_target *target = pipeline->targets; target < pipeline->targets + TW_MAX_COLORS;
         target++) {
        target->blends = one_in(random, 2);
        target->color = random_equation(random);
        target->alpha = random_equation(random);
        if (one_in(random, 3))
            target->protected_channels = (uint8_t)random_below(random, TW_CHANNEL_ALL + 1);
    }
    for (int k = 0; k < 4; k++)
        pipeline->blend_constant[k] = (float)random_between(random, -0.5, 1.5);
    if (one_in(random, 4)) pipeline->logic_op = random_below(random, TW_LOGIC_SET + 1);
}

static tw_pipeline random_pipeline(TestRandom *random, uint32_t target_count) {
    tw_pipeline pipeline = one_in(random, 3) ? texture_pipeline() : color_pipeline();
    if (target_count > 1 && !one_in(random, 4)) {
        pipeline.shader.fragment = shade_all_targets;
        pipeline.needs_z = true;
        pipeline.writes =
            one_in(random, 2) ? (1U << target_count) - 1 : random_below(random, 1U << target_count);
    }
    if (one_in(random, 3)) randomize_merging(&pipeline, random);
    if (one_in(random, 4)) {
        pipeline.depth_bias.constant = (float)random_between(random, -1e6, 1e6);
        pipeline.depth_bias.slope = (float)random_between(random, -3, 3);
        pipeline.depth_bias.clamp =
            one_in(random, 2) ? 0 : (float)random_between(random, -0.1, 0.1);
    }
    pipeline.depth_clamp = one_in(random, 4);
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
    if (one_in(random, 4)) randomize_shaders(&pipeline, random);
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

static tw_viewport random_viewport(TestRandom *random, const tw_pass_desc *pass) {
    tw_viewport port = {.x = (float)random_between(random, -20, pass->width / 2.0)};
    port.y = (float)random_between(random, -20, pass->height + 20);
    port.width = (float)random_between(random, 1, 2 * pass->width + 20);
    port.height = (float)random_between(random, -2.0 * pass->height, 2 * pass->height);
    port.depth_at_0 = (float)random_between(random, 0, 1);
    port.depth_at_1 = (float)random_between(random, 0, 1);
    return port;
}

/* What a pass's draws point to. */
typedef struct Extras {
    tw_viewport viewports[MAX_DRAWS];
    uint64_t samples_passed[MAX_DRAWS], side_effects[MAX_DRAWS];
    uint32_t target_count;
    float floats[MAX_DRAWS][MAX_PRIMITIVES * 3][FLOATS];
    uint16_t indices[MAX_DRAWS][MAX_PRIMITIVES * 3];
    tw_vertex_buffer buffers[MAX_DRAWS];
    tw_vertices vertices[MAX_DRAWS];
} Extras;

static void fetch_from_buffers(tw_draw *draw, Extras *extras, uint32_t index, tw_topology topology,
                               uint32_t count, TestRandom *random) {
    static const tw_vertex_attribute attributes[] = {{TW_FORMAT_RGBA32F, .offset = 0},
                                                     {TW_FORMAT_RGBA32F, .offset = 16},
                                                     {TW_FORMAT_RG32F, .offset = 32}};
    for (uint32_t i = 0; i < count; i++)
        extras->indices[index][i] =
            one_in(random, 7) ? UINT16_MAX : (uint16_t)(i + random_below(random, 3));
    extras->buffers[index] = (tw_vertex_buffer){extras->floats[index], .bytes = count * FLOATS * 4};
    tw_vertices *vertices = &extras->vertices[index];
    *vertices = (tw_vertices){topology, random_below(random, 3 - topology),
                              count,    &extras->buffers[index],
                              1,        attributes,
                              3,        .index_bytes = 2};
    if (one_in(random, 2)) vertices->indices = extras->indices[index];
    vertices->restart = one_in(random, 2);
    vertices->packs_instances = one_in(random, 2);
    draw->instance_count = random_below(random, 4);
    draw->mesh = NULL;
    draw->vertices = vertices;
}

static tw_sampler random_sampler(TestRandom *random, tw_format format) {
    tw_sampler sampler = {.wrap_u = random_below(random, 4), .border = {0.5F, 0, 1, 1}};
    sampler.anisotropy = one_in(random, 4) ? 8 : 0;
    sampler.minify = one_in(random, 4);
    if (one_in(random, 4)) sampler.bias = (float)random_between(random, -2, 2);
    if (one_in(random, 6) && !reference_is_integer(format)) sampler.compare = TW_COMPARE_LESS;
    return sampler;
}

static void add_random_draw(Rig *rig, Extras *extras, const tw_texture *texture,
                            TestRandom *random) {
    const uint32_t index = rig->pass.draw_count;
    float(*vertices)[FLOATS] = extras->floats[index];
    const tw_topology topology = one_in(random, 4) ? random_below(random, 3) : TW_TRIANGLES;
    const uint32_t most = one_in(random, 4) ? MAX_PRIMITIVES : 12;
    const uint32_t count = (1 + random_below(random, most)) * (3 - topology);
    random_vertices(random, vertices, count);
    tw_draw *draw =
        rig_mesh(rig, random_pipeline(random, extras->target_count),
                 (tw_mesh_desc){topology, count, .attributes = {{vertices[0], FLOATS, 0}}});
    if (one_in(random, 3)) fetch_from_buffers(draw, extras, index, topology, count, random);
    rig_bind(rig, draw, texture, random_sampler(random, tw_texture_format(texture)));
    if (one_in(random, 5)) draw->viewport = random_rect(random, &rig->pass);
    if (!draw->viewport.width && one_in(random, 5)) {
        extras->viewports[index] = random_viewport(random, &rig->pass);
        draw->float_viewport = &extras->viewports[index];
    }
    if (draw->pipeline->has_side_effects) draw->uniforms = &extras->side_effects[index];
    if (one_in(random, 2)) draw->samples_passed = &extras->samples_passed[index];
    if (one_in(random, 5)) draw->scissor = random_rect(random, &rig->pass);
    draw->begins_step = one_in(random, 6);
}

/* Depth varies slowly, so that it hides blocks. */
static void load_noise(tw_subresource given, bool is_depth, TestRandom *random) {
    const Subresource image = texture_subresource(given.texture, given.level, given.layer);
    const tw_format format = given.texture->format;
    for (uint32_t row = 0; row < image.height * given.texture->samples; row++) {
        uint8_t *texels =
            subresource_at(&image, row / image.height, 0, (int32_t)(row % image.height));
        random_texels(random, format, texels, image.width);
        for (uint32_t x = 0; is_depth && x < image.width; x++) {
            const float depth = (float)x / (float)image.width;
            const uint16_t steps = (uint16_t)(depth * UINT16_MAX);
            memcpy(texels + x * format_bytes(format),
                   format == TW_FORMAT_R16 ? (const void *)&steps : &depth, format_bytes(format));
        }
    }
    tw_texture_written(given.texture);
}

/* It may keep its samples, or be one level and layer of several, and larger than the pass. */
static tw_subresource random_attachment(Rig *rig, tw_format format, TestRandom *random) {
    const tw_pass_desc *pass = &rig->pass;
    tw_texture_desc desc = {pass->width, pass->height, format, .layers = 1 + one_in(random, 4)};
    if (pass->area.width) desc.width += random_below(random, 30);
    if (pass->area.width) desc.height += random_below(random, 30);
    if (one_in(random, 3)) desc.samples = pass->samples;
    const uint32_t level = desc.samples <= 1 && one_in(random, 4);
    desc.width <<= level;
    desc.height <<= level;
    desc.level_count = level + 1;
    return (tw_subresource){rig_texture(rig, desc), level, desc.layers - 1};
}

static void attach_randomly(Rig *rig, uint32_t target_count, TestRandom *random) {
    static const tw_format usual[] = {TW_FORMAT_RGBA8_SRGB, TW_FORMAT_BGRA8_SRGB, TW_FORMAT_RGBA8,
                                      TW_FORMAT_RGBA16F};
    tw_pass_desc *pass = &rig->pass;
    const tw_load load = one_in(random, 3) ? TW_LOAD_KEEP : TW_LOAD_CLEAR;
    for (uint32_t i = 0; i < target_count; i++) {
        tw_format format =
            one_in(random, 2) ? usual[random_below(random, 4)] : random_format(random);
        /* An integer would keep a NaN's bits, which differ from one CPU to another. */
        while (reference_is_integer(format)) format = random_format(random);
        const tw_subresource color = random_attachment(rig, format, random);
        pass->colors[i] = (tw_color_attachment){color.texture, .load = i ? TW_LOAD_CLEAR : load,
                                                .resolve = random_below(random, 3),
                                                .level = color.level, .layer = color.layer};
        if (pass->colors[i].load) load_noise(color, false, random);
        if (color.texture->samples > 1 && one_in(random, 2)) {
            pass->colors[i].resolved.texture =
                rig_texture(rig, (tw_texture_desc){pass->width, pass->height, .format = format});
        }
    }
    const tw_subresource depth =
        random_attachment(rig, one_in(random, 3) ? TW_FORMAT_R16 : TW_FORMAT_R32F, random);
    pass->depth = (tw_depth_attachment){depth.texture, load, .reversed = one_in(random, 2),
                                        .level = depth.level, .layer = depth.layer};
    pass->depth.has_clear = one_in(random, 3);
    if (pass->depth.has_clear) pass->depth.clear = (float)random_below(random, 5) / 4;
    if (load) load_noise(depth, true, random);
    const tw_subresource stencil =
        random_attachment(rig, one_in(random, 2) ? TW_FORMAT_R8_UINT : TW_FORMAT_R32F, random);
    pass->stencil = (tw_stencil_attachment){true, stencil.texture, load, .level = stencil.level,
                                            .layer = stencil.layer};
    if (load) load_noise(stencil, false, random);
}

static const tw_texture *random_texture(Rig *rig, TestRandom *random) {
    uint8_t texels[12 * 12 * 6 * 16];
    tw_texture_desc desc = {12, 7, .levels = {texels, texels, texels}, .level_count = 3};
    desc.format = one_in(random, 2) ? TW_FORMAT_RGBA8_SRGB : random_format(random);
    desc.shape = one_in(random, 2) ? TW_SHAPE_2D : one_in(random, 2) ? TW_SHAPE_CUBE : TW_SHAPE_3D;
    if (desc.shape != TW_SHAPE_2D) desc.height = 12, desc.layers = 6;
    random_texels(random, desc.format, texels, 12 * 12 * 6);
    return rig_texture(rig, desc);
}

static Rig *create_random_pass(RigDesc desc, Extras *extras, TestRandom random) {
    static const uint32_t sample_counts[] = {1, 1, 1, 4, 4, 8, 16};
    desc.width = 1 + random_below(&random, 100);
    desc.height = 1 + random_below(&random, desc.width < 20 ? 600 : 70);
    desc.samples = sample_counts[random_below(&random, 7)];
    Rig *rig = rig_create(desc);
    if (one_in(&random, 5)) rig->pass.area = random_rect(&random, &rig->pass);
    memset(extras, 0, sizeof *extras);
    extras->target_count = one_in(&random, 4) ? 2 + random_below(&random, TW_MAX_COLORS - 1) : 1;
    attach_randomly(rig, extras->target_count, &random);
    const tw_texture *texture = random_texture(rig, &random);
    for (uint32_t draws = 1 + random_below(&random, MAX_DRAWS); draws > 0; draws--)
        add_random_draw(rig, extras, texture, &random);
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

static void expect_same_texels(const Subresource *a, const Subresource *b, const char *what) {
    for (uint32_t row = 0; row < a->height * a->texture->samples; row++) {
        const uint32_t sample = row / a->height, y = row % a->height;
        EXPECT(!memcmp(subresource_at(a, sample, 0, (int32_t)y),
                       subresource_at(b, sample, 0, (int32_t)y),
                       (size_t)a->width * a->texture->element_bytes),
               "%s: row %u of sample %u differs, in format %d", what, y, sample,
               a->texture->format);
    }
}

static void expect_same_textures(const Rig *a, const Rig *b, const char *what) {
    for (uint32_t i = 0; i < a->texture_count; i++) {
        for (uint32_t level = 0; level < a->textures[i]->level_count; level++) {
            for (uint32_t layer = 0; layer < texture_extent(a->textures[i], level).layers;
                 layer++) {
                const Subresource ours = texture_subresource(a->textures[i], level, layer),
                                  theirs = texture_subresource(b->textures[i], level, layer);
                expect_same_texels(&ours, &theirs, what);
            }
        }
    }
}

/* A memory model changes no pixel, and its counters must agree like any others. */
static tw_memory *model_for(tw_backend backend) {
    static const char *const gpus[] = {"vega64", "mali-g71", "gtx1080", "rx9070xt"};
    tw_gpu gpu;
    ck_assert(tw_gpu_load(&gpu, gpus[backend], NULL) && tw_gpu_set(&gpu, "l2-kib", "32", NULL));
    return tw_memory_create(&gpu, NULL);
}

START_TEST(only_the_draws_decide_the_result) {
    const char *more = getenv("TILEWRIGHT_SEEDS");
    for (uint32_t seed = 0; seed < (more ? strtoul(more, NULL, 10) : SEEDS); seed++) {
        static Extras plain_extras, extras;
        Rig *plain = create_random_pass((RigDesc){.backend = TW_BACKEND_IMMEDIATE}, &plain_extras,
                                        (TestRandom){seed});
        rig_set(plain, TW_SETTING_ZCULL, "off");
        rig_run(plain);
        tw_counters first = {0};
        uint32_t threads = 1;
        EACH_ISA(isa) {
            char what[64];
            snprintf(what, sizeof what, "seed %u, %s, %s", seed,
                     tw_backend_describe(TESTED_BACKEND).name, tw_isa_describe(isa).name);
            Rig *rig = create_random_pass((RigDesc){TESTED_BACKEND, isa, .threads = threads},
                                          &extras, (TestRandom){seed});
            shrink_limits(rig, (TestRandom){~seed});
            if (seed % 4 == 0) rig->pass.memory = model_for(TESTED_BACKEND);
            rig_run(rig);
            tw_memory_destroy(rig->pass.memory);
            expect_same_textures(rig, plain, what);
            EXPECT(memcmp(extras.samples_passed, plain_extras.samples_passed,
                          sizeof extras.samples_passed) == 0,
                   "%s: a query differs", what);
            EXPECT(memcmp(extras.side_effects, plain_extras.side_effects,
                          sizeof extras.side_effects) == 0,
                   "%s: a side effect differs", what);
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
