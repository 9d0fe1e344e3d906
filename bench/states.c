/* Times passes that differ in one piece of state, to show whether any falls off the fast path. The
   scene is a heap of spheres in no order, with a shader so cheap that it hides nothing. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "tilewright/tilewright.h"

enum {
    WIDTH = 1920,
    HEIGHT = 1080,
    SPHERES = 300,
    SEGMENTS = 16,
    ROUNDS = 15,
    CORNERS = SEGMENTS * SEGMENTS * 6
};

typedef struct Case {
    const char *name;
    uint32_t base; /* the case that it is compared with */
    bool sparse;   /* one point in each tile, so that loading and storing are all the work */
    tw_load load;
    bool turned;            /* depth runs from 1 to 0 */
    tw_format color, depth; /* default RGBA8_SRGB and R32F */
    tw_pipeline state;
} Case;

#define PREMULTIPLIED \
    { TW_FACTOR_ONE, TW_FACTOR_ONE_MINUS_SOURCE_ALPHA, TW_BLEND_OP_ADD }

static const Case cases[] = {
    {"clear color and depth", .sparse = true},
    {"load color and depth", .sparse = true, .load = TW_LOAD_KEEP},
    {"LESS", .base = 2},
    {"EQUAL after that pass", 2, .load = TW_LOAD_KEEP,
     .state = {.depth_test = TW_COMPARE_EQUAL, .depth_read_only = true}},
    {"LESS_EQUAL", 2, .state.depth_test = TW_COMPARE_LESS_EQUAL},
    {"GREATER", 2, .turned = true, .state.depth_test = TW_COMPARE_GREATER},
    {"depth bias", 2, .state.depth_bias = {1, 1, 0}},
    {"depth clamp", 2, .state.depth_clamp = true},
    {"a target that is not sRGB", 2, .color = TW_FORMAT_RGBA8},
    {"TW_BLEND_OVER", 9, .state.blend = TW_BLEND_OVER},
    {"blend equations", 9, .state.targets = {{true, PREMULTIPLIED, PREMULTIPLIED, 0}}},
    {"a write mask", 9, .state.targets = {{.protected_channels = TW_CHANNEL_A}}},
    {"a BGRA target", 2, .color = TW_FORMAT_BGRA8_SRGB},
    {"blending into BGRA", 9, .color = TW_FORMAT_BGRA8_SRGB, .state.blend = TW_BLEND_OVER},
    {"an R8 target", 2, .color = TW_FORMAT_R8},
    {"an RG11_B10F target", 2, .color = TW_FORMAT_RG11_B10F},
    {"an RGBA16F target", 2, .color = TW_FORMAT_RGBA16F},
    {"16-bit depth", 2, .depth = TW_FORMAT_R16},
};

enum { CASE_COUNT = sizeof cases / sizeof *cases };

static void place(const tw_vertex_batch *batch) {
    const bool turned = *(const bool *)batch->uniforms;
    TW_EACH_LANE (i, batch) {
        batch->out[0][i] = batch->attribute[0][i];
        batch->out[1][i] = batch->attribute[1][i];
        batch->out[2][i] = turned ? 1 - batch->attribute[2][i] : batch->attribute[2][i];
        batch->out[3][i] = 1;
    }
}

static void paint(const tw_fragment_batch *batch) {
    for (int k = 0; k < 4; k++)
        TW_EACH_LANE (i, batch)
            batch->out[0][k][i] = batch->x[i] * (0.25F / WIDTH) * (float)(k + 1);
}

static tw_mesh *make_spheres(tw_error *error) {
    static float corners[SPHERES * CORNERS][3];
    for (uint32_t i = 0; i < SPHERES * CORNERS; i++) {
        const uint32_t sphere = i / CORNERS, cell = i % CORNERS / 6,
                       corner = (uint32_t[]){0, 1, 2, 2, 1, 3}[i % 6];
        const uint32_t column = cell % SEGMENTS + corner % 2, row = cell / SEGMENTS + corner / 2;
        const double around = 2 * M_PI * column / SEGMENTS, down = M_PI * row / SEGMENTS;
        corners[i][0] = (float)(2 * fmod(sphere * 0.819, 1) - 1 + 0.12 * sin(down) * cos(around));
        corners[i][1] = (float)(2 * fmod(sphere * 0.671, 1) - 1 + 0.21 * cos(down));
        corners[i][2] =
            (float)(0.1 + 0.8 * fmod(sphere * 0.549, 1) + 0.05 * sin(down) * sin(around));
    }
    return tw_mesh_create(
        &(tw_mesh_desc){.vertex_count = SPHERES * CORNERS, .attributes = {{corners[0], 3, 0}}},
        error);
}

static tw_mesh *make_points(tw_error *error) {
    enum { COLUMNS = WIDTH / 16, COUNT = COLUMNS * ((HEIGHT + 15) / 16) };
    static float points[COUNT][3];
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t row = i / COLUMNS;
        points[i][0] = (float)(i % COLUMNS * 16 + 4) * 2 / WIDTH - 1;
        points[i][1] = (float)(row * 16 + 4) * 2 / HEIGHT - 1;
    }
    return tw_mesh_create(&(tw_mesh_desc){TW_POINTS, COUNT, .attributes = {{points[0], 3, 0}}},
                          error);
}

typedef struct Objects {
    tw_context *context;
    tw_mesh *spheres, *points;
    tw_texture *targets[TW_FORMAT_COUNT]; /* those that the cases use */
} Objects;

static tw_format color_of(const Case *item) {
    return item->color ? item->color : TW_FORMAT_RGBA8_SRGB;
}

static tw_format depth_of(const Case *item) {
    return item->depth ? item->depth : TW_FORMAT_R32F;
}

static bool run_case(const Objects *objects, tw_backend backend, const Case *item,
                     tw_error *error) {
    tw_pipeline pipeline = item->state;
    pipeline.shader = (tw_shader){.position = place, .fragment = paint};
    pipeline.cull = TW_CULL_BACK;
    const tw_draw draw = {&pipeline, item->sparse ? objects->points : objects->spheres,
                          .uniforms = &item->turned};
    const tw_pass_desc pass = {
        backend, .colors = {{objects->targets[color_of(item)], .load = item->load}},
        .depth = {objects->targets[depth_of(item)], item->load, .has_clear = item->turned},
        .draws = &draw, .draw_count = 1};
    return tw_pass_run(objects->context, &pass, error);
}

/* The cases take turns, so that a noisy machine slows them alike. */
static bool time_backend(const Objects *objects, tw_backend backend, tw_error *error) {
    double times[CASE_COUNT][ROUNDS];
    for (uint32_t turn = 0; turn < ROUNDS * CASE_COUNT; turn++) {
        const double start = clock_milliseconds();
        if (!run_case(objects, backend, &cases[turn % CASE_COUNT], error)) return false;
        times[turn % CASE_COUNT][turn / CASE_COUNT] = clock_milliseconds() - start;
    }
    printf("%s\n", tw_backend_describe(backend).name);
    for (uint32_t i = 0; i < CASE_COUNT; i++) {
        const double median = clock_median(times[i], ROUNDS);
        printf("  %-28s %6.2f ms", cases[i].name, median);
        if (cases[i].base != i)
            printf("  %.2f times %s", median / clock_median(times[cases[i].base], ROUNDS),
                   cases[cases[i].base].name);
        putchar('\n');
    }
    return true;
}

int main(void) {
    tw_error error;
    Objects objects = {tw_context_create(&(tw_context_desc){0}, &error), make_spheres(&error),
                       .points = make_points(&error)};
    bool done = objects.context && objects.spheres && objects.points;
    for (uint32_t i = 0; done && i < 2 * CASE_COUNT; i++) {
        const tw_format format = i % 2 ? depth_of(&cases[i / 2]) : color_of(&cases[i / 2]);
        tw_texture **target = &objects.targets[format];
        if (!*target)
            *target =
                tw_texture_create(&(tw_texture_desc){WIDTH, HEIGHT, .format = format}, &error);
        done = *target;
    }
    for (tw_backend backend = 0; done && backend < TW_BACKEND_COUNT; backend++)
        done = time_backend(&objects, backend, &error);
    if (!done) fprintf(stderr, "tilewright-states: %s\n", error.message);
    for (int i = 0; i < TW_FORMAT_COUNT; i++) tw_texture_destroy(objects.targets[i]);
    tw_mesh_destroy(objects.spheres);
    tw_mesh_destroy(objects.points);
    tw_context_destroy(objects.context);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
