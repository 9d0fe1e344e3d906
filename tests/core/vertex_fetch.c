/* Draws from buffers, against the same primitives assembled by Vulkan's rules and baked. */
#include <stdlib.h>

#include "tests/core/harness.h"

enum { SEEDS = 4 * 72, VERTICES = 9000, MOST_INDICES = 7000, MOST_INSTANCES = 90, FLOATS = 8 };

typedef struct Trial {
    struct {
        int16_t place[2];
        uint8_t color[4];
    } vertices[VERTICES];
    float shifts[MOST_INSTANCES + 4][2];
    uint32_t indices[MOST_INDICES];
    uint16_t short_indices[MOST_INDICES];
    tw_vertex_buffer buffers[2];
    tw_vertices input;
    uint32_t instances;
    bool last_provokes;
} Trial;

/* A vertex is its place, its instance's shift, its color, and its two numbers. */
static const tw_vertex_attribute ATTRIBUTES[] = {
    {TW_FORMAT_RG16_SINT, .buffer = 0},
    {TW_FORMAT_RG32F, .buffer = 1},
    {TW_FORMAT_RGBA8_UINT, 0, 4, .floats = 2, .varyings_only = true}};

static void place(const tw_vertex_batch *batch) {
    for (int k = 0; k < 2; k++) {
        TW_EACH_LANE (i, batch)
            batch->out[k][i] = (float)(int32_t)tw_bits_of(batch->attribute[k][i]) / 32768 +
                               batch->attribute[2 + k][i];
    }
    TW_EACH_LANE (i, batch) {
        batch->out[2][i] = 0.5F;
        batch->out[3][i] = 1;
    }
}

/* The mesh, which has no uniforms, has as attributes the numbers that buffers give by themselves.
 */
static void name(const tw_vertex_batch *batch) {
    for (int k = 0; k < 4; k++) memcpy(batch->out[k], batch->attribute[4 + k], batch->lanes * 4);
    if (!batch->uniforms) return;
    memcpy(batch->out[2], batch->vertex_index, batch->lanes * 4);
    memcpy(batch->out[3], batch->instance_index, batch->lanes * 4);
}

static void paint(const tw_fragment_batch *batch) {
    for (int k = 0; k < 4; k++) memcpy(batch->out[0][k], batch->varying[k], batch->lanes * 4);
    memcpy(batch->out[1][0], batch->primitive, batch->lanes * 4);
}

/* The seed counts through the ways to assemble and to index, and all else is random. */
static void choose(Trial *trial, uint32_t seed) {
    static const uint8_t kinds[6][2] = {{TW_TRIANGLES, TW_LIST}, {TW_TRIANGLES, TW_STRIP},
                                        {TW_TRIANGLES, TW_FAN},  {TW_LINES, TW_LIST},
                                        {TW_LINES, TW_STRIP},    {TW_POINTS, TW_LIST}};
    TestRandom *random = &(TestRandom){seed};
    const int32_t reach = 1 << (10 + random_below(random, 4));
    for (uint32_t v = 0; v < VERTICES; v++) {
        for (uint32_t k = 0; k < 2; k++) {
            trial->vertices[v].place[k] = (int16_t)(v / 16 * (k ? 7919 : 4391) % 45000 - 25000 +
                                                    random_below(random, (uint32_t)reach));
            trial->vertices[v].color[k] = (uint8_t)random_bits(random);
        }
    }
    for (uint32_t i = 0; i < 2 * (MOST_INSTANCES + 4); i++)
        trial->shifts[i / 2][i % 2] = (float)random_between(random, -0.3, 0.3);
    tw_vertices *input = &trial->input;
    *input = (tw_vertices){
        kinds[seed % 6][0], kinds[seed % 6][1], .buffers = trial->buffers, 2, ATTRIBUTES, 3};
    const bool small = seed / 36 % 2;
    input->count = random_below(random, small ? 40 : MOST_INDICES);
    trial->instances = 1 + random_below(random, small ? MOST_INSTANCES : 2);
    input->index_bytes = seed / 6 % 3 * 2;
    if (input->index_bytes)
        input->indices = input->index_bytes == 2 ? (void *)trial->short_indices : trial->indices;
    input->restart = seed / 18 % 2;
    input->first_vertex = (int32_t)random_below(random, 20) - 5;
    input->first_instance = random_below(random, 4);
    input->packs_instances = random_below(random, 2);
    trial->last_provokes = random_below(random, 2);
    const uint32_t strip_length = random_below(random, 2) ? 6 : 2000;
    for (uint32_t i = 0; i < MOST_INDICES; i++) {
        /* Some lie 4,096 apart, which share an entry of the table, and some past the buffer. */
        trial->indices[i] = i / 3 + random_below(random, 6) + (random_below(random, 40) ? 0 : 4096);
        if (!random_below(random, 500)) trial->indices[i] += VERTICES - 9;
        if (input->restart && !random_below(random, strip_length)) trial->indices[i] = UINT32_MAX;
        trial->short_indices[i] = (uint16_t)trial->indices[i];
    }
    trial->buffers[0] = (tw_vertex_buffer){trial->vertices, .bytes = sizeof trial->vertices};
    trial->buffers[1] = (tw_vertex_buffer){
        trial->shifts, sizeof trial->shifts, 8,
        random_below(random, 4) ? TW_EACH_INSTANCE : TW_EACH_DRAW, random_below(random, 4)};
}

static float *add_vertex(const Trial *trial, uint32_t place, uint32_t instance, float *out) {
    const tw_vertices *input = &trial->input;
    const tw_vertex_buffer *shifts = &trial->buffers[1];
    const uint32_t vertex =
        (input->indices ? trial->indices[place] : place) + (uint32_t)input->first_vertex;
    const uint32_t element =
        input->first_instance + instance / (shifts->divisor ? shifts->divisor : 1);
    for (int k = 0; k < 2; k++) {
        out[k] =
            tw_float_from_bits(vertex < VERTICES ? (uint32_t)trial->vertices[vertex].place[k] : 0);
        out[2 + k] = trial->shifts[shifts->rate == TW_EACH_DRAW ? 0 : element][k];
        out[4 + k] = tw_float_from_bits(vertex < VERTICES ? trial->vertices[vertex].color[k] : 0);
    }
    out[6] = tw_float_from_bits(vertex);
    out[7] = tw_float_from_bits(input->first_instance + instance);
    return out + FLOATS;
}

/* The vertices from `start` up to `end` lie between two restarts. */
static float *add_run(const Trial *trial, uint32_t start, uint32_t end, uint32_t instance,
                      float *out) {
    const tw_assembly assembly = trial->input.assembly;
    const uint32_t corners = 3 - trial->input.topology;
    for (uint32_t i = 0; start + i + corners <= end; i += assembly == TW_LIST ? corners : 1) {
        const uint32_t odd = i % 2;
        const uint32_t orders[5][3] = {{i, i + 1, i + 2},
                                       {i, i + 1 + odd, i + 2 - odd},
                                       {i + odd, i + 1 - odd, i + 2},
                                       {i + 1, i + 2, 0},
                                       {0, i + 1, i + 2}};
        const uint32_t *order =
            orders[corners < 3 || assembly == TW_LIST ? 0
                                                      : 2 * assembly - 1 + trial->last_provokes];
        for (uint32_t k = 0; k < corners; k++)
            out = add_vertex(trial, start + order[k], instance, out);
    }
    return out;
}

static uint32_t bake(const Trial *trial, float *floats) {
    const tw_vertices *input = &trial->input;
    float *out = floats;
    for (uint32_t instance = 0; instance < trial->instances; instance++) {
        for (uint32_t start = 0, end; start < input->count; start = end + 1) {
            for (end = start; end < input->count; end++) {
                if (input->indices && trial->indices[end] == UINT32_MAX) break;
            }
            out = add_run(trial, start, end, instance, out);
        }
    }
    return (uint32_t)(out - floats) / FLOATS;
}

START_TEST(buffers_draw_what_their_baked_primitives_do) {
    static Trial trial;
    static float floats[2 * 3 * MOST_INDICES * FLOATS];
    static uint32_t expected[64 * 64][4], found[64 * 64][4];
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        choose(&trial, seed);
        Rig *rig = rig_create((RigDesc){TESTED_BACKEND, .threads = 1 + seed % 5 % 2,
                                        .format = TW_FORMAT_RGBA32_UINT});
        const tw_texture_desc numbers = {64, 64, .format = TW_FORMAT_R32_UINT};
        const tw_pipeline pipeline = {{.position = place, .varyings = name, .fragment = paint},
                                      .varying_count = 4,
                                      .writes = 3,
                                      .cull = TW_CULL_BACK,
                                      .last_provokes = trial.last_provokes,
                                      .flat_varyings = 15,
                                      .needs_ids = true};
        const uint32_t count = bake(&trial, floats),
                       primitives = count / (trial.input.topology == TW_TRIANGLES ? 3
                                             : trial.input.topology == TW_LINES   ? 2
                                                                                  : 1);
        rig_mesh(rig, pipeline,
                 (tw_mesh_desc){trial.input.topology, count, .attributes = {{floats, FLOATS, 0}}});
        const tw_texture *baked = rig->pass.colors[1].texture = rig_texture(rig, numbers);
        rig_run(rig);
        const tw_region all = {.texture = rig->target};
        const tw_counters counted = rig->counters;
        ck_assert(tw_download(rig->context, &all, expected, NULL, NULL));
        rig->draws[0] = (tw_draw){&pipeline, .uniforms = &trial, .instance_count = trial.instances,
                                  .vertices = &trial.input};
        const tw_texture *fetched = rig->pass.colors[1].texture = rig_texture(rig, numbers);
        rig_run(rig);
        ck_assert(tw_download(rig->context, &all, found, NULL, NULL));
        EXPECT(!memcmp(found, expected, sizeof found), "seed %u draws another picture", seed);
        for (uint32_t i = 0; primitives && i < 64 * 64; i++) {
            EXPECT(texture_word(fetched, i % 64, i / 64) ==
                       texture_word(baked, i % 64, i / 64) % (primitives / trial.instances),
                   "seed %u numbers a primitive wrongly", seed);
        }
        ck_assert_uint_eq(rig->counters.value[TW_COUNTER_TRIANGLES_IN + trial.input.topology],
                          primitives);
        ck_assert_uint_eq(RIG_COUNTER(rig, TRIANGLES_VISIBLE),
                          counted.value[TW_COUNTER_TRIANGLES_VISIBLE]);
        rig_destroy(rig);
    }
}
END_TEST

typedef struct Calls {
    uint32_t batches, vertices;
    float sum;
} Calls;

static void count_calls(const tw_vertex_batch *batch) {
    Calls *calls = (Calls *)batch->uniforms;
    calls->batches++;
    calls->vertices += batch->count;
    for (uint32_t i = 0; i < batch->count; i++) calls->sum += batch->attribute[0][i];
    for (int k = 0; k < 4; k++) memset(batch->out[k], 0, sizeof(tw_lanes));
}

START_TEST(small_instances_share_a_batch_and_buffers_may_change) {
    static const uint16_t quad[] = {0, 1, 2, 2, 1, 3};
    float values[4] = {1, 2, 3, 4};
    tw_vertex_attribute attribute = {.format = TW_FORMAT_R32F};
    tw_vertices vertices = {.count = 6,
                            .buffers = &(tw_vertex_buffer){values, .bytes = sizeof values},
                            .buffer_count = 1,
                            .attributes = &attribute,
                            .attribute_count = 1,
                            .indices = quad,
                            .index_bytes = 2};
    Rig *rig = rig_create((RigDesc){.backend = TESTED_BACKEND});
    Calls calls = {0};
    tw_pass_desc pass = rig->pass;
    pass.draws = &(tw_draw){&(tw_pipeline){.shader.position = count_calls}, .uniforms = &calls,
                            .instance_count = 420, .vertices = &vertices};
    pass.draw_count = 1;
    ck_assert(tw_pass_run(rig->context, &pass, NULL));
    ck_assert(calls.batches == 420 && calls.vertices == 4 * 420 && calls.sum == 10 * 420);
    calls = (Calls){0};
    vertices.packs_instances = true;
    values[3] = 5;
    ck_assert(tw_pass_run(rig->context, &pass, NULL));
    ck_assert(calls.batches == 10 && calls.vertices == 4 * 420 && calls.sum == 11 * 420);
    calls = (Calls){0};
    attribute.varyings_only = true;
    ck_assert(tw_pass_run(rig->context, &pass, NULL));
    ck_assert(calls.vertices == 4 * 420 && calls.sum == 0);
    rig_destroy(rig);
}
END_TEST

#define VERTICES_BREAK(rule, ...) \
    expect_rule(tw_stream_out(rig->context, \
                              &(tw_draw){&pipeline, .vertices = &(tw_vertices){__VA_ARGS__}}, \
                              &streamed, NULL, &error), \
                &error, rule)

START_TEST(vertices_name_their_rules) {
    static const uint16_t data[8];
    Rig *rig = rig_create((RigDesc){0});
    tw_pipeline pipeline = color_pipeline();
    tw_mesh *streamed = NULL;
    tw_error error;
    const tw_vertex_attribute floats = {.format = TW_FORMAT_R32F};
    VERTICES_BREAK("lines also strips", TW_LINES, .assembly = TW_FAN);
    VERTICES_BREAK("must be given", .attribute_count = 1);
    VERTICES_BREAK("2 or 4 bytes", .index_bytes = 1);
    VERTICES_BREAK("aligned", .indices = (const char *)data + 1);
    VERTICES_BREAK("attribute 0: there is no such format", .attributes = &(tw_vertex_attribute){0},
                   1);
    VERTICES_BREAK("there is no buffer 0", .attributes = &floats, 1);
    VERTICES_BREAK("both data and a size", .buffers = &(tw_vertex_buffer){.data = data}, 1, &floats,
                   1);
    pipeline.tessellation_level = 2;
    VERTICES_BREAK("those of a mesh", .count = 3);
    rig_destroy(rig);
}
END_TEST

static void keep_largest_batch(const tw_vertex_batch *batch) {
    uint32_t *largest = (uint32_t *)batch->uniforms;
    if (batch->count > *largest) *largest = batch->count;
    for (int k = 0; k < 4; k++) memset(batch->out[k], 0, sizeof(tw_lanes));
}

/* These indices all want one entry of the table that finds repeated vertices. */
START_TEST(packed_instances_fit_a_batch_when_no_vertex_is_reused) {
    uint32_t indices[100], largest = 0;
    for (uint32_t i = 0; i < 100; i++) indices[i] = i << 16;
    Rig *rig = rig_create((RigDesc){.threads = 1});
    for (uint32_t count = 3; count <= 100; count++) {
        const tw_vertices vertices = {.assembly = _i ? TW_FAN : TW_STRIP,
                                      .count = count,
                                      .indices = indices,
                                      .packs_instances = true};
        tw_counters counters = {0};
        tw_pass_desc pass = rig->pass;
        pass.draws = &(tw_draw){&(tw_pipeline){.shader.position = keep_largest_batch},
                                .uniforms = &largest, .instance_count = 200, .vertices = &vertices};
        pass.draw_count = 1;
        pass.counters = &counters;
        ck_assert(tw_pass_run(rig->context, &pass, NULL));
        ck_assert_uint_le(largest, TW_BATCH_LANES);
        ck_assert_uint_eq(counters.value[TW_COUNTER_TRIANGLES_IN], 200 * (count - 2));
    }
    rig_destroy(rig);
}
END_TEST

void add_tests(TCase *tests) {
    add_backend_test(tests, buffers_draw_what_their_baked_primitives_do);
    add_backend_test(tests, small_instances_share_a_batch_and_buffers_may_change);
    tcase_add_loop_test(tests, packed_instances_fit_a_batch_when_no_vertex_is_reused, 0, 2);
    tcase_add_test(tests, vertices_name_their_rules);
}
