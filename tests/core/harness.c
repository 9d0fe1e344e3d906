#include "tests/core/harness.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { DEFAULT_SIZE = 64, VERTEX_FLOATS = 4 + VARYING_COUNT };

Rig *rig_create(RigDesc desc) {
    Rig *rig = calloc(1, sizeof *rig);
    ck_assert_ptr_nonnull(rig);
    tw_error error;
    tw_context_desc host = {.threads = desc.threads ? desc.threads : 1, .isa = desc.isa};
    rig->context = tw_context_create(&host, &error);
    ck_assert_msg(rig->context, "%s", error.message);
    rig->settings = tw_settings_default();
    rig->pass = (tw_pass_desc){.backend = desc.backend,
                               .settings = &rig->settings,
                               .width = desc.width ? desc.width : DEFAULT_SIZE,
                               .height = desc.height ? desc.height : DEFAULT_SIZE,
                               .samples = desc.samples,
                               .draws = rig->draws,
                               .counters = &rig->counters};
    tw_texture_desc target = {
        .width = rig->pass.width, .height = rig->pass.height, .format = desc.format};
    rig->pass.colors[0].texture = rig->target = rig_texture(rig, target);
    return rig;
}

void rig_destroy(Rig *rig) {
    tw_context_destroy(rig->context);
    rig_clear(rig);
    for (uint32_t i = 0; i < rig->texture_count; i++) tw_texture_destroy(rig->textures[i]);
    free(rig);
}

void rig_set(Rig *rig, tw_setting setting, const char *value) {
    tw_error error;
    ck_assert_msg(tw_settings_parse(&rig->settings, setting, value, &error), "%s", error.message);
}

tw_texture *rig_texture(Rig *rig, tw_texture_desc desc) {
    ck_assert_uint_lt(rig->texture_count, RIG_MAX_DRAWS);
    tw_error error;
    tw_texture *texture = tw_texture_create(&desc, &error);
    ck_assert_msg(texture, "%s", error.message);
    return rig->textures[rig->texture_count++] = texture;
}

static void copy_attributes(const tw_vertex_batch *batch, int first, int count) {
    for (int i = 0; i < count; i++) {
        memcpy(batch->out[i], batch->attribute[first + i], batch->lanes * sizeof(float));
    }
}

static void copy_position(const tw_vertex_batch *batch) {
    copy_attributes(batch, 0, 4);
}

static void copy_varyings(const tw_vertex_batch *batch) {
    copy_attributes(batch, 4, VARYING_COUNT);
}

static void color_alpha(const tw_fragment_batch *batch) {
    memcpy(batch->out[0][3], batch->varying[VARYING_COLOR + 3], batch->lanes * sizeof(float));
}

static void color_fragment(const tw_fragment_batch *batch) {
    for (int i = 0; i < 4; i++) {
        memcpy(batch->out[0][i], batch->varying[VARYING_COLOR + i], batch->lanes * sizeof(float));
    }
}

static void look_up(const tw_fragment_batch *batch, uint32_t channels) {
    tw_coordinates at = tw_coordinates_from(batch, VARYING_UV);
    batch->sample(batch, &at, &(tw_lookup){.channels = channels, .out = batch->out[0]}, 1);
}

static void texture_alpha(const tw_fragment_batch *batch) {
    look_up(batch, TW_ALPHA);
}

static void texture_fragment(const tw_fragment_batch *batch) {
    look_up(batch, TW_RGBA);
}

tw_pipeline color_pipeline(void) {
    return (tw_pipeline){.shader = {.position = copy_position,
                                    .varyings = copy_varyings,
                                    .alpha = color_alpha,
                                    .fragment = color_fragment},
                         .varying_count = VARYING_COUNT,
                         .alpha_varyings = 1 << (VARYING_COLOR + 3),
                         .alpha_cutoff = 0.5F};
}

tw_pipeline texture_pipeline(void) {
    tw_pipeline pipeline = color_pipeline();
    pipeline.shader.alpha = texture_alpha;
    pipeline.shader.fragment = texture_fragment;
    pipeline.derivative_varyings = pipeline.alpha_varyings = 3 << VARYING_UV;
    return pipeline;
}

tw_draw *rig_mesh(Rig *rig, tw_pipeline pipeline, tw_mesh_desc mesh) {
    uint32_t index = rig->pass.draw_count++;
    ck_assert_uint_lt(index, RIG_MAX_DRAWS);
    tw_error error;
    rig->meshes[index] = tw_mesh_create(&mesh, &error);
    ck_assert_msg(rig->meshes[index], "%s", error.message);
    rig->pipelines[index] = pipeline;
    rig->draws[index] = (tw_draw){.pipeline = &rig->pipelines[index], .mesh = rig->meshes[index]};
    return &rig->draws[index];
}

tw_draw *rig_triangles(Rig *rig, tw_pipeline pipeline, const Corner *corners, uint32_t count) {
    float(*vertices)[VERTEX_FLOATS] = calloc(count + 1, sizeof *vertices);
    ck_assert_ptr_nonnull(vertices);
    for (uint32_t i = 0; i < count; i++) {
        const Corner *corner = &corners[i];
        double w = corner->w != 0 ? corner->w : 1;
        float *vertex = vertices[i];
        vertex[0] = (float)((2 * corner->x / rig->pass.width - 1) * w);
        vertex[1] = (float)((2 * corner->y / rig->pass.height - 1) * w);
        vertex[2] = (float)(corner->z * w);
        vertex[3] = (float)w;
        memcpy(&vertex[4 + VARYING_COLOR], &corner->color, sizeof corner->color);
        vertex[4 + VARYING_UV] = corner->u;
        vertex[5 + VARYING_UV] = corner->v;
    }
    tw_mesh_desc mesh = {.vertex_count = count,
                         .attributes = {{.data = vertices[0], .floats = VERTEX_FLOATS}}};
    tw_draw *draw = rig_mesh(rig, pipeline, mesh);
    free(vertices);
    return draw;
}

tw_draw *rig_rectangle(Rig *rig, tw_pipeline pipeline, Area area, double z, Color color) {
    Corner top_left = {area.left, area.top, z, color, 0, 0, 1};
    Corner top_right = {area.right, area.top, z, color, 1, 0, 1};
    Corner bottom_left = {area.left, area.bottom, z, color, 0, 1, 1};
    Corner bottom_right = {area.right, area.bottom, z, color, 1, 1, 1};
    Corner corners[] = {top_left, bottom_left, bottom_right, top_left, bottom_right, top_right};
    return rig_triangles(rig, pipeline, corners, 6);
}

tw_draw *rig_random_triangles(Rig *rig, tw_pipeline pipeline, uint32_t count, double reach,
                              TestRandom *random) {
    Corner *corners = calloc(count * 3 + 1, sizeof *corners);
    ck_assert_ptr_nonnull(corners);
    double x = 0, y = 0;
    for (uint32_t i = 0; i < count * 3; i++) {
        if (i % 3 == 0) {
            x = random_between(random, 0, rig->pass.width);
            y = random_between(random, 0, rig->pass.height);
        }
        corners[i].x = x + random_between(random, -reach, reach);
        corners[i].y = y + random_between(random, -reach, reach);
        corners[i].z = random_between(random, 0.1, 0.9);
        float color[4];
        for (int k = 0; k < 4; k++) color[k] = (float)random_between(random, 0, 1);
        memcpy(&corners[i].color, color, sizeof color);
    }
    tw_draw *draw = rig_triangles(rig, pipeline, corners, count * 3);
    free(corners);
    return draw;
}

void rig_bind(Rig *rig, tw_draw *draw, const tw_texture *texture, tw_sampler sampler) {
    tw_binding *binding = &rig->bindings[draw - rig->draws];
    *binding = (tw_binding){texture, sampler};
    draw->textures = binding;
    draw->texture_count = 1;
}

void rig_clear(Rig *rig) {
    for (uint32_t i = 0; i < RIG_MAX_DRAWS; i++) {
        tw_mesh_destroy(rig->meshes[i]);
        rig->meshes[i] = NULL;
    }
    rig->pass.draw_count = 0;
}

void rig_run(Rig *rig) {
    tw_error error;
    rig->counters = (tw_counters){0};
    ck_assert_msg(tw_pass_run(rig->context, &rig->pass, &error), "%s", error.message);
}

uint32_t texture_word(const tw_texture *texture, uint32_t x, uint32_t y) {
    tw_pixels pixels = tw_texture_pixels(texture, 0);
    uint32_t word;
    memcpy(&word, (const char *)pixels.data + y * pixels.row_bytes + x * sizeof word, sizeof word);
    return word;
}

float texture_float(const tw_texture *texture, uint32_t x, uint32_t y) {
    uint32_t word = texture_word(texture, x, y);
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

uint32_t rig_pixel(const Rig *rig, uint32_t x, uint32_t y) {
    return texture_word(rig->target, x, y);
}

uint32_t rig_count_pixels(const Rig *rig, uint32_t value) {
    uint32_t count = 0;
    for (uint32_t y = 0; y < rig->pass.height; y++) {
        for (uint32_t x = 0; x < rig->pass.width; x++) count += rig_pixel(rig, x, y) == value;
    }
    return count;
}

uint64_t pixels_hash(tw_pixels pixels) {
    uint64_t hash = 0;
    for (uint32_t y = 0; y < pixels.height; y++) {
        const uint32_t *row = (const uint32_t *)((const char *)pixels.data + y * pixels.row_bytes);
        for (uint32_t x = 0; x < pixels.width; x++) {
            hash = (hash + row[x] + 1) * 0x9E3779B97F4A7C15U;
            hash ^= hash >> 32;
        }
    }
    return hash;
}

uint64_t rig_hash(const Rig *rig) {
    return pixels_hash(tw_texture_pixels(rig->target, 0));
}

double exact_srgb(double linear) {
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

bool pixels_near(uint32_t a, uint32_t b, int tolerance) {
    for (int shift = 0; shift < 32; shift += 8) {
        if (abs((int)(a >> shift & 255) - (int)(b >> shift & 255)) > tolerance) return false;
    }
    return true;
}

void assert_same_counters(const tw_counters *a, const tw_counters *b, const char *what) {
    for (tw_counter counter = 0; counter < TW_COUNTER_COUNT; counter++) {
        if (a->value[counter] == b->value[counter]) continue;
        ck_abort_msg("%s: %s is %" PRIu64 ", not %" PRIu64, what, tw_counter_describe(counter).name,
                     a->value[counter], b->value[counter]);
    }
}

void expect_rule(bool accepted, const tw_error *error, const char *rule) {
    ck_assert_msg(!accepted, "accepted, despite the rule '%s'", rule);
    ck_assert_int_eq(error->status, TW_ERROR_INVALID);
    ck_assert_msg(strstr(error->message, rule), "'%s' does not say '%s'", error->message, rule);
}
