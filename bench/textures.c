/* Times each kind of lookup over a 1920x1080 pass, and each kind of transfer of that many texels.
   An argument names the backend. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "tilewright/tilewright.h"

enum { WIDTH = 1920, HEIGHT = 1080, SIDE = 512, LEVELS = 6, ROUNDS = 11 };

typedef enum Call { CALL_SAMPLE, CALL_GATHER, CALL_FETCH, CALL_NOTHING } Call;

typedef struct Lookup {
    const char *name;
    tw_format format;
    tw_shape shape;
    uint32_t layers;
    tw_codec codec;
    tw_sampler sampler;
    Call call;
} Lookup;

/* The first shows what the pass costs by itself, and the others are compared with the second. */
static const Lookup lookups[] = {
    {"no lookup", .call = CALL_NOTHING},
    {"RGBA8_SRGB", .format = TW_FORMAT_RGBA8_SRGB},
    {"BGRA8_SRGB", .format = TW_FORMAT_BGRA8_SRGB},
    {"R8", .format = TW_FORMAT_R8},
    {"RGBA16F", .format = TW_FORMAT_RGBA16F},
    {"RG11_B10F", .format = TW_FORMAT_RG11_B10F},
    {"RGBA32F", .format = TW_FORMAT_RGBA32F},
    {"ETC2", .codec = TW_CODEC_ETC2_RGB},
    {"BC1", .codec = TW_CODEC_BC1_RGB},
    {"BC7", .codec = TW_CODEC_BC7},
    {"a bias", .sampler.bias = 0.1F},
    {"a border", .sampler = {TW_WRAP_BORDER, .wrap_v = TW_WRAP_BORDER}},
    {"an array", .layers = 4},
    {"a cube", .shape = TW_SHAPE_CUBE},
    {"3D", .shape = TW_SHAPE_3D, .layers = 32},
    {"a comparison in R32F", TW_FORMAT_R32F,
     .sampler = {.mip = TW_MIP_NONE, .compare = TW_COMPARE_LESS}},
    {"a gather", .call = CALL_GATHER},
    {"a fetch", .call = CALL_FETCH},
};

enum { LOOKUP_COUNT = sizeof lookups / sizeof *lookups };

static void cover(const tw_vertex_batch *batch) {
    TW_EACH_LANE (i, batch) {
        batch->out[0][i] = batch->vertex_index[i] == 1 ? 3 : -1;
        batch->out[1][i] = batch->vertex_index[i] == 2 ? 3 : -1;
        batch->out[2][i] = 0.5F;
        batch->out[3][i] = 1;
    }
}

/* The texture is slightly minified and turned, so that two levels are read. */
static void look_up(const tw_fragment_batch *batch) {
    const Lookup *lookup = batch->uniforms;
    const float scale = lookup->shape == TW_SHAPE_CUBE ? 2.0F / SIDE : 1.0F / SIDE;
    tw_lanes u, v, w, *out = batch->out[TW_SLOT_COLOR];
    int32_t x[TW_BATCH_LANES], y[TW_BATCH_LANES];
    TW_EACH_LANE (i, batch) {
        u[i] = (batch->x[i] * 1.3F + batch->y[i] * 0.2F - WIDTH * 0.75F) * scale;
        v[i] = (batch->y[i] * 1.3F - batch->x[i] * 0.2F - HEIGHT * 0.5F) * scale;
        w[i] = 1 + batch->x[i] / WIDTH;
        x[i] = (int32_t)batch->x[i] & (SIDE - 1);
        y[i] = (int32_t)batch->y[i] & (SIDE - 1);
    }
    const tw_coordinates at = {u, v, .w = w, .layer = w, .reference = w};
    const tw_lookup all = {0, TW_RGBA, out};
    if (lookup->call == CALL_SAMPLE) tw_sample(batch->textures, &at, &all, 1);
    if (lookup->call == CALL_GATHER) tw_gather(batch->textures, &at, 0, 0, out);
    if (lookup->call == CALL_FETCH) tw_fetch(batch->textures, &(tw_texel_address){x, .y = y}, &all);
}

static tw_texture *make_noise(const Lookup *lookup, tw_error *error) {
    static uint8_t noise[SIDE * SIDE * 32 * 4];
    /* The mask keeps every float finite, and the lowest bit keeps it from being denormal. */
    for (uint32_t i = 0; !noise[sizeof noise - 1] && i < sizeof noise; i++)
        noise[i] = (uint8_t)((i * i * 0x9E3779B1U >> 24 & 0x3B) | 1);
    tw_texture_desc desc = {SIDE,
                            SIDE,
                            lookup->format,
                            {lookup->codec, 4, 4},
                            .level_count = LEVELS,
                            .shape = lookup->shape,
                            .layers = lookup->layers};
    for (int level = 0; level < LEVELS; level++) desc.levels[level] = noise;
    return tw_texture_create(&desc, error);
}

static bool time_lookups(tw_context *context, tw_backend backend, tw_texture *target,
                         tw_error *error) {
    const tw_pipeline pipeline = {.shader = {.position = cover, .fragment = look_up}};
    tw_texture *textures[LOOKUP_COUNT] = {0};
    double times[LOOKUP_COUNT][ROUNDS];
    bool done = true;
    for (uint32_t turn = 0; done && turn < ROUNDS * LOOKUP_COUNT; turn++) {
        const uint32_t i = turn % LOOKUP_COUNT;
        if (!textures[i]) textures[i] = make_noise(&lookups[i], error);
        const tw_draw draw = {&pipeline, .uniforms = &lookups[i],
                              .textures = &(tw_binding){textures[i], lookups[i].sampler},
                              .texture_count = 1, .vertices = &(tw_vertices){.count = 3}};
        const double start = clock_milliseconds();
        done = textures[i] && tw_pass_run(context,
                                          &(tw_pass_desc){backend, .colors = {{.texture = target}},
                                                          .draws = &draw, 1},
                                          error);
        times[i][turn / LOOKUP_COUNT] = clock_milliseconds() - start;
    }
    for (uint32_t i = 0; done && i < LOOKUP_COUNT; i++) {
        const double median = clock_median(times[i], ROUNDS);
        printf("%-28s %6.2f ms  %.2f times %s\n", lookups[i].name, median,
               median / clock_median(times[1], ROUNDS), lookups[1].name);
    }
    for (uint32_t i = 0; i < LOOKUP_COUNT; i++) tw_texture_destroy(textures[i]);
    return done;
}

static void copy_texels(const tw_compute_batch *batch) {
    const tw_texel_address at = {batch->global[0], .y = batch->global[1]};
    tw_lanes color[4];
    tw_fetch(batch->textures, &at, &(tw_lookup){0, TW_RGBA, color});
    tw_store_texels(batch->textures, &at, 1, color);
}

enum { SOURCE, TARGET, SAMPLES, IMAGE_COUNT, TRANSFER_COUNT = 5 };

static bool transfer(tw_context *context, tw_texture *const *images, int which, tw_error *error) {
    const tw_region from = {.texture = images[SOURCE]}, to = {.texture = images[TARGET]};
    const tw_binding both[] = {{.texture = from.texture}, {.texture = to.texture}};
    switch (which) {
    case 0:
        return tw_copy(context, &from, &to, error);
    case 1:
        return tw_clear(context, &to, (const float[4]){1, 0, 0, 1}, error);
    case 2:
        return tw_blit(context, &(tw_blit_desc){{from.texture, .width = WIDTH - 1}, .to = to},
                       error);
    case 3:
        return tw_resolve_samples(context, &(tw_region){.texture = images[SAMPLES]}, &to, 0, error);
    default:
        return tw_dispatch(
            context,
            &(tw_dispatch_desc){
                copy_texels, {8, 8}, {WIDTH / 8, HEIGHT / 8}, .textures = both, .texture_count = 2},
            error);
    }
}

static bool time_transfers(tw_context *context, tw_texture *const *images, tw_error *error) {
    static const char *const names[TRANSFER_COUNT] = {
        "a copy", "a clear", "a linear blit", "a resolve of 4 samples", "a copy by compute"};
    for (int which = 0; which < TRANSFER_COUNT; which++) {
        double times[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            const double start = clock_milliseconds();
            if (!transfer(context, images, which, error)) return false;
            times[round] = clock_milliseconds() - start;
        }
        printf("%-28s %6.2f ms\n", names[which], clock_median(times, ROUNDS));
    }
    return true;
}

static bool find_backend(const char *name, tw_backend *backend, tw_error *error) {
    for (*backend = 0; *backend < TW_BACKEND_COUNT; ++*backend) {
        if (strcmp(tw_backend_describe(*backend).name, name) == 0) return true;
    }
    return TW_FAIL(error, TW_ERROR_INVALID, "no backend is called '%s'", name);
}

int main(int argc, char **argv) {
    tw_error error;
    tw_context *context = tw_context_create(NULL, &error);
    tw_backend backend = TW_BACKEND_VEGA;
    tw_texture *images[IMAGE_COUNT] = {0};
    bool done = context && (argc < 2 || find_backend(argv[1], &backend, &error));
    for (int i = 0; done && i < IMAGE_COUNT; i++) {
        images[i] = tw_texture_create(
            &(tw_texture_desc){WIDTH, HEIGHT, TW_FORMAT_RGBA8, .samples = i == SAMPLES ? 4 : 1},
            &error);
        done = images[i];
    }
    done = done && time_lookups(context, backend, images[TARGET], &error) &&
           time_transfers(context, images, &error);
    if (!done) fprintf(stderr, "tilewright-textures: %s\n", error.message);
    for (int i = 0; i < IMAGE_COUNT; i++) tw_texture_destroy(images[i]);
    tw_context_destroy(context);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
